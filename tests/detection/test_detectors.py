"""What holds for every shipped system."""

import pickle
import subprocess
import sys
from itertools import combinations

import pytest
import strategies
from hypothesis import given

import disfl
from disfl.corpora.load import SAMPLE, Corpus
from disfl.corpora.markup import units_from_markup
from disfl.detection.detector import SpanDetector
from disfl.formats.outputs import markup
from disfl.systems import SHIPPED
from disfl.text.spelling import split_clitic
from disfl.text.trees import parse_trees

every_system = pytest.mark.parametrize("system", SHIPPED)


@every_system
@given(tokens=strategies.stuttered())
def test_repairs_are_well_formed_and_agree_with_the_labels(system, tokens):
    has_trees = system in ("aug", "joint")
    (analysis,) = disfl.load(system).detect([tokens], trees=has_trees)
    assert analysis.tokens == tokens and len(analysis.labels) == len(tokens)
    covered = {"reparandum": set(), "interregnum": set(), "repair": set()}
    for repair in analysis.repairs:
        (a, b), (c, d), (e, f) = repair.reparandum, repair.interregnum, repair.repair
        assert 0 <= a < b == c <= d == e <= f <= len(tokens)
        assert repair.confidence is None or 0 <= repair.confidence <= 1
        for part, positions in covered.items():
            positions.update(range(*getattr(repair, part)))
    for (a, b), (c, d) in combinations([repair.reparandum for repair in analysis.repairs], 2):
        assert b <= c or a <= c < d <= b
    for at, label in enumerate(analysis.labels):
        assert (label == "reparandum") == (at in covered["reparandum"])
        assert label != "repair" or at in covered["repair"]
        assert label != "filler" or at in covered["interregnum"] or analysis.kinds[at] == "f"
    speech = [token for token, kind in zip(tokens, analysis.kinds, strict=True) if kind not in "se"]
    if has_trees and speech:
        leaves = next(parse_trees(analysis.tree)).words
        assert leaves == [piece for token in speech for piece in split_clitic(token)]


@given(strategies.stuttered())
def test_markup_reads_back_as_the_same_reparanda(tokens):
    tokens = [token for token in tokens if token.isalpha() or token[-2:] in ("h-", ",")]
    (analysis,) = disfl.load("channel").detect([tokens])
    read = [
        r.reparandum
        for unit in units_from_markup([("A", markup(analysis))])
        for r in unit.gold.repairs
    ]
    assert read == [repair.reparandum for repair in analysis.repairs]


@every_system
def test_results_do_not_depend_on_batch_order_or_threads(system, monkeypatch):
    detector = disfl.load(system)
    utterances = [unit.gold.tokens for unit in Corpus(SAMPLE).units("all")]
    alone = [detector.detect([tokens])[0] for tokens in utterances]
    for threads, copies in (("1", 1), ("3", 8 if isinstance(detector, SpanDetector) else 1)):
        monkeypatch.setenv("DISFL_THREADS", threads)
        assert detector.detect(utterances[::-1] * copies) == alone[::-1] * copies


@every_system
def test_odd_input(system):
    detector = disfl.load(system)
    assert detector.detect([]) == []
    odd = [
        [],
        [""],
        ["two words", "\n", "[SEP]", "é" * 5000],
        ["..."],
        ["uh"],
        ["-"] * 300,
    ]
    assert [(a.tokens, len(a.labels)) for a in detector.detect(odd)] == [(t, len(t)) for t in odd]


@pytest.mark.parametrize("system", ["ngram", "joint"])
@pytest.mark.parametrize(
    "odd", [None, float("nan"), b"the the", {"text": "a"}, ["a", None], ["a", ["b"]], "a\ud800"]
)
def test_what_is_not_text_is_refused(system, odd):
    for texts in ([odd], odd):
        with pytest.raises(disfl.DisflError):
            disfl.load(system).detect(texts if odd != ["a", ["b"]] else [odd])


def test_a_network_does_not_see_pauses_and_events():
    noted, plain = disfl.load("joint").detect(
        ["(1.5) I've got the (.) um [laughs] the jar (.)", "I've got the um the jar"]
    )
    assert noted.kinds == "swwwsfewws"
    speech = [at for at, kind in enumerate(noted.kinds) if kind in "wf"]
    assert [(noted.labels[at], noted.tags[at]) for at in speech] == list(
        zip(plain.labels, plain.tags, strict=True)
    )
    assert [(r.reparandum, r.interregnum) for r in noted.repairs] == [((3, 4), (4, 7))]
    assert [at for at, _ in noted.clitic_tags] == [1]


@every_system
def test_detectors_pickle(system):
    detector, texts = disfl.load(system), ["I I went to uh to the sh- shop"]
    assert pickle.loads(pickle.dumps(detector)).detect(texts) == detector.detect(texts)


def test_shipped_systems_need_no_torch():
    code = f"import disfl, sys; [disfl.load(s).detect('a a') for s in {SHIPPED}]"
    code += "; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
