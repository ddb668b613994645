import csv
import io

import pytest
from cli_helpers import invoke_run
from spacy.tokens import DocBin

from spacy_ru_personcoref.corpora.chats import CHAT_LAYOUTS, format_as_chat
from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldTurn
from spacy_ru_personcoref.evaluation.speakers import evaluate_speakers

DIALOGUE = "-- Ты уходишь? -- спросила Вера.\n-- Да, -- ответил Кирилл. -- Меня ждут.\n-- Надолго?\n-- До утра."


def get_label(chain):
    return chain and (chain.name or chain.main.text)


def list_quotes(doc):
    return [(get_label(quote.speaker), quote.text) for quote in doc._.person_quotes]


@pytest.mark.parametrize(
    "layout",
    [
        "{0}: {1}\n",
        "**{0}:** {1}\n\n",
        "**{0}**: {1}\n\n",
        "00:01:15 {0}: {1}\n",
        "[12.03.2024, 10:15:02] {0}: {1}\n",
        "12.03.2024, 10:15 - {0}: {1}\n",
        "{0}, [12.03.2024 10:15]\n{1}\n\n",
        "{0}. {1}\n",
        "{0} (тихо). {1}\n",
    ],
)
def test_labeled_turns_in_any_layout(nlp, layout):
    turns = [("Глеб Сычёв", "Я приехал."), ("Ирина Панкова", "А я уезжаю."), ("Глеб Сычёв", "Мне жаль.")] * 2
    doc = nlp("".join(layout.format(*turn) for turn in turns))
    assert list_quotes(doc) == turns
    assert {quote.kind for quote in doc._.person_quotes} == {"turn"}
    pronouns = {
        chain.name: [mention.text for mention in chain if mention.kind == "pronoun"] for chain in doc._.coref_chains
    }
    assert pronouns == {"Глеб Сычёв": ["Я", "Мне"] * 2, "Ирина Панкова": ["я"] * 2}


def test_role_label_and_multi_paragraph_turn(nlp):
    doc = nlp("Ведущий: Начнём.\n\nИрина Сомова: Я рада.\n\nМой фильм готов.\n\nВедущий: Я тоже.")
    assert list_quotes(doc) == [
        ("Ведущий", "Начнём."),
        ("Ирина Сомова", "Я рада.\n\nМой фильм готов."),
        ("Ведущий", "Я тоже."),
    ]


@pytest.mark.parametrize(
    "text", ["Адрес: Тула, улица Мира, 5\nТелефон: не указан\nДата: 5 мая", "Олег Сомов прочёл роман «Война и мир»."]
)
def test_form_fields_and_titles_are_not_speech(nlp, text):
    assert nlp(text)._.person_quotes == []


@pytest.mark.parametrize("dash", ["--", "—", "–", "-"])
def test_untagged_turns_alternate(nlp, dash):
    quotes = nlp(DIALOGUE.replace("--", dash))._.person_quotes
    assert [(get_label(quote.speaker), get_label(quote.addressee)) for quote in quotes] == [
        ("Вера", "Кирилл"),
        ("Кирилл", "Вера"),
    ] * 2
    assert quotes[2].confidence < quotes[0].confidence


def test_reporting_clause_is_in_offsets_but_not_in_text(nlp):
    doc = nlp(DIALOGUE)
    quote = doc._.person_quotes[1]
    assert doc.text[quote.start_char : quote.end_char] == "Да, -- ответил Кирилл. -- Меня ждут."
    assert [span.text for span in quote.spans] == ["Да", "Меня ждут."]
    assert quote in quote.speaker.quotes


