"""Case features from the nouns, adjectives and pronouns that may agree with a name."""

from ....caching import small_lru_cache
from ....data import load_word_set
from ....morphology.person_nouns import get_noun_gender, is_relational_person_noun
from ....morphology.pronouns import HE, SHE, WHICH, load_pronouns
from ....syntax.agreement import get_opposite_gender, get_tag_gender
from ....syntax.appositions import TitleHead
from ....syntax.government import load_preposition_cases
from ....text.lexemes import CASES, INS, Tag, get_person_noun_tags, get_tag_cases, is_adjective
from ..context import NameContext
from .masks import ALL_LABELS, GENDER_MASKS, build_label_mask

_MAX_PRONOUN_DISTANCE = 10  # in tokens


@small_lru_cache
def _build_adjective_mask(tags: tuple[Tag, ...]) -> int:
    """Return the labels that an adjective or a participle with `tags` can agree with."""
    mask = 0
    for tag in tags:
        if is_adjective(tag) and get_tag_gender(tag):
            mask |= build_label_mask(get_tag_cases([tag]), get_tag_gender(tag))
    return mask


def _build_head_mask(context: NameContext, head: TitleHead) -> int:
    """Return the labels that agree with `head`, narrowed by the preposition before it if there is one."""
    tokens = context.tokens
    tags = [tag for tag in head.tags if "sing" in tag] or list(head.tags)
    cases = get_tag_cases(tags) if tags else frozenset(range(len(CASES)))
    governed_cases = cases.intersection(load_preposition_cases().get(tokens.get_norm(head.token_index - 1), ()))
    return build_label_mask(governed_cases or cases, get_noun_gender(tokens.norms[head.token_index]))


def _has_adjacent_head(context: NameContext) -> bool:
    return bool(context.heads) and context.heads[0].is_adjacent


def _has_relational_head(context: NameContext) -> bool:
    """Return True if the nearest head is a noun that can take the name as a possessor: «жена Иванова»."""
    return is_relational_person_noun(context.tokens.norms[context.heads[0].token_index])


def match_adjective_agreement(context: NameContext) -> int:
    """Match the preceding adjective, even after a noun for another person: «преемником 83-летнего Акихито»."""
    tokens, index = context.tokens, context.start - 1
    follows_title = context.heads and not context.heads[0].is_adjacent and tokens.forms[index].islower()
    lexeme = tokens.get_lexeme(index) if follows_title else context.previous_lexeme
    return _build_adjective_mask(lexeme.morph.tags) if is_adjective(lexeme.tag) and "Apro" not in lexeme.tag else 0


def match_determiner_agreement(context: NameContext) -> int:
    lexeme = context.previous_lexeme
    return _build_adjective_mask(lexeme.morph.tags) if "Apro" in lexeme.tag and "Fixd" not in lexeme.tag else 0


def match_preceding_noun(context: NameContext) -> int:
    tokens, index = context.tokens, context.start - 1
    is_common_noun = tokens.forms[index].islower() or tokens.is_sent_start[index]
    return ALL_LABELS if "NOUN" in context.previous_lexeme.tag and is_common_noun else 0


def match_adjacent_head_agreement(context: NameContext) -> int:
    """Match the adjacent title («министру Беловой»), or the deputy noun before it («помощником судьи Беловой»)."""
    if not _has_adjacent_head(context) or _has_relational_head(context) or context.has_indeclinable_title:
        return 0
    head, *outer_heads = context.heads
    if (
        outer_heads
        and outer_heads[0].lemma in load_word_set("deputies")
        and get_tag_cases(list(outer_heads[0].tags)) == {INS}
    ):
        head = outer_heads[0]
    return _build_head_mask(context, head)


def match_distant_head_agreement(context: NameContext) -> int:
    """Match any title head that is not adjacent: «министру труда Беловой»."""
    mask = 0
    for head in context.heads:
        mask |= 0 if head.is_adjacent else _build_head_mask(context, head)
    return mask


def match_nearest_distant_head_agreement(context: NameContext) -> int:
    """Match the nearest of several non-adjacent heads: «встреча президента с главой фонда Лагард»."""
    heads = context.heads
    return _build_head_mask(context, heads[0]) if len(heads) > 1 and not heads[0].is_adjacent else 0


def match_preceding_time_noun(context: NameContext) -> int:
    """Match after a time noun, which rarely takes a possessor: «в 1964 году Маклюэн», «во вторник Харпер»."""
    return ALL_LABELS if context.previous_lexeme.lemma in load_word_set("time_nouns") else 0


