"""A trained noisy channel, and how it is stored."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec
import numpy as np

from disfl.channel import tables as t
from disfl.channel.hashing import build_table
from disfl.channel.lm.ngrams import NgramModel
from disfl.channel.search.chart import MAX_LENGTH
from disfl.channel.search.scores import Model, Search
from disfl.channel.search.speech import BARE_GAPS
from disfl.channel.tables import ChannelTables, table_shapes
from disfl.detection.store import Arrays

# Format 2 added `pairs` and the numbers of `Tuning` that a reader of format 1 would ignore.
FORMAT = 2


class Tuning(msgspec.Struct, frozen=True):
    """The numbers that are chosen on dev and not counted. Biases and limits are in nats.

    The defaults are what a stored model means if it does not name a number. Training starts
    from `train.tuning.START`.
    """

    # Added to opening an edit, and to each step of one.
    repair_bias: float = 1.5
    restart_bias: float = -0.5
    insert_bias: float = -1.0
    delete_bias: float = 0.0
    substitute_bias: float = -0.75
    changed_end_bias: float = 0.0  # added where a reparandum's last word is not a copy
    restart_word_bias: float = 0.0  # added for each word of a restart after its first

    # Several parts of the model read the same words, so each counts only in part.
    resume_weight: float = 0.75  # of `roles`, for the word after an edit
    pair_weight: float = 0.0  # of `pairs`
    punctuation_weight: float = 1.0  # of a mark that speaks for a break
    context_share: float = 0.75  # how far a substituted word follows the word before it
    repair_context_weight: float = 1.0  # how far the word after an edit follows the word before it
    restart_context_weight: float = 1.0
    break_surprise_weight: float = 0.0  # of how ill the word after a restart fits its last word

    # Fluent speech repeats words too, which bigrams cannot see, so a copy's gain is limited.
    copy_limit: float = 6.0
    later_copy_discount: float = 0.0  # taken from that limit after the reparandum's first step

    # The search.
    longest: int = 10  # words of a reparandum with its interregnum, and of a repair
    beam: float = 1.5  # a repair this far below the fluent reading is dropped
    restart_beam: float = 1.0
    uncopied_cost: float = 1.7  # what the quick estimate charges for a word with no copy
    alignment_beam: float = 8.0  # a partial alignment this far short of the beam is given up


def _tuned_tables(tables: ChannelTables, tuning: Tuning) -> ChannelTables:
    opens, steps, ends, roles, gaps = (
        table.copy()
        for table in (tables.opens, tables.steps, tables.ends, tables.roles, tables.gaps)
    )
    opens[:, t.OPEN_REPAIR] += tuning.repair_bias
    opens[:, t.OPEN_RESTART] += tuning.restart_bias
    steps[:, :, t.INSERT] += tuning.insert_bias
    steps[:, :, t.DELETE] += tuning.delete_bias
    steps[:, :, t.SUBSTITUTE] += tuning.substitute_bias
    ends[t.AFTER_CHANGE, :, t.INTERRUPT] += tuning.changed_end_bias
    ends[t.IN_RESTART, :, t.GO_ON] += tuning.restart_word_bias
    roles[[t.RESUMES_REPAIR, t.RESUMES_RESTART]] *= tuning.resume_weight
    for place in (t.AT_REPAIR, t.AT_RESTART):
        from_punctuation = np.maximum(gaps[place] - gaps[place, BARE_GAPS], 0)
        gaps[place] -= (1 - tuning.punctuation_weight) * from_punctuation
    pairs = np.multiply(tables.pairs, tuning.pair_weight, dtype=np.float32)
    return tables._replace(opens=opens, steps=steps, ends=ends, roles=roles, gaps=gaps, pairs=pairs)


@dataclass(frozen=True)
class ChannelModel:
    lm: NgramModel  # the chart reads its unigrams and bigrams
    word_ids: np.ndarray
    word_classes: np.ndarray
    class_tags: np.ndarray  # [classes] each class's most frequent tag
    tables: ChannelTables
    tuning: Tuning = field(default_factory=Tuning)

    def tuned(self, **changes: float) -> ChannelModel:
        return replace(self, tuning=msgspec.structs.replace(self.tuning, **changes))

    @cached_property
    def compiled(self) -> Model:
        tuning = self.tuning
        # Numba would compile everything again for a setting that is an int and not a float.
        numbers = {name: float(value) for name, value in msgspec.structs.asdict(tuning).items()}
        numbers["later_copy_limit"] = numbers["copy_limit"] - tuning.later_copy_discount
        return Model(
            self.lm.table,
            *build_table(self.word_ids, self.word_classes, t.UNSEEN),
            _tuned_tables(self.tables, tuning),
            Search(int(tuning.longest), *(numbers[name] for name in Search._fields[1:])),
        )

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        own = {key: table.astype(np.float16) for key, table in self.tables._asdict().items()}
        own |= {key: getattr(self, key) for key in ("word_ids", "word_classes", "class_tags")}
        if not self.tuning.pair_weight:
            del own["pairs"]
        return {f"{name}.{key}": a for key, a in own.items()} | self.lm.to_arrays(f"{name}.lm")

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str, tuning: Tuning) -> ChannelModel:
        require = arrays.folder.require
        class_tags = arrays.get(f"{name}.class_tags", np.int64, None)
        shapes = table_shapes(len(class_tags))
        # A model that gives the pairs no weight does not store them.
        tables = {} if tuning.pair_weight else {"pairs": np.zeros(shapes.pop("pairs"), np.float32)}
        for key, shape in shapes.items():
            tables[key] = arrays.get(f"{name}.{key}", np.float64, *shape)
        ids = arrays.get(f"{name}.word_ids", np.int64, None)
        classes = arrays.get(f"{name}.word_classes", np.int64, len(ids))
        require(len(class_tags) > t.UNSEEN and np.all(class_tags >= 0), "the number of classes")
        require(np.all((classes >= 0) & (classes < len(class_tags)) & (ids >= 0)), "a word's class")
        require(1 <= tuning.longest <= MAX_LENGTH, "the length limit")
        require(tuning.beam >= 0 and tuning.restart_beam >= 0, "the beam")
        lm = NgramModel.from_arrays(arrays, f"{name}.lm")
        return cls(lm, ids, classes, class_tags, ChannelTables(**tables), tuning)
