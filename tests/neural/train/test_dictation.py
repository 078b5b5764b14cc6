import re
from random import Random

import pytest

from benchmarks.cleaning import in_braces, judge
from disfl.corpora.gold import Unit, gold_analysis
from disfl.neural.train.data.dictation import Dictation
from disfl.neural.train.data.example import Example
from disfl.neural.train.data.marked_text import read_example, read_lines, strip_markup
from disfl.neural.train.data.noise import Noise
from disfl.neural.train.data.talk import Talk
from disfl.text.repairs import Edit

TRAINING = ("choices", "corrections", "lookalikes", "meant", "talk")


def test_the_markup_gives_repairs_and_kinds():
    gold = read_example("~Cu Cut [4 mm, | {um}, sorry, | 5 mm] off.").unit.gold
    assert gold.tokens == "Cu Cut 4 mm , um , sorry , 5 mm off .".split()
    assert gold.kinds == "cwwwpfpwpwwwp"
    correction = gold.repairs[1]
    assert (correction.reparandum, correction.repair) == ((2, 4), (9, 11))


@pytest.mark.parametrize("name", [*TRAINING, "dev"])
def test_every_line_is_well_formed(name):
    slot, aside = r"<[^<>\[\]{}]+>", r"\{[^<>\[\]{}|]+\}"
    for line in read_lines(name):
        plain = re.sub(
            r"\[[^\[\]|]+\|[^\[\]|]*\|[^\[\]|]*\]", "", re.sub(f"{slot}|{aside}", "x", line)
        )
        assert not re.search(r"[\[\]{}<>|]", plain), line


def test_no_dev_line_is_trained_on():
    def said(names):
        lines = (line for name in names for line in read_lines(name))
        return {re.sub(r"\W+", " ", strip_markup(line)[0].lower()).strip() for line in lines}

    assert not said(["dev"]) & said(TRAINING)


def test_talk_is_drawn_with_and_without_its_repair_and_keeps_what_is_meant(monkeypatch):
    line = "We [bought, | {uh}, | rented] a place, {D you know}, there."
    monkeypatch.setattr("disfl.neural.train.data.talk.read_lines", lambda _: [line] * 200)
    golds = [example.unit.gold for example in Talk(Random(0)).draw()]
    labelled = [pair for gold in golds for pair in zip(gold.tokens, gold.labels, strict=True)]
    wrong = [label for token, label in labelled if token == "bought"]
    assert set(wrong) == {"reparandum"}
    assert 100 < len(wrong) < 200
    assert sum(token == "rented" and label != "reparandum" for token, label in labelled) == 200


def test_a_carriers_number_is_corrected_or_listed_and_nothing_else_goes():
    carrier = "Zebras weigh 350 kilograms."
    drawn = Dictation([carrier] * 400, Random(0)).draw()
    golds = [e.unit.gold for e in drawn if len(e.tokens) < 14 and "kilograms" in e.tokens[-3:]]
    golds = [gold for gold in golds if gold.tokens[0].lower() == "zebras"]
    kept = [
        [
            t.lower()
            for t, label in zip(g.tokens, g.labels, strict=True)
            if label[:5] != "fille" and label != "reparandum" and t.isalnum()
        ]
        for g in golds
    ]
    patterns = {re.sub(r"\d+", "9", " ".join(words)) for words in kept}
    assert {"zebras weigh 9 kilograms", "zebras weigh 9 9 9 or 9 kilograms"} <= patterns
    assert any(repair.type == "correction" for gold in golds for repair in gold.repairs)


def test_noise_keeps_the_gold_true():
    common = [[f"w{number}"] * 9 for number in range(300)]
    tokens = "the walrus uh the walrus sle- slept".split()
    noise = Noise([*common, tokens, ["the", "otter"]])
    example = Example(Unit(gold_analysis(tokens, [Edit(0, 2, None), Edit(5, 6, None)])))
    copies = [noise.copy(example, Random(seed), 1).unit.gold for seed in range(300)]
    for gold in copies:
        repeat = gold.repairs[0]
        assert gold.tokens[slice(*repeat.reparandum)] == gold.tokens[slice(*repeat.repair)]
        assert gold.kinds[-2] == "c"
    said = {word for gold in copies for word in gold.tokens}
    assert {"otter", "sle", "um"} <= said and min(len(gold.tokens) for gold in copies) == 6


@pytest.mark.parametrize(
    ("cleaned", "verdict"),
    [("Take three.", "right"), ("Take two, uh, three.", "left"), ("Take two, three.", "harmful")],
)
def test_half_a_correction_is_judged_harmful(cleaned, verdict):
    assert judge(in_braces("{Um}, take [two, | {uh}, | three]."), cleaned) == verdict
