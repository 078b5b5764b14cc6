"""Bracketed trees as gold: Switchboard's `.mrg` files and any other treebank."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, takewhile

from disfl.corpora.gold import Unit, core_mask, gold_analysis
from disfl.text.analysis import PARTIAL_TAG
from disfl.text.lexicon import EDITING_PHRASES, PUNCTUATION_TAGS
from disfl.text.repairs import Edit
from disfl.text.spelling import is_partial
from disfl.text.trees import EDITED, EDITED_RESTART, Tree, base_label, parse_trees

_MARKUP_TAG = "-DFL-"
_UNSPOKEN_TAGS = frozenset({_MARKUP_TAG, "-NONE-"})
_SAME_TAGS = {"BES": "VBZ", "HVS": "VBZ"}
_SPEAKER = re.compile(r"Speaker([A-Z])\d*")
_base_label = cache(base_label)


@cache
def _base_tag(tag: str) -> str:
    # "^NN" marks a typo, and "NN|JJ" or "^PRP^VBZ" offers several: the first one stands.
    first = re.split(r"[|^]", tag.lstrip("^"))[0] or tag
    return _SAME_TAGS.get(first, first)


def standard_tag(word: str, tag: str) -> str:
    """The tag that the harness compares."""
    return PARTIAL_TAG if tag == "XX" and is_partial(word) else _base_tag(tag)


def _repair_closes(raw: Tree) -> dict[int, int]:
    """For the leaf of each interruption point, the leaf that closes its repair."""
    closes = {}
    unclosed: list[int | None] = []
    for position, word in enumerate(raw.words):
        if word == r"\[":
            unclosed.append(None)
        elif word == r"\+":
            unclosed[-1:] = [position]
        elif word == r"\]" and unclosed and (point := unclosed.pop()) is not None:
            closes[point] = position
    return closes


def _edits(raw: Tree, at: list[int], core: list[bool]) -> Iterator[Edit]:
    closes = _repair_closes(raw)
    for begin, end, label in raw.spans:
        if not label.startswith(EDITED):
            continue
        # The closing mark may sit at any depth, and the marks of nested repairs are not always
        # paired. So any close before the next core word counts, as does one that ends the node.
        near = takewhile(lambda i: not any(core[at[i] : at[i + 1]]), range(end, len(raw.words)))
        close = next((i for i in (end - 1, *near) if raw.words[i] == r"\]"), None)
        if label == EDITED_RESTART:
            close = end
        elif close is None:
            paired = [closes[i] for i in range(begin, end) if closes.get(i, 0) >= end]
            close = paired[-1] if paired else None
        yield Edit(at[begin], at[end], None if close is None else at[close])


def _editing_phrases(tree: Tree) -> set[int]:
    positions: set[int] = set()
    for begin, end, label in tree.spans:
        if label == "PRN":
            inside = [i for i in range(begin, end) if tree.tags[i] not in PUNCTUATION_TAGS]
            if tuple(tree.words[i].lower() for i in inside) in EDITING_PHRASES:
                positions.update(inside)
    return positions


def unit_from_tree(raw: Tree) -> Unit:
    """Gold from a tree, which loses its traces, markup leaves and function tags."""
    spoken = [tag not in _UNSPOKEN_TAGS for tag in raw.tags]
    words, tags, spans = raw.keep(spoken)
    tags = list(map(standard_tag, words, tags, strict=True))
    tree = Tree(words, tags, [(begin, end, _base_label(label)) for begin, end, label in spans])
    markers = _editing_phrases(tree)
    edits: Iterable[Edit] = ()
    if any(label.startswith(EDITED) for _, _, label in spans):
        edits = _edits(raw, list(accumulate(spoken, initial=0)), core_mask(words, tags, markers))
    gold = gold_analysis(words, edits, tags, markers)
    return Unit(gold, tree, complete="N_S" not in raw.words)


def read_treebank(text: str, source: str) -> list[Unit]:
    """The trees of one file. `CODE` trees name the speaker and are not speech."""
    units: list[Unit] = []
    speaker = turn = None
    for raw in parse_trees(re.sub(r"(?m)^\*x\*.*", "", text), source):
        if raw.tags[0] == "CODE" or (raw.spans and raw.spans[0][2] == "CODE"):
            if named := _SPEAKER.fullmatch(raw.words[0]):
                speaker, turn = named[1], len(units)
            continue
        unit = unit_from_tree(raw)
        unit.gold.speaker = speaker
        units.append(unit._replace(turn=turn))
    return units
