"""The ranker's PyTorch network: distillation, checkpoints and ONNX export."""

import numpy as np
import pytest
from tiny_corpora import LINK_CASES

from spacy_ru_personcoref.coref.ranker.encoders import NoEncoder
from spacy_ru_personcoref.coref.ranker.feature_schema import MentionMode
from spacy_ru_personcoref.coref.ranker.runtime import Runtime
from spacy_ru_personcoref.corpora.gold_document import GoldDocument, build_gold_doc
from spacy_ru_personcoref.data import load_bundled_model
from spacy_ru_personcoref.training.ranker.windows import build_windows


def test_distillation_reduces_loss_and_checkpoint_restores_state(nlp, tmp_path):
    torch = pytest.importorskip("torch")
    from spacy_ru_personcoref.training.ranker.batches import collate_windows
    from spacy_ru_personcoref.training.ranker.optimization import (
        NetworkConfig,
        OptimizerSettings,
        TrainingState,
        create_network,
    )
    from spacy_ru_personcoref.training.ranker.weights import load_network

    torch.manual_seed(0)
    component, teacher = nlp.get_pipe("person_coref"), load_network(load_bundled_model("ranker"), 0.1)
    docs = [build_gold_doc(nlp.vocab, GoldDocument("", text, clusters=clusters)) for text, clusters in LINK_CASES[:6]]
    windows = [window for doc in docs for window in build_windows(component.make_training_passage(doc), NoEncoder())]
    student, resumed = (
        TrainingState(create_network(windows, NetworkConfig(), 0.1), NetworkConfig(), 0, teacher) for _ in range(2)
    )
    windows = list(map(student.distiller.add_teacher_states, windows))
    batch = collate_windows(windows, student.device)

    def compute_distillation_loss(state):
        with torch.no_grad():
            return float(
                state.distiller.compute_loss(state.network, batch, state.network.eval()(batch, force_gold=True))
            )

    initial_loss = compute_distillation_loss(student)
    student.network.train()
    for step in range(1, 21):
        student.accumulate_gradients(windows)
        student.apply_gradients(OptimizerSettings(0.002, 0.1, (0.9, 0.98), 1.0), step / 40)
    student.save_checkpoint(tmp_path / "checkpoint.npz")
    resumed.load_checkpoint(tmp_path / "checkpoint.npz")
    assert compute_distillation_loss(resumed) == compute_distillation_loss(student) < initial_loss / 2


def test_onnx_output_matches_pytorch(nlp):
    torch = pytest.importorskip("torch")
    from spacy_ru_personcoref.training.ranker.batches import collate_windows
    from spacy_ru_personcoref.training.ranker.export import export_network
    from spacy_ru_personcoref.training.ranker.weights import load_network

    passage = nlp.get_pipe("person_coref").make_training_passage(nlp.make_doc(" ".join(text for text, _ in LINK_CASES)))
    (window,) = build_windows(passage, NoEncoder())
    network = load_network(load_bundled_model("ranker"), 0.2).eval()
    with torch.no_grad():
        expected = network(collate_windows([window], torch.device("cpu")))
    (spans,), (probabilities,) = expected.spans.numpy(), expected.links.fine_logits.softmax(-1).numpy()
    for weights, tolerance in ((export_network(network, quantize=False), 1e-4), (load_bundled_model("ranker"), 0.03)):
        runtime = Runtime(weights)
        encoded = runtime.encode(window.features, window.context, MentionMode.DETECTED)
        links = runtime.link(encoded, spans, *runtime.make_empty_memory())
        assert np.abs(links.probabilities[:, 0] - probabilities[:, 0]).mean() < tolerance
        assert np.abs(links.probabilities.max(axis=1) - probabilities.max(axis=1)).mean() < tolerance
        assert (runtime.find_spans(encoded, spans[:, 0].copy()) != spans).mean() < tolerance
