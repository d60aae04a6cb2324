"""Reading the files that people hand us, however an editor or a spreadsheet saved them.

Nothing here knows any game. Every reader bounds its work before it starts, and its refusals name
the line. A *doubt* is something that was read by guesswork or passed over: show it to the person.
"""

import codecs
import io
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import tidy

# Bytes to text

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"PK\x03\x04": Phrase("This file is a workbook, document or zip archive, which I can't read."),
    b"\xd0\xcf\x11\xe0": Phrase("This is an Excel or Word file, which I can't read."),
    b"%PDF-": Phrase("This file is a PDF, which I can't read."),
    b"{\\rtf": Phrase("This file is rich text (RTF), which I can't read."),
}
# What Windows and old Macs save. Of those that fit equally well, the earlier is taken.
_CODE_PAGES = {
    **{f"cp{n}": f"Windows-{n}" for n in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874)},
    "mac_roman": "Mac Roman",
    "cp932": "Shift JIS",
    "gbk": "GBK",
    "cp949": "Windows-949",
    "cp950": "Big5",
}
_AS_UTF8 = Phrase("Save it as plain text in UTF-8; a spreadsheet calls that “CSV UTF-8”.")
_FENCE = re.compile(rb"(?m)^```\w*+[ \t]*+$")
_CHUNK = 1 << 16
_HIGH_BIT = bytes(byte >> 7 for byte in range(256))


def file_bytes(path: str | Path, largest: int) -> bytes:
    """A file on disk, cut off just past `largest`, which the readers below then refuse."""
    try:
        with Path(path).open("rb") as file:
            return file.read(largest + 1)
    except OSError as error:
        raise Refusal("{path} can't be read: {why}.", path=str(path), why=error.strerror) from None


