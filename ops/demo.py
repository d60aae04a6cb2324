"""`dreamtable demo`: scripted players, the real cogs, fresh dice, and no Discord."""

import argparse
import asyncio
import itertools

from ops.cli import to_type
from ops.playground import chaser, skate
from ops.playground.stage import Person, Stage, scratch_stage
from ops.playground.transcript import Transcript

ENTRIES = (
    "I count my fingers twice and get a different number each time.",
    "Someone has been here before me, and left the kettle warm.",
    "I nearly remember the ceiling above the bed. There is a crack in it, like a river.",
    "I say my own name out loud, to hear whether it still fits.",
    "Far off, an alarm clock. I walk towards it.",
)


def main(args: argparse.Namespace) -> None:
    asyncio.run(_play())


async def _play() -> None:
    print("A demo of Dreamtable: the real bot and fresh dice, on a simulated Discord.")
    print("▶ is what somebody does. Under it are new messages, and the new lines of edited ones.")
    async with scratch_stage() as stage:
        Transcript(stage, brief=True)
        gm, ann, bo, cy = (stage.person(name) for name in ("Gil", "Ann", "Bo", "Cy"))
        _heading("Dice and cards")
        await ann.run("roll", dice="4d6dl1 for strength")
        await bo.run("draw", count=3)
        _heading("Dream Skate: a whole duel")
        await _duel(ann, bo)
        _heading("Dreamchaser: a scene")
        await _scene(stage, gm, ann, bo, cy)
    _heading(f"That was a duel, a Challenge and two Tag Votes. To play yourself: {to_type('try')}")


async def _duel(ann: Person, bo: Person) -> None:
    entries = itertools.cycle(ENTRIES)
    board = await skate.start_duel(ann, bo)
    await skate.play_out(board, ann, bo, entry=lambda person, turn: next(entries))


async def _scene(stage: Stage, gm: Person, ann: Person, bo: Person, cy: Person) -> None:
    await chaser.seat_table(gm, ann, bo, cy)
    await chaser.play_challenge(gm, ann, bo, cy)

    vote = (await ann.run("tagvote", player=bo, tag="First across")).response
    assert vote is not None
    await cy.react(vote, "✅")
    await bo.run("tagvote", player=cy, tag="Afraid of herons")
    await stage.wait(10.5)


def _heading(title: str) -> None:
    print(f"\n\n{title}\n{'═' * len(title)}")
