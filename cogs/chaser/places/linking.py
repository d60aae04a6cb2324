"""`/chaser link`: the channels and forums that a campaign is played in."""

import discord
from discord import app_commands

from cogs.chaser.common.links import CHANNELS, desk_button, load_as_gm
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import chaser, draws
from cogs.kit import Block, Button, Control, Menu, Option, Route, Screen, Tap, tapped
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import lines, mention, tr
from engine.chaser.model.events import ChannelLinked, ChannelUnlinked
from engine.chaser.model.state import Campaign
from engine.chaser.places.linking import GM_ONLY, PART_OF_IT, LinkChannel, UnlinkChannel
from engine.chaser.rules import RULES
from engine.refusal import Refusal
from engine.store import Game

UNLINK = Route[int]("chaser.channels.unlink")
UNLINK_HERE = Route[int]("chaser.channels.unlink_here")

_LINKABLE = (
    discord.ChannelType.text,
    discord.ChannelType.news,
    discord.ChannelType.forum,
    discord.ChannelType.voice,
)


class _Channel(app_commands.Transformer):
    """The channel as Discord sent it, with what this person may do there. It needs no cache."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return list(_LINKABLE)

    async def transform(self, interaction: discord.Interaction, value: object, /) -> object:
        return value


@chaser.command(description="GM: play this campaign in another channel or a forum too")
@app_commands.describe(channel="The channel or forum. Leave it out to see or unlink yours")
@tapped
async def link(
    tap: Tap,
    channel: app_commands.Transform[app_commands.AppCommandChannel, _Channel] | None = None,
) -> None:
    listing = await tap.store.find(RULES.kind, tap.place)
    is_linked = listing and _channel_of(tap) in listing.standing.channels
    if listing and is_linked and channel is None and _manages(tap.interaction.permissions):
        state = (await tap.store.load(RULES, listing.id)).state
        if tap.user_id not in state.gms:
            await tap.show(linked(listing.id, ChannelLinked("", state.gm)))
            return
    game = await load_as_gm(tap, None, GM_ONLY)
    if channel is not None:
        if channel.id == game.place.channel_id:
            raise Refusal(PART_OF_IT)
        if channel.type not in _LINKABLE:
            raise Refusal("Link a channel or a forum. Its threads come with it.")
        may = channel.permissions
        if not (may.view_channel and (may.send_messages or may.send_messages_in_threads)):
            raise Refusal("You can link only a channel that you can see and write in.")
        move = LinkChannel(channel.id, channel.type is discord.ChannelType.forum, _manages(may))
        game = (await tap.play(RULES, game.id, move)).game
        # A forum's own manager needs no telling, so their link holds without the post.
        if move.is_forum and not await _announce_in_forum(tap, channel.id) and not move.manages:
            await tap.bot.play(RULES, game.id, UnlinkChannel(channel.id), actor=tap.user_id)
            raise Refusal(
                "I couldn't announce the link in that forum, so it isn't linked. "
                "I need the Create Posts permission there."
            )
    await tap.show(_channels(tap, game))


async def _announce_in_forum(tap: Tap, forum_id: int) -> bool:
    """A forum takes no messages, so this makes a post. It says whether that worked."""
    forum = tap.bot.get_channel(forum_id)
    if not isinstance(forum, discord.ForumChannel):
        return False
    tags = [tag for tag in forum.available_tags if forum.flags.require_tag and not tag.moderated]
    text = lines(
        _now_runs(tap.user_id),
        tr("-# Whoever manages this forum can unlink it, with `/chaser link` in this post."),
    )
    try:
        await forum.create_thread(
            name=tr("A Dreamchaser campaign is played here"),
            content=text,
            applied_tags=tags[:1],
            allowed_mentions=discord.AllowedMentions.none(),
        )
    except UNDELIVERED:
        return False
    return True


def _now_runs(gm: int) -> str:
    return "🔗 " + tr("{gm} now runs a Dreamchaser campaign here too.", gm=mention(gm))


@CHANNELS.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await tap.show(_channels(tap, await load_as_gm(tap, game_id, GM_ONLY)))


@UNLINK.handler
async def unlink(tap: Tap, game_id: int) -> None:
    played = await tap.play(RULES, game_id, UnlinkChannel(chosen(tap.values)))
    await tap.show(_channels(tap, played.game))


@draws(ChannelLinked)
def linked(game_id: int, event: ChannelLinked) -> Screen:
    """It doesn't name the campaign's own channel, which people here may not be able to see."""
    text = lines(
        _now_runs(event.by),
        tr("-# Whoever manages this channel can unlink it."),
    )
    return Screen(text, [Button(tr("Unlink this channel"), UNLINK_HERE(game_id))])


@draws(ChannelUnlinked)
def unlinked(game_id: int, event: ChannelUnlinked) -> Screen:
    return Screen(tr("One of the managers of a linked channel has unlinked it from your campaign."))


@UNLINK_HERE.handler
async def unlink_here(tap: Tap, game_id: int) -> None:
    if not _manages(tap.interaction.permissions):
        raise Refusal("Only someone who manages this channel can unlink it here.")
    await tap.bot.play(RULES, game_id, UnlinkChannel(_channel_of(tap)))
    await tap.show(tr("Unlinked. Only a manager of this channel can link it again."))


def _channel_of(tap: Tap) -> int:
    return tap.place.parent_id or tap.place.channel_id


def _manages(may: discord.Permissions) -> bool:
    return may.manage_channels or may.manage_guild or may.administrator


def _channels(tap: Tap, game: Game[Campaign]) -> Screen:
    linked = game.state.linked
    blocks: list[Block] = [
        "### " + tr("Where this campaign is played"),
        lines(
            f"- <#{game.place.channel_id}>",
            *(f"{n}. <#{one}>" for n, one in enumerate(linked, 1)),
        ),
        tr("Every command works there, and in their threads. `/chaser link` adds another."),
        "-# "
        + tr(
            "🔒 What happens in a private thread stays there. So does what happens in a linked "
            "channel, if it is hidden from anyone who can see the first."
        ),
    ]
    controls: list[Control] = [desk_button(game.id)]
    if options := [Option(f"{n}. {_name(tap, one)}", one) for n, one in enumerate(linked, 1)]:
        controls.insert(0, Menu(tr("Unlink…"), UNLINK(game.id), options))
    return Screen(controls=controls, blocks=blocks)


def _name(tap: Tap, channel: str) -> str:
    name = getattr(tap.bot.get_channel(int(channel)), "name", None)
    return f"#{name}" if name else tr("A linked channel")