@pytest.mark.parametrize(
    ("text", "kind", "speaker", "words"),
    [
        ("— Чай готов, — объявил лакей.", "direct", "лакей", "Чай готов"),
        ("— Чай готов, — объявил вошедший, снимая шляпу.", "direct", "вошедший", "Чай готов"),
        ("— Ничего, — Лидия пожала плечами.", "direct", "Лидия", "Ничего"),
        ("Олег Сомов выступил с заявлением: «Мы не уйдём».", "direct", "Олег Сомов", "Мы не уйдём"),
        ("Вот, например, художник Олег Сомов: «Я не верю в моду».", "direct", "Олег Сомов", "Я не верю в моду"),
        ("Олег Сомов ушёл. «Завод закроют в мае», — говорится в письме.", "direct", None, "Завод закроют в мае"),
        ("Ольга сказала: «Я остаюсь».", "direct", "Ольга", "Я остаюсь"),
        (
            "Игорь Ветров вышел к прессе. «Мы победим. Я верю», — сказал он.",
            "direct",
            "Игорь Ветров",
            "Мы победим. Я верю",
        ),
        (
            "По словам министра Анны Беловой, школа откроется осенью.",
            "reported",
            "Анна Белова",
            "школа откроется осенью",
        ),
        ("Аналитик Фонда Рокфеллера Олег Сомов заявил, что денег нет.", "reported", "Олег Сомов", "денег нет"),
        ("Олег Сомов заявил, что денег нет.", "reported", "Олег Сомов", "денег нет"),
        ("Олег Сомов, военный аналитик журнала, заявил, что денег нет.", "reported", "Олег Сомов", "денег нет"),
        ("Как сказал организатор бала, член совета Олег Сомов, денег нет.", "reported", "Олег Сомов", "денег нет"),
        ("По данным главы института, академика Олега Сомова, денег нет.", "reported", "Олег Сомов", "денег нет"),
        ("Как сообщил следователь, водитель Сомов скрылся.", "reported", "следователь", "водитель Сомов скрылся"),
        pytest.param(
            *("По словам главы района мост скоро откроют.", "reported", "главы района", "мост скоро откроют"),
            marks=pytest.mark.xfail(strict=True, reason="the speaker's mention is «главы» alone"),
        ),
        ("По словам врача Олега Сомова мост скоро откроют.", "reported", "Олег Сомов", "мост скоро откроют"),
        pytest.param(
            *("По словам главы района денег нет совсем.", "reported", "главы района", "денег нет совсем"),
            marks=pytest.mark.xfail(strict=True, reason="no comma and no verb show where the source's phrase ends"),
        ),
        ("Олег Сомов заявил, что денег нет, и хлопнул дверью.", "reported", "Олег Сомов", "денег нет"),
        ("Олег Сомов заявил, что денег нет, добавив пару цифр.", "reported", "Олег Сомов", "денег нет"),
        ("«Мы против», — написал в блоге депутат от партии зелёных Олег Сомов.", "direct", "Олег Сомов", "Мы против"),
        ("Лимит — 90 км/ч. «Это мало. Мы спешим», — сказал Олег Сомов.", "direct", "Олег Сомов", "Это мало. Мы спешим"),
        ("Олег Сомов предрекал беду: «Мост скоро рухнет».", "direct", "Олег Сомов", "Мост скоро рухнет"),
        ("Анна вспомнила слова Олега Сомова: «Мост скоро рухнет».", "direct", "Олег Сомов", "Мост скоро рухнет"),
        ("Анна ждала. На двери висело объявление: «Мы ушли на обед».", "direct", None, "Мы ушли на обед"),
        ("Анна пишет о заводах. Там всё шло по-старому: «Мы гнали план».", "direct", None, "Мы гнали план"),
    ],
)
def test_kinds_of_quotes(nlp, text, kind, speaker, words):
    (quote,) = nlp(text)._.person_quotes
    assert (quote.kind, get_label(quote.speaker), quote.text) == (kind, speaker, words)


def test_speech_verb_outranks_addressee_action(nlp):
    doc = nlp("— Ты устал? — Вера подошла к нему. — Садись, — продолжал Кирилл.")
    assert get_label(doc._.person_quotes[0].speaker) == "Кирилл"


