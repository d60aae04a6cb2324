"""Who must be told what, and when. It is the same for every game, and as pure as their rules.

A game says who it waits for and what news there is. `Notices` is saved with each move, and
remembers since when, who has been told, and when the next notice is due.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from math import ceil
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from engine.codec import encode, split_version, with_version
from engine.game import News, Pace, Post, Rules, Standing, View, Wait
from engine.language import Plural
from engine.refusal import Refusal
from engine.words import NOBODY

MINUTE, HOUR, DAY = 60, 3600, 86_400

# People at a live table are looking. Elsewhere a short delay merges moves that come together.
TELL_AFTER = {Pace.LIVE: 3 * MINUTE, Pace.RELAXED: 30, Pace.BY_POST: 30}
# Counted from when a wait began. After the last, only a nudge reaches them.
REMIND_AFTER = {
    Pace.LIVE: (20 * MINUTE, 2 * HOUR, DAY),
    Pace.RELAXED: (8 * HOUR, DAY, 3 * DAY),
    Pace.BY_POST: (2 * DAY, 5 * DAY, 12 * DAY),
}
NUDGE_EVERY = {Pace.LIVE: 5 * MINUTE, Pace.RELAXED: 2 * HOUR, Pace.BY_POST: DAY}
SHORTEST_CLOCK = 20 * MINUTE  # A deadline at least this far off earns a reminder at half time.
ALARM_EVERY = 10 * MINUTE  # A pause or a limit pings a table no more often than this.

KEY = "!"  # Among a game's posts, the key of each notice starts with this.


class YourMove(View, frozen=True):
    """What a game waits for, if its rules name only who."""


class Item(Struct, frozen=True, omit_defaults=True):
    """A wait, or news that is still to be told."""

    who: int
    what: Raw  # One of the game's views, as it is stored.
    since: float
    due: float | None = None  # When its next notice is due.
    told: bool = False
    is_news: bool = False
    remind: bool = True
    until: float | None = None
    told_by: str | None = None
    nudged_at: float | None = None
    thread: int = 0


class Notices(Struct, frozen=True, omit_defaults=True):
    items: tuple[Item, ...] = ()
    sent: int = 0
    agreed: tuple[int, ...] = ()  # They are no players now, but have played or made a move.
    mentioned: tuple[int, ...] = ()  # They never did either, and have had their one mention.
    alarmed_at: float | None = None

    def may_alarm(self, now: float) -> bool:
        return self.alarmed_at is None or abs(now - self.alarmed_at) >= ALARM_EVERY

    @property
    def due(self) -> float | None:
        return min((item.due for item in self.items if item.due is not None), default=None)


class Message(View, frozen=True):
    """One notice to one person. Items that are `told` already are a reminder or a nudge."""

    items: tuple[Item, ...]
    channel_id: int  # They are mentioned here if no DM can reach them.
    nudged_by: int = NOBODY
    unasked: bool = False  # They have no part in the game yet, so they get no DM.


def waits_in(rules: Rules[Any, Any], state: object, standing: Standing) -> list[Wait]:
    if rules.waits is None:
        return [Wait(who, YourMove()) for who in standing.waiting_for if who > NOBODY]
    return [wait for wait in rules.waits(state) if wait.who > NOBODY]


def what_of(rules: Rules[Any, Any], item: Item) -> View:
    is_plain = rules.waits is None and not item.is_news
    what: View = YourMove() if is_plain else rules.read_view(bytes(item.what))
    return what


def waiting(notices: Notices, waits: Iterable[Wait], version: int, now: float) -> Iterator[Item]:
    """Each wait with what is known of it. One that is new begins `now`."""
    known = {_identity(item): item for item in notices.items if not item.is_news}
    seen = set()
    for wait in waits:
        if (identity := (wait.who, encode(wait.what))) not in seen:
            seen.add(identity)
            item = known.get(identity) or Item(wait.who, Raw(with_version(wait.what, version)), now)
            yield replace(
                item, until=wait.until, told_by=wait.told_by, remind=wait.remind, thread=wait.thread
            )


def after_move(
    notices: Notices,
    waits: Iterable[Wait],
    news: Sequence[News],
    *,
    version: int,
    pace: Pace,
    now: float,
    actor: int,
    in_public: bool,
) -> Notices:
    """Someone who moves in public is at the table. A secret move must not shift any time."""
    present = actor if in_public else NOBODY
    live, soon = pace is Pace.LIVE, now + TELL_AFTER[pace]
    clocks = {(item.who, bytes(item.what)): (item.until, item.remind) for item in notices.items}
    items = []
    for item in waiting(notices, waits, version, now):
        is_new = not item.told and item.due is None
        if item.who == (actor if is_new else present):
            quiet = now + REMIND_AFTER[pace][0] - 1
            item = replace(item, told=True, due=_reminder(item, pace, now, quiet))
        elif item.told:
            if (item.until, item.remind) != clocks[item.who, bytes(item.what)]:
                item = replace(item, due=_reminder(item, pace, now))
        else:
            first = now if live and item.until is not None else soon
            item = replace(item, due=min(first, item.due or first))
        items.append(item)
    items += (i for i in notices.items if i.is_news and not (live and i.who == present))
    if not notices.may_alarm(now):
        news = [one for one in news if not one.alarm]
    elif any(one.alarm for one in news):
        notices = replace(notices, alarmed_at=now)
    for one in news:
        if one.who > NOBODY and one.who != actor:
            what, due = Raw(with_version(one.what, version)), now if one.urgent else soon
            items.append(
                Item(one.who, what, now, due, is_news=True, told_by=one.told_by, thread=one.thread)
            )
    return replace(notices, items=tuple(items))


def with_agreed(notices: Notices, agreed: set[int], standing: Standing) -> Notices:
    """Remember those who have chosen a part in the game, where `standing` doesn't list them."""
    return replace(notices, agreed=tuple(sorted(agreed - {NOBODY, *standing.players})))


