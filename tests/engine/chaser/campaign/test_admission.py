"""Who gets a seat, and what becomes of someone who has gone or was removed."""

import pytest

from engine.chaser.campaign.absence import SEAT_HELD_DAYS, Back, Gone
from engine.chaser.campaign.dream_map import PitchDream
from engine.chaser.campaign.safety import PING_EVERY, Pause, Resume, may_pause, pause_key
from engine.chaser.campaign.seats import (
    AddAlly,
    AnswerRequest,
    Depart,
    HandOver,
    Join,
    LetIn,
    SetAttendance,
    SetCoGm,
)
from engine.chaser.campaign.sessions import EndCampaign, EndSession
from engine.chaser.campaign.settings import Configure
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.characters.votes import CastVote, ProposeTag
from engine.chaser.model.state import Door
from engine.chaser.rules import RULES
from engine.game import Pace
from engine.refusal import Refusal
from engine.words import NOBODY
from tests.support.chaser import ANN, BO, CY, DEE, GM, STRANGER, Table

WAYS_IN = [Join(), QuickStart(), PitchDream("Rob the mint")]


def in_play(*players, **settings):
    table = Table(*players, **settings)
    table.play(GM, QuickStart())
    return table


def waited_for(table):
    return RULES.standing(table.state).waiting_for


def test_once_play_has_begun_a_newcomer_asks_and_only_the_gm_answers():
    table = in_play(ANN)
    with pytest.raises(Refusal, match="Press Join"):
        table.play(STRANGER, QuickStart())
    table.play(STRANGER, Join())
    assert not table.sheet(STRANGER) and waited_for(table) == (GM,)
    for actor, move in ((STRANGER, Join()), (ANN, AnswerRequest(STRANGER, True))):
        with pytest.raises(Refusal):
            table.play(actor, move)
    table.play(GM, AnswerRequest(STRANGER, True))
    assert table.sheet(STRANGER) and STRANGER in RULES.standing(table.state).players


def test_someone_who_was_declined_cannot_ask_again():
    table = in_play(ANN)
    table.play(STRANGER, Join())
    table.play(GM, AnswerRequest(STRANGER, False))
    with pytest.raises(Refusal, match="unless its GM"):
        table.play(STRANGER, Join())


@pytest.mark.parametrize("way", WAYS_IN)
def test_a_closed_table_takes_only_whom_the_gm_lets_in(way):
    table = Table(door=Door.CLOSED)
    assert not RULES.standing(table.state).open
    with pytest.raises(Refusal, match="closed"):
        table.play(STRANGER, way)
    table.play(GM, LetIn(STRANGER))
    table.play(STRANGER, way)
    assert table.sheet(STRANGER)


@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize("by_moderator", [False, True])
def test_a_removal_sticks_even_at_an_open_table(way, by_moderator):
    table = Table(ANN, BO, door=Door.OPEN)
    table.play(BO, AddAlly("Rex", ("Loyal", "Loud", "Old"), (3, 3, 3)))
    table.play(*(NOBODY, RULES.remove(BO)) if by_moderator else (GM, Depart(table.sheet(BO).id)))
    assert BO not in table.state.everyone and not may_pause(table.state, BO)
    with pytest.raises(Refusal, match="unless its GM"):
        table.play(BO, way)


def test_a_player_who_leaves_may_come_back():
    table = Table(ANN, BO)
    table.play(BO, Depart(table.sheet(BO).id))
    table.play(BO, Join())
    assert table.sheet(BO)


def test_a_tag_vote_goes_on_without_someone_who_has_gone():
    table = in_play(ANN, BO, CY, DEE, pace=Pace.BY_POST)
    table.play(ANN, ProposeTag(table.sheet(BO).id, "Sly"))
    table.play(CY, CastVote(max(table.state.votes), True))
    assert waited_for(table) == (DEE,)
    table.play(NOBODY, Gone(DEE))
    assert "Sly" in table.tags(BO) and not waited_for(table)


def test_nothing_waits_for_someone_who_has_gone_until_they_are_back(dice):
    table = in_play(ANN, BO)
    dice.load(1, 9)
    check = table.roll(ANN, table.add_challenge())
    table.play(NOBODY, Gone(ANN))
    assert not table.is_open(check) and ANN not in waited_for(table)
    assert RULES.standing(table.state).away == (ANN,)
    with pytest.raises(Refusal, match="stay away"):
        table.play(GM, SetAttendance(table.sheet().id, True))
    table.play(NOBODY, Back(ANN))
    assert table.sheet().present and not RULES.standing(table.state).away


def test_a_table_whose_gm_has_gone_can_go_on_but_not_take_the_desk_at_once():
    table = in_play(ANN)
    table.play(GM, EndSession(1))
    table.play(NOBODY, Pause())
    table.play(NOBODY, Gone(GM))
    table.play(ANN, Resume(table.state.pause.id))
    assert GM not in waited_for(table)
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, HandOver(ANN))
    table.wait(SEAT_HELD_DAYS * 86_400)
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(STRANGER, HandOver(STRANGER))
    table.play(ANN, HandOver(ANN))
    assert table.play(ANN, EndCampaign()).state.finished


def test_a_co_gm_can_take_over_at_once():
    table = in_play(ANN)
    table.play(GM, SetCoGm(BO))
    table.play(NOBODY, Gone(GM))
    assert table.play(BO, HandOver(BO)).state.gms == (BO,)


@pytest.mark.parametrize("move", [Gone(ANN), RULES.remove(ANN), RULES.end])
def test_the_bots_moves_work_during_a_pause_and_for_nobody_else(move):
    table = in_play(ANN, BO)
    table.play(NOBODY, Pause())
    with pytest.raises(Refusal):
        table.play(BO, move)
    state = table.play(NOBODY, move).state
    assert state.finished or ANN not in state.here


def test_pauses_ping_the_players_only_so_often():
    table, pinged = in_play(ANN), []
    for gap in (0, 60, 60, PING_EVERY):
        table.wait(gap)
        pause = table.play(NOBODY, Pause()).state.pause.id
        pinged.append(table.posts[pause_key(pause)].view.players)
        table.play(GM, Resume(pause))
        assert table.events[-1].table == pinged[-1]
    assert pinged == [(ANN,), (), (), (ANN,)]


def test_the_gm_can_keep_the_pause_to_the_table():
    table = in_play(ANN)
    assert may_pause(table.state, STRANGER)
    table.play(GM, Configure("players_pause", "true"))
    assert may_pause(table.state, ANN) and not may_pause(table.state, STRANGER)
