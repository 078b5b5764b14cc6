"""Another system as a Python object, or as the name of its class: `package.module:Class`."""

import os
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Protocol, runtime_checkable

from disfl.detection.detector import Detector
from disfl.errors import DisflError
from disfl.evaluation.outside.predictions import Prediction, from_python
from disfl.evaluation.outside.scheme import Scheme
from disfl.text.analysis import Analysis

CLASS_NAME = re.compile(r"[^\W\d][\w.]*:[^\W\d][\w.]*")


@runtime_checkable
class System(Protocol):
    """All that `compare` asks of a system."""

    def detect(self, utterances: list[list[str]], /) -> Iterable[Prediction]:
        """For each list of tokens, a label for each token, or an `Analysis`."""


@contextmanager
def _running(name: str) -> Iterator[None]:
    """What the system prints must not mix with the results, and its faults are named as its own."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except DisflError, MemoryError:
        raise
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        is_import = isinstance(error, ImportError) or frame.filename == pkgutil.__file__
        place = "" if is_import else f" ({frame.filename}, line {frame.lineno})"
        raise DisflError(f"{name}: {type(error).__name__}: {error}{place}") from error


def import_system(name: str) -> object:
    """An object of the named class, made with no arguments."""
    if os.getcwd() not in sys.path:  # an installed command does not look in the current folder
        sys.path.append(os.getcwd())
    with _running(name):
        return pkgutil.resolve_name(name)()


class PluginDetector(Detector):
    """Checks what a system returns, and types its repairs if it does not."""

    def __init__(self, system: object, name: str, scheme: Scheme) -> None:
        if not isinstance(system, System):
            raise DisflError(f"{name}: a system needs a method detect(utterances)")
        self.name, self._system, self._scheme = name, system, scheme

    def analyse(self, utterances: list[list[str]], trees: bool) -> list[Analysis]:
        with _running(self.name):
            # Copies, since the lists may be the gold's own.
            answer = self._system.detect([tokens.copy() for tokens in utterances])
            predictions = list(answer) if isinstance(answer, Iterable) else []
        return from_python(predictions, utterances, self.name, self._scheme)
