"""Format the chains, quotes and relations of one text as a terminal table or as CSV rows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..results import Chain, Chains
from ..types import NAME_PARTS
from .escaping import JsonCell, escape_control_characters
from .text_table import align_columns, truncate_cell

CHAIN_COLUMNS = ("source", "name", *NAME_PARTS, "gender", "descriptors", "mention_count", "mentions", "fields")
QUOTE_COLUMNS = ("source", "speaker", "addressee", "kind", "confidence", "text", "start_char", "end_char", "fields")
RELATION_COLUMNS = (
    *("source", "subject", "type", "value", "object"),
    *("confidence", "evidence", "start_char", "end_char", "fields"),
)
_MAX_LISTED_VALUES = 5


def format_chain_table(chains: Chains, title: str) -> str:
    """Return a terminal table with a line for each of `chains`, under `title`."""
    rows = [["name", "gender", "described as", "mentions"]]
    for chain in chains:
        descriptors = truncate_cell(_join_first_values(chain.descriptors))
        mentions = f"{len(chain)}: {_join_first_values(_get_spellings(chain))}"
        rows.append(
            [
                escape_control_characters(cell)
                for cell in (format_chain_label(chain), chain.gender or "", descriptors, mentions)
            ]
        )
    lines = [f"  {line}" for line in (align_columns(rows) if chains else ["no people"])]
    return "\n".join([escape_control_characters(" ".join(title.splitlines())), *lines, "", ""])


def iter_chain_rows(chains: Chains, source: str, fields: str) -> Iterator[list[str]]:
    """Yield the cells for `CHAIN_COLUMNS` of each chain that is a person. `fields` is the record's metadata as JSON."""
    for chain in chains:
        if chain.is_person:
            yield [
                source,
                format_chain_label(chain) if chain.includes else chain.name or "",
                *(getattr(chain, attribute) or "" for attribute in (*NAME_PARTS, "gender")),
                " | ".join(chain.descriptors),
                str(len(chain)),
                " | ".join(_get_spellings(chain)),
                JsonCell(fields),
            ]


def iter_quote_rows(chains: Chains, source: str, fields: str) -> Iterator[list[str]]:
    """Yield the cells for `QUOTE_COLUMNS` of each quote. `fields` is the record's metadata as JSON."""
    for quote in chains.quotes:
        yield [
            source,
            *("" if chain is None else format_chain_label(chain) for chain in (quote.speaker, quote.addressee)),
            quote.kind,
            f"{quote.confidence:g}",
            " ".join(quote.text.split()),
            str(quote.start_char),
            str(quote.end_char),
            JsonCell(fields),
        ]


def iter_relation_rows(chains: Chains, source: str, fields: str) -> Iterator[list[str]]:
    """Yield the cells for `RELATION_COLUMNS` of each relation. `fields` is the record's metadata as JSON."""
    for relation in chains.relations:
        yield [
            source,
            format_chain_label(relation.subject),
            relation.type,
            relation.value,
            "" if relation.object is None else format_chain_label(relation.object),
            f"{relation.confidence:g}",
            " ".join(relation.text.split()),
            str(relation.start_char),
            str(relation.end_char),
            JsonCell(fields),
        ]


def format_chain_label(chain: Chain) -> str:
    """Return the name of `chain`, or else its main mention in parentheses, with the members of a plural chain."""
    if chain.name:
        return chain.name
    main_text = _get_spellings(chain)[0] if chain.main.kind == "pronoun" else " ".join(chain.main.text.split())
    members = ", ".join(member.name or member.main.text for member in chain.includes)
    return f"({main_text}: {members})" if members else f"({main_text})"


def _get_spellings(chain: Chain) -> list[str]:
    """Return the distinct texts of the mentions of `chain`, the most frequent first."""
    counts = Counter(" ".join(mention.text.split()) for mention in chain)
    return [text for text, _ in counts.most_common()]


def _join_first_values(values: Sequence[str]) -> str:
    return ", ".join([*values[:_MAX_LISTED_VALUES], "…"] if len(values) > _MAX_LISTED_VALUES else values)
