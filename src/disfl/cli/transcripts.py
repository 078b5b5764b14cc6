"""`tag`, `clean` and `stats`: the commands for people's own files."""

import os
import sys
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

import typer

import disfl
from disfl.cli.progress import handler
from disfl.errors import DisflError
from disfl.systems import DEFAULT

Inputs = Annotated[
    list[Path], typer.Argument(help="Files or folders; - is standard input.", metavar="INPUT...")
]
System = Annotated[
    str,
    typer.Option(
        "--system",
        "-s",
        metavar="NAME",
        help="joint, fast, open, rerank, channel, aug, ngram or a model folder.",
    ),
]
# Outputs are strings, because a Path drops the final slash that makes a name a folder.
Output = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", help="A file, or a folder such as out/."),
]
Force = Annotated[
    bool,
    typer.Option("--force", help="Replace files that may be originals, though never an input."),
]
Speakers = Annotated[
    list[str] | None,
    typer.Option("--speaker", metavar="NAME", help="Only this speaker or role; may be repeated."),
]
Detect = Annotated[
    bool, typer.Option("--detect", help="In a coded file, add the system's marks to the codes.")
]
Lag = Annotated[
    int | None,
    typer.Option(metavar="WORDS", help="With --stream: a word is final after this many more."),
]
WordFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The same from a file, one on each line.")
]
Format = Annotated[
    str | None,
    typer.Option(
        "--from", metavar="FORMAT", help="The inputs' format, if their names do not tell."
    ),
]
TextColumn = Annotated[
    str | None, typer.Option(metavar="HEADER", help="The header of a table's text column.")
]
SpeakerColumn = Annotated[
    str | None, typer.Option(metavar="HEADER", help="The header of a table's speaker column.")
]


def _check_wildcard(output: str, inputs: list[Path]) -> None:
    """In `-o in/*.txt`, the shell makes the first transcript the output and the others inputs."""
    first, second = Path(output), inputs[0]
    words = [Path(word) for word in sys.argv]
    if (
        os.path.isfile(first)
        and (first, second) in pairwise(words)
        and (first.parent, first.suffix) == (second.parent, second.suffix)
        and (first.name < second.name or first.name.casefold() < second.name.casefold())
    ):
        raise DisflError(
            f"{output}: this looks like the first match of a wildcard, and would be replaced; "
            "put -o and its name after the inputs, or add --force"
        )


def _begin(inputs: list[Path], output: str | None, force: bool) -> str:
    """Prepare the terminal, and give the output as the Python functions take it."""
    if output and not force:
        _check_wildcard(output, inputs)
    return "-" if output is None else output


def _keep_bar_off(output: str) -> None:
    """Results that scroll by on the terminal would tear a progress bar."""
    handler.draws_bars = not (output == "-" and sys.stdout.isatty())


def _words_in(path: Path | None, outputs: list[str | None]) -> list[str]:
    if path is None:
        return []
    from disfl.formats.files import decode, read_bytes, source_name
    from disfl.formats.planning import check_outputs, names_folder

    check_outputs([output for output in outputs if output and not names_folder(output)], [path])
    lines = decode(read_bytes(path), source_name(path)).splitlines()
    return [line.strip() for line in lines if line.strip()]


def _check_live(stream: bool, lag: int | None, batch_options: dict[str, object]) -> None:
    if lag is not None and not stream:
        raise DisflError("--lag needs --stream")
    if stream and (given := [name for name, value in batch_options.items() if value]):
        raise DisflError(f"{given[0]} cannot be used with --stream")


def tag(
    inputs: Inputs,
    system: System = "",
    to: Annotated[
        Literal["jsonl", "tsv", "csv", "markup", "tree", "conllu", "chat", "html"] | None,
        typer.Option(
            help="By default what the output's ending says, else jsonl; in a terminal, markup."
        ),
    ] = None,
    output: Output = None,
    speaker: Speakers = None,
    offsets: Annotated[
        bool, typer.Option("--offsets", help="Add each token's character offsets to JSON Lines.")
    ] = False,
    stream: Annotated[
        bool, typer.Option("--stream", help="Label words as they arrive; by default with channel.")
    ] = False,
    lag: Lag = None,
    force: Force = False,
    format_name: Format = None,
    text_column: TextColumn = None,
    speaker_column: SpeakerColumn = None,
) -> None:
    """Mark the disfluencies in transcripts.

    \b
    Examples:
      disfl tag interview.docx
      disfl tag transcripts/ -o check.html
      disfl tag transcripts/ --to chat -o coded/
    """
    output = _begin(inputs, output, force)
    columns = {"--text-column": text_column, "--speaker-column": speaker_column}
    _check_live(stream, lag, {f"--to {to}": to not in (None, "jsonl"), **columns})
    if stream:
        from disfl.cli.live import tag_live

        return tag_live(
            inputs,
            output,
            system=system or "channel",
            lag=lag,
            speakers=speaker or (),
            offsets=offsets,
            format_name=format_name,
        )
    if to is None and output == "-" and sys.stdout.isatty():
        to = "markup"
    _keep_bar_off(output)
    disfl.tag_file(
        inputs,
        output,
        to=to,
        system=system or DEFAULT,
        speakers=speaker,
        offsets=offsets,
        force=force,
        format=format_name,
        text_column=text_column,
        speaker_column=speaker_column,
    )


