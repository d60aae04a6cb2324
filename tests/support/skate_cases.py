"""Sets up a duel at any point, and runs the rule cases through its real moves."""

from msgspec.structs import replace

from engine.cards.playing import DECK
from engine.game import Outcome
from engine.skate.model.events import Played, Tied
from engine.skate.model.moves import PayToLook, Seal, TakeAction, legal_moves
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.piles import Piles
from engine.skate.model.state import Alter, Duel
from engine.skate.model.terms import Action, Options, Persona
from engine.skate.model.traits import NO_TRAIT
from engine.skate.rules import SKATE
from engine.words import Words
from tests.support.rules import Sitting

ANN, BOB = PLAYERS = (101, 202)


def alter(
    deck=(), *, awaken=3, sabotage=3, wakefulness=0, hand=0, scries=0, trait=NO_TRAIT, rest="deck"
):
    """An Alter whose deck starts with `deck`. The other cards go to the `rest` pile."""
    others = tuple(card for card in DECK if card not in deck)
    piles = {"deck": tuple(deck), "hand": others[:hand], "discards": ()}
    piles[rest] += others[hand:]
    persona = Persona(Words(""), Words(""), awaken, sabotage, trait=trait)
    return Alter(0, Scape.DREAM, persona, Piles(**piles), wakefulness, scries)


def duel_at(first=None, second=None, *, away=False, seed=0, **options):
    """A sitting at the Arrival of turn 1, or of turn 2 if `away`."""
    alters = []
    for given, player, home, name in zip(
        (first or alter(), second or alter()), PLAYERS, Scape, ("Ash", "Wren"), strict=True
    ):
        persona = replace(given.persona, name=Words(name, player))
        alters.append(replace(given, player=player, home=home, made=persona))
    turn = 1 + away
    duel = Duel(tuple(alters), Options(**options), built_in().index, "", step=turn, turn=turn)
    return Sitting(SKATE, lambda ctx: Outcome(duel), seed=seed)


def run_case(case, dice):
    sitting = duel_at(*map(_alter_of, case["alters"]), away=case["scape"] == "away")
    step = sitting.state.step
    for player, given in zip(PLAYERS, case["alters"], strict=True):
        dice.load(*given["dice"])
        sitting.play(player, TakeAction(step, Action(given["action"]), given["scry"]))
        offered = PayToLook(step) in legal_moves(SKATE.view(sitting.state, player))
        if offered and given["pay_to_look"]:
            sitting.play(player, PayToLook(step))
        sitting.play(player, Seal(step))

    duel = sitting.state
    if duel.ending:
        outcome = ("first_wins", "second_wins")[duel.ending.winner]
    else:
        outcome = "restart" if Tied(step) in sitting.events else "continue"
    assert outcome == case["outcome"], case["name"]

    turns = [event for event in sitting.events if isinstance(event, Played)]
    for given, turn, after in zip(case["alters"], turns, duel.alters, strict=True):
        result = turn.result
        got = {
            "cr": result.cr,
            "total": result.total,
            "success": result.success,
            "critical": result.critical,
            "wakefulness": after.wakefulness,
            "hand": len(after.piles.hand),
            "sees": after.piles.next_card,
            "sees_opponent": after.news.their_card,
        }
        assert {key: got[key] for key in given["expect"]} == given["expect"], case["name"]


def _alter_of(given):
    numbers = {key: given[key] for key in ("awaken", "wakefulness", "hand", "scries")}
    return alter(given["deck"], sabotage=given["sabotage"], **numbers)
