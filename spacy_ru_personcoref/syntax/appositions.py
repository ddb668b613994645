"""Find the title in apposition to a name: «министр труда» in «министр труда Анна Белова».

There are two searches. `find_title_heads` goes backward from a name. It is conservative, because the preceding tokens
may not be a title. `find_apposed_name` goes forward from a noun that is known to start a title, so the title may be
long and may contain lists, quotations and further titles: «депутат бундестага от Партии зелёных Олег Сомов».
Both use the same definitions of a title noun, a modifier, a quotation and an abbreviation.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..data import load_word_set
from ..morphology.noun_inflection import inflect_to_nominative
from ..morphology.person_nouns import get_honorific_lemma, is_job_title
from ..morphology.pronouns import HE, SHE, WHICH, load_pronouns
from ..text.lexemes import CASES, GEN, NOM, Probability, Tag, get_person_noun_tags, is_adjective
from ..text.sentences import is_abbreviation
from ..text.tokens import DASHES, QUOTES, Tokens
from .agreement import is_modifier_of_next
from .clauses import AlignedName, NamesByToken, is_finite_predicate, is_person_partitive

# All limits are in tokens.
MAX_DESCRIPTOR_LENGTH = 14  # of a title that is searched for from its name
_MAX_TITLE_LENGTH = 30  # of a title whose start is known
_MAX_LIST_ITEM_LENGTH = 6
_MAX_HEAD_OFFSET = 8  # from the start of a noun phrase
_OPENING_QUOTES, _CLOSING_QUOTES = "«„", "»"  # any other mark may be either
_TITLE_PREPOSITIONS = frozenset(["по", "при", "в", "во", "на", "от", "из", "с", "со", "за", "для"])


class TitleHead(NamedTuple):
    """A person noun that may be the head of a title."""

    token_index: int
    lemma: str
    tags: tuple[Tag, ...]  # empty for an abbreviation
    is_adjacent: bool  # directly precedes the name


def get_title_tags(tokens: Tokens, index: int) -> tuple[Tag, ...]:
    """Return the token's analyses as a person noun. A capitalized word that is usually a proper name has none."""
    tags = get_person_noun_tags(tokens.get_norm(index))
    return (
        tags
        if tags
        and (tokens.forms[index].islower() or tokens.get_lexeme(index).morph.common_probability > Probability.HALF)
        else ()
    )


def is_title_modifier(tokens: Tokens, index: int, case: int) -> bool:
    """Return True if the token can modify a singular person noun in `case`.

    A participle more often governs the noun than modifies it: «поздравившего министра».
    """
    lexeme = tokens.get_lexeme(index)
    if not is_adjective(lexeme.tag) or "Apro" in lexeme.tag:
        return False
    if "PRTF" in lexeme.tag and not is_job_adjective(tokens.norms[index], case):
        return "intr" in lexeme.tag or (
            "pssv" in lexeme.tag and not tokens.get_lexeme(index - 1).tag.isdisjoint(("PNCT", "PREP", "VERB"))
        )
    return any(CASES[case] in tag and "sing" in tag and "neut" not in tag for tag in lexeme.morph.tags)


def is_job_adjective(norm: str, case: int) -> bool:
    """Return True if `norm`, inflected in `case`, is an adjective that forms job titles: «главного», «исполняющим»."""
    return inflect_to_nominative(norm, case, prefer_adjective=True) in load_word_set("job_title_adjectives")


def find_modifiers_start(tokens: Tokens, head_index: int, case: int) -> int:
    """Return the index of the first modifier of the noun at `head_index`, or `head_index` if it has none."""
    index = head_index
    while index and not tokens.is_sent_start[index] and is_title_modifier(tokens, index - 1, case):
        index -= 1
    return index


def skip_title_modifiers(tokens: Tokens, start: int, stop: int, case: int) -> int:
    """Return the index of the token after the modifiers that begin at `start`, at most `stop`.

    An adjective that is also a person noun is a modifier only before another person noun: «военный врач».
    """
    index = start
    while index < stop and not get_person_noun_tags(tokens.norms[index]) and is_title_modifier(tokens, index, case):
        index += 1
    while index + 1 < stop and is_title_modifier(tokens, index, case) and get_person_noun_tags(tokens.norms[index + 1]):
        index += 1
    return index


def _iter_title_tokens(tokens: Tokens, span: range) -> Iterator[int]:
    """Yield the indexes of `span`, which may run backward, without quotations and the periods of abbreviations.

    A quoted company or film name may contain any words. A quotation mark with no pair in `span` is yielded.
    """
    index = span.start
    while index in span:
        norm = tokens.norms[index]
        if (
            norm in QUOTES
            and (pair_index := _find_paired_quote(tokens, range(index, span.stop, span.step))) is not None
        ):
            index = pair_index
        elif norm != "." or not _is_abbreviation_or_initial(tokens, index - 1):
            yield index
        index += span.step


