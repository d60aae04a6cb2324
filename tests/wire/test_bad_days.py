"""Discord fails, repeats itself, and takes things away."""

import asyncio
import time

import pytest

from benchmarks.wire import Person, Trouble, until
from benchmarks.wire.crowd import Crowd, bad_day
from benchmarks.wire.players import Campaign, Duel
from benchmarks.wire.world import Permission
from cogs.kit.delivery.posts import deliver
from engine.store import Origin, Receipt, Unsaved
from tests.pig.rules import PIG, Roll

pytestmark = pytest.mark.wire


@pytest.fixture
def ann(discord):
    return Person(discord, "Ann")


@pytest.fixture
async def board(bot, guild, ann, dice):
    dice.load(*[2] * 9)
    return await pig(bot, guild.add_channel(), ann)


async def pig(bot, channel, ann):
    form = await ann.run(channel, "pig", opponent=Person(channel.world, "Bo"))
    board = (await ann.fill(form, stakes="tea")).original
    await settled(bot)
    return board


async def settled(bot):
    await until(lambda: not bot._work)


def refusals(discord):
    return [call for call in discord.calls if call.status in (401, 403)]


async def test_games_end_whole_through_errors_repeats_and_dropped_gateways(
    discord, start_bot, database_url
):
    crowd = Crowd(discord, 6, think=0.02)
    await start_bot()
    troubles = bad_day(discord, 0.01)
    async with crowd:
        await until(lambda: crowd.acknowledged > 15)
        discord.gateway.drop(resumable=True)
        await until(lambda: discord.gateway.resumes and crowd.acknowledged > 40)
        discord.gateway.drop(resumable=False)
        await until(lambda: len(discord.gateway.identifies) == 2)
        await until(lambda: sum(trouble.struck for trouble in troubles) > 15, 40)
        discord.troubles.clear()
        assert not (await crowd.go_home(database_url, 60)).faults


async def test_one_button_pressed_by_many_at_once_moves_once(discord, bot, board, ann):
    discord.gateway.repeats = 1
    presses = await asyncio.gather(*(ann.press(board, "Roll") for _ in range(20)))
    assert sum("moved on" in press.text for press in presses) == 19
    assert "2 at risk" in board.content
    assert not [call for call in discord.calls if call.status >= 400]


async def about_to_seal(bot, guild):
    """Each Alter's open form."""
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    for who in duel.people:
        await who.fill(await who.press(board, "Accept"))
    await settled(bot)
    forms = {}
    for who in duel.people:
        for label in ("Take my turn", "Wake Up", "Write"):
            forms[who] = await who.press(who.dm.public[0], label)
    return forms


@pytest.mark.parametrize("after_acting", [False, True])
async def test_a_turn_comes_once_though_the_reply_that_carried_it_is_cut(
    discord, bot, guild, after_acting
):
    (ann, hers), (bo, his) = (await about_to_seal(bot, guild)).items()
    await ann.fill(hers, entry="By Ann")
    discord.troubles.append(Trouble(calls="callback", hang_up=True, after_acting=after_acting))
    bo.fill(his, entry="By Bo")
    await until(lambda: len(ann.dm.public) == 2 and not bot._work)
    assert ["Sealed" in dm.content for dm in bo.dm.public] == [True, False]
    assert "By Ann" in bo.dm.public[1].content and discord.troubles[0].struck


async def test_both_alters_seal_at_the_same_instant(bot, guild):
    ann, bo = forms = await about_to_seal(bot, guild)
    await asyncio.gather(*(who.fill(forms[who], entry=f"By {who.name}") for who in forms))
    await settled(bot)
    assert [len(who.dm.public) for who in forms] == [2, 2]
    assert "By Bo" in ann.dm.public[1].content and "By Ann" in bo.dm.public[1].content
    assert all("Sealed" in who.dm.public[0].content for who in forms)


