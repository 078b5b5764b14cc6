"""Training a parser or a tagger, and exporting it to run without torch."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from msgspec.structs import replace

from disfl.corpora.load import Corpus
from disfl.corpora.treebank import unit_from_tree
from disfl.corpora.unlabelled import read_verbatim
from disfl.detection.store import check_destination, save_model
from disfl.errors import DisflError
from disfl.evaluation.counts import TAG_ACCURACY
from disfl.neural import runtime
from disfl.neural.detector import ParserDetector
from disfl.neural.train.calibration import calibrate
from disfl.neural.train.checks import EVALB, Checks, DevPart, dev_part, dictation_part
from disfl.neural.train.data.augment import Augmenter, Rates
from disfl.neural.train.data.material import gather
from disfl.neural.train.export import export_graphs
from disfl.neural.train.presets import Preset
from disfl.neural.train.restore import load_format_1, restore_network
from disfl.neural.train.teacher import Teacher
from disfl.neural.train.trainer import Model, Trainer, new_model
from disfl.recipes.cards import (
    MARKUP_NOTE,
    command_of,
    corpus_note,
    inherited_terms,
    unlabelled_note,
    write_card,
)
from disfl.systems import folder_of, load
from disfl.text.trees import Tree

_ENCODER_TERMS = {
    "FacebookAI/roberta-base": "MIT.",
    "google-bert/bert-base-uncased": "Apache-2.0.",
    "sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0.",
    "sentence-transformers/all-MiniLM-L12-v2": "Apache-2.0.",
}

logger = logging.getLogger(__name__)


def _written_parts(name: str, trees: list[Tree], preset: Preset) -> Iterator[DevPart]:
    """A written treebank has no repairs to find until it is augmented."""
    weights = {EVALB: 2.0, TAG_ACCURACY: 2.0} if preset.span_weight else {TAG_ACCURACY: 2.0}
    yield dev_part(name, list(map(unit_from_tree, trees)), "verbatim", **weights)
    if preset.augmentation != "none":
        units = list(map(unit_from_tree, Augmenter(Rates(), 0).corpus(trees * 2)))
        yield dev_part(f"{name} augmented", units, "turns", edited=1, restart=0.05, **weights)


def _dev_parts(corpus: Corpus, preset: Preset, is_first: bool) -> Iterator[DevPart]:
    """The first corpus weighs as much as four others."""
    material, name = gather([corpus], "dev"), corpus.path.stem
    if is_first and material.speech:
        yield dev_part(name, material.speech[0], "sentences", edited=2)
        yield dev_part(name, material.speech[0], "turns", edited=2, restart=0.4)
    elif is_first:
        yield from _written_parts(name, material.written, preset)
    # Where a corpus has no test split, as in Disfl-QA, its dev split is the one that is reported.
    elif material.speech and "test" in corpus.splits.values():
        yield dev_part(name, material.speech[0], "turns", edited=1)


def checks_for(corpora: Sequence[Corpus], preset: Preset) -> Checks:
    parts = [
        part for rank, c in enumerate(corpora) for part in _dev_parts(c, preset, is_first=not rank)
    ]
    if not preset.dictation_draws:
        return Checks(parts)
    # Only a network that has seen dictation can be trusted to clean it.
    speech = gather(corpora[:1], "dev").speech
    verbatim = dev_part("", speech[0], "verbatim").gold if speech else []
    return Checks([*parts, dictation_part(0.5)], verbatim)


def load_speech_model(name: str) -> ParserDetector[runtime.OnnxRuntime]:
    """A model that can teach, or be adapted."""
    detector = load(name)
    if not (isinstance(detector, ParserDetector) and detector.settings.decoding):
        raise DisflError(f"{name}: choose a model that was trained as joint, fast, open or large")
    if detector.settings.design is None:
        raise DisflError(f"{name}: has format 1; first train it on, with --from and --preset joint")
    return detector


def restored(name: str, detector: ParserDetector[runtime.OnnxRuntime]) -> Model:
    network = restore_network(name, detector.runtime.graphs, detector.settings)
    return Model(network, replace(detector.settings), detector.tokenizer)


def teacher_for(detector: ParserDetector[runtime.OnnxRuntime], folder: Path) -> Teacher:
    return Teacher(detector, hashlib.sha256(detector.runtime.graphs[0]).hexdigest(), folder)


def export_model(trainer: Trainer, checks: Checks, folder: Path) -> None:
    """Save the best weights in 8 bits, with the thresholds that suit them on dev."""
    graphs, settings = export_graphs(trainer.best), trainer.settings
    if settings.decoding and checks:
        exported = ParserDetector(
            "parser", runtime.OnnxRuntime(*graphs), trainer.tokenizer, settings
        )
        settings.decoding = calibrate(exported, checks)
    contents = (*graphs, trainer.tokenizer.encode())
    files = zip((runtime.ENCODER, runtime.SPANS, runtime.TOKENIZER), contents, strict=True)
    present = {name: data for name, data in files if data}
    save_model(folder, runtime.KIND, settings, present, runtime.FORMAT)


def _encoder_name(preset: Preset) -> str:
    return Path(preset.encoder).name if Path(preset.encoder).is_dir() else preset.encoder


def _about(preset: Preset) -> str:
    encoder = _encoder_name(preset)
    if preset.recurrent_size:
        return f"A BiLSTM tagger over the subword vectors of `{encoder}`, with 8-bit weights."
    kind = "span parser" if preset.span_weight else "tagger"
    return f"A {kind} on `{encoder}`, with 8-bit weights."


def check_new_folder(folder: Path, *learned_from: str | None) -> None:
    check_destination(folder)
    if any(name and folder.resolve() == folder_of(name).resolve() for name in learned_from):
        raise DisflError(f"{folder}: is a model that the new one learns from; choose a new folder")


def _start_from(name: str, preset: Preset) -> Model:
    detector = load(name)
    if not isinstance(detector, ParserDetector):
        raise DisflError(f"{name}: --from takes only a neural model")
    settings = detector.settings
    is_recurrent = bool(settings.design and settings.design.recurrent)
    shape = bool(settings.decoding), is_recurrent, bool(settings.labels)
    if shape != (preset.speech_head, bool(preset.recurrent_size), bool(preset.span_weight)):
        raise DisflError(f"{name}: was trained with another --preset")
    if settings.design:
        return restored(name, detector)
    torch.manual_seed(preset.seed)
    model = new_model(preset, settings.tags, settings.labels)
    load_format_1(name, detector.runtime.graphs, model.network)
    return model


def train_parser(
    corpora: Sequence[Corpus],
    folder: Path,
    command: str,
    preset: Preset,
    markup: bool = False,
    steps: int | None = None,
    restart_bias: float = 0,
    teacher: str | None = None,
    unlabelled: Sequence[Path] = (),
    start: str | None = None,
) -> str:
    """`start` names a model whose weights the run goes on from. Returns the card."""
    check_new_folder(folder, teacher, start)
    if unlabelled and not teacher:
        raise DisflError("--unlabelled needs a --teacher to label it")
    if teacher and not preset.speech_head:
        raise DisflError("--teacher needs --preset joint, fast, open or large")
    taught_by = teacher_for(load_speech_model(teacher), folder) if teacher else None
    model = _start_from(start, preset) if start else None
    logger.info("reading " + ", ".join(str(corpus.path) for corpus in corpora))
    material = gather(corpora, "train", markup)
    material.unlabelled = list(map(read_verbatim, unlabelled))
    checks = checks_for(corpora, preset)
    trainer = Trainer(material, preset, folder, checks, steps, taught_by, model)
    trainer.run()
    if not trainer.accelerator.is_main_process:
        return ""
    logger.info("exporting")
    trainer.settings.restart_bias = restart_bias
    export_model(trainer, checks, folder)
    terms, notes = list(map(unlabelled_note, unlabelled)), []
    if preset.dictation_draws or preset.casual_draws or preset.talk_draws:
        terms.append("disfl's model-written, model-labelled sentences. MIT.")
    terms.append(
        f"`{_encoder_name(preset)}`. {_ENCODER_TERMS.get(preset.encoder, 'See its card.')}"
    )
    for role, name in (("its teacher", teacher), ("its starting point", start)):
        if name:
            known = [*map(corpus_note, corpora), *terms]
            inherited = inherited_terms(folder_of(name), f"Through {role}")
            terms += [source for source in inherited if source.partition(": ")[2] not in known]
            lines = f"{command_of(folder_of(name))}\n{command}".lstrip().splitlines()
            command = "\n".join(dict.fromkeys(lines))  # teacher and start may be one model
            notes.append(f"{role.capitalize()} was `{Path(name).name}`.")
    if checks:
        before = checks.describe(checks.scores(trainer.detector(trainer.best).detect))
        notes.append(f"It ran {trainer.schedule.step:,} steps. In floating point: {before}.")
    about = f"{_about(preset)} {MARKUP_NOTE}" if markup else _about(preset)
    card = write_card(folder, about, corpora, checks, command, notes, terms)
    trainer.checkpoint.unlink()
    if taught_by:
        taught_by.forget()
    return card
