"""`dreamtable verify` accepts every game that was really played."""

import hashlib
import hmac
import itertools
import json
import random
import re
from contextlib import suppress
from unittest import mock

import pytest

from engine.chaser.campaign.seats import AddAlly, HandOver
from engine.chaser.campaign.sessions import EndCampaign
from engine.chaser.campaign.settings import Configure
from engine.chaser.campaign.vision import RollVision
from engine.chaser.checks.rolling import RollCheck, UseTag
from engine.chaser.model.terms import Track
from engine.refusal import Refusal
from engine.skate.model import moves
from engine.skate.model.events import Taken
from engine.skate.model.terms import Action
from engine.skate.rules import SKATE
from ops.verify import report
from tests.ops.verify.games import DUEL, told
from tests.support.chaser import ANN, BO, CY, DEE, GM, Table
from tests.support.chaser_moves import legal_moves
from tests.support.exports import duel, file_of
from tests.support.rules import Sitting


@pytest.mark.parametrize("seed", range(12))
def test_an_honest_duel_is_verified_however_it_ends(seed):
    game = duel(seed, turns=(200, 3, 0)[seed % 3])
    if not game.state.ending:  # in the middle of a turn
        game.play(BO, moves.TakeAction(game.state.step, Action.WAKE_UP, True))
        game.play(ANN, moves.Concede() if seed % 2 else moves.WalkAway())
    rolls = sum(hasattr(draw, "faces") for draw in game.draws)
    assert re.match(rf"Verified.* {rolls} rolls? and \d+ shuffles", report(file_of(game, BO))[0])


def test_a_duel_of_200_turns_of_full_entries_is_verified():
    game = duel(0, turns=0)
    for _ in range(200):
        for player in (ANN, BO):
            game.play(player, moves.TakeAction(game.state.step, dawdling(game, player)))
            game.play(player, moves.Seal(game.state.step, "夢" * 12_000, ""))
    game.play(ANN, moves.Concede())
    assert "its 400 rolls" in report(file_of(game, BO))[0]


def dawdling(game, player):
    """An action that wakes nobody."""
    return Action.COPY if Action.COPY in SKATE.view(game.state, player).actions else Action.PROGRESS


def restored_duel(seed, at, turns=200):
    """It is restored from a backup before each of these moves, counted from the first turn."""
    numbers, play = itertools.count(-2), Sitting.play

    def restore_and_play(game, *move):
        if next(numbers) in at:
            game.seed = game.seed.restored()
        return play(game, *move)

    with mock.patch.object(Sitting, "play", restore_and_play):
        return duel(seed, turns=turns)


@pytest.mark.parametrize("seed", range(8))
def test_a_restored_duel_is_verified(seed):
    at = random.Random(seed).sample(range(16), 4)
    game = restored_duel(seed, at)
    assert "restored this game from a backup 4 times" in report(file_of(game, ANN))[1]


def test_a_restored_duel_has_other_cards():
    def first_cards(at):
        games = (restored_duel(seed, at, turns=1) for seed in range(0, 12, 2))
        return [next(one.card for one in game.events if isinstance(one, Taken)) for game in games]

    assert first_cards([]) != first_cards([0])


def test_a_duel_with_a_tie_is_verified():
    game = duel(55)
    assert game.state.ties
    assert report(file_of(game, ANN))[0].startswith("Verified")


def test_real_dice_verify_though_they_were_allowed_only_for_a_while():
    table = Table(ANN, seed=5)
    table.play(GM, Configure("real_dice", "true"))
    table.settle(table.roll(ANN, faces=(9, 8)))
    table.play(GM, Configure("real_dice", "false"))
    table.play(GM, EndCampaign())
    assert "Not checkable: 1 throw of real dice, typed in." in report(file_of(table, ANN))


def test_an_allys_check_may_pass_to_a_new_gm():
    table = Table(ANN, seed=2)
    table.play(GM, AddAlly("Mule", ("Slow", "Strong", "Grey"), (2, 6, 3)))
    ally, challenge = max(table.state.characters), table.add_challenge()
    table.play(GM, RollCheck(ally, 0, challenge=challenge, track=Track.BODY))
    table.play(GM, HandOver(DEE))
    table.play(DEE, EndCampaign())
    data = file_of(table, DEE)
    assert told(json.loads(data), "CheckSettled")[0]["player"] == DEE != table.draws[0].by
    assert report(data)[0].startswith("Verified")


@pytest.mark.parametrize("seed", range(6))
def test_honest_checks_verify_however_they_overlap_or_are_undone(seed):
    table, rng = Table(ANN, BO, CY, seed=seed), random.Random(seed)
    for _ in range(70):
        if not table.state.challenges:
            table.add_challenge()
        player, vision = rng.choice((ANN, BO, CY)), table.state.vision
        listed = [(u, m) for u in (GM, player) for m in legal_moves(table.state, u)]
        listed = [pair for pair in listed if hasattr(pair[1], "check")]
        with suppress(Refusal):
            if (luck := rng.random()) < 0.25 and table.state.undo:
                table.undo()
            elif luck < 0.3:
                table.play(GM, RollVision(vision.id if vision else 0))
            elif luck < 0.7 and listed:
                table.play(*rng.choice(listed))
            else:
                table.roll(player, rng.choice((0, *table.state.challenges)))
    table.play(GM, EndCampaign())
    assert f"its {len(table.draws)} rolls" in report(file_of(table, ANN))[0]


def test_undone_rolls_and_real_dice_are_reported():
    table = Table(ANN, BO, seed=1, real_dice=True)
    challenge = table.add_challenge()
    check = table.roll(ANN, challenge, faces=(9, 8))
    table.play(ANN, next(m for m in legal_moves(table.state, ANN) if isinstance(m, UseTag)))
    assert table.is_open(check)
    table.undo()
    table.settle(check)
    table.undo()
    table.settle(check)
    table.play(GM, RollVision(faces=(1, 2, 3, 4)))
    table.settle(table.roll(BO))
    table.play(GM, EndCampaign())
    said = "\n".join(report(file_of(table, GM)))
    assert "its 2 rolls" in said and "before settling: 1 roll." in said
    assert "Not checkable: 3 throws of real dice" in said


def test_the_manual_is_enough_to_work_out_the_dice():
    """docs/exports.md, followed with none of the engine's code."""
    dice = json.loads(DUEL)["dice"]
    key = bytes.fromhex(dice["seed"])
    assert hashlib.sha256(key).hexdigest() == dice["hash"]
    for draw in dice["draws"]:
        name = f"{dice['mix']}/{draw['stream']}/{draw['counter']}"
        data = b"".join(hmac.digest(key, f"{name}/{n}".encode(), "sha256") for n in range(9))
        words = (int.from_bytes(data[n : n + 4], "big") for n in range(0, len(data), 4))

        def below(n, words=words):
            return next(word for word in words if word < 2**32 - 2**32 % n) % n

        if draw["type"] == "roll":
            assert draw["faces"] == [below(draw["sides"]) + 1 for _ in draw["faces"]]
        else:
            order = list(range(len(draw["order"])))
            for i in reversed(range(1, len(order))):
                j = below(i + 1)
                order[i], order[j] = order[j], order[i]
            assert draw["order"] == order
