"""Interpolated, modified Kneser-Ney smoothing, for whole or fractional counts."""

from typing import NamedTuple

import numpy as np

from disfl.channel.lm.ngrams import BACKOFF, LOG_PROB, OPENER, SPECIALS, NgramModel, row_keys
from disfl.detection.batch import word_id

_BEFORE_OPENER = -1
_OPENER = SPECIALS.index(OPENER)
_NEVER = -99 * np.log(10)  # ARPA's probability of <s>


class NgramCounts(NamedTuple):
    rows: np.ndarray  # [events, order] vocabulary positions; a row may come many times
    counts: np.ndarray  # [events]

    def __add__(self, other: NgramCounts) -> NgramCounts:  # type: ignore[override]
        return NgramCounts(*(np.concatenate(pair) for pair in zip(self, other, strict=True)))


def count_ngrams(text: np.ndarray, order: int) -> NgramCounts:
    """The n-grams of sentences that lie end to end, each from `<s>` to `</s>`."""
    ends = np.flatnonzero(text != _OPENER)
    opened_at = np.maximum.accumulate(np.where(text == _OPENER, np.arange(len(text)), 0))
    positions = ends[:, None] + np.arange(1 - order, 1)
    inside = positions >= opened_at[ends, None]
    rows = np.where(inside, text[np.maximum(positions, 0)], _BEFORE_OPENER)
    return NgramCounts(rows, np.ones(len(rows)))


def _discounts(counts: np.ndarray) -> np.ndarray:
    """Chen and Goodman's discount for each count. A count under 1 loses its share of the first."""
    whole = np.clip(np.round(counts), 1, 5).astype(np.int64)
    n = np.bincount(whole, np.minimum(counts, 1), 6) + 0.5
    y = n[1] / (n[1] + 2 * n[2])
    by_count = [np.clip(k - (k + 1) * y * n[k + 1] / n[k], 0.1, 0.95 * k) for k in (1, 2, 3)]
    return np.array(by_count)[np.minimum(whole, 3) - 1] * np.minimum(counts, 1)


def _adjusted_counts(ids: np.ndarray, events: NgramCounts) -> list[tuple[NgramCounts, np.ndarray]]:
    """From the lowest order up: the distinct n-grams with their counts, and how often each came."""
    levels = []
    rows, counts, seen = events.rows, events.counts, events.counts
    while rows.shape[1]:
        _, first, group = np.unique(row_keys(ids, rows), return_index=True, return_inverse=True)
        rows, counts, seen = rows[first], np.bincount(group, counts), np.bincount(group, seen)
        real = rows[:, 0] != _BEFORE_OPENER
        levels.append((NgramCounts(rows[real], counts[real]), seen[real]))
        # A lower order counts contexts, except just after <s>, where there is only one.
        rows, counts = rows[:, 1:], np.where(real, np.minimum(counts, 1), counts)
    return levels[::-1]


def estimate(vocabulary: list[str], events: NgramCounts, least_count: float = 0) -> NgramModel:
    """A model over a vocabulary that opens with SPECIALS. Rarer n-grams above 2 are pruned."""
    ids = np.array([*map(word_id, vocabulary), word_id("")], np.int64)
    ((words, counts), _), *higher = _adjusted_counts(ids, events)
    discounts = _discounts(counts)
    known = np.union1d(words[:, 0], np.arange(len(SPECIALS)))
    mass = np.zeros(len(vocabulary))
    mass[words[:, 0]] = counts - discounts
    probability = (mass[known] + discounts.sum() / (len(known) - 1)) / counts.sum()
    grams = [known[:, None]]
    weights = [np.stack([np.log(probability), np.zeros(len(known))], 1)]
    weights[0][_OPENER, LOG_PROB] = _NEVER
    for (rows, counts), seen in higher:
        lower_keys = row_keys(ids, grams[-1])
        by_key = np.argsort(lower_keys)
        context, suffix = (
            by_key[np.searchsorted(lower_keys, row_keys(ids, part), sorter=by_key) % len(by_key)]
            for part in (rows[:, :-1], rows[:, 1:])
        )
        kept = (seen >= least_count) | (rows.shape[1] == 2)
        listed = lower_keys[context] == row_keys(ids, rows[:, :-1])
        rows, counts, context, suffix, kept = (
            a[listed] for a in (rows, counts, context, suffix, kept)
        )
        discounts = np.where(kept, _discounts(counts), counts)
        totals = np.bincount(context, counts, len(lower_keys))
        left_over = np.bincount(context, discounts, len(lower_keys))
        backoff = np.divide(left_over, totals, out=np.ones(len(totals)), where=totals > 0)
        lower = np.exp(weights[-1][suffix, LOG_PROB])
        probability = (counts - discounts) / totals[context] + backoff[context] * lower
        weights[-1][:, BACKOFF] = np.log(backoff)
        order = np.flatnonzero(kept)[np.lexsort(rows[kept].T[::-1])]  # sorted rows pack well
        grams.append(rows[order])
        weights.append(np.stack([np.log(probability[order]), np.zeros(len(order))], 1))
    renumbered = [np.searchsorted(known, rows) for rows in grams]
    return NgramModel([vocabulary[i] for i in known], renumbered, weights)
