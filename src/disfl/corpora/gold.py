"""Gold analyses from any annotation of reparanda, typed by the rules in docs/comparing.md."""

from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from msgspec.structs import replace

from disfl.text import flags
from disfl.text.analysis import PARTIAL_TAG, Analysis
from disfl.text.kinds import FLAGS_OF_KIND, WORD, guess_kinds
from disfl.text.lexicon import PUNCTUATION_TAGS
from disfl.text.repairs import Edit, move_repair, repair_labels, type_edits
from disfl.text.spelling import is_partial, is_word
from disfl.text.trees import Tree


class Unit(NamedTuple):
    """A sentence or turn of gold."""

    gold: Analysis
    tree: Tree | None = None
    complete: bool = True
    turn: int | None = None  # neighbours with one speaker and turn join; None stands alone


def punctuation_mask(tokens: Sequence[str], tags: Sequence[str] | None) -> list[bool]:
    if tags is None:
        return [not is_word(token) for token in tokens]
    return [tag in PUNCTUATION_TAGS for tag in tags]


def scored_mask(tokens: Sequence[str], tags: Sequence[str] | None) -> list[bool]:
    """True for each token that is neither punctuation nor a partial word."""
    if tags is None:
        return [is_word(token) and not is_partial(token) for token in tokens]
    return [
        tag not in PUNCTUATION_TAGS and tag not in (PARTIAL_TAG, "XX") and token[-1:] != "-"
        for token, tag in zip(tokens, tags, strict=True)
    ]


def core_mask(
    tokens: Sequence[str], tags: Sequence[str] | None, markers: Collection[int] | None
) -> list[bool]:
    """True for each scored word that is no interjection or discourse marker."""
    if tags:
        core = [s and tag != "UH" for s, tag in zip(scored_mask(tokens, tags), tags, strict=True)]
    else:
        core = [kind == WORD for kind in guess_kinds(tokens)]
    for position in markers or ():
        core[position] = False
    return core


def _tagged_flags(token: str, tag: str) -> int:
    """Where gold has tags, they and not the kinds say which words have a say in typing."""
    if tag in PUNCTUATION_TAGS:
        return flags.PUNCTUATION
    if token[-1:] == "-" or tag in (PARTIAL_TAG, "XX"):
        return flags.PARTIAL if is_partial(token) else flags.PUNCTUATION
    return flags.PAUSE if tag == "UH" else 0


def gold_analysis(
    tokens: list[str],
    edits: Iterable[Edit],
    tags: list[str] | None = None,
    markers: Collection[int] = (),
) -> Analysis:
    """The analysis that marked reparanda amount to, with each one typed."""
    kinds, repairs = guess_kinds(tokens), []
    if edits := list(edits):
        bits = list(
            map(_tagged_flags, tokens, tags, strict=True)
            if tags
            else map(FLAGS_OF_KIND.__getitem__, kinds)
        )
        for position in markers:
            bits[position] = bits[position] or flags.PAUSE
        repairs = type_edits(tokens, bits, edits)
    return Analysis(
        tokens=tokens,
        labels=repair_labels(kinds, repairs),
        repairs=repairs,
        kinds=kinds,
        tags=tags,
        markers=sorted(markers) or None,
    )


def keep_tokens(unit: Unit, mask: Sequence[bool]) -> Unit:
    """The unit without the tokens where `mask` is false."""
    if all(mask):
        return unit
    gold = unit.gold
    at = list(accumulate(mask, initial=0))
    moved = (move_repair(repair, at) for repair in gold.repairs)
    kept = replace(
        gold,
        tokens=list(compress(gold.tokens, mask)),
        labels=list(compress(gold.labels, mask)),
        kinds="".join(compress(gold.kinds, mask)),
        repairs=[repair for repair in moved if repair.reparandum[0] < repair.reparandum[1]],
        tags=gold.tags and list(compress(gold.tags, mask)),
        markers=gold.markers and [at[i] for i in gold.markers if mask[i]],
        unscored=gold.unscored and [at[i] for i in gold.unscored if mask[i]],
    )
    return Unit(kept, unit.tree and unit.tree.keep(mask), unit.complete, unit.turn)
