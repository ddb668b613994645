"""Extract the document entities, one for each named person of a text, from the text's `to_dict()`."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..data import check_format, load_word_set
from ..errors import PersonCorefError
from ..morphology.name_formatting import format_full_name
from ..results.chains import JSON_FORMAT
from ..text.normalization import encode_utf8
from ..types import FEMALE, MALE, NAME_PARTS, Name

_JsonObject = Mapping[str, Any]
_OUTLIER_RATIO = 10  # a name this many times rarer than the chain's name mentions may be a wrong link
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_MIN_POSITION_CONFIDENCE = 0.6  # one wrong position can split a person in two
_NUMERAL = re.compile(f"(?:(?<= )[IVXL]+|(?<=[ -])(?:{'|'.join(sorted(load_word_set('generational_suffixes')))}))$")


class DocumentEntity(NamedTuple):
    """One named person's chain in one text."""

    source: str  # the text's id
    chain_index: int  # the chain's index in the text
    name: Name
    alternate_names: tuple[str, ...]  # the person's other surnames and nicknames in the text
    positions: tuple[str, ...]  # those that are certain enough to tell namesakes apart
    ambiguous_form: str | None  # the name as written, if nothing in the text confirms its case and gender
    mention_count: int
    details: bytes  # EntityDetails as JSON: most of the size, and needed only for output

    @property
    def chain_id(self) -> tuple[str, int]:
        """The source and the chain's index, which identify the entity in a collection."""
        return self.source, self.chain_index


class StoredRelation(NamedTuple):
    """A relation of a `to_dict()`. Its subject and object are chain indexes."""

    type: str
    subject: int
    object: int | None
    value: str
    start_char: int
    end_char: int
    confidence: float


class EntityDetails(NamedTuple):
    spellings: dict[str, int]  # the number of mentions with each
    mentions: list[tuple[int, int, str, str]]  # start_char, end_char, kind, text
    quotes: list[tuple[int, int, str, str, int | None]]  # the same, and the index of the addressee's chain
    relations: Sequence[StoredRelation] = ()  # since format 3 of the store


def encode_compact_json(value: Any) -> bytes:
    """Return `value` as compact JSON in UTF-8."""
    return encode_utf8(_ENCODER.encode(value))


def decode_entity_details(entity: DocumentEntity) -> EntityDetails:
    """Return the spellings, mentions, quotes and relations of `entity`."""
    return EntityDetails(*json.loads(entity.details.decode()))


def get_chain_dicts(result: Any) -> Sequence[_JsonObject]:
    """Return the chains, as dicts, of a processed Doc, of its `to_dict()`, or of a cell of Spark's column."""
    chains = getattr(getattr(result, "_", None), "coref_chains", result)
    if hasattr(chains, "to_dict"):
        chains = chains.to_dict()
    if isinstance(chains, Mapping) and isinstance(chains.get("format", JSON_FORMAT), int):
        check_format(chains.get("format", JSON_FORMAT), JSON_FORMAT, "The result")
        chains = chains.get("chains")
    if not isinstance(chains, list):
        raise PersonCorefError(
            "Expected a Doc that person_coref has processed, or its doc._.coref_chains.to_dict(), "
            f"but got a {type(result).__name__} with no chains."
        )
    return [chain.asDict(recursive=True) if hasattr(chain, "asDict") else chain for chain in chains]


def extract_document_entities(chains: Iterable[_JsonObject], source: str) -> list[DocumentEntity]:
    """Return an entity for each named person in `chains`, the chains of the text `source`.

    A field may be absent: Spark omits nulls, and earlier releases had no positions, quotes or relations.
    Raise PersonCorefError if a chain is malformed.
    """
    try:
        named = [(index, chain) for index, chain in enumerate(chains) if _is_named_person(chain)]
        return [_build_entity(source, index, chain) for index, chain in named]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise PersonCorefError(f"the result is damaged: {type(error).__name__}: {error}") from error


def _is_named_person(chain: _JsonObject) -> bool:
    if not chain["mentions"]:
        raise ValueError("a chain has no mentions")
    return bool(chain.get("is_person", True) and chain.get("name") and any(map(chain.get, NAME_PARTS)))