async def test_a_slow_edit_that_lands_on_a_newer_one_is_put_right(discord, bot, board, ann):
    discord.troubles.append(Trouble(calls="callback", stall=0.5, times=1))
    roll = board.control("Roll")["custom_id"]
    slow = ann.press(board, "Roll")
    await until(lambda: discord.troubles[0].struck)
    await ann.send_id(board, roll.replace(",0]", ",1]"))
    await until(lambda: "4 at risk" in board.content)
    await asyncio.sleep(0.1)
    assert slow.response or await bot.store.outbox.owing(), "a crash now must not lose the repair"
    await slow
    await settled(bot)
    assert "4 at risk" in board.content


@pytest.mark.parametrize("calls", ["callback", "PATCH"])
async def test_an_edit_that_failed_is_owed_again_whatever_another_process_ticked_off(
    discord, bot, board, ann, calls
):
    (game,) = await bot.store.games_of(ann.id)
    late = Trouble(calls=calls, stall=0.3, hang_up=True, after_acting=True, times=1)
    discord.troubles.append(late)
    if calls == "callback":
        ann.press(board, "Roll")
    else:
        await bot.play(PIG, game.id, Roll(0), actor=ann.id)
    await until(lambda: late.struck)
    # Another process plays on. Its edit lands first, so the board is left as the older one made it.
    (newer,) = (await bot.store.play(PIG, game.id, Roll(1), Origin(time.time(), ann.id))).posts
    await bot.store.outbox.collect(game.id, [Receipt(newer, board.channel.id, board.id)])
    await settled(bot)
    assert "4 at risk" in board.content


async def test_a_call_that_never_answers_is_tried_again_and_sent_once(
    discord, guild, start_bot, monkeypatch
):
    monkeypatch.setattr("ops.network.SILENCE", 0.5)
    bot = await start_bot()
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    discord.troubles.append(Trouble(calls=f"/{ann.dm.id}/", stall=60, after_acting=True, times=1))
    for who in duel.people:
        await who.fill(await who.press(board, "Accept"))
    await settled(bot)
    assert len(ann.dm.public) == 1 and not await bot.store.outbox.owing()
    assert sum(f"/{ann.dm.id}/" in call.path for call in discord.calls) == 2
    assert len(discord.gateway.identifies) == 1 and not discord.gateway.resumes


@pytest.mark.parametrize(("status", "code"), [(401, 0), (400, 30046), (503, 0)])
async def test_a_dm_outlasts_a_passing_refusal(discord, bot, guild, status, code):
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    discord.troubles.append(Trouble(calls=f"/{ann.dm.id}/", status=status, code=code, times=1))
    for who in duel.people:
        await who.fill(await who.press(board, "Accept"))
    await settled(bot)
    assert (discord.troubles[0].struck, len(ann.dm.public)) == (1, 1)


async def test_a_slow_public_result_is_public_though_the_deferrals_answer_was_lost(
    discord, bot, guild, ann, monkeypatch
):
    async def slowly(*_):
        return not await until(lambda: discord.troubles[0].struck)

    monkeypatch.setattr("cogs.kit.interactions.replies.PATIENCE", 0)
    monkeypatch.setattr(bot, "shows_pictures", slowly)
    discord.troubles.append(Trouble(calls="callback", hang_up=True, after_acting=True))
    discord.troubles.append(Trouble(calls="@original", hang_up=True, times=1))
    rolled = await ann.run(guild.add_channel(), "roll", dice="3d6")
    await settled(bot)
    assert ["3d6" in message.content for message in rolled.channel.public] == [True]


async def test_a_form_is_never_the_answer_to_a_form(bot, guild):
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    opened = await ann.press(board, "Accept")
    opened.answer["components"] = []  # so its route takes it for the press that opens it
    assert "out of date" in (await ann.fill(opened)).text


