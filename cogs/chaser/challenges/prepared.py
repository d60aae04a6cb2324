"""Challenges that the GM prepares in secret, or takes ready-made, and reveals later."""

from collections.abc import Iterable, Sequence

from discord import app_commands

from cogs.chaser.challenges.tracker import ACCENT, challenge, challenge_boxes, challenge_typed
from cogs.chaser.common.links import PREPARED, RUN, as_gm, desk_button
from cogs.chaser.common.reading import chosen, items_in_line
from cogs.chaser.common.table import Here, after, campaign_for
from cogs.chaser.common.wording import dotted, full_health
from cogs.kit import (
    Block,
    Button,
    Control,
    Form,
    Menu,
    Option,
    Route,
    Screen,
    Style,
    Tap,
    Typing,
    suggests,
    tapped,
)
from cogs.kit.text import lines, safe, tr, tr_n
from engine.chaser.campaign.desk import DiscardChallenge, PrepareChallenge, RevealChallenge, on_desk
from engine.chaser.challenges.editing import AddChallenge
from engine.chaser.challenges.ready_made import READY_MADE, ReadyMade
from engine.chaser.model.action import Challenge
from engine.chaser.model.names import term
from engine.chaser.model.terms import Track, Tracks
from engine.chaser.model.update import within
from engine.chaser.rules import RULES
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import named

OPEN = Route[int]("chaser.prepared.open")
WRITE = Route[int, int]("chaser.prepared.write")  # with the one to edit, or 0
DISCARD = Route[int, int, bool]("chaser.prepared.discard")  # with whether they are sure
BROWSE = Route[int]("chaser.ready")
TAKE = Route[int, int, bool]("chaser.ready.take")  # with whether to reveal it at once

_PREPARE = Phrase("Only the GM can prepare Challenges.")


@challenge.command(description="GM: prepare a Challenge in secret, or reveal one")
@app_commands.describe(
    name="What they will face. Leave it out to see yours, and the ready-made ones",
    tags="Three specific advantages that players can work around, with commas between",
    mind="How hard it is to outwit",
    body="How hard it is to overpower",
    spirit="How hard it is to sway",
)
@tapped
async def prepare(
    tap: Tap, name: str = "", tags: str = "", mind: int = 0, body: int = 0, spirit: int = 0
) -> None:
    here = await as_gm(tap, None, _PREPARE)
    known = named(name, here.table.desk.prepared, lambda one: one.name)
    ratings = (mind, body, spirit)
    if name and any(ratings):
        await _prepare(tap, here.id, PrepareChallenge(name, items_in_line(tags), ratings))
    elif known and not tags:
        await tap.show(_card(here.id, known))
    elif name or tags or any(ratings):
        given = (within(level, term(track), 0) for track, level in zip(Track, ratings, strict=True))
        await tap.form(_form(here.id, name, items_in_line(tags), Tracks(*given)))
    else:
        await tap.show(_drawer(here))


@prepare.autocomplete("name")
@suggests
async def prepared_names(typing: Typing) -> list[str]:
    # Anyone but the GM is given an empty desk.
    desk = (await campaign_for(typing)).table.desk
    return typing.matching(one.name for one in desk.prepared)


@PREPARED.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await tap.show(_drawer(await as_gm(tap, game_id, _PREPARE)))


def _drawer(here: Here) -> Screen:
    prepared = here.table.desk.prepared
    blocks: list[Block] = [
        tr("A Challenge is any foe, obstacle or test that is worth more than one roll."),
        tr("Nobody sees these until you reveal them."),
    ]
    if prepared:
        mine = [Option(one.name, str(one.id), full_health(one.ratings)) for one in prepared]
        blocks += [
            tr_n(
                "You have {n} Challenge prepared.", "You have {n} Challenges prepared.", len(mine)
            ),
            Menu(tr("Prepared: reveal or edit…"), OPEN(here.id), mine),
        ]
    stock = [
        Option(str(one.name), str(place), full_health(Tracks(*one.ratings)))
        for place, one in enumerate(READY_MADE)
    ]
    controls: list[Control] = [
        Menu(tr("Ready-made…"), BROWSE(here.id), stock),
        Button(tr("Prepare my own"), WRITE(here.id, 0), Style.PRIMARY),
        desk_button(here.id),
    ]
    return Screen("### " + tr("Challenges"), controls, blocks=blocks, accent=ACCENT)


