"""One speaker's counts and rates. report/definitions.py says what each column means."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from disfl.text.analysis import REPEAT_SUFFIX, Analysis
from disfl.text.kinds import FILLED_PAUSE, FRAGMENT, SILENCE, UNINTELLIGIBLE, WORD
from disfl.text.lexicon import STOPS, WORD_TAGS
from disfl.text.repairs import ends_sentence
from disfl.text.spelling import WordCache, normalize

EVENTS = (
    "filled_pauses",
    "fragments",
    "word_repetitions",
    "phrase_repetitions",
    "corrections",
    "restarts",
)
# Their columns follow the tags', because the earlier columns keep their places.
_MORE_EVENTS = ("retraces", "revisions", "part_word_repetitions", "pauses", "unintelligible_words")
RATE = "_per_100_words"
MATTR_WINDOW = 50  # fluent words

Row = dict[str, str | int | float | None]

_COUNTED_KINDS = {
    WORD: "words",
    FILLED_PAUSE: "filled_pauses",
    FRAGMENT: "fragments",
    SILENCE: "pauses",
    UNINTELLIGIBLE: "unintelligible_words",
}
_LENGTH = re.compile(
    r"(?<![\d:.])(?:(\d+):)?(\d*\.\d+|\d+)\.?[ -]?(?:(min)|s|[)\]])", re.IGNORECASE
)
_normalized = WordCache(normalize).__getitem__


def _ratio(count: float, over: float, scale: int = 1) -> float | None:
    return round(scale * count / over, 3) if over else None


def pause_seconds(token: str) -> float:
    """From "(2.5)", "(1:02.5)" or "[pause 3 s]"; 0 for a pause that is not timed."""
    if not (length := _LENGTH.search(token)):
        return 0
    minutes, number, is_in_minutes = length.groups()
    return 60 * float(minutes or 0) + float(number) * (60 if is_in_minutes else 1)


def moving_type_token_ratio(words: Sequence[str], window: int = MATTR_WINDOW) -> float | None:
    """The mean type-token ratio of all the runs of `window` words."""
    if (windows := len(words) - window + 1) < 1:
        return None
    latest: dict[str, int] = {}
    previous = []
    for at, word in enumerate(words):
        previous.append(latest.get(word, -1))
        latest[word] = at
    # A word is a new type in the windows that hold it and begin after its previous use.
    places = np.arange(len(words))
    is_new_in = np.minimum(places, windows - 1) - np.maximum(previous, places - window)
    return _ratio(int(is_new_in.clip(0).sum()), windows * window)


def _part_word_repetitions(tokens: Sequence[str], kinds: str) -> int:
    """The words that follow a fragment of their own beginning. Each counts once, as in CLAN."""
    count, fragment = 0, ""
    for token, kind in zip(tokens, kinds, strict=True):
        if kind == FRAGMENT:
            fragment = _normalized(token).rstrip("-")
        elif fragment and (kind in (WORD, UNINTELLIGIBLE) or token in STOPS):
            if kind == WORD and _normalized(token).startswith(fragment):
                count += 1
            fragment = ""
    return count


@dataclass
class SpeakerMeasures:
    counts: Counter[str] = field(default_factory=Counter)
    tags: Counter[str] = field(default_factory=Counter)
    fluent: list[str] = field(default_factory=list)  # the fluent words, in order
    is_tagged: bool = False
    seconds: float = 0
    paused_seconds: float = 0
    _last_time: tuple[float, float] | None = None

    def add(self, analysis: Analysis) -> None:
        tokens, kinds, counts = analysis.tokens, analysis.kinds, self.counts
        for kind, name in _COUNTED_KINDS.items():
            if kind in kinds:
                counts[name] += kinds.count(kind)
        fluent = self._add_utterances(analysis)
        self.fluent += [_normalized(tokens[at]) for at in fluent]
        if analysis.tags is not None:
            self._add_tags(analysis, fluent)
        if analysis.repairs:
            self._add_repairs(analysis)
        if FRAGMENT in kinds:
            counts["part_word_repetitions"] += _part_word_repetitions(tokens, kinds)
        if SILENCE in kinds:
            pauses = (token for token, kind in zip(tokens, kinds, strict=True) if kind == SILENCE)
            self.paused_seconds += sum(map(pause_seconds, pauses))
        if analysis.times:
            self._add_times(analysis.times, kinds)
        elif analysis.start is not None and analysis.end is not None:
            self._add_times([(analysis.start, analysis.end)], kinds)

    def _add_utterances(self, analysis: Analysis) -> list[int]:
        """Returns the positions of the fluent words."""
        tokens, labels = analysis.tokens, analysis.labels
        fluent: list[int] = []
        earlier, is_clear = 0, True  # `earlier` counts the words before this utterance
        for at, kind in enumerate(analysis.kinds):
            if kind == WORD:
                if labels[at] in ("fluent", "repair"):
                    fluent.append(at)
            elif kind == UNINTELLIGIBLE:
                is_clear = False
            elif tokens[at] in STOPS and ends_sentence(analysis, at):
                self._add_utterance(len(fluent) - earlier, is_clear)
                earlier, is_clear = len(fluent), True
        self._add_utterance(len(fluent) - earlier, is_clear)
        return fluent

    def _add_utterance(self, words: int, is_intelligible: bool) -> None:
        if words:
            self.counts["utterances"] += 1
            if not is_intelligible:
                self.counts.update(unclear_utterances=1, words_of_unclear_utterances=words)

    def _add_tags(self, analysis: Analysis, fluent: list[int]) -> None:
        self.is_tagged = True
        self.tags.update(map((analysis.tags or []).__getitem__, fluent))
        if analysis.clitic_tags:
            hosts = set(fluent)
            self.tags.update(tag for at, tag in analysis.clitic_tags if at in hosts)

    def _add_repairs(self, analysis: Analysis) -> None:
        kinds, counts = analysis.kinds, self.counts
        for repair in analysis.repairs:
            if (
                repair.type in ("correction", "restart")
                and WORD in kinds[slice(*repair.reparandum)]
            ):
                counts[f"{repair.type}s"] += 1
        owners = zip(analysis.innermost_repairs(), kinds, strict=True)
        own_words = Counter(
            owner.reparandum
            for owner, kind in owners
            if owner and kind == WORD and owner.type == "repetition"
        )
        for size in own_words.values():
            counts["word_repetitions" if size == 1 else "phrase_repetitions"] += 1

    def _add_times(self, times: Iterable[tuple[float, float]], kinds: str) -> None:
        self.counts["timed_words"] += kinds.count(WORD)
        for start, end in times:
            if (start, end) != self._last_time:  # the lines of one cue share its times
                self.seconds += max(end - start, 0)
            self._last_time = (start, end)

    def pool(self, other: SpeakerMeasures) -> None:
        """Add what the same person said elsewhere."""
        self.counts.update(other.counts)
        self.tags.update(other.tags)
        self.fluent += other.fluent
        self.is_tagged |= other.is_tagged
        self.seconds += other.seconds
        self.paused_seconds += other.paused_seconds

    def _tag_columns(self) -> Row:
        tags: Counter[str] = Counter()
        for tag, count in self.tags.items():
            tags[tag.removesuffix(REPEAT_SUFFIX)] += count
        nouns, verbs = (
            sum(n for tag, n in tags.items() if tag.startswith(p)) for p in ("NN", "VB")
        )
        by_tag: Row = {"nouns": nouns, "verbs": verbs, "noun_verb_ratio": _ratio(nouns, verbs)}
        by_tag |= {f"tag_{tag}": tags[tag] for tag in WORD_TAGS}
        return by_tag if self.is_tagged else dict.fromkeys(by_tag)

    def row(self) -> Row:
        counts, fluent = self.counts.copy(), len(self.fluent)
        counts["revisions"] = counts["corrections"] + counts["restarts"]
        repetitions = counts["word_repetitions"] + counts["phrase_repetitions"]
        counts["retraces"] = counts["revisions"] + repetitions
        spoken = counts["words"] + counts["filled_pauses"] + counts["fragments"]

        def with_rates(names: Sequence[str]) -> Row:
            rates = {name + RATE: _ratio(counts[name], counts["words"], 100) for name in names}
            return {**{name: counts[name] for name in names}, **rates}

        return {
            "words": counts["words"],
            "fluent_words": fluent,
            "utterances": counts["utterances"],
            **with_rates(EVENTS),
            "type_token_ratio": _ratio(len(set(self.fluent)), fluent),
            "mean_utterance_length": _ratio(fluent, counts["utterances"]),
            "speaking_seconds": round(self.seconds, 3) or None,
            "words_per_minute": _ratio(counts["timed_words"], self.seconds, 60),
            **self._tag_columns(),
            **with_rates(_MORE_EVENTS),
            "pause_seconds": round(self.paused_seconds, 3) or None,
            "maze_words": spoken - fluent,
            "maze_words_percent": _ratio(spoken - fluent, spoken, 100),
            "mattr": moving_type_token_ratio(self.fluent),
            "mean_intelligible_utterance_length": _ratio(
                fluent - counts["words_of_unclear_utterances"],
                counts["utterances"] - counts["unclear_utterances"],
            ),
        }


MEASURES = tuple(SpeakerMeasures().row())
