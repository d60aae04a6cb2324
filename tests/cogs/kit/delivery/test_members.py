"""Discord's permissions, bars and consent hold for any game. Pig knows nothing of them."""

from dataclasses import replace

import discord
import msgspec
import pytest

from cogs.kit import Access, Referee
from cogs.kit.consent import set_blocked
from cogs.kit.delivery.members import TRUSTED_FOR
from engine.game import News, Outcome, Post, Standing
from engine.notices import ALARM_EVERY, DAY, MINUTE
from engine.refusal import Refusal
from engine.store import Place
from ops.playground.simulator import stored
from tests.pig import cog
from tests.pig.rules import PIG, Hold, Roll, TimeUp, board

HIDDEN = discord.PermissionOverwrite(view_channel=False)
SHOWN = discord.PermissionOverwrite(view_channel=True)
READ_ONLY = discord.PermissionOverwrite(send_messages=False)


@pytest.fixture
def settings(monkeypatch):
    monkeypatch.setattr("tests.pig.rules.TURN_SECONDS", 1000 * DAY)
    return {"extensions": ("tests.pig.cog",)}


@pytest.fixture
def pig(stage, dice, monkeypatch):
    """It starts Pig with changed rules. Ann loses her turn to Bo."""

    async def start(where=None, ann=None, bo=None, **changes):
        monkeypatch.setattr(cog, "PIG", replace(PIG, **changes))
        stage.bot.add_game(Referee(rules=cog.PIG, post=cog.post, present=cog.present))
        ann, bo = ann or stage.person("Ann"), bo or stage.person("Bo")
        await ann.run("pig", where, opponent=bo)
        shown = (await ann.fill(stakes="honour")).response
        dice.load(1)
        await ann.press("Roll", shown)
        return ann, bo, (await stage.bot.store.games_of(ann.id))[0]

    return start


def with_a_copy_by_dm(state):
    return [Post("board", board(state)), Post("copy", board(state), state.players[1])]


def dms(person):
    return person.stage.messages(person.dm)


def pings(person):
    return [m for m in person.stage.messages() if person.id in stored(m).ping_user_ids]


def look_ups(stage):
    return [call for call in stage.env.http_requests if "/members/" in call.path]


def place(channel, parent=None):
    return Place(channel.guild.id, channel.id, parent.id if parent else 0)


async def moves_in(stage, game):
    return (await stage.bot.store.load(cog.PIG, game.id)).state.step


@pytest.mark.parametrize("mishap", ["banned", "timed out", "shut out", "barred"])
async def test_a_press_in_a_dm_is_held_to_the_server(stage, pig, mishap):
    _, bo, game = await pig(posts=with_a_copy_by_dm)
    if mishap == "barred":
        await stage.env.as_bot(stage.bot.bar(stage.guild.id, bo.id))
    elif mishap == "shut out":
        stage.env.shut_out(bo.id, stage.channel)
    elif mishap == "banned":
        stage.env.ban(bo.member)
    else:
        stage.env.time_out(bo.member, DAY)
    await stage.wait(TRUSTED_FOR + 1 if mishap in ("banned", "timed out") else 1)
    refusal = (await bo.press("Roll", dms(bo)[0])).response.content
    assert ("can't send" if mishap == "timed out" else "can't see") in refusal
    with pytest.raises(Refusal, match="can't se"):
        await stage.env.as_bot(stage.bot.play(cog.PIG, game.id, Roll(1), actor=bo.id))
    assert await moves_in(stage, game) == 1


async def test_someone_who_may_only_read_can_neither_move_nor_roll_again(stage, pig):
    ann, bo = stage.person("Ann"), stage.person("Bo")
    news = stage.guild.create_text_channel("news", overwrites={bo.member: READ_ONLY})
    _, _, game = await pig(news, ann, bo)
    assert "can't send" in (await bo.press("Roll")).response.content
    await ann.run("roll", news, dice="d6")
    assert "can't send" in (await bo.press("Roll again")).response.content
    assert await moves_in(stage, game) == 1 and len(stage.messages(news)) == 2


