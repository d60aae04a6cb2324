"""What a settled check does: damage, defeat, and the Tags offered afterwards."""

from engine.chaser.changes import changes
from engine.chaser.character import Character, TagKind
from engine.chaser.check_view import check_key, check_view, open_checks, result_of
from engine.chaser.draft import Draft, found, rule
from engine.chaser.events import ChallengeEnded, CheckSettled, OfferTaken
from engine.chaser.state import Challenge, Check, Result
from engine.chaser.terms import BLANK, Track
from engine.chaser.tracker import contenders, tracker_key, tracker_view
from engine.game import Move
from engine.refusal import Refusal, Stale
from engine.words import Words

LAPSED = "That offer was taken, or has lapsed."


class ShapeChallenge(Move, frozen=True):
    """The player's offer after a success: add a Tag to the Challenge, or remove one."""

    check: int
    remove: int = 0
    add: str = ""


class Complicate(Move, frozen=True):
    """The GM's offer after a failed die: a Tag for the Challenge, or a Doubt Tag."""

    check: int
    doubt: bool
    text: str


def settle(draft: Draft, check: Check) -> None:
    result = result_of(draft.state, check)
    character = draft.character(check.character)
    check = check.but(result=result, accepted=False)
    draft.log(CheckSettled(character.called, character.player, check))
    session = draft.state.session
    draft.set(
        session=session.but(
            checks=session.checks + 1, criticals=session.criticals + result.critical
        )
    )
    challenge = draft.state.challenges.get(check.challenge)
    if not challenge or not check.track:
        _keep_while_offered(draft, check)
        return
    challenge = _exchange_blows(draft, character, challenge, check.track, result)
    offers = check.but(player_offer=result.successes > 0, gm_offer=result.successes < 2)
    _keep_while_offered(draft, offers)
    if result.won:
        end_challenge(draft, challenge, defeated=True, by=character.called)


def close_checks(draft: Draft, character: int | None = None) -> None:
    """Settle what is open as it lies, and let the offers lapse: everyone's, or one character's."""
    for key in list(draft.state.checks):
        check = draft.state.checks.get(key)
        if check and character in (None, check.character) and not check.result:
            settle(draft, check)
    for check in list(draft.state.checks.values()):
        if character in (None, check.character):
            _keep_while_offered(draft, check.but(player_offer=False, gm_offer=False))


def end_challenge(draft: Draft, challenge: Challenge, *, defeated: bool, by: Words = BLANK) -> None:
    draft.drop(challenge)
    # With the Challenge gone, a check still open against it does no damage either way.
    for check in open_checks(draft.state):
        if check.challenge == challenge.id:
            settle(draft, check)
    for check in list(draft.state.checks.values()):
        if check.challenge == challenge.id:
            _keep_while_offered(draft, check.but(player_offer=False))
    if defeated:
        session = draft.state.session
        draft.set(session=session.but(overcome=(*session.overcome, challenge.name)[-10:]))
    last_look = tracker_view(draft.state, challenge, over=True, defeated=defeated)
    draft.post(tracker_key(challenge.id), last_look)
    ended = ChallengeEnded(challenge, defeated, by)
    if by:  # the check's own message tells of it
        draft.log(ended)
    else:
        draft.announce(ended)


@rule(ShapeChallenge, "a change to a Challenge's Tags")
def shape(draft: Draft, move: ShapeChallenge) -> None:
    check = found(draft.state.checks, move.check, LAPSED)
    draft.own(check.character, "change the Challenge's Tags for this check")
    if not check.player_offer:
        raise Stale(LAPSED)
    old = draft.challenge(check.challenge)
    if bool(move.remove) == bool(move.add.strip()):
        raise Refusal("Do one of the two: write a new Tag, or pick one to remove.")
    if move.remove:
        tags = tuple(tag for tag in old.tags if tag.id != move.remove)
        if tags == old.tags:
            raise Stale(f"{old.name} no longer has that Tag.")
    else:
        tags = (*old.tags, draft.new_tag(old, move.add))
    _take_offer(draft, check.but(player_offer=False), old, old.but(tags=tags))


@rule(Complicate, "a Tag given after a failed die")
def complicate(draft: Draft, move: Complicate) -> None:
    draft.gm_only("give that Tag")
    check = found(draft.state.checks, move.check, LAPSED)
    if not check.gm_offer:
        raise Stale(LAPSED)
    old = draft.character(check.character) if move.doubt else draft.challenge(check.challenge)
    tag = draft.new_tag(old, move.text, TagKind.DOUBT if move.doubt else TagKind.OWN)
    _take_offer(draft, check.but(gm_offer=False), old, old.but(tags=(*old.tags, tag)))


def _take_offer(
    draft: Draft, check: Check, old: Character | Challenge, new: Character | Challenge
) -> None:
    draft.put(new)
    _keep_while_offered(draft, check)
    draft.announce(OfferTaken(draft.ctx.actor, changes(old, new)))


def _keep_while_offered(draft: Draft, check: Check) -> None:
    if check.player_offer or check.gm_offer:
        draft.put(check)
    else:
        draft.drop(check)
        draft.post(check_key(check.id), check_view(draft.state, check))


def _exchange_blows(
    draft: Draft, character: Character, challenge: Challenge, track: Track, result: Result
) -> Challenge:
    taken = min(character.health[track], character.damage[track] + result.taken)
    character = character.but(damage=character.damage.at(track, taken))
    dealt = min(challenge.ratings[track], challenge.damage[track] + result.dealt)
    challenge = challenge.but(damage=challenge.damage.at(track, dealt))
    if result.fell:
        character = character.but(deeds=character.deeds.but(defeated=True))
        challenge = challenge.but(out=(*challenge.out, character.id))
    draft.put(character)

    acted = {*challenge.acted, character.id}
    fighting = {one.id for one in contenders(draft.state)} - set(challenge.out)
    challenge = challenge.but(acted=() if fighting <= acted else tuple(sorted(acted & fighting)))
    draft.put(challenge)
    return challenge
