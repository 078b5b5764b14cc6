"""Every system through Python and the command line, beside its peers."""

import sys
from functools import partial

import disfl
from benchmarks import crf
from benchmarks.bench import (
    DISFL,
    SENTENCE,
    Speeds,
    best_seconds,
    on_threads,
    process,
    speed,
    words_in,
)
from disfl.detection.threads import thread_count
from disfl.evaluation.counts import headline
from disfl.report import plots
from disfl.systems import SHIPPED

_SLOW = ("aug", "joint")  # their large input is 200,000 words, and not 2 million
_MOST_MILLISECONDS = {"channel": 0.2, "joint": 10}  # for one sentence


def _sizes(bench, name):
    large = bench.texts(200_000 if name in _SLOW else 2_000_000)
    return [bench.texts(50_000), large, [" ".join(bench.texts(50_000))]]


def _crf_f1(bench):
    tagged = crf.Tagger(bench.crf_model)([" ".join(gold.tokens) for gold in bench.test])
    return headline(
        bench.test, [disfl.Analysis(tokens=t, labels=labels, repairs=[]) for t, labels in tagged]
    )["edited"]


def _through_python(bench):
    """By system: its speeds on 50,000 words, and its F1. Parsers give trees."""
    detectors = {name: disfl.load(name) for name in SHIPPED}
    systems = {name: partial(d.detect, trees=d.gives_trees) for name, d in detectors.items()}
    rows, points = [], {}
    for name, system in (systems | {"CRF": crf.Tagger(bench.crf_model)}).items():
        sizes = _sizes(bench, name)
        usual, large, line = (speed(system, texts) for texts in sizes)
        with on_threads(1):
            usual_on_one, line_on_one = speed(system, sizes[0]), speed(system, sizes[2])
        latency = 1000 * best_seconds(partial(system, [SENTENCE]), 0.5)
        f1 = _crf_f1(bench) if name == "CRF" else bench.f1(detectors[name])
        rows.append([name, f1, f"{latency:.2f}", usual, usual_on_one, large, line])
        points[name] = Speeds(usual, usual_on_one), f1
        if name in _MOST_MILLISECONDS:
            bench.target(f"{name}, one sentence, ms", latency, at_most=_MOST_MILLISECONDS[name])
        if name in ("channel", "rerank"):
            bench.target(f"{name}, one line, all threads / 1", line / line_on_one, at_least=1.2)
        if name != "CRF":
            tenth = speed(system, bench.texts(words_in(sizes[1]) // 10))
            short_line = speed(system, [" ".join(bench.texts(5000))])
            bench.target(f"{name}, time for 10 times the input", 10 * tenth / large, at_most=12)
            bench.target(f"{name}, time for 10 times the line", 10 * short_line / line, at_most=12)
    header = ["system", "edited F1", "one sentence, ms", "50,000 words", "on one thread"]
    bench.table("Python, words a second", [*header, "large", "one line"], rows)
    bench.ratio("channel detect / CRF", points["channel"][0], points["CRF"][0], at_least=14)
    return points


def _through_the_command_line(bench):
    """Returns the speeds of `clean` with joint."""
    commands = {name: [*DISFL, "tag", "--to=jsonl", "--system", name] for name in SHIPPED}
    commands["joint clean"] = [*DISFL, "clean"]
    commands["CRF"] = [sys.executable, crf.__file__, bench.crf_model]

    def measure(command, texts):
        seconds, peak = process(*command, bench.file(texts))
        return round(words_in(texts) / seconds), peak

    rows, speeds, start_ups = [], {}, []
    for name, command in commands.items():
        start_up, _ = process(*command, bench.file([SENTENCE]), runs=3)
        sizes = _sizes(bench, name.split()[0])
        (usual, _), (large, peak), (line, _) = (measure(command, texts) for texts in sizes)
        with on_threads(1):
            speeds[name] = Speeds(large, measure(command, sizes[1])[0])
        start_ups.append(start_up)
        rows.append([name, f"{start_up:.2f}", usual, *speeds[name], line, peak])
    header = ["system", "one sentence, s", "50,000 words", "large", "on one thread", "one line"]
    bench.table("Command line, whole process, words a second", [*header, "peak MB, large"], rows)
    for name, least in (("channel", 7), ("rerank", 2.5), ("fast", 1)):
        bench.ratio(f"{name} tag / CRF script", speeds[name], speeds["CRF"], at_least=least)
    bench.target("one sentence, slowest system, s", max(start_ups), at_most=1.5)
    return speeds["joint clean"]


def _neural_peers(bench, ours, cleaning):
    """Returns their speeds by name."""
    import torch

    from benchmarks import peers

    rows = []

    def measure(name, peer, words):
        texts, speeds = bench.texts(words), []
        for threads in (thread_count(), 1):
            torch.set_num_threads(threads)
            speeds.append(speed(peer, texts))
        rows.append([name, words, *speeds])
        return Speeds(*speeds)

    def tagger(name, encoder, words):
        """At the precision that is the faster here."""
        is_emulated = not torch.cpu.get_capabilities().get("avx512_bf16")
        cases = {
            "bf16": (torch.bfloat16, words // 15 if is_emulated else words),
            "fp32": (torch.float32, words),
        }
        speeds = [
            measure(f"{name} tagger, {precision}", peers.hugging_face_tagger(encoder, dtype), size)
            for precision, (dtype, size) in cases.items()
        ]
        return Speeds(*map(max, *speeds, strict=True))

    settings = disfl.load("aug").settings
    benepar = partial(peers.benepar, tags=settings.tags, labels=settings.labels)
    same_encoder = measure("benepar, MiniLM-L6", benepar(peers.MINILM, 0), 6000)
    paper = measure("benepar, the paper's configuration", benepar(peers.ROBERTA, 8), 3000)
    small = tagger("MiniLM-L6", peers.MINILM, 50_000)
    large = tagger("roberta-base", peers.ROBERTA, 15_000)
    header = ["peer", "words", "words a second", "on one thread"]
    bench.table("Neural peers, in Python", header, rows)
    bench.ratio("aug / benepar, same encoder", ours["aug"][0], same_encoder, at_least=8)
    bench.ratio("joint / benepar, the paper's", ours["joint"][0], paper, at_least=25)
    bench.ratio("joint clean / roberta-base tagger", cleaning, large, at_least=6)
    bench.ratio("fast / MiniLM-L6 tagger", ours["fast"][0], small, at_least=15)
    return {
        "MiniLM-L6 tagger": small,
        "roberta-base tagger": large,
        "benepar, MiniLM-L6": same_encoder,
        "benepar, the paper's": paper,
    }


def run(bench):
    points = _through_python(bench)
    untrained = _neural_peers(bench, points, _through_the_command_line(bench))
    axes = plots.new_axes(
        "words a second, in Python", "edited F1, sentences view (%)", "Accuracy against speed"
    )
    for name, (speeds, f1) in points.items():
        point = speeds.all, f1
        axes.plot(
            *point, "o" if name in SHIPPED else "s", color="C0" if name in SHIPPED else "grey"
        )
        axes.annotate(
            name,
            point,
            xytext=(-6, 6),
            textcoords="offset points",
            ha="right" if name not in SHIPPED else "left",
        )
    for (name, speeds), style in zip(untrained.items(), ("-", "-.", "--", ":"), strict=True):
        axes.axvline(speeds.all, color="grey", linestyle=style, label=f"{name}\n(speed only)")
    axes.set_xscale("log")
    axes.margins(0.12)
    (bench.results / "accuracy-speed.png").write_bytes(plots.as_png(axes))
