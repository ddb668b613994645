"""The case model in PyTorch, and its optimization."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...anonymization.case_model import FEATURE_COUNT, MASK_WORDS, extract_word_features, get_context_lemma
from ...data import Arrays
from ...ml.quantization import quantize_arrays
from ...text.lexemes import CASES, get_lexeme, is_adjective
from ...types import FEMALE, MALE
from .passages import CLASS_COUNT, Nominal, Passage, Word, make_class_mask

_NETWORK_COUNT = 3  # the ensemble gains more than longer training of one network does
_LEMMA_SIZE, _INPUT_SIZE, _LEFT_SIZE, _RIGHT_SIZE, _HIDDEN_SIZE = 32, 80, 112, 48, 160
_MAX_LEMMAS, _MIN_LEMMA_COUNT = 12_000, 5
_BATCH_SIZE, _SEQUENCE_LENGTH = 16, 64
_LEFT_MARGIN, _RIGHT_MARGIN = 4, 2  # the words at the ends of a sequence lack context, so they have no loss
_LEARNING_RATE, _WARMUP_FRACTION, _WEIGHT_DECAY, _MAX_GRADIENT_NORM = 6e-3, 0.02, 0.03, 1.0
_LEMMA_DROPOUT, _STATE_DROPOUT = 0.1, 0.05
_MASKING_RATE = 0.25  # of the bare nouns and pronouns for people, which then stand for names
_UNKNOWN_GENDER_RATE = 0.05
_LOSS_WEIGHTS = {Nominal.NAME: 1.0, Nominal.PRONOUN: 0.4, Nominal.ANIMATE: 0.4, Nominal.INANIMATE: 0.15}


class CaseNetwork(nn.Module):
    """Predicts the gender and case of each word from the other words. `CaseModel` runs it for a name."""

    def __init__(self, lemma_count: int) -> None:
        super().__init__()
        self.lemma_embedding = nn.Embedding(lemma_count + 1, _LEMMA_SIZE, padding_idx=0)
        nn.init.zeros_(self.lemma_embedding.weight)
        self.projection = nn.Linear(FEATURE_COUNT + _LEMMA_SIZE, _INPUT_SIZE)
        self.left, self.right = nn.LSTM(_INPUT_SIZE, _LEFT_SIZE), nn.LSTM(_INPUT_SIZE, _RIGHT_SIZE)
        self.hidden = nn.Linear(_LEFT_SIZE + _RIGHT_SIZE, _HIDDEN_SIZE)
        self.nominal_embedding = nn.Embedding(len(Nominal), _HIDDEN_SIZE, padding_idx=Nominal.NAME)
        self.dropout = nn.Dropout(_STATE_DROPOUT)
        self.output = nn.Linear(_HIDDEN_SIZE, CLASS_COUNT)

    def forward(self, features: Tensor, lemmas: Tensor, targets: tuple[Tensor, Tensor], nominals: Tensor) -> Tensor:
        """Return the logits of the words at `targets`: indexes in the first two axes, time and batch, of the inputs."""
        inputs = torch.tanh(self.projection(torch.cat([features, self.lemma_embedding(lemmas)], -1)))
        (left_states, _), (right_states, _) = self.left(inputs), self.right(inputs.flip(0))
        times, rows = targets
        states = torch.cat([left_states[times - 1, rows], right_states[len(inputs) - 2 - times, rows]], -1)
        return self.output(torch.relu(self.hidden(self.dropout(states)) + self.nominal_embedding(nominals)))


class _Batch(NamedTuple):
    """Arrays with the axes time and batch."""

    word_ids: np.ndarray
    classes: np.ndarray
    nominals: np.ndarray


class _Dataset:
    """The passages as arrays, and the features and the lemma of each distinct word."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        words = [word for passage in passages for word in passage]
        texts = dict.fromkeys([*MASK_WORDS.values(), *(word.text for word in words)])
        self._ids = {text: word_id for word_id, text in enumerate(texts)}
        self._word_ids = np.array([self._ids[word.text] for word in words])
        self._classes = np.array([word.classes for word in words])
        self._nominals = np.array([word.nominal for word in words])
        self._passage_indexes = np.repeat(np.arange(len(passages)), list(map(len, passages)))
        self._mask_ids = self._find_mask_ids(words)
        self.features = torch.from_numpy(np.array([extract_word_features(text) for text in texts]))
        lemmas, lemma_indexes = np.unique(list(map(get_context_lemma, texts)), return_inverse=True)
        counts = np.bincount(lemma_indexes[self._word_ids], minlength=len(lemmas))
        frequent = np.argsort(-counts, kind="stable")[: min(_MAX_LEMMAS, np.sum(counts >= _MIN_LEMMA_COUNT))]
        lemma_rows = np.zeros(len(lemmas), int)
        lemma_rows[frequent] = np.arange(1, len(frequent) + 1)
        self.lemmas, self.lemma_rows = lemmas[frequent].tolist(), torch.from_numpy(lemma_rows[lemma_indexes])
        self.batch_count = max(1, len(words) // (_BATCH_SIZE * _SEQUENCE_LENGTH))

    def _find_mask_ids(self, words: list[Word]) -> np.ndarray:
        """Return the id of the mask for each word that is a whole noun phrase for one person, and -1 for the rest."""
        tags = [get_lexeme(text.lower()).tag for text in self._ids]
        is_nominal = np.array(["NOUN" in tag or is_adjective(tag) for tag in tags])
        is_nominal[: len(MASK_WORDS)] = True
        is_modifier = np.array([is_adjective(tag) or "NUMR" in tag or "NUMB" in tag for tag in tags])
        is_person = np.array([{"NOUN", "anim"} <= tag or {"NPRO", "3per"} <= tag for tag in tags])
        is_bare = ~np.roll(is_modifier[self._word_ids], 1) & ~np.roll(is_nominal[self._word_ids], -1)
        mask_ids = np.full(len(words), -1)
        for row, gender in enumerate((MALE, FEMALE)):
            other_classes = make_class_mask({0, 1, 3} - {row}, range(len(CASES)))
            has_gender = (self._classes != 0) & (self._classes & other_classes == 0)
            mask_ids[is_person[self._word_ids] & is_bare & has_gender] = self._ids[MASK_WORDS[gender]]
        return mask_ids

    def iter_batches(self, random: np.random.Generator) -> Iterator[_Batch]:
        """Yield the batches of one epoch. The passages are shuffled, joined and cut into sequences of equal length."""
        is_masked = (self._mask_ids >= 0) & (random.random(len(self._word_ids)) < _MASKING_RATE)
        word_ids = np.where(is_masked, self._mask_ids, self._word_ids)
        is_unknown = (word_ids < len(MASK_WORDS)) & (random.random(len(word_ids)) < _UNKNOWN_GENDER_RATE)
        word_ids[is_unknown] = self._ids[MASK_WORDS[None]]
        nominals = np.where(is_masked, Nominal.NAME, self._nominals)
        ranks = random.permutation(self._passage_indexes[-1] + 1)
        order = np.argsort(ranks[self._passage_indexes], kind="stable")
        for indexes in np.resize(order, (self.batch_count, _BATCH_SIZE, _SEQUENCE_LENGTH)):
            yield _Batch(word_ids[indexes.T], self._classes[indexes.T], nominals[indexes.T])


def train_ensemble(passages: Sequence[Passage], epoch_count: int, report: Callable[[str], None]) -> Arrays:
    """Return the lemmas, and the quantized weights of the networks that are trained on `passages`.

    report: Receives a line about each epoch.
    """
    torch.set_flush_denormal(True)
    dataset = _Dataset(passages)
    weights = {
        f"{seed}.{name}": tensor.numpy()
        for seed in range(_NETWORK_COUNT)
        for name, tensor in _train_network(dataset, epoch_count, seed, report).state_dict().items()
        if "nominal" not in name
    }
    return {"lemmas": np.array(dataset.lemmas), "network_count": np.array(_NETWORK_COUNT), **quantize_arrays(weights)}


def _train_network(dataset: _Dataset, epoch_count: int, seed: int, report: Callable[[str], None]) -> CaseNetwork:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = CaseNetwork(len(dataset.lemmas))
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    step_count = epoch_count * dataset.batch_count
    scheduler = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARMUP_FRACTION * step_count), 1 - step / step_count)
    )
    for epoch in range(epoch_count):
        total_loss = 0.0
        for batch in dataset.iter_batches(random):
            optimizer.zero_grad()
            loss = _compute_loss(network, dataset, batch)
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
            optimizer.step()
            scheduler.step()
            total_loss += loss.item()
        report(f"Network {seed + 1}, epoch {epoch + 1} of {epoch_count}: loss {total_loss / dataset.batch_count:.3f}")
    return network


def _compute_loss(network: CaseNetwork, dataset: _Dataset, batch: _Batch) -> Tensor:
    """Return the weighted negative log of the total probability of each word's possible classes."""
    word_ids, classes, nominals = map(torch.from_numpy, batch)
    times, rows = classes[_LEFT_MARGIN:-_RIGHT_MARGIN].nonzero(as_tuple=True)
    targets = times + _LEFT_MARGIN, rows
    lemmas = dataset.lemma_rows[word_ids] * (torch.rand(word_ids.shape) > _LEMMA_DROPOUT)
    logits = network(dataset.features[word_ids], lemmas, targets, nominals[targets])
    is_impossible = classes[targets][:, None] >> torch.arange(CLASS_COUNT) & 1 == 0
    losses = logits.logsumexp(-1) - logits.masked_fill(is_impossible, -torch.inf).logsumexp(-1)
    weights = torch.tensor([_LOSS_WEIGHTS[nominal] for nominal in Nominal])[nominals[targets]]
    return (losses * weights).sum() / weights.sum().clamp(min=1)
