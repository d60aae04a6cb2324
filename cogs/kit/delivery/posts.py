"""One post's way to Discord, and what to make of each way that it can fail."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord
from msgspec.structs import replace

from cogs.kit import languages
from cogs.kit.delivery import access, calls
from cogs.kit.delivery.calls import NETWORK_ERRORS
from cogs.kit.delivery.client import Client, now
from cogs.kit.delivery.sealing import unsealed
from cogs.kit.text import tr
from cogs.kit.ui.layout import walk
from cogs.kit.ui.payloads import Json, Payload
from cogs.kit.ui.screen import Screen
from engine.language import speaking
from engine.refusal import Refusal
from engine.store import Kind, Receipt, StoredPost, Unsaved
from engine.store.play.outbox import REPLY_WINDOW

log = logging.getLogger(__name__)

UNKNOWN_MESSAGE = 10008
OLD_EDITS_TOO_FAST = 30046
DMS_TOO_FAST = 40003
MISSING_ACCESS = 50001
MISSING_PERMISSIONS = 50013
INVALID_BODY = 50035  # always our own fault
THREAD_ARCHIVED = 50083

EXTRA_TRIES = 0, 0.5, 2  # seconds before each

DM_CHANNEL = Kind("dm-channel", int)  # discord.py remembers only 128, and reopens the rest

Draw = Callable[..., Awaitable[Payload]]  # a screen's payload, given `layout`


def is_passing(error: BaseException) -> bool:
    """Whether the same call may well work later."""
    if isinstance(error, discord.HTTPException):
        token_was_reset = (error.status, error.code) == (401, 0)  # the host will start us anew
        too_fast = error.status == 429 or error.code in (DMS_TOO_FAST, OLD_EDITS_TOO_FAST)
        return error.status >= 500 or too_fast or token_was_reset
    return isinstance(error, (*NETWORK_ERRORS, Unsaved))


async def screen_of(bot: Client, stored: StoredPost) -> Screen:
    referee = bot.games[stored.kind]
    assert referee.post is not None, "a game that posts needs Referee.post"
    view = stored.decoded or referee.rules.read_view(stored.view)
    return await referee.post(bot, stored.game_id, view)


async def deliver(bot: Client, stored: StoredPost, screen: Screen | None = None) -> Receipt:
    """Send or edit the message, in its readers' language. It raises only what `is_passing`."""
    with speaking(await languages.of_post(bot.store, stored)):
        return await _deliver(bot, stored, screen)


async def _deliver(bot: Client, stored: StoredPost, screen: Screen | None) -> Receipt:
    if access.is_removed(bot, stored):
        return Receipt(stored, stored.channel_id, stored.message_id, parked=True)
    try:
        screen = screen or await screen_of(bot, stored)
        pictures = await bot.shows_pictures(screen, stored.guild_id, stored.recipient)
        attach = access.may_attach(bot, stored)
        draw = partial(bot.payload, screen, stored.guild_id, pictures=pictures, attach=attach)
        try:
            return await _show_somehow(bot, stored, screen, draw)
        except discord.HTTPException as error:
            if not calls.is_blocked(error):
                raise
            bot.spawn(bot.tokens.tell_author(stored))
            return await _show_somehow(bot, stored, screen, _withheld(bot, stored, screen))
    except Exception as error:
        if is_passing(error):
            raise
        if not isinstance(error, discord.HTTPException):
            log.exception("A post of game %d could not be drawn", stored.game_id)
        elif stored.message_id and error.code in (UNKNOWN_MESSAGE, THREAD_ARCHIVED):
            # Deleted, or in a thread that only a new message will wake.
            settled = screen is not None and screen.stays_deleted
            return Receipt(stored, stored.channel_id, None, current=settled)
        else:
            level = logging.ERROR if error.code == INVALID_BODY else logging.INFO
            log.log(level, "Discord refused a post of game %d: %d", stored.game_id, error.code)
        return Receipt(stored, stored.channel_id, stored.message_id, parked=True)


async def send_dm(bot: Client, user_id: int, screen: Screen) -> bool:
    """Try once to DM what belongs to no game. False if it didn't arrive."""
    payload = await bot.payload(screen, 0, pictures=await bot.shows_pictures(screen, 0, user_id))
    try:
        await calls.send(bot, await _dm_channel(bot, user_id), payload)
    except (discord.HTTPException, Unsaved, *NETWORK_ERRORS):
        return False
    return True


