"""Keeps anyone from pestering a person with deals, invitations or a GM's seat.

The counts are held in memory only, so a restart allows each sender a few more pings.
"""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from cogs.kit import Bot, Tap
from cogs.kit.consent import blocked_by
from cogs.kit.delivery.clock import now
from engine.notices import DAY

MOST_UNANSWERED = 2  # The second lets a sender correct a slip in the first.
FORGOTTEN_AFTER = DAY  # It is counted from the sender's last try, so keeping on never helps.


class _Tries(NamedTuple):
    """What one sender has asked of one person, with no answer."""

    times: int
    at: float
    about: int  # The id of the game or channel that the last one was about.


_unanswered: WeakKeyDictionary[Bot, LRUCache[int, dict[int, _Tries]]] = WeakKeyDictionary()


def count(tap: Tap, people: Iterable[int], about: int) -> None:
    """Call it before making the message that would ping them."""
    for person in people:
        tries = _tries_at(tap.bot, person)
        times = tries[tap.user_id].times if tap.user_id in tries else 0
        _unanswered[tap.bot][person] = tries | {tap.user_id: _Tries(times + 1, now(), about)}


def answered(tap: Tap, about: int) -> None:
    """This person has taken part in that game or channel, so its senders may ping them again."""
    tries = _tries_at(tap.bot, tap.user_id)
    _unanswered[tap.bot][tap.user_id] = {by: one for by, one in tries.items() if one.about != about}


async def allowed(bot: Bot, sender: int, people: Iterable[int]) -> list[int]:
    """Those of `people` who have neither blocked the sender nor kept ignoring them."""
    found = []
    for person in people:
        tries = _tries_at(bot, person).get(sender)
        is_ignoring = tries is not None and tries.times > MOST_UNANSWERED
        if not is_ignoring and sender not in (person, *await blocked_by(bot.store, person)):
            found.append(person)
    return found


def _tries_at(bot: Bot, person: int) -> dict[int, _Tries]:
    """By sender."""
    tries = _unanswered.setdefault(bot, LRUCache(10_000)).get(person, {})
    return {sender: one for sender, one in tries.items() if now() < one.at + FORGOTTEN_AFTER}
