import json
import random
from functools import cache

import pytest

from engine.chaser.campaign.desk import WritePrep
from engine.chaser.campaign.dream_map import PitchDream, WriteDream, WriteMilestones
from engine.chaser.campaign.epilogues import WriteEpilogue
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.safety import AddLimits
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import Join
from engine.chaser.campaign.sessions import (
    AchieveDream,
    ConfirmBelief,
    EndCampaign,
    EndSession,
    Thank,
)
from engine.chaser.campaign.vision import AnswerVision, RollVision
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.characters.returning import Reassign, Reclaim
from engine.chaser.checks.calls import CallCheck
from engine.chaser.checks.rolling import Hinder
from engine.chaser.model.desk import Desk
from engine.chaser.model.events import CampaignImported, SessionEnded
from engine.chaser.model.session import Phase
from engine.chaser.rules import RULES
from engine.chaser.transfer.importing import Import
from engine.codec import encode
from engine.export import LARGEST
from engine.refusal import Refusal, Stale
from engine.words import ENTRY, LINE, NOBODY
from ops.verify import report
from tests.support.chaser import ANN, BO, CY, DEE, GM, STRANGER, Table
from tests.support.chaser_moves import legal_moves
from tests.support.exports import SECRET, campaign, changed, duel, export_of, file_of, imported

NEW_GM = 200


@cache
def old():
    return campaign(ended=False)


def test_an_import_has_a_new_gm_and_seed_and_seats_nobody():
    table = imported(file_of(old(), GM), NEW_GM)
    state, before = table.state, old().state
    assert state.gm == NEW_GM and state.seed_hash == table.seed.hash != before.seed_hash
    assert RULES.standing(state).players == (NEW_GM,)
    assert set(RULES.standing(state).waiting_for) <= {NEW_GM}
    assert [one.name for one in state.characters.values()] == ["Mule"]
    assert list(state.unclaimed.values()) == list(before.seats)
    assert (state.map, state.challenges) == (before.map, before.challenges)
    assert state.desk.notes == SECRET and not state.checks


def test_no_post_names_an_account_from_the_file():
    table = Table(ANN, BO, CY)
    table.play(GM, EndSession(1))
    table.play(GM, ConfirmBelief(1))
    table.play(ANN, Thank(1, BO, "The rope"))
    new = imported(file_of(table, GM), NEW_GM)
    assert new.state.session.phase is Phase.OVER
    assert new.events[-2].session.thanks[0].moment == "The rope"
    assert isinstance(new.events[-2], SessionEnded)
    new.play(ANN, Reclaim(table.sheet(ANN).id))
    new.roll(ANN)  # which opens session 2 with a recap
    assert new.state.session.number == 2
    shown = encode(list(new.posts.values()))
    assert not any(b"%d" % user in shown.replace(new.seed.hash.encode(), b"") for user in (BO, CY))


def test_only_the_gms_copy_has_the_secrets():
    assert SECRET.encode() in file_of(old(), GM)
    for viewer in (ANN, STRANGER):
        assert export_of(old(), viewer).table.desk == Desk()
        assert b"keeper put" not in file_of(old(), viewer)
    assert old().seed.secret.encode() not in file_of(old(), GM)


def test_players_take_their_own_characters_back_and_others_need_the_gms_leave():
    table = imported(file_of(old(), ANN), NEW_GM)
    mara, osric, _ = table.state.unclaimed
    for user in (BO, STRANGER, NEW_GM):
        with pytest.raises(Refusal):
            table.play(user, Reclaim(mara))
    table.play(ANN, Reclaim(mara))
    assert table.sheet(ANN) == old().sheet(ANN)
    with pytest.raises(Stale):
        table.play(ANN, Reclaim(mara))

    with pytest.raises(Refusal, match="Only the GM"):
        table.play(DEE, Reassign(osric, DEE))
    table.play(NEW_GM, Reassign(osric, ANN))
    with pytest.raises(Refusal, match="already play Mara"):
        table.play(ANN, Reclaim(osric))
    table.play(NEW_GM, Reassign(osric, DEE))
    assert DEE not in RULES.standing(table.state).players
    table.play(DEE, Reclaim(osric))
    assert table.sheet(DEE).name == "Osric"


