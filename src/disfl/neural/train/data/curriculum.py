"""What a network reads in an epoch: written trees, gold speech, unlabelled speech and dictation."""

import dataclasses
import math
import re
from collections.abc import Iterator, Sequence
from random import Random

from disfl.corpora.gold import Unit, keep_tokens
from disfl.corpora.treebank import unit_from_tree
from disfl.corpora.unlabelled import bare
from disfl.corpora.views import VIEWS, apply_view, group_turns, join, show
from disfl.neural.settings import MAX_WINDOW
from disfl.neural.train.data.augment import Augmenter, Rates
from disfl.neural.train.data.casual import draw_casual
from disfl.neural.train.data.dictation import Dictation
from disfl.neural.train.data.example import Example
from disfl.neural.train.data.material import Material
from disfl.neural.train.data.meant import with_meant_repeat
from disfl.neural.train.data.noise import Noise
from disfl.neural.train.data.rates import estimate_rates
from disfl.neural.train.data.talk import Talk
from disfl.neural.train.presets import Preset
from disfl.text.analysis import Analysis
from disfl.text.spelling import is_filled_pause, is_partial
from disfl.text.trees import Tree

# "Yeah." is a third of all turns and teaches little.
_SHORT_FLUENT_SHARE = 0.15
_COMMA_LOSS = 0.35  # share of punctuated turns that lose their commas, as typed text often does
_BARE_SHARE = 0.4  # of punctuated text without labels
_CASUAL_BARE_SHARE = 0.75
_STOPS = (".", "?", "!")
_CARRIER_LENGTHS = range(6, 27)


def _windows(unit: Unit) -> Iterator[Unit]:
    size = len(unit.gold.tokens)
    step = math.ceil(size / max(math.ceil(size / MAX_WINDOW), 1))
    for begin in range(0, size, step or 1):
        yield keep_tokens(unit, [begin <= i < begin + step for i in range(size)])


def _joined(units: Sequence[Unit]) -> Iterator[Unit]:
    """A turn, in as many stretches of whole sentences as the window needs."""
    stretch: list[Unit] = []
    for unit in units:
        if stretch and sum(len(u.gold.tokens) for u in (*stretch, unit)) > MAX_WINDOW:
            yield join(stretch)
            stretch = []
        stretch.append(unit)
    if stretch:
        yield join(stretch)


def _sentences(tokens: list[str], least: int = 0) -> Iterator[list[str]]:
    """Cut at the first full stop after every `least` tokens."""
    begin = 0
    for end, token in enumerate(tokens, 1):
        if end == len(tokens) or (token in _STOPS and end - begin > least):
            yield tokens[begin:end]
            begin = end


def _carriers(material: Material) -> list[str]:
    """Punctuated sentences with no sign of a disfluency, as text."""
    texts = (tokens for text in material.unlabelled for tokens in text)
    sentences = [tree.words for tree in material.written]
    sentences += (sentence for tokens in texts for sentence in _sentences(tokens))
    return [
        re.sub(r" (?=[,.?!;:%](?!\w)|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=\$) ", "", " ".join(words))
        for words in sentences
        if len(words) in _CARRIER_LENGTHS
        and words[0][0].isupper()
        and words[-1] in _STOPS
        and not any(is_filled_pause(word) or is_partial(word) for word in words)
        and not any(
            word.lower() in words[at + 1 : at + 5] for at, word in enumerate(words) if word != ","
        )
    ]


def _is_worth_reading(unit: Unit, random: Random, fluent_share: float = 1) -> bool:
    share = _SHORT_FLUENT_SHARE if len(unit.gold.tokens) <= 2 else fluent_share
    return bool(unit.gold.repairs) or random.random() < share


def _in_either_view(tree: Tree, bare_share: float, random: Random) -> Iterator[Example]:
    unit = unit_from_tree(tree)
    for window in _windows(show(unit, "turns") if random.random() < bare_share else unit):
        yield Example(window, is_fully_marked=True)


def _share[Item](items: Sequence[Item], share: float, epoch: int) -> Iterator[tuple[int, Item]]:
    """That share of the items, each with how many earlier epochs had it. They take turns."""
    phases = Random(0)
    for item in items:
        phase = phases.random()
        before, after = (int(phase + min(share, 1) * n) for n in (epoch, epoch + 1))
        if after > before:
            yield before, item


def rates_for(preset: Preset, material: Material) -> Rates | None:
    if preset.augmentation == "estimated" and material.estimated_rates:
        return material.estimated_rates
    if preset.augmentation == "estimated":
        with_trees = material.speech_with_trees()
        return estimate_rates(apply_view(with_trees, "turns")) if with_trees else None
    without_restart = Rates(restart_two=0, restart_three=0)
    return {"none": None, "paper": Rates(), "no-restart": without_restart}[preset.augmentation]


