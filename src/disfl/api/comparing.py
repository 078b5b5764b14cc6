"""`disfl.compare` and `disfl.score`."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from pathlib import Path
from typing import Any, Literal

from disfl.api.arguments import (
    Names,
    PathLike,
    Paths,
    as_list,
    check_choice,
    path_text,
    wrong_value,
)
from disfl.api.gold import Gold, choose_speakers, load_gold
from disfl.corpora.splits import Split
from disfl.corpora.views import View
from disfl.detection.detector import Detector
from disfl.detection.stream import check_lag
from disfl.errors import DisflError
from disfl.evaluation.agreement import EVERYONE
from disfl.evaluation.comparison import Run, Trial, run_detector
from disfl.evaluation.disagreements import Disagreement
from disfl.evaluation.incremental import DEFAULT_LAGS
from disfl.evaluation.outside import bio, hugging_face
from disfl.evaluation.outside.plugins import CLASS_NAME, PluginDetector, System, import_system
from disfl.evaluation.outside.predictions import (
    JSON_ENDINGS,
    Prediction,
    from_python,
    pair_up,
    read_labelled,
)
from disfl.evaluation.outside.scheme import Scheme
from disfl.formats.files import source_name
from disfl.formats.finding import readable
from disfl.formats.planning import check_outputs, kind_by_ending
from disfl.formats.writing import write_whole
from disfl.pipeline.agreement import pair_measures
from disfl.report import comparison_files
from disfl.report.comparison import format_comparison, summary_of
from disfl.systems import FLOOR, SHIPPED, load
from disfl.text.analysis import Analysis

logger = logging.getLogger(__name__)

AnySystem = PathLike | Detector | System
Systems = AnySystem | Iterable[AnySystem] | Mapping[str, AnySystem]
Predictions = PathLike | Iterable[Prediction]
# What takes part in a comparison: something to run, or the analyses that it has given already.
_Entrant = Detector | list[Analysis]

_SAMPLE_NOTE = (
    "This is the bundled sample: a model-written, model-labelled demonstration, not evidence."
)


class Comparison:
    """What `compare` and `score` return. Printed, it is the table that the commands show."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self._trials = {trial.corpus: trial for trial in trials}

    def __str__(self) -> str:
        return self.table()

    def table(self, categories: bool = False) -> str:
        """With `categories`, the scores of the four labels follow."""
        return format_comparison(list(self._trials.values()), categories)

    @property
    def summary(self) -> dict[str, Any]:
        """Every figure, as `--json` prints it."""
        return summary_of(list(self._trials.values()))

    def _summary_for(self, system: str, corpus: str | None) -> dict[str, Any]:
        if corpus is None and len(self._trials) == 1:
            (corpus,) = self._trials
        check_choice("corpus", corpus, self._trials)
        summary = self._trials[str(corpus)].summary
        check_choice("system", system, summary["systems"])
        return summary

    def agreement(
        self, system: str, measure: str, group: str = EVERYONE, corpus: str | None = None
    ) -> dict[str, Any]:
        """ICC, bias and share for one column of `stats`, with each subject's two values."""
        summary = self._summary_for(system, corpus)
        if "measures" not in summary:
            raise DisflError("agreement was not measured: compare with measures=True")
        check_choice("group", group, groups := summary["measures"][system])
        check_choice("measure", measure, groups[group])
        return groups[group][measure]

    def scores(
        self, system: str, metric: str = "edited", corpus: str | None = None
    ) -> dict[str, Any]:
        """Precision, recall and F1 with their intervals, and the counts."""
        summary = self._summary_for(system, corpus)
        found = summary["systems"][system] | summary["categories"][system]
        check_choice("metric", metric, found)
        return found[metric]

    @property
    def disagreements(self) -> list[Disagreement]:
        """The rows of `--errors`."""
        return [d for t in self._trials.values() for d in chain.from_iterable(t.disagreements)]


class _Outputs:
    """The report and the list of errors, checked before the work and written after it."""

    def __init__(self, report: PathLike | None, errors: PathLike | None, inputs: list) -> None:
        self._planned = []
        for name, given, kinds, usual in (
            ("report", report, comparison_files.REPORTS, ".html"),
            ("errors", errors, comparison_files.ERROR_LISTS, ".tsv"),
        ):
            if given is not None:
                path = path_text(name, given)
                render = kind_by_ending(path, kinds, f"--{name}") or kinds[usual]
                self._planned.append((path, render))
        check_outputs([path for path, _ in self._planned], filter(_is_path, inputs))

    def finish(self, trials: Sequence[Trial]) -> Comparison:
        for path, render in self._planned:
            with write_whole(Path(path)) as stream:
                stream.write(render(trials).encode("utf-8", "replace"))
        return Comparison(trials)


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _name_of(system: object) -> str:
    if _is_path(system):
        return readable(path_text("system", system))
    return str(getattr(system, "name", type(system).__name__))


