"""The parser as a detector, over any runtime of its network."""

from copy import copy, deepcopy
from typing import NamedTuple, Protocol

import numpy as np
from msgspec.structs import replace

from disfl.detection.analyses import attach_tags, build_analyses, mark_repeats
from disfl.detection.batch import MARKER, PARTIAL, PHRASE, Batch, encode
from disfl.detection.detector import Detector
from disfl.detection.repairs import assemble
from disfl.detection.threads import map_in_threads
from disfl.neural import parsing, windows
from disfl.neural import settings as head
from disfl.neural.confidence import EVIDENCE, confidences, gather_evidence
from disfl.neural.features import Inputs, SubwordEncoder, copy_codes, gather_inputs
from disfl.neural.memory import Answers, Recall
from disfl.neural.roles import find_by_roles, revise_kinds, role_probabilities
from disfl.neural.settings import ParserSettings
from disfl.text.analysis import PARTIAL_TAG, Analysis
from disfl.text.trees import EDITED_RESTART, Constituent


class Runtime(Protocol):
    group_subwords: int  # how many it reads fastest at once

    def encode(self, inputs: Inputs) -> list[np.ndarray]:
        """`Network.forward`."""

    def score_spans(self, vectors: np.ndarray, spans: np.ndarray) -> np.ndarray:
        """`SpanScorer.forward`."""


class Reading(NamedTuple):
    """The network's answers for each piece."""

    tags: np.ndarray  # [pieces]
    words: np.ndarray  # [pieces, WORD_OUTPUTS]
    vectors: np.ndarray  # [pieces, 2 * hidden] to open a span at the piece, and to close one
    cuts: np.ndarray  # [windows + 1] the bounds of the windows' cores


