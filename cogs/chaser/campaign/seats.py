"""`/chaser table`: who is here, allies and guests, leaving, and the GM's seat."""

from collections.abc import Iterator

from cogs.chaser.campaign.board import who_runs_it
from cogs.chaser.campaign.routes import ACCENT, JOIN, LET_IN, STRIKE
from cogs.chaser.characters import keeping
from cogs.chaser.common.links import (
    CREATE,
    DESK,
    END,
    SEATS,
    board_button,
    desk_button,
    load_as_gm,
    running,
    seat_of,
)
from cogs.chaser.common.reading import chosen, chosen_person, items_in_line, numbers
from cogs.chaser.common.table import PLAY, Here, after, chaser, draws, play
from cogs.chaser.common.wording import absence, dotted, health, menu_label, name_of, safe_name
from cogs.kit import (
    Button,
    Form,
    Menu,
    Note,
    Option,
    PeopleBox,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    tapped,
)
from cogs.kit.text import lines, mention, tr
from engine.chaser.campaign.absence import SEAT_HELD_DAYS, may_take_gm_seat
from engine.chaser.campaign.seats import (
    COMFORTABLE,
    AddAlly,
    Depart,
    HandOver,
    SetAttendance,
    SetCoGm,
)
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.checks.scoring import ALLY_RATING
from engine.chaser.model.character import Character
from engine.chaser.model.events import (
    AttendanceChanged,
    CharacterMade,
    CoGmChanged,
    GmChanged,
    Joined,
    Left,
)
from engine.chaser.model.terms import MAX_ALLIES, MAX_PLAYERS
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import NAME, NOBODY

SEAT = Route[int]("chaser.seat")
ATTEND = Route[int, int, bool]("chaser.attend")
LEAVE = Route[int, int, bool]("chaser.leave")  # with whether it is confirmed
ALLY = Route[int]("chaser.ally.add")
GUEST = Route[int]("chaser.guest")
CO_GM = Route[int]("chaser.cogm")
HEIR = Route[int]("chaser.heir")


@chaser.command(description="Seats, absence, allies and guests, leaving, and the GM's seat")
@tapped
async def table(tap: Tap) -> None:
    await tap.show(await _table(tap, await running(tap, None)))


@SEATS.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await tap.show(await _table(tap, await running(tap, game_id)))


async def _table(tap: Tap, here: Here) -> Screen:
    text = lines(
        tr("### The table"),
        who_runs_it(here.view.board),
        *(_row(here, one) for one in here.table.characters.values()),
        tr(
            "The GM can't post here now. Someone who manages the server can hand the seat over, "
            "and after {days} days any player can take it.",
            days=SEAT_HELD_DAYS,
        )
        if here.table.gms and not here.table.gms_here
        else None,
        tr("-# Whoever is away sits out votes, Vision Rolls and rewards for helping."),
        tr("-# An ally is a quick helper character. A guest plays one for an evening."),
        tr("-# You manage this server, so you can rescue the campaign if its GM has gone.")
        if tap.admin and not here.view.is_gm
        else None,
    )
    return Screen(text, [list(_buttons(tap, here)), *await _menu(tap, here)], accent=ACCENT)


def _row(here: Here, one: Character) -> str:
    notes = (
        tr("an ally") if one.ally else None,
        None if one.ready else tr("not finished"),
        absence(one.present, here.table.sits_out(one)),
    )
    return "- " + " · ".join([mention(one.player), name_of(one), *filter(None, notes)])


def _has_room_for_an_ally(here: Here) -> bool:
    return len(here.table.characters) - len(here.table.seats) < MAX_ALLIES


def _buttons(tap: Tap, here: Here) -> Iterator[Button]:
    seat, is_gm, table = here.seat, here.view.is_gm, here.table
    if may_take_gm_seat(table, tap.user_id, tap.now):
        yield Button(tr("Take the GM's seat"), PLAY(here.id, HandOver(tap.user_id)), Style.PRIMARY)
    if seat and not is_gm:
        label = tr("I'm away") if seat.present else tr("I'm back")
        yield Button(tr("My character"), CREATE(here.id))
        yield Button(label, ATTEND(here.id, seat.id, not seat.present))
        yield Button(tr("Leave"), LEAVE(here.id, seat.id, False), Style.DANGER)
    if not seat and not is_gm and len(table.seats) < MAX_PLAYERS:
        yield Button(tr("Join"), JOIN(here.id), Style.PRIMARY)
    if (seat or is_gm) and _has_room_for_an_ally(here):
        yield Button(tr("Add an ally"), ALLY(here.id))
    if is_gm:
        yield Button(tr("Let someone in…"), LET_IN(here.id))
        yield Button(tr("Strike a text…"), STRIKE(here.id, 0))
    if is_gm and _has_room_for_an_ally(here):
        yield Button(tr("Seat a guest…"), GUEST(here.id))
    if tap.user_id == table.gm:
        yield Button(tr("Choose a co-GM…"), CO_GM(here.id))
    if tap.user_id == table.gm or tap.admin:
        yield Button(tr("Hand the GM's seat to…"), HEIR(here.id))
    if is_gm and table.co_gm:
        label = tr("Step down as co-GM") if tap.user_id == table.co_gm else tr("Remove the co-GM")
        yield Button(label, PLAY(here.id, SetCoGm()))
    if is_gm or tap.admin:
        yield Button(tr("End the campaign"), END(here.id))
    yield (desk_button(here.id) if is_gm else board_button(here.id))


