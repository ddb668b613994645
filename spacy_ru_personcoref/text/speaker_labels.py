"""Find the speaker labels that start lines in transcripts, chats and plays."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from ..data import load_word_labels, load_word_set
from .lexemes import Probability, get_person_noun_tags, is_adjective
from .subtitles import VOICE_TAG
from .tokens import DASHES, LINE_BREAK, QUESTION_AND_EXCLAMATION_MARKS, SENTENCE_ENDS, Tokens
from .turns import SPEECH_SAMPLE_TOKENS, has_speech_markers, is_past_verb

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[APap]\.?\s?[Mm]\b\.?)?"
_DAY = r"\d{1,2} [а-я]{3,8}\.?(?: \d{4})?(?: ?г\.)?|[Вв]чера|[Сс]егодня"
_DATE = rf"(?:\d{{1,4}}[./-]\d{{1,2}}(?:[./-]\d{{1,4}})?|{_DAY})(?: в)?"
_TIMESTAMP = rf"[\[(]?(?:{_DATE},?\s{{0,2}})?{_TIME}(?:\s?[-–]+>?\s?{_TIME})?(?:,\s?{_DATE})?[\])]?"
_SPACE = r"[^\S\r\n]"
_EMPHASIS = "[*_]{0,3}"
_LABEL = r"(?P<label>[\w+@][^\r\n:()\[\]]{0,70}?)"
_PARENTHESIS = rf"(?:{_SPACE}?{_EMPHASIS}\([^()]{{1,200}}\))?"
_LINE_END = rf"{_EMPHASIS}:?{_SPACE}*(?=[\r\n])"
_COLON_LABEL = re.compile(
    rf"(?:(?P<leading_time>{_TIMESTAMP})[\s\u200e*_—–-]{{0,6}})?(?:[>~\u200e]{_SPACE}?{_EMPHASIS})?"
    rf"(?P<bracket>\[)?{_LABEL}(?(bracket)\]){_EMPHASIS}"
    rf"(?:,?{_SPACE}{{0,3}}(?P<trailing_time>{_TIMESTAMP})|{_PARENTHESIS}){_EMPHASIS}{_SPACE}?:(?!//|\d\d)"
)
# WhatsApp writes a numeric date and a time in the phone's locale, then the sender's name as the user has saved it.
MESSENGER_LABEL = re.compile(
    r"(?P<bracket>\[)?(?=[^\r\n\]]{0,20}?\d{1,4}(?P<separator>[./-]) ?\d{1,2}(?P=separator) ?\d{1,4})"
    r"(?=[^\r\n\]]{0,30}?(?<![\d./-])\d{1,2}(?:[:.]| h )\d\d)\d[^\r\n\]]{8,40}?(?(bracket)\]| [-–])"
    rf"{_SPACE}[~\s\u200e]*(?P<label>[^\r\n:]{{1,70}}?){_PARENTHESIS}: "
)
_FRONT_MATTER = re.compile(
    r"\s*---[^\S\r\n]*\r?\n[\w-]+:.{0,5000}?\n(?:---|\.\.\.)[^\S\r\n]*(?:\r?\n|\Z)", re.DOTALL | re.ASCII
)
_DIVISION_NUMBER = re.compile(
    r"\d[\d.-]*|[IVXLC]+|(?i:перв|втор|трет|четв[её]рт|пят|шест|седьм|восьм|девят|десят)[а-я]{2}"
)
_TIMESTAMPED_HEADINGS = (
    re.compile(rf"{_LABEL}{_EMPHASIS},?{_SPACE}{{1,4}}{_TIMESTAMP}{_LINE_END}"),
    re.compile(rf"{_TIMESTAMP}[\s*_—–-]{{1,12}}{_LABEL}{_LINE_END}"),
)
_PLAY_LABEL = re.compile(
    rf"(?P<label>(?:[А-ЯЁ]\.\s?){{0,2}}(?:[А-ЯЁ]|\d-[а-я])[\w ’'-]{{0,45}}?){_EMPHASIS}"
    rf"(?:{_PARENTHESIS}{_EMPHASIS}\.(?!\.)|{_PARENTHESIS}{_LINE_END})"
)
_CLAUSE_PARTS_OF_SPEECH = ("VERB", "INFN", "PRTS", "GRND", "NPRO", "PRED", "ADVB", "INTJ")
_SPEECH_PARTS_OF_SPEECH = ("VERB", "INFN", "PRED", "PRCL", "INTJ", "ADVB", "NPRO", "ADJS", "PRTS")
_CLAUSE_PUNCTUATION = frozenset(';?!«"')
_SINGLE_CHARACTER_MARKERS = QUESTION_AND_EXCLAMATION_MARKS | {"я"}  # of speech; other such tokens may be initials
_MAX_HEADER_LINES = 8  # before the first label, if a text has fewer than three labels
_MAX_LABEL_WORDS = 6  # before any comma
_COLON_WINDOW_CHARACTERS = 300
_LONG_LINE_CHARACTERS = 55
_MIN_PLAY_LABEL_RATIO = 0.1  # labels per line; a turn in verse has many lines


class LabelType(Enum):
    """What the text of a label denotes."""

    NAME = 0
    ROLE = 1  # «Ведущий», «Вопрос»
    HANDLE = 2  # an ASCII user name or a phone number
    OTHER = 3
    FIELD = 4  # a field of a form or a letter: «Адрес»


class SpeakerLabel(NamedTuple):
    """A label that names the speaker of the following text. Positions are token indexes."""

    line_start: int  # precedes `span` if the line starts with a timestamp
    span: range
    speech_start: int
    label_type: LabelType
    has_timestamp: bool = False
    is_in_play: bool = False


def find_speaker_labels(tokens: Tokens, markup: frozenset[int]) -> list[SpeakerLabel]:
    """Return the labels in text order, in the format that matches more lines: that of transcripts or that of plays.

    markup: The indexes of the tokens at which no label starts.
    """
    if markup and (labels := list(_find_voice_labels(tokens))):
        return labels
    has_colon = ":" in tokens.text
    labels = _filter_speaker_labels(tokens, list(_find_colon_labels(tokens, markup))) if has_colon else []
    labels = _qualify_homonymous_senders(tokens, labels)
    line_count = len(tokens.line_starts)
    play_labels = _find_play_labels(tokens) if line_count > 1 and 2 * len(labels) < line_count else []
    if len(play_labels) > len(labels):
        return play_labels
    # One or two matches far from the start of a text are ordinary sentences with a colon.
    last_header_line = min(_MAX_HEADER_LINES, line_count - 1)
    is_spurious = 0 < len(labels) < 3 and labels[0].line_start > tokens.line_starts[last_header_line]
    return [] if is_spurious else labels


def _build_label(
    tokens: Tokens, line_start: int, match: re.Match[str], *, has_timestamp: bool = False
) -> SpeakerLabel | None:
    """Return the label in the group "label" of `match`, or None if its words cannot be a label."""
    span = tokens.get_token_range(*match.span("label"))
    label_type = _classify_label(tokens, span) if span else None
    if label_type is None:
        return None
    speech_start = tokens.get_token_range(*match.span()).stop
    return SpeakerLabel(line_start, span, speech_start, label_type, has_timestamp)


def _build_explicit_label(tokens: Tokens, match: re.Match[str]) -> SpeakerLabel | None:
    """Return the label that a format marks as a speaker, whatever its words are."""
    span, whole_span = tokens.get_token_range(*match.span("label")), tokens.get_token_range(*match.span())
    if not span:
        return None
    label_type = _classify_label(tokens, span)
    if label_type in (None, LabelType.FIELD):
        label_type = LabelType.OTHER
    return SpeakerLabel(whole_span.start, span, whole_span.stop, label_type, has_timestamp=True)


def _find_voice_labels(tokens: Tokens) -> Iterator[SpeakerLabel]:
    """Yield the labels of WebVTT's voice tags: `<v Анна Белова>`."""
    return filter(None, (_build_explicit_label(tokens, match) for match in VOICE_TAG.finditer(tokens.text)))


