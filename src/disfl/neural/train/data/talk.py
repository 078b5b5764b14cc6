"""Model-written conversation with its repairs, for a network that may not read Switchboard."""

import re
from collections.abc import Iterator
from random import Random

from disfl.neural.train.data.example import Example
from disfl.neural.train.data.marked_text import read_lines
from disfl.neural.train.data.speaker import Speaker

_REPAIR = re.compile(r"\[[^|\]]*\|[^|\]]*\| *([^|\]]*)\]")
_ASIDE = re.compile(r"\{[^}]*\},? *")


class Talk(Speaker):
    def __init__(self, random: Random) -> None:
        super().__init__(random, bare_share=0.7)

    def _varied(self, line: str) -> str:
        """Some repairs and asides go, or a network would learn by heart which lines have them."""
        line = _REPAIR.sub(lambda repair: repair[self._happens(0.25)], line)
        return _ASIDE.sub(lambda aside: "" if self._happens(0.2) else aside[0], line)

    def draw(self) -> Iterator[Example]:
        """Each line once, alone or in a turn with others."""
        lines = list(map(self._varied, read_lines("talk")))
        self._random.shuffle(lines)
        return self._say(lines, (1, 1, 1, 2, 3))