async def test_a_barred_person_is_refused_everything_until_the_bar_is_lifted(stage):
    bo = stage.person("Bo")
    await stage.env.as_bot(stage.bot.bar(stage.guild.id, bo.id))
    await stage.restart()
    assert "barred" in (await bo.run("roll", dice="d6")).response.content
    assert not (await bo.run("roll", bo.dm, dice="d6")).response.ephemeral
    await stage.env.as_bot(stage.bot.bar(stage.guild.id, bo.id, barred=False))
    assert not (await bo.run("roll", dice="d6")).response.ephemeral


async def test_nothing_reaches_someone_who_has_gone_and_the_game_is_told(stage, pig):
    gone = []
    _, bo, game = await pig(posts=with_a_copy_by_dm, gone=lambda u: gone.append(u) or TimeUp())
    before = [message.content for message in dms(bo)]
    stage.env.shut_out(bo.id, stage.channel)
    await stage.wait(4 * MINUTE)
    assert set(gone) == {bo.id} and await moves_in(stage, game) > 1
    assert [message.content for message in dms(bo)] == before and not pings(bo)


async def test_one_look_up_serves_for_a_quarter_of_an_hour(stage, pig, dice):
    _, bo, _ = await pig(posts=with_a_copy_by_dm)
    dice.load(2, 2, 2, 2)
    for _ in range(3):
        await bo.press("Roll", dms(bo)[0])
    assert len(look_ups(stage)) == 1
    await stage.wait(TRUSTED_FOR + 1)
    await bo.run("roll", dice="1")
    await bo.press("Roll", dms(bo)[0])
    assert len(look_ups(stage)) == 1


async def test_while_discord_does_not_answer_nobody_moves_and_nobody_is_gone(stage, pig):
    gone = []
    _, bo, game = await pig(posts=with_a_copy_by_dm, gone=gone.append)
    await stage.restart()
    stage.env.inject_error("GET", f"/guilds/{stage.guild.id}/members/{bo.id}", status=503)
    assert "try again" in (await bo.press("Roll", dms(bo)[0])).response.content
    assert not gone and await moves_in(stage, game) == 1
    await bo.press("Roll", dms(bo)[0])
    assert await moves_in(stage, game) == 2


async def test_a_private_thread_is_for_its_members(stage):
    ann, bo = stage.person("Ann"), stage.person("Bo")
    thread = stage.env.create_thread(stage.channel, "Aside", ann.id, [ann.id, stage.env.bot_id])
    await stage.env.settle()
    members, there = stage.bot.members, place(thread, stage.channel)
    assert await members.who_sees([ann.id, bo.id], there) == {ann.id}
    assert await members.access(bo.id, place(stage.channel)) is Access.POST
    assert members.is_hidden_from(there, place(stage.channel))
    assert not members.everyone_sees(there)


async def test_a_place_is_hidden_if_someone_who_sees_home_may_not_see_it(stage):
    guild, members = stage.guild, stage.bot.members
    everyone, party, gms = guild.default_role, guild.create_role("Party"), guild.create_role("GMs")
    views = {
        "open": {},
        "party": {everyone: HIDDEN, party: SHOWN, gms: SHOWN},
        "gms": {everyone: HIDDEN, gms: SHOWN},
    }
    places = {n: place(guild.create_text_channel(n, overwrites=o)) for n, o in views.items()}
    await stage.env.settle()
    hidden = {
        (a, b) for a in places for b in places if members.is_hidden_from(places[a], places[b])
    }
    assert hidden == {("party", "open"), ("gms", "open"), ("gms", "party")}
    assert [name for name in places if members.everyone_sees(places[name])] == ["open"]


async def test_someone_who_never_joined_gets_one_mention_and_no_dm_until_they_move(
    stage, pig, dice
):
    def only_ann_has_agreed(state):
        return Standing(state.players[:1], (state.players[state.turn],))

    ann, bo, _ = await pig(posts=with_a_copy_by_dm, standing=only_ann_has_agreed)
    for _ in range(4):
        await stage.wait(DAY / 3)
    await ann.run("games")
    await ann.press("Open")
    assert "won't ping them again" in (await ann.press("Nudge")).response.content
    assert len(pings(bo)) == 1 and not dms(bo)
    dice.load(2)
    await bo.press("Roll", stage.messages()[0])
    assert len(dms(bo)) == 1


