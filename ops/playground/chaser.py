"""Dreamchaser played by pressing buttons, for play tests, the demo and load tests."""

from simcord.builders import ChannelHandle
from simcord.results import ResponseMessage

from ops.playground.stage import Person


async def seat_table(
    gm: Person, *players: Person, where: ChannelHandle | None = None
) -> ResponseMessage:
    """Open a campaign in which each player has a Quick start character. Gives its board."""
    await gm.run("chaser start", where)
    board = next(gm.sees(where or gm.stage.channel))
    for person in (*players, gm):
        await person.press("Quick start", board)
    return board
