from engine.chaser.campaign.scenes import NewScene
from engine.chaser.chronicle.passages import RemovePassage
from engine.chaser.chronicle.recap import best
from engine.chaser.chronicle.speaking import TellOutcome
from engine.chaser.model.events import CheckSettled
from engine.chaser.model.session import MAX_HIGHLIGHTS
from tests.support.chaser import ANN, GM, Table


def critical(table, dice):
    dice.load(10, 10)
    table.settle(table.roll(ANN))
    return next(one for one in reversed(table.events) if isinstance(one, CheckSettled))


def test_a_full_recap_keeps_the_checks_that_were_told_of_and_then_the_latest(dice):
    table = Table(ANN)
    first = critical(table, dice)
    table.play(ANN, TellOutcome(first, 1, "She falls."))
    said = table.events[-1]
    later = [critical(table, dice) for _ in range(MAX_HIGHLIGHTS + 2)]
    table.play(GM, TellOutcome(later[-1], 1, "And again."))
    assert len(table.state.session.highlights) == MAX_HIGHLIGHTS
    shown = [one.occasion.check for one in best(table.state.session)]
    expected = [first, *later[MAX_HIGHLIGHTS - 4 : MAX_HIGHLIGHTS - 1], later[-1]]
    assert shown == [one.check.id for one in expected]
    table.play(ANN, RemovePassage(int(said.message), ANN))
    assert table.state.session.highlights[first.check.id].told is None


def test_an_undo_spares_a_line_on_an_earlier_check(dice):
    table = Table(ANN)
    first, _ = critical(table, dice), critical(table, dice)
    table.play(ANN, TellOutcome(first, 1, "She falls."))
    table.undo()
    assert [one.told.text for one in table.state.session.highlights.values()] == ["She falls."]


def test_a_scene_that_is_taken_back_leaves_the_recap():
    table = Table(ANN)
    for title in ("The ford", "The inn"):
        table.play(GM, NewScene(table.state.scene, title=title))
    table.undo()
    assert list(table.state.session.scenes.values()) == ["The ford"]
