"""The text of a file, however an editor or a spreadsheet saved it."""

import codecs
import re

from engine.refusal import Refusal

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, document or zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
}
_REMEDY = "Save it as plain text in UTF-8; a spreadsheet calls that “CSV UTF-8”."
# Western text has an accent here and there. A long run of them is another alphabet's code page.
_OTHER_ALPHABET = re.compile(rb"[\xc0-\xff]{4}")


def text_of(data: bytes) -> str:
    """Decode UTF-8, -16, -32 or Windows-1252, dropping any BOM. Every line ends in a line feed."""
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise Refusal(f"This file is {what}, which I can't read. {_REMEDY}")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = _unix(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        raise Refusal(f"Line {line} has a character that I can't read. {_REMEDY}") from None
    if "\0" in text:
        line = _unix(text[: text.index("\0")]).count("\n") + 1
        raise Refusal(f"Line {line} has something that isn't text. {_REMEDY}")
    # Some DOS tools still end a file with Ctrl-Z.
    return _unix(text.lstrip("\ufeff").removesuffix("\x1a"))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) * 5 > len(data):  # UTF-16 with no mark: Latin letters each carry a zero
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    # UTF-8 with a few stray bytes must fail: as Windows-1252, its good characters would garble.
    if data.isascii() or not data.decode("utf-8", "ignore").isascii():
        return "utf-8"
    return "utf-8" if _OTHER_ALPHABET.search(data) else "cp1252"


def _unix(text: str) -> str:
    # CR CR LF is what Windows makes of text that already had its line ends.
    return re.sub(r"\r\r?\n|\r", "\n", text)
