"""A run's state on disk, from which the same command goes on."""

from pathlib import Path

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import nn

from disfl.errors import DisflError
from disfl.formats.writing import write_whole
from disfl.neural.train.schedule import Schedule

CHECKPOINT = "checkpoint.safetensors"
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Position(msgspec.Struct):
    recipe: str  # a hash of the settings and the data
    schedule: Schedule
    epoch: int = 0
    batch: int = 0  # the next one of that epoch


def save_checkpoint(
    path: Path, position: Position, networks: dict[str, nn.Module], optimizer: torch.optim.Optimizer
) -> None:
    tensors = {}
    for role, network in networks.items():
        for name, parameter in network.named_parameters():
            tensors[f"{role}/{name}"] = parameter.detach()
            for key, value in optimizer.state.get(parameter, {}).items():
                tensors[f"{key}/{name}"] = value
    tensors = {key: value.cpu().contiguous() for key, value in tensors.items()}
    with write_whole(path) as stream:
        stream.write(save(tensors, {"position": msgspec.json.encode(position).decode()}))


def load_checkpoint(
    path: Path, recipe: str, networks: dict[str, nn.Module], optimizer: torch.optim.Optimizer
) -> Position:
    try:
        stored = safe_open(path, "pt")
        position = msgspec.json.decode((stored.metadata() or {}).get("position", ""), type=Position)
    except SafetensorError, msgspec.DecodeError:
        raise DisflError(f"{path}: damaged; delete it to start again") from None
    if position.recipe != recipe:
        raise DisflError(f"{path}: from other settings or data; delete it or choose a new folder")
    names = set(stored.keys())
    for role, network in networks.items():
        for name, parameter in network.named_parameters():
            parameter.data.copy_(stored.get_tensor(f"{role}/{name}"))
            if parameter.requires_grad and f"step/{name}" in names:
                optimizer.state[parameter] = {
                    key: stored.get_tensor(f"{key}/{name}").to(parameter.device, copy=True)
                    for key in _MOMENTS
                }
    return position
