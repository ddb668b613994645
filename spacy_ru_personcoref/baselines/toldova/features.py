"""The paper's rules and features. Each takes an anaphor and an array of antecedents, and returns a boolean array."""

from collections.abc import Callable, Hashable, Iterable
from types import SimpleNamespace

import numpy as np

from ...morphology.pronouns import DEICTIC, load_pronouns
from .noun_phrases import NOUN_TAGS, NounPhrase
from .resources import AliasIndex
from .tagged_tokens import TaggedToken

_DEMONSTRATIVES = ("этот", "тот", "такой", "данный")
_MISSING_ID = 0
# The gender, number and animacy of the referent. A possessive's tags cannot be used, as they agree with its noun.
_PRONOUN_AGREEMENT = {
    "he": ("Masc", "Sing", None),
    "she": ("Fem", "Sing", None),
    "they": (None, "Plur", None),
    "I": (None, "Sing", "Anim"),
    "we": (None, "Plur", "Anim"),
    "you": (None, None, "Anim"),
    "self": (None, None, None),
}


class PhraseTable:
    """The properties of the phrases of one text, as one array per property."""

    def __init__(self, phrases: list[NounPhrase], alias_index: AliasIndex) -> None:
        self.alias_index = alias_index
        id_by_value: dict[Hashable, int] = {None: _MISSING_ID}
        rows = [_extract_properties(phrase) for phrase in phrases]
        self.columns = {
            name: np.array(
                [
                    id_by_value.setdefault(row[name], len(id_by_value))
                    if name in _CATEGORICAL_PROPERTIES
                    else row[name]
                    for row in rows
                ]
            )
            for name in (rows[0] if rows else ())
        }
        is_noun = np.array([token.pos in NOUN_TAGS for token in phrases[0].document_tokens] if phrases else [])
        self.columns["nouns_before"] = is_noun.cumsum()[[phrase.head_index for phrase in phrases]]
        self.columns["index"] = np.arange(len(phrases))
        self.columns["nearest_agreeing"] = _find_nearest_agreeing(phrases)

    def compute_features(self, names: Iterable[str], anaphor_index: int, antecedent_indexes: np.ndarray) -> np.ndarray:
        """Return the features `names` for phrase indexes, as booleans of shape (features, antecedents)."""
        anaphor = SimpleNamespace(
            **{name: column[anaphor_index] for name, column in self.columns.items()}, alias_index=self.alias_index
        )
        antecedent = SimpleNamespace(**{name: column[antecedent_indexes] for name, column in self.columns.items()})
        features = [FEATURES[name] for name in names]
        values = np.empty((len(features), len(antecedent_indexes)), bool)
        for row, feature in zip(values, features, strict=True):
            row[:] = feature(anaphor, antecedent)
        return values


_CATEGORICAL_PROPERTIES = (
    "string",
    "bare_string",
    "head",
    "referent",
    "gender",
    "number",
    "animacy",
    "case",
    "modifier",
    "acronym",
    "initials",
)


def _extract_properties(phrase: NounPhrase) -> dict[str, Hashable]:
    head, tokens, pronoun = phrase.head, phrase.tokens, phrase.pronoun
    previous = phrase.document_tokens[phrase.first_index - 1] if phrase.first_index else None
    modifiers = [
        token.lemma
        for token in tokens
        if token is not head and token.pos in NOUN_TAGS and token.case in (head.case, None)
    ]
    gender, number, animacy = _PRONOUN_AGREEMENT.get(pronoun or "", (head.gender, head.number, head.animacy))
    is_governed = previous is not None and previous.pos == "ADP"
    return {
        "string": " ".join(token.lemma for token in tokens),
        "bare_string": " ".join(token.lemma for token in tokens if token.lemma not in _DEMONSTRATIVES),
        **{"head": head.lemma, "gender": gender, "number": number, "animacy": animacy, "case": head.case},
        # «я» and «мой» share a head; two forms of «свой» or «который» are no evidence of coreference.
        "referent": None if pronoun in ("self", "which") else pronoun or head.lemma,
        "modifier": modifiers[-1] if modifiers else None,
        "acronym": head.norm if head.form.isupper() and len(head.form) > 1 else None,
        "initials": "".join(token.norm[0] for token in tokens if len(token.norm) > 2) if len(tokens) > 1 else None,
        **{"first_index": phrase.first_index, "last_index": phrase.last_index, "sentence_index": head.sentence_index},
        # The number of tokens that may separate this phrase from a preceding one in apposition.
        "max_apposition_gap": 2 if pronoun == "which" else int(previous is not None and previous.norm in ",—–-("),
        "is_noun": pronoun is None,
        "is_proper": head.pos == "PROPN",
        "is_demonstrative": tokens[0].lemma in _DEMONSTRATIVES,
        "is_deictic": pronoun in DEICTIC,
        "is_relative": pronoun == "which",
        "is_reflexive": pronoun == "self",
        "is_possessive": _is_possessive(head),
        "is_subject": head.dependency.startswith("nsubj") if head.dependency else head.case == "Nom",
        "is_object": head.dependency == "obj" if head.dependency else head.case == "Acc" and not is_governed,
        "is_sentence_start": previous is None or previous.sentence_index != head.sentence_index,
    }


def _is_possessive(head: TaggedToken) -> bool:
    pronoun = load_pronouns().get(head.norm)
    return pronoun is not None and pronoun.can_be_possessive and (head.pos == "DET" or not pronoun.cases)


