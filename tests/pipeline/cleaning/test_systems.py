"""Cleaning from end to end, with the shipped systems."""

import re
from pathlib import Path

import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import disfl
from disfl.pipeline.cleaning.settings import LEVELS
from disfl.text.spelling import is_word
from disfl.text.tokens import tokenize


@pytest.mark.parametrize(
    "said, meant",
    [
        ("The the, um, the water is over- overflowing.", "The water is overflowing."),
        ("the= the gap is 5 mm wide", "the gap is 5 mm wide"),
        ("I-I think th-the t-shirt is so-so.", "I think the t-shirt is so-so."),
        ("Th-the m-m-mother is a-a-absolutely fine.", "The mother is absolutely fine."),
        ("It was th— the sta -- the other one.", "It was the other one."),
        ("Ummm, so [UM] we we, errr, left uhhhh early.", "So we left early."),
        ("There's two cups (.) two cups (laughs).", "There's (.) two cups (laughs)."),
    ],
)
def test_disfluencies_as_they_are_written(said, meant):
    assert disfl.clean(said, "ngram") == meant


@pytest.mark.parametrize("system", ["joint", "fast", "open", "rerank", "channel", "ngram"])
@pytest.mark.parametrize(
    "text",
    [
        "It was very, very good.",
        "She had had enough.",
        "I know that that works.",
        "Call five five five, two two one.",
        "We met in Pago Pago.",
        "I like this.",
        "Do you know him?",
        "Uh-huh.",
        "short- and long-term care",
        "It took a long, long time.",
        "The code is 7 7 1 9.",
        "Duran Duran played there.",
        "Uh huh, and uh oh.",
        "The gap is 5 mm wide, said the ER nurse.",
        "pre- and postoperative pain",
        "No, no, that is wrong.",
        "I saw it. It was red.",
        "He went on and on and on.",
        'He kept saying "um" all day.',
        "What it is is a trap.",
        "We checked the work the workers did.",
        "Set x=5 and y = y + 1, item #1 first.",
        "I came, I saw, I conquered.",
        "We serve the public, the government and the army.",
        "New York, New York is a song.",
        "We studied the brain, the brainstem and the spine.",
        "Blood type is O-, the tumour is HER2- and she got a B-.",
        "That was pre- COVID.",
        "It is rated at 100 Ah and moved a few mm, said Dr. Um.",
    ],
)
def test_what_is_meant_stays(system, text):
    assert disfl.clean(text, system) == text


@given(strategies.texts, st.sampled_from(LEVELS))
def test_clean_only_deletes_words_and_keeps_the_lines(text, level):
    def words(text):
        return [t.upper() for t in tokenize(text) if is_word(t) and t.lower() not in ("a", "an")]

    text = text.replace("\0", "")
    cleaned = disfl.clean(text, "channel", level)
    said = iter(words(text))
    assert all(word in said for word in words(cleaned))
    assert cleaned.count("\n") == text.count("\n")


@pytest.mark.parametrize("system", ["joint", "fast", "open", "rerank", "channel", "ngram"])
def test_dictation_loses_no_sign_grade_or_unit(system):
    """In these model-written lines, only what stands in braces may go."""
    lines = Path(__file__).with_name("dictation.txt").read_text("utf-8").splitlines()
    fact = re.compile(r"(?<!\S)[-.$]+\w+|\b[A-Z][A-Z\d]*[-+](?!\w)|\d%|\bmm\b|\d (?:um|Ah)\b")
    cleaned = disfl.clean([re.sub("[{}]", "", line) for line in lines], system)
    meant = [set(fact.findall(re.sub(r"\{.*?\}", "", line))) for line in lines]
    assert sum(map(len, meant)) > 10
    pairs = zip(meant, cleaned, strict=True)
    assert [text for facts, text in pairs if facts - set(fact.findall(text))] == []
