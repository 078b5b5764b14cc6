"""Constituency trees as labelled spans, so that no operation on them recurses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from disfl.errors import DisflError

ROOT = "TOP"
EDITED = "EDITED"
EDITED_REPETITION = "EDITED_REP"
EDITED_RESTART = "EDITED_RES"
MAX_DEPTH = 1000

Constituent = tuple[int, int, str]  # begin, end (half-open), label

_BRACKET = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|(\))|([^\s()]+)")
_ROOTS = frozenset({"", ROOT, "ROOT"})
_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}


class Tree(NamedTuple):
    """Leaves, their tags and the constituents above them in pre-order, without a root."""

    words: list[str]
    tags: list[str]
    spans: list[Constituent]

    def keep(self, mask: Sequence[bool]) -> Tree:
        """The tree without the leaves where `mask` is false, nor the nodes left empty."""
        at = list(accumulate(mask, initial=0))
        spans = [(at[b], at[e], label) for b, e, label in self.spans if at[b] < at[e]]
        return Tree(list(compress(self.words, mask)), list(compress(self.tags, mask)), spans)

    def under(self, label: str) -> Tree:
        """The tree below one new node."""
        return Tree(self.words, self.tags, [(0, len(self.words), label), *self.spans])

    def walk(self) -> Iterator[Constituent | int | None]:
        """Reading order: a constituent where it opens, each leaf's position, None at a close."""
        open_ends: list[int] = []
        upcoming = 0
        for position in range(len(self.words)):
            while upcoming < len(self.spans) and self.spans[upcoming][0] == position:
                yield self.spans[upcoming]
                open_ends.append(self.spans[upcoming][1])
                upcoming += 1
            yield position
            while open_ends and open_ends[-1] == position + 1:
                open_ends.pop()
                yield None

    def bracketed(self) -> str:
        """Penn Treebank notation on one line."""
        parts = [f"({ROOT}"]
        for step in self.walk():
            if step is None:
                parts.append(")")
            elif isinstance(step, int):
                word = re.sub(r"[()\s]", lambda m: _ESCAPES.get(m[0], "_"), self.words[step])
                parts.append(f" ({self.tags[step]} {word or '_'})")
            else:
                parts.append(f" ({step[2]}")
        return "".join(parts) + ")"


class TreeBuilder:
    """Builds a tree from left to right."""

    def __init__(self) -> None:
        self.tree = Tree([], [], [])
        self.unclosed: list[int] = []

    def open(self, label: str) -> None:
        self.unclosed.append(len(self.tree.spans))
        self.tree.spans.append((len(self.tree.words), -1, label))

    def leaf(self, word: str, tag: str) -> None:
        self.tree.words.append(word)
        self.tree.tags.append(tag)

    def graft(self, tree: Tree) -> None:
        words, tags, spans = self.tree
        spans += [(b + len(words), e + len(words), label) for b, e, label in tree.spans]
        words += tree.words
        tags += tree.tags

    def close(self) -> None:
        words, _, spans = self.tree
        index = self.unclosed.pop()
        spans[index] = (spans[index][0], len(words), spans[index][2])


def concatenate(trees: Iterable[Tree]) -> Tree:
    """The trees side by side."""
    builder = TreeBuilder()
    for tree in trees:
        builder.graft(tree)
    return builder.tree


def parse_trees(text: str, source: str = "tree") -> Iterator[Tree]:
    """Every tree in bracketed text. Words outside a leaf, such as a banner's, are passed over."""
    builder = TreeBuilder()
    for tag, word, label, closing, stray in _BRACKET.findall(text):
        if word:
            builder.leaf(word, tag)
        elif stray:
            continue
        elif not closing:
            builder.open(label)
            if len(builder.unclosed) > MAX_DEPTH:
                raise DisflError(f"{source}: a tree is nested more than {MAX_DEPTH} deep")
        elif builder.unclosed:
            builder.close()
        else:
            raise DisflError(f"{source}: a ')' closes nothing")
        if not builder.unclosed:
            words, tags, spans = builder.tree
            if words:
                yield Tree(words, tags, [s for s in spans if s[0] < s[1] and s[2] not in _ROOTS])
            builder = TreeBuilder()
    if builder.unclosed:
        raise DisflError(f"{source}: the last tree is never closed")


def base_label(label: str) -> str:
    """A constituent's category without function tags and indices: NP-SBJ-1 gives NP."""
    return re.split(r"[-=|^]", label.lstrip("^"), maxsplit=1)[0] or "X"
