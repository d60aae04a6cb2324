import pytest

from engine.chaser.campaign.desk import WriteNotes
from engine.chaser.campaign.safety import Pause, Resume
from engine.chaser.campaign.seats import AddAlly, HandOver, SetAttendance, SetCoGm
from engine.chaser.campaign.sessions import EndSession
from engine.chaser.campaign.vision import RollVision, WriteVisionTag
from engine.chaser.characters.sheets import SetCondition
from engine.chaser.characters.votes import ProposeTag
from engine.chaser.rules import RULES
from engine.chaser.transfer.export import reader_of
from engine.game import Pace
from engine.refusal import Refusal
from engine.words import NOBODY
from tests.support.chaser import ANN, BO, CY, DEE, GM, STRANGER, Table
from tests.support.chaser_moves import legal_moves
from tests.support.exports import file_of, imported


@pytest.fixture
def table():
    table = Table(ANN, BO, pace=Pace.BY_POST)
    table.play(GM, WriteNotes("The butler"))
    table.play(GM, SetCoGm(DEE))
    return table


def wanted_of(table, user):
    return [wait.what for wait in RULES.waits(table.state) if wait.who == user]


def test_the_co_gm_has_the_gms_waits_and_moves(table, dice):
    def alike():
        assert wanted_of(table, DEE) == wanted_of(table, GM) != []
        assert list(legal_moves(table.state, DEE)) == list(legal_moves(table.state, GM))

    dice.load(9, 9, 9, 9)
    table.play(DEE, RollVision())
    alike()
    for seat in table.state.seats:
        table.play(DEE, WriteVisionTag(table.state.vision.id, seat.id, "Wary"))
    dice.load(1, 2)
    table.roll(challenge=table.add_challenge())
    alike()
    table.play(NOBODY, Pause())
    alike()
    table.play(DEE, Resume(table.state.pause.id))
    table.play(DEE, EndSession(1))
    alike()


def test_the_desk_is_shared_until_they_step_down(table):
    def sees():
        reader = reader_of(table.state, DEE, in_its_channel=True, for_all=False)
        return {RULES.view(table.state, user).table.desk.notes for user in (DEE, reader)}

    assert sees() == {"The butler"}
    table.play(DEE, SetCondition(table.sheet().id, belief=9))
    table.play(DEE, AddAlly("Mule", ("Slow", "Strong", "Grey"), (2, 6, 3)))
    table.play(DEE, SetCoGm())
    assert sees() == {""}
    assert DEE not in RULES.standing(table.state).players, "their ally went to the GM"
    assert not table.state.undo


@pytest.mark.parametrize(
    ("user", "move"),
    [(DEE, HandOver(DEE)), (DEE, SetCoGm(CY)), (ANN, SetCoGm()), (GM, SetCoGm(GM))],
)
def test_only_the_gm_gives_out_a_gms_seat(table, user, move):
    with pytest.raises(Refusal):
        table.play(user, move)


def test_a_co_gms_character_sits_out(table):
    table.play(GM, SetCoGm(ANN))
    for move in (SetAttendance(table.sheet().id, True), ProposeTag(table.sheet(BO).id, "Brave")):
        with pytest.raises(Refusal, match="GM"):
            table.play(ANN, move)
    table.play(GM, SetCoGm())
    assert table.sheet().present


@pytest.mark.parametrize(("leaver", "stayer"), [(GM, DEE), (DEE, GM)])
def test_when_one_erases_their_data_the_other_is_the_gm(table, leaver, stayer):
    table.play(leaver, RULES.leave)
    assert (table.state.gm, table.state.gms) == (stayer, (stayer,))


def test_handing_over_to_the_co_gm_leaves_one_gm(table):
    table.play(GM, HandOver(DEE))
    assert table.state.gms == (DEE,)


def test_an_import_seats_no_co_gm_and_gives_their_allies_to_its_gm(table):
    table.play(DEE, AddAlly("Mule", ("Slow", "Strong", "Patient"), (3, 3, 3)))
    new = imported(file_of(table, GM), STRANGER)
    assert RULES.standing(new.state).players == new.state.gms == (STRANGER,)
    assert [(one.name, one.player) for one in new.state.characters.values()] == [("Mule", STRANGER)]
    assert not RULES.view(new.state, DEE).table.desk.notes
    new.play(STRANGER, SetCoGm(DEE))
    assert RULES.view(new.state, DEE).table.desk.notes == "The butler"