def spare_strangers(
    notices: Notices, due: list[Post], agreed: Container[int]
) -> tuple[Notices, list[Post]]:
    """Whoever has not chosen a part in the game gets one mention, and then nothing."""
    posts, mentioned = [], list(notices.mentioned)
    for post in due:
        if post.to in agreed:
            posts.append(post)
        elif post.to not in mentioned:
            mentioned.append(post.to)
            assert isinstance(post.view, Message)
            if untold := tuple(item for item in post.view.items if not item.told):
                posts.append(replace(post, view=replace(post.view, items=untold, unasked=True)))
    items = (replace(i, due=None) if i.told and i.who not in agreed else i for i in notices.items)
    return replace(notices, items=tuple(items), mentioned=tuple(mentioned)), posts


def take_due(
    notices: Notices, pace: Pace, now: float, channel_id: int
) -> tuple[Notices, list[Post]]:
    """One message for each person with something due. It takes along what would follow soon."""
    people = {item.who for item in notices.items if item.due is not None and item.due <= now}
    if not people:
        return notices, []
    soon = now + REMIND_AFTER[pace][0] / 4

    def goes(item: Item) -> bool:
        return item.who in people and item.due is not None and item.due <= soon

    items = (
        replace(item, told=True, due=_reminder(item, pace, max(now, item.due or 0)))
        if goes(item)
        else item
        for item in notices.items
        if not (item.is_news and goes(item))
    )
    posts = _posts(notices, list(filter(goes, notices.items)), channel_id)
    return replace(notices, items=tuple(items), sent=notices.sent + len(posts)), posts


def nudge(
    notices: Notices,
    people: Iterable[int],
    by: int,
    pace: Pace,
    now: float,
    channel_id: int,
    agreed: Container[int] | None = None,
) -> tuple[Notices, list[Post]]:
    """Remind those of `people` whom the game waits for, unless they were nudged lately."""
    wanted = set(people) - {by}
    late = [i for i in notices.items if i.who in wanted and i.remind and not i.is_news]
    if not late:
        raise Refusal("The game isn't waiting for anyone else, so there is nobody to nudge.")
    if not (late := [item for item in late if agreed is None or item.who in agreed]):
        raise Refusal("They haven't joined this game, so I won't ping them again.")
    again = {item.who: item.nudged_at + NUDGE_EVERY[pace] for item in late if item.nudged_at}
    going = [item for item in late if again.get(item.who, now) <= now]
    if not going:
        raise Refusal(_not_yet(min(again.values()) - now))
    quiet = now + REMIND_AFTER[pace][0] / 4
    items = (
        replace(item, told=True, nudged_at=now, due=_reminder(item, pace, now, quiet))
        if item in going
        else item
        for item in notices.items
    )
    posts = _posts(notices, [replace(item, told=True) for item in going], channel_id, by)
    return replace(notices, items=tuple(items), sent=notices.sent + len(posts)), posts


def _posts(notices: Notices, items: list[Item], channel_id: int, by: int = NOBODY) -> list[Post]:
    """What belongs to a thread goes apart, as the thread may be private."""
    groups: dict[tuple[int, int], list[Item]] = {}
    for item in items:
        groups.setdefault((item.who, item.thread or channel_id), []).append(item)
    return [
        Post(f"{KEY}{n}", Message(tuple(group), where, by), who)
        for n, ((who, where), group) in enumerate(groups.items(), notices.sent)
    ]


def _reminder(item: Item, pace: Pace, now: float, quiet_until: float = 0) -> float | None:
    """When the next reminder is due. Those that were missed while the bot was down are skipped."""
    if not item.remind:
        return None
    times = [item.since + after for after in REMIND_AFTER[pace]]
    times = [time for time in times if time > quiet_until]
    if item.until is not None and item.until - item.since >= SHORTEST_CLOCK:
        times.append((item.since + item.until) / 2)
    return min((time for time in times if time > now), default=None)


def _identity(item: Item) -> tuple[int, bytes]:
    return item.who, split_version(bytes(item.what))[0]


def _not_yet(seconds: float) -> Plural:
    if seconds > HOUR:
        return Plural(
            "They were nudged a short while ago. You can again in {n} hour.",
            "They were nudged a short while ago. You can again in {n} hours.",
            ceil(seconds / HOUR),
        )
    return Plural(
        "They were nudged a short while ago. You can again in {n} minute.",
        "They were nudged a short while ago. You can again in {n} minutes.",
        ceil(seconds / MINUTE),
    )
