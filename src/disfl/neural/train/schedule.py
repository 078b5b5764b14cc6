"""How long a run lasts, and its learning rate at each step."""

import math

import msgspec

from disfl.neural.train.presets import Preset

_LEAST_GAIN = 0.03  # points of the dev score


class Schedule(msgspec.Struct):
    """With `steps`, the rate falls in a line to nothing.

    Without, the run goes on until dev stops rising. The rate is halved whenever `patience` checks
    in a row bring no gain, and the run ends when `most_halvings` in a row have brought none.
    """

    preset: Preset
    steps: int | None
    steps_between_checks: int
    step: int = 0
    best_score: float = -1.0
    checks_since_gain: int = 0
    halvings: int = 0

    @classmethod
    def plan(cls, preset: Preset, epoch_steps: int, steps: int | None) -> Schedule:
        if not steps and preset.epochs:
            steps = math.ceil(preset.epochs * epoch_steps)
        return cls(preset, steps, math.ceil(epoch_steps / preset.checks_per_epoch))

    @property
    def rate_scale(self) -> float:
        warmup = min(self.preset.warmup_steps, (self.steps or math.inf) / 4)
        decay = (1 - self.step / self.steps) / 0.8 if self.steps else 0.5**self.halvings
        return min((self.step + 1) / warmup, 1, decay)

    @property
    def is_check_due(self) -> bool:
        return self.step % self.steps_between_checks == 0 or self.step == self.steps

    @property
    def is_over(self) -> bool:
        if self.steps:
            return self.step >= self.steps
        epochs = self.step / self.steps_between_checks / self.preset.checks_per_epoch
        if epochs >= self.preset.most_epochs:
            return True
        return self.checks_since_gain > self.preset.patience * self.preset.most_halvings

    def record(self, score: float) -> bool:
        """Takes note of a check, and says whether its weights are the ones to keep so far."""
        has_gained = score >= self.best_score + _LEAST_GAIN
        self.checks_since_gain = 0 if has_gained else self.checks_since_gain + 1
        if not has_gained and self.checks_since_gain % self.preset.patience == 0:
            self.halvings += 1
        is_best, self.best_score = score > self.best_score, max(score, self.best_score)
        return is_best or bool(self.steps)
