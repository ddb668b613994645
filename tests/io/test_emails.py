"""A MIME message is decoded, so that no name stays in Base64 or quoted-printable."""

from email.message import EmailMessage

import pytest
from cli_helpers import invoke


@pytest.mark.parametrize("transfer_encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize(("subtype", "charset"), [("plain", "koi8-r"), ("html", "utf-8")])
def test_headers_and_body_are_anonymized(tmp_path, transfer_encoding, subtype, charset):
    message = EmailMessage()
    message["Subject"] = "Ответ Ирине Яшиной"
    message.set_content("Пришёл Олег Гущин.", subtype=subtype, charset=charset, cte=transfer_encoding)
    (tmp_path / "a.eml").write_bytes(message.as_bytes())
    assert invoke("anonymize", tmp_path / "a.eml").stdout.strip() == "Тема: Ответ [ЛИЦО 1]\n\nПришёл [ЛИЦО 2]."


@pytest.mark.parametrize("disposition", ["attachment", "inline"])
def test_attachment_is_reported(tmp_path, disposition):
    message = EmailMessage()
    message.set_content("Пришёл Олег Гущин.")
    message.add_attachment("Ирина Яшина", filename="Яшина.txt", disposition=disposition)
    (tmp_path / "a.eml").write_bytes(message.as_bytes())
    result = invoke("anonymize", tmp_path / "a.eml")
    assert (result.exit_code, result.stdout) == (1, "Пришёл [ЛИЦО 1].\n")
    assert "attachments were not read (1)" in result.stderr
