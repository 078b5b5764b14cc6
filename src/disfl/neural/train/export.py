"""The trained network as ONNX graphs."""

import contextlib
import io
import logging
import warnings
from copy import deepcopy

import onnx
import torch
from onnx import numpy_helper
from torch import nn

from disfl.neural.features import COPY_COLUMNS
from disfl.neural.train.encoders import Recurrent
from disfl.neural.train.int8_lstm import Int8Lstm
from disfl.neural.train.network import Network
from disfl.neural.train.quantize import TRANSPOSED, quantize


def _name_weights(graph: onnx.GraphProto, module: nn.Module, prefix: str) -> None:
    """Give the weights their parameters' names, which the exporter loses when it transposes one."""
    names = {prefix + name: p.detach().numpy() for name, p in module.named_parameters()}
    by_value = {values.T.tobytes(): name + TRANSPOSED for name, values in names.items()}
    renamed = {}
    for tensor in graph.initializer:
        if prefix + tensor.name in names:
            renamed[tensor.name] = prefix + tensor.name
        elif len(tensor.dims) == 2 and (
            name := by_value.get(numpy_helper.to_array(tensor).tobytes())
        ):
            renamed[tensor.name] = name
        tensor.name = renamed.get(tensor.name, tensor.name)
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]


def _graph(
    module: nn.Module, prefix: str, examples: dict[str, tuple[torch.Tensor, list[int]]]
) -> onnx.ModelProto:
    """`examples` gives each input and its free axes. `prefix` opens its weights' names."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            module,
            tuple(tensor for tensor, _ in examples.values()),
            input_names=list(examples),
            dynamic_shapes=[
                dict.fromkeys(a, torch.export.Dim.DYNAMIC) for _, a in examples.values()
            ],
            opset_version=20,
            dynamo=True,
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of the machine that trained
    for holder in (model, model.graph, *model.graph.input, *model.graph.output):
        del holder.metadata_props[:]
    del model.graph.value_info[:]
    _name_weights(model.graph, module, prefix)
    return model


def export_graphs(network: Network) -> tuple[bytes, bytes | None]:
    """The encoder with 8-bit weights, and a parser's span scorer."""
    network = deepcopy(network).cpu().eval()
    if isinstance(network.encoder, Recurrent):
        network.encoder.layers = nn.ModuleList(map(Int8Lstm, network.encoder.layers))
    network.use_plain_attention()
    encoder = _graph(
        network,
        "",
        {
            "subwords": (torch.zeros(3, 7, dtype=torch.long), [0, 1]),
            "copies": (torch.zeros(3, 7, COPY_COLUMNS, dtype=torch.long), [0, 1]),
            "states": (torch.arange(12), [0]),
        },
    )
    quantized = quantize(encoder).SerializeToString()
    if network.fences is None or network.spans is None:
        return quantized, None
    spans = _graph(
        network.spans,
        "spans.",
        {
            "fences": (torch.zeros(5, network.fences.out_features), [0]),
            "spans": (torch.zeros(2, 9, dtype=torch.long), [1]),
        },
    )
    return quantized, spans.SerializeToString()
