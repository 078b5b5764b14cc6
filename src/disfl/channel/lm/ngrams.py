"""Back-off n-gram models as arrays. Log probabilities are natural."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from disfl.channel.hashing import EMPTY, build_table, extend, find_slot
from disfl.detection.batch import word_id
from disfl.detection.compiled import kernel, uncounted
from disfl.detection.store import Arrays

UNKNOWN, OPENER, CLOSER = "<unk>", "<s>", "</s>"
SPECIALS = (UNKNOWN, OPENER, CLOSER)  # the first entries of every vocabulary
UNKNOWN_ID, OPENER_ID, CLOSER_ID = map(word_id, SPECIALS)
LOG_PROB, BACKOFF = range(2)


class Numbering(dict[str, int]):
    """Gives each new name the next number."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


def new_vocabulary() -> Numbering:
    return Numbering({word: index for index, word in enumerate(SPECIALS)})


class NgramTable(NamedTuple):
    keys: np.ndarray  # [slots]
    values: np.ndarray  # [slots, 2] float32; 0 in an empty slot
    order: int


@uncounted
def log_prob_at(table: NgramTable, ids: np.ndarray, first: int, at: int) -> float:
    """log P(ids[at] | ids[first:at]), for ids that the model knows."""
    keys, values = table.keys, table.values
    backoff = np.float64(0)
    for begin in range(max(first, at - table.order + 1), at):
        context = ids[begin]
        for later in range(begin + 1, at):
            context = extend(context, ids[later])
        slot = find_slot(keys, extend(context, ids[at]))
        if keys[slot] != EMPTY:
            return backoff + values[slot, LOG_PROB]
        backoff += values[find_slot(keys, context), BACKOFF]
    return backoff + values[find_slot(keys, ids[at]), LOG_PROB]


@kernel
def known_ids(table: NgramTable, ids: np.ndarray) -> np.ndarray:
    """The ids, with `<unk>` for each word that the model lacks."""
    known = ids.copy()
    for at in range(len(ids)):
        if table.keys[find_slot(table.keys, ids[at])] == EMPTY:
            known[at] = UNKNOWN_ID
    return known


def row_keys(ids: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The key of each row of vocabulary positions."""
    keys = ids[rows[:, 0]]
    for column in range(1, rows.shape[1]):
        keys = extend(keys, ids[rows[:, column]])
    return keys


class NgramModel:
    """`grams[n]` lists the (n+1)-grams as vocabulary positions; `weights[n]` has their values."""

    def __init__(
        self, vocabulary: list[str], grams: list[np.ndarray], weights: list[np.ndarray]
    ) -> None:
        self.vocabulary, self.grams, self.weights = vocabulary, grams, weights
        self.order = len(grams)

    @cached_property
    def table(self) -> NgramTable:
        ids = np.fromiter(map(word_id, self.vocabulary), np.int64, len(self.vocabulary))
        keys = np.concatenate([row_keys(ids, rows) for rows in self.grams])
        values = np.concatenate(self.weights).astype(np.float32)
        return NgramTable(*build_table(keys, values, 0), self.order)

    def log_prob(self, words: Sequence[str]) -> float:
        """log P(last word | the words before it)."""
        ids = known_ids(self.table, np.array([word_id(word) for word in words], np.int64))
        return log_prob_at(self.table, ids, 0, len(ids) - 1)

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        text = "\n".join(self.vocabulary).encode("utf-8", "surrogatepass")
        arrays = {f"{name}.vocabulary": np.frombuffer(text, np.uint8)}
        index_type = np.min_scalar_type(len(self.vocabulary))
        for n, (rows, weights) in enumerate(zip(self.grams, self.weights, strict=True), 1):
            arrays[f"{name}.grams{n}"] = rows.T.astype(index_type, order="C")
            arrays[f"{name}.weights{n}"] = weights.T.astype(np.float16, order="C")
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> NgramModel:
        text = arrays.get(f"{name}.vocabulary", np.uint8, None).tobytes()
        vocabulary = text.decode("utf-8", "replace").split("\n")
        grams: list[np.ndarray] = []
        weights = []
        while f"{name}.grams{(n := len(grams) + 1)}" in arrays or n == 1:
            rows = arrays.get(f"{name}.grams{n}", np.int64, n, None).T
            arrays.folder.require(
                np.all((rows >= 0) & (rows < len(vocabulary))), f"a word of {name}"
            )
            grams.append(rows)
            weights.append(arrays.get(f"{name}.weights{n}", np.float32, 2, len(rows)).T)
        return cls(vocabulary, grams, weights)
