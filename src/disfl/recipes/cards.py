"""The model card that training writes beside the weights."""

import re
from collections.abc import Sequence
from pathlib import Path

from disfl.corpora.load import Corpus
from disfl.corpora.unlabelled import unlabelled_terms
from disfl.detection.store import CARD
from disfl.evaluation.tuning import DevSet
from disfl.formats.writing import write_whole
from disfl.neural.train.checks import Checks
from disfl.report.text_table import format_table
from disfl.systems import load
from disfl.version import __version__

MARKUP_NOTE = (
    "It also learned from the bracket markup of the training conversations that have no trees, "
    "so it saw more gold than the standard training split."
)
_TERMS_HEADING = "## Data and terms"


def corpus_note(corpus: Corpus) -> str:
    return f"`{corpus.path.name}`, train split. {corpus.terms}"


def unlabelled_note(path: Path) -> str:
    return f"It also read `{path.name}` without labels. {unlabelled_terms(path)}"


def _card_of(model: Path) -> str:
    return (model / CARD).read_text("utf-8") if (model / CARD).is_file() else ""


def inherited_terms(model: Path, how: str) -> list[str]:
    """The sources on the card of a model that another has learned from."""
    section = _card_of(model).partition(_TERMS_HEADING)[2].partition("\n## ")[0]
    sources = re.findall(r"(?m)^- (.*)", section) or ["see that model's own terms."]
    return [f"{how}: {source}" for source in sources]


def command_of(model: Path) -> str:
    """What made the model, as its card says."""
    return "\n".join(re.findall(r"(?m)^disfl .*", _card_of(model)))


def save_card(
    folder: Path, about: str, terms: Sequence[str], command: str, sections: Sequence[str]
) -> str:
    card = "\n".join(
        [
            f"# {folder.resolve().name}\n\n{about}\n",
            f"{_TERMS_HEADING}\n\nThe model carries the terms of its data.\n",
            "".join(f"- {source}\n" for source in terms),
            f"## Command\n\nWith disfl {__version__}:\n\n```\n{command}\n```\n",
            *sections,
        ]
    )
    with write_whole(folder / CARD) as stream:
        stream.write(card.encode())
    return card


def write_card(
    folder: Path,
    about: str,
    corpora: Sequence[Corpus],
    dev: DevSet | Checks,
    command: str,
    notes: Sequence[str] = (),
    more_terms: Sequence[str] = (),
) -> str:
    """Write the card, with dev scores of the model as it loads from disk, and return it."""
    scores = dev.scores(load(folder).detect) if dev else {}
    keys = list(dict.fromkeys(key for row in scores.values() for key in row))
    rows = [[view, *(row.get(key, "") for key in keys)] for view, row in scores.items()]
    table = "The corpus was too small to hold any out.\n"
    if dev:
        table = format_table(["view", *keys], rows)
    sections = [f"## F1 on dev\n\n{table}", *(f"{note}\n" for note in notes)]
    return save_card(folder, about, [*map(corpus_note, corpora), *more_terms], command, sections)
