"""Predict the gender and grammatical case of a masked name from the words around it.

One LSTM reads the words before the name, another reads those after it backward, and a perceptron joins their states.
The model averages the logits of several such networks, which were trained from different seeds.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..caching import medium_lru_cache, small_lru_cache
from ..data import Arrays, read_model
from ..ml.activations import softmax
from ..ml.quantization import dequantize_arrays
from ..morphology.declension import FAMILY
from ..syntax.government import get_object_case, load_preposition_cases
from ..text.lexemes import CASES, DAT, GEN, GRAMMEMES, INS, NOM, get_lexeme, get_person_noun_tags
from ..text.normalization import normalize_word
from ..text.tokens import DASHES, LINE_BREAK, Tokens
from ..text.vectors import VECTOR_SIZE, get_word_vector
from ..types import FEMALE, MALE

CASE_MODEL = "cases"
LINE_END, NUMBER = "\n", "0"  # NUMBER also stands for the label of a phone, an address or another value
MASK_WORDS: dict[str | None, str] = {MALE: "<male>", FEMALE: "<female>", None: "<person>"}
# The rows of the model's output. Row 2 is the neuter, and FAMILY has that of the plural.
GENDER_ROWS: dict[str | None, list[int]] = {MALE: [0], FEMALE: [1], None: [0, 1], FAMILY: [3]}
_SPECIAL_WORDS = (LINE_END, *MASK_WORDS.values())
_OBJECT_CASES = (GEN, DAT, INS)
FEATURE_COUNT = len(_SPECIAL_WORDS) + VECTOR_SIZE + len(GRAMMEMES) + 2 * len(CASES) + len(_OBJECT_CASES) + 2
_VECTOR_SCALE = 0.25  # brings the norm of a word vector close to that of the other features
_MARKUP = frozenset("#\\`>")
_MAX_LEFT_WORDS, _MAX_RIGHT_WORDS = 36, 16


class Mask(NamedTuple):
    """The words that the model reads instead of the tokens from a start index up to `stop`."""

    stop: int
    words: tuple[str, ...]


def iter_context_words(tokens: Tokens, masks: Mapping[int, Mask]) -> Iterator[tuple[int, str]]:
    """Yield the model's input words, each after the index of its token. A line break has the index -1.

    masks: The mask that starts at each token index.
    """
    index = 0
    while index < len(tokens):
        if not index or tokens.separators[index] >= LINE_BREAK:
            yield -1, LINE_END
        if mask := masks.get(index):
            yield from ((index, word) for word in mask.words)
        elif tokens.forms[index] not in _MARKUP:
            yield index, normalize_context_word(tokens.forms[index])
        index = max(index + 1, mask.stop if mask else 0)
    yield -1, LINE_END


@medium_lru_cache
def normalize_context_word(form: str) -> str:
    """Return the input word for a token. Only its first letter keeps its case, and all numbers are equal."""
    if not form[0].isalnum():
        return "—" if form[0] in DASHES else "…" if form.startswith("..") else form[0]
    if not form[-1].isalpha() and form[0].isdigit():
        return NUMBER
    norm = normalize_word(form)
    return norm.capitalize() if form[0].isupper() else norm


def get_context_lemma(word: str) -> str:
    """Return the key of an input word in the model's table of embeddings."""
    return word if word in _SPECIAL_WORDS else get_lexeme(word.lower()).lemma


def extract_word_features(word: str) -> np.ndarray:
    """Return `FEATURE_COUNT` features of an input word: its vector, grammemes, government and capitalization."""
    if word in _SPECIAL_WORDS:
        return np.eye(1, FEATURE_COUNT, _SPECIAL_WORDS.index(word), np.float32)[0]
    norm = word.lower()
    lexeme = get_lexeme(norm)
    governed_cases, object_case = load_preposition_cases().get(norm, ()), get_object_case(lexeme)
    flags = [
        *(case in lexeme.morph.noun_cases for case in range(len(CASES))),
        *(case in governed_cases for case in range(len(CASES))),
        *(case == object_case for case in _OBJECT_CASES),
        bool(get_person_noun_tags(norm)),
        word != norm,
    ]
    grammemes = np.frombuffer(lexeme.morph.quantized_probabilities, np.uint8) / 255
    vector = get_word_vector(norm) * _VECTOR_SCALE
    return np.concatenate([np.zeros(len(_SPECIAL_WORDS)), vector, grammemes, flags], dtype=np.float32)


