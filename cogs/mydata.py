"""`/mydata`: a copy of all that is stored about you, or the end of it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from discord import app_commands

from cogs.cards.shelf import files_of, written_by
from cogs.kit import Bot, Button, File, Route, Screen, Style, Tap, anywhere, tapped
from cogs.kit.delivery.posts import edit_if_there
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import clip, lines, safe, tr, tr_n
from cogs.kit.workers import Job
from cogs.pages.exporting import CAPS, fitted, in_messages, upload_limit, zipped
from engine import notices
from engine.codec import encode
from engine.erasing import authors_in
from engine.export import fields, rows
from engine.game import Rules
from engine.language import Plural, joined
from engine.refusal import Refusal
from engine.store import Listing, SavedMove, Store, Unsaved, erasures
from engine.store.people import personal
from engine.store.people.parts import StoredPart, stored_part

log = logging.getLogger(__name__)

FORMAT, VERSION = "dreamtable-mydata", 1
MOST_NAMED = 15  # tables and decks, in the question before erasing
MOST_RETOUCHED = 25  # old messages a game, as Discord is slow to let those be edited

HOME = Route[()]("mydata.home")
EXPORT = Route[()]("mydata.export")
ASK = Route[()]("mydata.ask")
DELETE = Route[()]("mydata.delete")


class _Download(msgspec.Struct):
    format: str
    version: int
    user: int
    saved: object = None
    games: object = None


@app_commands.command(description="Download or delete everything that I store about you")
@tapped
async def mydata(tap: Tap) -> None:
    await home(tap)


@HOME.handler
async def home(tap: Tap) -> None:
    await _store_buffers(tap.bot, tap.user_id)
    games = await personal.games_with(tap.store, tap.user_id)
    documents = await personal.documents_of(tap.store, tap.user_id)
    privacy = [Button(tr("Privacy page"), tap.bot.privacy_url)] if tap.bot.privacy_url else []
    if not games and not documents:
        await tap.show(Screen(tr("**I store nothing about you.**"), privacy))
        return
    text = lines(
        tr("**What I store about you**, on all servers together:"),
        tr_n(
            "- Your part in {n} game that you played, or that names you.",
            "- Your part in {n} games that you played, or that name you.",
            len(games),
        )
        if games
        else None,
        tr("- Your own things, such as saved rolls, dice counts and settings.")
        if documents
        else None,
        tr("I keep your Discord id, and your name once you are in a game. I never read a channel."),
    )
    buttons = [Button(tr("Download"), EXPORT(), Style.PRIMARY), Button(tr("Delete…"), ASK())]
    await tap.show(Screen(text, [*buttons, *privacy]))


@EXPORT.handler
async def export(tap: Tap) -> None:
    if tap.place.guild_id and not tap.interaction.app_permissions.attach_files:
        raise Refusal("I may not send files in this channel. Use /mydata in a DM with me.")
    store, user = tap.store, tap.user_id
    with Job(user, CAPS) as job:
        await _store_buffers(tap.bot, tap.user_id)
        parts = []
        for game in await personal.games_with(store, user):
            may_read = bool(await tap.bot.members.access_to(user, game))
            if part := await stored_part(store, _known(tap.bot), game.id, user, may_read=may_read):
                parts.append(await job.run(_written, part))
        documents = await personal.documents_of(store, user)
        tables = [
            File(path, data)
            for home in (user, *await personal.others_naming(store, user))
            for path, data in await files_of(store, home, user)
        ]
        for screen in await job.run(_download, user, documents, parts, tables, upload_limit(tap)):
            await tap.reply(screen)


def _download(
    user: int,
    documents: list[personal.Document],
    parts: list[bytes],
    tables: list[File],
    limit: int,
) -> list[Screen]:
    text = lines(
        tr("**Here is everything that I store about you.** Only you can see this message."),
        tr(
            "Games appear as you may see them, without other people's secrets. For a journal that "
            "is nicer to read, use `/skate export` or `/chaser export`."
        )
        if parts
        else None,
        tr(
            "Your tables and decks are in the .zip. To bring one back, give its .csv to "
            "`/table write` or `/deck write`."
        )
        if tables
        else None,
    )
    messages = list(_files(user, documents, parts, "mydata", limit))
    if tables:
        messages += fitted([zipped("tables-and-decks.zip", tables)], limit)
    return in_messages(Screen(text), messages)


@ASK.handler
async def ask(tap: Tap) -> None:
    games = await personal.games_with(tap.store, tap.user_id)
    playing = sum(tap.user_id in g.standing.players and not g.standing.finished for g in games)
    text = lines(
        tr("**Delete everything about you, on every server?** This can't be undone."),
        tr_n(
            "- You leave {n} unfinished game. A duel ends with no winner; "
            "a campaign goes on without you.",
            "- You leave {n} unfinished games. A duel ends with no winner; "
            "a campaign goes on without you.",
            playing,
        )
        if playing
        else None,
        tr(
            "- All that you wrote in games becomes “(erased)”, for everyone: journal entries, "
            "names, Tags and notes. Other people keep their own writing."
        ),
        await _tables_that_go(tap),
        tr("- Your name, portraits, saved rolls, dice counts and settings go."),
        tr(
            "-# Older messages in Discord, and files that people have downloaded, stay as they are."
        ),
    )
    buttons = [
        Button(tr("Keep my data"), HOME(), Style.PRIMARY),
        Button(tr("Download first"), EXPORT()),
        Button(tr("Delete everything"), DELETE(), Style.DANGER),
    ]
    await tap.show(Screen(text, buttons))


async def _tables_that_go(tap: Tap) -> str | None:
    store, user = tap.store, tap.user_id
    names = [
        f"**{safe(clip(name, 30))}**"
        for home in (user, *await personal.others_naming(store, user))
        for _, _, name in await written_by(store, home, user)
    ]
    if not names:
        return None
    return tr_n(
        "- The table or deck that you wrote goes, for its server too: {names}. "
        "The download can bring it back.",
        "- The {n} tables and decks that you wrote go, for their servers too: {names}. "
        "The download can bring them back.",
        len(names),
        names=joined(names) if len(names) <= MOST_NAMED else ", ".join([*names[:MOST_NAMED], "…"]),
    )


@DELETE.handler
async def delete(tap: Tap) -> None:
    await tap.show(tr("Deleting your data…"))  # which takes the button away
    try:
        await erase_person(tap.bot, tap.user_id)
        await erasures.record(tap.store, tap.user_id)
    except Refusal as refusal:
        await tap.show(safe(str(refusal)))
    else:
        await tap.show(tr("**Your data is deleted.** If you play or roll again, I start afresh."))


async def erase_person(bot: Bot, user: int) -> None:
    """Erase all that is stored about someone. If some of it is left, a Refusal says why."""
    outdated: dict[int, list[str]] = {}
    failed, erased = 0, []
    try:
        for game in await personal.games_with(bot.store, user):
            try:
                outdated[game.id] = await _erase(bot, game, user)
                erased.append(game)
            except Unsaved:
                raise
            except Exception:  # one faulty game must not keep the person in the others
                log.exception("Somebody could not be erased from game %d", game.id)
                failed += 1
        await _store_buffers(bot, user)
        bot.names.forget(user)
        await _delete_tables(bot.store, user)
        await personal.erase_documents(bot.store, user)
    except Unsaved:
        raise Refusal(
            "My database went out of reach, so some of your data is still there. "
            "Use /mydata again in a moment to delete the rest."
        ) from None
    finally:
        bot.spawn(_tidy_up(bot, outdated, erased))
    bot.forms.forget(user)
    if failed:
        raise Refusal(
            Plural(
                "I deleted all but your part in {n} game, where something went wrong on my "
                "side. Please tell the bot's host: the log has the details.",
                "I deleted all but your part in {n} games, where something went wrong on my "
                "side. Please tell the bot's host: the log has the details.",
                failed,
            )
        )


async def _erase(bot: Bot, game: Listing, user: int) -> list[str]:
    known = _known(bot)
    rules = known.get(game.kind)
    try:
        with bot.sender.holding(game.id):  # or their leaving would be posted with their words
            if rules and rules.leave is not None and not game.standing.finished:
                await _leave(bot, rules, game.id, user)
            return await personal.erase_from_game(bot.store, known, game.id, user)
    finally:
        bot.send_owed(game.id)


async def _delete_tables(store: Store, user: int) -> None:
    """A table or deck that somebody else has written in stays, with only that person's words."""
    for home in await personal.others_naming(store, user):
        for library, key, _ in await written_by(store, home, user):
            if authors_in(encode(await store.shelf.get(library.kind, home, str(key)))) <= {user}:
                await library.delete(store, home, key)


