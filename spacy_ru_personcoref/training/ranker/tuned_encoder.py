"""Fine-tunes the upper layers of the pretrained encoder with LoRA."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from ...coref.ranker.adapter import Adapter
from ...coref.ranker.state_cache import load_or_compute_states
from ...coref.ranker.subwords import Subwords, add_special_tokens, encode_subwords, get_chunks, pool_subword_states
from .examples import Window

_RANK = 24
_SCALE = 2  # multiplies the product of the two factors
_LINEAR_MODULES = ["query", "key", "value", "dense"]


class TunedEncoder:
    """A transformer in which only the low-rank updates of the last `tuned_layer_count` layers are trained.

    cache_directory: Where to keep the output of the frozen layers. With it, chunks are encoded one at a time and
        without padding, which suits a CPU.
    """

    def __init__(self, model: Any, tuned_layer_count: int, cache_directory: str | None = None) -> None:
        from peft import LoraConfig, inject_adapter_in_model

        tuned_layers = list(range(len(model.encoder.layer)))[-tuned_layer_count:]
        config = LoraConfig(
            r=_RANK, lora_alpha=_SCALE * _RANK, target_modules=_LINEAR_MODULES, layers_to_transform=tuned_layers
        )
        self.model = cast(Any, inject_adapter_in_model(config, model).train())
        self._frozen_layer_count, self._cache_directory = tuned_layers[0], cache_directory
        for frozen_module in (self.model.embeddings, self.model.encoder.layer[: self._frozen_layer_count]):
            frozen_module.eval()  # no dropout, so that their output can be cached
        modules = {name: module for name, module in self.model.named_modules() if hasattr(module, "lora_A")}
        self._module_names = list(modules)
        # The two factors of each module, in float32 whatever the type of the frozen weights.
        self.factors = nn.ModuleList(
            nn.ModuleList([module.lora_B["default"], module.lora_A["default"]]) for module in modules.values()
        ).float()

    def encode_windows(self, windows: Sequence[Subwords]) -> Tensor:
        """Return the token states of `windows`, padded to [window, token, state]."""
        is_half_precision = self.model.dtype == torch.bfloat16
        with torch.autocast(self.model.device.type, torch.bfloat16, enabled=is_half_precision):
            if self._cache_directory:
                states = pool_subword_states(torch.cat(list(map(self._encode_chunk, get_chunks(windows)))), windows)
            else:
                states = encode_subwords(self.model, windows)
        return nn.utils.rnn.pad_sequence(states.split([len(window.starts) for window in windows]), batch_first=True)

    def _encode_chunk(self, chunk: np.ndarray) -> Tensor:
        inputs = chunk.tobytes() + f"layers {self._frozen_layer_count}".encode()
        cached = load_or_compute_states(self._cache_directory or "", inputs, lambda: self._run_frozen_layers(chunk))
        states = torch.from_numpy(cached).to(self.model.device, self.model.dtype)
        for layer in self.model.encoder.layer[self._frozen_layer_count :]:
            states = layer(states)
        return states[0, 1:-1]

    @torch.no_grad()
    def _run_frozen_layers(self, chunk: np.ndarray) -> np.ndarray:
        ids = torch.from_numpy(add_special_tokens(self.model, chunk)).to(self.model.device)
        states = self.model.embeddings(ids[None])
        for layer in self.model.encoder.layer[: self._frozen_layer_count]:
            states = layer(states)
        return states.half().cpu().numpy()

    def build_adapter(self, factors: Any) -> Adapter:
        """Return the adapter with the weights of `factors`, which is `self.factors` or a copy of it."""
        return Adapter.from_factors(
            {
                name: (_SCALE * outer.weight.detach().T.cpu().numpy(), inner.weight.detach().cpu().numpy())
                for name, (outer, inner) in zip(self._module_names, factors, strict=True)
            }
        )


@torch.no_grad()
def add_encoder_states(window: Window, encoder: TunedEncoder) -> Window:
    """Return `window` with the current states of `encoder` for its subwords as its `context`."""
    (states,) = encoder.encode_windows([window.subwords] if window.subwords else [])
    return window._replace(context=states.half().cpu().numpy())
