"""Where a campaign stands for one person: what `/games` and an old button show."""

from cogs.chaser.table import BRING, seen
from cogs.kit import Button, Screen, Tap
from engine.chaser.dream_map import BOARD
from engine.chaser.state import Campaign
from engine.store import Game


async def present(tap: Tap, game: Game[Campaign]) -> Screen:
    here = seen(game, tap.user_id)
    text = f"**Dreamchaser** in <#{game.place.channel_id}> · {game.standing.summary}"
    return Screen(text, [Button("Show the board", BRING(here.id, BOARD))])
