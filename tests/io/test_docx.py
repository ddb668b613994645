"""A DOCX is read whole and once, and its anonymized copy is valid and has no name in any part."""

import base64
import re
from urllib.parse import quote, unquote

import pytest
from cli_helpers import invoke
from lxml import etree
from sample_files import make_docx, unzip_members, zip_members

from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.io.archives import open_zip
from spacy_ru_personcoref.io.docx import read_docx

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
REAL_NAME = re.compile("ущин|gushchin|dronov", re.IGNORECASE)
ENCODED_NAME = base64.b64encode("Автор: Олег Гущин".encode()).decode()


def make_run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def make_paragraph(text):
    return f"<w:p>{make_run(text)}</w:p>"


def make_table(rows):
    cells = ("".join(f"<w:tc>{make_paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def make_raw_docx(body, parts=None, targets=()):
    """Return a DOCX of the XML `body`. `targets` are the relationships r0, r1…; one with a scheme is external."""
    relationships = "".join(
        f'<Relationship Id="r{index}" Type="t" Target="{target}" {'TargetMode="External"' * (":" in target)}/>'
        for index, target in enumerate(targets)
    )
    return zip_members(
        {
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{relationships}</Relationships>",
            **(parts or {}),
        }
    )


@pytest.fixture
def anonymize_docx(tmp_path):
    def anonymize_docx(data, *options):
        """Return the parts of the anonymized file and of the restored one."""
        (tmp_path / "a.docx").write_bytes(data)
        key = ["--key", tmp_path / "key.json"]
        for arguments in (
            ["anonymize", tmp_path / "a.docx", "-o", tmp_path / "b.docx", *options],
            ["deanonymize", tmp_path / "b.docx", "-o", tmp_path / "c.docx"],
        ):
            result = invoke(*arguments, *key)
            assert result.exit_code == 0, (result.exception, result.stderr)
        files = (unzip_members((tmp_path / name).read_bytes()) for name in ("b.docx", "c.docx"))
        return [{name: part.decode() for name, part in parts.items()} for parts in files]

    return anonymize_docx


SIGNATURE = make_paragraph("Договор подписал Олег Гущин.")
DROP_CAP = f'<w:p><w:pPr><w:framePr w:dropCap="margin"/></w:pPr>{make_run("Г")}</w:p>{make_paragraph("ущин ушёл.")}'
MHTML = b"Content-Type: text/html\nContent-Transfer-Encoding: base64\n\n" + base64.b64encode("<p>Гущин".encode())
STYLE = '<w:style w:styleId="Gushchin"><w:name w:val="Подпись Гущина"/></w:style>'
STYLES = f"<w:styles {NAMESPACES}>{STYLE}</w:styles>"
ALTERNATIVES = (
    f"<w:p><mc:AlternateContent><mc:Choice>{make_run('Гущин')}</mc:Choice><mc:Fallback>{make_run('Гущин')}"
    f"</mc:Fallback></mc:AlternateContent>{make_run(' ушёл.')}</w:p>"
)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (make_raw_docx(DROP_CAP), "Гущин ушёл."),
        (make_raw_docx(ALTERNATIVES), "Гущин ушёл."),
        (
            make_raw_docx(
                f'<w:p>{make_run("Сем")}<w:r><w:sym w:font="Arial" w:char="0451"/></w:r>{make_run("н")}</w:p>'
            ),
            "Семён",
        ),
        (
            make_raw_docx(
                make_table([["а", "б"]])
                .replace("<w:tc>", "<w:sdt><w:sdtContent><w:tc>")
                .replace("</w:tc>", "</w:tc></w:sdtContent></w:sdt>")
            ),
            "а\tб",
        ),
        (make_raw_docx('<w:altChunk r:id="r0"/>', {"word/b.docx": make_docx(["Гущин"])}, ["/word/b.docx"]), "Гущин"),
        (make_raw_docx('<w:altChunk r:id="r0"/>', {"word/b.mht": MHTML}, ["b.mht"]), "Гущин"),
    ],
    ids=["drop cap", "alternate content", "symbol", "wrapped cells", "imported DOCX", "imported MHTML"],
)
def test_text_is_read_once(data, expected):
    assert read_docx(open_zip(data)) == expected


def test_imported_rtf_is_refused():
    with pytest.raises(PersonCorefError, match="RTF"):
        read_docx(open_zip(make_raw_docx('<w:altChunk r:id="r0"/>', {"word/b.rtf": "{\\rtf1 text}"}, ["b.rtf"])))


