"""Extract the relations of a text's named people."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from typing import cast

from ..data import load_word_labels, load_word_set, read_model
from ..ml.quantization import dequantize_arrays
from ..morphology.kinship import CHILD, get_kinship_label, get_kinship_noun
from ..morphology.person_nouns import get_honorific_lemma
from ..text.lexemes import MAX_WORD_LENGTH
from ..text.morph_analyzer import get_morph_analyzer
from ..text.tokens import QUOTES, Tokens
from ..types import ChainRecord, RelationRecord, RelationType
from .anchors import MIN_PROBABILITY, Anchor, Argument, find_anchors
from .deduplication import remove_duplicates
from .mentions import split_windows
from .network import RELATION_MODEL, RelationNetwork, Role
from .values import format_kinship_term, format_organization, format_position


@cache
def load_bundled_network() -> RelationNetwork:
    """Return the shared network with the bundled weights."""
    return RelationNetwork(dequantize_arrays(read_model(RELATION_MODEL)))


def extract_relations(
    tokens: Tokens, chains: Sequence[ChainRecord], span: range | None = None, network: RelationNetwork | None = None
) -> list[RelationRecord]:
    """Return the relations of the named people among `chains`, in text order, each once.

    span: The tokens to read. The default is the whole text.
    network: The classifier. The default is the bundled one.
    """
    network = network or load_bundled_network()
    relations = remove_duplicates(
        relation
        for window in split_windows(tokens, chains, range(len(tokens)) if span is None else span)
        for anchor in _trim_nested_organizations(tokens, find_anchors(network, tokens, chains, window))
        for relation in (*_build_job_relations(tokens, anchor), *_build_kinship_relations(tokens, anchor))
        if relation.confidence >= MIN_PROBABILITY
    )
    for relation in relations:
        relation.confidence = round(network.calibrate_probability(relation.confidence), 3)
    return relations


def _trim_nested_organizations(tokens: Tokens, anchors: Iterable[Anchor]) -> Iterator[Anchor]:
    """End an organization inside another before its preposition: «Думы» in «комитет Думы по труду»."""
    outer_stop = 0
    for index, phrase, arguments in anchors:
        if arguments[Role.EMPLOYER]:
            if index < outer_stop:
                prepositions = (end for end in range(index + 1, phrase.stop) if "PREP" in tokens.get_lexeme(end).tag)
                phrase = range(phrase.start, next(prepositions, phrase.stop))
            outer_stop = max(outer_stop, phrase.stop)
        yield Anchor(index, phrase, arguments)


def _build_job_relations(tokens: Tokens, anchor: Anchor) -> Iterator[RelationRecord]:
    index, phrase, arguments = anchor
    if arguments[Role.POSITION] and not _is_form_of_address(tokens.norms[index]):
        value = format_position(tokens, phrase, index)
        yield from (_build_relation(tokens, "position", value, phrase, person) for person in arguments[Role.POSITION])
    if arguments[Role.EMPLOYER] and (len(phrase) > 1 or not tokens.forms[index].islower()):  # not a bare «завод»
        value = format_organization(tokens, phrase, index)
        yield from (_build_relation(tokens, "employer", value, phrase, person) for person in arguments[Role.EMPLOYER])


def _is_form_of_address(norm: str) -> bool:
    """Return True for «князь», «г-н» and other nouns that NEREL may label as professions, but that are none."""
    honorific = get_honorific_lemma(norm)
    lemmas = {honorific, *get_morph_analyzer().normal_forms(norm[:MAX_WORD_LENGTH])}  # «графу»: «граф» and «графа»
    return honorific in load_word_set("not_jobs") or not lemmas.isdisjoint(load_word_set("hereditary_titles"))


def _build_kinship_relations(tokens: Tokens, anchor: Anchor) -> Iterator[RelationRecord]:
    index, referents = anchor.token_index, anchor.arguments[Role.REFERENT]
    word, modifier = range(index, index + 1), tokens.get_lexeme(index - 1).lemma
    label = get_kinship_label(tokens.norms[index]) or ""
    label = "relative" if load_word_labels("kinship_modifiers").get(modifier) == "relative" else label
    for referent, possessor in product(referents, anchor.arguments[Role.POSSESSOR]):
        if referent.chain is not possessor.chain:
            value = format_kinship_term(tokens, index, label, referent.chain.name.gender)
            if label == CHILD:
                yield _build_relation(tokens, "parent", value, word, possessor, referent)
            else:
                yield _build_relation(tokens, cast(RelationType, label), value, word, referent, possessor)
    if label == CHILD:  # «сыновья Илья и Андрей»
        for first, second in combinations(referents, 2):
            value = get_kinship_noun("sibling", first.chain.name.gender)
            yield _build_relation(tokens, "sibling", value, word, first, second)


def _build_relation(
    tokens: Tokens,
    relation_type: RelationType,
    value: str,
    phrase: range,
    subject: Argument,
    relative: Argument | None = None,
) -> RelationRecord:
    """Return the uncalibrated relation. Its evidence covers `phrase` and the people's mentions in the same sentence."""
    sentence = tokens.get_sentence(phrase.start)
    spans = [phrase, *(person.mention for person in (subject, relative) if person and person.mention.start in sentence)]
    start, stop = min(span.start for span in spans), max(span.stop for span in spans)
    if tokens.get_norm(phrase.start - 1) in QUOTES and tokens.get_norm(phrase.stop) in QUOTES:
        start, stop = min(start, phrase.start - 1), max(stop, phrase.stop + 1)
    evidence = tokens.get_char_offsets(range(start, stop))
    probability = subject.probability * (relative.probability if relative else 1)
    return RelationRecord(
        relation_type, subject.chain, relative.chain if relative else None, value, *evidence, probability
    )
