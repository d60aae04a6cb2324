"""The playground's own extension: `/playground`, and its three ways to start."""

import asyncio

from discord import app_commands
from msgspec import Struct

from cogs.chaser.characters.votes import propose
from cogs.kit import Bot, Button, Route, Screen, Style, Tap, tapped
from cogs.kit.text import lines, mention
from cogs.skate import invitations
from engine.chaser import rules as chaser
from engine.chaser.campaign.dream_map import BOARD, WriteDream, WriteMilestones
from engine.chaser.challenges.editing import AddChallenge
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.model.state import Campaign, Settings
from engine.game import Move
from engine.language import joined
from engine.refusal import Refusal
from engine.skate.model.moves import Accept
from engine.skate.model.pack import Scape
from engine.skate.model.terms import Level, Options
from engine.skate.rules import SKATE
from engine.store import Kind, Origin
from engine.words import NOBODY, named


class Cast(Struct, frozen=True):
    gm: int
    players: tuple[int, ...]


CAST = Kind("playground-cast", Cast)

PRACTICE = Route[()]("try.practice")
DUEL = Route[()]("try.duel")
SCENE = Route[()]("try.scene")
VOTE = Route[()]("try.vote")

VOTE_SECONDS = 20  # twice the rulebook's, since one person has to be everybody
DREAM = "Steal back the moon"
MILESTONES = ("Get into the Collector's garden", "Find the moon's cage", "Hang it back in the sky")
GOOSE = AddChallenge("The Collector's goose", ("Fearless", "Very loud", "Greedy"), (3, 4, 3))
TAGS = ("Goose whisperer", "First over the wall", "Never drops the bread", "Loud at the wrong time")


@app_commands.command(description="Show the playground's welcome again")
@tapped
async def playground(tap: Tap) -> None:
    text = lines(
        "## Welcome to Dreamtable",
        "This is the real bot on a simulated Discord, and you play everyone. "
        "**Switch person with the names at the top**: each sees only their own secrets and DMs.",
        "",
        "- **Practice duel**: Dream Skate against the bot, which teaches as you go. Start here.",
        "- **Two-player duel**: the same game, with you on both sides.",
        "- **Dreamchaser scene**: a story game for a GM and three players, ready to roll.",
        "",
        "Or type `/` in the box below, and try `/roll`, `/draw`, `/odds` or `/help`.",
    )
    buttons = [
        Button("Practice duel", PRACTICE(), Style.PRIMARY),
        Button("Two-player duel", DUEL()),
        Button("Dreamchaser scene", SCENE()),
    ]
    await tap.announce(Screen(text, buttons))


@PRACTICE.handler
async def practice(tap: Tap) -> None:
    options = Options(practice=Level.GENTLE, teach=True, by_dm=False)
    await invitations.begin(tap, NOBODY, Scape.DREAM, options)


@DUEL.handler
async def duel(tap: Tap) -> None:
    other = next(player for player in (await _cast(tap)).players if player != tap.user_id)
    game_id = await invitations.begin(tap, other, Scape.DREAM, Options(teach=True))
    await tap.bot.play(SKATE, game_id, Accept("Wren"), actor=other)
    await tap.reply(
        f"**You play both sides.** {mention(other)} has accepted, so press **Accept** above. "
        f"Turns come by **DM**. Switch between {mention(tap.user_id)} and {mention(other)} "
        "at the top: a red number shows who has one to read."
    )


@SCENE.handler
async def scene(tap: Tap) -> None:
    cast, store = await _cast(tap), tap.store
    if await store.find(chaser.RULES.kind, tap.place):
        raise Refusal(
            "This channel already has a campaign. To start afresh, switch to Gil (GM) at the top "
            "and use /chaser end."
        )
    settings = Settings(vote_seconds=VOTE_SECONDS)
    opened = await store.start(
        chaser.RULES, lambda ctx: chaser.begin(ctx, settings), Origin(tap.now, cast.gm, tap.place)
    )
    game = opened.game

    async def play(actor: int, move: Move) -> None:
        nonlocal game
        game = (await store.play(chaser.RULES, game.id, move, Origin(tap.now, actor))).game

    await play(cast.gm, WriteDream(DREAM))
    for player, milestone in zip(cast.players, MILESTONES, strict=True):
        await play(player, QuickStart())
        await play(player, WriteMilestones(game.state.seats[-1].id, (milestone,)))
    await play(cast.gm, QuickStart())
    await tap.bring(game, BOARD)
    await tap.bot.play(chaser.RULES, game.id, GOOSE, actor=cast.gm)
    for _ in range(100):  # the guide goes last, where the eye lands
        if game.id not in await store.outbox.owing():
            break
        await asyncio.sleep(0.02)
    await tap.announce(_opening(game.state))


def _opening(table: Campaign) -> Screen:
    parts = joined(f"{mention(seat.player)} is {seat.called}" for seat in table.seats)
    text = lines(
        "*The Collector has stolen the moon. The quiet way into his house is the back garden, "
        "and the garden has a goose.*",
        "",
        f"{parts}.",
        "1. As any of them, press **Act** above and send the form, to roll against the goose.",
        f"2. After a roll, {mention(table.gm)} may **Hinder** it. "
        "Or just **Accept**, and wait a few seconds. **Take a turn** rolls again.",
        "3. **Try a Tag Vote** twice: once with a yes, and once leaving it to run out.",
    )
    return Screen(text, [Button("Try a Tag Vote", VOTE())])


@VOTE.handler
async def vote(tap: Tap) -> None:
    listing = await tap.store.find(chaser.RULES.kind, tap.place)
    seats = (await tap.load(chaser.RULES, listing.id)).state.seats if listing else ()
    others = [seat for seat in seats if seat.player != tap.user_id]
    if listing is None or not others:
        raise Refusal("That scene is over. /playground can start another.")
    if len(others) == len(seats):
        raise Refusal("Only players propose Tags. Switch to Ann, Bo or Cy at the top.")
    target = others[0]
    tag = next((tag for tag in TAGS if not named(tag, target.tags, lambda had: had.text)), None)
    if tag is None:
        raise Refusal("I'm out of ideas. Propose a Tag of your own with /tagvote.")
    await propose(tap, listing.id, target.id, tag, remove=False)
    if voters := [mention(seat.player) for seat in others[1:]]:
        await tap.announce(
            f"-# To pass it, switch to {' and '.join(voters)} at the top and say yes."
        )


async def _cast(tap: Tap) -> Cast:
    cast = await tap.store.shelf.get(CAST, NOBODY)
    if cast is None:
        raise Refusal("That button works only in the playground.")
    return cast


async def setup(bot: Bot) -> None:
    bot.tree.add_command(playground)
