"""Format the people of a collection as a terminal table or as CSV rows."""

from collections.abc import Iterable, Iterator

from ..registry import Person
from .escaping import escape_control_characters
from .relation_labels import get_relation_label
from .text_table import align_columns, truncate_cell

# A CSV file with these columns can be edited and used as a watch-list.
PEOPLE_COLUMNS = (
    "id",
    "name",
    "gender",
    "mention_count",
    "text_count",
    "quote_count",
    "positions",
    "spellings",
    "sources",
    "employers",
    "relatives",
)
PERSON_RELATION_COLUMNS = (
    *("subject_id", "subject", "type", "value", "object_id", "object"),
    *("confidence", "date", "source", "start_char", "end_char"),
)
_MAX_CSV_CELL_LENGTH = 32_000  # Excel's limit is 32,767


def format_people_table(people: Iterable[Person]) -> str:
    """Return a terminal table with a line for each of `people`."""
    rows = [["id", "name", "gender", "mentions", "texts", "positions", "employers", "also written"]]
    for person in people:
        name = person.name
        other_spellings = [spelling for spelling in person.spellings if spelling != name]
        counts = map(str, (person.mention_count, len(person.sources)))
        lists = (truncate_cell(", ".join(values)) for values in (person.positions, person.employers, other_spellings))
        cells = person.id, name, person.gender or "", *counts, *lists
        rows.append([escape_control_characters(" ".join(cell.split())) for cell in cells])
    if len(rows) == 1:
        return "no people\n"
    return "".join(f"{line}\n" for line in align_columns(rows))


def build_person_row(person: Person) -> list[str]:
    """Return the cells of `person` for `PEOPLE_COLUMNS`."""
    counts = map(str, (person.mention_count, len(person.sources), len(person.quotes)))
    lists = (
        truncate_cell(" | ".join(values), _MAX_CSV_CELL_LENGTH)
        for values in (
            person.positions,
            person.spellings,
            person.sources,
            person.employers,
            _describe_relatives(person),
        )
    )
    return [person.id, person.name, person.gender or "", *counts, *lists]


def _describe_relatives(person: Person) -> list[str]:
    """Return each relative once, after what they are to `person`: "child: Пётр Белов"."""
    descriptions: dict[str, None] = {}
    for relation in person.relations:
        if relation.object:
            is_subject = relation.subject is person
            relative = relation.object if is_subject else relation.subject
            descriptions[f"{get_relation_label(relation.type, is_subject=is_subject)}: {relative.name}"] = None
    return list(descriptions)


def iter_person_relation_rows(people: Iterable[Person]) -> Iterator[list[str]]:
    """Yield the cells for `PERSON_RELATION_COLUMNS` of each relation of `people`, once for each text that states it."""
    people = dict.fromkeys(people)
    for person in people:
        for relation in person.relations:
            subject, relative = relation.subject, relation.object
            if subject is person or subject not in people:
                yield [
                    *(subject.id, subject.name, relation.type, relation.value),
                    *((relative.id, relative.name) if relative else ("", "")),
                    *(f"{relation.confidence:g}", relation.date or "", relation.source),
                    *(str(relation.start_char), str(relation.end_char)),
                ]
