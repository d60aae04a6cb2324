import json
from collections import Counter
from itertools import product

import pytest
from msgspec.structs import replace

from benchmarks import practice as practice_benchmark
from benchmarks.duels import Player, always_wake_up, winner
from engine.cards.playing import DECK, is_face, suit
from engine.skate.model import moves
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import Action, Level, Look, Options
from engine.skate.model.traits import NO_TRAIT
from engine.skate.model.views import alter_view
from engine.skate.practice import strategy
from engine.skate.practice.outcomes import GIFT, Foresight, outcomes
from engine.skate.practice.prospects import HELD, SCRIES, TURNS, WHOLE, Prospects, prospects
from engine.skate.practice.strategy import Position, expect, worths
from engine.skate.rules import SKATE
from engine.skate.table.invitations import invite
from engine.skate.turns.odds import odds
from tests.support.rules import Sitting

PACK = built_in()


def sit(seed=0, trait=None):
    """Two people, so that a test can make both Alters' choices."""
    options = Options(traits=True)
    table = Sitting(
        SKATE, lambda ctx: invite(ctx, 2, Scape.DREAM, options, PACK.index), 1, seed=seed
    )
    table.play(1, moves.Accept("Ash", awaken=4, trait=trait))
    table.play(2, moves.Accept("Wren", awaken=4))
    return table


def test_the_outcomes_that_it_foresees_are_those_of_the_rules():
    met = Counter()
    for seed, trait in enumerate([None, *range(len(PACK.traits))] * 3):
        table = sit(seed, trait)
        while (duel := table.state).ending is None and duel.step < 12:
            before, theirs = alter_view(duel, 0), alter_view(duel, 1)
            action = before.actions[(seed + duel.step // 2) % len(before.actions)]
            scry = (seed + duel.step) % 3 == 0
            their_action = theirs.actions[-1] if duel.step % 4 == 0 else Action.WAKE_UP
            table.play(1, moves.TakeAction(duel.step, action, scry))
            table.play(2, moves.TakeAction(duel.step, their_action))
            mine, other = (alter.lucidity for alter in table.state.alters)
            middle = alter_view(table.state, 0)
            table.play(1, moves.Seal(duel.step))
            table.play(2, moves.Seal(duel.step))
            if table.state.ties > duel.ties:
                continue

            effect = other.result.effect
            gain, harm = (effect or -1, 0) if their_action is Action.WAKE_UP else (-1, effect)
            gain -= their_action is Action.HARM and not effect
            result = mine.result
            extra = before.trait.harm_extra if action is Action.HARM and result.success else 0
            roll = (result.effect - extra or int(result.success), result.critical)
            (foreseen,) = outcomes(
                before, action, scry, suit(result.cards[-1]), roll, [(1, gain, harm)]
            )
            news = table.state.alters[1].news
            assert foreseen.wakefulness == table.state.alters[0].wakefulness
            assert foreseen.held == len(middle.hand)
            assert foreseen.dealt == (GIFT if news.gift else news.harm or 0)
            assert (foreseen.sight is Foresight.SEEN) == (middle.next_card is not None)
            assert (foreseen.sight is Foresight.FOR_SALE) == (mine.look is Look.OFFERED)
            met[action, result.success] += 1
    assert len(met) == 8


@pytest.mark.parametrize("next_card", [None, "KS", "7D"])
def test_it_weighs_cards_and_dice_by_the_odds_that_players_are_shown(next_card):
    """With a table that pays for Wakefulness alone, a Wake Up is worth its mean Effect."""
    view = replace(Position(1, 0, 2, 0, 4).view(), discards=DECK[20:39:2], next_card=next_card)
    row = tuple(w for w in range(10) for _ in range((HELD + 1) * (SCRIES + 1) * 2))
    found = worths(view, Prospects((), (), {0: row}))
    expected = expect(found, [next_card] if next_card else view.deck, view.deck)
    for scry in (False, True):
        shown = odds(view, Action.WAKE_UP, scry).effect
        assert expected[Action.WAKE_UP, scry] == pytest.approx(float(shown))


@pytest.mark.parametrize("level", Level)
def test_its_choice_is_always_legal(level):
    traits = [NO_TRAIT, *(trait for trait in PACK.traits if trait.harm_cost != 1)]
    for turn, wakefulness, held, trait in product((1, 4, 99, 100), (0, 1, 9), (0, 7), traits):
        view = Position(turn, wakefulness, held, 9, strategy.AWAKEN[level], trait).view()
        assert strategy.choose(view, level)[0] in view.actions


@pytest.mark.parametrize("left", [[], [card for card in DECK if is_face(card)]])
def test_it_copes_with_a_deck_that_has_no_number_card(left):
    view = replace(Position(3, 5, 0, 0, 4).view(), discards=tuple(set(DECK) - set(left)))
    assert strategy.choose(view, Level.STRONG)[0] in view.actions


def test_the_strong_level_finds_a_use_for_each_action_and_for_scry():
    def choice(turn, wakefulness, held, card=None):
        view = replace(Position(turn, wakefulness, held, 0, 4).view(), next_card=card)
        return strategy.choose(view, Level.STRONG)

    assert choice(1, 0, 0)[0] is Action.PROGRESS
    assert choice(2, 0, 1) == (Action.WAKE_UP, True)
    assert choice(4, 3, 1)[0] is Action.HARM
    assert choice(6, 5, 0, "10S")[0] is Action.COPY
    assert choice(7, 9, 1) == (Action.WAKE_UP, False)


def test_it_takes_a_free_look_but_does_not_pay_on_the_brink_of_waking():
    assert strategy.pays_to_look(Position(2, 0, 1, 1, 4).view(), Level.STRONG)
    assert not strategy.pays_to_look(Position(8, 9, 1, 1, 4).view(), Level.STRONG)


def test_the_table_is_whole():
    for turn in range(1, TURNS + 1):
        after = prospects(turn)
        assert sum(chance for chance, _, _ in after.copyable) == pytest.approx(1, abs=0.001)
        for row in after.sleeping.values():
            assert len(row) == 10 * (HELD + 1) * (SCRIES + 1) * 2
            assert 0 <= min(row) < max(row) <= WHOLE


def test_the_strong_level_beats_a_plain_race_and_the_gentle_one_does_not():
    def wins(level):
        players = Player(level, strategy.AWAKEN[level]), Player(always_wake_up)
        return sum(winner(players, str(seed)) == 0 for seed in range(150))

    assert wins(Level.STRONG) > 85 > wins(Level.GENTLE)


def test_the_benchmark_prints_its_rates_as_json(capsys):
    practice_benchmark.main(["--duels", "4", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert len(printed["win_rates"]) == 5
    assert printed["mean"] == pytest.approx(sum(printed["win_rates"].values()) / 5)
