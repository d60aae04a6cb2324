"""Vision Rolls: everyone looks ahead to the next Milestone, and gains a Tag for the way there."""

from engine.chaser.checks.scoring import succeeds
from engine.chaser.model.character import TagKind
from engine.chaser.model.dream_map import SetupStage, Sight, Vision
from engine.chaser.model.events import VisionAnswered, VisionRolled, VisionTagWritten
from engine.chaser.model.session_flow import be_in_session
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import BLANK
from engine.chaser.model.update import CampaignUpdate, Pinging
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import LINE, Words

ONLY_GM_ROLLS = Phrase("Only the GM can call a Vision Roll.")


class RollVision(Move, frozen=True):
    after: int = 0  # the id of the Vision Roll before it, if one still stands
    faces: tuple[int, ...] = ()  # of real dice: two for each player, in seat order


class AnswerVision(Move, frozen=True):
    vision: int
    obstacle: str
    approach: str


class WriteVisionTag(Move, frozen=True):
    vision: int
    character: int
    tag: str


class VisionView(Pinging, frozen=True):
    vision: Vision
    writers: tuple[tuple[int, ...], ...]  # for each sight, who may still write its Tag
    over: bool = False
    ahead: Words = BLANK  # the next Milestone
    no_rolls: bool = False


def vision_key(vision: int) -> str:
    return f"vision:{vision}"


def vision_view(state: Campaign, vision: Vision) -> VisionView:
    may_write = tuple(writers(state, sight) for sight in vision.sights)
    return VisionView(vision, may_write, ahead=state.map.ahead, no_rolls=state.no_rolls)


def sight_in(state: Campaign, key: int, character: int) -> tuple[Vision, Sight]:
    vision = state.vision
    if not vision or vision.id != key:
        raise Stale("That Vision Roll has passed.")
    for sight in vision.sights:
        if sight.character == character:
            return vision, sight
    raise Refusal("That character had no part in this Vision Roll.")


def writers(state: Campaign, sight: Sight) -> tuple[int, ...]:
    seer = state.characters.get(sight.character)
    if not seer or sight.tag:
        return ()
    if sight.successes == 2:
        return (seer.player,)
    others = tuple(seat.player for seat in state.present if seat.id != seer.id)
    by_the_others = sight.successes == 1 or state.sits_out(seer)
    return others if others and by_the_others else state.gms or (state.gm,)


def refuse_unless_writer(state: Campaign, sight: Sight, user: int) -> None:
    if sight.tag:
        raise Stale(
            "{name}'s Vision Tag has been written: “{tag}”.", name=sight.name, tag=sight.tag
        )
    if user in (allowed := writers(state, sight)):
        return
    if state.gm in allowed:
        raise Refusal("{name}'s Vision Tag is for the GM to write.", name=sight.name)
    if sight.successes == 2:
        raise Refusal("{name}'s Vision Tag is for their own player to write.", name=sight.name)
    raise Refusal("{name}'s Vision Tag is for the other players to write.", name=sight.name)


def close_vision(update: CampaignUpdate) -> None:
    if vision := update.state.vision:
        nobody = ((),) * len(vision.sights)
        update.post(vision_key(vision.id), VisionView(vision, nobody, over=True))
        update.set(vision=None)


def roll(update: CampaignUpdate, move: RollVision) -> None:
    update.gm_only(ONLY_GM_ROLLS)
    state = update.state
    if move.after != (state.vision.id if state.vision else 0):
        raise Stale("That Vision Roll has already been made.")
    seers = [seat for seat in state.present if seat.ready]
    if not seers:
        raise Refusal("Nobody here has a finished character yet.")
    if move.faces:
        update.throw(2 * len(seers), move.faces, state.gm)
    be_in_session(update)
    close_vision(update)
    sights = []
    for place, seer in enumerate(seers):
        imagine, reason = update.throw(2, move.faces[2 * place : 2 * place + 2], seer.player)
        dice, ratings = (imagine, reason), (seer.imagine, seer.reason)
        successes = sum(
            succeeds(face, rating, state.settings.equal_succeeds)
            for face, rating in zip(dice, ratings, strict=True)
        )
        sights.append(
            Sight(seer.id, seer.stored_name, dice, ratings, successes, roll=update.last_roll)
        )
        update.put(seer.but(played=True))
    sights.sort(key=lambda sight: sight.successes)
    vision = Vision(update.step, tuple(sights), real=bool(move.faces))
    update.set(vision=vision)
    if state.map.stage is SetupStage.CHARACTERS:
        update.set(map=state.map.but(stage=SetupStage.PLAY))
    update.log(VisionRolled(vision))
    update.answer = vision_key(vision.id)


def answer(update: CampaignUpdate, move: AnswerVision) -> None:
    vision, sight = sight_in(update.state, move.vision, update.seat().id)
    sight = sight.but(
        obstacle=update.ctx.words(move.obstacle, Phrase("What stands in the way"), LINE),
        approach=update.ctx.words(move.approach, Phrase("How you would deal with it"), LINE),
    )
    _put(update, vision, sight)
    update.log(VisionAnswered(sight))


def write_tag(update: CampaignUpdate, move: WriteVisionTag) -> None:
    vision, sight = sight_in(update.state, move.vision, move.character)
    seer = update.character(move.character)
    refuse_unless_writer(update.state, sight, update.ctx.actor)
    tag = update.new_tag(seer, move.tag, TagKind.VISION)
    update.put(seer.but(tags=(*seer.tags, tag)))
    _put(update, vision, sight.but(tag=tag.text))
    update.log(VisionTagWritten(seer.stored_name, tag.text))


def _put(update: CampaignUpdate, vision: Vision, new: Sight) -> None:
    sights = tuple(new if old.character == new.character else old for old in vision.sights)
    update.set(vision=vision.but(sights=sights))


MOVES = [
    rule(RollVision, roll, Phrase("a Vision Roll"), while_paused=False),
    rule(AnswerVision, answer, Phrase("the answers to a Vision Roll")),
    rule(WriteVisionTag, write_tag, Phrase("a Vision Tag")),
]