def _build_entity(source: str, default_index: int, chain: _JsonObject) -> DocumentEntity:
    name = _restore_name(_validate_string(chain["name"]), *map(chain.get, (*NAME_PARTS, "gender")))
    mentions = chain["mentions"]
    part_counts = Counter(tuple(map(mention.get, NAME_PARTS)) for mention in mentions if mention["kind"] == "name")
    spellings: Counter[str] = Counter()
    for parts, count in part_counts.items():
        spellings[_format_spelling(parts, name)] += count
    alternate_names = _find_alternate_names(part_counts, name)
    quotes = [
        (*_parse_span(quote), _parse_optional_index(quote.get("addressee"))) for quote in chain.get("quotes") or ()
    ]
    relations = parse_relations(chain)
    details = EntityDetails(spellings or {chain["name"]: 1}, list(map(_parse_span, mentions)), quotes, relations)
    uncertain_values = {relation.value for relation in relations if relation.confidence < _MIN_POSITION_CONFIDENCE}
    positions = tuple(
        position for position in map(_validate_string, chain.get("positions") or ()) if position not in uncertain_values
    )
    index = _validate_index(chain.get("index", default_index))
    ambiguous_form = None if quotes else _find_ambiguous_form(mentions)
    return DocumentEntity(
        source, index, name, alternate_names, positions, ambiguous_form, len(mentions), encode_compact_json(details)
    )


def _find_alternate_names(part_counts: Counter[tuple[Any, ...]], name: Name) -> tuple[str, ...]:
    """Return the frequent surnames and nicknames other than the surname of `name`, sorted."""
    total = part_counts.total()
    frequent = [parts for parts, count in part_counts.items() if count * _OUTLIER_RATIO >= total]
    words = {_validate_string(word) for _, last, _, nickname in frequent for word in (last, nickname) if word}
    alternate_names = words - {name.lastname}
    if name.patronymic and not name.lastname:  # it may be a surname: «Яцек Чапутович», and a bare «Чапутович»
        alternate_names.add(name.patronymic)
    return tuple(sorted(alternate_names))


@lru_cache(maxsize=20_000)
def _restore_name(full_name: str, *fields: Any) -> Name:
    """Build a Name from the JSON fields. The numeral and the word order have no field, and come from `full_name`."""
    first, last, patronymic, nickname, gender = (_validate_string(field) if field else None for field in fields)
    if gender not in (MALE, FEMALE, None):
        raise ValueError(f"{gender!r} is not a gender: expected {MALE!r} or {FEMALE!r}")
    numeral = _NUMERAL.search(full_name)
    surname_first = bool(first and last and first != last and full_name == f"{last} {first}")
    return Name(first, last, patronymic, nickname, gender, numeral.group() if numeral else None, surname_first)


@lru_cache(maxsize=20_000)
def _format_spelling(parts: tuple[Any, ...], chain_name: Name) -> str:
    """Return a mention's name `parts` in the nominative, with the gender and the word order of `chain_name`."""
    if parts == chain_name.parts or not any(parts):
        return format_full_name(chain_name) or ""
    first, last, patronymic, nickname = parts
    surname_first = chain_name.surname_first and bool(last)
    return (
        format_full_name(Name(first, last, patronymic, nickname, chain_name.gender, surname_first=surname_first)) or ""
    )


def _find_ambiguous_form(mentions: Sequence[_JsonObject]) -> str | None:
    """Return the only form of the name, unless a second form, a pronoun or a title shows its case and gender."""
    form = mentions[0]["text"]
    is_ambiguous = all(
        mention["text"] == form and not mention.get("descriptor") and not mention.get("address") for mention in mentions
    )
    return form if is_ambiguous else None


def _parse_span(span: _JsonObject) -> tuple[int, int, str, str]:
    start_char, end_char = _validate_index(span["start_char"]), _validate_index(span["end_char"])
    return start_char, end_char, _validate_string(span["kind"]), _validate_string(span["text"])


def parse_relations(chain: _JsonObject) -> list[StoredRelation]:
    """Return the relations of a chain of `to_dict()`. Raise KeyError, TypeError or ValueError if one is malformed."""
    return [
        StoredRelation(
            _validate_string(relation["type"]),
            _validate_index(relation["subject"]),
            _parse_optional_index(relation.get("object")),
            _validate_string(relation["value"]),
            _validate_index(relation["start_char"]),
            _validate_index(relation["end_char"]),
            float(relation["confidence"]),
        )
        for relation in chain.get("relations") or ()
    ]


def _parse_optional_index(value: Any) -> int | None:
    return None if value is None else _validate_index(value)


def _validate_string(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} is not a string")
    return value


def _validate_index(value: Any) -> int:
    if not isinstance(value, int) or not 0 <= value < 2**63:
        raise TypeError(f"{value!r:.40} is not an offset or an index")
    return value
