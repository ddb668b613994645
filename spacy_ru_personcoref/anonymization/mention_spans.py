"""Convert the pipeline's name mentions to name spans."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ..morphology.declension import FAMILY
from ..morphology.name_formatting import get_declension_gender
from ..morphology.surnames import get_feminine_family_key
from ..names.detection.predictions import TokenPredictions
from ..names.matching.surface_forms import analyze_form
from ..names.word_analyses import ALL_CASES_MASK
from ..text.lexemes import NOM
from ..text.normalization import normalize_word
from ..text.tokens import Tokens
from ..types import FIRST, LAST, NAME_PARTS, NICKNAME, NUMERAL, PATRONYMIC, MentionRecord
from .inflection import CaseScorer, PreviousName
from .spans import INITIAL, SHARED_SURNAME, NameSpan, PartSpan, Subject


def build_mention_spans(
    tokens: Tokens, mentions: Sequence[MentionRecord], subjects: Mapping[int, Subject], predictions: TokenPredictions
) -> list[NameSpan]:
    """Return the spans of `mentions` in text order. A mention that starts inside the previous span is skipped.

    subjects: The subject of each mention, by the mention's `id`.
    predictions: The source of the confidences. A mention that has none is the user's own, and is certain.
    """
    spans: list[NameSpan] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start_char, -mention.end_char)):
        if spans and mention.start_char < spans[-1].end:  # user-supplied mentions may nest
            continue
        subject, parts, case = subjects[id(mention)], list(_iter_parts(tokens, mention)), mention.case
        if case is None or mention.name.gender not in (None, subject.name.gender):
            case = _infer_case(tokens, parts, get_declension_gender(subject.name), spans[-1] if spans else None)
        indexes = filter(predictions.__contains__, tokens.get_token_range(mention.start_char, mention.end_char))
        confidence = max((predictions[index].person_probability for index in indexes), default=1.0)
        spans.append(NameSpan(subject, tuple(part._replace(case=case, confidence=confidence) for part in parts)))
    return spans


def _iter_parts(tokens: Tokens, mention: MentionRecord) -> Iterator[PartSpan]:
    """Yield the parts of `mention`. Adjacent words of the same part form one span: «Джордж Уокер», «де Голль»."""
    offset, name = mention.start_char, mention.name
    if not mention.parts:
        part = next((part for part in (LAST, FIRST, PATRONYMIC) if getattr(name, part)), NICKNAME)
        yield PartSpan(offset, mention.end_char, part, getattr(name, part) or tokens.text[offset : mention.end_char])
    for part, group in groupby(mention.parts, key=lambda word: word.part):
        words = list(group)
        start, end, first_word_end = offset + words[0].start, offset + words[-1].end, offset + words[0].end
        lemma = getattr(name, part) or tokens.text[start:end]
        if part in NAME_PARTS and not getattr(name, part) and name.nickname:
            part, lemma = NICKNAME, name.nickname
        letter_count = sum(map(str.isalpha, tokens.text[start:first_word_end]))
        is_initial = letter_count == 1 or (letter_count < 4 and tokens.text[first_word_end - 1] == ".")
        if part == LAST and _is_plural_surname(
            tokens.get_norm(tokens.get_token_range(start, end).stop - 1), lemma, mention.case
        ):
            yield PartSpan(start, end, part, lemma, NOM, SHARED_SURNAME)
        else:
            yield PartSpan(start, end, part, lemma, NOM, INITIAL if is_initial and part != NUMERAL else None)


def _is_plural_surname(norm: str, surname: str, case: int | None) -> bool:
    """Return True if `norm` is a form of `surname` in `case` only in the plural."""
    if norm == normalize_word(surname):
        return False
    genders = {
        analysis.gender
        for analysis in analyze_form(norm)
        if analysis.part == LAST
        and get_feminine_family_key(analysis.lemma) == get_feminine_family_key(surname)
        and (case is None or analysis.cases >> case & 1)
    }
    return genders == {FAMILY}


def _infer_case(tokens: Tokens, parts: list[PartSpan], gender: str, previous_span: NameSpan | None) -> int:
    """Return the most probable of the cases that the endings of all `parts` allow for `gender`."""
    allowed_cases = ALL_CASES_MASK
    for part_span in parts:
        if not part_span.form_type:
            norm = tokens.get_norm(tokens.get_token_range(part_span.start, part_span.end).stop - 1)
            *_, lemma = normalize_word(part_span.lemma).rpartition(" ")
            matching = (
                analysis for analysis in analyze_form(norm) if analysis.lemma == lemma and analysis.gender == gender
            )
            allowed_cases &= next((analysis.cases for analysis in matching), ALL_CASES_MASK)
    token_range = tokens.get_token_range(parts[0].start, parts[-1].end)
    if not token_range:
        return NOM
    previous = PreviousName(previous_span.end, previous_span.parts[-1].case) if previous_span else None
    return CaseScorer(tokens, token_range, previous).predict_case(gender, allowed_cases)
