"""Two Alters on one account: which of them has the screen, and whether they keep secrets."""

from msgspec.structs import replace

from engine.moves import rule
from engine.refusal import Refusal
from engine.skate.model import moves
from engine.skate.model.state import SEATS, Duel
from engine.skate.model.update import DuelUpdate
from engine.skate.turns import clock


def set_secrets(update: DuelUpdate, move: moves.SetSecrets) -> None:
    update.seat_before_the_start()
    _refuse_two_accounts(update.state)
    update.set(options=replace(update.state.options, open_secrets=move.are_open))


def hand_over(update: DuelUpdate, move: moves.SwitchAlter) -> None:
    """It works in a pause too, so that either Alter can swap a prompt or hide their turn."""
    update.seat_in_play(move.step)
    _refuse_two_accounts(update.state)
    if move.to not in (None, *SEATS):
        raise Refusal("That isn't one of the choices.")
    update.set(front=move.to)


def passed_on(duel: Duel) -> Duel:
    """After a seal, the screen hides. With open secrets, it goes to the next Alter to play."""
    due = clock.late(duel) if duel.options.open_secrets else ()
    return replace(duel, front=due[0] if due else None)


def _refuse_two_accounts(duel: Duel) -> None:
    if not duel.one_account:
        raise Refusal("That is only for two Alters on one account.")


MOVES = [rule(moves.SetSecrets, set_secrets), rule(moves.SwitchAlter, hand_over)]
