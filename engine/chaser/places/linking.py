"""The channels and forums that a campaign is played in, besides its own."""

from engine.chaser.model.events import ChannelLinked, ChannelUnlinked
from engine.chaser.model.terms import MAX_KEPT_OUT, MAX_LINKS
from engine.chaser.model.update import Announcement, CampaignUpdate
from engine.game import Move, News
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal, Stale

GM_ONLY = Phrase("Only the GM can link or unlink channels.")
PART_OF_IT = Phrase("That channel is already part of this campaign.")


class LinkChannel(Move, frozen=True):
    channel: int
    is_forum: bool = False  # it takes no messages, so the command announces it in a post
    manages: bool = False  # the actor may manage that channel


class UnlinkChannel(Move, frozen=True):
    """The bot plays it for one of that channel's managers, who may be a stranger to the table."""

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
    if str(move.channel) in update.state.unlinked and not move.manages:
        raise Refusal("A manager of that channel unlinked it, so only a manager can link it again.")
    update.set(linked=(*linked, str(move.channel)))
    if not move.is_forum:
        # It isn't logged, as an export must not name a channel that some players can't see.
        linked_by = ChannelLinked(str(move.channel), update.ctx.actor)
        update.post(f"link:{update.step}", Announcement(linked_by))


def unlink(update: CampaignUpdate, move: UnlinkChannel) -> None:
    if not update.ctx.by_bot:
        update.gm_only(GM_ONLY)
    if str(move.channel) not in update.state.linked:
        raise Stale("That channel is no longer linked.")
    update.set(linked=tuple(one for one in update.state.linked if one != str(move.channel)))
    if update.ctx.by_bot:
        update.set(unlinked=(*update.state.unlinked, str(move.channel))[-MAX_KEPT_OUT:])
        news = Announcement(ChannelUnlinked(str(move.channel)))
        update.news += (News(gm, news) for gm in update.state.gms)


MOVES = [
    rule(LinkChannel, link, Phrase("linking a channel"), undo=Undoing.SKIPS),
    rule(UnlinkChannel, unlink, Phrase("unlinking a channel"), undo=Undoing.SKIPS),
]
