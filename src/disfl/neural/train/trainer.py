"""The training loop: seeded, resumable, on whatever devices accelerate finds."""

import hashlib
import logging
import time
from collections.abc import Sequence
from copy import deepcopy
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from transformers import AutoTokenizer

from disfl.errors import DisflError
from disfl.neural.detector import ParserDetector
from disfl.neural.features import SubwordEncoder
from disfl.neural.settings import Decoding, ParserSettings
from disfl.neural.train.checkpoint import CHECKPOINT, Position, load_checkpoint, save_checkpoint
from disfl.neural.train.checks import Checks
from disfl.neural.train.data.curriculum import Curriculum
from disfl.neural.train.data.example import Example
from disfl.neural.train.data.material import Material
from disfl.neural.train.dropout import use_bulk_dropout
from disfl.neural.train.encoders import pretrained_encoder
from disfl.neural.train.loss import Objective
from disfl.neural.train.network import Network
from disfl.neural.train.presets import Preset
from disfl.neural.train.schedule import Schedule
from disfl.neural.train.targets import TargetMaker, inventories
from disfl.neural.train.teacher import Teacher
from disfl.neural.train.torch_runtime import TorchRuntime, has_bf16, in_fastest_precision

_CHECKPOINT_SECONDS = 300
_TEACHER_BATCHES = 50  # read at once, which fills its threads and its groups of one length
_EPOCHS_WITHOUT_DEV = 3
# These start from pretrained weights, so they learn more slowly than the rest.
_PRETRAINED = ("encoder.model.", "encoder.vocabulary.")

logger = logging.getLogger(__name__)


class Model(NamedTuple):
    network: Network
    settings: ParserSettings
    tokenizer: str


def new_model(preset: Preset, tags: list[str], labels: list[str]) -> Model:
    labels = labels if preset.span_weight else []
    encoder, design = pretrained_encoder(preset)
    return Model(
        Network(encoder, design, len(tags), len(labels)),
        ParserSettings(tags, labels, Decoding() if preset.speech_head else None, design=design),
        AutoTokenizer.from_pretrained(preset.encoder).backend_tokenizer.to_str(),
    )


def _batches(
    examples: list[Example], encoder: SubwordEncoder, budget: int, seed: str
) -> list[list[Example]]:
    """Examples of like length together, so that little of a batch is padding."""
    random = Random(seed)
    random.shuffle(examples)
    sizes = [encoder.count(example.tokens) + 2 for example in examples]
    batches: list[list[Example]] = [[]]
    for index in np.argsort(sizes, kind="stable"):
        if batches[-1] and (len(batches[-1]) + 1) * sizes[index] > budget:
            batches.append([])
        batches[-1].append(examples[index])
    random.shuffle(batches)
    return batches


def _optimizer(network: Network, preset: Preset) -> torch.optim.Optimizer:
    named = list(network.named_parameters())
    groups = [
        {"params": [p for name, p in named if name.startswith(_PRETRAINED) == is_pretrained]}
        for is_pretrained in (True, False)
    ]
    betas = (0.9, preset.second_moment_decay)
    return torch.optim.AdamW(groups, betas=betas, weight_decay=preset.weight_decay, fused=True)