async def edit_if_there(bot: Client, stored: StoredPost) -> None:
    """Edit an old post's text if its message is still there. Unlike `deliver`, it never reposts."""
    if stored.channel_id and stored.message_id:
        edit = partial(calls.edit, bot, stored.channel_id, stored.message_id)
        with speaking(await languages.of_post(bot.store, stored)), suppress(discord.NotFound):
            screen = await screen_of(bot, stored)
            await _edit(screen, _plainly(bot, stored, screen), edit)  # pictures hold words too


async def finish_message(
    bot: Client, stored: StoredPost, screen: Screen, channel_id: int, message_id: int
) -> Receipt:
    """Finish a message that now shows `screen`: its reactions, its move, its pin."""
    if (is_new := message_id != stored.message_id) and not stored.recipient:
        bot.scrolling.sent(channel_id, message_id)
    if screen.reactions:
        bot.watched[message_id] = stored
    else:
        bot.watched.pop(message_id, None)
    seeded = (
        access.may(bot, stored, channel_id, "add_reactions", "read_message_history")
        if screen.reactions
        else True
    )
    for emoji in screen.reactions if is_new else ():
        react = partial(bot.http.add_reaction, channel_id, message_id, emoji)
        seeded = seeded and await _extra(bot, channel_id, react)
    saved = True
    if (move := (not seeded and screen.on_no_reactions) or screen.on_shown) is not None:
        try:
            await bot.play(bot.games[stored.kind].rules, stored.game_id, move)
        except Refusal as refusal:
            saved = not isinstance(refusal, Unsaved)
    if screen.pin is is_new and access.may(bot, stored, channel_id, "pin_messages"):
        pin = bot.http.pin_message if is_new else bot.http.unpin_message
        await _extra(bot, channel_id, partial(pin, channel_id, message_id))
    return Receipt(stored, channel_id, message_id, current=saved, watched=bool(screen.reactions))


async def _extra(bot: Client, channel_id: int, call: Callable[[], Awaitable[None]]) -> bool:
    """Reactions and pins get a few tries. Without them, the game goes on."""
    for wait in EXTRA_TRIES:
        await asyncio.sleep(wait)
        try:
            await call()
        except (discord.HTTPException, *NETWORK_ERRORS) as error:
            if getattr(error, "code", 0) == MISSING_ACCESS:
                bot.tokens.refused(channel_id)
            if not is_passing(error):
                break
        else:
            return True
    return False


async def _edit(screen: Screen, draw: Draw, edit: Callable[[Payload], Awaitable[None]]) -> None:
    for layout in (True,) if screen.is_layout else (False, True):
        try:
            return await edit(await draw(layout=layout))
        except discord.HTTPException as error:
            # A message that has been a layout refuses classic text, and only it knows that it has.
            if layout or error.code != INVALID_BODY:
                raise
    return None


async def _edit_cheaply(bot: Client, channel_id: int, message_id: int, payload: Payload) -> None:
    """By a live token if there is one. Why that failed is for the ordinary route to tell."""
    if bot.tokens.can_edit(message_id):
        try:
            return await bot.tokens.edit(message_id, payload)
        except discord.HTTPException as error:
            if error.code == INVALID_BODY or calls.is_blocked(error):
                raise
            bot.tokens.forget(message_id)
    return await calls.edit(bot, channel_id, message_id, payload)


def _plainly(bot: Client, stored: StoredPost, screen: Screen) -> Draw:
    return partial(bot.payload, screen, stored.guild_id, pictures=False, attach=False)


def _withheld(bot: Client, stored: StoredPost, screen: Screen) -> Draw:
    """The controls alone, so that the game goes on while the server's rule is kept."""

    async def draw(*, layout: bool) -> Payload:
        payload = await _plainly(bot, stored, screen)(layout=layout)
        notes = iter([tr("🚫 This server's AutoMod blocked this message's text.")])
        return replace(payload.reworded(lambda _: next(notes, "…")), ping=(), rest=())

    return draw


