"""A new CHAT file from the analyses of a transcript in another format."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from disfl.formats.chat.changes import PREFIXES, brackets, scopes
from disfl.formats.chat.headers import CODED_NOTICE, speaker_headers
from disfl.formats.document import Document, Speaker
from disfl.text import kinds
from disfl.text.analysis import Analysis
from disfl.text.lexicon import STOPS
from disfl.text.repairs import ends_sentence
from disfl.text.spelling import normalize, plain_marks

_DIGITS = "zero one two three four five six seven eight nine".split()
_RESERVED = re.compile("xxx?|yyy?|www", re.IGNORECASE)


class Spoken(NamedTuple):
    """An analysis, and what its file says of its speaker and its task."""

    analysis: Analysis
    facts: Speaker = Speaker()
    task: str | None = None
    participant: str | None = None


def spoken(document: Document, index: int, analysis: Analysis) -> Spoken:
    """For the analysis that begins at this segment."""
    segment = document.segments[index]
    return Spoken(analysis, document.speaker_of(segment), segment.task, segment.participant)


@dataclass(slots=True)
class _Line:
    code: str
    text: str
    task: str | None
    start: float | None
    end: float | None


def _letters(token: str) -> str:
    """CHAT allows few signs in a word, and no digits."""
    word = re.sub(r"[^\w'-]+", "_", plain_marks(token))
    word = re.sub(r"\d", lambda digit: f"_{_DIGITS[int(digit[0])]}_", word)
    word = re.sub(r"_*-[_-]*|_+", lambda m: "-" if "-" in m[0] else "_", word)
    word = word.strip("_-").lstrip("_-'") or "x"
    return "_".join(word) if _RESERVED.fullmatch(word) else word


@lru_cache(50_000)
def _item(token: str, kind: str) -> str:
    """A token as CHAT writes its kind. Punctuation is left out."""
    if kind == kinds.SILENCE:
        if length := re.search(r"((?:\d+:)?\d*)(\.\d+)|\d+", token):
            return f"({length[1] or 0}{length[2]})" if length[2] else f"({length[0]}.0)"
        return token if re.fullmatch(r"\(\.{1,3}\)", token) else "(.)"
    if kind == kinds.EVENT:
        return f"&={_letters(token)}"
    if kind == kinds.UNINTELLIGIBLE:
        return "xxx"
    if kind == kinds.PUNCTUATION:
        return ""
    return PREFIXES.get(kind, "") + _letters(
        normalize(token) if kind == kinds.FILLED_PAUSE else token
    )


def _sentence_ends(analysis: Analysis) -> Iterator[int]:
    """A stop ends a sentence, unless a repair reaches over it or is all that it would end."""
    has_fluent = has_retrace = False
    for at, (token, label) in enumerate(zip(analysis.tokens, analysis.labels, strict=True)):
        if analysis.kinds[at] == kinds.WORD:
            has_fluent |= label in ("fluent", "repair")
            has_retrace |= label == "reparandum"
        elif token in STOPS and ends_sentence(analysis, at) and (has_fluent or not has_retrace):
            has_fluent = has_retrace = False
            yield at + 1
    yield len(analysis.tokens)


def _main_tiers(analysis: Analysis) -> Iterator[str]:
    tokens, token_kinds = analysis.tokens, analysis.kinds
    opening = defaultdict(list)
    for first, last, repair in scopes(analysis, analysis.repairs):
        opening[first].append((last, repair))
    begin = 0
    for end in _sentence_ends(analysis):
        items = list(map(_item, tokens[begin:end], token_kinds[begin:end], strict=True))
        said = [at for at in range(begin, end) if token_kinds[at] in kinds.SPOKEN]
        for at in said:
            # A comma stays between two fluent words; beside a code, CHAT often forbids it.
            is_plain = token_kinds[at] == kinds.WORD and analysis.labels[at] != "reparandum"
            if is_plain and at < said[-1] and tokens[at + 1] == ",":
                items[at + 1 - begin] = ","
        for first in reversed(said):  # inner repairs first
            for last, repair in reversed(opening.get(first, ())):
                before, after = brackets(repair, last - first > 1, last <= said[-1])
                items[first - begin] = before + items[first - begin]
                items[last - 1 - begin] += after
        if any(items):
            stop = tokens[end - 1] if tokens[end - 1] in (".", "?", "!") else "."
            yield " ".join(filter(None, [*items, stop]))
        begin = end


def _add_bullets(lines: Sequence[_Line]) -> bool:
    """Returns whether there are any. CHAT wants them in order, and no speaker's to overlap.

    The sentences of one segment share its time by their lengths.
    """
    latest_start, latest_ends = -1, defaultdict[str, int](int)
    for (code, start, end), run in groupby(lines, lambda line: (line.code, line.start, line.end)):
        if start is None or end is None:
            continue
        sharing = list(run)
        at, stop = max(round(1000 * start), latest_ends[code]), round(1000 * end)
        left = sum(len(line.text) for line in sharing)
        for line in sharing:
            until = at + (stop - at) * len(line.text) // left
            left -= len(line.text)
            if latest_start <= at < until:
                line.text += f" \x15{at}_{until}\x15"
                latest_start, latest_ends[code] = at, until
            at = until
    return latest_start >= 0


def _new_code(name: str | None, taken: Iterable[str]) -> str:
    code, taken = re.sub(r"[^A-Z0-9]", "", (name or "PAR").upper()), set(taken)
    if 0 < len(code) <= 7 and code[0].isalpha() and code not in taken:
        return code
    return next(
        f"SP{n}" for n in range(len(taken) + 1, 2 * len(taken) + 2) if f"SP{n}" not in taken
    )


def as_chat(utterances: Iterable[Spoken], media: str) -> str:
    codes: dict[tuple[str | None, ...], str] = {}
    speakers: dict[str, tuple[str | None, Speaker]] = {}
    lines = []
    for analysis, facts, task, participant in utterances:
        for text in _main_tiers(analysis):
            if (who := (analysis.conversation, participant, analysis.speaker)) not in codes:
                codes[who] = _new_code(analysis.speaker, speakers)
                speakers[codes[who]] = (analysis.speaker, facts)
            lines.append(_Line(codes[who], text, task, analysis.start, analysis.end))
    written = ["@UTF8", "@Begin", "@Languages:\teng"]
    written += speaker_headers(speakers or {"PAR": (None, Speaker())})
    if _add_bullets(lines):
        written.append(f"@Media:\t{re.sub(r'[^A-Za-z0-9_-]', '_', media)}, audio")
    written.append(f"@Comment:\t{CODED_NOTICE}")
    for task, run in groupby(lines, lambda line: line.task):
        if task:
            written.append(f"@G:\t{' '.join(task.split())}")
        written += [f"*{line.code}:\t{line.text}" for line in run]
    return "\n".join([*written, "@End", ""])
