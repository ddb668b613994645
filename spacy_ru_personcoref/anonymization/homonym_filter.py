"""Distinguish a name from a homonymous common word by its context and by its frequency in the text."""

from collections import Counter
from collections.abc import Container
from functools import cached_property

from ..morphology.surnames import has_surname_suffix
from ..names.lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability
from ..text.lexemes import PROPER_GRAMMEMES, get_lexeme
from ..text.normalization import normalize_word
from ..text.phonetic_keys import get_stem
from ..text.tokens import SPACE, Tokens
from . import thresholds
from .identifiers import parse_login_name

_GRAMMEME_BY_NOMINATIVE_ENDING = {"": "masc", "а": "femn", "о": "neut", "ы": "plur"}


class HomonymFilter:
    """Tests the tokens of one text. `masked` is a live view of the indexes of the masked tokens."""

    def __init__(self, tokens: Tokens, masked: Container[int]) -> None:
        self._tokens, self._masked = tokens, masked

    def is_common_usage(self, index: int) -> bool:
        """Return True if the text uses the token at `index` as a common word: «Какое», «пожалуста», «vous».

        This stops one false detection of such a word from propagating.
        """
        tokens = self._tokens
        norm, lexeme = tokens.norms[index], tokens.get_lexeme(index)
        if lexeme.morph.common_probability < 1 or not (tokens.is_sent_start[index] or tokens.forms[index].islower()):
            return False
        if lexeme.in_vocabulary and (lexeme.tag.isdisjoint(("NOUN", "ADJF", "GRND", "ADJS")) or "Apro" in lexeme.tag):
            return self._form_counts[norm] > 1 or "Apro" in lexeme.tag
        lowercase_count, title_count = self._form_counts[norm], self._form_counts[norm.title()]
        if tokens.is_in_uncased_sentence(index) or lowercase_count <= max(2, title_count):
            return False
        return not (
            get_lexicon_probability(get_stem(norm), SURNAME_COLUMN)
            or has_surname_suffix(get_stem(norm))
            or parse_login_name([norm])
        )

    @cached_property
    def _form_counts(self) -> Counter[str]:
        return Counter(self._tokens.forms)

    def can_be_name(self, index: int, form: str) -> bool:
        """Return True if `form`, the token at `index` or a part of it, can be a name.

        The common noun «вера» can be the name Вера only in uncased text, or next to a lowercase name.
        """
        lexeme = get_lexeme(normalize_word(form))
        if not form.islower() or not lexeme.in_vocabulary or has_surname_suffix(form):
            return True
        is_common_noun = any("NOUN" in tag and tag.isdisjoint(PROPER_GRAMMEMES) for tag in lexeme.morph.tags)
        if not is_common_noun and lexeme.morph.common_probability < thresholds.MIN_COMMON_RATIO:
            return True
        is_uncased_name = self._tokens.is_in_uncased_sentence(index) and lexeme.morph.common_probability < 1
        return is_uncased_name or self._is_next_to_lowercase_name(index)

    def _is_next_to_lowercase_name(self, index: int) -> bool:
        neighbors = [neighbor for neighbor in (index - 1, index + 1) if neighbor in self._masked]
        return any(self._tokens.forms[neighbor].islower() for neighbor in neighbors)

    def is_before_agreeing_noun(self, index: int, ending: str) -> bool:
        """Return True if a possessive adjective with `ending` at `index` agrees with the following noun.

        It does in «Машина сумка», but not in «Машина соседа».
        """
        tokens = self._tokens
        noun_index = index + 1 + ("ADJF" in tokens.get_lexeme(index + 1).tag)
        noun = tokens.get_lexeme(noun_index)
        if not tokens.get_form(noun_index).islower() or tokens.separators[index + 1] != SPACE or "NOUN" not in noun.tag:
            return False
        tags = [tag for tag in noun.morph.tags if "NOUN" in tag]
        if grammeme := _GRAMMEME_BY_NOMINATIVE_ENDING.get(ending):
            return any({"nomn", grammeme} <= tag and (ending == "ы" or "sing" in tag) for tag in tags)
        if ending in ("у", "ой"):
            return any({"femn", "sing"} <= tag and ("accs" in tag) == (ending == "у") for tag in tags)
        return ending != "е"
