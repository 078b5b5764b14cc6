"""Says model-written lines as people do, with stumbles, and writes them down in varied styles."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from disfl.neural.train.data.example import Example
from disfl.neural.train.data.marked_text import read_example, read_lines
from disfl.neural.train.data.noise import draw_filler

_PLAIN_WORD = re.compile(r"[A-Za-z][a-z']*|I")
_PUNCTUATION = re.compile(r'[,.?!;:]+(?=["\s\]|}]|$)|"|(?<!\S)[-–—]+(?!\S)')
# Speakers stutter at the small words that open a phrase.
PHRASE_OPENERS = frozenset(
    """i we you he she it they the a an my our your his their this and but if when what can could
    will would should for with from at of on in to by i'm it's we're there's let's""".split()
)


class Speaker:
    """Every step rewrites a line in the markup of `marked_text`."""

    def __init__(self, random: Random, bare_share: float) -> None:
        self._random, self._bare_share = random, bare_share
        self._words = set(re.findall(r"\b[a-z]+\b(?!-)", " ".join(read_lines("choices"))))

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _filler(self) -> str:
        return f"{{{draw_filler(self._random)}}}"

    def _fragments(self, word: str) -> str:
        random = self._random
        cut = word[: random.choices(range(1, 6), (4, 5, 4, 2, 1))[0]][: len(word) - 1]
        times = random.choices((1, 2, 3), (14, 4, 1))[0]
        ending = random.choices(("- ", " ", "-, ", ", ", "— ", " -- "), (6, 8, 1, 1, 2, 2))[0]
        if cut.lower() in self._words:  # without a hyphen, nobody could tell that it is cut off
            ending = "- "
        return f"~{cut}{ending}" * times

    def _stumble(self, words: list[str], at: int) -> None:
        """Adds a filler, a fragment or a stutter before `words[at]`."""
        word, chance = words[at], self._random.random()
        said = words[at : at + self._random.choice((1, 1, 2, 2, 3))]
        follows_mark = at > 0 and not words[at - 1][-1].isalnum()
        if chance < 0.25 and not follows_mark and _PLAIN_WORD.fullmatch(word) and len(word) > 2:
            words[at] = self._fragments(word) + (word if at else word.lower())
        elif chance < 0.28 and len(other := self._random.choice(words)) > 4 and other.isalpha():
            words[at] = f"~{other[: self._random.randint(2, 4)]}- {word}"  # given up for another
        elif chance < 0.6 and (word.lower() in PHRASE_OPENERS or (len(said) > 1 and chance < 0.4)):
            if all(map(_PLAIN_WORD.fullmatch, said)) and len(set(words)) == len(words):
                pause = f"{self._filler()}," if self._happens(0.3) else ""
                comma = "," if pause or self._happens(0.5) else ""
                again = " ".join([word if at or word[0] == "I" else word.lower(), *said[1:]])
                words[at : at + len(said)] = [f"[{' '.join(said)}{comma} | {pause} | {again}]"]
        elif not at:
            opener = word.lower() if word.lower() in PHRASE_OPENERS and word[0] != "I" else word
            words[at] = f"{{{draw_filler(self._random).capitalize()}}}, {opener}"
        elif follows_mark or self._happens(0.75):
            words[at - 1] += "" if follows_mark else ","
            words[at] = f"{self._filler()}, {word}"
        else:
            words[at] = f"{self._filler()} {word}"

    def _stumbling(self, line: str) -> str:
        words = re.findall(r"(?:\[[^\]]*\]|\{[^}]*\}|\S)+", line)
        after_commas = [at for at in range(1, len(words)) if words[at - 1].endswith(",")]
        # A pause after a comma is what makes a list look like a correction.
        places = after_commas if after_commas and self._happens(0.5) else range(len(words))
        self._stumble(words, self._random.choice(places))
        return " ".join(words)

    def _styled(self, line: str) -> str:
        """As typed, or as recognisers write: with few commas, in lower case, or bare."""
        chance = self._random.random()
        if chance < 0.1:
            return re.sub(r",(?!\d)", lambda _: "," if self._happens(0.3) else "", line)
        if chance < 0.1 + self._bare_share:
            line = line.lower().replace("{d ", "{D ")
        return _PUNCTUATION.sub("", line) if 0 < chance - 0.13 < self._bare_share else line

    def _say(self, lines: list[str], lines_at_once: Sequence[int]) -> Iterator[Example]:
        """Uses up the lines. Each utterance takes as many as one choice from `lines_at_once`."""
        while lines:
            said = [lines.pop() for _ in range(min(self._random.choice(lines_at_once), len(lines)))]
            said = [self._stumbling(line) if self._happens(0.5) else line for line in said]
            example = read_example(self._styled(" ".join(said)))
            if example.tokens:
                yield example
