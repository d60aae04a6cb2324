import pytest

from engine.chaser.campaign.dream_map import (
    BackDream,
    DropMilestone,
    MoveMilestone,
    NameRole,
    NextStage,
    PitchDream,
    SetLength,
    WriteDream,
    WriteMilestones,
    board_view,
)
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.seats import Join, SetAttendance
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.events import MapChanged
from engine.chaser.rules import RULES
from engine.refusal import Refusal, Stale
from tests.support.chaser import ANN, BO, CY, GM, STRANGER, Table


@pytest.fixture
def table():
    table = Table()
    for player in (ANN, BO, CY):
        table.play(player, Join())
    return table


@pytest.fixture
def pitches(table):
    """The vote is open between three Dreams, two of them Ann's."""
    for player, dream in ((ANN, "Moon"), (ANN, "Sea"), (BO, "Sky")):
        table.play(player, PitchDream(dream))
    table.play(GM, NextStage(SetupStage.PITCH))
    return [pitch.id for pitch in table.state.map.pitches]


def write(table, player, *texts, by=None):
    return table.play(by or player, WriteMilestones(table.sheet(player).id, texts))


def road(table):
    return [one.text for one in table.state.map.milestones]


def test_the_most_votes_wins_once_all_have_voted(table, pitches):
    moon, sea, _ = pitches
    table.play(ANN, BackDream(moon))
    table.play(BO, BackDream(sea))
    assert not table.state.map.dream
    table.play(CY, BackDream(sea))
    assert (table.state.map.dream, table.state.map.stage) == ("Sea", SetupStage.ROLES)


def test_a_changed_vote_counts_once(table, pitches):
    moon, sea, sky = pitches
    for player, pitch in ((ANN, moon), (ANN, sky), (BO, moon), (CY, sea)):
        table.play(player, BackDream(pitch))
    assert [row.votes for row in board_view(table.state).pitches] == [1, 1, 1]


def test_the_gm_votes_only_to_break_a_tie_and_only_among_the_leaders(table, pitches):
    moon, sea, sky = pitches
    table.play(ANN, BackDream(moon))
    table.play(BO, BackDream(sky))
    with pytest.raises(Refusal, match="only to break a tie"):
        table.play(GM, BackDream(moon))
    table.play(GM, SetAttendance(table.sheet(CY).id, False))
    with pytest.raises(Refusal, match="only to break a tie"):
        table.play(GM, BackDream(sea))
    table.play(GM, BackDream(sky))
    assert table.state.map.dream == "Sky"


def test_who_voted_for_what_is_secret(table, pitches):
    before = table.state
    views = []
    for pitch in pitches:
        table.state = before
        table.play(ANN, BackDream(pitch))
        views.append((board_view(table.state), RULES.view(table.state, BO)))
    assert views[0] == views[1] == views[2]


def test_the_gm_can_close_the_vote_early_but_not_when_it_is_level(table, pitches):
    with pytest.raises(Refusal, match="level"):
        table.play(GM, NextStage(SetupStage.VOTE))
    table.play(CY, BackDream(pitches[1]))
    table.play(GM, NextStage(SetupStage.VOTE))
    assert table.state.map.dream == "Sea"


def test_only_players_pitch_each_dream_once_and_only_before_the_vote(table):
    table.play(ANN, PitchDream("Moon"))
    for who, dream, why in (
        (GM, "Sun", "you are the GM"),
        (BO, " MOON ", "already been pitched"),
        (BO, "x" * 301, "300 characters"),
    ):
        with pytest.raises(Refusal, match=why):
            table.play(who, PitchDream(dream))
    table.play(GM, NextStage(SetupStage.PITCH))
    assert table.state.map.dream == "Moon", "a lone pitch needs no vote"
    with pytest.raises(Stale):
        table.play(BO, PitchDream("Sun"))


def test_roles_and_milestones_move_on_when_the_last_is_in(table):
    table.play(GM, WriteDream("Moon"))
    for player in (ANN, BO, CY):
        assert player in RULES.standing(table.state).waiting_for
        assert table.state.map.stage is SetupStage.ROLES
        table.play(player, NameRole("Old poet"))
    for player in (ANN, BO, CY):
        assert table.state.map.stage is SetupStage.MILESTONES
        write(table, player, f"Goal {player}")
    assert table.state.map.stage is SetupStage.ORDER


def test_a_step_that_everyone_has_done_already_is_passed_over():
    table = Table(ANN, BO)  # Quick start gave them Roles
    table.play(GM, WriteDream("Moon"))
    assert table.state.map.stage is SetupStage.MILESTONES


