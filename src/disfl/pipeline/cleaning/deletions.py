"""Which words to delete. The detector proposes; when in doubt, a word stays.

This file has the rules that hold for every system. How far a system's repairs are trusted is in
`_is_trusted`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from disfl.pipeline.cleaning import cautious
from disfl.pipeline.cleaning.settings import Cleaning, Level
from disfl.text.analysis import Analysis, Repair, RepairType, Span
from disfl.text.kinds import FILLED_PAUSE, FRAGMENT, UNINTELLIGIBLE, WORD
from disfl.text.lexicon import DETERMINERS, EDITING_PHRASES, EDITING_WORDS, MARKER_WORDS, STOPS
from disfl.text.spelling import is_number, normalize

_LEVEL_OF_TYPE: dict[RepairType, Level] = {
    "fragment": "repeats",
    "repetition": "repeats",
    "correction": "default",
    "restart": "default",
}
_LIKELY = 0.5
_LONGEST_CUE = 4  # tokens
_LONGEST_AMOUNT = 8  # tokens from a number to the filled pause after it, or from that to the next


class Deletion(NamedTuple):
    begin: int  # tokens
    end: int
    type: str  # a repair's type, "filler" or "marker"
    confidence: float | None = None


class Choice(NamedTuple):
    deletions: list[Deletion]  # disjoint, in order
    kept: list[Deletion]  # the suspected corrections that stay, each with its cue


def _is_trusted(analysis: Analysis, repair: Repair, cleaning: Cleaning) -> bool:
    if repair.coded:
        return True
    if repair.confidence is None:
        return cautious.allows(analysis, repair)
    if repair.confidence < (_LIKELY if cleaning.confidence is None else cleaning.confidence):
        return False
    if cleaning.is_calibrated:
        return not cautious.is_doubled_name(analysis, repair)
    return cautious.allows(analysis, repair)


def _is_deletable(analysis: Analysis, repair: Repair, cleaning: Cleaning) -> bool:
    if not cleaning.reaches(_LEVEL_OF_TYPE[repair.type]):
        return False
    if repair.type == "fragment":
        return True
    kinds, (begin, end), resume = analysis.kinds, repair.reparandum, repair.repair[0]
    # Nothing is taken back unless something follows, nor across words that nobody could make out.
    goes_on = kinds.find(WORD, resume) >= 0
    is_clear = repair.coded or UNINTELLIGIBLE not in kinds[begin:resume]
    has_words = repair.coded or WORD in kinds[begin:end]
    return goes_on and is_clear and has_words and _is_trusted(analysis, repair, cleaning)


def _leaves_cue(analysis: Analysis, repair: Repair) -> bool:
    """True if the detector took part of the cue for the repair: "wait" in "no, wait, the red"."""
    resume = repair.repair[0]
    words = list(map(normalize, analysis.tokens[resume : resume + _LONGEST_CUE + 1]))
    if repair.coded or repair.type not in ("correction", "restart") or "," not in words:
        return False
    return not EDITING_WORDS.isdisjoint(words[: words.index(",")])


def _positions(kinds: str, kind: str) -> Iterator[int]:
    at = -1
    while (at := kinds.find(kind, at + 1)) >= 0:
        yield at


def _markers(analysis: Analysis) -> Iterator[Deletion]:
    """What the detector calls markers; for one that does not say, those set off by commas."""
    words = [".", *map(normalize, analysis.tokens), "."]
    marked = set(analysis.markers or ())
    for at, word in enumerate(words[1:-1]):
        if (word, words[at + 2]) in EDITING_PHRASES:
            end = at + 2
        elif word in MARKER_WORDS:
            end = at + 1
        else:
            continue
        before, after = words[at], words[end + 1]
        if analysis.tags is None:
            is_marker = (before == "," or before in STOPS) and after == ","
        else:
            is_marker = marked.issuperset(range(at, end)) and before not in DETERMINERS
        if is_marker:
            yield Deletion(at, end, "marker")


def _is_amount(word: str) -> bool:
    return is_number(word) or any(map(str.isdigit, word))


def _rival_numbers(analysis: Analysis, pause: int) -> Deletion | None:
    """A correction that is suspected on sight: "fifteen, uh, fifty", "5 mg, uh, 8 mg"."""

    def nearest_words(positions: range) -> list[tuple[int, str]]:
        words = []
        for at in positions[:_LONGEST_AMOUNT]:
            if analysis.tokens[at] in STOPS:
                break
            if analysis.kinds[at] == WORD:
                words.append((at, normalize(analysis.tokens[at])))
        return words[:2]

    before = nearest_words(range(pause - 1, -1, -1))
    if not any(_is_amount(word) for _, word in before):
        return None
    after = nearest_words(range(pause + 1, len(analysis.tokens)))
    has_same_unit = len(before) == len(after) == 2 and before[0][1] == after[1][1]
    begin, said = before[1] if has_same_unit and not _is_amount(before[0][1]) else before[0]
    if after and _is_amount(said) and _is_amount(after[0][1]) and said != after[0][1]:
        return Deletion(begin, after[0][0], "correction")
    return None


def _covered(spans: Iterable[Span | Deletion]) -> set[int]:
    return {at for span in spans for at in range(span[0], span[1])}


def _disjoint(found: list[Deletion]) -> list[Deletion]:
    deletions: list[Deletion] = []
    for deletion in sorted(found, key=lambda d: (d.begin, -d.end)):
        done = deletions[-1].end if deletions else 0
        if deletion.end > done:
            deletions.append(deletion._replace(begin=max(deletion.begin, done)))
    return deletions


def choose_deletions(
    analysis: Analysis,
    cleaning: Cleaning,
    is_locked: Callable[[int, int], bool] = lambda begin, end: False,
    suspected: Iterable[Span] = (),
) -> Choice:
    """A suspected correction goes whole, with its cue, or stays whole: its "uh" is the only sign
    that what came before was a mistake.

    `is_locked` is true of tokens that the file cannot lose. `suspected` has the corrections that
    an earlier reading of the same text kept.
    """
    kinds = analysis.kinds
    protected = _covered(cleaning.keep.find(analysis.tokens))

    def is_free(deletion: Deletion) -> bool:
        begin, end = deletion[:2]
        return protected.isdisjoint(range(begin, end)) and not is_locked(begin, end)

    found, kept = [], []
    for repair in analysis.repairs:
        end = repair.reparandum[1] if repair.type == "fragment" else repair.repair[0]
        deletion = Deletion(repair.reparandum[0], end, repair.type, repair.confidence)
        is_whole = not _leaves_cue(analysis, repair)
        if is_whole and _is_deletable(analysis, repair, cleaning) and is_free(deletion):
            found.append(deletion)
        elif (repair.type == "correction" or not is_whole) and kinds.find(WORD, end) >= 0:
            kept.append(deletion._replace(end=kinds.find(WORD, end)))
    pauses = list(_positions(kinds, FILLED_PAUSE))
    repaired = _covered(deletion for deletion in found if deletion.type != "fragment")
    explained = repaired | _covered(kept)
    kept += filter(None, (_rival_numbers(analysis, at) for at in pauses if at not in explained))
    kept = _disjoint([k for k in kept if not repaired.issuperset(range(k.begin, k.end))])

    single = [Deletion(at, at + 1, "filler") for at in pauses]
    single += [Deletion(*span, "filler") for span in cleaning.filler.find(analysis.tokens)]
    if cleaning.reaches("repeats"):
        single += [Deletion(at, at + 1, "fragment") for at in _positions(kinds, FRAGMENT)]
    if cleaning.reaches("markers"):
        single += _markers(analysis)
    found += filter(is_free, single)

    whole, earlier = _covered(kept), _covered(suspected)
    deletions = [
        deletion
        for deletion in found
        if not whole.issuperset(range(deletion.begin, deletion.end))
        and (deletion.type == "correction" or deletion.begin not in earlier)
    ]
    return Choice(_disjoint(deletions), kept)
