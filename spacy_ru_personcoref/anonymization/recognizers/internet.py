"""Find e-mail addresses, URLs, IP addresses, handles and logins. Surrogates use reserved domains and networks."""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv6Address, ip_address
from random import Random

from .characters import ZERO_WIDTH_SPACE, create_login, fold_text
from .entity import EMAIL, IP_ADDRESS, URL, USERNAME, EntitySpan
from .keywords import expand_keywords

_CONFIDENCE, _LOW_CONFIDENCE = 0.95, 0.7
_SURROGATE_DOMAINS = ("example.com", "example.net", "example.org")
_COMMON_TLD = "(?:ru|su|com|org|net|biz|io|dev|me|by|kz|ua|uz|edu|gov|рф)"

_AT_WORD = r"[(\[{<] ?(?:at|собака) ?[)\]}>]|(?<= )(?:собака|собачка)(?= )"
_DOT_WORD = r" ?[(\[] ?(?:dot|точка) ?[)\]] ?| (?:точка|dot) "
_AT = re.compile(rf"@|{_AT_WORD}")
_LOCAL_WORD = rf"[\w%+{ZERO_WIDTH_SPACE}-]++"
# The patterns of a local part match the reversed text before «@», so they have one possible start.
# There, «акчот» is «точка».
_REVERSED_LOCAL = re.compile(
    rf"\s{{0,2}}(?P<local>{_LOCAL_WORD}(?:(?:['.]{{1,2}}| акчот |(?<=[a-z\d])\n[.-]){_LOCAL_WORD})*+)"
)
_REVERSED_SPACED_LOCAL = re.compile(r"(?: [._-] [a-z\d][a-z\d_]*+(?!\w))*+")
_LABEL = rf"[^\W_][\w{ZERO_WIDTH_SPACE}-]{{0,62}}+"
_DOMAIN = re.compile(rf"\s{{0,2}}(?:{_LABEL}\.)+(?:xn--\w+|[a-z]{{2,24}}|рф|рус|ру|ком)(?![^\W_])")
_SPACED_DOMAIN = re.compile(
    rf"\s{{0,2}}{_LABEL}(?:(?: - |\s?\.\s?|{_DOT_WORD}){_LABEL}){{0,4}}?"
    rf"(?:(?:\s?[.,]\s?|{_DOT_WORD})(?:{_COMMON_TLD}|info|pro|de|uk|fr|ру|ком)(?![^\W_]|@))+"
)
_MAIL_PROVIDER = re.compile(r"(?:gmail|yandex|mail|rambler|outlook|hotmail|yahoo|icloud)(?: ?(?:ru|com))?\b")
_MAX_LOCAL_LENGTH = 100

_URL_START = re.compile(
    rf"(?<![\w@./\\-])(?:(?P<scheme>(?:https?|ftp) ?: ?/ ?/ ?|www ?\. ?)(?=\w)"
    rf"|(?:[a-z\d][a-z\d-]{{0,62}}+(?:\.| \. )){{1,5}}{_COMMON_TLD}(?![\w(@-]|\.[a-z]))"
)
_URL_CHARACTER = r"[^\s<>\"'`«»“”\[\]{}|\\^()]"
# The second alternative continues a URL in text that has spaces around punctuation.
_URL_REST = re.compile(
    rf"(?:{_URL_CHARACTER}++|\({_URL_CHARACTER}*+\)"
    rf"| (?:[/=&?_-]|\.(?= (?:[a-z\d-]+ [./-] |(?:{_COMMON_TLD}|html?|php|aspx?)\b))) (?=[a-z\d]))*+"
)
_SITE_TRIGGER = re.compile(r"(?:(?:сайт|ссылк|адрес|страниц|блог)[а-я]*|:|\bна) ?\Z")
_NAMESPACE = re.compile(r"https?://(?:www\.w3\.org|schemas\.[a-z.]+|purl\.org)/")

_IPV4 = re.compile(r"(?<![\w.])(?<!\d \. )\d{1,3}(\.| \. |\. |\[\.\])\d{1,3}\1\d{1,3}\1\d{1,3}(?!\w|\1\d)")
_IPV6 = re.compile(
    r"(?<!\w)(?<![\da-f]:)(?:[\da-f]{1,4}(?:(?:::?| : )[\da-f]{1,4}){2,7}(?:::)?|[\da-f]{4}::[\da-f]{1,4})(?![\w:])"
)
_IP_KEYWORD = re.compile(
    r"\b" + expand_keywords("ip|ipv|айпи*|ип адрес*|dns|host*|хост*|сервер*|server|шлюз*|gateway|ping")
)
_SECTION_KEYWORD = re.compile(
    r"\b"
    + expand_keywords("верси*|v|ver|version|сборк*|build|п|пп|пункт*|подпункт*|раздел*|ст|стать*|код*")
    + r"\W{0,5}\Z"
)
_MAX_SECTION_NUMBER = 31  # «4.1.2.3» without a keyword is a section or a version
_KEYWORD_WINDOW = 40  # characters

