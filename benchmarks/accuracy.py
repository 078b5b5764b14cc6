"""Accuracy beyond `disfl compare`: `python -m benchmarks.accuracy FOLDER [SYSTEM...]`.

The folder holds swda.zip, ami.zip, disfl-qa.zip, written-trees.zip and earnings22.zip.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

import disfl
from benchmarks.mending import read_calls
from disfl.channel.train.labelled import Lexicon
from disfl.channel.train.reranker import describe_gold
from disfl.corpora.disflqa import deletion_mends, read_pairs, spoken_words
from disfl.corpora.gold import scored_mask
from disfl.corpora.load import Corpus
from disfl.corpora.views import apply_view
from disfl.detection.repairs import BEGIN, END, RESTART, TYPE
from disfl.evaluation.counts import headline
from disfl.formats.files import Collection
from disfl.neural.train.data.material import gather
from disfl.pipeline.cleaning.settings import LEVELS
from disfl.report.text_table import format_table
from disfl.systems import SHIPPED
from disfl.text.spelling import is_word


def _gold(path, view):
    return [unit.gold for unit in apply_view(Corpus(path).units("test"), view)]


def _detect(system, gold):
    return disfl.load(system).detect([analysis.tokens for analysis in gold])


def _calls(folder):
    """Each call's verbatim text, and the words of its clean copy."""
    return [(said, spoken_words(meant)) for said, meant in read_calls(folder / "earnings22.zip")]


def _closed(calls, distance_after):
    """How much of the word edit distance to the clean copies is closed, in percent."""
    before = sum(Levenshtein.distance(spoken_words(said), meant) for said, meant in calls)
    return 100 * (1 - sum(distance_after(*call) for call in calls) / before)


def earnings(calls, system):
    def distance(said, meant, level):
        return Levenshtein.distance(spoken_words(disfl.clean(said, system, level)), meant)

    return [_closed(calls, partial(distance, level=level)) for level in LEVELS]


def earnings_ceiling(calls):
    """The most that deleting can close: it cannot supply the words that only a clean copy has."""
    return _closed(
        calls, lambda said, meant: len(meant) - LCSseq.similarity(spoken_words(said), meant)
    )


def disfl_qa(folder, system):
    files = Collection(folder / "disfl-qa.zip")
    pairs = list(filter(deletion_mends, read_pairs(files.read(files.ending("dev.json")[0]), "dev")))
    cleaned = disfl.clean("\n".join(pair.disfluent for pair in pairs), system).split("\n")
    return 100 * float(
        np.mean(
            [
                spoken_words(c) == spoken_words(p.original)
                for c, p in zip(cleaned, pairs, strict=True)
            ]
        )
    )


def written(folder, system):
    trees = gather([Corpus(folder / "written-trees.zip")], "test").written
    analyses = disfl.load(system).detect([tree.words for tree in trees])
    labels = [
        label
        for a in analyses
        for token, label in zip(a.tokens, a.labels, strict=True)
        if is_word(token)
    ]
    return f"{100 * np.mean([label in ('reparandum', 'filler') for label in labels]):.3f}"


def calibration(gold, system):
    """By confidence: the mean confidence, and the share of those words that the gold edits."""
    rows = [
        (repair.confidence, label == "reparandum")
        for truth, guess in zip(gold, _detect(system, gold), strict=True)
        for repair, label, scored in zip(
            guess.innermost_repairs(),
            truth.labels,
            scored_mask(truth.tokens, truth.tags),
            strict=True,
        )
        if repair and scored
    ]
    confidence, is_right = np.array(rows).T
    bins = np.digitize(confidence, (0.5, 0.7, 0.9))
    return [
        f"{100 * confidence[bins == b].mean():.0f} / {100 * is_right[bins == b].mean():.0f}"
        for b in range(4)
    ]


def oracle(gold):
    """The F1 of a reranker that takes just those candidates that are exactly a gold reparandum."""
    text = Lexicon().read(gold)
    described = list(describe_gold(disfl.load("rerank").sources, text))
    rows, answers = (
        np.concatenate([found.rows for found, _ in described]),
        np.concatenate([a for _, a in described]),
    )
    words = [(edits[:, END] - edits[:, BEGIN]).sum() for edits in (rows[answers >= 0], text.edits)]
    restarts = np.sum(answers == 1), np.sum(text.edits[:, TYPE] == RESTART)
    return [
        len(rows) / len(text.text),
        *(200 * float(found / (found + wanted)) for found, wanted in (words, restarts)),
    ]


def main(folder, systems):
    calls = _calls(folder)
    meetings = {view: _gold(folder / "ami.zip", view) for view in ("turns", "verbatim")}
    rows = [
        [
            system,
            *(headline(gold, _detect(system, gold))["edited"] for gold in meetings.values()),
            disfl_qa(folder, system),
            written(folder, system),
            *earnings(calls, system),
        ]
        for system in systems
    ]
    print(
        format_table(
            [
                "system",
                "AMI, turns",
                "AMI, verbatim",
                "Disfl-QA",
                "written",
                *(f"earnings, {v}" for v in LEVELS),
            ],
            rows,
        )
    )
    print(f"No deletions can close more than {earnings_ceiling(calls):.1f}% on the calls.\n")
    views = {view: _gold(folder / "swda.zip", view) for view in ("sentences", "turns")}
    confident = [
        [system, *calibration(views["turns"], system)]
        for system in systems
        if system in ("rerank", "open", "fast", "joint")
    ]
    print(
        format_table(
            ["confidence / right", "under 0.5", "0.5-0.7", "0.7-0.9", "over 0.9"], confident
        )
    )
    print(
        format_table(
            ["rerank's oracle", "candidates a word", "word F1", "restart F1"],
            [[v, *oracle(g)] for v, g in views.items()],
        )
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or SHIPPED)
