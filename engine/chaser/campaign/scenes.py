"""Scenes, and the two Boons that last for a scene or a session."""

from engine.chaser.checks.scoring import BOON_NEEDS, pay_for
from engine.chaser.checks.settling import close_checks
from engine.chaser.model.character import Character
from engine.chaser.model.desk import SceneDraft
from engine.chaser.model.events import NarrationBegan, PrivateSceneBegan, SceneBegan
from engine.chaser.model.names import term
from engine.chaser.model.session_flow import be_in_session
from engine.chaser.model.terms import Boon, Tracks
from engine.chaser.model.update import CampaignUpdate, refuse_if_sitting_out
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import ENTRY, LINE


class NewScene(Move, frozen=True):
    after: int  # the scene that it ends
    heal: bool = True
    title: str = ""
    description: str = ""
    draft: int = 0  # the one on the desk that it was written from


class Narrate(Move, frozen=True):
    character: int
    boon: Boon  # The Zone or The One


def narrations(character: Character) -> tuple[Boon, ...]:
    """Which of The Zone and The One the character can afford and would gain by."""
    better = {None: (Boon.ZONE, Boon.ONE), Boon.ZONE: (Boon.ONE,)}.get(character.narrating, ())
    belief = 0 if character.ally else character.belief
    return tuple(boon for boon in better if belief >= BOON_NEEDS[boon])


def new_scene(update: CampaignUpdate, move: NewScene) -> None:
    update.gm_only(Phrase("Only the GM can begin a scene."))
    if move.after != update.state.scene:
        raise Stale("That scene has already ended.")
    title = update.ctx.words(move.title, Phrase("A scene's title"), LINE, optional=True)
    told = update.ctx.words(move.description, Phrase("A description"), ENTRY, optional=True)
    be_in_session(update)
    desk = update.state.desk
    update.set(desk=desk.but(drafts=tuple(one for one in desk.drafts if one.id != move.draft)))
    # If this scene opened a session, the session's recap is the reply, so that it comes first.
    opening = update.answer
    # A scene in a private thread leaves the table's own scene running.
    if update.spot.private:
        update.announce(PrivateSceneBegan(title, told))
        return
    close_checks(update)
    hurt = any(one.damage != Tracks() for one in update.state.characters.values())
    in_zone = [one for one in update.state.whole_cast.values() if one.narrating is Boon.ZONE]
    for character in in_zone:
        update.put(character.but(narrating=None))
    if move.heal:
        for character in update.state.whole_cast.values():
            update.put(character.but(damage=Tracks()))
    update.set(scene=move.after + 1)
    ended = tuple(one.stored_name for one in in_zone)
    update.announce(SceneBegan(update.state.scene, title, move.heal, ended, told, hurt))
    update.set(scene_post=update.answer)
    update.answer = opening or update.answer


def scene_begun(update: CampaignUpdate) -> SceneDraft | None:
    """The scene that this move began, if any, for its undo step to keep."""
    for event in update.events:
        if isinstance(event, SceneBegan | PrivateSceneBegan):
            number = event.number if isinstance(event, SceneBegan) else 0
            return SceneDraft(update.step, number, event.title, event.description)
    return None


def narrate(update: CampaignUpdate, move: Narrate) -> None:
    character = update.own(move.character, Phrase("Only {name}'s player can spend their Belief."))
    refuse_if_sitting_out(update.state, character)
    if move.boon not in (Boon.ZONE, Boon.ONE):
        raise Refusal("{boon} is used on a check, after the roll.", boon=term(move.boon))
    if character.narrating in (move.boon, Boon.ONE):
        raise Stale("{name} is already narrating, so nothing was spent.", name=character.called)
    paid = pay_for(move.boon, character)
    be_in_session(update)
    update.put(paid.but(narrating=move.boon))
    update.announce(NarrationBegan(character.stored_name, move.boon, paid.belief))


MOVES = [
    rule(NewScene, new_scene, Phrase("a new scene")),
    rule(Narrate, narrate, Phrase("a Boon"), while_paused=False),
]
