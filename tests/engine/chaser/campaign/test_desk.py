import pytest

from engine.chaser.campaign.desk import (
    DiscardChallenge,
    PrepareChallenge,
    RevealChallenge,
    WriteNotes,
    WritePrep,
    spotlight,
)
from engine.chaser.campaign.seats import SetAttendance, SetCoGm
from engine.chaser.campaign.striking import texts_in
from engine.chaser.challenges.editing import AddChallenge
from engine.chaser.challenges.ready_made import READY_MADE
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.model.state import Pace
from engine.chaser.model.terms import Tracks
from engine.chaser.rules import RULES
from engine.refusal import Refusal
from tests.support.chaser import ANN, BO, GM, Table

SECRETS = (
    WriteNotes("The butler"),
    WritePrep(("a", "b", "c", "d", "e")),
    PrepareChallenge("The butler", ("Polite",), (3, 0, 4)),
)


@pytest.mark.parametrize("move", SECRETS)
def test_the_desk_is_the_gms_and_nobody_else_can_tell_it_changed(move):
    table = Table(ANN)
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, move)
    views = [RULES.view(table.state, viewer) for viewer in (ANN, GM)]
    posts = dict(table.posts)
    assert not table.play(GM, move).events
    assert (RULES.view(table.state, ANN), table.posts) == (views[0], posts)
    assert RULES.view(table.state, GM) != views[1]


def test_a_prepared_challenge_is_revealed_as_a_copy():
    table = Table(ANN)
    table.play(GM, SECRETS[2])
    (prepared,) = table.state.desk.prepared
    for move in (RevealChallenge(prepared.id), DiscardChallenge(prepared.id)):
        with pytest.raises(Refusal, match="Only the GM"):
            table.play(ANN, move)
    table.play(GM, RevealChallenge(prepared.id))
    assert [one.ratings for one in table.state.challenges.values()] == [Tracks(3, 0, 4)]
    assert table.state.desk.prepared == (prepared,)


def test_only_the_challenge_being_edited_is_ever_replaced():
    table = Table(ANN)
    for name in ("Storm", "Wolf"):
        table.play(GM, PrepareChallenge(name, (), (1, 0, 0)))
    storm, wolf = (one.id for one in table.state.desk.prepared)
    for instead_of in (0, wolf):
        with pytest.raises(Refusal, match="already"):
            table.play(GM, PrepareChallenge("storm", (), (2, 0, 0), instead_of))
    table.play(GM, PrepareChallenge("storm", (), (3, 0, 0), storm))
    assert [one.name for one in table.state.desk.prepared] == ["Wolf", "storm"]


def test_the_dozen_ready_made_challenges_are_all_legal():
    table = Table(ANN)
    for one in READY_MADE:
        table.play(GM, AddChallenge(*one.worded()))
    assert [len(one.tags) for one in table.state.challenges.values()] == [3] * 12


def quiet(table):
    return {seat.player: minutes for seat, minutes in spotlight(table.state, table.now)}


def test_the_spotlight_names_who_has_done_nothing_for_five_or_ten_minutes():
    table = Table(ANN, BO)
    table.wait(3600)  # setting up doesn't count
    table.play(GM, QuickStart())
    table.wait(299)
    assert quiet(table) == {}
    table.wait(1)
    assert quiet(table) == {ANN: 5, BO: 5}
    table.roll(ANN)
    table.wait(300)
    assert quiet(table) == {BO: 10, ANN: 5}
    for present in (False, True):
        table.play(GM, SetAttendance(table.sheet(BO).id, present))
        assert quiet(table) == {ANN: 5}


def test_play_by_post_has_no_spotlight():
    table = Table(ANN, pace=Pace.BY_POST)
    table.play(GM, QuickStart())
    table.wait(3600)
    assert quiet(table) == {}


def test_what_a_co_gms_edit_leaves_alone_keeps_its_author():
    """Or erasing the GM's data would leave those words behind."""
    table = Table(ANN)
    table.play(GM, SetCoGm(BO))
    table.play(GM, WritePrep(("Dusk", "", "", "", "")))
    table.play(GM, PrepareChallenge("Butler", ("Polite",), (3, 0, 4)))
    (butler,) = table.state.desk.prepared
    table.play(BO, WritePrep(("Dusk", "Rain", "", "", "")))
    table.play(BO, PrepareChallenge("Butler", ("Polite", "Armed"), (3, 0, 4), butler.id))
    authors = {str(text): text.by for text in texts_in(table.state.desk) if text}
    assert authors == {"Dusk": GM, "Rain": BO, "Butler": GM, "Polite": GM, "Armed": BO}