def _by_name(systems: Any) -> dict[str, Any]:
    if isinstance(systems, Mapping):
        return {str(name): system for name, system in systems.items()}
    named: dict[str, Any] = {}
    for system in as_list(systems):
        if named.setdefault(name := _name_of(system), system) != system:
            raise DisflError(f"two systems are called '{name}': give a dict of names and systems")
    return named


def _entrant(name: str, system: object, scheme: Scheme) -> _Entrant:
    if isinstance(system, Detector):
        return system
    if not _is_path(system):
        return PluginDetector(system, name, scheme)
    text = path_text("system", system)
    if text.startswith(hugging_face.PREFIX):
        classifier = hugging_face.TokenClassifier(text.removeprefix(hugging_face.PREFIX))
        scheme.marks(classifier.labels, name)  # an unknown label is refused before the work
        return PluginDetector(classifier, name, scheme)
    if system in SHIPPED or os.path.isdir(text):
        return load(system)  # type: ignore[arg-type]
    if os.path.exists(text) or text == "-" or text.lower().endswith((*JSON_ENDINGS, *bio.ENDINGS)):
        return read_labelled(Path(text), scheme)
    if CLASS_NAME.fullmatch(text):
        return PluginDetector(import_system(text), name, scheme)
    return load(text)  # which says what there is to choose from


def _paired(gold: Gold, predicted: list[Analysis], name: str) -> Run:
    """A file may hold every speaker's utterances, or only those of the chosen speakers."""
    if len(predicted) == len(gold.everyone):
        return Run(list(compress(pair_up(gold.everyone, predicted, name), gold.chosen)))
    return Run(pair_up(gold.analyses, predicted, name))


def _run_all(gold: Gold, entrants: Mapping[str, _Entrant], lags: Sequence[int]) -> dict[str, Run]:
    analyses = gold.analyses
    if not any(analysis.repairs for analysis in analyses):
        logger.warning(f"{gold.settings['corpus']}: marks no repairs, so there is nothing to find")
    # Files come first, since a fault in one should not wait for the slow systems.
    runs = {name: _paired(gold, e, name) for name, e in entrants.items() if isinstance(e, list)}
    for name, entrant in entrants.items():
        if isinstance(entrant, Detector):
            logger.info(f"running {name} on {len(analyses):,} utterances")
            runs[name] = run_detector(entrant, analyses, lags)
    return {name: runs[name] for name in entrants}


def _given_gold(analyses: list, speakers: Names) -> Gold:
    if not all(isinstance(analysis, Analysis) for analysis in analyses):
        raise wrong_value("the gold", "a path or a list of analyses", analyses)
    return choose_speakers(analyses, speakers, {"corpus": "gold"})


def _corpus_names(corpora: list, golds: list[Gold]) -> list[str]:
    """Short names, unless two corpora share one, as `a/test` and `b/test` do."""
    short = [gold.settings["corpus"] for gold in golds]
    uses = Counter(short)
    names = [
        name if uses[name] == 1 else readable(os.fspath(corpus))
        for name, corpus in zip(short, corpora, strict=True)
    ]
    if len(set(names)) < len(names):
        raise DisflError(f"{Counter(names).most_common()[0][0]}: this corpus is named twice")
    return names


def _check_for_measures(gold: Gold, by: str | None) -> None:
    corpus = gold.settings["corpus"]
    if by and not any("group" in (analysis.facts or ()) for analysis in gold.analyses):
        raise DisflError(f"{corpus}: gives no speaker's group, as CHAT does in @ID")
    coded = {a.conversation for a in gold.everyone if any(r.type != "fragment" for r in a.repairs)}
    if uncoded := sorted(
        {a.conversation or corpus for a in gold.analyses if a.conversation not in coded}
    ):
        logger.warning(
            f"{corpus}: no repair is coded in {', '.join(uncoded)}. Such a file counts as "
            "fluent; if nobody has coded it, leave it out."
        )


def _live_lags(stream: bool, lags: object) -> list[int]:
    given = [] if lags is None else list(map(check_lag, as_list(lags)))
    return given or (list(DEFAULT_LAGS) if stream else [])