def clean(
    inputs: Inputs,
    system: System = DEFAULT,
    output: Output = None,
    level: Annotated[
        Literal["fillers", "repeats", "default", "markers"],
        typer.Option(
            help="fillers: only uh and um. repeats: also fragments and exact repetitions. "
            "default: also corrections. markers: also 'you know', 'like' and 'well'."
        ),
    ] = "default",
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Never delete this word or phrase; may be repeated."),
    ] = None,
    keep_file: WordFile = None,
    filler: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Also delete this word or phrase; may be repeated."),
    ] = None,
    filler_file: WordFile = None,
    confidence: Annotated[
        float | None,
        typer.Option(metavar="P", help="Delete only repairs that are at least this likely."),
    ] = None,
    cuts: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The audio to remove: Audacity labels (.txt) or .csv."),
    ] = None,
    log: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write every deletion here, as JSON Lines.")
    ] = None,
    stream: Annotated[
        bool,
        typer.Option("--stream", help="Clean words as they arrive, and print each when final."),
    ] = False,
    lag: Lag = None,
    speaker: Speakers = None,
    detect: Detect = False,
    force: Force = False,
    format_name: Format = None,
    text_column: TextColumn = None,
    speaker_column: SpeakerColumn = None,
) -> None:
    """Delete the disfluencies, and give the same files back.

    \b
    Examples:
      echo "Um, we we left." | disfl clean -
      disfl clean talk.srt -o talk.clean.srt --level fillers
      disfl clean recognised/ -o cleaned/ --log deletions.jsonl
      disfl clean whisper.json -o clean.json --keep "Bora Bora" --cuts cuts.txt
      recogniser | disfl clean - --stream --lag 6
    """
    output = _begin(inputs, output, force)
    keep = [*(keep or ()), *_words_in(keep_file, [output, log, cuts])]
    filler = [*(filler or ()), *_words_in(filler_file, [output, log, cuts])]
    columns = {"--text-column": text_column, "--speaker-column": speaker_column}
    _check_live(stream, lag, {"--log": log, "--cuts": cuts, "--detect": detect, **columns})
    if stream:
        from disfl.cli.live import clean_live
        from disfl.pipeline.cleaning.settings import Cleaning

        return clean_live(
            inputs,
            output,
            system=system,
            cleaning=Cleaning(level, keep, filler, confidence),
            lag=lag,
            speakers=speaker or (),
            format_name=format_name,
        )
    _keep_bar_off(output)
    disfl.clean_file(
        inputs,
        output,
        system=system,
        level=level,
        keep=keep,
        filler=filler,
        confidence=confidence,
        cuts=cuts,
        log=log,
        speakers=speaker,
        detect=detect,
        force=force,
        format=format_name,
        text_column=text_column,
        speaker_column=speaker_column,
    )


def stats(
    inputs: Inputs,
    system: System = DEFAULT,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv or .xlsx file."),
    ] = None,
    by: Annotated[
        Literal["file", "participant", "task"],
        typer.Option(
            help="file: a row for each file and speaker. participant: one for each ID, across "
            "files. task: one for each participant and task."
        ),
    ] = "file",
    speaker: Speakers = None,
    detect: Detect = False,
    force: Force = False,
    format_name: Format = None,
    text_column: TextColumn = None,
    speaker_column: SpeakerColumn = None,
) -> None:
    """Count disfluencies and words, for each file, participant or task.

    \b
    Examples:
      disfl stats transcripts/ -o measures.xlsx
      disfl stats visit1/ visit2/ --by participant -o measures.xlsx
      disfl stats coded/ --speaker PAR --by task -o measures.csv
    """
    disfl.stats(
        inputs,
        _begin(inputs, output, force),
        system=system,
        by=by,
        speakers=speaker,
        detect=detect,
        force=force,
        format=format_name,
        text_column=text_column,
        speaker_column=speaker_column,
    )
