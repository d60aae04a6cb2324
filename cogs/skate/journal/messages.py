"""Writing by DM: a message to the bot becomes part of the entry that its author is on."""

from collections.abc import Awaitable, Callable

import discord
from cachetools import LRUCache

from cogs.kit import Bot, Button, Screen, Tap, languages
from cogs.kit.delivery.clock import now
from cogs.kit.delivery.posts import send_dm
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import lines, safe, tr
from cogs.kit.ui.pager import paged
from cogs.skate.choosing import DUELS_A_PAGE
from cogs.skate.common import routes
from cogs.skate.journal import writing
from cogs.skate.packs import library
from cogs.skate.table.board_screens import summary
from cogs.skate.turns import turn_screens
from engine.files import check_size, text_of
from engine.language import Phrase, speaking
from engine.notices import DAY
from engine.refusal import Refusal
from engine.skate.model import moves
from engine.skate.model.state import Duel, Lucidity
from engine.skate.model.update import seated
from engine.skate.model.views import alter_view, turn_key, view
from engine.skate.rules import SKATE
from engine.store import Game

EPILOGUE_WITHIN = 3 * DAY  # of a duel's end; after that, a DM is taken to be about something else
POINT_EVERY = 10  # seconds between two replies that say why a DM wasn't taken
LARGEST_FILE = 1_000_000  # bytes


class Messages:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._pointed: LRUCache[int, float] = LRUCache(1000)

    async def on_message(self, message: discord.Message) -> None:
        await self._serve(message, self._hear)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        await self._serve(event.message, self._follow_edit)

    async def _serve(
        self, message: discord.Message, handler: Callable[[discord.Message], Awaitable[None]]
    ) -> None:
        if message.guild or message.author.bot or message.is_system() or self._bot.stopped:
            return
        self._bot.wait_for_this_task()
        with speaking(await languages.of_person(self._bot.store, message.author.id)):
            try:
                await handler(message)
            except Refusal as refusal:
                text = lines(tr("**That isn't in your entry.**"), safe(str(refusal)))
                await send_dm(self._bot, message.author.id, Screen(text))

    async def _hear(self, message: discord.Message) -> None:
        bot, user = self._bot, message.author.id
        duels = await _duels(bot, user)
        drawn = _being_written(duels, user)
        if len(drawn) == 1:
            await _add(bot, drawn[0].id, drawn[0].state.step, message)
        elif question := _which_duel(duels, user, message.id, 0):
            await send_dm(bot, user, question)
        elif now() >= self._pointed.get(user, 0) + POINT_EVERY:
            self._pointed[user] = now()
            await send_dm(bot, user, _pointer(duels, user))

    async def _follow_edit(self, message: discord.Message) -> None:
        user = message.author.id
        for game in await _duels(self._bot, user):
            passages = turn.draft.passages if (turn := _turn(game, user)) else ()
            if any(passage.message == message.id for passage in passages):
                move = moves.WritePassage(game.state.step, message.id, await _text(message))
                await self._bot.play(SKATE, game.id, move, actor=user)


@routes.ADD_MESSAGE.handler
async def add_message(tap: Tap, game_id: int, step: int | None, message_id: int) -> None:
    game = await tap.load(SKATE, game_id)
    seated(game.state, tap.user_id)
    channel = tap.bot.get_partial_messageable(tap.place.channel_id)
    try:
        message = None if tap.place.guild_id else await channel.fetch_message(message_id)
    except UNDELIVERED:
        message = None
    if message is None or message.author.id != tap.user_id:
        raise Refusal("I can't read that message any more. Please send it again.")
    if step is None:
        text = f"{await writing.epilogue_so_far(tap, game)}\n\n{await _text(message)}"
        game = (await tap.play(SKATE, game_id, moves.WriteEpilogue(text))).game
        await tap.redraw(game, writing.epilogue_saved(game_id))
    else:
        game = await _add(tap.bot, game_id, step, message)
        duel = safe(summary(view(game.state, tap.user_id)))
        await tap.redraw(game, Screen(tr("Added to your draft in: {duel}", duel=duel)))


