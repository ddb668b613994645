"""Find the occurrences of the values that the user added to a plan, in any grammatical case."""

from collections.abc import Collection, Container, Iterator, Sequence

from ...morphology.name_formatting import format_full_name
from ...names.detection.gazetteer import Gazetteer
from ...names.matching.similarity import are_names_compatible
from ...names.parsing.parser import parse_names_in_spans
from ...text.analysis import AnalyzedText
from ...text.normalization import is_cyrillic
from ...types import LAST, NAME_PARTS, MentionRecord
from ..labels import make_entity
from ..mention_spans import build_mention_spans
from ..propagation import Propagator
from ..recognizers.entity import PERSON, EntitySpan
from ..spans import NameSpan, PartSpan, Subject
from ..value_index import ValueIndex, compute_signature, is_short_number
from .proposal import PlanEntry

type Match = tuple[PlanEntry, NameSpan | EntitySpan]


class AddedValueSearch:
    """Searches the texts of a collection for a fixed list of entries."""

    def __init__(self, entries: Sequence[PlanEntry]) -> None:
        self._people = {Subject(entry.name): entry for entry in entries if entry.label == PERSON}
        self._full_names = {
            subject: Gazetteer([entry.value, format_full_name(entry.name) or ""])
            for subject, entry in self._people.items()
        }
        self._surnames = {subject: Gazetteer([subject.name.lastname or ""]) for subject in self._people}
        values = [entry for entry in entries if entry.label != PERSON]
        self._values_by_signature: dict[str, list[PlanEntry]] = {}
        for entry in values:
            self._values_by_signature.setdefault(compute_signature(entry.value), []).append(entry)
        self._value_index = ValueIndex(self._values_by_signature)
        self._phrases = {entry: Gazetteer([entry.value]) for entry in values if is_cyrillic(entry.value)}

    def find_matches(self, tokens: AnalyzedText, masked: list[NameSpan], kept: list[NameSpan]) -> list[Match]:
        """Return each occurrence in a text with its entry. They may overlap each other and `masked`.

        masked, kept: The names that are replaced, and those that are left unchanged. A part of an added name is not
            searched for in `masked`, nor in the kept name of another person.
        """
        reserved = [*masked, *(span for span in kept if self._is_another_person(span.subject))]
        blocked = {index for span in reserved for index in tokens.get_token_range(span.start, span.end)}
        names = self._find_names(tokens, blocked) if self._people else []
        return [*self._find_values(tokens), *((self._people[span.subject], span) for span in names)]

    def _is_another_person(self, subject: Subject) -> bool:
        """A lone word never is: its row may have been deleted because its nominative was wrong."""
        name = subject.name
        return bool(name.firstname and name.lastname) and not any(
            are_names_compatible(name, added.name) for added in self._people
        )

    def _find_values(self, tokens: AnalyzedText) -> Iterator[Match]:
        text = tokens.text
        for start, end, signature in self._value_index.find_matches(text):
            for entry in self._values_by_signature[signature]:
                if not is_short_number(signature) or text[start:end] in entry.value:
                    yield entry, make_entity(text, start, end, entry.label)
        for entry, gazetteer in self._phrases.items():
            for token_range in gazetteer.find_matches(tokens):
                yield entry, make_entity(text, *tokens.get_char_offsets(token_range), entry.label)

    def _find_names(self, tokens: AnalyzedText, blocked: set[int]) -> list[NameSpan]:
        """Return the whole names, what propagation finds, and the capitalized surnames that it took for homonyms."""
        spans = [
            span
            for subject, gazetteer in self._full_names.items()
            for span in _find_phrases(tokens, gazetteer, subject, ())
        ]
        seeds = list(map(_make_seed, self._people))
        propagator = Propagator(tokens, [*seeds, *spans], blocked)
        propagator.propagate_masked_names()
        propagator.mask_identifiers()
        spans = [span for span in propagator.spans[len(seeds) :] if span.subject in self._people]
        covered = blocked.union(*(tokens.get_token_range(span.start, span.end) for span in spans))
        for subject, gazetteer in self._surnames.items():
            spans += _find_phrases(tokens, gazetteer, subject, covered)
        return spans


def find_unmatched_entries(entries: Collection[PlanEntry]) -> list[PlanEntry]:
    """Return the `entries` that were not found. A first name is not enough, because the surname may be misspelled."""
    found_surnames = {
        entry.name.lastname
        for entry in entries
        for _, span in entry.occurrences
        if isinstance(span, NameSpan) and (len(span.parts) > 1 or span.parts[0].part == LAST)
    }
    return [
        entry
        for entry in entries
        if (entry.name.lastname not in found_surnames if entry.name.lastname else not entry.occurrences)
    ]


def _make_seed(subject: Subject) -> NameSpan:
    """Return an empty span with the parts of the name of `subject`, from which `Propagator` learns the name."""
    lemmas = zip(NAME_PARTS, subject.name.parts, strict=True)
    return NameSpan(subject, tuple(PartSpan(0, 0, part, lemma) for part, lemma in lemmas if lemma))


def _find_phrases(
    tokens: AnalyzedText, gazetteer: Gazetteer, subject: Subject, excluded_indexes: Container[int]
) -> Iterator[NameSpan]:
    """Yield a span of `subject` for each match of `gazetteer`. Unless it parses into parts, it is a single part."""
    for token_range in gazetteer.find_matches(tokens):
        if token_range.start in excluded_indexes:
            continue
        start, end = tokens.get_char_offsets(token_range)
        mentions = parse_names_in_spans(tokens, [token_range]) if len(token_range) > 1 else []
        if [(mention.start_char, mention.end_char) for mention in mentions] != [(start, end)]:
            mentions = [MentionRecord(start, end, "name", start, end, subject.name)]
        yield from build_mention_spans(tokens, mentions, {id(mentions[0]): subject}, {})
