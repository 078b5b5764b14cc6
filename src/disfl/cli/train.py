"""`disfl train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from disfl.cli.console import command_for_card, new_app, show
from disfl.cli.lists import ListCommand

if TYPE_CHECKING:
    from disfl.corpora.load import Corpus

app = new_app("Train a model. Its dev scores and its card are printed at the end.")

Corpora = Annotated[
    list[str],
    typer.Option(
        "--corpus",
        help="An annotated corpus, or swda; one or more. The first gives the dev set.",
    ),
]
Folder = Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")]
Markup = Annotated[
    bool,
    typer.Option(
        "--markup", help="Also learn from SwDA's conversations that have brackets but no trees."
    ),
]
LanguageModels = Annotated[
    list[str] | None,
    typer.Option(
        "--lm", help="An n-gram order, an ARPA or KenLM file, or a Web1T folder; one or more."
    ),
]
Unlabelled = Annotated[
    list[Path] | None,
    typer.Option(help="Speech without labels: Fisher, AMI, ICSI or text; one or more."),
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]


def open_corpora(paths: list[str]) -> list[Corpus]:
    from disfl.corpora.load import Corpus

    return [Corpus(path) for path in paths]


@app.command(cls=ListCommand)
def channel(
    corpus: Corpora,
    output: Folder,
    markup: Markup = False,
    lm: LanguageModels = None,
    arpa: Annotated[
        Path | None, typer.Option(help="Also write the first language model here.")
    ] = None,
) -> None:
    """The noisy channel. Several language models are interpolated.

    \b
    Examples:
      disfl train channel --corpus ami.zip -o channel-ami
      disfl train channel --corpus swda --lm 2 news.arpa -o hybrid
    """
    from disfl.recipes.noisy_channel import train_channel

    show(train_channel(open_corpora(corpus), output, command_for_card(), markup, lm or (), arpa))


@app.command(cls=ListCommand)
def rerank(
    corpus: Corpora,
    output: Folder,
    markup: Markup = False,
    unlabelled: Unlabelled = None,
    lm: LanguageModels = None,
    seed: Seed = 1,
) -> None:
    """The log-linear model. Each unlabelled text and language model is one more source.

    \b
    Example:
      disfl train rerank --corpus coded/ swda -o lab-model
    """
    from disfl.recipes.noisy_channel import train_rerank

    corpora = open_corpora(corpus)
    show(
        train_rerank(corpora, output, command_for_card(), markup, unlabelled or (), lm or (), seed)
    )