class Trainer:
    """Trains one network. A new trainer on the same folder and data goes on from the checkpoint.

    `network` learns, `averaged` follows it as a moving mean, and `best` is the average that has
    done best on dev.
    """

    def __init__(
        self,
        material: Material,
        preset: Preset,
        folder: Path,
        checks: Checks,
        steps: int | None = None,
        teacher: Teacher | None = None,
        start: Model | None = None,
    ) -> None:
        self.accelerator = Accelerator(
            cpu=not torch.cuda.is_available(),
            mixed_precision="bf16" if has_bf16() else None,
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        self.preset, self.checkpoint, self._checks = preset, folder / CHECKPOINT, checks
        self.curriculum, self._teacher = Curriculum(material, preset), teacher
        examples = self.curriculum.epoch(0)
        if not examples:
            raise DisflError("the corpora hold nothing to train on")
        torch.manual_seed(preset.seed)
        self.network, self.settings, self.tokenizer = start or new_model(
            preset, *inventories(example.unit for example in examples)
        )
        self.network.encoder.vocabulary.requires_grad_(not preset.frozen_vocabulary)
        if self.accelerator.device.type == "cpu":
            self.network.use_plain_attention()  # the fused kernel's backward pass is far slower
            use_bulk_dropout(self.network)
        else:
            torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape of batch
            if teacher:
                teacher.move_to(self.accelerator.device)
        self.averaged, self.best = (deepcopy(self.network).requires_grad_(False) for _ in range(2))
        for network in self._networks.values():
            network.to(self.accelerator.device)
        pairs = zip(self.averaged.parameters(), self.network.parameters(), strict=True)
        self._means, self._learning = zip(*(p for p in pairs if p[1].requires_grad), strict=True)
        self.maker = TargetMaker(self.settings, SubwordEncoder(self.tokenizer), teacher)
        self._optimizer = _optimizer(self.network, preset)
        self._objective = self.accelerator.prepare(Objective(self.network, preset))
        self._epoch = self._share(examples, 0)
        if not (steps or preset.epochs or checks):
            steps = _EPOCHS_WITHOUT_DEV * len(self._epoch)
        inventory = self.settings.tags, self.settings.labels
        recipe = [preset, inventory, len(examples), steps, teacher and teacher.identity]
        self._position = Position(
            hashlib.sha256(msgspec.json.encode(recipe)).hexdigest(),
            Schedule.plan(preset, len(self._epoch), steps),
        )
        if self.checkpoint.exists():
            self._resume()

    @property
    def schedule(self) -> Schedule:
        return self._position.schedule

    @property
    def _networks(self) -> dict[str, torch.nn.Module]:
        return {"learning": self.network, "averaged": self.averaged, "best": self.best}

    def _resume(self) -> None:
        recipe = self._position.recipe
        self._position = load_checkpoint(self.checkpoint, recipe, self._networks, self._optimizer)
        if epoch := self._position.epoch:
            self._epoch = self._share(self.curriculum.epoch(epoch), epoch)
        self._say(f"resuming at step {self.schedule.step}")

    def _say(self, message: str, **progress: int) -> None:
        if self.accelerator.is_main_process:
            logger.info(message, extra=progress)

    def _share(self, examples: list[Example], epoch: int) -> list[list[Example]]:
        """This process's batches. Every process gets as many."""
        seed = f"{self.preset.seed}/{epoch}"
        batches = _batches(examples, self.maker.encoder, self.preset.batch_subwords, seed)
        processes = self.accelerator.num_processes
        batches += (batches * processes)[: -len(batches) % processes]
        return batches[self.accelerator.process_index :: processes]

    def _next_batch(self) -> list[Example]:
        position = self._position
        if position.batch == len(self._epoch):
            position.epoch, position.batch = position.epoch + 1, 0
            self._epoch = self._share(self.curriculum.epoch(position.epoch), position.epoch)
        upcoming = self._epoch[position.batch : position.batch + _TEACHER_BATCHES]
        if self._teacher and self._teacher.unread(upcoming[0]):
            self._teacher.read(chain.from_iterable(upcoming))
        position.batch += 1
        return upcoming[0]

    def _learn(self, batch: Sequence[Example]) -> None:
        preset, schedule = self.preset, self.schedule
        rates = (preset.learning_rate, preset.head_learning_rate)
        for group, rate in zip(self._optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * schedule.rate_scale
        # Dropout follows from the step alone, so a resumed run equals an unbroken one.
        seed = hash((preset.seed, schedule.step, self.accelerator.process_index))
        torch.manual_seed(seed % 2**32)
        self.accelerator.backward(self._objective(self.maker.make(batch)))
        if limit := preset.gradient_limit:
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), limit, foreach=True)
        self._optimizer.step()
        self._optimizer.zero_grad()
        schedule.step += 1
        # Early in a run the mean is over fewer steps, or it would lag far behind.
        weight = 1 / min(preset.averaged_steps, 1 + schedule.step / 8)
        with torch.no_grad():
            torch._foreach_lerp_(self._means, self._learning, weight)

    def detector(self, network: Network) -> ParserDetector:
        """The network as a detector, in floating point."""
        return ParserDetector("parser", TorchRuntime(network), self.tokenizer, self.settings)

    def _check(self) -> None:
        score = 0.0
        if self._checks:
            scores = self._checks.scores(self.detector(in_fastest_precision(self.averaged)).detect)
            self._say(f"step {self.schedule.step}: {self._checks.describe(scores)}")
            # Every process must take the same decisions.
            own = torch.tensor([self._checks.overall(scores)], device=self.accelerator.device)
            score = float(self.accelerator.gather(own)[0])
        if self.schedule.record(score):
            self.best.load_state_dict(self.averaged.state_dict())

    def run(self) -> None:
        self.network.train()
        schedule, saved = self.schedule, time.monotonic()
        while not schedule.is_over:
            self._learn(self._next_batch())
            position, size = self._position, len(self._epoch)
            if schedule.steps:
                self._say("training", done=schedule.step, total=schedule.steps)
            else:
                self._say(f"epoch {position.epoch + 1}", done=position.batch, total=size)
            if schedule.is_check_due:
                self._check()
            if schedule.is_over or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                if self.accelerator.is_main_process:
                    save_checkpoint(self.checkpoint, position, self._networks, self._optimizer)
                saved = time.monotonic()
        self.accelerator.wait_for_everyone()
