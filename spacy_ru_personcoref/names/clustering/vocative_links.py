"""Link a name in the vocative to the name of the person who speaks the adjacent turns."""

from collections.abc import Iterator

from ...types import Name
from . import thresholds
from .link_context import ChainPair, LinkContext, are_complementary, is_first_name_only


def link_vocatives_to_speakers(context: LinkContext) -> Iterator[ChainPair]:
    """Link a first name in the vocative to the surname of the usual speaker of the adjacent turns.

    «Александр Николаевич, …» is said next to turns that are labeled «А.Шохин», or that end with «— сказал Шохин».
    """
    for given, (counts, _) in context.speaker_counts.items():
        for family, count in counts.most_common(2):
            family_name = context.chains[family].name
            is_usual = count >= thresholds.MIN_REPLY_COUNT and count > thresholds.MIN_REPLY_RATIO * counts.total()
            if (
                are_complementary(context.chains[given].name, family_name)
                and (family_name.firstname or is_usual)
                and counts[given] < count
            ):
                yield given, family


def link_pet_names(context: LinkContext) -> Iterator[ChainPair]:
    """Link a bare first name that never speaks to another first name that answers to it: «Поль» and «Павел»."""
    for pet_index, (counts, same_turn_counts) in context.speaker_counts.items():
        pet = context.chains[pet_index]
        for index, count in counts.most_common(1):
            speaker = context.chains[index]
            if (
                _is_bare_first_name(pet.name)
                and speaker.name.firstname
                and len(speaker.mentions) > 2 * len(pet.mentions)
                and count
                >= max(thresholds.MIN_PET_NAME_REPLY_COUNT, thresholds.MIN_PET_NAME_REPLY_RATIO * len(pet.mentions))
                and count > thresholds.MIN_REPLY_RATIO * counts.total()
                and not (counts[pet_index] or same_turn_counts[index])
            ):
                yield pet_index, index


def _is_bare_first_name(name: Name) -> bool:
    return is_first_name_only(name) and not name.patronymic
