"""`/chaser milestone`: accomplishing one, and the Dream achieved."""

from cogs.chaser.campaign.desk import run_and_advise
from cogs.chaser.campaign.dream_map import stops
from cogs.chaser.campaign.rewards import rewards_screen
from cogs.chaser.campaign.routes import ACCENT, ACHIEVE, DREAM, EPILOGUE
from cogs.chaser.common.links import (
    DESK,
    MAP,
    MILESTONE,
    REWARDS,
    RUN,
    as_gm,
    desk_button,
    menus,
    running,
)
from cogs.chaser.common.reading import all_chosen, chosen
from cogs.chaser.common.table import Here, chaser, draws
from cogs.chaser.common.wording import dotted, road, safe_name
from cogs.kit import Button, Control, Menu, Option, Route, Screen, Style, Tap, tapped
from cogs.kit.text import lines, mention, safe, tr, tr_n
from engine.chaser.campaign import milestones as rules
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.sessions import AchieveDream
from engine.chaser.model.events import DreamAchieved, MilestoneAccomplished
from engine.language import Phrase

WHICH = Route[int, int]("chaser.milestone.which")
HELPERS = Route[int, int]("chaser.milestone.helpers")


@chaser.command(description="Mark a Milestone or the Dream as reached, or claim your reward")
@tapped
async def milestone(tap: Tap) -> None:
    await tap.show(_overview(await running(tap, None)))


@MILESTONE.handler
async def overview(tap: Tap, game_id: int) -> None:
    await tap.show(_overview(await running(tap, game_id)))


def _overview(here: Here) -> Screen:
    if not here.view.is_gm:
        return rewards_screen(here)
    view = here.view.board
    left = stops(view, done=False)
    controls: list[Control] = [
        *menus(tr("Which is accomplished?"), lambda n: WHICH(here.id, n), left)
    ]
    if view.achieved:
        controls.append(Button(tr("Write an epilogue"), EPILOGUE(here.id)))
    elif not view.dream:
        controls.append(Button(tr("Write the Dream"), DREAM(here.id)))
    else:
        style = Style.PLAIN if left else Style.PRIMARY
        controls.append(Button(tr("The Dream is achieved"), ACHIEVE(here.id), style))
    if here.seat and here.seat.picks:
        controls.append(Button(tr("Claim my reward"), REWARDS(here.id)))
    owed = [safe(seat.called) for seat in here.table.seats if seat.picks]
    text = lines(
        tr("### Milestones"),
        tr("When the story reaches one, pick it below. Any order counts.")
        if left
        else tr("No Milestone is left on the road."),
        *road(view),
        tr("-# Rewards still to be claimed by {names}.", names=owed) if owed else None,
    )
    return Screen(
        text,
        [*controls, Button(tr("Dream Map"), MAP(here.id)), desk_button(here.id)],
        accent=ACCENT,
    )


@WHICH.handler
async def which(tap: Tap, game_id: int, _menu: int) -> None:
    here = await as_gm(
        tap, game_id, Phrase("Only the GM can say that a Milestone is accomplished.")
    )
    key = chosen(tap.values)
    reached = rules.open_milestone(here.table, key)
    others = [seat for seat in here.table.seats if seat.ready and seat.id != reached.owner]
    present = [safe(seat.called) for seat in others if seat in here.table.sharing]
    controls: list[Control] = [
        Button(tr("Accomplished"), RUN(game_id, Accomplish(key)), Style.PRIMARY)
    ]
    if present:
        controls.append(Button(tr("Nobody helped"), RUN(game_id, Accomplish(key, ()))))
    controls.append(Button(tr("Back"), MILESTONE(game_id)))
    if others:
        options = [Option(seat.called, str(seat.id)) for seat in others]
        controls.append(
            Menu(tr("Or pick who helped"), HELPERS(game_id, key), options, 1, len(others))
        )
    text = lines(
        f"### {safe(reached.text)}",
        tr("Its owner earns a reward, and Vision Tags expire."),
        tr("Also rewarded, for helping: {names}.", names=present) if present else None,
    )
    await tap.show(Screen(text, controls, accent=ACCENT))


@HELPERS.handler
async def helpers(tap: Tap, game_id: int, key: int) -> None:
    await run_and_advise(tap, game_id, Accomplish(key, all_chosen(tap.values)))


@draws(MilestoneAccomplished)
def accomplished(game_id: int, event: MilestoneAccomplished) -> Screen:
    owner = f" ({safe_name(event.owner)})" if event.owner else ""
    text = lines(
        "## 🏁 " + tr("Milestone accomplished"),
        f"**{safe(event.text)}**{owner}",
        tr("With help from {names}.", names=[safe(name) for name in event.helpers])
        if event.helpers
        else None,
        tr_n(
            "{players}: you have {n} reward to claim, now or later.",
            "{players}: you have {n} rewards to claim, now or later.",
            event.picks,
            players=[mention(player) for player in event.players],
        )
        if event.players
        else None,
        tr("**Next:** {milestone}", milestone=safe(event.ahead))
        if event.ahead
        else tr("**Next:** the Dream itself."),
        tr("-# Vision Tags that expire: {tags}", tags=dotted(event.expired))
        if event.expired
        else None,
    )
    claim = (
        [Button(tr("Claim my reward"), REWARDS(game_id), Style.PRIMARY)] if event.players else []
    )
    return Screen(
        text, [*claim, Button(tr("GM…"), DESK(game_id))], ping=event.players, accent=ACCENT
    )


@ACHIEVE.handler
async def achieve(tap: Tap, game_id: int) -> None:
    here = await as_gm(tap, game_id, Phrase("Only the GM can say that the Dream is achieved."))
    if not here.table.map.dream:
        write = Button(tr("Write the Dream"), DREAM(game_id), Style.PRIMARY)
        await tap.show(Screen(tr("The Dream isn't written yet."), [write], accent=ACCENT))
        return
    left = sum(not one.done for one in here.table.map.milestones)
    text = lines(
        tr("### Has the table achieved the Dream?"),
        f"**{safe(here.table.map.dream)}**",
        tr("Everyone then writes an epilogue, and gains 5 Belief when the session ends."),
        tr_n(
            "-# {n} Milestone would be left open, which is allowed.",
            "-# {n} Milestones would be left open, which is allowed.",
            left,
        )
        if left
        else None,
    )
    yes = Button(tr("Yes, it is achieved"), RUN(game_id, AchieveDream()), Style.PRIMARY)
    await tap.show(Screen(text, [yes, Button(tr("Not yet"), MILESTONE(game_id))], accent=ACCENT))


@draws(DreamAchieved)
def achieved(game_id: int, event: DreamAchieved) -> Screen:
    text = lines(
        "# 🌟 " + tr("The Dream is achieved"),
        f"**{safe(event.dream)}**" if event.dream else None,
        tr(
            "What becomes of your character? Tell it aloud, or write an epilogue for the "
            "chronicle. Then the GM ends the session, and the campaign."
        ),
    )
    write = Button(tr("Write an epilogue"), EPILOGUE(game_id), Style.PRIMARY)
    return Screen(text, [write, Button(tr("GM…"), DESK(game_id))], accent=ACCENT)
