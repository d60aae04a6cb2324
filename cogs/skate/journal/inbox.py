"""What is remembered of a person's DMs to the bot, and reading their words."""

import re
from collections.abc import Callable

import discord
from msgspec import Struct
from msgspec.structs import replace

from cogs import prose
from cogs.kit import Bot
from cogs.kit.discord_api import UNDELIVERED
from engine.files import check_size, text_of
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store import Kind

LARGEST_FILE = 1_000_000  # bytes
REMEMBERED = 100  # DMs that were placed, and as many that wait for a place

# PluralKit's commands start with pk; or pk!, and Tupperbox's with tul!.
_is_proxy_command = re.compile(r"\s*(pk\s?[;!]|tul\s?!)", re.IGNORECASE).match


class Placed(Struct, frozen=True, array_like=True):
    """Where a DM went, so that its author can be told if a change to it comes too late."""

    game_id: int
    step: int | None  # None for the epilogue
    edited_at: float  # of the last edit that was answered
    seat: int | None = None  # only on one account


class Inbox(Struct, frozen=True, omit_defaults=True):
    """It holds ids alone. The words of a DM are stored only once they are in a duel."""

    heard: int = 0  # No DM up to this id still needs an answer.
    waiting: tuple[int, ...] = ()  # those whose author has been asked where they go
    placed: dict[int, Placed] = {}

    def without(self, *messages: int) -> "Inbox":
        return replace(
            self,
            waiting=tuple(one for one in self.waiting if one not in messages),
            placed={one: where for one, where in self.placed.items() if one not in messages},
        )

    def waiting_between(self, first: int, last: int) -> list[int]:
        return [one for one in self.waiting if first <= one <= last]

    def asking(self, message: int) -> "Inbox":
        return replace(self, waiting=(*self.waiting, message)[-REMEMBERED:])

    def placing(
        self, message: discord.Message, game_id: int, step: int | None, seat: int | None
    ) -> "Inbox":
        placed = self.placed | {message.id: Placed(game_id, step, edited_at(message), seat)}
        return replace(self.without(message.id), placed=dict(sorted(placed.items())[-REMEMBERED:]))


INBOX = Kind("skate-inbox", Inbox)


async def inbox_of(bot: Bot, user: int) -> Inbox:
    return await bot.store.shelf.get(INBOX, user) or Inbox()


async def note(bot: Bot, user: int, change: Callable[[Inbox], Inbox]) -> None:
    await bot.store.shelf.change(INBOX, user, lambda inbox: change(inbox or Inbox()))


def edited_at(message: discord.Message) -> float:
    return message.edited_at.timestamp() if message.edited_at else 0


async def written_since(bot: Bot, channel_id: int, first: int) -> dict[int, discord.Message]:
    """A person's DMs by id, from `first` on. Each hundred messages take one limited call."""
    history = bot.get_partial_messageable(channel_id).history(
        limit=None, after=discord.Object(first - 1)
    )
    return {one.id: one async for one in history if not one.author.bot and not one.is_system()}


def has_more_than_words(message: discord.Message) -> bool:
    return bool(message.stickers) or not all(map(_is_text, message.attachments))


async def words_of(message: discord.Message) -> str:
    """A DM's words, with those of its text files, since Discord turns a long paste into one."""
    if _is_proxy_command(message.content):
        raise Refusal("It looks like a command for a proxy bot. Send it to that bot instead.")
    parts, doubts = [message.content], list[Phrase]()
    for file in filter(_is_text, message.attachments):
        check_size(file.size, LARGEST_FILE)
        try:
            parts.append(text_of(await file.read(), LARGEST_FILE, doubts))
        except UNDELIVERED:
            raise Refusal("Discord didn't give me the file. Please try again.") from None
    if doubts:  # A wrong guess could garble a part that the writer doesn't read again.
        raise Refusal("I'm not sure of that file's letters. Save it as UTF-8, or paste its text.")
    return "\n\n".join(prose.self_contained(part.strip()) for part in parts if part.strip())


def _is_text(file: discord.Attachment) -> bool:
    return file.filename.lower().endswith((".txt", ".md"))
