"""A campaign in several channels, a forum and private threads."""

import json

import discord
import pytest

from engine.chaser.model.terms import MAX_LINKS
from ops.playground.stage import boxes, labels
from ops.verify import report
from tests.support.chaser_play import climb, private, storm
from tests.support.places import files_of, keep, said_in, thread_in
from tests.support.play import close_dms


@pytest.fixture
def cellar(stage, party):
    return thread_in(stage, stage.channel, "cellar", party.gm, party.ann)


async def ghost(gm, where, **options):
    options = {"name": "Ghost", "tags": "Pale", "body": 3} | options
    return (await gm.run("challenge add", where, **options)).response


async def test_a_nudge_names_once_someone_who_is_waited_for_in_two_places(stage, party):
    await storm(party.gm)
    await ghost(party.gm, thread_in(stage, stage.channel, "inn"))
    assert "to ann, bo and cy." in private(await party.gm.run("chaser nudge"))


async def test_a_linked_forum_takes_commands_until_it_is_unlinked(stage, party):
    forum = stage.guild.create_forum_channel("tales")
    inn = thread_in(stage, forum, "The inn")
    assert "no campaign" in private(await party.ann.run("sheet", inn))
    assert "Only the GM" in private(await party.ann.run("chaser link", channel=forum))
    assert f"<#{forum.id}>" in private(await party.gm.run("chaser link", channel=forum))
    assert "Juniper" in private(await party.ann.run("sheet", inn))
    for again in (forum, stage.channel):
        assert "already part" in private(await party.gm.run("chaser link", channel=again))
    await party.gm.run("chaser link", inn)
    await party.gm.choose("Unlink", "1. #tales")
    assert "no campaign" in private(await party.ann.run("sheet", inn))


async def test_a_link_to_a_forum_is_announced_in_a_post(stage, party):
    forum = stage.guild.create_forum_channel("tales")
    await party.gm.run("chaser link", channel=forum)
    (post,) = stage.bot.get_channel(forum.id).threads
    assert "Dreamchaser" in post.name
    assert (
        "now runs a Dreamchaser"
        in (await post.fetch_message(post.last_message_id or post.id)).content
    )


async def test_a_forum_where_the_link_cant_be_announced_stays_unlinked(stage, party):
    no_posts = discord.PermissionOverwrite(send_messages=False)
    forum = stage.guild.create_forum_channel("tales")
    await stage.bot.get_channel(forum.id).set_permissions(stage.bot.user, overwrite=no_posts)
    assert "isn't linked" in private(await party.gm.run("chaser link", channel=forum))
    assert "no campaign" in private(await party.ann.run("sheet", thread_in(stage, forum, "Inn")))


async def test_a_doubt_tag_keeps_its_words_in_its_hidden_place(stage, party, cellar, dice):
    gm, ann, bo, _ = party
    await ghost(gm, cellar)
    dice.load(9, 10)
    await ann.run("check", cellar, strategy="Climbing", soul="reason", track="body")
    await ann.press("Accept")
    await gm.press("Add a Tag (GM)")
    chosen = [one["label"] for one in boxes(gm.form)[1]["options"] if one.get("default")]
    assert chosen == ["Tag for Ghost"]
    await gm.fill(tag="Possessed", whose="doubt")
    assert "Possessed" in said_in(stage, cellar)
    sheet = private(await bo.run("sheet", player=ann))
    assert "Hidden doubt 1 (Doubt)" in sheet
    files = await files_of(await bo.run("chaser export"))
    assert "Possessed" not in f"{sheet} {said_in(stage, stage.channel)} {files}"
    await gm.run("sheet", cellar, player=ann)
    await gm.choose("Edit", "Tags")
    assert "this place is hidden" in private(await gm.fill(doubt="Hidden doubt 1\nCursed"))


