import pytest

from engine.chaser.campaign.seats import Join
from engine.chaser.characters import creation
from engine.chaser.characters.archetypes import ARCHETYPES, HEALTH_PRESETS
from engine.chaser.characters.quick_start import QuickStart, ReuseCharacter, portable
from engine.chaser.characters.sheets import (
    RateHealth,
    RateSoul,
    WriteBelongings,
    WriteName,
    WriteRelationships,
    WriteStrategies,
    WriteTags,
)
from engine.chaser.checks.rolling import RollCheck
from engine.chaser.model.character import TagKind
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.terms import MAX_PLAYERS, Tracks
from engine.refusal import Refusal
from tests.support.chaser import ANN, BO, GM, Table

SKILLS = (("Rowing", 7), ("Singing", 6), ("Lying", 5))
BONDS = (("Maud", "Nosy", False), ("The pier", "Dark", False), ("A van", "Loyal", False))
PARTS = (
    (WriteTags, ("A", "B", "C")),
    (RateHealth, 1, 10, 4),
    (RateSoul, 9, 1),
    (WriteStrategies, SKILLS),
    (WriteRelationships, BONDS),
    (WriteBelongings, ("Rope",)),
    (WriteName, "Ash"),
)


def joined(**settings):
    table = Table(**settings)
    table.play(ANN, Join())
    return table


def write(table, kind, *values):
    table.play(ANN, kind(table.sheet().id, *values))
    return table.sheet()


@pytest.mark.parametrize("order", [PARTS, PARTS[::-1]])
def test_seven_parts_in_any_order_make_a_character_who_can_roll(order):
    table = joined()
    for part in order:
        with pytest.raises(Refusal, match="isn't finished"):
            table.play(ANN, RollCheck(table.sheet().id, 0))
        sheet = write(table, *part)
    assert (sheet.belief, sheet.wealth) == (4, 3)
    assert [tag.text for tag in sheet.tags_of(TagKind.RELATIONSHIP)] == ["Nosy", "Dark", "Loyal"]
    assert table.roll()


@pytest.mark.parametrize(
    ("part", "why"),
    [
        ((WriteTags, ("A", "B")), "exactly 3 Tags"),
        ((WriteTags, ("A", "B", "C", "D")), "exactly 3 Tags"),
        ((WriteTags, ("A", "B", "a")), "twice"),
        ((RateHealth, 6, 6, 5), "makes 17, which is 2 too many"),
        ((RateHealth, 5, 5, 4), "makes 14, which is 1 too few"),
        ((RateHealth, 0, 5, 10), "from 1 to 10"),
        ((RateHealth, 11, 2, 2), "from 1 to 10"),
        ((RateSoul, 6, 5), "1 too many"),
        ((RateSoul, 10, 0), "from 1 to 10"),
        ((WriteStrategies, (("Rowing", 8),)), "from 1 to 7"),
        ((WriteStrategies, (*SKILLS, ("Dancing", 4))), "at most 3"),
        ((WriteStrategies, (("Rowing", 7), ("Singing", 7))), "different rating"),
        ((WriteStrategies, (("wealth", 7),)), "another name"),
        ((WriteRelationships, (*BONDS, ("A cat", "Sly", False))), "comes to 4"),
        ((WriteRelationships, (*BONDS[:2], ("The guild", "Rich", True))), "comes to 4"),
        ((WriteRelationships, (("Maud", "", False),)), "needs a Tag"),
        ((WriteBelongings, ()), "1 to 3"),
        ((WriteBelongings, ("A", "B", "C", "D")), "1 to 3"),
        ((WriteName, " "), "empty"),
    ],
)
def test_an_illegal_part_is_refused_with_the_reason(part, why):
    with pytest.raises(Refusal, match=why):
        write(joined(), *part)


def test_a_house_rule_lets_strategy_ratings_repeat():
    sheet = write(joined(equal_strategies=True), WriteStrategies, (("A", 7), ("B", 7), ("C", 7)))
    assert len(sheet.strategies) == 3


def test_each_scratch_is_two_wealth_up_to_ten_and_can_be_taken_back():
    table = joined()
    assert write(table, WriteStrategies, SKILLS[:2]).wealth == 5
    assert write(table, WriteRelationships, (("The guild", "Rich", True),)).wealth == 7
    assert write(table, WriteStrategies, SKILLS[:1]).wealth == 9
    assert write(table, WriteRelationships, ()).wealth == 10
    assert write(table, WriteRelationships, BONDS).wealth == 7
    assert write(table, WriteStrategies, SKILLS).wealth == 3


def test_a_full_table_of_ready_made_characters_is_legal_and_all_different():
    table = Table()
    for player in range(ANN, ANN + MAX_PLAYERS):
        table.play(player, QuickStart())
    assert [seat.name for seat in table.state.seats] == [str(model.name) for model in ARCHETYPES]
    for seat in table.state.seats:
        creation.check_tags(seat.tags_of(TagKind.OWN))
        creation.check_health(seat.health)
        creation.check_soul(seat)
        creation.check_strategies(seat.strategies, table.state.settings)
        creation.check_relationships(seat)
        creation.check_belongings(seat.belongings)
    for _, spread in HEALTH_PRESETS:
        creation.check_health(creation.rated_health(spread))


def test_the_gms_quick_start_keeps_what_was_written_and_begins_play():
    table = joined()
    write(table, WriteName, "Ash")
    write(table, WriteStrategies, SKILLS[:1])
    table.play(GM, QuickStart())
    sheet = table.sheet()
    assert (sheet.ready, sheet.name, len(sheet.strategies), sheet.wealth) == (True, "Ash", 1, 7)
    assert table.state.map.stage is SetupStage.PLAY


def test_a_reused_character_keeps_their_growth_but_not_their_old_campaign():
    old = Table(ANN)
    old.doubt()
    old.give(imagine=8, wealth=6, belief=9, damage=Tracks(1, 1, 1), picks=(8,))
    table = joined()
    table.play(ANN, ReuseCharacter(portable(old.sheet())))
    sheet = table.sheet()
    assert (sheet.name, sheet.imagine, sheet.wealth) == (old.sheet().name, 8, 6)
    assert (sheet.belief, sheet.damage, sheet.picks) == (4, Tracks(), ())
    assert table.tags() == old.tags()[:-1]
    assert {tag.relationship for tag in sheet.tags} == {0, *(b.id for b in sheet.relationships)}


def test_only_ones_own_character_is_reused_and_only_before_play():
    table = Table(ANN)
    with pytest.raises(Refusal, match="of your own"):
        table.play(ANN, ReuseCharacter(Table(BO).sheet(BO)))
    table.roll()
    with pytest.raises(Refusal, match="already in play"):
        table.play(ANN, ReuseCharacter(Table(ANN).sheet()))
