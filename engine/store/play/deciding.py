"""Working out all that one move changes. Nothing here touches the database."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from engine import notices
from engine.chance import Chance
from engine.codec import encode, with_version
from engine.erasing import Striker, accounts_in, authors_in
from engine.game import CHANNEL, Context, Outcome, Post, Rules, Standing, Worth
from engine.language import speaking
from engine.notices import Notices
from engine.refusal import Stale
from engine.store.play import striking
from engine.store.play.bookmarks import MANY_EVENTS, marks_of_row
from engine.store.records import Game, Origin, SavedMove


class Process(Protocol):
    """What the running bot knows and the database doesn't. `Store` explains each."""

    listening_since: Callable[[int], float]
    edits_freely: Callable[[int], bool]


@dataclass(slots=True)
class Submission:
    """A move that is waiting to be played."""

    rules: Rules[Any, Any]
    game_id: int
    origin: Origin
    name: str  # The log records the move under this name.
    apply: Callable[[Game[Any], Context], Outcome[Any]]
    process: Process
    starts: bool = False
    only_notifies: bool = False  # It sends notices, and leaves the state as it is.
    nudges: Collection[int] | None = None
    # The result of the last try. If the server's answer was lost, that try may have been committed.
    last_try: SavedMove[Any] | None = None


class Decision(NamedTuple):
    played: SavedMove[Any]
    shown: dict[str, Post]  # These are all the posts of the new state, by key.
    owed: list[tuple[Post, Worth]]  # These are the posts that are new or changed.
    is_public: bool  # The other players can tell that a move was made.
    striker: Striker | None  # It is for the past, if the move strikes words.
    is_hidden: bool  # It was made in a place that some of them may not see.


class LogRows(NamedTuple):
    log: list[dict[str, Any]]
    bookmarks: list[dict[str, Any]]
    named: set[int]  # These people are named in the events or in the new state.


def posts_of(rules: Rules[Any, Any], state: Any) -> dict[str, Post]:
    return {post.key: post for post in rules.posts(state)}


def decide(
    game: Game[Any], shown_before: Mapping[str, Post], moved_at: float, move: Submission
) -> Decision:
    """Ask the rules. `moved_at` is the time of the game's last public move."""
    origin, rules = move.origin, move.rules
    ctx = _context(game, move)
    with speaking(origin.language or game.language):  # Rules may word text that joins the story.
        outcome = move.apply(game, ctx)
    striker = None
    if outcome.strikes:
        game, outcome, striker = striking.from_the_present(game, outcome)
    standing = rules.standing(outcome.state)
    shown = posts_of(rules, outcome.state)
    had_agreed = {CHANNEL, *game.standing.players, *game.notices.agreed}
    agreed = had_agreed | {*standing.players, origin.actor}
    owed = []
    for key, post in ({post.key: post for post in outcome.posts} | shown).items():
        old = shown_before.get(key) if post.to in had_agreed else None
        # Someone who has erased their data has a negative id, and gets no DM.
        if post != old and post.to >= CHANNEL and post.to in agreed:
            owed.append((post, rules.worth(old and old.view, post.view)))
    is_public = standing != game.standing or any(post.to == CHANNEL for post, _ in owed)
    later, due = _notices(game, moved_at, move, outcome, standing, is_public, agreed)
    owed += [(notice, Worth.NEWS) for notice in due]
    after = replace(
        game,
        state=outcome.state,
        seed=ctx.chance.seed,
        standing=standing,
        moves=game.moves + len(_row_starts(outcome)),
        notices=later,
        # A game in a DM has no server to choose its language, so it follows its player's.
        language=game.language if game.place.guild_id else origin.language or game.language,
    )
    documents = origin.documents(standing) if origin.documents else ()
    played = SavedMove(after, origin.actor, outcome, ctx.chance.draws, [], documents)
    return Decision(played, shown, owed, is_public, striker, ctx.in_private_thread)


def log_rows(played: SavedMove[Any], move: Submission, state: bytes) -> LogRows:
    """What the move adds to the log. `state` is the game's new state, encoded."""
    game, origin, events = played.game, move.origin, played.outcome.events
    starts = _row_starts(played.outcome)
    first = game.moves + 1 - len(starts)
    parts, marks = [], []
    for number, start in enumerate(starts, first):  # An import's events are decoded row by row.
        some = events[start : start + MANY_EVENTS]
        parts.append(with_version(some, game.rules.version))
        marks += marks_of_row(game, number, origin.now, some)
    # These need not be players. A character from another game brings the Tags that others wrote
    # for it, a chronicle may keep anyone's message, and an import brings a whole history.
    named = authors_in(state).union(*map(authors_in, parts))
    if move.starts:
        named |= accounts_in(state, *parts)
    each = {"game_id": game.id, "at": origin.now, "actor": origin.actor}
    rows = [
        {**each, "number": number, "request": None, "move": "", "events": part, "draws": b"[]"}
        for number, part in enumerate(parts, first)
    ]
    rows[-1] |= {"request": origin.request, "move": move.name, "draws": encode(played.draws)}
    return LogRows(rows, marks, named)


def _row_starts(outcome: Outcome[Any]) -> range:
    """The index of the first event in each row. A long move is split, so that no row is huge."""
    return range(0, len(outcome.events) or 1, MANY_EVENTS)


def _context(game: Game[Any], move: Submission) -> Context:
    origin, place = move.origin, move.origin.place
    if place is not None:
        game.admit(origin.actor, place)
    is_hidden = origin.gate is not None and origin.gate(game)
    return Context(
        origin.actor,
        origin.now,
        Chance(game.seed, origin.request or 0),
        origin.admin and place is not None and game.is_near(place),
        min(move.process.listening_since(game.place.guild_id), origin.now),
        place.channel_id if place and game.is_at(place) else 0,
        place is not None and game.is_private(place, is_hidden),
        game.notices.may_alarm(origin.now),
    )


def _notices(
    game: Game[Any],
    moved_at: float,
    move: Submission,
    outcome: Outcome[Any],
    standing: Standing,
    is_public: bool,
    agreed: set[int],
) -> tuple[Notices, list[Post]]:
    """The notices that the game keeps for later, and those that go out now."""
    rules, actor, now = move.rules, move.origin.actor, move.origin.now
    pace, channel_id = rules.pace(outcome.state), game.place.channel_id
    after = notices.after_move(
        game.notices,
        notices.waits_in(rules, outcome.state, standing),
        outcome.news,
        version=rules.version,
        pace=pace,
        # A game from release 1.0.0 has no record of its wait, which began at its last move.
        now=moved_at if move.only_notifies else now,
        actor=actor,
        in_public=is_public,
    )
    after = notices.with_agreed(after, agreed, standing)
    if move.nudges is not None:
        return notices.nudge(after, move.nudges, actor, pace, now, channel_id, agreed)
    after, due = notices.spare_strangers(*notices.take_due(after, pace, now, channel_id), agreed)
    if move.only_notifies and after == game.notices and not is_public:
        raise Stale("Nothing is due.")
    return after, due
