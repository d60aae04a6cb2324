"""`/skate` and its subcommands."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice

from cogs.kit import Beside, Block, Bot, Button, Referee, Screen, Tap, tapped
from cogs.kit.interactions import waiting
from cogs.kit.prefs import server_prefs
from cogs.kit.text import lines, mention, safe, tr
from cogs.kit.ui.pager import paged
from cogs.skate import accepting, invitations, present, pressing
from cogs.skate.choosing import which_duel
from cogs.skate.common import routes
from cogs.skate.common.duels import duels_of
from cogs.skate.common.phrases import TABLE_ACCENT, small
from cogs.skate.journal import journals, messages, numbers, writing
from cogs.skate.table import alters, board_screens, menus, notices
from cogs.skate.table.limits import edit_limits
from cogs.skate.transfer import keepsake, old_threads
from cogs.skate.turns import playing
from engine.game import Pace
from engine.refusal import Refusal
from engine.skate.model.pack import Scape
from engine.skate.model.terms import Level, Options
from engine.skate.model.update import seated
from engine.skate.model.views import view
from engine.skate.rules import SKATE
from engine.words import NOBODY

# Importing these modules registers the handlers of their buttons.
__all__ = ["accepting", "numbers", "playing", "pressing", "setup", "writing"]

FINISHED_A_PAGE = 4

Home = Literal["Dreamscape", "Nightmarescape"]
_HOME = "Where you start: the Dreamscape lures (default), the Nightmarescape threatens"
_TRAITS = "Let an Alter take a Trait, which bends one rule (default: no)"
_DEADLINES = {"1 hour": 1, "1 day": 24, "3 days": 72, "1 week": 168, "2 weeks": 336}

skate = app_commands.Group(name="skate", description="Dream Skate, a journaling duel for two")


@skate.command(description="Invite someone, or anyone, to a duel")
@app_commands.describe(
    opponent="Who to invite, or yourself to play both Alters (default: anyone; in a DM, yourself)",
    home=_HOME,
    pace="How soon reminders come: minutes, hours or days",
    deadline="How long one of you may keep the other waiting (default: for ever)",
    traits=_TRAITS,
    copy_modifier="What Copy's suit modifier is added to (default: the Total)",
)
@app_commands.choices(deadline=[Choice(name=n, value=hours) for n, hours in _DEADLINES.items()])
@tapped
async def start(
    tap: Tap,
    opponent: discord.Member | discord.User | None = None,
    home: Home = "Dreamscape",
    pace: Literal["live", "relaxed", "by post"] | None = None,
    deadline: int | None = None,
    traits: bool = False,
    copy_modifier: Literal["Total", "CR"] = "Total",
) -> None:
    if opponent and opponent.bot:
        raise Refusal("Bots can't be invited. To duel me, use /skate practice.")
    invited = opponent.id if opponent else NOBODY if tap.place.guild_id else tap.user_id
    if not tap.place.guild_id and invited != tap.user_id:
        raise Refusal("Invite them in a server that you share. Here, /skate practice duels me.")
    if isinstance(opponent, discord.Member):  # This saves looking them up.
        tap.bot.members.note(opponent)
    usual = (await server_prefs(tap.store, tap.place.guild_id)).pace
    if invited == tap.user_id and usual is Pace.LIVE:  # Nobody is kept waiting, and hours may pass.
        usual = Pace.RELAXED
    options = Options(Pace(pace or usual), traits, copy_modifier == "CR", deadline)
    await invitations.begin(tap, invited, Scape(home.lower()), options)


@skate.command(description="Duel the bot, and learn as you play")
@app_commands.describe(
    level="How hard the bot tries (default: gentle)",
    home=_HOME,
    teach="Explain each rule as it comes up (default: in your first duel)",
    traits=_TRAITS,
)
@tapped
async def practice(
    tap: Tap,
    level: Literal["gentle", "strong"] = "gentle",
    home: Home = "Dreamscape",
    teach: bool | None = None,
    traits: bool = False,
) -> None:
    await _practise(tap, Level(level), Scape(home.lower()), teach, traits)


@routes.PRACTICE.handler
async def first_practice(tap: Tap) -> None:
    await _practise(tap, Level.GENTLE, Scape.DREAM, teach=None, traits=False)


async def _practise(tap: Tap, level: Level, home: Scape, teach: bool | None, traits: bool) -> None:
    if teach is None:
        teach = not await alters.saved(tap)
    in_dm = not tap.place.guild_id
    options = Options(traits=traits, practice=level, teach=teach, by_dm=in_dm)
    await invitations.begin(tap, NOBODY, home, options)


@skate.command(description="Open your turn here, for your eyes only")
@tapped
async def turn(tap: Tap) -> None:
    if game_id := await which_duel(tap, "turn"):
        await present.open_turn(tap, game_id)


@skate.command(description="Read your duel's journals")
@tapped
async def journal(tap: Tap) -> None:
    if game_id := await which_duel(tap, "journal"):
        await journals.read(tap, game_id)


@skate.command(description="Take your duel away, as a page to read or print, and as data")
@tapped
async def export(tap: Tap) -> None:
    if game_id := await which_duel(tap, "export"):
        await keepsake(tap, game_id)


@skate.command(description="List your finished duels, and read them again")
@tapped
async def duels(tap: Tap) -> None:
    await finished_duels(tap, 0)


@routes.DUELS.handler
async def finished_duels(tap: Tap, page: int) -> None:
    theirs = await duels_of(tap.store, tap.user_id, finished=True)
    ended = [one for one in theirs if one.standing.finished]
    if not ended:
        raise Refusal("You haven't finished a duel yet. /games lists any that are under way.")
    pager = paged(len(ended), page, routes.DUELS, size=FINISHED_A_PAGE)
    blocks: list[Block] = []
    for listing in pager.shown(ended):
        duel = (await tap.store.load(SKATE, listing.id)).state
        other = duel.alters[1 - seated(duel, tap.user_id)].player
        names = [safe(alter.persona.name) for alter in duel.alters]
        player = tr("the bot") if other == NOBODY else mention(other)
        text = lines(
            tr("**{names}**", names=names),
            safe(board_screens.summary(view(duel, tap.user_id))),
            small(tr("{date}, with {name}", date=f"<t:{round(listing.moved_at)}:D>", name=player)),
        )
        blocks.append(Beside(text, Button(tr("Read"), routes.READ(listing.id))))
    title = tr("**Your finished duels**")
    await tap.show(Screen(title, [pager.buttons()], blocks=blocks, accent=TABLE_ACCENT))


@skate.command(description="Put a topic off limits in your duel, at any time")
@tapped
async def limits(tap: Tap) -> None:
    if game_id := await which_duel(tap, "limits"):
        await edit_limits(tap, game_id)


@skate.command(description="Remind the other player that you are waiting")
@tapped
async def nudge(tap: Tap) -> None:
    if game_id := await which_duel(tap, "nudge"):
        await waiting.nudge(tap, SKATE, game_id)


@skate.command(description="Concede, offer a draw or walk away")
@tapped
async def end(tap: Tap) -> None:
    if game_id := await which_duel(tap, "end"):
        await menus.end(tap, game_id)


async def setup(bot: Bot) -> None:
    referee = Referee(
        rules=SKATE,
        post=present.post,
        present=present.present,
        notice=present.notice,
        aside=notices.unsealed,
        tidy=old_threads.take_names_off,
        summary=board_screens.summary,
    )
    bot.add_game(referee)
    bot.tree.add_command(skate)
    await bot.add_cog(messages.Messages(bot))
