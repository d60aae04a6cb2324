"""Who a duel waits for, and the agreed deadline, which never plays a turn."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.game import Wait
from engine.notices import HOUR
from engine.skate.model.state import Duel
from engine.skate.model.views import BOARD, Occasion, Reason, TurnsDue, reason, turn_key


def late(duel: Duel) -> tuple[int, ...]:
    """The seats that have yet to seal, or before the start to accept."""
    if duel.ending or duel.halt:
        return ()
    alters = duel.alters
    return tuple(s for s in duel.people if not (alters[s].sealed if duel.step else alters[s].made))


def waits(duel: Duel) -> Iterator[Wait]:
    def wait(seat: int, notice: Occasion, told_by: str | None = None, remind: bool = True) -> Wait:
        alter = duel.alters[seat]
        remind = remind and not duel.options.practice
        until = deadline(duel) if notice is Occasion.TURN_BY_DEADLINE else None
        return Wait(alter.player, reason(duel, seat, notice), until, told_by, remind)

    if duel.ending or duel.away:
        return
    if duel.one_account and duel.step:
        if names := tuple(duel.alters[seat].persona.name for seat in late(duel)):
            due = TurnsDue(duel.step, duel.turn, names, duel.due_at)
            yield Wait(duel.alters[0].player, due, deadline(duel), turn_key(duel, 0))
        return
    if duel.halt and duel.agreed and duel.has_chosen_to_play(1 - duel.agreed[0]):
        yield wait(1 - duel.agreed[0], Occasion.RESUME_ASKED)
    for seat in late(duel):
        if duel.due_at is not None:
            yield wait(seat, Occasion.TURN_BY_DEADLINE)
        elif duel.step:
            yield wait(seat, Occasion.TURN, turn_key(duel, seat) if seat in duel.messaged else None)
        elif seat and not (duel.open_invitation or duel.one_account):
            yield wait(seat, Occasion.INVITED, BOARD, remind=duel.has_chosen_to_play(seat))
        else:
            yield wait(seat, Occasion.ALTER_DUE)
    if duel.draw_offer is not None:
        yield wait(1 - duel.draw_offer, Occasion.DRAW_OFFERED, remind=False)
    if duel.halt:
        return
    if duel.swap_asked:
        yield wait(0, Occasion.SWAP_ASKED)
    if user := duel.first_volunteer:
        yield Wait(duel.alters[0].player, Reason(Occasion.VOLUNTEERED, user))


def stopped(duel: Duel) -> Duel:
    return replace(duel, due_at=None, overdue=False)


def with_deadline(duel: Duel, now: float) -> Duel:
    """The deadline runs only while one Alter waits for the other."""
    hours = duel.options.deadline_hours
    if hours is None or duel.due_at is not None or not duel.running or len(late(duel)) != 1:
        return duel
    return replace(duel, due_at=now + hours * HOUR)


def deadline(duel: Duel) -> float | None:
    return None if duel.overdue else duel.due_at
