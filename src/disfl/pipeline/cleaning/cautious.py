"""How far to trust a system that has no threshold of its own, and knows only a repair's shape."""

from disfl.text import lexicon
from disfl.text.analysis import Analysis, Repair
from disfl.text.kinds import FILLED_PAUSE, FRAGMENT, WORD
from disfl.text.spelling import is_number, normalize

_BARRIERS = frozenset(".?!:;+=*/&<>|")
_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "CD", "FW")


class Evidence:
    """What the words in and around one repair say about it."""

    def __init__(self, analysis: Analysis, repair: Repair) -> None:
        self._analysis = analysis
        tokens, kinds = analysis.tokens, analysis.kinds
        (begin, end), resume = repair.reparandum, repair.repair[0]
        self._begin, self._end, self._resume = begin, end, resume
        # The reparandum's whole words, by position.
        self.said = {at: normalize(tokens[at]) for at in range(begin, end) if kinds[at] == WORD}
        self.crosses_barrier = not _BARRIERS.isdisjoint(tokens[begin:resume])
        self.hesitates = FILLED_PAUSE in kinds[begin:resume] or FRAGMENT in kinds[begin:resume]
        self.has_term = lexicon.RESTART_MARK in tokens[begin:resume] or any(
            normalize(token) in lexicon.EDITING_WORDS for token in tokens[end:resume]
        )

    def _opens_sentence(self) -> bool:
        for at in range(self._begin - 1, -1, -1):
            if self._analysis.tokens[at] in lexicon.STOPS:
                break
            if self._analysis.kinds[at] in (WORD, FRAGMENT):
                return False
        return True

    def is_name(self) -> bool:
        """True for "Walla Walla"."""
        tokens, begin = self._analysis.tokens, self._begin
        copies = [*tokens[begin : self._end], tokens[self._resume]]
        if not all(t[:1].isupper() and normalize(t).partition("'")[0] != "i" for t in copies):
            return False
        if not any(map(str.islower, tokens[max(begin - 50, 0) : begin + 50])):  # all in capitals
            return False
        if self._end - begin > 1 or len(tokens[begin]) == 1 or tokens[begin].isupper():
            return True
        word = normalize(tokens[begin])
        return word not in lexicon.LIGHT_WORDS and word not in lexicon.SHORT_WORDS

    def may_be_meant(self) -> bool:
        """True for a repetition that may be emphasis, grammar, a name or a string of digits."""
        said, begin, tags = list(self.said.values()), self._begin, self._analysis.tags
        if all(map(is_number, said)):
            return True
        if self.hesitates:
            return False
        if self.is_name():
            return True
        if len(said) > 1:  # "on and on and on"
            return len(said) == 2 and "and" in said and not lexicon.MEANT_TWICE.isdisjoint(said)
        if said[0] in ("is", "was"):  # "what it is is a trap"
            earlier = self._analysis.tokens[max(begin - 4, 0) : begin]
            return any(normalize(token) in ("what", "all") for token in earlier)
        if said[0] in lexicon.MEANT_WITHOUT_COMMA:
            if self._opens_sentence():
                return False
            if self._resume > self._end:
                return said[0] == "so"
        return said[0] in lexicon.MEANT_TWICE or bool(tags and tags[begin].startswith("JJ"))

    def loses_content(self) -> bool:
        """True if the reparandum has a word that matters and that is not said again."""
        tokens, tags = self._analysis.tokens, self._analysis.tags
        later = list(map(normalize, tokens[self._resume : self._resume + len(self.said) + 5]))
        for at, word in self.said.items():
            if _negates(word):
                matters = not any(map(_negates, later))
            elif word.partition("'")[0] in lexicon.LIGHT_WORDS:
                matters = False
            elif tags:
                matters = tags[at].startswith(_CONTENT_TAGS)
            else:
                matters = len(word) > 3 or is_number(word)
            if matters and word not in later:
                return True
        return False


def _negates(word: str) -> bool:
    return word in lexicon.NEGATIONS or word.endswith("n't")


def is_doubled_name(analysis: Analysis, repair: Repair) -> bool:
    """No system can tell a slip from a name that it never saw, such as "Walla Walla"."""
    if repair.type != "repetition" or not analysis.tokens[repair.reparandum[0]][:1].isupper():
        return False
    evidence = Evidence(analysis, repair)
    return not evidence.hesitates and evidence.is_name()


def allows(analysis: Analysis, repair: Repair) -> bool:
    """Repeats go unless they may be meant. Other repairs need a sign that they were slips."""
    evidence = Evidence(analysis, repair)
    if evidence.crosses_barrier:
        return False
    if repair.type == "repetition":
        return not evidence.may_be_meant()
    if evidence.has_term:
        return True
    return repair.type == "correction" and evidence.hesitates and not evidence.loses_content()
