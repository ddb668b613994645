"""Synthetic pipeline results, as input for the benchmark of cross-document coreference."""

import json
import random
from itertools import accumulate
from pathlib import Path

from spacy_ru_personcoref.data import load_word_labels
from spacy_ru_personcoref.morphology.surnames import get_feminine_form

_SYLLABLES = [consonant + vowel for consonant in "бвгдзклмнпрстфхчш" for vowel in "аеиоу"]
_PATRONYMIC_STEMS = ["Иванов", "Петров", "Сергеев", "Андреев", "Олегов", "Викторов"]
_FILLER_SENTENCE = "Об этом говорится в сообщении, которое было опубликовано во вторник на сайте ведомства. "


def _generate_people(count: int, rng: random.Random) -> list[dict]:
    """Return `count` people, four for each surname on average, with a skewed distribution of surnames."""
    first_names = sorted(set(load_word_labels("diminutives").values()))
    job_titles = sorted(load_word_labels("occupation_domains"))
    surnames = [
        "".join(rng.choices(_SYLLABLES, k=rng.randint(1, 3))) + rng.choice(["нов", "рин", "левский", "ченко"])
        for _ in range(count // 4)
    ]
    people = []
    for _ in range(count):
        first, last = rng.choice(first_names), surnames[int(len(surnames) * rng.random() ** 2)]
        is_female = first.endswith(("а", "я"))
        people.append(
            {
                "firstname": first.title(),
                "lastname": (get_feminine_form(last) if is_female else last).title(),
                "patronymic": rng.choice(_PATRONYMIC_STEMS) + ("на" if is_female else "ич"),
                "gender": "female" if is_female else "male",
                "job_title": rng.choice(job_titles),
            }
        )
    return people


def _generate_chain(person: dict, index: int, rng: random.Random) -> dict:
    """Return a chain in JSON form. Its name is usually the first name and surname, and otherwise a variant."""
    first, last, patronymic = person["firstname"], person["lastname"], None
    match rng.choices(["usual", "full", "surname", "first", "initial", "typo"], [70, 5, 15, 4, 3, 3])[0]:
        case "full":
            patronymic = person["patronymic"]
        case "surname":
            first = None
        case "first":
            last = None
        case "initial":
            first = first[0]
        case "typo":
            last = last[:2] + rng.choice("аоеин") + last[3:]
    name = " ".join(filter(None, [first, patronymic, last]))
    parts = {"firstname": first, "lastname": last, "patronymic": patronymic, "nickname": None}
    shared_fields = {"gender": person["gender"], "address": None, "descriptor": None, "confidence": 0.9, "case": "nom"}
    mentions = []
    for mention_index in range(rng.randint(1, 7)):
        text, kind = ("он", "pronoun") if mention_index % 2 else (name, "name")
        start = 400 * mention_index + 40 * index
        offsets = {"start_char": start, "end_char": start + len(text)}
        phrase_offsets = {f"phrase_{field}": offset for field, offset in offsets.items()}
        mentions.append({"text": text, **offsets, **phrase_offsets, "kind": kind, **parts, **shared_fields})
    quote = {
        "text": _FILLER_SENTENCE,
        "start_char": 0,
        "end_char": 88,
        "kind": "direct",
        "spans": [[0, 88]],
        "speaker": index,
    }
    return {
        **{"index": index, "name": name, **parts, "gender": person["gender"], "is_person": True, "includes": []},
        "positions": [person["job_title"]] if rng.random() < 0.5 else [],
        "mentions": mentions,
        "quotes": [quote] if rng.random() < 0.3 else [],
    }


def write_results(path: Path, text_count: int) -> None:
    """Write `text_count` records as `personcoref run --format jsonl` does.

    A text has five named people on average, drawn by Zipf's law from twice as many people as there are texts.
    """
    rng = random.Random(0)
    people = _generate_people(2 * text_count, rng)
    cumulative_weights = list(accumulate(1 / (rank + 10) for rank in range(len(people))))
    with path.open("w", encoding="utf-8") as file:
        for text_id in range(text_count):
            mentioned_people = rng.choices(people, cum_weights=cumulative_weights, k=rng.randint(1, 9))
            chains = [_generate_chain(person, index, rng) for index, person in enumerate(mentioned_people)]
            record = {"id": text_id, "text": _FILLER_SENTENCE * 25, "coref": {"format": 1, "chains": chains}}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
