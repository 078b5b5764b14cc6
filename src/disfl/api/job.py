"""One call's inputs, read and analysed one by one. A bad file is named and the rest go on."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from disfl.api.arguments import Names, Paths, System, as_detector, as_names, as_paths
from disfl.errors import DisflError, IncompleteError
from disfl.formats.document import Document
from disfl.formats.files import source_name
from disfl.formats.finding import Input, find_inputs
from disfl.formats.header import roles_of
from disfl.formats.registry import ReadOptions, read_documents
from disfl.formats.speakers import speaker_key
from disfl.pipeline.passages import Passage, analyse, analyse_all

logger = logging.getLogger(__name__)
Stored = Literal["as coded", "complete", "ignored"]
Analysed = tuple[Document, list[Passage]]
_PROGRESS_STEPS = 200
_BATCH_BYTES = 2**15


class Refusal(DisflError):
    """A fault of the whole call, which no later file would mend."""


def _forget_codes(document: Document) -> None:
    document.is_coded = False
    for segment in document.segments:
        segment.coded, segment.repairs, segment.kinds = (), (), None


class Job:
    def __init__(
        self,
        inputs: Paths,
        output: str | None,
        system: System,
        speakers: Names,
        options: ReadOptions,
    ) -> None:
        self.given = as_paths("inputs", inputs)
        self.files, self.passed_output = find_inputs(self.given, Path(output) if output else None)
        self.paths = [file.path for file in self.files]
        self.has_many = len(self.given) > 1 or os.path.isdir(self.given[0])
        self.detector = as_detector(system)
        self.speakers = as_names("speakers", speakers)
        self._options = options
        self._heard: dict[str, str] = {}  # the speakers so far, by `speaker_key`
        self._roles: set[str] = set()  # theirs, as keys too
        self.failed: list[str] = []  # a message for each file
        self.unread: list[str] = []  # a message for each part of a file
        self._sizes = {p: os.path.getsize(p) if os.path.isfile(p) else 0 for p in self.paths}
        self._ahead: dict[Input, Analysed] = {}
        self._total_bytes = sum(self._sizes.values())
        self._bytes_done = self._bytes_reported = 0

    def _report_progress(self, file: Input, bytes_done: int) -> None:
        """A report costs a tenth as much as a short file, so such files share one."""
        moved = max(bytes_done - self._bytes_reported, self._sizes[file.path])
        if moved * _PROGRESS_STEPS >= self._total_bytes or bytes_done >= self._total_bytes:
            logger.info("%s", file.label, extra={"done": bytes_done, "total": self._total_bytes})
            self._bytes_reported = bytes_done

    @contextmanager
    def attempt(self, file: Input) -> Iterator[None]:
        try:
            yield
        except Refusal:
            raise
        except DisflError as error:
            name, message = source_name(file.path), str(error)
            if name not in message and "cannot be written" not in message:
                message = f"{name}: {message}"
            if not self.has_many:
                raise DisflError(message) from None
            logger.error("%s", message)
            self.failed.append(message)
        self._bytes_done += self._sizes[file.path]
        self._report_progress(file, self._bytes_done)

    def _note_speakers(self, document: Document) -> None:
        for name, facts in {(s.speaker, document.speaker_of(s)) for s in document.segments}:
            self._heard |= {speaker_key(name): name} if name else {}
            self._roles.update(map(speaker_key, roles_of(facts)))

    def batches(self, files: Iterable[Input]) -> Iterator[list[Input]]:
        """The files in order, in runs that are short together. Any other file stands alone."""
        batch: list[Input] = []
        room = _BATCH_BYTES
        for file in files:
            size = self._sizes[file.path] or _BATCH_BYTES  # a pipe's is not known
            if batch and size > room:
                yield batch
                batch, room = [], _BATCH_BYTES
            batch.append(file)
            room -= size
        yield batch

    def read_ahead(self, batch: list[Input], detect: bool) -> dict[Input, Analysed]:
        """Analyse short files in one call of the detector, and keep the results for `read`.

        A file that fails is left out, so that `read` meets the fault and can name the file.
        """
        documents, self._ahead = {}, {}
        for file in batch if len(batch) > 1 else ():
            with suppress(DisflError):
                blocks = [] if file.fault else list(read_documents(file.path, self._options))
                if len(blocks) == 1:
                    documents[file] = blocks[0]
        with suppress(DisflError):
            found = analyse_all(documents.values(), self.detector, self.speakers, False, detect)
            self._ahead = dict(
                zip(documents, zip(documents.values(), found, strict=True), strict=True)
            )
        return self._ahead

    def _analysed(
        self, file: Input, detect: bool, trees: bool, stored: Stored
    ) -> Iterator[Analysed]:
        if ready := self._ahead.get(file):
            yield ready
            return
        for document in read_documents(file.path, self._options):
            is_stored = document.format == "jsonl"
            if is_stored and stored == "ignored":
                _forget_codes(document)
            adds = detect and not (is_stored and stored == "complete")
            yield document, analyse(document, self.detector, self.speakers, trees, adds)

    def read(
        self, file: Input, detect: bool, trees: bool = False, stored: Stored = "as coded"
    ) -> Iterator[Analysed]:
        """A coded file is taken as it is, unless the detector is to `detect` more in it.

        `stored` can give the repairs in JSON Lines another treatment than a transcriber's codes.
        """
        name, characters = source_name(file.path), 0
        if file.fault:
            raise DisflError(f"{name}: {file.fault}")
        self._report_progress(file, self._bytes_done)
        for document, passages in self._analysed(file, detect, trees, stored):
            if self.speakers:
                self._note_speakers(document)
            yield document, passages
            for notice in document.notices:
                logger.warning("%s: %s", name, notice)
            for part in document.unread:
                logger.error("%s: %s", name, part)
                self.unread.append(f"{name}: {part}")
            characters += sum(len(segment.text) for segment in document.segments)
            self._report_progress(file, self._bytes_done + min(characters, self._sizes[file.path]))

    def missing_speakers(self) -> list[str]:
        known = self._roles.union(self._heard)
        return [name for name in self.speakers if speaker_key(name) not in known]

    def check_worth_keeping(self) -> None:
        """Call this before results replace earlier ones, when all the files have been tried."""
        if len(self.failed) == len(self.files):
            self.finish([])
        missing = self.missing_speakers()
        # Where only some are missing, they may speak in a file that failed.
        if missing and (missing == self.speakers or not self.failed):
            found = ", ".join(sorted(self._heard.values())) or "none"
            raise DisflError(f"no speaker is called '{missing[0]}' (the speakers are: {found})")

    def finish[Result](self, result: Result) -> Result:
        if self.failed:
            message = f"{len(self.failed)} of {len(self.files)} files could not be done"
        elif self.unread:
            message = "some of the input could not be read; the rest was done"
        else:
            return result
        raise IncompleteError(message, self.failed + self.unread, result)
