"""Decide whether the members of a plural are known well enough to replace it."""

import re
from bisect import bisect_left
from itertools import pairwise

from ...types import ChainRecord, MentionRecord, Name

_COORDINATOR = re.compile(r"\s*(?:,|и|с|со|вместе с|вместе со)(?:\s+(?:его|её|ее|сво\w+))?\s*")
_MAX_DISTANCE_CHARS = 200  # from the coordination to the pronoun


def find_coordinated_names(text: str, plural: ChainRecord, pronoun: MentionRecord) -> list[Name]:
    """Return the members' names if they were last mentioned together, shortly before `pronoun`: «Анна и Олег… они».

    Otherwise return []: the resolver's guess about members who are named apart is wrong more often than right.
    """
    last_mentions = []
    for member in plural.includes:
        index = bisect_left(member.mentions, pronoun.start_char, key=lambda mention: mention.start_char)
        if not index or not any(member.name.parts):
            return []
        last_mentions.append((member.mentions[index - 1], member.name))
    last_mentions.sort(key=lambda item: item[0].start_char)
    mentions = [mention for mention, _ in last_mentions]
    is_coordination = all(_are_coordinated(text, left, right) for left, right in pairwise(mentions))
    is_near = pronoun.start_char - mentions[-1].end_char <= _MAX_DISTANCE_CHARS
    return [name for _, name in last_mentions] if is_coordination and is_near else []


def _are_coordinated(text: str, left: MentionRecord, right: MentionRecord) -> bool:
    start = right.phrase_start if right.phrase_start > left.end_char else right.start_char
    return _COORDINATOR.fullmatch(text, left.end_char, start) is not None