@pytest.mark.parametrize("style", ["placeholder", "initials", "fake"])
@pytest.mark.parametrize(
    "data",
    [
        make_raw_docx(SIGNATURE + DROP_CAP),
        make_raw_docx(SIGNATURE + ALTERNATIVES),
        make_raw_docx(SIGNATURE, {"customXml/item1.xml": '<a signer="O. Gushchin"><b c="gushchin"/></a>'}),
        make_raw_docx(SIGNATURE, {"word/styles.xml": STYLES}),
        make_raw_docx(SIGNATURE, targets=[f"https://a.ru/?q={quote('Гущин', encoding='cp1251')}&amp;b=%26"]),
        make_raw_docx("", targets=["file:///D:\\Users\\pdronov\\a.dotx"]),
        make_raw_docx(make_table([["Список", "2025"], ["№", "Фамилия сотрудника"], ["1", "Пущин"]])),
    ],
    ids=["drop cap", "alternate content", "custom XML", "style", "encoded link", "login", "table"],
)
def test_name_is_hidden_and_restored(anonymize_docx, data, style):
    anonymized, restored = anonymize_docx(data, "--style", style, "--seed", 1)
    assert REAL_NAME.findall(unquote(unquote("".join(anonymized.values())), "cp1251")) == []
    assert "%C3%F3" not in "".join(anonymized.values())
    for name, original in unzip_members(data).items():
        assert etree.canonicalize(restored[name].partition("\n")[2]) == etree.canonicalize(original.decode())


def test_bookmarks_stay_valid_unique_and_linked(anonymize_docx):
    bookmarks = "".join(f'<w:bookmarkStart w:name="{name}"/>' for name in ("Гущин", "Гущину", "_Toc1"))
    field = "<w:r><w:instrText> PAGEREF Гущ</w:instrText><w:instrText>ину \\h</w:instrText></w:r>"
    data = make_raw_docx(
        f'{SIGNATURE}<w:p>{bookmarks}{field}<w:hyperlink w:anchor="Гущину"/></w:p>', targets=["#Гущин"]
    )
    anonymized, restored = anonymize_docx(data)
    xml = anonymized["word/document.xml"]
    assert re.findall('w:(?:name|anchor)="(.*?)"', xml) == ["ЛИЦО_1", "ЛИЦО_1_2", "_Toc1", "ЛИЦО_1_2"]
    assert "PAGEREF ЛИЦО_1_2 \\h" in re.sub("<.*?>", "", xml)
    assert '"#ЛИЦО_1"' in anonymized["word/_rels/document.xml.rels"]
    assert "PAGEREF Гущину \\h" in re.sub("<.*?>", "", restored["word/document.xml"])


def test_opaque_parts_are_dropped_with_references(anonymize_docx):
    parts = {
        "customXml/item1.xml": f"<data>{ENCODED_NAME}</data>",
        "word/printerSettings/printerSettings1.bin": "Гущин",
        "word/fonts/a.ttf": "Гущин",
        "word/media/Гущин.png": "picture",
    }
    body = f'{SIGNATURE}<w:tag w:val="ref_{ENCODED_NAME}"/><w:printerSettings r:id="r0"/><w:drawing r:embed="r1"/>'
    targets = ["printerSettings/printerSettings1.bin", quote("media/Гущин.png")]
    anonymized, _ = anonymize_docx(make_raw_docx(body, parts, targets), "--keep-pictures")
    content = str(anonymized)
    assert ENCODED_NAME[:12] not in content and "r0" not in content and not REAL_NAME.search(unquote(content))
    assert 'Target="media/image1.png"' in content and anonymized["word/media/image1.png"] == "picture"


def test_refusal_prints_no_name(tmp_path):
    (tmp_path / "Гущин.docx").write_bytes(make_raw_docx(SIGNATURE, {"word/media/Гущин.png": "picture"}))
    result = invoke("anonymize", tmp_path / "Гущин.docx", "-o", tmp_path / "b.docx")
    assert result.exit_code == 1 and "input 1 of 1" in result.stderr and not REAL_NAME.search(result.stderr)


def test_theme_and_form_labels_are_kept(anonymize_docx):
    form = make_table([["Фамилия", "Чайка"], ["Имя", "Лев"], ["Образование", "Высшее"]])
    anonymized, _ = anonymize_docx(make_raw_docx(form, {"word/theme/theme1.xml": '<theme name="Тема Office"/>'}))
    assert "Тема Office" in anonymized["word/theme/theme1.xml"]
    assert re.findall(">([^<\n]+)<", anonymized["word/document.xml"]) == [
        "Фамилия",
        "[ЛИЦО 1]",
        "Имя",
        "[ЛИЦО 1]",
        "Образование",
        "Высшее",
    ]
