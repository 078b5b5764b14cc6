"""The shipped models keep their scores. Each floor is less than a point below the measured F1."""

from collections import Counter

import pytest

import disfl
from benchmarks.cleaning import dictation, read_braced
from disfl.corpora.load import SAMPLE, Corpus
from disfl.corpora.views import apply_view
from disfl.evaluation.counts import headline


def shortfalls(system, units, view, floors):
    gold = [unit.gold for unit in apply_view(units, view)]
    scores = headline(gold, disfl.load(system).detect([analysis.tokens for analysis in gold]))
    return {key: scores[key] for key, floor in floors.items() if scores[key] < floor}


@pytest.fixture(scope="module")
def switchboard_dev(data):
    return Corpus(data / "swda.zip").units("dev")


@pytest.mark.parametrize(
    "system, view, floors",
    [
        ("ngram", "sentences", {"edited": 70.4, "repetition": 96.9}),
        ("ngram", "turns", {"edited": 69.3, "repetition": 95.6}),
        ("channel", "sentences", {"edited": 83, "repetition": 97.8}),
        ("channel", "turns", {"edited": 80, "repetition": 96.4, "restart": 25.3}),
        ("rerank", "sentences", {"edited": 86.3, "repetition": 98}),
        ("rerank", "turns", {"edited": 83.5, "repetition": 97, "restart": 39}),
        (
            "aug",
            "turns",
            {"edited": 67, "repetition": 92.2, "restart": 18.6, "tag_accuracy": 94.6},
        ),
        ("open", "turns", {"edited": 80.4, "restart": 18, "tag_accuracy": 92}),
        ("fast", "turns", {"edited": 87.3, "restart": 48.7, "tag_accuracy": 96}),
        ("joint", "turns", {"edited": 87.5, "repetition": 97.5, "restart": 50.1}),
        ("joint", "sentences", {"edited": 91, "tag_accuracy": 96.8}),
    ],
)
def test_on_switchboards_dev_split(switchboard_dev, system, view, floors):
    assert shortfalls(system, switchboard_dev, view, floors) == {}


@pytest.mark.parametrize(
    "system, floors",
    [
        ("ngram", {"edited": 57.3, "repetition": 96.2}),
        ("channel", {"edited": 76.4, "repetition": 96.5, "restart": 20.6}),
        ("rerank", {"edited": 75.4, "repetition": 97.6}),
        ("aug", {"edited": 86.4}),
        ("open", {"edited": 86}),
        ("fast", {"edited": 86.4}),
        ("joint", {"edited": 88.2, "repetition": 99.1}),
    ],
)
def test_on_the_bundled_sample(system, floors):
    assert shortfalls(system, Corpus(SAMPLE).units("all"), "turns", floors) == {}


@pytest.mark.parametrize("system, floor", [("open", 80.3), ("fast", 90.3), ("joint", 90)])
def test_on_ennis_dev_children(data, system, floor):
    units = Corpus(data / "enni.zip").units("dev")
    assert shortfalls(system, units, "turns", {"edited": floor}) == {}


@pytest.mark.parametrize(
    "system, right, harmful", [("open", 663, 9), ("fast", 674, 8), ("joint", 673, 10)]
)
def test_on_the_dev_lines_of_dictation(system, right, harmful):
    verdicts = Counter(verdict for *_, verdict in dictation(read_braced(), system))
    assert verdicts["right"] >= right and verdicts["harmful"] <= harmful


def test_the_channel_marks_few_written_words(data):
    sentences = [unit.tree.words for unit in Corpus(data / "written-trees.zip").units("dev")]
    marked = sum(
        repair.reparandum[1] - repair.reparandum[0]
        for analysis in disfl.load("channel").detect(sentences)
        for repair in analysis.repairs
        if repair.type != "fragment"
    )
    assert marked / sum(map(len, sentences)) < 0.004
