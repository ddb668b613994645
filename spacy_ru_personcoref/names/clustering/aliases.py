"""Apply the user's alias groups to the chains of any resolver."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from ...caching import small_lru_cache
from ...text.normalization import normalize_word
from ...text.phonetic_keys import get_stem
from ...text.tokenizer import tokenize_text
from ...types import ChainRecord, Name
from ..detection.gazetteer import Gazetteer
from ..matching.comparison import MatchLevel, are_names_conflicting, compare_names
from ..matching.normalized_name import normalize_name
from ..parsing.parser import parse_name
from .canonical_name import build_canonical_name


class Aliases(tuple[tuple[str, ...], ...]):
    """Groups of names that each refer to one person, as the user gave them. A group's first name names its chain."""

    def __new__(cls, groups: Iterable[Sequence[str]] = ()) -> Aliases:
        return super().__new__(cls, map(tuple, groups))

    def __init__(self, groups: Iterable[Sequence[str]] = ()) -> None:
        self.phrases = Gazetteer(alias for group in self for alias in group)
        self._group_indexes_by_stem: dict[str, set[int]] = defaultdict(set)
        for group_index, group in enumerate(self):
            for alias in group:
                # Index by the surname if there is one: thousands of groups may have the same first name.
                for word_stem in _get_stems(parse_name(alias).lastname or alias):
                    self._group_indexes_by_stem[word_stem].add(group_index)

    def merge_chains(self, chains: list[ChainRecord]) -> list[ChainRecord]:
        """Merge and rename the `chains` of each alias group in place, and return those that remain."""
        candidates_by_group = self._find_candidates(chains) if self else {}
        merge_targets: dict[int, ChainRecord] = {}  # by the id() of each absorbed chain
        for group_index in sorted(candidates_by_group):
            group = self[group_index]
            candidates = [chain for chain in candidates_by_group[group_index] if id(chain) not in merge_targets]
            if matching := _select_matching_chains(group, candidates):
                _merge_chains(matching, parse_name(group[0]))
                target, *absorbed = matching
                merge_targets.update({id(chain): target for chain in absorbed})
        if merge_targets:
            for chain in chains:
                members = (merge_targets.get(id(member), member) for member in chain.includes)
                chain.includes = list({id(member): member for member in members}.values())
        return [chain for chain in chains if id(chain) not in merge_targets]

    def _find_candidates(self, chains: list[ChainRecord]) -> dict[int, list[ChainRecord]]:
        """Return, by group index, the chains that have a stem in common with the group."""
        candidates: dict[int, list[ChainRecord]] = defaultdict(list)
        for chain in chains:
            stems = set().union(*map(_get_name_stems, _get_chain_names(chain)))
            for index in {index for word_stem in stems for index in self._group_indexes_by_stem.get(word_stem, ())}:
                candidates[index].append(chain)
        return candidates


@small_lru_cache
def _get_stems(text: str) -> frozenset[str]:
    return frozenset(get_stem(norm) for norm in tokenize_text(text).norms if norm[0].isalpha())


def _get_name_stems(name: Name) -> frozenset[str]:
    return _get_stems(normalize_word(" ".join(part or "" for part in name.parts)))


def _get_chain_names(chain: ChainRecord) -> set[Name]:
    return {chain.name, *(mention.name for mention in chain.mentions if mention.kind == "name")}


def _select_matching_chains(group: Sequence[str], chains: list[ChainRecord]) -> list[ChainRecord]:
    """Return the chains that an alias of `group` matches. An alias that matches two conflicting names is ignored."""
    chains = [chain for chain in chains if not any(_is_relative(chain.name, parse_name(alias)) for alias in group)]
    selected: dict[int, ChainRecord] = {}
    for alias in group:
        matching = [chain for chain in chains if _is_alias_match(chain, alias)]
        if not any(
            are_names_conflicting(normalize_name(left.name), normalize_name(right.name))
            for left, right in combinations(matching, 2)
        ):
            selected.update({id(chain): chain for chain in matching})
    return list(selected.values())


def _is_relative(name: Name, alias: Name) -> bool:
    """Return True for the same surname with a conflict: «Пётр Зорин», though «Иван Зорин» is grouped with «Зорин»."""
    comparison = compare_names(normalize_name(name), normalize_name(alias))
    return bool(alias.firstname) and comparison.last is MatchLevel.SAME and comparison.has_conflict


def _is_alias_match(chain: ChainRecord, alias: str) -> bool:
    """Return True if a name of `chain` has every word of `alias`, or the chain has its surname and no conflict."""
    if any(_get_stems(alias) <= _get_name_stems(name) for name in _get_chain_names(chain)):
        return True
    comparison = compare_names(normalize_name(chain.name), normalize_name(parse_name(alias)))
    return comparison.last is MatchLevel.SAME and not comparison.has_conflict


def _is_consistent(name: Name, alias: Name) -> bool:
    comparison = compare_names(normalize_name(name), normalize_name(alias))
    return MatchLevel.SAME in (comparison.first, comparison.last, comparison.patronymic) and not comparison.has_conflict


def _merge_chains(chains: list[ChainRecord], alias: Name) -> None:
    """Merge `chains` into the first and name it `alias`. Only a name consistent with `alias` can add missing parts."""
    names = [chain.name for chain in chains]
    consistent = [name for name in names if _is_consistent(name, alias)]
    base_name = build_canonical_name(consistent) if consistent else Name(gender=build_canonical_name(names).gender)
    mentions = [mention for chain in chains for mention in chain.mentions]
    target = chains[0]
    target.name = base_name._replace(**{field: value for field, value in alias._asdict().items() if value})
    target.mentions = sorted(mentions, key=lambda mention: mention.start_char)
    target.is_person = True
