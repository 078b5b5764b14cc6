"""JSON Lines: utterances as `{"id", "text"}` or `{"id", "tokens"}`, and analyses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from disfl.errors import DisflError
from disfl.formats.document import (
    Document,
    Edits,
    Segment,
    Source,
    Speaker,
    revise,
    revise_tokens,
)
from disfl.formats.files import encode_like
from disfl.formats.text import split_lines
from disfl.text.analysis import Analysis, Repair, RepairType, Span
from disfl.text.kinds import FLAGS_OF_KIND
from disfl.text.tokens import token_offsets


class _Utterance(msgspec.Struct, gc=False):
    id: str | int | float | None = None
    text: str | None = None
    tokens: list[str] | None = None
    speaker: str | int | None = None
    # A user's own fields may have these names too, so another shape is no fault.
    start: Any = None
    end: Any = None
    task: Any = None
    participant: Any = None
    repairs: Any = None
    kinds: Any = None
    times: Any = None
    conversation: Any = None
    facts: Any = None
    unchecked: Any = None


class _Code(msgspec.Struct, gc=False):
    reparandum: Span
    type: RepairType | None = None
    interregnum: Span | None = None
    repair: Span | None = None

    def as_repair(self, size: int) -> Repair | None:
        """None unless the spans follow each other, which they may not after an edit by hand."""
        if not (self.type and self.interregnum and self.repair):
            return None
        end, (resume, close) = self.reparandum[1], self.repair
        if self.interregnum != (end, resume) or not end <= resume <= close <= size:
            return None
        return Repair(self.type, self.reparandum, self.interregnum, self.repair, 1.0, coded=True)


# These describe the tokens by position, so they are wrong once a token is deleted.
_ANALYSIS_FIELDS = """labels repairs kinds tags clitic_tags markers unscored tree offsets
    unchecked""".split()


def read_records[Record](
    source: Source, shape: type[Record], lines: Sequence[str] = ()
) -> Iterator[tuple[int, Record]]:
    """Each record with its line. `lines` are the source's, if they have been split already."""
    decoder = msgspec.json.Decoder(shape)
    for number, line in enumerate(lines or split_lines(source), source.first_line):
        if not line.isspace():
            try:
                yield number, decoder.decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise DisflError(f"{source.name}: line {number}: {error}") from None


def _name(value: object) -> str | None:
    return str(value) if isinstance(value, str | int) else None


def _if_shaped(value: object, shape: Any) -> Any:
    try:
        return None if value is None else msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return None


def _read_analysis_fields(segment: Segment, given: _Utterance, size: int) -> None:
    """What `tag` writes beside the repairs, so that its output counts as its input did."""
    if isinstance(kinds := given.kinds, str) and len(kinds) == size:
        segment.kinds = kinds if FLAGS_OF_KIND.keys() >= set(kinds) else None
    segment.conversation = _name(given.conversation)
    segment.times = _if_shaped(given.times, list[tuple[float, float]])
    if isinstance(given.facts, dict):
        segment.facts = Speaker(*(_name(given.facts.get(name)) for name in Speaker._fields))


def _read_review_fields(segment: Segment, given: _Utterance, size: int) -> None:
    """What the review page saves besides. docs/review.md describes it."""
    if (unchecked := _if_shaped(given.unchecked, list[Repair])) is None:
        return
    segment.unchecked = [r for r in unchecked if 0 <= r.reparandum[0] < r.reparandum[1] <= size]
    with suppress(ValueError):  # the tokens were changed by hand, and the text was not
        token_offsets(given.text or "", given.tokens or ())
        segment.text = given.text or ""


class JsonLinesDocument(Document):
    def __init__(self, source: Source) -> None:
        self._source, self._lines = source, split_lines(source)
        self.segments = []
        for number, given in read_records(source, _Utterance, self._lines):
            text = given.text if given.tokens is None else " ".join(given.tokens)
            if text is None:
                raise DisflError(f"{source.name}: line {number}: has neither 'text' nor 'tokens'")
            speaker = None if given.speaker is None else str(given.speaker)
            segment = Segment(text, number, speaker, id=given.id, tokens=given.tokens)
            if given.start is not None and {type(given.start), type(given.end)} <= {int, float}:
                segment.start, segment.end = given.start, given.end
            if given.task is not None or given.participant is not None:
                segment.task, segment.participant = _name(given.task), _name(given.participant)
            if given.tokens is not None and isinstance(given.repairs, list):
                self._read_codes(segment, given.repairs, len(given.tokens))
                _read_analysis_fields(segment, given, len(given.tokens))
                _read_review_fields(segment, given, len(given.tokens))
            self.segments.append(segment)

    def _read_codes(self, segment: Segment, repairs: list[Any], size: int) -> None:
        place = f"{self._source.name}: line {segment.line}"
        try:
            codes = [msgspec.convert(repair, _Code) for repair in repairs]
        except msgspec.ValidationError as error:
            raise DisflError(f"{place}: in 'repairs': {error}") from None
        segment.coded = tuple((*code.reparandum, code.type) for code in codes)
        if not all(0 <= begin < end <= size for begin, end, _ in segment.coded):
            raise DisflError(f"{place}: a span lies outside the {size} tokens")
        segment.repairs = [repair for code in codes if (repair := code.as_repair(size))]
        self.is_coded = True

    def rewrite(self, edits: Sequence[Edits]) -> bytes:
        lines = self._lines.copy()
        for segment, changes in zip(self.segments, edits, strict=True):
            if changes:
                line = lines[at := segment.line - self._source.first_line]
                # Raw values, so that the other fields come back exactly as they were written.
                record: dict[str, object] = dict(
                    msgspec.json.decode(line, type=dict[str, msgspec.Raw])
                )
                if segment.tokens is not None:
                    record["tokens"] = list(filter(None, revise_tokens(segment, changes)))
                    for name in _ANALYSIS_FIELDS if "repairs" in record else ():
                        record.pop(name, None)
                if segment.tokens is None or "text" in record:
                    record["text"] = revise(segment.text, changes)
                lines[at] = msgspec.json.encode(record).decode() + line[len(line.rstrip("\r\n")) :]
        return encode_like(self._source.data, "".join(lines))


class _Scored(Analysis, kw_only=True):
    """Another tool's output need not list repairs."""

    repairs: list[Repair] = []
    # Its own fields may have these names, and another shape.
    times: Any = None
    task: Any = None
    participant: Any = None
    facts: Any = None


def fault_of(analysis: Analysis) -> str | None:
    size = len(analysis.tokens)
    if len(analysis.labels) != size or len(analysis.tags or analysis.tokens) != size:
        return "'labels' and 'tags' must have one entry for each token"
    spans = [s for r in analysis.repairs for s in (r.reparandum, r.interregnum, r.repair)]
    spans += [(at, at + 1) for at in analysis.markers or ()]
    if not all(0 <= begin <= end <= size for begin, end in spans):
        return f"a span lies outside the {size} tokens"
    return None


def read_analyses(source: Source) -> list[Analysis]:
    analyses: list[Analysis] = []
    for number, analysis in read_records(source, _Scored):
        if fault := fault_of(analysis):
            raise DisflError(f"{source.name}: line {number}: {fault}")
        analysis.task, analysis.participant = _name(analysis.task), _name(analysis.participant)
        analysis.times = _if_shaped(analysis.times, list[tuple[float, float]])
        analysis.facts = _if_shaped(analysis.facts, dict[str, str])
        analyses.append(analysis)
    return analyses
