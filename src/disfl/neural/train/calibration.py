"""Sets on dev how the word head's scores become repairs, confidences and deletions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression

from disfl.corpora.gold import core_mask
from disfl.detection.batch import NOT_A_WORD, OPENS_TOKEN, encode
from disfl.evaluation.tuning import climb
from disfl.neural import settings as head
from disfl.neural.detector import ParserDetector, Runtime
from disfl.neural.features import Inputs
from disfl.neural.roles import role_probabilities
from disfl.neural.settings import Decoding
from disfl.neural.train.checks import Checks
from disfl.text.analysis import Analysis

_STEPS = {
    "reparandum_threshold": 0.05,
    "restart_word_cost": 0.03,
    "restart_threshold": 0.03,
    "abandoned_weight": 0.15,
}
_WORD_THRESHOLDS = [step / 20 for step in range(6, 15)]
_SCORE_SLACK = 0.1  # points of the dev score that truer counts may cost
_DELETION_PRECISION = 0.975  # of the words that `clean` deletes
_LEAST_THRESHOLD = 0.5
_LEAST_OF_EACH = 20  # right and wrong repairs, to fit confidences on


class _Remembering:
    """Runs the network once for each batch, however many thresholds are tried."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.score_spans = runtime, runtime.score_spans
        self.group_subwords = runtime.group_subwords
        self._seen: dict[bytes, list[np.ndarray]] = {}

    def encode(self, inputs: Inputs) -> list[np.ndarray]:
        key = b"".join(array.tobytes() for array in inputs)
        if key not in self._seen:
            self._seen[key] = self._runtime.encode(inputs)
        return self._seen[key]


def _temperature(detector: ParserDetector, gold: Sequence[Analysis]) -> float:
    """The one under which it is likeliest that just the gold's words are in a reparandum."""
    utterances = [analysis.tokens for analysis in gold]
    batch = encode(utterances)
    counted = batch.flags & (OPENS_TOKEN | NOT_A_WORD) == OPENS_TOKEN
    scores = detector.read(utterances, batch, with_vectors=False).words[counted]
    truth = np.array([label == "reparandum" for analysis in gold for label in analysis.labels])
    truth = truth[batch.token_at[:-1][counted]]

    def likelihood(temperature: float) -> float:
        edited = role_probabilities(scores, temperature)[:, head.EDITED : head.ABANDONED + 1].sum(1)
        return float(np.log(np.where(truth, edited, 1 - edited) + 1e-12).sum())

    return max((round(0.7 + step / 20, 2) for step in range(30)), key=likelihood)


class _Outcome(NamedTuple):
    """What deleting one repair with its cue would do, by the gold."""

    words: int  # core words that would go; 0 if the gold cannot judge them
    edited: int  # those of them that should
    is_right: bool  # all should, and no part of their reparandum would be left


def _outcomes(gold: Analysis, predicted: Analysis) -> Iterator[_Outcome]:
    core, owners = core_mask(gold.tokens, gold.tags, gold.markers), gold.innermost_repairs()
    judged = [word and not (r and r.abandoned) for word, r in zip(core, owners, strict=True)]
    gone = {at for r in predicted.repairs for at in range(r.reparandum[0], r.repair[0])}
    for repair in predicted.repairs:
        words = [at for at in range(repair.reparandum[0], repair.repair[0]) if judged[at]]
        truths = [truth for at in words if (truth := owners[at])]
        is_whole = all(at in gone for t in truths for at in range(*t.reparandum) if core[at])
        counted = 0 if repair.type == "fragment" else len(words)
        yield _Outcome(counted, len(truths), is_whole and len(truths) == len(words))


def _judged(detector: ParserDetector, gold: Sequence[Analysis]) -> tuple[np.ndarray, np.ndarray]:
    """[repairs, EVIDENCE] and [repairs, 3], the fields of their outcomes."""
    predicted, evidence = detector.analyse_with_evidence([a.tokens for a in gold], trees=False)
    pairs = zip(gold, predicted, strict=True)
    outcomes = np.array([found for pair in pairs for found in _outcomes(*pair)], int).reshape(-1, 3)
    return evidence[outcomes[:, 0] > 0], outcomes[outcomes[:, 0] > 0]


def _with_confidences(detector: ParserDetector, decoding: Decoding, checks: Checks) -> Decoding:
    """Fitted on all of dev. The threshold is the lowest that is precise enough on verbatim text."""
    verbatim = _judged(detector, checks.verbatim)
    judged = [verbatim, *(_judged(detector, part.gold) for part in checks.parts)]
    evidence, outcomes = map(np.concatenate, zip(*judged, strict=True))
    if np.bincount(is_right := outcomes[:, 2], minlength=2).min() < _LEAST_OF_EACH:
        return decoding
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(evidence, is_right)
    confidence = model.predict_proba(verbatim[0])[:, 1] if len(verbatim[0]) else np.empty(0)
    words, edited, _ = verbatim[1].T

    def is_precise(threshold: float) -> bool:
        chosen = confidence >= threshold
        return edited[chosen].sum() >= _DELETION_PRECISION * words[chosen].sum()

    thresholds = np.arange(_LEAST_THRESHOLD, 1, 0.01).round(2).tolist()
    return replace(
        decoding,
        confidence_weights=model.coef_[0].round(3).tolist(),
        deletion_threshold=next(filter(is_precise, thresholds), thresholds[-1]),
    )


def _miscount(detector: ParserDetector, checks: Checks) -> float:
    """By what share the number of retraces is off, in the mean over the parts of dev."""

    def retraces(analyses: Sequence[Analysis]) -> int:
        return sum(r.type != "fragment" and not r.abandoned for a in analyses for r in a.repairs)

    shares = [
        retraces(detector.detect([gold.tokens for gold in part.gold])) / coded
        for part in checks.parts
        if (coded := retraces(part.gold))
    ]
    return sum(abs(share - 1) for share in shares) / max(len(shares), 1)


def calibrate(detector: ParserDetector, checks: Checks) -> Decoding:
    trial = ParserDetector(
        detector.name, _Remembering(detector.runtime), detector.tokenizer, detector.settings
    )
    start = Decoding(_temperature(trial, [gold for part in checks.parts for gold in part.gold]))

    def use(values: dict[str, float]) -> Decoding:
        decoding = replace(start, **values)
        trial.settings = replace(trial.settings, decoding=decoding)
        return decoding

    def objective(values: dict[str, float]) -> float:
        use(values)
        return checks.overall(checks.scores(trial.detect))

    def miscount(values: dict[str, float]) -> float:
        use(values)
        return _miscount(trial, checks)

    best = climb({name: getattr(start, name) for name in _STEPS}, _STEPS, objective)
    # F1 is nearly flat around its best threshold, which tends to undercount.
    least = objective(best) - _SCORE_SLACK
    rivals = (best | {"reparandum_threshold": threshold} for threshold in _WORD_THRESHOLDS)
    decoding = use(min([best, *(v for v in rivals if objective(v) >= least)], key=miscount))
    return _with_confidences(trial, decoding, checks) if checks.verbatim else decoding