def compare(
    systems: Systems | None = None,
    corpus: Paths | Iterable[Analysis] | None = None,
    *,
    split: Split | None = None,
    view: View = "turns",
    speakers: Names = None,
    label_map: Mapping[str, str] | None = None,
    stream: bool = False,
    measures: bool = False,
    by: Literal["group"] | None = None,
    lags: int | Iterable[int] | None = None,
    report: PathLike | None = None,
    errors: PathLike | None = None,
) -> Comparison:
    """Score systems on one corpus or several, beside the `ngram` floor.

    A system is a shipped one's name, a model folder, a file of predictions,
    "package.module:Class", "hf:MODEL", or an object with a method `detect`. The default is every
    shipped system, on the bundled sample.

    `measures` also sets each speaker's coded rates against the detected ones, and `by` "group"
    does so for each group of speakers too.
    """
    if by is not None:
        check_choice("grouping", by, ["group"])
    live_lags = _live_lags(stream, lags)
    if systems is None:
        systems = SHIPPED
    named = {FLOOR: FLOOR} | _by_name(systems)
    corpora = [None] if corpus is None else as_list(corpus)
    unshipped = [system for system in named.values() if system not in SHIPPED]
    outputs = _Outputs(report, errors, [*corpora, *unshipped])
    scheme = Scheme(label_map)
    entrants = {name: _entrant(name, system, scheme) for name, system in named.items()}
    if corpus is None or (corpora and all(map(_is_path, corpora))):
        golds = [load_gold(path, split, view, speakers, scheme) for path in corpora]
        names = _corpus_names(corpora, golds)
    else:
        golds, names = [_given_gold(corpora, speakers)], ["gold"]
    files = [name for name, entrant in entrants.items() if isinstance(entrant, list)]
    if files and len(golds) > 1:
        raise DisflError(
            f"{files[0]}: a file of predictions fits one corpus, but there are several"
        )
    for gold in golds if measures or by else ():
        _check_for_measures(gold, by)
    note = ""
    if corpus is None:
        others = ",".join(name for name in named if name != FLOOR) or FLOOR
        note = f"{_SAMPLE_NOTE}\nFor real speech: disfl compare --systems {others} --corpus swda"
    trials = [
        Trial(name, gold.analyses, _run_all(gold, entrants, live_lags), gold.settings, note)
        for name, gold in zip(names, golds, strict=True)
    ]
    for trial in trials if measures or by else ():
        predicted = {name: run.predicted for name, run in trial.runs.items()}
        trial.pairings = pair_measures(trial.gold, predicted, by_group=bool(by))
    return outputs.finish(trials)


def _named_predictions(predicted: Any) -> dict[str, Any]:
    """One system's are called "predicted", and several files go by their names."""
    if isinstance(predicted, Mapping):
        return _by_name(predicted)
    items = as_list(predicted)
    if not (items and all(map(_is_path, items))):
        return {"predicted": items}
    return _by_name(items) if len(items) > 1 else {"predicted": items[0]}


def _gold_to_score(
    gold: object, split: Split | None, view: View, speakers: Names, scheme: Scheme
) -> Gold:
    """A file that `gold` wrote has had its split and view chosen, and is taken as it stands."""
    if not _is_path(gold):
        return _given_gold(as_list(gold), speakers)
    path = Path(text := path_text("gold", gold))
    if path.suffix.lower() in JSON_ENDINGS or bio.is_bio(path):
        settings = {"corpus": readable(path.name)}
        return choose_speakers(read_labelled(path, scheme), speakers, settings)
    return load_gold(text, split, view, speakers, scheme)


def score(
    gold: PathLike | Iterable[Analysis],
    predicted: Predictions | Iterable[PathLike] | Mapping[str, Predictions],
    *,
    split: Split | None = None,
    view: View = "turns",
    speakers: Names = None,
    label_map: Mapping[str, str] | None = None,
    report: PathLike | None = None,
    errors: PathLike | None = None,
) -> Comparison:
    """Score what other systems have said, beside the `ngram` floor.

    `predicted` is a file, or a list with an analysis or a list of labels for each utterance. For
    several systems, give several files, or a dict from names to either.
    """
    named = _named_predictions(predicted)
    outputs = _Outputs(report, errors, [gold, *named.values()])
    scheme = Scheme(label_map)
    truth = _gold_to_score(gold, split, view, speakers, scheme)
    runs = {}
    for name, given in named.items():
        if _is_path(given):
            path = Path(path_text("predicted", given))
            runs[name] = _paired(truth, read_labelled(path, scheme), source_name(path))
        else:
            items = as_list(given)
            fitting = truth.everyone if len(items) == len(truth.everyone) else truth.analyses
            utterances = [analysis.tokens for analysis in fitting]
            runs[name] = _paired(truth, from_python(items, utterances, name, scheme), name)
    if FLOOR not in runs:
        runs |= _run_all(truth, {FLOOR: load(FLOOR)}, lags=())
    return outputs.finish([Trial(truth.settings["corpus"], truth.analyses, runs, truth.settings)])
