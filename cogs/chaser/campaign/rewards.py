"""Claiming a Milestone's rewards."""

from collections.abc import Iterator

from cogs.chaser.campaign.routes import ACCENT, EPILOGUE
from cogs.chaser.characters import keeping
from cogs.chaser.common.links import CREATE, MAP, REWARDS, running, seat_of
from cogs.chaser.common.table import Here, after, draws
from cogs.chaser.common.wording import changed
from cogs.kit import Button, Control, Form, Menu, Option, Route, Screen, Style, Tap, Text
from cogs.kit.text import lines, safe, tr, tr_n
from engine.chaser.campaign import milestones as rules
from engine.chaser.campaign.milestones import HELPER_CAP, NEW_STRATEGY, OWNER_CAP
from engine.chaser.model.changes import SheetLine
from engine.chaser.model.character import Character
from engine.chaser.model.events import RewardClaimed
from engine.chaser.model.names import term
from engine.chaser.model.terms import MAX_RELATIONSHIPS, MAX_STRATEGIES
from engine.game import Move
from engine.refusal import Stale
from engine.words import NAME

CLAIM = Route[int, int, int]("chaser.reward")  # with the claims so far, and which menu
LEARN = Route[int, int]("chaser.reward.strategy")
BEFRIEND = Route[int, int]("chaser.reward.relationship")


@REWARDS.handler
async def rewards(tap: Tap, game_id: int) -> None:
    await tap.show(rewards_screen(await running(tap, game_id)))


def rewards_screen(here: Here) -> Screen:
    seat, to_map = seat_of(here), Button(tr("Dream Map"), MAP(here.id))
    if not seat.picks:
        text = tr("You have no reward to claim. The GM says when a Milestone is accomplished.")
        epilogue = Button(tr("Write an epilogue"), EPILOGUE(here.id))
        return Screen(text, [epilogue, to_map] if here.table.map.achieved else [to_map])
    if not seat.ready:
        finish = Button(tr("My character"), CREATE(here.id), Style.PRIMARY)
        return Screen(tr("Finish your character first. The reward will keep."), [finish])
    offers = list(_offers(seat))
    controls: list[Control] = [
        Menu(placeholder, CLAIM(here.id, seat.claims, place), options)
        for place, placeholder in enumerate((tr("Raise a rating by 1"), tr("Grow an Organization")))
        if (options := [o for o, move in offers if isinstance(move, rules.Organize) == place])
    ]
    if len(seat.strategies) < MAX_STRATEGIES:
        controls.append(
            Button(tr("New Strategy at {rating}", rating=NEW_STRATEGY), LEARN(here.id, seat.claims))
        )
    if len(seat.relationships) < MAX_RELATIONSHIPS:
        controls.append(Button(tr("New Relationship"), BEFRIEND(here.id, seat.claims)))
    text = lines(
        tr_n(
            "### {name} has {n} reward to claim",
            "### {name} has {n} rewards to claim",
            len(seat.picks),
            name=safe(seat.called),
        ),
        tr("Pick one. A rating can rise as far as {limit}.", limit=max(seat.picks)),
        tr(
            "-# The limit is {own} for your own Milestone, and {helping} for helping.",
            own=OWNER_CAP,
            helping=HELPER_CAP,
        ),
    )
    return Screen(text, [*controls, to_map], accent=ACCENT)


def _offers(seat: Character) -> Iterator[tuple[Option, Move]]:
    strategies = {one.id: one for one in seat.strategies}
    bonds = {one.id: one for one in seat.relationships}
    for move in rules.rewards(seat):
        if isinstance(move, rules.RaiseStat):
            level = rules.rating(seat, move.stat)
            yield Option(f"{term(move.stat)} {level} → {level + 1}", move.stat), move
        elif isinstance(move, rules.RaiseStrategy):
            one = strategies[move.strategy]
            yield Option(f"{one.name} {one.rating} → {one.rating + 1}", str(one.id)), move
        else:
            bond = bonds[move.relationship]
            yield Option(bond.name, str(bond.id), tr("It becomes a whole group behind you")), move


async def _claim(tap: Tap, game_id: int, move: Move) -> None:
    here = await after(tap, game_id, move)
    await keeping.keep(tap, here)
    await tap.show(
        rewards_screen(here) if seat_of(here).picks else tr("Claimed. That was your last reward.")
    )


@CLAIM.handler
async def claim(tap: Tap, game_id: int, claims: int, _menu: int) -> None:
    seat = seat_of(await running(tap, game_id))
    move = next((move for option, move in _offers(seat) if option.value in tap.values), None)
    if move is None or claims != seat.claims:
        raise Stale("That reward has been claimed, or is no longer on offer.")
    await _claim(tap, game_id, move)


@LEARN.handler
async def learn(tap: Tap, game_id: int, claims: int) -> None:
    if tap.filled:
        await _claim(tap, game_id, rules.GainStrategy(claims, tap.fields.get("name", "")))
    else:
        box = Text("name", tr("What have you learnt?"), placeholder=tr("Sailing"), limit=NAME)
        await tap.form(Form(tr("A new Strategy"), LEARN(game_id, claims), [box]))


@BEFRIEND.handler
async def befriend(tap: Tap, game_id: int, claims: int) -> None:
    if tap.filled:
        name, tag = (tap.fields.get(key, "") for key in ("name", "tag"))
        await _claim(tap, game_id, rules.GainRelationship(claims, name, tag))
    else:
        boxes = [
            Text(
                "name",
                tr("A person, place or thing"),
                placeholder=tr("The night porter"),
                limit=NAME,
            ),
            Text("tag", tr("Their Tag"), placeholder=tr("Has every key"), limit=NAME),
        ]
        await tap.form(Form(tr("A new Relationship"), BEFRIEND(game_id, claims), boxes))


@draws(RewardClaimed)
def claimed(game_id: int, event: RewardClaimed) -> Screen:
    grown = [
        tr(
            "- **{whose}**'s Relationship “{name}” grows into an Organization",
            whose=safe(one.whose),
            name=safe(one.name),
        )
        for one in event.changes
        if one.line is SheetLine.ORGANIZATION
    ]
    return Screen(lines("⭐ " + tr("A Milestone's reward:"), *(grown or changed(event.changes))))
