import pytest

from cogs.chaser.notices import notice
from engine.chaser.campaign.dream_map import NextStage, PitchDream, WriteMilestones
from engine.chaser.campaign.milestones import Accomplish, RaiseStat, Stat
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import Depart, SetAttendance
from engine.chaser.campaign.sessions import ConfirmBelief, EndCampaign, EndSession, Thank
from engine.chaser.campaign.vision import RollVision
from engine.chaser.challenges.editing import EndChallenge
from engine.chaser.challenges.tracker import tracker_key
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.checks.calls import CallCheck
from engine.chaser.checks.rolling import AcceptCheck, Hinder
from engine.chaser.model.action import Spot
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.terms import Tracks
from engine.chaser.model.wanted import Awaited
from engine.chaser.rules import RULES
from engine.game import Pace
from engine.words import NOBODY
from tests.engine.chaser.test_properties import listed_move, seated, typed_move
from tests.support.chaser import ANN, BO, CY, GM, Table
from tests.support.chaser_moves import legal_moves


@pytest.fixture
def table():
    table = Table(ANN, BO, pace=Pace.BY_POST)
    table.play(GM, QuickStart())
    return table


def needs(table):
    waits = list(RULES.waits(table.state))
    assert all(notice(1, wait.what).buttons for wait in waits)
    return {(wait.who, wait.what.need) for wait in waits}


def heard(outcome, user):
    return [notice(1, news.what).text for news in outcome.news if news.who == user]


def test_the_set_up_waits_for_those_behind_and_then_for_the_gm():
    table = Table(ANN, BO)
    table.play(ANN, PitchDream("Steal the moon"))
    assert needs(table) == {(BO, Awaited.PITCH)}
    table.play(BO, PitchDream("Open a café"))
    assert needs(table) == {(GM, Awaited.NEXT_STEP)}
    table.play(GM, NextStage(SetupStage.PITCH))
    assert needs(table) == {(ANN, Awaited.DREAM_VOTE), (BO, Awaited.DREAM_VOTE)}


def test_the_set_up_waits_for_nobody_while_the_table_plays_instead():
    table = Table(ANN, BO)
    table.play(CY, PitchDream("Steal the moon"))
    pitching = {(ANN, Awaited.PITCH), (BO, Awaited.PITCH)}
    assert needs(table) == pitching
    storm = table.add_challenge()
    assert needs(table) == {(ANN, Awaited.ACT), (BO, Awaited.ACT), (CY, Awaited.CHARACTER)}
    board = table.posts["board"].view
    assert not board.waiting and board.pitches
    table.play(GM, EndChallenge(storm))
    assert needs(table) == pitching, "nothing was played, so it was a false start"
    table.settle(table.roll())
    assert needs(table) == {(CY, Awaited.CHARACTER)}


def test_a_call_waits_until_it_is_rolled_or_play_moves_on(table, dice):
    for over in (table.roll, table.undo, lambda: table.play(GM, NewScene(table.state.scene))):
        dice.load(3, 3)
        table.play(GM, CallCheck(table.sheet().id))
        assert (ANN, Awaited.ROLL) in needs(table)
        over()
        assert (ANN, Awaited.ROLL) not in needs(table)


def test_a_call_lapses_with_its_challenge_or_its_character(table):
    storm = table.add_challenge()
    table.play(GM, CallCheck(table.sheet(ANN).id, challenge=storm))
    table.play(GM, CallCheck(table.sheet(BO).id))
    table.play(GM, EndChallenge(storm))
    assert needs(table) == {(BO, Awaited.ROLL)}
    removed = table.play(GM, Depart(table.sheet(BO).id))
    assert not needs(table) and "The GM takes" in heard(removed, BO)[0]


@pytest.mark.parametrize("pace", Pace)
def test_the_end_of_a_challenge_is_news_unless_the_table_is_live(pace):
    table = Table(ANN, BO, pace=pace)
    table.play(GM, QuickStart())
    ended = table.play(GM, EndChallenge(table.add_challenge()))
    assert len(heard(ended, BO)) == (0 if pace is Pace.LIVE else 1)


def test_a_check_passes_between_its_player_and_the_gm(table, dice):
    dice.load(1, 2, 8, 9)
    check = table.roll(challenge=table.add_challenge())
    assert needs(table) == {(ANN, Awaited.CHOOSE), (GM, Awaited.HINDER), (BO, Awaited.ACT)}
    table.play(ANN, AcceptCheck(*table.at(check)))
    assert (GM, table.now + 12 * 3600) in {(w.who, w.until) for w in RULES.waits(table.state)}
    table.play(GM, Hinder(*table.at(check), table.sheet().tags[0].id))
    assert needs(table) == {(ANN, Awaited.ANSWER_HINDER), (BO, Awaited.ACT)}


