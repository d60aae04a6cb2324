"""`/chaser start` and the set-up board."""

from cogs.chaser.table import PLAY, chaser, draws
from cogs.kit import Button, Screen, Style, Tap, tapped
from cogs.kit.text import lines, mention, safe
from engine.chaser.dream_map import BoardView, SeatRow
from engine.chaser.game import RULES, begin
from engine.chaser.quick_start import QuickStart
from engine.chaser.seats import Join


@chaser.command(description="Open a campaign in this channel, with you as GM")
@tapped
async def start(tap: Tap) -> None:
    await tap.start(RULES, begin)


@draws(BoardView)
def board(game_id: int, view: BoardView) -> Screen:
    text = lines(
        f"## Dreamchaser\n{mention(view.gm)} is the GM.",
        *map(_seat, view.seats),
        "**Join** takes a seat. **Quick start** gives you a finished character to edit later.",
        f"-# The dice come from a secret seed, shown at the end. Its hash: `{view.seed_hash}`",
    )
    buttons = [
        Button("Join", PLAY(game_id, Join()), Style.PRIMARY),
        Button("Quick start", PLAY(game_id, QuickStart())),
    ]
    return Screen(text, [] if view.finished else buttons)


def _seat(seat: SeatRow) -> str:
    return f"- {mention(seat.player)}: {safe(seat.name) if seat.ready else 'no character yet'}"
