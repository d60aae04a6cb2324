"""The GM's own words for a scene and for a session. Either can be rewritten at any time."""

from engine.chaser.campaign.undo import with_scene_text
from engine.chaser.model.events import RecapWritten, SceneDescribed
from engine.chaser.model.session import Phase
from engine.chaser.model.session_flow import session_key, session_view
from engine.chaser.model.update import Announcement, CampaignUpdate
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Stale
from engine.words import ENTRY, LINE

ONLY_GM_DESCRIBES = Phrase("Only the GM can describe a scene.")
ONLY_GM_RECAPS = Phrase("Only the GM can write a session's recap.")
NO_SCENE = Phrase("That scene was taken back.")
NO_SESSION = Phrase("That session was taken back.")


class DescribeScene(Move, frozen=True):
    scene: int
    title: str = ""
    description: str = ""


class WriteRecap(Move, frozen=True):
    session: int
    text: str = ""


def describe(update: CampaignUpdate, move: DescribeScene) -> None:
    update.gm_only(ONLY_GM_DESCRIBES)
    if not 0 < move.scene <= update.state.scene:
        raise Stale(NO_SCENE)
    event = SceneDescribed(
        move.scene,
        update.ctx.words(move.title, Phrase("A scene's title"), LINE, optional=True),
        update.ctx.words(move.description, Phrase("A description"), ENTRY, optional=True),
    )
    update.log(event)
    update.state = with_scene_text(update.state, move.scene, event.title, event.description)
    if move.scene == update.state.scene and update.state.scene_post:
        update.post(update.state.scene_post, Announcement(event))


def write_recap(update: CampaignUpdate, move: WriteRecap) -> None:
    update.gm_only(ONLY_GM_RECAPS)
    session = update.state.session
    if not 0 < move.session <= session.number:
        raise Stale(NO_SESSION)
    text = update.ctx.words(move.text, Phrase("A recap"), ENTRY, optional=True)
    update.log(RecapWritten(move.session, text))
    if move.session == session.number:
        update.set(session=session.but(recap=text))
        if session.phase is Phase.OVER:
            update.post(session_key(session.number), session_view(update.state))


MOVES = [
    rule(DescribeScene, describe, Phrase("a scene's description"), undo=Undoing.SKIPS),
    rule(WriteRecap, write_recap, Phrase("a recap"), undo=Undoing.SKIPS),
]
