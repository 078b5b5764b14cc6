"""Model folders: `model.json`, arrays beside it, and a card. docs/model-format.md has the rest."""

import hashlib
import io
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from disfl.errors import DisflError
from disfl.formats.writing import write_whole

FORMAT_VERSION = 2  # the newest that can be read
MANIFEST = "model.json"
CARD = "README.md"


class Manifest(msgspec.Struct):
    format_version: int
    kind: str
    settings: dict[str, Any]
    sha256: dict[str, str]


class _Version(msgspec.Struct):
    format_version: int


class ModelFolder:
    """A model on disk. Each file is checked against its checksum as it is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            data = (path / MANIFEST).read_bytes()
            version = msgspec.json.decode(data, type=_Version).format_version
            if version > FORMAT_VERSION:
                raise DisflError(
                    f"{path}: the model has format {version}, from a newer disfl; upgrade disfl"
                )
            self.manifest = msgspec.json.decode(data, type=Manifest)
        except OSError:
            raise DisflError(f"{path}: not a model folder (no readable {MANIFEST})") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged(f"{MANIFEST}: {error}") from None

    def damaged(self, cause: str) -> DisflError:
        return DisflError(f"{self.path}: damaged model: {cause}")

    def require(self, condition: bool | np.bool_, what: str) -> None:
        """Compiled code checks no bounds, so whatever it indexes with is checked on loading."""
        if not condition:
            raise self.damaged(f"{what} is out of range")

    def settings[Settings](self, shape: type[Settings]) -> Settings:
        try:
            return msgspec.convert(self.manifest.settings, shape)
        except msgspec.ValidationError as error:
            raise self.damaged(f"{MANIFEST}: {error}") from None

    def read(self, name: str) -> bytes:
        try:
            data = (self.path / name).read_bytes()
        except OSError as error:
            raise self.damaged(f"{name}: {error.strerror}") from None
        if hashlib.sha256(data).hexdigest() != self.manifest.sha256.get(name):
            raise self.damaged(f"{name} does not match its checksum")
        return data

    def arrays(self, name: str) -> Arrays:
        data = self.read(name)
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as archive:
                return Arrays(self, name, dict(archive))
        except Exception as error:  # zipfile, zlib and numpy each have their own
            raise self.damaged(f"{name}: {error}") from None


class Arrays:
    """The arrays of one npz file, handed out only in the type and shape that is asked for."""

    def __init__(self, folder: ModelFolder, name: str, arrays: dict[str, np.ndarray]) -> None:
        self.folder, self._name, self._arrays = folder, name, arrays

    def __contains__(self, key: str) -> bool:
        return key in self._arrays

    def get(self, key: str, dtype: type, *shape: int | None) -> np.ndarray:
        array = self._arrays.get(key)
        if (
            array is None
            or array.ndim != len(shape)
            or any(want not in (None, size) for want, size in zip(shape, array.shape, strict=True))
            or not np.can_cast(array.dtype, dtype, "same_kind")
            or (array.dtype.kind == "f" and np.isnan(array).any())
        ):
            raise self.folder.damaged(f"{self._name}: '{key}' is missing or malformed")
        return np.ascontiguousarray(array, dtype)


def pack_arrays(arrays: dict[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def check_destination(path: Path) -> None:
    """Refuse a folder whose own files a model could replace."""
    taken = [name for name in (CARD, "tokenizer.json") if (path / name).exists()]
    if path.is_file() or (taken and not (path / MANIFEST).exists()):
        raise DisflError(f"{path}: holds other files; choose a new folder for the model")


def save_model(
    path: Path, kind: str, settings: object, files: dict[str, bytes], version: int = 1
) -> None:
    """Write the files, then the manifest that makes them a model."""
    for name, data in files.items():
        with write_whole(path / name) as stream:
            stream.write(data)
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = Manifest(version, kind, msgspec.to_builtins(settings), sums)
    with write_whole(path / MANIFEST) as stream:
        stream.write(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
