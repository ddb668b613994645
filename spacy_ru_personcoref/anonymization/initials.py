"""Extend masked surnames over the initials that detection left out: «театр имени В. Маяковского»."""

from ..data import load_word_set
from ..names.lexicon.diminutives import load_russian_first_names
from ..names.matching.similarity import are_names_compatible
from ..text.morph_analyzer import is_in_dictionary
from ..text.normalization import is_cyrillic
from ..text.tokens import NO_SPACE, Tokens
from ..types import FIRST, LAST, PATRONYMIC, Name
from .propagation import Propagator
from .spans import INITIAL, NameSpan, PartSpan, has_only_name_forms

_MAX_INITIALS = 3
_ABBREVIATION_LENGTHS = range(3, 7)
_FULL_NAME_ABBREVIATION = ["ф", "и", "о"]


def mask_surname_initials(propagator: Propagator) -> None:
    """Extend each span that has only a surname, and perhaps some of its initials, over all adjacent initials.

    Preceding initials are attached first, so that those between two surnames go to the second.
    """
    tokens = propagator.tokens
    for span in propagator.spans:
        if len(span.parts) == 1 and has_only_name_forms(span.parts) and tokens.text[span.start].islower():
            propagator.attach_initials(tokens.get_token_range(span.start, span.end).start)
    for direction in (-1, 1):
        for span_index, span in enumerate(propagator.spans):
            full_parts = [part_span for part_span in span.parts if part_span.form_type != INITIAL]
            if len(full_parts) != 1 or (surname := full_parts[0]).part != LAST or surname.form_type:
                continue
            if span.end > surname.end if direction < 0 else span.start < surname.start:
                continue  # it has initials on the other side
            indexes = _find_initials(propagator, span_index, surname, direction)
            if any(propagator.masked.get(index) != span_index for index in indexes):
                extended = _build_span(propagator, span, surname, indexes)
                propagator.spans[span_index] = extended
                propagator.masked.update(
                    dict.fromkeys(tokens.get_token_range(extended.start, extended.end), span_index)
                )


def _find_initials(propagator: Propagator, span_index: int, surname: PartSpan, direction: int) -> list[int]:
    """Return the token indexes of the initials before (`direction` -1) or after (1) `surname`, in text order."""
    tokens = propagator.tokens
    surname_range = tokens.get_token_range(surname.start, surname.end)
    if not surname_range or tokens.get_char_offsets(surname_range) != (surname.start, surname.end):
        return []
    if direction > 0:
        index = surname_range.stop
    else:
        index = surname_range.start - (2 if tokens.get_norm(surname_range.start - 1) == "." else 1)
    indexes: list[int] = []
    while len(indexes) < _MAX_INITIALS and _is_initial(tokens, index):
        end_index = index + (tokens.get_norm(index + 1) == ".")
        if (
            is_cyrillic(tokens.norms[index]) != is_cyrillic(tokens.norms[surname_range.start])
            or not _is_available(propagator, index, span_index)
            or not _is_joined_to_previous(tokens, index if direction > 0 else end_index + 1)
        ):
            break
        indexes.append(index)
        index += direction * (2 if tokens.get_norm(index + direction) == "." else 1)
    indexes.sort()
    return [] if [tokens.norms[index] for index in indexes] == _FULL_NAME_ABBREVIATION else indexes


def _is_initial(tokens: Tokens, index: int) -> bool:
    """Return True for a capitalized initial. One of a pair may lack its period: «В.В Маяковского»."""
    norm = tokens.get_norm(index)
    if not tokens.get_form(index).istitle() or not (len(norm) == 1 or _is_abbreviated_first_name(norm)):
        return False
    if tokens.get_norm(index + 1) == ".":
        return tokens.forms[index] not in "IVX"
    if any(_is_capital_letter(tokens.get_form(other)) for other in (index - 1, index + 1)):
        return True  # «Лыткин В А»
    is_after_initial = tokens.get_norm(index - 1) == "." and _is_capital_letter(tokens.get_form(index - 2))
    return is_after_initial and (tokens.separators[index] == NO_SPACE or not _starts_sentence(tokens, index))


def _is_capital_letter(form: str) -> bool:
    return len(form) == 1 and form.isupper()


def _starts_sentence(tokens: Tokens, index: int) -> bool:
    """Return True if a capital after an initial is a word of its own: «Пришёл Зуев В. А потом ушёл».

    It is not if its sentence has had no verb yet, or if no word follows.
    """
    if tokens.norms[index] not in load_word_set("function_words") or not tokens.get_norm(index + 1).isalnum():
        return False
    preceding = range(tokens.get_sentence(index - 2).start, index)
    return any("VERB" in tokens.get_lexeme(other).tag for other in preceding)


def _is_abbreviated_first_name(norm: str) -> bool:
    """Return True for a listed abbreviation, and for a prefix of a first name that is not a word: «Евг», «Конст»."""
    if norm in load_word_set("long_initials"):
        return True
    return (
        len(norm) in _ABBREVIATION_LENGTHS
        and not is_in_dictionary(norm)
        and any(first_name.startswith(norm) for first_name in load_russian_first_names())
    )


def _is_available(propagator: Propagator, index: int, span_index: int) -> bool:
    """Return False if the token at `index` is blocked, or belongs to a name other than the span at `span_index`."""
    span = propagator.get_span(index)
    if span is None:
        return index not in propagator.blocked
    is_lone_initial = span.subject.is_unlinked and all(part_span.form_type == INITIAL for part_span in span.parts)
    return is_lone_initial or propagator.masked[index] == span_index


def _is_joined_to_previous(tokens: Tokens, index: int) -> bool:
    """Return True if at most a space precedes the token at `index`, and no tab or line break."""
    return tokens.text[tokens.ends[index - 1] : tokens.starts[index]] in ("", " ", "\xa0", "\u202f")


def _build_span(propagator: Propagator, span: NameSpan, surname: PartSpan, indexes: list[int]) -> NameSpan:
    """Return a span of `surname` and the initials at `indexes`. All initials after the first form one part.

    The subject of `span` is kept only if it is linked and the initials do not contradict its name.
    """
    tokens = propagator.tokens
    first_index, *other_indexes = indexes
    initials = []
    for part, group in ((FIRST, [first_index]), (PATRONYMIC, other_indexes)):
        if group:
            start, end = tokens.starts[group[0]], tokens.ends[group[-1] + (tokens.get_norm(group[-1] + 1) == ".")]
            initials.append(
                PartSpan(start, end, part, tokens.forms[group[0]][0], surname.case, INITIAL, span.confidence)
            )
    letters = {part_span.part: part_span.lemma for part_span in initials}
    subject = span.subject
    name = Name(letters[FIRST], surname.lemma, letters.get(PATRONYMIC), gender=subject.name.gender)
    if subject.is_unlinked or not are_names_compatible(subject.name, name):
        subject = propagator.get_unlinked_subject(name)
    return NameSpan(subject, tuple(sorted([surname, *initials], key=lambda part_span: part_span.start)))
