"""Extract the ranker's input for each token, for both training and prediction."""

import re
import struct

import numpy as np

from ...caching import large_lru_cache, medium_lru_cache
from ...morphology.pronouns import ME, WE, YOU, get_pronoun_label
from ...names.lexicon.lookup import get_entity_type_ratios
from ...text.hash_table import hash_word
from ...text.lexemes import GRAMMEMES, NOM, Probability, get_lexeme, get_person_noun_tags
from ...text.normalization import is_cyrillic, normalize_word
from ...text.phonetic_keys import get_consonant_key, get_stem
from ...text.tokens import LINE_BREAK, NO_SPACE, Tokens
from ...text.vectors import SUBVECTORS, get_vector_code
from ...types import FEMALE, MALE, ChainRecord
from ..document_context import DocumentContext
from .feature_schema import AFFIX_ROWS, AGREEMENT_GRAMMEMES, LEMMA_ROWS, WINDOW_SIZE, Column, Features

_ID_COUNT, _LEXEME_COLUMN_COUNT = 6, Column.PROPER + 1
_LEXEME_STRUCT = struct.Struct(f"<{_LEXEME_COLUMN_COUNT}i{_ID_COUNT}H")
_AGREEMENT_COLUMNS = [GRAMMEMES.index(grammeme) for grammeme in AGREEMENT_GRAMMEMES]
_GRAMMEME_COLUMNS = _AGREEMENT_COLUMNS + [
    column for column in range(len(GRAMMEMES)) if column not in _AGREEMENT_COLUMNS
]
_CONTENT_TAGS = frozenset(["NOUN", "ADJF", "LATN", "NUMB", "NUMR", "UNKN", "ROMN"])
_PERSON_GRAMMEMES = {ME: "1per", WE: "1per", YOU: "2per"}
_SHAPES = [
    (re.compile(pattern), symbol)
    for pattern, symbol in [
        ("[A-Z]+", "A"),
        ("[a-z]+", "a"),
        ("[А-ЯЁ]+", "Б"),
        ("[а-яё]+", "б"),
        (r"\d{5,}", "00000"),
        (r"\d", "0"),
    ]
]


def _hash_match_id(text: str) -> int:
    return hash_word(text) % 0xFFFFFF + 1


def _get_shape(form: str) -> str:
    if form.isalpha() and is_cyrillic(form[0]) and not form.isupper():
        return "б" if form.islower() else "Бб"
    for pattern, symbol in _SHAPES:
        form = pattern.sub(symbol, form)
    return form[:6]


@large_lru_cache
def _encode_form(form: str) -> bytes:
    """Return the context-independent features of `form`: match ids, embedding rows, vector code and flags."""
    norm = normalize_word(form)
    lexeme = get_lexeme(norm)
    is_capital = form[0].isupper()
    is_proper = is_capital and (
        not lexeme.in_vocabulary
        or lexeme.morph.common_probability < Probability.HALF
        or (form.isupper() and len(form) > 1)
    )
    is_content = not _CONTENT_TAGS.isdisjoint(lexeme.tag) and "Apro" not in lexeme.tag
    is_person = bool(get_person_noun_tags(norm))
    lemma_hash, stem_id = hash_word(lexeme.lemma), _hash_match_id(get_stem(norm if is_proper else lexeme.lemma))
    packed_ids = _LEXEME_STRUCT.pack(
        lemma_hash % 0xFFFFFF + 1,
        stem_id,
        _hash_match_id(norm),
        stem_id * is_content,
        _hash_match_id(consonants[:4])
        if is_capital and len(consonants := get_consonant_key(get_stem(norm))) > 1
        else 0,
        _hash_match_id(norm[0]) * is_content,
        sum(map(_hash_match_id, norm)) if form.isupper() and 1 < len(form) < 8 else 0,
        _hash_match_id(norm) if form[0].isdigit() else 0,
        is_person,
        stem_id * is_proper,
        lemma_hash % LEMMA_ROWS,
        lemma_hash // LEMMA_ROWS % LEMMA_ROWS,
        *[
            hash_word(affix) % AFFIX_ROWS
            for affix in (norm[-2:] + "$", norm[-3:] + "$$", "^" + norm[:4], _get_shape(form))
        ],
    )
    code = get_vector_code(norm)
    probabilities = _reorder_probabilities(
        lexeme.morph.quantized_probabilities,
        _PERSON_GRAMMEMES.get(get_pronoun_label(lexeme.lemma) or "") if "Apro" in lexeme.tag else None,
    )
    flags = bytes([code[-1], 255 * lexeme.in_vocabulary, 255 * is_person, 255 * is_capital, 255 * is_proper])
    return (
        packed_ids
        + code[:SUBVECTORS]
        + probabilities
        + flags
        + (get_entity_type_ratios(norm) if is_capital else bytes(3))
    )