def check_size(size: int, largest: int) -> None:
    if size > largest:
        raise Refusal("This file is too large. It can be at most {n} MB.", n=largest // 10**6)


def text_of(data: bytes, largest: int, doubts: list[Phrase]) -> str:
    """The text, with line feeds for line ends, and with no BOM or code fence."""
    return utf8_of(data, largest, doubts).decode()


def utf8_of(data: bytes, largest: int, doubts: list[Phrase], remedy: Phrase = _AS_UTF8) -> bytes:
    """`text_of` as UTF-8, for large files: one emoji makes a `str` four bytes a character."""
    check_size(len(data), largest)
    for start, fault in _NOT_TEXT.items():
        if data.startswith(start):
            raise Refusal("{fault} {remedy}", fault=fault, remedy=remedy)
    encoding = _encoding(data)
    text = _recoded(data, encoding, largest)
    # CR CR LF is what Windows makes of text that already had its line ends.
    for line_end in (b"\r\r\n", b"\r\n", b"\r") if b"\r" in text else ():
        text = text.replace(line_end, b"\n")
    if (place := text.find(0)) >= 0:
        line = text.count(b"\n", 0, place) + 1
        raise Refusal(
            "Line {line} has something that isn't text, or a character that I can't read. {remedy}",
            line=line,
            remedy=remedy,
        )
    if encoding in _CODE_PAGES:
        doubts.append(
            Phrase(
                "This file isn't UTF-8, so its encoding is in doubt. I read it as {encoding}. "
                "Its accents and quotation marks may be wrong. {remedy}",
                encoding=_CODE_PAGES[encoding],
                remedy=remedy,
            )
        )
    # A tool may add a second BOM, and some DOS tools still end a file with Ctrl-Z.
    text = text.removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    # Text copied from a chat comes in a code fence. Its lines are emptied, to keep the numbering.
    return _FENCE.sub(b"", text, count=100) if b"`" in text and b"```" in text else text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark: Latin letters each carry a zero.
    if 0 in data and data.count(0) * 5 > len(data):
        head = data[:_CHUNK]
        return "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    # Only the lines that go beyond ASCII tell encodings apart.
    for offset in range(0, len(data), _CHUNK):
        if not (chunk := data[offset : offset + _CHUNK]).isascii():
            first = offset + chunk.translate(_HIGH_BIT).find(1)
            break
    else:
        return "utf-8"
    start = max(data.rfind(b"\n", 0, first) + 1, first - 200)
    lines = data[start : start + _CHUNK].splitlines()
    sample = b"\n".join(islice((line for line in lines if not line.isascii()), 100))
    # UTF-8 with a few stray bytes must fail: in a code page, its good characters would garble.
    beyond_ascii = len(sample) - len(sample.decode("ascii", "ignore"))
    if 2 * (len(sample) - len(sample.decode("utf-8", "ignore").encode())) <= beyond_ascii:
        return "utf-8"
    pages = list(_CODE_PAGES)
    import charset_normalizer  # late, since few files need a guess

    fits = charset_normalizer.from_bytes(sample, cp_isolation=pages, preemptive_behaviour=False)
    ranked = (
        (fit.chaos, page != pages[0], -fit.coherence, pages.index(page))
        for fit in fits
        for page in fit.could_be_from_charset
        if page in pages
    )
    return pages[min(ranked, default=(0,))[-1]]


def _recoded(data: bytes, encoding: str, largest: int) -> bytes:
    """As UTF-8, a chunk at a time. It ends in a NUL at the first byte that can't be read."""
    decoder, out = codecs.getincrementaldecoder(encoding)("replace"), io.BytesIO()
    strict = codecs.getincrementaldecoder(encoding)()
    for start in range(0, len(data), _CHUNK):
        chunk, last = data[start : start + _CHUNK], start + _CHUNK >= len(data)
        before = strict.getstate()
        try:
            out.write(strict.decode(chunk, last).encode())
        except UnicodeError:
            decoder.setstate(before)
            out.write(decoder.decode(chunk, last).partition("\ufffd")[0].encode() + b"\0")
            break
        check_size(out.tell() * 2 // 3, largest)  # accents grow, but not so much
    return out.getvalue()


# Naming a fault


@contextmanager
def on_line(line: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal("Line {line}: {fault}", line=line, fault=refusal) from None


def key(text: str) -> str:
    """A heading or a setting's name, whatever its case, spacing and punctuation."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text[:100]).casefold()))


def excerpt(text: object) -> str:
    """Enough of a value to find it by, and safe to show."""
    shown = tidy(str(text)[:41], "", 200, optional=True)
    return f"{shown[:40]}…" if len(shown) > 40 else shown


# TOML

_MOST_TOML = 20_000  # lines; or names, values and punctuation marks; or fives of escapes
_TOML_PART = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?"""
    r"|#[^\n]*+|(?P<bare>[0-9A-Za-z_]++)|[.=,\[\]{}]",
    re.DOTALL,
)


def toml_of(text: str) -> dict[str, Any]:
    """Refuses what would be costly to read. Bad syntax is a `TOMLDecodeError`, for you to explain.

    tomllib's time and memory grow with the square of a key's parts, and with a number's digits.
    """
    parts = list(islice(_TOML_PART.finditer(text), _MOST_TOML + 1))
    dots = ends = 0
    for part in parts:
        mark = text[part.start()]
        if mark in "=,[]{}" or text.find("\n", ends, part.start()) >= 0:
            dots = 0
        if dots > 100:
            with on_line(text.count("\n", 0, part.start()) + 1):
                raise Refusal("This key has too many dots.")
        if len(part["bare"] or "") > 200:
            with on_line(text.count("\n", 0, part.start()) + 1):
                raise Refusal("This name or number is too long.")
        dots, ends = dots + (mark == "."), part.end()
    if max(len(parts), text.count("\n"), text.count("\\") // 5) > _MOST_TOML:
        raise Refusal("This file has far too many lines, names or values.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refusal("This file has brackets too deep to read.") from None
