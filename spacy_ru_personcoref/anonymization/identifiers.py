"""Find the segments of e-mail addresses, URLs, handles, hashtags, paths and logins that may contain a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ..io.columns import is_name_word
from ..morphology.declension import FAMILY
from ..morphology.surnames import get_masculine_family_key, has_surname_suffix
from ..names import priors
from ..names.lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability, is_first_name
from ..names.lexicon.name_probabilities import is_in_lexicon_as
from ..names.matching.surface_forms import analyze_form
from ..text.lexemes import Probability, get_lexeme
from ..text.morph_analyzer import is_in_dictionary
from ..text.normalization import normalize_word
from ..text.transliteration import transliterate_to_cyrillic
from ..types import FEMALE, FIRST, LAST, MALE, Name
from .name_words import is_unambiguous_name

# The first alternative skips plain words and numbers, which are most of a text.
_CANDIDATE = re.compile(
    r"(?:[А-ЯЁ]?[а-яё]++|\d[\d.-]*+)[.:?]?(?![\w@#%+./\\:=?&~-])|(?P<unusual>[\w@#%][\w@#%+./\\:=?&~-]*)"
)
# A character sequence that is typical of identifiers and rare in Russian prose.
_IDENTIFIER_MARKER = re.compile(
    r"[@#%]\w|[A-Za-z][\d_]|[\d_][A-Za-z]|[A-Za-z][./\\][A-Za-z]{2}|[a-zа-яё][A-ZА-ЯЁ]|[a-z]{6}|[^\W\d_][_\\][^\W_]|[^\W_]\.[a-z]{3}"
)
_SEGMENT = re.compile(r"[\w%+.-]+(?=@)|(?<=@)[\w-]+(?=\.[a-z]{2,4}\b)|[\w%+-]+(?:\.(?![a-z]{2,4}\b)[\w%+-]+)*")
_LETTER_RUN = re.compile(r"[A-ZА-ЯЁ]?[a-zа-яё]+|[A-ZА-ЯЁ]+(?![a-zа-яё])")
_HOME_DIRECTORY = re.compile(r"(?i)(?:[\\/](?:users|home|пользователи)|Documents and Settings)[\\/]{1,4}\Z")
_GENERIC_LOGINS = frozenset("public default all shared user admin administrator пользователь администратор".split())
_FILE_EXTENSION = re.compile(
    r"(?i)\.(?:docx?|dotx?|xlsx?|pptx?|pdf|rtf|odt|txt|csv|xml|jpe?g|png|tiff?|zip|rar|msg|eml|sig)\b"
)
_LOGIN_SURNAME = re.compile(r"[a-z]{3,}(?:[oe]va?|(?<=....)ina?|[sc]k(?:[iy]{1,2}|ij|a[iyj]a)|enko)")
_ENGLISH_ENDING = re.compile("v(?:e[dlnrs]?|al)$")  # "removed", "approval"
_LOGIN_END = re.compile(r"(?:\.[a-z]{2})?[.:?]*")  # two initials after a period are no segment of their own
_INITIAL_COUNTS = ((0, 0), (1, 0), (2, 0), (0, 1), (0, 2))  # before and after a surname
_MAX_SEARCHED_LENGTH = 2_000  # characters of one identifier
_MAX_EXPANSION_LENGTH = 200  # characters on each side of a segment


class IdentifierSegment(NamedTuple):
    """The local part of an e-mail address, a domain label or a path component."""

    start: int
    end: int
    letter_runs: list[str]  # split at case changes and at other characters
    is_personal: bool  # a local part, a handle, a hashtag or a login
    is_login: bool  # it identifies a person even if it contains no name
    is_file_name: bool
    is_standalone: bool  # the segment is the whole identifier, as a login is


def find_identifier_segments(text: str) -> Iterator[IdentifierSegment]:
    """Yield the segments of every identifier in `text`, in text order."""
    if not _IDENTIFIER_MARKER.search(text):
        return
    for candidate in _CANDIDATE.finditer(text):
        if candidate.lastgroup and len(candidate[0]) > 3 and _IDENTIFIER_MARKER.search(candidate[0]):
            search_end = min(candidate.end(), candidate.start() + _MAX_SEARCHED_LENGTH)
            for match in _SEGMENT.finditer(text, candidate.start(), search_end):
                start, end = match.span()
                is_tagged = start == candidate.start() + 1 and candidate[0].startswith(("@", "#"))
                is_personal = text[end : end + 1] == "@" or is_tagged
                is_home = _HOME_DIRECTORY.search(text, max(start - 30, 0), start) is not None
                is_login = text.endswith("@", 0, start) and is_personal
                is_login |= is_home and normalize_word(match[0]) not in _GENERIC_LOGINS
                is_file_name = (
                    "_" in match[0] or text.endswith("\\", 0, start) or bool(_FILE_EXTENSION.match(text, end))
                )
                letter_runs = _LETTER_RUN.findall(unquote(match[0]))
                is_standalone = start == candidate.start() and bool(_LOGIN_END.fullmatch(text, end, candidate.end()))
                yield IdentifierSegment(
                    start,
                    end,
                    letter_runs,
                    is_personal or is_login,
                    is_login and bool(letter_runs),
                    is_file_name,
                    is_standalone,
                )


def expand_to_identifier(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the offsets of the whole identifier that contains the segment `text[start:end]`."""
    prefix = re.search(r"[\w@#%+./\\:=?&~-]*$", text[max(0, start - _MAX_EXPANSION_LENGTH) : start])
    suffix = re.match(r"[\w@#%+./\\:=?&~-]*\w", text[end : end + _MAX_EXPANSION_LENGTH])
    return start - len(prefix[0] if prefix else ""), end + len(suffix[0] if suffix else "")