def match_relational_head_agreement(context: NameContext) -> int:
    """Match a name in apposition to a relational noun: «жена Нина»."""
    is_match = _has_adjacent_head(context) and _has_relational_head(context)
    return _build_head_mask(context, context.heads[0]) if is_match else 0


def match_preceding_relational_head(context: NameContext) -> int:
    """Match after a relational noun, where the name may be a possessor: «жена Иванова»."""
    return ALL_LABELS if _has_adjacent_head(context) and _has_relational_head(context) else 0


def match_preceding_distant_head(context: NameContext) -> int:
    return ALL_LABELS if context.heads and not context.heads[0].is_adjacent else 0


def match_title_gender_conflict(context: NameContext) -> int:
    """Match the gender that contradicts the adjacent title: masculine in «миссис Харпер»."""
    if not _has_adjacent_head(context) or _has_relational_head(context):
        return 0
    gender = get_noun_gender(context.tokens.norms[context.heads[0].token_index])
    return GENDER_MASKS[get_opposite_gender(gender)] if gender else 0


def match_plural_head_agreement(context: NameContext) -> int:
    """Match the plural title of coordinated names: «супруги Ирина и Сергей»."""
    if context.next_norm != "и" or not context.heads:
        return 0
    plural_tags = [tag for tag in context.heads[0].tags if "plur" in tag]
    is_match = plural_tags and context.tokens.get_form(context.end + 1).istitle()
    return build_label_mask(get_tag_cases(plural_tags)) if is_match else 0


def match_relational_apposition(context: NameContext) -> int:
    """Match the relational noun before the previous name: «Дочь Ван Цзюня, Клэр Ван, …»."""
    if context.previous_norm != "," or context.next_norm not in (",", ".", "") or not context.previous_cases:
        return 0
    tokens, noun_index = context.tokens, context.start - 2
    while tokens.get_form(noun_index).istitle() and not tokens.is_sent_start[noun_index]:
        noun_index -= 1
    norm = tokens.get_norm(noun_index)
    tags = [tag for tag in get_person_noun_tags(norm) if "sing" in tag] if is_relational_person_noun(norm) else []
    return build_label_mask(get_tag_cases(tags), get_noun_gender(norm)) if tags else 0


def match_relative_pronoun_conflict(context: NameContext) -> int:
    """Match the gender that contradicts the following relative pronoun: masculine in «Ким, которая…»."""
    pronoun = load_pronouns().get(context.tokens.get_norm(context.end + 1)) if context.next_norm == "," else None
    return (
        GENDER_MASKS[get_opposite_gender(pronoun.gender)]
        if pronoun and pronoun.label == WHICH and pronoun.gender
        else 0
    )


def match_following_apposition(context: NameContext) -> int:
    """Match the participle or noun after the comma: «Ивановой, действующей по…», «Иванова, директора завода»."""
    tokens, index = context.tokens, context.end + 1
    if context.next_norm != "," or not tokens.get_form(index).islower():
        return 0
    lexeme, norm = tokens.get_lexeme(index), tokens.norms[index]
    if noun_tags := [tag for tag in get_person_noun_tags(norm) if "sing" in tag and "NOUN" in tag]:
        return build_label_mask(get_tag_cases(noun_tags), get_noun_gender(norm))
    return 0 if "Apro" in lexeme.tag else _build_adjective_mask(lexeme.morph.tags)


def match_following_pronoun_gender(context: NameContext) -> int:
    for norm in context.tokens.norms[context.end : context.end + _MAX_PRONOUN_DISTANCE]:
        if (pronoun := load_pronouns().get(norm)) and pronoun.label in (HE, SHE) and not pronoun.can_be_possessive:
            return GENDER_MASKS[pronoun.gender]
    return 0


NOMINAL_FEATURES = (
    match_adjective_agreement,
    match_determiner_agreement,
    match_preceding_noun,
    match_adjacent_head_agreement,
    match_distant_head_agreement,
    match_relational_head_agreement,
    match_preceding_relational_head,
    match_preceding_distant_head,
    match_title_gender_conflict,
    match_plural_head_agreement,
    match_nearest_distant_head_agreement,
    match_preceding_time_noun,
    match_relational_apposition,
    match_relative_pronoun_conflict,
    match_following_apposition,
    match_following_pronoun_gender,
)