def test_subject_of_perception_verb_is_addressee(nlp):
    (quote,) = nlp("Вера стояла за дверью.\n— Открой мне, — услышал Кирилл.")._.person_quotes
    assert (get_label(quote.speaker), get_label(quote.addressee)) == ("Вера", "Кирилл")


def test_untagged_quotation_continues_reported_speech(nlp):
    doc = nlp("Глеб Орлов молчал. По словам Анны Беловой, ремонт затянулся. «Нам не хватает рабочих и краски».")
    assert list_quotes(doc)[-1] == ("Анна Белова", "Нам не хватает рабочих и краски")


def test_short_quotation_from_document(nlp):
    text = "Министр Анна Белова открыла школу. По словам Беловой, она довольна. «Всё готово», — говорится в письме."
    assert len(nlp(text)._.person_quotes) == 2


def test_interviewee_named_once_speaks_all_answers(nlp):
    doc = nlp(
        "— Почему вы уехали из Тулы?\n— Я хотел учиться, — рассказывает скульптор Глеб Сычёв.\n"
        "— Вас отговаривали?\n— Мой отец был против."
    )
    (interviewee,) = [chain for chain in doc._.coref_chains if chain.name]
    assert [mention.text for mention in interviewee] == ["вы", "Я", "Глеб Сычёв", "Вас", "Мой"]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        (  # the subject of an action beat speaks next
            "— Я не поеду, — сказал Трофим.\nЭльза подняла голову.\n— Почему?\n— Далеко.",
            ["Трофим", "Эльза", "Трофим"],
        ),
        (  # after a verb of silence, the last speaker continues
            "Трофим подсел к Эльзе.\n— Как дела? — спросил он.\nЭльза промолчала.\n— Ну как хочешь.",
            ["Трофим", "Трофим"],
        ),
        (  # the addressee of «вы» can be the next speaker
            "Кассирша подняла глаза.\n— Вы работаете? — спросил Трофим.\nКассирша зевнула.\n— До шести.",
            ["Трофим", "Кассирша"],
        ),
        (  # a later name does not corefer with an earlier noun
            "Кондуктор остановился у окна.\n— Ваш билет.\n— Сейчас найду, — сказал Трофим.\n— Поторопитесь.",
            ["Кондуктор", "Трофим", "Кондуктор"],
        ),
        (  # questions and answers in fiction are not an interview
            "Трофим вошёл к Эльзе.\n— Ты готова?\n— Почти, — Эльза застегнула сумку.\n— А билеты где?\n— В кармане.",
            ["Трофим", "Эльза", "Трофим", "Эльза"],
        ),
    ],
)
def test_untagged_turns_in_modern_prose(nlp, text, speakers):
    assert [speaker for speaker, _ in list_quotes(nlp(text))] == speakers


def test_uncertain_speaker_is_none(nlp):
    assert list_quotes(nlp("— Кто там?\n— Почта.")) == [(None, "Кто там?"), (None, "Почта.")]


def test_names_scope_attributes_explicit_speakers(nlp_names):
    assert [speaker for speaker, _ in list_quotes(nlp_names(DIALOGUE))] == ["Вера", "Кирилл", None, None]


def test_quotes_survive_saving(nlp):
    doc = nlp(DIALOGUE)
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert len(copy._.person_quotes) == 4
    assert [quote.to_dict() for quote in copy._.person_quotes] == [quote.to_dict() for quote in doc._.person_quotes]


def test_cli_writes_row_per_quote():
    result = invoke_run("--format", "quotes", stdin=DIALOGUE)
    rows = list(csv.DictReader(io.StringIO(result.stdout.lstrip("\ufeff"))))
    assert [row["speaker"] for row in rows] == ["Вера", "Кирилл"] * 2


def test_news_quotation_has_no_addressee(nlp):
    (quote,) = nlp("Олег Сомов уволен. «Причин много», — рассказала Анна Белова.")._.person_quotes
    assert (get_label(quote.speaker), quote.addressee) == ("Анна Белова", None)


