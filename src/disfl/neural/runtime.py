"""Runs an exported parser with onnxruntime."""

import numpy as np
import onnxruntime

from disfl.detection.store import ModelFolder
from disfl.neural.confidence import EVIDENCE
from disfl.neural.detector import ParserDetector
from disfl.neural.features import Inputs
from disfl.neural.settings import ParserSettings

KIND = "parser"
FORMAT = 2  # of the models that training writes
ENCODER, SPANS, TOKENIZER = "encoder.onnx", "spans.onnx", "tokenizer.json"


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # in case the program imported it before us
    options = onnxruntime.SessionOptions()
    # Threads take whole batches, which scales better than splitting each product.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # every batch has another shape
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OnnxRuntime:
    group_subwords = 384  # more than this no longer fits the processor's cache

    def __init__(self, encoder: bytes, spans: bytes | None) -> None:
        self.graphs = encoder, spans
        self._encoder, self._spans = _session(encoder), _session(spans) if spans else None
        self._shapes = {given.name: given.shape for given in self._encoder.get_inputs()}

    def __reduce__(self) -> tuple:
        return OnnxRuntime, self.graphs

    def output_sizes(self) -> tuple[int, int]:
        """How many tags and span labels the graphs score."""
        labels = self._spans.get_outputs()[0].shape[1] if self._spans else 0
        return self._encoder.get_outputs()[0].shape[1], labels

    def encode(self, inputs: Inputs) -> list[np.ndarray]:
        given = {name: getattr(inputs, name) for name in self._shapes}
        if "copies" in given:  # a model reads the columns that there were when it was trained
            given["copies"] = np.ascontiguousarray(inputs.copies[..., : self._shapes["copies"][2]])
        return self._encoder.run(None, given)

    def score_spans(self, vectors: np.ndarray, spans: np.ndarray) -> np.ndarray:
        assert self._spans is not None
        return self._spans.run(None, {"fences": vectors, "spans": spans})[0]


def load_parser(folder: ModelFolder, name: str) -> ParserDetector:
    settings = folder.settings(ParserSettings)
    encoder, tokenizer = folder.read(ENCODER), folder.read(TOKENIZER)
    spans = folder.read(SPANS) if settings.labels else None
    try:
        runtime = OnnxRuntime(encoder, spans)
        detector = ParserDetector(name, runtime, tokenizer.decode(), settings)
    except Exception as error:  # neither library has an exception class to catch
        raise folder.damaged(str(error).splitlines()[0]) from None
    sizes = len(settings.tags), len(settings.labels)
    folder.require(runtime.output_sizes() == sizes, "the number of tags or labels")
    weights = settings.decoding and settings.decoding.confidence_weights
    folder.require(not weights or len(weights) == EVIDENCE, "the number of confidence weights")
    return detector
