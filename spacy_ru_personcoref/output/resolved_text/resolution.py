"""Select the mentions to replace, and apply their edits."""

from collections.abc import Iterator
from typing import NamedTuple

from ...results import Chains
from ...text.edits import Edit, Replacement, apply_edits, remove_overlaps
from ...text.tokens import Tokens
from ...types import ChainRecord, MentionRecord
from .dropped_subjects import find_subject_insertions
from .nouns import find_noun_edits
from .plurals import find_coordinated_names
from .pronouns import find_pronoun_edits

MIN_CONFIDENCE = 0.7


class ResolutionOptions(NamedTuple):
    """The arguments of the package's `resolve_text`."""

    min_confidence: float = MIN_CONFIDENCE
    speakers: bool = False
    nouns: bool = False
    subjects: bool = False


class Resolved(NamedTuple):
    """A text with its pronouns replaced, and each replacement with its offsets in the original text."""

    text: str
    replacements: list[Replacement]


def resolve_text(
    chains: Chains, tokens: Tokens, options: ResolutionOptions | None = None, offsets: tuple[int, int] | None = None
) -> Resolved:
    """Return the resolved text of a Doc's `chains` and `tokens`.

    offsets: Resolve only these characters. A replacement that would cross their boundary is not made.
    """
    offsets = offsets or (0, len(chains.text))
    replacements = find_replacements(chains, tokens, options or ResolutionOptions(), offsets)
    return Resolved(apply_replacements(chains.text, replacements, offsets), replacements)


def find_replacements(
    chains: Chains, tokens: Tokens, options: ResolutionOptions, offsets: tuple[int, int]
) -> list[Replacement]:
    """Return the disjoint replacements that lie within the characters `offsets`, in text order."""
    start_char, end_char = offsets
    candidates = [
        Replacement(start, end, chains.text[start:end], new_text, chain_index)
        for chain_index, (start, end, new_text) in _iter_edits(chains, tokens, options, range(*offsets))
        if start_char <= start and end <= end_char
    ]
    candidates.sort(key=lambda replacement: (replacement.start_char, -replacement.end_char))
    return remove_overlaps(candidates, lambda replacement: (replacement.start_char, replacement.end_char))


def apply_replacements(text: str, replacements: list[Replacement], offsets: tuple[int, int]) -> str:
    """Return the characters `offsets` of `text` with `replacements`, which must lie within them."""
    start_char, end_char = offsets
    edits = [Edit(start - start_char, end - start_char, new_text) for start, end, _, new_text, _ in replacements]
    return apply_edits(text[start_char:end_char], edits)


def _iter_edits(chains: Chains, tokens: Tokens, options: ResolutionOptions, chars: range) -> Iterator[tuple[int, Edit]]:
    """Yield a chain's index with each of its edits."""
    for chain in chains:
        for mention in chain.record.mentions if chain.name or chain.record.includes else ():
            if mention.start_char in chars and mention.confidence >= options.min_confidence:
                yield from ((chain.index, edit) for edit in _find_mention_edits(tokens, chain.record, mention, options))
    if options.subjects:
        yield from find_subject_insertions(tokens, chains, options.min_confidence, chars)


def _find_mention_edits(
    tokens: Tokens, chain: ChainRecord, mention: MentionRecord, options: ResolutionOptions
) -> Iterator[Edit]:
    if mention.kind == "pronoun":
        if names := find_coordinated_names(tokens.text, chain, mention) if chain.includes else [chain.name]:
            yield from find_pronoun_edits(tokens, mention, names, speakers=options.speakers)
    elif mention.kind == "noun" and options.nouns and not chain.includes:
        yield from find_noun_edits(tokens, mention, chain)