SPEECH = "Мост скоро рухнет"


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("«{}», — сообщил ведущий ток-шоу.", "ведущий"),
        ("«{}», — сказал директор по сбыту, закупкам и логистике Олег Сомов.", "Олег Сомов"),
        ("«{}», — сказал председатель совета — генеральный директор завода Олег Сомов.", "Олег Сомов"),
        ("«{}», — сказал партнёр бюро «Котов, Зуев и сыновья» Олег Сомов.", "Олег Сомов"),
        ("«{}», — сказал один из авторов отчёта, директор института Олег Сомов.", "Олег Сомов"),
        ("Анна Белова молчала. Одна из соседок крикнула: «{}».", "Одна"),
        ("«{}», — цитирует Сомова ТАСС.", "Сомов"),
        ("«{}», — приводит газета слова инженера Олега Сомова.", "Олег Сомов"),
        ("Олег Сомов осмотрел опоры. «{}», — цитирует его агентство.", "Олег Сомов"),
        ("Из письма Олега Сомова жене от 5 мая: «{}».", "Олег Сомов"),
        ("Мрачен прогноз бывшего мэра города Олега Сомова для района: «{}».", "Олег Сомов"),
        ("У Олега Сомова на этот счёт другая теория: «{}».", "Олег Сомов"),
        ("Трудно не согласиться с Олегом Сомовым: «{}».", "Олег Сомов"),
        ("Анна Белова высмеяла слова Сомова о ремонте моста: «{}».", "Анна Белова"),
        ("На что Олег Сомов, осмотрев опоры, заметил: «{}».", "Олег Сомов"),
        ("Изучив чертежи, инженеры пришли к выводу: «{}».", "инженеры"),
        ("По словам Олега Сомова, денег нет. Последствия будут тяжёлыми: «{}».", "Олег Сомов"),
        ("Олег Сомов осмотрел опоры. И сразу сказал: «{}».", "Олег Сомов"),
        ("Олег Сомов осмотрел опоры. «{}», — уточнили в министерстве.", None),
        ("Олег Сомов осмотрел опоры. «{}», — сказано в отчёте.", None),
        ("Олег Сомов осмотрел опоры. «{}», — пишет Reuters.", None),
    ],
)
def test_news_source(nlp, text, speaker):
    assert list_quotes(nlp(text.format(SPEECH)))[-1] == (speaker, SPEECH)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Олег Сомов обратил внимание на то, что денег нет.", "денег нет"),
        ("Тем не менее, по словам Олега Сомова, денег нет.", "денег нет"),
        ("Вчера закрыли мост, который, по словам Олега Сомова, давно прогнил.", "давно прогнил"),
        ("Как сказал Олег Сомов (инженер, Тула), денег нет.", "денег нет"),
    ],
)
def test_reported_speech_excludes_narration(nlp, text, words):
    assert list_quotes(nlp(text)) == [("Олег Сомов", words)]


@pytest.mark.parametrize(
    "text", ["По данным военного ведомства, учения закончились.", "Стихи разных лет.\n– М.: Наука, 2018. – 320 с."]
)
def test_organization_and_imprint_are_not_speakers(nlp, text):
    assert nlp(text)._.person_quotes == []


@pytest.mark.parametrize("clause", ["где говорил аббат", "куда пишет Олег Сомов", "когда громко говорил Олег Сомов"])
def test_subordinate_clause_is_not_attribution(nlp, clause):
    assert nlp(f"Она отошла к другому кружку, {clause}.")._.person_quotes == []


def test_source_role_noun_is_last_source(nlp):
    doc = nlp("Анна Белова уехала. «Цены растут», — заявил Олег Сомов. «Так будет до зимы», — считает собеседник.")
    assert [speaker for speaker, _ in list_quotes(doc)] == ["Олег Сомов"] * 2


