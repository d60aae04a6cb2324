"""The stand-in, as discord.py reads it."""

import asyncio
from datetime import UTC, datetime

import pytest
from discord import NotFound, Object

from benchmarks.wire import Person


async def test_a_dm_is_read_back_in_pages_with_its_edits_and_without_what_was_deleted(discord, bot):
    ann = Person(discord, "Ann")
    first, edited, deleted, last = map(ann.write, ("One", "Two", "Three", "Four"))
    heard = asyncio.gather(bot.wait_for("raw_message_edit"), bot.wait_for("raw_message_delete"))
    ann.rewrite(edited, "Two, again")
    deleted.delete()
    assert [event.message_id for event in await asyncio.wait_for(heard, 20)] == [
        edited.id,
        deleted.id,
    ]

    dm = bot.get_partial_messageable(ann.dm.id)
    later = [m async for m in dm.history(after=Object(first.id)) if m.author.id == ann.id]
    assert [(m.content, bool(m.edited_at)) for m in later] == [
        ("Two, again", True),
        ("Four", False),
    ]
    assert [m.id async for m in dm.history(after=Object(first.id), limit=1)] == [edited.id]
    assert [m.id async for m in dm.history(before=Object(last.id), limit=1)] == [edited.id]


async def test_a_member_is_looked_up_with_roles_and_time_out_until_they_leave(discord, start_bot):
    guild, ann = discord.add_guild(), Person(discord, "Ann")
    guild.roles, guild.member_roles[ann.id] = 2, [guild.id + 1]
    guild.timed_out_until[ann.id] = datetime(2100, 1, 1, tzinfo=UTC)
    known = (await start_bot()).get_guild(guild.id)
    member = await known.fetch_member(ann.id)
    assert member.is_timed_out() and member.get_role(guild.id + 1)
    assert discord.limited_calls[-1].path.endswith(f"/members/{ann.id}")
    guild.gone.add(ann.id)
    with pytest.raises(NotFound, match="10007"):
        await known.fetch_member(ann.id)
