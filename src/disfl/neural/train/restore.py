"""An exported model as a torch network again, so that it can be trained further.

The graph is the only copy of the weights. Export names each of them after its parameter.
"""

from collections.abc import Iterator

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from disfl.errors import DisflError
from disfl.neural.settings import ParserSettings
from disfl.neural.train.encoders import empty_encoder
from disfl.neural.train.int8_lstm import lstm_weights
from disfl.neural.train.network import Network
from disfl.neural.train.quantize import BYTES, SCALE, TRANSPOSED


def _stored_weights(graphs: tuple[bytes, bytes | None]) -> dict[str, Tensor]:
    tensors = (
        t for graph in graphs if graph for t in onnx.load_from_string(graph).graph.initializer
    )
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in tensors}
    for name in [name.removesuffix(BYTES) for name in stored if name.endswith(BYTES)]:
        stored[name] = stored[name + BYTES] * stored[name + SCALE]
    for name in [name for name in stored if name.endswith(TRANSPOSED)]:
        stored[name.removesuffix(TRANSPOSED)] = stored[name].T
    return stored


def restore_network(
    name: str, graphs: tuple[bytes, bytes | None], settings: ParserSettings
) -> Network:
    assert settings.design is not None
    stored = _stored_weights(graphs)
    encoder = empty_encoder(settings.design)
    network = Network(encoder, settings.design, len(settings.tags), len(settings.labels))
    for prefix, module in network.named_modules():
        if isinstance(module, nn.LSTM):
            stored |= lstm_weights(stored, prefix)
    for key, parameter in network.named_parameters():
        if key not in stored:
            raise DisflError(f"{name}: its graph lacks the weights '{key}'")
        parameter.data.copy_(stored[key])
    return network


def _unnamed_matrices(graph: bytes, stored: dict[str, Tensor]) -> Iterator[Tensor]:
    """Those that lost their names in a graph of format 1, in the order of their use."""
    for node in onnx.load_from_string(graph).graph.node:
        is_lookup = node.op_type == "Gather"
        if not (is_lookup or node.op_type.startswith("MatMul")):
            continue
        name = node.input[0 if is_lookup else 1]
        if (matrix := stored.get(name)) is None or matrix.ndim != 2 or "." in name:
            continue
        if matrix.dtype == torch.int8:  # its scale is the next constant
            stem, _, number = name.rpartition("_")
            matrix = matrix * stored[f"{stem}_{int(number) + 1}"]
        if matrix.is_floating_point() and matrix.shape[1] > 1:
            yield matrix if is_lookup else matrix.T


def load_format_1(name: str, graphs: tuple[bytes, bytes | None], network: Network) -> None:
    """Format 1 does not describe its network, so the weights go into one that is built already.

    It has fewer copy features and word-head outputs, and the rows for the others stay as they are.
    """
    stored = _stored_weights(graphs)
    unnamed = _unnamed_matrices(graphs[0], stored)
    for key, parameter in network.named_parameters():
        old_key = key.replace("encoder.model.", "encoder.").removeprefix("spans.")
        weights = stored[old_key] if old_key in stored else next(unnamed, torch.empty(0))
        has_grown = key.startswith(("copies.", "roles.2."))
        rows = parameter.data[: len(weights)] if has_grown else parameter.data
        if rows.shape != weights.shape:
            raise DisflError(f"{name}: has format 1, and another encoder than the preset's")
        rows.copy_(weights)
