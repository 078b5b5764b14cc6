"""A larger network, whose answers a small one learns from."""

import hashlib
import sqlite3
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from disfl.detection.batch import encode
from disfl.neural.detector import ParserDetector
from disfl.neural.settings import WORD_OUTPUTS
from disfl.neural.train.data.example import Example
from disfl.neural.train.restore import restore_network
from disfl.neural.train.torch_runtime import TorchRuntime, in_fastest_precision

LESSONS = "lessons.sqlite"


class Lesson(NamedTuple):
    tags: np.ndarray  # [pieces] indices into the teacher's tags
    words: np.ndarray  # [pieces, WORD_OUTPUTS] the word head's scores


class Teacher:
    """Reads each text once, since it is the slow part, and keeps its answers in a file.

    They are filed under a hash of the text and of `identity`, which names the teacher's weights.
    """

    def __init__(self, detector: ParserDetector, identity: str, folder: Path) -> None:
        self.detector, self.identity, self._path = detector, identity, folder / LESSONS
        folder.mkdir(parents=True, exist_ok=True)
        self._store = sqlite3.connect(self._path, timeout=600)
        self._store.execute("CREATE TABLE IF NOT EXISTS lessons (key BLOB PRIMARY KEY, rows BLOB)")

    def move_to(self, gpu: torch.device) -> None:
        old = self.detector
        network = restore_network(old.name, old.runtime.graphs, old.settings).to(gpu)
        runtime = TorchRuntime(in_fastest_precision(network))
        self.detector = ParserDetector(old.name, runtime, old.tokenizer, old.settings)

    def _key(self, example: Example) -> bytes:
        text = "\n".join([self.identity, *example.tokens])
        return hashlib.blake2b(text.encode(), digest_size=12).digest()

    def lesson(self, example: Example) -> Lesson | None:
        """None until the example has been read."""
        query = "SELECT rows FROM lessons WHERE key = ?"
        if not (found := self._store.execute(query, [self._key(example)]).fetchone()):
            return None
        rows = np.frombuffer(found[0], np.float16).reshape(-1, 1 + WORD_OUTPUTS)
        return Lesson(rows[:, 0].astype(int), rows[:, 1:])

    def unread(self, examples: Iterable[Example]) -> list[Example]:
        return [example for example in examples if example.is_taught and not self.lesson(example)]

    def read(self, examples: Iterable[Example]) -> None:
        if not (unread := {self._key(e): e.tokens for e in self.unread(examples)}):
            return
        utterances = list(unread.values())
        batch = encode(utterances)
        reading = self.detector.read(utterances, batch, with_vectors=False)
        rows = np.column_stack([reading.tags, reading.words]).astype(np.float16)
        packed = (rows[begin:end].tobytes() for begin, end in pairwise(batch.starts))
        with self._store:
            self._store.executemany(
                "INSERT OR IGNORE INTO lessons VALUES (?, ?)", zip(unread, packed, strict=True)
            )

    def forget(self) -> None:
        self._store.close()
        self._path.unlink()
