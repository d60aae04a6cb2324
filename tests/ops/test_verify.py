"""`dreamtable verify`, on whole games of both kinds."""

import hashlib
import hmac
import itertools
import json
import random
import re
from contextlib import suppress
from unittest import mock

import pytest

from engine.cards.playing import DECK
from engine.chance import Chance, fingerprint, whole_fingerprint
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
from ops import cli
from ops.verify import report
from tests.support.chaser import ANN, BO, CY, DEE, GM, Table
from tests.support.chaser_moves import legal_moves
from tests.support.exports import campaign, changed, duel, file_of, places
from tests.support.rules import Sitting

DUEL = file_of(duel(3, wake_up=0.5), ANN)
CAMPAIGN = file_of(campaign(), ANN)


def refusal(data):
    with pytest.raises(Refusal) as caught:
        report(data)
    return str(caught.value)


def spelt(path):
    return "$" + "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)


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


def test_a_restore_cannot_be_made_up_or_moved():
    table = Table(ANN, seed=5)
    table.settle(table.roll(ANN))
    before, table.seed = table.seed, table.seed.restored()
    table.settle(table.roll(ANN))
    table.play(GM, EndCampaign())
    data = file_of(table, GM)
    assert report(data, fingerprint(before.hash, table.seed.mix))[0].startswith("Verified: ")
    with pytest.raises(Refusal, match=r"At \$.dice.mix"):
        report(data, fingerprint(before.hash, before.mix))
    for key, value in (("mix", "1"), ("counters", {"table": 2}), ("salt", "ab")):
        assert "$.dice.restores" in refusal(changed(data, ("dice", "restores", 0, key), value))


def test_a_duel_with_a_tie_is_verified():
    game = duel(55)
    assert game.state.ties
    assert report(file_of(game, ANN))[0].startswith("Verified")


@pytest.mark.parametrize("data", [DUEL, CAMPAIGN], ids=["duel", "campaign"])
def test_any_changed_die_is_named(data):
    dice = [
        (path, face)
        for path, face in places(json.loads(data))
        if path[-2:-1] in (("dice",), ("faces",)) and isinstance(path[-1], int)
    ]
    assert len(dice) > 60
    for path, face in dice:
        assert spelt(path[:-1]) in refusal(changed(data, path, face % 6 + 1))


def test_any_changed_card_is_named():
    cards = [(path, card) for path, card in places(json.loads(DUEL)) if card in DECK]
    assert {"cards", "hand", "prompts", "card"} <= {key for path, _ in cards for key in path}
    for path, card in cards:
        if "pile" in path and path[-1] % 17:
            continue
        other = DECK[(DECK.index(card) + 13) % 52]
        assert spelt(path[:4]) in refusal(changed(DUEL, path, other))


def test_a_mismatch_says_what_was_due():
    path, faces = next(p for p in places(json.loads(DUEL)) if p[0][-2:] == ("result", "dice"))
    wrong = faces[1] % 6 + 1
    assert refusal(changed(DUEL, (*path, 1), wrong)) == (
        f"Not verified. At {spelt(path)}[1]: the file has {wrong}, but the seed gives {faces[1]}."
    )


@pytest.mark.parametrize("data", [DUEL, CAMPAIGN], ids=["duel", "campaign"])
def test_no_draw_or_turn_can_go_missing(data):
    file = json.loads(data)
    for n in range(len(file["dice"]["draws"])):
        assert "$.dice" in refusal(changed(data, ("dice", "draws", n)))
    with_dice = {"Played", "Taken", "Shuffled", "CheckSettled", "VisionRolled"}
    for n, moment in enumerate(file["history"]):
        if moment["event"]["type"] in with_dice:
            assert refusal(changed(data, ("history", n))).startswith("Not verified")


@pytest.mark.parametrize("data", [DUEL, CAMPAIGN], ids=["duel", "campaign"])
@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (("dice", "seed"), "ab" * 32, "$.dice.seed"),
        (("dice", "hash"), "ab" * 32, "$.dice.seed"),
        (("dice", "seed"), "not hex", "$.dice.seed"),
        (("dice", "mix"), "1", "$.dice.draws[0]"),
        (("dice", "draws", 5, "sides"), 0, "$.dice.draws[5]"),
        (("dice", "draws", 5, "sides"), 2**40, "$.dice.draws[5]"),
        (("dice", "draws"), [], "$.dice.counters"),
    ],
)
def test_the_seed_must_fit(data, path, value, place):
    first_roll = next(n for n, d in enumerate(json.loads(data)["dice"]["draws"]) if "sides" in d)
    path = tuple(first_roll if key == 5 else key for key in path)
    assert place.replace("5", str(first_roll)) in refusal(changed(data, path, value))


