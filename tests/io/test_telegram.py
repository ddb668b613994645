"""Telegram's exports give each message to its author."""

from spacy_ru_personcoref.io.html import read_html
from spacy_ru_personcoref.io.telegram import find_chats, format_chat

DATE = {"date": "2025-05-06T09:30:00"}


def list_quotes(nlp, text):
    return [(quote.speaker.name, quote.text) for quote in nlp(text)._.person_quotes]


def test_json_forward_belongs_to_author_and_no_message_is_lost(nlp):
    blocks = [{"type": "list", "items": [{"text": [{"text": "Мы "}, {"text": "успеем."}]}]}]
    messages = [
        {"type": "unsupported"},
        {**DATE, "from": "Ирина Яшина", "forwarded_from": "Олег Гущин", "text": "Я увольняюсь."},
        {**DATE, "from": "Ирина Яшина", "rich_message": {"blocks": blocks}},
    ]
    (chat,) = find_chats({"messages": messages})
    assert list_quotes(nlp, format_chat(chat)) == [("Олег Гущин", "Я увольняюсь."), ("Ирина Яшина", "Мы успеем.")]


def make_html_message(name, content, initials="ИЯ"):
    avatar = (
        f'<div class="pull_left userpic_wrap"><div class="userpic"><div class="initials">{initials}</div></div></div>'
    )
    date = '<div class="pull_right date details" title="06.05.2025 09:30:00 UTC+03:00">09:30</div>'
    label = f'<div class="from_name">\n{name}\n</div>' if name else ""
    body = f'<div class="body">{date}{label}{content}</div>'
    return f'<div class="message default clearfix">{avatar * bool(name)}{body}</div>'


def test_html_export_has_no_avatar_initials(nlp):
    forwarded = (
        '<div class="pull_left forwarded userpic_wrap">ОГ</div><div class="forwarded body"><div class="from_name">'
        'Олег Гущин <span class="date details">01.05.2025</span></div><div class="text">Я увольняюсь.</div></div>'
    )
    messages = [
        make_html_message("Ирина Яшина", '<div class="text">Я еду,<br>ждите</div>'),
        make_html_message("", '<div class="text">Уже скоро</div>'),
        make_html_message("Павел Дронов", forwarded, "ПД"),
    ]
    assert list_quotes(nlp, read_html(f'<div class="history">{"".join(messages)}</div>')) == [
        ("Ирина Яшина", "Я еду,\nждите"),
        ("Ирина Яшина", "Уже скоро"),
        ("Олег Гущин", "Я увольняюсь."),
    ]


def test_checklist_is_read():
    message = {**DATE, "from": "Ирина", "todo_list": {"title": "Дела", "answers": [{"text": "Позвонить Гущину"}]}}
    assert format_chat({"messages": [message]}) == "[06.05.2025 09:30] Ирина: Дела\nПозвонить Гущину"