def parse_segment_name(text: str, segment: IdentifierSegment) -> Name | None:
    """Return the name in a `segment` of `text` that matches no mentioned person. A bare login becomes a nickname."""
    if segment.is_personal:
        nickname = Name(nickname=text[segment.start : segment.end]) if segment.is_login else None
        return parse_login_name(segment.letter_runs) or _find_surname_with_initials(segment.letter_runs) or nickname
    surname = find_surname(segment.letter_runs) if segment.is_file_name else None
    return surname or (_find_surname_with_initials(segment.letter_runs) if segment.is_standalone else None)


def _find_surname_with_initials(words: list[str]) -> Name | None:
    """Return a romanized surname among the `words` of a login, with up to two initials glued to it: «pazharkov»."""
    for word in map(normalize_word, filter(str.isascii, words)):
        is_russian_word = any(map(is_in_dictionary, transliterate_to_cyrillic(word)))  # "perevod"
        has_initials = not is_russian_word and not _ENGLISH_ENDING.search(word)
        for start, trailing_count in _INITIAL_COUNTS if has_initials else _INITIAL_COUNTS[:1]:
            norm = word[start : len(word) - trailing_count]
            if _LOGIN_SURNAME.fullmatch(norm) and _is_frequent_surname(norm) and (name := find_surname([norm])):
                return name
    return None


def _is_frequent_surname(norm: str) -> bool:
    """Return True if a romanized surname is too frequent to be another word: "belkina", but not "plugin"."""
    spellings = transliterate_to_cyrillic(norm)
    return is_unambiguous_name(norm) or any(
        get_lexicon_probability(get_masculine_family_key(spelling), SURNAME_COLUMN) > priors.FREQUENT_SURNAME
        for spelling in spellings
    )


def find_surname(words: list[str]) -> Name | None:
    """Return an unambiguous surname, in any case, among the `words` of a file name or of markup: «Иск_Сомова_2024»."""
    for index, word in enumerate(words):
        for spelling in transliterate_to_cyrillic(normalize_word(word)) if word.isascii() else [normalize_word(word)]:
            lexeme = get_lexeme(spelling)
            is_common = (
                lexeme.in_vocabulary
                and lexeme.morph.get_probability("Surn") < Probability.MODERATE
                and not word.isascii()
            )
            if len(spelling) < 4 or (is_common and not word[0].isupper()):
                continue
            for analysis in analyze_form(spelling):
                lemma, gender = analysis.lemma, analysis.gender
                is_in_lexicon = analysis.part == LAST and gender != FAMILY and is_in_lexicon_as(lemma, LAST, gender)
                has_evidence = has_surname_suffix(lemma) or (index > 0 and word.istitle() and not word.isascii())
                if is_in_lexicon and has_evidence and is_name_word(lemma) and not is_first_name(lemma):
                    return Name(lastname=lemma.title(), gender=gender)
    return None


def parse_login_name(words: list[str]) -> Name | None:
    """Return the nominative first name and surname among the `words` of a login such as «petr.sokolov», or None."""
    parts: dict[str, str] = {}
    surname_gender = None
    norms = [normalize_word(word) for word in words if len(word) > 3]
    for spelling in (
        spelling for norm in norms for spelling in (transliterate_to_cyrillic(norm) if norm.isascii() else [norm])
    ):
        gender = FEMALE if spelling.endswith(("а", "я")) else MALE
        if has_surname_suffix(spelling) and is_in_lexicon_as(spelling, LAST, gender) and not is_first_name(spelling):
            parts[LAST], surname_gender = spelling.title(), gender
        elif is_first_name(spelling):
            parts.setdefault(FIRST, spelling.title())
    return Name(parts.get(FIRST), parts.get(LAST), gender=surname_gender) if parts else None
