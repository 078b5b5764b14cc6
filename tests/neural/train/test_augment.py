from collections import Counter
from dataclasses import fields, replace
from random import Random

import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

from disfl.corpora.treebank import unit_from_tree
from disfl.neural.train.data.augment import FILLERS, Augmenter, Rates
from disfl.neural.train.data.curriculum import Curriculum
from disfl.neural.train.data.material import Material
from disfl.neural.train.data.meant import with_meant_repeat
from disfl.neural.train.data.rates import estimate_rates
from disfl.neural.train.presets import PRESETS
from disfl.text.trees import parse_trees

TREE = next(
    parse_trees(
        "(S (DT The) (JJ tall) (NN captain) (VBZ is) (IN on) (DT an) (JJ old) (NN ox) (. .))"
    )
)
NOTHING = Rates(**{f.name: 0 for f in fields(Rates) if not f.name.endswith("lengths")})
DRAWS = 6000


def drawn(*names):
    """Many copies of the tree, under just these of the paper's rates."""
    rates = replace(NOTHING, **{name: getattr(Rates(), name) for name in names})
    return list(Augmenter(rates, 0).corpus([TREE] * DRAWS))


def shares(items):
    counts = Counter(items)
    return {key: pytest.approx(count / counts.total(), abs=0.035) for key, count in counts.items()}


def nodes(trees, label):
    return [
        tree.words[begin:end] for tree in trees for begin, end, name in tree.spans if name == label
    ]


def test_vbz_rate():
    assert shares(tree.words[3] for tree in drawn("vbz")) == {"is": 0.5, "'s": 0.5}


def test_any_word_may_be_repeated_though_no_constituent_begins_at_it():
    rates = replace(NOTHING, word_repetition=0.1, repetition_lengths=(1,))
    repeated = nodes(Augmenter(rates, 0).corpus([TREE] * DRAWS), "EDITED_REP")
    assert len(repeated) / (8 * DRAWS) == pytest.approx(0.1, abs=0.005)
    assert shares(word for (word,) in repeated) == dict.fromkeys(TREE.words[:-1], 1 / 8)


def test_filler_rate():
    fillers = [w for tree in drawn("filler") for w, t in zip(*tree[:2], strict=True) if t == "UH"]
    assert len(fillers) / (8 * DRAWS) == pytest.approx(0.1, abs=0.005)
    assert shares(fillers) == dict.fromkeys(FILLERS, 0.25)


def test_partial_rate_and_lengths():
    cuts = {}
    for tree in drawn("partial"):
        for at in (at for at, tag in enumerate(tree.tags) if tag == "PT"):
            cuts.setdefault(tree.words[at + 1], []).append(tree.words[at])
    assert set(cuts) == {"The", "tall", "captain", "old"}
    assert sum(map(len, cuts.values())) / (4 * DRAWS) == pytest.approx(0.2, abs=0.01)
    assert shares(cuts["old"]) == {"ol-": 1}
    assert shares(cuts["tall"]) == {"ta-": 0.5, "tal-": 0.5}
    assert shares(cuts["captain"]) == {"ca-": 0.3, "cap-": 0.3, "capt-": 0.4}


def test_repetition_rate_lengths_and_marks():
    repeats = nodes(drawn("repetition", "repeat_mark", "repeat_comma"), "EDITED_REP")
    assert len(repeats) / DRAWS == pytest.approx(0.3, abs=0.02)
    words = [[word for word in repeat if word != ","] for repeat in repeats]
    assert shares(map(len, words)) == {1: 1 / 3, 2: 1 / 3, 3: 1 / 3}
    assert shares(word.endswith("=") for said in words for word in said) == {True: 0.7, False: 0.3}
    assert sum(r.count(",") for r in repeats) / sum(map(len, words)) == pytest.approx(0.2, abs=0.02)


def test_combine_and_restart_rates():
    trees = drawn("combine_two", "combine_three", "restart_two", "restart_three", "restart_mark")
    kinds = Counter(
        (tree.words.count("captain"), bool(nodes([tree], "EDITED_RES"))) for tree in trees
    )
    expected = {
        (1, False): 0.65,
        (2, False): 0.2,
        (3, False): 0.1,
        (2, True): 0.02,
        (3, True): 0.03,
    }
    assert {kind: n / len(trees) for kind, n in kinds.items()} == pytest.approx(
        expected, rel=0.25, abs=0.002
    )
    assert sum(size * n for (size, _), n in kinds.items()) == DRAWS


def test_restart_lengths_and_mark():
    augmenter = Augmenter(Rates(), 0)
    restarts = nodes([augmenter.restart([TREE, TREE]) for _ in range(DRAWS)], "EDITED_RES")
    assert shares(words[-1] == "#" for words in restarts) == {True: 0.5, False: 0.5}
    assert shares(len(words) - words.count("#") for words in restarts) == dict.fromkeys(
        (3, 4, 5, 6), 0.25
    )


def test_combine_mends_capitals_and_stops():
    words = Augmenter(Rates(), 0).combine([TREE, TREE]).words
    assert words == [*TREE.words[:-1], "and", "the", *TREE.words[1:]]


@given(strategies.trees, st.integers())
def test_augmented_trees_are_valid_and_hold_the_original_words(tree, seed):
    rates = Rates(vbz=0, correction=0.3, interregnum=0.5, marker=0.2)
    (augmented,) = Augmenter(rates, seed).corpus([tree])
    assert next(parse_trees(augmented.bracketed())) == augmented
    added = {
        at
        for b, e, label in augmented.spans
        if label.startswith(("EDITED", "PRN"))
        for at in range(b, e)
    }
    kept = [
        at not in added and tag not in ("PT", "UH", ",", "CC")
        for at, tag in enumerate(augmented.tags)
    ]
    assert augmented.keep(kept) == tree


def test_each_epoch_is_drawn_afresh_from_the_seed():
    curriculum = Curriculum(Material([TREE] * 30), PRESETS["aug"])
    assert curriculum.epoch(0) == curriculum.epoch(0) != curriculum.epoch(1)
    assert {"." in example.tokens for example in curriculum.epoch(0)} == {True, False}


def test_estimated_rates_recover_the_true_ones():
    trees = Augmenter(replace(NOTHING, vbz=0.7, filler=0.05), 0).corpus([TREE] * 2000)
    rates = estimate_rates(list(map(unit_from_tree, trees)))
    # One of the four fillers is "mhm", which in real speech is an answer and not a pause.
    assert (rates.vbz, rates.filler, rates.repetition) == pytest.approx((0.7, 0.0375, 0), rel=0.1)


def test_meant_repeats_are_not_edited():
    tree = next(parse_trees("(S (NP (PRP She)) (VP (VBD had) (NP (NN tea))))"))
    assert with_meant_repeat(tree, Random(0)).bracketed() == (
        "(TOP (S (NP (PRP She)) (VP (VBD had) (VBN had) (NP (NN tea)))))"
    )
