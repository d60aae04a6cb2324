"""`/saved`: rolls that a person keeps under names, on every server."""

from collections.abc import Callable

from discord import app_commands
from msgspec import Struct

from cogs.kit import Tap, Typing, suggests, tapped
from cogs.kit.text import counted, lines, safe
from engine.dice.notation import parse
from engine.dice.terms import MAX_LENGTH, Request
from engine.refusal import Refusal
from engine.store import Kind
from engine.words import Words, named, tidy

MOST_SAVED = 50


class SavedRoll(Struct, frozen=True):
    name: Words
    dice: Words


Rolls = tuple[SavedRoll, ...]
SAVED = Kind[Rolls]("saved-rolls", Rolls)

saved_group = app_commands.Group(name="saved", description="Rolls that you keep under names")


async def saved_rolls(asker: Tap | Typing) -> Rolls:
    return await asker.store.shelf.get(SAVED, asker.user_id) or ()


async def read(tap: Tap, typed: str) -> Request:
    """Notation, or the name of a saved roll. Only the second asks the database."""
    try:
        return parse(typed)
    except Refusal:
        if (found := _find(typed, await saved_rolls(tap))) is None:
            raise
    request = parse(found.dice)
    comment = f"{found.name}: {request.comment}" if request.comment else str(found.name)
    return Request(request.expressions, comment)


@suggests
async def saved_names(typing: Typing) -> list[str]:
    return typing.matching(str(each.name) for each in await saved_rolls(typing))


@saved_group.command(description="Save a roll, or change one. Then /roll takes its name")
@app_commands.describe(name="Such as Fireball", dice="Such as 8d6")
@tapped
async def add(tap: Tap, name: str, dice: str) -> None:
    name, dice = tidy(name, "A name"), tidy(dice, "A dice expression", MAX_LENGTH)
    request = parse(dice)
    if _is_notation(name):
        raise Refusal(f"/roll would read “{name}” as dice. Choose a name that starts with a word.")
    new = SavedRoll(Words(name, tap.user_id), Words(dice, tap.user_id))

    def with_it(rolls: Rolls) -> Rolls:
        old = _find(name, rolls)
        if old and old.name != name:
            raise Refusal(
                f"That is a duplicate of your “{old.name}”. To change that roll, type its name "
                "exactly so."
            )
        if not old and len(rolls) >= MOST_SAVED:
            raise Refusal(f"You can save at most {MOST_SAVED} rolls. /saved remove makes room.")
        others = (each for each in rolls if each is not old)
        return tuple(sorted((*others, new), key=lambda each: each.name.casefold()))

    replaced = _find(name, await saved_rolls(tap))
    await _change(tap, with_it)
    await tap.reply(
        lines(
            f"Saved **{safe(name)}** as `{request.notation}`. Type or pick its name in `/roll`.",
            f"-# It was {safe(replaced.dice)}" if replaced else None,
            f"-# This part is a comment, and is not rolled: {safe(request.comment)}"
            if request.doubtful
            else None,
        )
    )


@saved_group.command(name="list", description="Your saved rolls")
@tapped
async def list_rolls(tap: Tap) -> None:
    if not (rolls := await saved_rolls(tap)):
        await tap.reply("You have no saved rolls. Try `/saved add name: Fireball dice: 8d6`.")
        return
    await tap.reply(
        lines(
            f"You have {counted(len(rolls), 'saved roll')}. Type or pick a name in `/roll`.",
            *(f"**{safe(each.name)}**: {safe(each.dice)}" for each in rolls),
        )
    )


@saved_group.command(description="Forget a saved roll")
@app_commands.describe(name="Which one")
@app_commands.autocomplete(name=saved_names)
@tapped
async def remove(tap: Tap, name: str) -> None:
    if (old := _find(name, await saved_rolls(tap))) is None:
        raise Refusal("You have no saved roll of that name. /saved list shows yours.")
    await _change(tap, lambda rolls: tuple(each for each in rolls if each != old))
    await tap.reply(f"Removed **{safe(old.name)}**, which was {safe(old.dice)}")


async def _change(tap: Tap, edit: Callable[[Rolls], Rolls]) -> None:
    await tap.store.shelf.change(SAVED, tap.user_id, lambda rolls: edit(rolls or ()) or None)


def _find(name: str, rolls: Rolls) -> SavedRoll | None:
    return named(name, rolls, lambda each: each.name)


def _is_notation(name: str) -> bool:
    try:
        return bool(parse(name))
    except Refusal:
        return False
