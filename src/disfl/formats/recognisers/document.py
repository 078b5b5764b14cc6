"""A recogniser's result as a document, from a JSON file or from Python."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from disfl.errors import DisflError
from disfl.formats.copies import Original
from disfl.formats.document import Document, Edits, Segment, Source, WordTime, revise
from disfl.formats.files import decode, encode_like
from disfl.formats.languages import check_language
from disfl.formats.recognisers.layouts import CHANNEL, LAYOUTS, SPEAKER, TEXT, Layout, first, select
from disfl.formats.recognisers.strings import SPECIAL_TOKEN, is_word_list, joiner_of, revise_copies
from disfl.formats.turns import in_speaking_order, join_words
from disfl.text.collector import without_collector

_KNOWN = ", ".join(sorted(layout.name for layout in LAYOUTS))


def _time(entry: Any, path: str, unit: float) -> float | None:
    """Amazon writes times as strings, and WhisperX writes NaN where it has none."""
    value = entry[path] if path in entry else first(entry, (path,))
    if value is None or not math.isfinite(time := float(value)):
        return None
    return time if unit == 1 else round(time * unit, 6)


def _times(entry: Any, layout: Layout) -> tuple[float | None, float | None]:
    return _time(entry, layout.start, layout.unit), _time(entry, layout.end, layout.unit)


def _as_plain(value: Any) -> Any:
    """NumPy's numbers and arrays, which recognisers leave in their results."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it holds a {type(value).__name__}")
    return value.tolist()


@without_collector()
def _word_times(
    entries: list[Any], path: str, layout: Layout, segments: Sequence[Segment]
) -> list[list[WordTime]]:
    pieces, times = [], []
    for entry in entries:
        if isinstance(text := first(entry, TEXT), str) and not SPECIAL_TOKEN.fullmatch(text):
            pieces.append(text)
            try:
                start, end = _times(entry, layout)
            except TypeError, ValueError:
                start = end = None
            times.append(None if start is None or end is None else (start, end))
    return Original(segments).word_times(pieces, times, joiner_of(path.split(".")))


class _WordTimes(Sequence[WordTime]):
    """Found when first asked for: it takes longer than all the reading, and few commands ask."""

    def __init__(self, of_all: Callable[[], list[list[WordTime]]], index: int) -> None:
        self._of_all, self._index = of_all, index

    def __len__(self) -> int:
        return len(self._of_all()[self._index])

    def __getitem__(self, at: Any) -> Any:
        return self._of_all()[self._index][at]


