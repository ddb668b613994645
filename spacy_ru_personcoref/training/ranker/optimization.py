"""Gradient updates, weight averaging and checkpoints. This module takes windows, and does not use spaCy's API."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel

from ...coref.ranker.adapter import Adapter
from ...coref.ranker.feature_schema import MentionMode
from ...data import pack_arrays, unpack_arrays
from .batches import Batch, batch_by_length, collate_windows
from .distillation import Distiller
from .examples import Window
from .losses import compute_supervised_loss
from .network import Dimensions, Network
from .tuned_encoder import TunedEncoder

INFERENCE_DROPOUT = 0.1  # for a network that is only used in evaluation mode, where the value has no effect
# Fractions of the run.
_WARMUP_FRACTION = 0.02
_AVERAGING_FRACTION = 0.08  # the horizon of the moving average of the weights
_GOLD_FORCING_FRACTION = 0.04  # at the start, gold mentions are always candidates
# The probability that a window is also trained on with its gold mentions as input.
_GOLD_MENTION_PROBABILITIES = {MentionMode.DETECTED: 0.06, MentionMode.DETECTED_IN_OTHER_SCHEME: 1.0}
_MAX_PADDING_FACTOR = 1.25  # a padded batch's size, relative to the token count of the update
_CONTEXT_STD = 0.6  # of the pretrained encoder's states after standardization
_ENCODER_LEARNING_RATE_FACTOR = 0.25


@dataclass(frozen=True)
class NetworkConfig:
    """The architecture of a new network, and the loss weight of each auxiliary task."""

    width: int = 256
    depth: int = 2
    tag_weight: float = 0.1
    has_pointers: bool = False
    tuned_layer_count: int = 0  # the upper layers of the pretrained encoder that are fine-tuned


class OptimizerSettings(NamedTuple):
    learning_rate: float
    weight_decay: float
    betas: tuple[float, float]
    max_gradient_norm: float


def create_network(sample_windows: list[Window], config: NetworkConfig, dropout: float) -> Network:
    """Return a randomly initialized network that standardizes its context input by the statistics of the sample."""
    context = np.concatenate([window.context for window in sample_windows]).astype(np.float32)
    flag_count = sample_windows[0].features.flags.shape[1]
    dimensions = Dimensions(flag_count, context.shape[1], config.width, config.depth, config.has_pointers)
    network = Network(dimensions, dropout)
    network.word_reader.context_mean.copy_(torch.from_numpy(context.mean(axis=0)))
    network.word_reader.context_scale.copy_(torch.from_numpy(_CONTEXT_STD / (context.std(axis=0) + 1e-3)))
    return network


def _get_parameters(modules: Iterable[torch.nn.Module]) -> list[torch.Tensor]:
    return [parameter for module in modules for parameter in module.parameters()]


class TrainingState:
    """A network with its optimizer and averaged weights, on a GPU if one is available.

    `progress` is the completed fraction of the run, from 0 to 1. With a `teacher`, the loss includes distillation.
    With an `encoder`, that is trained too, on the windows' subwords.
    """

    def __init__(
        self,
        network: Network,
        config: NetworkConfig,
        seed: int,
        teacher: Network | None = None,
        encoder: TunedEncoder | None = None,
    ) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = network.to(self.device).train()
        self.distiller = Distiller(teacher.to(self.device), network.dimensions.width) if teacher else None
        self.progress = 0.0
        self._tag_weight, self._random = config.tag_weight, Random(seed)
        trained_modules: dict[str, torch.nn.Module] = {"network": network}
        if self.distiller:
            trained_modules["translation"] = self.distiller.projection.to(self.device)
        parameter_groups = [{"params": _get_parameters(trained_modules.values()), "learning_rate_factor": 1.0}]
        self.encoder = encoder
        self._averaged_sources: dict[str, torch.nn.Module] = {"averaged": network}
        if encoder:
            trained_modules["adapter"] = self._averaged_sources["averaged_adapter"] = encoder.factors
            parameter_groups.append(
                {"params": _get_parameters([encoder.factors]), "learning_rate_factor": _ENCODER_LEARNING_RATE_FACTOR}
            )
        self._parameters = _get_parameters(trained_modules.values())
        self._optimizer = torch.optim.AdamW(parameter_groups, fused=True)
        self._averages = {prefix: AveragedModel(module).module for prefix, module in self._averaged_sources.items()}
        self._modules_by_checkpoint_prefix = trained_modules | self._averages
        self._accumulated_tokens = 0
        self._use_bfloat16 = self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()

    def accumulate_gradients(self, windows: list[Window]) -> float:
        """Backpropagate the loss of `windows`, and return it."""
        gold_mention_windows = [
            window._replace(mode=MentionMode.GIVEN)
            for window in windows
            if len(window.mentions) and self._random.random() < _GOLD_MENTION_PROBABILITIES[window.mode]
        ]
        total_loss = torch.zeros((), device=self.device)
        for group in filter(None, (windows, gold_mention_windows)):
            max_tokens = int(_MAX_PADDING_FACTOR * sum(window.token_count for window in group))
            for batch_windows in batch_by_length(group, max_tokens, self._random):
                with torch.autocast("cpu", enabled=self._use_bfloat16):
                    loss = self._compute_loss(self.build_batch(batch_windows))
                loss.backward()
                total_loss += loss.detach()
        self._accumulated_tokens += sum(window.token_count for window in windows)
        return float(total_loss)

    def build_batch(self, windows: list[Window]) -> Batch:
        """Return `windows` as a batch. An encoder that is being fine-tuned computes its `context`."""
        batch = collate_windows(windows, self.device)
        if not self.encoder:
            return batch
        return batch._replace(
            context=self.encoder.encode_windows([window.subwords for window in windows if window.subwords])
        )

    def _compute_loss(self, batch: Batch) -> torch.Tensor:
        output = self.network(batch, force_gold=self.progress < _GOLD_FORCING_FRACTION)
        loss = compute_supervised_loss(self.network, batch, output, self._tag_weight)
        if self.distiller and not batch.uses_gold_mentions:
            loss = loss + self.distiller.compute_loss(self.network, batch, output)
        return loss

    def apply_gradients(self, settings: OptimizerSettings, progress: float) -> None:
        """Update the weights and their average, and advance to `progress`.

        The learning rate warms up linearly, and decays linearly over the second half of the run.
        """
        learning_rate = settings.learning_rate * min(progress / _WARMUP_FRACTION, 1, 2.05 - 2 * min(progress, 1))
        for group in self._optimizer.param_groups:
            group_rate = learning_rate * group["learning_rate_factor"]
            group.update(lr=group_rate, weight_decay=settings.weight_decay, betas=settings.betas)
        gradients = [parameter.grad for parameter in self._parameters if parameter.grad is not None]
        if gradients:
            torch._foreach_div_(gradients, max(self._accumulated_tokens, 1))
            torch.nn.utils.clip_grad_norm_(self._parameters, settings.max_gradient_norm)
            self._optimizer.step()
            self._optimizer.zero_grad()
        with torch.no_grad():
            update_rate = min(1.0, (progress - self.progress) / (_AVERAGING_FRACTION * min(1.0, 2 * progress)))
            averages = _get_parameters(self._averages.values())
            current = _get_parameters(self._averaged_sources.values())
            torch._foreach_lerp_(averages, current, update_rate)
        self.progress, self._accumulated_tokens = progress, 0

    def build_averaged_network(self) -> Network:
        """Return a network with the moving average of the weights, on the CPU and in evaluation mode."""
        network = Network(self.network.dimensions, INFERENCE_DROPOUT)
        network.load_state_dict(self._averages["averaged"].state_dict())
        return network.eval()

    def build_averaged_adapter(self) -> Adapter | None:
        """Return the moving average of the encoder's updates, or None if no encoder is being fine-tuned."""
        return self.encoder.build_adapter(self._averages["averaged_adapter"]) if self.encoder else None

    def save_checkpoint(self, path: Path) -> None:
        """Write the weights, the optimizer state and `progress` to `path` atomically."""
        arrays = {"progress": np.array(self.progress)}
        for prefix, module in self._modules_by_checkpoint_prefix.items():
            arrays.update({f"{prefix}/{name}": value.cpu().numpy() for name, value in module.state_dict().items()})
        for index, state in self._optimizer.state_dict()["state"].items():
            arrays.update({f"optimiser/{index}/{name}": value.cpu().numpy() for name, value in state.items()})
        temporary_path = path.with_suffix(".part")
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path.write_bytes(pack_arrays(arrays, compress=False))
        temporary_path.replace(path)

    def load_checkpoint(self, path: Path) -> None:
        """Restore the state that `save_checkpoint` wrote to `path`."""
        arrays = unpack_arrays(path.read_bytes(), str(path))
        self.progress = float(arrays.pop("progress"))
        for prefix, module in self._modules_by_checkpoint_prefix.items():
            module.load_state_dict({name: torch.tensor(arrays.pop(f"{prefix}/{name}")) for name in module.state_dict()})
        optimizer_state: dict[int, dict[str, torch.Tensor]] = {}
        for array_name, array in arrays.items():
            _, parameter_index, state_name = array_name.split("/")
            optimizer_state.setdefault(int(parameter_index), {})[state_name] = torch.tensor(array)
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": optimizer_state})
