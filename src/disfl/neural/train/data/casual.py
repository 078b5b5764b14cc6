"""Restarts cut from model-written sentences of casual talk, as Kulick et al. suggest.

The same sentences also follow each other whole. In the paper's augmentations a sentence never
follows another without "and", except in a restart, so real turns look full of restarts.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from disfl.neural.train.data.augment import Augmenter, Rates
from disfl.neural.train.data.marked_text import read_lines
from disfl.text.trees import Tree, parse_trees

_RATES = Rates(
    vbz=0,
    partial=0.01,
    filler=0.04,
    repetition=0.03,
    repetition_lengths=(6, 3, 1),
    repeat_mark=0.1,
    combine_two=0.12,
    combine_three=0,
    restart_two=0.2,
    restart_three=0.15,
    restart_lengths=(1, 3, 3, 2, 1, 1, 0.5, 0.5),
    restart_mark=0.1,
    word_repetition=0.025,
    interregnum=0.3,
    marker=0.01,
    follow_on=0.42,
)
_LONGEST_WRITTEN = 18  # words


@cache
def _trees() -> list[Tree]:
    return list(parse_trees("\n".join(read_lines("casual", "mrg"))))


def draw_casual(random: Random, written: Sequence[Tree], draws: int) -> Iterator[Tree]:
    """Each sentence once in each draw, in a new order.

    Half as many short written ones join them, or a network would learn by heart where each ends.
    """
    short = [tree for tree in written if len(tree.words) <= _LONGEST_WRITTEN]
    for _ in range(draws):
        trees = _trees() + random.sample(short, min(len(short), len(_trees()) // 2))
        random.shuffle(trees)
        yield from Augmenter(_RATES, random.getrandbits(64)).corpus(trees)
