"""Adapting a trained model to a few coded transcripts, and finding out whether that helped."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from disfl.corpora.gold import Unit
from disfl.corpora.load import Corpus
from disfl.corpora.views import apply_view
from disfl.errors import DisflError
from disfl.evaluation import bootstrap
from disfl.evaluation.counts import METRICS, Counts, count_by_conversation
from disfl.neural.train.checks import Checks
from disfl.neural.train.data.material import Material
from disfl.neural.train.presets import Preset, adapting_preset
from disfl.neural.train.trainer import Trainer
from disfl.recipes.cards import inherited_terms, save_card
from disfl.recipes.parser import (
    check_new_folder,
    export_model,
    load_speech_model,
    restored,
    teacher_for,
)
from disfl.report.text_table import format_table, with_interval
from disfl.systems import folder_of

_SIGNIFICANT = 0.05

logger = logging.getLogger(__name__)


def _coded_units(corpora: Sequence[Corpus]) -> list[Unit]:
    """Every file, unless the corpus sets some apart: cross-validation needs no dev split."""
    units = [u for c in corpora for u in c.units("train" if c.has_standard_splits else "all")]
    if not any(repair.type != "fragment" for unit in units for repair in unit.gold.repairs):
        raise DisflError(f"{corpora[0].path}: has no coded repairs to learn from")
    return units


def _folds(units: list[Unit], count: int) -> list[list[Unit]]:
    """Whole conversations, so that no speaker is both learned and tested."""
    names = dict.fromkeys(unit.gold.conversation for unit in units)
    fold_of = {name: rank % count for rank, name in enumerate(names)}
    folds = ([u for u in units if fold_of[u.gold.conversation] == n] for n in range(count))
    return [fold for fold in folds if fold]


def _verdict(before: list[Counts], after: list[Counts], name: str) -> str:
    old, new = (bootstrap.score(counts, "edited")["f1"] for counts in (before, after))
    p = bootstrap.p_value(before, after, "edited")
    change = f"edited F1 went from {old:.1f} to {new:.1f}"
    if new <= old:
        return f"Adapting did not help: {change}. Keep using {name}."
    if p is None or p > _SIGNIFICANT:
        return (
            f"Adapting may have helped: {change}, but chance could give as much. Code more files."
        )
    return f"Adapting helped: {change} (p = {p:.3f})."


def _results(before: list[Counts], after: list[Counts], name: str, folds: int) -> str:
    rows = [
        [key, *(with_interval(bootstrap.score(counts, key)) for counts in (before, after))]
        for key in METRICS[:3]
        if bootstrap.score(before, key)["gold"]
    ]
    return (
        f"Each file was scored by a model that had not learned from it, in {folds} folds.\n\n"
        f"{format_table(['F1', 'before', 'after'], rows)}\n{_verdict(before, after, name)}\n"
    )


class _Adapter:
    def __init__(self, system: str, scratch: Path, steps: int | None, changes: dict) -> None:
        self.base = load_speech_model(system)
        self._start = restored(system, self.base)
        self._scratch, self._steps, self._changes = scratch, steps, changes
        # The model teaches itself its own tags, which coded transcripts lack.
        self._teacher = teacher_for(self.base, scratch)

    def _preset(self, units: list[Unit]) -> Preset:
        assert self.base.settings.design is not None
        words = sum(len(unit.gold.tokens) for unit in units)
        return replace(adapting_preset(self.base.settings.design, words), **self._changes)

    def train(self, units: list[Unit]) -> Trainer:
        trainer = Trainer(
            Material(speech=[units]),
            self._preset(units),
            self._scratch,
            Checks([]),
            self._steps,
            self._teacher,
            deepcopy(self._start),
        )
        trainer.run()
        trainer.checkpoint.unlink()
        return trainer

    def cross_validate(self, folds: list[list[Unit]]) -> tuple[list[Counts], list[Counts]]:
        """The counts before and after, on text that the adapted model never saw."""
        gold, adapted = [], []
        for number, fold in enumerate(folds, 1):
            logger.info(f"fold {number} of {len(folds)}")
            trainer = self.train([unit for other in folds if other is not fold for unit in other])
            held_out = [unit.gold for unit in apply_view(fold, "verbatim")]
            gold += held_out
            adapted += trainer.detector(trainer.best).detect([a.tokens for a in held_out])
        before = self.base.detect([analysis.tokens for analysis in gold])
        return count_by_conversation(gold, before), count_by_conversation(gold, adapted)


def adapt_parser(
    system: str,
    corpora: Sequence[Corpus],
    folder: Path,
    command: str,
    folds: int,
    steps: int | None = None,
    **changes: object,
) -> str:
    """Train `system` further on the corpora. `changes` are to its preset. Returns the card."""
    check_new_folder(folder, system)
    units, name = _coded_units(corpora), Path(system).name
    with TemporaryDirectory() as scratch:
        adapter = _Adapter(system, Path(scratch), steps, changes)
        parts = _folds(units, folds)
        results = "Not measured: that needs at least two files and two folds.\n"
        if len(parts) > 1:
            results = _results(*adapter.cross_validate(parts), name, len(parts))
        logger.info("training on all the files")
        export_model(adapter.train(units), Checks([]), folder)
    own = [f"`{corpus.path.name}`. {corpus.terms}" for corpus in corpora]
    about = f"`{name}`, trained further on coded transcripts. Keep it as private as they are."
    terms = own + inherited_terms(folder_of(system), f"Through `{name}`")
    return save_card(folder, about, terms, command, [f"## Cross-validation\n\n{results}"])