def test_interview_without_questions(nlp):
    answer = "— " + "Я долго работал с Анной Беловой в Туле, и мы многое тогда сделали. " * 3
    doc = nlp(
        "\n".join(["О своей работе рассказывает скульптор Глеб Сычёв.", answer, "Потом я уехал.", answer, answer])
    )
    assert [speaker for speaker, _ in list_quotes(doc)] == ["Глеб Сычёв"] * 3
    assert doc._.person_quotes[0].text.endswith("Потом я уехал.")


@pytest.mark.parametrize("layout", CHAT_LAYOUTS)
def test_chat_layout_keeps_speakers(nlp, layout):
    turns = [("Анна", "(Входит.) Я принесла ключи."), ("Олег", "Я их искал."), ("Анна", "Мне пора.")]
    text, gold_turns = "", []
    for label, words in turns:
        start, text = len(text), f"{text}{label}. {words}\n"
        gold_turns.append(GoldTurn(start, len(text), label, label=(start, start + len(label))))
    chat = format_as_chat(GoldDocument("play", text, turns=gold_turns), layout)
    assert list_quotes(nlp(chat.text)) == [("Анна", "Я принесла ключи."), ("Олег", "я их искал"), ("Анна", "Мне пора.")]
    assert evaluate_speakers(nlp, [chat])["first_person"]["f"] == 1


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("— Стой! — крикнул рыжий, веснушчатый Колька.", "Колька"),
        ("— Кто там? — спросил хмурый, заспанный сторож.", "заспанный сторож"),
        ("— Кто там? — раздался хриплый, простуженный голос.", None),
    ],
)
def test_adjective_sequence_modifies_following_noun(nlp, text, speaker):
    assert get_label(nlp(text)._.person_quotes[0].speaker) == speaker


def test_action_verb_has_lower_confidence_than_speech_verb(nlp):
    speech_verb_quote, action_verb_quote = (
        nlp(f"— Вы остаётесь? — {clause}.")._.person_quotes[0] for clause in ("спросил Олег", "Олег встал")
    )
    assert action_verb_quote.confidence < 0.9 < speech_verb_quote.confidence


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("«Полк готов», — объясняет суть манёвров эксперт Олег Сомов.", "Полк готов"),
        ("«Это сильный ход», — одобрил выбор совета сенатор Олег Сомов.", "Это сильный ход"),
        ("«Мы ждём ответа», — говорится в заявлении министра Олега Сомова.", "Мы ждём ответа"),
        ("По словам Олега Сомова, который ведёт дело, улик пока мало.", "улик пока мало"),
        ("По словам Олега Сомова, возглавляющего фонд, денег на счетах нет.", "денег на счетах нет"),
        (
            "Как сообщил Олег Сомов, построенный летом мост цел, а дорога разбита.",
            "построенный летом мост цел, а дорога разбита",
        ),
    ],
)
def test_source_among_other_phrases(nlp, text, words):
    assert list_quotes(nlp(text)) == [("Олег Сомов", words)]


@pytest.mark.parametrize(
    "text",
    [
        "«Мы ждём ответа», — говорится в письме Олегу Сомову.",
        "Олег Сомов заявил об уходе из команды, что всех очень удивило.",
        "Очередь из сорока человек говорит о том, что касс не хватает.",
    ],
)
def test_addressee_and_quantified_group_are_not_sources(nlp, text):
    assert not any(quote.speaker for quote in nlp(text)._.person_quotes)


def test_subjectless_reporting_clause_continues_last_source(nlp):
    text = (
        "Глеб Сычёв ведёт стройку, и Сычёва хвалят. Ещё весной инженер Олег Сомов предупреждал, что Сычёв не успеет. "
        "И добавил: «Мост придётся достраивать нам»."
    )
    assert list_quotes(nlp(text))[-1] == ("Олег Сомов", "Мост придётся достраивать нам")
