"""Which prompt a player gets: swaps, and topics that are typed."""

import pytest
from msgspec.structs import replace

from engine import language
from engine.skate.model import moves
from engine.skate.model.pack import Scape
from engine.skate.model.terms import Action
from engine.skate.model.topics import TOPICS
from tests.support.languages import PSEUDO, add_pseudo
from tests.support.skate_cases import ANN, BOB, PLAYERS, alter, duel_at


def swaps(table, player, times):
    seen = []
    for _ in range(times):
        turn = table.state.alters[PLAYERS.index(player)].lucidity
        table.play(player, moves.SwapPrompt(table.state.step, 0, turn.prompts[0]))
        seen += table.state.alters[PLAYERS.index(player)].lucidity.prompts
    return seen


def test_a_swap_passes_over_what_either_alter_has_answered_there():
    table = duel_at(alter(("5H", "2C", "3C")), alter(("9S", "6H", "4C")))
    for step in (1, 2):
        for player in PLAYERS:
            table.play(player, moves.TakeAction(step, Action.WAKE_UP))
        for player in PLAYERS if step == 1 else ():
            table.play(player, moves.Seal(step))
    seen = swaps(table, BOB, 30)
    assert len(set(seen[:11])) == 11 and len(set(seen)) == 12 and "5H" not in seen


def test_the_order_of_swaps_is_the_seeds_secret():
    tables = [duel_at(alter(("5H",)), seed=seed) for seed in (0, 1)]
    for table in tables:
        table.play(ANN, moves.TakeAction(1, Action.WAKE_UP))
    assert swaps(tables[0], ANN, 5) != swaps(tables[1], ANN, 5)


def test_a_prompt_can_still_be_left_when_the_whole_suit_has_been_answered():
    table = duel_at(alter(("5H",)))
    table.play(ANN, moves.TakeAction(1, Action.WAKE_UP))
    hearts = table.state.pack.allowed(Scape.DREAM, "5H", ())
    table.state = replace(table.state, answered=tuple((Scape.DREAM, card) for card in hearts))
    assert swaps(table, ANN, 1) != ["5H"]


@pytest.mark.parametrize(
    ("typed", "topics", "left"),
    [
        ("Animals; dentists, memory loss", ("animals", "memory loss"), "dentists"),
        ("no fire, please", ("fire",), "no fire, please"),
        ("seafood; firemen", (), "seafood; firemen"),
        ("death", ("death",), None),
    ],
)
def test_a_typed_limit_that_names_a_topic_rules_it_out(typed, topics, left):
    table = duel_at()
    table.play(ANN, moves.SetLimits((), typed))
    persona = table.state.alters[0].persona
    assert (persona.topics, persona.limits) == (topics, left)
    assert left is None or persona.limits.by == ANN


def test_a_topic_may_be_typed_in_the_readers_language(catalogues):
    add_pseudo()
    table = duel_at()
    with language.speaking(PSEUDO):
        table.play(ANN, moves.SetLimits((), f"{TOPICS['animals']}, fire"))
    assert table.state.topics == ("animals", "fire")
