"""The channels and forums that a campaign is played in, besides its own."""

from engine.chaser.model.terms import MAX_LINKS
from engine.chaser.model.update import CampaignUpdate
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal, Stale

GM_ONLY = Phrase("Only the GM can link or unlink channels.")
PART_OF_IT = Phrase("That channel is already part of this campaign.")


class LinkChannel(Move, frozen=True):
    channel: int


class UnlinkChannel(Move, frozen=True):
    channel: int


def link(update: CampaignUpdate, move: LinkChannel) -> None:
    update.gm_only(GM_ONLY)
    linked = update.state.linked
    if str(move.channel) in linked:
        raise Refusal(PART_OF_IT)
    if len(linked) >= MAX_LINKS:
        raise Refusal(
            "{limit} channels are linked, which is the limit. Unlink one first.", limit=MAX_LINKS
        )
    update.set(linked=(*linked, str(move.channel)))


def unlink(update: CampaignUpdate, move: UnlinkChannel) -> None:
    update.gm_only(GM_ONLY)
    if str(move.channel) not in update.state.linked:
        raise Stale("That channel is no longer linked.")
    update.set(linked=tuple(one for one in update.state.linked if one != str(move.channel)))


MOVES = [
    rule(LinkChannel, link, Phrase("linking a channel"), undo=Undoing.SKIPS),
    rule(UnlinkChannel, unlink, Phrase("unlinking a channel"), undo=Undoing.SKIPS),
]
