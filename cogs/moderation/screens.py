"""A moderator's screens. They are made from listings, which hold none of a game's secrets."""

from typing import Literal

from cogs.kit import (
    Beside,
    Block,
    Button,
    Control,
    Divider,
    Form,
    Menu,
    Option,
    PeopleBox,
    Route,
    Screen,
    Style,
    Tap,
    Text,
)
from cogs.kit.consent import barred_in
from cogs.kit.text import countdown, lines, mention, tr, tr_n
from cogs.kit.ui.pager import paged
from cogs.kit.ui.screen import MOST_OPTIONS
from cogs.moderation import deeds, reach
from cogs.moderation.reach import EVERYWHERE
from engine.refusal import Refusal
from engine.store import Listing

PAGE = 4

Deed = Literal["remove", "strike", "bar"]

# A route that names a person names a game after them, or `EVERYWHERE`.
GAMES = Route[int]("moderate.games")
GAME = Route[int]("moderate.game")
END = Route[int, bool]("moderate.end")  # with whether they are sure
CHOSEN = Route[int]("moderate.chosen")
PICK = Route[()]("moderate.pick")
BY_ID = Route[()]("moderate.by-id")
PERSON = Route[int, int]("moderate.person")
ASK = Route[int, int, Deed]("moderate.ask")
DO = Route[int, int, Deed]("moderate.do")
BARS = Route[int]("moderate.bars")
LIFT = Route[int]("moderate.lift")


@GAMES.handler
async def show_games(tap: Tap, page: int) -> None:
    games = await reach.listed_games(tap)
    running = sum(not game.standing.finished for game in games)
    blocks: list[Block] = [
        tr_n(
            "**{n} game or invitation is open** where you moderate.",
            "**{n} games and invitations are open** where you moderate.",
            running,
        )
        if running
        else tr("**No game or invitation is open** where you moderate.")
    ]
    pager = paged(len(games), page, GAMES, size=PAGE)
    for game in pager.shown(games):
        blocks += Divider(), Beside(await _entry(tap, game), Button(tr("Open"), GAME(game.id)))
    hint = tr(
        "-# To keep my commands to some channels or roles, use Discord's own Server Settings, "
        "under Integrations."
    )
    people = [Button(tr("A person…"), PICK()), Button(tr("By user ID…"), BY_ID())]
    if await reach.moderates_server(tap, tap.user_id):
        people.append(Button(tr("Barred people"), BARS(0)))
    await tap.show(Screen(blocks=[*blocks, pager.buttons(), Divider(), hint, people]))


@GAME.handler
async def show_game(tap: Tap, game_id: int) -> None:
    game = await reach.one_game(tap, game_id)
    controls: list[Control] = []
    people = (await reach.people_of(tap, game))[:MOST_OPTIONS]
    if options := [Option(await tap.name_of(user), str(user)) for user in people]:
        controls.append(Menu(tr("Act on someone in it…"), CHOSEN(game_id), options))
    if not game.standing.finished:
        controls.append(Button(tr("End it…"), END(game_id, False)))
    await tap.show(Screen(await _entry(tap, game), [*controls, _back()]))


@END.handler
async def end(tap: Tap, game_id: int, is_sure: bool) -> None:
    game = await reach.one_game(tap, game_id)
    if is_sure:
        await tap.show(Screen(await deeds.end(tap, game), [_back()]))
        return
    ask = tr(
        "**End this game for everyone?** This can't be undone. Its players keep their writing."
    )
    yes = Button(tr("Yes, end it"), END(game_id, True), Style.DANGER)
    await tap.show(Screen(lines(ask, await _entry(tap, game)), [_cancel(GAME(game_id)), yes]))


@CHOSEN.handler
async def chosen(tap: Tap, game_id: int) -> None:
    people = await reach.people_of(tap, await reach.one_game(tap, game_id))
    if not (user := next((user for user in people if str(user) in tap.values), None)):
        raise Refusal("They are no longer playing there.")
    await show_person(tap, user, game_id)


@PICK.handler
async def pick(tap: Tap) -> None:
    reach.moderators_only(tap)
    if tap.people:
        await show_person(tap, tap.people[0], EVERYWHERE)
    else:
        await tap.form(Form(tr("Act on a person"), PICK(), [PeopleBox("who", tr("Who?"))]))


@BY_ID.handler
async def by_id(tap: Tap) -> None:
    """Discord's menu of people offers nobody who has left the server."""
    reach.moderators_only(tap)
    if "id" not in tap.fields:
        hint = tr("For someone who has left. With Developer Mode on, use Copy User ID.")
        box = Text("id", tr("Their user ID"), hint=hint, limit=30)
        await tap.form(Form(tr("Act on a person"), BY_ID(), [box]))
        return
    typed = tap.fields["id"].strip(" <@!>")
    is_id = typed.isdecimal() and 17 <= len(typed) <= 19
    await show_person(tap, int(typed) if is_id else 0, EVERYWHERE)


