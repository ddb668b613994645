"""Find a record's id in a collection, its date, and its title in the HTML report."""

from collections.abc import Iterable
from pathlib import PureWindowsPath

from ..io.json_files import to_json
from ..io.records import Record
from ..io.tables import normalize_heading
from ..output.html.index import strip_directories
from ..output.text_table import truncate_cell

_ID_FIELDS = ("id", "ид", "uid", "uuid", "guid", "doc_id", "article_id", "url", "link", "ссылка")
_TITLE_FIELDS = ("title", "headline", "heading", "заголовок", "название")
_DATE_FIELDS = (
    *("date", "published", "published_at", "pub_date", "publication_date", "publish_date", "date_published"),
    *("datetime", "created_at", "timestamp", "дата", "дата публикации", "дата и время"),
)
_MAX_TITLE_LENGTH = 200


def find_field(record: Record, names: Iterable[str]) -> str | None:
    """Return the value of the first of the fields `names` that holds a non-empty string or a number."""
    fields = {normalize_heading(name): value for name, value in record.other_fields.items()}
    for value in (fields.get(normalize_heading(name)) for name in names):
        if not isinstance(value, dict | list | bool | None) and (text := _format_value(value)):
            return text
    return None


def _format_value(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else to_json(value)


def find_id(record: Record) -> str | None:
    """Return the value of a field such as `id` or `url`, or None."""
    return find_field(record, _ID_FIELDS)


def find_date(record: Record) -> str | None:
    """Return the value of a field such as `date` or `published_at`, as it is written, or None."""
    return find_field(record, _DATE_FIELDS)


def get_title(record: Record) -> str:
    """Return the record's title or id field, or else its file's name without the directories."""
    title = find_field(record, _TITLE_FIELDS) or find_id(record)
    if title is None or PureWindowsPath(title).root:
        title = strip_directories(title or find_field(record, ["source"]) or record.source)
    return truncate_cell(title, _MAX_TITLE_LENGTH)
