"""Anyone does anything. For a longer run, add `--random-moves 5000`.

The `stage` fixture fails on an unanswered interaction, an error in the log, or a message that
Discord would refuse. After each move a campaign must also have a way forward, and after
each step no secret may be in the wrong sight.
"""

import math
from types import SimpleNamespace

import pytest

from engine.chaser.campaign.sessions import CloseSession
from engine.chaser.rules import MOVES
from engine.game import Pace
from engine.moves import rule
from engine.refusal import Refusal
from tests.support import random_player, way_forward
from tests.support.chaser import ANN, Table
from tests.support.leaks import Leaks
from tests.support.offers import offers_on
from tests.support.random_player import RandomPlayer, Stuck

GAMES = "chaser", "skate"
SITTING = 500  # steps on one stage, before it starts afresh with the next seed


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        sittings = math.ceil(metafunc.config.getoption("--random-moves") / SITTING)
        metafunc.parametrize("seed", range(1, 1 + sittings))


def checks_for(stage, game):
    def has_a_way_forward(step):
        for played in step.played:
            if not played.game.standing.finished:
                way_forward.by_the_rules(played.game.state, stage.env.now().timestamp())

    return [has_a_way_forward] if game == "chaser" else []


@pytest.mark.long
@pytest.mark.parametrize("game", GAMES)
async def test_every_kind_of_move_is_reached_and_breaks_nothing(stage, game, dice):
    player = RandomPlayer(stage, game, checks=checks_for(stage, game), dice=dice)
    # A block is no move, and a few of them leave nobody who can be invited to a duel.
    player.curiosity.avoided = {"skate.block", "settings.block"}
    player.checks.append(leaks := Leaks(player))
    await player.make(*player.kinds, within=6000)
    assert leaks.kept > 10
    assert player.kinds > {"TimeUp", "Pause"} and player.kinds <= player.reached.keys()
    if game == "chaser":
        await way_forward.on_screen(player)


@pytest.mark.parametrize("game", [*GAMES, "deck"])
async def test_nothing_breaks_at_any_pace_or_with_dms_closed(
    stage, game, seed, pytestconfig, record_property
):
    table = {"pace": list(Pace)[seed % 3], "dms_closed": seed % 2 == 1}
    player = RandomPlayer(stage, game, seed, checks=checks_for(stage, game), **table)
    player.checks.append(leaks := Leaks(player))
    await player.play(min(SITTING, pytestconfig.getoption("--random-moves")))
    record_property("figures", (player.steps, player.reached.total(), leaks.kept))
    if game == "chaser":
        await way_forward.on_screen(player)


async def test_it_keeps_to_its_table_and_tells_its_checks_of_each_step(stage):
    steps = []
    player = RandomPlayer(stage, "skate", pace=Pace.BY_POST, dms_closed=True, checks=[steps.append])
    player.curiosity.avoided = {"practice"}  # which has no pace
    await player.make("Seal")
    assert len(steps) == player.steps
    assert sum(len(step.played) for step in steps) == player.reached.total()
    assert player.game.state.options.pace is Pace.BY_POST
    for person in player.people:  # Their DMs hold only what they sent themselves.
        assert {one.author_id for one in stage.env.messages_in(person.dm.id)} <= {person.id}


async def test_a_move_that_no_screen_offers_is_caught(stage, monkeypatch):
    def without_draw(message):
        return (offer for offer in offers_on(message) if '"Draw"' not in offer.key)

    player = RandomPlayer(stage, "skate")
    await player.make("Draw")
    monkeypatch.setattr(random_player, "offers_on", without_draw)
    with pytest.raises(Stuck, match="Draw"):
        await player.make("Draw", within=40)


def test_buttons_are_found_inside_containers_and_sections():
    def button(name, **more):
        return {"type": 2, "custom_id": f"{name}:12", **more}

    section = {"type": 9, "components": [{"type": 10, "content": "Hi"}], "accessory": button("a")}
    row = {"type": 1, "components": [button("b"), button("c", disabled=True)]}
    message = SimpleNamespace(components=[{"type": 17, "components": [section, row]}])
    assert [offer.control["custom_id"] for offer in offers_on(message)] == ["a:12", "b:12"]


def test_a_rule_that_never_lets_a_session_close_is_caught(monkeypatch):
    def refuse(update, move):
        raise Refusal("No.")

    state = Table(ANN).state
    way_forward.by_the_rules(state, 0)
    for broken in (refuse, lambda update, move: None):
        monkeypatch.setitem(MOVES._rules, "CloseSession", rule(CloseSession, broken))
        with pytest.raises(Stuck, match="CloseSession"):
            way_forward.by_the_rules(state, 0)