async def test_a_saved_move_is_not_called_unsaved_when_what_follows_fails(bot, guild, monkeypatch):
    async def away(*_):
        raise Unsaved

    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    monkeypatch.setattr(bot.store.shelf, "change", away)
    accepted = await ann.fill(await ann.press(board, "Accept"))
    await settled(bot)
    assert "ready" in board.content and "nothing was saved" not in accepted.text


async def test_a_votes_reactions_are_seeded_through_a_503(discord, bot, guild):
    discord.troubles += [Trouble(calls=extra, status=503, times=1) for extra in ("react", "pins")]
    campaign = Campaign(guild)
    await asyncio.wait_for(campaign.play(), 30)
    votes = [message for message in campaign.channel.public if "Tag Vote" in message.content]
    assert [vote.content.count("passed") for vote in votes] == [1, 1]
    # If the dice make the tracker come back down, its new message is pinned too.
    pins = [call for call in discord.calls if call.method == "PUT" and "/pins/" in call.path]
    assert [call.status for call in pins if call.path == pins[0].path] == [503, 204]


@pytest.mark.parametrize("code", [50007, 50278], ids=["closed or blocked", "left the server"])
async def test_closed_dms_are_tried_once_and_the_duel_goes_on(discord, bot, guild, code):
    duel = Duel(guild)
    duel.LONGEST = 2
    duel.people[0].dm.refuses = code
    await asyncio.wait_for(duel.play(), 30)
    await settled(bot)
    assert len(refusals(discord)) == 1 and len(duel.people[1].dm.public) > 1


@pytest.mark.parametrize("loss", ["channel", "server", "sight"])
async def test_a_duel_goes_on_by_dm_when_its_channel_is_lost(discord, bot, guild, loss):
    duel = Duel(guild)
    duel.LONGEST = 100
    playing = asyncio.create_task(duel.play())
    await until(lambda: all(who.dm.public for who in duel.people))
    {
        "channel": duel.channel.delete,
        "server": guild.remove_bot,
        "sight": lambda: duel.channel.deny(Permission.VIEW_CHANNEL),
    }[loss]()
    await until(lambda: all(len(who.dm.public) > 3 for who in duel.people))
    playing.cancel()
    assert len(refusals(discord)) <= 1  # one may have been on its way


async def test_posts_go_as_replies_without_a_permission_and_without_one_refusal(
    discord, bot, guild
):
    campaign = Campaign(guild)
    gm, table = campaign.people[0], campaign.channel
    await gm.run(table, "chaser start")
    tracker = (await gm.run(table, "challenge add", name="Storm", mind=3)).original
    await settled(bot)
    table.deny(Permission.SEND_MESSAGES | Permission.PIN_MESSAGES)
    card = (await gm.run(table, "challenge prepare", name="Flood", mind=3)).original
    reveal = await gm.press(card, "Reveal")
    await settled(bot)
    assert "Send Messages" in reveal.text
    assert table.public[-1] in reveal.followups and "Flood" in table.public[-1].content
    await gm.run(table, "challenge end", name="Storm")
    await settled(bot)
    assert "Storm: over" in tracker.content and not refusals(discord)


async def time_up(bot, ann, monkeypatch):
    """Have the bot itself change the board."""
    (game,) = await bot.store.games_of(ann.id)
    monkeypatch.setattr("cogs.kit.bot.now", lambda: game.standing.deadline + 1)
    rules = bot.games["pig"].rules
    await bot.play(rules, game.id, rules.time_up)
    await settled(bot)


async def test_a_deleted_board_comes_back_once(bot, board, ann, monkeypatch):
    board.delete()
    await time_up(bot, ann, monkeypatch)
    await time_up(bot, ann, monkeypatch)
    (again,) = board.channel.public
    assert again.edits == 1


