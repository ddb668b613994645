"""Build small files of each supported format."""

import io
import zipfile

import docx
from openpyxl import Workbook
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject

WORD_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def save_to_bytes(document):
    """Return the file that a python-docx document or an openpyxl workbook saves."""
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zip_members(members):
    """Return a ZIP archive of `members`, which maps names to contents."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzip_members(data):
    """Return the contents of the ZIP archive `data`, by member name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def make_docx(lines):
    """Return a DOCX with a paragraph for each line."""
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    return save_to_bytes(document)


def make_xlsx(rows):
    """Return a workbook with `rows` on its only sheet."""
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    return save_to_bytes(workbook)


def make_fb2(lines, encoding="utf-8"):
    """Return an FB2 book with a paragraph for each line, and with metadata that readers must omit."""
    body = "".join(f"<p>{line}</p>" for line in lines)
    return (
        f'<?xml version="1.0" encoding="{encoding}"?><FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0">'
        "<description><title-info><author><last-name>Толстой</last-name></author></title-info></description>"
        f"<body><section>{body}</section></body><binary>AAAA</binary></FictionBook>"
    ).encode(encoding)


def make_epub(lines):
    """Return an EPUB with a chapter for each line. The archive lists the chapters in reverse order."""
    items = "".join(f'<item id="c{index}" href="text/%D0%B3{index}.xhtml"/>' for index in range(len(lines)))
    spine = "".join(f'<itemref idref="c{index}"/>' for index in range(len(lines)))
    page = '<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body><p>{}</p></body></html>'
    container = '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>'
    return zip_members(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": container,
            "b/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"b/text/г{index}.xhtml": page.format(line) for index, line in reversed(list(enumerate(lines)))},
        }
    )


def _add_stream(writer, data, **entries):
    stream = DecodedStreamObject()
    stream.set_data(data)
    stream.update(_make_dictionary(**entries))
    return writer._add_object(stream)


def _make_dictionary(**entries):
    pdf_types = {str: NameObject, int: NumberObject}
    return DictionaryObject(
        {
            NameObject(f"/{name}"): pdf_types.get(type(value), lambda pdf_object: pdf_object)(value)
            for name, value in entries.items()
        }
    )


def make_pdf(pages, password=None):
    """Return a PDF, encrypted if `password` is given. Each of `pages` is a list of lines, or None for a scan."""
    writer = PdfWriter()
    pairs = "\n".join(f"<{code:02x}> <{ord(bytes([code]).decode('cp1251', 'replace')):04x}>" for code in range(32, 256))
    cmap = (
        f"begincmap\n1 begincodespacerange\n<00> <ff>\nendcodespacerange\n224 beginbfchar\n{pairs}\nendbfchar\nendcmap"
    )
    font = _make_dictionary(
        Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", ToUnicode=_add_stream(writer, cmap.encode())
    )
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        if lines is None:
            image = _add_stream(writer, b"\0", Subtype="/Image", Width=1, Height=1, ColorSpace="/DeviceGray")
            resources, content = _make_dictionary(XObject=_make_dictionary(I=image)), "595 0 0 842 0 0 cm /I Do"
        else:
            operators = " ".join(f"<{line.encode('cp1251', 'replace').hex()}> Tj T*" for line in lines)
            resources = _make_dictionary(Font=_make_dictionary(F=font))
            content = f"BT /F 10 Tf 14 TL 50 800 Td {operators} ET"
        page.update(_make_dictionary(Resources=resources, Contents=_add_stream(writer, content.encode())))
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()
