"""disfl finds disfluencies in transcripts of English speech."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from disfl import systems
from disfl.errors import DisflError, IncompleteError
from disfl.text.analysis import Analysis, Repair
from disfl.version import __version__

# These are imported when first used, so that `import disfl` and `disfl --help` stay quick.
_MODULES = {
    "Change": "disfl.pipeline.cleaning.documents",
    "CleanStream": "disfl.pipeline.cleaning.live",
    "Comparison": "disfl.api.comparing",
    "Explanation": "disfl.pipeline.cleaning.documents",
    "clean": "disfl.api.texts",
    "clean_file": "disfl.api.cleaning",
    "clean_stream": "disfl.api.texts",
    "compare": "disfl.api.comparing",
    "explain": "disfl.api.texts",
    "read_corpus": "disfl.api.gold",
    "score": "disfl.api.comparing",
    "stats": "disfl.api.measuring",
    "tag_file": "disfl.api.tagging",
    "write_gold": "disfl.api.gold",
}

if TYPE_CHECKING:
    from disfl.api.cleaning import clean_file
    from disfl.api.comparing import Comparison, compare, score
    from disfl.api.gold import read_corpus, write_gold
    from disfl.api.measuring import stats
    from disfl.api.tagging import tag_file
    from disfl.api.texts import clean, clean_stream, explain
    from disfl.detection.detector import Detector
    from disfl.pipeline.cleaning.documents import Change, Explanation
    from disfl.pipeline.cleaning.live import CleanStream
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'disfl' has no attribute '{name}'")
        return getattr(import_module(_MODULES[name]), name)


__all__ = [
    "Analysis",
    "Change",
    "CleanStream",
    "Comparison",
    "DisflError",
    "Explanation",
    "IncompleteError",
    "Repair",
    "__version__",
    "clean",
    "clean_file",
    "clean_stream",
    "compare",
    "explain",
    "load",
    "read_corpus",
    "score",
    "stats",
    "tag_file",
    "write_gold",
]


def load(name: str | os.PathLike[str] = systems.DEFAULT) -> Detector:
    """A shipped system by name, or the model in a folder."""
    if not isinstance(name, str | os.PathLike):
        raise DisflError(f"a system is a name or a model folder, not {type(name).__name__}")
    return systems.load(name)


def __dir__() -> list[str]:
    return __all__