@medium_lru_cache
def _reorder_probabilities(probabilities: bytes, person: str | None) -> bytes:
    return bytes([255 if GRAMMEMES[column] == person else probabilities[column] for column in _GRAMMEME_COLUMNS])


def extract_features(context: DocumentContext, name_chains: list[ChainRecord]) -> Features:
    """Return the features of every token of `context`, whose names are clustered in `name_chains`."""
    tokens = context.tokens
    token_count = len(tokens)
    rows = np.frombuffer(b"".join(map(_encode_form, tokens.forms)), np.uint8).reshape(token_count, -1)
    match_ids = np.zeros((token_count, len(Column)), np.int32)
    match_ids[:, :_LEXEME_COLUMN_COUNT] = rows[:, : 4 * _LEXEME_COLUMN_COUNT].copy().view("<i4")
    ids = rows[:, 4 * _LEXEME_COLUMN_COUNT : _LEXEME_STRUCT.size].copy().view("<u2")
    separators, is_sent_start = np.array(tokens.separators), np.array(tokens.is_sent_start)
    match_ids[:, Column.POSITION] = np.arange(token_count)
    match_ids[:, Column.SENTENCE] = is_sent_start.cumsum()
    match_ids[:, Column.PARAGRAPH] = (separators >= LINE_BREAK).cumsum()
    match_ids[:, Column.TEXT] = 1
    match_ids[context.deictic_indexes, Column.DEICTIC] = 1
    speech_flags = _extract_speech_flags(context, match_ids)
    match_ids[:, Column.TURN_COUNT] = np.maximum.accumulate(match_ids[:, Column.TURN])
    lemmas = match_ids[:, Column.LEMMA].astype(np.int64)
    layout = [
        separators == NO_SPACE,
        separators >= LINE_BREAK,
        is_sent_start,
        match_ids[:, Column.TURN] > 0,
        match_ids[:, Column.PARAGRAPH] == match_ids[0, Column.PARAGRAPH],
    ]
    bigrams = lemmas << 24 | lemmas[np.arange(-1, token_count - 1)]
    repeats = _compute_repeat_proximity(np.array([lemmas, match_ids[:, Column.STEM], bigrams]))
    name_flags, bias = _extract_name_flags(tokens, name_chains, match_ids)
    lexeme_flags = rows[:, _LEXEME_STRUCT.size + SUBVECTORS :]
    flags = np.concatenate(
        [lexeme_flags, np.array(layout).T * np.uint8(255), repeats, name_flags, speech_flags], axis=1
    )
    _set_name_agreement_flags(flags, name_flags)
    return Features(ids, rows[:, _LEXEME_STRUCT.size : _LEXEME_STRUCT.size + SUBVECTORS].copy(), flags, match_ids, bias)


_PROXIMITY_BY_DISTANCE = np.append(255 - 20 * np.log(np.arange(WINDOW_SIZE) + 1), 0).astype(np.uint8)


def _compute_repeat_proximity(values: np.ndarray) -> np.ndarray:
    """Return two columns for each row of `values`: the proximity of the previous and of the next equal value."""
    row_count, token_count = values.shape
    flat = (values * row_count + np.arange(row_count)[:, None]).ravel()  # no value is in two rows
    order = flat.argsort(kind="stable")
    earlier, later = order[:-1], order[1:]
    distances = np.where(flat[earlier] == flat[later], np.minimum(later - earlier, WINDOW_SIZE), WINDOW_SIZE)
    proximity = np.zeros((len(flat), 2), np.uint8)
    proximity[later, 0] = proximity[earlier, 1] = _PROXIMITY_BY_DISTANCE[distances]
    return proximity.reshape(row_count, token_count, 2).swapaxes(0, 1).reshape(token_count, -1)


