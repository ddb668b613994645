"""HTML is read whole, as a browser shows it."""

import pytest

from spacy_ru_personcoref.io.html import read_html


@pytest.mark.parametrize(
    "page",
    [
        "<p><font>абзац" * 3000 + "<p>Конец",
        "<div>" * 5000 + "Конец",
        f'<p>Начало<img src="data:image/png;base64,{"A" * 12_000_000}"><p>Конец',
        "<html><body>Начало</body></html><p>Конец",
    ],
    ids=["unclosed", "deep", "large attribute", "after the end"],
)
def test_page_is_read_to_end(page):
    assert read_html(page).endswith("Конец")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>Олег  <b>Гу</b>щин\n ушёл.<br>Да.</p><p> Нет.", "Олег Гущин ушёл.\nДа.\n\nНет."),
        ("<ul><li>Гущин<li>Яшина</ul>", "Гущин\nЯшина"),
        (
            "<table><tr><td>Гущин<br>Олег<td><p>Яшина<p>Ирина<tr><td colspan=2>Итого<td>2",
            "Гущин Олег\tЯшина Ирина\nИтого\t\t2",
        ),
        ("<table><tr><td><td>Гущин<tr><td>1<td>Яшина</table>", "Гущин\n1\tЯшина"),
        ("<table><tr><td>Меню<td><table><tr><td>а<td>б</table></table>", "Меню\n\nа\tб"),
        ("<pre>а  б\nв</pre><div style='display: none'>нет</div><script>нет</script>", "а  б\nв"),
        ("<label>Фамилия</label><input value=Гущин>", "Фамилия Гущин"),
    ],
)
def test_layout(page, expected):
    assert read_html(page).lstrip("\t") == expected


def test_first_row_keeps_empty_first_cell():
    assert read_html("<table><tr><td><td>Фамилия<tr><td>1<td>Гущин</table>") == "\tФамилия\n1\tГущин"


def test_rowspan_keeps_cells_in_columns():
    page = "<table><tr><td rowspan=2>Склад<td>Гущин<td rowspan=2>1<td>а<tr><td>Яшина<td>б<tr><td>Сбыт<td>Дронов</table>"
    assert read_html(page) == "Склад\tГущин\t1\tа\n\tЯшина\t\tб\nСбыт\tДронов"


def test_long_cell_stays_in_row_under_name_heading():
    note = " ".join(["слово"] * 60)
    assert read_html(f"<table><tr><th>Фамилия<th>Заметка<tr><td>Шило<td>{note}") == f"Фамилия\tЗаметка\nШило\t{note}"


def test_svg_labels_are_separate_lines():
    assert read_html("<svg><text>Гущин</text><text>Яшина</text></svg>") == "Гущин\nЯшина"
