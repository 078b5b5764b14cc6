"""Text tables that read well in a terminal and paste into Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

from disfl.evaluation.bootstrap import Score


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def format_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [
        [f"{c:.1f}" if isinstance(c, float) else str(c) for c in row] for row in (header, *rows)
    ]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths, strict=True)) for row in cells)
    return "".join(f"| {line} |\n" for line in lines)


def with_interval(score: Score, name: str = "f1") -> str:
    if score[f"{name}_interval"] is None:
        return f"{score[name]:.1f}"
    low, high = score[f"{name}_interval"]
    return f"{score[name]:.1f} ({low:.1f}-{high:.1f})"
