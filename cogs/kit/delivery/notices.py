"""A notice's way to its person: a DM, or else a mention in the game's channel."""

import logging
from functools import partial
from typing import TYPE_CHECKING

from discord.utils import snowflake_time
from msgspec.structs import replace

from cogs.kit import languages
from cogs.kit.delivery.absence import access_of_recipient
from cogs.kit.delivery.clock import now
from cogs.kit.delivery.errors import is_passing
from cogs.kit.delivery.games import Notice
from cogs.kit.delivery.members import Access
from cogs.kit.delivery.posts import deliver
from cogs.kit.prefs import person_prefs
from cogs.kit.text import countdown, lines, mention, tr
from cogs.kit.ui.routes import Route
from cogs.kit.ui.screen import Button, Screen, Style
from engine.codec import decode, split_version
from engine.game import CHANNEL
from engine.language import speaking
from engine.notices import Item, Message, what_of
from engine.store import Place, Receipt, StoredPost
from engine.store.records import PostState

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)

MOST_ITEMS = 5  # One notice names this many things, and /games has the rest.
CLOCK_SKEW = 60  # Seconds by which our clock and Discord's may differ.

# It shows whoever presses where a game stands. It takes the kind of game, and its id.
SHOW = Route[str, int]("games.show")
STOP_DMS = Route[()]("games.stop-dms")


def stop_button() -> Button:
    """It goes on every DM that its reader didn't ask for."""
    return Button(tr("Stop these DMs"), STOP_DMS())


def wording(bot: "Bot", kind: str, game_id: int, item: Item) -> Notice:
    referee = bot.games[kind]
    if referee.notice is None:
        text = tr("It's your move in {game}.", game=referee.rules.name)
        notice = Notice(text, label=tr("a move"))
    else:
        notice = referee.notice(game_id, what_of(referee.rules, item))
    return notice._replace(buttons=notice.buttons or [Button(tr("Open"), SHOW(kind, game_id))])


async def deliver_notice(bot: "Bot", stored: StoredPost) -> Receipt:
    if stored.message_id is not None:  # A notice is never edited, as an edit notifies nobody.
        return Receipt.unmoved(stored, PostState.SHOWN)
    try:
        return await _tell(bot, stored)
    except Exception as error:
        if is_passing(error):
            raise
        # Left owed, it would hold up every later DM of this game to this person.
        log.exception("A notice of game %d could not be worded", stored.game_id)
        return Receipt(stored, None, None, PostState.PARKED)


async def _tell(bot: "Bot", stored: StoredPost) -> Receipt:
    message: Message = decode(split_version(stored.view)[0], Message)
    prefs = await person_prefs(bot.store, stored.recipient)
    by_dm = not (message.unasked or (prefs.mentions and stored.guild_id))
    access = await access_of_recipient(bot, stored)
    place = Place(stored.guild_id, message.channel_id)
    sees = access and await bot.members.access(stored.recipient, place)
    items, in_doubt = [], False
    for item in message.items if sees else ():
        if access is Access.READ and not item.is_news:  # They can't do what is wanted.
            is_wanted = False
        elif item.told:  # They have heard of it before, so this is a reminder.
            is_wanted = prefs.reminders
        else:
            key = item.told_by
            post = await bot.store.outbox.stored(stored.game_id, key) if key else None
            is_wanted = not (post and _has_told(post, item, by_dm))
            in_doubt |= bool(post and item.is_news and not is_wanted and post.message_id is None)
        if is_wanted:
            items.append(item)
    receipt = Receipt(stored, None, None)
    if not items:  # If the post that stands for the news is still on its way, look again later.
        return Receipt(stored, None, None, PostState.OWED, postponed=True) if in_doubt else receipt
    # A mention is meant for them alone, so it is in their language too.
    with speaking(await languages.of_post(bot.store, stored)):
        screen = partial(_screen, bot, stored, message, items)
        if by_dm:
            receipt = await deliver(
                bot, stored, screen(in_dm=True, aside=await _aside(bot, stored))
            )
        if stored.guild_id and receipt.message_id is None:
            public = replace(stored, recipient=CHANNEL, channel_id=message.channel_id)
            receipt = await deliver(bot, public, screen(in_dm=False))
    return replace(receipt, stored=stored)


async def _aside(bot: "Bot", stored: StoredPost) -> str | None:
    referee = bot.games[stored.kind]
    if referee.aside is None:
        return None
    game = await bot.store.load(referee.rules, stored.game_id)
    return referee.aside(game.state, stored.recipient)


def _has_told(post: StoredPost, item: Item, by_dm: bool) -> bool:
    """Whether this post has notified them. A game's DMs are sent before its notices."""
    if post.recipient != CHANNEL:
        return by_dm and post.message_id is not None
    if post.message_id is None:  # It may still be on its way, unless the notice has waited.
        return item.due == item.since and now() < item.since + CLOCK_SKEW
    # An older message was only edited, which notifies nobody.
    return snowflake_time(post.message_id).timestamp() > item.since - CLOCK_SKEW


def _screen(
    bot: "Bot",
    stored: StoredPost,
    message: Message,
    items: list[Item],
    *,
    in_dm: bool,
    aside: str | None = None,
) -> Screen:
    """Classic text, whose first line is what a phone's notification shows."""
    items = sorted(items, key=lambda item: (item.told, item.is_news))  # What is wanted goes first.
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
        ("" if in_dm else mention(stored.recipient) + " ") + ("⏰ " if first.told else "") + shown,
        tr("There is more in `/games`.") if len(texts) > MOST_ITEMS else None,
        aside,
        note,
        f"-# {name}{where}",
        "-# " + tr("`/settings` can turn reminders off.") if first.told else None,
    )
    buttons = {button.id: button for notice in worded for button in notice.buttons}
    lead, *others = list(buttons.values())[:MOST_ITEMS]
    controls = [replace(lead, style=Style.PRIMARY), *(_plain(button) for button in others)]
    if in_dm and stored.guild_id:
        controls.append(stop_button())
    return Screen(text, controls, ping=[] if in_dm else [stored.recipient])


def _plain(button: Button) -> Button:
    return replace(button, style=Style.PLAIN) if button.style is Style.PRIMARY else button
