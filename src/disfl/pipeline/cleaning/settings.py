"""What a user can ask of `clean`."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Literal, get_args

from disfl.errors import DisflError
from disfl.text.analysis import Span
from disfl.text.spelling import normalize
from disfl.text.tokens import tokenize

Level = Literal["fillers", "repeats", "default", "markers"]
LEVELS: tuple[Level, ...] = get_args(Level)  # each deletes all that those before it do


class Phrases:
    """A user's words and phrases, to be found whatever their letter case."""

    def __init__(self, name: str, given: str | Iterable[str]) -> None:
        self._by_first_word: dict[str, list[list[str]]] = {}
        is_one = isinstance(given, str | bytes) or not isinstance(given, Iterable)
        for phrase in [given] if is_one else given:
            if not isinstance(phrase, str) or not phrase.strip():
                raise DisflError(f"{name} takes words or phrases, not {phrase!r}")
            words = list(map(normalize, tokenize(phrase)))
            self._by_first_word.setdefault(words[0], []).append(words)

    def find(self, tokens: Sequence[str]) -> Iterator[Span]:
        words = list(map(normalize, tokens)) if self._by_first_word else []
        for at, word in enumerate(words):
            for phrase in self._by_first_word.get(word, ()):
                if words[at : at + len(phrase)] == phrase:
                    yield at, at + len(phrase)


class Cleaning:
    """The settings of one cleaning. A phrase in `keep` stays even if it is in `filler` too."""

    def __init__(
        self,
        level: Level = "default",
        keep: str | Iterable[str] = (),
        filler: str | Iterable[str] = (),
        confidence: float | None = None,
    ) -> None:
        if level not in LEVELS:
            raise DisflError(f"unknown level '{level}': choose {', '.join(LEVELS)}")
        is_share = isinstance(confidence, int | float) and 0 <= confidence <= 1
        if confidence is not None and not is_share:
            raise DisflError(f"confidence must be a number from 0 to 1, not {confidence!r}")
        self.level, self.confidence = level, confidence
        self.is_calibrated = False
        self.keep, self.filler = Phrases("keep", keep), Phrases("filler", filler)

    def with_threshold(self, threshold: float | None) -> Cleaning:
        """These settings for a system with this `Detector.deletion_threshold`."""
        fitted = copy(self)
        fitted.is_calibrated = threshold is not None
        if self.confidence is None:
            fitted.confidence = threshold
        return fitted

    def reaches(self, level: Level) -> bool:
        return LEVELS.index(self.level) >= LEVELS.index(level)
