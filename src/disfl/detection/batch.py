"""Utterances as flat arrays of pieces. A piece is a token, or the host or clitic in one."""

import struct
from collections.abc import Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np

from disfl.detection.compiled import allow_in_kernels, expect, kernel
from disfl.text.context import RULES, begins_like, mark_context
from disfl.text.flags import (
    AFFIX,
    CAPITAL,
    CONJUNCTION,
    EVENT,
    HYPHENATED,
    MARKER,
    NOT_A_WORD,
    NUMBER,
    OPENS_TOKEN,
    PARTIAL,
    PAUSE,
    PHRASE,
    PUNCTUATION,
    REPEAT_MARKED,
    RESTART_MARKED,
    SILENCE,
    STOP,
    UNINTELLIGIBLE,
    spelling_flags,
)
from disfl.text.lexicon import EDITING_PHRASES
from disfl.text.spelling import WordCache, normalize, split_clitic

# Detectors take the flags from here, with the arrays that hold them.
# fmt: off
__all__ = [
    "AFFIX", "CAPITAL", "CONJUNCTION", "EVENT", "HYPHENATED", "MARKER",
    "NOT_A_WORD", "NUMBER", "OPENS_TOKEN", "PARTIAL", "PAUSE", "PHRASE", "PUNCTUATION",
    "REPEAT_MARKED", "RESTART_MARKED", "SILENCE", "STOP", "UNINTELLIGIBLE",
    "Batch", "begins_like", "encode", "piece_offsets", "word_id",
]
# fmt: on

# Numba's cache misses a change to these rules unless this file changes too.
allow_in_kernels(RULES)


class Batch(NamedTuple):
    ids: np.ndarray  # [pieces] int64, equal for the same word
    # [pieces] int64. PAUSE and PARTIAL are a guess, which a detector may revise before `assemble`.
    flags: np.ndarray
    starts: np.ndarray  # [utterances + 1] where each utterance's pieces begin
    token_at: np.ndarray  # [pieces + 1] how many tokens open before each piece


def word_id(word: str) -> int:
    """A 62-bit hash of a normalised word. It is the same everywhere, so models can store it."""
    digest = blake2b(word.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") >> 2


def _pack(token: str) -> bytes:
    pieces = zip(split_clitic(token), spelling_flags(token), strict=True)
    return b"".join(struct.pack("=qq", word_id(normalize(piece)), bits) for piece, bits in pieces)


_packed = WordCache(_pack).__getitem__
_PHRASE_IDS = tuple((word_id(first), word_id(second)) for first, second in EDITING_PHRASES)


@kernel
def _mark_phrases(ids: np.ndarray, flags: np.ndarray, begin: int, end: int) -> None:
    for at in range(begin, end - 1):
        for first, second in _PHRASE_IDS:
            if ids[at] == first and ids[at + 1] == second:
                flags[at] |= PHRASE
                flags[at + 1] |= PHRASE


@kernel
def _unpack(rows: np.ndarray, lengths: np.ndarray) -> tuple:
    ids, flags = rows[0::2].copy(), rows[1::2].copy()
    starts = np.zeros(len(lengths) + 1, np.int64)
    token_at = np.zeros(len(ids) + 1, np.int64)
    at = 0
    for utterance in range(len(lengths)):
        last_token = token_at[at] + lengths[utterance]
        while at < len(ids) and token_at[at] + (flags[at] & OPENS_TOKEN) <= last_token:
            token_at[at + 1] = token_at[at] + (flags[at] & OPENS_TOKEN)
            at += 1
        starts[utterance + 1] = at
        _mark_phrases(ids, flags, starts[utterance], at)
        mark_context(flags, starts[utterance], at)
    return ids, flags, starts, token_at


def encode(utterances: Sequence[Sequence[str]]) -> Batch:
    rows = np.frombuffer(b"".join(map(_packed, chain.from_iterable(utterances))), np.int64)
    expect(len(rows) // 2)
    return Batch(*_unpack(rows, np.fromiter(map(len, utterances), np.int64, len(utterances))))


def piece_offsets(batch: Batch) -> np.ndarray:
    """[tokens + 1] the piece at which each token opens."""
    return np.append(np.flatnonzero(batch.flags & OPENS_TOKEN), len(batch.ids))