def _find_paired_quote(tokens: Tokens, span: range) -> int | None:
    """Return the index of the mark that pairs with the quotation mark at `span.start`, in the direction of `span`."""
    if tokens.norms[span.start] in (_CLOSING_QUOTES if span.step > 0 else _OPENING_QUOTES):
        return None
    return next((index for index in span[1:] if tokens.norms[index] in QUOTES), None)


def _is_abbreviation_or_initial(tokens: Tokens, index: int) -> bool:
    norm = tokens.get_norm(index)
    return (len(norm) == 1 and norm.isalpha()) or is_abbreviation(tokens, index)


def find_title_heads(tokens: Tokens, name_start: int, min_index: int) -> list[TitleHead]:
    """Return the person nouns before a name that may be in apposition to it, nearest first.

    Genitives, quoted titles and prepositional phrases may separate a head from the name.

    name_start: The index of the name's first token.
    min_index: The lowest token index to examine, usually the end of the previous name.
    """
    heads: list[TitleHead] = []
    needs_preposition = False
    min_index = max(min_index, tokens.get_sentence(name_start, MAX_DESCRIPTOR_LENGTH).start)
    adjacent_index = name_start - 1 - (tokens.get_norm(name_start - 1) == ".")  # before the period in «проф. Сомов»
    for index in _iter_title_tokens(tokens, range(name_start - 1, min_index - 1, -1)):
        is_adjacent = index == adjacent_index
        head = _match_head(tokens, index, is_adjacent)
        if head and not needs_preposition:
            heads.append(head)
        if tokens.norms[index] in _TITLE_PREPOSITIONS and not is_adjacent:
            needs_preposition = False
        elif _is_left_boundary(tokens, index, is_adjacent):
            break
        elif not _can_be_genitive(tokens, index):
            if head and tokens.get_norm(index - 1) == "и":  # coordinated heads: «актёр и режиссёр»
                continue
            morph = tokens.get_lexeme(index).morph
            if not (morph.noun_cases or morph.adjective_cases):
                break
            needs_preposition = needs_preposition or not head or not head.tags
    return heads


def _match_head(tokens: Tokens, index: int, is_adjacent: bool) -> TitleHead | None:
    norm, lexeme = tokens.norms[index], tokens.get_lexeme(index)
    tags = get_title_tags(tokens, index)
    is_modifier = not is_adjacent and lexeme.morph.adjective_cases & tokens.get_lexeme(index + 1).morph.noun_cases
    is_epithet = (
        lexeme.morph.get_probability("ADJF") > Probability.MODERATE
        and lexeme.lemma not in load_word_set("person_nouns")
        and not is_job_title(lexeme.lemma)
    )
    if (
        lexeme.lemma in load_word_set("generic_person_nouns")
        or (is_epithet and not get_honorific_lemma(norm))
        or (is_modifier and get_person_noun_tags(tokens.norms[index + 1]))
    ):
        return None
    if tags or norm in load_word_set("short_titles") or (is_adjacent and get_honorific_lemma(norm)):
        return TitleHead(index, lexeme.lemma, tuple(tag for tag in tags if "Abbr" not in tag), is_adjacent)
    return None


def _is_left_boundary(tokens: Tokens, index: int, is_adjacent: bool) -> bool:
    tag, form = tokens.get_lexeme(index).tag, tokens.forms[index]
    return "PREP" in tag or "NPRO" in tag or (form == "и" and is_adjacent) or not (form[0].isalnum() or form == "№")


def _can_be_genitive(tokens: Tokens, index: int) -> bool:
    form, morph = tokens.forms[index], tokens.get_lexeme(index).morph
    return (
        GEN in morph.noun_cases or GEN in morph.adjective_cases or form == "и" or not form.islower() or form.isascii()
    )


def is_person_token(tokens: Tokens, names: NamesByToken, index: int) -> bool:
    """Return True if the token at `index` is in a name phrase, is a person noun, or is a pronoun for a person."""
    if pronoun := load_pronouns().get(tokens.norms[index]):
        return pronoun.label in (HE, SHE, WHICH) or index in names
    return index in names or bool(get_person_noun_tags(tokens.norms[index])) or is_person_partitive(tokens, index)


def find_person_phrase_head(tokens: Tokens, names: NamesByToken, start: int, stop: int, case: int = GEN) -> int | None:
    """Return the head token of the person phrase that begins at `start`, or None: «…бывшего мэра Олега Сомова».

    The head is the first token of the name or, if the phrase has no name, its person noun.

    stop: The exclusive end of the search.
    case: The case that the phrase must be in.
    """
    for index in range(start, min(start + _MAX_HEAD_OFFSET, stop)):
        if index in names:
            return names[index].name_start
        if (_is_title_noun(tokens, index, case) and not is_modifier_of_next(tokens, index)) or is_person_partitive(
            tokens, index
        ):
            return find_apposed_name(tokens, names, index, stop, case)
        is_noun = "NOUN" in tokens.get_lexeme(index).tag and not is_modifier_of_next(tokens, index)
        if is_noun or not tokens.norms[index][0].isalnum():
            break
    return None