class ParserDetector[AnyRuntime: Runtime](Detector):
    def __init__(
        self, name: str, runtime: AnyRuntime, tokenizer: str, settings: ParserSettings
    ) -> None:
        self.name, self.runtime, self.settings = name, runtime, settings
        self.tokenizer, self.gives_trees = tokenizer, bool(settings.labels)
        self.deletion_threshold = (
            settings.decoding.deletion_threshold if settings.decoding else None
        )
        self._encoder = SubwordEncoder(tokenizer)
        self._tags = np.array(settings.tags, object)
        self._partial_tag = settings.tags.index(PARTIAL_TAG)
        self._known: dict[bytes, Answers] | None = None

    def __reduce__(self) -> tuple:
        return ParserDetector, (self.name, self.runtime, self.tokenizer, self.settings)

    def read(self, utterances: list[list[str]], batch: Batch, with_vectors: bool) -> Reading:
        subwords, codes = self._encoder.encode(utterances), copy_codes(batch)
        cut = windows.cut_windows(batch)
        seen = np.ascontiguousarray(cut[:, : windows.CORE_BEGIN])
        opener, closer = self._encoder.opener, self._encoder.closer

        def run(group: np.ndarray | slice) -> tuple[np.ndarray, ...]:
            inputs = gather_inputs(subwords, codes, seen[group], opener, closer)
            tags, words, *fences = self.runtime.encode(inputs)
            pieces, rows = windows.core_rows(cut[group])
            tags[:, self._partial_tag] = -np.inf  # that tag follows from the kind
            vectors = np.empty((len(rows), 0), np.float32)
            if with_vectors:
                opening, closing = np.hsplit(fences[0], 2)
                vectors = np.hstack([opening[rows - 1], closing[rows]])
            return pieces, tags[rows].argmax(1), words[rows], vectors

        if len(cut) == 1:  # as in live decoding, where sorting would cost as much as the network
            _, tags, words, vectors = run(slice(None))
            return Reading(tags, words, vectors, cut[0, windows.CORE_BEGIN :])
        recall = None
        if self._known is not None and not with_vectors:  # which would take too much memory
            recall = Recall(self._known, subwords, codes, cut)
        unread = recall.unread if recall else np.arange(len(cut))
        lengths = np.diff(subwords.starts[seen[unread]])[:, 0]
        groups = windows.group_by_length(lengths, self.runtime.group_subwords)
        fresh = map_in_threads(run, [unread[group] for group in groups])
        pieces, *answers = zip(*fresh, *(recall.answers if recall else ()), strict=True)
        order = np.argsort(np.concatenate(pieces))
        tags, words, vectors = (np.concatenate(parts)[order] for parts in answers)
        if recall:
            recall.keep(tags, words, vectors)
        return Reading(tags, words, vectors, np.append(cut[:, windows.CORE_BEGIN], len(codes)))

    def _parse(self, reading: Reading, is_fence: np.ndarray) -> list[Constituent]:
        # A cut that falls inside a reparandum is passed over.
        cuts = reading.cuts[is_fence[reading.cuts]]
        labels, bias = self.settings.labels, self.settings.restart_bias
        biases = np.array([bias * (EDITED_RESTART in label) for label in labels], np.float32)

        def score(vectors: np.ndarray, spans: np.ndarray) -> np.ndarray:
            scores = self.runtime.score_spans(vectors, spans)
            return scores + biases if bias else scores

        return parsing.parse(score, reading.vectors, cuts, is_fence, labels)

    def remembering(self) -> ParserDetector:
        other = copy(self)
        other._known = {}
        return other

    def with_threshold(self, probability: float) -> ParserDetector:
        """The same network, marking every word that is at least this likely to be edited."""
        if not (decoding := self.settings.decoding):
            return self
        other = copy(self)
        lowered = replace(decoding, reparandum_threshold=probability)
        other.settings = replace(self.settings, decoding=lowered)
        return other

    def analyse(self, utterances: list[list[str]], trees: bool) -> list[Analysis]:
        return self.analyse_with_evidence(utterances, trees)[0]

    def analyse_with_evidence(
        self, utterances: list[list[str]], trees: bool
    ) -> tuple[list[Analysis], np.ndarray]:
        """The analyses, and [repairs, EVIDENCE] what their confidences follow from."""
        batch, evidence = encode(utterances), np.empty((0, EVIDENCE))
        if not len(batch.ids):
            empty = Analysis(
                tokens=[], labels=[], repairs=[], tags=[], tree="(TOP)" if trees else None
            )
            return [deepcopy(empty) for _ in utterances], evidence
        decoding = self.settings.decoding
        reading = self.read(utterances, batch, with_vectors=trees or decoding is None)
        nodes: list[Constituent] = []
        probability = confidence = markers = None
        if decoding is None:
            nodes = self._parse(reading, np.ones(len(batch.ids) + 1, bool))
            rows = assemble(batch, parsing.edited_nodes(nodes))
        else:
            revise_kinds(batch.flags, reading.words)
            roles = role_probabilities(reading.words, decoding.temperature)
            found, probability = find_by_roles(batch, reading.words, roles, decoding)
            rows = assemble(batch, found)
            if len(rows):
                evidence = gather_evidence(batch, rows, roles)
                if decoding.confidence_weights:
                    confidence = confidences(rows, evidence, decoding.confidence_weights)
            markers = (reading.words[:, head.MARKER] > 0) & (batch.flags & (MARKER | PHRASE) != 0)
            if trees:
                nodes = self._parse(reading, parsing.fences_around(rows, len(batch.ids)))
                nodes = parsing.with_edited_nodes(nodes, rows)
        tags = self._tags[np.where(batch.flags & PARTIAL, self._partial_tag, reading.tags)]
        analyses = build_analyses(utterances, batch, rows, probability, confidence)
        attach_tags(analyses, batch, mark_repeats(batch, rows, tags), markers)
        if trees:
            bracketed = parsing.bracket(utterances, batch, tags, nodes)
            for analysis, tree in zip(analyses, bracketed, strict=True):
                analysis.tree = tree
        return analyses, evidence
