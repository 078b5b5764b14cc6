"""Learns the commas and capitals with which `clean` mends a cut, from punctuated transcripts.

python -m disfl.recipes.punctuation earnings-verbatim.zip
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import msgspec

from disfl.formats.files import Collection
from disfl.pipeline.cleaning.punctuation import CONTEXT, MODEL_FILE, Model, Word, features
from disfl.systems import load
from disfl.text.analysis import Analysis
from disfl.text.kinds import PUNCTUATION, WORD
from disfl.text.lexicon import STOPS
from disfl.text.tokens import tokenize

_TERMS = "Learned from Earnings-21 and Earnings-22 (Rev), CC BY-SA 4.0."
_TAGGED_TURNS = 3  # one turn in so many is tagged and learned from, which is enough
_LEAST_COUNT = 12
_MOST_NAMES = 0.1  # of an opener's capitals, the share that may stand in mid-sentence

Gap = tuple[list[Word], list[Word], bool]  # before, after, and whether it has a comma


def _fluent_gaps(analysis: Analysis) -> Iterator[Gap]:
    """The gaps between two words with no disfluency in them, among the fluent tokens."""
    tokens, kinds, markers = analysis.tokens, analysis.kinds, set(analysis.markers or ())
    tags = analysis.plain_tags() or []
    kept: list[int] = []
    for at, label in enumerate(analysis.labels):
        is_fluent = label in ("fluent", "repair") and at not in markers
        is_stray_comma = tokens[at] == "," and kept[-1:] != [at - 1]
        if is_fluent and kinds[at] in WORD + PUNCTUATION and not is_stray_comma:
            kept.append(at)
    words = [Word(tokens[at], tags[at]) for at in kept]
    for left in range(len(kept) - 2):
        has_comma = words[left + 1].text == ","
        right = left + 2 if has_comma else left + 1
        is_unbroken = kept[right] - kept[left] == right - left
        if is_unbroken and kinds[kept[left]] == kinds[kept[right]] == WORD:
            before = words[max(left + 1 - CONTEXT, 0) : left + 1][::-1]
            yield before, words[right : right + CONTEXT], has_comma


def _weights(gaps: Iterable[Gap]) -> dict[str, float]:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    rows, answers = zip(*((features(a, b), comma) for a, b, comma in gaps), strict=True)
    counter = CountVectorizer(analyzer=list, min_df=_LEAST_COUNT)
    fitted = LogisticRegression(alpha=2, fit_intercept=False, solver="newton-cg", tol=1e-6)
    fitted.fit(counter.fit_transform(rows), answers)
    named = zip(counter.get_feature_names_out(), fitted.coef_[0].tolist(), strict=True)
    return {name: round(weight, 1) for name, weight in named if abs(weight) >= 0.2}


def _openers(turns: list[str]) -> frozenset[str]:
    opening: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for turn in turns:
        for before, token in pairwise([".", *tokenize(turn)]):
            if token[0].isupper() and token[1:].islower():
                (opening if before in STOPS else inside)[token.lower()] += 1
    return frozenset(
        word for word, n in opening.items() if n >= _LEAST_COUNT and inside[word] < _MOST_NAMES * n
    )


def _untagged(side: list[Word]) -> list[Word]:
    return [Word(word.text) for word in side]


def train(corpus: Path) -> Model:
    files = Collection(corpus)
    turns = [turn for name in files.ending(".txt") for turn in files.text(name).splitlines()]
    analyses = load("joint").detect(turns[::_TAGGED_TURNS])
    gaps = [gap for analysis in analyses for gap in _fluent_gaps(analysis)]
    without_tags = _weights((_untagged(a), _untagged(b), comma) for a, b, comma in gaps)
    return Model(_TERMS, _weights(gaps), without_tags, _openers(turns))


if __name__ == "__main__":
    encoded = msgspec.json.encode(train(Path(sys.argv[1])), order="deterministic")
    MODEL_FILE.write_bytes(encoded + b"\n")
