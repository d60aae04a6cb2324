"""`/server` with both real games: as a moderator, as the person acted on, and as a stranger."""

import discord
import pytest

from cogs.kit.consent import barred_in
from cogs.kit.interactions.permissions import INVITED
from cogs.moderation import screens
from engine.store.listings import games_on
from ops.playground.chaser import seat_table
from ops.playground.skate import draw, start_duel, write
from ops.playground.stage import Person, labels


@pytest.fixture
def mo(stage):
    role = stage.guild.create_role("Mods", permissions=discord.Permissions(manage_messages=True))
    member = stage.guild.add_member(stage.env.create_user("Moira"), roles=[role])
    stage.people.append(Person(stage, member))
    return stage.people[-1]


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


@pytest.fixture
def bo(stage):
    return stage.person("Bo")


async def presses(person, *buttons):
    for label in buttons:
        result = await person.press(label)
    return result.response


async def act_on(moderator, person, *buttons):
    await moderator.run("server")
    await moderator.press("A person")
    await moderator.fill(who=person)
    return await presses(moderator, *buttons)


async def forge(person, custom_id):
    """Press a button that the bot never showed to this person."""
    button = {"type": 2, "style": 2, "label": "Forged", "custom_id": custom_id}
    stage = person.stage
    stage.env.post_as_bot(stage.channel, "Forged", [{"type": 1, "components": [button]}])
    return (await person.press("Forged")).response


async def running(stage):
    return await games_on(stage.bot.store, stage.guild.id)


def told(stage, channel=None):
    return [message for message in stage.messages(channel) if message.content.startswith("🛡️")]


async def is_stored(stage, words):
    """Whether any of the server's games holds these words, now or in its past."""
    store = stage.bot.store
    for listing in await games_on(store, stage.guild.id, 0):
        game = await store.load(stage.bot.games[listing.kind].rules, listing.id)
        if words in repr((game.state, await store.history(game, None))):
            return True
    return False


@pytest.mark.parametrize("kind", ["duel", "invitation", "campaign"])
async def test_a_game_ends_after_a_question_and_its_channel_is_told(stage, mo, ann, bo, kind):
    if kind == "duel":
        await start_duel(ann, bo)
    elif kind == "invitation":
        await ann.run("skate start", opponent=bo)
    else:
        await seat_table(stage.person("Gil"), ann, bo)
    office = stage.guild.create_text_channel("office")
    listing = (await mo.run("server", office)).response
    assert listing.ephemeral and "Ann" in listing.content and "Integrations" in listing.content
    assert ("An invitation" in listing.content) == (kind == "invitation")
    assert "can't be undone" in (await presses(mo, "Open", "End it")).content
    assert await running(stage) and not told(stage)

    assert "has ended" in (await mo.press("Yes")).response.content
    assert not await running(stage) and not told(stage, office)
    (notice,) = told(stage)
    assert "A moderator ended" in notice.content and notice.message.interaction_metadata is None
    assert not any("Moira" in message.content for message in ann.sees())


async def test_no_screen_shows_what_players_wrote(stage, mo, ann, bo):
    await start_duel(ann, bo, ("zqAsh", "zqWren"))
    await draw(ann)
    await write(ann, "zqSealed")
    shown = [(await mo.run("server")).response.content, (await mo.press("Open")).response.content]
    shown.append((await mo.choose("Act on someone", "Ann")).response.content)
    shown += [(await mo.press(label)).response.content for label in ("Strike", "Yes")]
    assert not any("zq" in text for text in shown)


async def test_a_removal_ends_a_duel_and_sticks_in_a_campaign(stage, mo, ann, bo):
    gil = stage.person("Gil")
    await start_duel(ann, bo)
    await seat_table(gil, ann, bo)
    question = (await act_on(mo, bo, "Remove them")).content
    assert "Dream Skate" in question and "Dreamchaser" in question
    await mo.press("Yes")
    (campaign,) = await running(stage)
    assert set(campaign.standing.players) == {gil.id, ann.id}
    assert [notice.content for notice in told(stage)] == [
        "🛡️ A moderator removed Bo from a game here."
    ]
    assert "can't take a seat" in (await bo.press("Join")).response.content
    assert bo.id not in (await running(stage))[0].standing.players


async def test_a_removal_from_one_game_spares_their_others(stage, mo, ann, bo):
    gil = stage.person("Gil")
    await start_duel(ann, gil)
    await stage.wait(5)
    await seat_table(gil, ann, bo)
    await mo.run("server")
    await mo.press("Open")
    await mo.choose("Act on someone", "Gil")
    await presses(mo, "Remove them", "Yes")
    seated = {game.kind: gil.id in game.standing.players for game in await running(stage)}
    assert seated == {"skate": True, "chaser": False}


