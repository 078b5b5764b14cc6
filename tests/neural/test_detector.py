import numpy as np
import pytest

import disfl
from disfl.detection.batch import PARTIAL, PAUSE, encode
from disfl.neural import settings as head
from disfl.neural.restarts import Odds, choose_restarts
from disfl.neural.roles import revise_kinds
from disfl.text.trees import parse_trees


@pytest.mark.parametrize(
    ("restart", "interrupted", "expected"),
    [
        ([0, 0.5, 0.1, 0.5, 0, 0], 3, [(1, 4)]),  # it reaches over the pause
        ([0.4, 0.4, 0.1, 0.4, 0, 0], 3, []),  # too long for so little chance
        ([0, 0, 0, 0.4, 0, 0], 3, [(3, 4)]),
        ([0, 0, 0, 0, 0.9, 0.9], 5, []),  # nothing follows
    ],
)
def test_a_longer_restart_must_be_likelier(restart, interrupted, expected):
    batch = encode([["so", "we", "uh", "were", "it", "rained"]])
    odds = Odds(np.array(restart), np.array(restart), np.eye(6)[interrupted])
    assert choose_restarts(batch, odds, np.zeros(6, bool), 0.3, 0.1) == expected


@pytest.mark.parametrize("system", ["aug", "joint"])
def test_long_text_is_windowed_and_never_truncated(system):
    tokens = "we walked to the the old market and bought some bread".split() * 120
    (analysis,) = disfl.load(system).detect([tokens], trees=True)
    assert next(parse_trees(analysis.tree)).words == tokens
    assert analysis.tags.count("DT_RE") >= 118


def test_whole_and_split_clitics_read_alike():
    whole, split = disfl.load("joint").detect(
        [["i", "don't", "i", "don't", "know"], "i do n't i do n't know".split()]
    )
    assert whole.labels == ["reparandum", "reparandum", "repair", "repair", "fluent"]
    assert whole.tags == [tag for tag in split.tags if not tag.startswith("RB")]
    assert whole.clitic_tags == [(1, "RB_RE"), (3, "RB")]
    assert whole.repairs[0].confidence == pytest.approx(split.repairs[0].confidence, abs=0.02)


def test_the_network_decides_what_is_a_filler_and_what_is_cut_off():
    flags = encode([["um", "um", "table", "co", "could", "th-", "don't", ","]]).flags
    scores = np.full((len(flags), head.WORD_OUTPUTS), -5.0)
    scores[[1, 2], head.FILLER] = 5  # "table" is not spelled like one
    scores[[3, 6, 8], head.FRAGMENT] = 5  # nor can half of "don't" or a comma be cut off
    revise_kinds(flags, scores)
    assert np.flatnonzero(flags & PAUSE).tolist() == [1]
    assert np.flatnonzero(flags & PARTIAL).tolist() == [3]


def test_a_words_start_said_again_is_not_a_retrace():
    (analysis,) = disfl.load("joint").detect(["We studied the brain, the brainstem and the spine."])
    assert not analysis.repairs
