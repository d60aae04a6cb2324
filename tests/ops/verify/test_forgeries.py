"""`dreamtable verify` names whatever was changed in an export."""

import json
import re

import pytest

from engine.cards.playing import DECK
from engine.chance import Chance, fingerprint, whole_fingerprint
from engine.chaser.campaign.sessions import EndCampaign
from engine.chaser.campaign.settings import Configure
from engine.refusal import Refusal
from ops.verify import report
from tests.ops.verify.games import CAMPAIGN, DUEL, refusal, told
from tests.support.chaser import ANN, BO, GM, Table
from tests.support.exports import campaign, changed, duel, file_of, places


def spelt(path):
    return "$" + "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)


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


def checked(*players):
    """A finished campaign of one plain check by each."""
    table = Table(ANN, BO, seed=5)
    for player in players:
        table.settle(table.roll(player))
    table.play(GM, EndCampaign())
    return json.loads(file_of(table, GM))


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
