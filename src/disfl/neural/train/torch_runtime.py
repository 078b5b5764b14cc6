"""Runs a network that is not exported: for dev scores, and for a teacher on a GPU."""

from copy import deepcopy

import numpy as np
import torch

from disfl.neural.features import Inputs
from disfl.neural.runtime import OnnxRuntime
from disfl.neural.train.encoders import Recurrent
from disfl.neural.train.network import Network

_GPU_GROUP_SUBWORDS = 32_768


def has_bf16() -> bool:
    """In hardware. Emulated, it is many times slower than 32 bits."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def in_fastest_precision(network: Network) -> Network:
    uses_cudnn = isinstance(network.encoder, Recurrent) and network.device.type == "cuda"
    return deepcopy(network).bfloat16() if has_bf16() and not uses_cudnn else network


class TorchRuntime:
    def __init__(self, network: Network) -> None:
        self.network = network.eval()
        self._device = network.device
        on_cpu = self._device.type == "cpu"
        self.group_subwords = OnnxRuntime.group_subwords if on_cpu else _GPU_GROUP_SUBWORDS

    @torch.no_grad()
    def encode(self, inputs: Inputs) -> list[np.ndarray]:
        outputs = self.network(*(torch.from_numpy(array).to(self._device) for array in inputs))
        return [output.float().cpu().numpy() for output in outputs]

    @torch.no_grad()
    def score_spans(self, vectors: np.ndarray, spans: np.ndarray) -> np.ndarray:
        assert self.network.spans is not None
        fences = torch.from_numpy(vectors).to(self.network.spans.output.weight)
        return (
            self.network.spans(fences, torch.from_numpy(spans).to(self._device))
            .float()
            .cpu()
            .numpy()
        )
