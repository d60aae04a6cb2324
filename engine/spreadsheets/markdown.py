"""The tables and lists of a note in Markdown. Plain lines are a list too."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from engine.files import excerpt
from engine.language import Phrase
from engine.spreadsheets.model import Line, Sheet, trimmed

_MARKDOWN = MarkdownIt().enable("table").disable(["code", "reference", "autolink", "fence"])
# Front matter, and the ids that Obsidian gives to blocks.
_SCAFFOLDING = re.compile(r"\A\s*---\n(?=[\w-]+:)(?s:.*?)\n---$|^\^[\w-]+ *$", re.MULTILINE)
_BULLET = re.compile(r"\s*[-*+•–]\s+")


def markdown_sheets(text: str, *, is_markdown: bool) -> list[Sheet]:
    """Marks such as `**` are taken out of tables, and of lists in a file named as Markdown."""
    text = _SCAFFOLDING.sub(lambda found: "\n" * found[0].count("\n"), text)
    source = text.split("\n")
    sheets: list[Sheet] = []
    title, level, section = "", 0, Sheet([], is_list=True)
    prose: list[Line] = []
    blocks = SyntaxTreeNode(_MARKDOWN.parse(text)).children
    has_table = any(block.type == "table" for block in blocks)
    for block in blocks:
        start, end = block.map or (0, 0)
        if block.type == "heading" and end - start <= 2:
            if int(block.tag[1]) <= level:  # the heading above had nothing under it
                prose.append(Line(start, [title]))
            title, level = _plain(block.children[0].content), int(block.tag[1])
            section = Sheet([], title, is_list=True)
            continue
        level = 0
        if block.type == "table":
            sheets.append(_table(block, title, source))
        elif block.type == "html_block" or (has_table and not block.type.endswith("list")):
            prose += _lines(block, source, section, is_markdown)
        elif lines := _lines(block, source, section, is_markdown):
            if not section.lines:
                sheets.append(section)
            section.lines += lines
    if level and sheets:
        prose.append(Line(len(text.rstrip().split("\n")), [title]))
    for sheet in sheets:
        sheet.around = prose
    return sheets


def _table(table: SyntaxTreeNode, title: str, source: list[str]) -> Sheet:
    sheet = Sheet([], title, is_headed=True)
    for row in (row for part in table.children for row in part.children):
        start, _ = row.map or (0, 0)
        cells = [_plain(cell.children[0].content) for cell in row.children]
        # Markdown drops the cells that its header has no room for.
        written = re.split(r"(?<!\\)\|", source[start].strip().removeprefix("|"))
        cells = trimmed([*cells, *map(_plain, written[len(cells) :])])
        if cells or not sheet.lines:
            sheet.lines.append(Line(start + 1, cells))
    return sheet


def _lines(block: SyntaxTreeNode, source: list[str], of: Sheet, is_markdown: bool) -> list[Line]:
    start, end = block.map or (0, 0)
    items = {item.map[0]: item for item in block.children if item.type == "list_item" and item.map}
    # Markdown counts for an author who writes `1.` before every item.
    counts_itself = len(items) > 1 and {item.info for item in items.values()} == {"1"}
    lines: list[Line] = []
    for at, written in enumerate(source[start:end], start):
        if re.fullmatch(r"[-=_*\s]*", written):
            continue
        bullet = re.match(r"\s*1[.)]\s+", written) if counts_itself else _BULLET.match(written)
        text = written[bullet.end() if bullet else 0 :].strip()
        text = _plain(text) if is_markdown else text
        if items and lines and at not in items and written[0].isspace():
            lines[-1].cells[0] += f" {text}"
            if bullet and not of.doubts:
                of.doubts.append(joined_above(Line(at + 1, [text])))
        elif text:
            lines.append(Line(at + 1, [text], bulleted=bool(bullet)))
    return lines


def joined_above(line: Line) -> Phrase:
    return Phrase(
        "I would join line {line}, “{text}”, and any like it, to the entry above.",
        line=line.number,
        text=excerpt(line.text),
    )


def paragraphs(lines: list[Line]) -> list[int]:
    """How many lines each run between blank lines has."""
    runs = [1]
    for above, line in pairwise(lines):
        if line.number > above.number + 1:
            runs.append(0)
        runs[-1] += 1
    return runs


def _plain(markdown: str) -> str:
    """The words without their marks. The stars of `2d6*10 or 1d4*5` are no marks."""
    parts, address = [], ""
    escaped = re.sub(r"(?<=[\d)])\*(?=[\d(])", r"\\*", markdown)
    for token in _MARKDOWN.parseInline(escaped)[0].children or ():
        if token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close" and address.startswith("http"):
            parts.append(f" ({address})")
        elif token.type == "html_inline":
            parts.append(without_tags(token.content))
        else:
            parts.append(token.content.replace("\\*", "*"))
    return "".join(parts).strip()


def without_tags(html: str) -> str:
    html = re.sub(r"</?(?:br|p|div|li|[uo]l|h\d)\b[^<>]*>", " ", html)
    return re.sub(r"</?(?:[abiu]|em|strong|span|su[bp])(?: [^<>]*)?>", "", html)