async def _show_somehow(bot: Client, stored: StoredPost, screen: Screen, draw: Draw) -> Receipt:
    """In the usual way, or else as a follow-up to the last move made in its channel."""
    channel_id = stored.channel_id or 0
    if not access.is_barred(bot, stored):
        try:
            try:
                return await _show(bot, stored, screen, draw)
            except discord.HTTPException as error:
                if error.code != MISSING_PERMISSIONS or not (screen.files or screen.picture):
                    raise
                return await _show(bot, stored, screen, _plainly(bot, stored, screen))
        except discord.HTTPException as error:
            if stored.recipient or error.code not in (MISSING_ACCESS, MISSING_PERMISSIONS):
                raise
            log.info("Discord refused a post of game %d: %d", stored.game_id, error.code)
            bot.tokens.refused(channel_id)
    if stored.message_id and bot.tokens.can_edit(stored.message_id):
        await _edit(screen, draw, partial(bot.tokens.edit, stored.message_id))
        message_id: int | None = stored.message_id
    else:
        payload = await draw(layout=screen.is_layout and not screen.ping)
        message_id = await bot.tokens.send(channel_id, payload)
    if message_id is None:
        return Receipt(stored, stored.channel_id, stored.message_id, parked=True)
    bot.spawn(bot.tokens.advise(channel_id))
    return await finish_message(bot, stored, screen, channel_id, message_id)


async def _show(bot: Client, stored: StoredPost, screen: Screen, draw: Draw) -> Receipt:
    channel_id = stored.channel_id or await _dm_channel(bot, stored.recipient)
    if stored.message_id is not None:
        is_far = screen.follows and bot.scrolling.is_far(channel_id, stored.message_id)
        if is_far or stored.message_id < screen.below:
            await bot.http.delete_message(channel_id, stored.message_id)
            return Receipt(stored, channel_id, None, current=False)
        await _edit(screen, draw, partial(_edit_cheaply, bot, channel_id, stored.message_id))
        return await finish_message(bot, stored, screen, channel_id, stored.message_id)
    payload = await draw(layout=screen.is_layout and not (screen.ping or stored.recipient))
    message = await _sent_as_reply(bot, stored)
    message = message or await calls.send(bot, channel_id, payload, nonce_of(stored))
    receipt = await finish_message(bot, stored, screen, channel_id, int(message["id"]))
    # After a crash either way brings back the first try, which may show an older view.
    is_older = stored.stamp > 1 and not _shows(message, payload)
    return replace(receipt, current=False) if is_older else receipt


def _shows(message: Json, payload: Payload) -> bool:
    there, wanted = (
        [(node.get("custom_id"), node.get("content", "").strip()) for node in walk(rows)]
        for rows in (message.get("components", ()), payload.rows)
    )
    return (message.get("content") or "") == payload.text.strip() and there == wanted


async def _sent_as_reply(bot: Client, stored: StoredPost) -> Json | None:
    """The message, if it went out as a reply: from another process, or just before a crash."""
    reply = unsealed(bot, stored.reply) if stored.reply else None
    if reply is None or bot.application_id is None:
        return None
    request, token = reply
    message = await _first_response(bot, token)
    left = REPLY_WINDOW - (now() - discord.utils.snowflake_time(request).timestamp())
    if message is None and left > 0 and request not in bot.heard:
        await asyncio.sleep(min(left, REPLY_WINDOW))  # another process's reply may be on its way
        message = await _first_response(bot, token)
    if message is None:
        return None
    # A button's "original" can also be the older message that it sits on.
    is_new = int(message["id"]) > request
    return message if is_new and not message.get("flags", 0) & calls.EPHEMERAL else None


async def _first_response(bot: Client, token: str) -> Json | None:
    try:
        return await calls.first_response(bot, token)
    except discord.HTTPException as error:
        if is_passing(error):
            raise
        return None


async def _dm_channel(bot: Client, user_id: int) -> int:
    channel_id = await bot.store.shelf.get(DM_CHANNEL, user_id)
    if channel_id is None:
        channel_id = (await bot.create_dm(discord.Object(user_id))).id
        await bot.store.shelf.put(DM_CHANNEL, user_id, channel_id)
    return channel_id


def nonce_of(stored: StoredPost) -> str:
    name = f"{stored.game_id}/{stored.key}/{stored.printing}"
    return hashlib.blake2b(name.encode(), digest_size=12).hexdigest()