def _match_messenger_label(tokens: Tokens, offset: int) -> SpeakerLabel | None:
    """Return the label of a message at `offset`. A system message has a past-tense verb: «Анна изменила тему: …»."""
    match = MESSENGER_LABEL.match(tokens.text, offset)
    label = _build_explicit_label(tokens, match) if match else None
    following_indexes = label.span[1:] if label else ()
    is_system_message = any(
        tokens.forms[index].islower() and is_past_verb(tokens, index) for index in following_indexes
    )
    return None if is_system_message else label


def _qualify_homonymous_senders(tokens: Tokens, labels: list[SpeakerLabel]) -> list[SpeakerLabel]:
    """Extend the labels of a chat over a parenthesis that distinguishes senders: «Оля (работа)», «Оля (дом)»."""
    full_labels = {
        label: label._replace(span=range(label.span.start, label.speech_start - 1))
        for label in labels
        if tokens.get_norm(label.span.stop) == "("
        and MESSENGER_LABEL.match(tokens.text, tokens.starts[label.line_start])
    }
    if not full_labels:
        return labels
    variants: dict[str, set[str]] = defaultdict(set)
    for label in labels:
        variants[_get_label_text(tokens, label)].add(_get_label_text(tokens, full_labels.get(label, label)))
    return [
        full_labels.get(label, label) if len(variants[_get_label_text(tokens, label)]) > 1 else label
        for label in labels
    ]


