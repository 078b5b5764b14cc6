"""Cleans strings and whole documents, and tells what changed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import msgspec

from disfl.detection.detector import Detector
from disfl.errors import DisflError
from disfl.formats.document import Document, Segment, Source, TextEdit, revise
from disfl.formats.text import TextDocument, split_lines
from disfl.pipeline.cleaning.revision import MOST_ROUNDS, Revision, Stretch, is_fluent
from disfl.pipeline.cleaning.settings import Cleaning
from disfl.pipeline.passages import JOINER, Passage, analyse_all


class Change(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A deletion, or its part in one line, cell or cue. `begin` and `end` count characters."""

    line: int
    begin: int
    end: int
    text: str
    type: str  # a repair's type, "filler", "marker", "article" or "colon"
    confidence: float | None
    speaker: str | None
    seconds: tuple[float, float] | None = None  # if the words have times
    replacement: str | None = None  # of an article or colon


class Cleaned(NamedTuple):
    edits: list[list[TextEdit]]  # for each segment, as `Document.rewrite` takes them
    deletions: list[Change]
    kept: list[Change]  # corrections that were suspected, and stay with their cues


class Explanation(msgspec.Struct, frozen=True):
    """A cleaned text. The offsets count the characters of the whole text that was given."""

    text: str
    deletions: list[Change]
    kept: list[Change]


class _Job:
    """One passage that is being cleaned."""

    def __init__(self, document: Document, passage: Passage, cleaned: Cleaned) -> None:
        self._document, self._passage, self._cleaned = document, passage, cleaned
        segments = document.segments[passage.first : passage.last]
        self._starts = list(accumulate((len(s.text) + len(JOINER) for s in segments), initial=0))
        self.revision = Revision(passage.text, self._is_locked)
        self._has_tokens = segments[0].tokens is not None
        # A transcriber's codes do not carry over to a second reading, so there is none.
        self.is_coded = document.is_coded or any(c[2] != "fragment" for c in segments[0].coded)

    def _parts(self, begin: int, end: int) -> Iterator[tuple[int, int, int]]:
        """(segment, begin, end) for each part of a span of the passage's text."""
        starts = self._starts
        for index in range(bisect_right(starts, begin) - 1, bisect_right(starts, end - 1)):
            first, last = max(begin, starts[index]), min(end, starts[index + 1] - len(JOINER))
            if first < last:
                yield self._passage.first + index, first - starts[index], last - starts[index]

    def _is_locked(self, begin: int, end: int) -> bool:
        return any(self._document.is_locked(*part) for part in self._parts(begin, end))

    def utterance(self) -> str | list[str]:
        """The text as it now stands, for a detector to read."""
        if not self._has_tokens:
            return self.revision.text
        text, edits = self._passage.text, self.revision.edits
        return [word for span in self._passage.offsets() if (word := revise(text, edits, *span))]

    def _logged(self, stretches: list[Stretch]) -> Iterator[Change]:
        for begin, end, kind, confidence, replacement in sorted(stretches, key=lambda s: s[:2]):
            for index, first, last in self._parts(begin, end):
                segment = self._document.segments[index]
                yield Change(
                    line=segment.line,
                    begin=segment.column + first,
                    end=segment.column + last,
                    text=segment.text[first:last],
                    type=kind,
                    confidence=confidence,
                    speaker=segment.speaker,
                    seconds=_seconds(segment, first, last),
                    replacement=replacement,
                )

    def finish(self) -> None:
        for begin, end, replacement in self.revision.edits:
            for index, first, last in self._parts(begin, end):
                self._cleaned.edits[index].append(TextEdit(first, last, replacement))
                replacement = ""
        self._cleaned.deletions.extend(self._logged(self.revision.changes))
        self._cleaned.kept.extend(self._logged(self.revision.kept))


def _seconds(segment: Segment, begin: int, end: int) -> tuple[float, float] | None:
    times = segment.word_times
    first = bisect_right(times, begin, key=lambda word: word.end)
    last = bisect_right(times, end - 1, key=lambda word: word.begin) - 1
    return (times[first].start, times[last].stop) if first <= last else None


def clean_documents(
    analysed: Sequence[tuple[Document, Sequence[Passage]]], detector: Detector, cleaning: Cleaning
) -> list[Cleaned]:
    """A deletion can bring a repair to light, so what changed is read again until nothing does."""
    cleaning = cleaning.with_threshold(detector.deletion_threshold)
    results = [Cleaned([[] for _ in document.segments], [], []) for document, _ in analysed]
    jobs, changed = [], []
    for (document, passages), cleaned in zip(analysed, results, strict=True):
        for passage in passages:
            if not is_fluent(passage.analysis, cleaning):
                jobs.append(job := _Job(document, passage, cleaned))
                if job.revision.clean(passage.analysis, passage.offsets(), cleaning):
                    changed += [] if job.is_coded else [job]
    detector = detector.remembering()
    for _ in range(MOST_ROUNDS - 1):
        if not changed:
            break
        again, changed = changed, []
        for job, analysis in zip(
            again, detector.detect([j.utterance() for j in again]), strict=True
        ):
            if job.revision.clean_as_read(analysis, cleaning):
                changed.append(job)
    for job in jobs:
        job.finish()
    for (document, _), cleaned in zip(analysed, results, strict=True):
        if cleaned.deletions and (colons := list(_guarded_colons(document, cleaned.edits))):
            cleaned.deletions.extend(colons)
            cleaned.deletions.sort(key=lambda change: (change.line, change.begin))
    return results


def _guarded_colons(document: Document, edits: list[list[TextEdit]]) -> Iterator[Change]:
    """The colons that `rewrite` will make commas, lest a cleaned line seem to name a speaker."""
    for segment, ours, guarded in zip(
        document.segments, edits, document.guarded(edits), strict=True
    ):
        for edit in set(guarded).difference(ours) if len(guarded) > len(ours) else ():
            at = segment.column + edit.begin
            yield Change(segment.line, at, at + 1, ":", "colon", None, segment.speaker, None, ",")


def _source(text: str) -> Source:
    if not isinstance(text, str):
        raise DisflError(f"the text must be a string, not {type(text).__name__}")
    try:
        return Source("text", text.encode())
    except UnicodeEncodeError as error:
        raise DisflError(f"the text has a lone surrogate at character {error.start}") from None


def _clean_sources(
    sources: list[Source], detector: Detector, cleaning: Cleaning
) -> Iterator[tuple[str, Cleaned]]:
    documents = list(map(TextDocument, sources))
    analysed = list(zip(documents, analyse_all(documents, detector), strict=True))
    results = clean_documents(analysed, detector, cleaning)
    for document, cleaned in zip(documents, results, strict=True):
        yield document.rewrite(cleaned.edits).decode(), cleaned


def clean_texts(texts: Sequence[str], detector: Detector, cleaning: Cleaning) -> list[str]:
    return [text for text, _ in _clean_sources(list(map(_source, texts)), detector, cleaning)]


def explain_text(text: str, detector: Detector, cleaning: Cleaning) -> Explanation:
    source = _source(text)
    ((revised, cleaned),) = _clean_sources([source], detector, cleaning)
    lines = split_lines(source)
    unread = len(text) - sum(map(len, lines))  # a byte order mark
    starts = list(accumulate(map(len, lines), initial=unread))

    def in_text(change: Change) -> Change:
        start = starts[change.line - 1]
        return msgspec.structs.replace(change, begin=start + change.begin, end=start + change.end)

    return Explanation(revised, [*map(in_text, cleaned.deletions)], [*map(in_text, cleaned.kept)])