@pytest.mark.parametrize("has_ended", [False, True])
async def test_a_strike_takes_one_persons_words_out_for_good(stage, mo, ann, bo, has_ended):
    await start_duel(ann, bo, ("Ash", "zqSlur"))
    for person, entry in ((ann, "A kind page"), (bo, "zqAbuse")):
        await draw(person)
        await write(person, entry)
    await bo.run("chaser start")
    await bo.run("challenge add", name="zqInsult", body=3)
    if has_ended:
        await act_on(mo, bo, "Remove them", "Yes")
    assert "can't be undone" in (await act_on(mo, bo, "Strike")).content
    assert await is_stored(stage, "zqAbuse") and await is_stored(stage, "zqInsult")

    assert "⚠️" not in (await mo.press("Yes")).response.content
    await stage.wait(5)
    assert not await is_stored(stage, "zq") and await is_stored(stage, "A kind page")
    assert [m.content for m in ann.sees() if "zq" in m.content and not m.ephemeral] == []
    assert "struck out what Bo wrote" in told(stage)[-1].content


async def test_a_strike_takes_what_they_shared_and_leaves_the_rest(stage, mo, ann):
    ada, al = stage.person("Ada", admin=True), stage.person("Al", admin=True)
    for person, name in ((ada, "zqRude"), (al, "Polite")):
        await person.run("saved add", name=name, dice="d6", server=True)
    await ada.run("saved add", name="Mine", dice="d6")
    await act_on(mo, ada, "Strike", "Yes")
    rolls = (await ada.run("saved list")).response.content
    assert "zq" not in rolls and "erased" not in rolls and "Polite" in rolls and "Mine" in rolls


async def test_a_bar_holds_on_this_server_until_it_is_lifted(stage, mo, ann, bo):
    await start_duel(ann, bo)
    await act_on(mo, bo, "Bar them", "Yes")
    assert "barred Bo" in told(stage)[0].content
    assert bo.id not in (await running(stage))[0].standing.waiting_for
    await stage.restart()
    refusal = (await bo.run("roll", dice="d6")).response
    assert refusal.ephemeral and "barred" in refusal.content
    assert "rolled" in (await bo.run("roll", bo.dm, dice="d6")).response.content

    await mo.run("server")
    assert "Bo" in (await mo.press("Barred people")).response.content
    assert "Nobody" in (await mo.press("Lift the bar")).response.content
    assert not (await bo.run("roll", dice="d6")).response.ephemeral


async def test_someone_who_has_left_is_reached_by_id_and_no_moderator_is_barred(stage, mo, bo):
    ada = stage.person("Ada", admin=True)
    for person in (ada, mo):
        assert "can't be barred" in (await act_on(mo, person, "Bar them")).content
        assert "can't be" in (await forge(mo, screens.DO(person.id, 0, "bar"))).content
    stage.env.ban(bo.member)
    await mo.run("server")
    await mo.press("By user ID")
    assert "isn't a Discord user ID" in (await mo.fill(id="Bo")).response.content
    await mo.press("By user ID")
    await mo.fill(id=f" {bo.id} ")
    await presses(mo, "Bar them", "Yes")
    assert await barred_in(stage.bot.store, stage.guild.id) == (bo.id,)


def every_button(game, user):
    yield from (screens.GAMES(0), screens.PICK(), screens.BY_ID(), screens.BARS(0))
    yield screens.LIFT(user)
    yield from buttons_of_a_game(game, user)
    yield from (screens.DO(user, 0, deed) for deed in ("remove", "strike", "bar"))


def buttons_of_a_game(game, user):
    yield from (screens.GAME(game), screens.CHOSEN(game), screens.PERSON(user, game))
    yield from (screens.END(game, is_sure) for is_sure in (False, True))
    for route in (screens.ASK, screens.DO):
        yield from (route(user, game, deed) for deed in ("remove", "strike"))


async def test_a_stranger_who_forges_any_button_is_refused(stage, ann, bo):
    await start_duel(ann, bo)
    (before,) = await running(stage)
    for custom_id in every_button(before.id, ann.id):
        refusal = await forge(bo, custom_id)
        assert refusal.ephemeral and "may manage messages" in refusal.content, custom_id
    assert await running(stage) == [before] and not told(stage)


