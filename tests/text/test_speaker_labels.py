"""Transcripts and chats give the same turns in every layout, and other texts with colons give none."""

import pytest

from spacy_ru_personcoref import anonymize
from spacy_ru_personcoref.text.analysis import analyze_text

TURNS = [
    ("Вера Лосева", "Кто ведёт протокол?"),
    ("Глеб Туманов", "Я могу."),
    ("Вера Лосева", "Тогда пишите."),
    ("Глеб Туманов", "Уже пишу."),
]
TIMING = "00:00:0{index}.000 --> 00:00:0{index}.900"
SUBTITLE_LAYOUTS = {
    "webvtt": f"{TIMING}\n<v {{name}}>{{speech}}</v>\n\n",
    "webvtt with settings": f"{TIMING} line:0 align:left\n<v.loud {{name}}><i>{{speech}}</i>\n\n",
    "teams": f"1f0c-77ab/{{index}}-0\n{TIMING}\n<v {{name}}>{{speech}}</v>\n\n",
    "zoom": f"{{index}}\n{TIMING}\n{{name}}: {{speech}}\n\n",
    "srt": "{index}\n00:00:0{index},000 --> 00:00:0{index},900\n{name}: {speech}\n\n",
    "whisperx": "{index}\n00:00:0{index},000 --> 00:00:0{index},900\n[{name}]: {speech}\n\n",
    "webvtt with comments": f"NOTE проверено: да\n\n{TIMING}\n{{name}}: {{speech}}\n\n",
}
MESSENGER_PREFIXES = [
    "07.03.2024, 16:1{index} - ",
    "[07.03.2024, 16:1{index}:05] ",
    "3/7/24, 4:1{index}\u202fPM - ",
    "2024-03-07, 9:1{index} a.m. - ",
    "[7/3/24, 9:1{index}:05\u202fa.\u00a0m.] ",
    "7.3.2024 klo 16.1{index} - ",
    "2024. 03. 07. 16:1{index} - ",
    "2024-03-07 16 h 1{index} - ",
    "07.03.24, 4:1{index} nachm. - ",
    "[2024/3/7 下午4:1{index}:05] ",
    "[16:1{index}, 07.03.2024] ",
    "\u200e[07.03.2024, 16:1{index}:05] ~\u202f",
]
LAYOUTS = [
    *SUBTITLE_LAYOUTS.values(),
    "[{name}]: {speech}\n",
    "[00:01:0{index}] [{name}]: {speech}\n",
    *(prefix + "{name}: {speech}\n" for prefix in MESSENGER_PREFIXES),
]


def format_turns(layout, turns):
    return "".join(
        layout.format(index=index, name=name, speech=speech) for index, (name, speech) in enumerate(turns, 1)
    )


def list_turns(text):
    tokens = analyze_text(text)

    def get_text(span):
        return text[slice(*tokens.get_char_offsets(span))]

    return [(get_text(turn.label), " ".join(map(get_text, turn.speech_spans))) for turn in tokens.turns if turn.label]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_keeps_labels_and_speech(layout, line_end):
    assert list_turns(format_turns(layout, TURNS).replace("\n", line_end)) == TURNS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_named_speakers(nlp, layout):
    quotes = nlp(format_turns(layout, TURNS))._.person_quotes
    assert [(quote.speaker.name, quote.text) for quote in quotes] == TURNS


@pytest.mark.parametrize("layout", ["{name}: {speech}\n", "[{name}]: {speech}\n", *SUBTITLE_LAYOUTS.values()])
def test_diarization_labels_are_speakers(nlp, layout):
    turns = [(f"SPEAKER_0{index % 2}", speech) for index, (_, speech) in enumerate(TURNS)]
    quotes = nlp(format_turns(layout, turns))._.person_quotes
    assert [(quote.speaker.main.text, quote.text) for quote in quotes] == turns


@pytest.mark.parametrize("sender", ["Мама ❤️", "Оля (работа)", "🌸", "Не брать!", "Ремонт окон, недорого", "Почта", "."])
def test_any_sender_name_is_label(sender):
    turns = [(sender if index % 2 else name, speech) for index, (name, speech) in enumerate(TURNS)]
    # A parenthesis is part of a label only if it distinguishes two senders.
    expected = [(name.removesuffix(" (работа)"), speech) for name, speech in turns]
    assert list_turns(format_turns("07.03.2024, 16:1{index} - {name}: {speech}\n", turns)) == expected


