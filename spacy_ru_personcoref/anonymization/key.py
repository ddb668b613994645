"""The anonymization key and its stored format: labels, surrogates, and the edits that restore each text.

A key contains the real names and the other hidden values.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from ..data import check_format
from ..errors import PersonCorefError
from ..morphology.surnames import get_feminine_family_key
from ..names.lexicon.diminutives import get_full_first_names
from ..text.edits import Edit
from ..text.normalization import normalize_word
from ..text.phonetic_keys import get_consonant_key
from ..types import Name
from .edit_log import StoredDocument, compute_digest
from .entity_table import EntityTable

KEY_FORMAT = 3
STYLES = PLACEHOLDER, INITIALS, FAKE = "placeholder", "initials", "fake"
# The stored name of each table, and the attribute of `AnonymizationKey` that holds it.
_TABLE_ATTRIBUTES = {
    "families": "_people_by_family",
    "others": "_people_by_given_name",
    "followed": "global_surnames",
    "surnames": "surrogate_surnames",
    "given_names": "original_given_names",
    "taken": "reserved_names",
    "spellings": "original_spellings",
    "texts": "_edits_by_digest",
    "files": "files",
    "families_by_consonants": "_families_by_consonants",
}


class Surrogate(NamedTuple):
    """An invented name part and the real one that it replaces, both in the nominative."""

    part: str
    lemma: str
    original: str


class PersonEntry:
    """A person in the key.

    labels: The person's label in each style that has been used.
    given_names: The surrogate first names of the person (under FIRST) and of the father (under PATRONYMIC).
    """

    def __init__(
        self, name: Name, labels: dict[str, str], surrogates: list[Surrogate], given_names: dict[str, str]
    ) -> None:
        self.name = name
        self.labels = labels
        self.surrogates = surrogates
        self.given_names = given_names

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> PersonEntry:
        """Parse a result of `to_dict`. Raises PersonCorefError if it is malformed."""
        with report_corrupt_key():
            surrogates = [Surrogate(*fields) for fields in stored.get("fakes", ())]
            labels, given_names = dict(stored.get("labels", {})), dict(stored.get("given", {}))
            return cls(Name(**stored["name"]), labels, surrogates, given_names)

    def to_dict(self) -> dict[str, Any]:
        """Return the person in the stored format, without empty fields."""
        name = {field: value for field, value in self.name._asdict().items() if value}
        optional = {"labels": self.labels, "fakes": list(map(list, self.surrogates)), "given": self.given_names}
        return {"name": name, **{field: value for field, value in optional.items() if value}}


class AnonymizationKey:
    """A copy of a stored key. People are stored by surname and parsed on demand, so a large key is cheap to extend."""

    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        """Load `stored`, a result of `to_dict` in any supported format, or create an empty key if it is None."""
        if stored is None:
            stored = {"format": KEY_FORMAT, "documents": [], "entities": None}
            stored |= {table: {} for table in _TABLE_ATTRIBUTES}
        if not isinstance(stored, dict) or not isinstance(stored.get("format"), int):
            raise PersonCorefError(
                'The value is not a key: expected a dict with an integer "format". '
                "Pass the `key` attribute of a result of `anonymize`."
            )
        check_format(stored["format"], KEY_FORMAT, "The key")
        with report_corrupt_key():
            stored = _migrate_format_1(stored) if stored["format"] == 1 else stored
            stored = _migrate_format_2(stored) if stored["format"] <= 2 else stored
            tables = {table: dict(stored[table]) for table in _TABLE_ATTRIBUTES}
            self.documents: list[StoredDocument] = list(stored["documents"])  # the edit log of each output file
            self.entities = EntityTable(stored["entities"])
        self.style: str = stored.get("style", PLACEHOLDER)
        self.last_placeholder_number: int = stored.get("last_number", 0)
        # The surnames that are masked in every text: [surname, gender] by `get_feminine_family_key`.
        self.global_surnames: dict[str, list] = tables["followed"]
        # [real surname, *surrogates] by `get_feminine_family_key`, all in the masculine form.
        self.surrogate_surnames: dict[str, list[str]] = tables["surnames"]
        # The real first name or patronymic that each surrogate first replaced.
        self.original_given_names: dict[str, str] = tables["given_names"]
        # 1 for each real name and surrogate surname; for a label of initials, the last number used with it.
        self.reserved_names: dict[str, int] = tables["taken"]
        # The original of each anonymized identifier and Latin-script name.
        self.original_spellings: dict[str, str] = tables["spellings"]
        self.files: dict[str, str] = tables["files"]  # the input's name, by the output's name
        self._edits_by_digest: dict[str, list] = tables["texts"]  # restores a result of the API
        self._people_by_family: dict[str, list] = tables["families"]
        self._people_by_given_name: dict[str, list] = tables["others"]  # those without a surname
        self._families_by_consonants: dict[str, list[str]] = tables["families_by_consonants"]
        self._parsed_groups: dict[tuple[bool, str], list[PersonEntry]] = {}

    def to_dict(self) -> dict[str, Any]:
        """Return the key in the stored format, which is JSON-serializable."""
        for (has_surname, group_name), people in self._parsed_groups.items():
            table = self._people_by_family if has_surname else self._people_by_given_name
            if people or group_name in table:
                table[group_name] = [person.to_dict() for person in people]
        return {
            "format": KEY_FORMAT,
            "style": self.style,
            "last_number": self.last_placeholder_number,
            **{table: getattr(self, attribute) for table, attribute in _TABLE_ATTRIBUTES.items()},
            "entities": self.entities.to_dict(),
            "documents": self.documents,
        }

    def iter_people(self) -> Iterator[PersonEntry]:
        """Yield every person in the key. This parses all of them."""
        stored_groups = [
            *((True, family) for family in self._people_by_family),
            *((False, given_name) for given_name in self._people_by_given_name),
        ]
        for group in dict.fromkeys([*stored_groups, *self._parsed_groups]):
            yield from self._get_group(*group)

    def get_family_members(self, family: str) -> list[PersonEntry]:
        """Return the people whose surname's `get_feminine_family_key` is `family`."""
        return self._get_group(True, family)

    def get_relatives(self, name: Name) -> list[PersonEntry]:
        """Return the people with the surname of `name`, or if it has none, those with only its first name."""
        if name.lastname:
            return self.get_family_members(get_feminine_family_key(name.lastname))
        return self._get_group(False, _get_given_name_group(name))

    def get_similar_families(self, family: str) -> list[str]:
        """Return the stored families with the same consonants as `family`, oldest first, including itself."""
        return self._families_by_consonants.get(get_consonant_key(family), [])

    def add_person(self, person: PersonEntry) -> None:
        """Add `person` to the group of its surname, or of its first name if it has no surname."""
        self.get_relatives(person.name).append(person)
        if person.name.lastname:
            family = get_feminine_family_key(person.name.lastname)
            if family not in (families := self.get_similar_families(family)):
                self._families_by_consonants[get_consonant_key(family)] = [*families, family]

    def rename_person(self, person: PersonEntry, name: Name) -> None:
        """Set the name of `person`. A respelled surname moves the person to its family and keeps the surrogates."""
        old_name, person.name = person.name, name
        if (
            old_name.lastname
            and name.lastname
            and get_feminine_family_key(old_name.lastname) != get_feminine_family_key(name.lastname)
        ):
            relatives = self.get_relatives(old_name)
            relatives[:] = [relative for relative in relatives if relative is not person]
            self.add_person(person)
            if surnames := self.surrogate_surnames.get(get_feminine_family_key(old_name.lastname)):
                self.surrogate_surnames.setdefault(get_feminine_family_key(name.lastname), surnames)

    def add_text(self, anonymized_text: str, edits: list[Edit]) -> None:
        """Store the `edits` that turn `anonymized_text` back into the original."""
        self._edits_by_digest[compute_digest(anonymized_text)] = list(map(list, edits))

    def find_text_edits(self, anonymized_text: str) -> list[Edit] | None:
        """Return the edits that `add_text` stored for `anonymized_text`, or None."""
        edits = self._edits_by_digest.get(compute_digest(anonymized_text))
        with report_corrupt_key():
            return None if edits is None else [Edit(*edit) for edit in edits]

    def _get_group(self, has_surname: bool, group_name: str) -> list[PersonEntry]:
        if (has_surname, group_name) not in self._parsed_groups:
            stored = (self._people_by_family if has_surname else self._people_by_given_name).get(group_name, ())
            self._parsed_groups[has_surname, group_name] = list(map(PersonEntry.from_dict, stored))
        return self._parsed_groups[has_surname, group_name]


