import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import transformers
from msgspec.structs import replace

import disfl
from disfl.corpora.load import Corpus
from disfl.detection.batch import encode
from disfl.neural.detector import ParserDetector
from disfl.neural.features import COPY_CODES, COPY_COLUMNS, TO_NEXT_ALIKE
from disfl.neural.settings import FILLER
from disfl.neural.train.presets import PRESETS, adapting_preset
from disfl.neural.train.restore import restore_network
from disfl.neural.train.torch_runtime import TorchRuntime
from disfl.recipes.parser import load_speech_model, train_parser

SAID = [f"the {noun} {verb} the cat" for noun in ("dog", "boy") for verb in ("saw", "fed")]


@pytest.fixture(scope="module")
def tagger(encoder, tmp_path_factory):
    """A tiny model that has learned to find a repeated "the", and its preset."""
    folder = tmp_path_factory.mktemp("tagger")
    coded = "".join(f"{line}\n[ the + the ] {line[4:]}\n" for line in SAID * 9)
    (folder / "coded.txt").write_text(coded, encoding="utf-8")
    preset = replace(PRESETS["fast"], encoder=encoder, batch_subwords=120, dictation_draws=0)
    train_parser([Corpus(folder / "coded.txt")], folder / "tiny", "disfl train", preset, steps=100)
    return folder / "tiny", preset


def test_a_student_learns_repairs_that_only_its_teacher_knows(
    run, write, tagger, treebank, tmp_path, monkeypatch
):
    teacher, preset = tagger
    monkeypatch.setitem(PRESETS, "fast", preset)
    plain = write("plain.txt", "".join(f"{line}\nthe {line}\n" for line in SAID * 9))
    taught = ["--teacher", teacher, "--unlabelled", plain, "-o", tmp_path / "student"]
    card = run("train", "parser", "--preset=fast", "--steps=200", "--corpus", treebank, *taught).out
    assert "Its teacher was `tiny`" in card and "Through its teacher: `coded.txt`" in card
    fluent, repeated = disfl.load(tmp_path / "student").detect([SAID[0], f"the {SAID[0]}"])
    assert not fluent.repairs and repeated.labels[:2] == ["reparandum", "repair"]
    left = {path.name for path in (tmp_path / "student").iterdir()}
    assert left == {"README.md", "model.json", "encoder.onnx", "tokenizer.json"}


def test_a_run_goes_on_from_a_finished_model(run, tagger, treebank, tmp_path, monkeypatch):
    start, preset = tagger
    monkeypatch.setitem(PRESETS, "fast", replace(preset, learning_rate=0, head_learning_rate=0))
    command = ["train", "parser", "--from", start, "--steps=2", "--corpus", treebank]
    card = run(*command, "--preset=fast", "--teacher", start, "-o", tmp_path).out
    assert "Its starting point was `tiny`" in card and card.count("disfl train\n") == 1
    assert disfl.load(tmp_path).detect(f"the {SAID[0]}")[0].labels[:2] == ["reparandum", "repair"]
    assert "another --preset" in run(*command, "--preset=joint", "-o", tmp_path / "other").err
    assert "choose a new folder" in run(*command, "--preset=fast", "-o", start).err


def test_a_parser_without_a_word_head_goes_on_too(run, encoder, treebank, tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "std", preset := replace(PRESETS["std"], encoder=encoder))
    command = ["train", "parser", "--preset=std", "--corpus", treebank]
    run(*command, "--steps=30", "-o", first := tmp_path / "first")
    monkeypatch.setitem(PRESETS, "std", replace(preset, learning_rate=0, head_learning_rate=0))
    run(*command, "--steps=1", "--from", first, "-o", second := tmp_path / "second")
    assert disfl.load(first).detect(SAID, trees=True) == disfl.load(second).detect(SAID, trees=True)
    assert "only a neural model" in run(*command, "--from=channel", "-o", tmp_path / "other").err


