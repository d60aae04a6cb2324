"""What the practice opponent has already said to a person.

It is read from their own duels, so there is nothing more to store, download or erase.
"""

from cogs.skate.common.duels import duels_of
from engine.skate.practice.opponent import SEAT
from engine.skate.rules import SKATE
from engine.store import Store

DUELS_RECALLED = 6
MOST_OPENED = 20  # Invitations and duels of one account's two Alters also list a single player.


async def said_to(store: Store, user: int) -> tuple[int, ...]:
    """The checksums of its lines in their latest practice duels, the longest ago first."""
    theirs = await duels_of(store, user, finished=True)
    alone = [one for one in theirs if {*one.standing.players} == {user}]
    duels: list[tuple[int, ...]] = []
    for listing in alone[:MOST_OPENED]:
        if said := (await store.load(SKATE, listing.id)).state.alters[SEAT].said:
            duels.append(said)
        if len(duels) == DUELS_RECALLED:
            break
    latest_first = dict.fromkeys(line for said in duels for line in reversed(said))
    return tuple(reversed(latest_first))
