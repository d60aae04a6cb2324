"""What people write at length, in a journal or a chronicle.

It keeps italics, bold, underlining, strikes and spoilers, and timestamps become dates. All else
stays text.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from cogs.kit.text import safe, width
from engine.language import day

SPOILER = "||"
MARKS = (SPOILER, "~~", "__", "**", "*")  # outermost first

_MAY_BE_MARKED = re.compile(r"[*_~|\\]")
_PIECE = re.compile(r"\n|[^\S\n]{1,20}|\S{1,20}")
_APART = "\N{ZERO WIDTH SPACE}"  # keeps the marks of two neighbours from reading as one
_LINK = re.compile(r"://(?:(?!~~)[^\s*|<>\\])+")
_TIMESTAMP = re.compile(r"(?<!\\)<t:([0-9]{1,11})(?::([tTdDfFsSR]))?>")
_HIDDEN = "▮▮▮"
_OPENER = re.compile(r"(\*|~(?=~)|(?<=~)~|(?<![^\W_])_)(?!\s)")


def _link(state: StateInline, silent: bool) -> bool:
    """A rule for the parser: an address is all text, whatever underscores it has."""
    if (found := _LINK.match(state.src, state.pos, state.posMax)) is None:
        return False
    if not silent:
        state.push("address", "", 0).content = found[0]
    state.pos = found.end()
    return True


# Without `text_join`, an escaped bar stays apart from the text, and so opens no spoiler.
_PARSER = MarkdownIt("zero").enable(["emphasis", "strikethrough", "escape"]).disable("text_join")
_PARSER.inline.ruler.before("escape", "address", _link)

Span = tuple[str, tuple[str, ...]]  # text and its marks


class Run(NamedTuple):
    """Part of a line. Markdown allows no space just inside a mark, so that is kept apart."""

    space: str
    text: str
    marks: tuple[str, ...]


def lines_of(text: str) -> list[list[Run]]:
    return _lines(_spans(text))


def quoted_pages(text: str, limit: int) -> list[str]:
    """As Discord block quotes."""
    return pages_of(text, limit, "> ")


def pages_of(text: str, limit: int, margin: str = "") -> list[str]:
    """As Discord's Markdown. A mark that spans two pages is closed and opened again."""
    spans = list(_spans(text))
    if width(whole := _page(spans, margin)) <= limit:
        return [whole]
    pages: list[list[Span]] = [[]]
    used = 0
    for piece in ((one, marks) for part, marks in spans for one in _PIECE.findall(part)):
        page = pages[-1]
        if used + _cost(piece, page) > limit - len("> "):
            cut = _place_to_cut(page)
            pages[-1:] = page[:cut], page[cut:]
            page = pages[-1]
            used = width(_page(page, margin))
        used += _cost(piece, page)
        page.append(piece)
    return [shown for page in pages if (shown := _page(page, margin)).strip("> \n")]


def self_contained(text: str) -> str:
    """Escape the marks that open and never close, so that none pairs up with a later DM's."""
    if not _MAY_BE_MARKED.search(text):
        return text
    tokens = _PARSER.parseInline(text)[0].children or []
    bars = sum(token.content.count(SPOILER) for token in tokens if token.type == "text")
    parts: list[str] = []
    for token in reversed(tokens):
        if token.type != "text":
            parts.append("\\\n" if token.type == "hardbreak" else token.markup or token.content)
            continue
        part = _OPENER.sub(r"\\\1", token.content)
        if bars % 2 and SPOILER in part:
            part, bars = "\\|\\|".join(part.rsplit(SPOILER, 1)), 0
        parts.append(part)
    return "".join(reversed(parts))


def inline(text: str) -> str:
    """For text of one line, such as a Response Prompt."""
    return " ".join(map(_marked, lines_of(text)))


def marked(text: str) -> str:
    """All of it, as Discord's Markdown."""
    return _page(_spans(text), "")


def excerpt(text: str, limit: int, margin: str = "> ") -> str:
    # All of it is read, since a spoiler that opens on the first page may close at the very end.
    first, *rest = pages_of(
        text if SPOILER in text else text[: 4 * limit + 2000], limit, margin
    ) or [""]
    return f"{first} …" if rest else first


def unmarked(text: str) -> str:
    """On one line, for a menu. A menu can't cover a spoiler, so that is blacked out."""
    runs = groupby(_spans(text), lambda span: SPOILER in span[1])
    parts = (_HIDDEN if hidden else "".join(part for part, _ in spans) for hidden, spans in runs)
    return " ".join("".join(parts).split())


def _cost(piece: Span, page: list[Span]) -> int:
    """How many characters a piece adds to the page, never too few."""
    text, marks = piece
    if text == "\n":
        return len("\n> ")
    goes_on = page and page[-1][1] == marks and page[-1][0] != "\n"
    return width(safe(text)) + 1 + (0 if goes_on else 2 * len("".join(marks)) + 1)


def _place_to_cut(page: list[Span]) -> int:
    """Cut after a line if one ends in the page's last third, or else after a word."""
    late = range(len(page) - 1, len(page) * 2 // 3, -1)
    after_line = (n + 1 for n in late if page[n][0] == "\n")
    after_word = (n + 1 for n in late if page[n][0].isspace())
    return next(after_line, None) or next(after_word, len(page))


def _page(spans: Iterable[Span], margin: str) -> str:
    lines = _lines(spans)
    written = [n for n, line in enumerate(lines) if line] or [0]
    return "\n".join(margin + _marked(line) for line in lines[written[0] : written[-1] + 1])


def _marked(line: list[Run]) -> str:
    parts, was_marked = [], False
    for space, text, marks in line:
        gap = space or _APART * (was_marked and bool(marks))
        parts += [gap, *marks, safe(text), *reversed(marks)]
        was_marked = bool(marks)
    return "".join(parts)


def _lines(spans: Iterable[Span]) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    space = ""
    for marks, alike in groupby(spans, lambda span: span[1]):
        for n, part in enumerate("".join(text for text, _ in alike).split("\n")):
            if n:
                lines.append([])
                space = ""
            if text := part.strip():
                before, _, after = part.partition(text)
                lines[-1].append(Run(space + before, text, marks))
                space = after
            else:
                space += part
    return lines


def _date(stamp: re.Match[str]) -> str:
    """A file has no reader's clock to go by, so a time of day names its zone."""
    moment = int(stamp[1])
    if stamp[2] in ("d", "D", "R"):
        return day(moment)
    return f"{day(moment)}, {datetime.fromtimestamp(moment, UTC):%H:%M} UTC"


def _spans(text: str) -> Iterator[Span]:
    text = _TIMESTAMP.sub(_date, text)
    if not _MAY_BE_MARKED.search(text):
        yield text, ()
        return
    tokens = _PARSER.parseInline(text)[0].children or []
    bars = sum(token.content.count(SPOILER) for token in tokens if token.type == "text")
    depth = dict.fromkeys(MARKS, 0)

    def marks() -> tuple[str, ...]:
        return tuple(mark for mark in MARKS if depth[mark])

    for token in tokens:
        if token.nesting:
            depth["*" if token.markup == "_" else token.markup] += token.nesting
        elif token.type == "text":
            for n, part in enumerate(token.content.split(SPOILER)):
                if n and (depth[SPOILER] or bars > 1):
                    depth[SPOILER], bars = 1 - depth[SPOILER], bars - 1
                elif n:
                    yield SPOILER, marks()  # an unpaired || is only text
                yield part, marks()
        else:  # an address, or what follows a backslash
            yield "\\\n" if token.type == "hardbreak" else token.content, marks()
