"""Whose language a message is in."""

from contextlib import suppress

from cogs.kit.prefs import PersonPrefs, person_prefs, server_prefs, set_person_prefs
from engine.language import ENGLISH, language_of
from engine.store import Store, StoredPost, Unsaved


async def of_person(
    store: Store, user: int, locale: str | None = None, otherwise: str = ENGLISH
) -> str:
    """Their own choice, else their Discord's `locale`, else what that was at their last move."""
    try:
        prefs = await person_prefs(store, user)
    except Unsaved:
        prefs = PersonPrefs()
    return language_of(prefs.language or locale or prefs.discord_language or otherwise)


async def of_table(store: Store, guild_id: int, starters: str) -> str:
    """The server's choice, else the language of whoever started the game."""
    with suppress(Unsaved):
        return language_of((await server_prefs(store, guild_id)).language or starters)
    return starters


async def of_post(store: Store, stored: StoredPost) -> str:
    if stored.recipient:
        return await of_person(store, stored.recipient, otherwise=stored.language)
    return await of_table(store, stored.guild_id, stored.language)


async def remember(store: Store, user: int, locale: str, games: str) -> None:
    """Discord tells a person's language only with an interaction, and DMs come without one.

    Nothing is stored about someone who has only ever played in English, in English `games`.
    """
    spoken = language_of(locale)
    with suppress(Unsaved):
        known = (await person_prefs(store, user)).discord_language
        if spoken != known and (known or {spoken, games} != {ENGLISH}):
            await set_person_prefs(store, user, discord_language=spoken)
