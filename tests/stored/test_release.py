"""What release 0.1.0 stored opens whole. make_with_release.py made the files."""

import json
from pathlib import Path

import msgspec
import pytest

import disfl

STORED = Path(__file__).with_name("release-0.1.0")
PARSERS = ["parser", "parser-with-word-head"]
MODELS = ["channel", "channel-with-lms", "rerank", *PARSERS]


def stored_lines(name):
    return (STORED / name).read_text(encoding="utf-8").splitlines()


def holds(new, old):
    """True if all of `old` is in `new`, which may have more fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old, strict=True))
    return new == (pytest.approx(old, abs=0.002) if isinstance(old, float) else old)


@pytest.mark.parametrize("model", MODELS)
def test_a_model_gives_the_answers_that_it_gave_then(run, model):
    then = list(map(json.loads, stored_lines(f"{model}.jsonl")))
    assert any(analysis["repairs"] for analysis in then)
    result = run("tag", STORED / "said.txt", "--system", STORED / model, "--offsets")
    now = list(map(json.loads, result.out.splitlines()))
    for new, old in zip(now, then, strict=True):
        assert holds(new, old), (new, old)


@pytest.mark.parametrize("model", PARSERS)
def test_a_parser_gives_the_trees_that_it_gave_then(run, model):
    result = run("tag", STORED / "said.txt", "--system", STORED / model, "--to=tree")
    assert result.out.splitlines() == stored_lines(f"{model}.mrg")


@pytest.mark.parametrize("name", [*MODELS, "gold", "predicted"])
def test_json_lines_lose_no_field(name):
    for line in stored_lines(f"{name}.jsonl"):
        analysis = msgspec.json.decode(line, type=disfl.Analysis)
        assert holds(json.loads(msgspec.json.encode(analysis)), json.loads(line))


def test_json_lines_get_the_scores_that_they_got_then(run):
    result = run("score", STORED / "gold.jsonl", STORED / "predicted.jsonl", "--json")
    now = json.loads(result.out)["systems"]["predicted"]
    then = json.loads((STORED / "scores.json").read_bytes())["systems"]["predicted"]
    assert without_intervals(then) and holds(now, without_intervals(then))


def without_intervals(scores):
    if not isinstance(scores, dict):
        return scores
    return {key: without_intervals(v) for key, v in scores.items() if "interval" not in key}
