"""Find the alternate names that directly follow a name: original spellings in parentheses, and nicknames."""

from dataclasses import replace
from itertools import compress, pairwise
from operator import attrgetter

from ...data import load_word_set
from ...text.edits import remove_overlaps
from ...text.lexemes import INS, get_lexeme
from ...text.normalization import is_cyrillic, normalize_word
from ...text.tokens import QUOTES, Tokens
from ...types import LAST, MALE, MentionRecord, Name
from ..word_analyses import analyze_name_word, get_name_lemmas

# A trigger is a word that introduces a nickname, such as «прозвище».
_TRIGGER_PREFIXES = tuple(sorted({trigger[:5] for trigger in load_word_set("nickname_triggers")}))
_MAX_TRIGGER_DISTANCE = 8  # in tokens, from the name that gets the nickname
# Limits on the text between a name and its original spelling, such as «(фр.».
_MAX_GAP_TOKENS = 4
_MAX_GAP_CHARS = 20


def add_alternate_names(tokens: Tokens, mentions: list[MentionRecord]) -> list[MentionRecord]:
    """Return `mentions` with nicknames added, and with `renames_previous` set on each alternate name.

    mentions: The parsed names, in text order. The records are modified.
    """
    for previous, mention in pairwise(mentions):
        if _is_original_spelling(tokens, previous, mention):
            mention.renames_previous = True
            mention.name = mention.name._replace(gender=previous.name.gender)
    normalized_text = " ".join(tokens.norms)
    has_trigger = any(prefix in normalized_text for prefix in _TRIGGER_PREFIXES)
    return _add_nicknames(tokens, mentions) if has_trigger else mentions


def _is_original_spelling(tokens: Tokens, previous: MentionRecord, mention: MentionRecord) -> bool:
    """Return True if `mention` follows in parentheses, in the other script: «Клер Дюбуа (фр. Claire Dubois)»."""
    if mention.start_char - previous.end_char > _MAX_GAP_CHARS:
        return False
    gap = tokens.get_token_range(previous.end_char, mention.start_char)
    if not gap or len(gap) > _MAX_GAP_TOKENS or tokens.norms[gap.start] != "(":
        return False
    if any(tokens.norms[index] == ")" for index in gap):
        return False
    return is_cyrillic(tokens.text[previous.start_char]) != is_cyrillic(tokens.text[mention.start_char])


def _add_nicknames(tokens: Tokens, mentions: list[MentionRecord]) -> list[MentionRecord]:
    mentions_by_start = {
        tokens.get_token_range(mention.start_char, mention.end_char).start: mention for mention in mentions
    }
    name_ends = {tokens.get_token_range(mention.start_char, mention.end_char).stop for mention in mentions}
    nicknames_by_norm: dict[str, str] = {}
    for trigger_index in compress(range(len(tokens)), (norm.startswith(_TRIGGER_PREFIXES) for norm in tokens.norms)):
        is_trigger = tokens.get_lexeme(trigger_index).lemma in load_word_set("nickname_triggers")
        span = _find_nickname_span(tokens, trigger_index) if is_trigger else None
        if not span:
            continue
        window = range(trigger_index, trigger_index - _MAX_TRIGGER_DISTANCE, -1)
        name_end = next((end for end in window if end in name_ends), None)
        follows_name = name_end is not None and not any(tokens.is_sent_start[name_end : trigger_index + 1])
        if not follows_name and _follows_animal_noun(tokens, trigger_index):
            mentions_by_start.pop(span.start, None)
            continue
        nickname = tokens.join_forms(span.start, span.stop)
        if tokens.norms[trigger_index].startswith("прозва") and len(span) == 1:  # an instrumental: «прозвали Кабаном»
            nickname = _lemmatize_instrumental(nickname)
        for index in span:
            mentions_by_start.pop(index, None)
        start_char, end_char = tokens.get_char_offsets(span)
        mentions_by_start[span.start] = MentionRecord(
            start_char, end_char, "name", start_char, end_char, Name(nickname=nickname), renames_previous=follows_name
        )
        nicknames_by_norm[normalize_word(nickname)] = nickname
    _propagate_nicknames(tokens, nicknames_by_norm, mentions_by_start)
    ordered_mentions = (mentions_by_start[start] for start in sorted(mentions_by_start))
    return remove_overlaps(ordered_mentions, attrgetter("start_char", "end_char"))


def _find_nickname_span(tokens: Tokens, trigger_index: int) -> range | None:
    """Return the tokens after the trigger: a quoted phrase, or up to three capitalized or Latin words."""
    start = trigger_index + 1 + (tokens.get_norm(trigger_index + 1) in "—–-:")
    if tokens.get_norm(start) in QUOTES:
        closing_index = next((index for index in range(start + 2, start + 6) if tokens.get_norm(index) in QUOTES), None)
        return range(start + 1, closing_index) if closing_index else None
    end = start
    while end < min(start + 3, len(tokens)) and not tokens.is_sent_start[end]:
        form = tokens.forms[end]
        if not (form[0].isupper() or (form.isascii() and form.isalpha())):
            break
        end += 1
    return range(start, end) or None


def _follows_animal_noun(tokens: Tokens, trigger_index: int) -> bool:
    preceding_norms = tokens.norms[max(0, trigger_index - 3) : trigger_index]
    return any(get_lexeme(norm).lemma in load_word_set("not_persons") for norm in preceding_norms)


def _lemmatize_instrumental(form: str) -> str:
    """Return the nominative of `form`, or `form` itself if it has no unambiguous instrumental analysis."""
    analyses = analyze_name_word(normalize_word(form)).get((LAST, MALE), ())
    return next((lemma.capitalize() for _, lemma, cases in analyses if cases == 1 << INS), form)


def _propagate_nicknames(
    tokens: Tokens, nicknames_by_norm: dict[str, str], mentions_by_start: dict[int, MentionRecord]
) -> None:
    """Add a mention to `mentions_by_start` for every capitalized or Latin occurrence of a one-word nickname."""
    for index, form in enumerate(tokens.forms if nicknames_by_norm else ()):
        if form.islower() and not form.isascii():
            continue
        norm = tokens.norms[index]
        lemmas = [norm, *sorted(get_name_lemmas(norm))]
        nickname = next((nicknames_by_norm[lemma] for lemma in lemmas if lemma in nicknames_by_norm), None)
        start_char, end_char = tokens.starts[index], tokens.ends[index]
        mention = mentions_by_start.get(index) or MentionRecord(start_char, end_char, "name", start_char, end_char)
        if nickname and mention.end_char == end_char:
            mentions_by_start[index] = replace(mention, name=Name(nickname=nickname))
