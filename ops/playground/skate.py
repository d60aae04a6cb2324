"""Plays Dream Skate by pressing its buttons, for the demo and for tests."""

from collections.abc import Callable
from typing import Any

from simcord import ResponseMessage

from ops.playground.stage import Person, labels

MOST_TURNS = 200


async def start_duel(
    host: Person, guest: Person, names: tuple[str, str] = ("Ash", "Wren"), **options: Any
) -> ResponseMessage:
    """Invite and accept, with `options` for `/skate start`. Gives the board."""
    board = (await host.run("skate start", opponent=guest, **options)).response
    assert board is not None
    for person, name in zip((host, guest), names, strict=True):
        await accept(person, board, name=name)
    return board


async def accept(
    person: Person, board: ResponseMessage, button: str = "Accept", **typed: str | list[str]
) -> None:
    shown = (await person.press(button, board)).response
    if person.form is None and shown and "A new Alter" in labels(shown):
        name = str(typed.get("name", labels(shown)[0]))
        await person.press(name if name in labels(shown) else "A new Alter", shown)
    if person.form is None:  # there are limits to read first
        await person.press("Agree and go on")
    await person.fill(**typed)


async def draw(person: Person, action: str = "Wake Up", *, scry: bool = False) -> None:
    """Take the action on the newest Arrival in sight, or Wake Up if it isn't offered."""
    screen = next((m for m in person.sees() if {*labels(m)} & {"Take my turn", "Scry: off"}), None)
    if screen is None:
        screen = (await person.press("Open my turn")).response
    assert screen is not None
    if "Take my turn" in labels(screen):
        await person.press("Take my turn", screen)
    if scry:
        await person.press("Scry: off", screen)
    await person.press(action if action in labels(screen) else "Wake Up", screen)


async def write(person: Person, entry: str | None, response: str | None = None) -> None:
    """Seal the turn. With no entry it is said aloud; with no response the suggestion stays."""
    if entry is None:
        await person.press("Said it aloud")
        await person.press("Seal without writing")
    else:
        await person.press("Write")
        await person.fill(entry=entry, **({} if response is None else {"response": response}))


def ordinary_action(turn: int) -> str:
    return "Progress" if turn in (1, 3) else "Wake Up"


def is_over(board: ResponseMessage) -> bool:
    return "Rematch" in labels(board)


async def play_out(
    board: ResponseMessage,
    *people: Person,
    action: Callable[[int], str] = ordinary_action,
    entry: Callable[[Person, int], str | None] = lambda person, turn: f"My entry for turn {turn}.",
) -> int:
    """Play to the end, by DM or with DMs closed, one person for practice. Gives the turns taken."""
    for turn in range(1, MOST_TURNS):
        for person in people:
            await draw(person, action(turn))
            await write(person, entry(person, turn))
        if is_over(board):
            return turn
    raise RuntimeError(f"Nobody woke in {MOST_TURNS} turns")