HOMONYMOUS_SENDER_TURNS = [
    ("Оля (работа)", "Я отправила отчёт."),
    ("Глеб Туманов", "Спасибо."),
    ("Оля (дом)", "Я купила хлеб."),
    ("Оля (работа)", "Проверь его."),
]
HOMONYMOUS_SENDER_CHAT = format_turns("07.03.2024, 16:1{index} - {name}: {speech}\n", HOMONYMOUS_SENDER_TURNS)


def test_parenthesis_distinguishes_senders(nlp):
    assert list_turns(HOMONYMOUS_SENDER_CHAT) == HOMONYMOUS_SENDER_TURNS
    speakers = [quote.speaker for quote in nlp(HOMONYMOUS_SENDER_CHAT)._.person_quotes]
    assert [speaker.main.text for speaker in speakers] == [name for name, _ in HOMONYMOUS_SENDER_TURNS]
    assert speakers[0].index == speakers[3].index != speakers[2].index


def test_homonymous_senders_are_anonymized(nlp):
    text = anonymize(nlp(HOMONYMOUS_SENDER_CHAT)).text
    assert "Оля" not in text
    assert text.count("(работа): ") == 2


@pytest.mark.parametrize("names", [("Сугробов", "Пряников"), ("Коршун", "Кочка")])
def test_play_with_names_that_are_common_words(nlp, names):
    speeches = ["Ты опоздал!", "Меня задержали.", "Я ждал весь день.", "Я знаю.", "Садись.", "Благодарю вас."]
    turns = [(names[index % 2], speech) for index, speech in enumerate(speeches)]
    text = format_turns("{name}. {speech}\n", turns)
    assert list_turns(text) == turns
    assert [(quote.speaker.main.text, quote.text) for quote in nlp(text)._.person_quotes] == turns


def test_textbook_headings_are_not_labels():
    assert list_turns("Задача. Найдите сумму углов.\nРешение. Сложим их.\n" * 4) == []


def test_voice_tags_are_anonymized(nlp_names):
    layout = SUBTITLE_LAYOUTS["webvtt"]
    text = format_turns(layout, [("Король", "Начнём."), ("котик", "Пора.")])
    expected = format_turns(layout, [("[ЛИЦО 1]", "Начнём."), ("[ЛИЦО 2]", "Пора.")])
    assert anonymize(nlp_names(text)).text == expected


def test_system_message_is_not_turn():
    chat = format_turns("07.03.2024, 16:1{index} - {name}: {speech}\n", TURNS)
    assert list_turns(chat + "07.03.2024, 16:20 - Вера Лосева изменила тему на «План: что делаем?»\n") == TURNS


def test_unlabeled_cue_continues_turn():
    cues = ["Вера Лосева: Я думаю, что мы", "успеем к пятнице.", "Глеб Туманов: Я согласен."]
    text = "WEBVTT\n\n"
    text += "".join(f"{index}\n{TIMING.format(index=index)}\n{cue}\n\n" for index, cue in enumerate(cues, 1))
    assert list_turns(text) == [("Вера Лосева", "Я думаю, что мы успеем к пятнице."), ("Глеб Туманов", "Я согласен.")]


@pytest.mark.parametrize(
    "heading", ["Глава {number}: Кто решает?", "ГЛАВА {roman}", "Глава {number}. Жалобы", "Глава {ordinal}"]
)
def test_numbered_heading_is_not_label(heading):
    numbers = [(1, "I", "первая"), (2, "II", "вторая"), (3, "III", "третья")]
    headings = [heading.format(number=number, roman=roman, ordinal=ordinal) for number, roman, ordinal in numbers]
    assert list_turns("".join(f"{line}\nСуд рассматривает жалобу.\n" for line in headings)) == []


def test_head_of_organization_is_label():
    turns = [("Глава района" if index % 2 else name, speech) for index, (name, speech) in enumerate(TURNS)]
    assert list_turns(format_turns("{name}: {speech}\n", turns)) == turns


def test_yaml_front_matter_has_no_turns():
    header = "---\ntitle: Почему мы переезжаем?\nsummary: Я расскажу, как это было.\nauthor: Вера Лосева\n---\n"
    assert list_turns(header + "Переезд занял месяц.") == []
    assert list_turns(header + format_turns("{name}: {speech}\n", TURNS)) == TURNS
