"""From a system's name, or a model folder, to a detector. Each is imported only when asked for."""

import logging
import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from disfl.errors import DisflError

if TYPE_CHECKING:
    from disfl.detection.detector import Detector

DEFAULT = "joint"
FLOOR = "ngram"
SHIPPED = (FLOOR, "channel", "rerank", "aug", "open", "fast", "joint")
MODELS = Path(__file__).with_name("models")

logger = logging.getLogger(__name__)


def load(name: str | os.PathLike[str] = DEFAULT) -> Detector:
    """A shipped system by name, or the model in a folder."""
    if not isinstance(name, str | os.PathLike):
        raise DisflError(f"a system is a name or a folder, not {type(name).__name__}")
    if isinstance(name, str) and name in SHIPPED:
        if os.path.isfile(Path(name, "model.json")):
            logger.warning(f"using the shipped {name}; write ./{name} for the folder of that name")
        return _shipped(name)
    if os.path.isdir(name):
        return _from_folder(Path(name), str(name))
    if name == "std":
        raise DisflError("std is not shipped: train it with 'disfl train parser --preset std'")
    raise DisflError(f"unknown system '{name}': choose {', '.join(SHIPPED)} or a model folder")


def folder_of(name: str) -> Path:
    return MODELS / name if name in SHIPPED else Path(name)


@cache
def _shipped(name: str) -> Detector:
    if name == FLOOR:
        from disfl.detection.ngram import NgramDetector

        return NgramDetector()
    return _from_folder(MODELS / name, name)


def _from_folder(path: Path, name: str) -> Detector:
    from disfl.detection.store import ModelFolder

    folder = ModelFolder(path)
    match folder.manifest.kind:
        case "channel":
            from disfl.channel.storage import load_channel

            return load_channel(folder, name)
        case "rerank":
            from disfl.channel.rerank.storage import load_reranker

            return load_reranker(folder, name)
        case "parser":
            from disfl.neural.runtime import load_parser

            return load_parser(folder, name)
    raise folder.damaged(f"unknown kind '{folder.manifest.kind}'")
