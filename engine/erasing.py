"""Finding one person in stored JSON, and taking them or their words out of it.

It works on the JSON itself and knows nothing of any game, so it also covers any new field.
"""

import hashlib
import re
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.codec import decode, encode

MOST_NAMED = 1000  # An imported file can make its game part of this many people's data.

_ERASED = re.compile(rb"\(erased (\d{1,9})\)")
_AUTHOR = re.compile(rb'by":([1-9]\d*),"words"')
_DISCORD_ID = re.compile(rb"[:,\[]([1-9]\d{16,18})(?=[,\]}])")


def authors_in(data: bytes) -> set[int]:
    """The people who wrote any of the `Words` in this JSON."""
    return set(map(int, _AUTHOR.findall(data)))


def accounts_in(*parts: bytes) -> set[int]:
    """The numbers that can only be Discord's ids. Nothing else in a game is so large."""
    # A search holds the GIL until it ends, so each part gets its own.
    found = dict.fromkeys(int(one) for part in parts for one in _DISCORD_ID.findall(part))
    return {user for user in list(found)[:MOST_NAMED] if user < 1 << 63}


def names(data: bytes, user: int) -> bool:
    """Whether the JSON may name this person. It can give a false yes, but never a false no."""
    return b"%d" % user in data


def words_by(user: int, data: bytes) -> list[str]:
    """The text of all the `Words` that this person wrote."""
    written = re.finditer(rb'\{"by":%d,"words":("(?:[^"\\]++|\\.)++")\}' % user, data)
    return [decode(found[1], str) for found in written if not _ERASED.fullmatch(found[1][1:-1])]


def lasting_code(salt: object, user: int) -> str:
    """It stands for an account in one game alone, and outlasts the erasing of its data."""
    return hashlib.blake2b(f"{salt}:{user}".encode(), digest_size=8).hexdigest()


def _is_words(node: Any) -> bool:
    return isinstance(node, dict) and node.keys() == {"by", "words"}


class Eraser:
    """It takes one person out of all the JSON of one game.

    Their id becomes a negative one, which no account has and no other game shares. Their texts
    become "(erased 1)" and so on, so that names which were equal or distinct still are.
    """

    def __init__(self, user: int, snapshot: bytes) -> None:
        self.user = user
        self.stand_in = -(10**9 + secrets.randbelow(10**12))
        self._in_text = re.compile(rf"(?<!\d){user}(?!\d)")
        self._marks = _Marks(snapshot)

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
            return self._marks.over(node, self.stand_in) if node["by"] == self.user else node
        if isinstance(node, dict):
            return {self.key(key): self._node(child) for key, child in node.items()}
        if isinstance(node, list):
            return [self._node(child) for child in node]
        if isinstance(node, str):
            return self.key(node)
        return self.stand_in if node == self.user else node


class Strike(NamedTuple):
    """Words that a move takes out of a game and its past. Their author stays in the game."""

    by: int
    text: str | None = None  # With None, all that they wrote.
    # These narrow it to the records with this field and value, and to one field of such a record.
    # It then spares what the move itself logs, posts and tells, such as a new wording.
    within: tuple[str, str | int] | None = None
    field: str | None = None

    @property
    def clue(self) -> bytes:
        """Any JSON that holds these words contains this."""
        if self.within:
            return encode(dict([self.within]))[1:-1]
        text = b"" if self.text is None else encode(str(self.text))
        return b'"by":%d,"words":%s' % (self.by, text)


class Striker:
    """It carries out one move's strikes in all the JSON of a game. Texts become as an Eraser's."""

    def __init__(self, strikes: Sequence[Strike], snapshot: bytes) -> None:
        self.strikes = strikes
        self._marks = _Marks(snapshot)

    def json(self, data: bytes, *, is_new: bool = False) -> bytes:
        """`is_new` says that the striking move made this JSON."""
        for strike in self.strikes:
            if strike.clue in data and not (is_new and strike.within):
                data = encode(self._node(decode(data), strike, strike.within is None))
        return data

    def _node(self, node: Any, strike: Strike, is_within: bool) -> Any:
        if _is_words(node):
            is_meant = node["by"] == strike.by and strike.text in (None, node["words"])
            return self._marks.over(node, strike.by) if is_within and is_meant else node
        if isinstance(node, dict):
            is_record = strike.within is not None and strike.within in node.items()
            return {
                key: self._node(
                    child, strike, is_within or (is_record and strike.field in (None, key))
                )
                for key, child in node.items()
            }
        if isinstance(node, list):
            return [self._node(child, strike, is_within) for child in node]
        return node


class _Marks:
    """Equal texts get equal marks. The numbering goes on from the highest in the snapshot."""

    def __init__(self, snapshot: bytes) -> None:
        self._highest = max(map(int, _ERASED.findall(snapshot)), default=0)
        self._texts: dict[str, str] = {}

    def over(self, words: dict[str, Any], by: int) -> dict[str, Any]:
        text = words["words"]
        if text and not _ERASED.fullmatch(text.encode()):
            text = self._texts.setdefault(text, f"(erased {self._highest + len(self._texts) + 1})")
        return {"by": by, "words": text}
