import pytest

from engine.chaser.campaign.desk import WriteNotes
from engine.chaser.campaign.dream_map import WriteMilestones
from engine.chaser.campaign.seats import AddAlly, Depart, HandOver, Join, SetAttendance, Vanish
from engine.chaser.campaign.settings import Configure
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.model.terms import MAX_PLAYERS, Tracks
from engine.chaser.rules import RULES
from engine.refusal import Refusal, Stale
from tests.support.chaser import ANN, BO, CY, GM, STRANGER, Table

MULE = "Mule", ("Slow", "Strong", "Grey"), (2, 9, 9)


@pytest.fixture
def table():
    return Table(ANN, BO)


def test_one_seat_each_and_ten_at_most(table):
    with pytest.raises(Stale):
        table.play(ANN, Join())
    for player in range(CY, ANN + MAX_PLAYERS):
        table.play(player, Join())
    with pytest.raises(Refusal, match="10 players"):
        table.play(STRANGER, Join())


def test_only_a_late_joiner_is_announced(table):
    assert not table.play(CY, Join()).posts
    table.play(GM, QuickStart())
    table.play(GM, Configure("door", "open"))
    assert table.play(STRANGER, Join()).posts


def test_attendance_and_leaving_are_for_the_player_or_the_gm(table):
    key = table.sheet().id
    for move in (SetAttendance(key, False), Depart(key)):
        with pytest.raises(Refusal, match="Only"):
            table.play(BO, move)
    table.play(GM, SetAttendance(key, False))
    assert table.state.present == (table.sheet(BO),)


def test_leaving_settles_an_open_check_and_the_milestones_stay(table, dice):
    table.play(ANN, WriteMilestones(table.sheet().id, ("Sail",)))
    dice.load(1, 9)
    check = table.roll(ANN, table.add_challenge())
    table.play(ANN, Depart(table.sheet().id))
    assert not table.is_open(check)
    assert ANN not in RULES.standing(table.state).players
    assert table.state.map.ahead == "Sail"


def test_an_ally_is_a_name_three_tags_and_health_with_no_belief_or_milestones(table):
    for move, why in (
        (AddAlly("Mule", ("Slow",), (5, 5, 5)), "exactly 3 Tags"),
        (AddAlly("Mule", MULE[1], (0, 5, 5)), "from 1 to 10"),
        (AddAlly("juniper", *MULE[1:]), "already a character"),
    ):
        with pytest.raises(Refusal, match=why):
            table.play(ANN, move)
    ally = table.play(ANN, AddAlly(*MULE)).events[0].character
    assert (ally.player, ally.health, ally.belief) == (ANN, Tracks(2, 9, 9), 0)
    with pytest.raises(Refusal, match="owns no Milestones"):
        table.play(ANN, WriteMilestones(ally.id, ("Rest",)))


def test_only_the_gm_seats_a_guest(table):
    for who, guest in ((ANN, STRANGER), (STRANGER, 0)):
        with pytest.raises(Refusal):
            table.play(who, AddAlly(*MULE, guest))
    table.play(GM, AddAlly(*MULE, STRANGER))
    assert STRANGER in table.state.everyone
    assert STRANGER not in RULES.standing(table.state).players  # until their first move


def test_a_new_gm_gets_the_desk_and_their_character_sits_out_meanwhile(table):
    table.play(GM, WriteNotes("The butler"))
    ally = table.play(GM, AddAlly(*MULE)).events[0].character
    table.play(GM, HandOver(ANN))
    assert RULES.view(table.state, ANN).table.desk.notes == "The butler"
    assert not RULES.view(table.state, GM).table.desk.notes
    assert not table.sheet().present
    assert table.state.characters[ally.id].player == ANN
    table.play(ANN, HandOver(GM))
    assert table.sheet().present


def test_only_an_admin_can_take_the_seat_from_a_gm(table):
    with pytest.raises(Refusal, match="manages this server"):
        table.play(ANN, HandOver(ANN))
    table.play(STRANGER, HandOver(ANN), admin=True)
    assert table.state.gm == ANN


def test_an_empty_seat_goes_to_a_player_who_takes_it_without_the_old_secrets(table):
    table.play(GM, WriteNotes("The butler"))
    table.play(GM, Vanish())
    for who, to in ((STRANGER, STRANGER), (ANN, BO)):
        with pytest.raises(Refusal):
            table.play(who, HandOver(to))
    table.play(ANN, HandOver(ANN))
    assert (table.state.gm, table.state.desk.notes) == (ANN, "")


def test_a_campaign_that_everyone_has_left_ends(table):
    for person in (GM, ANN, BO):
        assert not table.state.finished
        table.play(person, Vanish())
    assert table.state.finished
