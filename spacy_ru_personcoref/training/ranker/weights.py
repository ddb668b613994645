"""Converts a network's weights to and from the int8 arrays of a model file."""

import numpy as np
import torch

from ...data import Arrays
from ...ml.quantization import dequantize_arrays, quantize_arrays
from .network import Dimensions, Network

_FIRST_RELEASE_DIMENSION_COUNT = 3


def serialize_weights(network: Network) -> Arrays:
    """Return the dimensions and the quantized weights of `network`."""
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    return {"shape": np.array(network.dimensions)} | quantize_arrays(weights)


def load_network(arrays: Arrays, dropout: float) -> Network:
    """Return the network whose weights are in the model file `arrays`."""
    if len(arrays["shape"]) == _FIRST_RELEASE_DIMENSION_COUNT:
        arrays = _upgrade_legacy_weights(arrays)
    network, weights = Network(Dimensions(*arrays["shape"].tolist()), dropout), dequantize_arrays(arrays)
    network.load_state_dict({name: torch.from_numpy(weights[name]) for name in network.state_dict()})
    return network


def _upgrade_legacy_weights(arrays: Arrays) -> Arrays:
    """Convert weights of the first release, which had no `context_size` and named the token encoder `encoder`."""
    renamed = {name.replace("/encoder.", "/word_reader."): array for name, array in arrays.items()}
    context_buffers = {f"weights/word_reader.context_{name}": np.zeros(0) for name in ("mean", "scale")}
    flag_count, width, depth = arrays["shape"].tolist()
    return renamed | context_buffers | {"shape": np.array(Dimensions(flag_count, 0, width, depth))}


def remove_context_input(network: Network, dropout: float) -> Network:
    """Return a copy of `network` without the weights that read the pretrained encoder's states."""
    copy, weights = Network(network.dimensions._replace(context_size=0), dropout), network.state_dict()
    for name in ("word_reader.project.weight", "word_reader.context_mean", "word_reader.context_scale"):
        weights[name] = weights[name][..., : weights[name].shape[-1] - network.dimensions.context_size]
    copy.load_state_dict(weights)
    return copy


def add_pointers(network: Network, dropout: float) -> Network:
    """Return a copy of `network` with pointer heads. They are randomly initialized unless `network` has them."""
    copy = Network(network.dimensions._replace(has_pointers=True), dropout)
    copy.load_state_dict(network.state_dict(), strict=False)
    return copy