@PERSON.handler
async def show_person(tap: Tap, user: int, game_id: int) -> None:
    games = await reach.games_with(tap, user, game_id)
    playing = await reach.seated_in(tap, games, user)
    if game_id != EVERYWHERE:
        where = _title(tap, games[0])
    else:
        where = tr_n(
            "They are in {n} game where you moderate.",
            "They are in {n} games where you moderate.",
            len(playing),
        )
    buttons = [Button(tr("Strike their writing…"), ASK(user, game_id, "strike"))]
    if playing:
        buttons.insert(0, Button(tr("Remove them…"), ASK(user, game_id, "remove")))
    is_barred = user in await barred_in(tap.store, tap.place.guild_id)
    if await reach.moderates_server(tap, tap.user_id):
        bar = Button(tr("Bar them…"), ASK(user, game_id, "bar"))
        buttons.append(Button(tr("Lift the bar"), LIFT(user)) if is_barred else bar)
    barred = tr("They are barred from using me here.") if is_barred else None
    await tap.show(Screen(lines(f"**{_who(user)}**", where, barred), [buttons, _back()]))


@ASK.handler
async def ask(tap: Tap, user: int, game_id: int, deed: Deed) -> None:
    games, who = await reach.games_with(tap, user, game_id), _who(user)
    if deed == "bar":
        await deeds.may_bar(tap, user)
        yes = tr("Yes, bar them")
        text = tr(
            "**Bar {person} from using me on this server?** Its games stop waiting for them and "
            "send them nothing. You can lift the bar later.",
            person=who,
        )
    elif deed == "remove":
        yes = tr("Yes, remove them")
        text = lines(
            tr(
                "**Remove {person}?** This can't be undone. A duel ends with no winner, and a "
                "campaign goes on without them.",
                person=who,
            ),
            *(f"- {_title(tap, game)}" for game in await reach.seated_in(tap, games, user)),
        )
    else:
        yes = tr("Yes, strike it")
        text = lines(
            tr("**Strike out all that {person} wrote?** This can't be undone.", person=who),
            *await _strikes(tap, games, game_id),
        )
    sure = Button(yes, DO(user, game_id, deed), Style.DANGER)
    await tap.show(Screen(text, [_cancel(PERSON(user, game_id)), sure]))


@DO.handler
async def do(tap: Tap, user: int, game_id: int, deed: Deed) -> None:
    if deed == "bar":
        report = await deeds.bar(tap, user)
    else:
        report = await (deeds.remove if deed == "remove" else deeds.strike)(tap, user, game_id)
    more = Button(tr("More for this person"), PERSON(user, game_id))
    await tap.show(Screen(report, [more, _back()]))


@BARS.handler
async def show_bars(tap: Tap, page: int) -> None:
    await reach.server_moderators_only(tap)
    barred = (await barred_in(tap.store, tap.place.guild_id))[::-1]
    heading = tr("**Barred from using me here**") if barred else tr("**Nobody is barred here.**")
    pager = paged(len(barred), page, BARS, size=PAGE)
    rows = [Beside(_who(one), Button(tr("Lift the bar"), LIFT(one))) for one in pager.shown(barred)]
    await tap.show(Screen(heading, [pager.buttons(), _back()], blocks=rows))


@LIFT.handler
async def lift(tap: Tap, user: int) -> None:
    await deeds.lift_bar(tap, user)
    await show_bars(tap, 0)


async def _strikes(tap: Tap, games: list[Listing], game_id: int) -> list[str]:
    """The lines that say what a strike would take."""
    if game_id != EVERYWHERE:
        return [f"- {_title(tap, games[0])}"]
    struck = [tr("- Their writing in every game where you moderate, ended ones too.")]
    if await reach.moderates_server(tap, tap.user_id):
        struck.append(tr("- Their portraits, and the tables, decks and rolls they shared here."))
    return struck


async def _entry(tap: Tap, game: Listing) -> str:
    when = countdown(game.moved_at)
    if game.standing.finished:
        state = tr("Ended {when}.", when=when)
    elif game.standing.invitation:
        state = tr("An invitation, last changed {when}.", when=when)
    else:
        state = tr("Last played {when}.", when=when)
    people = ", ".join(map(mention, await reach.people_of(tap, game)))
    return lines(_title(tap, game), people or None, f"-# {state}")


def _title(tap: Tap, game: Listing) -> str:
    return f"**{tap.bot.games[game.kind].rules.name}** · <#{game.place.channel_id}>"


def _who(user: int) -> str:
    """Two people can share a name, and a name can be changed."""
    return f"{mention(user)} (`{user}`)"


def _back() -> Button:
    return Button(tr("All games"), GAMES(0))


def _cancel(back_to: str) -> Button:
    return Button(tr("Cancel"), back_to, Style.PRIMARY)