@pytest.mark.parametrize("move", [Join(), QuickStart()])
def test_asking_for_a_seat_brings_ones_own_character_back(move):
    table = imported(file_of(old(), ANN), NEW_GM)
    table.play(ANN, move)
    assert table.sheet(ANN) == old().sheet(ANN) and len(table.state.unclaimed) == 2


def test_a_return_can_be_undone_and_respects_names():
    table = imported(file_of(Table(ANN, BO), GM), GM)
    juniper, osric = table.state.unclaimed
    table.play(BO, Reclaim(osric))
    table.undo()
    assert osric in table.state.unclaimed and not table.state.characters
    table.play(DEE, QuickStart())
    assert table.sheet(DEE).name != "Juniper"
    table.give(DEE, name=table.state.unclaimed[juniper].name)
    with pytest.raises(Refusal, match="Rename"):
        table.play(ANN, Reclaim(juniper))


def test_the_history_survives_two_moves_and_only_new_dice_are_verified():
    first = campaign()
    table = imported(file_of(first, GM), GM)
    table.now += 1000
    table = imported(file_of(table, GM), GM, seed=7)
    table.play(ANN, Reclaim(first.sheet(ANN).id))
    table.settle(table.roll(ANN))
    table.play(GM, EndCampaign())
    history = export_of(table, GM).history
    assert [type(one.event) for one in history[: len(first.events)]] == list(
        map(type, first.events)
    )
    assert history[0].at == first.now != table.now
    assert sum(isinstance(one.event, CampaignImported) for one in history) == 2
    assert history[-1].event.step > max(event.step for event in first.events)
    said = "\n".join(report(file_of(table, GM)))
    assert "its 1 roll," in said and f"{len(first.draws)} throws from before an import" in said


def _cases():
    file = json.loads(file_of(old(), GM))
    table, kinds = file["table"], [one["event"]["type"] for one in file["history"]]
    settled = ("history", kinds.index("CheckSettled"), "event")
    check = file["history"][settled[1]]["event"]["check"]
    mara = ("table", "characters", next(iter(table["characters"])))
    teeth = ("table", "challenges", next(iter(table["challenges"])))
    tag = table["characters"][mara[-1]]["tags"][0]
    return [
        ((*mara, "belief"), 11, "belief"),
        ((*mara, "id"), 999, "filed under another id"),
        ((*mara, "checks"), 2**53, "checks. This can be at most"),
        ((*mara, "name", "words"), "x" * 61, "name. This can be at most 60"),
        ((*mara, "name", "words"), "a\u202eb", "control characters"),
        ((*mara, "name"), "Mara", "words with their author"),
        ((*mara, "damage"), {"mind": 9}, "damage.mind"),
        ((*mara, "tags", 1), tag, "tags. An id is there twice"),
        ((*mara, "tags", 0, "relationship"), 9999, "tags[0]"),
        ((*teeth, "ratings"), {}, "needs a rating"),
        ((*teeth, "tags", 0, "id"), tag["id"], "same id"),
        ((*teeth, "out"), list(range(1000)), "too many"),
        (("table", "map"), {"stage": "vote"}, "vote needs pitches"),
        (("table", "session", "milestones"), [12345], "$.table.session.milestones"),
        (("table", "vision", "sights", 0, "roll"), 999, "no such Vision Roll"),
        (("history", 3, "at"), 1e300, "$.history[3].at"),
        (("history", 3, "event", "step"), 2**40, "$.history[3].event.step"),
        (("history", 3, "event", "step"), -1, "$.history[3].event.step"),
        ((*settled, "check", "result"), None, "check. Only a settled check"),
        ((*settled, "check"), check | {"throws": [], "boon": None}, "needs dice or a Boon"),
        ((*settled, "name", "by"), 2**63, "name. Its author isn't an account"),
        ((*settled, "check", "action"), {"by": 1, "words": "a  b"}, "action. It has stray"),
        (("table",), ..., "missing required field table"),
    ]


