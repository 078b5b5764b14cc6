"""Where each recogniser keeps the speech, its times, its speakers and its language.

A path names keys and list positions, parted by dots; `*` is every entry of a list.
"""

from collections.abc import Callable
from functools import cache, reduce
from operator import getitem
from typing import Any, NamedTuple

# An entry's text, speaker and channel are under the first of these paths that it has.
TEXT = ("punctuated_word", "text", "word", "transcript", "alternatives.0.content")
SPEAKER = ("speaker", "speaker_label", "speaker_id")
CHANNEL = ("channel", "channel_label")


def select(value: Any, path: str) -> list[Any]:
    """All that the path leads to, other than nulls."""
    found = [value]
    for step in filter(None, path.split(".")):
        if step == "*":
            found = [entry for value in found if isinstance(value, list) for entry in value]
        elif step.isdecimal():
            found = [v[int(step)] for v in found if isinstance(v, list) and int(step) < len(v)]
        else:
            found = [value.get(step) for value in found if isinstance(value, dict)]
    return [value for value in found if value is not None]


@cache
def _steps(path: str) -> list[str | int]:
    return [int(step) if step.isdecimal() else step for step in path.split(".")]


def first(entry: Any, paths: tuple[str, ...]) -> Any:
    for path in paths if isinstance(entry, dict) else ():
        if (value := entry.get(path)) is not None:
            return value
        if "." in path and (steps := _steps(path))[0] in entry:
            try:
                return reduce(getitem, steps, entry)
            except LookupError, TypeError:
                continue
    return None


def _has(*paths: str) -> Callable[[Any], bool]:
    return lambda root: any(select(root, path) for path in paths)


def _is_assemblyai(root: Any) -> bool:
    """Its words have a `text`, as do others', but only its times are all whole numbers."""
    entries = [
        entry
        for name in ("words", "utterances", "sentences", "paragraphs")
        for entry in select(root, f"{name}.*")[:1000]
    ]
    return "audio_url" in root or (
        bool(entries)
        and all(first(e, ("text",)) is not None and type(e.get("start")) is int for e in entries)
    )


class Layout(NamedTuple):
    name: str
    fits: Callable[[Any], bool]
    speech: tuple[str, ...]  # lists of segments or words; the first that has entries is read
    words: tuple[str, ...]  # lists that give the words' times
    languages: tuple[str, ...]
    start: str = "start"
    end: str = "end"
    unit: float = 1  # in seconds
    speakers_by_start: str | None = None  # a list apart, for words that name no speaker


_DEEPGRAM_WORDS = "results.channels.*.alternatives.0.words"
LAYOUTS = (
    Layout(
        "whisper.cpp",
        lambda root: isinstance(root.get("transcription"), list),
        speech=("transcription",),
        words=("transcription.*.tokens",),
        languages=("result.language", "params.language"),
        start="offsets.from",
        end="offsets.to",
        unit=0.001,
    ),
    Layout(
        "Hugging Face",
        _has("chunks.0.timestamp", "segments.0.timestamp"),
        speech=("speakers", "chunks", "segments", ""),
        words=(),
        languages=("language", "chunks.*.language"),
        start="timestamp.0",
        end="timestamp.1",
    ),
    Layout(
        "Deepgram",
        _has("results.channels.0.alternatives"),
        speech=("results.utterances", _DEEPGRAM_WORDS, "results.channels.*.alternatives.0"),
        words=("results.utterances.*.words",),
        languages=(
            "results.channels.*.detected_language",
            "results.channels.*.alternatives.0.languages.*",
        ),
    ),
    Layout(
        "Amazon Transcribe",
        _has("results.transcripts"),
        speech=(
            "results.audio_segments",
            "results.channel_labels.channels.*.items",
            "results.items",
            "results.transcripts",
        ),
        words=("results.items", "results.channel_labels.channels.*.items"),
        languages=("results.language_code", "results.language_codes.*.language_code"),
        start="start_time",
        end="end_time",
        speakers_by_start="results.speaker_labels.segments.*.items.*",
    ),
    Layout(
        "AssemblyAI",
        _is_assemblyai,
        speech=("utterances", "sentences", "paragraphs", "words", ""),
        words=("utterances.*.words", "sentences.*.words", "paragraphs.*.words"),
        languages=("language_code", "language_codes.*"),
        unit=0.001,
    ),
    Layout(
        "Whisper",
        _has("segments", "text"),
        speech=("segments", "words", ""),
        words=("segments.*.words", "word_segments", "words"),
        languages=("language", "language_code"),
    ),
)
