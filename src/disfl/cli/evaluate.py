"""`compare`, `score` and `gold`: the commands for measuring systems."""

from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import typer

import disfl
from disfl.cli.console import show
from disfl.errors import DisflError

if TYPE_CHECKING:
    from disfl.api.comparing import Comparison

Split = Annotated[
    Literal["train", "dev", "test", "all"] | None,
    typer.Option(help="By default test, or all of a corpus that states no splits."),
]
View = Annotated[
    Literal["sentences", "turns", "verbatim"],
    typer.Option(help="What a unit is, and what the systems see of it."),
]
Speakers = Annotated[
    list[str] | None,
    typer.Option("--speaker", metavar="NAME", help="Only this speaker or role; may be repeated."),
]
LabelMap = Annotated[
    str,
    typer.Option(
        metavar="NAME=MEANING,...",
        help="What other systems' labels mean, such as FP=filler,RV=correction.",
        show_default=False,
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of the table.")]
Categories = Annotated[
    bool,
    typer.Option(
        "--categories", help="Also show the labels fluent, reparandum, filler and repair."
    ),
]
# Outputs are strings, because a Path drops the final slash that makes a name a folder.
Report = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Also write the results: .html, .csv, .tex, .md or .json."),
]
Errors = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Also list every disagreement with the gold: .tsv or .csv."),
]


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _meanings(label_map: str) -> dict[str, str]:
    pairs = [item.rpartition("=") for item in _items(label_map)]
    if not all(name for name, _, _ in pairs):
        raise DisflError(f"--label-map takes NAME=MEANING with commas between, not '{label_map}'")
    return {name.strip(): meaning.strip() for name, _, meaning in pairs}


def _show(comparison: Comparison, as_json: bool, categories: bool, *outputs: str | None) -> None:
    if "-" in outputs:  # standard output is taken
        return
    if as_json:
        show(msgspec.json.format(msgspec.json.encode(comparison.summary)).decode() + "\n")
    else:
        show(comparison.table(categories))


def compare(
    systems: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SYSTEM,...",
            help="Shipped systems, model folders, files of predictions, package.module:Class or "
            "hf:MODEL. By default, every shipped system.",
        ),
    ] = None,
    corpus: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH...", help="Annotated corpora; swda downloads that one."),
    ] = None,
    split: Split = None,
    view: View = "turns",
    speaker: Speakers = None,
    label_map: LabelMap = "",
    as_json: AsJson = False,
    categories: Categories = False,
    report: Report = None,
    errors: Errors = None,
    stream: Annotated[bool, typer.Option("--stream", help="Also measure live decoding.")] = False,
    measures: Annotated[
        bool,
        typer.Option(
            "--measures", help="Also set each speaker's coded rates against the detected ones."
        ),
    ] = False,
    by: Annotated[
        Literal["group"] | None, typer.Option(help="The same for each group of speakers too.")
    ] = None,
    lag: Annotated[
        list[int] | None,
        typer.Option(metavar="WORDS...", help="The lags for --stream; by default 2, 4 and 8."),
    ] = None,
) -> None:
    """Score systems on annotated corpora, beside the ngram floor.

    \b
    Examples:
      disfl compare --systems channel,aug --corpus swda --report page.html
      disfl compare --systems joint,hf:my-tagger --corpus swda coded/
      disfl compare --systems joint --corpus coded/ --measures --speaker PAR
    """
    comparison = disfl.compare(
        _items(",".join(systems)) if systems else None,
        corpus or None,
        split=split,
        view=view,
        speakers=speaker,
        label_map=_meanings(label_map),
        stream=stream,
        measures=measures,
        by=by,
        lags=lag,
        report=report,
        errors=errors,
    )
    _show(comparison, as_json, categories, report, errors)


def score(
    gold: Annotated[str, typer.Argument(help="A file from 'disfl gold', or an annotated corpus.")],
    predicted: Annotated[
        list[str], typer.Argument(help="JSON Lines or BIO columns, with the gold's tokens.")
    ],
    split: Split = None,
    view: View = "turns",
    speaker: Speakers = None,
    label_map: LabelMap = "",
    as_json: AsJson = False,
    categories: Categories = False,
    report: Report = None,
    errors: Errors = None,
) -> None:
    """Score other tools' output, beside the ngram floor.

    \b
    Example:
      disfl score gold.jsonl ours.jsonl theirs.bio --errors errors.tsv
    """
    comparison = disfl.score(
        gold,
        predicted,
        split=split,
        view=view,
        speakers=speaker,
        label_map=_meanings(label_map),
        report=report,
        errors=errors,
    )
    _show(comparison, as_json, categories, report, errors)


def gold(
    corpus: Annotated[
        str | None, typer.Option(metavar="PATH", help="An annotated corpus; swda downloads that.")
    ] = None,
    split: Split = None,
    view: View = "turns",
    speaker: Speakers = None,
    to: Annotated[
        Literal["jsonl", "bio"] | None,
        typer.Option(help="By default what the output's ending says, or else jsonl."),
    ] = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="- is standard output.")
    ] = "-",
) -> None:
    """Write a corpus's gold, for another tool to tag or to learn from.

    \b
    Example:
      disfl gold --corpus swda --split train --to bio -o train.bio
    """
    disfl.write_gold(corpus, output, to=to, split=split, view=view, speakers=speaker)
