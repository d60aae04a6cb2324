"""What a person or a server prefers, across games."""

from msgspec import Struct
from msgspec.structs import replace

from engine.dice.dialects import DialectName
from engine.game import Pace
from engine.language import Phrase
from engine.store import Kind, Store

PACE_NAMES = {
    Pace.LIVE: Phrase("live"),
    Pace.RELAXED: Phrase("relaxed"),
    Pace.BY_POST: Phrase("by post"),
}


class PersonPrefs(Struct, frozen=True, omit_defaults=True):
    pictures: bool = True
    reminders: bool = True  # This covers nudges too.
    mentions: bool = False  # Notices go to the game's channel, and not by DM.
    language: str | None = None  # They chose this themselves.
    discord_language: str | None = None  # Their Discord had this at their last move.
    dialect: DialectName | None = None  # It says how their dice are read.


class ServerPrefs(Struct, frozen=True, omit_defaults=True):
    pictures: bool = True
    pace: Pace = Pace.LIVE  # New games start at this pace.
    language: str | None = None  # Games' public posts are in this language.
    dialect: DialectName | None = None  # It reads the dice of those who have chosen none.


PERSON = Kind("person", PersonPrefs)
SERVER = Kind("server", ServerPrefs)


async def person_prefs(store: Store, user_id: int) -> PersonPrefs:
    return (user_id and await store.shelf.get(PERSON, user_id)) or PersonPrefs()


async def server_prefs(store: Store, guild_id: int) -> ServerPrefs:
    return (guild_id and await store.shelf.get(SERVER, guild_id)) or ServerPrefs()


async def set_person_prefs(store: Store, user_id: int, **changes: object) -> None:
    await store.shelf.change(PERSON, user_id, lambda old: replace(old or PersonPrefs(), **changes))


async def set_server_prefs(store: Store, guild_id: int, **changes: object) -> None:
    await store.shelf.change(SERVER, guild_id, lambda old: replace(old or ServerPrefs(), **changes))