def _find_colon_labels(tokens: Tokens, markup: frozenset[int]) -> Iterator[SpeakerLabel]:
    """Yield candidate labels that end with a colon or share a heading line with a timestamp."""
    text = tokens.text
    front_matter = _FRONT_MATTER.match(text)
    previous_end = tokens.get_token_range(*front_matter.span()).stop if front_matter else 0
    for line_start in tokens.line_starts:
        offset = tokens.starts[line_start]
        if line_start < previous_end or text.find(":", offset, offset + _COLON_WINDOW_CHARACTERS) < 0:
            continue
        if line_start in markup:
            continue
        label = _match_messenger_label(tokens, offset)
        if not label and (match := _COLON_LABEL.match(text, offset)):
            has_timestamp = bool(match["leading_time"] or match["trailing_time"] or markup)
            label = _build_label(tokens, line_start, match, has_timestamp=has_timestamp)
        for heading in _TIMESTAMPED_HEADINGS:
            if not label and (match := heading.match(text, offset)):
                label = _build_label(tokens, line_start, match, has_timestamp=True)
        if label and tokens.get_form(label.speech_start) not in DASHES:  # a dash starts a line of dialogue
            previous_end = label.speech_start
            yield label


def _classify_label(tokens: Tokens, span: range) -> LabelType | None:
    """Return the type of the label in `span`, or None if it cannot be a label: «Он сказал»."""
    head = range(span.start, next((index for index in span[1:] if tokens.norms[index] == ","), span.stop))
    word_indexes = [index for index in head if tokens.forms[index][0].isalpha()]
    category = load_word_labels("speaker_label_words").get(tokens.norms[word_indexes[0]]) if word_indexes else None
    unlisted_span = span[1:] if category else span
    if len(word_indexes) > _MAX_LABEL_WORDS or any(_is_clause_token(tokens, index) for index in unlisted_span):
        return None
    if category == "division" and len(span) > 1 and _DIVISION_NUMBER.fullmatch(tokens.forms[span.start + 1]):
        return None
    if category in ("field", "speaker"):
        label_type: LabelType | None = LabelType.FIELD if category == "field" else LabelType.ROLE
    else:
        label_type = _classify_unlisted_label(tokens, head, word_indexes)
    # Only a name may continue after a comma: «Анна Белова, министр».
    return label_type if head == span or label_type is LabelType.NAME else None


def _classify_unlisted_label(tokens: Tokens, span: range, word_indexes: list[int]) -> LabelType | None:
    noun = next((index for index in word_indexes if not is_adjective(tokens.get_lexeme(index).tag)), None)
    noun_phrase = [index for index in word_indexes if noun is None or index <= noun]
    is_ordinal = "-" in tokens.norms[span.start] and tokens.norms[span.start][0].isdigit()
    if is_ordinal or any("nomn" in tag for index in noun_phrase for tag in get_person_noun_tags(tokens.norms[index])):
        return LabelType.ROLE
    if not word_indexes or tokens.join_forms(span.start, span.stop).isascii():
        return LabelType.HANDLE if word_indexes or tokens.norms[span.start] == "+" else None
    return LabelType.NAME if _can_be_name(tokens, word_indexes) else LabelType.OTHER