def _get_given_name_group(name: Name) -> str:
    """Return the group of a person without a surname. A diminutive is in the group of its full name."""
    given_name = normalize_word(name.firstname or name.nickname or name.patronymic or "")
    return min(get_full_first_names(given_name) - {given_name}, default=given_name)


def _migrate_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Convert a key of format 1, which kept edits by digest, file name and segment index.

    The results of the API had the file name "".
    """
    texts, segments_by_file = {}, defaultdict(list)
    for digest, files in stored["texts"].items():
        for file_name, edits_by_index in files.items():
            for index, edits in edits_by_index.items():
                if file_name:
                    segments_by_file[file_name].append((int(index), [digest, None, *edits]))
                else:
                    texts[digest] = edits
    documents = [
        {"name": file_name, "records": [[segment] for _, segment in sorted(segments, key=itemgetter(0))]}
        for file_name, segments in segments_by_file.items()
    ]
    families = defaultdict(list)
    for family in stored["families"]:
        families[get_consonant_key(family)].append(family)
    return {**stored, "texts": texts, "documents": documents, "families_by_consonants": families}


def _migrate_format_2(stored: dict[str, Any]) -> dict[str, Any]:
    """Convert a key of format 2, which had no entities, and grouped people by a smaller table of diminutives."""
    groups = defaultdict(list)
    for person in chain.from_iterable(stored["others"].values()):
        groups[_get_given_name_group(Name(**person["name"]))].append(person)
    return {**stored, "others": groups, "entities": None}


@contextmanager
def report_corrupt_key() -> Iterator[None]:
    """Convert the errors that a malformed key causes to PersonCorefError."""
    try:
        yield
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise PersonCorefError("The key is damaged: use a copy of it as `anonymize` wrote it.") from error
