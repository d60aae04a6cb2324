import re

import discord
import pytest

from engine.cards.playing import DECK, label
from ops.playground.simulator import stored
from ops.playground.stage import controls, labels


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


def cards_in(message):
    return re.search(r"\*\*(.+?)\*\*", message.content)[1].split(", ")


async def left(person, where=None):
    return int(cards_in((await person.run("deck status", where)).response)[0].split()[0])


async def test_the_deck_deals_each_card_once_across_a_restart(stage, ann):
    first = (await ann.run("draw")).response
    assert not first.ephemeral and "51 left" in first.content and first.attachments
    await stage.restart()
    second = (await stage.person("Bo").press("Draw another")).response
    assert "50 cards left" in (await ann.run("draw", count=51)).response.content
    rest = (await ann.run("draw", count=50)).response
    assert sorted(cards_in(first) + cards_in(second) + cards_in(rest)) == sorted(map(label, DECK))
    refusal = (await ann.run("draw")).response
    assert refusal.ephemeral and "/deck shuffle" in refusal.content
    assert "**54 cards**" in (await ann.run("deck shuffle", jokers=True)).response.content
    assert "Red Joker" in (await ann.run("draw", count=54)).response.content


async def test_two_presses_draw_one_card(stage, ann):
    first = (await ann.run("draw")).response
    button = controls(first)[0]["custom_id"]
    await ann.press("Draw another", first)
    assert not labels(stage.messages()[0]), "the used button is taken away"
    # A phone that has not yet heard of that still sends the old id.
    controls(stored(stage.messages()[1]))[0]["custom_id"] = button
    second = (await ann.press("Draw another")).response
    assert second.ephemeral and "already" in second.content
    assert await left(ann) == 50 and len(stage.messages()) == 2


async def test_a_hand_is_secret_and_kept_until_it_is_played(stage, ann):
    bo = stage.person("Bo")
    drawn = (await ann.run("draw", count=4, private=True)).response
    hand = cards_in(drawn)
    assert drawn.ephemeral and not stage.messages()
    await stage.restart()
    assert ", ".join(hand) in (await ann.run("deck hand")).response.content
    assert "empty" in (await bo.run("deck play", cards=hand[0])).response.content

    played = (await ann.run("deck play", cards=hand[0].lower())).response
    assert cards_in(played) == hand[:1] and not played.ephemeral
    await ann.run("deck discard")
    await ann.choose("Discard", hand[1], hand[2])
    assert "2 cards face down" in stage.messages()[-1].content
    assert f"Your hand: {hand[3]}" in next(m for m in ann.sees() if m.ephemeral).content
    assert f"{ann.name} holds 1" in (await bo.run("deck status")).response.content
    assert not any(card in message.content for card in hand[1:] for message in bo.sees())

    offered = await ann.member.autocomplete(stage.channel, "deck play", "cards", "")
    assert [choice["value"] for choice in offered] == hand[3:]
    for typed, words in [(hand[0], "in your hand"), ("@everyone", "can't read")]:
        refusal = (await ann.run("deck play", cards=typed)).response
        assert refusal.ephemeral and words in refusal.content
    await ann.run("deck play", cards=offered[0]["name"])
    assert cards_in(stage.messages()[-1]) == hand[3:]


async def test_an_old_menu_cannot_play_a_card_that_was_shuffled_away(stage, ann):
    drawn = (await ann.run("draw", private=True)).response
    assert "1 card came back" in (await ann.run("deck shuffle")).response.content
    assert "empty" in (await ann.choose("Play", *cards_in(drawn), on=drawn)).response.content


async def test_the_whole_deck_fits_in_a_hand(stage, ann):
    assert len(cards_in((await ann.run("draw", count=52, private=True)).response)) == 52
    assert len(cards_in((await ann.run("deck play", cards="all")).response)) == 52


async def test_channels_threads_and_dms_each_have_their_own(stage, ann):
    await ann.run("draw", count=5)
    for name in ("one", "two"):
        await stage.bot.get_channel(stage.channel.id).create_thread(
            name=name, type=discord.ChannelType.public_thread
        )
    threads = stage.channel.threads
    await ann.run("draw", threads[0], count=2)
    await ann.run("draw", ann.dm)
    places = [stage.channel, *threads, ann.dm]
    assert [await left(ann, place) for place in places] == [47, 50, 52, 51]
    assert "aren't in any game" in (await ann.run("games")).response.content


async def test_a_missing_permission_is_named(stage, ann):
    denied = {stage.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    quiet = stage.guild.create_text_channel("quiet", overwrites=denied)
    assert "You can't send" in (await ann.run("draw", quiet)).response.content
    allowed = denied | {ann.member: discord.PermissionOverwrite(send_messages=True)}
    only_ann = stage.guild.create_text_channel("ann", overwrites=allowed)
    assert "Send Messages" in (await ann.run("draw", only_ann)).response.content


async def test_a_discard_is_not_told_as_the_reply_to_a_command_that_names_it(stage, ann):
    first, second = cards_in((await ann.run("draw", count=2, private=True)).response)
    answer = (await ann.run("deck discard", cards=first)).response
    assert answer.ephemeral and f"Your hand: {second}" in answer.content
    (told,) = stage.messages()
    assert "1 card face down" in told.content and told.message.interaction_metadata is None
