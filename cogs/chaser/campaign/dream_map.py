"""`/chaser map`, and writing what is on it: the Dream, Roles, Milestones and their order."""

from cogs import pictures
from cogs.chaser.campaign.routes import ACCENT, DREAM, ORDER, ROLE
from cogs.chaser.common.links import (
    MAP,
    MILESTONE,
    MILESTONES,
    as_gm,
    board_button,
    desk_button,
    menus,
    running,
    seat_of,
)
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import (
    Here,
    acknowledge,
    bring,
    campaign,
    chaser,
    draws,
    is_more_open_than,
    load,
    play_step,
    seen,
)
from cogs.chaser.common.wording import dotted, dream_line, menu_label, road
from cogs.kit import (
    Button,
    Control,
    Form,
    Menu,
    Note,
    Option,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    tapped,
)
from cogs.kit.text import lines, mention, safe, tr
from engine.chaser.campaign.dream_map import (
    BOARD,
    BoardView,
    DropMilestone,
    MoveMilestone,
    NameRole,
    WriteDream,
    WriteMilestones,
    room_for,
)
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.events import DreamChosen, MapChanged
from engine.chaser.model.names import name_shown
from engine.language import Phrase
from engine.refusal import Stale
from engine.words import LINE, NAME

EDIT = Route[int]("chaser.map.edit")
DROP = Route[int, int]("chaser.map.drop")
LIFT = Route[int, int]("chaser.order.lift")
PLACE = Route[int, int, int]("chaser.order.place")


def stops(view: BoardView, *, done: bool = True) -> list[Option]:
    """The Milestones for a menu, with or without those that are done."""
    return [
        Option(f"{number}. {one.text}", str(one.id), name_shown(one.owner))
        for number, one in enumerate(view.milestones, 1)
        if done or not one.done
    ]


@chaser.command(name="map", description="The road to the Dream, and where the table is on it")
@tapped
async def map_command(tap: Tap) -> None:
    game = await load(tap, None)
    if game.state.map.stage is SetupStage.PLAY:
        would_leak = is_more_open_than(tap, game.place)
        await (tap.show if would_leak else tap.announce)(_map(seen(game, tap.user_id)))
    else:
        # During the set-up, the board shows the map as it is being written.
        await bring(tap, game.id, BOARD)


@MAP.handler
async def show_map(tap: Tap, game_id: int) -> None:
    await tap.show(_map(await campaign(tap, game_id)))


def _map(here: Here) -> Screen:
    view = here.view.board
    done = sum(one.done for one in view.milestones)
    text = lines(
        tr("### The Dream Map"),
        tr("**Milestones accomplished: {done} of {all}**", done=done, all=len(view.milestones))
        if view.milestones
        else tr("There are no Milestones yet. Each player can add theirs with **Edit the map**."),
        *road(view),
        dream_line(view.dream),
        "🌟 " + tr("**The Dream is achieved.**") if view.achieved else None,
    )
    buttons = [
        Button(tr("Milestones and rewards"), MILESTONE(here.id)),
        Button(tr("Edit the map"), EDIT(here.id)),
        board_button(here.id),
    ]
    marks = [pictures.Stop(one.text, one.done) for one in view.milestones]
    picture = pictures.dream_map(view.dream, marks, achieved=view.achieved) if view.dream else None
    return Screen(text, [] if view.finished else buttons, picture, accent=ACCENT)


@draws(DreamChosen)
def dream_chosen(game_id: int, event: DreamChosen) -> Screen:
    return Screen("🌙 " + tr("**Our Dream:** {dream}", dream=safe(event.dream)))


@draws(MapChanged)
def map_changed(game_id: int, event: MapChanged) -> Screen:
    text = "✏️ " + tr("{name} changed the Milestones.", name=mention(event.by))
    return Screen(text, [Button(tr("Dream Map"), MAP(game_id))])


@EDIT.handler
async def edit(tap: Tap, game_id: int) -> None:
    await tap.show(await _editor(tap, await running(tap, game_id)))


async def _editor(tap: Tap, here: Here) -> Screen:
    view = here.view.board
    controls: list[Control] = []
    if here.view.is_gm:
        if owners := [
            Option(await menu_label(tap, seat), str(seat.id)) for seat in here.table.seats
        ]:
            controls.append(Menu(tr("Write Milestones for…"), MILESTONES(here.id, 0), owners))
        left = stops(view, done=False)
        controls += menus(tr("Take a Milestone off the map"), lambda n: DROP(here.id, n), left)
        controls.append(Button(tr("Write the Dream"), DREAM(here.id)))
    else:
        seat_of(here)
        controls.append(Button(tr("Write my Milestones"), MILESTONES(here.id, 0), Style.PRIMARY))
    if len(view.milestones) > 1:
        controls.append(Button(tr("Change the order"), ORDER(here.id)))
    controls.append(Button(tr("Back to the map"), MAP(here.id)))
    if here.view.is_gm:
        controls.append(desk_button(here.id))
    others = [one.text for one in here.table.map.pitches] if view.dream else []
    text = lines(
        tr("### Edit the Dream Map"),
        *road(view),
        dream_line(view.dream),
        "-# " + tr("Also pitched: {dreams}", dreams=dotted(others)) if others else None,
    )
    return Screen(text, controls, accent=ACCENT)


