"""The `party` fixture: a GM and three players with Quick start characters, on the stage.

Ann's Juniper has Mind 5, Body 6, Spirit 4, both Soul Skills at 5, and Climbing 7.
"""

from typing import NamedTuple

import pytest

from ops.playground.chaser import seat_table
from ops.playground.stage import Person


class Party(NamedTuple):
    gm: Person
    ann: Person
    bo: Person
    cy: Person


@pytest.fixture
async def party(stage):
    people = Party(*map(stage.person, Party._fields))
    await seat_table(*people)
    return people


async def storm(gm, **options):
    """Add a Challenge, and give its tracker."""
    options = {"name": "Storm", "tags": "Loud, Cold, Vast", "mind": 5, "body": 5} | options
    return (await gm.run("challenge add", **options)).response


async def climb(ann, **options):
    """Roll Juniper's Climbing with Reason, and give the check's message."""
    return (await ann.run("check", strategy="Climbing", soul="reason", **options)).response


async def set_condition(gm, player, **numbers):
    """The GM edits a character's Belief, Wealth or damage."""
    await gm.run("sheet", player=player)
    await gm.choose("Edit", "Belief")
    await gm.fill(**numbers)


def private(result):
    """The text of a reply that only its reader may see."""
    assert result.response.ephemeral
    return result.response.content


def pinged(stage):
    """Who the latest reply to an interaction may notify."""
    sent = [call.json for call in stage.env.http_requests if call.path.endswith("/callback")]
    return sent[-1]["data"]["allowed_mentions"].get("users", [])


def count_taps(stage):
    """A list that gains each press, choice and submitted form from now on."""
    taps = []

    def count(deed, result):
        if result is not None and " types /" not in deed:
            taps.append(deed)

    stage.watchers.append(count)
    return taps
