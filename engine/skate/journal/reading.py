"""The journals as one reader may see them, and who may see or keep what."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.refusal import Refusal
from engine.skate.model.events import (
    DuelEvent,
    Entry,
    Epilogue,
    Joined,
    Mended,
    Played,
    Shuffled,
    Taken,
)
from engine.skate.model.state import Duel
from engine.skate.model.update import seated


def may_read(duel: Duel, user: int, event: DuelEvent) -> bool:
    seats = duel.seats_of(user)
    if isinstance(event, Entry) and event.unsealed:
        return event.seat in seats
    if not seats:
        if isinstance(event, Entry | Mended):
            return duel.shared or event.step in duel.played_openly
        return isinstance(event, Epilogue) and duel.epilogues_are_public
    if duel.ending is not None:
        return True
    if isinstance(event, Joined | Played):  # Either Alter on an account may be the one reading.
        return event.seat in seats and not duel.hands_over
    return not isinstance(event, Shuffled | Taken)


def check_may_read(duel: Duel, user: int) -> None:
    if duel.seat_of(user) is None and not duel.shared and not duel.played_openly:
        raise Refusal("The journals are private, unless both players choose to share them.")


def check_may_keep(duel: Duel, user: int) -> None:
    if not duel.shared:
        seated(duel, user)
    if not duel.step:
        raise Refusal("That duel hasn't had a turn, so there is nothing to keep.")


def readable_steps(duel: Duel, user: int) -> Sequence[int]:
    """The finished turns whose entries this person may read.

    A duel's last turn is among them, though an early ending may have left it without entries.
    """
    if duel.seat_of(user) is None and not duel.shared:
        return sorted(duel.played_openly)
    return range(1, duel.step + (duel.ending is not None))


def entries(duel: Duel, user: int, history: Iterable[DuelEvent]) -> dict[tuple[int, int], Entry]:
    """By step and seat: each as last mended, with its prompts if the reader knows them."""
    found: dict[tuple[int, int], Entry] = {}
    prompts = {}
    for event in history:
        match event:
            case Played() if duel.ending or may_read(duel, user, event):
                prompts[event.step, event.seat] = event.prompts
            case Entry() if may_read(duel, user, event):
                key = event.step, event.seat
                found[key] = replace(event, prompts=prompts.get(key, ()))
            case Mended(step, seat, text, response) if old := found.get((step, seat)):
                if (old.text, old.response) != (text, response):
                    found[step, seat] = replace(old, text=text, response=response, edited=True)
    return found


def epilogues(duel: Duel, user: int, history: Iterable[DuelEvent]) -> dict[int, Epilogue]:
    """The latest of each seat."""
    return {e.seat: e for e in history if isinstance(e, Epilogue) and may_read(duel, user, e)}
