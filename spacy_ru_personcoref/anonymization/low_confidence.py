"""Mask the tokens that were not detected but may be names: those that a recall rule or a name field selects."""

import re
from collections.abc import Container, Iterable
from typing import Any

from ..morphology.declension import restore_spelling
from ..morphology.name_formatting import get_declension_gender
from ..names.matching.surface_forms import FormAnalysis, analyze_form
from ..names.word_analyses import ALL_CASES_MASK
from ..text.lexemes import NOM, Probability, get_lexeme
from ..text.normalization import is_cyrillic, normalize_word
from ..text.phonetic_keys import get_stem
from ..text.tokens import SPACE, Tokens
from ..types import FIRST, LAST, MALE, Name
from . import thresholds
from .distorted_names import Word, find_distorted_names
from .inflection import CaseScorer
from .name_words import is_common_adjective, is_suffixed_surname, is_unambiguous_name, is_unknown_surname
from .propagation import Propagator
from .recall_rules import RecallContext
from .spans import INITIAL, NameSpan, PartSpan, has_only_name_forms

_FOREIGN_WORD = r"[\u0370-\u03ff\u0530-\u1dff\u3040-\ud7ff]+"  # neither Cyrillic nor Latin
_NATIVE_SPELLING = re.compile(rf"\s?\((?:[а-яё]+\.?\s){{0,3}}({_FOREIGN_WORD}(?:[ ·]{_FOREIGN_WORD})*)")


def mask_possible_names(
    propagator: Propagator, context: RecallContext, candidates: Iterable[int], excluded: Container[int]
) -> None:
    """Mask the tokens that a recall rule accepts.

    candidates: The indexes of the tokens to test. The neighbors of masked tokens are tested too, and again whenever
        one is masked, because that is new evidence.
    excluded: The indexes of the tokens to skip.
    """
    tokens = propagator.tokens
    neighbors = (neighbor for index in propagator.masked for neighbor in context.get_neighbors(index))
    stack = sorted({*candidates, *neighbors}, reverse=True)
    while stack:
        index = stack.pop()
        if index in propagator.masked or index in propagator.blocked or index in excluded:
            continue
        if (confidence := context.score_token(index)) and not propagator.homonym_filter.is_common_usage(index):
            _mask_word(propagator, _get_word(tokens, index), confidence)
            stack += reversed(context.get_neighbors(index))


def mask_tokens(propagator: Propagator, indexes: Iterable[int]) -> None:
    """Mask the tokens at `indexes` as certain names, except blocked ones."""
    for index in indexes:
        if index not in propagator.masked and index not in propagator.blocked:
            _mask_word(propagator, _get_word(propagator.tokens, index), 1.0)


def mask_distorted_names(propagator: Propagator) -> None:
    """Mask the lexicon's names and the masked ones where their spelling is distorted: «С0колов», «З У Е В»."""
    tokens = propagator.tokens
    masked_stems = {get_stem(tokens.norms[index]) for index in propagator.masked if len(tokens.norms[index]) > 2}

    def is_name(form: str) -> bool:
        norm = normalize_word(form)
        is_surname = is_unknown_surname(norm) or (is_suffixed_surname(norm) and not is_common_adjective(norm))
        return get_stem(norm) in masked_stems or is_unambiguous_name(norm) or (is_surname and form[0].isupper())

    masked = set(propagator.masked)
    for word in find_distorted_names(tokens.text, is_name):
        token_range = tokens.get_token_range(word.start, word.end)
        if not masked.issuperset(token_range) and not any(index in propagator.blocked for index in token_range):
            _mask_word(propagator, word, thresholds.RULE_CONFIDENCE)


def mask_native_spellings(propagator: Propagator) -> None:
    """Mask a parenthesized spelling in another script by its position after a name: «Си Цзиньпин (кит. 习近平)»."""
    text = propagator.tokens.text
    if "(" not in text:
        return
    for span in list(propagator.spans):
        if match := _NATIVE_SPELLING.match(text, span.end):
            part_span = span.parts[-1]._replace(start=match.start(1), end=match.end(1), form_type=None)
            propagator.add_span(NameSpan(span.subject, (part_span,)))


