"""Tell the entity type of a column or a field from its heading, and find the cells of plain-text tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...caching import small_lru_cache
from . import entity
from .characters import fold_text
from .keywords import FILLER, compile_keywords, expand_keywords

# In the notation of `KEYWORDS`, but stricter: a heading has no other words than these and fillers.
_HEADINGS = {
    entity.EMAIL: "(?:адрес )?(?:эл|электронн*) (?:почт|адрес)*|почта|e ?mail(?: address)?|mail|[еи] ?м[еэа]йл",
    entity.IP_ADDRESS: "(?:ip|айпи)(?: (?:адрес|addr*))?|remote addr*",
    entity.ADDRESS: (
        "(?:(?:почтов|фактическ|юридическ)* )?адрес"
        "(?: (?:места )?(?:регистрации|проживания|жительства|доставки|прописки))?"
        "|место (?:жительства|регистрации|проживания)|прописка"
        "|(?:(?:postal|shipping|billing|delivery) )?addr(?:ess)?|adres"
    ),
    entity.DATE_OF_BIRTH: "(?:дата|год|день) рожд*|д ?р|г р|date of birth|birth ?(?:date|day|year)|dob|data rozhdeni*",
    entity.PHONE: (
        "телефон[ыа]?|тел|моб|мобильный|сотовый|факс|whats ?app|(?:tele)?phones?|telefon|tel|mobile|cell|fax|msisdn"
    ),
    entity.PASSPORT: "(?:загран)?паспорт(?:а|ные)?|код подразделения|pass?port",
    entity.SNILS: "снилс|snils",
    entity.INN: "инн|inn|tin|tax id",
    entity.OGRNIP: "огрнип|ogrnip",
    entity.OMS: "полиса?(?: [од]мс)?|омс|енп|oms(?: policy)?|polis",
    entity.DRIVER_LICENSE: "водительск* (?:удостоверени|прав)*|в ?у|driv*(?: s)? licen[sc]e",
    entity.BIRTH_CERTIFICATE: "(?:свидетельств*|св во) о рождении|birth certificate",
    entity.MILITARY_ID: "военн* билет*|военник|military id",
    entity.BANK_CARD: "карт[аы]|(?:credit |bank )?card|pan|cv[cv]",
    entity.BANK_ACCOUNT: "(?:расчетн*|банковск*) счет*|р сч?|bank account|iban",
    entity.LICENSE_PLATE: (
        "гос ?(?:рег )?(?:номер|знак)|грз|регистрационный знак|номер (?:авто*|машины|тс)|(?:licen[sc]e |car )?plate"
    ),
    entity.USERNAME: "логин|ник(?:нейм)?|имя пользователя|учетная запись|login|user ?name|nick(?:name)?|telegram|skype",
}
_HEADING = compile_keywords(_HEADINGS)
_HEADING_FILLER = expand_keywords(
    f"{FILLER}|контактн*|связи|доп*|покупател*|владельца|абонента|пользователя|родител*|матери|отца"
    "|user|client|customer|employee|patient|contact|home|work|primary|personal|series"
)
_HEADING_REST = re.compile(rf"(?:[\W\d_]*+{_HEADING_FILLER})*+[\W\d_]*+")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ])")
_MAX_HEADING_LENGTH = 60

_CELLS = {delimiter: re.compile(rf'(?:^|[{delimiter}])( *"[^"]*"|[^{delimiter}]*)') for delimiter in "\t|;,"}
_LINE = re.compile(r"[^\r\n]+")


class TableCell(NamedTuple):
    """A cell below a heading. `start` and `end` are character offsets."""

    start: int
    end: int
    heading: str


@small_lru_cache
def get_heading_label(heading: str) -> str | None:
    """Return the label that a column heading or a field name announces, or None: PHONE for «Моб. телефон»."""
    if len(heading) > _MAX_HEADING_LENGTH:
        return None
    folded = fold_text(_CAMEL_CASE_BOUNDARY.sub(" ", heading))
    labels = {match.lastgroup for match in _HEADING.finditer(folded)}
    return labels.pop() if len(labels) == 1 and _HEADING_REST.fullmatch(_HEADING.sub(" ", folded)) else None


def find_table_cells(text: str) -> Iterator[TableCell]:
    """Yield the cells of the Markdown, tab-separated and CSV tables in `text` that have a heading with a label.

    A table is a row of headings, and the lines after it that have as many cells.
    """
    headings: list[str] = []
    delimiter = ""
    for line in _LINE.finditer(text) if "\n" in text else ():
        cells = list(_CELLS[delimiter].finditer(line[0])) if headings else []
        if headings and len(cells) == len(headings):
            for cell, heading in zip(cells, headings, strict=True):
                yield TableCell(line.start() + cell.start(1), line.start() + cell.end(1), heading)
        else:
            delimiter, headings = _parse_heading_row(line[0])


def _parse_heading_row(line: str) -> tuple[str, list[str]]:
    """Return the delimiter and the headings of `line`. There are none unless one of them has a label."""
    delimiter = next((delimiter for delimiter in _CELLS if delimiter in line), "")
    if not delimiter or (delimiter == "," and ", " in line) or re.search(r"\d{4}|@", line):
        return "", []
    headings = [cell.strip(' "*') for cell in _CELLS[delimiter].findall(line)]
    return delimiter, headings if any(map(get_heading_label, headings)) else []
