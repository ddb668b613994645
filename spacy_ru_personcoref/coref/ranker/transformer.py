"""A pretrained transformer as the ranker's encoder. It needs the extra `transformer`."""

import copy
import os
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import PersonCorefError, make_missing_extra_error
from ...text.tokens import Tokens
from .adapter import Adapter
from .state_cache import load_or_compute_states
from .subwords import Subwords, encode_subwords, split_subwords

ENCODER = "FacebookAI/xlm-roberta-base"
ENCODER_REVISION = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"  # the commit that the resolver was trained on
TUNED_LAYER_COUNT = 11  # the layers that a fine-tuned encoder keeps
_FROZEN_LAYER_COUNT = 8  # without fine-tuning, the later layers are specific to masked language modeling
_HIDDEN_SIZE = 768


class Transformer:
    """The XLM-RoBERTa encoder.

    source: A model name on Hugging Face, or a directory.
    cache: A directory in which training keeps the output of the frozen layers.
    """

    def __init__(self, source: str = ENCODER, cache: str | None = None) -> None:
        self.source, self.cache = source, cache
        _load_encoder(source)  # fails early

    def encode_windows(self, tokens: Tokens, windows: Sequence[range], adapter: Adapter) -> Iterator[np.ndarray]:
        """Yield each window's token states. They are computed lazily, to save memory."""
        encode = self._encode_cached if self.cache else self._encode
        return (encode(self.split_window(tokens, window, is_tuned=bool(adapter)), adapter) for window in windows)

    def split_window(self, tokens: Tokens, window: range, *, is_tuned: bool) -> Subwords:
        """Return the subwords of `window`. Only a fine-tuned encoder has learned to read line break marks."""
        tokenizer, _ = _load_encoder(self.source)
        return split_subwords(tokenizer, tokens, window, mark_lines=is_tuned)

    def copy_model(self) -> Any:
        """Return a copy of the pretrained model that shares its weights, and whose modules may be replaced."""
        return _copy_model(self.source)

    def _encode(self, subwords: Subwords, adapter: Adapter) -> np.ndarray:
        import torch

        model = _build_adapted_model(self.source, adapter)
        with torch.inference_mode():
            return encode_subwords(model, [subwords]).half().cpu().numpy()

    def _encode_cached(self, subwords: Subwords, adapter: Adapter) -> np.ndarray:
        inputs = np.concatenate([*subwords.chunks, subwords.starts, subwords.stops]).tobytes()
        return load_or_compute_states(
            self.cache or "", inputs + adapter.digest.encode(), lambda: self._encode(subwords, adapter)
        )


def _copy_model(source: str) -> Any:
    _, model = _load_encoder(source)
    return copy.deepcopy(model, {id(parameter): parameter for parameter in model.parameters()})


@lru_cache(maxsize=2)
def _build_adapted_model(source: str, adapter: Adapter) -> Any:
    """Return the model with the updates of `adapter` merged into its weights, so that they cost no time."""
    import torch

    model = _copy_model(source)
    if not adapter:
        model.encoder.layer = model.encoder.layer[:_FROZEN_LAYER_COUNT]
    for module_name, (output_factor, input_factor) in adapter.get_factors().items():
        module = model.get_submodule(module_name)
        update = torch.from_numpy(output_factor.T @ input_factor).to(model.device)
        module.weight = torch.nn.Parameter((module.weight + update).to(model.dtype), requires_grad=False)
    return model


@lru_cache(maxsize=2)
def _load_encoder(source: str) -> tuple[Any, Any]:
    """Return the tokenizer and the model. A component does not hold them, because it is sent to worker processes."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        import torch
        from transformers import AutoTokenizer, XLMRobertaModel, logging
    except ImportError as error:
        raise make_missing_extra_error('The resolver "transformer"', "transformer") from error
    revision = ENCODER_REVISION if source == ENCODER else "main"
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the layers that we leave out
    if Path(source).is_dir() or _is_downloaded(source, revision):  # a download shows its progress
        logging.disable_progress_bar()
    else:
        print(f"Downloading the encoder {source} (1.1 GB). This happens once.", file=sys.stderr)
    try:
        tokenizer = AutoTokenizer.from_pretrained(source, revision=revision)
        model = XLMRobertaModel.from_pretrained(
            source,
            revision=revision,
            num_hidden_layers=TUNED_LAYER_COUNT,
            add_pooling_layer=False,
            use_safetensors=True,
        )
    except Exception as error:  # the hub, the file system and the parsers each fail in their own way
        raise PersonCorefError(
            f"Can't load the encoder {source!r}: {str(error).splitlines()[0]} Where Hugging Face can't be reached, run "
            f"`hf download {ENCODER} --revision {ENCODER_REVISION} --local-dir DIRECTORY` on another machine, and give "
            "that directory as `encoder`."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
    if model.config.hidden_size != _HIDDEN_SIZE or model.config.model_type != "xlm-roberta":
        raise PersonCorefError(f"{source!r} is another model: the resolver was trained on {ENCODER}.")
    if torch.cuda.is_available():
        return tokenizer, model.eval().cuda()
    return tokenizer, model.eval().to(torch.bfloat16 if has_fast_bfloat16() else torch.float32)


def _is_downloaded(repository: str, revision: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache(repository, "model.safetensors", revision=revision), str)


def has_fast_bfloat16() -> bool:
    """Return True if the CPU has bfloat16 instructions."""
    import torch

    return torch.cpu._is_avx512_bf16_supported()