def _find_nearest_agreeing(phrases: list[NounPhrase]) -> np.ndarray:
    """Return, for each non-deictic pronoun, the index of the last noun of its gender and number; otherwise -1."""
    last_noun_by_agreement: dict[tuple[str | None, str | None], int] = {}
    nearest = []
    for index, phrase in enumerate(phrases):
        agreement = (None if phrase.head.number == "Plur" else phrase.head.gender, phrase.head.number)
        is_anaphoric = phrase.pronoun is not None and phrase.pronoun not in DEICTIC
        nearest.append(last_noun_by_agreement.get(agreement, -1) if is_anaphoric else -1)
        if phrase.pronoun is None:
            last_noun_by_agreement[agreement] = index
    return np.array(nearest)


def _are_equal(anaphor_id: int, antecedent_ids: np.ndarray) -> np.ndarray:
    return (antecedent_ids == anaphor_id) & (antecedent_ids != _MISSING_ID)


def _are_compatible(anaphor_id: int, antecedent_ids: np.ndarray) -> np.ndarray:
    return (antecedent_ids == anaphor_id) | (antecedent_ids == _MISSING_ID) | (anaphor_id == _MISSING_ID)


_Feature = Callable[[SimpleNamespace, SimpleNamespace], np.ndarray]


def _make_unary_features(*properties: str) -> dict[str, _Feature]:
    """Return two features for each boolean property: its value for the anaphor and for the antecedent."""

    def make_getter(side: int, name: str) -> _Feature:
        return lambda *pair: getattr(pair[side], name)

    return {
        f"{role}_{name}": make_getter(side, name)
        for name in properties
        for side, role in enumerate(("anaphor", "antecedent"))
    }


# `anaphor` has scalar properties and `antecedent` has arrays. The order of the features is that of the stored trees.
FEATURE_GROUPS: dict[str, dict[str, _Feature]] = {
    "rules": {
        "noun_strings": lambda anaphor, antecedent: (
            anaphor.is_noun & antecedent.is_noun & (anaphor.string == antecedent.string)
        ),
        "noun_heads": lambda anaphor, antecedent: (
            anaphor.is_noun & antecedent.is_noun & (anaphor.head == antecedent.head)
        ),
        "deictic_strings": lambda anaphor, antecedent: anaphor.is_deictic & (anaphor.string == antecedent.string),
        "deictic_heads": lambda anaphor, antecedent: anaphor.is_deictic & (anaphor.head == antecedent.head),
        "nearest_agreeing": lambda anaphor, antecedent: anaphor.nearest_agreeing == antecedent.index,
    },
    "baseline": {
        "within_one_sentence": lambda anaphor, antecedent: anaphor.sentence_index - antecedent.sentence_index <= 1,
        "strings_match": lambda anaphor, antecedent: (
            anaphor.is_noun & antecedent.is_noun & (anaphor.bare_string == antecedent.bare_string)
        ),
        "animacy_and_heads": lambda anaphor, antecedent: (
            _are_compatible(anaphor.animacy, antecedent.animacy) & _are_equal(anaphor.referent, antecedent.referent)
        ),
        **_make_unary_features("is_noun"),
        "both_pronouns": lambda anaphor, antecedent: ~anaphor.is_noun & ~antecedent.is_noun,
        "genders_agree": lambda anaphor, antecedent: _are_compatible(anaphor.gender, antecedent.gender),
        "numbers_agree": lambda anaphor, antecedent: _are_compatible(anaphor.number, antecedent.number),
        "both_proper": lambda anaphor, antecedent: anaphor.is_proper & antecedent.is_proper,
        "anaphor_is_demonstrative": lambda anaphor, antecedent: anaphor.is_demonstrative,
        "appositive": lambda anaphor, antecedent: (
            (anaphor.first_index - antecedent.last_index <= 1 + anaphor.max_apposition_gap)
            & (
                anaphor.is_relative
                | (_are_equal(anaphor.case, antecedent.case) & (anaphor.first_index > antecedent.last_index))
            )
        ),
    },
    "distance": {
        "same_sentence": lambda anaphor, antecedent: anaphor.sentence_index == antecedent.sentence_index,
        "over_three_nouns_apart": lambda anaphor, antecedent: anaphor.nouns_before - antecedent.nouns_before > 3,
    },
    "morphological": _make_unary_features("is_deictic", "is_relative", "is_reflexive", "is_possessive"),
    "lexical": {
        "is_modifier": lambda anaphor, antecedent: (
            (antecedent.last_index < anaphor.first_index)
            & ((anaphor.head == antecedent.modifier) | (anaphor.modifier == antecedent.head))
        ),
        "is_acronym": lambda anaphor, antecedent: (
            _are_equal(anaphor.acronym, antecedent.initials) | _are_equal(anaphor.initials, antecedent.acronym)
        ),
    },
    "syntactic": {
        **_make_unary_features("is_subject", "is_object", "is_sentence_start"),
        "both_subjects": lambda anaphor, antecedent: anaphor.is_subject & antecedent.is_subject,
    },
    # An alias counts as the same head, as the tree's leaves are too large to learn such a rare feature separately.
    "semantic": {
        "animacy_and_heads_or_aliases": lambda anaphor, antecedent: (
            _are_compatible(anaphor.animacy, antecedent.animacy)
            & (
                _are_equal(anaphor.referent, antecedent.referent)
                | anaphor.alias_index.find_aliases(anaphor.index, antecedent.index)
            )
        ),
    },
}
FEATURES = {name: feature for group in FEATURE_GROUPS.values() for name, feature in group.items()}


def get_feature_names(groups: tuple[str, ...]) -> list[str]:
    """Return the names of the features in `groups`. The semantic feature replaces "animacy_and_heads"."""
    names = [name for group in groups for name in FEATURE_GROUPS[group]]
    return [name for name in names if name != "animacy_and_heads" or "semantic" not in groups]
