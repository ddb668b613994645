"""The pointer heads and the fine-tuned encoder, from `spacy train` to prediction."""

import numpy as np
import pytest
from annotated_cases import get_mention_texts_by_chain
from pipelines import train_pipeline

from spacy_ru_personcoref.coref.ranker.adapter import Adapter
from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldTurn, build_gold_doc
from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.training.ranker.windows import build_windows

torch = pytest.importorskip("torch")

TRAINER = "initialize.components.person_coref.trainer"
TEXT = "Анна Белова ждала. Олег Сомов встал.\n— Пора.\nОна кивнула."
GOLD = GoldDocument("", TEXT, clusters=[[(0, 11), (45, 48)], [(19, 29)]], turns=[GoldTurn(39, 44, "0", "1")])


@pytest.fixture(scope="module")
def trained(nlp, tmp_path_factory):
    """A pipeline whose network and pointers have memorized `GOLD`."""
    overrides = {f"{TRAINER}.pointers": True, "training.max_epochs": 60, "training.eval_frequency": 59}
    docs = [build_gold_doc(nlp.vocab, GOLD)] * 4
    return train_pipeline("ranker", docs, tmp_path_factory.mktemp("pointers"), **overrides)


def test_pointers_learn_name_and_participants(trained):
    component = trained.get_pipe("person_coref")
    (resolution,) = component.resolver.resolve_clusters([component.make_training_passage(trained.make_doc(TEXT))])

    def get_best_word(probabilities):
        mention, probability = max(probabilities, key=lambda pair: pair[1])
        assert probability > 0.9
        return resolution.context.tokens.forms[resolution.clusters.head_indexes[mention]]

    pronoun = resolution.clusters.find_mention(resolution.context.tokens.forms.index("Она"))
    assert get_best_word(resolution.pointers.names[pronoun]) == "Анна"
    (participants,) = resolution.pointers.participants.values()
    assert list(map(get_best_word, participants)) == ["Анна", "Олег"]


@pytest.mark.xfail(strict=True, reason="in the bundled feature weights, the preceding subject outweighs the pointer")
def test_confident_pointer_decides_speaker(trained):
    (quote,) = trained(TEXT)._.person_quotes
    assert quote.speaker.name == "Анна Белова"


def test_unlabeled_window_has_no_supervised_loss(nlp):
    from spacy_ru_personcoref.training.ranker.batches import collate_windows
    from spacy_ru_personcoref.training.ranker.losses import compute_supervised_loss
    from spacy_ru_personcoref.training.ranker.optimization import NetworkConfig, create_network

    def compute_loss(gold):
        passage = nlp.get_pipe("person_coref").make_training_passage(build_gold_doc(nlp.vocab, gold))
        windows = list(build_windows(passage))
        network = create_network(windows, NetworkConfig(has_pointers=True), 0.1)
        batch = collate_windows(windows, torch.device("cpu"))
        return compute_supervised_loss(network, batch, network(batch), 0.1).item()

    assert compute_loss(GoldDocument("", TEXT, clusters=[[]], only_people=True)) == pytest.approx(0, abs=1e-3)
    assert compute_loss(GOLD) > 1


def test_tuned_layers_without_transformer_raise_error(nlp, tmp_path):
    with pytest.raises(PersonCorefError, match="`tuned_layers` is 2"):
        train_pipeline("ranker", [build_gold_doc(nlp.vocab, GOLD)], tmp_path, **{f"{TRAINER}.tuned_layers": 2})


@pytest.mark.transformer
def test_merged_adapter_reproduces_tuned_encoder(nlp):
    from spacy_ru_personcoref.coref.ranker.transformer import Transformer
    from spacy_ru_personcoref.text.tokenizer import tokenize_text
    from spacy_ru_personcoref.training.ranker.tuned_encoder import TunedEncoder

    transformer, tokens = Transformer(), tokenize_text(TEXT)
    windows = [range(len(tokens))]
    (frozen_states,) = transformer.encode_windows(tokens, windows, Adapter({}))
    encoder = TunedEncoder(transformer.copy_model(), 2)
    encoder.model.eval()
    subwords = [transformer.split_window(tokens, *windows, is_tuned=True)]
    torch.manual_seed(0)
    with torch.no_grad():
        (initial_states,) = encoder.encode_windows(subwords).cpu().numpy()
        for parameter in encoder.factors.parameters():
            parameter.normal_(std=0.03)
        (expected,) = encoder.encode_windows(subwords).cpu().numpy()
    (actual,) = transformer.encode_windows(tokens, windows, encoder.build_adapter(encoder.factors))
    assert np.abs(actual - expected).mean() < np.abs(initial_states - expected).mean() / 5
    np.testing.assert_array_equal(*transformer.encode_windows(tokens, windows, Adapter({})), frozen_states)


@pytest.mark.transformer
def test_cached_frozen_layers_give_same_states_and_gradients(tmp_path):
    from spacy_ru_personcoref.coref.ranker.transformer import Transformer
    from spacy_ru_personcoref.text.tokenizer import tokenize_text
    from spacy_ru_personcoref.training.ranker.tuned_encoder import TunedEncoder

    transformer, tokens = Transformer(), tokenize_text(TEXT)
    windows = [transformer.split_window(tokens, window, is_tuned=True) for window in (range(len(tokens)), range(3))]
    results = []
    for cache_directory in (None, str(tmp_path), str(tmp_path)):
        torch.manual_seed(0)
        encoder = TunedEncoder(transformer.copy_model(), 2, cache_directory)
        encoder.model.eval()
        states = encoder.encode_windows(windows)
        states[..., 0].sum().backward()
        gradients = torch.cat([parameter.grad.flatten() for parameter in encoder.factors.parameters()])
        results.append((states.detach().flatten(), gradients))
    assert len(list(tmp_path.iterdir())) == len(windows)
    expected, *cached_results = results
    for actual in cached_results:
        assert all(torch.cosine_similarity(*pair, dim=0) > 0.99 for pair in zip(actual, expected, strict=True))


@pytest.mark.transformer
def test_tuned_encoder_is_saved_with_pipeline(nlp, tmp_path):
    overrides = {f"{TRAINER}.tuned_layers": 1, "training.max_epochs": 30, "training.eval_frequency": 29}
    trained = train_pipeline("transformer", [build_gold_doc(nlp.vocab, GOLD)], tmp_path, **overrides)
    factors = Adapter(trained.get_pipe("person_coref").models["transformer"]).get_factors()
    assert len(factors) == 6
    assert all(name.startswith("encoder.layer.10.") and output.any() for name, (output, _) in factors.items())
    assert ["Анна Белова", "Она"] in get_mention_texts_by_chain(trained(TEXT))
