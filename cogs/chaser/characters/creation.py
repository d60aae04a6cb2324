"""Making a character, in private: one message that asks for a part at a time."""

from collections.abc import Iterator

from cogs.chaser.characters import creation_forms, keeping, parts, portraits
from cogs.chaser.characters.introductions import COMPARE, ROAD
from cogs.chaser.characters.parts import RATINGS, TITLES
from cogs.chaser.characters.sheet import FINISH, edit, sheet_screen
from cogs.chaser.characters.sheet_forms import Section
from cogs.chaser.common.links import CREATE, MILESTONES, board_button, desk_button, running, seat_of
from cogs.chaser.common.reading import NOT_A_CHOICE, chosen, picked
from cogs.chaser.common.table import Here, play_step
from cogs.chaser.common.wording import full_health
from cogs.kit import (
    Beside,
    Block,
    Button,
    Choice,
    Divider,
    Form,
    Menu,
    Note,
    Option,
    Route,
    Screen,
    Style,
    Tap,
)
from cogs.kit.text import lines, tr, tr_n
from engine.chaser.characters import sheets
from engine.chaser.characters.archetypes import HEALTH_PRESETS
from engine.chaser.characters.creation import (
    BASE_WEALTH,
    HEALTH_POINTS,
    SLOTS,
    SOUL_POINTS,
    scratched,
    starting_wealth,
)
from engine.chaser.characters.quick_start import FillIn, ReuseCharacter
from engine.chaser.model.character import Character, SheetPart
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.terms import Tracks
from engine.game import Move
from engine.language import Phrase
from engine.refusal import Refusal, Stale

WRITE = Route[int, SheetPart]("chaser.create.write")
PRESET = Route[int, SheetPart]("chaser.create.preset")
REUSE = Route[int]("chaser.create.reuse")
TURN_TO = Route[int]("chaser.create.part")

_ASKS = {
    SheetPart.TAGS: Phrase("What are you like? Write 3 words or phrases. They earn you rerolls."),
    SheetPart.HEALTH: Phrase(
        "What can you endure? Share {n} points. Higher is safer.", n=HEALTH_POINTS
    ),
    SheetPart.SOUL: Phrase(
        "Every roll uses one: Imagine to improvise, or Reason for what you have practised. "
        "Higher is better."
    ),
    SheetPart.STRATEGIES: Phrase("What are you good at? Name up to 3 skills or powers."),
    SheetPart.RELATIONSHIPS: Phrase("Who or what can you turn to? Name up to 3."),
    SheetPart.BELONGINGS: Phrase("What would you hate to lose? Name 1 to 3 things."),
    SheetPart.NAME: Phrase("Now that you know them, what are they called?"),
}


@CREATE.handler
async def create(tap: Tap, game_id: int) -> None:
    await tap.show(await creation_screen(tap, await running(tap, game_id)))


async def creation_screen(tap: Tap, here: Here, part: SheetPart | None = None) -> Screen:
    """What is written so far, with the controls for `part`, or for the next that is due."""
    seat = seat_of(here)
    if seat.played:
        return await sheet_screen(tap, here, seat)
    part = part or next(iter(seat.todo), None)
    blocks: list[Block] = [parts.heading(seat)]
    if here.view.is_gm:
        blocks.append(tr("-# They sit out while you are GM, and play once you **Pass the seat**."))
    blocks += _ask(here, seat, part) if part else _ready(here, seat)
    if so_far := [*filter(None, (parts.written(seat, one) for one in SheetPart)), *_wealth(seat)]:
        blocks += [Divider(), *so_far]
    options = [
        Option(f"{'☐' if one in seat.todo else '✓'} {TITLES[one]}", one) for one in SheetPart
    ]
    blocks.append(Menu(tr("Go to a part…"), TURN_TO(here.id), options))
    if kept := await keeping.kept_elsewhere(tap, here.id):
        options = [Option(one.sheet.name, str(one.game), one.sheet.role) for one in kept]
        blocks.append(Menu(tr("Or bring a character from elsewhere"), REUSE(here.id), options))
    return Screen(
        blocks=blocks,
        controls=list(_buttons(here, seat)),
        picture=portraits.picture(seat, await portraits.of(tap, here, seat)),
        accent=parts.ACCENT,
    )


def _ask(here: Here, seat: Character, part: SheetPart) -> Iterator[Block]:
    title = f"**{TITLES[part]}**"
    if part in seat.todo:
        place = len(SheetPart) - len(seat.todo) + 1
        title = tr(
            "**Step {n} of {steps}: {part}**", n=place, steps=len(SheetPart), part=TITLES[part]
        )
    question = lines(title, str(_ASKS[part]))
    if part is SheetPart.HEALTH:
        yield Beside(question, Button(tr("Type my own"), WRITE(here.id, part)))
        spreads = [
            Option(str(name), str(place), full_health(Tracks(*spread)))
            for place, (name, spread) in enumerate(HEALTH_PRESETS)
        ]
        yield Menu(tr("Health: pick a spread"), PRESET(here.id, part), spreads)
    elif part is SheetPart.SOUL:
        yield question
        evenest = sorted(range(1, SOUL_POINTS), key=lambda n: abs(SOUL_POINTS - 2 * n))
        splits = [_split(n, SOUL_POINTS - n) for n in evenest]
        yield Menu(tr("Soul Skills: pick a split"), PRESET(here.id, part), splits)
    else:
        yield question
        yield Button(str(TITLES[part]), WRITE(here.id, part), Style.PRIMARY, "✏️")


