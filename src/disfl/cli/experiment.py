"""`disfl experiment`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from disfl.cli import train
from disfl.cli.console import new_app, show
from disfl.cli.lists import ListCommand
from disfl.formats.planning import check_outputs

app = new_app("Rerun the papers' experiments. Each writes tables, JSON and plots.")

OneCorpus = Annotated[str, typer.Option("--corpus", help="Switchboard, or swda to download it.")]
Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder for the results.")]
RESULTS = Path("results")


@app.command(cls=ListCommand)
def lm(
    corpus: OneCorpus,
    output: Folder = RESULTS,
    web1t: Annotated[
        Path | None, typer.Option(help="The full Web1T, in place of the extract.")
    ] = None,
    others: train.LanguageModels = None,
) -> None:
    """Zwarts et al., section 4: language models under the same chart.

    \b
    Example:
      disfl experiment lm --corpus swda -o results
    """
    from disfl.experiments.lm import run

    check_outputs([output / "lm.md"], ())
    findings = run(train.open_corpora([corpus])[0], web1t, others or ())
    findings.write(output, "lm")
    show(findings.text)


@app.command(cls=ListCommand)
def em(
    corpus: OneCorpus,
    output: Folder = RESULTS,
    unlabelled: train.Unlabelled = None,
    counts: Annotated[
        Literal["hard", "expected"],
        typer.Option(help="Count the best analysis, or all by their probability."),
    ] = "hard",
    tagger: Annotated[str, typer.Option(help="brill, or a parser such as joint.")] = "brill",
    iterations: Annotated[int, typer.Option(min=1, help="Rounds of self-training.")] = 4,
    seed: train.Seed = 1,
) -> None:
    """Zwarts et al., section 5: EM self-training.

    \b
    Example:
      disfl experiment em --corpus swda --counts expected
    """
    from disfl.experiments.em import Options, run

    check_outputs([output / "em.md"], ())
    options = Options(unlabelled or [], counts, tagger, iterations, seed)
    findings = run(train.open_corpora([corpus])[0], options)
    findings.write(output, "em")
    show(findings.text)
