import pytest

from engine.chaser.campaign.desk import DiscardChallenge, PrepareChallenge, WriteNotes
from engine.chaser.campaign.seats import Depart
from engine.chaser.campaign.sessions import CloseSession, ConfirmBelief, EndSession
from engine.chaser.campaign.settings import Configure
from engine.chaser.campaign.undo import TakenBack
from engine.chaser.challenges.tracker import tracker_key
from engine.chaser.characters.sheets import SetCondition
from engine.chaser.characters.votes import ProposeTag, Veto, VoteShown, vote_key
from engine.chaser.checks.rolling import AcceptCheck
from engine.chaser.model.events import CheckSettled
from engine.chaser.model.vote import Bonus, Verdict
from engine.chaser.rules import RULES
from engine.chaser.taking_back import Undo, last_step
from engine.game import Pace
from engine.refusal import Refusal, Stale
from engine.words import NOBODY
from tests.support.chaser import ANN, BO, GM, Table


@pytest.fixture
def table():
    return Table(ANN, BO)


def test_undo_never_replays_the_same_dice(table):
    for _ in range(5):
        check = table.roll()
        table.undo()
        assert table.shown(check) == TakenBack("RollCheck")
    assert [draw.counter for draw in table.draws] == [0, 1, 2, 3, 4]


def test_undoing_the_final_blow_reopens_the_check_and_the_challenge(table, dice):
    storm = table.add_challenge(ratings=(0, 2, 0))
    dice.load(1, 2)
    check = table.roll(challenge=storm)
    table.play(ANN, AcceptCheck(*table.at(check)))
    table.wait(10)
    assert not table.state.challenges
    (undone,) = table.undo().events
    table.wait(60)
    assert table.is_open(check)
    assert not table.posts[tracker_key(storm)].view.over
    assert [e.step for e in table.events if isinstance(e, CheckSettled)] == [undone.undid]


def test_undoing_something_else_does_not_forget_an_accept(table, dice):
    storm = table.add_challenge()
    dice.load(1, 2)
    check = table.roll(challenge=storm)
    table.play(ANN, AcceptCheck(*table.at(check)))
    table.add_challenge("Wolf")
    table.undo()
    table.wait(10)
    assert not table.is_open(check)


def test_undoing_the_move_that_opened_a_session_takes_its_recap_back(table):
    for move in (EndSession, ConfirmBelief, CloseSession):
        table.play(GM, move(1))
    table.roll()
    table.undo()
    recaps = [post.view for key, post in table.posts.items() if key.startswith("recap:")]
    assert (table.state.session.number, recaps) == (1, [TakenBack("RollCheck")])


def test_it_says_what_it_took_back(table):
    table.play(GM, SetCondition(table.sheet().id, belief=9))
    (undone,) = table.undo().events
    assert (undone.move, undone.by) == ("SetCondition", GM)
    assert [(c.subject, c.before, c.after) for c in undone.changes] == [("Belief", 9, 4)]


def test_only_the_gm_undoes_and_only_once_a_press(table):
    table.add_challenge()
    table.add_challenge("Wolf")
    move = Undo(last_step(table.state).id)
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, move)
    table.play(GM, move)
    with pytest.raises(Stale):
        table.play(GM, move)
    table.undo()
    with pytest.raises(Refusal, match="nothing more"):
        table.play(GM, move)


def test_the_desk_is_left_alone(table):
    table.add_challenge()
    table.play(GM, WriteNotes("The storm is a door"))
    table.undo()
    assert not table.state.challenges
    assert table.state.desk.notes == "The storm is a door"


def test_a_veto_and_a_passed_vote_can_be_undone(table):
    table.play(BO, ProposeTag(table.sheet().id, "Brave"))
    (vote,) = table.state.votes
    table.play(NOBODY, VoteShown(vote))
    table.wait(10)
    table.play(GM, Veto(vote))
    table.undo()
    assert "Brave" in table.tags()
    assert table.posts[vote_key(vote)].view.verdict is Verdict.PASSED
    table.undo()
    assert "Brave" not in table.tags()
    assert table.posts[vote_key(vote)].view == TakenBack("CastVote")


def test_undo_cannot_bring_back_someone_who_erased_their_data(table):
    table.roll(BO)
    table.play(BO, RULES.leave)
    assert not table.state.undo
    assert BO not in RULES.standing(table.state).players


@pytest.mark.parametrize(
    ("setting", "text", "value"),
    [
        ("pace", "by post", Pace.BY_POST),
        ("one_shot", "true", True),
        ("vote_seconds", "45", 45),
        ("first_vote_bonus", "boon", Bonus.BOON),
    ],
)
def test_a_setting_changes_and_can_be_undone(table, setting, text, value):
    before = table.state.settings
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, Configure(setting, text))
    table.play(GM, Configure(setting, text))
    assert table.state.settings == before.but(**{setting: value})
    table.undo()
    assert table.state.settings == before


@pytest.mark.parametrize(
    "move",
    [Configure("pace", "fast"), Configure("vote_seconds", "9"), Configure("luck", "true")],
)
def test_bad_settings_are_refused(table, move):
    with pytest.raises(Refusal):
        table.play(GM, move)


@pytest.mark.parametrize("by", [BO, GM])
def test_undo_never_seats_someone_who_left(table, by):
    table.add_challenge()
    table.play(by, Depart(table.sheet(BO).id))
    assert not RULES.view(table.state, GM).can_undo


def test_nor_from_a_step_that_the_first_release_kept(table):
    table.add_challenge()
    table.state = table.state.but(undo=(table.state.undo[-1].but(move="Depart"),))
    with pytest.raises(Refusal, match="someone leaving"):
        table.undo()


def test_the_gm_learns_of_a_later_move_that_stays(table):
    def later():
        return last_step(table.state).later

    table.play(GM, PrepareChallenge("Wolf", (), (1, 0, 0)))
    table.add_challenge()
    assert later() == ""
    table.play(GM, DiscardChallenge(table.state.desk.prepared[0].id))
    assert later() == "DiscardChallenge"
    table.play(BO, ProposeTag(table.sheet().id, "Brave"))
    table.play(GM, Veto(*table.state.votes))
    table.add_challenge("Bear")
    assert later() == ""
    table.undo()
    assert later() == "Veto"
