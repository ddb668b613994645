"""Fits the network of `AddressTagger` with PyTorch."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import batched
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from ...anonymization.recognizers.address.features import FEATURE_COUNT, LEXICAL_FEATURE_COUNT, extract_features
from ...anonymization.recognizers.address.tagger import BEGIN, INSIDE, OUTSIDE, follows_space
from ...anonymization.recognizers.address.windows import find_window_tokens
from ...corpora.gold_document import IGNORE_LABEL, GoldDocument
from ...data import Arrays
from ...ml.convolution import DILATIONS
from .examples import build_training_texts

_WIDTH = 48
_MIN_FEATURE_COUNT = 30
_BATCH_SIZE = 48
_LEARNING_RATE = 0.006
_WEIGHT_DECAY = 0.05
_WORD_DROPOUT = 0.2  # the probability that a token loses its lexical features, as an unseen word does
_IGNORE_INDEX = -100

_Token = tuple[str, bool]  # the arguments of `extract_features`


class _Window(NamedTuple):
    tokens: list[_Token]
    labels: list[int]


class _Network(nn.Module):
    """The trainable equivalent of `AddressTagger.predict_labels`."""

    def __init__(self, feature_count: int) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(feature_count + 1, _WIDTH, mode="sum", padding_idx=0)
        self.embeddings.weight.data *= 0.1
        self.layers = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, 3, padding=step, dilation=step) for step in DILATIONS)
        self.output = nn.Linear(_WIDTH, 3)

    def forward(self, feature_ids: torch.Tensor) -> torch.Tensor:
        """Return the label logits for `feature_ids`, which has the shape (windows, tokens, features)."""
        mask = feature_ids.any(dim=-1)[:, None, :]
        states = self.embeddings(feature_ids.flatten(0, 1)).unflatten(0, feature_ids.shape[:2]).transpose(1, 2)
        for layer in self.layers:
            states = states + torch.relu(layer(states)) * mask
        return self.output(states.transpose(1, 2))

    def export_weights(self) -> Arrays:
        tensors = {
            "embeddings": self.embeddings.weight,
            "kernels": torch.stack([layer.get_parameter("weight").permute(2, 1, 0) for layer in self.layers]),
            "biases": torch.stack([layer.get_parameter("bias") for layer in self.layers]),
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }
        return {name: tensor.detach().numpy().astype(np.float16) for name, tensor in tensors.items()}


def fit_address_tagger(corpora: Path, assets: Path, epochs: int, seed: int = 0) -> Arrays:
    """Return the arrays of an `AddressTagger`.

    corpora: The directory of all corpora.
    assets: The directory that holds the address grammar.
    """
    return fit_network(build_training_texts(corpora, assets, Random(seed)), epochs, seed)


def fit_network(texts: Iterable[GoldDocument], epochs: int, seed: int) -> Arrays:
    """Return the arrays of an `AddressTagger` that is fitted on `texts`, as `build_training_texts` returns them."""
    torch.manual_seed(seed)
    windows = [_label_window(tokens, gold) for gold in texts for tokens in find_window_tokens(gold.text)]
    features = _select_features(windows)
    batches = _build_batches(windows, features)
    network = _Network(len(features))
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    scheduler = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, epochs * len(batches), pct_start=0.1)
    for _ in range(epochs):
        for batch_index in torch.randperm(len(batches)).tolist():
            feature_ids, labels = batches[batch_index]
            feature_ids = feature_ids.clone()
            feature_ids[..., :LEXICAL_FEATURE_COUNT] *= torch.rand(*labels.shape, 1) > _WORD_DROPOUT
            loss = nn.functional.cross_entropy(network(feature_ids).flatten(0, 1), labels.flatten())
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            scheduler.step()
    return {"features": np.array(features), **network.export_weights()}


def _label_window(tokens: Sequence[re.Match[str]], gold: GoldDocument) -> _Window:
    labels = [OUTSIDE] * len(tokens)
    for entity in gold.entities or []:
        indexes = [index for index, token in enumerate(tokens) if entity.start <= token.start() < entity.end]
        for index in indexes:
            labels[index] = _IGNORE_INDEX if entity.label == IGNORE_LABEL else BEGIN if index == indexes[0] else INSIDE
    return _Window([(token[0], follows_space(token)) for token in tokens], labels)


def _select_features(windows: Sequence[_Window]) -> list[str]:
    feature_counts: Counter[str] = Counter()
    for token, count in Counter(token for window in windows for token in window.tokens).items():
        feature_counts.update(dict.fromkeys(extract_features(*token), count))
    return sorted(feature for feature, count in feature_counts.items() if count >= _MIN_FEATURE_COUNT)


def _build_batches(windows: Sequence[_Window], features: Sequence[str]) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """Return the padded feature ids and labels of batches of windows of similar length. The id 0 is no feature."""
    feature_ids = {feature: index for index, feature in enumerate(features, start=1)}

    @cache
    def encode_token(token: _Token) -> list[int]:
        return [feature_ids.get(feature, 0) for feature in extract_features(*token)]

    def encode_window(window: _Window) -> torch.Tensor:
        return torch.from_numpy(np.array(list(map(encode_token, window.tokens))).reshape(-1, FEATURE_COUNT))

    return [
        (
            pad_sequence(list(map(encode_window, batch)), batch_first=True),
            pad_sequence([torch.tensor(window.labels) for window in batch], True, _IGNORE_INDEX),
        )
        for batch in batched(sorted(windows, key=lambda window: len(window.tokens)), _BATCH_SIZE, strict=False)
    ]