class Curriculum:
    def __init__(self, material: Material, preset: Preset) -> None:
        self.material, self.preset, self.rates = material, preset, rates_for(preset, material)
        self._turns = [group_turns(corpus) for corpus in material.speech]
        self._stretches = [
            [part for tokens in text for part in _sentences(tokens, least=20)]
            for text in material.unlabelled
        ]
        self._noise = Noise(unit.gold.tokens for corpus in material.speech for unit in corpus)
        self._carriers = _carriers(material) if preset.dictation_draws else []

    def epoch(self, number: int) -> list[Example]:
        """The same examples for the same seed and number, each short enough for one window."""
        random = Random(f"{self.preset.seed}/{number}")
        examples = [*self._written(random), *self._speech(number), *self._unlabelled(number)]
        for draw in range(math.ceil(self.preset.dictation_draws)):
            share = min(self.preset.dictation_draws - draw, 1)
            examples += Dictation(self._carriers, random).draw(share)
        for _ in range(self.preset.talk_draws):
            drawn = Talk(random).draw()
            examples += (self._noise.copy(e, random, self.preset.substitution) for e in drawn)
        return [example for example in examples if len(example.tokens) <= MAX_WINDOW]

    def _written(self, random: Random) -> Iterator[Example]:
        share = self.preset.written_share
        trees = [tree for tree in self.material.written if random.random() < share]
        if self.preset.speech_head and self.rates:
            trees = self._with_negatives(trees, self.rates, random)
        elif self.rates:
            trees = list(Augmenter(self.rates, random.getrandbits(64)).corpus(trees))
        for tree in trees:
            yield from _in_either_view(tree, 0.5, random)
        for tree in draw_casual(random, self.material.written, self.preset.casual_draws):
            yield from _in_either_view(tree, _CASUAL_BARE_SHARE, random)

    def _with_negatives(self, trees: list[Tree], rates: Rates, random: Random) -> list[Tree]:
        """Half of the trees stay fluent, and others with repeats that are meant join them."""
        # Corrections of meaning are rare on the telephone and matter most to users.
        rates = dataclasses.replace(rates, correction=2 * rates.correction, interregnum=0.5)
        augmented = Augmenter(rates, random.getrandbits(64)).corpus(trees[1::2])
        short = [tree for tree in self.material.written if len(tree.words) <= 24]
        drawn = random.sample(short, min(len(short), 2 * len(trees)))
        meant = filter(None, (with_meant_repeat(tree, random) for tree in drawn))
        return [*trees[::2], *augmented, *meant]

    def _draw(self, index: int, reading: int) -> Random:
        """Views and noise come round again, so that a teacher need not read new ones for ever."""
        if self.preset.taught_draws:
            reading %= self.preset.taught_draws
        return Random(f"{self.preset.seed}/{index}/{reading}")

    def _speech(self, epoch: int) -> Iterator[Example]:
        """All of the first corpus, and of each other as much as the preset allows."""
        for rank, turns in enumerate(self._turns):
            words = sum(len(unit.gold.tokens) for unit in self.material.speech[rank])
            share = self.preset.corpus_words / words if rank else 1
            for reading, (index, turn) in _share(list(enumerate(turns)), share, epoch):
                yield from self._turn(turn, self._draw(index, reading))

    def _turn(self, turn: list[Unit], random: Random) -> Iterator[Example]:
        is_switchboard = turn[0].turn is not None
        view = random.choices(VIEWS, self.preset.view_shares if is_switchboard else (1, 5, 4))[0]
        units = [show(unit, view) for unit in turn]
        if view == "verbatim" and random.random() < _COMMA_LOSS:
            units = [keep_tokens(unit, [t != "," for t in unit.gold.tokens]) for unit in units]
        for unit in units if view == "sentences" else _joined(units):
            if not _is_worth_reading(unit, random, self.preset.fluent_share):
                continue
            for window in _windows(unit):
                example = Example(window, is_switchboard, is_taught=True)
                if self.preset.speech_head:
                    example = self._noise.copy(example, random, self.preset.substitution)
                yield example

    def _unlabelled(self, epoch: int) -> Iterator[Example]:
        for stretches in self._stretches:
            share = self.preset.unlabelled_words / max(sum(map(len, stretches)), 1)
            for reading, (index, tokens) in _share(list(enumerate(stretches)), share, epoch):
                random = self._draw(index, reading)
                tokens = bare(tokens) if random.random() < _BARE_SHARE else tokens
                unit = Unit(Analysis(tokens=tokens, labels=[], repairs=[]))
                for window in _windows(unit) if _is_worth_reading(unit, random) else ():
                    example = Example(window, is_taught=True)
                    yield self._noise.copy(example, random, self.preset.substitution)