def _split(imagine: int, reason: int) -> Option:
    return Option(
        tr("Imagine {imagine}, Reason {reason}", imagine=imagine, reason=reason),
        str(imagine),
        tr("Improvising: {new}. Practised: {old}.", new=RATINGS[imagine], old=RATINGS[reason]),
    )


def _ready(here: Here, seat: Character) -> Iterator[Block]:
    road = here.table.map
    if road.stage is SetupStage.PLAY and not any(one.owner == seat.id for one in road.milestones):
        yield tr("**Ready!** Now add a Milestone: something that you want to do in this story.")
        yield Button(tr("Write my Milestones"), MILESTONES(here.id, 0), Style.PRIMARY)
    else:
        yield tr("**Ready!** You can change anything until your first roll.")
        yield board_button(here.id, Style.PRIMARY)


def _wealth(seat: Character) -> Iterator[str]:
    if empty := scratched(seat):
        yield parts.wealth(seat)
        yield tr_n(
            "-# Leaving {n} box empty earned {more} more Wealth.",
            "-# Leaving {n} boxes empty earned {more} more Wealth.",
            empty,
            more=starting_wealth(seat) - BASE_WEALTH,
        )


def _buttons(here: Here, seat: Character) -> Iterator[Button]:
    if seat.ready:
        yield Button(tr("Portrait"), portraits.PORTRAIT(here.id, seat.id))
    else:
        yield Button(tr("Fill in the rest for me"), FINISH(here.id))
    if here.view.is_gm:
        yield desk_button(here.id)
    if here.table.map.milestones or here.table.map.dream:
        yield Button(tr("See the Milestones"), ROAD(here.id))
    if len(here.table.seats) > 1:
        yield Button(tr("See the others"), COMPARE(here.id))


async def _make(tap: Tap, game_id: int, move: Move, kept: keeping.Kept | None = None) -> None:
    here = await play_step(tap, game_id, move)
    if kept:
        await keeping.bring_portrait(tap, here, kept)
    await keeping.keep(tap, here)
    await tap.show(await creation_screen(tap, here))


@FINISH.handler
async def finish(tap: Tap, game_id: int) -> None:
    await _make(tap, game_id, FillIn())


@REUSE.handler
async def reuse(tap: Tap, game_id: int) -> None:
    key = chosen(tap.picks.get("kept", tap.values))
    kept = {one.game: one for one in await keeping.kept_elsewhere(tap, game_id)}
    if not (one := kept.get(key)):
        raise Refusal("That character is no longer among the ones that you keep.")
    if tap.filled or seat_of(await running(tap, game_id)).todo == tuple(SheetPart):
        await _make(tap, game_id, ReuseCharacter(one.sheet), one)
        return
    title = tr("Bring this character?")
    warning = Note(tr("It replaces the character that you have here, and all that you wrote."))
    choice = Choice("kept", title, [Option(one.sheet.name, str(key), chosen=True)])
    await tap.form(Form(title, REUSE(game_id), [warning, choice]))


@TURN_TO.handler
async def turn_to(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    part = picked(SheetPart, tap.values)
    if part in (SheetPart.HEALTH, SheetPart.SOUL):
        await tap.show(await creation_screen(tap, here, part))
    elif part:
        await write(tap, game_id, part)
    else:
        raise Refusal(NOT_A_CHOICE)


@PRESET.handler
async def preset(tap: Tap, game_id: int, part: SheetPart) -> None:
    here = await running(tap, game_id)
    seat, choice = seat_of(here), chosen(tap.values)
    if part is SheetPart.SOUL:
        move: Move = sheets.RateSoul(seat.id, choice, SOUL_POINTS - choice)
        same = (choice, SOUL_POINTS - choice) == (seat.imagine, seat.reason)
    elif 0 <= choice < len(HEALTH_PRESETS):
        move = sheets.RateHealth(seat.id, *HEALTH_PRESETS[choice][1])
        same = Tracks(*HEALTH_PRESETS[choice][1]) == seat.health
    else:
        raise Refusal(NOT_A_CHOICE)
    # Choosing the same again means "keep it", so go on without a move.
    if same and part not in seat.todo:
        await tap.show(await creation_screen(tap, here))
    else:
        await _make(tap, game_id, move)


@WRITE.handler
async def write(tap: Tap, game_id: int, part: SheetPart) -> None:
    here = await running(tap, game_id)
    seat = seat_of(here)
    if seat.played:
        raise Stale("{name} is in play now, so changes go through /sheet.", name=seat.called)
    # A character from another campaign may have more entries than this form has boxes.
    if creation_forms.entries(seat, part) > SLOTS:
        if tap.filled:
            raise Stale("Your sheet has grown since you opened this form. Please open it again.")
        await edit(tap, game_id, seat.id, Section(part))
        return
    fields = creation_forms.fields(here.table.settings, seat, part)
    if await tap.edit(Form(str(TITLES[part]), WRITE(game_id, part), fields)):
        await _make(tap, game_id, creation_forms.move_of(seat, part, tap.fields, tap.picks))
