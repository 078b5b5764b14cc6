"""Live labels and live cleaning: accuracy against the lag, and the time that each word takes."""

import time

import numpy as np

import disfl
from disfl.detection.stream import DEFAULT_LAG
from disfl.evaluation.counts import headline
from disfl.evaluation.incremental import incremental_scores

HEADLINE_SYSTEM = "fast"
# How many words of one unbroken utterance each system is timed on.
TIMED_WORDS = {"ngram": 50_000, "channel": 50_000, "rerank": 50_000, "fast": 20_000, "joint": 3000}
_LAGS = (2, 4, DEFAULT_LAG, 16)
_WARM_UP = "um we we saw a uh th- elephant i mean a horse in the field".split()


def milliseconds(start, words):
    """The thread's own time for each word, which other work on the machine does not add to."""
    list(map(start().feed, _WARM_UP))
    stream, times = start(), np.empty(len(words))
    for at, word in enumerate(words):
        started = time.thread_time()
        stream.feed(word)
        times[at] = 1000 * (time.thread_time() - started)
    return times


def _times(bench):
    rows = []
    for name, size in TIMED_WORDS.items():
        detector, words = disfl.load(name), " ".join(bench.texts(size)).split()
        for what, start in {
            "labels": lambda detector=detector: detector.stream(DEFAULT_LAG),
            "cleaned text": lambda detector=detector: disfl.clean_stream(detector),
        }.items():
            times = milliseconds(start, words)
            first, *_, last = np.array_split(times, 10)
            figures = (np.median(first), np.median(last), np.percentile(times, 99))
            rows.append([name, what, len(words), *(f"{ms:.3f}" for ms in figures)])
            if name == HEADLINE_SYSTEM:
                bench.target(f"{name}, live {what}, 99th percentile, ms", figures[-1], at_most=1)
    header = ["system", "result", "words", "median of the first tenth, ms", "of the last, ms"]
    bench.table("Live, in one unbroken utterance", [*header, "99th percentile, ms"], rows)


def _accuracy(bench):
    detector, gold = disfl.load(HEADLINE_SYSTEM), bench.gold("test", "turns")
    batch = headline(gold, detector.detect([truth.tokens for truth in gold]))
    live = {lag: incremental_scores(gold, lambda lag=lag: detector.stream(lag)) for lag in _LAGS}
    keys = ("edited", "restart", "time_to_detection", "edit_overhead")
    bench.table(
        f"{HEADLINE_SYSTEM} against the lag, turns view",
        ["lag", "edited F1", "restart F1", "time to detection", "edit overhead, %"],
        [
            [lag, *(row.get(key, "") for key in keys)]
            for lag, row in (live | {"batch": batch}).items()
        ],
    )
    loss = batch["edited"] - live[DEFAULT_LAG]["edited"]
    bench.target(f"{HEADLINE_SYSTEM}, edited F1 lost at a lag of {DEFAULT_LAG}", loss, at_most=1)


def run(bench):
    _times(bench)
    _accuracy(bench)
