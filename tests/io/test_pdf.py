"""The text layer of a PDF: scans, form fields, fonts without a Unicode map, and page breaks."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import DictionaryObject, NameObject, TextStringObject
from sample_files import make_pdf

from spacy_ru_personcoref import anonymize
from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.io.format_detection import detect_format
from spacy_ru_personcoref.io.input_file import InputFile, open_bytes
from spacy_ru_personcoref.io.page_breaks import join_pages
from spacy_ru_personcoref.io.pdf import read_pdf

STAMP = ["Документ подписан усиленной электронной подписью, сертификат действителен до конца года."]


def read_text(data):
    (record,) = read_pdf("a.pdf", data)
    return record.text


def edit_pdf(data, edit):
    writer = PdfWriter(io.BytesIO(data))
    edit(writer)
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def add_image(writer, operators):
    """Draw the image of the second page on the first, and remove the second."""
    page, scan = writer.pages
    page["/Resources"][NameObject("/XObject")] = scan["/Resources"]["/XObject"]
    contents = page["/Contents"].get_object()
    contents.set_data(operators.encode() + contents.get_data())
    writer.remove_page(1)


@pytest.mark.parametrize(
    "operators",
    ["q 80 0 0 40 9 9 cm /I Do Q ", "", "q 595 0 0 842 0 0 cm /I Do Q 3 Tr "],
    ids=["logo", "unused image", "OCR layer"],
)
def test_short_page_with_image_is_not_scan(operators):
    data = edit_pdf(make_pdf([["Ирина Яшина"], None]), lambda writer: add_image(writer, operators))
    assert read_text(data) == "Ирина Яшина"


def test_stamped_scan_is_refused():
    with pytest.raises(PersonCorefError, match="OCR"):
        read_text(edit_pdf(make_pdf([STAMP, None]), lambda writer: add_image(writer, "q 595 0 0 842 0 0 cm /I Do Q ")))


def test_form_fields_and_typed_notes_are_read():
    def add_annotations(writer):
        field = {"/Subtype": NameObject("/Widget"), "/V": TextStringObject("Ирина Яшина")}
        check_box = {"/Subtype": NameObject("/Widget"), "/V": NameObject("/Yes")}
        for entries in (field, check_box):
            writer.add_annotation(0, DictionaryObject({NameObject(name): value for name, value in entries.items()}))
        writer.add_annotation(0, FreeText(text="Олег Гущин", rect=(0, 0, 9, 9)))

    assert read_text(edit_pdf(make_pdf([["Заявитель:"]]), add_annotations)) == "Заявитель:\nИрина Яшина\nОлег Гущин"


def test_windows_1251_codes_without_unicode_map_are_repaired():
    def remove_map(writer):
        font = writer.pages[0]["/Resources"]["/Font"]["/F"]
        del font["/ToUnicode"]
        font[NameObject("/Encoding")] = NameObject("/WinAnsiEncoding")

    assert read_text(edit_pdf(make_pdf([["Пришёл Гущин, № 5"]]), remove_map)) == "Пришёл Гущин, № 5"


def test_header_may_follow_other_bytes():
    file_format, _ = detect_format(InputFile("a.pdf", open_bytes(b"\xef\xbb\xbf\r\n" + make_pdf([STAMP]))))
    assert file_format.name == "PDF"


@pytest.mark.parametrize(
    "pages",
    [
        ["Договор подписал Олег Преобра-\n12", "женский. Он ушёл.\n13"],
        ["Договор подписал Олег Преобра-", "Дело № 5, лист 2\nженский. Он ушёл."],
        ["Отчёт за год\nДоговор подписал Олег Преобра-\nСтр. 1 из 2", "Отчёт за год\nженский. Он ушёл.\nСтр. 2 из 2"],
        ["Договор подписал Олег Преобра-\nКонфиденциально", "- 2 -\nженский. Он ушёл."],
        ["Договор подписал Олег\n1", "Преображенский. Он ушёл.\n2"],
    ],
)
def test_name_across_page_break_is_one_name(nlp_names, pages):
    text = join_pages(pages)
    assert sorted(text.split("\n")) == sorted("\n".join(pages).split("\n"))
    assert [chain.name for chain in nlp_names(text)._.coref_chains] == ["Олег Преображенский"]
    anonymized = anonymize(nlp_names(text)).text
    assert "женский" not in anonymized and "[ЛИЦО 1]" in anonymized
