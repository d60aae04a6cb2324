import pytest

from engine.chaser.campaign.dream_map import WriteMilestones
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import AddAlly, SetAttendance
from engine.chaser.campaign.vision import AnswerVision, RollVision, WriteVisionTag
from engine.chaser.checks.rolling import UseTag
from engine.chaser.checks.scoring import CheckDie
from engine.chaser.model.character import TagKind
from engine.chaser.model.events import VisionAnswered
from engine.refusal import Refusal, Stale
from tests.support.chaser import ANN, BO, CY, DEE, GM, Table


def roll(table, dice, *faces):
    dice.load(*faces)
    table.play(GM, RollVision())
    return table.state.vision


def write(table, writer, player, text="Wary"):
    table.play(writer, WriteVisionTag(table.state.vision.id, table.sheet(player).id, text))


def test_the_fewest_successes_speak_first_and_ties_go_by_seat(dice):
    table = Table(CY, BO, ANN, DEE)
    sights = roll(table, dice, 1, 2, 9, 1, 1, 9, 9, 8).sights
    speakers = [table.state.characters[sight.character].player for sight in sights]
    assert speakers == [DEE, BO, ANN, CY]
    assert [sight.successes for sight in sights] == [0, 1, 1, 2]


@pytest.mark.parametrize(
    ("faces", "equal_succeeds", "successes"),
    [((7, 1), False, 2), ((1, 7), False, 1), ((8, 2), False, 0), ((8, 2), True, 2)],
)
def test_one_die_is_against_imagine_and_one_against_reason(dice, faces, equal_succeeds, successes):
    table = Table(ANN, equal_succeeds=equal_succeeds)
    table.give(imagine=8, reason=2)
    assert roll(table, dice, *faces).sights[0].successes == successes
    assert not table.state.checks, "there is nothing to reroll, or to spend a Boon on"


@pytest.mark.parametrize(
    ("players", "faces", "allowed"),
    [
        ((ANN, BO, CY), (1, 2), {ANN}),
        ((ANN, BO, CY), (1, 9), {BO, CY}),
        ((ANN, BO, CY), (9, 8), {GM}),
        ((ANN,), (1, 9), {GM}),
    ],
)
def test_the_successes_say_who_writes_the_tag(dice, players, faces, allowed):
    table = Table(*players)
    roll(table, dice, *faces)
    before = table.state
    for writer in (GM, *players):
        table.state = before
        if writer in allowed:
            write(table, writer, ANN)
            assert [tag.text for tag in table.sheet().tags_of(TagKind.VISION)] == ["Wary"]
            with pytest.raises(Stale):
                write(table, writer, ANN, "A second")
        else:
            with pytest.raises(Refusal, match="to write"):
                write(table, writer, ANN)


def test_a_vision_tag_earns_rerolls_until_the_next_milestone(dice):
    table = Table(ANN)
    table.play(ANN, WriteMilestones(table.sheet().id, ("Sail",)))
    roll(table, dice, 1, 2)
    write(table, ANN, ANN)
    table.play(GM, NewScene(table.state.scene))
    dice.load(1, 9, 2)
    check = table.roll()
    (tag,) = table.sheet().tags_of(TagKind.VISION)
    table.play(ANN, UseTag(*table.at(check), CheckDie.STRATEGY, tag.id))
    assert table.settle(check).successes == 2
    table.play(GM, Accomplish(table.state.map.milestones[0].id))
    assert "Wary" not in table.tags()
    assert table.state.vision is None


def test_answers_are_kept(dice):
    table = Table(ANN)
    table.play(ANN, AnswerVision(roll(table, dice).id, "A wall", "A ladder"))
    (sight,) = table.state.vision.sights
    assert (sight.obstacle, sight.approach) == ("A wall", "A ladder")
    assert isinstance(table.events[-1], VisionAnswered)


def test_only_the_gm_calls_it_once_and_only_players_who_are_here_roll(dice):
    table = Table(ANN, BO)
    table.play(GM, AddAlly("Mule", ("A", "B", "C"), (1, 1, 1)))
    table.play(BO, SetAttendance(table.sheet(BO).id, False))
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, RollVision())
    assert [sight.character for sight in roll(table, dice).sights] == [table.sheet().id]
    with pytest.raises(Stale):
        table.play(GM, RollVision())


def test_real_dice_need_the_setting_and_two_for_each_player():
    with pytest.raises(Refusal, match="the bot's dice"):
        Table(ANN).play(GM, RollVision(0, (1, 2)))
    table = Table(ANN, BO, real_dice=True)
    with pytest.raises(Refusal, match="4 numbers"):
        table.play(GM, RollVision(0, (1, 2)))
    table.play(GM, RollVision(0, (9, 8, 1, 2)))
    assert [sight.dice for sight in table.state.vision.sights] == [(9, 8), (1, 2)]
    assert table.state.vision.real
    assert not table.draws
