from cogs.chaser.chronicle.beats import Narrator, speaker
from engine.chaser.model.changes import changes
from engine.chaser.model.events import PassageAdded, RewardClaimed
from tests.support.chaser import ANN, Table


def test_a_relationship_that_becomes_an_organization_is_not_lost():
    old = Table(ANN).state.seat_of(ANN)
    bond, *others = old.relationships
    new = old.but(relationships=(bond.but(organization=True), *others))
    (beat,) = Narrator().beats(RewardClaimed(changes(old, new)))
    assert beat.text == f"{old.name}'s Relationship “{bond.name}” grows into an Organization."


def test_a_character_named_for_the_gm_does_not_pass_for_them():
    said = [PassageAdded("1", ANN, name, "Rocks fall.", 0, ANN) for name in ("", "the gm")]
    assert list(map(speaker, said)) == ["The GM", "“the gm”"]
