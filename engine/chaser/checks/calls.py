"""The GM calls for a check from one character or several, in one message."""

from collections.abc import Iterator

from engine.chaser.checks.who import refuse_unless_able, refuse_unless_free
from engine.chaser.model.action import Call
from engine.chaser.model.character import Character
from engine.chaser.model.events import CheckCalled
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import BLANK, Soul, Track
from engine.chaser.model.update import CampaignUpdate, Pinging
from engine.game import Move, Post
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Stale
from engine.words import LINE, Words


class CallCheck(Move, frozen=True):
    character: int
    strategy: int | None = None  # the first character's
    soul: Soul | None = None
    challenge: int = 0
    track: Track | None = None
    action: str = ""
    others: tuple[int, ...] = ()  # who is called as well


class CallView(Pinging, frozen=True):
    number: int = 0
    due: tuple[tuple[int, Words], ...] = ()  # who has yet to roll: each player and character
    soul: Soul | None = None
    track: Track | None = None
    against: Words = BLANK
    action: Words = BLANK
    paused: bool = False


def call_key(number: int) -> str:
    return f"call:{number}"


def call(update: CampaignUpdate, move: CallCheck) -> None:
    update.gm_only(Phrase("Only the GM can call for a check."))
    challenge = update.challenge(move.challenge) if move.challenge else None
    action = update.ctx.words(move.action, Phrase("The action"), LINE, optional=True)
    key = call_key(update.step)
    for one in map(update.character, dict.fromkeys((move.character, *move.others))):
        refuse_unless_free(update.state, one, update.ctx.now)
        if challenge:
            refuse_unless_able(challenge, one, move.track)
        strategy = move.strategy if one.id == move.character else None
        made = Call(key, one.checks, move.challenge, strategy, move.soul, move.track, action)
        update.spot = update.take_part(one, challenge)
        made = made.but(spot=update.spot)
        if (standing := update.state.calls.get(one.id)) and standing.but(post=key) == made:
            continue
        update.set(calls={**update.state.calls, one.id: made})
        update.log(
            CheckCalled(
                one.id,
                one.stored_name,
                one.player,
                one.checks,
                move.soul,
                strategy,
                move.challenge,
                move.track,
                action,
                challenge.name if challenge else BLANK,
            )
        )
    if not update.events:
        raise Stale("You have already called for that check, so nobody was pinged again.")
    update.answer = key


def called(state: Campaign, key: str) -> list[Character]:
    """Who has yet to answer the call with this key."""
    return [state.characters[one] for one, call in state.calls.items() if call.post == key]


def posts(state: Campaign) -> Iterator[Post]:
    for key, call in {call.post: call for call in state.calls.values()}.items():
        due = tuple((one.player, one.stored_name) for one in called(state, key))
        challenge = state.challenges.get(call.challenge)
        against = challenge.name if challenge else BLANK
        number = int(key.split(":")[1])
        paused = state.pause is not None
        view = CallView(number, due, call.soul, call.track, against, call.action, paused)
        yield Post(key, view, thread=call.spot.id)


def close(update: CampaignUpdate, before: Campaign) -> None:
    """Post the final state of each call that now waits for nobody."""
    for call in before.calls.values():
        if not update.has_posted(call.post) and not called(update.state, call.post):
            update.post(call.post, CallView(action=call.action))


MOVES = [rule(CallCheck, call, Phrase("a call for a check"), while_paused=False)]
