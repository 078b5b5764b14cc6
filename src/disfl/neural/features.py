"""What the encoder is given for each piece: subwords, and small codes for copies and shape."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from disfl.detection.batch import Batch, begins_like
from disfl.detection.compiled import kernel
from disfl.detection.ngram import exact_repeats
from disfl.detection.repairs import BEGIN, CLOSE, END
from disfl.text import flags as flag
from disfl.text.spelling import WordCache, is_word, split_clitic

MAX_SUBWORDS = 4  # for one piece, so that a window always fits the encoder
_REACH = 15
_COLUMN_SIZE = _REACH + 1
# The columns of a piece's codes. A distance counts words, and is 0 if there is nothing in reach.
(
    TO_NEXT_COPY,
    TO_LAST_COPY,
    TO_NEXT_BIGRAM,  # a copy of the word together with one of its neighbours
    TO_LAST_BIGRAM,
    IN_EXACT_REPEAT,
    SHAPE,  # a bit for each of _SHAPE_FLAGS
    TO_COMPLETION,  # from a fragment to a word that begins like it, in pieces
    # Models of format 1 read only the columns above.
    TO_NEXT_ALIKE,  # another word that begins like this one, or another number
    TO_LAST_ALIKE,
    SPELLING,  # a bit for each of _SPELLING_FLAGS
) = range(COPY_COLUMNS := 10)
COPY_CODES = COPY_COLUMNS * _COLUMN_SIZE
_SHAPE_FLAGS = (flag.CAPITAL, flag.PARTIAL, flag.PAUSE, flag.REPEAT_MARKED)
_SPELLING_FLAGS = (flag.ALL_CAPITALS, flag.NUMBER, flag.FILLER_SPELLING, flag.OPENS_TOKEN)
_FIRST_COPY, _ENDS_FIRST_COPY, _SECOND_COPY = 1, 2, 4  # the bits of IN_EXACT_REPEAT
_COMPLETION_REACH = 6
# Read as the words that they stand for, clitics take one subword that the encoder knows well.
_READINGS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
_READINGS |= {"'s": "s", "ca": "can", "wo": "will", "uh-huh": "yep"}


class Subwords(NamedTuple):
    ids: np.ndarray  # [subwords]
    starts: np.ndarray  # [pieces + 1]


class Inputs(NamedTuple):
    """One forward pass, over windows of pieces."""

    subwords: np.ndarray  # [windows, length]
    copies: np.ndarray  # [windows, length, COPY_COLUMNS]
    states: np.ndarray  # [pieces + 2 * windows] flat positions: opener, each piece's last, closer


class SubwordEncoder:
    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a transcript is just text
        self.opener, self.closer = self.tokenizer.encode("").ids
        self._cache = WordCache(self._pack)

    def _pack(self, token: str) -> bytes:
        rows = []
        for piece in split_clitic(token):
            reading = _READINGS.get(piece.lower(), piece)
            if len(reading) > 40:
                reading = reading[:30] + reading[-10:]
            text = " " * is_word(piece) + reading.encode("utf-8", "replace").decode()
            ids = self.tokenizer.encode(text, add_special_tokens=False).ids or [self.closer]
            rows += [*ids[:-1][: MAX_SUBWORDS - 1], ~ids[-1]]  # the sign marks a piece's end
        return np.array(rows, np.int32).tobytes()

    def count(self, tokens: Sequence[str]) -> int:
        return sum(map(len, map(self._cache.__getitem__, tokens))) // 4

    def encode(self, utterances: Sequence[Sequence[str]]) -> Subwords:
        packed = b"".join(map(self._cache.__getitem__, chain.from_iterable(utterances)))
        ids = np.frombuffer(packed, np.int32).astype(np.int64)
        return Subwords(*_unpack(ids))


@kernel
def _unpack(signed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ends = np.flatnonzero(signed < 0)
    starts = np.zeros(len(ends) + 1, np.int64)
    starts[1:] = ends + 1
    return np.maximum(signed, ~signed), starts


@kernel
def _mark_copies(batch: Batch, said: np.ndarray, codes: np.ndarray) -> None:
    """The distances between the whole words of one utterance, which are the pieces `said`."""
    ids, flags = batch.ids, batch.flags
    for distance in range(_REACH, 0, -1):  # the nearest is written last
        for index in range(len(said) - distance):
            first, second = said[index], said[index + distance]
            if ids[first] != ids[second]:
                are_numbers = flags[first] & flags[second] & flag.NUMBER
                if are_numbers or begins_like(flags[first], flags[second]):
                    codes[first, TO_NEXT_ALIKE] = codes[second, TO_LAST_ALIKE] = distance
                continue
            codes[first, TO_NEXT_COPY] = codes[second, TO_LAST_COPY] = distance
            if index + distance + 1 < len(said):
                after_first, after_second = said[index + 1], said[index + distance + 1]
                if ids[after_first] == ids[after_second]:
                    codes[first, TO_NEXT_BIGRAM] = codes[after_first, TO_NEXT_BIGRAM] = distance
                    codes[second, TO_LAST_BIGRAM] = codes[after_second, TO_LAST_BIGRAM] = distance


@kernel
def copy_codes(batch: Batch) -> np.ndarray:
    """[pieces, COPY_COLUMNS] rows of one embedding table, in which each column has its own part."""
    flags = batch.flags
    codes = np.zeros((len(flags), COPY_COLUMNS), np.int64)
    said = np.empty(len(flags), np.int64)
    for utterance in range(len(batch.starts) - 1):
        size = 0
        stop = batch.starts[utterance + 1]
        for piece in range(batch.starts[utterance], stop):
            own = flags[piece]
            for bit in range(len(_SHAPE_FLAGS)):
                if own & _SHAPE_FLAGS[bit]:
                    codes[piece, SHAPE] |= 1 << bit
                if own & _SPELLING_FLAGS[bit]:
                    codes[piece, SPELLING] |= 1 << bit
            if own & flag.PARTIAL:
                for later in range(min(piece + _COMPLETION_REACH, stop - 1), piece, -1):
                    if not flags[later] & flag.NOT_A_WORD and begins_like(own, flags[later]):
                        codes[piece, TO_COMPLETION] = later - piece
            elif not own & flag.NOT_A_WORD:
                said[size] = piece
                size += 1
        _mark_copies(batch, said[:size], codes)
    for row in exact_repeats(batch):
        codes[row[BEGIN] : row[END], IN_EXACT_REPEAT] |= _FIRST_COPY
        codes[row[END] - 1, IN_EXACT_REPEAT] |= _ENDS_FIRST_COPY
        codes[row[END] : row[CLOSE], IN_EXACT_REPEAT] |= _SECOND_COPY
    for column in range(COPY_COLUMNS):
        codes[:, column] += column * _COLUMN_SIZE
    return codes


@kernel
def gather_inputs(
    subwords: Subwords, codes: np.ndarray, windows: np.ndarray, opener: int, closer: int
) -> Inputs:
    """Inputs for `windows` ([n, 2] spans of pieces). Shorter ones are padded with -1."""
    length = np.max(subwords.starts[windows[:, 1]] - subwords.starts[windows[:, 0]]) + 2
    ids = np.full((len(windows), length), -1, np.int64)
    copies = np.zeros((len(windows), length, COPY_COLUMNS), np.int64)
    states = np.empty(np.sum(windows[:, 1] - windows[:, 0]) + 2 * len(windows), np.int64)
    state = 0
    for row in range(len(windows)):
        ids[row, 0] = opener
        states[state] = row * length
        at = 1
        for piece in range(windows[row, 0], windows[row, 1]):
            for subword in range(subwords.starts[piece], subwords.starts[piece + 1]):
                ids[row, at] = subwords.ids[subword]
                for column in range(COPY_COLUMNS):
                    copies[row, at, column] = codes[piece, column]
                at += 1
            state += 1
            states[state] = row * length + at - 1
        ids[row, at] = closer
        states[state + 1] = row * length + at
        state += 2
    return Inputs(ids, copies, states)
