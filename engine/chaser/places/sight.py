"""Who knows of what is going on in a private thread, or in a hidden linked channel.

The bot can't list a thread's members, so it goes by where a person asks from: `at` is one of the
campaign's channels or threads, 0 for anywhere else, such as a DM, and None if it isn't known.
"""

from engine.chaser.model.action import Spot
from engine.chaser.model.state import Campaign


def seen_from(state: Campaign, viewer: int, at: int | None) -> Campaign:
    """The campaign without the Challenges, checks and calls that are kept from this person."""
    if not private_threads(state):
        return state
    is_gm = viewer in state.gms
    # A notice's buttons have to work in a DM, for those who have already been in the thread.
    theirs = {key for key, one in state.characters.items() if one.player == viewer and at == 0}

    def sees(spot: Spot, *characters: int) -> bool:
        return not spot.private or spot.id == at or not theirs.isdisjoint(characters)

    return state.but(
        challenges={
            key: one for key, one in state.challenges.items() if is_gm or sees(one.spot, *one.cast)
        },
        checks={
            key: one for key, one in state.checks.items() if is_gm or sees(one.spot, one.character)
        },
        # A call fills in the next check's form, so not even the GM has it in another place.
        calls={key: call for key, call in state.calls.items() if sees(call.spot, key)},
    )


def private_threads(state: Campaign) -> set[int]:
    """The private threads that have an open Challenge, check or call."""
    shelves = (state.challenges, state.checks, state.calls)
    return {one.spot.id for shelf in shelves for one in shelf.values() if one.spot.private}
