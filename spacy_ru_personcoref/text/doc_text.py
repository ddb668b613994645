"""Convert between a spaCy Doc and character offsets."""

from typing import cast

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc, Span

_SPACES = ("", " ")


def get_doc_text(doc: Doc) -> str:
    """Return `doc.text`, several times faster than that property, which builds a Token for each token."""
    orths, has_spaces = doc.to_array([ORTH, SPACY]).T.tolist()
    strings = doc.vocab.strings
    forms = {orth: strings[orth] for orth in set(orths)}
    segments = [""] * (2 * len(orths))
    segments[::2], segments[1::2] = map(forms.__getitem__, orths), map(_SPACES.__getitem__, has_spaces)
    return "".join(segments)


def get_char_span(doc: Doc, start_char: int, end_char: int, label: str = "", kb_id: str = "") -> Span:
    """Return the smallest Span that covers the character range, with the given label and knowledge base id."""
    return cast(Span, doc.char_span(start_char, end_char, label=label, kb_id=kb_id, alignment_mode="expand"))
