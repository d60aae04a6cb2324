"""A notice's way to its person: a DM, or else a mention in the game's channel."""

import logging
from functools import partial

from discord.utils import snowflake_time
from msgspec.structs import replace

from cogs.kit import languages
from cogs.kit.delivery.client import Client
from cogs.kit.delivery.games import Notice
from cogs.kit.delivery.posts import deliver, is_passing
from cogs.kit.prefs import person_prefs
from cogs.kit.text import countdown, lines, mention, tr
from cogs.kit.ui.routes import Route
from cogs.kit.ui.screen import Button, Screen, Style
from engine.codec import decode, unstamped
from engine.game import CHANNEL
from engine.language import speaking
from engine.notices import Item, Message, what_of
from engine.store import Receipt, StoredPost

log = logging.getLogger(__name__)

MOST_ITEMS = 5  # in one notice; /games has the rest
CLOCK_SKEW = 60  # seconds, between ours and Discord's

SHOW = Route[str, int]("games.show")  # where a game of this kind stands, for whoever presses


def wording(bot: Client, kind: str, game_id: int, item: Item) -> Notice:
    referee = bot.games[kind]
    if referee.notice is None:
        text = tr("It's your move in {game}.", game=referee.rules.name)
        notice = Notice(text, label=tr("a move"))
    else:
        notice = referee.notice(game_id, what_of(referee.rules, item))
    return notice._replace(buttons=notice.buttons or [Button(tr("Open"), SHOW(kind, game_id))])


async def deliver_notice(bot: Client, stored: StoredPost) -> Receipt:
    if stored.message_id is not None:  # it is never edited: that would tell nobody anything
        return Receipt(stored, stored.channel_id, stored.message_id)
    try:
        return await _tell(bot, stored)
    except Exception as error:
        if is_passing(error):
            raise
        # Left owed, it would hold up every later DM of this game to this person.
        log.exception("A notice of game %d could not be worded", stored.game_id)
        return Receipt(stored, None, None, parked=True)


async def _tell(bot: Client, stored: StoredPost) -> Receipt:
    message: Message = decode(unstamped(stored.view)[0], Message)
    prefs = await person_prefs(bot.store, stored.recipient)
    by_dm = not (prefs.mentions and stored.guild_id)
    items, dm_refused = [], False
    for item in message.items:
        key = None if item.told else item.told_by
        post = await bot.store.outbox.stored(stored.game_id, key) if key else None
        if prefs.reminders if item.told else not (post and _has_told(post, item, by_dm)):
            items.append(item)
            dm_refused |= bool(post and post.recipient and stored.guild_id)
    receipt = Receipt(stored, None, None)
    if not items:
        return receipt
    with speaking(await languages.of_post(bot.store, stored)):  # a mention too is for them alone
        screen = partial(_screen, bot, stored, message, items)
        if by_dm and not dm_refused:  # Discord counts refusals against the bot
            receipt = await deliver(bot, stored, screen(in_dm=True))
        if stored.guild_id and receipt.message_id is None:
            public = replace(stored, recipient=CHANNEL, channel_id=message.channel_id)
            receipt = await deliver(bot, public, screen(in_dm=False))
    return replace(receipt, stored=stored, current=True)


def _has_told(post: StoredPost, item: Item, by_dm: bool) -> bool:
    """Whether the post that the game names has done it. A game's DMs to them went out first."""
    if post.recipient != CHANNEL:
        return by_dm and post.message_id is not None
    if post.message_id is None:  # it may be on its way still, but not after a wait
        return item.due == item.since
    # An older message was only edited, which notifies nobody.
    return snowflake_time(post.message_id).timestamp() > item.since - CLOCK_SKEW


def _screen(
    bot: Client, stored: StoredPost, message: Message, items: list[Item], *, in_dm: bool
) -> Screen:
    """Classic text, whose first line is what a phone's notification shows."""
    items = sorted(items, key=lambda item: (item.told, item.is_news))  # what is wanted goes first
    worded = [wording(bot, stored.kind, stored.game_id, item) for item in items]
    texts = list(dict.fromkeys(notice.text for notice in worded))
    shown = "\n".join(texts[:MOST_ITEMS])
    first = items[0]
    if message.nudged_by:
        note = tr("{name} is waiting for you.", name=mention(message.nudged_by))
    elif first.told:
        note = tr("This began {when}.", when=countdown(first.since))
    else:
        note = None
    name = bot.games[stored.kind].rules.name
    where = f" · <#{message.channel_id}>" if in_dm and stored.guild_id else ""
    text = lines(
        ("" if in_dm else mention(stored.recipient) + " ") + "⏰ " * first.told + shown,
        tr("There is more in `/games`.") if len(texts) > MOST_ITEMS else None,
        note,
        f"-# {name}{where}",
        "-# " + tr("`/games` can turn reminders off.") if first.told else None,
    )
    buttons = {button.id: button for notice in worded for button in notice.buttons}
    lead, *others = list(buttons.values())[:MOST_ITEMS]
    controls = [replace(lead, style=Style.PRIMARY), *(_plain(button) for button in others)]
    return Screen(text, controls, ping=[] if in_dm else [stored.recipient])


def _plain(button: Button) -> Button:
    return replace(button, style=Style.PLAIN) if button.style is Style.PRIMARY else button
