"""A character whom nobody has taken back after an import is treated as one who is away."""

import pytest

from engine.chaser.campaign.dream_map import BOARD, WriteMilestones
from engine.chaser.campaign.milestones import OWNER_CAP, Accomplish
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.sessions import AchieveDream, ConfirmBelief, Deed, EndSession, MarkDeed
from engine.chaser.characters.returning import Reclaim
from engine.chaser.model.character import Deeds, Tag, TagKind
from engine.chaser.model.terms import Tracks
from engine.words import Words
from tests.support.chaser import ANN, BO, CY, GM, Table
from tests.support.exports import file_of, imported


@pytest.fixture
def table():
    """Bo is back. Ann, who owns the Milestone, and Cy are not."""
    old = Table(ANN, BO, CY)
    old.play(ANN, WriteMilestones(old.sheet().id, ("Find the lens",)))
    old.give(damage=Tracks(body=2), stretched=1, tags=(Tag(900, Words("Omen"), TagKind.VISION),))
    table = imported(file_of(old, GM))
    table.play(BO, Reclaim(old.sheet(BO).id))
    return table


def back(table, player=ANN):
    (key,) = (key for key, one in table.state.unclaimed.items() if one.player == player)
    table.play(player, Reclaim(key))
    return table.sheet(player)


def end_session(table):
    table.play(GM, EndSession(1))
    table.play(GM, ConfirmBelief(1))


def test_their_milestone_pays_its_reward_and_belief_and_mentions_nobody_from_the_file(table):
    assert table.posts[BOARD].view.milestones[0].owner == "Juniper"
    (event,) = table.play(GM, Accomplish(table.state.map.milestones[0].id)).events
    assert (event.owner, event.players, event.expired) == ("Juniper", (BO,), ("Omen",))
    end_session(table)
    ann, cy = back(table), back(table, CY)
    assert (ann.picks, ann.belief, ann.tags) == ((OWNER_CAP, OWNER_CAP), 6, ())
    assert (ann.deeds, ann.stretched) == (Deeds(), 0)
    assert (cy.picks, cy.belief) == ((), 4)


def test_undo_takes_that_reward_back(table):
    before = table.state.unclaimed
    table.play(GM, Accomplish(table.state.map.milestones[0].id))
    assert table.state.unclaimed != before
    table.undo()
    assert table.state.unclaimed == before


def test_the_dream_pays_them_and_the_gm_can_mark_their_deeds(table):
    table.dream()
    table.play(GM, AchieveDream())
    table.play(GM, EndSession(1))
    table.play(GM, MarkDeed(1, min(table.state.unclaimed), Deed.SANK, True))
    table.play(GM, ConfirmBelief(1))
    assert (back(table).belief, back(table, CY).belief) == (8, 9)


def test_a_new_scene_heals_them(table):
    table.play(GM, NewScene(table.state.scene))
    assert back(table).damage == Tracks()
