import pytest

from engine.chaser.campaign.dream_map import WriteMilestones
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.seats import Depart, SetAttendance
from engine.chaser.campaign.sessions import ConfirmBelief, EndSession
from engine.chaser.characters.sheets import WriteRelationships, WriteTags
from engine.chaser.characters.votes import (
    CastVote,
    ProposeTag,
    RerunVote,
    RetractVote,
    Veto,
    VoteShown,
    vote_key,
)
from engine.chaser.checks.rolling import UseBoon
from engine.chaser.model.character import TagKind
from engine.chaser.model.terms import Boon
from engine.chaser.model.vote import Bonus, Verdict, Via
from engine.chaser.rules import RULES
from engine.game import Pace
from engine.refusal import Refusal, Stale
from engine.words import NOBODY
from tests.support.chaser import ANN, BO, CY, DEE, GM, STRANGER, Table


@pytest.fixture
def table():
    return Table(ANN, BO, CY, DEE)


def propose(table, tag="Brave", remove=False, show=True):
    """Bo proposes a Tag for Ann."""
    table.play(BO, ProposeTag(table.sheet(ANN).id, tag, remove))
    vote = max(table.state.votes)
    if show:
        table.play(NOBODY, VoteShown(vote))
    return vote


def agree(table, vote, *voters):
    for voter in voters:
        table.play(voter, CastVote(vote, True, Via.REACTION))


def verdict(table, vote):
    return table.posts[vote_key(vote)].view.verdict


def test_the_last_yes_passes_it_at_once(table):
    vote = propose(table)
    agree(table, vote, CY)
    assert "Brave" not in table.tags()
    agree(table, vote, DEE)
    assert "Brave" in table.tags()


def test_a_tag_can_be_voted_off_in_any_letter_case(table):
    table.doubt()
    for tag in (table.tags()[0], table.tags()[-2], table.tags()[-1]):
        agree(table, propose(table, tag.upper(), remove=True), CY, DEE)
        assert tag not in table.tags()


@pytest.mark.parametrize(("delay", "ending"), [(9.9, Verdict.PASSED), (10.1, Verdict.TIMED_OUT)])
def test_a_yes_is_judged_by_when_it_arrived_even_if_the_clock_is_late(table, delay, ending):
    vote = propose(table, show=False)
    table.wait(3)
    table.play(NOBODY, VoteShown(vote))
    agree(table, vote, CY)
    table.now += delay
    agree(table, vote, DEE)
    assert verdict(table, vote) is ending


def test_showing_it_again_does_not_restart_the_clock(table):
    vote = propose(table)
    table.wait(6)
    table.play(NOBODY, VoteShown(vote))
    table.wait(4)
    assert verdict(table, vote) is Verdict.TIMED_OUT


@pytest.mark.parametrize(("voter", "ending"), [(CY, Verdict.REFUSED), (BO, Verdict.WITHDRAWN)])
def test_a_no_ends_it_at_once(table, voter, ending):
    vote = propose(table)
    agree(table, vote, CY)
    table.play(voter, CastVote(vote, False))
    assert verdict(table, vote) is ending


@pytest.mark.parametrize("outsider", [ANN, GM, STRANGER, NOBODY])
def test_nobody_else_counts(table, outsider):
    vote = propose(table)
    for yes in (True, False):
        with pytest.raises(Refusal):
            table.play(outsider, CastVote(vote, yes))


def test_a_yes_lasts_while_either_kind_of_reaction_does(table):
    vote = propose(table)
    table.play(CY, CastVote(vote, True, Via.REACTION))
    table.play(CY, CastVote(vote, True, Via.SUPER_REACTION))
    table.play(CY, RetractVote(vote, Via.REACTION))
    assert table.posts[vote_key(vote)].view.waiting == (DEE,)
    table.play(CY, RetractVote(vote, Via.SUPER_REACTION))
    agree(table, vote, DEE)
    assert verdict(table, vote) is None


def test_a_lone_voter_waits_the_full_time():
    table = Table(ANN, BO)
    vote = propose(table)
    table.wait(9.9)
    assert verdict(table, vote) is None
    table.wait(0.2)
    assert "Brave" in table.tags()


def test_the_absent_neither_vote_nor_are_voted_on(table):
    table.play(GM, SetAttendance(table.sheet(DEE).id, False))
    vote = propose(table)
    table.play(GM, SetAttendance(table.sheet(DEE).id, True))
    agree(table, vote, CY)
    assert verdict(table, vote) is Verdict.PASSED
    table.play(GM, SetAttendance(table.sheet(ANN).id, False))
    with pytest.raises(Refusal, match="away"):
        propose(table, "Kind")


