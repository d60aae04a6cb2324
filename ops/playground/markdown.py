"""Discord's markdown as HTML. It is not CommonMark: every line stands alone, and __ underlines."""

import re
from collections.abc import Mapping
from html import escape

from markupsafe import Markup

_BLOCK = re.compile(
    r"```(?:\w*\n)?(?P<code>[\s\S]+?)```\n?"
    r"|>>> (?P<rest>[\s\S]*)"
    r"|(?P<quote>(?:> .*\n?)+)"
    r"| *(?P<level>#{1,3}|-#) +(?P<heading>.+)\n?"
    r"|(?P<indent> *)(?P<bullet>[-*]|\d{1,9}\.) +(?P<item>.+)\n?"
    r"|(?P<text>[\s\S]*?)(?:\n(?=```|>>> |> | *(?:#{1,3}|-#|[-*]|\d{1,9}\.) +.)"
    r"|[\s\S](?=```|\Z))"
)
_INLINE = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)"
    r"|(?P<ticks>``?)(?P<code>[\s\S]+?)(?P=ticks)"
    r"|<t:(?P<moment>-?\d{1,12})(?::(?P<style>[tTdDfFR]))?>"
    r"|<(?P<sigil>[@#])[!&]?(?P<id>\d{1,20})>"
    r"|<(?P<command>/[\w -]+):\d+>"
    r"|\[(?P<label>[^\[\]\n]+)\]\(<?(?P<target>https?://[^\s)>]+)>?\)"
    r"|<?(?P<url>https?://[^\s<>]*[^\s<>.,:;\"')\]])>?"
    r"|\*\*(?P<strong>(?:\\[\s\S]|[^\\])+?)\*\*(?!\*)"
    r"|__(?P<u>(?:\\[\s\S]|[^\\])+?)__(?!_)"
    r"|\*(?P<em>(?=\S)(?:\*\*|\\[\s\S]|[^*\\])+?)(?<!\s)\*(?!\*)"
    r"|\b_(?P<i>(?:__|\\[\s\S]|[^\\_])+?)_\b"
    r"|~~(?P<s>[\s\S]+?)~~"
    r"|\|\|(?P<spoiler>[\s\S]+?)\|\|"
    r"|(?P<plain>[^\W_]+|[\s\S])"
)


def html_of(text: str, names: Mapping[int, str]) -> Markup:
    """`names` are those of people and channels, by id."""
    return Markup(_blocks(text.strip(), names))


def _blocks(text: str, names: Mapping[int, str], *, quoted: bool = False) -> str:
    def block(found: re.Match[str]) -> str:
        if found["code"]:
            return f"<pre>{escape(found['code'])}</pre>"
        if (found["quote"] or found["rest"]) and not quoted:
            inner = found["rest"] or re.sub(r"(?m)^> ", "", found["quote"])
            return f"<blockquote>{_blocks(inner, names, quoted=True)}</blockquote>"
        if found["heading"]:
            tag = "small" if found["level"] == "-#" else f"h{len(found['level'])}"
            return f"<{tag}>{_inline(found['heading'], names)}</{tag}>"
        if found["item"]:
            bullet = found["bullet"] if found["bullet"][0].isdigit() else "•"
            kind = "item inner" if found["indent"] else "item"
            return f'<p class="{kind}" data-bullet="{bullet}">{_inline(found["item"], names)}</p>'
        return f"<p>{_inline(found[0], names)}</p>"

    return _BLOCK.sub(block, text)


def _inline(text: str, names: Mapping[int, str]) -> str:
    def span(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "strong" | "u" | "em" | "i" | "s" as tag:
                return f"<{tag}>{_inline(found[tag], names)}</{tag}>"
            case "spoiler":
                inner = _inline(found["spoiler"], names)
                return f'<span class="spoiler" tabindex="0">{inner}</span>'
            case "code":
                return f"<code>{escape(found['code'])}</code>"
            case "moment" | "style":
                style = found["style"] or "f"
                return f'<time data-at="{found["moment"]}" data-style="{style}"></time>'
            case "id":
                name = escape(found["sigil"] + names.get(int(found["id"]), "unknown"))
                kind = "user" if found["sigil"] == "@" else "place"
                return f'<span class="mention" data-{kind}="{found["id"]}">{name}</span>'
            case "command":
                command = escape(found["command"])
                return f'<span class="mention" data-type="{command} ">{command}</span>'
            case "target" | "url" as link:
                label = _inline(found["label"], names) if found["label"] else escape(found[link])
                address = escape(found[link])
                return f'<a href="{address}" target="_blank" rel="noreferrer">{label}</a>'
        return escape(found["escaped"] or found[0])

    return _INLINE.sub(span, text)