class Recognised(Document):
    continuous = True
    _path: str | None = None  # of the entries that are the segments, if they are not single words

    @without_collector()
    def __init__(self, json_text: str, name: str) -> None:
        self._text = json_text
        try:
            self._read(json.loads(json_text), name)
        except json.JSONDecodeError as error:
            raise DisflError(f"{name}: line {error.lineno}: not JSON: {error.msg}") from None
        except (TypeError, ValueError, RecursionError) as error:
            raise DisflError(f"{name}: not the JSON of a recogniser ({_KNOWN}): {error}") from None

    @classmethod
    def of(cls, result: object, name: str = "the transcript") -> Recognised:
        """From the dictionary or list that a recogniser returns, which is left as it is."""
        try:
            return Recognised(json.dumps(result, default=_as_plain), name)
        except (TypeError, ValueError, RecursionError) as error:
            raise DisflError(f"{name}: not the result of a recogniser: {error}") from None

    def _read(self, value: Any, name: str) -> None:
        root = {"segments": value} if isinstance(value, list) else value
        fitting = (layout for layout in LAYOUTS if isinstance(root, dict) and layout.fits(root))
        if not (layout := next(fitting, None)):
            raise ValueError("it has no 'segments' or 'text'")
        if not first(root, ("params.translate",)) and root.get("task") != "translate":
            declared = (select(root, path) for path in layout.languages)
            check_language(next(filter(None, declared), ()), name)
        self.segments = []
        for path in layout.speech:
            if lists := self._lists(root, path):
                break
        else:
            if any(value for key, value in root.items() if isinstance(value, list)):
                raise ValueError("its speech is not where theirs is")
            return
        self._path = path
        self.used = [f"{layout.name}'s '{path or 'text'}' as speech"]
        self.segments = self._segments(root, layout, path, lists)
        listed = next((path for path in layout.words if select(root, f"{path}.0")), None)
        if listed and self._path is not None:
            texts = [Segment(segment.text, 0) for segment in self.segments]
            every = cache(partial(_word_times, select(root, f"{listed}.*"), listed, layout, texts))
            for index, segment in enumerate(self.segments):
                segment.word_times = _WordTimes(every, index)

    @staticmethod
    def _lists(root: dict[str, Any], path: str) -> list[list[Any]]:
        """The lists of entries at a path, one for each channel; none if they hold no words."""
        if not path:
            return [[root]] if root.get("text") is not None else []
        lists = [found if isinstance(found, list) else [found] for found in select(root, path)]

        def texts() -> Iterator[Any]:
            return (first(entry, TEXT) for entries in lists for entry in entries)

        are_letters = all(len(str(text)) == 1 for text in texts()) and " " in texts()
        is_names = path == "speakers" and None in texts()
        return lists if any(lists) and not are_letters and not is_names else []

    def _segments(
        self, root: dict[str, Any], layout: Layout, path: str, lists: list[list[Any]]
    ) -> list[Segment]:
        labels = select(root, layout.speakers_by_start) if layout.speakers_by_start else ()
        by_start = {first(label, (layout.start,)): first(label, SPEAKER) for label in labels}
        channels: dict[Any, list[Segment]] = {}
        count, turn_ends = 0, False
        for number, entries in enumerate(lists):
            for entry in entries:
                if not isinstance(text := first(entry, TEXT), str):
                    raise TypeError(f"entry {count + 1} of '{path or 'text'}' has no text")
                speaker = first(entry, SPEAKER)
                if speaker is None and by_start:
                    speaker = by_start.get(first(entry, (layout.start,)))
                start, end = _times(entry, layout)
                count += 1
                segment = Segment(
                    text, count, None if speaker is None else str(speaker), 0, start, end
                )
                segment.opens_turn, turn_ends = turn_ends, entry.get("speaker_turn_next") is True
                channel = first(entry, CHANNEL)
                channels.setdefault(number if channel is None else channel, []).append(segment)
        tracks = _name_channels(channels)
        if is_word_list(path.rpartition(".")[2], lists[0]):
            tracks = [join_words(_with_marks_attached(track)) for track in tracks]
            self._path = None
        return in_speaking_order(tracks) if len(tracks) > 1 else tracks[0]

    @without_collector()
    def revised(self, edits: Sequence[Edits]) -> Any:
        """The result with the edits made in every copy of its text."""
        value = json.loads(self._text)
        if not any(edits):
            return value
        root = {"segments": value} if isinstance(value, list) else value
        original = Original(self.segments)
        revise_copies(root, original, original.joined(edits))
        if self._path is not None:  # the segments themselves take the edits to the letter
            entries = [entry for entries in self._lists(root, self._path) for entry in entries]
            for segment, changes in zip(self.segments, edits, strict=True):
                entry = entries[segment.line - 1]
                key = next(key for key in TEXT if key in entry)
                entry[key] = revise(segment.text, changes)
                # Whisper's token numbers spell the old text, and new ones need its tokenizer.
                if changes and isinstance(first(entry, ("tokens.0",)), int):
                    entry["tokens"] = []
        return value

    def _dumped(self, edits: Sequence[Edits]) -> str:
        """With the indent, the spaces and the escapes of the original."""
        indent = re.match(r"\s*[{\[]\r?\n([ \t]*)", self._text)
        is_tight = re.match(r'[^:]*":\S', self._text)
        text = json.dumps(
            self.revised(edits),
            ensure_ascii=self._text.isascii(),
            indent=indent[1] if indent else None,
            separators=(",", ":") if is_tight else None,
        )
        text = text.replace("\n", "\r\n") if "\r\n" in self._text else text
        return text + self._text[len(self._text.rstrip()) :]

    def rewrite(self, edits: Sequence[Edits]) -> bytes:
        return self._dumped(edits).encode()


def _with_marks_attached(entries: list[Segment]) -> list[Segment]:
    """Amazon lists each punctuation mark as if it were a word."""
    words: list[Segment] = []
    for entry in entries:
        entry.text = entry.text.strip()
        if words and not entry.text.strip(".,?!;:"):
            words[-1].text += entry.text
        elif entry.text:
            words.append(entry)
    return words


def _name_channels(channels: dict[Any, list[Segment]]) -> list[list[Segment]]:
    """Where the speakers' names do not tell the channels apart, they begin with the channel's."""
    names = [{segment.speaker for segment in track} for track in channels.values()]
    if len(set().union(*names)) < sum(map(len, names)):
        for channel, track in channels.items():
            for segment in track:
                segment.speaker = (
                    f"{channel}:{segment.speaker}" if segment.speaker else str(channel)
                )
    return list(channels.values())


class RecogniserDocument(Recognised):
    def __init__(self, source: Source) -> None:
        self._data = source.data
        super().__init__(decode(source.data, source.name), source.name)

    def rewrite(self, edits: Sequence[Edits]) -> bytes:
        return encode_like(self._data, self._dumped(edits)) if any(edits) else self._data
