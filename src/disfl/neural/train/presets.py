"""Named training configurations."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from disfl.neural.settings import Design

Augmentation = Literal["none", "paper", "no-restart", "estimated"]


class Preset(msgspec.Struct, frozen=True):
    # The network.
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    recurrent_size: int = 0  # if set, a BiLSTM this wide reads the encoder's subword vectors
    speech_head: bool = False  # copy features in, repairs and confidences out of a word head
    added_layers: int = 0
    added_width: int = 1024
    hidden_size: int = 128
    dropout: float | None = 0.0  # None keeps the encoder's own
    frozen_vocabulary: bool = False  # the subwords' vectors stay as pretrained, which saves time
    # What it reads in an epoch.
    augmentation: Augmentation = "paper"
    written_share: float = 1.0
    view_shares: tuple[float, float, float] = (0.27, 0.5, 0.23)  # sentences, turns, verbatim
    fluent_share: float = 1.0  # of the gold speech that has no repair, and so teaches less
    corpus_words: int = 400_000  # at most, of each corpus of speech after the first
    unlabelled_words: int = 500_000  # at most, of each text
    dictation_draws: float = 0  # of the model-written sentences
    casual_draws: int = 0  # of the model-written trees
    talk_draws: int = 0  # of the model-written conversation
    substitution: float = 0.0  # share of the speech in which some words give way to others
    taught_draws: int = 0  # if set, the speech's views and noise repeat after this many epochs
    # The loss.
    margin_loss: bool = False  # for the spans, as in the paper, in place of cross-entropy
    span_weight: float = 1.0  # 0 makes a tagger, which gives no trees
    tag_weight: float = 2.0
    role_weight: float = 0.0
    teacher_share: float = 0.5  # of the loss of a word that has gold too
    # The optimiser.
    batch_subwords: int = 800
    learning_rate: float = 2e-4
    head_learning_rate: float = 1.5e-3
    warmup_steps: int = 100
    weight_decay: float = 0.01
    second_moment_decay: float = 0.98
    gradient_limit: float | None = 2.0
    averaged_steps: int = 300  # the weights that are kept are a moving mean over about this many
    # The length of the run: see `Schedule`.
    epochs: float | None = None
    checks_per_epoch: float = 1
    patience: int = 1
    most_halvings: int = 3
    most_epochs: int = 50
    seed: int = 1


_SPEECH = Preset(
    speech_head=True,
    dropout=0.1,
    augmentation="estimated",
    written_share=0.2,
    view_shares=(0.42, 0.38, 0.2),
    fluent_share=0.7,
    corpus_words=300_000,
    dictation_draws=2,
    substitution=0.4,
    taught_draws=2,
    span_weight=0,
    tag_weight=0.6,
    role_weight=2.0,
    batch_subwords=1600,
)
_FAST = replace(
    _SPEECH,
    encoder="google-bert/bert-base-uncased",
    recurrent_size=158,
    learning_rate=1e-3,
    head_learning_rate=2.5e-3,
    written_share=0.3,
    averaged_steps=1000,
    checks_per_epoch=2,
)
PRESETS = {
    "std": Preset(augmentation="none"),
    "aug": Preset(casual_draws=5),
    "joint": replace(
        _SPEECH,
        frozen_vocabulary=True,
        span_weight=0.15,
        learning_rate=1.5e-4,
        head_learning_rate=1e-3,
    ),
    "fast": _FAST,
    # No speech with tags or restarts is free to use, so written and model-written text teach them.
    "open": replace(_FAST, augmentation="paper", written_share=1, casual_draws=2, talk_draws=3),
    "large": replace(
        _SPEECH,
        encoder="FacebookAI/roberta-base",
        hidden_size=256,
        frozen_vocabulary=True,
        written_share=0.06,
        fluent_share=0.55,
        corpus_words=200_000,
        dictation_draws=0.7,
        substitution=0,
        taught_draws=0,
        tag_weight=0.2,
        learning_rate=6e-5,
        head_learning_rate=6e-4,
        most_halvings=2,
    ),
    # Kulick et al.'s table 5. Their batches of 32 trees hold about 1,500 subwords.
    "paper": Preset(
        encoder="FacebookAI/roberta-base",
        added_layers=8,
        hidden_size=256,
        dropout=None,
        margin_loss=True,
        tag_weight=5.0,
        batch_subwords=1500,
        learning_rate=5e-5,
        head_learning_rate=5e-5,
        warmup_steps=160,
        weight_decay=0,
        gradient_limit=None,
        averaged_steps=1,
        checks_per_epoch=4,
        patience=5 * 4,
    ),
}
_DICTATION_WORDS = 150_000  # in one draw, roughly


def adapting_preset(design: Design, words: int) -> Preset:
    """For training a finished model further on so many words of coded speech."""
    rate = 1e-3 if design.recurrent else 1e-4
    return Preset(
        speech_head=True,
        frozen_vocabulary=True,
        # Some dictation goes with it, or the model would forget how to clean.
        dictation_draws=min(0.4 * words / _DICTATION_WORDS, 1),
        substitution=0.3,
        span_weight=0,
        tag_weight=0.6,
        role_weight=2.0,
        teacher_share=0.1,
        batch_subwords=400,
        learning_rate=rate,
        head_learning_rate=rate,
        warmup_steps=20,
        epochs=min(max(200_000 / words, 2), 8),
    )