def _is_clause_token(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` is evidence of a clause rather than a noun phrase."""
    lexeme = tokens.get_lexeme(index)
    if tokens.norms[index] in _CLAUSE_PUNCTUATION:
        return True
    if (
        not lexeme.in_vocabulary
        or tokens.forms[index].isupper()
        or lexeme.morph.common_probability < Probability.VERY_HIGH
        or get_person_noun_tags(tokens.norms[index])
    ):
        return False
    return not lexeme.tag.isdisjoint(_CLAUSE_PARTS_OF_SPEECH) and (
        tokens.forms[index].islower() or (tokens.is_sent_start[index] and not tokens.get_form(index + 1).istitle())
    )


def _can_be_name(tokens: Tokens, word_indexes: list[int]) -> bool:
    """Return True if the words are capitalized or may be proper nouns, and are not a location or an organization."""
    proper_indexes = [
        index
        for index in word_indexes
        if not tokens.get_lexeme(index).in_vocabulary
        or tokens.get_lexeme(index).morph.common_probability < Probability.NEAR_CERTAIN
    ]
    if any(
        tokens.forms[index].islower()
        and index not in proper_indexes
        and tokens.norms[index] not in load_word_set("particles")
        for index in word_indexes
    ):
        return False
    is_location_or_organization = all(
        sum(map(tokens.get_lexeme(index).morph.get_probability, ("Geox", "Orgn"))) > Probability.VERY_HIGH
        for index in proper_indexes
    )
    return not is_location_or_organization or any(len(tokens.forms[index]) == 1 for index in word_indexes)


def _filter_speaker_labels(tokens: Tokens, labels: list[SpeakerLabel]) -> list[SpeakerLabel]:
    """Return the candidates that are followed by speech, and those that alternate with them in a conversation."""
    labels_by_text: dict[str, list[SpeakerLabel]] = defaultdict(list)
    for label in labels:
        labels_by_text[_get_label_text(tokens, label)].append(label)
    turn_ends = {label.line_start: following.line_start for label, following in pairwise(labels)}
    speech_lines = {
        label.line_start
        for label in labels
        if _is_followed_by_speech(tokens, label, turn_ends.get(label.line_start, len(tokens)))
    }
    speakers = {
        text
        for text, occurrences in labels_by_text.items()
        if _is_speaker(occurrences, speech_lines)
        # A wrapped line of prose may match by coincidence, but rarely twice.
        and not (len(occurrences) == 1 and _is_continuation_line(tokens, occurrences[0].line_start))
    }
    is_conversation = sum(len(labels_by_text[text]) for text in speakers) >= max(1, len(labels) / 3)
    return [
        label
        for label in labels
        if (text := _get_label_text(tokens, label)) in speakers
        or (is_conversation and _can_be_participant(label, len(labels_by_text[text]), speech_lines))
    ]


def _is_continuation_line(tokens: Tokens, line_start: int) -> bool:
    """Return True if the line at `line_start` continues a long hard-wrapped line."""
    previous_start = tokens.line_starts[max(0, bisect_left(tokens.line_starts, line_start) - 1)]
    previous_length = tokens.starts[line_start] - tokens.starts[previous_start]
    return line_start > 0 and tokens.separators[line_start] < LINE_BREAK and previous_length > _LONG_LINE_CHARACTERS


def _get_label_text(tokens: Tokens, label: SpeakerLabel) -> str:
    return " ".join(tokens.norms[label.span.start : label.span.stop])


def _is_speaker(occurrences: list[SpeakerLabel], speech_lines: set[int]) -> bool:
    """Return True if enough `occurrences` of one label are followed by speech."""
    first = occurrences[0]
    speech_count = sum(label.line_start in speech_lines for label in occurrences)
    if first.label_type is LabelType.FIELD:
        return False
    if first.has_timestamp and (first.label_type is not LabelType.OTHER or speech_count or len(occurrences) > 1):
        return True
    min_speech_count = 3 if first.label_type is LabelType.OTHER else 1
    return speech_count >= max(min_speech_count, len(occurrences) / 3)


def _can_be_participant(label: SpeakerLabel, occurrence_count: int, speech_lines: set[int]) -> bool:
    """Return True if `label`, which has too little evidence by itself, is a speaker within a conversation."""
    if label.label_type is LabelType.FIELD:
        return label.has_timestamp
    return (
        label.label_type in (LabelType.NAME, LabelType.HANDLE)
        or label.has_timestamp
        or (occurrence_count > 1 and label.line_start in speech_lines)
    )


def _is_followed_by_speech(tokens: Tokens, label: SpeakerLabel, turn_end: int) -> bool:
    """Return True if the text after `label` is speech, and not a form value such as a name, number or address."""
    line_end = tokens.get_next_line_start(label.speech_start)
    sample = range(label.speech_start, min(turn_end, line_end, label.speech_start + SPEECH_SAMPLE_TOKENS))
    indexes = [
        index for index in sample if len(tokens.norms[index]) > 1 or tokens.norms[index] in _SINGLE_CHARACTER_MARKERS
    ]
    if not indexes:
        return False
    if has_speech_markers(tokens, indexes):
        return True
    has_clause = any(
        tokens.get_lexeme(index).in_vocabulary and not tokens.get_lexeme(index).tag.isdisjoint(_SPEECH_PARTS_OF_SPEECH)
        for index in indexes
    )
    return has_clause and (label.label_type is not LabelType.OTHER or tokens.norms[sample[-1]] in SENTENCE_ENDS)


def _find_play_labels(tokens: Tokens) -> list[SpeakerLabel]:
    """Return the labels that end with a period or a line break, or none if the text is not a play."""
    line_count = len(tokens.line_starts)
    matches = [
        (line_start, match)
        for line_start in tokens.line_starts
        if (match := _PLAY_LABEL.match(tokens.text, tokens.starts[line_start]))
    ]
    if len(matches) < max(2, _MIN_PLAY_LABEL_RATIO * line_count):
        return []
    labels = [
        label._replace(is_in_play=True)
        for line_start, match in matches
        if (label := _build_label(tokens, line_start, match))
        and label.label_type in (LabelType.NAME, LabelType.ROLE, LabelType.OTHER)
        and _is_character_label(tokens, label)
    ]
    labels = _reclassify_homonymous_names(tokens, labels)
    counts = Counter(_get_label_text(tokens, label) for label in labels)
    person_labels = [label for label in labels if label.label_type is not LabelType.OTHER]
    recurring_texts = {text for label in person_labels if counts[text := _get_label_text(tokens, label)] > 1}
    is_short_scene = 2 * len(person_labels) >= line_count and len(person_labels) >= 2
    if len(recurring_texts) < 2 and not is_short_scene:
        return []
    speech_count = sum(_is_followed_by_speech(tokens, label, len(tokens)) for label in person_labels)
    if 2 * speech_count < len(person_labels) or len(person_labels) < _MIN_PLAY_LABEL_RATIO * line_count:
        return []
    return [
        label
        for label in labels
        if label.label_type is not LabelType.OTHER or counts[_get_label_text(tokens, label)] > 3
    ]


def _reclassify_homonymous_names(tokens: Tokens, labels: list[SpeakerLabel]) -> list[SpeakerLabel]:
    """Return `labels` with the type NAME for each common word that recurs before personal speech: «Коршун. Я ушёл»."""
    occurrences: dict[str, list[SpeakerLabel]] = defaultdict(list)
    for label in labels:
        if label.label_type is LabelType.OTHER and len(label.span) == 1:
            occurrences[_get_label_text(tokens, label)].append(label)
    name_labels = {
        label
        for group in occurrences.values()
        if "NOUN" in tokens.get_lexeme(group[0].span.start).tag
        and sum(_precedes_personal_speech(tokens, label) for label in group) >= max(2, len(group) / 3)
        for label in group
    }
    return [label._replace(label_type=LabelType.NAME) if label in name_labels else label for label in labels]


def _precedes_personal_speech(tokens: Tokens, label: SpeakerLabel) -> bool:
    """Return True if the line after `label` has «я», «ты», «вы» or an exclamation, unlike a textbook's «Задача. …»."""
    line = range(label.speech_start, tokens.get_next_line_start(label.speech_start))[:SPEECH_SAMPLE_TOKENS]
    return any(tokens.norms[index] == "!" or tokens.get_lexeme(index).lemma in ("я", "ты", "вы") for index in line)


def _is_character_label(tokens: Tokens, label: SpeakerLabel) -> bool:
    """Return False for a heading, a stage direction, or a line that only lists the characters on stage."""
    if any(load_word_labels("stage_direction_words").get(tokens.get_lexeme(index).lemma) for index in label.span):
        return False
    if label.speech_start == len(tokens):
        return False
    if label.speech_start < tokens.get_next_line_start(label.speech_start - 1):
        return True
    is_character_list = any(tokens.norms[index] == "и" for index in label.span)
    next_match = _PLAY_LABEL.match(tokens.text, tokens.starts[label.speech_start])
    next_type = _classify_label(tokens, tokens.get_token_range(*next_match.span("label"))) if next_match else None
    precedes_label = next_type in (LabelType.NAME, LabelType.ROLE)
    return not is_character_list and not (precedes_label and tokens.norms[label.speech_start - 1] == ".")
