"""The words that tell what a number is, and their search around a number. All patterns match folded text."""

import re
import sys
from bisect import bisect_left, bisect_right
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz.distance import OSA

from ...caching import small_lru_cache
from . import entity

OTHER = "OTHER"  # the label of a keyword whose number is no personal data
DOCUMENT_LABELS = (entity.PASSPORT, entity.DRIVER_LICENSE, entity.BIRTH_CERTIFICATE, entity.MILITARY_ID)
_ANY_DOCUMENT = "ANY_DOCUMENT"

# `*` stands for the rest of a word, and a space for any separator. The first alternative that matches counts.
KEYWORDS = {
    # «ОГРН» is often written for «ОГРНИП», which has 15 digits and starts with 3.
    entity.OGRNIP: (
        "огрнип*|(?:огрн|номер) ип|огрн(?=\\W{1,5}3\\d{14})|ogrnip"
        "|основн* государственн* регистрационн* номер* индивидуальн* предпринимател*"
    ),
    entity.SNILS: (
        "снилс*|snils|с н и л с|страхов* (?:номер|свидетельств|счет)*|индивидуальн* лицев* счет*|пенсионн*|пфр|сфр"
    ),
    entity.INN: "инн (?:и )?кпп|и+н+|инэнэн|иенен|енн|и н н|inn|tin|tax id|налогоплательщик*|налогов* номер*",
    entity.OMS: "ф?омс|о м с|дмс|енп|oms|полис(?:[ауе]|ом)?|policy|мед* (?:страхов|полис)*|страхов(?:к*|ой)",
    entity.DRIVER_LICENSE: (
        "водительск*(?: (?:удостоверен|прав)*)?|вод (?:уд|удост|удостоверен*)|в ?у|прав(?:а|ах|ами)?|водител*|гибдд"
        "|driver*(?: s)?(?: licen*)?|driving licen*"
    ),
    entity.MILITARY_ID: (
        "военн*(?: билет*)?|воен билет*|военкомат*|военнослужащ*|воинск*|приписн*|в ?б|military(?: id)?"
    ),
    entity.PASSPORT: (
        "(?:загран)?паспорт*(?! (?:издели|качеств|оборудовани|объект|сделк|безопасност))"
        "|пасп|загран(?:ник*)?|passport*|pasport*|удостовер* личност*|подразделени*|подр|к п"
        "|вид* на жительство|внж"
    ),
    entity.BANK_CARD: (
        "карт(?:[аыеу]|ой|очк*)?|кредитк*|card*|visa|виз[аыу]|master ?card|мастеркард*|maestro|union ?pay|amex|pan"
    ),
    entity.BANK_ACCOUNT: "(?:расчетн*|банковск*|текущ*|лицев*) счет*|номер* счета|[рл] сч?|iban|account",
    entity.PHONE: (
        "телефон*|тел|тлф|т(?=\\.)|моб|мобильн*|сот|сотов*|факс*|(?:по|пере|до|со)?звон*|набер*|набрать|связ[иья]*"
        "|свяж*|контакт*|whats ?app|в[ао]тсап*|вацап*|viber|вайбер*|телеграм*|telegram"
        "|(?:tele)?phone*|tel|mobile|fax"
    ),
    OTHER: (
        "заказ(?:[ауеы]|о[мв])?|заявк*|договор*|контракт*|накладн*|артикул*|арт|трек*|отслеживани*|отправлени*|посылк*"
        "|штрих ?код*|серийн*|инвентарн*|заводск*|кадастров*|парти[яию]|обращени*|тикет*|чек[аеу]?|квитанци*|фактур*"
        "|транзакци*|операци*|платеж(?:[ауе]|ом)?|поручени*|приказ*|постановлени*|распоряжени*|закон*"
        "|стать[яиею]|дел[оау]|протокол*|исх|вх|лицензи*|диплом*|сертификат*|патент*|товарн* знак*|облигаци*"
        "|закупк*|лот[ауе]?|брон[ьи]*"
        "|свидетельств* о (?:регистрации|праве|государственной)|огрн|кпп|бик|окпо|октмо|окато|кбк|уин|индекс*|рейс*"
        "|сумм*|цен[аыеу]|стоимост*|итого|баланс*|остат(?:ок|к*)|оклад*|выручк*|тираж*|верси[яию]|заявлени* №"
        "|код* (?:ошибки|товара|подтверждения)|к сч?|корр?(?:еспондентск*)? счет*|isbn|issn|imei|vin|ean|sku|doi|order*"
        "|invoice|amount|price|total|timestamp|time|created|updated|u?u?id|version|build"
    ),
    entity.BIRTH_CERTIFICATE: "свидетельств*(?: о рождении)?|св в[оаеу]|о рождении|сор|загс*|birth certificate",
    _ANY_DOCUMENT: "сери(?:[яию]|ей)|удостоверени*",
}
# Words that may stand between a keyword and its number, or beside the keyword in a heading.
FILLER = (
    "и|номер*|ном|сери*|сер|с(?=\\.)|n|no|nr|number|num|рф|росси*|федерации|граждан*|мо[йяеи]|моего|моей|ваш*"
    "|наш*|его|ее|свой|это|так(?:ой|ая)|следующ*|данные|реквизиты|физ*|юр*|лиц[ао]|организации|компании|ип"
    "|клиент*|пациент*|сотрудник*|работник*|получател*|плательщик*|заявител*|ребенка|для"
    "|раб|рабоч*|дом|домашн*|личн*|основн*|банковск*|мир|код"
)

