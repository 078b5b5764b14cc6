"""Reads repairs off the word head's scores."""

import numpy as np

from disfl.detection.batch import (
    NOT_A_WORD,
    OPENS_TOKEN,
    PARTIAL,
    PAUSE,
    PUNCTUATION,
    Batch,
)
from disfl.detection.compiled import kernel
from disfl.detection.ngram import exact_repeats
from disfl.detection.repairs import CORRECTION, END, RESTART, RESUME, ROW_WIDTH, Found
from disfl.neural import settings as head
from disfl.neural.restarts import Odds, choose_restarts
from disfl.neural.settings import Decoding

_LONGEST_RETRACE = 3
# When in doubt a word stays, so the network must be sure that one with no hyphen is cut off.
_OVERRULING_LOG_ODDS = 2.0


@kernel
def _widened(batch: Batch, earliest: int, begin: int, resume: int, stop: int) -> int:
    """Take in the words before a reparandum that its repair says again.

    Judged one by one, the words of "a cup, uh, a plate" may leave "a a plate".
    """
    for size in range(min(_LONGEST_RETRACE, begin - earliest, stop - resume), 0, -1):
        same = 0
        while same < size and batch.ids[begin - size + same] == batch.ids[resume + same]:
            same += 1
        if same == size and not batch.flags[begin - size] & NOT_A_WORD:
            return begin - size
    return begin


@kernel
def _resumption(
    flags: np.ndarray, roles: np.ndarray, edited: np.ndarray, end: int, stop: int
) -> int:
    """The first word after a reparandum and its interregnum."""
    for at in range(end, stop):
        if not flags[at] & NOT_A_WORD and (edited[at] or roles[at, head.INTERREGNUM] <= 0.5):
            return at
    return stop


@kernel
def _repair_end(
    batch: Batch, roles: np.ndarray, begin: int, end: int, resume: int, stop: int
) -> int:
    """As far as the word head says, and at least to the first word that differs."""
    close = resume
    while close < stop and close - resume < end - begin:
        close += 1
        if batch.ids[close - 1] != batch.ids[begin + close - 1 - resume]:
            break
    for at in range(close, stop):
        if not batch.flags[at] & NOT_A_WORD:
            if roles[at, head.REPAIR] <= roles[at, head.FLUENT]:
                break
            close = at + 1
    return close


@kernel
def _read_rows(
    batch: Batch,
    roles: np.ndarray,
    edited: np.ndarray,
    interrupted: np.ndarray,
    restarts: np.ndarray,
) -> np.ndarray:
    flags = batch.flags
    # An exact repeat inside a longer reparandum does not end it: `assemble` nests it there.
    for row in exact_repeats(batch):
        interrupted[row[END] - 1] = False
    rows = np.empty((len(flags), ROW_WIDTH), np.int64)
    count = 0
    for utterance in range(len(batch.starts) - 1):
        begin, stop = batch.starts[utterance], batch.starts[utterance + 1]
        while begin < stop:
            if not edited[begin] or flags[begin] & NOT_A_WORD and not flags[begin] & PARTIAL:
                begin += 1
                continue
            last = begin
            for at in range(begin + 1, stop):
                if interrupted[last] or not (edited[at] or flags[at] & (PAUSE | PUNCTUATION)):
                    break
                if not flags[at] & NOT_A_WORD:
                    last = at
            resume = _resumption(flags, roles, edited, last + 1, stop)
            earliest = max(batch.starts[utterance], rows[count - 1, RESUME] if count else 0)
            begin = _widened(batch, earliest, begin, resume, stop)
            kind = RESTART if restarts[last] else CORRECTION
            close = _repair_end(batch, roles, begin, last + 1, resume, stop)
            for column, value in enumerate((begin, last + 1, resume, close, kind)):
                rows[count, column] = value
            count += 1
            begin = last + 1
    return rows[:count]


@kernel
def role_probabilities(scores: np.ndarray, temperature: float) -> np.ndarray:
    """[pieces, ROLES] from the word head's [pieces, WORD_OUTPUTS]."""
    odds = np.exp(scores[:, : head.ROLES].astype(np.float64) / temperature)
    return odds / odds.sum(1).reshape(-1, 1)


@kernel
def revise_kinds(flags: np.ndarray, scores: np.ndarray) -> None:
    """Let the network say which seeming filled pauses are words, and which pieces are cut off."""
    if scores.shape[1] <= head.FRAGMENT:  # a model of format 1 leaves that to the spelling
        return
    for at in range(len(flags)):
        own = flags[at]
        is_cut = scores[at, head.FRAGMENT] > (0 if own & PARTIAL else _OVERRULING_LOG_ODDS)
        flags[at] &= ~(PAUSE | PARTIAL)
        if own & PAUSE and scores[at, head.FILLER] > 0:
            flags[at] |= PAUSE
        elif is_cut and not own & PUNCTUATION:
            closes_token = at + 1 == len(flags) or flags[at + 1] & OPENS_TOKEN != 0
            if own & PARTIAL or (own & OPENS_TOKEN and closes_token):
                flags[at] |= PARTIAL


@kernel
def _find(
    batch: Batch, scores: np.ndarray, roles: np.ndarray, settings: tuple[float, ...]
) -> tuple[np.ndarray, np.ndarray]:
    temperature, threshold, abandoned_weight, restart_threshold, restart_word_cost = settings
    repaired = roles[:, head.EDITED] + roles[:, head.EDITED_RESTART]
    abandoned = roles[:, head.ABANDONED]
    edited = repaired + abandoned_weight * abandoned > threshold
    log_odds = scores[:, head.INTERRUPTION].astype(np.float64) / temperature
    interruption = (1 + np.tanh(log_odds / 2)) / 2
    odds = Odds(repaired + abandoned, roles[:, head.EDITED_RESTART] + abandoned, interruption)
    interrupted, restarts = interruption > 0.5, odds.restart > roles[:, head.EDITED]
    for begin, end in choose_restarts(batch, odds, edited, restart_threshold, restart_word_cost):
        edited[begin:end] = True
        interrupted[begin:end] = False
        interrupted[end - 1] = restarts[end - 1] = True
    return _read_rows(batch, roles, edited, interrupted, restarts), odds.reparandum


def find_by_roles(batch: Batch, scores: np.ndarray, roles: np.ndarray, decoding: Decoding) -> Found:
    settings = (
        decoding.temperature,
        decoding.reparandum_threshold,
        decoding.abandoned_weight,
        decoding.restart_threshold,
        decoding.restart_word_cost,
    )
    return Found(*_find(batch, scores, roles, tuple(map(float, settings))))