def test_a_run_goes_on_from_a_model_of_format_1(run, encoder, treebank, tmp_path, monkeypatch):
    start = Path(__file__).parents[2] / "stored/release-0.1.0/parser-with-word-head"
    tokenizer = transformers.BertTokenizer(tokenizer_file=str(start / "tokenizer.json"))
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)
    for part in (tokenizer, transformers.BertModel(config)):
        part.save_pretrained(tmp_path / "same")
    still = {"learning_rate": 0, "head_learning_rate": 0, "hidden_size": 16, "dictation_draws": 0}
    command = ["train", "parser", "--from", start, "--corpus", treebank, "-o", tmp_path / "new"]

    def go_on(encoder):
        monkeypatch.setitem(PRESETS, "joint", replace(PRESETS["joint"], encoder=encoder, **still))
        return run(*command, "--preset=joint", "--steps=1")

    assert "first train it on" in run(*command, "--preset=joint", "--teacher", start).err
    assert "another encoder" in go_on(encoder).err
    assert go_on(str(tmp_path / "same")).status == 0
    restored = load_speech_model(str(tmp_path / "new"))
    network = restore_network("new", restored.runtime.graphs, restored.settings)
    network.copies.weight.data[TO_NEXT_ALIKE * COPY_CODES // COPY_COLUMNS :] = 0  # the new features
    again = ParserDetector("again", TorchRuntime(network), restored.tokenizer, restored.settings)
    said = ["she is is on the way".split()]
    old, new = (model.read(said, encode(said), True) for model in (disfl.load(start), again))
    # Not exactly, since the opener and the closer now have three more codes of zero.
    assert new.words[:, :FILLER] == pytest.approx(old.words, abs=0.4)
    assert new.vectors == pytest.approx(old.vectors, abs=0.4)


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("the boy met [ the girl + the dog ]", "Adapting helped"),
        ("[ the + the ] dog saw the cat", "Adapting did not help"),
    ],
)
def test_adapting_says_whether_it_helped(run, write, tagger, tmp_path, monkeypatch, line, verdict):
    def for_a_tiny_model(design, words):
        return replace(adapting_preset(design, words), head_learning_rate=0.005, dictation_draws=0)

    monkeypatch.setattr("disfl.recipes.adapting.adapting_preset", for_a_tiny_model)
    for name in "abcd":
        write(f"lab/{name}.txt", f"{line}\n{SAID[0]}\n\n" * 6)
    arguments = ["--from", tagger[0], "--corpus", tmp_path / "lab", "--folds=2", "--steps=150"]
    result = run("train", "parser", *arguments, "-o", tmp_path / "adapted")
    assert verdict in result.out and "Through `tiny`: `coded.txt`" in result.out
    (analysis,) = disfl.load(tmp_path / "adapted").detect(re.sub(r"[\[+\]]", "", line))
    assert analysis.repairs


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--preset=joint", "--unlabelled=."], "needs a --teacher"),
        (["--preset=joint", "--teacher=channel"], "choose a model that was"),
        (["--preset=aug", "--teacher=joint"], "needs --preset joint"),
        (["--from=joint", "--markup"], "--from takes only"),
        (["--from=joint", "--preset=joint", "--encoder=other"], "leave out --encoder"),
        (["--from=joint"], "no coded repairs"),
    ],
)
def test_teaching_that_cannot_work_is_refused(run, treebank, tmp_path, options, cause):
    result = run("train", "parser", "--corpus", treebank, "-o", tmp_path, *options)
    assert result.status == 1 and cause in result.err


def test_two_processes_train_and_export_a_model_that_loads(encoder, treebank, tmp_path):
    command = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        "--master-port=29631",
    ]
    command += [
        "-m",
        "disfl",
        "train",
        "parser",
        "--preset=aug",
        "--steps=40",
        f"--encoder={encoder}",
    ]
    done = subprocess.run(
        [*command, f"--corpus={treebank}", "-o", tmp_path],
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("## F1 on dev") == 1
    assert not (tmp_path / "checkpoint.safetensors").exists()
    assert str(treebank.parent) not in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert b"site-packages" not in (tmp_path / "encoder.onnx").read_bytes()
    assert disfl.load(tmp_path).detect(["the dog"])[0].tags[0] == "DT"


def test_the_experiment_runs_on_a_users_own_tags(run, write, encoder, treebank, tmp_path):
    tags = write("tags.txt", "the= DT_RE the DT dog NN\nthe DT cat NN # # the DT boy NN\n")
    arguments = ["--variants=std,aug,speech", "--steps=2", f"--encoder={encoder}", "-o", tmp_path]
    result = run("experiment", "augment", "--corpus", treebank, "--test", tags, *arguments)
    assert "speech: left out" in result.err and "table 7" in result.out
    parsers = json.loads((tmp_path / "augment.json").read_bytes())["parsers"]
    assert [found["speech"]["restart"]["gold"] for found in parsers.values()] == [1, 1]
