"""`inspect`: how each file is understood."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from disfl.cli.console import complain, show
from disfl.cli.progress import printable
from disfl.cli.transcripts import Format, Inputs, SpeakerColumn, TextColumn
from disfl.errors import DisflError

if TYPE_CHECKING:
    from disfl.formats.inspection import Inspection

_WIDTH = 70  # characters shown of a line that was set aside


def _speakers(found: Inspection) -> Iterator[str]:
    from disfl.text import kinds

    counted = {
        kinds.FILLED_PAUSE: "filled pause",
        kinds.FRAGMENT: "fragment",
        kinds.SILENCE: "pause",
        kinds.EVENT: "event",
        kinds.UNINTELLIGIBLE: "unintelligible part",
    }
    for (participant, name), facts in found.speakers.items():
        tokens = found.tokens[participant, name]
        counts = [_count(tokens[kinds.WORD], "word")]
        counts += [_count(tokens[kind], noun) for kind, noun in counted.items() if tokens[kind]]
        known = {"participant": participant, **facts._asdict()}
        about = ", ".join(f"{fact} {value}" for fact, value in known.items() if value)
        yield f"{name or '(no name)'}: {', '.join(counts)}" + (f" ({about})" if about else "")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _set_aside(found: Inspection) -> Iterator[str]:
    for kind, text, line in found.examples:
        shown = text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
        yield f"line {line}, {kind}: {shown}" if line else f"{kind}: {shown}"
    for kind, number in found.set_aside.items():
        if more := number - sum(aside.kind == kind for aside in found.examples):
            yield f"{kind}: {more:,} more"


def _report(name: str, found: Inspection) -> str:
    sections = {
        "format": [found.format],
        "encoding": [found.encoding] if found.encoding else [],
        "read from": found.used,
        "repairs": ["coded by the transcriber"] if found.is_coded else [],
        "header": [f"{field}: {value}" for field, value in found.header.items()],
        "tasks": found.tasks,
        "speakers": list(_speakers(found)) or ["none: the file holds no speech"],
        "set aside": list(_set_aside(found)),
        "not read": found.unread,
    }
    lines = [name] + [
        f"  {'' if index else title:<11}{' '.join(entry.split())}"
        for title, entries in sections.items()
        for index, entry in enumerate(entries)
    ]
    return "".join(f"{printable(line)}\n" for line in lines)


def inspect(
    inputs: Inputs,
    format_name: Format = None,
    text_column: TextColumn = None,
    speaker_column: SpeakerColumn = None,
) -> None:
    """Show how files are understood: their speakers, and what is set aside.

    \b
    Examples:
      disfl inspect interview.docx
      disfl inspect visits.xlsx --text-column Response
    """
    from disfl.formats.files import source_name
    from disfl.formats.finding import find_inputs, readable
    from disfl.formats.inspection import inspect_documents
    from disfl.formats.registry import ReadOptions, read_documents

    options = ReadOptions(format_name, text_column, speaker_column)
    has_failed = False
    for file in find_inputs(inputs).files:
        name = readable(source_name(file.path))
        try:
            if file.fault:
                raise DisflError(file.fault)
            found = inspect_documents(read_documents(file.path, options))
        except DisflError as error:
            complain(str(error) if name in str(error) else f"{name}: {error}")
            has_failed = True
        else:
            show(_report(name, found))
            has_failed |= bool(found.unread)
    if has_failed:
        raise typer.Exit(1)
