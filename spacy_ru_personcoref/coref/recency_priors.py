"""Recency priors for news, which a network trained on fiction underestimates. Each adds to a link's probability."""

from collections.abc import Iterator

from ..data import load_word_set
from ..morphology.pronouns import HE_OR_SHE
from ..morphology.referents import Referent
from ..text.tokens import DASHES
from . import thresholds
from .clusters import Clusters, get_title_lemmas
from .document_context import DocumentContext


class RecencyPriors:
    """Tracks the last quoted source and title holders. Pass every mention to `record_mention`, in text order."""

    def __init__(self, context: DocumentContext, clusters: Clusters) -> None:
        self.context, self.clusters = context, clusters
        self._last_source: int | None = None
        self._last_title_holders: dict[str, int] = {}  # by the title's lemma

    def get_priors(self, mention: int) -> Iterator[tuple[int, float]]:
        """Yield (antecedent, prior) pairs for `mention`.

        «…, добавил он» and «…, считает эксперт» tend to be the last source, and an unmodified «министр» the last
        person named with that title.
        """
        candidate, referent = self.clusters.candidates[mention], self.clusters.referents[mention]
        if candidate.name or self.context.dialogue_density >= thresholds.FICTION_DIALOGUE_DENSITY:
            return
        if referent.pronoun_label in HE_OR_SHE and (gloss := self._find_gloss(candidate.head_index)) is not None:
            yield gloss, thresholds.GLOSS_PRIOR
        elif self._last_source is not None and self._is_source(mention) and _can_be_last_source(referent):
            yield self._last_source, thresholds.LAST_SOURCE_PRIOR
        is_bare = candidate.first_index == candidate.last_index and not referent.is_plural
        if is_bare and referent.noun_lemma in self._last_title_holders:
            yield self._last_title_holders[referent.noun_lemma], thresholds.LAST_TITLE_HOLDER_PRIOR

    def _find_gloss(self, pronoun_index: int) -> int | None:
        """Return the name that an editor adds in parentheses: «он (Сомов)», «она (Белова. — Ред.)»."""
        tokens, aligned_name = self.context.tokens, self.context.names.get(pronoun_index + 2)
        is_gloss = (
            aligned_name
            and tokens.get_norm(pronoun_index + 1) == "("
            and tokens.get_norm(aligned_name.last_index + 1) in (")", ".", *DASHES)
        )
        return self.clusters.find_mention(aligned_name.name_start) if aligned_name and is_gloss else None

    def record_mention(self, mention: int) -> None:
        """Update the last source and the title holders with `mention`."""
        if self._is_source(mention):
            self._last_source = mention
        if (name := self.clusters.candidates[mention].name) and name.descriptor:
            self._last_title_holders.update(dict.fromkeys(get_title_lemmas(name), mention))

    def _is_source(self, mention: int) -> bool:
        utterance = self.context.utterances_by_source.get(self.clusters.head_indexes[mention])
        return utterance is not None and not utterance.turn.is_dialogue and not utterance.outer


def _can_be_last_source(referent: Referent) -> bool:
    return referent.pronoun_label in HE_OR_SHE or (
        referent.noun_lemma in load_word_set("source_role_nouns") and not referent.is_plural
    )
