"""The network's answers for the windows of long utterances, kept for when they are read again."""

import numpy as np

from disfl.neural.features import Subwords
from disfl.neural.windows import CORE_BEGIN, CORE_END, SEEN_BEGIN, SEEN_END

Answers = tuple[np.ndarray, ...]  # the pieces of some windows' cores, then what was said of each


def _keys(subwords: Subwords, codes: np.ndarray, windows: np.ndarray) -> dict[int, bytes]:
    """All that its answers follow from, for each window that is only a part of its utterance."""
    seen, core = windows[:, [SEEN_BEGIN, SEEN_END]], windows[:, [CORE_BEGIN, CORE_END]]
    keys = {}
    for index in np.flatnonzero((seen != core).any(1)).tolist():
        begin, end = seen[index]
        starts = subwords.starts[begin : end + 1]
        small = (core[index] - begin, [end - begin], np.diff(starts), codes[begin:end].ravel())
        ids = subwords.ids[starts[0] : starts[-1]]
        keys[index] = np.concatenate(small).astype(np.uint8).tobytes() + ids.tobytes()
    return keys


class Recall:
    """What `known` holds of one batch's windows. `unread` lists the others."""

    def __init__(
        self, known: dict[bytes, Answers], subwords: Subwords, codes: np.ndarray, cut: np.ndarray
    ) -> None:
        self._known, self._cores = known, cut[:, [CORE_BEGIN, CORE_END]]
        self._keys = _keys(subwords, codes, cut)
        found = [index for index, key in self._keys.items() if key in known]
        self.answers = [(np.arange(*self._cores[i]), *known[self._keys[i]]) for i in found]
        self.unread = np.delete(np.arange(len(cut)), found)

    def keep(self, *by_piece: np.ndarray) -> None:
        for index, key in self._keys.items():
            self._known[key] = tuple(part[slice(*self._cores[index])] for part in by_piece)
