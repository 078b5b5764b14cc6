"""Dictated and typed speech, which no corpus has, drawn afresh from model-written sentences.

Corrections and the lists that look like them are made from the same slots, so that only what tells
them apart can be learned.
"""

import calendar
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from disfl.neural.train.data.example import Example
from disfl.neural.train.data.marked_text import read_lines
from disfl.neural.train.data.speaker import PHRASE_OPENERS, Speaker

_SLOT = re.compile(r"<([^<>]*)>")
_CUE = re.compile(r"\| *([^|\[\]]*[^|\[\] ]) *\|")
_MARKUP = re.compile(r"[\[\]{}<>|~]")
_DASHES = (" —", " --", " -", "...", " –")
_KINDS_OF_VALUE = [
    list(calendar.day_name),
    list(calendar.month_name)[1:4] + list(calendar.month_name)[6:],  # "May" is a verb too
    "two three four five six seven eight nine ten eleven twelve fourteen sixteen".split(),
    "thirteen fifteen seventeen eighteen nineteen twenty thirty forty fifty sixty ninety".split(),
    "first second third fourth fifth sixth".split(),
    "north south east west".split(),
]
_VALUES = {value: kind for kind in _KINDS_OF_VALUE for value in kind}
_VALUE = re.compile(rf"(?<![\w.,:/-])(?:\$?\d+(?:[.,:]\d+)*%?|{'|'.join(_VALUES)})(?![\w/-])")
# The endings after which a cue from a written correction stands alone, as "sorry, the" does not.
_CUE_ENDING = re.compile(
    r"(?:,|\b(?:mean|meant|rather|say|make that|make it|should be|that to|actually|no|sorry))$"
)


def _cues(corrections: Sequence[str]) -> Counter[str]:
    """The short cues that fit any correction, with how often each was written."""
    found = (cue for line in corrections for cue in _CUE.findall(line))
    short = Counter(
        re.sub(r"\bi\b", "I", cue.lower())
        for cue in found
        if len(cue.split()) <= 5 and "{" not in cue and _CUE_ENDING.search(cue.lower())
    )
    return Counter({cue: n for cue, n in short.items() if n > 1})


