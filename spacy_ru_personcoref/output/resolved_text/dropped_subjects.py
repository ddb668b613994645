"""Restore the subject that a sentence shares with the one before it: «Павел вошёл. Осмотрел станок.»."""

from collections.abc import Iterator

from ...results import Chains
from ...syntax.agreement import get_subject_gender
from ...syntax.clauses import align_names
from ...syntax.pro_drop import find_null_subjects
from ...text.edits import Edit
from ...text.lexemes import NOM
from ...text.ranges import RangeSet
from ...text.tokens import Tokens
from .name_insertion import format_names


def find_subject_insertions(
    tokens: Tokens, chains: Chains, min_confidence: float, chars: range
) -> Iterator[tuple[int, Edit]]:
    """Yield a chain's index and an edit for each null subject of the narration that is a named person.

    min_confidence: The lowest confidence of the last overt subject.
    chars: The characters in which to insert names.
    """
    chain_by_offset = {
        offset: chain
        for chain in chains
        if chain.name
        for mention in chain.record.mentions
        if mention.kind == "name" or mention.confidence >= min_confidence
        for offset in (mention.start_char, mention.end_char)
    }
    speech = RangeSet(span for quote in chains.quotes if quote.kind != "reported" for span in quote.record.spans)
    names = align_names(tokens, [mention.record for mention in chains.get_names()])
    for verb, antecedent in find_null_subjects(tokens, names):
        chain = chain_by_offset.get(tokens.starts[antecedent]) or chain_by_offset.get(tokens.ends[antecedent])
        index = verb - (tokens.get_norm(verb - 1) == "не")
        start, end = tokens.starts[index], tokens.ends[index]
        is_narration = not speech.overlaps(start, end) and not speech.overlaps(
            *tokens.get_char_offsets(range(antecedent, antecedent + 1))
        )
        if (
            chain
            and start in chars
            and is_narration
            and get_subject_gender(tokens.get_lexeme(verb).tag) in (None, chain.gender)
        ):
            word = tokens.text[start:end]
            yield chain.index, Edit(start, end, f"{format_names([chain.record.name], NOM)} {word[0].lower()}{word[1:]}")
