"""Plays a line of chaser-checks.jsonl through Dreamchaser's real moves."""

from functools import cache

from engine.chaser.checks.rolling import Hinder, UseBoon, UseTag
from engine.chaser.checks.scoring import CheckDie, hits
from engine.chaser.model.terms import Boon, Tracks
from engine.refusal import Refusal
from tests.support.chaser import ANN, GM, Table


@cache
def _set_up():
    table = Table(ANN)
    challenge = table.add_challenge(ratings=(10, 10, 10), tags=[f"Tag {n}" for n in range(12)])
    return table.state.but(undo=()), challenge


def play_check(case, dice):
    """The case's `expect`, as the engine gives it. `dice` is the fixture of that name."""
    table = Table()
    state, challenge = _set_up()
    table.state = state.but(settings=state.settings.but(equal_succeeds=case["equal_succeeds"]))
    strategy = table.sheet().strategies[0].but(rating=case["strategy"])
    table.give(
        reason=case["soul"], strategies=(strategy,), belief=case["belief"], health=Tracks(9, 9, 9)
    )
    table.doubt(ANN, case["doubt_tags"])
    dice.faces.clear()
    dice.load(*case["dice"])
    check = table.roll(ANN, challenge)

    refused = []
    for index, step in enumerate(case["steps"]):
        try:
            table.play(*_move(table, check, challenge, step, dice))
        except Refusal:
            refused.append(index)
        dice.faces.clear()
    result = table.settle(check)
    return {
        "refused": refused,
        "successes": result.successes,
        "critical": result.critical,
        "belief": table.sheet().belief,
        "damage_dealt": table.state.challenges[challenge].damage.body,
        "damage_taken": table.sheet().damage.body,
    }


def _move(table, check, challenge, step, dice):
    view, at = table.shown(check), table.at(check)
    if "boon" in step:
        return ANN, UseBoon(*at, Boon(step["boon"]))
    tags = (*table.state.challenges[challenge].tags, *table.sheet().tags)
    fresh = tags[len(view.check.throws)].id
    if "tag" in step:
        dice.load(step["roll"])
        return ANN, UseTag(*at, CheckDie[step["tag"].upper()], fresh)
    dice.load(*(face for face, hit in zip(step["gm"], hits(view.check), strict=True) if hit))
    return GM, Hinder(*at, fresh)
