"""What one token's spelling says of it, before its neighbours are asked (see `context`)."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from disfl.errors import DisflError
from disfl.text.lexicon import EVENT_STEMS, FILLED_PAUSE, NUMBER_WORDS, ORDINALS, REPEAT_MARK
from disfl.text.lexicon import SILENCE_STEMS as _SILENT
from disfl.text.lexicon import UNINTELLIGIBLE_STEMS as _UNCLEAR

MAX_TOKEN_LENGTH = 10_000

_STEM = "|".join((*_UNCLEAR, *_SILENT, *EVENT_STEMS))
_PAUSE_LENGTH = r"\.{1,3}|(?:\d+:)?\d*\.\d+|\d+(?:\.\d+)?\ ?s(?:ecs?|econds?)?"
# A transcriber's or recogniser's note is one token, whatever spaces it holds.
NOTE = re.compile(
    rf"""(
    \[[^\[\]\n]{{1,60}}\]
    | \(\([^()\s][^()\n]{{0,80}}\)\)
    | \((?:{_PAUSE_LENGTH})\)
    | \((?:[\w.]{{1,15}}\ ){{0,2}}(?i:{_STEM})[^()\n]{{0,40}}\)
    | <(?i:{_STEM}|unk)[^<>\n]{{0,20}}>
    )""",
    re.VERBOSE,
)
_SILENCE = re.compile(rf"[(\[](?:{_PAUSE_LENGTH})[)\]]|.*\b(?:{'|'.join(_SILENT)}).*")
_UNINTELLIGIBLE = re.compile(rf"xxx+|yyy|<unk>|\W+(?:xxx+|\?+)\W|\W.*(?:{'|'.join(_UNCLEAR)}).*")
NUMERAL = re.compile(r"[-−–+±]?\.?\d")
_CLITIC = re.compile(r"(.*\w)(n't|'(?:s|m|d|re|ve|ll))")
_PLAIN_MARKS = str.maketrans("’ʼ‘‐‑", "'''--")
_CACHE_LIMIT = 300_000


class WordCache[Value](dict[str, Value]):
    """Memoises a function of a word. Faster than `lru_cache` under `map`, and bounded too."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self.compute = compute

    def __missing__(self, word: str) -> Value:
        if not isinstance(word, str):
            raise TypeError(f"a token must be a string, not {type(word).__name__}")
        if len(word) > MAX_TOKEN_LENGTH:
            raise DisflError(f"'{word[:20]}...' runs on for over {MAX_TOKEN_LENGTH:,} characters")
        if not word.isascii() and re.search("[\ud800-\udfff]", word):
            raise DisflError(f"{word[:20]!a} holds half of a surrogate pair, which is not text")
        if len(self) >= _CACHE_LIMIT:
            self.clear()
        value = self[word] = self.compute(word)
        return value


def plain_marks(token: str) -> str:
    """The token with straight apostrophes and hyphens, and composed accents."""
    return token if token.isascii() else unicodedata.normalize("NFC", token).translate(_PLAIN_MARKS)


@lru_cache(maxsize=2**16)
def normalize(token: str) -> str:
    """The form under which two tokens are the same word. "[UM]" is "um"."""
    word = plain_marks(token).lower().removesuffix(REPEAT_MARK) or token
    if word[-1:] == "]" and word[0] == "[" and FILLED_PAUSE.fullmatch(word[1:-1]):
        return word[1:-1]
    return word


def split_clitic(token: str) -> tuple[str, ...]:
    """Treebank pieces of a token: "Don't" gives "Do" and "n't"."""
    plain = plain_marks(token)
    match = "'" in plain and _CLITIC.fullmatch(normalize(plain))
    if not match:
        return (plain,)
    cut = len(plain.removesuffix(REPEAT_MARK)) - len(match[2])
    return plain[:cut], plain[cut:]


def is_filled_pause(token: str) -> bool:
    """True if the token is spelled like "uh" and its kin. It may still be a unit or a name."""
    return FILLED_PAUSE.fullmatch(normalize(token)) is not None


def is_unintelligible(token: str) -> bool:
    """True for "xxx", "[inaudible]" and their kin."""
    is_bare = token.isalpha() and token.islower()
    return (is_bare or is_note(token)) and _UNINTELLIGIBLE.fullmatch(token.lower()) is not None


def is_note(token: str) -> bool:
    """True for a pause, event or remark in brackets."""
    return NOTE.fullmatch(token) is not None and not is_filled_pause(token)


def is_silence(token: str) -> bool:
    """True for "(.)", "(2.5)" and "[long pause]"."""
    return is_note(token) and _SILENCE.fullmatch(token.lower()) is not None


def is_word(token: str) -> bool:
    """False for punctuation, symbols, notes such as "[laughter]", and "xxx"."""
    if token.isalnum():
        return token[:3] not in ("xxx", "yyy") or not is_unintelligible(token)
    return any(map(str.isalnum, token)) and not is_note(token)


def is_number(word: str) -> bool:
    """True for a normalised word such as "five", "5th" or "-.5"."""
    return word in NUMBER_WORDS or word in ORDINALS or NUMERAL.match(word) is not None


def is_partial(token: str) -> bool:
    """True if the token is spelled like a word that is cut off. It may still be a grade."""
    return token.endswith(("-", "‐", "‑")) and is_word(token)
