"""Finding one person in stored JSON, and taking them out of it. It knows nothing of any game.

An imported history is one text of up to 20 MB. A single call into C over all of it would hold up
every thread, so each function here takes it a piece at a time.
"""

import re
import secrets
from typing import Any

from msgspec import Raw

from engine.codec import decode, encode, stamped, unstamped

MOST_NAMED = 1000
_LONG = 100_000  # bytes

_ERASED = re.compile(rb"\(erased (\d{1,9})\)")
_AUTHOR = re.compile(rb'by":([1-9]\d*),"words"')  # a search that starts at a quote is slow
_DISCORD_ID = re.compile(rb"[:,\[]([1-9]\d{16,18})(?=[,\]}])")


def authors_in(data: bytes) -> set[int]:
    found = _AUTHOR.findall(data) if len(data) < _LONG else (m[1] for m in _AUTHOR.finditer(data))
    return set(map(int, set(found)))


def accounts_in(data: bytes) -> set[int]:
    """The numbers that can only be Discord's ids. Nothing else in a game is so large."""
    found = dict.fromkeys(int(number[1]) for number in _DISCORD_ID.finditer(data))
    return {user for user in list(found)[:MOST_NAMED] if user < 1 << 63}


def names(data: bytes, user: int) -> bool:
    """A quick look, which may give a false yes but never a false no."""
    return b"%d" % user in data


def words_by(user: int, data: bytes) -> list[str]:
    written = re.finditer(rb'\{"by":%d,"words":("(?:[^"\\]++|\\.)++")\}' % user, data)
    return [decode(found[1], str) for found in written]


def _is_words(node: Any) -> bool:
    return isinstance(node, dict) and node.keys() == {"by", "words"}


class Eraser:
    """For one person in one game.

    Their id becomes a negative one, which no account has and no other game shares. Their texts
    become "(erased 1)" and so on, so that names which were equal or distinct still are.
    """

    def __init__(self, user: int, snapshot: bytes) -> None:
        self.user = user
        self.stand_in = -(10**9 + secrets.randbelow(10**12))
        self._in_text = re.compile(rf"(?<!\d){user}(?!\d)")
        self._erased_before = max(map(int, _ERASED.findall(snapshot)), default=0)
        self._texts: dict[str, str] = {}

    def json(self, data: bytes) -> bytes:
        if not names(data, self.user):
            return data
        body, version = unstamped(data)
        if len(body) > _LONG and body.startswith(b"["):
            pieces = [self.json(bytes(piece)) for piece in decode(body, list[Raw])]
            head, tail = stamped([], version).split(b"[]")
            return b"".join([head, b"[", b",".join(pieces), b"]", tail])  # it lets others run
        return encode(self._node(decode(data)))

    def key(self, text: str) -> str:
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
