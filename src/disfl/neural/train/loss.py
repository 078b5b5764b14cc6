"""The training objective: cross-entropy on tags, repairs and spans, or a margin loss on trees."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from disfl.neural.chart import best_trees
from disfl.neural.settings import ROLES
from disfl.neural.train.network import Network
from disfl.neural.train.presets import Preset
from disfl.neural.train.targets import Targets

_ANSWER_WEIGHT = 0.5
_TEMPERATURE = 2.0  # above 1, so that how sure the teacher is shows for easy words too


def _answer_loss(scores: Tensor, answers: Tensor) -> Tensor:
    """[words] against the probabilities of a yes. A NaN asks for nothing."""
    losses = functional.binary_cross_entropy_with_logits(
        scores[:, ROLES:], answers.nan_to_num(), reduction="none"
    )
    return _ANSWER_WEIGHT * losses.masked_fill(answers.isnan(), 0).sum(1)


def _gold_loss(scores: Tensor, allowed: Tensor, answers: Tensor) -> Tensor:
    """[words] any of the allowed roles is right."""
    roles = scores[:, :ROLES].log_softmax(1).masked_fill(~allowed, -torch.inf)
    return _answer_loss(scores, answers) - roles.logsumexp(1)


def _taught_loss(scores: Tensor, lessons: Tensor) -> Tensor:
    scores, lessons = scores / _TEMPERATURE, lessons / _TEMPERATURE
    roles = functional.cross_entropy(
        scores[:, :ROLES], lessons[:, :ROLES].softmax(1), reduction="none"
    )
    return _TEMPERATURE**2 * (roles + _answer_loss(scores, lessons[:, ROLES:].sigmoid()))


class Objective(nn.Module):
    """A module, so that distributed training sees every use of the parameters in one call."""

    def __init__(self, network: Network, preset: Preset) -> None:
        super().__init__()
        self.network, self.preset = network, preset

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.network.device)

    def _score_spans(self, fences: Tensor, spans: Tensor) -> Tensor:
        assert self.network.spans is not None
        return self.network.spans(fences, spans)

    def _margin(self, fences: Tensor, targets: Targets) -> Tensor:
        """How far the best tree, paid 1 for each wrong span, outscores the gold one."""
        spans, gold = self._tensor(targets.spans), self._tensor(targets.labels)
        with torch.no_grad():
            scores = self._score_spans(fences, spans).float() + 1
            scores[torch.arange(len(gold)), gold] -= 1
            best, labels = scores.max(-1)
        rival = self._tensor(best_trees(best.cpu().numpy(), targets.sizes))
        truth = gold.nonzero()[:, 0]
        # Only these spans have a gradient, so only they are scored again.
        chosen = torch.cat([rival, truth])
        picked = self._score_spans(fences, spans[:, chosen]).float()
        picked = picked.gather(1, torch.cat([labels[rival], gold[truth]])[:, None])[:, 0]
        wrong = (labels[rival] != gold[rival]).sum()
        return picked[: len(rival)].sum() + wrong - picked[len(rival) :].sum()

    def _span_entropy(self, fences: Tensor, targets: Targets) -> Tensor:
        """Teaches every span and label at once, where the margin corrects one tree at a time."""
        scores = self._score_spans(fences, self._tensor(targets.spans)).float()
        return functional.cross_entropy(scores, self._tensor(targets.labels), reduction="sum")

    def _word_head(self, scores: Tensor, targets: Targets) -> Tensor:
        allowed, answers, lessons = map(
            self._tensor, (targets.roles, targets.answers, targets.lessons)
        )
        has_gold, is_taught = ~answers[:, 0].isnan(), ~lessons[:, 0].isnan()
        share = torch.where(is_taught, torch.where(has_gold, self.preset.teacher_share, 1), 0)
        gold = _gold_loss(scores, allowed, answers)
        return ((1 - share) * gold + share * _taught_loss(scores, lessons.nan_to_num())).sum()

    def forward(self, targets: Targets) -> Tensor:
        subwords, copies, states = map(self._tensor, targets.inputs)
        tags, words, *fences = self.network(subwords.clamp(min=0), copies, states, subwords >= 0)
        preset = self.preset
        loss = preset.tag_weight * functional.cross_entropy(
            tags.float(), self._tensor(targets.tags), reduction="sum"
        )
        if len(targets.sizes):
            span_loss = self._margin if preset.margin_loss else self._span_entropy
            loss = loss + preset.span_weight * span_loss(fences[0], targets)
        if preset.speech_head:
            loss = loss + preset.role_weight * self._word_head(words.float(), targets)
        return loss / preset.batch_subwords
