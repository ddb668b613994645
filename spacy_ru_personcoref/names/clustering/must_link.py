"""Must-link rules: each yields pairs of chains whose names have no word in common, but that the context links."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from ...data import load_word_set
from ...rule_set import RuleSet
from ...text.analysis import AnalyzedText
from ...text.tokens import DASHES
from ...types import ChainRecord, MentionRecord
from ..matching.comparison import are_names_conflicting
from ..matching.normalized_name import normalize_name
from . import thresholds
from .canonical_name import make_chain
from .distribution import link_complementary_distribution, link_foreign_forms
from .easy_first import EasyFirstPartition
from .link_context import ChainPair, LinkContext, are_complementary, is_surname_only
from .relatives import find_doubtful_names
from .stated_kinship import find_related_namesakes
from .surname_changes import find_surname_changes, link_changed_surnames
from .vocative_links import link_pet_names, link_vocatives_to_speakers

_FORM_FIELDS = ("фамилия", "имя", "отчество")
# Between two adjacent names, in characters:
_MAX_APPOSITION_GAP = 3
_MAX_FORM_FIELD_GAP = 20


def apply_must_link_rules(
    tokens: AnalyzedText, names: list[MentionRecord], chains: list[ChainRecord]
) -> list[ChainRecord]:
    """Return `chains` merged by `NAME_MUST_LINK_RULES` and by `renames_previous`, such as a nickname in brackets.

    names: Every mention of `chains`, in text order.
    """
    changes, doubtful_names = find_surname_changes(tokens, names), find_doubtful_names(tokens, names, chains)
    other_surnames = [[change.source] for change in changes if not change.is_spouse]
    chains = _detach_mentions(chains, [*(name.mentions for name in doubtful_names), *other_surnames])
    context = LinkContext(tokens, names, chains)
    clusters = EasyFirstPartition(
        len(chains),
        lambda left, right: are_names_conflicting(
            normalize_name(chains[left].name), normalize_name(chains[right].name)
        ),
    )

    def merge_despite_conflicts(pairs: Iterable[ChainPair]) -> None:
        for left, right in pairs:
            members = (*clusters.get_members(left), *clusters.get_members(right))
            if len({chains[member].name.gender for member in members} - {None}) < 2:
                clusters.merge(left, right)

    merge_despite_conflicts(_link_alternate_names(context))
    merge_despite_conflicts(link_changed_surnames(context, changes))
    for rule in NAME_MUST_LINK_RULES:
        clusters.merge_easy_first((0.0, *pair) for pair in rule(context))
    clusters.merge_easy_first(
        (0.0, context.get_chain_index(name.remaining_mention), context.get_chain_index(name.mentions[0]))
        for name in doubtful_names
        if not name.is_relative
    )
    merge_despite_conflicts((*link_pet_names(context), *link_foreign_forms(context)))
    chains = [_merge_chains([chains[member] for member in members]) for members in clusters.get_clusters()]
    return _detach_mentions(chains, list(find_related_namesakes(tokens, names, chains)))


def _detach_mentions(chains: list[ChainRecord], groups: list[list[MentionRecord]]) -> list[ChainRecord]:
    """Return `chains` with each of `groups` as a chain of its own. A mention in two groups goes to the last."""
    if not groups:
        return chains
    group_indexes = {id(mention): index for index, group in enumerate(groups) for mention in group}
    result: list[ChainRecord] = []
    for chain in chains:
        parts: dict[int | None, list[MentionRecord]] = defaultdict(list)
        for mention in chain.mentions:
            parts[group_indexes.get(id(mention))].append(mention)
        result += [chain] if len(parts) == 1 else map(make_chain, parts.values())
    return result


def _link_alternate_names(context: LinkContext) -> Iterator[ChainPair]:
    for previous, mention in pairwise(context.names):
        if mention.renames_previous:
            yield context.get_chain_index(previous), context.get_chain_index(mention)


def _merge_chains(chains: list[ChainRecord]) -> ChainRecord:
    return chains[0] if len(chains) == 1 else make_chain(mention for chain in chains for mention in chain.mentions)


def link_appositions(context: LinkContext) -> Iterator[ChainPair]:
    """Link a surname to a first name in apposition: «Доктор Зорин, Матвей Ильич, жил…», «Зорин (Матвей Ильич)».

    Another name before or after the two indicates a list.
    """
    tokens = context.tokens
    for family, given, gap in context.iter_adjacent_names(_MAX_APPOSITION_GAP):
        if len(gap) != 1 or not are_complementary(given.name, family.name) or family.case != given.case:
            continue
        separator, after = tokens.norms[gap.start], tokens.get_token_range(given.start_char, given.end_char).stop
        before = tokens.get_token_range(family.phrase_start, family.end_char).start - 1
        is_in_list = tokens.get_norm(before) in (",", "и") and tokens.get_form(before - 1)[:1].isupper()
        is_closed = tokens.get_norm(after) in (",", ".", "", "(", ")", ";", *DASHES) and (
            not tokens.get_form(after + 1)[:1].isupper() or tokens.get_norm(after) != ","
        )
        is_introduction = given.name.patronymic or family.descriptor or family.address
        is_bracketed = (separator, tokens.get_norm(after)) == ("(", ")") or (
            (tokens.get_norm(before), separator) == ("(", ")")
            and given.name.patronymic  # «Рябова (Шилова) Анна Ильинична»
        )
        if is_bracketed or (separator == "," and is_closed and is_introduction and not is_in_list):
            yield context.get_chain_index(family), context.get_chain_index(given)


def link_form_fields(context: LinkContext) -> Iterator[ChainPair]:
    """Link the consecutive name fields of a form: «Фамилия: Зуева», then «Имя: Ирина»."""
    tokens = context.tokens

    def get_field_index(mention: MentionRecord) -> int | None:
        start = tokens.get_token_range(mention.start_char, mention.end_char).start
        label = next((norm for norm in tokens.norms[max(0, start - 2) : start] if norm in _FORM_FIELDS), None)
        return _FORM_FIELDS.index(label) if label else None

    for left, right, gap in context.iter_adjacent_names(_MAX_FORM_FIELD_GAP):
        if any(tokens.norms[index] in _FORM_FIELDS for index in gap):
            left_field, right_field = get_field_index(left), get_field_index(right)
            if left_field is not None and right_field is not None and left_field < right_field:
                yield context.get_chain_index(left), context.get_chain_index(right)


def link_expanded_initials(context: LinkContext) -> Iterator[ChainPair]:
    """Link initials to the only name that expands them: a letter to «Дубову С.Н.» greets «Сергей Николаевич»."""
    chains = context.chains
    by_initials: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, chain in enumerate(chains):
        if chain.name.firstname and chain.name.patronymic:
            by_initials[chain.name.firstname[0], chain.name.patronymic[0]].append(index)
    for indexes in by_initials.values():
        if len(indexes) == 2:
            given, family = sorted(indexes, key=lambda index: chains[index].name.lastname is not None)
            if are_complementary(chains[given].name, chains[family].name):
                yield given, family


def link_double_surname_parts(context: LinkContext) -> Iterator[ChainPair]:
    """Link half of a double surname to a more frequent chain, which may have the other half: «Сибиряк»."""
    chains = context.chains
    double_surnames = [index for index, chain in enumerate(chains) if "-" in (chain.name.lastname or "")]
    indexes_by_half: dict[tuple[tuple[str, ...], str | None], int] = {
        ((word,), chains[index].name.gender): index
        for index in sorted(double_surnames, key=lambda index: len(chains[index].mentions))
        for word in normalize_name(chains[index].name).last
    }
    for index, chain in enumerate(chains if indexes_by_half else ()):
        full_index = indexes_by_half.get((normalize_name(chain.name).last, chain.name.gender))
        if (
            full_index is not None
            and is_surname_only(chain.name)
            and len(chains[full_index].mentions) > len(chain.mentions)
        ):
            yield full_index, index


def link_shared_titles(context: LinkContext) -> Iterator[ChainPair]:
    """Link a first name and a surname that usually alternate under one title: «князь Андрей», «князь Болконский»."""
    alternation_counts, same_sentence_pairs = _count_title_alternations(context)
    totals: Counter[int] = Counter()
    for (index, _), count in alternation_counts.items():
        totals[index] += count
    for (given, family), count in alternation_counts.most_common():
        # With many alternations, as in a book, they need to be the majority only for the rarer name.
        total = (min if count >= thresholds.FREQUENT_ALTERNATION_COUNT else max)(totals[given], totals[family])
        family_chain = context.chains[family]
        if (
            are_complementary(context.chains[given].name, family_chain.name)
            and not family_chain.name.firstname
            and (given, family) not in same_sentence_pairs
            and 2 * count > total
            and _is_often_titled(family_chain)
        ):
            yield given, family


def _is_often_titled(chain: ChainRecord) -> bool:
    """Return False for «Кутузов», who is a князь in 2% of his mentions, though those are near «князь Василий»."""
    titled_count = sum(mention.address in load_word_set("hereditary_titles") for mention in chain.mentions)
    return titled_count >= thresholds.MIN_TITLED_RATIO * len(chain.mentions)


def _count_title_alternations(context: LinkContext) -> tuple[Counter[ChainPair], set[ChainPair]]:
    """Return how often two chains follow each other with one title, and the pairs that do so within a sentence.

    Both results are symmetric. Two names in one sentence are two people.
    """
    by_title: dict[str | None, list[MentionRecord]] = defaultdict(list)
    for mention in context.names:
        if mention.address in load_word_set("hereditary_titles"):
            by_title[mention.address].append(mention)
    counts: Counter[ChainPair] = Counter()
    same_sentence_pairs = set()
    for previous, mention in (pair for mentions in by_title.values() for pair in pairwise(mentions)):
        left, right = context.get_chain_index(previous), context.get_chain_index(mention)
        if left != right and mention.start_char - previous.end_char < thresholds.MAX_TITLE_DISTANCE:
            pairs = [(left, right), (right, left)]
            counts.update(pairs)
            span = context.tokens.get_token_range(previous.end_char, mention.end_char)
            if not any(context.tokens.is_sent_start[span.start : span.stop]):
                same_sentence_pairs.update(pairs)
    return counts, same_sentence_pairs


NAME_MUST_LINK_RULES: RuleSet[Callable[[LinkContext], Iterator[ChainPair]]] = RuleSet.from_functions(
    "joins",
    link_appositions,
    link_form_fields,
    link_expanded_initials,
    link_double_surname_parts,
    link_vocatives_to_speakers,
    link_shared_titles,
    link_complementary_distribution,
)
