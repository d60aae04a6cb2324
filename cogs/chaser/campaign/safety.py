"""The pause's message, and `/chaser limits`: the table's lines and veils."""

from collections.abc import Iterator, Sequence

from cogs.chaser.common.links import ADD_LIMITS, LIMITS, menus
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import PLAY, Here, after, campaign, chaser, draws, load, seen
from cogs.chaser.common.wording import dotted
from cogs.kit import Button, Control, Form, Note, Option, Route, Screen, Style, Tap, Text, tapped
from cogs.kit.text import lines, mention, safe, tr, tr_n
from engine.chaser.campaign.safety import (
    AddLimits,
    LiftLimit,
    PauseView,
    Resume,
    refuse_unless_limiting,
)
from engine.chaser.campaign.striking import StrikeLimit
from engine.chaser.model.events import LimitLifted, LimitsAdded, LimitStruck, Paused, Resumed
from engine.chaser.model.state import Limit
from engine.chaser.model.update import refuse_if_finished
from engine.chaser.rules import RULES

LIFT = Route[int, int]("chaser.limits.lift")
STRIKE = Route[int, int]("chaser.limits.strike")


@draws(PauseView)
def pause(game_id: int, view: PauseView) -> Screen:
    if view.over:
        return Screen("-# ⏸️ " + tr("There was a pause here. It is over."))
    gms = [gm for gm in (view.gm, view.co_gm) if gm]
    text = lines(
        "⏸️ " + tr("**Someone has asked for a pause.** Nobody needs to say who, or why."),
        tr("Every clock has stopped, and nothing is rolled. Change or skip whatever needs it."),
        tr("{gm}: check with everyone, then press **Resume**.", gm=[mention(gm) for gm in gms])
        if gms
        else tr("Check with everyone, then press **Resume**."),
        " ".join(map(mention, view.players)) or None,
    )
    buttons = [
        resume_button(game_id, view.pause),
        Button(tr("Add a line or veil"), ADD_LIMITS(game_id)),
    ]
    return Screen(text, buttons, ping=[*view.players, *gms])


def resume_button(game_id: int, pause: int) -> Button:
    return Button(tr("Resume"), PLAY(game_id, Resume(pause)), Style.PRIMARY)


@draws(Paused)
def paused(game_id: int, event: Paused) -> Screen:
    """Release 1.0.0 stored a pause's message as this event. Its pauses stopped no play."""
    return pause(game_id, PauseView(0, over=True))


@draws(Resumed)
def resumed(game_id: int, event: Resumed) -> Screen:
    text = lines(
        "▶️ " + tr("**Play goes on.** {name} ended the pause.", name=mention(event.by)),
        " ".join(map(mention, event.table)) or None,
    )
    return Screen(text, ping=event.table)


@chaser.command(
    description="Lines and veils: see what stays out of the story, or add to it unsigned"
)
@tapped
async def limits(tap: Tap) -> None:
    await tap.show(await _limits(tap, await campaign(tap)))


@LIMITS.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await tap.show(await _limits(tap, await campaign(tap, game_id)))


@ADD_LIMITS.handler
async def add(tap: Tap, game_id: int) -> None:
    game = await load(tap, game_id)
    refuse_if_finished(game.state)
    refuse_unless_limiting(game.state, tap.user_id)
    if not tap.filled:
        await tap.form(_form(game_id))
        return
    typed = (tap.fields.get(key, "").splitlines() for key in ("lines", "veils"))
    move = AddLimits(*(tuple(filter(str.strip, texts)) for texts in typed))
    await tap.must_post_in(game)
    # The bot makes this move, so that neither Discord's reply nor the log names who asked.
    played = await tap.bot.play(RULES, game_id, move)
    if not played.outcome.events:
        done = tr("That is on the list already.")
    elif len(game.state.everyone) == 2:
        done = tr("Added, unsigned. With only two of you, the other can tell that it wasn't them.")
    else:
        done = tr("Added. The table sees it with no name on it, and I keep no record of who asked.")
    await tap.show(await _limits(tap, seen(played.game, tap.user_id), done))


@LIFT.handler
async def lift(tap: Tap, game_id: int, start: int) -> None:
    here = await after(tap, game_id, LiftLimit(chosen(tap.values)))
    await tap.show(await _limits(tap, here))