async def test_a_notice_can_be_stopped_and_a_blocked_person_cannot_nudge(stage, pig):
    ann, bo, _ = await pig()
    await stage.wait(4 * MINUTE)
    await bo.press("Stop these DMs")
    await set_blocked(stage.bot.store, bo.id, ann.id, True)
    await ann.run("games")
    await ann.press("Open")
    assert "Not nudged" in (await ann.press("Nudge")).response.content
    await stage.wait(20 * MINUTE)
    assert len(dms(bo)) == len(pings(bo)) == 1


def alarming(**how):
    def play(state, move, ctx):
        if isinstance(move, TimeUp):
            news = [News(state.players[0], board(state), urgent=True, **how)]
            return Outcome(state, posts=[Post("pause", board(state))], news=news)
        return PIG.play(state, move, ctx)

    return play


async def test_an_alarm_pings_at_most_once_in_ten_minutes(stage, pig):
    ann, _, game = await pig(play=alarming(alarm=True))
    for seconds in (1, 1, ALARM_EVERY, 1):
        await stage.env.as_bot(stage.bot.play(cog.PIG, game.id, TimeUp()))
        await stage.wait(seconds)
    assert len(dms(ann)) == 2


@pytest.mark.parametrize("refused", [False, True])
async def test_urgent_news_is_told_after_all_if_its_post_never_arrives(stage, pig, refused):
    ann, _, game = await pig(play=alarming(told_by="pause"))
    await stage.wait(TRUSTED_FOR)  # No token can carry the post.
    if refused:
        path = f"/channels/{stage.channel.id}/messages"
        stage.env.inject_error("POST", path, status=403, code=50013, times=None)
    await stage.env.as_bot(stage.bot.play(cog.PIG, game.id, TimeUp()))
    for _ in range(2):
        await stage.wait(4 * MINUTE)
    assert len(dms(ann)) == refused


async def test_presses_count_towards_the_limit_on_commands(stage):
    ann, stage.bot.command_limit = stage.person("Ann"), 3
    await ann.run("roll", dice="d6")
    answers = [(await ann.press("Roll again")).response.content for _ in range(3)]
    assert ["more than 3" in answer for answer in answers] == [False, False, True]


async def test_someone_who_is_back_is_sent_what_was_kept_from_them(stage, pig, dice):
    def standing(state):  # These rules have no field for it, so a score stands for being away.
        return msgspec.structs.replace(
            PIG.standing(state), away=state.players[1:] * state.scores[1]
        )

    def play(state, move, ctx):
        if isinstance(move, Hold) and ctx.by_bot:
            return Outcome(msgspec.structs.replace(state, scores=(0, move.step)))
        return PIG.play(state, move, ctx)

    def posts(state):
        copy = msgspec.structs.replace(board(state), scores=(0, 0))
        return [Post("board", board(state)), Post("copy", copy, state.players[1])]

    hooks = {"gone": lambda user: Hold(1), "back": lambda user: Hold(0)}
    ann, bo = stage.person("Ann"), stage.person("Bo")
    await stage.env.as_bot(stage.bot.bar(stage.guild.id, bo.id))
    _, _, game = await pig(None, ann, bo, standing=standing, play=play, posts=posts, **hooks)
    assert game.standing.away == (bo.id,) and not dms(bo)
    await stage.env.as_bot(stage.bot.bar(stage.guild.id, bo.id, barred=False))
    await bo.run("games")
    await bo.press("Open")
    assert not (await stage.bot.store.load(cog.PIG, game.id)).standing.away
    assert len(dms(bo)) == 1


@pytest.mark.parametrize("who", ["member", "reader", "barred"])
async def test_a_reaction_counts_only_from_someone_who_may_post(stage, pig, dice, who):
    async def post(*args):
        return msgspec.structs.replace(await cog.post(*args), reactions=["✅"])

    ann, bo = stage.person("Ann"), stage.person("Bo")
    overwrites = {bo.member: READ_ONLY} if who == "reader" else {}
    room = stage.guild.create_text_channel("room", overwrites=overwrites)
    stage.bot.add_game(Referee(rules=PIG, post=post, reacted=lambda reaction: Roll(1)))
    await ann.run("pig", room, opponent=bo)
    shown = (await ann.fill(stakes="honour")).response
    dice.load(1, 2)
    await ann.press("Roll", shown)
    await stage.env.as_bot(stage.bot.bar(stage.guild.id, bo.id, who == "barred"))
    await bo.react(shown, "✅")
    assert ("2 at risk" in shown.content) == (who == "member")