async def _add(bot: Bot, game_id: int, step: int, message: discord.Message) -> Game[Duel]:
    """Add a DM to the draft. The turn's message then moves below it, which shows that it worked."""
    user = message.author.id
    move = moves.WritePassage(step, message.id, await _text(message))
    game = (await bot.play(SKATE, game_id, move, actor=user)).game
    seat = seated(game.state, user)
    if await bot.store.outbox.stored(game_id, turn_key(game.state, seat)) is None:
        shown = alter_view(game.state, seat)  # practice in a server has no DMs of its own
        pack = await library.load(bot, shown.pack)
        await send_dm(bot, user, turn_screens.turn(game_id, shown, pack))
    return game


async def _text(message: discord.Message) -> str:
    """A DM's words, with those of its text files, since Discord turns a long paste into one."""
    parts, doubts = [message.content], list[Phrase]()
    for file in message.attachments:
        if file.filename.lower().endswith((".txt", ".md")):
            check_size(file.size, LARGEST_FILE)
            try:
                parts.append(text_of(await file.read(), LARGEST_FILE, doubts))
            except UNDELIVERED:
                raise Refusal("Discord didn't give me the file. Please try again.") from None
    if doubts:  # a guess could garble it, and the writer wouldn't see that before sealing
        raise Refusal("I'm not sure of that file's letters. Save it as UTF-8, or paste its text.")
    if not (text := "\n\n".join(filter(None, parts))):
        raise Refusal("A journal takes only words: a message, or a .txt file.")
    return text


async def _duels(bot: Bot, user: int) -> list[Game[Duel]]:
    """This person's duels that are under way, or that ended lately."""
    since = now() - EPILOGUE_WITHIN
    return [
        await bot.store.load(SKATE, one.id)
        for one in await bot.store.games_of(user, finished=True)
        if one.kind == SKATE.kind and (not one.standing.finished or one.moved_at > since)
    ]


def _turn(game: Game[Duel], user: int) -> Lucidity | None:
    seat = game.state.seat_of(user)
    return None if seat is None else game.state.alters[seat].lucidity


def _being_written(duels: list[Game[Duel]], user: int) -> list[Game[Duel]]:
    return [game for game in duels if (turn := _turn(game, user)) and turn.page is None]


@routes.FOR_WHICH.handler
async def for_which(tap: Tap, message_id: int, page: int) -> None:
    duels = await _duels(tap.bot, tap.user_id)
    question = _which_duel(duels, tap.user_id, message_id, page)
    await tap.show(question or _pointer(duels, tap.user_id))


def _which_duel(duels: list[Game[Duel]], user: int, message_id: int, page: int) -> Screen | None:
    """Asks where a DM belongs: in an entry if they are writing any, or else in an epilogue."""
    if offered := _being_written(duels, user):
        text = tr("**Which duel is that for?**")
    elif offered := [game for game in duels if game.state.ending]:
        text = tr("**Is that for an epilogue?** If so, press its duel. If not, try `/games`.")
    else:
        return None
    pager = paged(len(offered), page, routes.FOR_WHICH, message_id, size=DUELS_A_PAGE)
    choices = []
    for game in pager.shown(offered):
        add = routes.ADD_MESSAGE(
            game.id, None if game.state.ending else game.state.step, message_id
        )
        choices.append(Button(summary(view(game.state, user)), add))
    return Screen(text, [choices, pager.buttons()])


def _pointer(duels: list[Game[Duel]], user: int) -> Screen:
    running = [game for game in duels if game.state.running]
    if not running:
        return Screen(
            tr(
                "I read DMs only as Dream Skate entries. `/help` shows what I do, and `/games` "
                "where you are playing."
            )
        )
    if to_draw := [game for game in running if _turn(game, user) is None]:
        text = tr("Take your turn first. Once you have drawn, your DMs become your entry.")
        return Screen(text, [routes.open_turn(to_draw[0].id)])
    edit = Button(tr("Edit entry"), routes.WRITE(running[0].id, running[0].state.step))
    text = tr("You have sealed this turn, so that isn't in your entry. You can still edit it.")
    return Screen(text, [edit] if len(running) == 1 else [])