@DREAM.handler
async def write_dream(tap: Tap, game_id: int) -> None:
    here = await as_gm(tap, game_id, Phrase("Only the GM can write the Dream."))
    voting = here.table.map.is_choosing
    hint = tr("This skips the vote. Use it when the table has agreed aloud.") if voting else ""
    box = Text("dream", tr("Our Dream is to…"), here.table.map.dream, hint, limit=LINE)
    if await tap.edit(Form(tr("Write the Dream"), DREAM(game_id), [box])):
        here = await play_step(tap, game_id, WriteDream(tap.fields.get("dream", "")))
        if tap.on_private_message:
            await tap.show(await _editor(tap, here))


@ROLE.handler
async def name_role(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    hint = tr("Two or three words. Be someone who would work with the others.")
    box = Text("role", tr("Your Role"), seat_of(here).role, hint, tr("Disgraced astronomer"), NAME)
    if await tap.edit(Form(tr("Name your Role"), ROLE(game_id), [_dream_note(here), box])):
        await play_step(tap, game_id, NameRole(tap.fields.get("role", "")))
        await acknowledge(tap)


@MILESTONES.handler
async def write_milestones(tap: Tap, game_id: int, character: int) -> None:
    here = await running(tap, game_id)
    character = character or (chosen(tap.values) if tap.values else seat_of(here).id)
    if here.character(character).player != tap.user_id:
        here.gm_only(Phrase("Only the GM can write someone else's Milestones."))
    room = room_for(here.table, here.character(character), tap.user_id)
    written = here.table.map.milestones
    ahead = [one.text for one in written if one.owner == character and not one.done]
    examples = (
        tr("Win back my old telescope"),
        tr("Find out who framed me"),
        tr("Make peace with my sister"),
    )
    boxes = [
        Text(
            f"milestone{n + 1}",
            tr("Milestone {n}", n=n + 1)
            if n < here.table.map.each
            else tr("Milestone {n} (if you like)", n=n + 1),
            "".join(ahead[n : n + 1]),
            tr("One thing to do on the way. You should know when it is done.") if n == 0 else "",
            examples[n],
            LINE,
            required=n == 0 and len(ahead) < 2 and not here.view.is_gm,
        )
        for n in range(room)
    ]
    form = Form(tr("Milestones"), MILESTONES(game_id, character), [_dream_note(here), *boxes])
    if await tap.edit(form):
        texts = tuple(tap.fields.get(box.key, "") for box in boxes)
        here = await play_step(tap, game_id, WriteMilestones(character, texts))
        if tap.on_private_message:
            await tap.show(await _editor(tap, here))
        await acknowledge(tap)


def _dream_note(here: Here) -> Note:
    return Note(dream_line(here.table.map.dream))


@DROP.handler
async def drop(tap: Tap, game_id: int, _menu: int) -> None:
    await tap.show(
        await _editor(tap, await play_step(tap, game_id, DropMilestone(chosen(tap.values))))
    )


@ORDER.handler
async def order(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    if not here.view.is_gm:
        seat_of(here)
    await tap.show(_order(here, tr("Pick one, then its new place. Everyone sees the change.")))


def _order(here: Here, news: str) -> Screen:
    view = here.view.board
    lifting = menus(tr("Move a Milestone"), lambda n: LIFT(here.id, n), stops(view))
    text = lines(tr("### The order of the Milestones"), news, *road(view))
    return Screen(text, [*lifting, board_button(here.id)], accent=ACCENT)


@LIFT.handler
async def lift(tap: Tap, game_id: int, _menu: int) -> None:
    view, key = (await running(tap, game_id)).view.board, chosen(tap.values)
    lifted = next((one for one in view.milestones if one.id == key), None)
    if lifted is None:
        raise Stale("That Milestone is no longer on the map.")
    others = [one for one in view.milestones if one is not lifted]
    places = [Option(tr("1. First of all"), "0")]
    places += (
        Option(tr("{n}. After: {milestone}", n=n + 1, milestone=one.text), str(n))
        for n, one in enumerate(others, 1)
    )
    placing = menus(tr("Its new place"), lambda n: PLACE(game_id, key, n), places)
    text = lines(tr("Where should **{milestone}** go?", milestone=safe(lifted.text)), *road(view))
    await tap.show(Screen(text, [*placing, Button(tr("Back"), ORDER(game_id))], accent=ACCENT))


@PLACE.handler
async def place(tap: Tap, game_id: int, milestone: int, _menu: int) -> None:
    here = await play_step(tap, game_id, MoveMilestone(milestone, chosen(tap.values)))
    await tap.show(_order(here, tr("Moved. Let someone else move the next one.")))