class Dictation(Speaker):
    """`carriers` are fluent sentences of real text, whose numbers and dates become slots."""

    def __init__(self, carriers: Sequence[str], random: Random) -> None:
        super().__init__(random, bare_share=0.3)
        self._carriers = [line for line in carriers if not _MARKUP.search(line)]
        self._choices, self._corrections = read_lines("choices"), read_lines("corrections")
        self._fluent = read_lines("lookalikes") + read_lines("meant")
        self._cues = _cues(self._corrections)

    def _another_value(self, value: str) -> str:
        random = self._random
        if value in _VALUES:
            return random.choice(_VALUES[value])
        digits = [at for at, sign in enumerate(value) if sign.isdigit()]
        signs = list(value)
        for at in random.sample(digits, random.randint(1, min(len(digits), 2))):
            signs[at] = str(random.randint(1, 9))
        return "".join(signs)

    def _with_other_values(self, line: str) -> str:
        """Equal values stay equal and unequal ones unequal, so the line's markup stays true."""
        others = {value: self._another_value(value) for value in _VALUE.findall(line)}
        if len(set(others.values())) < len(others):
            return line
        return _VALUE.sub(lambda match: others[match[0]], line)

    def _with_slot(self, line: str) -> str:
        if not (values := list(_VALUE.finditer(line))):
            return line
        value = self._random.choice(values)
        choices = dict.fromkeys([value[0], *(self._another_value(value[0]) for _ in range(3))])
        slot = f"<{'|'.join(choices)}>" if len(choices) > 1 else value[0]
        return line[: value.start()] + slot + line[value.end() :]

    def _cue(self, may_be_silent: bool) -> str:
        if may_be_silent and self._happens(0.12):
            return ""
        if self._happens(0.27):
            return f"{self._filler()},"
        (cue,) = self._random.choices(list(self._cues), list(self._cues.values()))
        if self._happens(0.3):
            cue = cue.removesuffix(",") if cue.endswith(",") else f"{cue},"
        if self._happens(0.15):
            return f"{self._filler()}, {cue}"
        return f"{cue} {self._filler()}," if self._happens(0.05) else cue

    def _correction(self, before: list[str], wrong: str, right: str, after: str) -> str:
        """The speaker may go on a little before breaking off, and go back a little to resume."""
        reach = self._random.choices(range(5), (9, 5, 3, 1, 1))[0]
        retraced: list[str] = []
        while len(retraced) < reach and before and before[-1][-1].isalnum():
            retraced.insert(0, before.pop())
        overrun = re.match(r"(?: [\w']+(?![\w'/:-]|[.,]\w)){1,2}", after)
        tail = overrun[0] if overrun and self._happens(0.3) else ""
        first, second = (" ".join([*retraced, said]) + tail for said in (wrong, right))
        if not before and first[0].isupper() and second.split()[0].lower() in PHRASE_OPENERS:
            second = re.sub(r"^(?!I\b).", lambda letter: letter[0].lower(), second)
        cue = self._cue(may_be_silent=len(retraced) > 1 or bool(retraced and tail))
        if cue and self._happens(0.04):
            cue += f" not {wrong},"
        mark = self._random.choice(_DASHES) if self._happens(0.1) else ","
        return " ".join([*before, f"[{first}{mark} | {cue} | {second}]"]) + after[len(tail) :]

    def _list(self, before: list[str], items: list[str], after: str) -> str:
        """Every item is meant, whatever pause comes between."""
        shared = before.pop() + " " if len(before) > 1 and self._happens(0.35) else ""
        *firsts, last = (shared + item for item in items)
        pauses = [f" {self._filler()}," if self._happens(0.4) else "" for _ in items]
        said = firsts[0] + "".join(f",{p} {i}" for p, i in zip(pauses, firsts[1:], strict=False))
        if len(firsts) > 1 and self._happens(0.4):
            said += ","
        joiner = self._random.choice(("and", "or"))
        if pauses[-1] and self._happens(0.5):
            said = f"{said.removesuffix(',')},{pauses[-1]} {joiner}"
        else:
            said += f" {joiner},{pauses[-1]}" if pauses[-1] else f" {joiner}"
        return " ".join([*before, said, last]) + after

    def _filled(self, line: str) -> str:
        """One slot may become a correction or a list, and the others take one of their choices."""

        def pick(text: str) -> str:
            return _SLOT.sub(lambda slot: self._random.choice(slot[1].split("|")), text)

        if not (slots := list(_SLOT.finditer(line))):
            return line
        slot = self._random.choice(slots)
        before, after = pick(line[: slot.start()]), pick(line[slot.end() :])
        items = slot[1].split("|")
        self._random.shuffle(items)
        if before[-1:].strip() or after[:1].isalnum() or not all(items) or self._happens(0.12):
            return before + items[0] + after
        if len(items) > 1 and self._happens(0.72):
            return self._correction(before.split(), items[0], items[1], after)
        return self._list(before.split(), items, after) if len(items) > 1 else pick(line)

    def draw(self, share: float = 1) -> Iterator[Example]:
        """That share of the written lines, and of as many carriers as there are with slots."""
        random = self._random
        carriers = random.sample(self._carriers, min(len(self._carriers), len(self._choices)))
        written = [*self._corrections, *self._fluent]
        lines = [self._with_other_values(line) if self._happens(0.6) else line for line in written]
        lines += map(self._filled, [*self._choices, *map(self._with_slot, carriers)])
        random.shuffle(lines)
        del lines[math.ceil(share * len(lines)) :]
        return self._say(lines, (1, 1, 1, 1, 1, 2))
