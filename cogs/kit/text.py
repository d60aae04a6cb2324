"""People's text inside the bot's Markdown."""

import re

from engine.language import Phrase, Plural

_MARKUP = re.compile(r"[\\*_~|`\[\]<@]|:(?=//)")
# These mean something only at the start of a line, and any text may end up there.
_LINE_START = re.compile(r"^([^\S\n]*)(?:([#>+-])|(\d+)(\.)(?=\s))", re.MULTILINE)
_ESCAPED = re.compile(r"\\([^\w\s]|_)")


def tr(message: str, /, **values: object) -> str:
    """A whole sentence in the reader's language. Pass people's text through `safe` first."""
    return str(Phrase(message, **values))


def tr_n(one: str, many: str, n: int, /, **values: object) -> str:
    """Like `tr`, for a sentence that depends on the number `{n}`."""
    return str(Plural(one, many, n, **values))


def safe(text: str) -> str:
    """`text` so that Discord shows it as typed. Use it for message text, not for labels."""
    return _LINE_START.sub(r"\1\3\\\2\4", _MARKUP.sub(r"\\\g<0>", text))


def plain(markdown: str) -> str:
    """Undo `safe`, for a file or a transcript."""
    return _ESCAPED.sub(r"\1", markdown)


def quote(text: str) -> str:
    """People's text as a block quote."""
    return "\n".join(f"> {line}" for line in safe(text).split("\n"))


def width(text: str) -> int:
    """The length by the stricter of the ways that Discord counts: an emoji may take two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    """Shorten with an ellipsis. Clip before `safe`, so that no escape is cut in two."""
    return text if width(text) <= limit else _head(text, limit - 1).rstrip() + "…"


def pages(markdown: str, limit: int = 1900) -> list[str]:
    """Split between lines, or failing that between words, losing nothing."""
    found = []
    while width(markdown) > limit:
        head = _head(markdown, limit)
        cuts = (head.rfind("\n") + 1, head.rfind(" ") + 1)
        # An odd run of backslashes would part an escape from its character.
        whole = len(head) - (len(head) - len(head.rstrip("\\"))) % 2
        cut = next((cut for cut in cuts if cut > len(head) // 2), whole)
        found.append(markdown[:cut])
        markdown = markdown[cut:]
    return [*found, markdown]


def lines(*parts: str | None) -> str:
    """One to a line. None is left out, and "" is a blank line."""
    return "\n".join(part for part in parts if part is not None)


def mention(user_id: int) -> str:
    """It is sent as their name, or as a ping if the screen's `ping` has the id."""
    return f"<@{user_id}>" if user_id > 0 else tr("someone who has left")


def link_to(guild_id: int, channel_id: int | None, message_id: int | None = None) -> str:
    """The address of a server's channel, or of a message in it."""
    channel = f"https://discord.com/channels/{guild_id}/{channel_id}"
    return f"{channel}/{message_id}" if message_id else channel


def countdown(moment: float) -> str:
    """A time that each reader's Discord keeps current, as in "in 8 seconds"."""
    return f"<t:{round(moment)}:R>"


def _head(text: str, limit: int) -> str:
    head = text[:limit]
    while (extra := width(head) - limit) > 0:
        head = head[: -((extra + 1) // 2)]
    return head