_COMMON_SPELLINGS = {
    entity.PASSPORT: "паспорт паспорта",
    entity.SNILS: "снилс снилса",
    entity.OMS: "полис полиса",
    entity.DRIVER_LICENSE: "водительское водительские водительского",
    entity.BIRTH_CERTIFICATE: "свидетельство свидетельства",
    entity.MILITARY_ID: "военный военного военник",
    entity.BANK_CARD: "карта карты карточка банковской",
    entity.PHONE: "телефон телефона",
}
_WINDOW_BEFORE, _WINDOW_AFTER = 200, 40  # characters
_MAX_CLAUSE_LENGTH = 60
_SPELL_CHECKED_WORD_COUNT = 3  # before a number
_LETTER = "[a-zа-я]"


def expand_keywords(keywords: str) -> str:
    """Return the regular expression that matches whole words for `keywords`, in the notation of `KEYWORDS`."""
    expanded = keywords.replace("*", f"{_LETTER}*+").replace(" ", r"(?:[\s./\\_'-]{1,3})")
    return f"(?:{expanded})(?!{_LETTER})"


def compile_keywords(keywords_by_label: dict[str, str]) -> re.Pattern[str]:
    """Return a pattern that matches any of the keywords, with its label as the match's `lastgroup`."""
    groups = "|".join(f"(?P<{label}>{expand_keywords(keywords)})" for label, keywords in keywords_by_label.items())
    return re.compile(f"(?<!{_LETTER})(?={_LETTER})(?:{groups})")


_KEYWORD = compile_keywords(KEYWORDS)
_ADJACENT_GAP = re.compile(rf"(?:[\W_]{{0,40}}+{expand_keywords(FILLER)}){{0,6}}+[\W_]{{0,40}}+")
_CLAUSE_GAP = re.compile(rf"[^\d!?\n]{{0,{_MAX_CLAUSE_LENGTH}}}")
# The second keyword only describes the first: «телефон для оформления заказа», «ИНН получателя платежа».
_PURPOSE_GAP = re.compile(r" (?:(?:\w+ )?(?:для|по|из|в|при) (?:\w+ ){0,2}|\w+(?:теля|ика) )")
_LIST_GAP = re.compile(r"[\s:№]{0,5}+(?:\d{8,}+,? (?:и )?)+")  # «артикулы: 9853001209, 9853001210»
_PERSONAL_TRIGGER = re.compile(
    expand_keywords("\\b(?:мо[йяеи]|твой|его|ее|данные|документ*|реквизит*|запиш*|перев[ео]д*|скин*)")
)
_FOLLOWING_NUMBER = re.compile(r"[^\d.!?]{0,20}\d")
_WORD = re.compile("[а-я]{4,}")


class Support(IntEnum):
    """How strongly the context points to a label. It is added to the `Evidence` of the number's own form."""

    CONTRADICTED = -3  # a keyword of `OTHER` is adjacent
    DOUBTFUL = 0  # a keyword of `OTHER` is in the same clause
    NEUTRAL = 1
    INDIRECT = 2  # the keyword follows the number or belongs to an earlier one, or there is a trigger such as «мой»
    NEAR = 3
    ADJACENT = 5


class Context(NamedTuple):
    """The support of each label at one number."""

    by_label: dict[str, Support]  # the most probable label first
    default: Support  # of the labels without a keyword


