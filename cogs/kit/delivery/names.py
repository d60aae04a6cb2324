"""People by name. A mention that pings nobody can show as "@unknown-user", so it goes as text."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache
from msgspec.structs import replace

from cogs.kit.text import clip, safe, width
from cogs.kit.ui.layout import LONGEST_LAYOUT
from cogs.kit.ui.payloads import LONGEST_TEXT, OVERFLOW, Payload
from engine.store import Kind, Put, Store, Unsaved
from engine.store.shelf import document_name

REMEMBERED = 20_000

_MENTION = re.compile(r"<@(\d{1,19})>")
_SHORT = 10  # However it is escaped, a name of this length is no wider than a mention.


NAME = Kind("name", str)
NICKNAME = Kind("nickname", str)  # A person has one for each server where they use one.

# A person and a server. Server 0 stands for the name that they have everywhere.
Where = tuple[int, int]


class Names:
    """Every interaction tells us names. Only those of people in a game are stored."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._heard: LRUCache[Where, str] = LRUCache(REMEMBERED)  # "" means no nickname.
        self._saved: LRUCache[Where, str] = LRUCache(REMEMBERED)

    def hear(self, interaction: discord.Interaction) -> None:
        user, guild_id = interaction.user, interaction.guild_id or 0
        self._note(user.id, user.global_name or user.name, guild_id, getattr(user, "nick", None))
        data: Any = interaction.data or {}
        resolved = data.get("resolved") or {}
        for key, other in resolved.get("users", {}).items():
            nickname = resolved.get("members", {}).get(key, {}).get("nick")
            self._note(int(key), other.get("global_name") or other["username"], guild_id, nickname)

    def unsaved(self, users: Iterable[int], guild_id: int) -> dict[Where, str]:
        """Those of these people's names that may differ from the stored ones."""
        heard, saved = self._heard, self._saved
        return {
            where: heard[where]
            for user in set(users)
            for where in ((user, 0), (user, guild_id))
            if where in heard and heard[where] != saved.get(where)
        }

    def note_saved(self, names: Mapping[Where, str]) -> None:
        self._saved.update(names)

    def forget(self, user: int) -> None:
        for names in (self._heard, self._saved):
            for where in [where for where in names if where[0] == user]:
                del names[where]

    async def of(self, user: int, guild_id: int = 0) -> str | None:
        """What this person is called in that server, unescaped: for a label or a picture."""
        for where in ((user, guild_id), (user, 0)):
            name = self._heard.get(where)
            if name is None:
                with suppress(Unsaved):
                    name = await self._stored(where)
            if name:
                return name
        return None

    async def shown_in(self, payload: Payload, guild_id: int) -> Payload:
        """The payload with a name for each mention that is no ping. A stranger's is left."""
        long = [file.data.decode() for file in payload.files if file.name == OVERFLOW]
        names = {}
        for user in map(int, _MENTION.findall("\n".join([*payload.texts, *payload.rest, *long]))):
            if user not in names and 0 < user < 2**63 and (name := await self.of(user, guild_id)):
                names[user] = name
        if not names:
            return payload
        unpinged = {user: name for user, name in names.items() if user not in payload.ping}
        named = payload.reworded(_naming(unpinged, lambda name, _: safe(name)))
        # The text was cut to fit with mentions, which may be shorter.
        if max(map(len, names.values())) > _SHORT and not _fits(named):
            named = payload.reworded(_naming(unpinged, _no_longer_than))
        if not long:
            return named
        in_file = _naming(names, lambda name, _: name)
        files = [
            file._replace(data=in_file(file.data.decode()).encode())
            if file.name == OVERFLOW
            else file
            for file in payload.files
        ]
        return replace(named, files=files)

    def _note(self, user: int, name: str, guild_id: int, nickname: str | None) -> None:
        self._heard[user, 0] = name
        if guild_id:
            self._heard[user, guild_id] = nickname or ""

    async def _stored(self, where: Where) -> str:
        kind, key = _filed(where[1])
        return await self._store.shelf.get(kind, where[0], key) or ""


def as_documents(names: Mapping[Where, str]) -> list[Put]:
    filed = ((user, *_filed(guild_id), name) for (user, guild_id), name in names.items())
    return [kind.put(user, name or None, key) for user, kind, key, name in filed]


def _filed(guild_id: int) -> tuple[Kind[str], str]:
    return (NICKNAME, document_name(guild_id)) if guild_id else (NAME, "")


def _naming(names: Mapping[int, str], show: Callable[[str, str], str]) -> Callable[[str], str]:
    def one(mention: re.Match[str]) -> str:
        name = names.get(int(mention[1]))
        return mention[0] if name is None else show(name, mention[0])

    return partial(_MENTION.sub, one)


def _no_longer_than(name: str, mention: str) -> str:
    shorter = (safe(clip(name, limit)) for limit in range(len(mention), 0, -1))
    return next(text for text in shorter if width(text) <= len(mention))


def _fits(payload: Payload) -> bool:
    text, *layout = map(width, payload.texts)
    return max([text, *map(width, payload.rest)]) <= LONGEST_TEXT and sum(layout) <= LONGEST_LAYOUT
