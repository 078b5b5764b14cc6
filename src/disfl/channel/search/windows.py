"""Shares a batch among threads: short utterances in runs, and a long one in overlapping windows."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from disfl.channel.lm.ngrams import CLOSER_ID, OPENER_ID
from disfl.channel.search.speech import Words, read_words
from disfl.detection.batch import Batch
from disfl.detection.repairs import BEGIN, TYPE
from disfl.detection.threads import map_in_threads

RUN_PIECES = 8000  # few enough to stay in the processor's cache
# An entry depends on words within twice the length limit, and a posterior on its whole cluster.
_MARGIN = 160


class Window(NamedTuple):
    """A stretch of one utterance, with a margin on each side, as an utterance of its own."""

    words: Words
    offset: int  # the position of its first word in the whole utterance
    core: slice  # its positions between the margins

    def own_rows(self, rows: np.ndarray) -> tuple[np.ndarray, slice]:
        """Those rows that begin in the core, moved to the whole utterance; and which they are."""
        own = slice(*np.searchsorted(rows[:, BEGIN], (self.core.start, self.core.stop)))
        moved = rows[own].copy()
        moved[:, :TYPE] += self.offset
        return moved, own


def _window(words: Words, begin: int) -> Window:
    end = min(begin + RUN_PIECES, len(words.ids))
    first, last = max(begin - _MARGIN, 0), min(end + _MARGIN, len(words.ids))
    ids = words.ids[first:last].copy()
    ids[0], ids[-1] = OPENER_ID, CLOSER_ID
    part = Words(ids, words.gaps[first:last], words.pieces[first:last], np.array([0, len(ids)]))
    return Window(part, first, slice(begin - first, end - first))


def map_windows[Result](work: Callable[[Window], Result], words: Words) -> list[Result]:
    """`work` for each window of one long utterance. Their cores cover each word once."""
    begins = range(0, len(words.ids), RUN_PIECES)
    return map_in_threads(lambda begin: work(_window(words, begin)), begins)


def map_runs[Result](
    short: Callable[[Words], Result], long: Callable[[Words], Result], batch: Batch
) -> list[Result]:
    """In reading order, `short` for each run of short utterances and `long` for each long one."""
    size = len(batch.starts) - 1
    if len(batch.ids) <= RUN_PIECES:
        return [short(read_words(batch, 0, size))]
    long_ones = np.flatnonzero(np.diff(batch.starts) > 2 * RUN_PIECES).tolist()
    cuts = np.searchsorted(batch.starts, np.arange(0, len(batch.ids), RUN_PIECES)).tolist()
    runs = list(pairwise(sorted({*cuts, *long_ones, size})))
    # The long ones go one at a time, since each starts threads of its own.
    results = {(first, first + 1): long(read_words(batch, first, first + 1)) for first in long_ones}
    others = [run for run in runs if run not in results]
    done = map_in_threads(lambda run: short(read_words(batch, *run)), others)
    results.update(zip(others, done, strict=True))
    return [results[run] for run in runs]
