import pytest

from engine.chaser.campaign.dream_map import WriteMilestones
from engine.chaser.campaign.epilogues import WriteEpilogue
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.scenes import Narrate, NewScene
from engine.chaser.campaign.seats import SetAttendance
from engine.chaser.campaign.sessions import (
    AchieveDream,
    BeginSession,
    CloseSession,
    ConfirmBelief,
    Deed,
    EndCampaign,
    EndSession,
    KeepPlaying,
    MarkDeed,
    Thank,
)
from engine.chaser.model.events import CampaignEnded
from engine.chaser.model.session import Phase
from engine.chaser.model.session_flow import RecapView
from engine.chaser.model.terms import Boon, Tracks
from engine.refusal import Refusal, Stale
from tests.support.chaser import ANN, BO, CY, GM, STRANGER, Table


@pytest.fixture
def table():
    return Table(ANN, BO, CY)


def end(table, *deeds):
    """End the session with these marked for Ann, and give everyone's Belief."""
    number = table.state.session.number
    table.play(GM, EndSession(number))
    for deed in deeds:
        table.play(GM, MarkDeed(number, table.sheet().id, deed, True))
    table.play(GM, ConfirmBelief(number))
    return [seat.belief for seat in table.state.seats]


def reach_a_milestone(table):
    table.play(ANN, WriteMilestones(table.sheet().id, ("Sail",)))
    table.play(GM, Accomplish(table.state.map.milestones[0].id))


@pytest.mark.parametrize(
    ("before", "deeds", "after"),
    [
        (4, (), 4),
        (4, (Deed.LIVED_UP,), 5),
        (4, (Deed.SANK,), 3),
        (4, (Deed.LIVED_UP, Deed.MILESTONE), 6),
        (4, (Deed.SANK, Deed.DEFEATED), 2),
        (4, (Deed.MILESTONE, Deed.SANK), 5),
        (9, (Deed.MILESTONE,), 10),
        (1, (Deed.DEFEATED,), 0),
        (10, (Deed.MILESTONE, Deed.SANK), 10),
    ],
)
def test_belief_moves_by_the_greatest_gain_and_the_greatest_loss(table, before, deeds, after):
    table.give(belief=before)
    assert end(table, *deeds)[0] == after


def test_a_milestone_and_a_defeat_are_filled_in_from_play(table, dice):
    reach_a_milestone(table)
    table.give(BO, damage=Tracks(0, 4, 0))
    dice.load(9, 8)
    table.settle(table.roll(BO, table.add_challenge()))
    assert end(table) == [6, 2, 4]


def test_nothing_is_paid_twice(table):
    reach_a_milestone(table)
    table.dream()
    table.play(GM, AchieveDream())
    assert end(table) == [9, 9, 9]
    with pytest.raises(Stale):
        table.play(GM, ConfirmBelief(1))
    table.play(GM, NewScene(table.state.scene))
    assert end(table) == [9, 9, 9]


def test_the_dream_pays_everyone_even_if_away(table):
    table.play(CY, SetAttendance(table.sheet(CY).id, False))
    table.dream()
    table.play(GM, AchieveDream())
    assert end(table, Deed.DEFEATED) == [7, 9, 9]


def test_someone_who_left_early_still_gains_for_their_milestone(table):
    reach_a_milestone(table)
    table.play(ANN, SetAttendance(table.sheet().id, False))
    assert end(table) == [6, 4, 4]


def test_players_mark_only_their_own_conduct(table):
    table.play(GM, EndSession(1))
    key = table.sheet().id
    table.play(ANN, MarkDeed(1, key, Deed.LIVED_UP, True))
    for who, deed in ((BO, Deed.SANK), (ANN, Deed.MILESTONE), (ANN, Deed.DEFEATED)):
        with pytest.raises(Refusal, match="Only"):
            table.play(who, MarkDeed(1, key, deed, True))
    assert table.sheet().belief == 4, "not until it is confirmed"


def test_ending_settles_open_checks_and_stops_play_until_the_gm_goes_back(table, dice):
    dice.load(1, 9)
    check = table.roll()
    table.play(GM, EndSession(1))
    assert not table.is_open(check)
    with pytest.raises(Refusal, match="session is ending"):
        table.roll()
    table.play(GM, KeepPlaying(1))
    assert table.roll()


def test_the_zone_lasts_a_scene_and_the_one_a_session(table):
    for player, boon in ((ANN, Boon.ZONE), (BO, Boon.ONE)):
        table.give(player, belief=10)
        table.play(player, Narrate(table.sheet(player).id, boon))
    table.play(GM, NewScene(table.state.scene))
    assert (table.sheet().narrating, table.sheet(BO).narrating) == (None, Boon.ONE)
    end(table)
    assert table.sheet(BO).narrating is None


def test_everyone_thanks_someone_else_once_and_not_whoever_was_just_thanked(table):
    end(table)
    table.play(ANN, Thank(1, BO))
    for giver, receiver, why in (
        (CY, BO, "just thanked"),
        (CY, CY, "someone else who played"),
        (CY, STRANGER, "someone else who played"),
        (STRANGER, ANN, "those who played"),
        (ANN, CY, "already thanked"),
    ):
        with pytest.raises(Refusal, match=why):
            table.play(giver, Thank(1, receiver))
    table.play(BO, Thank(1, GM))
    table.play(CY, Thank(1, BO))
    assert table.state.session.phase is Phase.GRATITUDE, "the GM thanks someone too"
    table.play(GM, Thank(1, ANN))
    assert table.state.session.phase is Phase.OVER


def test_the_person_just_thanked_will_do_if_nobody_else_is_left():
    table = Table(ANN, BO)
    end(table)
    table.play(ANN, Thank(1, BO))
    table.play(ANN, SetAttendance(table.sheet().id, False))
    table.play(GM, Thank(1, BO))
    assert table.state.session.thanks[-1].receiver == BO


@pytest.mark.parametrize("by_rolling", [False, True])
def test_the_next_session_opens_with_the_recap(table, by_rolling):
    reach_a_milestone(table)
    end(table)
    table.play(GM, CloseSession(1))
    table.roll() if by_rolling else table.play(GM, BeginSession(2))
    (recap,) = [post.view for post in table.posts.values() if isinstance(post.view, RecapView)]
    assert (recap.last.accomplished, table.state.session.number) == (("Sail",), 2)


def test_epilogues_come_only_after_the_dream_which_is_achieved_once(table):
    with pytest.raises(Refusal, match="once the Dream is achieved"):
        table.play(ANN, WriteEpilogue("Happily"))
    table.dream()
    table.play(GM, AchieveDream())
    assert table.play(ANN, WriteEpilogue("Happily")).events[0].name == table.sheet().name
    with pytest.raises(Stale):
        table.play(GM, AchieveDream())


@pytest.mark.parametrize(
    "move",
    [EndSession(1), KeepPlaying(1), ConfirmBelief(1), CloseSession(1), BeginSession(2),
     AchieveDream(), EndCampaign()],
)  # fmt: skip
def test_only_the_gm_begins_and_ends_things(table, move):
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, move)


def test_an_admin_can_end_the_campaign_which_shows_the_seed_and_is_final(table):
    (ended,) = table.play(STRANGER, EndCampaign(), admin=True).events
    assert isinstance(ended, CampaignEnded)
    assert ended.seed == table.seed.secret
    with pytest.raises(Refusal, match="has ended"):
        table.roll()