def find_apposed_name(tokens: Tokens, names: NamesByToken, head_index: int, stop: int, case: int = NOM) -> int:
    """Return the first token of the name that ends a title or, if there is none, the title's noun.

    head_index: The title's noun. It is returned unchanged if it is in a name phrase or is not a person noun.
    stop: The exclusive end of the search.
    case: The case of the title.
    """
    if (
        head_index in names
        or tokens.norms[head_index] in load_pronouns()
        or not is_person_token(tokens, names, head_index)
    ):
        return head_index
    if is_adjective(tokens.get_lexeme(head_index).tag) and _is_title_noun(tokens, head_index + 1, case):
        head_index += 1  # «старший лейтенант»
    follows_comma = False
    for index in _iter_title_tokens(tokens, range(head_index, min(stop, head_index + _MAX_TITLE_LENGTH))):
        name = names.get(index)
        if name and name.name_start == index and _can_have_case(name, case):
            is_match = (
                _is_apposition_end(tokens, name.last_index, stop)
                if follows_comma
                else _has_title(tokens, name, head_index)
            )
            if is_match and not (
                tokens.norms[name.phrase_start - 1] == "и" and "plur" in tokens.get_lexeme(head_index).tag
            ):
                return index
        elif tokens.norms[index] == ",":
            if not (_is_title_start(tokens, index + 1, case) or _is_list_item_start(tokens, index + 1)):
                break
            follows_comma = True
        elif _is_right_boundary(tokens, index, case):
            break
    return head_index


def _can_have_case(name: AlignedName, case: int) -> bool:
    """Return True if `name` is in `case`, or has several words and no known case, as foreign names often do."""
    return name.mention.case == case or (name.mention.case is None and name.last_index > name.name_start)


def _has_title(tokens: Tokens, name: AlignedName, head_index: int) -> bool:
    """Return True if the title at `head_index` describes `name`.

    A genitive name may be a possessor instead: «по словам адвоката бывшего мэра Сомова».
    """
    if name.phrase_start <= head_index or name.mention.case == NOM:
        return True
    between = range(head_index + 1, name.name_start)
    is_single_title = len(between) > 1 and not any(_is_title_noun(tokens, index, GEN) for index in between)
    return is_single_title and not tokens.get_norm(name.last_index + 1).isalpha()


def _is_title_noun(tokens: Tokens, index: int, case: int) -> bool:
    return bool(get_title_tags(tokens, index)) and case in tokens.get_lexeme(index).morph.noun_cases


def _is_title_start(tokens: Tokens, index: int, case: int) -> bool:
    """Return True if a person noun in `case`, after optional modifiers, starts at `index`."""
    return _is_title_noun(tokens, skip_title_modifiers(tokens, index, len(tokens), case), case)


def _is_list_item_start(tokens: Tokens, index: int) -> bool:
    """Return True if `index` continues a list inside a title: «директор по экологии, охране труда и безопасности»."""
    morph = tokens.get_lexeme(index).morph
    is_oblique = bool((morph.noun_cases | morph.adjective_cases) - {NOM})
    has_conjunction = "и" in tokens.norms[index : index + _MAX_LIST_ITEM_LENGTH]
    return is_oblique and has_conjunction and not _is_clause_start(tokens, index)


def _is_right_boundary(tokens: Tokens, index: int, case: int) -> bool:
    norm = tokens.norms[index]
    if norm in DASHES:
        # A second title or a genitive continues the title:
        # «председатель правления — генеральный директор», «глава подрядчика — компании «Луч»».
        return not (_is_title_start(tokens, index + 1, case) or GEN in tokens.get_lexeme(index + 1).morph.noun_cases)
    return is_finite_predicate(tokens, index) or norm in (".", ":", ";")


def _is_clause_start(tokens: Tokens, index: int) -> bool:
    return tokens.get_norm(index) in load_word_set("subordinators") or not tokens.get_lexeme(index).tag.isdisjoint(
        ("PRTF", "GRND")
    )


def _is_apposition_end(tokens: Tokens, last_index: int, stop: int) -> bool:
    """Return True if the name that ends at `last_index` also ends the apposition.

    In «Как сообщил следователь, водитель Сомов скрылся», the name starts the reported clause instead.
    """
    comma_index = next((index for index in range(last_index + 1, stop) if tokens.norms[index] == ","), stop)
    if any(is_finite_predicate(tokens, index) for index in range(last_index + 1, comma_index)):
        return False
    return comma_index == stop or not (
        _is_clause_start(tokens, comma_index + 1) or tokens.get_norm(comma_index + 1).isdigit()
    )
