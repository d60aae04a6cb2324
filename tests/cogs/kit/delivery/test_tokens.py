"""Games go on where the bot is shut out, and when AutoMod blocks a text."""

from types import SimpleNamespace

import pytest

from cogs.kit.delivery.tokens import LIFE, Tokens
from cogs.kit.interactions.permissions import INVITED
from ops.playground.chaser import seat_table
from ops.playground.stage import labels

CONNECT = 1 << 20
TO_PIN = 1 << 13  # Manage Messages, which simcord still asks for


@pytest.fixture(autouse=True)
async def invited(stage):
    """The bot has what its link asks for, so neither Manage Threads nor Connect."""
    stage.env.set_permissions(stage.guild, bot=INVITED.value | TO_PIN, nobody=CONNECT)


@pytest.fixture
async def people(stage):
    people = [stage.person(name) for name in ("Gil", "Ann", "Bo", "Cy")]
    await seat_table(*people)
    return people


def private_thread(stage, people, *, announced=False):
    """Discord announces it only to a bot that is in it, or once was."""
    ids = [one.id for one in people]
    return stage.env.create_thread(stage.channel, "den", ids[0], ids, announced=announced)


def told(person, words):
    return sum(words in message.content for message in person.sees() if message.ephemeral)


def calls_to(stage, channel):
    return [c for c in stage.env.http_requests if c.path.startswith(f"/channels/{channel.id}")]


async def test_a_vote_in_an_unjoined_thread_has_buttons_and_closes(stage, people):
    _, ann, bo, cy = people
    thread = private_thread(stage, people)
    await seat_table(*people, where=thread)  # only a campaign's own may hold a vote
    vote = (await ann.run("tagvote", thread, player=bo, tag="Brave")).response
    await cy.press("Yes", vote)
    assert "passed" in vote.content
    vote = (await ann.run("tagvote", thread, player=bo, tag="Bold")).response
    await stage.wait(11)
    assert "time ran out" in vote.content
    assert told(ann, "not in this private thread") == 1 and not calls_to(stage, thread)


async def test_a_vote_gets_buttons_when_its_reactions_are_refused_unforeseen(stage, people):
    _, ann, bo, cy = people
    thread = private_thread(stage, people, announced=True)
    await stage.env.settle()
    await seat_table(*people, where=thread)
    before = len(calls_to(stage, thread))
    vote = (await ann.run("tagvote", thread, player=bo, tag="Brave")).response
    assert "Yes" in labels(vote) and told(ann, "Test this channel") == 1
    assert len(calls_to(stage, thread)) == before + 1
    await cy.press("Yes", vote)
    assert "passed" in vote.content


async def test_a_post_too_old_to_edit_is_sent_anew_and_the_bot_can_be_let_in(stage, people):
    gm = people[0]
    thread = private_thread(stage, people)
    await gm.run("challenge add", thread, name="Storm", mind=3)
    await stage.wait(LIFE)
    await gm.run("challenge end", thread)
    old, *later = stage.messages(thread)
    assert "over" not in old.content and any("Storm" in m.content for m in later)

    stage.env.let_bot_into(thread)
    await gm.run("challenge add", thread, name="Flood", mind=3)
    assert thread.pinned_messages()


async def test_server_names_what_shuts_the_bot_out(stage):
    ada = stage.person("Ada", admin=True)
    voice = stage.guild.create_voice_channel("call")
    for channel, remedy in ((private_thread(stage, [ada]), "mentions me"), (voice, "Connect")):
        shown = (await ada.run("server", channel)).response.content
        assert remedy in shown and "all that I need" not in shown


def test_a_stored_token_opens_only_unaltered_and_for_the_bot_that_stored_it():
    ours, reset = (Tokens(SimpleNamespace(http=SimpleNamespace(token=own))) for own in "ab")
    stored = ours.encrypt(7, "secret/token")
    assert "secret" not in stored and ours.decrypt(stored) == (7, "secret/token")
    assert reset.decrypt(stored) is None
    assert ours.decrypt(stored[:40] + ("A" if stored[40] != "A" else "B") + stored[41:]) is None
    # Releases 1.0.0 and 1.1.0 stored it in these two ways.
    assert ours.decrypt("7/aW50ZXJhY3Rpb246") is None and ours.decrypt("7:0a1b2c") is None