def test_a_changed_shuffle_or_outcome_fails():
    order = json.loads(DUEL)["dice"]["draws"][0]["order"]
    assert "draws[0].order[0]" in refusal(changed(DUEL, ("dice", "draws", 0, "order"), order[::-1]))
    winner = json.loads(DUEL)["table"]["board"]["ending"]["winner"]
    path = ("table", "board", "ending", "winner")
    assert spelt(path) in refusal(changed(DUEL, path, 1 - winner))


def test_a_roll_cannot_serve_twice_or_pass_for_real_dice():
    throws = [p for p in places(json.loads(CAMPAIGN)) if p[0][-2:] == ("throws", 0)]
    (_, first), (second, throw) = throws[:2]
    assert "already been used" in refusal(changed(CAMPAIGN, second, first))
    as_real = {"dice": throw["dice"], "real": True}
    allowing = changed(CAMPAIGN, ("table", "settings"), {"real_dice": True})
    assert "leaves out" in refusal(changed(allowing, second, as_real))


@pytest.mark.parametrize("allowed_later", [False, True])
def test_a_check_cannot_become_real_dice_that_were_not_allowed(allowed_later):
    table = Table(ANN, seed=5)
    table.settle(table.roll(ANN))
    if allowed_later:
        table.play(GM, Configure("real_dice", "true"))
    table.play(GM, EndCampaign())
    file = json.loads(file_of(table, GM))
    told(file, "CheckSettled")[0]["check"]["throws"] = [{"dice": [10, 10], "real": True}]
    file["dice"] |= {"draws": [], "counters": {}}
    assert "the table allowed none" in refused(file)


def test_real_dice_verify_though_they_were_allowed_only_for_a_while():
    table = Table(ANN, seed=5)
    table.play(GM, Configure("real_dice", "true"))
    table.settle(table.roll(ANN, faces=(9, 8)))
    table.play(GM, Configure("real_dice", "false"))
    table.play(GM, EndCampaign())
    assert "Not checkable: 1 throw of real dice, typed in." in report(file_of(table, ANN))


def checked(*players):
    """A finished campaign of one plain check by each."""
    table = Table(ANN, BO, seed=5)
    for player in players:
        table.settle(table.roll(player))
    table.play(GM, EndCampaign())
    return json.loads(file_of(table, GM))


def told(file, kind):
    return [one["event"] for one in file["history"] if one["event"]["type"] == kind]


def swap(first, second, *keys):
    for key in keys:
        first[key], second[key] = second[key], first[key]


def refused(file):
    return refusal(json.dumps(file).encode())


@pytest.mark.parametrize("also_rollers", [False, True])
def test_two_players_checks_cannot_swap_their_rolls(also_rollers):
    file = checked(ANN, BO)
    swap(*(one["check"] for one in told(file, "CheckSettled")), "throws")
    if also_rollers:
        swap(*file["dice"]["draws"], "by")
    assert ("out of order" if also_rollers else f"user {BO} made roll 1") in refused(file)


@pytest.mark.parametrize("keys", [["throws"], ["throws", "id", "step"]])
def test_one_players_checks_cannot_swap_their_rolls(keys):
    file = checked(ANN, ANN)
    swap(*(one["check"] for one in told(file, "CheckSettled")), *keys)
    assert "out of order" in refused(file)


@pytest.mark.parametrize("also_rollers", [False, True])
def test_a_vision_roll_cannot_swap_its_dice(also_rollers):
    file = json.loads(CAMPAIGN)
    sights = told(file, "VisionRolled")[0]["vision"]["sights"]
    first, second = (one for one in sights if file["dice"]["draws"][one["roll"]]["by"] != ANN)
    swap(first, second, "dice", "roll")
    if also_rollers:
        swap(*(file["dice"]["draws"][one["roll"]] for one in (first, second)), "by")
    assert ("out of order" if also_rollers else "made roll") in refused(file)


@pytest.mark.parametrize(
    ("data", "kind"),
    [(CAMPAIGN, "CheckSettled"), (CAMPAIGN, "VisionRolled"), (DUEL, "Played")],
    ids=["check", "vision", "turn"],
)
def test_one_roll_cannot_be_told_21_times(data, kind):
    file = json.loads(data)
    n = next(n for n, one in enumerate(file["history"]) if one["event"]["type"] == kind)
    file["history"][n:n] = [file["history"][n]] * 20
    assert re.match(r"Not verified. At \$.history\[", refused(file))
    assert kind != "CheckSettled" or "already been used" in refused(file)


