"""The two sides of a comparison: the features of one document entity, and the accumulated profile of a person."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..names.matching.normalized_name import NormalizedName
from .document_entities import DocumentEntity
from .occupations import Occupation
from .watch_list_entry import WatchListEntry

# Enough to identify a person. A larger set of lemmas would overlap with anyone's occupation.
_MAX_OCCUPATION_SIZE = 200


class EntityFeatures(NamedTuple):
    """A document entity with the features by which it is compared."""

    entity: DocumentEntity
    name: NormalizedName
    occupation: Occupation
    cooccurring_surnames: tuple[str, ...]  # the phonetic keys of the other surnames in the text


@dataclass(slots=True, eq=False)
class Profile:
    """The document entities linked to one person so far, and the union of their features."""

    name: NormalizedName  # the fullest name
    index: int  # in order of creation, which breaks ties
    watch_list_entry: WatchListEntry | None = None
    variants: tuple[NormalizedName, ...] = ()  # other full names, including the watch-list's aliases
    alternate_name_keys: tuple[str, ...] = ()  # the phonetic keys of other surnames and nicknames
    occupation: Occupation = field(default_factory=Occupation)
    document_entities: list[DocumentEntity] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    cooccurring_surnames: set[str] = field(default_factory=set)

    def add_entity(self, features: EntityFeatures) -> None:
        """Link the entity of `features` to this person."""
        self.document_entities.append(features.entity)
        self.sources.add(features.entity.source)
        self.cooccurring_surnames.update(features.cooccurring_surnames)
        if features.entity.positions and sum(map(len, self.occupation)) < _MAX_OCCUPATION_SIZE:
            self.occupation = self.occupation.union(features.occupation)
        if self.name.gender is None and features.name.gender:
            self.name = self.name._replace(gender=features.name.gender)
