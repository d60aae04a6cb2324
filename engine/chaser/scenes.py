"""Scenes, and the two Boons that last for a scene or a session."""

from engine.chaser.character import Character
from engine.chaser.draft import Draft, rule
from engine.chaser.events import NarrationBegan, SceneBegan
from engine.chaser.scoring import BOON_NAMES, BOON_NEEDS, pay_for
from engine.chaser.sessions import be_in_session
from engine.chaser.settling import close_checks
from engine.chaser.terms import Boon, Tracks
from engine.game import Move
from engine.refusal import Refusal, Stale
from engine.words import LINE


class NewScene(Move, frozen=True):
    after: int  # the scene that it ends
    heal: bool = True
    title: str = ""


class Narrate(Move, frozen=True):
    character: int
    boon: Boon  # The Zone or The One


def narrations(character: Character) -> tuple[Boon, ...]:
    """Which of The Zone and The One the character can afford and would gain by."""
    better = {None: (Boon.ZONE, Boon.ONE), Boon.ZONE: (Boon.ONE,)}.get(character.narrating, ())
    belief = 0 if character.ally else character.belief
    return tuple(boon for boon in better if belief >= BOON_NEEDS[boon])


@rule(NewScene, "a new scene")
def new_scene(draft: Draft, move: NewScene) -> None:
    draft.gm_only("begin a scene")
    if move.after != draft.state.scene:
        raise Stale("That scene has already ended.")
    title = draft.ctx.words(move.title, "A scene's title", LINE, optional=True)
    be_in_session(draft)
    close_checks(draft)
    in_zone = [one for one in draft.state.characters.values() if one.narrating is Boon.ZONE]
    for character in in_zone:
        draft.put(character.but(narrating=None))
    if move.heal:
        for character in draft.state.characters.values():
            draft.put(character.but(damage=Tracks()))
    draft.set(scene=move.after + 1)
    ended = tuple(one.called for one in in_zone)
    draft.announce(SceneBegan(draft.state.scene, title, move.heal, ended))


@rule(Narrate, "a Boon")
def narrate(draft: Draft, move: Narrate) -> None:
    character = draft.own(move.character, "spend their Belief")
    if move.boon not in (Boon.ZONE, Boon.ONE):
        raise Refusal(f"{BOON_NAMES[move.boon]} is used on a check, after the roll.")
    if character.narrating in (move.boon, Boon.ONE):
        raise Stale(f"{character.called} is already narrating, so nothing was spent.")
    paid = pay_for(move.boon, character)
    be_in_session(draft)
    draft.put(paid.but(narrating=move.boon))
    draft.announce(NarrationBegan(character.called, move.boon, paid.belief))