@STRIKE.handler
async def strike(tap: Tap, game_id: int, start: int) -> None:
    here, move = await campaign(tap, game_id), StrikeLimit(chosen(tap.values))
    if await _moderates(tap, here):
        played = await tap.bot.play(RULES, game_id, move)
    else:
        played = await tap.play(RULES, game_id, move)
    await tap.show(await _limits(tap, seen(played.game, tap.user_id)))


async def _moderates(tap: Tap, here: Here) -> bool:
    """`/games` opens a campaign from any channel, so ask about the campaign's own channel."""
    if here.view.is_gm or not tap.moderator or tap.place.guild_id != here.server:
        return False
    home = (await tap.load(RULES, here.id)).place
    is_at_home = tap.place.channel_id == home.channel_id
    return is_at_home or await tap.bot.members.moderates(tap.user_id, home)


@draws(LimitStruck)
def struck(game_id: int, event: LimitStruck) -> Screen:
    text = (
        tr("A moderator struck one of the lines and veils.")
        if event.by_moderator
        else tr("The GM struck one of the lines and veils.")
    )
    return Screen(text, [limits_button(game_id)])


@draws(LimitsAdded)
def added(game_id: int, event: LimitsAdded) -> Screen:
    text = lines(
        "🛑 "
        + tr_n(
            "**Someone has set a limit.** Nobody needs to say who, or why.",
            "**Someone has set {n} limits.** Nobody needs to say who, or why.",
            len(event.limits),
        ),
        *listed_limits(event.limits),
    )
    return Screen(text, [limits_button(game_id)])


@draws(LimitLifted)
def lifted(game_id: int, event: LimitLifted) -> Screen:
    text = tr(
        "The GM took “{limit}” off the lines and veils. Anyone can put it back, unsigned.",
        limit=safe(event.limit.text),
    )
    return Screen(text, [limits_button(game_id)])


def limits_button(game_id: int, count: int = 0) -> Button:
    label = tr("Lines and veils ({count})", count=count) if count else tr("Lines and veils")
    return Button(label, LIMITS(game_id))


def listed_limits(limits: Sequence[Limit]) -> Iterator[str]:
    if barred := [one.text for one in limits if not one.veil]:
        yield tr("**Lines**, never in the story: {topics}", topics=dotted(barred))
    if veiled := [one.text for one in limits if one.veil]:
        yield tr("**Veils**, only off-screen: {topics}", topics=dotted(veiled))


async def _limits(tap: Tap, here: Here, done: str | None = None) -> Screen:
    limits = here.table.limits
    options = [Option(one.text, str(one.id)) for one in limits]
    controls: list[Control] = []
    if not here.table.finished:
        controls.append(Button(tr("Add a line or veil"), ADD_LIMITS(here.id), Style.PRIMARY))
        if here.view.is_gm:
            controls += menus(tr("Take one off, in public"), lambda n: LIFT(here.id, n), options)
    if here.view.is_gm or await _moderates(tap, here):
        label = tr("Strike an abusive one, for good")
        controls += menus(label, lambda n: STRIKE(here.id, n), options)
    blocks = [
        done,
        "### " + tr("Lines and veils"),
        *listed_limits(limits),
        None
        if limits
        else tr(
            "There are none yet. A **line** is something that never comes into "
            "the story. A **veil** may happen, but only off-screen."
        ),
        "-# "
        + tr("Anyone at the table can add one at any time, unsigned. `/pause` stops play now."),
    ]
    return Screen(blocks=blocks, controls=controls)


def _form(game_id: int) -> Form:
    each = tr("A few words each, one to a row.")
    fields: list[Note | Text] = [
        Note(tr("The table sees what you write, but not who wrote it. You need no reason.")),
        Text(
            "lines",
            tr("Lines: never in the story"),
            "",
            each,
            tr("Harm to animals"),
            1000,
            False,
            long=True,
        ),
        Text(
            "veils", tr("Veils: only off-screen"), "", each, tr("Surgery"), 1000, False, long=True
        ),
    ]
    return Form(tr("Add a line or veil"), ADD_LIMITS(game_id), fields)
