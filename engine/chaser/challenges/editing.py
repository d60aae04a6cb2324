"""Adding, editing and ending Challenges."""

from collections.abc import Sequence

from engine.chaser.challenges.tracker import tracker_key
from engine.chaser.checks.check_view import open_checks
from engine.chaser.checks.settling import end_challenge
from engine.chaser.model.action import Challenge
from engine.chaser.model.changes import changes
from engine.chaser.model.events import BackIn, ChallengeBegan, Edited
from engine.chaser.model.names import term
from engine.chaser.model.session_flow import be_in_session
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import MAX_CHALLENGES, Track, Tracks
from engine.chaser.model.update import (
    TAG_TWICE,
    CampaignUpdate,
    damage_leaving,
    distinct,
    kept,
    within,
)
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import named


class AddChallenge(Move, frozen=True):
    name: str
    tags: tuple[str, ...] = ()
    ratings: tuple[int, int, int] = (0, 0, 0)  # Mind, Body, Spirit; 0 for none


class EditChallenge(Move, frozen=True):
    """What is None stays as it is. A new rating keeps the damage done so far."""

    challenge: int
    name: str | None = None
    tags: tuple[str, ...] | None = None
    ratings: tuple[int, int, int] | None = None
    left: tuple[int, int, int] | None = None


class EndChallenge(Move, frozen=True):
    challenge: int
    defeated: bool = False


class BringBack(Move, frozen=True):
    challenge: int
    character: int


def make_challenge(
    update: CampaignUpdate, name: str, tags: Sequence[str], ratings: Sequence[int]
) -> Challenge:
    bare = Challenge(
        update.new_id(), update.ctx.words(name, Phrase("A Challenge's name")), _rated(ratings)
    )
    return _tagged(update, bare, tags)


def begin_challenge(update: CampaignUpdate, challenge: Challenge) -> None:
    if len(update.state.challenges) >= MAX_CHALLENGES:
        raise Refusal(
            "{limit} Challenges are open, which is the limit. End one first.", limit=MAX_CHALLENGES
        )
    _refuse_twin(update.state, challenge)
    challenge = challenge.but(spot=update.spot)
    be_in_session(update)
    update.put(challenge)
    update.log(ChallengeBegan(challenge))
    update.answer = tracker_key(challenge.id)


def add(update: CampaignUpdate, move: AddChallenge) -> None:
    update.gm_only(Phrase("Only the GM can add a Challenge."))
    begin_challenge(update, make_challenge(update, move.name, move.tags, move.ratings))


def edit(update: CampaignUpdate, move: EditChallenge) -> None:
    update.gm_only(Phrase("Only the GM can edit a Challenge."))
    old = new = update.challenge(move.challenge)
    if move.name is not None:
        new = new.but(
            name=kept(update.ctx.words(move.name, Phrase("A Challenge's name")), [old.name])
        )
        _refuse_twin(update.state, new)
    if move.tags is not None:
        new = _tagged(update, new, move.tags)
    if move.ratings is not None:
        ratings = _rated(move.ratings)
        new = new.but(ratings=ratings, damage=new.damage.up_to(ratings))
    if move.left is not None:
        new = new.but(damage=damage_leaving(move.left, new.ratings))
    for check in open_checks(update.state):
        if check.challenge == old.id and check.track and check.track not in new.tracks:
            raise Refusal(
                "A check against its {track} is open. Settle that first.", track=term(check.track)
            )
    if not (made := changes(old, new)):
        raise Refusal("That changes nothing.")
    update.put(new)
    update.announce(Edited(update.ctx.actor, made, as_gm=True))
    if new.has_fallen:
        end_challenge(update, new.id, defeated=True)


def end(update: CampaignUpdate, move: EndChallenge) -> None:
    update.gm_only(Phrase("Only the GM can end a Challenge."))
    end_challenge(update, update.challenge(move.challenge).id, defeated=move.defeated)


def bring_back(update: CampaignUpdate, move: BringBack) -> None:
    update.gm_only(Phrase("Only the GM can bring a defeated character back."))
    challenge, character = update.challenge(move.challenge), update.character(move.character)
    if character.id not in challenge.out:
        raise Stale(
            "{name} isn't out of {challenge}.", name=character.called, challenge=challenge.name
        )
    update.put(challenge.but(out=tuple(one for one in challenge.out if one != character.id)))
    left = Tracks(*(max(1, character.left[track]) for track in Track))
    update.put(character.but(damage=character.health.less(left)))
    update.announce(BackIn(character.stored_name, challenge.name))


def _rated(ratings: Sequence[int]) -> Tracks:
    if not any(ratings):
        raise Refusal("A Challenge needs a rating in Mind, Body or Spirit. 4 to 6 suits most.")
    return Tracks(
        *(
            rating and within(rating, term(track))
            for track, rating in zip(Track, ratings, strict=True)
        )
    )


def _tagged(update: CampaignUpdate, challenge: Challenge, texts: Sequence[str]) -> Challenge:
    wanted = [update.ctx.words(text, Phrase("A Tag")) for text in texts]
    distinct(wanted, TAG_TWICE)
    old = {tag.text: tag for tag in challenge.tags}
    challenge = challenge.but(tags=())
    for text in wanted:
        fresh = update.new_tag(challenge, text)
        challenge = challenge.but(tags=(*challenge.tags, old.get(text, fresh)))
    return challenge


def _refuse_twin(state: Campaign, challenge: Challenge) -> None:
    others = (other for other in state.challenges.values() if other.id != challenge.id)
    if twin := named(challenge.name, others, lambda other: other.name):
        raise Refusal(
            "A Challenge called “{name}” is already open. Pick another name.", name=twin.name
        )


MOVES = [
    rule(AddChallenge, add, Phrase("a new Challenge")),
    rule(EditChallenge, edit, Phrase("an edit to a Challenge")),
    rule(EndChallenge, end, Phrase("the end of a Challenge")),
    rule(BringBack, bring_back, Phrase("a return to a Challenge")),
]
