"""Opening the zip archives that Excel and Word files are."""

import io
import warnings
import zipfile
from collections.abc import Callable

from disfl.errors import DisflError
from disfl.formats.document import Source
from disfl.formats.files import check_unpacked_size


def open_office[Opened](source: Source, kind: str, load: Callable[[io.BytesIO], Opened]) -> Opened:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        check_unpacked_size(archive, source.name)
        if damaged := archive.testzip():
            raise DisflError(f"{source.name}: its part {damaged} is damaged")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return load(io.BytesIO(source.data))
    except DisflError:
        raise
    except Exception:  # the libraries let through whatever their zip and XML parsers raise
        raise DisflError(f"{source.name}: not {kind}, or cut off or locked by a password") from None
