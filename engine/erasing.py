"""Finding one person in stored JSON, and taking them out of it.

It works on the JSON itself and knows nothing of any game, so it also covers any new field.
"""

import re
import secrets
from typing import Any

from engine.codec import decode, encode

MOST_NAMED = 1000  # An imported file can make its game part of this many people's data.

_ERASED = re.compile(rb"\(erased (\d{1,9})\)")
_AUTHOR = re.compile(rb'by":([1-9]\d*),"words"')
_DISCORD_ID = re.compile(rb"[:,\[]([1-9]\d{16,18})(?=[,\]}])")


def authors_in(data: bytes) -> set[int]:
    """The people who wrote any of the `Words` in this JSON."""
    return set(map(int, _AUTHOR.findall(data)))


def accounts_in(data: bytes) -> set[int]:
    """The numbers that can only be Discord's ids. Nothing else in a game is so large."""
    found = dict.fromkeys(map(int, _DISCORD_ID.findall(data)))
    return {user for user in list(found)[:MOST_NAMED] if user < 1 << 63}


def names(data: bytes, user: int) -> bool:
    """Whether the JSON may name this person. It can give a false yes, but never a false no."""
    return b"%d" % user in data


def words_by(user: int, data: bytes) -> list[str]:
    """The text of all the `Words` that this person wrote."""
    written = re.finditer(rb'\{"by":%d,"words":("(?:[^"\\]++|\\.)++")\}' % user, data)
    return [decode(found[1], str) for found in written]


def _is_words(node: Any) -> bool:
    return isinstance(node, dict) and node.keys() == {"by", "words"}


class Eraser:
    """It takes one person out of all the JSON of one game.

    Their id becomes a negative one, which no account has and no other game shares. Their texts
    become "(erased 1)" and so on, so that names which were equal or distinct still are.
    """

    def __init__(self, user: int, snapshot: bytes) -> None:
        """The numbering of erased texts goes on from the highest in `snapshot`."""
        self.user = user
        self.stand_in = -(10**9 + secrets.randbelow(10**12))
        self._in_text = re.compile(rf"(?<!\d){user}(?!\d)")
        self._erased_before = max(map(int, _ERASED.findall(snapshot)), default=0)
        self._texts: dict[str, str] = {}

    def json(self, data: bytes) -> bytes:
        if not names(data, self.user):
            return data
        return encode(self._node(decode(data)))

    def key(self, text: str) -> str:
        """Replace their id within a string that the bot made, such as the key of a post."""
        return self._in_text.sub(str(self.stand_in), text)

    def _node(self, node: Any) -> Any:
        if _is_words(node):
            # What others wrote is theirs, even if it mentions this person.
            return self._words(node["words"]) if node["by"] == self.user else node
        if isinstance(node, dict):
            return {self.key(key): self._node(child) for key, child in node.items()}
        if isinstance(node, list):
            return [self._node(child) for child in node]
        if isinstance(node, str):
            return self.key(node)
        return self.stand_in if node == self.user else node

    def _words(self, text: str) -> dict[str, Any]:
        mark = f"(erased {self._erased_before + len(self._texts) + 1})"
        return {"by": self.stand_in, "words": text and self._texts.setdefault(text, mark)}