def _get_word(tokens: Tokens, index: int) -> Word:
    """Return the token at `index`, without a hyphenated appositive noun."""
    start, end, form = tokens.starts[index], tokens.ends[index], tokens.forms[index]
    if len(form) != end - start:
        return Word(start, end, form)
    form = _strip_appositive_noun(form)
    return Word(start, start + len(form), form)


def _strip_appositive_noun(form: str) -> str:
    """Return `form` without a hyphenated lowercase animate noun, if it has one: «Ипатка» for «Ипатка-кучер»."""
    name, _, noun = form.partition("-")
    if (
        noun.islower()
        and (lexeme := get_lexeme(normalize_word(noun))).in_vocabulary
        and lexeme.morph.get_probability("anim") > Probability.HALF
    ):
        return name
    return form


def _mask_word(propagator: Propagator, word: Word, confidence: float) -> None:
    """Attach `word` to an adjacent name that lacks such a part, or else mask it as a new subject."""
    tokens, (start, end, form) = propagator.tokens, word
    token_range, norm = tokens.get_token_range(start, end), normalize_word(form)
    if len(form) == 1:
        end += tokens.get_norm(token_range.stop) == "."
        initial = PartSpan(start, end, FIRST, form, NOM, INITIAL, confidence)
        propagator.add_span(NameSpan(propagator.get_unlinked_subject(Name(firstname=form)), (initial,)))
        return
    analyses = list(analyze_form(norm)) or [FormAnalysis(norm, LAST, MALE)]
    if _attach_to_adjacent_name(propagator, word, analyses, confidence):
        return
    scorer = CaseScorer(tokens, token_range)
    analysis = max(analyses, key=lambda analysis: analysis.score + scorer.score_cases(analysis.gender, analysis.cases))
    lemma, case = _spell_lemma(form, analysis), scorer.predict_case(analysis.gender, analysis.cases)
    gender = analysis.gender if is_cyrillic(form) and analysis.cases != ALL_CASES_MASK else None
    subject = propagator.get_unlinked_subject(_replace_part(Name(gender=gender), analysis.part, lemma))
    propagator.add_span(NameSpan(subject, (PartSpan(start, end, analysis.part, lemma, case, None, confidence),)))
    if len(token_range) == 1:
        propagator.attach_initials(token_range.start)


def _attach_to_adjacent_name(
    propagator: Propagator, word: Word, analyses: list[FormAnalysis], confidence: float
) -> bool:
    """Add `word` to an adjacent span if one of `analyses` agrees with it. Return True on success."""
    tokens = propagator.tokens
    token_range = tokens.get_token_range(word.start, word.end)
    for neighbor_index in (token_range.start - 1, token_range.stop):
        span = propagator.get_span(neighbor_index)
        if span is None or not has_only_name_forms(span.parts):
            continue
        gap = tokens.text[span.end : word.start] or tokens.text[word.end : span.start]
        if not gap.isspace() or tokens.separators[max(neighbor_index, token_range.start)] != SPACE:
            continue
        name, case = span.subject.name, span.parts[0].case
        agreeing = [
            analysis
            for analysis in analyses
            if analysis.gender == get_declension_gender(name)
            and analysis.cases >> case & 1
            and not getattr(name, analysis.part)
        ]
        if agreeing:
            analysis = max(agreeing, key=lambda analysis: analysis.score)
            lemma = _spell_lemma(word.form, analysis)
            span.subject.name = _replace_part(name, analysis.part, lemma)
            part_span = PartSpan(word.start, word.end, analysis.part, lemma, case, None, confidence)
            propagator.extend_span(neighbor_index, part_span)
            return True
    return False


def _replace_part(name: Name, part: str, lemma: str) -> Name:
    changes: dict[str, Any] = {part: lemma}
    return name._replace(**changes)


def _spell_lemma(form: str, analysis: FormAnalysis) -> str:
    """Return the capitalized lemma of `analysis`, with the spelling of `form`."""
    return restore_spelling(form if form[0].isupper() and not form.isupper() else form.title(), analysis.lemma)
