"""Challenges that the GM prepares in secret, or takes ready-made, and reveals later."""

from cogs.chaser.doors import DESK, PREPARED, as_gm, picked
from cogs.chaser.table import PLAY, Here, seen
from cogs.chaser.wording import dotted, health, items, number
from cogs.kit import Button, Control, Form, Menu, Option, Route, Screen, Style, Tap, Text
from cogs.kit.text import counted, lines, safe
from engine.chaser.challenges import AddChallenge
from engine.chaser.desk import DiscardChallenge, PrepareChallenge, RevealChallenge
from engine.chaser.game import RULES
from engine.chaser.ready_made import READY_MADE, ReadyMade
from engine.chaser.state import Challenge, Track, Tracks
from engine.refusal import Refusal, Stale
from engine.words import NAME

OPEN = Route[int]("chaser.prepared.open")
WRITE = Route[int, int]("chaser.prepared.write")  # with the one to edit, or 0
DISCARD = Route[int, int]("chaser.prepared.discard")
BROWSE = Route[int]("chaser.ready")
TAKE = Route[int, int, bool]("chaser.ready.take")  # with whether to reveal it at once

_PREPARE = "prepare Challenges"
_SCALE = "2 or 3 is a nuisance, 4 to 6 suits most, 7 or 8 is a great foe. Empty for none."


@PREPARED.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await tap.show(drawer(await as_gm(tap, game_id, _PREPARE)))


def drawer(here: Here) -> Screen:
    prepared = here.table.desk.prepared
    text = lines(
        "### Challenges",
        "A Challenge is any foe, obstacle or test that is worth more than one roll. "
        "Nobody sees these until you reveal them.",
        f"You have {counted(len(prepared), 'Challenge')} prepared." if prepared else None,
    )
    controls: list[Control] = []
    if prepared:
        mine = [Option(one.name, str(one.id), _rated(one.ratings)) for one in prepared]
        controls.append(Menu("Prepared: reveal or edit…", OPEN(here.id), mine))
    stock = [
        Option(one.name, str(place), f"{_rated(Tracks(*one.ratings))} · {', '.join(one.tags)}")
        for place, one in enumerate(READY_MADE)
    ]
    controls += [
        Menu("Ready-made…", BROWSE(here.id), stock),
        Button("Prepare my own", WRITE(here.id, 0), Style.PRIMARY),
        Button("Desk", DESK(here.id)),
    ]
    return Screen(text, controls)


def _rated(ratings: Tracks) -> str:
    return health(ratings, ratings)


def _card(game_id: int, one: Challenge) -> Screen:
    text = lines(
        f"### {safe(one.name)}",
        _rated(one.ratings),
        f"Tags: {dotted(tag.text for tag in one.tags)}",
        "-# Secret until you reveal it. It stays on your desk, to use again.",
    )
    buttons = [
        Button("Reveal", PLAY(game_id, RevealChallenge(one.id)), Style.PRIMARY),
        Button("Edit", WRITE(game_id, one.id)),
        Button("Discard", DISCARD(game_id, one.id), Style.DANGER),
        Button("Back", PREPARED(game_id)),
    ]
    return Screen(text, buttons)


def _prepared(here: Here, key: int) -> Challenge:
    for one in here.table.desk.prepared:
        if one.id == key:
            return one
    raise Stale("That Challenge is no longer on your desk.")


async def prepare(tap: Tap, game_id: int, move: PrepareChallenge) -> None:
    here = seen((await tap.play(RULES, game_id, move)).game, tap.user_id)
    await tap.show(_card(game_id, here.table.desk.prepared[-1]))


@OPEN.handler
async def open_one(tap: Tap, game_id: int) -> None:
    await tap.show(_card(game_id, _prepared(await as_gm(tap, game_id, _PREPARE), picked(tap))))


@WRITE.handler
async def write(tap: Tap, game_id: int, key: int) -> None:
    here = await as_gm(tap, game_id, _PREPARE)
    old = _prepared(here, key) if key else None
    tags = [tag.text for tag in old.tags] if old else []
    if tap.filled:
        mind, body, spirit = (number(tap.fields.get(t, ""), t.title(), empty=0) for t in Track)
        name, typed = tap.fields.get("name", ""), items(tap.fields.get("tags", ""), tags)
        await prepare(tap, game_id, PrepareChallenge(name, typed, (mind, body, spirit), key))
        return
    hint = "Three, one to a line. Make them specific, so that players can work around them."
    boxes = [
        Text("name", "Name", old.name if old else "", placeholder="The toll bridge", limit=NAME),
        Text("tags", "Tags", "\n".join(tags), hint, required=False, long=True),
        *(
            Text(t, t.title(), str(old.ratings[t] or "") if old else "", _SCALE, "", 2, False)
            for t in Track
        ),
    ]
    await tap.form(Form("Prepare a Challenge", WRITE(game_id, key), boxes))


@DISCARD.handler
async def discard(tap: Tap, game_id: int, key: int) -> None:
    played = await tap.play(RULES, game_id, DiscardChallenge(key))
    await tap.show(drawer(seen(played.game, tap.user_id)))


def _stock(place: int) -> ReadyMade:
    if not 0 <= place < len(READY_MADE):
        raise Refusal("That isn't one of the ready-made Challenges.")
    return READY_MADE[place]


@BROWSE.handler
async def browse(tap: Tap, game_id: int) -> None:
    place = picked(tap)
    one = _stock(place)
    text = lines(
        f"### {one.name}",
        _rated(Tracks(*one.ratings)),
        f"Tags: {dotted(one.tags)}",
        f"**To bring it in:** {one.opening}",
    )
    buttons = [
        Button("Reveal now", TAKE(game_id, place, True), Style.PRIMARY),
        Button("Keep, to edit or use later", TAKE(game_id, place, False)),
        Button("Back", PREPARED(game_id)),
    ]
    await tap.show(Screen(text, buttons))


@TAKE.handler
async def take(tap: Tap, game_id: int, place: int, reveal: bool) -> None:
    one = _stock(place)
    if not reveal:
        await prepare(tap, game_id, PrepareChallenge(one.name, one.tags, one.ratings))
        return
    await tap.play(RULES, game_id, AddChallenge(one.name, one.tags, one.ratings))
    text = f"**{one.name}** is on the table. To bring it in: {one.opening}"
    await tap.show(Screen(text, [Button("Desk", DESK(game_id))]))
