"""The pace and the house rules."""

import msgspec

from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.events import SettingsChanged
from engine.chaser.model.pace import RULEBOOK_VOTE
from engine.chaser.model.state import Settings
from engine.chaser.model.terms import LONGEST_VOTE
from engine.chaser.model.update import CampaignUpdate
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale


class Configure(Move, frozen=True):
    setting: str  # a field of Settings
    value: str  # as text: "true", "by post", "30"


def configure(update: CampaignUpdate, move: Configure) -> None:
    update.gm_only(Phrase("Only the GM can change the settings."))
    before = update.state.settings
    if move.setting not in Settings.__struct_fields__:
        raise Refusal("There is no setting called “{setting}”.", setting=move.setting)
    try:
        parsed = msgspec.convert({move.setting: move.value}, Settings, strict=False)
    except msgspec.ValidationError:
        parsed = None
    if move.setting == "vote_seconds" and (not parsed or 0 < parsed.vote_seconds < RULEBOOK_VOTE):
        raise Refusal(
            "A vote lasts from {seconds} seconds to {days} days.",
            seconds=RULEBOOK_VOTE,
            days=LONGEST_VOTE // 86400,
        )
    if not parsed:
        raise Refusal("“{value}” isn't one of that setting's choices.", value=move.value)
    after = before.but(**{move.setting: getattr(parsed, move.setting)})
    if after == before:
        raise Stale("That is already the setting.")
    update.set(settings=after)
    on_board = move.setting == "pace" and update.state.map.stage is SetupStage.PITCH
    (update.log if on_board else update.announce)(SettingsChanged(before, after))


MOVES = [
    rule(Configure, configure, Phrase("a change of settings")),
]