async def _menu(tap: Tap, here: Here) -> list[Menu]:
    theirs = [
        Option(await menu_label(tap, one), str(one.id), tr("Here") if one.present else tr("Away"))
        for one in here.table.characters.values()
        if here.view.is_gm or (one.ally and one.player == tap.user_id)
    ]
    return [Menu(tr("Mark away or back, or remove…"), SEAT(here.id), theirs)] if theirs else []


@SEAT.handler
async def one_seat(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    one = here.character(chosen(tap.values))
    label = tr("Mark as away") if one.present else tr("Mark as back")
    buttons = [
        Button(tr("Remove"), LEAVE(game_id, one.id, False), Style.DANGER),
        Button(tr("Back"), SEATS(game_id)),
    ]
    if not here.table.sits_out(one):
        buttons.insert(0, Button(label, ATTEND(game_id, one.id, not one.present), Style.PRIMARY))
    await tap.show(Screen(_row(here, one), buttons))


@ATTEND.handler
async def attend(tap: Tap, game_id: int, character: int, present: bool) -> None:
    here = await after(tap, game_id, SetAttendance(character, present))
    await tap.show(await _table(tap, here))


@LEAVE.handler
async def leave(tap: Tap, game_id: int, character: int, confirmed: bool) -> None:
    here = await running(tap, game_id)
    one = here.character(character)
    own = one == here.seat
    if confirmed:
        if own or (here.view.is_gm and not one.ally):
            await keeping.keep(tap, here, one)
        await play(
            tap, game_id, Depart(character), tr("{name} has left the table.", name=name_of(one))
        )
        return
    text = lines(
        tr("Take {name} off the table for good?", name=name_of(one)),
        tr("It can't be undone. For one missed session, mark them away."),
        tr("-# Their player can't join again unless you let them in.")
        if not (own or one.ally)
        else None,
        tr("-# You keep a copy, to bring to another campaign.") if own and one.ready else None,
    )
    yes = Button(tr("Yes, for good"), LEAVE(game_id, character, True), Style.DANGER)
    await tap.show(Screen(text, [yes, Button(tr("Back"), SEATS(game_id))]))


@GUEST.handler
async def guest(tap: Tap, game_id: int) -> None:
    await load_as_gm(tap, game_id, Phrase("Only the GM can seat a guest."))
    if tap.filled:
        await _add_ally(tap, game_id, chosen_person(tap.people))
    else:
        boxes: list[PeopleBox | Note | Text] = [
            PeopleBox("who", tr("Who is the guest?")),
            *_ally_boxes(),
        ]
        await tap.form(Form(tr("A guest's character"), GUEST(game_id), boxes))


@ALLY.handler
async def ally(tap: Tap, game_id: int) -> None:
    if tap.filled:
        await _add_ally(tap, game_id, NOBODY)
        return
    if not (here := await running(tap, game_id)).view.is_gm:
        seat_of(here)
    await tap.form(Form(tr("An ally"), ALLY(game_id), _ally_boxes()))


async def _add_ally(tap: Tap, game_id: int, player: int) -> None:
    ratings = numbers(tap.fields.get("health", ""), Phrase("Each Health rating"))
    if len(ratings) != 3:
        raise Refusal("Give three numbers, for Mind, Body and Spirit, such as 4 6 5.")
    name, tags = tap.fields.get("name", ""), items_in_line(tap.fields.get("tags", ""))
    here = await after(tap, game_id, AddAlly(name, tags, ratings, player))
    await tap.show(await _table(tap, here))


def _ally_boxes() -> list[Note | Text]:
    return [
        Note(
            tr(
                "An ally rolls one die against the Health that fits the action, and one against "
                "{rating}. They have no Belief and no Milestones.",
                rating=ALLY_RATING,
            )
        ),
        Text("name", tr("Name"), placeholder=tr("Old Bertram"), limit=NAME),
        Text("tags", tr("3 Tags"), "", tr("One to a line."), limit=4 * NAME, long=True),
        Text(
            "health",
            tr("Mind, Body and Spirit"),
            "5 5 5",
            tr("Three numbers from 1 to 10."),
            limit=20,
        ),
    ]


@HEIR.handler
async def heir(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    if not tap.filled:
        await _ask_who(tap, tr("Hand the GM's seat to…"), HEIR(game_id))
        return
    user = chosen_person(tap.people)
    if user == here.table.gm:
        raise Refusal("They are already the GM.")
    seat = here.table.seat_of(user)
    text = lines(
        tr(
            "**Make {name} the GM?** They get the GM's desk, with its notes and secrets.",
            name=mention(user),
        ),
        tr("-# To take turns and keep your secrets, use **Pass the seat** on the desk instead.")
        if seat and here.view.is_gm
        else None,
        tr("{name} sits out meanwhile.", name=name_of(seat)) if seat else None,
    )
    yes = Button(tr("Yes, hand it over"), PLAY(game_id, HandOver(user)), Style.DANGER)
    await tap.show(Screen(text, [yes, Button(tr("Back"), SEATS(game_id))]))


@CO_GM.handler
async def co_gm(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    if tap.user_id != here.table.gm:
        raise Refusal("Only the GM can choose a co-GM.")
    if not tap.filled:
        await _ask_who(tap, tr("Choose a co-GM…"), CO_GM(game_id))
        return
    user = chosen_person(tap.people)
    if user in here.table.gms:
        raise Refusal("They already run this campaign. Pick someone else.")
    seat, before = here.table.seat_of(user), here.table.co_gm
    text = lines(
        tr("**Make {name} your co-GM?**", name=mention(user)),
        tr("They see your desk and its secrets, and can do all that you do but choose a GM."),
        tr("{name} sits out meanwhile.", name=name_of(seat)) if seat else None,
        tr("They replace {name}.", name=mention(before)) if before else None,
    )
    yes = Button(tr("Yes, share the desk"), PLAY(game_id, SetCoGm(user)), Style.DANGER)
    await tap.show(Screen(text, [yes, Button(tr("Back"), SEATS(game_id))]))


async def _ask_who(tap: Tap, title: str, form_id: str) -> None:
    await tap.form(Form(title, form_id, [PeopleBox("who", tr("Who?"))]))


@draws(Joined)
def joined(game_id: int, event: Joined) -> Screen:
    text = lines(
        "👋 " + tr("{name} joins the campaign. Welcome!", name=mention(event.player)),
        tr("Make a character, or take a ready-made one. The GM will bring you into the story."),
        tr("-# The game suits up to {most} players.", most=COMFORTABLE)
        if event.seats > COMFORTABLE
        else None,
    )
    buttons = [
        Button(tr("My character"), CREATE(game_id), Style.PRIMARY),
        Button(tr("Quick start"), PLAY(game_id, QuickStart())),
    ]
    return Screen(text, buttons, ping=[event.player] if event.asked else [])


@draws(Left)
def left(game_id: int, event: Left) -> Screen:
    names = {"name": name_of(event.character), "player": mention(event.character.player)}
    if event.removed:
        return Screen(tr("The GM takes {name} ({player}) out of the story.", **names))
    return Screen(tr("{name} ({player}) leaves the story.", **names))


@draws(AttendanceChanged)
def attendance(game_id: int, event: AttendanceChanged) -> Screen:
    names = {"name": safe_name(event.name), "player": mention(event.player)}
    if event.present:
        return Screen(tr("**{name}** ({player}) is back.", **names))
    return Screen(tr("**{name}** ({player}) is away. `/chaser table` brings them back.", **names))


@draws(CharacterMade)
def ally_made(game_id: int, event: CharacterMade) -> Screen:
    one = event.character
    text = lines(
        "🤝 "
        + tr(
            "{name} joins as an ally. {player} rolls for them with `/check`.",
            name=name_of(one),
            player=mention(one.player),
        ),
        f"{dotted(tag.text for tag in one.tags)} · {health(one.left, one.health)}",
    )
    return Screen(text, ping=[one.player])


@draws(GmChanged)
def gm_changed(game_id: int, event: GmChanged) -> Screen:
    rescued = event.before and event.by not in (event.before, event.after)
    text = lines(
        tr("{name} is now the GM. The desk has a guide.", name=mention(event.after)),
        tr("-# {name}, who manages this server, handed the seat over.", name=mention(event.by))
        if rescued
        else None,
    )
    return Screen(text, [Button(tr("GM's desk"), DESK(game_id), Style.PRIMARY)], ping=[event.after])


@draws(CoGmChanged)
def co_gm_changed(game_id: int, event: CoGmChanged) -> Screen:
    gone = tr("{name} is no longer the co-GM.", name=mention(event.before))
    if not event.after:
        return Screen(gone)
    come = tr("{name} is now the co-GM, and shares the GM's desk.", name=mention(event.after))
    desk = Button(tr("GM's desk"), DESK(game_id), Style.PRIMARY)
    return Screen(lines(come, gone if event.before else None), [desk], ping=[event.after])
