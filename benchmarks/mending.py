"""Commas and capitals at the cuts: `python -m benchmarks.mending EARNINGS22 dev|test [SYSTEM...]`.

Each call has a verbatim transcript and a transcriber's clean copy. A cut is scored where both of
its neighbours stand side by side in that copy, and both texts agree on whether a sentence ends
there. The first three calls by name are dev.
"""

import csv
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

import disfl
from disfl.formats.files import Collection
from disfl.report.text_table import format_table

_DEV_CALLS = 3


class Word(NamedTuple):
    text: str
    mark: str  # what follows it: ",", "." for the end of a sentence or turn, or nothing


def _call(files, name):
    """An earnings call as text, one speaker's turn a line."""
    rows = csv.DictReader(files.text(name).splitlines(), delimiter="|", quoting=csv.QUOTE_NONE)
    turns = groupby(
        (row for row in rows if not row["token"].startswith("<")), lambda row: row["speaker"]
    )
    return "\n".join(
        " ".join(row["token"] + row["punctuation"] for row in turn) for _, turn in turns
    )


def read_calls(path):
    """Each call's verbatim text and its clean copy, in the order of their names."""
    files = Collection(path)
    names = sorted(name for name in files.ending(".nlp") if "/verbatim" in name)
    return [(_call(files, n), _call(files, n.replace("/verbatim", "/nonverbatim"))) for n in names]


def _words(text):
    words = []
    for line in text.splitlines():
        for chunk in line.split():
            bare = chunk.rstrip(",.?!…;:")
            mark = chunk[len(bare) :][-1:]
            words.append(Word(bare, mark if mark in ("", ",") else "."))
        words[-1:] = [word._replace(mark=".") for word in words[-1:]]
    return words


def _places(words, others):
    """For each of `words` that has a twin in `others`, the twin's position."""
    ours, theirs = ([word.text.lower() for word in side] for side in (words, others))
    blocks = Indel.editops(ours, theirs).as_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}


def scored_cuts(said, cleaned, meant):
    """The two words around each cut, as `clean` wrote them and as the transcriber did."""
    said, cleaned, meant = map(_words, (said, cleaned, meant))
    in_said, in_meant = _places(cleaned, said), _places(cleaned, meant)
    for at in range(len(cleaned) - 1):
        if all(at in places and at + 1 in places for places in (in_said, in_meant)):
            is_cut = in_said[at + 1] > in_said[at] + 1
            if is_cut and in_meant[at + 1] == in_meant[at] + 1:
                ours, theirs = cleaned[at : at + 2], meant[in_meant[at] : in_meant[at] + 2]
                if (ours[0].mark == ".") == (theirs[0].mark == "."):
                    yield ours, theirs


def measure(calls, system):
    counts = Counter()
    for said, meant in calls:
        cleaned = disfl.clean(said, system)
        again = disfl.clean(cleaned, system)
        counts["unstable"] += sum(
            map(str.__ne__, cleaned.splitlines(), again.splitlines(), strict=True)
        )
        for ours, theirs in scored_cuts(said, cleaned, meant):
            counts[ours[0].mark, theirs[0].mark] += 1
            counts["cuts"] += 1
            counts["capitals"] += ours[1].text[:1].isupper() == theirs[1].text[:1].isupper()
    inside = counts["cuts"] - counts[".", "."]
    return [
        system,
        str(inside),
        f"{100 * (counts[',', ','] + counts['', '']) / inside:.1f}",
        str(counts[",", ""]),
        str(counts["", ","]),
        f"{100 * counts['capitals'] / counts['cuts']:.1f}",
        str(counts["unstable"]),
    ]


if __name__ == "__main__":
    path, split, *systems = sys.argv[1:]
    calls = read_calls(Path(path))
    calls = {"dev": calls[:_DEV_CALLS], "test": calls[_DEV_CALLS:]}[split]
    header = ["system", "cuts in a sentence", "commas right", "stray", "missing", "capitals right"]
    header.append("turns that change again")
    print(format_table(header, [measure(calls, system) for system in systems or ["joint"]]))
