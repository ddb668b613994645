"""Case features from the verbs whose subject or object a name may be."""

from ....data import load_word_labels, load_word_set
from ....syntax.agreement import (
    get_opposite_gender,
    get_subject_gender,
    get_tag_gender,
    is_predicate,
    is_third_singular_predicate,
)
from ....syntax.government import get_object_case
from ....text.lexemes import ACC, DAT, GEN, INS, NOM, Lexeme, Tag, is_adjective
from ....text.tokens import DASHES
from ..context import NameContext
from .masks import ALL_LABELS, build_label_mask

_NOMINATIVE_MASK = build_label_mask([NOM])
_PASSIVE, _OBLIQUE, _INTRANSITIVE, _TRANSITIVE, _TRANSITIVE_WITH_OBJECT = range(5)


def _classify_preceding_verb(context: NameContext) -> int | None:
    """Return the valency class of the verb before the name, or None if there is no such verb."""
    if context.preceding_verb_index is None:
        return None
    verb = context.tokens.get_lexeme(context.preceding_verb_index)
    if "pssv" in verb.tag or "PRTS" in verb.tag:
        return _PASSIVE
    if get_object_case(verb) in (DAT, GEN, INS):
        return _OBLIQUE
    if "tran" not in verb.tag:
        return _INTRANSITIVE
    return _TRANSITIVE_WITH_OBJECT if context.has_direct_object else _TRANSITIVE


def _build_subject_mask(verb_tag: Tag) -> int:
    """Return the labels that a name has if it is the subject of a verb with `verb_tag`."""
    return build_label_mask([NOM], get_subject_gender(verb_tag)) if is_third_singular_predicate(verb_tag) else 0


def _build_subject_conflict_mask(verb_tag: Tag) -> int:
    """Return the nominative labels that do not agree with a verb with `verb_tag`."""
    return _NOMINATIVE_MASK & ~_build_subject_mask(verb_tag)


def _is_quoted_source(context: NameContext) -> bool:
    """Return True if the name is the object of a quoting verb, which takes no addressee.

    It is in «цитирует Сомова ТАСС», but not in «заявила Сомова ТАСС».
    """
    lemma = (
        "" if context.preceding_verb_index is None else context.tokens.get_lexeme(context.preceding_verb_index).lemma
    )
    return load_word_labels("speech_verbs").get(lemma) == "quotes" and bool(match_following_subject(context))


def _is_independent(context: NameContext) -> bool:
    """Return True if the name follows neither a noun nor a conjunct.

    After a noun, the next verb may agree with that noun: «слова Петрова удивили». After «и», it may have two subjects.
    """
    norm_before_title = context.tokens.get_norm(context.heads[-1].token_index - 1) if context.heads else ""
    is_conjunct = context.previous_cases or "и" in (context.previous_norm, norm_before_title)
    return "NOUN" not in context.previous_lexeme.tag and not is_conjunct


def match_title_verb_gender_conflict(context: NameContext) -> int:
    """Match the nominative whose gender contradicts the verb before the title: masculine in «сказала министр Ким»."""
    if not context.heads:
        return 0
    tokens, verb_index = context.tokens, context.heads[-1].token_index - 1
    while is_adjective(tokens.get_lexeme(verb_index).tag) or tokens.get_norm(verb_index) == "и":
        verb_index -= 1
    gender = get_subject_gender(tokens.get_lexeme(verb_index).tag)
    return build_label_mask([NOM], get_opposite_gender(gender)) if gender else 0


def match_preceding_passive_verb(context: NameContext) -> int:
    return ALL_LABELS if _classify_preceding_verb(context) == _PASSIVE else 0


def match_preceding_transitive_verb(context: NameContext) -> int:
    return ALL_LABELS if _classify_preceding_verb(context) == _TRANSITIVE else 0


def match_preceding_verb_with_object(context: NameContext) -> int:
    return ALL_LABELS if _classify_preceding_verb(context) == _TRANSITIVE_WITH_OBJECT else 0


def match_preceding_intransitive_verb(context: NameContext) -> int:
    return ALL_LABELS if _classify_preceding_verb(context) == _INTRANSITIVE else 0


def match_verb_governed_case(context: NameContext) -> int:
    if context.preceding_verb_index is None:
        return 0
    case = (
        ACC if _is_quoted_source(context) else get_object_case(context.tokens.get_lexeme(context.preceding_verb_index))
    )
    return build_label_mask([case]) if case else 0


def match_adjacent_verb(context: NameContext) -> int:
    return ALL_LABELS if context.is_verb_adjacent else 0


def match_preceding_verb_conflict(context: NameContext) -> int:
    """Match the nominatives that cannot be the adjacent verb's subject: «сказала Иванов», «вызвали Иванова»."""
    if context.preceding_verb_index is None or not context.is_verb_adjacent:
        return 0
    return _build_subject_conflict_mask(context.tokens.get_lexeme(context.preceding_verb_index).tag)


def match_preceding_verb_subject(context: NameContext) -> int:
    if context.preceding_verb_index is None or _is_quoted_source(context):
        return 0
    return _build_subject_mask(context.tokens.get_lexeme(context.preceding_verb_index).tag)


def match_inverted_subject(context: NameContext) -> int:
    """Match the subject of a clause-initial verb: «…, — заявила Панченко»."""
    norm = "" if context.preceding_verb_index is None else context.tokens.get_norm(context.preceding_verb_index - 1)
    return match_preceding_verb_subject(context) if norm in DASHES or norm in (",", "как", "этом") else 0


