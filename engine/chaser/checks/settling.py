"""What a settled check does: damage, defeat, and the Tags offered afterwards."""

from collections.abc import Callable, Iterable

from engine.chaser.checks.check_view import check_key, check_view, open_checks, result_of
from engine.chaser.checks.who import round_of
from engine.chaser.model.action import Challenge, Check, CheckResult
from engine.chaser.model.changes import changes
from engine.chaser.model.character import Character, TagKind
from engine.chaser.model.events import ChallengeEnded, CheckSettled, OfferTaken
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import BLANK, MAX_OFFERS, Track
from engine.chaser.model.update import CampaignUpdate, found, without
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import Words

LAPSED = Phrase("That offer was taken, or has lapsed.")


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


class DismissOffer(Move, frozen=True):
    """The GM gives no Tag for a miss."""

    check: int
    and_older: bool = False


def settle(update: CampaignUpdate, check: Check) -> None:
    if _take_effect(update, check).won:
        winner = update.character(check.character).stored_name
        _take_off_the_table(update, check.challenge, defeated=True, by=winner)


def settle_each(update: CampaignUpdate, is_due: Callable[[Check], bool]) -> None:
    """Settle open checks, the oldest first. A final blow may settle later ones on its way."""
    while check := next(filter(is_due, open_checks(update.state)), None):
        settle(update, check)


def make_way(update: CampaignUpdate, character: int | None) -> None:
    """Settle a character's open checks, and end their calls and offers. None is everyone."""
    update.set(calls={} if character is None else without(update.state.calls, character))
    settle_each(update, lambda check: character in (None, check.character))
    for check in update.state.checks.values():
        if character in (None, check.character):
            _keep_while_offered(update, check.but(player_offer=False))
    _withdraw(update, gm_offers(update.state)[:-MAX_OFFERS])


def close_checks(update: CampaignUpdate, character: int | None = None) -> None:
    """Like `make_way`. Given a character, it also withdraws the GM's offers about them."""
    make_way(update, character)
    _withdraw(update, (check for check in gm_offers(update.state) if check.character == character))


def close_offers(update: CampaignUpdate) -> None:
    if update.state.finished:
        _withdraw(update, gm_offers(update.state))


def gm_offers(state: Campaign) -> list[Check]:
    """The misses that the GM has yet to answer, the oldest first."""
    return [check for check in state.checks.values() if check.gm_offer]


def end_challenge(update: CampaignUpdate, key: int, *, defeated: bool) -> None:
    """The GM ends a Challenge. Its open checks count as they lie, and one may win it."""
    settle_each(update, lambda check: check.challenge == key)
    if key in update.state.challenges:
        _take_off_the_table(update, key, defeated=defeated)


def shape(update: CampaignUpdate, move: ShapeChallenge) -> None:
    check = found(update.state.checks, move.check, LAPSED)
    update.own(
        check.character,
        Phrase("Only {name}'s player can change the Challenge's Tags for this check."),
    )
    if not check.player_offer:
        raise Stale(LAPSED)
    old = update.challenge(check.challenge)
    if bool(move.remove) == bool(move.add.strip()):
        raise Refusal("Do one of the two: write a new Tag, or pick one to remove.")
    if move.remove:
        tags = tuple(tag for tag in old.tags if tag.id != move.remove)
        if tags == old.tags:
            raise Stale("{challenge} no longer has that Tag.", challenge=old.name)
    else:
        tags = (*old.tags, update.new_tag(old, move.add))
    _take_offer(update, check.but(player_offer=False), old, old.but(tags=tags))


def complicate(update: CampaignUpdate, move: Complicate) -> None:
    update.gm_only(Phrase("Only the GM can give that Tag."))
    check = found(update.state.checks, move.check, LAPSED)
    if not check.gm_offer:
        raise Stale(LAPSED)
    old = update.character(check.character) if move.doubt else update.challenge(check.challenge)
    tag = update.new_tag(old, move.text, TagKind.DOUBT if move.doubt else TagKind.OWN)
    _take_offer(update, check.but(gm_offer=False), old, old.but(tags=(*old.tags, tag)))
    # A hidden place is told the Tag's words, but the sheet that everyone reads is not.
    update.put(old.but(tags=(*old.tags, update.for_the_sheet(old, tag))))