async def test_a_gm_links_only_so_many_channels_that_are_free_and_open_to_them(stage, party):
    read_only = {
        stage.guild.default_role: discord.PermissionOverwrite(
            send_messages=False, send_messages_in_threads=False
        )
    }
    staff = stage.guild.create_text_channel("staff", overwrites=read_only)
    assert "can see" in private(await party.gm.run("chaser link", channel=staff))
    taken = stage.guild.create_text_channel("taken")
    await party.bo.run("chaser start", taken)
    assert "another Dreamchaser" in private(await party.gm.run("chaser link", channel=taken))
    for n in range(MAX_LINKS + 1):
        said = await party.gm.run("chaser link", channel=stage.guild.create_text_channel(f"c{n}"))
        assert ("the limit" in private(said)) == (n == MAX_LINKS)


async def test_no_name_means_the_challenge_here_and_the_clock_posts_there(stage, party, dice):
    inn = thread_in(stage, stage.channel, "inn")
    await storm(party.gm)
    await ghost(party.gm, inn, body=1)
    assert "Ghost" in (await party.bo.run("challenge show", inn)).response.content
    assert "Storm" in (await party.bo.run("challenge show")).response.content
    dice.load(1, 2)
    await party.ann.run("check", inn, strategy="Climbing", soul="reason", track="body")
    await party.ann.press("Accept")
    await stage.wait(60)
    assert "**Ghost** is defeated" in said_in(stage, inn)
    assert "Ghost" not in said_in(stage, stage.channel)


async def test_a_private_challenge_is_known_only_from_inside(stage, party, cellar):
    gm, ann, bo, _ = party
    tracker = await ghost(gm, cellar)
    assert "Act" in labels(tracker)
    for person in (ann, bo):
        assert "No Challenge is open" in private(await person.run("challenge show", name="Ghost"))
    assert await ann.member.autocomplete(cellar, "check", "challenge", "")
    assert f"<#{cellar.id}>" in private(await gm.run("challenge show", name="Ghost"))
    assert "Say which" in private(await gm.run("challenge end"))
    await gm.run("challenge end", name="Ghost")
    assert "the GM ended it" in said_in(stage, cellar)
    assert "Ghost" not in said_in(stage, stage.channel)


async def test_a_call_is_answered_from_a_dm_into_its_thread(stage, party, cellar):
    gm, ann, *_ = party
    await gm.run("check", cellar)
    assert "Everyone" not in str(boxes(gm.form)[0])
    await gm.fill(who="Juniper", action="Pick the lock")
    await stage.wait(30 * 60)
    await ann.press("Roll", next(ann.sees(ann.dm)))
    await ann.fill()
    assert said_in(stage, cellar).count("Pick the lock") == 2
    assert "Pick the lock" not in said_in(stage, stage.channel)


async def test_a_mention_about_a_private_thread_goes_there(stage, party, cellar):
    close_dms(party.ann)
    await party.gm.run("check", cellar, character="Juniper")
    await stage.wait(30 * 60)
    assert "⏰" in said_in(stage, cellar)
    assert "⏰" not in said_in(stage, stage.channel)


async def test_what_is_the_whole_tables_stays_out_of_a_private_thread(stage, party, cellar):
    gm, ann, bo, _ = party
    assert "not everyone can see" in private(await ann.run("tagvote", cellar, player=bo, tag="Sly"))
    await gm.run("chaser gm", cellar)
    assert f"<#{stage.channel.id}>" in private(await gm.choose("Open", "Show the board"))
    await gm.run("chaser session", cellar)
    await gm.press("End session 1")
    assert "Belief" in stage.messages()[-1].content
    await gm.run("undo", cellar)
    await gm.press("Take it back")
    assert "The GM took back" in stage.messages()[-1].content
    assert not stage.messages(cellar)


async def test_a_private_move_is_undone_in_its_thread(stage, party, cellar):
    await ghost(party.gm, cellar)
    await party.gm.run("undo")
    await party.gm.press("Take it back")
    assert "The GM took back" in said_in(stage, cellar)
    assert "took" not in said_in(stage, stage.channel)


async def test_a_campaign_in_a_forum_post_can_take_in_its_forum(stage):
    gm, ann = stage.person("gm"), stage.person("ann")
    forum = stage.guild.create_forum_channel("tales")
    first, second = (thread_in(stage, forum, name) for name in ("Sign-up", "The inn"))
    await gm.run("chaser start", first)
    await ann.press("Quick start")
    await gm.run("chaser link", first, channel=forum)
    assert "Juniper" in (await ghost(gm, second)).content


