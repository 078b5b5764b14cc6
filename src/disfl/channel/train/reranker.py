"""Trains the reranker on candidates from components that never saw the candidates' own text."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from disfl.channel.lm.ngrams import SPECIALS, NgramModel
from disfl.channel.model import ChannelModel, Tuning
from disfl.channel.rerank.candidates import AS_REPAIR, AS_RESTART, GAINS
from disfl.channel.rerank.detector import Choice, Reranker
from disfl.channel.rerank.features import HASH_BITS, default_templates
from disfl.channel.rerank.sources import CLASS_LM, Description, Sources, class_names
from disfl.channel.search.speech import read_words
from disfl.channel.train.estimator import Estimator, fluent_text
from disfl.channel.train.kneser_ney import count_ngrams, estimate
from disfl.channel.train.labelled import Labelled, Lexicon
from disfl.corpora.gold import Unit
from disfl.corpora.views import VIEWS, apply_view
from disfl.detection.repairs import BEGIN, END, RESTART, TYPE
from disfl.errors import DisflError
from disfl.evaluation.tuning import DevSet

logger = logging.getLogger(__name__)

FOLDS = 5
_GOLD_CHANNEL, _WORD_LM = "gold", "words"
OWN_SOURCES = (_GOLD_CHANNEL, _WORD_LM, CLASS_LM)
# Wide and bold: a reparandum that is not proposed cannot be chosen.
# The reranker's own features cover what the channel's pairs and weights add, so those stay off.
_PROPOSING = Tuning(beam=7.0, restart_beam=6.0, restart_bias=1.0, substitute_bias=-0.25)
_NEITHER = -1
_PENALTY = 33
_TOLERANCE = 1e-5
_MEASURE_SCALE = 0.25
_SLICE = 2000  # utterances described at once


@dataclass
class Extras:
    """Components that were built from other text, and so need no cross-validation."""

    channels: dict[str, ChannelModel] = field(default_factory=dict)
    lms: dict[str, NgramModel] = field(default_factory=dict)


class Examples(NamedTuple):
    measures: np.ndarray
    features: np.ndarray
    answers: np.ndarray  # AS_REPAIR, AS_RESTART or neither
    weights: np.ndarray


def fluent_lm(vocabulary: list[str], texts: Sequence[np.ndarray], order: int) -> NgramModel:
    return estimate(vocabulary, count_ngrams(np.concatenate(texts), order), least_count=2)


def _sources(estimator: Estimator, texts: Sequence[Labelled], extras: Extras) -> Sources:
    fluent = list(map(fluent_text, texts))
    specials = len(SPECIALS)
    by_class = [np.where(t < specials, t, specials + estimator.classes[t]) for t in fluent]
    lms = {
        _WORD_LM: fluent_lm(estimator.vocabulary, fluent, 3),
        CLASS_LM: fluent_lm([*SPECIALS, *class_names(len(estimator.class_tags))], by_class, 4),
    }
    proposer = replace(estimator.model(estimator.count_all(texts)), tuning=_PROPOSING)
    channels = {_GOLD_CHANNEL: proposer}
    return Sources(channels | extras.channels, lms | extras.lms, default_templates())


def describe_gold(sources: Sources, text: Labelled) -> Iterator[tuple[Description, np.ndarray]]:
    """The candidates of a text, slice by slice, and what each of them really is."""
    size, utterances = len(text.text), len(text.words.starts) - 1
    kinds = np.where(text.edits[:, TYPE] == RESTART, AS_RESTART, AS_REPAIR)
    end_at, kind_at = np.zeros(size, np.int64), np.full(size, _NEITHER)
    end_at[text.edits[:, BEGIN]], kind_at[text.edits[:, BEGIN]] = text.edits[:, END], kinds
    for first, last in pairwise([*range(0, utterances, _SLICE), utterances]):
        found = sources.describe(text.batch, read_words(text.batch, first, last))
        begins, ends = (found.rows[:, [BEGIN, END]] + text.words.starts[first]).T
        yield found, np.where(end_at[begins] == ends, kind_at[begins], _NEITHER)


def _examples(sources: Sources, text: Labelled, random: np.random.Generator) -> Iterator[Examples]:
    for found, answers in describe_gold(sources, text):
        # Most candidates are hopeless. A weighted sample of those says as much as all of them.
        share = np.clip(np.exp(0.5 * (found.measures[:, GAINS].max(1) + 1)), 0.1, 1)
        share[answers != _NEITHER] = 1
        kept = random.random(len(share)) < share
        measures = found.measures[kept].astype(np.float32)
        yield Examples(measures, found.features[kept], answers[kept], 1 / share[kept])


def fit(examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    """Dense and sparse weights of two logistic regressions: is it a repair, is it a restart."""
    from scipy.sparse import csr_matrix, hstack
    from sklearn.linear_model import LogisticRegression

    count, width = examples.features.shape
    # A feature seen in few candidates gets no weight, which keeps the model small.
    frequent = np.bincount(examples.features.ravel(), minlength=2**HASH_BITS) >= 4
    values = frequent[examples.features].ravel().astype(np.float64)
    offsets = np.arange(0, count * width + 1, width)
    hashed = csr_matrix((values, examples.features.ravel(), offsets), (count, 2**HASH_BITS))
    hashed.sum_duplicates()
    hashed.eliminate_zeros()
    centre = examples.measures.mean(0)
    measures = csr_matrix((examples.measures - centre) * _MEASURE_SCALE)
    matrix = hstack([hashed, measures], format="csr")
    dense, sparse = np.zeros((len(centre) + 1, 2)), np.zeros((2**HASH_BITS, 2), np.float32)
    for kind in (AS_REPAIR, AS_RESTART):
        answers = examples.answers == kind
        if answers.all() or not answers.any():
            dense[-1, kind] = 20 if answers.any() else -20
            continue
        model = LogisticRegression(alpha=_PENALTY, solver="newton-cg", tol=_TOLERANCE)
        model.fit(matrix, answers, examples.weights)
        sparse[:, kind] = np.round(model.coef_[0, : 2**HASH_BITS] * 256) / 256
        dense[:-1, kind] = model.coef_[0, 2**HASH_BITS :] * _MEASURE_SCALE
        dense[-1, kind] = model.intercept_[0] - centre @ dense[:-1, kind]
    return dense, sparse


def _folds(units: Sequence[Unit]) -> list[list[Unit]]:
    """Whole conversations where there are enough of them, else runs of units."""
    names = {
        name: rank for rank, name in enumerate(dict.fromkeys(u.gold.conversation for u in units))
    }
    folds: list[list[Unit]] = [[] for _ in range(FOLDS)]
    for index, unit in enumerate(units):
        rank = names[unit.gold.conversation] if len(names) >= FOLDS else index * FOLDS // len(units)
        folds[rank % FOLDS].append(unit)
    return folds


def read_folds(lexicon: Lexicon, units: Sequence[Unit]) -> list[dict[str, Labelled]]:
    if len(units) < FOLDS:
        raise DisflError(f"the reranker needs at least {FOLDS} utterances to train on")
    return [
        {view: lexicon.read([u.gold for u in apply_view(fold, view)]) for view in VIEWS}
        for fold in _folds(units)
    ]


def collect_examples(
    estimator: Estimator,
    folds: Sequence[Mapping[str, Labelled]],
    extras: Extras,
    seed: int,
) -> Examples:
    random = np.random.default_rng(seed)
    parts: list[Examples] = []
    for index, held_out in enumerate(folds):
        sources = _sources(estimator, [f["verbatim"] for f in folds if f is not held_out], extras)
        # Each fold is read as bare sentences and again as turns, a third of them punctuated.
        for view in ("sentences", "verbatim" if index % 3 == 1 else "turns"):
            parts += _examples(sources, held_out[view], random)
        logger.info("proposing candidates", extra={"done": index + 1, "total": len(folds)})
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def tune_choice(reranker: Reranker, dev: DevSet) -> Reranker:
    def with_choice(values: dict[str, float]) -> Reranker:
        return replace(reranker, choice=Choice(**values))

    steps = {"threshold": 0.03, "restart_weight": 0.15}
    start = msgspec.structs.asdict(reranker.choice)
    return with_choice(dev.climb(start, steps, lambda values: with_choice(values).detect))


def train_reranker(units: Sequence[Unit], dev: DevSet, extras: Extras, seed: int) -> Reranker:
    lexicon = Lexicon()
    folds = read_folds(lexicon, units)
    texts = [fold["verbatim"] for fold in folds]
    estimator = Estimator(lexicon, texts)
    examples = collect_examples(estimator, folds, extras, seed)
    logger.info(f"fitting weights to {len(examples.answers):,} candidates")
    reranker = Reranker(_sources(estimator, texts, extras), *fit(examples), Choice())
    return tune_choice(reranker, dev)