def dismiss(update: CampaignUpdate, move: DismissOffer) -> None:
    update.gm_only(Phrase("Only the GM can dismiss that offer."))
    oldest = 0 if move.and_older else move.check
    offers = [check for check in gm_offers(update.state) if oldest <= check.id <= move.check]
    if not offers:
        raise Stale(LAPSED)
    _withdraw(update, offers)


def _take_effect(update: CampaignUpdate, check: Check) -> CheckResult:
    result = result_of(update.state, check)
    character = update.character(check.character)
    check = check.but(result=result, accepted=False, held_at=None)
    update.log(CheckSettled(character.stored_name, character.player, check))
    session = update.state.session
    if not check.spot.private:
        criticals = session.criticals + result.critical
        update.set(session=session.but(checks=session.checks + 1, criticals=criticals))
    challenge = update.state.challenges.get(check.challenge)
    if challenge and check.track:
        _exchange_blows(update, character, challenge, check.track, result)
        check = check.but(player_offer=result.successes > 0, gm_offer=result.successes < 2)
    _keep_while_offered(update, check)
    return result


def _take_off_the_table(
    update: CampaignUpdate, key: int, *, defeated: bool, by: Words = BLANK
) -> None:
    # An accepted check was only waiting for the GM, so its damage counts.
    for check in open_checks(update.state):
        if check.challenge == key and check.accepted:
            _take_effect(update, check)
    update.drop(challenge := update.challenge(key))
    update.set(
        calls={who: call for who, call in update.state.calls.items() if call.challenge != key}
    )
    # A player who was still choosing has lost their rerolls, so their check hurts nobody.
    settle_each(update, lambda check: check.challenge == key)
    for check in update.state.checks.values():
        if check.challenge == key:
            _keep_while_offered(update, check.but(player_offer=False))
    if defeated and not challenge.spot.private:
        session = update.state.session
        update.set(session=session.but(overcome=(*session.overcome, challenge.name)[-10:]))
    update.announce(ChallengeEnded(challenge, defeated, by))


def _withdraw(update: CampaignUpdate, offers: Iterable[Check]) -> None:
    for check in offers:
        _keep_while_offered(update, check.but(gm_offer=False))


def _take_offer(
    update: CampaignUpdate, check: Check, old: Character | Challenge, new: Character | Challenge
) -> None:
    update.put(new)
    _keep_while_offered(update, check)
    update.announce(OfferTaken(update.ctx.actor, changes(old, new)))


def _keep_while_offered(update: CampaignUpdate, check: Check) -> None:
    if check.player_offer or check.gm_offer:
        update.put(check)
    else:
        update.drop(check)
        update.post(check_key(check.id), check_view(update.state, check))


def _exchange_blows(
    update: CampaignUpdate,
    character: Character,
    challenge: Challenge,
    track: Track,
    result: CheckResult,
) -> None:
    challenge = _in_its_round(update.state, challenge)
    taken = min(character.health[track], character.damage[track] + result.taken)
    character = character.but(damage=character.damage.at(track, taken))
    dealt = min(challenge.ratings[track], challenge.damage[track] + result.dealt)
    challenge = challenge.but(damage=challenge.damage.at(track, dealt))
    if result.fell:
        character = character.but(deeds=character.deeds.but(defeated=True))
        challenge = challenge.but(out=(*challenge.out, character.id))
    update.put(character)

    acted = tuple(sorted({*challenge.acted, character.id}))
    update.put(_in_its_round(update.state, challenge.but(acted=acted)))


def _in_its_round(state: Campaign, challenge: Challenge) -> Challenge:
    number, _ = round_of(state, challenge)
    return challenge if number == challenge.round else challenge.but(round=number, acted=())


MOVES = [
    rule(ShapeChallenge, shape, Phrase("a change to a Challenge's Tags")),
    rule(Complicate, complicate, Phrase("a Tag given after a failed die")),
    rule(DismissOffer, dismiss, Phrase("dismissing the offer of a Tag")),
]
