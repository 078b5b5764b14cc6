"""From flat arrays over pieces to one `Analysis` for each utterance."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from disfl.detection.batch import NOT_A_WORD, OPENS_TOKEN, Batch
from disfl.detection.compiled import allow_in_kernels, kernel
from disfl.detection.repairs import BEGIN, END, REPETITION, ROW_WIDTH, TYPE, label_pieces
from disfl.text.analysis import LABELS, REPAIR_TYPES, REPEAT_SUFFIX, Analysis, Repair
from disfl.text.kinds import kind_code

_LABEL_NAMES = np.array(LABELS, object)
allow_in_kernels([kind_code])


@kernel
def _by_token(batch: Batch, rows: np.ndarray) -> tuple:
    """From pieces to tokens. Returns four arrays:

    labels, kinds  [tokens]
    starts         [2, utterances + 1] where each utterance's tokens, and its repairs, begin
    local          [ROW_WIDTH, repairs] the rows, counted in their own utterance's tokens
    """
    labels = label_pieces(batch.flags, rows)
    kinds = np.empty(batch.token_at[-1], np.uint8)
    for piece in range(len(labels)):
        if batch.flags[piece] & OPENS_TOKEN:
            labels[batch.token_at[piece]] = labels[piece]
            kinds[batch.token_at[piece]] = kind_code(batch.flags[piece])
    starts = np.zeros((2, len(batch.starts)), np.int64)
    local = np.empty((ROW_WIDTH, len(rows)), np.int64)
    index = 0
    for utterance in range(len(batch.starts) - 1):
        stop = batch.starts[utterance + 1]
        while index < len(rows) and rows[index, BEGIN] < stop:
            for column in range(TYPE):
                local[column, index] = batch.token_at[rows[index, column]] - starts[0, utterance]
            local[TYPE, index] = rows[index, TYPE]
            index += 1
        starts[0, utterance + 1], starts[1, utterance + 1] = batch.token_at[stop], index
    return labels[: batch.token_at[-1]], kinds, starts, local


@kernel
def _confidences(flags: np.ndarray, rows: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """The mean probability of each reparandum's whole words. A bare fragment is certain."""
    confidence = np.ones(len(rows))
    for index in range(len(rows)):
        total, count = 0.0, 0
        for at in range(rows[index, BEGIN], rows[index, END]):
            if not flags[at] & NOT_A_WORD:
                total += probability[at]
                count += 1
        if count:
            confidence[index] = int(1000 * total / count + 0.5) / 1000
    return confidence


def build_analyses(
    utterances: Sequence[list[str]],
    batch: Batch,
    rows: np.ndarray,
    probability: np.ndarray | None,
    confidence: np.ndarray | None = None,
) -> list[Analysis]:
    """`confidence` [rows] is by default the mean of `probability` [pieces] in each reparandum."""
    codes, kind_codes, starts, local = _by_token(batch, rows)
    kinds = kind_codes.tobytes().decode()
    labels = _LABEL_NAMES.take(codes).tolist()
    if confidence is None and probability is not None and len(rows):
        confidence = _confidences(batch.flags, rows, probability)
    confidences = [None] * len(rows) if confidence is None else confidence.tolist()
    repairs = [
        Repair(REPAIR_TYPES[kind], (begin, end), (end, resume), (resume, close), sure)
        for begin, end, resume, close, kind, sure in zip(*local.tolist(), confidences, strict=True)
    ]
    token_spans, repair_spans = map(pairwise, starts.tolist())
    return [
        Analysis(
            tokens=tokens,
            labels=labels[begin:end],
            repairs=repairs[first:last],
            kinds=kinds[begin:end],
        )
        for tokens, (begin, end), (first, last) in zip(
            utterances, token_spans, repair_spans, strict=True
        )
    ]


def mark_repeats(batch: Batch, rows: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """The pieces' tags with `_RE` on the words of a repetition."""
    if not len(rows):
        return tags
    repeated = np.zeros(len(tags), bool)
    for row in rows.tolist():  # outermost first, so the shortest reparandum decides
        repeated[row[BEGIN] : row[END]] = row[TYPE] == REPETITION
    marked = tags.copy()
    marked[repeated & (batch.flags & NOT_A_WORD == 0)] += REPEAT_SUFFIX
    return marked


def attach_tags(
    analyses: list[Analysis], batch: Batch, tags: np.ndarray, markers: np.ndarray | None
) -> None:
    """Give the analyses their tags and discourse markers, from arrays over pieces."""
    opens = batch.flags & OPENS_TOKEN != 0
    token_starts = batch.token_at[batch.starts]
    token_tags = tags[opens].tolist()
    for analysis, (begin, end) in zip(analyses, pairwise(token_starts.tolist()), strict=True):
        analysis.tags = token_tags[begin:end]

    def locate(mask: np.ndarray) -> Iterable[tuple[Analysis, int, str]]:
        pieces: np.ndarray = mask.nonzero()[0]
        if not len(pieces):
            return ()
        owners = batch.starts.searchsorted(pieces, side="right") - 1
        positions = batch.token_at[pieces + 1] - 1 - token_starts[owners]
        owned = (analyses[owner] for owner in owners.tolist())
        return zip(owned, positions.tolist(), tags[pieces], strict=True)

    for analysis, position, tag in locate(~opens):
        analysis.clitic_tags = analysis.clitic_tags or []
        analysis.clitic_tags.append((position, tag))
    for analysis, position, _ in locate(markers & opens) if markers is not None else ():
        analysis.markers = analysis.markers or []
        analysis.markers.append(position)
