"""Features of anaphor-antecedent pairs, computed by comparing the match ids of the two mentions."""

from typing import NamedTuple

import torch
from torch import Tensor

from ...coref.ranker.feature_schema import Column
from .layers import gather_rows
from .mention_encoder import MentionColumn

COARSE_FEATURE_COUNT, FINE_FEATURE_COUNT = 8, 39
_GENDER, _NUMBER, _PERSON = slice(0, 3), slice(3, 5), slice(7, 10)  # of `AGREEMENT_GRAMMEMES`
_MATCH_COLUMNS = (
    *(Column.LEMMA, Column.STEM, Column.FORM, Column.NAME_CHAIN, Column.TURN),
    *(MentionColumn.HEAD_LEMMA, MentionColumn.PHRASE),
)
_MODIFIER_COLUMNS = (MentionColumn.FIRST_PROPER, MentionColumn.FIRST_CONSONANT_KEY, MentionColumn.FIRST_NUMBER)


class Agreement(NamedTuple):
    """The probability of agreement in each category, as [batch, anaphor, mention]."""

    gender: Tensor
    number: Tensor
    person: Tensor


def compute_agreement(agreement_features: Tensor, anaphors: Tensor) -> Agreement:
    """Return the agreement of the mentions at the indexes `anaphors` with every mention."""
    by_category = (agreement_features[..., columns] for columns in (_GENDER, _NUMBER, _PERSON))
    return Agreement(*(gather_rows(values, anaphors) @ values.transpose(1, 2) for values in by_category))


def _is_match(left: Tensor, right: Tensor) -> Tensor:
    """The id 0 marks a missing value, which neither matches nor mismatches."""
    return (left == right) & (left != 0)


def _is_mismatch(left: Tensor, right: Tensor) -> Tensor:
    return (left != right) & (left != 0) & (right != 0)


def compute_coarse_features(
    anaphor_ids: Tensor, mention_ids: Tensor, distances: Tensor, agreement: Agreement
) -> list[Tensor]:
    """Return the features of all pairs, each as [batch, anaphor, mention]. The first is the head lemma match.

    distances: The distance of each pair, in mentions.
    """

    def match_columns(anaphor_column: int, mention_column: int) -> Tensor:
        return _is_match(anaphor_ids[..., anaphor_column, None], mention_ids[:, None, :, mention_column])

    is_acronym = match_columns(Column.ACRONYM, MentionColumn.INITIALS)
    is_transliteration = match_columns(MentionColumn.FIRST_CONSONANT_KEY, MentionColumn.FIRST_CONSONANT_KEY)
    columns = (MentionColumn.HEAD_LEMMA, Column.STEM, Column.NAME_CHAIN, MentionColumn.FIRST_PROPER)
    matches = [*(match_columns(column, column) for column in columns), is_acronym | is_transliteration]
    log_distances = distances.clamp(min=1).float().log()
    return [*(match.float() for match in matches), agreement.gender, agreement.number, log_distances]


def compute_fine_features(anaphor_ids: Tensor, antecedent_ids: Tensor, real_valued_features: list[Tensor]) -> Tensor:
    """Return the features of the pairs that remain after pruning, as [batch, anaphor, antecedent, feature]."""
    anaphor, antecedent = anaphor_ids.unbind(-1), antecedent_ids.unbind(-1)
    anaphor_turn, antecedent_turn = anaphor[Column.TURN], antecedent[Column.TURN]
    binary_features = [
        *(_is_match(anaphor[column], antecedent[column]) for column in (*_MATCH_COLUMNS, *_MODIFIER_COLUMNS)),
        *(
            _is_mismatch(anaphor[column], antecedent[column])
            for column in (Column.NAME_CHAIN, Column.TURN, *_MODIFIER_COLUMNS)
        ),
        _is_match(anaphor[Column.ACRONYM], antecedent[MentionColumn.INITIALS]),
        _is_match(anaphor[MentionColumn.INITIALS], antecedent[Column.ACRONYM]),
        (anaphor_turn > 0) & (antecedent_turn == 0),
        (anaphor_turn == 0) & (antecedent_turn > 0),
        anaphor_turn == antecedent_turn + 1,
        anaphor_turn == antecedent_turn + 2,
        anaphor[MentionColumn.END] <= antecedent[MentionColumn.END],
        anaphor[MentionColumn.START] <= antecedent[MentionColumn.START],
        anaphor[MentionColumn.START] <= antecedent[MentionColumn.END] + 2,
    ]
    anaphor_stems = anaphor_ids[..., MentionColumn.CONTENT :]
    antecedent_stems = antecedent_ids[..., MentionColumn.CONTENT :]
    stem_matches = _is_match(anaphor_stems[..., None], antecedent_stems[..., None, :]).float()
    features = [
        *binary_features,
        *_compute_overlap_features(anaphor_stems, stem_matches.amax(-1), antecedent[Column.STEM]),
        *_compute_overlap_features(antecedent_stems, stem_matches.amax(-2), anaphor[Column.STEM]),
        *real_valued_features,
    ]
    return torch.stack([feature.float() for feature in features], dim=-1)


def _compute_overlap_features(stems: Tensor, is_matched: Tensor, other_head_stem: Tensor) -> list[Tensor]:
    """Return how far the content word `stems` of one mention are covered by the other mention of the pair."""
    stem_count, match_count = (stems != 0).float().sum(-1), is_matched.sum(-1)
    return [
        match_count / stem_count.clamp(min=1),
        match_count / 3,
        (stem_count - match_count).clamp(max=3) / 2,
        _is_match(stems, other_head_stem[..., None]).float().amax(-1),
        (stem_count > 0).float() * (match_count == stem_count).float(),
    ]