async def _leave(bot: Bot, rules: Rules[Any, Any], game_id: int, user: int) -> None:
    try:
        await bot.play(rules, game_id, rules.leave, actor=user)
    except Unsaved:
        raise
    except (Refusal, msgspec.DecodeError):
        pass  # they had left already, or the game can't be read; they are erased all the same


def _after_move(bot: Bot, played: SavedMove[Any]) -> None:
    if played.outcome.strikes:
        bot.send_owed(played.game.id)
        bot.spawn(_tidy_up(bot, {played.game.id: played.outdated}))


async def _tidy_up(
    bot: Bot, outdated: dict[int, list[str]], erased: Sequence[Listing] = ()
) -> None:
    """Take erased words out of old messages, and drop the ended games that are now nobody's."""
    for game in erased:
        if (referee := bot.games.get(game.kind)) and referee.tidy:
            with suppress(Refusal, *UNDELIVERED):
                await referee.tidy(bot, game.id)
    for game_id, keys in outdated.items():
        # At any refusal the rest of that game is left: Discord counts them against the bot.
        with suppress(Refusal, *UNDELIVERED):
            # A notice is sent once, and can't be drawn again.
            for key in [key for key in keys if not key.startswith(notices.KEY)][:MOST_RETOUCHED]:
                stored = await bot.store.outbox.stored(game_id, key)
                if stored and stored.kind in bot.games:
                    await edit_if_there(bot, stored)
    with suppress(Unsaved):
        for game in erased:
            if game.standing.finished:
                await personal.delete_if_deserted(bot.store, game.id)
    await personal.leave_no_trace(bot.store)


async def _store_buffers(bot: Bot, user: int) -> None:
    for hook in bot.on_mydata:
        await hook(user)


def _known(bot: Bot) -> personal.Games:
    return {kind: referee.rules for kind, referee in bot.games.items()}


def _written(stored: StoredPart) -> bytes:
    part = stored.read()
    return fields(part, history=rows(part.history), moves=rows(part.moves), rolls=rows(part.rolls))


def _files(
    user: int, documents: list[personal.Document], parts: list[bytes], name: str, limit: int
) -> Iterator[Sequence[File]]:
    """Each message's file. Games are shared out among several before a file is cut in pieces."""
    games = b"[%s]" % b",\n".join(parts)
    whole = fields(_Download(FORMAT, VERSION, user), saved=rows(documents), games=games)
    messages = list(fitted([File(f"{name}.json", whole)], limit))
    if len(messages) == 1 or len(parts) < 2:
        yield from messages
    else:
        half = len(parts) // 2
        yield from _files(user, documents, parts[:half], f"{name}-1", limit)
        yield from _files(user, [], parts[half:], f"{name}-2", limit)


async def setup(bot: Bot) -> None:
    bot.tree.add_command(anywhere(mydata))
    bot.store.listeners.append(partial(_after_move, bot))
