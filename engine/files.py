"""Reading the files that people hand us, however an editor or a spreadsheet saved them.

Nothing here knows any game, and refusals name the line. A *doubt* is something that was read by
guesswork or passed over: show it to the person. A small file can be costly to parse, so read a
stranger's file in a worker (cogs/kit/workers.py).
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chardet

from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import tidy

# Bytes to text

_NOT_TEXT = {
    b"PK\x03\x04": Phrase("This file is a workbook, document or zip archive, which I can't read."),
    b"\xd0\xcf\x11\xe0": Phrase("This is an Excel or Word file, which I can't read."),
    b"%PDF-": Phrase("This file is a PDF, which I can't read."),
    b"{\\rtf": Phrase("This file is rich text (RTF), which I can't read."),
}
# What editors and spreadsheets save: Unicode, and the code pages of Windows and old Macs.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{n}" for n in (1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 874, 932, 949, 950)),
    *("gb18030", "mac-roman"),
)
_AS_UTF8 = Phrase("Save it as plain text in UTF-8; a spreadsheet calls that “CSV UTF-8”.")
# chardet weighs only the first 16 kB that it is given, and no argument changes that. So it is not
# given the lines of plain ASCII that come before other letters, as they say nothing of an encoding.
_ASCII_LINES = re.compile(
    rb"(?<![\t\n\r -~])([\t -~]*+[\r\n])(?:[\t -~]*+[\r\n]){8,}+(?=[\t -~]*+[\x80-\xff])"
)
_FENCE = re.compile(r"(?m)^```\w*+[ \t]*+$")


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


def text_of(data: bytes, largest: int, doubts: list[Phrase], remedy: Phrase = _AS_UTF8) -> str:
    """The text, with line feeds for line ends, and with no BOM or code fence."""
    check_size(len(data), largest)
    for start, fault in _NOT_TEXT.items():
        if data.startswith(start):
            raise Refusal("{fault} {remedy}", fault=fault, remedy=remedy)
    telling = _ASCII_LINES.sub(rb"\1", data)
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS, max_bytes=largest)["encoding"]
    if encoding is None:
        raise Refusal("This file isn't text. {remedy}", remedy=remedy)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _unreadable(data[: error.start].decode(encoding, "ignore"), remedy) from None
    if "\0" in text:
        raise _unreadable(text.partition("\0")[0], remedy)
    if not encoding.lower().startswith(("utf", "ascii")):
        doubts.append(
            Phrase(
                "This file isn't UTF-8, so its encoding is in doubt. I read it as {encoding}. "
                "Its accents and quotation marks may be wrong. {remedy}",
                encoding=encoding,
                remedy=remedy,
            )
        )
    # A tool may add a second BOM, and some DOS tools still end a file with Ctrl-Z.
    text = _with_line_feeds(text).lstrip("\ufeff").removesuffix("\x1a")
    # Text copied from a chat comes in a code fence. Its lines are emptied, to keep the numbering.
    return _FENCE.sub("", text)


def _with_line_feeds(text: str) -> str:
    # Windows makes CR CR LF of text that had CR LF already.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _unreadable(before: str, remedy: Phrase) -> Refusal:
    return Refusal(
        "Line {line} has something that isn't text, or a character that I can't read. {remedy}",
        line=_with_line_feeds(before).count("\n") + 1,
        remedy=remedy,
    )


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


def toml_of(text: str) -> dict[str, Any]:
    """Bad syntax is a `TOMLDecodeError`, for the caller to explain."""
    try:
        document = tomllib.loads(text)
        str(document)  # a refusal may quote any value, so each must be printable
    except tomllib.TOMLDecodeError:
        raise
    except RecursionError:
        raise Refusal(
            "This file has brackets too deep to read, or a key with too many dots."
        ) from None
    except ValueError:
        raise Refusal("A number is too long.") from None
    return document
