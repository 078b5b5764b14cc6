"""Makes written trees resemble speech: Kulick et al.'s six augmentations, and a few more."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from disfl.text.analysis import PARTIAL_TAG
from disfl.text.lexicon import PUNCTUATION_TAGS, REPEAT_MARK, RESTART_MARK
from disfl.text.spelling import is_word
from disfl.text.trees import (
    EDITED,
    EDITED_REPETITION,
    EDITED_RESTART,
    Tree,
    TreeBuilder,
    concatenate,
)

FILLERS = ("uh", "um", "eh", "mhm")
_MARKERS = ("you know", "you know", "you know", "I mean", "like", "well")
_INTERREGNA = (
    *("uh", "um", "uh", "um", "I mean", "I mean", "uh I mean", "you know", "well", "or"),
    *("no", "sorry", "no wait", "or rather", "excuse me", "no sorry", "oh no I mean"),
)
_ASIDE_TAGS = {"you": "PRP", "I": "PRP", "know": "VBP", "mean": "VBP", "or": "CC"}


@dataclass(frozen=True)
class Rates:
    """How often each augmentation applies. The defaults are the paper's appendix A."""

    vbz: float = 0.5  # per "is"
    partial: float = 0.2  # per word
    filler: float = 0.1  # per word
    repetition: float = 0.3  # per constituent
    repetition_lengths: tuple[float, ...] = (1, 1, 1)  # weights of 1, 2, 3... words
    repeat_mark: float = 0.7  # per repeated word
    repeat_comma: float = 0.2  # per repeated word
    combine_two: float = 0.2  # per output tree, as are the next three
    combine_three: float = 0.1
    restart_two: float = 0.02
    restart_three: float = 0.03
    restart_lengths: tuple[float, ...] = (0, 0, 1, 1, 1, 1)
    restart_mark: float = 0.5
    # Not in the paper.
    word_repetition: float = 0.0  # per word, so also where no constituent begins, as at "and"
    correction: float = 0.0  # per constituent
    interregnum: float = 0.0  # per reparandum
    marker: float = 0.0  # per constituent
    follow_on: float = 0.0  # per output tree: two or three whole sentences, with no "and" between

    def __post_init__(self) -> None:
        for name, rate in vars(self).items():
            if isinstance(rate, tuple) and (not any(rate) or min(rate) < 0):
                raise ValueError(f"{name} needs weights that are not negative, and one above 0")
            if not isinstance(rate, tuple) and not 0 <= rate <= 1:
                raise ValueError(f"{name} must lie between 0 and 1")
        if sum(self.joins) > 1:
            raise ValueError("the rates that join trees add up to more than 1")

    @property
    def joins(self) -> list[float]:
        by_two_and_three = [self.combine_two, self.combine_three, self.restart_two]
        return [*by_two_and_three, self.restart_three, self.follow_on / 2, self.follow_on / 2]


def _length(weights: Sequence[float], random: Random) -> int:
    return random.choices(range(1, len(weights) + 1), weights)[0]


def _first_words(tree: Tree, begin: int, end: int, count: int) -> list[int]:
    return [i for i in range(begin, end) if tree.tags[i] not in PUNCTUATION_TAGS][:count]


