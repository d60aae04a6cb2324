"""The wording of every screen that random duels reach, without Discord."""

import random

import pytest

from cogs.kit.text import width
from cogs.kit.ui.layout import flattened
from cogs.skate.common import phrases, routes
from cogs.skate.turns import arrival_screens, explanations, reports, turn_screens
from engine.skate.model.moves import Seal, SwapPrompt, TakeAction, legal_moves
from engine.skate.model.pack import built_in
from engine.skate.model.terms import Action, Copied, Disclosures, Lesson
from engine.skate.rules import SKATE
from tests.support.skate_cases import ANN, PLAYERS, alter, duel_at

GAME = 10**14


def button_ids(screen):
    rows = [row if isinstance(row, list) else [row] for row in flattened(screen)[1]]
    return [button.id for row in rows for button in row]


@pytest.mark.parametrize("seed", range(len(built_in().traits)))
def test_every_screen_fits_and_offers_exactly_the_legal_moves(seed):
    rng, pack = random.Random(seed), built_in()
    sitting = duel_at(alter(trait=pack.traits[seed]), alter(wakefulness=4, hand=4), seed=seed)
    while not sitting.state.ending and sitting.state.step < 12:
        player = rng.choice(PLAYERS)
        view = SKATE.view(sitting.state, player)
        legal = legal_moves(view)
        screens = [turn_screens.turn(GAME, view, pack)]
        if view.lucidity is None:
            screens += [arrival_screens.choosing(GAME, view, scry) for scry in (False, True)]
        offered = set()
        for screen in screens:
            ids = button_ids(screen)
            assert width(flattened(screen)[0]) <= 2000 and len(set(ids)) == len(ids)
            offered |= {found for found in ids if found.startswith("skate.play:")}
        assert offered == {routes.PLAY(GAME, m) for m in legal if not isinstance(m, Seal)}
        if view.lucidity:
            result = view.lucidity.result
            why = "\n".join(explanations.why(result))
            assert f"(CR) was {result.cr}:**" in why and f"Total was {result.total}:**" in why

        move = rng.choice([move for move in legal if not isinstance(move, SwapPrompt)])
        if isinstance(move, Seal):
            move = Seal(move.step, "A long entry. " * 200, "Why? " * 60)
        sitting.play(player, move)


def test_the_arithmetic_of_a_scried_wake_up(dice):
    sitting = duel_at(alter(("6D", "9C"), awaken=4, sabotage=2, wakefulness=4, hand=2))
    dice.load(5, 4, 2)
    sitting.play(ANN, TakeAction(1, Action.WAKE_UP, True))
    result = SKATE.view(sitting.state, ANN).lucidity.result
    assert phrases.verdict(result) == "Wake Up succeeds: +3 Wakefulness."
    assert phrases.arithmetic(result) == (
        "5+4+2 and Awaken 4 make 15, against CR 11 (Wakefulness 4, 6♦, Scry 1). The limit was 3."
    )


@pytest.mark.parametrize(
    ("copied", "left", "said"),
    [
        (Copied(True, Action.WAKE_UP, True, 2, 3), 3, "gains 3 Wakefulness. Wren gained 2"),
        (Copied(True, Action.HARM, True, 2, -1, 2), 1, "deals 2 Harm, for 1 Wakefulness."),
        (Copied(True, Action.HARM, False, 0, -2), 1, "costs 2 Wakefulness. Wren failed at Harm"),
        (Copied(False, Action.COPY, True, 0, -1), 0, "gains nothing, and leaves no Wakefulness."),
    ],
)
def test_news_of_a_copy_names_no_loss_that_may_not_have_happened(copied, left, said):
    assert said in " ".join(reports.news(Disclosures(copied=copied), "Wren", left))


@pytest.mark.parametrize("wakefulness", [0, 1])
@pytest.mark.parametrize(("card", "faces"), [("2S", (5, 4, 3)), ("KC", (1, 2, 3))])
def test_progress_names_a_cost_only_if_there_was_wakefulness_to_lose(
    dice, wakefulness, card, faces
):
    sitting = duel_at(alter((card,), wakefulness=wakefulness))
    dice.load(*faces)
    sitting.play(ANN, TakeAction(1, Action.PROGRESS))
    view = SKATE.view(sitting.state, ANN)
    said = " ".join(reports.consequences(view, view.lucidity, "Wren"))
    assert ("costs you 1 Wakefulness" in said) == bool(wakefulness)


def test_wakefulness_past_the_goal_is_not_out_of_ten():
    view = SKATE.view(duel_at(alter(wakefulness=11)).state, ANN)
    assert arrival_screens.wakefulness(view) == "Wakefulness 11 " + "▰" * 10


def test_every_lesson_has_its_line():
    assert set(explanations.LESSONS) == set(Lesson)


@pytest.mark.parametrize("held", [4, 5])
def test_a_gift_says_whether_the_hand_had_room(dice, held):
    sitting = duel_at(alter(("2C",), hand=held), alter(("2D",)))
    for player, action in zip(PLAYERS, (Action.WAKE_UP, Action.PROGRESS), strict=True):
        dice.load(5, 4, 3)
        sitting.play(player, TakeAction(1, action))
        sitting.play(player, Seal(1))
    text = flattened(arrival_screens.choosing(GAME, SKATE.view(sitting.state, ANN), False))[0]
    assert "deals you" in text and ("is discarded" in text) == (held == 5)
