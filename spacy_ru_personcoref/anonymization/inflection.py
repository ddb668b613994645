"""Infer the grammatical case of a name from its context, and write another name in the same form."""

from typing import NamedTuple

from ..data import load_word_set
from ..morphology.declension import decline_name_part, restore_spelling
from ..morphology.derivation import Derivation, derive_word
from ..morphology.preposition_forms import select_preposition_form
from ..morphology.surnames import get_feminine_family_key, get_feminine_form, get_masculine_forms, has_stressed_ending
from ..names.parsing.case_features.scores import compute_case_scores, select_case
from ..names.parsing.context import NameContext
from ..syntax.appositions import find_title_heads
from ..syntax.government import load_preposition_cases
from ..text.edits import Edit
from ..text.lexemes import ACC, CASES, NOM, is_adjective
from ..text.normalization import is_cyrillic, normalize_word
from ..text.tokens import SPACE, Tokens
from ..text.transliteration import transliterate_to_latin
from ..types import FEMALE, LAST, MALE, NICKNAME
from . import thresholds

_COORDINATORS = ("и", "или", ",")


class PreviousName(NamedTuple):
    """The preceding name in the text. Coordinated names tend to share a case."""

    end_char: int
    case: int


class CaseScorer:
    """Scores the grammatical cases of the name at `token_range` by the tokens around it."""

    def __init__(self, tokens: Tokens, token_range: range, previous: PreviousName | None = None) -> None:
        start, coordinated_cases, previous_stop = token_range.start, 0, 0
        if previous:
            previous_stop = tokens.get_token_range(0, previous.end_char).stop
            if start > 1 and tokens.ends[start - 2] == previous.end_char and tokens.norms[start - 1] in _COORDINATORS:
                coordinated_cases = 1 << previous.case
        heads = find_title_heads(tokens, start, previous_stop)
        context = NameContext(tokens, start, token_range.stop, heads, coordinated_cases, False)
        self._scores = list(compute_case_scores(context))
        self.has_other_direct_object = _has_other_direct_object(context)
        if self.has_other_direct_object:
            for gender_offset in (0, len(CASES)):
                self._scores[gender_offset + ACC] += thresholds.SECOND_OBJECT_LOG_ODDS

    def predict_case(self, gender: str | None, allowed_cases: int) -> int:
        """Return the most probable case in the bit mask `allowed_cases`. An empty mask allows every case."""
        case, _ = select_case(self._scores, gender, allowed_cases)
        return case

    def score_cases(self, gender: str | None, allowed_cases: int) -> float:
        """Return the log odds of the case that `predict_case` returns."""
        _, score = select_case(self._scores, gender, allowed_cases)
        return score


def _has_other_direct_object(context: NameContext) -> bool:
    """Return True if the verb before the name has another direct object: «направьте Головнину претензию»."""
    tokens, verb_index = context.tokens, context.preceding_verb_index
    if verb_index is None or "tran" not in tokens.get_lexeme(verb_index).tag:
        return False
    next_index = context.end
    while (
        next_index < context.end + 3
        and is_adjective(tokens.get_lexeme(next_index).tag)
        and tokens.get_form(next_index).islower()
    ):
        next_index += 1
    lacks_noun_subject = not {"impr", "INFN", "1per", "2per"}.isdisjoint(tokens.get_lexeme(verb_index).tag)
    for index in (next_index,) if tokens.is_sent_start[verb_index] else (next_index, verb_index - 1):
        noun = tokens.get_lexeme(index)
        is_inanimate = {"NOUN", "inan"} <= noun.tag and noun.lemma not in load_word_set("time_nouns")
        is_object = ACC in noun.morph.noun_cases and (
            lacks_noun_subject or NOM not in noun.morph.noun_cases or index > verb_index
        )
        is_adjacent = (
            tokens.separators[index] == SPACE
            if verb_index < index < len(tokens)
            else tokens.get_norm(index - 1) not in load_preposition_cases()
        )
        if is_inanimate and is_object and is_adjacent:
            return True
    return False


def convert_surname_gender(surname: str, source_gender: str | None, target_gender: str | None) -> str:
    """Return the nominative of `surname` for a relative of `target_gender`. FAMILY takes the masculine form."""
    if (source_gender == FEMALE) == (target_gender == FEMALE):
        return surname
    if target_gender == FEMALE:
        return restore_spelling(surname, get_feminine_family_key(surname))
    forms = [
        form
        for form in get_masculine_forms(normalize_word(surname))
        if get_feminine_form(form) == normalize_word(surname)
    ]
    if len(forms) > 1:
        stem = forms[0][:-2]
        forms = [stem + ("ой" if has_stressed_ending(stem) else "ий" if stem[-1] in "кгхжшчщ" else "ый")]
    return restore_spelling(surname, forms[0]) if forms else surname


def inflect_part(lemma: str, part: str, gender: str, case: int, derivation: Derivation | None = None) -> str:
    """Return the name part `lemma` in `case`, or the word that `derivation` forms from it.

    part, gender: As for `decline_name_part`. A NICKNAME is inflected as a surname.
    """
    part = LAST if part == NICKNAME else part
    if derivation:
        return derive_word(convert_surname_gender(lemma, gender, MALE) if part == LAST else lemma, part, derivation)
    return decline_name_part(lemma, part, gender, case)


def copy_script_and_casing(template: str, word: str) -> str:
    """Return the Cyrillic `word` in the script and the letter case of `template`."""
    word = word if is_cyrillic(template) else transliterate_to_latin(word)
    if template.isupper() and sum(map(str.isalpha, template)) > 1:
        return word.upper()
    return word.lower() if template.islower() else word


def adjust_preposition(tokens: Tokens, edit: Edit, *, keep_irregular: bool = True) -> Edit:
    """Return `edit`, extended over the preceding preposition if that must change: «об Иванове», «о Соколове».

    keep_irregular: Keep a preposition that the replaced word required to change in the same way.
    """
    index = tokens.get_token_range(edit.start, edit.end).start
    if not 0 < index < len(tokens) or tokens.starts[index] != edit.start or not is_cyrillic(edit.text):
        return edit
    preposition, separator = tokens.forms[index - 1], tokens.text[tokens.ends[index - 1] : edit.start]
    if tokens.separators[index] != SPACE or not separator.rstrip("*_").endswith((" ", "\xa0")):
        return edit
    adjusted = select_preposition_form(preposition, edit.text)
    is_irregular = keep_irregular and select_preposition_form(preposition, tokens.forms[index]) == adjusted
    if adjusted == preposition or is_irregular:
        return edit
    return Edit(tokens.starts[index - 1], edit.end, adjusted + separator + edit.text)
