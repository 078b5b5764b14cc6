import csv
import doctest
import json
import re
from pathlib import Path

import pytest

import disfl
from disfl import DisflError
from disfl.systems import SHIPPED

CODED = """\
Ann: [ we + we ] went [ to Boston + {F uh } to Denver ]
Bob: [ that + that ] is far
Ann: it is very very far
"""


@pytest.fixture
def coded(write):
    return write("coded.txt", CODED)


def rows_of(path, delimiter):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter=delimiter))


def counts(score):
    return score["matched"], score["predicted"], score["gold"]


def test_the_manuals_examples():
    page = (Path(__file__).parents[2] / "docs/comparing.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "comparing.md", None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted and not result.failed


def test_speakers_are_chosen_from_the_gold_and_from_a_file(coded, tmp_path):
    assert counts(disfl.compare([], coded).scores("ngram")) == (2, 3, 4)
    assert counts(disfl.compare([], coded, speakers="ann").scores("ngram")) == (1, 2, 3)
    for speakers in (None, "Ann"):
        disfl.write_gold(coded, tmp_path / "theirs.bio", speakers=speakers)
        comparison = disfl.compare({"theirs": tmp_path / "theirs.bio"}, coded, speakers="Ann")
        assert counts(comparison.scores("theirs")) == (3, 3, 3)
    with pytest.raises(DisflError, match=r"no speaker is called 'Cy' \(the speakers are: Ann, Bob"):
        disfl.read_corpus(coded, speakers=["Ann", "Cy"])


def test_several_corpora_give_one_table(coded, write):
    other = write("other.txt", "[ a + the ] dog\n")
    comparison = disfl.compare([], [coded, other])
    assert "| metric | system | coded.txt | other.txt |\n" in str(comparison)
    assert "| edited | ngram  | 57.1      | 0.0       |\n" in str(comparison)
    assert comparison.summary["corpora"]["coded.txt"] == disfl.compare([], coded).summary | {
        "words_per_second": comparison.summary["corpora"]["coded.txt"]["words_per_second"]
    }
    twin = write("lab/coded.txt", CODED)
    assert list(disfl.compare([], [coded, twin]).summary["corpora"]) == [str(coded), str(twin)]


def test_errors_list_every_disagreement(coded, tmp_path):
    labels = [["B-restart", *["O"] * 7], ["E", "O", "O", "O"], ["O"] * 5]
    disfl.score(coded, labels, errors=tmp_path / "errors.tsv")
    rows = rows_of(tmp_path / "errors.tsv", "\t")
    assert [(r["system"], r["error"], r["type"], r["words"]) for r in rows] == [
        ("predicted", "mistyped", "repetition", "we"),
        ("predicted", "missed", "correction", "to boston"),
        ("ngram", "missed", "correction", "to boston"),
        ("ngram", "spurious", "repetition", "very"),
    ]
    place = [rows[1][key] for key in ("conversation", "utterance", "speaker", "before", "after")]
    assert place == ["coded#1", "1", "Ann", "we we went", "uh to denver"]


def test_the_errors_add_up_to_the_scores():
    comparison = disfl.compare([], view="sentences")
    words = {"missed": 0, "spurious": 0, "mistyped": 0}
    for found in comparison.disagreements:
        words[found.error] += found.end - found.begin
    matched, predicted, gold = counts(comparison.scores("ngram"))
    assert (words["missed"], words["spurious"]) == (gold - matched, predicted - matched)


def test_a_reports_ending_is_honoured(coded, tmp_path):
    systems = {"=a_b&c": disfl.load("ngram")}
    for ending in ("csv", "tex", "json"):
        comparison = disfl.compare(systems, coded, report=tmp_path / f"report.{ending}")
    assert json.loads((tmp_path / "report.json").read_bytes()) == comparison.summary
    rows = {(r["system"], r["metric"]): r for r in rows_of(tmp_path / "report.csv", ",")}
    row = rows["'=a_b&c", "edited"]
    assert (row["f1"], row["f1_low"], row["gold"], row["p_vs_ngram"]) == ("57.14", "", "4", "")
    assert rows["ngram", "filler"]["f1"] == "100.0"
    assert "\n=a\\_b\\&c & edited & 66.7 & 50.0 & 57.1 & " in (tmp_path / "report.tex").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    "outputs, message",
    [
        ({"report": "r.xlsx"}, "does not fit"),
        ({"errors": "e.html"}, "does not fit"),
        ({"report": "r.csv", "errors": "r.csv"}, "two outputs"),
        ({"report": "new/"}, "a folder"),
        ({"errors": "coded.txt"}, "an input"),
        ({"errors": "theirs.tsv"}, "an input"),
    ],
)
def test_outputs_are_checked_before_the_work(coded, write, monkeypatch, outputs, message):
    monkeypatch.chdir(coded.parent)
    write("theirs.tsv", "not read")
    with pytest.raises(DisflError, match=message):
        disfl.compare("theirs.tsv", coded, **outputs)
    assert sorted(path.name for path in coded.parent.iterdir()) == ["coded.txt", "theirs.tsv"]


def test_by_default_every_shipped_system_runs(coded):
    assert tuple(disfl.compare(corpus=coded).summary["systems"]) == SHIPPED


@pytest.mark.parametrize(
    "call",
    [
        lambda: disfl.compare(3),
        lambda: disfl.compare([], []),
        lambda: disfl.compare([], [None]),
        lambda: disfl.compare([], view="words"),
        lambda: disfl.compare([], label_map="a=b"),
        lambda: disfl.compare([]).scores("joint"),
        lambda: disfl.read_corpus(split="held"),
        lambda: disfl.score(None, []),
        lambda: disfl.score(disfl.read_corpus(), None),
    ],
)
def test_a_wrong_argument_is_a_clear_error(call):
    with pytest.raises(DisflError):
        call()