def _described(
    name: str, tags: Iterable[str], ratings: Tracks, note: str, buttons: Sequence[Button]
) -> Screen:
    blocks = [full_health(ratings), tr("Tags: {tags}", tags=dotted(tags)), note]
    return Screen(f"### {safe(name)}", buttons, blocks=blocks, accent=ACCENT)


def _card(game_id: int, one: Challenge) -> Screen:
    note = "-# " + tr("Secret until you reveal it. It stays on your desk, to use again.")
    buttons = [
        Button(tr("Reveal"), RUN(game_id, RevealChallenge(one.id)), Style.PRIMARY),
        Button(tr("Edit"), WRITE(game_id, one.id)),
        Button(tr("Discard…"), DISCARD(game_id, one.id, False)),
        Button(tr("Back"), PREPARED(game_id)),
    ]
    return _described(one.name, (tag.text for tag in one.tags), one.ratings, note, buttons)


async def _prepare(tap: Tap, game_id: int, move: PrepareChallenge) -> None:
    here = await after(tap, game_id, move)
    await tap.show(_card(game_id, here.table.desk.prepared[-1]))


@OPEN.handler
async def open_one(tap: Tap, game_id: int) -> None:
    here = await as_gm(tap, game_id, _PREPARE)
    await tap.show(_card(game_id, on_desk(here.table, chosen(tap.values))))


@WRITE.handler
async def write(tap: Tap, game_id: int, key: int) -> None:
    here = await as_gm(tap, game_id, _PREPARE)
    if key:
        old = on_desk(here.table, key)
        tags = [tag.text for tag in old.tags]
        if await tap.edit(_form(game_id, old.name, tags, old.ratings, key)):
            await _prepare(tap, game_id, PrepareChallenge(*challenge_typed(tap.fields), key))
    elif tap.filled:
        await _prepare(tap, game_id, PrepareChallenge(*challenge_typed(tap.fields)))
    else:
        await tap.form(_form(game_id, "", (), Tracks()))


def _form(game_id: int, name: str, tags: Sequence[str], ratings: Tracks, key: int = 0) -> Form:
    boxes = challenge_boxes(name, "\n".join(tags), ratings)
    return Form(tr("Prepare a Challenge"), WRITE(game_id, key), boxes)


@DISCARD.handler
async def discard(tap: Tap, game_id: int, key: int, sure: bool = False) -> None:
    if not sure:
        one = on_desk((await as_gm(tap, game_id, _PREPARE)).table, key)
        question = tr(
            "Discard **{name}** for good? /undo can't bring it back.", name=safe(one.name)
        )
        buttons = [
            Button(tr("Yes, discard it"), DISCARD(game_id, key, True), Style.DANGER),
            Button(tr("Keep it"), PREPARED(game_id)),
        ]
        await tap.show(Screen(question, buttons, accent=ACCENT))
        return
    here = await after(tap, game_id, DiscardChallenge(key))
    await tap.show(_drawer(here))


def _stock(place: int) -> ReadyMade:
    if not 0 <= place < len(READY_MADE):
        raise Refusal("That isn't one of the ready-made Challenges.")
    return READY_MADE[place]


@BROWSE.handler
async def browse(tap: Tap, game_id: int) -> None:
    place = chosen(tap.values)
    one = _stock(place)
    name, tags, ratings = one.worded()
    buttons = [
        Button(tr("Reveal now"), TAKE(game_id, place, True), Style.PRIMARY),
        Button(tr("Keep, to edit or use later"), TAKE(game_id, place, False)),
        Button(tr("Back"), PREPARED(game_id)),
    ]
    await tap.show(_described(name, tags, Tracks(*ratings), _opening(one), buttons))


@TAKE.handler
async def take(tap: Tap, game_id: int, place: int, reveal: bool) -> None:
    one = _stock(place)
    if not reveal:
        await _prepare(tap, game_id, PrepareChallenge(*one.worded()))
        return
    await tap.play(RULES, game_id, AddChallenge(*one.worded()))
    text = lines(tr("**{name}** is on the table.", name=one.name), _opening(one))
    await tap.show(Screen(text, [desk_button(game_id)], accent=ACCENT))


def _opening(one: ReadyMade) -> str:
    return tr("**To bring it in:** {opening}", opening=one.opening)
