"""Checks every output of a command before the work begins, so that a mistake loses nothing."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

from disfl.errors import DisflError
from disfl.formats.registry import SUFFIXES
from disfl.formats.writing import identity, is_standard_output, is_stream, redirected_output

PathLike = str | os.PathLike[str]

_PAGES = (".html", ".htm", ".tex")  # written by disfl, and never read
# Endings that promise a kind of content. Others, such as `.tmp` or `.v2`, promise nothing.
_TELLING_ENDINGS = frozenset(SUFFIXES).union(
    _PAGES,
    """.mrg .ptb .tree .trees .conll .xml .yaml .yml .md .rtf .pdf .doc .odt .xls .xlsm .ods .pptx
    .parquet .feather .sav .dta .rds .rdata .pkl .npy .npz .db .sqlite .png .jpg .jpeg .svg .ass
    .wav .mp3 .mp4 .m4a .flac .zip .gz .bz2 .xz .zst .tar .py""".split(),
)


def telling_ending(path: PathLike | None) -> str | None:
    """The path's ending in lower case, if it says what the file holds."""
    ending = Path(path).suffix.lower() if path else ""
    return ending if ending in _TELLING_ENDINGS else None


def kind_by_ending[Kind](
    path: PathLike | None, kinds: Mapping[str, Kind], content: str
) -> Kind | None:
    """What the ending asks for, or None if it says nothing. One that does not fit is refused."""
    ending = Path(path).suffix.lower() if path else ""
    if ending not in kinds and ending in _TELLING_ENDINGS:
        raise DisflError(f"{path}: the ending does not fit {content}; use {', '.join(kinds)}")
    return kinds.get(ending)


def names_folder(path: PathLike) -> bool:
    """True for a folder that exists, and for `new/`. A `Path` has lost its final slash."""
    return os.path.isdir(path) or os.path.basename(path) in ("", ".", "..")


def real_path(path: PathLike) -> Path:
    return Path(os.path.realpath(path))  # unlike `Path.resolve`, it bears a loop of links


def _check_folder(folder: Path, output: PathLike) -> None:
    nearest = next((p for p in (folder, *folder.parents) if os.path.exists(p)), folder)
    if not os.path.isdir(nearest):
        raise DisflError(f"{output}: cannot be written ({nearest} is not a folder)")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise DisflError(f"{output}: cannot be written (the folder {nearest} is read-only)")


def _check_existing(path: Path, is_input: bool) -> None:
    if not os.path.exists(path):
        raise DisflError(f"{path}: this is a broken link")
    if is_input:
        raise DisflError(f"{path}: this is an input, and inputs are never overwritten")
    if not os.access(path, os.W_OK):
        raise DisflError(f"{path}: this file is read-only")


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike]) -> None:
    """Refuse an output that is an input, a folder or another output, or cannot be written.

    None stands for an output that was not asked for. An input may be a folder of inputs.
    """
    paths = [Path(path) for path in inputs]
    taken = {identity(path) for path in paths} - {None}
    input_folders = [real_path(path) for path in paths if os.path.isdir(path)]
    real_folder = cache(real_path)  # thousands of outputs may share one
    planned: set[Path | None] = set()  # None is standard output
    folders: dict[Path, PathLike] = {}  # each with one of its outputs
    for output in (output for output in outputs if output is not None):
        if is_standard_output(output):
            real = None
            if redirected_output() in taken:
                raise DisflError("standard output goes to an input; send it to another file")
        elif names_folder(output):
            raise DisflError(f"{output}: this is a folder; name a file")
        elif is_stream(output):
            continue
        else:
            path = Path(output)
            real = real_path(path) if os.path.islink(path) else real_folder(path.parent) / path.name
            if os.path.lexists(path):
                is_read = path.suffix not in _PAGES and any(map(real.is_relative_to, input_folders))
                _check_existing(path, is_input=is_read or identity(path) in taken)
            folders.setdefault(real.parent, output)
        if real in planned:
            raise DisflError(f"{output}: two outputs would go here; they need different names")
        planned.add(real)
    for folder, output in folders.items():
        _check_folder(folder, output)
        if not planned.isdisjoint((folder, *folder.parents)):
            raise DisflError(f"{output}: its folder has the name of another output")


def check_replaceable(path: Path, is_earlier_result: Callable[[Path], bool], kind: str) -> None:
    """Refuse to replace a file that holds anything but an earlier result of the same kind."""
    if is_stream(path) or not os.path.isfile(path) or not os.path.getsize(path):
        return
    if not is_earlier_result(path):
        raise DisflError(
            f"{path}: this file is not {kind}; choose another name, or add --force to replace it"
        )