async def test_a_game_that_a_moderator_cannot_see_is_out_of_reach(stage, mo, ann, bo):
    den = stage.guild.create_text_channel("den")
    stage.env.shut_out(mo.id, den)
    await seat_table(stage.person("Gil"), ann, bo, where=den)
    (before,) = await running(stage)
    assert "No game" in (await mo.run("server")).response.content
    for custom_id in buttons_of_a_game(before.id, ann.id):
        assert "isn't in a channel that you moderate" in (await forge(mo, custom_id)).content
    await act_on(mo, ann, "Strike", "Yes")
    assert await running(stage) == [before] and not told(stage, den)


async def test_a_channels_moderator_has_no_say_elsewhere(stage, ann, bo):
    cy = stage.person("Cy")
    manages = discord.PermissionOverwrite(manage_messages=True)
    own = stage.guild.create_text_channel("own", overwrites={cy.member: manages})
    await ann.run("skate start")
    await bo.run("skate start", own)
    listing = (await cy.run("server", own)).response
    assert "Bo" in listing.content and "Ann" not in listing.content
    await cy.press("A person")
    assert labels((await cy.fill(who=ann)).response) == ["Strike their writing…", "All games"]
    stage.channel = own
    for custom_id in (screens.DO(ann.id, 0, "bar"), screens.LIFT(ann.id), screens.BARS(0)):
        assert "throughout this server" in (await forge(cy, custom_id)).content


async def test_a_moderator_cannot_change_the_servers_settings(stage, mo):
    assert "may manage this server" in (await forge(mo, "server.pictures:false")).content


async def test_a_moderator_of_another_server_has_no_say_here(stage, ann, bo):
    await start_duel(ann, bo)
    (before,), home = await running(stage), stage.guild
    stage.guild = stage.env.create_guild("Elsewhere")
    stage.channel = stage.guild.create_text_channel("own")
    stage.channels.append(stage.channel)
    eve = stage.person("Eve", admin=True)
    await stage.wait(1)
    for custom_id in buttons_of_a_game(before.id, ann.id):
        assert "isn't in a channel that you moderate" in (await forge(eve, custom_id)).content
    await forge(eve, screens.DO(ann.id, 0, "strike"))
    stage.guild = home
    assert await running(stage) == [before] and await is_stored(stage, "Ash")


@pytest.mark.parametrize("is_member", [False, True])
async def test_a_private_threads_game_is_listed_for_its_members(stage, mo, ann, is_member):
    members = [ann.id, mo.id] if is_member else [ann.id]
    thread = stage.env.create_thread(stage.channel, "aside", ann.id, members)
    stage.env.let_bot_into(thread)
    await ann.run("chaser start", thread)
    assert ("Dreamchaser" in (await mo.run("server")).response.content) == is_member


async def test_a_question_is_no_use_once_the_permission_has_gone(stage, mo, ann, bo):
    await start_duel(ann, bo)
    await act_on(mo, bo, "Remove them")
    manages = discord.Permissions(manage_messages=True).value
    stage.env.set_permissions(stage.guild, bot=INVITED.value, nobody=manages)
    assert "may manage messages" in (await mo.press("Yes")).response.content
    assert await running(stage)


async def test_a_strike_deletes_a_shared_table(stage, mo, ann, bo):
    for person, name in ((ann, "Polite"), (bo, "zqRude")):
        await person.run("table write", file=(f"{name}.txt", b"Owls\nBats"))
    assert "zqRude" in (await ann.run("table list")).response.content
    await act_on(mo, bo, "Strike", "Yes")
    tables = (await ann.run("table list")).response.content
    assert "Polite" in tables and "zq" not in tables and "erased" not in tables


async def test_every_kind_of_game_lets_a_moderator_act(stage):
    every = [referee.rules for referee in stage.bot.games.values()]
    assert [rules.kind for rules in every if rules.end is None or rules.remove is None] == []


@pytest.mark.parametrize("from_the_list", [True, False])
async def test_removing_someone_puts_their_cards_back(stage, mo, ann, bo, from_the_list):
    await ann.run("deck deal", count=20)
    await ann.press("Deal to")
    await ann.fill(who=[ann, bo])
    if from_the_list:
        assert "Ann, Bo" in (await mo.run("server")).response.content
        await mo.press("Open")
        await mo.choose("Act on someone", "Bo")
        await presses(mo, "Remove them", "Yes")
    else:
        await act_on(mo, bo, "Remove them", "Yes")
    status = (await ann.run("deck status")).response.content
    assert "32" in status and "Ann" in status and "Bo" not in status
    assert len(told(stage)) == 1
