"""GMs who take turns."""

import pytest

from engine.chaser.campaign.desk import WriteNotes
from engine.chaser.campaign.dream_map import WriteMilestones
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import HandOver, Join, PassSeat, SetCoGm, Vanish
from engine.chaser.campaign.sessions import AchieveDream
from engine.chaser.characters.quick_start import FillIn
from engine.chaser.characters.sheets import RateHealth
from engine.chaser.characters.votes import CastVote, ProposeTag, Veto
from engine.chaser.chronicle.readers import as_read_by
from engine.chaser.model.action import Spot
from engine.chaser.model.events import PrivateSceneBegan
from engine.chaser.model.session_flow import belief_changes
from engine.chaser.rules import view
from engine.codec import encode
from engine.refusal import Refusal
from engine.words import Words
from tests.support.chaser import ANN, BO, CY, GM, STRANGER, Table


def seated(*players):
    table = Table(*players)
    table.play(GM, FillIn())
    return table


def pass_to(table, user):
    return table.play(table.state.gm, PassSeat(user, NewScene(table.state.scene)))


def test_the_gms_character_plays_only_while_the_other_has_the_seat():
    table = seated(ANN)
    with pytest.raises(Refusal, match="sits out"):
        table.roll(GM)
    pass_to(table, ANN)
    assert (table.state.gm, table.state.scene) == (ANN, 2)
    assert [seat.player for seat in table.state.present] == [GM]
    table.settle(table.roll(GM))
    pass_to(table, GM)
    assert [seat.player for seat in table.state.present] == [ANN]


def test_a_gm_makes_their_character_by_the_rules_and_in_private():
    table = Table(ANN)
    table.play(GM, Join())
    with pytest.raises(Refusal, match="add up to 15"):
        table.play(GM, RateHealth(table.sheet(GM).id, 9, 9, 9))
    assert not table.play(GM, RateHealth(table.sheet(GM).id, 7, 4, 4)).posts


@pytest.mark.parametrize("back", [pass_to, lambda table, user: table.play(ANN, HandOver(user))])
def test_each_gm_keeps_a_desk_that_the_other_never_sees(back):
    table = seated(ANN)
    table.play(GM, WriteNotes("The mayor did it"))
    pass_to(table, ANN)
    assert b"mayor" not in encode(view(table.state, ANN))
    table.play(ANN, WriteNotes("The goose is a spy"))
    back(table, GM)
    assert table.state.desk.notes == "The mayor did it"
    assert b"goose" not in encode(view(table.state, GM))
    pass_to(table, ANN)
    assert table.state.desk.notes == "The goose is a spy"
    table.play(GM, Vanish())
    assert b"mayor" not in encode(table.state)


def test_the_next_gm_reads_no_private_thread_from_outside():
    table = seated(ANN, BO)
    history = [PrivateSceneBegan(Words("Bo's betrayal"), thread="77")]
    assert as_read_by(table.state, GM, history) == history
    pass_to(table, ANN)
    assert as_read_by(table.state, ANN, history) == [None]
    assert as_read_by(table.state, ANN, history, 77) == history


def test_the_seat_stays_while_passing_would_give_a_secret_away():
    table = seated(ANN, BO)
    key = table.add_challenge("Ghost")
    hidden = table.state.challenges[key].but(spot=Spot("77", True))
    table.state = table.state.but(challenges={key: hidden})
    with pytest.raises(Refusal, match="End Ghost first"):
        pass_to(table, ANN)
    table.play(GM, SetCoGm(BO))
    with pytest.raises(Refusal, match="co-GM"):
        pass_to(table, ANN)


def test_only_a_gm_with_a_character_passes_it_once_and_to_a_player():
    table = Table(ANN)
    with pytest.raises(Refusal, match="character of your own"):
        pass_to(table, ANN)
    table.play(GM, FillIn())
    for actor, to, scene in ((ANN, ANN, 1), (GM, STRANGER, 1), (GM, GM, 1), (GM, ANN, 0)):
        with pytest.raises(Refusal):
            table.play(actor, PassSeat(to, NewScene(scene)))


def test_both_characters_share_in_rewards_and_belief():
    table = seated(ANN)
    table.play(GM, WriteMilestones(table.sheet(GM).id, ("Find the ladder",)))
    assert len(belief_changes(table.state)) == 1
    pass_to(table, ANN)
    table.play(ANN, Accomplish(table.state.map.milestones[0].id))
    assert (table.sheet(GM).picks, table.sheet(ANN).picks) == ((8, 8), (6, 6))
    assert [one.gain for one in belief_changes(table.state)] == [0, 2]


def test_the_gms_character_has_no_part_in_votes_and_no_gm_vetoes_their_own_tag():
    two = seated(ANN)
    with pytest.raises(Refusal, match="With one player"):
        two.play(ANN, ProposeTag(two.sheet(GM).id, "Bossy"))
    table = seated(ANN, BO, CY)
    table.play(BO, ProposeTag(table.sheet(ANN).id, "Bossy"))
    (vote,) = table.state.votes.values()
    assert vote.voters == (BO, CY)
    table.play(CY, CastVote(vote.id, True))
    pass_to(table, ANN)
    with pytest.raises(Refusal, match="too late"):
        table.play(ANN, Veto(vote.id))


def test_a_dream_that_was_never_written_cant_be_achieved():
    with pytest.raises(Refusal, match="isn't written"):
        Table(ANN).play(GM, AchieveDream())
