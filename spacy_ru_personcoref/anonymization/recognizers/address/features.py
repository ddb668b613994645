"""The categorical features of a token, which the address tagger embeds."""

from ....text.lexemes import CASES, PROPER_GRAMMEMES, Lexeme, Probability, get_lexeme
from .terms import get_word

LEXICAL_FEATURE_COUNT = 3  # the first features, which identify the word
FEATURE_COUNT = 9

_PARTS_OF_SPEECH = frozenset(
    "NOUN ADJF ADJS COMP VERB INFN PRTF PRTS GRND NUMR ADVB NPRO PRED PREP CONJ PRCL INTJ Anum Apro".split()
)
_INFLECTION = frozenset([*CASES, "plur"])
_MAX_DISTINCT_LENGTH = 7


def extract_features(form: str, follows_space: bool) -> tuple[str, ...]:
    """Return the `FEATURE_COUNT` features of a token, each prefixed with its index.

    follows_space: Whether whitespace precedes the token.
    """
    word = get_word(form)
    if form[0].isalpha():
        lexeme = get_lexeme(word.norm)
        values = [
            word.norm,
            lexeme.lemma,
            word.norm[:4],
            word.norm[-3:],
            _get_shape(form),
            " ".join(sorted(lexeme.tag & (_PARTS_OF_SPEECH | _INFLECTION))),
            _describe_proper_readings(lexeme),
            " ".join(term.role for term in (word.name_term, word.number_term) if term),
        ]
    else:
        digits, hyphen, _ = form.partition("-")
        is_number = digits.isdecimal()
        shape = "0" * min(len(digits), _MAX_DISTINCT_LENGTH) + hyphen if is_number else form
        values = ["", "", "", shape, "number" if is_number else "symbol", "", "zero" if form[0] == "0" else "", ""]
    return tuple(f"{index}={value}" for index, value in enumerate([*values, follows_space]))


def _get_shape(form: str) -> str:
    letter_case = "upper" if form.isupper() else "title" if form[0].isupper() else "lower"
    return f"{letter_case} {min(len(form), 4)}{' latin' if form.isascii() else ''}"


def _describe_proper_readings(lexeme: Lexeme) -> str:
    readings = [name for name in PROPER_GRAMMEMES if lexeme.morph.get_probability(name) > Probability.VERY_LOW]
    if lexeme.morph.common_probability > Probability.MODERATE:
        readings.append("common")
    return " ".join(sorted(readings if lexeme.in_vocabulary else [*readings, "unknown"]))
