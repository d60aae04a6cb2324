"""Delivering one post: try each route in turn, and act on each of Discord's errors."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

import discord
from msgspec.structs import replace

from cogs.kit import languages
from cogs.kit.delivery import access, errors, routes
from cogs.kit.delivery.absence import access_of_recipient
from cogs.kit.delivery.errors import Foreseen, Recovery
from cogs.kit.delivery.finishing import finish_message
from cogs.kit.delivery.routes import DELIVERY_ROUTES, Attempt, DeliveryRoute
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.ui.screen import Screen
from engine.language import speaking
from engine.refusal import Refusal
from engine.store import Receipt, StoredPost, Unsaved
from engine.store.records import PostState

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)


async def screen_of(bot: "Bot", stored: StoredPost) -> Screen:
    referee = bot.games[stored.kind]
    assert referee.post is not None, "a game that posts needs Referee.post"
    return await referee.post(bot, stored.game_id, referee.rules.read_view(stored.view))


async def deliver(bot: "Bot", stored: StoredPost, screen: Screen | None = None) -> Receipt:
    """Send or edit the message, in its readers' language. It raises only errors to retry."""
    if access.is_removed(bot, stored):
        return Receipt.unmoved(stored, PostState.PARKED)
    try:
        if stored.recipient and not await access_of_recipient(bot, stored):
            return Receipt.unmoved(stored, PostState.PARKED)
        with speaking(await languages.of_post(bot.store, stored)):
            screen = screen or await screen_of(bot, stored)
            attempt = Attempt(
                bot,
                stored,
                screen,
                pictures=await bot.shows_pictures(screen, stored.guild_id, stored.recipient),
                uploads=access.may_attach(bot, stored),
                barred=access.is_barred(bot, stored),
            )
            receipt = await _try_routes(attempt, DELIVERY_ROUTES)
        if receipt.state is PostState.PARKED or not (receipt.channel_id and receipt.message_id):
            return receipt
        if attempt.barred:
            bot.spawn(bot.tokens.advise(receipt.channel_id))
        finished = await finish_message(bot, stored, screen, receipt.channel_id, receipt.message_id)
        return replace(finished, state=PostState.OWED) if receipt.is_owed else finished
    except Exception as error:
        if errors.is_passing(error):
            raise
        log.exception("A post of game %d could not be drawn", stored.game_id)
        return Receipt.unmoved(stored, PostState.PARKED)


async def send_dm(bot: "Bot", user_id: int, screen: Screen) -> bool:
    """Try once to DM what belongs to no game. It gives False if that didn't arrive."""
    payload = await bot.payload(screen, 0, pictures=await bot.shows_pictures(screen, 0, user_id))
    for version in payload.with_and_without_picture():
        try:
            await bot.dms.send(user_id, version)
            return True
        except (Foreseen, Unsaved):
            break
        except UNDELIVERED as error:
            log.info("A DM failed: %s", error)
            if not errors.is_about_body(error):
                break
    return False


async def edit_if_there(bot: "Bot", stored: StoredPost) -> None:
    """Edit an old post's text, and take its picture off. A deleted one is not sent again."""
    with speaking(await languages.of_post(bot.store, stored)):
        attempt = Attempt(bot, stored, await screen_of(bot, stored))
        await _try_routes(attempt, [routes.edit_in_channel])
    if attempt.barred:  # The game's other posts would be refused too.
        raise Refusal("That is no longer there to show.")


async def _try_routes(attempt: Attempt, in_order: Sequence[DeliveryRoute]) -> Receipt:
    """The loop ends, because `_adapt` makes each change to an attempt only once."""
    while True:
        try:
            for route in in_order:
                if receipt := await route(attempt):
                    return receipt
            return Receipt.unmoved(attempt.stored, PostState.PARKED)
        except (discord.HTTPException, Foreseen) as error:
            recoveries = errors.recoveries_for(error)
            if Recovery.RETRY in recoveries:
                raise
            adapted = any(_adapt(attempt, recovery) for recovery in recoveries)
            if not isinstance(error, Foreseen):
                is_our_fault = error.code == errors.INVALID_BODY and not adapted
                level = logging.ERROR if is_our_fault else logging.INFO
                log.log(
                    level, "Discord refused a post of game %d: %s", attempt.stored.game_id, error
                )
            if not adapted:
                return _give_up(attempt, recoveries)


def _adapt(attempt: Attempt, recovery: Recovery) -> bool:
    """Change the attempt as the recovery says. It gives False if that can't help."""
    bot, stored, screen = attempt.bot, attempt.stored, attempt.screen
    match recovery:
        case Recovery.EDIT_AS_LAYOUT if stored.message_id and not (
            attempt.as_layout or screen.is_layout
        ):
            attempt.as_layout = True
        case Recovery.DROP_PICTURE if attempt.pictures:
            attempt.pictures = False
        case Recovery.DROP_UPLOADS if attempt.uploads and (attempt.pictures or screen.files):
            attempt.pictures = attempt.uploads = False
        case Recovery.WITHHOLD_TEXT if not attempt.withheld:
            attempt.withheld = True
            attempt.pictures = attempt.uploads = False  # They can hold the same words.
            bot.spawn(bot.tokens.tell_author(stored))
        case Recovery.AVOID_CHANNEL if not attempt.barred and not stored.recipient:
            attempt.barred = True
            bot.tokens.refused(attempt.channel_id)
        case _:
            return False
    return True


def _give_up(attempt: Attempt, recoveries: Sequence[Recovery]) -> Receipt:
    stored = attempt.stored
    if Recovery.REPOST in recoveries and stored.message_id:
        state = PostState.SHOWN if attempt.screen.stays_deleted else PostState.OWED
        return Receipt(stored, stored.channel_id, None, state)
    if Recovery.POSTPONE in recoveries and not stored.message_id:
        return Receipt(stored, stored.channel_id, None, PostState.OWED, postponed=True)
    return Receipt.unmoved(stored, PostState.PARKED)
