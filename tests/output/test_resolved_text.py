import pytest
from annotated_cases import parse_case_markup, read_case_parameters

from spacy_ru_personcoref import resolve_text
from spacy_ru_personcoref.pipeline.storage.doc_storage import write_annotations
from spacy_ru_personcoref.types import Annotations, ChainRecord, MentionRecord, Name


def make_doc_with_mentions(nlp, marked, name, confidence=1.0, kind="pronoun"):
    text, (spans,) = parse_case_markup(marked)
    doc = nlp.make_doc(text)
    mentions = [MentionRecord(*span, kind, *span, confidence=confidence) for span in spans]
    write_annotations(doc, doc.text, Annotations([ChainRecord(mentions, name)]))
    return doc


@pytest.mark.parametrize("case", read_case_parameters("resolved.txt"))
def test_name_is_inflected(nlp, case):
    person, _, rest = case.partition(": ")
    marked, expected = rest.split(" => ")
    name = Name(*person[:-2].split(" ", 1), gender={"m": "male", "f": "female"}[person[-1]])
    assert make_doc_with_mentions(nlp, marked, name)._.resolved_text == expected


def test_end_to_end_with_offsets(nlp):
    doc = nlp("Анна Сергеевна Орлова написала роман.\r\nВсе говорят о ней. Она любит свою работу.")
    text, replacements = resolve_text(doc)
    assert text == doc._.resolved_text
    assert (
        text == "Анна Сергеевна Орлова написала роман.\r\nВсе говорят об Анне Орловой. Анна Орлова любит свою работу."
    )
    assert [(doc.text[r.start_char : r.end_char], r.text, r.chain) for r in replacements] == [
        ("о ней", "об Анне Орловой", 0),
        ("Она", "Анна Орлова", 0),
    ]


@pytest.mark.parametrize(
    "text",
    ["Водитель не заметил знака. Он затормозил.", "«Я довольна собой», — сказала Анна Орлова, которая победила."],
)
def test_other_pronouns_are_kept(nlp, text):
    assert nlp(text)._.resolved_text == text


def test_low_confidence_pronoun_is_kept(nlp):
    doc = make_doc_with_mentions(nlp, "[Она] ушла.", Name("Анна", gender="female"), confidence=0.4)
    assert (doc._.resolved_text, resolve_text(doc, min_confidence=0.3).text) == ("Она ушла.", "Анна ушла.")


def test_initials_replace_unknown_first_name(nlp):
    doc = make_doc_with_mentions(nlp, "Суд выслушал [его].", Name("А", "Горелов", "С", gender="male"))
    assert doc._.resolved_text == "Суд выслушал А. С. Горелова."


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ("Я читаю отчёт и правлю таблицы.", "Олег Рябов читает отчёт и правит таблицы."),
        ("Моя часть готова, позвони мне.", "Часть Олега Рябова готова, позвони Олегу Рябову."),
        ("Я уже еду.", "Олег Рябов уже едет."),
        ("Обо мне не думай.", "Об Олеге Рябове не думай."),
        ("Вы правы. Вы сказали, что дети ушли.", "Анна Белова права. Анна Белова сказала, что дети ушли."),
        ("Я жду тебя.", "Олег Рябов ждёт Анну Белову."),
    ],
)
def test_speakers_are_replaced_on_request(nlp, turn, expected):
    opening = "Олег Рябов: Привет.\nАнна Белова: Привет.\nОлег Рябов: "
    doc = nlp(opening + turn)
    assert (doc._.resolved_text, resolve_text(doc, speakers=True).text) == (doc.text, opening + expected)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Они открыли кафе.", "Анна Белова и Олег Сомов открыли кафе."),
        ("Соседи помогают им.", "Соседи помогают Анне Беловой и Олегу Сомову."),
        ("Их дом стоит у реки.", "Дом Анны Беловой и Олега Сомова стоит у реки."),
    ],
)
def test_plural_is_replaced_by_members(nlp, sentence, expected):
    opening = "Анна Белова и Олег Сомов поженились. "
    assert nlp(opening + sentence)._.resolved_text == opening + expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Новый директор] закрыла цех.", "Анна Орлова закрыла цех."),
        ("Мы говорили о [новом директоре].", "Мы говорили об Анне Орловой."),
        ("Подпись [директора] стоит внизу.", "Подпись Анны Орловой стоит внизу."),
        ("Мы позвали [директора].", "Мы позвали Анну Орлову."),
        ("Весной стала [директором].", "Весной стала директором."),
        ("Три года на посту [директора].", "Три года на посту директора."),
        ("[Директор] закрыл цех.", "Директор закрыл цех."),
    ],
)
def test_noun_is_replaced_on_request(nlp, marked, expected):
    doc = make_doc_with_mentions(nlp, marked, Name("Анна", "Орлова", gender="female"), kind="noun")
    assert (doc._.resolved_text, resolve_text(doc, nouns=True).text) == (doc.text, expected)


@pytest.mark.parametrize(
    ("continuation", "expected"),
    [
        ("Снял пальто. Не спеша сел к столу.", "Олег Сомов снял пальто. Не спеша Олег Сомов сел к столу."),
        ("Не поздоровался. Потом ушёл.", "Олег Сомов не поздоровался. Потом Олег Сомов ушёл."),
        ("Шёл дождь.", None),
        ("Стемнело.", None),
        ("Зазвонил телефон. Замолчал.", None),
        ("Каждый встал.", None),
        ("\n— Пришёл? — спросила Нина.", None),
    ],
)
def test_dropped_subject_is_restored_on_request(nlp, continuation, expected):
    opening = "Олег Сомов вошёл в дом. "
    doc = nlp(opening + continuation)
    assert (doc._.resolved_text, resolve_text(doc, subjects=True).text) == (
        doc.text,
        opening + (expected or continuation),
    )


def test_object_is_not_dropped_subject(nlp):
    doc = nlp("Инженер Олег Сомов вошёл в дом. Снял пальто. Позвал техника.")
    assert [mention.text for mention in doc._.coref_chains[0]] == ["Олег Сомов"]


def test_speaker_label_is_not_antecedent(nlp):
    text = "Ирина Панкова: Кто брал договор?\nГлеб Сычёв: Я его отправил."
    assert nlp(text)._.resolved_text == text