def test_the_gm_may_skip_every_step_but_a_second_press_skips_nothing(table):
    for stage in (SetupStage.PITCH, SetupStage.ROLES, SetupStage.MILESTONES, SetupStage.CHARACTERS):
        table.play(GM, NextStage(stage))
        with pytest.raises(Stale):
            table.play(GM, NextStage(stage))
    assert table.state.map.stage is SetupStage.PLAY


def test_a_player_has_one_to_three_milestones_and_the_gm_can_add_more_later():
    table = Table(ANN)
    for texts in ((), ("A", "B", "C", "D")):
        with pytest.raises(Refusal, match="from 1 to 3"):
            write(table, ANN, *texts)
    write(table, ANN, "A", "B", "C")
    table.play(GM, Accomplish(table.state.map.milestones[0].id))
    with pytest.raises(Refusal, match="from 1 to 2"):
        write(table, ANN, "B", "C", "D")
    write(table, ANN, "B", "C", "D", by=GM)
    assert road(table) == ["A", "B", "C", "D"]


def test_clearing_a_milestone_leaves_the_rest_where_the_table_put_them(table):
    write(table, ANN, "A1", "A2")
    write(table, BO, "B1")
    table.play(CY, MoveMilestone(table.state.map.milestones[-1].id, 1))
    write(table, ANN, "A2")
    assert road(table) == ["B1", "A2"]


def test_anyone_at_the_table_reorders_and_each_keeps_its_owner(table):
    write(table, ANN, "A1", "A2")
    write(table, BO, "B1")
    last = table.state.map.milestones[-1]
    table.play(CY, MoveMilestone(last.id, 0))
    assert table.state.map.milestones[0] == last
    write(table, ANN, "A1, reworded", "A2")
    assert road(table) == ["B1", "A1, reworded", "A2"]
    for who, place in ((STRANGER, 1), (ANN, 3)):
        with pytest.raises(Refusal):
            table.play(who, MoveMilestone(last.id, place))


def test_in_play_a_change_to_the_map_is_announced():
    table = Table(ANN)
    assert not write(table, ANN, "A", "B").posts
    table.play(GM, QuickStart())
    first, second = (one.id for one in table.state.map.milestones)
    for who, move in (
        (ANN, MoveMilestone(second, 0)),
        (GM, DropMilestone(first)),
        (ANN, WriteMilestones(table.sheet().id, ("C",))),
    ):
        (post,) = table.play(who, move).posts
        assert post.view.event == MapChanged(who)
    assert road(table) == ["C"]


def test_the_rest_of_the_board_is_the_gms(table):
    write(table, ANN, "A")
    for move in (
        SetLength(2),
        WriteDream("Mine"),
        NextStage(SetupStage.PITCH),
        DropMilestone(table.state.map.milestones[0].id),
        WriteMilestones(table.sheet(ANN).id, ("Theirs",)),
    ):
        with pytest.raises(Refusal, match="Only"):
            table.play(BO, move)
    with pytest.raises(Refusal, match="1 to 3"):
        table.play(GM, SetLength(4))


def test_pitching_joins_and_only_its_author_rewords_or_withdraws_a_pitch():
    table = Table()
    for player, dream in ((ANN, "Moon"), (BO, "Mars"), (ANN, "Sea")):
        table.play(player, PitchDream(dream))
    moon, mars, sea = (one.id for one in table.state.map.pitches)
    table.play(ANN, PitchDream("", ((moon, "The moon"), (mars, ""), (sea, ""))))
    assert [one.text for one in table.state.map.pitches] == ["The moon", "Mars"]
    assert [seat.player for seat in table.state.seats] == [ANN, BO]
    with pytest.raises(Refusal, match="already been pitched"):
        table.play(ANN, PitchDream("", ((moon, "mars"),)))


@pytest.mark.parametrize(
    ("typed", "road"),
    [(("", "B2"), ["X", "B2"]), (("A2", ""), ["A2", "X"]), (("B", ""), ["X", "B"])],
)
def test_a_milestone_keeps_its_place_when_another_is_emptied(typed, road):
    table = Table(ANN, BO)
    for player, texts in ((ANN, ("A",)), (BO, ("X",)), (ANN, ("A", "B")), (ANN, typed)):
        table.play(player, WriteMilestones(table.sheet(player).id, texts))
    assert [one.text for one in table.state.map.milestones] == road