def test_a_hinder_that_settles_the_check_is_news(table, dice):
    dice.load(1, 2, 9, 9)
    table.give(belief=0)
    check = table.roll()
    hindered = table.play(GM, Hinder(*table.at(check), table.sheet().tags[0].id))
    assert heard(hindered, ANN) == [
        "The GM hindered **Juniper**'s check. It came to: **Critical Failure**."
    ]


@pytest.mark.parametrize("how", ["acts", "goes away", "has no Health for it"])
def test_a_round_turns_once_all_who_are_able_have_acted(table, dice, how):
    storm = table.add_challenge(ratings=(0, 9, 0))
    dice.load(1, 2, 1, 2)
    table.settle(table.roll(ANN, storm))
    assert needs(table) == {(BO, Awaited.ACT)}
    if how == "acts":
        table.settle(table.roll(BO, storm))
    elif how == "goes away":
        table.play(BO, SetAttendance(table.sheet(BO).id, False))
    else:
        table.give(BO, damage=Tracks(0, 5, 0))
    assert (ANN, 2) in {(wait.who, wait.what.step) for wait in RULES.waits(table.state)}


def test_everyone_hears_who_won_a_challenge_and_who_ended_the_campaign(table, dice):
    dice.load(1, 2)
    check = table.roll(challenge=table.add_challenge(ratings=(0, 1, 0)))
    table.play(ANN, AcceptCheck(*table.at(check)))
    table.now += 12 * 3600
    won = table.play(NOBODY, RULES.time_up)
    assert heard(won, BO) == heard(won, GM) == ["🏆 **Storm** is defeated, by **Juniper**."]
    assert heard(table.play(GM, EndCampaign()), BO) == [f"<@{GM}> ended the campaign."]


def test_vision_rewards_belief_and_gratitude_each_wait_for_their_people(table, dice):
    dice.load(1, 2, 9, 9)
    table.play(GM, RollVision())
    assert needs(table) == {(ANN, Awaited.VISION_TAG), (GM, Awaited.VISION_TAG)}
    table.play(ANN, WriteMilestones(table.sheet().id, ("Find the map",)))
    table.play(GM, Accomplish(table.state.map.milestones[0].id, ()))
    assert needs(table) == {(ANN, Awaited.REWARD)}
    for claims in (0, 1):
        table.play(ANN, RaiseStat(claims, Stat.MIND))
    table.play(GM, EndSession(1))
    assert needs(table) == {
        (GM, Awaited.CONFIRM_BELIEF),
        *((u, Awaited.MARK_BELIEF) for u in (ANN, BO)),
    }
    table.play(GM, ConfirmBelief(1))
    table.play(ANN, Thank(1, BO))
    assert needs(table) == {(BO, Awaited.THANKS), (GM, Awaited.THANKS)}


@pytest.mark.parametrize("pace", Pace)
@pytest.mark.parametrize("seed", range(3))
def test_a_challenge_always_waits_for_someone_who_can_move(seed, pace):
    table, chance, users = seated(seed)
    table.play(GM, QuickStart())
    table.state = table.state.but(settings=table.state.settings.but(pace=pace), undo=())
    for _ in range(80):
        if not table.state.challenges:
            break
        if chance.random() < 0.2:
            typed_move(table, chance, users)
        else:
            outcome = table.play(*listed_move(table, chance, users))
            assert all(notice(1, news.what).text for news in outcome.news)
        if chance.random() < 0.05 and not table.state.pause:
            table.play(NOBODY, RULES.pause)
        state, waited = table.state, {user for user, _ in needs(table)}
        assert all(next(legal_moves(state, user), None) for user in waited)
        rows = [
            row for key in state.challenges for row in table.posts[tracker_key(key)].view.contenders
        ]
        for one in (state.characters[row.id] for row in rows if not row.acted and not state.pause):
            accepted = any(c.accepted and c.character == one.id for c in state.checks.values())
            assert (GM if accepted else one.player) in waited


def test_only_a_checks_own_waits_go_to_its_private_thread(table, dice):
    """A mention there adds someone to the thread, so a session must not be taken for a check."""
    dice.load(8, 9)
    table.settle(key := table.roll(challenge=table.add_challenge()))
    hidden = table.state.checks[key].but(spot=Spot("77", private=True))
    table.state = table.state.but(checks={key: hidden}, session=table.state.session.but(number=key))
    table.play(GM, EndSession(key))
    in_thread = [wait for wait in RULES.waits(table.state) if wait.thread]
    assert [(wait.who, wait.what.need) for wait in in_thread] == [(GM, Awaited.COMPLICATE)]
