"""The two kinds of encoder. Each turns subwords' vectors into states that know their context."""

from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel
from transformers.utils import logging as transformers_logging

from disfl.errors import DisflError
from disfl.neural.settings import Design
from disfl.neural.train.presets import Preset

_RECURRENT_INPUTS = 126


def _pretrained(preset: Preset) -> Any:
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(preset.encoder)
        rates = {"hidden_dropout_prob": preset.dropout, "attention_probs_dropout_prob": 0.0}
        for name, rate in rates.items():
            if preset.dropout is not None and hasattr(config, name):
                setattr(config, name, rate)
        model = AutoModel.from_pretrained(preset.encoder, config=config, dtype=torch.float32)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise DisflError(f"{preset.encoder}: cannot load this encoder: {cause}") from None
    return model


class Transformer(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        if hasattr(model, "pooler"):
            model.pooler = None
        self.model = model
        self.width: int = model.config.hidden_size

    @property
    def vocabulary(self) -> nn.Embedding:
        return self.model.get_input_embeddings()

    def use_plain_attention(self) -> None:
        if hasattr(self.model, "set_attn_implementation"):
            self.model.set_attn_implementation("eager")

    def forward(self, vectors: Tensor, mask: Tensor | None) -> Tensor:
        return self.model(inputs_embeds=vectors, attention_mask=mask).last_hidden_state


class Recurrent(nn.Module):
    """A two-layer BiLSTM. It reads padding as text, of which a batch has next to none."""

    def __init__(self, vectors: Tensor, size: int, dropout: float) -> None:
        super().__init__()
        self.vocabulary = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.layers = nn.ModuleList(
            nn.LSTM(inputs, size, batch_first=True, bidirectional=True)
            for inputs in (vectors.shape[1], 2 * size)
        )
        self.dropout = nn.Dropout(dropout)
        self.width = 2 * size

    def forward(self, vectors: Tensor, mask: Tensor | None) -> Tensor:
        # Bounded like the layers' own states, so that one 8-bit scale fits every input.
        states = vectors.tanh()
        # cuDNN would take half precision, in which small gradients vanish.
        with torch.autocast("cuda", enabled=False) if states.is_cuda else nullcontext():
            for layer in self.layers:
                states = layer(self.dropout(states))[0]
        return self.dropout(states)


def _principal_components(vectors: Tensor) -> Tensor:
    centred = vectors - vectors.mean(0)
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -_RECURRENT_INPUTS:]
    reduced = centred @ axes
    return 0.5 * reduced / reduced.std()


def pretrained_encoder(preset: Preset) -> tuple[Transformer | Recurrent, Design]:
    model = _pretrained(preset)
    design = Design(preset.hidden_size, preset.speech_head, preset.added_layers, preset.added_width)
    if not preset.recurrent_size:
        design.transformer = model.config.to_diff_dict()
        return Transformer(model), design
    vectors = _principal_components(model.get_input_embeddings().weight.detach())
    design.recurrent = (len(vectors), vectors.shape[1], preset.recurrent_size)
    design.dropout = preset.dropout or 0
    return Recurrent(vectors, preset.recurrent_size, design.dropout), design


def empty_encoder(design: Design) -> Transformer | Recurrent:
    """One whose weights are still to be loaded. Nothing is downloaded."""
    if design.recurrent:
        subwords, inputs, size = design.recurrent
        return Recurrent(torch.empty(subwords, inputs), size, design.dropout)
    config = AutoConfig.for_model(**(design.transformer or {}))
    return Transformer(AutoModel.from_config(config, dtype=torch.float32))
