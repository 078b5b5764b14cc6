"""Makes the edits of a text in other copies of it, such as a list of its words.

A copy may differ in capitals, punctuation and spaces, may add labels, may quote only parts, and
may give the speakers in another order. So its words are matched with the original's.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby, pairwise

from disfl.formats.document import Edits, Segment, TextEdit, WordTime, revise, shifted

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_MARK = re.compile(r"\S")
_LOOKAHEAD = 8  # words compared to choose among the places where a copy may go on
_CHOICES = 4  # places tried of each kind
_LEAST_SHARED = 0.6  # of the words of a copy

Span = tuple[int, int]


class _Words:
    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [word.span() for word in _WORD.finditer(text)]
        self.keys = " ".join(_WORD.findall(text)).lower().replace("’", "'").split()

    def marks_after(self, word: int) -> list[Span]:
        """The punctuation up to the next word; for word -1, up to the first."""
        begin = self.spans[word][1] if word >= 0 else 0
        end = self.spans[word + 1][0] if word + 1 < len(self.spans) else len(self.text)
        return [mark.span() for mark in _MARK.finditer(self.text, begin, end)]


def _deletion(text: str, before: int, gone: Sequence[Span], after: int) -> list[TextEdit]:
    """Delete tokens, and all but one of the gaps between the kept text on either side."""
    edges = [before, *(edge for span in gone for edge in span), after]
    gaps = [(a, b) for a, b in zip(edges[0::2], edges[1::2], strict=True) if a < b]
    touches_left = before == gone[0][0] and (not before or text[gone[0][0]].isalnum())
    touches_right = after == gone[-1][1] and not text[after : after + 1].isalnum()
    breaks = [gap for gap in gaps if "\n" in text[slice(*gap)]]
    kept = breaks[-1:] or ([] if touches_left or touches_right else gaps[-1:])
    bounds = [before, *(edge for gap in kept for edge in gap), after]
    return [TextEdit(a, b) for a, b in zip(bounds[0::2], bounds[1::2], strict=True) if a < b]


def _as_edits(text: str, changes: dict[Span, str]) -> list[TextEdit]:
    """From new text for some tokens, which is empty for the deleted ones."""
    edits = []
    for (begin, end), new in changes.items():
        if new[1:] == text[begin + 1 : end] and new:  # a capital: one entry of a list of letters
            edits.append(TextEdit(begin, begin + 1, new[0]))
        elif new:
            edits.append(TextEdit(begin, end, new))
    runs: list[list[Span]] = []
    for span in sorted(span for span, new in changes.items() if not new):
        if runs and not text[runs[-1][-1][1] : span[0]].strip():
            runs[-1].append(span)
        else:
            runs.append([span])
    for run in runs:
        before, after = run[0][0], run[-1][1]
        while before and text[before - 1].isspace():
            before -= 1
        while after < len(text) and text[after].isspace():
            after += 1
        edits += _deletion(text, before, run, after)
    return sorted(edits)


class Original:
    """The speech of some segments, as one text."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self._starts = list(accumulate((len(s.text) + 1 for s in segments), initial=0))
        self._text = "\n".join(segment.text for segment in segments)

    @cached_property
    def _words(self) -> _Words:
        return _Words(self._text)

    @cached_property
    def word_count(self) -> int:
        return len(_WORD.findall(self._text))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """Where each word stands, and each run of three."""
        places, keys = defaultdict(list), self._words.keys
        for at, key in enumerate(keys):
            places[key].append(at)
            places[" ".join(keys[at : at + 3]) + " "].append(at)
        return dict(places)

    def _align(self, copy: list[str]) -> Sequence[int]:
        """For each word of the copy, its position in the original, or -1."""
        keys = self._words.keys
        if copy == keys:
            return range(len(keys))
        taken = [False] * len(keys)
        waiting: dict[str, deque[int]] = {}

        def fit(place: int, at: int) -> int:
            pairs = zip(keys[place : place + _LOOKAHEAD], copy[at : at + _LOOKAHEAD], strict=False)
            return next((n for n, (a, b) in enumerate([*pairs, ("", " ")]) if a != b))

        def jump(expected: int, at: int) -> int:
            if not (places := self._places.get(copy[at])):
                return -1
            if (earliest := waiting.get(copy[at])) is None:
                earliest = waiting[copy[at]] = deque(places)
            while earliest and taken[earliest[0]]:
                earliest.popleft()
            choices = [earliest[n] for n in range(min(_CHOICES, len(earliest)))]
            for later in (places, self._places.get(" ".join(copy[at : at + 3]) + " ", [])):
                first = bisect_left(later, expected)
                choices += later[first : first + _CHOICES]

            def merit(place: int) -> tuple[int, int]:
                # One word alone is evidence only close by, or where the copy left off before.
                is_likely = 0 <= place - expected < _CHOICES or not place or taken[place - 1]
                return fit(place, at) + (2 if is_likely else 0), -abs(place - expected)

            best = max((place for place in choices if not taken[place]), key=merit, default=-1)
            return best if best >= 0 and merit(best)[0] >= 3 else -1

        matches, expected = [], 0
        for at, key in enumerate(copy):
            goes_on = expected < len(keys) and keys[expected] == key and not taken[expected]
            # Speakers' segments may follow each other differently in the copy.
            is_sure = goes_on and (expected not in self._openers or fit(expected, at) == _LOOKAHEAD)
            place = expected if is_sure else jump(expected, at)
            if place >= 0:
                taken[place], expected = True, place + 1
            matches.append(place)
        return matches

    @cached_property
    def _openers(self) -> set[int]:
        return {bisect_left(self._words.spans, (start, 0)) for start in self._starts}

    def shared_words(self, text: str) -> int:
        """How many of a text's words are the original's; 0 if too few for it to be a copy."""
        keys = _Words(text).keys
        shared = sum(place >= 0 for place in self._align(keys))
        return shared if shared >= _LEAST_SHARED * len(keys) else 0

    def word_times(
        self, pieces: Sequence[str], times: Sequence[tuple[float, float] | None], joiner: str
    ) -> list[list[WordTime]]:
        """For each segment, from a timed list of their words, or of parts of their words."""
        copy = _Words(joiner.join(pieces))
        starts = list(accumulate((len(piece) + len(joiner) for piece in pieces), initial=0))
        found: list[list[WordTime]] = [[] for _ in self._segments]
        before = None
        for (begin, end), place in zip(copy.spans, self._align(copy.keys), strict=True):
            piece = bisect_right(starts, begin) - 1
            first, last = times[piece], times[bisect_right(starts, end - 1, piece) - 1]
            if place >= 0 and first and last:
                begin, end = self._words.spans[place]
                index = bisect_right(self._starts, begin) - 1
                begin, end = begin - self._starts[index], end - self._starts[index]
                if (index, piece) == before:  # the rest of a word such as "well-known"
                    begin = found[index].pop().begin
                found[index].append(WordTime(begin, end, first[0], last[1]))
                before = index, piece
        return list(map(sorted, found))

    def joined(self, edits: Sequence[Edits]) -> list[TextEdit]:
        """The segments' edits, as edits of the one text."""
        return list(chain.from_iterable(map(shifted, edits, self._starts, strict=False)))

    def _changes(self, copy: _Words, edits: Edits) -> Iterator[tuple[Span, str]]:
        """New text for those words and marks of the copy that change."""
        words, text, is_lower = self._words, self._words.text, copy.text.islower()
        touched: set[int] = set()
        for begin, end, _ in edits:
            first = bisect_right(words.spans, (begin, len(text) + 1)) - 1
            touched.update(range(first, bisect_left(words.spans, (end, 0))))
        matches = self._align(copy.keys)
        pairs = [(at, place) for at, place in enumerate(matches) if place >= 0 and place in touched]
        if -1 in touched and 0 in matches[:1]:  # punctuation before the first word
            pairs.insert(0, (-1, -1))
        for at, place in pairs:
            gone_up_to = -1
            if at >= 0:
                new = revise(text, edits, *words.spans[place])
                if new != text[slice(*words.spans[place])]:
                    yield copy.spans[at], new.lower() if is_lower else new
                gone_up_to = -1 if new else copy.spans[at][1]
            originals = deque(words.marks_after(place))
            for span in copy.marks_after(at):
                if originals and text[originals[0][0]] == copy.text[span[0]]:
                    if (new := revise(text, edits, *originals.popleft())) != copy.text[span[0]]:
                        yield span, new
                elif span[0] == gone_up_to:  # only the copy has this mark, on a deleted word
                    yield span, ""
                    gone_up_to = span[1]

    def revise_copy(self, pieces: Sequence[str], edits: Edits, joiner: str = " ") -> list[str]:
        """The pieces of a copy after the edits, which `joined` gives.

        Pieces that are parted by a joiner keep their own leading and trailing spaces.
        """
        if list(pieces) == [segment.text for segment in self._segments]:
            return [revise(self._text, edits, a, b - 1) for a, b in pairwise(self._starts)]
        text = joiner.join(pieces)
        changes = dict(self._changes(_Words(text), edits))
        starts = list(accumulate((len(piece) + len(joiner) for piece in pieces), initial=0))
        if not joiner:
            mended = _as_edits(text, changes)
            return [
                revise(text, mended, a, a + len(p)) for a, p in zip(starts, pieces, strict=False)
            ]
        revised = list(pieces)
        for index, spans in groupby(changes, lambda span: bisect_right(starts, span[0]) - 1):
            piece, start = pieces[index], starts[index]
            own = {(a - start, b - start): changes[a, b] for a, b in spans}
            if body := revise(piece, _as_edits(piece, own)).strip():
                body = (
                    piece[: len(piece) - len(piece.lstrip())] + body + piece[len(piece.rstrip()) :]
                )
            revised[index] = body
        return revised