_LOGIN = r"[a-z\d_]++(?:[.\\-][a-z\d_]++)*+"
_HANDLE = re.compile(rf"(?<![\w@./])@(?=\d*[a-z_])(?:{_LOGIN})(?<=\w{{2}})(?![\w(@])")
_LOGIN_KEYWORDS = (
    "логин(?:[ауе]|ом)?|ник(?:ом|нейм*)?|юзернейм*|им(?:я|енем) пользователя|учетн* запис*|учетк*|аккаунт*|профил[ьея]"
    "|пользовател*|телеграм*|телег[аеу]|тг|скайп*|инстаграм*|инст[аеу]|вк|дискорд*"
    "|(?P<english>user ?name|login|nick(?:name)?|telegram|tg|skype|instagram|discord|github)"
)
_NAMED_LOGIN = re.compile(
    rf"\b(?P<keyword>{expand_keywords(_LOGIN_KEYWORDS)})(?: (?:в|на|для|от) [\w.]+(?: [а-я]+)?| [а-я]{{2,12}})??"
    rf"(?P<separator>[\"' ]{{0,2}}[:=-][ \t]{{0,3}}[«\"']?| [«\"']?)"
    rf"(?P<login>(?:live:)?{_LOGIN}|(?<=[:«\"])[а-я][\w.-]*\w|(?<=: )[а-я][\w.-]*\w|[а-я]++[\d_]\w*+)(?![\w(@:/])"
)
_EXPLICIT_LOGIN_KEYWORD = re.compile("логин|ник|юзернейм|им. польз|user|login|nick")
_NON_LOGINS = frozenset("null none true false str string password id и или не нет пароль отсутствует".split())


class EmailRecognizer:
    """Also finds an address with spaces around its punctuation, or with «собака» and «точка» in words."""

    placeholder = "ПОЧТА"

    def find(self, text: str) -> Iterator[EntitySpan]:
        folded = fold_text(text)
        previous_end = 0
        for at in _AT.finditer(folded):
            before = folded[max(previous_end, at.start() - _MAX_LOCAL_LENGTH) : at.start()][::-1]
            local = _REVERSED_LOCAL.match(before)
            domains = (pattern.match(folded, at.end()) for pattern in (_DOMAIN, _SPACED_DOMAIN, _MAIL_PROVIDER))
            domain = next(filter(None, domains), None)
            if not local or not domain:
                continue
            # «пишите @ivan.petrov» is a handle.
            is_detached = local.start("local") > 0 and at[0] == "@"
            if is_detached and not (local["local"].isascii() and _SPACED_DOMAIN.match(folded, at.end())):
                continue
            length = local.end()
            if " . " in domain[0] and (spaced := _REVERSED_SPACED_LOCAL.match(before, length)):
                length = spaced.end()
            # A Russian word that is joined to a Latin address is not a part of it: «пишите-somov@mail.ru».
            reversed_local = re.sub(r"(?<=[a-z\d])[-.][а-я]+\Z|[-+]+\Z", "", before[:length])
            start, previous_end = at.start() - len(reversed_local), domain.end()
            yield EntitySpan(start, previous_end, EMAIL, self.normalize(text[start:previous_end]), _CONFIDENCE)

    def normalize(self, original: str) -> str:
        address = re.sub(f"{_DOT_WORD}|,", ".", _AT.sub("@", fold_text(original)))
        return "".join(address.replace(ZERO_WIDTH_SPACE, "").split())

    def create_surrogate(self, original: str, random: Random) -> str:
        address = f"{create_login(random)}@{random.choice(_SURROGATE_DOMAINS)}"
        return address.upper() if original.isupper() else address


