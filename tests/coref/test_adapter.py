"""The storage of a fine-tuned encoder's updates."""

import numpy as np

from spacy_ru_personcoref.coref.ranker.adapter import Adapter
from spacy_ru_personcoref.data import pack_arrays, unpack_arrays


def test_factors_survive_model_file():
    random = np.random.default_rng(0)
    factors = random.normal(size=(4, 30)), random.normal(size=(4, 20))
    adapter = Adapter.from_factors({"encoder.layer.3.query": factors})
    loaded = Adapter(unpack_arrays(pack_arrays(adapter.arrays | {"weights/other": np.ones(3)}), "test"))
    assert loaded == adapter
    ((name, loaded_factors),) = loaded.get_factors().items()
    assert name == "encoder.layer.3.query"
    for actual, expected in zip(loaded_factors, factors, strict=True):
        np.testing.assert_allclose(actual, expected, atol=0.02)


def test_model_with_frozen_encoder_has_empty_adapter():
    adapter = Adapter({"weights/other": np.ones(3)})
    assert not adapter
    assert adapter.get_factors() == {}
