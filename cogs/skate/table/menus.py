"""What a player can do besides a turn: *More…*, ending the duel, and playing in the open."""

from contextlib import suppress

import discord

from cogs.kit import Beside, Block, Button, Divider, Screen, Style, Tap
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.interactions import waiting
from cogs.kit.text import clip, safe, tr
from cogs.skate.common import phrases, routes
from cogs.skate.common.duels import play_as
from cogs.skate.common.phrases import TABLE_ACCENT, small
from cogs.skate.table.board_screens import summary
from engine.chance import whole_fingerprint
from engine.language import Phrase, day
from engine.refusal import Stale
from engine.skate.model import moves
from engine.skate.model.state import Duel
from engine.skate.model.update import seated
from engine.skate.model.views import board_view, view
from engine.skate.rules import SKATE
from engine.skate.table.open_play import needs_thread
from engine.store import Game

_MEANINGS: dict[type | moves.WayOut, Phrase] = {
    moves.Decline: Phrase("Call it off before it begins."),
    moves.Claim: Phrase("You win, since the deadline has passed."),
    moves.Shelve: Phrase("It waits until you both resume it."),
    moves.AnswerDraw(yes=True): Phrase("Take the draw that is on offer."),
    moves.AnswerDraw(yes=False): Phrase("Drop the draw that is on offer."),
    moves.OfferDraw: Phrase("Nobody wakes, if the other agrees."),
    moves.Concede: Phrase("The other Alter wakes."),
    moves.WalkAway: Phrase("It ends now, with no winner."),
}


@routes.MORE.handler
async def more(tap: Tap, game_id: int) -> None:
    game = await tap.load(SKATE, game_id)
    duel, blocks = game.state, list[Block]()
    seat = duel.seat_of(tap.user_id)
    if seat is not None and duel.running:
        listed = "\n".join(phrases.off_limits(duel.off_limits, duel.pack.topics))
        blocks.append(Beside(listed or tr("Nothing is off limits yet."), routes.limits(game_id)))
        if any(item.remind and item.who != tap.user_id for item in waiting.waits_of(game)):
            nudge = waiting.nudge_button(SKATE, game_id)
            blocks.append(Beside(tr("Remind the other player."), nudge))
        ending = Button(tr("End…"), routes.END(game_id))
        blocks.append(Beside(tr("Concede, draw or walk away."), ending))
    if seat is not None:
        blocks.append(_open_play(game, seat))
    board = board_view(duel)
    whole = whole_fingerprint(board.seed_hash, board.ending.mix if board.ending else None)
    blocks += Divider(), small(tr("The dice's whole fingerprint: `{code}`", code=whole))
    if board.ending:
        blocks.append(small(tr("Their seed: `{code}`", code=board.ending.seed)))
    await tap.show(Screen(tr("**This duel**"), blocks=blocks, accent=TABLE_ACCENT))


def _open_play(game: Game[Duel], seat: int) -> Block:
    game_id, duel = game.id, game.state
    close = routes.button(game_id, moves.CloseOpenPlay())
    if duel.in_the_open:
        return Beside(
            tr("It is played in the open, in {thread}.", thread=f"<#{duel.thread}>"), close
        )
    if not duel.running or duel.options.practice or not game.place.guild_id:
        return None
    if seat in duel.for_open_play:
        return Beside(tr("You have asked to play in the open."), close)
    offer = tr("If you both agree, each finished turn's entries go to a thread.")
    return Beside(offer, Button(tr("Play in the open"), routes.OPEN_PLAY(game_id)))


@routes.OPEN_PLAY.handler
async def play_in_the_open(tap: Tap, game_id: int) -> None:
    game = await tap.load(SKATE, game_id)
    duel, seat = game.state, seated(game.state, tap.user_id)
    if duel.one_account and duel.for_open_play:  # Each Alter presses once.
        seat = 1 - duel.for_open_play[0]
    thread = await _new_thread(tap, game) if needs_thread(duel, seat) else 0
    duel = (await play_as(tap, game_id, duel.named(seat), moves.AgreeToOpenPlay(thread))).state
    buttons = [routes.button(game_id, moves.CloseOpenPlay())]
    if duel.in_the_open:
        text = tr("From now on, finished turns go to {thread}.", thread=f"<#{duel.thread}>")
    elif duel.one_account:
        text = tr("Anyone in the channel could read both Alters' entries. Do you both agree?")
        buttons.insert(0, Button(tr("Play in the open"), routes.OPEN_PLAY(game_id)))
    else:
        text = tr("Asked. Nothing is shown unless the other player agrees.")
    await tap.show(Screen(text, buttons))


async def _new_thread(tap: Tap, game: Game[Duel]) -> int:
    """Make a thread for open play. If Discord refuses, use the duel's own channel.

    Its title names no Alter, because erasing somebody's data could not take a name out of it.
    """
    bot, channel_id = tap.bot, game.place.channel_id
    with suppress(*UNDELIVERED):
        channel = bot.get_channel(channel_id) or await bot.fetch_channel(channel_id)
        if isinstance(channel, discord.TextChannel):
            thread = await channel.create_thread(
                name=f"{SKATE.name} · {day(tap.now)}",
                auto_archive_duration=10_080,  # minutes: a week
                type=discord.ChannelType.public_thread,
            )
            return thread.id
    return game.place.channel_id


@routes.END.handler
async def end(tap: Tap, game_id: int) -> None:
    game = await tap.load(SKATE, game_id)
    ways = moves.ways_out(game.state, seated(game.state, tap.user_id))
    if not ways:
        raise Stale("This duel is over.")
    blocks: list[Block] = [
        small(safe(summary(view(game.state, tap.user_id)))),
        *(block for way in ways for block in _way_out(game, way)),
    ]
    title = tr("**End this duel?** If not, dismiss this message.")
    await tap.show(Screen(title, blocks=blocks, accent=TABLE_ACCENT))


def _way_out(game: Game[Duel], way: moves.WayOut) -> list[Beside]:
    duel = game.state
    if duel.one_account and isinstance(way, moves.OfferDraw):
        return [
            Beside(tr("Nobody wakes."), Button(tr("Agree to a draw"), routes.PLAY(game.id, way)))
        ]
    if duel.one_account and isinstance(way, moves.Concede):
        names = [phrases.short(alter.persona.name) for alter in duel.alters]
        return [
            Beside(
                tr("{name} lets {other} wake.", name=names[seat], other=names[1 - seat]),
                Button(
                    tr("{name} concedes", name=clip(duel.alters[seat].persona.name, 16)),
                    routes.PLAY(game.id, way, seat=seat),
                    Style.DANGER,
                ),
            )
            for seat in duel.people
        ]
    return [Beside(str(_MEANINGS.get(way) or _MEANINGS[type(way)]), routes.button(game.id, way))]