@pytest.mark.parametrize(("path", "value", "cause"), _cases(), ids=lambda case: str(case)[-24:])
def test_a_damaged_file_is_refused_with_the_place(path, value, cause):
    with pytest.raises(Refusal, match=r"^This file is damaged at \$") as caught:
        Import(changed(file_of(old(), GM), path, value))
    assert cause in str(caught.value)


def test_new_ids_follow_the_highest_in_the_file_however_deep():
    data = file_of(old(), GM)
    mara = next(iter(json.loads(data)["table"]["characters"]))
    table = imported(changed(data, ("table", "characters", mara, "tags", 0, "id"), 5000), NEW_GM)
    assert table.state.serial == 5001


def test_a_duel_is_not_imported():
    with pytest.raises(Refusal, match="another game"):
        Import(file_of(duel(turns=1), ANN))


def test_the_limit_is_20_mb():
    data = file_of(old(), GM).ljust(LARGEST)
    assert Import(data).table.map.dream == old().state.map.dream
    with pytest.raises(Refusal, match="at most 20 MB"):
        Import(data + b" ")


@pytest.mark.parametrize("seed", range(4))
def test_whatever_play_leads_to_can_be_imported_and_verified(seed):
    table, rng = Table(ANN, BO, CY, seed=seed), random.Random(seed)
    for turn in range(80):
        if not table.state.challenges:
            table.add_challenge()
        listed = [(u, move) for u in (GM, ANN, BO, CY) for move in legal_moves(table.state, u)]
        kind = rng.choice(sorted({type(move).__name__ for _, move in listed}))
        table.play(*rng.choice([pair for pair in listed if type(pair[1]).__name__ == kind]))
        if turn % 10 == 0:
            assert imported(file_of(table, GM)).state.challenges == table.state.challenges
    table.play(GM, EndCampaign())
    assert f"its {len(table.draws)} rolls" in report(file_of(table, ANN))[0]


def test_a_campaign_with_every_text_at_its_longest_can_be_imported(dice):
    table, line = Table(ANN, BO), "x" * (LINE - 1)
    ann = table.sheet().id
    table.play(ANN, PitchDream(line + "p"))
    assert imported(file_of(table, GM), NEW_GM).state.map.pitches
    table.play(GM, WriteDream(line + "d"))
    table.play(ANN, WriteMilestones(ann, (line + "1", line + "2")))
    table.play(GM, WritePrep((line,) * 5))
    table.play(GM, RollVision())
    table.play(ANN, AnswerVision(table.state.vision.id, line, line))
    table.play(GM, CallCheck(ann, action=line))
    dice.load(1, 9)
    check = table.roll(action=line)
    table.play(GM, Hinder(*table.at(check), table.sheet().tags[0].id, line))
    table.play(GM, NewScene(1, title=line))
    table.play(GM, Accomplish(table.state.map.milestones[0].id))
    table.dream()
    table.play(GM, AchieveDream())
    table.play(ANN, WriteEpilogue("x" * ENTRY))
    table.play(GM, EndSession(1))
    table.play(GM, ConfirmBelief(1))
    table.play(ANN, Thank(1, BO, line))
    table.play(GM, EndCampaign())
    assert imported(file_of(table, GM), NEW_GM).state.map == table.state.map


def test_lines_and_veils_come_along_and_a_pause_does_not():
    table = Table(ANN, BO)
    table.play(NOBODY, AddLimits(("Spiders",), ("Gore",)))
    table.play(NOBODY, RULES.pause)
    state = imported(file_of(table, ANN), NEW_GM).state
    assert len(state.limits) == 2 and state.limits == table.state.limits and not state.pause
