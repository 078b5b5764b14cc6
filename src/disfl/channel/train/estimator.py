"""Trains the noisy channel by counting."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from disfl.channel import tables as t
from disfl.channel.lm.ngrams import SPECIALS
from disfl.channel.model import ChannelModel
from disfl.channel.search.chart import open_events
from disfl.channel.search.speech import fluent_mask
from disfl.channel.tables import ChannelTables
from disfl.channel.train.counting import count_channel
from disfl.channel.train.kneser_ney import NgramCounts, estimate
from disfl.channel.train.labelled import Labelled, Lexicon
from disfl.channel.train.smoothing import smooth
from disfl.channel.train.tuning import START
from disfl.detection.batch import word_id
from disfl.detection.repairs import BEGIN
from disfl.errors import DisflError

_LEXICAL_CLASSES = 300
_OPENER = 1


class Evidence(NamedTuple):
    """Everything that is counted. Evidence from two texts adds."""

    bigrams: NgramCounts
    channel: ChannelTables

    def plus(self, other: Evidence, weight: float) -> Evidence:
        bigrams = self.bigrams + other.bigrams._replace(counts=weight * other.bigrams.counts)
        tables = (a + weight * b for a, b in zip(self.channel, other.channel, strict=True))
        return Evidence(bigrams, ChannelTables(*tables))


class Steps(NamedTuple):
    """Weighted steps of analyses: each keeps a word or opens an edit, after a fluent word."""

    contexts: np.ndarray
    words: np.ndarray
    events: np.ndarray  # NO_EDIT, OPEN_REPAIR or OPEN_RESTART
    weights: np.ndarray


def fluent_text(text: Labelled) -> np.ndarray:
    return text.text[fluent_mask(len(text.text), text.edits)]


def certain_steps(text: Labelled) -> Steps:
    """The steps of the one analysis that the text's edits make."""
    kept = np.flatnonzero(fluent_mask(len(text.text), text.edits))
    following = text.text[kept[1:]] != _OPENER
    begins = text.edits[:, BEGIN]
    contexts = np.append(kept[:-1][following], kept[np.searchsorted(kept, begins) - 1])
    events = np.append(np.full(following.sum(), t.NO_EDIT), open_events(text.edits))
    return Steps(contexts, np.append(kept[1:][following], begins), events, np.ones(len(events)))


class Estimator:
    """Fixes the word classes from some texts, then turns evidence into models."""

    def __init__(self, lexicon: Lexicon, texts: Sequence[Labelled]) -> None:
        self.vocabulary = list(lexicon.words)
        tag_counts = np.zeros((len(self.vocabulary), len(lexicon.tags)))
        for text in texts:
            np.add.at(tag_counts, (text.text, text.tags), np.where(text.tags, 1, 1e-3))
        if not tag_counts[len(SPECIALS) :].any():
            raise DisflError("the corpus holds no words to train on")
        tags, frequency = tag_counts.argmax(1), np.ceil(tag_counts.sum(1))
        frequency[: len(SPECIALS)] = 0
        lexical = np.argsort(-frequency, kind="stable")[
            : min(_LEXICAL_CLASSES, np.sum(frequency > 0))
        ]
        rare_tag = np.bincount(tags[frequency == 1], minlength=1).argmax()
        first_lexical = t.FIRST_TAG_CLASS + len(lexicon.tags)
        self.classes = np.where(frequency > 0, t.FIRST_TAG_CLASS + tags, t.UNSEEN)
        self.classes[lexical] = first_lexical + np.arange(len(lexical))
        self.classes[1 : len(SPECIALS)] = t.BOUNDARY
        self.class_tags = np.concatenate(
            [[len(lexicon.tags), rare_tag], np.arange(len(lexicon.tags)), tags[lexical]]
        )
        self._is_lexical = np.arange(len(self.class_tags)) >= first_lexical
        self._ids = np.fromiter(map(word_id, self.vocabulary), np.int64)

    def count(
        self, text: Labelled, steps: Steps | None = None, weights: np.ndarray | None = None
    ) -> Evidence:
        """Evidence from a text. Uncertain edits come with their weights and steps."""
        steps = steps or certain_steps(text)
        weights = np.ones(len(text.edits)) if weights is None else weights
        classes = self.classes[text.text]
        opens = np.zeros((len(self.class_tags), 3))
        np.add.at(opens, (classes[steps.contexts], steps.events), steps.weights)
        kept = steps.events == t.NO_EDIT
        pairs = text.text[np.stack([steps.contexts[kept], steps.words[kept]], 1)]
        channel = count_channel(text, classes, len(self.class_tags), weights, opens)
        return Evidence(NgramCounts(pairs, steps.weights[kept]), channel)

    def count_all(self, texts: Sequence[Labelled]) -> Evidence:
        return reduce(lambda a, b: a.plus(b, 1), map(self.count, texts))

    def model(self, evidence: Evidence) -> ChannelModel:
        seen = self.classes != t.UNSEEN
        return ChannelModel(
            estimate(self.vocabulary, evidence.bigrams),
            self._ids[seen],
            self.classes[seen],
            self.class_tags,
            smooth(evidence.channel, self.class_tags, self._is_lexical),
            START,
        )
