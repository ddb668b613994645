"""Person name recognition, coreference resolution and speaker attribution for Russian, as spaCy components.

Every spaCy pipeline imports this package through its entry point, so the functions here import lazily.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .errors import UnknownLabelWarning

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

    from .anonymization.result import Anonymized
    from .output.chunks import Chunk
    from .output.resolved_text import Resolved
    from .registry import People

__all__ = [
    "People",
    "UnknownLabelWarning",
    "anonymize",
    "deanonymize",
    "deanonymize_stream",
    "register_extensions",
    "render",
    "resolve_text",
    "split_chunks",
]


def __getattr__(name: str) -> Any:
    if name == "People":
        from .registry import People

        return People
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def render(doc: "Doc", title: str = "") -> str:
    """Render the text and its people as a self-contained HTML page, which a notebook displays.

    doc (Doc): A processed Doc.
    title (str): The title of the page.
    RETURNS (str): The HTML.
    """
    from .output.html.report import render_report
    from .pipeline.storage.doc_storage import read_chains

    return render_report(read_chains(doc), title)


def resolve_text(
    doc: "Doc | Span",
    min_confidence: float | None = None,
    *,
    speakers: bool = False,
    nouns: bool = False,
    subjects: bool = False,
) -> "Resolved":
    """Replace the pronouns of named people by their names.

    doc (Doc | Span): A processed Doc, or a Span of one. A Span is resolved with the chains of its whole Doc.
    min_confidence (float | None): The lowest confidence of a pronoun to replace; 0.7 by default.
    speakers (bool): Also replace «я», «ты» and «вы», and put their verbs in the third person.
    nouns (bool): Also replace a noun phrase such as «новый директор».
    subjects (bool): Also restore the dropped subject of a sentence such as «Осмотрел станок.».
    RETURNS (Resolved): The `text`, and the `replacements` with their character offsets in the Doc.
    """
    from spacy.tokens import Span

    from .output import resolved_text
    from .pipeline.analysis_cache import get_analyzed_text
    from .pipeline.storage.doc_storage import read_chains

    threshold = resolved_text.MIN_CONFIDENCE if min_confidence is None else min_confidence
    doc, offsets = (doc.doc, (doc.start_char, doc.end_char)) if isinstance(doc, Span) else (doc, None)
    options = resolved_text.ResolutionOptions(threshold, speakers, nouns, subjects)
    return resolved_text.resolve_text(read_chains(doc), get_analyzed_text(doc), options, offsets)


def split_chunks(
    doc: "Doc", max_chars: int, overlap: int = 0, *, speakers: bool = False, nouns: bool = False, subjects: bool = False
) -> "list[Chunk]":
    """Resolve the whole text, and cut it at paragraphs and sentences into chunks that name their people.

    doc (Doc): A processed Doc.
    max_chars (int): The greatest length of a chunk's text. A longer sentence is cut between words.
    overlap (int): A chunk repeats the whole sentences in this many last characters of the previous one.
    speakers, nouns, subjects (bool): As for `resolve_text`.
    RETURNS (list[Chunk]): Each has the resolved `text`, `start_char` and `end_char` in the Doc, and `people`.
    """
    from .output import chunks
    from .output.resolved_text import ResolutionOptions
    from .pipeline.analysis_cache import get_analyzed_text
    from .pipeline.storage.doc_storage import read_chains

    options = ResolutionOptions(speakers=speakers, nouns=nouns, subjects=subjects)
    return chunks.split_chunks(read_chains(doc), get_analyzed_text(doc), max_chars, overlap, options)


def anonymize(
    doc: "Doc",
    style: str | None = None,
    *,
    key: dict[str, Any] | None = None,
    keep: Iterable[str] = (),
    seed: int | None = None,
    entities: Iterable[str] | None = None,
    spans: "Iterable[tuple[int, int, str] | Span] | None" = None,
) -> "Anonymized":
    """Pseudonymize the names, contacts, addresses, birth dates and document numbers in a text.

    doc (Doc): A processed Doc.
    style (str | None): "placeholder", "initials" or "fake". The default is the key's style, or "placeholder".
    key (dict | None): The key of earlier texts, so that a person or a value keeps one replacement across them.
    keep (Iterable[str]): What to leave as it is: names of people, or values such as a company's phone number.
    seed (int | None): The random seed for fake values.
    entities (Iterable[str] | None): The labels to hide, such as "PERSON" or "PHONE". The default is all of them.
    spans (Iterable | None): More to hide: Spans of `doc`, or tuples `(start_char, end_char, label)` with any label.
    RETURNS (Anonymized): The `text`, the `replacements`, and the `key` that restores the text.
    """
    from .anonymization import anonymizer
    from .pipeline.analysis_cache import get_analyzed_text
    from .pipeline.storage.doc_storage import read_annotations

    return anonymizer.anonymize(get_analyzed_text(doc), read_annotations(doc), style, key, keep, seed, entities, spans)


def deanonymize(text: str, key: dict[str, Any]) -> str:
    """Restore the real names and values.

    text (str): What `anonymize` returned, or a new text that uses its labels or fake values.
    key (dict): The key that `anonymize` returned.
    RETURNS (str): The text with the real values.
    """
    from .anonymization import deanonymizer

    return deanonymizer.deanonymize(text, key)


def deanonymize_stream(chunks: Iterable[str], key: dict[str, Any]) -> Iterator[str]:
    """Restore the real names and values in a text that arrives in chunks, such as a language model's answer.

    chunks (Iterable[str]): The parts of a new text. A label or a fake value may be split across them.
    key (dict): The key that `anonymize` returned.
    YIELDS (str): The restored text, as soon as the words that decide each name's case have arrived.
    """
    from .anonymization import deanonymizer

    return deanonymizer.deanonymize_stream(chunks, key)


def register_extensions() -> None:
    """Register the `Doc._` attributes. Only a program that reads saved Docs without a pipeline must call this."""
    from .pipeline import extensions

    extensions.register_extensions()