def test_a_duels_players_cannot_swap_their_rolls():
    file = json.loads(DUEL)
    swap(*(turn["result"] for turn in told(file, "Played")[:2]), "dice")
    assert "result.dice" in refused(file)
    file = json.loads(DUEL)
    swap(*file["table"]["board"]["seats"], "player")
    assert "event.player" in refused(file)
    swap(*told(file, "Joined"), "player")
    assert ".by: the file has" in refused(file)


@pytest.mark.parametrize("game", ["duel", "campaign"])
def test_a_game_made_again_with_another_mix_fails_against_its_fingerprint(game, monkeypatch):
    def played(mix):
        monkeypatch.setattr("tests.support.rules.Chance", lambda seed: Chance(seed, mix))
        return file_of(duel(3, turns=200) if game == "duel" else campaign(), ANN)

    honest, forged = played(1), played(2)
    dice = json.loads(honest)["dice"]
    assert json.loads(forged)["dice"]["hash"] == dice["hash"]
    said = report(forged)
    assert said[0].startswith("Verified only against itself") and "BOTH halves" in said[-2]
    short, whole = (way(dice["hash"], "1") for way in (fingerprint, whole_fingerprint))
    assert short.startswith(fingerprint(dice["hash"])) and len(short) == 25
    for seen in (short, f"`{short.upper()}`", whole, f"{dice['hash']} 1", f"{dice['seed']} 1"):
        assert report(honest, seen)[0].startswith("Verified: ")
        with pytest.raises(Refusal, match=r"At \$.dice.mix"):
            report(forged, seen)
    with pytest.raises(Refusal, match="only the first half"):
        report(forged, dice["hash"])
    with pytest.raises(Refusal, match=r"At \$.dice.hash"):
        report(honest, fingerprint("ab" * 32, "1"))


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


def test_an_unfinished_game_has_nothing_to_verify():
    for game in (duel(turns=2), campaign(ended=False)):
        assert "no seed" in refusal(file_of(game, ANN))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"```json\n{text}```\n".encode(),
        lambda text: b"\r\n" + text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    for data in (DUEL, CAMPAIGN):
        assert report(saved(data.decode())) == report(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!doctype html>", "ends in .json"),
        (b'{"name": "a pack"}', "isn't a Dreamtable export"),
        (b"PK\x03\x04", "Unpack it"),
        (b'{"a":' * 100_000, "isn't a Dreamtable export"),
        (DUEL[:-200], "cut short"),
        (b"// my duel\n" + DUEL, "line 1"),
        (DUEL.replace(b'"game": ', b'"game" '), "line 4"),
        (changed(DUEL, ("version",), 2), "newer release"),
        (changed(DUEL, ("game",), "chess\x1b[2J"), "doesn't know"),
        (changed(DUEL, ("history", 1, "event", "type"), "X\x1b[2J"), "$.history[1].event.type"),
    ],
    ids=range(11),
)
def test_another_file_is_refused_with_the_cause(data, cause):
    assert cause in refusal(data) and refusal(data).isprintable()


TOO_LARGE = {
    "lists for a format": (b'{"format":[' + b"[]," * 99 + b"[]]}", "isn't a Dreamtable export"),
    "events": (changed(CAMPAIGN, ("history",), [{"at": 0, "event": 0}] * 100_001), "far more"),
    "a shuffle": (changed(DUEL, ("dice", "draws", 0, "order"), [0] * 101), "so large a draw"),
    "a mix": (changed(DUEL, ("dice", "mix"), "1" * 101), "so large a draw"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_what_no_game_has_is_refused(name):
    data, cause = TOO_LARGE[name]
    assert cause in refusal(data)


def test_the_exit_code_is_0_only_when_verified(tmp_path, capsys):
    file = tmp_path / "duel.json"
    assert cli.main(["verify", str(file)]) == 1
    file.write_bytes(changed(DUEL, ("dice", "mix"), "1"))
    assert cli.main(["verify", str(file)]) == 1
    assert not capsys.readouterr().out
    file.write_bytes(DUEL)
    assert cli.main(["verify", str(file)]) == 0
    assert (seed_hash := json.loads(DUEL)["dice"]["hash"]) in capsys.readouterr().out
    assert cli.main(["verify", str(file), "--fingerprint", fingerprint(seed_hash, "0")]) == 0
    assert cli.main(["verify", str(file), "--fingerprint", fingerprint(seed_hash, "1")]) == 1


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