def test_proposals_that_make_no_sense_are_refused(table):
    ann = table.sheet(ANN).id
    propose(table)
    for who, move, why in (
        (ANN, ProposeTag(ann, "Kind"), "not your own"),
        (GM, ProposeTag(ann, "Kind"), "no vote"),
        (STRANGER, ProposeTag(ann, "Kind"), "no seat"),
        (BO, ProposeTag(ann, table.tags()[0].lower()), "already has"),
        (BO, ProposeTag(ann, "Kind", True), "has no Tag"),
        (CY, ProposeTag(ann, "brave"), "already open"),
    ):
        with pytest.raises(Refusal, match=why):
            table.play(who, move)
    alone = Table(ANN)
    with pytest.raises(Refusal, match="one player"):
        alone.play(ANN, ProposeTag(alone.sheet().id, "Kind"))


def test_the_gm_can_veto_until_the_session_ends(table):
    before = table.tags()
    running, added, removed = (
        propose(table),
        propose(table, "Kind"),
        propose(table, before[0], True),
    )
    late = propose(table, "Loud")
    for vote in (added, removed, late):
        agree(table, vote, CY, DEE)
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, Veto(added))
    for vote in (running, added, removed):
        table.play(GM, Veto(vote))
        assert verdict(table, vote) is Verdict.VETOED
    assert set(table.tags()) == {*before, "Loud"}
    table.play(GM, EndSession(1))
    table.play(GM, ConfirmBelief(1))
    with pytest.raises(Stale, match="too late"):
        table.play(GM, Veto(late))


@pytest.mark.parametrize(
    ("settings", "ending"),
    [({}, Verdict.UNHEARD), ({"vote_seconds": 30}, None), ({"pace": Pace.BY_POST}, None)],
)
def test_only_a_short_vote_is_void_after_downtime(settings, ending):
    table = Table(ANN, BO, CY, DEE, **settings)
    vote = propose(table)
    table.listening_since = table.now + 2
    table.wait(5)
    agree(table, vote, CY)
    assert verdict(table, vote) is ending


def test_a_vote_that_never_reaches_the_channel_is_void():
    table = Table(ANN, BO)
    vote = propose(table, show=False)
    table.wait(120)
    assert verdict(table, vote) is Verdict.UNHEARD


def test_a_failed_vote_runs_again_once(table):
    vote = propose(table)
    table.wait(11)
    table.play(CY, RerunVote(vote))
    with pytest.raises(Stale):
        table.play(CY, RerunVote(vote))
    agree(table, max(table.state.votes), BO, DEE)
    assert "Brave" in table.tags()


def test_a_pause_or_a_departure_calls_it_off(table):
    for who, move in ((CY, Depart(table.sheet(CY).id)), (NOBODY, RULES.pause)):
        vote = propose(table)
        table.play(who, move)
        assert verdict(table, vote) is Verdict.CALLED_OFF


@pytest.mark.parametrize(("bonus", "belief"), [(Bonus.NONE, 4), (Bonus.BELIEF, 5)])
def test_only_the_first_vote_earns_the_bonus(bonus, belief):
    table = Table(ANN, BO, first_vote_bonus=bonus)
    propose(table)
    propose(table, "Kind")
    assert table.sheet(BO).belief == belief


def test_a_free_boon_is_free_once(dice):
    table = Table(ANN, BO, first_vote_bonus=Bonus.BOON)
    propose(table)
    for belief in (4, 2):
        dice.load(8, 9)
        table.play(BO, UseBoon(*table.at(table.roll(BO)), Boon.FAITH))
        assert table.sheet(BO).belief == belief


@pytest.mark.parametrize("bonds", [(), (("A twin", "Far away", False),)])
def test_a_veto_brings_back_no_tag_whose_relationship_has_moved_on(table, bonds):
    vote = propose(table, "Always one step ahead", remove=True)
    agree(table, vote, CY, DEE)
    table.play(GM, WriteRelationships(table.sheet().id, bonds))
    table.play(GM, Veto(vote))
    assert "Always one step ahead" not in table.tags()


def test_a_veto_brings_back_no_vision_tag_that_has_expired(table):
    table.play(GM, WriteTags(table.sheet().id, ("Wary",), TagKind.VISION))
    table.play(ANN, WriteMilestones(table.sheet().id, ("Set out",)))
    vote = propose(table, "Wary", remove=True)
    agree(table, vote, CY, DEE)
    table.play(GM, Accomplish(table.state.map.milestones[0].id))
    with pytest.raises(Stale, match="too late"):
        table.play(GM, Veto(vote))
    assert "Wary" not in table.tags()
