"""The parties of a legal document. A role («истец», «Наниматель») keeps one referent, which may be an organization."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ..data import load_word_labels, load_word_set
from ..morphology.surnames import get_masculine_family_key
from ..rule_set import RuleSet
from ..syntax.clauses import NamesByToken, find_clause_subject
from ..text.lexemes import get_person_noun_tags
from ..text.normalization import normalize_word
from ..text.phonetic_keys import get_stem
from ..text.tokens import DASHES, Tokens

PLAINTIFF, DEFENDANT, ACCUSED = "истец", "ответчик", "подсудимый"
ORGANIZATION = -1
_MAX_TOKEN_DISTANCE = 14
_MAX_CLAUSE_TOKENS = 150
_OTHER_PARTY_MODIFIERS = ("другой", "второй", "каждый", "гражданский")
_CIVIL_FORMS = ("гражданский", "гражданского")
_LAWSUIT_FORMS = ("иск", "иску", "иском", "исковым", "исковому", "исковое")


class Party(NamedTuple):
    """A role and its referent."""

    role_indexes: list[int]  # the tokens that name the role
    referent_index: int | None  # the first token of the name, `ORGANIZATION`, or None if unknown


class LegalDocument(NamedTuple):
    tokens: Tokens
    names: NamesByToken
    roles: dict[int, str]  # by token index


@cache
def _load_role_prefixes() -> frozenset[str]:
    return frozenset(word[:4] for lemma in load_word_labels("parties") for word in (lemma, "истц"))


def find_parties(tokens: Tokens, names: NamesByToken) -> list[Party]:
    """Return the parties of the text. A role with two referents, as of two defendants, is left to the network."""
    prefixes = _load_role_prefixes() | {"имен", "дале"}
    trigger_indexes = [index for index, norm in enumerate(tokens.norms) if norm[:4] in prefixes]
    roles = {
        index: role
        for index in trigger_indexes
        if (role := load_word_labels("parties").get(tokens.get_lexeme(index).lemma))
        and _is_singular_head(tokens, index)
    }
    terms = dict(_find_defined_terms(tokens, names, trigger_indexes))
    if terms:
        term_prefixes = {term[:3] for term in terms}
        capitalized = (
            index
            for index, norm in enumerate(tokens.norms)
            if norm[:3] in term_prefixes and tokens.forms[index][0].isupper()
        )
        roles.update({index: term for index in capitalized if (term := _normalize_term(tokens, index)) in terms})
    document = LegalDocument(tokens, names, roles)
    referents: dict[str, dict[object, int]] = defaultdict(dict)
    rule_referents = [pair for rule in REFERENT_RULES if roles for pair in rule(document)]
    for role, referent_index in [*terms.items(), *rule_referents]:
        referents[role].setdefault(_get_referent_identity(names, referent_index), referent_index)
    role_indexes = defaultdict(list)
    for index, role in sorted(roles.items()):
        if index not in names and tokens.get_lexeme(index - 1).lemma not in _OTHER_PARTY_MODIFIERS:
            role_indexes[role].append(index)
    return [
        Party(indexes, next(iter(referents[role].values()), None))
        for role, indexes in role_indexes.items()
        if len(referents[role]) < 2
    ]


def _get_referent_identity(names: NamesByToken, referent_index: int) -> object:
    """Return a value that is equal for the names of one family, and for all organizations."""
    if referent_index not in names:
        return referent_index
    return get_masculine_family_key(normalize_word(names[referent_index].mention.name.lastname or ""))


def _is_singular_head(tokens: Tokens, index: int) -> bool:
    """Return True if the token is singular and does not modify the following noun."""
    lexeme, following = tokens.get_lexeme(index), tokens.get_lexeme(index + 1)
    is_modifier = (
        "NOUN" in following.tag
        and "inan" in following.tag
        and "NOUN" not in lexeme.tag
        and bool(lexeme.morph.adjective_cases & following.morph.noun_cases)
    )
    return any("sing" in tag for tag in lexeme.morph.tags) and not is_modifier


def _normalize_term(tokens: Tokens, index: int) -> str:
    return load_word_labels("parties").get(tokens.get_lexeme(index).lemma) or get_stem(tokens.get_lexeme(index).lemma)


def _find_defined_terms(tokens: Tokens, names: NamesByToken, trigger_indexes: list[int]) -> Iterator[tuple[str, int]]:
    """Yield each defined term with its referent, which starts the term's part of the sentence.

    Examples: «…, именуемая в дальнейшем «Наймодатель»», «(далее — Заказчик)».
    """
    previous_end = 0
    for trigger in trigger_indexes:
        if not (
            tokens.norms[trigger].startswith("именуем")
            or (tokens.norms[trigger] == "далее" and tokens.get_norm(trigger - 1) == "(")
        ):
            continue
        term_index = next(
            (index for index in range(trigger + 1, trigger + 7) if tokens.get_form(index)[:1].isupper()), None
        )
        if term_index is None or not (
            get_person_noun_tags(tokens.norms[term_index]) or tokens.norms[term_index].endswith("тель")
        ):
            continue
        start = max(
            previous_end, tokens.split_paragraphs(range(max(0, trigger - _MAX_CLAUSE_TOKENS), trigger + 1))[-1].start
        )
        if previous_end and previous_end >= start:  # the first party's clause may continue after its term
            start = next(
                (
                    index
                    for index in range(start, trigger)
                    if tokens.norms[index] == "и" and tokens.get_norm(index - 1) == ","
                ),
                start,
            )
        previous_end = term_index + 1
        if (referent_index := _find_referent(tokens, names, range(start, trigger))) is not None:
            yield _normalize_term(tokens, term_index), referent_index


def _find_referent(tokens: Tokens, names: NamesByToken, span: range) -> int | None:
    """Return the start of the first name in `span`, `ORGANIZATION` if an organization comes first, or None."""
    organization_prefixes = load_word_set("organization_prefixes")
    for index in span:
        if tokens.get_norm(index) in organization_prefixes or tokens.get_lexeme(index).lemma in organization_prefixes:
            return ORGANIZATION
        if index in names:
            return names[index].name_start
    return None


def find_apposed_referents(document: LegalDocument) -> Iterator[tuple[str, int]]:
    """Yield each role with the referent beside it: «истец Зуев», «Ответчик: ООО «Луч»»."""
    tokens = document.tokens
    for index, role in document.roles.items():
        if index in document.names:
            if document.names[index].phrase_start == index or tokens.norms[index - 1] in _CIVIL_FORMS:
                yield role, document.names[index].name_start
            continue
        start = index + 1 + (tokens.get_norm(index + 1) in (":", *DASHES))
        is_represented = tokens.get_lexeme(index - 1).lemma in ("представитель", "защитник", "адвокат")
        referent_index = _find_referent(tokens, document.names, range(start, start + 1))
        if referent_index is not None and (referent_index == ORGANIZATION or not is_represented):
            yield role, referent_index


def find_lawsuit_sides(document: LegalDocument) -> Iterator[tuple[str, int]]:
    """Yield the plaintiff and the defendant: «по иску Зуева к ООО «Луч»», «Зуев обратился в суд с иском к Котову»."""
    tokens, names = document.tokens, document.names
    for suit_index in (index for index, norm in enumerate(tokens.norms) if norm in _LAWSUIT_FORMS):
        preposition_index = next(
            (
                index
                for index in range(suit_index + 1, suit_index + 2 * _MAX_TOKEN_DISTANCE)
                if tokens.get_norm(index) in ("к", "ко")
            ),
            None,
        )
        if preposition_index is None or (
            any(tokens.is_sent_start[suit_index + 1 : preposition_index])
            and tokens.get_norm(preposition_index - 1) != "."
        ):
            continue
        plaintiff = _find_referent(tokens, names, range(suit_index + 1, preposition_index))
        verb = next(
            (
                index
                for index in range(suit_index - 1, suit_index - _MAX_TOKEN_DISTANCE // 2, -1)
                if "VERB" in tokens.get_lexeme(index).tag
            ),
            None,
        )
        if plaintiff is None and verb is not None and (subject := find_clause_subject(tokens, verb, names)) in names:
            plaintiff = subject
        defendant = _find_referent(tokens, names, range(preposition_index + 1, preposition_index + 4))
        yield from (
            (role, referent_index)
            for role, referent_index in ((PLAINTIFF, plaintiff), (DEFENDANT, defendant))
            if referent_index is not None
        )


def find_accused(document: LegalDocument) -> Iterator[tuple[str, int]]:
    """Yield the accused: «уголовное дело в отношении Зуева», «по обвинению Зуева»."""
    tokens = document.tokens
    for index, norm in enumerate(tokens.norms if ACCUSED in document.roles.values() else ()):
        is_case = norm == "отношении" and tokens.get_lexeme(index - 2).lemma in ("дело", "приговор", "материал")
        if is_case or (norm == "обвинению" and tokens.get_norm(index - 1) == "по"):
            name_index = index + 1 + (tokens.get_norm(index + 1) == ":")
            if name_index in document.names:
                yield ACCUSED, document.names[name_index].name_start


REFERENT_RULES: RuleSet[Callable[[LegalDocument], Iterator[tuple[str, int]]]] = RuleSet.from_functions(
    "parties", find_apposed_referents, find_lawsuit_sides, find_accused
)
