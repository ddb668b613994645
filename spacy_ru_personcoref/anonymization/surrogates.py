"""Generate surrogate names. They are random, because a function of the real name would leak information about it."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from itertools import count
from random import Random

from ..data import read_data_table
from ..morphology.derivation import derive_patronymic
from ..morphology.name_formatting import get_declension_gender
from ..morphology.surnames import get_feminine_family_key
from ..names.lexicon.diminutives import get_full_first_names, is_diminutive, load_diminutives
from ..names.matching.comparison import MatchLevel, compare_names
from ..names.matching.normalized_name import normalize_name
from ..text.lexemes import Probability, get_lexeme
from ..text.normalization import normalize_word
from ..types import FEMALE, FIRST, LAST, MALE, PATRONYMIC, Name
from .inflection import convert_surname_gender
from .key import AnonymizationKey, PersonEntry, Surrogate
from .spans import NameSpan

_MAX_ATTEMPTS = 30
_FAST_PATH_SAMPLE_SIZE = 5
_MAX_COMPARED_RELATIVES = 20


class SurrogateGenerator:
    """Assigns surrogate names to the people of `key`, and stores them in it."""

    def __init__(self, key: AnonymizationKey, seed: int | None = None) -> None:
        self._key, self._random = key, Random(seed)
        self._text_norms: Container[str] = ()
        self._people_with_diminutives: Container[PersonEntry] = ()
        self._used_given_names: set[str] = set()  # in the current text

    def begin_text(self, text_norms: Container[str], people_with_diminutives: Container[PersonEntry]) -> None:
        """Reset the state of the previous text.

        text_norms: The norms of the text's tokens and its `collect_name_norms`. Surrogates avoid them.
        people_with_diminutives: The people whose surrogate first name should have a diminutive.
        """
        self._text_norms, self._people_with_diminutives = text_norms, people_with_diminutives
        self._used_given_names = set()

    def assign_surrogate(self, person: PersonEntry, part: str, original: str) -> str:
        """Return the nominative surrogate for `original`, the lemma of a `part` of the name of `person`."""
        if part == FIRST and is_used_as_diminutive(original, person.name):
            return self._assign_diminutive(person, original)
        canonical, gender = getattr(person.name, part), person.name.gender
        if part in (FIRST, PATRONYMIC):
            lemma, original = self._assign_given_name(person, part), canonical or original
            if part == PATRONYMIC and len(lemma) > 1:
                lemma = derive_patronymic(lemma, get_declension_gender(person.name))
        else:
            if part == LAST and canonical and _is_same_surname(canonical, original):
                original = canonical  # `original` may be a misspelling or a transliteration
            lemma = convert_surname_gender(self._assign_surname(original, gender), MALE, gender)
        others = [surrogate for surrogate in person.surrogates if (surrogate.part, surrogate.lemma) != (part, lemma)]
        person.surrogates = [*others, Surrogate(part, lemma, original)]
        return lemma

    def _assign_diminutive(self, person: PersonEntry, original: str) -> str:
        """Return a diminutive of the surrogate first name. Distinct originals get distinct ones if possible."""
        assigned = [surrogate for surrogate in person.surrogates if surrogate.part == FIRST]
        full_name = self._assign_given_name(person, FIRST)
        for surrogate in assigned:
            if normalize_word(surrogate.original) == normalize_word(original) and surrogate.lemma != full_name:
                return surrogate.lemma
        forms = _load_unambiguous_diminutives().get(normalize_word(full_name), ())
        candidates = [form for form in forms if normalize_word(form) not in self._text_norms] or [full_name]
        unused = [form for form in candidates if all(surrogate.lemma != form for surrogate in assigned)]
        if unused:
            person.surrogates.append(Surrogate(FIRST, unused[0], original))
        # A language model's answer may use the full name, so it must be restorable too.
        if all(surrogate.lemma != full_name for surrogate in person.surrogates):
            person.surrogates.append(Surrogate(FIRST, full_name, person.name.firstname or original))
        return (unused or candidates)[0]

    def _assign_given_name(self, person: PersonEntry, part: str) -> str:
        """Return the surrogate first name of `person` (FIRST) or of the father (PATRONYMIC).

        While the real part is only an initial, the surrogate is one letter too.
        """
        original = getattr(person.name, part) or ""
        is_initial = len(original) == 1
        if len(person.given_names.get(part, "")) < (1 if is_initial else 2):
            recent_relatives = self._key.get_relatives(person.name)[-_MAX_COMPARED_RELATIVES:]
            relatives = [relative for relative in recent_relatives if relative is not person]
            can_inherit = person.name.lastname and part not in person.given_names
            inherited = _find_inherited_name(person.name, part, relatives) if can_inherit else None
            name = inherited if inherited and len(inherited) > 1 else self._sample_given_name(person, part, relatives)
            person.given_names[part] = name[0] if is_initial else name
            if not is_initial:
                self._key.original_given_names.setdefault(_normalize_given_name(name, part), normalize_word(original))
        self._used_given_names.add(_normalize_given_name(person.given_names[part], part))
        return person.given_names[part]

    def _sample_given_name(self, person: PersonEntry, part: str, relatives: list[PersonEntry]) -> str:
        """Return a random first name. The filters apply in order, and one that would leave no candidate is skipped."""
        original, originals = normalize_word(getattr(person.name, part) or ""), self._key.original_given_names
        assigned = person.given_names
        relative_initials = {relative.given_names[part][0] for relative in relatives if part in relative.given_names}
        gender = FEMALE if part == FIRST and get_declension_gender(person.name) == FEMALE else MALE
        common_names = _load_name_pool(gender)
        compound_names = _build_compound_first_names(gender) if part == FIRST and len(original) != 1 else []
        filters: list[Callable[[str], object]] = [
            lambda name: name[0] == assigned[part] if part in assigned else name[0].lower() != original[:1],
            lambda name: not any(form in self._text_norms for form in _get_derived_forms(name, gender)),
            lambda name: name not in assigned.values() and name[0] not in relative_initials,
            # A surrogate with only one original can be restored without a surname.
            lambda name: originals.get(_normalize_given_name(name, part), original) == original,
            lambda name: _normalize_given_name(name, part) not in self._used_given_names,
            lambda name: name in common_names,
            lambda name: person not in self._people_with_diminutives or _has_diminutive(name),
            lambda name: _normalize_given_name(name, part) not in self._key.reserved_names,
            lambda name: _normalize_given_name(name, part) not in originals,
            _has_diminutive,
        ]
        for name in self._random.sample(common_names, _FAST_PATH_SAMPLE_SIZE):  # usually one passes every filter
            if all(predicate(name) for predicate in filters):
                return name
        candidates = [*common_names, *self._random.sample(compound_names, min(len(compound_names), _MAX_ATTEMPTS))]
        for predicate in filters:
            candidates = list(filter(predicate, candidates)) or candidates
        return self._random.choice(candidates)

    def _assign_surname(self, original: str, gender: str | None) -> str:
        """Return the masculine surrogate of the surname `original`.

        A family gets another surrogate only if all of its earlier ones really occur in the current text.
        """
        family, key = get_feminine_family_key(original), self._key
        masculine, *surrogates = key.surrogate_surnames.get(family) or [convert_surname_gender(original, gender, MALE)]
        for surname in surrogates:
            if get_feminine_family_key(surname) not in self._text_norms:
                return surname
        surname = next(
            candidate
            for candidate in self._iter_random_surnames(is_indeclinable=gender is None)
            if (candidate_family := get_feminine_family_key(candidate))[0] != family[0]
            and candidate_family not in key.reserved_names
            and candidate_family not in self._text_norms
            and normalize_word(candidate) not in self._text_norms
        )
        key.surrogate_surnames[family] = [masculine, *surrogates, surname]
        key.reserved_names[get_feminine_family_key(surname)] = 1
        return surname

    def _iter_random_surnames(self, *, is_indeclinable: bool) -> Iterator[str]:
        """Yield surnames from the lexicon, and then an endless sequence of ever longer compound ones."""
        for _ in range(_MAX_ATTEMPTS):
            yield self._random.choice(_load_name_pool("unchanging" if is_indeclinable else "surname"))
        for attempt in count():
            prefixes = self._random.choices(_load_name_pool("front"), k=1 + attempt // _MAX_ATTEMPTS)
            surname = ("".join(prefixes) + self._random.choice(_load_name_pool("root"))).title()
            yield surname[:-2] + "енко" if is_indeclinable else surname


def collect_name_norms(spans: Iterable[NameSpan]) -> set[str]:
    """Return the real names of `spans` in the normalized forms that candidate surrogates are compared with."""
    norms: set[str] = set()
    for part, lemma in {(part_span.part, part_span.lemma) for span in spans for part_span in span.parts}:
        for word in re.split("[ -]", normalize_word(lemma)):
            norms.update(get_full_first_names(word), [get_feminine_family_key(word)])
            if part == PATRONYMIC:
                norms.add(re.sub("(?<=в)на$|(?:ин)?ична$", "ич", word))  # the masculine form
    return norms


def is_used_as_diminutive(lemma: str, name: Name) -> bool:
    """Return True if `lemma` is a diminutive for the person called `name`, so that its surrogate must be one too.

    «Джо» is a diminutive in the lexicon, but it is treated as a full name if it is the person's only first name.
    """
    return is_diminutive(normalize_word(lemma)) and (
        lemma != name.firstname or lemma.endswith(("а", "я", "ик", "ок", "ек"))
    )


def _find_inherited_name(name: Name, part: str, relatives: list[PersonEntry]) -> str | None:
    """Return the surrogate that `relatives` imply for `part` of `name`, or None.

    Siblings share a patronymic, which is derived from the first name of their father.
    """
    for relative in relatives:
        if part == FIRST and name.gender == MALE and _is_derived_patronymic(relative.name.patronymic, name.firstname):
            father_name = relative.given_names.get(PATRONYMIC)
            return None if any(other.given_names.get(FIRST) == father_name for other in relatives) else father_name
        if part == PATRONYMIC and len(name.patronymic or "") > 2:
            if (
                normalize_name(relative.name).patronymic == normalize_name(name).patronymic
                and PATRONYMIC in relative.given_names
            ):
                return relative.given_names[PATRONYMIC]
            if relative.name.gender == MALE and _is_derived_patronymic(name.patronymic, relative.name.firstname):
                return relative.given_names.get(FIRST)
    return None


def _is_derived_patronymic(patronymic: str | None, father_name: str | None) -> bool:
    if not patronymic or not father_name or len(father_name) < 2:
        return False
    return normalize_name(Name(patronymic=patronymic)) == normalize_name(
        Name(patronymic=derive_patronymic(father_name, MALE))
    )


def _is_same_surname(left: str, right: str) -> bool:
    return (
        compare_names(normalize_name(Name(lastname=left)), normalize_name(Name(lastname=right))).last
        != MatchLevel.CONFLICT
    )


def _has_diminutive(name: str) -> bool:
    return bool(_load_unambiguous_diminutives().get(normalize_word(name)))


@cache
def _load_name_pool(label: str) -> list[str]:
    rows = read_data_table("lexicons/surrogate_names.txt")
    return [word for row_label, *words in rows if row_label == f"{label}:" for word in words]


@cache
def _load_unambiguous_diminutives() -> dict[str, list[str]]:
    """Return, by full name, the diminutives that belong to no other name and are not common words."""

    def is_unambiguous(form: str) -> bool:
        lexeme = get_lexeme(form)
        is_common = lexeme.in_vocabulary and lexeme.morph.common_probability > Probability.HALF
        return len(get_full_first_names(form)) == 2 and is_diminutive(form) and form[-1] in "ая" and not is_common

    return {name: list(map(str.title, filter(is_unambiguous, forms))) for name, forms in load_diminutives().items()}


@cache
def _build_compound_first_names(gender: str) -> list[str]:
    roots = _load_name_pool(f"{gender}_root")
    return [(prefix + root).title() for prefix in _load_name_pool("given_front") for root in roots]


@cache
def _normalize_given_name(first_name: str, part: str) -> str:
    """Return the norm of `first_name`, or if `part` is PATRONYMIC, that of the masculine patronymic derived from it."""
    return normalize_word(
        derive_patronymic(first_name, MALE) if part == PATRONYMIC and len(first_name) > 1 else first_name
    )


@cache
def _get_derived_forms(first_name: str, gender: str) -> tuple[str, ...]:
    """Return the norms of `first_name` and of the patronymic and surname derived from it.

    A surrogate Иван would look like a leak in a text with a real Иванов or Иванович.
    """
    patronymic = _normalize_given_name(first_name, PATRONYMIC)
    return (
        (normalize_word(first_name), patronymic, get_feminine_family_key(patronymic[:-2]))
        if gender == MALE
        else (normalize_word(first_name),)
    )
