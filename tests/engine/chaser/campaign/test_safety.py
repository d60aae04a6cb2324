import pytest

from engine.chaser.campaign.safety import AddLimits, LiftLimit, Resume, pause_key
from engine.chaser.campaign.seats import Vanish
from engine.chaser.campaign.sessions import EndCampaign
from engine.chaser.campaign.vision import RollVision
from engine.chaser.characters.sheets import SetCondition
from engine.chaser.characters.votes import CastVote, ProposeTag, VoteShown
from engine.chaser.checks.rolling import AcceptCheck
from engine.chaser.model.terms import MAX_LIMITS
from engine.chaser.rules import RULES
from engine.chaser.taking_back import Undo
from engine.game import Pace
from engine.refusal import Refusal, Stale
from engine.words import NOBODY
from tests.support.chaser import ANN, BO, CY, GM, Table
from tests.support.chaser_moves import legal_moves

HOUR = 3600


@pytest.fixture
def table():
    return Table(ANN, BO, CY, pace=Pace.BY_POST)


def pause(table):
    table.play(NOBODY, RULES.pause)
    return Resume(table.state.pause.id)


def limits(table):
    return [(one.text, one.veil) for one in table.state.limits]


def test_the_grace_stands_still_and_then_runs_what_was_left(table, dice):
    dice.load(1, 2)
    check = table.roll(challenge=table.add_challenge())
    table.play(ANN, AcceptCheck(*table.at(check)))
    table.wait(11 * HOUR)
    resume = pause(table)
    table.wait(100 * HOUR)
    table.play(GM, resume)
    table.wait(HOUR - 1)
    assert table.is_open(check)
    table.wait(1)
    assert not table.is_open(check)


def test_a_long_vote_keeps_its_ballots_and_is_decided_only_after_the_pause(table):
    table.play(BO, ProposeTag(table.sheet(ANN).id, "Bold"))
    (vote,) = table.state.votes
    table.play(NOBODY, VoteShown(vote))
    resume = pause(table)
    table.wait(100 * HOUR)
    table.play(CY, CastVote(vote, True))
    assert "Bold" not in table.tags()
    table.play(GM, resume)
    assert "Bold" in table.tags()


def test_nothing_is_rolled_or_settled_but_the_gm_can_still_change_things(table, dice):
    dice.load(1, 9)
    check = table.roll()
    moves = [(user, move) for user in (ANN, GM) for move in legal_moves(table.state, user)]
    resume = pause(table)
    held = [(u, m) for u, m in moves if type(m).__module__.endswith("rolling")]
    assert (ANN, AcceptCheck(*table.at(check))) in held
    for user, move in [*held, (GM, RollVision()), (BO, ProposeTag(table.sheet().id, "Bold"))]:
        with pytest.raises(Stale, match="paused"):
            table.play(user, move)
    table.play(GM, SetCondition(table.sheet().id, belief=9))
    assert list(legal_moves(table.state, GM)) == [resume]
    assert RULES.standing(table.state).waiting_for == (GM,)


def test_only_the_gm_resumes_unless_there_is_none_and_an_old_button_ends_no_new_pause(table):
    old = pause(table)
    with pytest.raises(Refusal, match="The GM resumes"):
        table.play(ANN, old)
    table.play(GM, old)
    new = pause(table)
    with pytest.raises(Stale):
        table.play(GM, old)
    table.play(GM, Vanish())
    table.play(ANN, new)
    assert table.posts[pause_key(new.pause)].view.over


def test_ending_the_campaign_ends_its_pause(table):
    resume = pause(table)
    table.play(GM, EndCampaign())
    assert table.posts[pause_key(resume.pause)].view.over
    assert RULES.standing(table.state).waiting_for == ()


def test_an_undo_reaches_past_a_pause_and_a_limit_and_keeps_both(table):
    table.add_challenge()
    step = table.state.undo[-1].id
    pause(table)
    table.play(NOBODY, AddLimits(("Spiders",)))
    table.play(GM, Undo(step))
    assert table.state.pause and limits(table) and not table.state.challenges


def test_a_veil_can_become_a_line_but_never_the_reverse(table):
    table.play(NOBODY, AddLimits(("Spiders",), ("Surgery",)))
    table.play(NOBODY, AddLimits(("surgery",), ("spiders",)))
    assert limits(table) == [("Spiders", False), ("surgery", False)]
    assert not table.play(NOBODY, AddLimits(("SPIDERS",))).events


def test_no_limit_is_signed_and_only_the_gm_lifts_one(table):
    with pytest.raises(Refusal):
        table.play(ANN, AddLimits(("Spiders",)))
    table.play(NOBODY, AddLimits(("Spiders",)))
    lift = LiftLimit(table.state.limits[0].id)
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, lift)
    assert {news.who for news in table.play(GM, lift).news} == {GM, ANN, BO, CY}
    assert not limits(table)


@pytest.mark.parametrize("lines", [(), ("x" * 61,), tuple(map(str, range(MAX_LIMITS + 1)))])
def test_what_does_not_fit_is_refused(table, lines):
    with pytest.raises(Refusal):
        table.play(NOBODY, AddLimits(lines))
