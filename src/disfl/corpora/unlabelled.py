"""Speech without repair labels: Fisher, ICSI, AMI, SwDA with its markup hidden, plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from disfl.corpora import ami, terms
from disfl.corpora.load import Corpus
from disfl.corpora.splits import ami_split
from disfl.corpora.views import apply_view
from disfl.errors import DisflError
from disfl.formats.files import Collection
from disfl.text.spelling import is_word
from disfl.text.tokens import tokenize

_FISHER_LINE = re.compile(r"^\d+(?:\.\d+)? \d+(?:\.\d+)? [AB]\d*:(.*)", re.MULTILINE)
_ICSI_LINE = re.compile(r"^\w+-\w+_\d+_\d+,([^,\n]*)", re.MULTILINE)
_EARNINGS_CALL = re.compile(r"earnings[^/]*/\d{7}\.txt$")
_ICSI_TERMS = "ICSI Meeting Corpus (International Computer Science Institute). CC BY 4.0."
_EARNINGS_TERMS = "Earnings-21 and Earnings-22 (Rev). CC BY-SA 4.0."
_NOT_SPOKEN = re.compile(r"\[[^\]]*\]|\(\(|\)\)|@\w+@")


def _utterances(text: str, name: str) -> Iterator[list[str]]:
    marked = (_ICSI_LINE if name.endswith(".trans") else _FISHER_LINE).findall(text)
    for line in marked or text.splitlines():
        if marked:  # Fisher spells out "t._v."
            line = re.sub(r"(?<=\b\w)\.(?:_|(?!\S))", " ", _NOT_SPOKEN.sub(" ", line))
        yield tokenize(line)


def bare(tokens: list[str]) -> list[str]:
    """In lower case, without punctuation."""
    return [token.lower() for token in tokens if is_word(token)]


def read_unlabelled(path: Path) -> list[list[str]]:
    """The utterances of `read_verbatim`, bare."""
    return list(filter(None, map(bare, read_verbatim(path))))


def read_verbatim(path: Path) -> list[list[str]]:
    """Utterances as they are written. Dev and test conversations are left out."""
    files = Collection(path)
    if files.ending(".utt.csv"):
        units = apply_view(Corpus(path).markup_units("train"), "turns")
        utterances = [unit.gold.tokens for unit in units]
    elif names := files.ending(".words.xml"):
        names = [name for name in names if ami_split(name) == "train"]
        utterances = [unit.gold.tokens for name in names for unit in ami.read_channel(files, name)]
    elif names := files.ending(".txt", ".trans"):
        utterances = [tokens for name in names for tokens in _utterances(files.text(name), name)]
    else:
        raise DisflError(f"{path}: no .txt, .trans, .words.xml or .utt.csv files")
    return list(filter(None, utterances))


def unlabelled_terms(path: Path) -> str:
    """Whose text it is, where the files show that."""
    files = Collection(path)
    known = {".utt.csv": terms.SWDA, ".words.xml": terms.AMI, ".trans": _ICSI_TERMS}
    # Rev numbers its calls, all but a few.
    if sum(bool(_EARNINGS_CALL.search(name)) for name in files.names) > len(files.names) / 2:
        return _EARNINGS_TERMS
    return next((text for ending, text in known.items() if files.ending(ending)), terms.UNKNOWN)
