"""Recognises the tables and logs that disfl writes, which are no transcripts."""

import os
import re
import zipfile
from pathlib import Path

import msgspec

MEASURES_SHEET, ABOUT_SHEET = "measures", "about"
_MEASURES = frozenset({"fluent_words", "filled_pauses", "fragments", "word_repetitions"})
_LOG_FIELDS = frozenset({"file", "line", "begin", "end", "text", "type"})
_LONGEST_HEADER = 2**16


def _first_line(path: Path) -> bytes:
    if not os.path.isfile(path):
        return b""
    try:
        with path.open("rb") as stream:
            return stream.readline(_LONGEST_HEADER)
    except OSError:
        return b""


def _workbook_header(path: Path) -> set[object]:
    """The first row of a workbook that has our sheets and no others."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("xl/workbook.xml") as contents:
            sheets = re.findall(rb'<sheet [^>]*?name="([^"]*)"', contents.read(_LONGEST_HEADER))
        if [name.decode() for name in sheets] not in (
            [MEASURES_SHEET],
            [MEASURES_SHEET, ABOUT_SHEET],
        ):
            return set()
        from openpyxl import load_workbook

        with path.open("rb") as stream:
            return set(next(load_workbook(stream, read_only=True).worksheets[0].values))
    except Exception:  # whatever is wrong with it, it is not known to be ours
        return set()


def is_measures_table(path: Path) -> bool:
    line = _first_line(path)
    if line.startswith(b"PK\3\4"):
        return _workbook_header(path) >= _MEASURES
    cells = re.split(r"[,;\t]", line.decode("utf-8", "replace"))
    return {cell.strip('"\r\n') for cell in cells} >= _MEASURES


def is_cut_list(path: Path) -> bool:
    return bool(re.match(rb"start,end,text\n|\d+\.\d{6}\t\d+\.\d{6}\t", _first_line(path)))


def is_deletion_log(path: Path) -> bool:
    try:
        return msgspec.json.decode(_first_line(path), type=dict).keys() >= _LOG_FIELDS
    except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
        return False
