import msgspec
import pytest
import strategies
from hypothesis import given

import disfl
from disfl.detection.analyses import build_analyses
from disfl.detection.batch import PARTIAL, PAUSE, encode
from disfl.detection.ngram import exact_repeats
from disfl.detection.repairs import assemble
from disfl.text.flags import FILLER_SPELLING
from disfl.text.kinds import guess_kinds
from disfl.text.tokens import tokenize


@pytest.mark.parametrize(
    "text, kinds",
    [
        ("Ummm, uhhhh errr [UM] urr uum fine", "fpfffffw"),
        ("so (.) (2.5) [long pause] [laughs] (phone rings) ((nods))", "wssseee"),
        ("xxx [inaudible 00:12] (unintelligible)", "xxx"),
        ("th— the m-m-mother wa- water", "cpwccwcw"),
        ("Th-- the, B- but I- we", "cpwpwwcw"),
        ("sta -- the dev -- the", "cpwwpw"),
        ("B- but we went to B- Boston", "cwwwwcw"),
        ("the pre- the pre- pretty one", "wcwcww"),
        ("AND UM WE LEFT", "wfww"),
        ("we mm left in 2020 um we did", "wfwwwfww"),
        ('She said, "Um, no."', "wwppfpwpp"),
    ],
)
def test_kinds(text, kinds):
    assert guess_kinds(tokenize(text)) == kinds


@pytest.mark.parametrize(
    "text",
    [
        "Her type is O- and the tumour is HER2-.",
        "He got a B- but passed, and she is Rh- too.",
        "O- is rare. Grades were A-, A and B+.",
        "Sales were flat pre- COVID and non- GAAP.",
        "low-, mid- and high-risk, 10- to 20-year bonds, pre- and postwar",
        "It holds 100 Ah, and is a few mm wide and 5 um thick.",
        "a few mm",
        "Measure it in mm, please. To err is human.",
        "Dr. Um, who is at UM, works in the ER.",
        "Ask Um about Um's chart.",
        'He kept saying "um" all day. Nice, eh?',
        "Uh huh, mm hmm, uh oh. Did you? Uh uh.",
        "Give 5 mg — the usual dose — of vitamin B — but no more.",
    ],
)
def test_when_in_doubt_a_token_is_a_word(text):
    assert set(guess_kinds(tokenize(text))) <= set("wp")


@given(strategies.stuttered())
def test_the_compiled_guess_is_the_same(tokens):
    assert disfl.load("ngram").detect([tokens])[0].kinds == guess_kinds(tokens)


def test_an_analysis_without_kinds_gets_them():
    line = '{"tokens": ["5", "mm", "uh"], "labels": ["fluent", "fluent", "filler"], "repairs": []}'
    assert msgspec.json.decode(line, type=disfl.Analysis).kinds == "wwf"


def test_kinds_follow_the_flags_that_a_detector_revised():
    tokens = ["co", "could", "um", "go"]
    batch = encode([tokens])
    batch.flags[0] |= PARTIAL
    batch.flags[2] &= ~PAUSE
    (analysis,) = build_analyses([tokens], batch, assemble(batch, exact_repeats(batch)), None)
    assert (analysis.kinds, analysis.labels) == ("cwww", ["reparandum", "repair", *["fluent"] * 2])
    assert batch.flags[2] & FILLER_SPELLING


def test_a_repair_is_found_across_a_pause_or_event_but_not_across_unknown_words():
    texts = ["two cups (.) two cups", "the ((coughs)) the jar", "the xxx the jar"]
    assert [len(a.repairs) for a in disfl.load("ngram").detect(texts)] == [1, 1, 0]
