"""The commands that train a parser: `disfl train parser` and `disfl experiment augment`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from disfl.cli import experiment
from disfl.cli.console import command_for_card, show
from disfl.cli.train import Corpora, Folder, Markup, Seed, Unlabelled, open_corpora
from disfl.errors import DisflError, import_extra

if TYPE_CHECKING:
    from disfl.neural.train.presets import Preset

PresetName = Annotated[
    Literal["std", "aug", "joint", "fast", "open", "large", "paper"] | None,
    typer.Option("--preset", help="The configuration to train; by default aug."),
]
Encoder = Annotated[str | None, typer.Option(help="Any Hugging Face encoder, by name or folder.")]
Epochs = Annotated[
    float | None,
    typer.Option(min=0.001, help="Train for this long, and not until dev stops rising."),
]
Steps = Annotated[
    int | None, typer.Option(min=1, help="Train for this many batches, in place of --epochs.")
]


def _require_torch() -> None:
    for module in ("torch", "transformers", "accelerate", "onnxscript"):
        import_extra(module, "train")


def choose_preset(name: str, **changes: object) -> Preset:
    from msgspec.structs import replace

    from disfl.neural.train.presets import PRESETS

    _require_torch()
    return replace(
        PRESETS[name], **{key: value for key, value in changes.items() if value is not None}
    )


def parser(
    corpus: Corpora,
    output: Folder,
    preset: PresetName = None,
    encoder: Encoder = None,
    epochs: Epochs = None,
    steps: Steps = None,
    markup: Markup = False,
    restart_bias: Annotated[
        float, typer.Option(help="Added to EDITED_RES's score: more restarts, found less surely.")
    ] = 0,
    teacher: Annotated[
        str | None,
        typer.Option(help="A larger model, to label the speech and --unlabelled."),
    ] = None,
    unlabelled: Unlabelled = None,
    start: Annotated[
        str | None,
        typer.Option("--from", help="Adapt this network to --corpus; with --preset, train it on."),
    ] = None,
    folds: Annotated[
        int, typer.Option(min=1, help="With --from: folds of cross-validation; 1 leaves it out.")
    ] = 5,
    seed: Seed = 1,
) -> None:
    """A neural parser or tagger. After an interrupt, the same command goes on from its checkpoint.

    \b
    Examples:
      disfl train parser --from joint --corpus coded/ -o lab-model
      disfl train parser --preset aug --corpus treebank/ -o my-parser
    """
    if start and encoder:
        raise DisflError("--from keeps its model's encoder: leave out --encoder")
    if start and not preset:
        if markup or restart_bias or teacher or unlabelled:
            raise DisflError("--from takes only --corpus, --folds, --epochs, --steps and --seed")
        _require_torch()
        from disfl.recipes.adapting import adapt_parser

        changes = {"seed": seed, "epochs": epochs} if epochs else {"seed": seed}
        corpora = open_corpora(corpus)
        return show(
            adapt_parser(start, corpora, output, command_for_card(), folds, steps, **changes)
        )
    chosen = choose_preset(preset or "aug", encoder=encoder, epochs=epochs, seed=seed)
    from disfl.recipes.parser import train_parser

    show(
        train_parser(
            open_corpora(corpus),
            output,
            command_for_card(),
            chosen,
            markup,
            steps,
            restart_bias,
            teacher,
            unlabelled or (),
            start,
        )
    )


def augment(
    corpus: Annotated[
        list[str],
        typer.Option(help="A written treebank, Switchboard, and any more speech to test on."),
    ],
    output: experiment.Folder = experiment.RESULTS,
    test: Annotated[
        str | None,
        typer.Option(help="Your own tagged speech, in place of Switchboard's test split."),
    ] = None,
    variants: Annotated[
        str, typer.Option(help="The parsers to train.")
    ] = "std,aug,aug-no-restart,aug-estimated,speech,both",
    preset: Annotated[
        Literal["aug", "paper"], typer.Option(help="The configuration of every variant.")
    ] = "aug",
    encoder: Encoder = None,
    epochs: Epochs = None,
    steps: Steps = None,
    seed: Seed = 1,
) -> None:
    """Kulick et al.: a parser with and without augmentation, and trained on real speech.

    \b
    Example:
      disfl experiment augment --corpus treebank/ swda --variants std,aug
    """
    chosen = choose_preset(preset, encoder=encoder, epochs=epochs, seed=seed)
    from disfl.experiments.augment import run

    own_test = open_corpora([test])[0] if test else None
    findings = run(
        open_corpora(corpus),
        own_test,
        variants.split(","),
        chosen,
        steps,
        output,
    )
    findings.write(output, "augment")
    show(findings.text)
