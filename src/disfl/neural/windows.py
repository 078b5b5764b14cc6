"""Cuts long utterances into overlapping windows, and groups windows for the encoder."""

import numpy as np

from disfl.detection.batch import OPENS_TOKEN, STOP, Batch
from disfl.detection.compiled import kernel
from disfl.neural.settings import MAX_WINDOW

# Columns of a window: the pieces that the encoder sees, and the core that it answers for.
SEEN_BEGIN, SEEN_END, CORE_BEGIN, CORE_END = range(4)
_CONTEXT = 12
_CUT_CHOICES = 24


@kernel
def _best_cut(batch: Batch, latest: int) -> int:
    """After a sentence if possible, else where the fewest words have a copy across the cut."""
    best, fewest = latest, 1000
    for cut in range(latest, latest - _CUT_CHOICES, -1):
        if batch.flags[cut - 1] & STOP:
            return cut
        crossing = 0 if batch.flags[cut] & OPENS_TOKEN else 100
        for before in range(cut - 6, cut):
            for after in range(cut, cut + 6):
                crossing += batch.ids[before] == batch.ids[after]
        if crossing < fewest:
            best, fewest = cut, crossing
    return best


@kernel
def cut_windows(batch: Batch) -> np.ndarray:
    """[windows, 4] whose cores cover every piece once, in order."""
    windows = np.empty((len(batch.starts) + len(batch.ids) // 32, 4), np.int64)
    count = 0
    for utterance in range(len(batch.starts) - 1):
        first, stop = batch.starts[utterance], batch.starts[utterance + 1]
        begin = first
        while begin < stop:
            seen = max(begin - _CONTEXT, first)
            end = stop
            if stop - seen > MAX_WINDOW:
                end = _best_cut(batch, seen + MAX_WINDOW - _CONTEXT)
            for column, value in enumerate((seen, min(end + _CONTEXT, stop), begin, end)):
                windows[count, column] = value
            count += 1
            begin = end
    return windows[:count]


def group_by_length(lengths: np.ndarray, most_subwords: int) -> list[np.ndarray]:
    """Indices of windows with as many subwords. With no padding, none affects another."""
    order = np.argsort(-lengths, kind="stable")
    groups = []
    for same in np.split(order, np.flatnonzero(np.diff(lengths[order], prepend=-1)))[1:]:
        size = max(most_subwords // (lengths[same[0]] + 2), 1)
        groups += [same[at : at + size] for at in range(0, len(same), size)]
    return groups


@kernel
def core_rows(windows: np.ndarray) -> np.ndarray:
    """[2, core pieces] each piece, and its row in the network's output for these windows."""
    found = np.empty((2, np.sum(windows[:, CORE_END] - windows[:, CORE_BEGIN])), np.int64)
    count = opener = 0
    for window in windows:
        for piece in range(window[CORE_BEGIN], window[CORE_END]):
            found[0, count], found[1, count] = piece, opener + 1 + piece - window[SEEN_BEGIN]
            count += 1
        opener += window[SEEN_END] - window[SEEN_BEGIN] + 2
    return found
