"""The neural resolver: a mention-ranking network and a decoder, over any encoder."""

from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter

import numpy as np

from ...batching import batch_by_size
from ...linking.resolver import Passage
from ...morphology.pronouns import get_pronoun_label
from ...text.lexemes import get_person_noun_tags
from ...types import ChainRecord
from ..clusters import PERSONAL_PRONOUN_LABELS
from ..legal_parties import find_parties
from ..resolution import Resolution
from .candidates import select_head_indexes
from .document_state import DocumentState
from .encoders import Encoder
from .runtime import Runtime, get_runtime, pack_texts

# Longer texts gain nothing from packing, because comparing their mentions costs more than a graph call.
_MAX_PACKED_TEXT_TOKENS, _PACK_TOKENS = 120, 1000
_get_span_row = attrgetter("head_index", "first_index", "last_index")


class Ranker:
    """A resolver that runs the network `model` over the states of `encoder`."""

    is_neural = True

    def __init__(self, model: str, encoder: Encoder) -> None:
        self.model, self.encoder = model, encoder

    def __call__(self, passage: Passage) -> list[ChainRecord]:
        """Return the chains of `passage`, without the links of «я» and «ты» that speaker attribution adds."""
        (resolution,) = self.resolve_clusters([passage])
        return list(resolution.build_chains().values()) if resolution else []

    def resolve_clusters(self, passages: list[Passage]) -> list[Resolution | None]:
        """Return each passage's clusters, or None if it mentions nobody. No result depends on the other passages."""
        resolutions: dict[int, Resolution] = {}
        runtime = get_runtime(passages[0].models[self.model])
        for batch in _make_batches(list(filter(_can_mention_person, passages)), runtime.can_pack):
            states = [DocumentState(passage, runtime, self.encoder) for passage in batch]
            for windows in zip(*(state.windows for state in states), strict=True):
                _process_windows(runtime, states, windows)
            resolutions.update({id(state.passage): state.build_resolution(self.model) for state in states})
        return [resolutions.get(id(passage)) for passage in passages]


def _can_mention_person(passage: Passage) -> bool:
    """Return False if no token of `passage` can refer to a person, which is common in short texts."""
    tokens = passage.words
    if passage.needs_things or passage.given is not None or passage.names:
        return bool(tokens)
    has_person_word = any(
        get_person_noun_tags(norm) or get_pronoun_label(norm) in PERSONAL_PRONOUN_LABELS for norm in tokens.norms
    )
    return has_person_word or any(turn.kind for turn in tokens.turns) or bool(find_parties(tokens, {}))


def _make_batches(passages: list[Passage], can_pack: bool) -> Iterator[list[Passage]]:
    max_tokens = _MAX_PACKED_TEXT_TOKENS if can_pack else 0
    yield from ([passage] for passage in passages if len(passage.words) > max_tokens)
    short = [passage for passage in passages if len(passage.words) <= max_tokens]
    yield from batch_by_size(short, len(short), _PACK_TOKENS, lambda passage: len(passage.words))


def _process_windows(runtime: Runtime, states: list[DocumentState], windows: tuple[range, ...]) -> None:
    """Run the network once on one window of each text, and decode the result."""
    encoded = list(map(DocumentState.encode_window, states, windows, strict=True))
    logits = list(map(DocumentState.compute_head_logits, states, windows, encoded, strict=True))
    token_offsets, packed = [0, *accumulate(map(len, windows))], pack_texts(encoded)
    head_indexes = np.concatenate(
        [
            select_head_indexes(text_logits) + token_offset
            for text_logits, token_offset in zip(logits, token_offsets, strict=False)
        ]
    )
    detected_spans = runtime.find_spans(packed, head_indexes) if len(head_indexes) else np.zeros((0, 3), np.int64)
    head_offsets = np.searchsorted(head_indexes, token_offsets)
    candidates, spans = [], []
    for index, (state, window) in enumerate(zip(states, windows, strict=True)):
        text_candidates = state.build_candidates(
            window, detected_spans[head_offsets[index] : head_offsets[index + 1]] - token_offsets[index], logits[index]
        )
        rows = np.array(list(map(_get_span_row, text_candidates)), np.int64).reshape(-1, 3) - window.start
        spans.append(rows.clip(0, len(window) - 1) + token_offsets[index])
        candidates.append(text_candidates)
    if any(candidates):
        links = runtime.link(packed, np.concatenate(spans), *states[0].memory)
        mention_offsets = [0, *accumulate(map(len, candidates))]
        for index, state in enumerate(states):
            if candidates[index]:
                state.decode_window(
                    windows[index],
                    encoded[index],
                    candidates[index],
                    links.slice_mentions(*mention_offsets[index : index + 2]) if len(states) > 1 else links,
                )