class Augmenter:
    """Draws augmented trees. Everything that it does follows from the seed."""

    def __init__(self, rates: Rates, seed: int | str) -> None:
        self.rates = rates
        self.random = Random(seed)
        self._words_by_tag: dict[str, list[str]] = defaultdict(list)

    def corpus(self, trees: Sequence[Tree]) -> Iterator[Tree]:
        """One epoch: each tree once, some joined to the one or two after it."""
        rates = self.rates
        for tree in trees if rates.correction else ():
            for word, tag in zip(tree.words, tree.tags, strict=True):
                self._words_by_tag[tag].append(word)
        joins: list[tuple[int, Callable[[Sequence[Tree]], Tree]]]
        joins = [(2, self.combine), (3, self.combine), (2, self.restart), (3, self.restart)]
        joins += [(2, concatenate), (3, concatenate)]
        weights = rates.joins
        at = 0
        while at < len(trees):
            size, join = self.random.choices(
                [*joins, (1, self.combine)], [*weights, 1 - sum(weights)]
            )[0]
            group = trees[at : at + size]
            at += size
            yield self.within(join(group) if len(group) > 1 else group[0])

    def combine(self, trees: Sequence[Tree]) -> Tree:
        parts = []
        for index, tree in enumerate(trees):
            if index:
                parts.append(Tree(["and"], ["CC"], []))
            tree = _without_stop(tree) if index < len(trees) - 1 else tree
            parts.append(_uncapitalized(tree) if index else tree)
        return concatenate(parts).under("S")

    def restart(self, trees: Sequence[Tree]) -> Tree:
        """The last tree but one, cut short under EDITED_RES."""
        *before, cut, after = trees
        kept = _first_words(
            cut, 0, len(cut.words), _length(self.rates.restart_lengths, self.random)
        )
        if kept and kept == _first_words(cut, 0, len(cut.words), len(cut.words)):
            kept.pop()  # a whole sentence is no restart
        if not kept or cut.tags[kept[-1]] == "UH":
            return concatenate(trees)
        cut = cut.keep([i <= kept[-1] for i in range(len(cut.words))])
        if self.random.random() < self.rates.restart_mark:
            cut = concatenate([cut, Tree([RESTART_MARK], [RESTART_MARK], [])])
        parts = [*before, cut.under(EDITED_RESTART), self._interregnum(), _uncapitalized(after)]
        return concatenate(parts).under("S")

    def within(self, tree: Tree) -> Tree:
        """The augmentations inside one tree."""
        chance, rates = self.random.random, self.rates
        words = [
            "'s" if (word, tag) == ("is", "VBZ") and chance() < rates.vbz else word
            for word, tag in zip(tree.words, tree.tags, strict=True)
        ]
        tree = tree._replace(words=words)
        out = TreeBuilder()
        for step in tree.walk():
            if step is None:
                out.close()
            elif isinstance(step, int):
                self._before_word(out, tree, step)
                out.leaf(words[step], tree.tags[step])
            else:
                begin, end, label = step
                if label != EDITED_RESTART:
                    self._before_constituent(out, tree, begin, end)
                out.open(label)
        return out.tree

    def _before_word(self, out: TreeBuilder, tree: Tree, at: int) -> None:
        if not is_word(word := tree.words[at]):
            return
        if self.rates.word_repetition and self.random.random() < self.rates.word_repetition:
            self._false_start(out, tree, at, len(tree.words), repeats=True)
        if self.random.random() < self.rates.filler:
            out.leaf(self.random.choice(FILLERS), "UH")
        if self.random.random() < self.rates.partial and len(word) > 2 and word[:2].isalpha():
            weights = (0, 3, 3, 4)[: len(word) - 1]
            out.leaf(word[: _length(weights, self.random)].rstrip("-") + "-", PARTIAL_TAG)

    def _before_constituent(self, out: TreeBuilder, tree: Tree, begin: int, end: int) -> None:
        chance, rates = self.random.random, self.rates
        if chance() < rates.marker:
            out.graft(self._aside(self.random.choice(_MARKERS)))
        repeats = chance() < rates.repetition
        if repeats or chance() < rates.correction:
            self._false_start(out, tree, begin, end, repeats)

    def _false_start(
        self, out: TreeBuilder, tree: Tree, begin: int, end: int, repeats: bool
    ) -> None:
        """The first words of a span ahead of it: as they are, or with the last one wrong."""
        chance, rates = self.random.random, self.rates
        copied = _first_words(tree, begin, end, _length(rates.repetition_lengths, self.random))
        leaves = [(tree.words[i], tree.tags[i]) for i in copied if tree.tags[i] != RESTART_MARK]
        if not leaves:
            return
        if not repeats:
            word, tag = leaves[-1]
            leaves[-1] = (self.random.choice(self._words_by_tag.get(tag) or [word]), tag)
            if leaves[-1][0].lower() == word.lower():
                return
        out.open(EDITED_REPETITION if repeats else EDITED)
        for word, tag in leaves:
            out.leaf(word + REPEAT_MARK * (repeats and chance() < rates.repeat_mark), tag)
            if chance() < rates.repeat_comma:
                out.leaf(",", ",")
        out.close()
        out.graft(self._interregnum(after_repetition=repeats))

    def _interregnum(self, after_repetition: bool = False) -> Tree:
        if self.random.random() >= self.rates.interregnum:
            return Tree([], [], [])
        return self._aside(self.random.choice(_INTERREGNA[: 4 if after_repetition else None]))

    def _aside(self, phrase: str) -> Tree:
        words = phrase.split()
        tree = Tree(words, [_ASIDE_TAGS.get(word, "UH") for word in words], [])
        if "PRP" in tree.tags:
            tree.spans.append((tree.tags.index("PRP"), len(words), "PRN"))
        commas = Tree([","], [","], [])
        return concatenate([commas, tree, commas]) if self.random.random() < 0.7 else tree


def _without_stop(tree: Tree) -> Tree:
    last = len(tree.words) - 1
    return tree.keep([i < last or not last or tag != "." for i, tag in enumerate(tree.tags)])


def _uncapitalized(tree: Tree) -> Tree:
    first, *rest = tree.words
    keeps_capital = tree.tags[0].startswith("NNP") or first == "I"
    return tree if keeps_capital else tree._replace(words=[first.lower(), *rest])
