"""Replace a pronoun by the names of its referents."""

from collections.abc import Iterator, Sequence

from ...morphology.pronouns import HE_OR_SHE, ME, THEY, THIRD, YOU, get_pronoun_label
from ...syntax.person_shift import analyze_deictic_pronoun, shift_predicates_to_third_person
from ...syntax.pronoun_case import PronounUsage, analyze_demonstrative, analyze_pronoun
from ...text.edits import Edit
from ...text.lexemes import DAT
from ...text.tokens import Tokens
from ...types import MentionRecord, Name
from .name_insertion import format_names, replace_tokens


def find_pronoun_edits(
    tokens: Tokens, mention: MentionRecord, names: Sequence[Name], *, speakers: bool
) -> Iterator[Edit]:
    """Yield the edits for the pronoun `mention`, or none if a name cannot take its position.

    names: The referent's name, or those of a plural's members.
    speakers: Also replace «я», «ты» and «вы», and put their predicates in the third person.
    """
    index = tokens.get_token_range(mention.start_char, mention.end_char).start
    label = get_pronoun_label(tokens.get_norm(index))
    if len(names) > 1:
        usage = PronounUsage(DAT) if label == THIRD else analyze_pronoun(tokens, index) if label == THEY else None
    elif label in (ME, YOU):
        usage = analyze_deictic_pronoun(tokens, index) if speakers else None
    else:
        usage = analyze_pronoun(tokens, index) if label in HE_OR_SHE else analyze_demonstrative(tokens, index)
    if usage:
        yield _replace_pronoun(tokens, index, usage, names)
    if usage and label in (ME, YOU):
        for predicate_index, form in shift_predicates_to_third_person(tokens, index, names[0].gender):
            yield Edit(tokens.starts[predicate_index], tokens.ends[predicate_index], form)


def _replace_pronoun(tokens: Tokens, index: int, usage: PronounUsage, names: Sequence[Name]) -> Edit:
    form, new_text = tokens.forms[index], format_names(names, usage.case)
    if form.isupper() and len(form) > 1:
        new_text = new_text.upper()
    if usage.possessed_end is None:
        return replace_tokens(tokens, range(index, index + 1), new_text)
    # «её книга» becomes «книга Анны»
    start, end = tokens.get_char_offsets(range(index + 1 + (tokens.get_norm(index + 1) == "же"), usage.possessed_end))
    return replace_tokens(tokens, range(index, usage.possessed_end), f"{tokens.text[start:end]} {new_text}")
