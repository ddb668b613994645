"""Exports a network as ONNX graphs for inference, together with its weights for fine-tuning."""

import io
import logging
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from ...coref.ranker.feature_schema import Column
from ...coref.ranker.onnx_runtime import onnxruntime
from ...data import Arrays
from ...text.vectors import VECTOR_SIZE
from .network import Network
from .token_encoder import AFFIX_ID_COUNT, LEMMA_ID_COUNT
from .weights import serialize_weights

_TRACE_TOKEN_COUNT, _TRACE_MENTION_COUNT = 60, 20  # the sizes of the dummy inputs
_MAX_FLOAT_WEIGHT_SIZE = 25_000  # quantizing a smaller matrix loses precision and gains no speed


class _SpanGraph(nn.Module):
    """Predicts the distances from each head to its mention's boundaries."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.span_finder = network.span_finder

    def forward(self, states: Tensor, match_ids: Tensor, head_indexes: Tensor) -> tuple[Tensor, Tensor]:
        left_logits, right_logits = self.span_finder(states, match_ids, head_indexes)
        return left_logits.argmax(-1), right_logits.argmax(-1)


class _LinkGraph(nn.Module):
    """Encodes a window's mentions, and links them to each other and to the memory of earlier windows' mentions."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.describer, self.linker = network.describer, network.linker

    def forward(
        self, memory_embeddings: Tensor, memory_ids: Tensor, anaphors: Tensor, *window_inputs: Tensor
    ) -> tuple[Tensor, ...]:
        embeddings, match_ids = self.describer(*window_inputs)
        embeddings = torch.cat([memory_embeddings, embeddings], dim=1)
        match_ids = torch.cat([memory_ids, match_ids], dim=1)
        links = self.linker(embeddings, match_ids, anaphors)
        probabilities = links.fine_logits.softmax(-1)
        return embeddings, match_ids, links.antecedents, probabilities, links.members, links.member_logits


class _PointerGraph(nn.Module):
    """Converts a pointer's logits to probabilities."""

    def __init__(self, pointer: nn.Module) -> None:
        super().__init__()
        self.pointer = pointer

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.pointer(*inputs).softmax(-1)


def export_network(network: Network, *, quantize: bool = True) -> Arrays:
    """Return the arrays of a model file: the ONNX graphs and the weights.

    quantize: Quantize the token encoder's graph. The other graphs stay in float32, because they process several
        texts at once, and dynamic quantization scales by the whole input.
    """
    network.eval()
    vectors = torch.zeros(1, _TRACE_TOKEN_COUNT, VECTOR_SIZE)
    flags = torch.zeros(1, _TRACE_TOKEN_COUNT, network.dimensions.flag_count, dtype=torch.uint8)
    match_ids = torch.zeros(1, _TRACE_TOKEN_COUNT, len(Column), dtype=torch.int32)
    heads = torch.arange(_TRACE_MENTION_COUNT)[None]
    # The runtime looks up the graphs and their inputs by these names.
    encoder_inputs = {
        "ids": torch.zeros(1, _TRACE_TOKEN_COUNT, LEMMA_ID_COUNT + AFFIX_ID_COUNT, dtype=torch.int32),
        "vectors": vectors,
        "flags": flags,
        "mode": torch.zeros(1, dtype=torch.long),
        "context": torch.zeros(1, _TRACE_TOKEN_COUNT, network.dimensions.context_size),
    }
    with torch.no_grad():
        states, head_logits = network.word_reader(*encoder_inputs.values())
        window_inputs = {"states": states, "logits": head_logits, "vectors": vectors, "flags": flags, "keys": match_ids}
        window_inputs["spans"] = torch.stack([heads] * 3, dim=-1)
        memory_embeddings, memory_ids = network.describer(*window_inputs.values())
    memory_inputs = {"known": memory_embeddings, "known_facts": memory_ids, "anaphors": heads + _TRACE_MENTION_COUNT}
    encoder_graph = _export_graph(network.word_reader, encoder_inputs)
    graphs = {
        "encode": _quantize_graph(encoder_graph) if quantize else encoder_graph,
        "reach": _export_graph(_SpanGraph(network), {"states": states, "keys": match_ids, "anchors": heads}),
        "link": _export_graph(_LinkGraph(network), memory_inputs | window_inputs),
    }
    if network.dimensions.has_pointers:
        mentions = {"mention_vectors": memory_embeddings, "mention_features": memory_ids}
        queries = {"query_vectors": memory_embeddings[:, 1:], "query_features": memory_ids[:, 1:]}
        turns = {"states": states, "match_ids": match_ids, "turns": torch.stack([heads[:, 2:]] * 2, dim=-1)}
        graphs["name_pointer"] = _export_graph(_PointerGraph(network.name_pointer), queries | mentions)
        graphs["turn_pointer"] = _export_graph(_PointerGraph(network.turn_pointer), turns | mentions)
    return {name: np.frombuffer(graph, np.uint8) for name, graph in graphs.items()} | serialize_weights(network)


def _export_graph(module: nn.Module, inputs: dict[str, Tensor]) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer warns about every access to a shape
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes={name: {1: f"{name}_length"} for name, tensor in inputs.items() if tensor.dim() > 1},
            opset_version=18,
            dynamo=False,  # the dynamo exporter unrolls an LSTM to a fixed length
        )
    return buffer.getvalue()


def _quantize_graph(serialized_graph: bytes) -> bytes:
    # Imported through `onnx_runtime`, which disables telemetry first.
    quantization = import_module(f"{onnxruntime.__name__}.quantization")
    model = onnx.load_from_string(serialized_graph)
    large_weights = {tensor.name for tensor in model.graph.initializer if np.prod(tensor.dims) > _MAX_FLOAT_WEIGHT_SIZE}
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "graph.onnx"
        logging.disable(logging.WARNING)
        try:
            quantization.quantize_dynamic(
                model,
                path,
                nodes_to_quantize=[node.name for node in model.graph.node if large_weights.intersection(node.input)],
                per_channel=True,
                reduce_range=True,  # 7 bits: 8 overflow on processors without VNNI
                weight_type=quantization.QuantType.QInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return path.read_bytes()
