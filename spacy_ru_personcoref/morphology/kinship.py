"""The words that state kinship, as listed in data/lexicons/kinship_terms.txt."""

from ..caching import medium_lru_cache
from ..data import load_word_labels
from ..text.lexemes import get_lexeme
from ..types import FEMALE, MALE

CHILD = "child"  # the inverse of the relation type "parent"
KINSHIP_LABELS = ("spouse", "parent", CHILD, "sibling", "relative")
DIVORCED = "divorced"
# The noun for a man, a woman, and a person of unknown gender.
_NOUNS_BY_LABEL = {
    "spouse": ("муж", "жена", "супруг"),
    DIVORCED: ("бывший муж", "бывшая жена", "бывший супруг"),
    "parent": ("отец", "мать", "родитель"),
    CHILD: ("сын", "дочь", "ребёнок"),
    "sibling": ("брат", "сестра", "брат или сестра"),
    "relative": ("родственник", "родственница", "родственник"),
}
# The dictionary ranks another lemma first for these forms.
_LEMMAS_BY_FORM = {"вдовой": "вдова", "внуке": "внук", "внуках": "внук", "тете": "тетя", "тесте": "тесть"}


@medium_lru_cache
def get_kinship_label(norm: str) -> str | None:
    """Return the one of `KINSHIP_LABELS` that a normalized word states, or None: "spouse" for «экс-супругу»."""
    lemma = _LEMMAS_BY_FORM.get(norm) or get_lexeme(norm).lemma
    return next(filter(None, map(load_word_labels("kinship_terms").get, lemma.split("-"))), None)


def get_kinship_noun(label: str, gender: str | None) -> str:
    """Return the plain noun for one of `KINSHIP_LABELS` or for `DIVORCED`, for a person of `gender`."""
    return _NOUNS_BY_LABEL[label][(MALE, FEMALE, None).index(gender)]