class CaseModel:
    """An ensemble of `training.restoration.network.CaseNetwork` in NumPy. Arrays have an axis for the networks."""

    def __init__(self, arrays: Arrays) -> None:
        weights = dequantize_arrays(arrays)
        names = [name.removeprefix("0.") for name in weights if name.startswith("0.")]
        indexes = range(int(arrays["network_count"]))
        self._weights = {name: np.stack([weights[f"{index}.{name}"] for index in indexes]) for name in names}
        self._lemma_rows = {lemma: row for row, lemma in enumerate(arrays["lemmas"].tolist(), start=1)}
        self._nominative_bias = float(arrays["nominative_bias"])
        self._embed_word = small_lru_cache(self._compute_embedding)

    def predict(self, words: Sequence[str], index: int) -> np.ndarray:
        """Return the joint probabilities of gender (rows, as in `GENDER_ROWS`) and case for the name `words[index]`."""
        left_state = self._run_lstm("left", words[max(0, index - _MAX_LEFT_WORDS) : index])
        right_state = self._run_lstm("right", words[index + 1 : index + 1 + _MAX_RIGHT_WORDS][::-1])
        hidden = np.maximum(self._apply_linear("hidden", np.hstack([left_state, right_state])), 0)
        logits = self._apply_linear("output", hidden).mean(axis=0, dtype=float).reshape(-1, len(CASES))
        logits[:, NOM] += self._nominative_bias
        return softmax(logits.ravel()).reshape(logits.shape)

    def _compute_embedding(self, word: str) -> np.ndarray:
        lemma_vectors = self._weights["lemma_embedding.weight"][:, self._lemma_rows.get(get_context_lemma(word), 0)]
        features = np.tile(extract_word_features(word), (len(lemma_vectors), 1))
        return np.tanh(self._apply_linear("projection", np.hstack([features, lemma_vectors])))

    def _apply_linear(self, layer: str, vectors: np.ndarray) -> np.ndarray:
        return np.matvec(self._weights[f"{layer}.weight"], vectors) + self._weights[f"{layer}.bias"]

    def _run_lstm(self, layer: str, words: Sequence[str]) -> np.ndarray:
        """Return the last state of each network. The gates are in PyTorch's order: input, forget, cell, output."""
        input_weights, state_weights, input_bias, state_bias = (
            self._weights[f"{layer}.{name}_l0"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        network_count, _, input_size = input_weights.shape
        state = cell = np.zeros((network_count, state_weights.shape[-1]), np.float32)
        embeddings = np.array(list(map(self._embed_word, words)), np.float32).reshape(-1, network_count, input_size)
        word_logits = embeddings.swapaxes(0, 1) @ input_weights.mT + (input_bias + state_bias)[:, None]
        for inputs in word_logits.swapaxes(0, 1):
            logits = (inputs + np.matvec(state_weights, state)).reshape(network_count, 4, -1).swapaxes(0, 1)
            gates = 0.5 + 0.5 * np.tanh(0.5 * logits)  # the logistic function, without overflow
            cell = gates[1] * cell + gates[0] * np.tanh(logits[2])
            state = gates[3] * np.tanh(cell)
        return state


@cache
def load_case_model() -> CaseModel:
    """Return the bundled model."""
    return CaseModel(read_model(CASE_MODEL))


def predict_mask_cases(tokens: Tokens, masks: Mapping[int, Mask], start: int) -> list[np.ndarray]:
    """Return the result of `CaseModel.predict` for each person in the mask at the token index `start`."""
    indexed_words = list(iter_context_words(tokens, masks))
    words = [word for _, word in indexed_words]
    return [
        load_case_model().predict(words, word_index)
        for word_index, (token_index, word) in enumerate(indexed_words)
        if token_index == start and word in MASK_WORDS.values()
    ]


def select_form[Form](forms: Sequence[Form], probabilities: np.ndarray) -> Form:
    """Return the most probable of the `forms` of a name, one for each case. Equal forms pool their `probabilities`."""
    return max(forms, key=lambda form: sum(probabilities[case] for case, other in enumerate(forms) if other == form))