def match_preceding_verb_with_subject(context: NameContext) -> int:
    tokens, verb_index = context.tokens, context.preceding_verb_index
    if verb_index is None or tokens.is_sent_start[verb_index]:
        return 0
    # A first name shows the case of an ambiguous surname: «Анна Белова поздравила Сомова».
    is_full_name = tokens.forms[verb_index - 1].istitle() and "Name" in tokens.get_lexeme(verb_index - 2).tag
    first_index = verb_index - 2 if is_full_name and not tokens.is_sent_start[verb_index - 1] else verb_index - 1
    has_subject = any(_cannot_be_object(tokens.get_lexeme(index)) for index in range(first_index, verb_index))
    return ALL_LABELS if has_subject else 0


def _cannot_be_object(lexeme: Lexeme) -> bool:
    """Return True for a noun or a pronoun that may be a nominative, but not an accusative."""
    noun_tags = [tag for tag in lexeme.morph.tags if "NOUN" in tag or "NPRO" in tag]
    return any("nomn" in tag for tag in noun_tags) and not any("accs" in tag for tag in noun_tags)


def match_distant_verb_subject(context: NameContext) -> int:
    return _build_subject_mask(context.distant_verb_tag) if context.distant_verb_tag else 0


def match_distant_verb_conflict(context: NameContext) -> int:
    return _build_subject_conflict_mask(context.distant_verb_tag) if context.distant_verb_tag else 0


def match_following_subject(context: NameContext) -> int:
    """Match between a transitive verb and its subject: «доложил Сомову Орлов», «цитирует Сомова агентство»."""
    if not context.is_verb_adjacent or not context.next_norm.isalpha():
        return 0
    lexeme, form = context.tokens.get_lexeme(context.end), context.tokens.forms[context.end]
    is_subject = form[0].isupper() or ("NOUN" in lexeme.tag and NOM in lexeme.morph.noun_cases)
    return ALL_LABELS if is_subject and _classify_preceding_verb(context) == _TRANSITIVE else 0


def match_following_verb_subject(context: NameContext) -> int:
    verb = context.following_verb
    return _build_subject_mask(verb.tag) if verb and _is_independent(context) else 0


def match_following_verb_dependent_subject(context: NameContext) -> int:
    """Match the subject of the next verb where the name follows a noun or a conjunct."""
    verb = context.following_verb
    return _build_subject_mask(verb.tag) if verb and not _is_independent(context) else 0


def match_following_verb_with_subject(context: NameContext) -> int:
    """Match if the next verb has another subject: «Книга Кузнецова вышла», «Статью Гумилёва цитирует Лекманов»."""
    noun = context.previous_lexeme
    if context.following_verb is None or "NOUN" not in noun.tag:
        return 0
    gender = get_subject_gender(context.following_verb.tag)
    is_noun_subject = any({"nomn", "sing"} <= tag and gender in (None, get_tag_gender(tag)) for tag in noun.morph.tags)
    return ALL_LABELS if is_noun_subject or context.tokens.get_form(context.end + 1).istitle() else 0


def match_following_verb_conflict(context: NameContext) -> int:
    verb = context.following_verb
    return _build_subject_conflict_mask(verb.tag) if verb and _is_independent(context) else 0


def match_following_verb_object(context: NameContext) -> int:
    """Match before a transitive verb that cannot have the name as its subject: «Соколова вызвали»."""
    verb = context.following_verb
    is_object = (
        verb and "tran" in verb.tag and not is_third_singular_predicate(verb.tag) and get_object_case(verb) is None
    )
    return ALL_LABELS if is_object and _is_independent(context) else 0


def match_following_impersonal_verb(context: NameContext) -> int:
    """Match before an impersonal predicate: «Соколову пришлось», «Ивановой нужно»."""
    verb = context.following_verb
    is_impersonal = (
        verb and not is_third_singular_predicate(verb.tag) and ("tran" not in verb.tag or get_object_case(verb) == DAT)
    )
    return ALL_LABELS if is_impersonal and _is_independent(context) else 0


def match_plural_verb_subject(context: NameContext) -> int:
    """Match the first conjunct of a plural verb's subject: «Были отравлены Скрипаль и его дочь»."""
    verb_tag = context.previous_lexeme.tag
    is_first_conjunct = context.next_norm == "и" and context.is_verb_adjacent and "plur" in verb_tag
    return _NOMINATIVE_MASK if is_first_conjunct and is_predicate(verb_tag) else 0


def match_subject_after_fronted_object(context: NameContext) -> int:
    """Match the subject in object-verb-subject order: «Накладную подписал Гриневич», «Акт подписал Гриневич»."""
    tokens, verb_index = context.tokens, context.preceding_verb_index
    if verb_index is None or not context.is_verb_adjacent or tokens.is_sent_start[verb_index]:
        return 0
    noun = tokens.get_lexeme(verb_index - 1)
    tags, is_document = noun.morph.tags, noun.lemma in load_word_set("document_nouns")
    is_object = any("accs" in tag for tag in tags) and (is_document or not any("nomn" in tag for tag in tags))
    return match_preceding_verb_subject(context) if is_object else 0


VERBAL_FEATURES = (
    match_title_verb_gender_conflict,
    match_subject_after_fronted_object,
    match_preceding_passive_verb,
    match_preceding_transitive_verb,
    match_preceding_verb_with_object,
    match_preceding_intransitive_verb,
    match_verb_governed_case,
    match_adjacent_verb,
    match_preceding_verb_conflict,
    match_preceding_verb_subject,
    match_inverted_subject,
    match_preceding_verb_with_subject,
    match_following_verb_subject,
    match_following_verb_dependent_subject,
    match_following_verb_conflict,
    match_following_verb_with_subject,
    match_distant_verb_subject,
    match_distant_verb_conflict,
    match_following_subject,
    match_plural_verb_subject,
    match_following_verb_object,
    match_following_impersonal_verb,
)
