"""Analyses that a test writes out itself, so that it depends on no model's weights."""

import re

from disfl.detection.detector import Detector
from disfl.pipeline.cleaning.documents import explain_text
from disfl.pipeline.cleaning.settings import Cleaning
from disfl.text.analysis import Analysis, Repair
from disfl.text.kinds import guess_kinds
from disfl.text.repairs import repair_labels
from disfl.text.tokens import tokenize

_REPAIR = re.compile(r"\{(.*?)\|(.*?)\}")
_MARKER = re.compile(r"\^(\w+)")


def unmarked(marked):
    return re.sub(r"[{|}^]", "", marked)


class Marked(Detector):
    """Finds `{reparandum|interregnum}` and `^markers` in one text, and no repair in any other."""

    name = "marked"
    reads_notes = True
    deletion_threshold = 0.5

    def __init__(self, marked, type="correction", confidence=1.0, tags=None):
        def position(character):
            return len(tokenize(unmarked(marked[:character])))

        self._tokens, self._tags, self._repairs = tokenize(unmarked(marked)), tags, []
        for match in _REPAIR.finditer(marked):
            begin, end, resume = map(position, (match.start(), match.end(1), match.end()))
            spans = (begin, end), (end, resume), (resume, min(resume + 1, len(self._tokens)))
            self._repairs.append(Repair(type, *spans, confidence))
        self._markers = [position(match.start()) for match in _MARKER.finditer(marked)]

    def analyse(self, utterances, trees):
        return [self._analysis(tokens, tokens == self._tokens) for tokens in utterances]

    def _analysis(self, tokens, is_marked):
        repairs = self._repairs if is_marked else []
        return Analysis(
            tokens=tokens,
            labels=repair_labels(guess_kinds(tokens), repairs),
            repairs=repairs,
            tags=self._tags.split() if is_marked and self._tags else None,
            markers=self._markers if is_marked else None,
        )


def explain(marked, cleaning=None, **found):
    return explain_text(unmarked(marked), Marked(marked, **found), cleaning or Cleaning())