@pytest.mark.parametrize("locked", [False, True])
async def test_an_archived_thread_is_woken_and_a_locked_one_waits(
    discord, bot, guild, ann, monkeypatch, locked
):
    thread = guild.add_channel(parent=guild.add_channel())
    await pig(bot, thread, ann)
    monkeypatch.setattr("cogs.kit.delivery.tokens.LIFE", 0)  # it takes an hour to be archived
    thread.archive(locked=locked)
    await time_up(bot, ann, monkeypatch)
    if locked:
        assert (len(thread.public), len(refusals(discord))) == (1, 1)
        thread.archive(False)
        await time_up(bot, ann, monkeypatch)
    assert len(thread.public) == 2 and not thread.archived


async def test_a_press_that_came_in_time_beats_the_deadline_that_it_waits_behind(
    bot, board, ann, monkeypatch
):
    for name in ("WIDTH", "NARROW"):  # a line that never moves
        monkeypatch.setattr(f"cogs.kit.interactions.queue.{name}", 0)
    monkeypatch.setattr("cogs.kit.interactions.replies.PATIENCE", 3600)
    (listed,) = await bot.store.games_of(ann.id)
    ann.press(board, "Roll")
    await until(lambda: bot.queue._waiting)
    monkeypatch.setattr("cogs.kit.bot.now", lambda: listed.standing.deadline + 1)
    await bot.clock._time_up(listed.id, "pig")
    await settled(bot)
    assert (await bot.store.load(PIG, listed.id)).state.scores == (2, 0)


@pytest.mark.parametrize("changes_the_post", [True, False])
async def test_a_slow_picker_hides_no_later_move(discord, bot, guild, changes_the_post):
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    for who in (bo, ann):
        await who.fill(await who.press(board, "Accept"), name=who.name)
    await settled(bot)
    hers, his = (who.dm.public[-1] for who in (ann, bo))
    mover, screen = (ann, hers) if changes_the_post else (bo, his)
    await mover.press(screen, "Take my turn")
    if not changes_the_post:
        await ann.press(hers, "Take my turn")

    discord.troubles.append(stall := Trouble(calls="callback", stall=1, times=1))
    slow = ann.press(hers, "Scry")
    await until(lambda: stall.struck)
    await mover.press(screen, "Wake Up")
    await slow
    await settled(bot)
    assert ("Press Write" if changes_the_post else "Scry is on") in hers.content


async def test_nothing_starts_between_the_end_of_work_and_the_gateway_closing(
    discord, bot, board, ann
):
    (listed,) = await bot.store.games_of(ann.id)
    await bot.store.outbox.owe_again(listed.id, "board")
    await bot.stop_work()
    before = len(discord.calls)
    bot.sender.wake(listed.id)
    heard = asyncio.ensure_future(bot.wait_for("interaction"))
    ann.press(board, "Roll")
    ann.run(board.channel, "roll", dice="d6")
    await heard
    await asyncio.sleep(0.2)
    await settled(bot)
    assert discord.calls[before:] == []
    assert await bot.store.outbox.owing() == [listed.id]
    await bot.store.close()


async def test_a_private_follow_up_comes_though_its_connection_is_cut(discord, bot, guild, ann):
    discord.troubles.append(Trouble(calls="POST /webhooks", hang_up=True, times=2))
    asked = await ann.run(guild.add_channel(), "chaser start")
    await settled(bot)
    assert discord.troubles[0].struck == 2
    assert len(asked.said) == 2 and "went wrong" not in asked.text


async def test_a_post_waits_for_a_reply_that_another_process_still_has_under_way(
    discord, bot, guild
):
    (ann, hers), (bo, his) = (await about_to_seal(bot, guild)).items()
    await ann.fill(hers, entry="By Ann")
    await settled(bot)
    discord.troubles.append(slow := Trouble(calls="callback", stall=0.5, times=1))
    bo.fill(his, entry="By Bo")
    await until(lambda: slow.struck)
    bot.heard.clear()  # as a process that never got the press
    (game,) = await bot.store.games_of(bo.id)
    await deliver(bot, await bot.store.outbox.stored(game.id, "turn/2/1"))
    await settled(bot)
    assert len(bo.dm.public) == 2
