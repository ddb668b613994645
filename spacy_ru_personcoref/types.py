"""Mentions, chains, quotes and relations as plain records with character offsets. The stages exchange these."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MentionKind = Literal["name", "noun", "pronoun"]
QuoteKind = Literal["direct", "turn", "reported"]
RelationType = Literal["position", "employer", "spouse", "parent", "sibling", "relative"]
MALE, FEMALE = "male", "female"
NAME_PARTS = FIRST, LAST, PATRONYMIC, NICKNAME = "firstname", "lastname", "patronymic", "nickname"
NUMERAL = "numeral"


class Name(NamedTuple):
    """A parsed person name, in the nominative. Unknown fields are None."""

    firstname: str | None = None
    lastname: str | None = None
    patronymic: str | None = None
    nickname: str | None = None
    gender: str | None = None  # MALE or FEMALE
    numeral: str | None = None  # a regnal number or a generational suffix: «II», «младший»
    surname_first: bool = False  # East Asian order

    @property
    def parts(self) -> tuple[str | None, str | None, str | None, str | None]:
        """The values of the fields in `NAME_PARTS`: first name, last name, patronymic and nickname."""
        return self[:4]

    @property
    def civil_parts(self) -> tuple[str | None, str | None, str | None]:
        """The first name, last name and patronymic."""
        return self[:3]


class NamePart(NamedTuple):
    """The role of one word of a name, and its character offsets relative to the start of the name."""

    part: str  # one of NAME_PARTS, or NUMERAL
    start: int
    end: int


class GivenMention(NamedTuple):
    """A mention that the user has annotated, for a resolver to link."""

    start_char: int
    end_char: int
    head_char: int | None = None  # the offset of the syntactic head, if known


@dataclass(slots=True)
class MentionRecord:
    """A name, noun phrase or pronoun.

    start_char, end_char: The offsets of the mention.
    phrase_start, phrase_end: The offsets of the whole noun phrase, including an honorific or a descriptor.
    name: The parsed name. It is empty for a noun or a pronoun.
    address: The honorific: «господин».
    descriptor: The noun phrase in apposition to the name: «министр финансов».
    renames_previous: True for a nickname or a parenthesized original spelling of the preceding name.
    case: The grammatical case of a name, as an index in `text.lexemes.CASES`.
    parts: The role and offsets of each word of a name.
    """

    start_char: int
    end_char: int
    kind: MentionKind
    phrase_start: int
    phrase_end: int
    name: Name = field(default_factory=Name)
    address: str | None = None
    descriptor: str | None = None
    renames_previous: bool = False
    confidence: float = 1.0
    case: int | None = None
    parts: tuple[NamePart, ...] = ()


@dataclass(slots=True)
class ChainRecord:
    """A coreference chain.

    name: The canonical name of the referent.
    includes: The chains of the members, if the referent is a group.
    """

    mentions: list[MentionRecord]
    name: Name = field(default_factory=Name)
    is_person: bool = True
    includes: list[ChainRecord] = field(default_factory=list, compare=False, repr=False)


@dataclass(slots=True)
class QuoteRecord:
    """Direct or reported speech with its attribution.

    spans: The character offsets of the speech, without the reporting clauses that interrupt it.
    """

    spans: list[tuple[int, int]]
    kind: QuoteKind
    speaker: ChainRecord | None = None
    addressee: ChainRecord | None = None
    confidence: float = 0.0


@dataclass(slots=True)
class RelationRecord:
    """A fact about a named person.

    object: The relative, or None for a position or an employer. For "parent", it is the child.
    value: The position, the organization or the kinship word, in the nominative.
    start_char, end_char: The offsets of the evidence.
    """

    type: RelationType
    subject: ChainRecord
    object: ChainRecord | None
    value: str
    start_char: int
    end_char: int
    confidence: float


class Detection(NamedTuple):
    """Token-level output of name detection. The anonymizer uses it to mask tokens at a lower threshold."""

    probabilities: list[tuple[int, float]]  # a candidate token's start offset, and P(it is part of a name)
    blocked_spans: list[tuple[int, int]]  # character offsets of stop words and of matches of non-name patterns


@dataclass(slots=True)
class Annotations:
    """All annotations that the components have produced for one text."""

    chains: list[ChainRecord] = field(default_factory=list)
    unlinked_names: list[MentionRecord] = field(default_factory=list)  # names that are in no chain
    quotes: list[QuoteRecord] = field(default_factory=list)
    has_component_names: bool = False  # `person_mentions` has run, so `person_coref` must not detect names again
    detection: Detection | None = None  # None if the text has no candidates, or was stored before format 3
    relations: list[RelationRecord] = field(default_factory=list)
    # The character offsets of the text whose quotes and relations are extracted when they are first read.
    deferred_spans: list[tuple[int, int]] = field(default_factory=list)

    def get_names(self) -> list[MentionRecord]:
        """Return the linked and unlinked name mentions, in text order."""
        linked = [mention for chain in self.chains for mention in chain.mentions if mention.kind == "name"]
        return sorted(linked + self.unlinked_names, key=lambda mention: mention.start_char)
