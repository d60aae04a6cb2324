"""Keeps anyone from pestering a person with deals, invitations or a GM's seat."""

from collections.abc import Iterable
from typing import NamedTuple

from cachetools import LRUCache

from cogs.kit.consent import blocked_by
from cogs.kit.delivery.clock import now
from engine.notices import DAY
from engine.store import Store

MOST_UNANSWERED = 2  # The second lets a sender correct a slip in the first.
FORGOTTEN_AFTER = DAY  # It is counted from the sender's last try, so keeping on never helps.


class _Tries(NamedTuple):
    """What one sender has asked of one person, with no answer."""

    times: int
    at: float
    about: int  # The id of the game or channel that the last one was about.


class Pings:
    """The counts are held in memory only, so a restart allows each sender a few more pings."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # The keys are a person, and then a sender.
        self._unanswered: LRUCache[int, dict[int, _Tries]] = LRUCache(10_000)

    def count(self, sender: int, people: Iterable[int], about: int) -> None:
        """Call it before making the message that would ping them."""
        for person in people:
            tries = self._tries_at(person)
            times = tries[sender].times if sender in tries else 0
            self._unanswered[person] = tries | {sender: _Tries(times + 1, now(), about)}

    def answered(self, person: int, about: int) -> None:
        """They have taken part in that game or channel, so its senders may ping them again."""
        if tries := self._tries_at(person):  # An empty entry would push someone's count out.
            self._unanswered[person] = {by: one for by, one in tries.items() if one.about != about}

    async def allowed(self, sender: int, people: Iterable[int]) -> list[int]:
        """Those of `people` who have neither blocked the sender nor kept ignoring them."""
        found = []
        for person in people:
            tries = self._tries_at(person).get(sender)
            is_ignoring = tries is not None and tries.times > MOST_UNANSWERED
            if not is_ignoring and sender not in (person, *await blocked_by(self._store, person)):
                found.append(person)
        return found

    def _tries_at(self, person: int) -> dict[int, _Tries]:
        tries = self._unanswered.get(person, {})
        return {sender: one for sender, one in tries.items() if now() < one.at + FORGOTTEN_AFTER}
