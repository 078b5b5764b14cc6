"""Every command reads the saved file exactly as the reviewer left it."""

import json
import random

import msgspec
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import disfl
from disfl.text.analysis import Analysis
from disfl.text.repairs import repair_labels

CHAT = """@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tCHI Target_Child
@ID:\teng|lab|CHI|5;02.|female|SLI||Target_Child|||\n@G:\tstory
*CHI:\tthe the dog &-um ran . \x151000_2500\x15\n@End\n"""
CUES = "1\n00:00:01,000 --> 00:00:02,000\nso we\n\n2\n00:00:04,000 --> 00:00:05,500\nwe left.\n"


def reject_all(page):
    Select(page.find("#order")).select_by_value("reading")
    page.click("Next")
    page.press(Keys.DELETE * len(page.marks()))
    assert page.marks() == []


def test_no_removed_mark_comes_back(page, write, run):
    said = "Um, the the b- boy, uh, left."
    page.open(write("a.txt", said))
    reject_all(page)
    saved = page.save()
    assert page.agrees_with_stats(saved) and page.counts()[0]["fluent_words"] == 7
    assert json.loads(run("clean", saved, "--system=ngram").out)["text"] == said
    chat = run("tag", saved, "--to=chat", "--system=ngram").out
    assert "*PAR:\tUm , the the b boy , uh , left ." in chat
    (gold,) = disfl.read_corpus(saved, split="all")
    assert set(gold.labels) == {"fluent"} and not gold.repairs
    page.open(saved)
    assert page.marks() == [] and page.text(".row p") == said


def test_what_the_files_said_survives_two_saves(page, write, run, tmp_path):
    write("in/child.cha", CHAT), write("in/talk.srt", CUES)
    write("in/ids.jsonl", '{"id": 12345678901234567891, "text": "a a b", "participant": "P7"}\n')
    page.open(tmp_path / "in")
    page.open(page.save())
    saved = page.save()

    def measures(inputs):
        rows = disfl.stats(inputs, system="ngram")
        return [{k: v for k, v in row.items() if v not in ("coded", "detected")} for row in rows]

    assert measures(saved) == measures(tmp_path / "in")
    assert [row["speaking_seconds"] for row in measures(saved)] == [1.5, None, 2.5]
    second = json.loads(saved.read_text("utf-8").splitlines()[1])
    assert (second["id"], second["participant"]) == (12345678901234567891, "P7")
    chat = run("tag", saved, "--to=chat", "--system=ngram", "--speaker=Target_Child").out
    assert "|CHI|5;02.|female|SLI|" in chat and "@G:\tstory" in chat
    assert "the [/] the dog &-um ran . \x151000_2500\x15" in chat


def test_a_model_is_adapted_to_a_saved_file(page, write, run, tmp_path):
    page.open([write("a.txt", "PAR: The the dog ran.\n"), write("b.txt", "PAR: A a cat sat.\n")])
    command = ["train", "parser", "--from=fast", "--steps=2", "--corpus", page.save()]
    assert "in 2 folds" in run(*command, "-o", tmp_path / "lab").out
    assert disfl.clean("The the dog ran.", tmp_path / "lab") == "The dog ran."


def test_speakers_of_different_transcripts_stay_apart_in_chat(page, write, run):
    page.open([write("a.txt", "PAR: The dog ran.\n"), write("b.txt", "PAR: The cat sat.\n")])
    chat = run("tag", page.save(), "--to=chat", "--system=ngram").out
    assert "*PAR:\tThe dog ran ." in chat and "*SP2:\tThe cat sat ." in chat


def test_the_counts_equal_those_of_stats_after_random_edits(page, write):
    chance = random.Random(0)
    words = "the the dog dog a I mean um uh b- wa- , . (.) xxx [laughs] ran well".split()
    lines = (f"S{n % 12}: so " + " ".join(chance.choices(words, k=12)) for n in range(36))
    page.open(write("a.txt", "\n".join(lines)))
    at_first = page.counts()
    keys = [*"112233456asdfnp ", "Enter", "Delete", "ArrowDown", *["ArrowRight"] * 6]
    # One call for all the keys, since the driver takes milliseconds for each.
    script = """for (const key of arguments[0])
        document.body.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, ...key}))"""
    for _ in range(2):
        presses = [
            {"key": "z", "ctrlKey": True}
            if chance.random() < 0.05
            else {"key": chance.choice(keys), "shiftKey": chance.random() < 0.5}
            for _ in range(400)
        ]
        page.browser.execute_script(script, presses)
        counts, saved = page.counts(), page.save()
        assert counts != at_first and page.agrees_with_stats(saved)
        for gold in msgspec.json.Decoder(Analysis).decode_lines(saved.read_bytes()):
            assert gold.labels == repair_labels(gold.kinds, gold.repairs)
        page.open(saved)
        assert page.counts() == counts