async def test_a_campaign_that_lives_in_a_private_thread_hides_nothing(stage):
    gm, ann = stage.person("gm"), stage.person("ann")
    home = thread_in(stage, stage.channel, "ours", gm, ann)
    await gm.run("chaser start", home)
    await ann.press("Quick start")
    assert "🔒" not in (await ghost(gm, home)).content


async def test_the_chronicle_has_a_thread_only_for_its_people(stage, party, cellar):
    gm, ann, bo, _ = party
    await gm.run("chaser scene", cellar, title="Below")
    await keep(ann, cellar, "I pocket the key.")
    for person, where in ((ann, cellar), (gm, None)):
        page = (await person.run("chaser chronicle", where)).response
        assert page.ephemeral and "Below" in page.content
        await person.press("Next", page)
        assert "pocket" in page.content
    result = await bo.run("chaser chronicle")
    assert "Below" not in private(result) and "Next" not in labels(result.response)


async def test_a_players_file_verifies_and_says_which_rolls_were_private(party, cellar):
    gm, ann, bo, _ = party
    await climb(ann)
    await ann.run("check", cellar, strategy="Climbing", soul="reason", action="Pilfer")
    await gm.run("chaser end")
    await gm.press("Yes, end it")
    players, gms = [(await files_of(await one.run("chaser export")))["json"] for one in (bo, gm)]
    assert b"Pilfer" in gms and b"Pilfer" not in players
    assert "private threads: 1 roll" in str(report(players))
    assert "private" not in str(report(gms))
    forged = json.loads(players)
    (event,) = (one["event"] for one in forged["history"] if "rolls" in one["event"])
    event["rolls"] += [0]
    with pytest.raises(Exception, match="also said to be private"):
        report(json.dumps(forged).encode())


async def test_a_players_file_does_not_say_who_rolled_in_private(party, cellar):
    gm, ann, bo, _ = party
    for is_undone in (True, False):
        await ann.run("check", cellar, strategy="Climbing", soul="reason")
        if is_undone:
            await gm.run("undo")
            await gm.press("Take it back")
    await gm.run("chaser end")
    await gm.press("Yes, end it")
    files = [(await files_of(await one.run("chaser export")))["json"] for one in (bo, gm)]

    def rollers(data):
        file = json.loads(data)
        undone = (one["event"] for one in file["history"] if one["event"]["type"] == "Undone")
        counted = (one["player"] for one in file["table"]["characters"].values() if "checks" in one)
        return [one["by"] for one in (*file["dice"]["draws"], *undone)] + list(counted)

    assert list(map(rollers, files)) == [[0, 0, 0], [ann.id] * 4]
    assert "gives its 2 rolls" in str(report(files[0]))


async def test_an_import_leaves_every_channel_behind(stage, party, cellar):
    gm = party.gm
    side, new = map(stage.guild.create_text_channel, ("side", "new"))
    await gm.run("chaser link", channel=side)
    await ghost(gm, side, name="Wolf")
    await ghost(gm, cellar)
    file = (await files_of(await gm.run("chaser export")))["json"]
    before = said_in(stage, side), said_in(stage, cellar)
    await gm.run("chaser import", new, file=("game.json", file))
    assert "Wolf" in said_in(stage, new) and "Ghost" not in said_in(stage, new)
    assert (said_in(stage, side), said_in(stage, cellar)) == before
    assert f"<#{side.id}>" not in private(await gm.run("chaser link", new))
    assert "Secret until" in private(await gm.run("challenge prepare", new, name="Ghost"))


async def test_a_check_in_the_open_takes_nothing_from_a_private_call(stage, party, cellar):
    await party.gm.run("check", cellar, character="Juniper", action="Pick the lock")
    check = await climb(party.ann)
    assert not check.ephemeral and "Pick the lock" not in check.content


async def test_mydata_has_ones_own_private_passage_and_nobody_elses(party, cellar):
    await keep(party.ann, cellar, "I pocket the key.")
    for person in (party.ann, party.bo):
        await person.run("mydata")
        (file,) = (await files_of(await person.press("Download"))).values()
        assert (b"pocket the key" in file) == (person is party.ann)