_IN_LABEL, _SOURCE, _ADDRESSEE, _VOCATIVE, _REPORTED, _IN_REPORTING_CLAUSE, _NOMINATIVE, _OBLIQUE = range(8)


def _extract_speech_flags(context: DocumentContext, match_ids: np.ndarray) -> np.ndarray:
    """Return the flags of speakers, addressees and name cases, and fill the TURN column of `match_ids`."""
    flags = np.zeros((len(context.tokens), 8), np.uint8)
    turn_id = 0
    for utterance in context.utterances:
        turn = utterance.turn
        turn_id += turn.kind in ("direct", "turn") and not utterance.outer
        for span in turn.speech_spans:
            if turn.kind == "reported":
                flags[span.start : span.stop, _REPORTED] = 255
            elif turn.kind:
                match_ids[span.start : span.stop, Column.TURN] = turn_id
        for span in [turn.label] if turn.label else turn.reporting_clauses:
            flags[span.start : span.stop, _IN_LABEL if turn.label else _IN_REPORTING_CLAUSE] = 255
        for index, column in (
            (utterance.source, _SOURCE),
            (utterance.addressee, _ADDRESSEE),
            *((vocative, _VOCATIVE) for vocative in utterance.vocatives),
        ):
            if index is not None:
                flags[index, column] = 255
    for index, aligned_name in context.names.items():
        if aligned_name.mention.case is not None:
            flags[index, _NOMINATIVE if aligned_name.mention.case == NOM else _OBLIQUE] = 255
    return flags


_IN_NAME, _NAME_START, _MALE, _FEMALE, _DESCRIPTOR, _NAMED_BEFORE, _NAMED_AFTER, _PROMINENCE = range(8)


def _extract_name_flags(
    tokens: Tokens, chains: list[ChainRecord], match_ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the name flags and the head bias, and fill the NAME_CHAIN column of `match_ids`."""
    name_flags = np.zeros((len(tokens), 8), np.uint8)
    bias = np.zeros(len(tokens), np.int8)
    for chain_id, chain in enumerate(chains, start=1):
        gender, mention_count = chain.name.gender, len(chain.mentions)
        for mention_index, mention in enumerate(chain.mentions):
            span = tokens.get_token_range(mention.start_char, mention.end_char)
            if not span:
                continue
            flags = (
                True,
                False,
                gender == MALE,
                gender == FEMALE,
                False,
                mention_index > 0,
                mention_index + 1 < mention_count,
            )
            name_flags[span.start : span.stop] = [255 * flag for flag in flags] + [min(255, 30 * mention_index)]
            name_flags[span.start, _NAME_START] = 255
            name_flags[
                tokens.get_token_range(mention.phrase_start, mention.end_char).start : span.start, _DESCRIPTOR
            ] = 255
            match_ids[span.start, Column.NAME_CHAIN] = chain_id
            bias[span.start : span.stop] = -1
            bias[span.start] = 1
    return name_flags, bias


def _set_name_agreement_flags(flags: np.ndarray, name_flags: np.ndarray) -> None:
    """Replace the dictionary's agreement flags of names by the parsed ones: «Меркель» is feminine and animate."""
    rows = np.flatnonzero(name_flags[:, _IN_NAME])
    if not len(rows):
        return
    male, female = name_flags[rows, _MALE], name_flags[rows, _FEMALE]
    unknown = np.where(male | female, 0, 180).astype(np.uint8)
    flags[rows, : len(AGREEMENT_GRAMMEMES)] = [255 * (grammeme in ("sing", "anim")) for grammeme in AGREEMENT_GRAMMEMES]
    flags[rows, AGREEMENT_GRAMMEMES.index("masc")] = male | unknown
    flags[rows, AGREEMENT_GRAMMEMES.index("femn")] = female | unknown
