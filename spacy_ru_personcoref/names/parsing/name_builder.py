"""Convert the selected hypothesis to a `Name` and to the character offsets of its parts."""

import re

from ...caching import small_lru_cache
from ...morphology.declension import restore_spelling
from ...text.tokens import Tokens
from ...types import FEMALE, FIRST, NUMERAL, PATRONYMIC, Name, NamePart
from .component_spans import ComponentSpan
from .components import ComponentClass, NameComponent, normalize_initial
from .hypotheses import SLOT_PARTS, NameHypothesis

_WORD_START = re.compile(r"(?<![^\W\d_])[^\W\d_]")
_VERBATIM_CLASSES = (ComponentClass.NUMERAL, ComponentClass.GENERATION, ComponentClass.QUOTED_NICKNAME)


def build_name(components: tuple[NameComponent, ...], hypothesis: NameHypothesis, gender: str | None) -> Name:
    """Return the nominative name of `hypothesis`, with the «ё» and the inner capitals of the original text.

    components: The components that `hypothesis` parses.
    gender: The predicted gender, which is None if it is uncertain.
    """
    parts: dict[str, str] = {}
    longest_form = max((component.form for component in components), key=len)
    for component, slot, lemma in zip(components, hypothesis.slots, hypothesis.lemmas, strict=True):
        part = SLOT_PARTS.get(slot, slot)
        if slot == "initials":
            parts[FIRST], parts[PATRONYMIC] = component.form[0], component.form[1]
            continue
        if component.classes in _VERBATIM_CLASSES:
            value = component.form
        elif component.classes == ComponentClass.INITIAL:
            value = normalize_initial(component.form, longest_form)
        else:
            value = _format_particles(component.particles) + _restore_spelling(component.form, lemma)
        if part == PATRONYMIC:
            value += component.suffix
        elif component.suffix:
            parts[NUMERAL] = component.suffix[:-2] + "ая" if gender == FEMALE else component.suffix
        parts[part] = f"{parts[part]} {value}" if part in parts else value
    return Name(**parts, gender=gender, surname_first=hypothesis.slots[0] == "family")


def locate_parts(tokens: Tokens, spans: list[ComponentSpan], hypothesis: NameHypothesis) -> tuple[NamePart, ...]:
    """Return the character offsets of each part, relative to the start of the name."""
    name_start_char, parts = tokens.starts[spans[0].start], []
    for span, slot in zip(spans, hypothesis.slots, strict=True):
        start, end = tokens.starts[span.start] - name_start_char, tokens.ends[span.end - 1] - name_start_char
        if slot == "initials":
            parts += [NamePart(FIRST, start, start + 1), NamePart(PATRONYMIC, start + 1, end)]
        else:
            parts.append(NamePart(SLOT_PARTS.get(slot, slot), start, end))
    return tuple(parts)


def _format_particles(particles: str) -> str:
    return particles.title() if particles.isupper() else particles


@small_lru_cache
def _restore_spelling(form: str, lemma: str) -> str:
    """Return `lemma` spelled like `form`. An all-uppercase or all-lowercase `form` is title-cased first."""
    if form.isupper() or form.islower():
        form = _WORD_START.sub(lambda match: match.group().upper(), form.lower())
    return "-".join(map(restore_spelling, form.split("-"), lemma.split("-"), strict=False))