class KeywordIndex:
    """The keywords of a `fold_text` result. Only the text around the numbers is searched, and only once.

    The numbers must be passed in text order.
    """

    def __init__(self, folded: str) -> None:
        self._folded = folded
        self._matches: list[re.Match[str]] = []
        self._searched_end = 0

    def find_context(self, start: int, end: int, previous_end: int, *, include_generic: bool = True) -> Context:
        """Return what the keywords say about the number from the offset `start` to `end`.

        previous_end: The end offset of the last entity that was found before the number, or 0.
        include_generic: Whether «серия» and «удостоверение» support all `DOCUMENT_LABELS`.
        """
        folded = self._folded
        keywords = self._find_matches(max(0, start - _WINDOW_BEFORE), start)[::-1]
        by_label: dict[str, Support] = {}
        is_adjacent = True
        for index, match in enumerate(keywords):
            label = str(match.lastgroup)
            is_adjacent = is_adjacent and _ADJACENT_GAP.fullmatch(folded, match.end(), start) is not None
            if label == OTHER and not by_label and is_adjacent:
                return Context({}, Support.CONTRADICTED)
            if label == OTHER and index == 0 and _is_in_same_clause(folded, match.end(), start):
                return Context({}, Support.DOUBTFUL)
            if label not in (OTHER, _ANY_DOCUMENT) and label not in by_label:
                support = Support.NEAR if match.start() >= previous_end else Support.INDIRECT
                by_label[label] = Support.ADJACENT if is_adjacent else support

        has_trigger = Support.ADJACENT in by_label.values()
        if not has_trigger:
            clause = folded[max(previous_end, start - _MAX_CLAUSE_LENGTH) : start]
            has_trigger = _PERSONAL_TRIGGER.search(clause) is not None
            last_words = _WORD.findall(clause)[-_SPELL_CHECKED_WORD_COUNT:]
            misspelled = dict.fromkeys(filter(None, map(_get_misspelled_label, last_words)), Support.NEAR)
            by_label = misspelled | by_label | misspelled  # these labels go first, and override a weaker support
            if following_label := self._find_following_label(end):
                by_label.setdefault(following_label, Support.INDIRECT)
        if include_generic and any(
            match.lastgroup == _ANY_DOCUMENT and match.start() >= previous_end for match in keywords
        ):
            by_label |= {label: max(by_label.get(label, Support.NEAR), Support.NEAR) for label in DOCUMENT_LABELS}
        return Context(by_label, Support.INDIRECT if has_trigger else Support.NEUTRAL)

    def _find_following_label(self, end: int) -> str | None:
        """Return the label of a keyword after `end` that has no number of its own: «4503 123456 — это паспорт»."""
        match = next(iter(self._find_matches(end, end + _WINDOW_AFTER)), None)
        if not match or match.lastgroup in (OTHER, _ANY_DOCUMENT) or _FOLLOWING_NUMBER.match(self._folded, match.end()):
            return None
        return match.lastgroup if _CLAUSE_GAP.fullmatch(self._folded, end, match.start()) else None

    def _find_matches(self, start: int, end: int) -> list[re.Match[str]]:
        """Return the keywords between the offsets `start` and `end`, except those that only describe another."""
        while self._searched_end < end:
            match = _KEYWORD.search(self._folded, max(start, self._searched_end))
            self._searched_end = match.end() if match else sys.maxsize
            if match and not self._describes_previous_keyword(match):
                self._matches.append(match)
        first = bisect_left(self._matches, start, key=re.Match.start)
        return self._matches[first : bisect_right(self._matches, end, first, key=re.Match.end)]

    def _describes_previous_keyword(self, match: re.Match[str]) -> bool:
        if match.lastgroup != OTHER or not self._matches or self._matches[-1].lastgroup == OTHER:
            return False
        return _PURPOSE_GAP.fullmatch(self._folded, self._matches[-1].end(), match.start()) is not None


def has_other_keyword(folded: str) -> bool:
    """Return True if `folded` names a number that is no personal data, such as an order's."""
    return any(match.lastgroup == OTHER for match in _KEYWORD.finditer(folded))


def _is_in_same_clause(folded: str, keyword_end: int, start: int) -> bool:
    is_continuous = any(gap.fullmatch(folded, keyword_end, start) for gap in (_CLAUSE_GAP, _LIST_GAP))
    return is_continuous and not _PERSONAL_TRIGGER.search(folded, keyword_end, start)


@small_lru_cache
def _get_misspelled_label(word: str) -> str | None:
    max_distance = 1 if len(word) < 7 else 2
    for label, spellings in _COMMON_SPELLINGS.items():
        if any(OSA.distance(word, spelling) <= max_distance for spelling in spellings.split()):
            return None if _KEYWORD.fullmatch(word) else label
    return None
