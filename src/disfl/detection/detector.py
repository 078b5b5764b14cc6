"""The interface of every system."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence

from disfl.detection.analyses import build_analyses
from disfl.detection.batch import Batch, encode
from disfl.detection.notes import with_notes, without_notes
from disfl.detection.repairs import Found, assemble
from disfl.detection.stream import DEFAULT_LAG, LaggedStream, Stream
from disfl.errors import DisflError
from disfl.text.analysis import Analysis
from disfl.text.collector import without_collector
from disfl.text.tokens import tokenize

Utterance = str | Sequence[str]
_BLOCK_TOKENS = 100_000  # bounds the memory that a batch's arrays take


def _as_list(given: object, what: str) -> list:
    """Bytes and dicts can be iterated too, but would be misread."""
    if type(given) is list:
        return given.copy()
    if isinstance(given, bytes | bytearray | Mapping) or not isinstance(given, Iterable):
        raise DisflError(f"expected {what}, but got {type(given).__name__}")
    return list(given)


def _blocks(texts: Iterable[Utterance]) -> Iterator[list[list[str]]]:
    block, size = [], 0
    for text in texts:
        if isinstance(text, str):
            tokens = tokenize(text)
        else:
            tokens = _as_list(text, "an utterance, as a string or a list of tokens")
        block.append(tokens)
        if (size := size + len(tokens)) >= _BLOCK_TOKENS:
            yield block
            block, size = [], 0
    if block:
        yield block


class Detector(ABC):
    """Finds the disfluencies in utterances. Detectors pickle."""

    name: str
    gives_trees = False
    # The confidence from which `clean` takes a repair on trust, if the system is calibrated.
    deletion_threshold: float | None = None
    # False if pauses and events such as "(.)" are to be taken out before `analyse` is called.
    reads_notes = False

    def detect(self, texts: Iterable[Utterance], *, trees: bool = False) -> list[Analysis]:
        """One analysis for each utterance, given as a string or as a list of tokens.

        Tokens come back exactly as given. With `trees`, a parser fills in `Analysis.tree`.
        """
        if trees and not self.gives_trees:
            raise DisflError(f"{self.name} gives no trees: use joint or aug")
        texts = [texts] if isinstance(texts, str) else _as_list(texts, "a list of utterances")
        with without_collector():
            return [found for block in _blocks(texts) for found in self._detect_block(block, trees)]

    def stream(self, lag: int | None = None) -> Stream:
        """A decoder for one utterance as it arrives. A word is final once `lag` more have come."""
        return LaggedStream(self.detect, DEFAULT_LAG if lag is None else lag)

    def remembering(self) -> Detector:
        """One with the same results, for a caller that will give it much the same text again."""
        return self

    def _detect_block(self, block: list[list[str]], trees: bool) -> list[Analysis]:
        try:
            speech = block if self.reads_notes else list(map(without_notes, block))
            analyses = self.analyse(speech, trees)
        except TypeError:
            # Checking each token beforehand would slow every call.
            if odd := [token for tokens in block for token in tokens if not isinstance(token, str)]:
                raise DisflError(f"a token must be a string, not {type(odd[0]).__name__}") from None
            raise
        return analyses if self.reads_notes else list(map(with_notes, analyses, block, strict=True))

    @abstractmethod
    def analyse(self, utterances: list[list[str]], trees: bool) -> list[Analysis]: ...


class SpanDetector(Detector):
    """A detector that finds reparanda and gives no tags or trees."""

    reads_notes = True  # as punctuation

    def analyse(self, utterances: list[list[str]], trees: bool) -> list[Analysis]:
        batch = encode(utterances)
        rows, probability = self.find(batch)
        return build_analyses(utterances, batch, assemble(batch, rows), probability)

    @abstractmethod
    def find(self, batch: Batch) -> Found: ...
