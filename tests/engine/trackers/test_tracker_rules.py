from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.game import Outcome
from engine.refusal import Refusal, Stale
from engine.trackers import clocks as c
from engine.trackers import turns as t
from engine.words import NOBODY
from tests.support.rules import Sitting

GIL, ANN, BO, EVE = 1, 2, 3, 4


def fight(**options):
    table = Sitting(t.RULES, lambda ctx: t.begin(ctx, **options), GIL)
    table.play(ANN, t.JoinOrder(t.Entrant("Ann", 18)))
    table.play(BO, t.JoinOrder(t.Entrant("Bo", 9)))
    table.play(GIL, t.AddOthers(0, (t.Entrant("Rocks"), t.Entrant("Ogre", 9))))
    return table


def onward(table, by=GIL, *, back=False):
    table.play(by, t.PassTurn(table.state.step, back))
    return up(table)


def up(table):
    return table.state.round, table.state.current and table.state.current.name


def calls(table):
    return [post.view.who for post in table.posts.values() if isinstance(post.view, t.Call)]


@pytest.mark.parametrize(
    ("lowest_first", "names"), [(False, "Ann Bo Ogre Rocks"), (True, "Bo Ogre Ann Rocks")]
)
def test_a_tie_goes_to_the_earlier_and_no_score_goes_last(lowest_first, names):
    assert [e.name for e in fight(lowest_first=lowest_first).state.entries] == names.split()


def test_stepping_back_retraces_the_rounds_to_before_the_start():
    table = fight()
    path = [up(table), *(onward(table) for _ in range(9))]
    assert path[4:6] == [(1, "Rocks"), (2, "Ann")]
    assert [onward(table, back=True) for _ in range(9)] == path[-2::-1]


def test_a_latecomer_does_not_take_the_turn_and_a_leaver_passes_it():
    table = fight()
    onward(table)
    table.play(EVE, t.JoinOrder(t.Entrant("Eve", 20)))
    assert up(table) == (1, "Ann")
    table.play(ANN, t.LeaveOrder())
    assert up(table) == (1, "Bo")


def test_running_round_the_order_mentions_each_person_once():
    table = fight()
    for _ in range(20):
        onward(table)
    assert calls(table) == [ANN, BO]
    table.wait(t.CALL_EVERY)
    onward(table)
    assert calls(table) == [ANN, BO, ANN]


def test_nobody_waits_for_someone_who_has_gone():
    table = fight()
    onward(table)
    table.play(NOBODY, t.RULES.gone(ANN))
    table.play(NOBODY, t.RULES.gone(GIL))
    assert up(table) == (1, "Bo") and onward(table, BO) == (2, "Bo")
    table.play(NOBODY, t.RULES.back(ANN))
    assert onward(table, BO) == (3, "Ann")
    table.play(BO, t.EndOrder())
    assert t.standing(table.state).finished


def test_a_moderators_removal_sticks_and_hands_the_order_on():
    table = fight()
    table.play(NOBODY, t.RULES.remove(GIL))
    assert t.standing(table.state).players == (ANN, BO) and table.state.keeper == ANN
    with pytest.raises(Refusal, match="can't join"):
        table.play(GIL, t.JoinOrder(t.Entrant()))


@pytest.mark.parametrize(
    "move",
    [
        t.AddOthers(1, ()),
        t.PassTurn(0),
        t.PassTurn(0, back=True),
        t.MoveEntry(1, 2),
        t.SkipEntry(1, True),
        t.RemoveEntry(1),
        t.EndOrder(),
        t.SetAway(ANN, True),
        t.ExpelFromOrder(ANN),
    ],
)
def test_a_player_cannot_do_the_keepers_part(move):
    with pytest.raises(Refusal, match="Only"):
        fight().play(BO, move)


def test_anyone_can_end_an_order_that_stood_for_a_day():
    table = fight()
    table.wait(t.ABANDONED_AFTER)
    assert table.play(EVE, t.EndOrder()).state.over


people, numbers = st.integers(GIL, EVE), st.integers(0, 6)


@given(
    st.lists(
        st.tuples(people, st.just(None) | st.builds(t.JoinOrder, st.just(t.Entrant("", 9))))
        | st.tuples(people, st.just(t.LeaveOrder()))
        | st.tuples(st.just(GIL), st.builds(t.MoveEntry, numbers, st.integers()))
        | st.tuples(st.just(GIL), st.builds(t.SkipEntry, numbers, st.booleans()))
        | st.tuples(st.just(GIL), st.builds(t.RemoveEntry, numbers))
        | st.tuples(st.just(NOBODY), st.builds(t.SetAway, people, st.booleans())),
        max_size=30,
    )
)
def test_the_order_waits_only_for_someone_who_joined_and_can_play(deeds):
    table = fight()
    onward(table)
    for actor, move in deeds:
        with suppress(Refusal):
            table.play(actor, move or t.PassTurn(table.state.step))
        order, standing = table.state, t.standing(table.state)
        assert set(standing.waiting_for) <= set(standing.players) - set(order.away)
        assert order.over or not order.up or order.takes_turns(order.current)


def clocks(*moves):
    table = Sitting(c.RULES, lambda ctx: Outcome(c.Clocks()))
    for move in moves:
        table.play(GIL, move)
    return table


def test_two_people_can_change_a_clock_at_once_but_a_double_press_counts_once():
    table = clocks(c.MakeClock("Alarm", 6))
    tick = c.ChangeClock(table.state.clocks[0].number, 0, 1)
    table.play(ANN, tick)
    table.play(BO, tick)
    with pytest.raises(Stale):
        table.play(ANN, tick)
    assert table.state.clocks[0].value == 2


def test_a_secret_clock_shows_in_no_post_standing_name_or_limit():
    table = clocks(*(c.MakeClock(f"Doom {n}", 4, secret=True) for n in range(c.MOST_EACH)))
    assert not table.posts and c.standing(table.state) == c.standing(c.Clocks())
    with pytest.raises(Refusal, match="at most 15"):
        table.play(GIL, c.MakeClock("More", 4))
    for n in range(c.MOST_OPEN):
        table.play((ANN, BO)[n % 2], c.MakeClock(f"Doom {n}", 6))
    assert c.called(table.state, GIL, "Doom 1").secret
    with pytest.raises(Refusal, match="at most 25"):
        table.play(EVE, c.MakeClock("More", 4))


@pytest.mark.parametrize("move", [c.RULES.end, c.RULES.remove(GIL)])
def test_a_moderator_clears_clocks_without_showing_a_secret_one(move):
    table = clocks(c.MakeClock("Alarm", 6), c.MakeClock("Doom", 4, secret=True))
    with pytest.raises(Refusal, match="Only the bot"):
        table.play(EVE, move)
    table.play(NOBODY, move)
    assert [(p.view.name, p.view.removed) for p in table.posts.values()] == [("Alarm", True)]
    assert not table.state.clocks