class UrlRecognizer:
    """A bare domain is usually a company, as «Mail.ru» is, so it needs lower case and a trigger such as «сайт»."""

    placeholder = "ССЫЛКА"

    def find(self, text: str) -> Iterator[EntitySpan]:
        folded = fold_text(text)
        end = 0
        while match := _URL_START.search(folded, end):
            start, end = match.start(), match.end()
            has_path = match["scheme"] or folded.startswith(("/", ":", " /"), end)
            if has_path and (rest := _URL_REST.match(folded, end)):
                end += len(rest[0].rstrip(".,;:!?*-…"))
            elif not (
                text[start:end].islower() and _SITE_TRIGGER.search(folded, max(0, start - _KEYWORD_WINDOW), start)
            ):
                continue
            if not _NAMESPACE.match(folded, start):
                confidence = _CONFIDENCE if match["scheme"] else _LOW_CONFIDENCE
                yield EntitySpan(start, end, URL, self.normalize(text[start:end]), confidence)

    def normalize(self, original: str) -> str:
        """Return the URL without its scheme, «www.» and final slash. The path keeps its letter case."""
        host, slash, path = re.sub(r"(?i)^(?:\w+://)?(?:www\.)?", "", "".join(original.split())).partition("/")
        return (host.lower() + slash + path).removesuffix("/")

    def create_surrogate(self, original: str, random: Random) -> str:
        scheme = re.match(r"(?i)(?:\w+://)?(?:www\.)?", "".join(original.split()))
        return f"{scheme[0] if scheme else ''}{random.choice(_SURROGATE_DOMAINS)}/{create_login(random)}"


class IpAddressRecognizer:
    """A loopback address and a network mask stay."""

    placeholder = "IP-АДРЕС"

    def find(self, text: str) -> Iterator[EntitySpan]:
        folded = fold_text(text)
        for pattern in (_IPV4, _IPV6):
            for match in pattern.finditer(folded):
                address = _parse_ip_address(match[0])
                if not address or address.is_loopback or address.is_unspecified or address.packed[0] == 255:
                    continue
                window = max(0, match.start() - _KEYWORD_WINDOW), match.start()
                has_keyword = _IP_KEYWORD.search(folded, *window) is not None
                if pattern is _IPV4:
                    octets = address.packed
                    is_distinct = max(octets) > _MAX_SECTION_NUMBER or (octets[0] == 10 and 0 in octets)
                    is_distinct &= match[1] != ". " and not re.search(r"\.0\d", match[0])
                else:
                    is_distinct = re.search(r"\d", match[0]) is not None and len(match[0]) > 6
                if (is_distinct or has_keyword) and not _SECTION_KEYWORD.search(folded, *window):
                    yield EntitySpan(*match.span(), IP_ADDRESS, str(address), _CONFIDENCE)

    def normalize(self, original: str) -> str:
        folded = fold_text(original)
        return str(_parse_ip_address(folded) or folded.strip())

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return an address in 198.18.0.0/15 or 2001:db8::/32, which are reserved for tests and documentation."""
        if isinstance(_parse_ip_address(fold_text(original)), IPv6Address):
            return str(IPv6Address("2001:db8::") + random.getrandbits(96))
        return f"198.{random.randint(18, 19)}.{random.randint(0, 255)}.{random.randint(1, 254)}"


def _parse_ip_address(folded: str) -> IPv4Address | IPv6Address | None:
    compact = re.sub(r"[\s\[\]]", "", folded)
    try:
        return ip_address(compact if ":" in compact else re.sub(r"\b0+(?=\d)", "", compact))
    except ValueError:
        return None


class UsernameRecognizer:
    """Finds «@handle», and a login after a keyword."""

    placeholder = "ЛОГИН"

    def find(self, text: str) -> Iterator[EntitySpan]:
        folded = fold_text(text)
        offsets = [match.span() for match in _HANDLE.finditer(folded)]
        offsets += [match.span("login") for match in _NAMED_LOGIN.finditer(folded) if _is_login(text, match)]
        for start, end in offsets:
            confidence = _CONFIDENCE if folded[start] == "@" else _LOW_CONFIDENCE
            yield EntitySpan(start, end, USERNAME, self.normalize(text[start:end]), confidence)

    def normalize(self, original: str) -> str:
        return fold_text(original).strip().removeprefix("@")

    def create_surrogate(self, original: str, random: Random) -> str:
        return "@" * fold_text(original).startswith("@") + create_login(random)


def _is_login(text: str, match: re.Match[str]) -> bool:
    """Return True if the word after a keyword is a login, and not a brand, a variable or the rest of a sentence."""
    login, separator = match["login"], match["separator"]
    if login in _NON_LOGINS or len(login) < 3 or (match["english"] and separator in (" ", " = ")):
        return False
    is_explicit = _EXPLICIT_LOGIN_KEYWORD.match(match["keyword"]) is not None
    is_labeled = is_explicit and separator.strip() not in ("", "-")
    if not any(character.isalpha() for character in login):
        return is_explicit and login.isdecimal()
    if re.search(r"[\d_]", login):
        return True
    if not login.isascii():
        return is_labeled and match.end("keyword") == match.start("separator")
    return is_explicit or text[match.start("login")].islower()
