"""The command line. It only parses, calls and prints, and imports what a command needs when run."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated

import typer

from disfl.cli import augmenting, evaluate, experiment, inspection, parser, train, transcripts
from disfl.cli.console import complain, new_app
from disfl.cli.lists import ListCommand
from disfl.cli.progress import showing_log
from disfl.errors import DisflError
from disfl.version import __version__

app = new_app("Find, count and remove disfluencies in transcripts of English speech.")
for command in (
    transcripts.tag,
    transcripts.clean,
    transcripts.stats,
    inspection.inspect,
    augmenting.augment,
):
    app.command()(command)
app.command(cls=ListCommand)(evaluate.compare)
app.command()(evaluate.score)
app.command(cls=ListCommand)(evaluate.gold)
train.app.command(cls=ListCommand)(parser.parser)
experiment.app.command(cls=ListCommand)(parser.augment)
app.add_typer(train.app, name="train")
app.add_typer(experiment.app, name="experiment")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"disfl {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def _skip_last_collection() -> None:
    """Python would spend up to 0.2 s seeking cycles in what Numba imported."""
    if "torch" not in sys.modules:  # its compiler reports whatever is left as a leak
        gc.freeze()


def main() -> None:
    # Nearly all that a command allocates is lists of tokens, which form no cycles.
    gc.set_threshold(100_000, 50, 100)
    atexit.register(_skip_last_collection)
    # Where the home folder is read-only, matplotlib copes, but gives a paragraph of advice.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    try:
        with showing_log():
            app(prog_name="disfl")
    except DisflError as error:
        complain(str(error))
        sys.exit(1)
    except (OSError, MemoryError) as error:
        place = getattr(error, "filename", None) or "stopped"
        cause = "out of memory" if isinstance(error, MemoryError) else error.strerror or error
        complain(f"{place}: {cause}")
        os._exit(1)  # a normal exit would try to flush the same output again
    except SystemExit as ending:
        if ending.code == 130:
            complain("interrupted")
        raise
