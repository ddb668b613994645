"""Read the user's lists: known names, stop words and aliases. Each is a text file, a table or a JSON array."""

import re
from collections.abc import Iterator
from pathlib import Path
from string import digits

from ..errors import PersonCorefError
from .archives import ARCHIVE_ERRORS
from .format_detection import detect_format
from .formats import FileFormat
from .input_file import InputFile
from .name_cells import find_name_header, join_name_cells, select_name_columns
from .records import ReadOptions, RecordError, find_decode_error
from .tables import Table, make_headerless_table, match_headings, normalize_heading

_WORD_HEADINGS = ("word", "слово", "стоп-слово")
_ALIAS_HEADINGS = (
    "aliases, alias, псевдонимы, псевдоним, алиасы, синонимы, другие имена, варианты, варианты имени, "
    "варианты написания, другие написания, написания, also known as, aka, other names"
).split(", ")


def read_phrases(path: Path | None) -> tuple[str, ...]:
    """Return each name or phrase in the file `path`."""
    return tuple(_normalize_phrase(phrase) for row in _read_rows(path) for phrase in row)


def read_aliases(path: Path | None) -> tuple[tuple[str, ...], ...]:
    """Return the names on each line of `path`. Commas separate names only in a line that has no other separator."""
    groups = []
    for row in _read_rows(path):
        names = [name for cell in row for name in re.split(r"[;|=\t]", cell)]
        group = tuple(filter(None, map(_normalize_phrase, names if len(names) > 1 else names[0].split(","))))
        if len(group) > 1:  # not a title
            groups.append(group)
    if path and not groups:
        raise PersonCorefError(
            f"{path}: no line has two names. Put each person's names on one line: Владимир Ульянов; Ленин"
        )
    return tuple(groups)


def find_alias_columns(header: list[str]) -> list[int]:
    """Return the indexes of the columns of other names, including numbered ones: «Псевдоним 1», «Псевдоним 2»."""
    headings = set(map(normalize_heading, _ALIAS_HEADINGS))
    return [index for index, heading in enumerate(header) if normalize_heading(heading).rstrip(digits) in headings]


def _normalize_phrase(phrase: str) -> str:
    phrase = " ".join(phrase.split())
    return phrase[1:-1].strip() if phrase.startswith('"') and phrase.endswith('"') else phrase


def _read_rows(path: Path | None) -> list[list[str]]:
    if path is None:
        return []
    try:
        with path.open("rb") as stream:
            tables = _read_list_tables(*detect_format(InputFile(path.name, stream)))
            rows = [[cell.strip() for cell in cells] for table in tables for cells in _iter_table_rows(table)]
    except (OSError, ValueError, *ARCHIVE_ERRORS) as error:
        raise PersonCorefError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    if decode_error := find_decode_error(str(path), "\n".join(map(" ".join, rows))):
        raise PersonCorefError(f"{path}: {_describe_error(decode_error)}")
    return list(filter(None, ([cell for cell in row if any(map(str.isalpha, cell))] for row in rows)))


def _read_list_tables(file_format: FileFormat, input_file: InputFile) -> Iterator[Table]:
    """Yield the tables of a list. A format with no list reader gives a row for each line that is not a comment."""
    if file_format.list_reader:
        yield from file_format.list_reader(input_file, _find_header)
        return
    for record in file_format.reader(input_file, ReadOptions()):
        if isinstance(record, RecordError):
            raise PersonCorefError(_describe_error(record))
        yield make_headerless_table([line] for line in record.text.splitlines() if not line.lstrip().startswith("#"))


def _describe_error(error: RecordError) -> str:
    """Return the message of `error` with another remedy, because --encoding does not apply to lists."""
    return re.sub(r"(?:give|try) --encoding.*", "save it as UTF-8", error.message)


def _find_header(rows: list[list[str]]) -> int | None:
    """Return the header's index. «Заказчик» with no names below it is a stop word, and not a heading."""
    index = match_headings([*_WORD_HEADINGS, *_ALIAS_HEADINGS, "name"])(rows)
    return find_name_header(rows, needs_names_below=True) if index is None else index


def _iter_table_rows(table: Table) -> Iterator[list[str]]:
    """Yield the name and the aliases of each row, or all its cells if the table has no name or word column."""
    if table.omissions:
        raise PersonCorefError(table.omissions[0])
    word_column = table.find_column(_WORD_HEADINGS)
    name_columns, alias_columns = select_name_columns(table.header), find_alias_columns(table.header)
    for _, cells in table.rows:
        if word_column is None and not name_columns:
            yield cells
            continue
        aliases = [alias for index in alias_columns for alias in re.split("[;|,]", cells[index])]
        yield [join_name_cells(cells, name_columns) if word_column is None else cells[word_column], *aliases]
