"""Excel workbooks: every sheet that holds speech."""

import io
import logging
import re
from collections.abc import Sequence
from datetime import time
from typing import Any, NamedTuple

import openpyxl

from disfl.formats.columns import no_text_column
from disfl.formats.document import Aside, Document, Edits, Source, Speaker, shifted
from disfl.formats.header import PARTICIPANT
from disfl.formats.office import open_office
from disfl.formats.table import Table, add_table, read_table
from disfl.formats.workbook import Place, patch_workbook, unescape

logger = logging.getLogger(__name__)
_ID_TITLE = re.compile(r"(?i:participant|patient|subject|child|p)[ _-]?\d+|[A-Z]{0,4}[_-]?\d{2,}")


class _Sheet(NamedTuple):
    title: str
    part: str  # its name in the archive
    cells: list[tuple]
    rows: list[list[str]]


def _cells(data: io.BytesIO, results: bool) -> dict[tuple[str, str], list[tuple]]:
    book = openpyxl.load_workbook(data, read_only=True, data_only=results)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the stated ones may be wrong, or span a million empty rows
    return {(sheet.title, sheet._worksheet_path): list(sheet.rows) for sheet in book.worksheets}


def _shown(cell: Any, result: Any) -> str:
    """The cell as Excel shows it."""
    value = result.value
    if cell.data_type == "f" and (value is None or result.data_type == "e"):
        # Excel takes typed speech such as "- um, yes" for a formula, which then has no result.
        return cell.value[1:] if re.match("=[-+] ?[A-Za-z]+[ ,]", str(cell.value)) else ""
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, time) and "s" not in cell.number_format:
        return f"{value.hour}:{value.minute:02}"  # typed as minutes and seconds
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)


def _sheets(data: io.BytesIO) -> list[_Sheet]:
    written = _cells(data, results=False)
    cells = (cell for rows in written.values() for row in rows for cell in row)
    results = _cells(data, results=True) if any(c.data_type == "f" for c in cells) else written
    return [
        _Sheet(
            *key,
            rows,
            [
                list(map(_shown, *both, strict=True))
                for both in zip(rows, results[key], strict=True)
            ],
        )
        for key, rows in written.items()
    ]


def _transcripts(tables: list[Table | None]) -> list[Table | None]:
    """Beside sheets that name their speech, other prose is speech only if its speakers converse.

    Notes and lists of participants have one row for each label.
    """
    if not any(table and table.columns.is_named for table in tables):
        return tables
    known = {s.speaker for t in tables if t and t.columns.is_named for s in t.segments.values()}

    def is_transcript(table: Table) -> bool:
        labels = [segment.speaker for segment in table.segments.values() if segment.speaker]
        is_dialogue = len(set(labels)) < len(labels)
        is_known = not table.columns.names and not known.isdisjoint(labels)
        return table.columns.is_named or is_dialogue or is_known

    return [table if table and is_transcript(table) else None for table in tables]


def _as_session(table: Table, title: str) -> None:
    """Keep this sheet's "Participant" apart from the next one's. A title like "P14" is an ID."""
    segments = table.segments.values()
    facts = {s.speaker: table.speakers.get((None, s.speaker), Speaker()) for s in segments}
    nameless = [name for name in facts if not name or facts[name].role == PARTICIPANT]
    if not nameless or any(s.participant for s in segments) or any(f.id for f in facts.values()):
        return
    if len(nameless) == 1 and _ID_TITLE.fullmatch(title):
        facts[nameless[0]] = facts[nameless[0]]._replace(id=title, role=PARTICIPANT)
    for segment in segments:
        segment.participant = title
    table.speakers.clear()
    table.speakers.update({(title, name): known for name, known in facts.items() if any(known)})


class ExcelDocument(Document):
    def __init__(self, source: Source) -> None:
        self._data = source.data
        self.segments, self._cells = [], []
        sheets = open_office(source, "an Excel workbook", _sheets)
        self._parts = [sheet.part for sheet in sheets]
        sheets = [sheet for sheet in sheets if any(any(map(str.strip, row)) for row in sheet.rows)]
        tables = _transcripts([read_table(sheet.rows, source) for sheet in sheets])
        if sheets and not any(tables):
            raise no_text_column(sheets[0].rows, source)
        has_several = len(list(filter(None, tables))) > 1
        for sheet, table in zip(sheets, tables, strict=True):
            if table:
                if has_several:
                    _as_session(table, sheet.title)
                add_table(self, table, f"sheet '{sheet.title}': ")
                self._cells += [(sheet.part, sheet.cells[at][table.text]) for at in table.segments]
            else:
                self.set_aside = [*self.set_aside, Aside("sheet", sheet.title)]
                logger.warning(
                    "%s: sheet '%s' is skipped: it has no column of speech",
                    source.name,
                    sheet.title,
                )

    def is_locked(self, index: int, begin: int, end: int) -> bool:
        return bool(self._cells[index][1].data_type != "s")  # a formula stays a formula

    def rewrite(self, edits: Sequence[Edits]) -> bytes:
        by_part: dict[str, dict[Place, Edits]] = {part: {} for part in self._parts}
        for (part, cell), segment, changes in zip(self._cells, self.segments, edits, strict=True):
            if changes and cell.data_type == "s":
                by_part[part][cell.row, cell.column] = shifted(changes, segment.column)
        return patch_workbook(self._data, by_part) if any(by_part.values()) else self._data
