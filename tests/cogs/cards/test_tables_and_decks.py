import json
import re

import pytest

from cogs.cards import shelf
from cogs.cards.posts import post
from cogs.kit.consent import set_blocked
from engine.cards.model import Drawn, Legend
from engine.cards.rules import RULES
from engine.cards.tarot import TAROT
from engine.language import Sense, speaking
from engine.store import Place
from engine.store.listings import games_on
from engine.store.people import servers
from engine.words import Words
from ops.playground.stage import labels, text_of
from tests.cogs.cards.test_cards import cards_in, left
from tests.cogs.test_mydata import delete, download, traces
from tests.cogs.test_phone_screens import fits
from tests.support.languages import PSEUDO, add_pseudo, pseudo, set_locales
from tests.support.random_player import RandomPlayer


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


@pytest.fixture
def bo(stage):
    return stage.person("Bo")


async def write(person, what, name, entries):
    await person.run(f"{what} write")
    return (await person.fill(name=name, entries=entries)).response


@pytest.mark.parametrize(("what", "listing"), [("table", "table list"), ("deck", "deck library")])
async def test_a_new_name_given_to_the_command_is_saved(stage, ann, what, listing):
    await ann.run(f"{what} write", name="Loot")
    await stage.restart()
    assert "**Loot** has 2" in (await ann.fill(entries="Rope\nLamp")).response.content
    await ann.run(f"{what} write", name="loot")
    assert "**Loot** has 1" in (await ann.fill(entries="Rope")).response.content
    await ann.run(f"{what} write", name="Omens")
    await ann.fill(name="Signs", entries="Crow")
    assert "Loot, Signs" in (await ann.run(listing)).response.content


async def test_the_tarot_is_there_for_the_asking_beside_the_usual_deck(stage, ann):
    spread = (await ann.run("draw", count=3, deck="tarot")).response
    assert not spread.ephemeral and spread.attachments and "Tarot · 75 left" in spread.content
    assert await left(ann) == 52
    await ann.run("deck shuffle", deck="Tarot", reversals=True)
    assert "(reversed)" in (await ann.run("draw", count=78, deck="Tarot")).response.content
    await ann.run("deck remove", deck="Tarot")
    await ann.press("Remove")
    assert "no deck called" in (await ann.run("deck hand", deck="Tarot")).response.content


async def test_the_tarot_is_nobodys_and_has_each_readers_name(stage, ann, bo):
    await ann.run("language")
    await ann.choose("Your language", "Português")
    await ann.run("draw", deck="Tarô")
    assert "Tarô" not in await traces(ann, "Tarô")
    await ann.run("language")
    await ann.choose("", "English")
    await delete(ann)
    await bo.run("draw", deck="tarot")
    status = (await bo.run("deck status", deck="Tarot")).response.content
    assert status.startswith("**76 cards** left, of 78.\n-# Tarot")


async def test_a_deck_in_a_dm_follows_its_persons_language(stage, ann):
    assert "51 left" in (await ann.run("draw", ann.dm)).response.content
    await ann.run("language")
    await ann.choose("Your language", "Deutsch")
    assert "left" not in (await ann.run("draw", ann.dm)).response.content


async def test_every_card_of_a_large_hand_is_in_some_menu(stage, ann, bo):
    await ann.run("draw", deck="Tarot", private=True)
    hand = cards_in((await ann.run("draw", count=52, private=True)).response)
    await ann.press("Next")
    await ann.choose("Play", hand[30])
    assert cards_in(stage.messages()[-1]) == [hand[30]]
    await ann.run("deck pass", to=bo)
    await ann.press("Next")
    await ann.choose("Pass unseen", hand[31])
    assert hand[31] in (await bo.run("deck hand")).response.content
    await ann.run("deck return")
    await ann.press("1 of 3")
    await ann.fill(page="3")
    await ann.choose("On top", hand[30])
    assert cards_in((await bo.run("draw")).response) == [hand[30]]


async def test_every_entry_and_every_name_is_on_some_page(stage, ann, monkeypatch):
    monkeypatch.setattr("cogs.cards.library._NAMES_A_PAGE", 1)
    await write(ann, "table", "Birds", "\n".join(f"Bird {name}" for name in "ABCDEFG"))
    assert "Bird G" in (await ann.press("Next")).response.content
    await write(ann, "table", "Fish", "Eel")
    assert "Fish" not in (await ann.run("table list")).response.content
    assert "Fish" in (await ann.press("Next")).response.content


async def test_files_are_not_read_in_the_bots_own_process(ann, monkeypatch):
    monkeypatch.setattr("engine.cards.reading.sheet_of", None)
    assert "Saved" in (await ann.run("deck write", file=("Omens.txt", b"Crow"))).response.content


async def test_dealing_passing_peeking_and_putting_back(stage, ann, bo):
    top = cards_in((await ann.run("deck peek", count=4)).response)
    await ann.run("deck deal", count=2)
    await ann.press("Deal to")
    await ann.fill(who=[ann, bo])
    assert f"<@{bo.id}>" in stage.messages()[-1].content
    assert f"{top[1]}, {top[3]}" in (await bo.press("See my hand")).response.content
    await bo.press("Pass")
    await bo.fill(who=ann)
    await bo.choose("Pass unseen", top[1])
    assert f"passed 1 card to <@{ann.id}>" in stage.messages()[-1].content
    assert (await ann.run("deck return", cards=top[1])).response.ephemeral
    assert not any(card in message.content for card in top for message in stage.messages())
    assert cards_in((await bo.run("draw")).response) == [top[1]]


async def test_a_shuffle_asks_before_it_takes_other_peoples_hands(stage, ann, bo):
    await bo.run("draw", count=3, private=True)
    for answer, cards_left in (("Leave the hands", 49), ("Shuffle hands in too", 52)):
        asked = (await ann.run("deck shuffle")).response
        assert asked.ephemeral and "Bo holds 3" in asked.content and await left(ann) == 49
        await ann.press(answer)
        assert await left(ann) == cards_left


async def test_draw_another_goes_when_it_could_only_refuse(stage, ann):
    gone = (await ann.run("draw")).response
    stage.env.delete_message(gone)
    await ann.run("draw")
    await stage.wait(30)
    assert [labels(message) for message in stage.messages()] == [["Draw another"]]
    await ann.run("draw", count=50, private=True)
    assert [labels(message) for message in stage.messages()] == [[]]


async def test_a_deck_is_written_played_and_mended(stage, ann, bo):
    assert "3 cards" in (await write(ann, "deck", "Omens", "3x @everyone: *Lose* a dy")).content
    drawn = (await bo.run("draw", deck="omens")).response.content
    assert r"**\@everyone**" in drawn and r"> \*Lose\* a dy" in drawn
    assert "Only the person" in (await bo.run("deck write", name="Omens")).response.content
    await ann.press("Edit")
    await ann.fill(entries="2x Storm: Lose a day")
    await bo.run("deck shuffle", deck="Omens")
    await bo.run("draw", count=2, deck="Omens", private=True)
    played = (await bo.run("deck play", cards="storm STORM", deck="Omens")).response.content
    assert "played 2 cards" in played and "Lose a day" in played


async def test_a_table_is_uploaded_rolled_and_deleted(stage, ann, bo, dice):
    file = "Night_watch.csv", "d6;Result\r\n1-5;2d4 wolves\r\n6;Fée".encode("utf-16")
    assert "2 results, on d6" in (await ann.run("table write", file=file)).response.content
    assert "is taken" in (await write(bo, "table", "night watch", "A\nB")).content
    dice.load(2, 3, 4, 6)
    rolled = (await bo.run("table roll", name="night watch")).response
    assert not rolled.ephemeral and "`2` **7** (2d4) wolves" in rolled.content
    assert "Fée" in (await bo.press("Roll again")).response.content
    assert labels((await bo.run("table list", name="Night watch")).response) == ["Download"]
    replaced = (await ann.run("table write", file=("Night watch.txt", b"Owls\nBats"))).response
    assert "wolves" in (await replaced.attachments[0].read()).decode()
    await ann.press("Delete")
    await ann.press("Delete it")
    assert "deleted" in (await bo.press("Roll again")).response.content


async def test_nothing_is_saved_on_a_guess_until_it_is_answered(stage, ann):
    note = "# Sky\n|Sky|Share|\n|-|-|\n|Fog|9|\n|Hail|1|\n\n"
    note += "# Sea\n|Sea|Amount|\n|-|-|\n|Calm|3|\n|Gale|1|"
    asked = (await ann.run("table write", file=("Weather.md", note.encode()))).response
    assert asked.ephemeral and "2 tables" in asked.content
    await stage.restart()
    assert "“Amount”" in (await ann.choose("Which table", "2. Sea")).response.content
    assert "75% · Calm" in (await ann.choose("What is", "Its weight")).response.content
    assert "No table" in (await ann.run("table list")).response.content
    assert "Saved." in (await ann.press("Save it so")).response.content
    assert "25% · Gale" in (await ann.run("table list", name="Weather")).response.content


async def test_what_was_typed_can_be_mended_or_cancelled_at_the_question(stage, ann):
    assert "roll 2d6" in (await write(ann, "table", "Tide", "2-6 Ebb\n7-12 Flood")).content
    await ann.press("Cancel")
    assert "No table" in (await ann.run("table list")).response.content
    await write(ann, "table", "Tide", "2-6 Ebb\n7-12 Flood")
    await ann.press("Edit")
    saved = (await ann.fill(entries="2d6\n2-6 Ebb\n7-12 Flood")).response.content
    assert "Saved." in saved and "42% · Ebb" in saved


async def test_a_result_rolls_on_other_tables_and_shows_emoji_and_spoilers(ann):
    coin = "<:old_d20:123456789012345678>"
    await write(ann, "table", "Loot", f"{coin} ||a *trap*|| at [[Old Mill]], @everyone")
    await write(ann, "table", "Room", "A chest: [[loot]]")
    await write(ann, "table", "Echo", "Ho [[Echo]]")
    rolled = (await ann.run("table roll", name="Room")).response.content
    assert rf"A chest: {coin} ||a \*trap\*|| at \[\[Old Mill\]\], \@everyone" in rolled
    assert r"` Ho Ho Ho Ho \[\[Echo" in (await ann.run("table roll", name="Echo")).response.content


async def test_what_is_written_in_a_hidden_channel_is_private_until_shared(stage, ann, bo):
    den = stage.guild.create_text_channel("den")
    stage.env.shut_out(bo.id, den)
    await stage.wait(1)
    for what in ("deck", "table"):
        await ann.run(f"{what} write", den, file=("Twist.txt", b"The butler"))
    await write(bo, "table", "Bait", "[[Twist]]")
    assert "no table called" in (await bo.run("table roll", name="Twist")).response.content
    assert "no deck called" in (await bo.run("draw", deck="Twist")).response.content
    assert "Twist" not in (await bo.run("table list")).response.content
    offered = await bo.member.autocomplete(stage.channel, "table roll", "name", "")
    assert "Bait" in str(offered) and "Twist" not in str(offered)
    for person in (ann, bo):
        assert "butler" not in (await person.run("table roll", name="Bait")).response.content
    await ann.run("table list", name="Twist")
    await ann.press("Share")
    assert "butler" in (await bo.run("table roll", name="Bait")).response.content
    asked = (await ann.run("table write", den, file=("Twist.txt", b"The cook"))).response
    assert "Nothing is saved" in asked.content and "everyone can read" in asked.content


async def test_a_moderator_strikes_what_was_shared_and_its_author_can_load_it_back(stage, ann, bo):
    await write(ann, "table", "Loot", "3x Rope\nLamp")
    await write(bo, "deck", "Omens", "Crow")
    ids = stage.bot.store, stage.guild.id, ann.id
    ((_, data),) = await shelf.files_of(*ids)
    assert (await shelf.shared_by(*ids), await shelf.strike(*ids)) == (1, 1)
    assert "No table" in (await bo.run("table list")).response.content
    assert "Omens" in (await bo.run("deck library")).response.content
    assert "75% · Rope" in (await ann.run("table write", file=("a.csv", data))).response.content


async def test_a_moderator_takes_a_hand_back_and_puts_the_decks_away(stage, ann, bo):
    await bo.run("draw", count=3, private=True)
    await ann.run("draw")
    game = await stage.bot.store.find(RULES.kind, Place(stage.guild.id, stage.channel.id))
    await stage.bot.play(RULES, game.id, RULES.remove(bo.id))
    assert await left(ann) == 51
    await stage.bot.play(RULES, game.id, RULES.end)
    await stage.wait(200)
    assert await left(ann) == 52 and not any(map(labels, stage.messages()))
    assert "51 left" in (await bo.run("draw")).response.content


async def test_one_member_cannot_fill_the_server(stage, ann, monkeypatch):
    monkeypatch.setattr("cogs.cards.shelf.MOST_EACH", 1)
    for person, answer in ((ann, "Manage Server"), (stage.person("Eve", admin=True), "Saved")):
        await write(person, "table", person.name, "A")
        assert answer in (await write(person, "table", "More", "A")).content


async def test_words_and_dealt_hands_go_with_their_person(stage, ann, bo):
    await write(ann, "table", "Quince", "Medlar\nSloe")
    await write(ann, "deck", "Damson", "Rowan: Bullace\nYew")
    await bo.run("draw", count=2, deck="Damson")
    await bo.run("deck deal", count=5)
    await bo.press("Deal to")
    await bo.fill(who=ann)
    words = "Quince", "Medlar", "Damson", "Rowan", "Bullace"
    saved = json.dumps(json.loads(await download(ann))["saved"])
    assert all(word in saved for word in words)
    await delete(ann)
    assert not await traces(ann, *words) and await left(bo) == 52


async def test_someone_who_was_only_dealt_to_can_erase_that(stage, ann, bo):
    await bo.run("deck deal", count=5)
    await bo.press("Deal to")
    await bo.fill(who=ann)
    await delete(ann)
    assert not await traces(ann) and await left(bo) == 52


async def test_a_servers_tables_go_with_it(stage, ann):
    await write(ann, "table", "Quince", "Medlar\nSloe")
    assert "Medlar" in await traces(ann, "Medlar")
    await servers.erase(stage.bot.store, stage.guild.id)
    assert not {"Quince", "Medlar"} & set(await traces(ann, "Quince", "Medlar"))


async def test_cards_are_named_in_the_readers_language(catalogues, stage, ann, monkeypatch):
    add_pseudo()
    set_locales(monkeypatch, {"": PSEUDO})
    with speaking(PSEUDO):
        queen = Sense(
            "playing card", "{rank} of {suit}", rank=pseudo("Queen"), suit=pseudo("Hearts")
        )
        typed = {"": f"{queen}, two of clubs", "Tarot": f"{pseudo('The Tower')}, the moon"}
    for deck, count in (("", 52), ("Tarot", 78)):
        which = {"deck": pseudo(deck)} if deck else {}
        await ann.run("draw", count=count, private=True, **which)
        played = (await ann.run("deck play", cards=typed[deck], **which)).response
        assert not played.ephemeral and len(cards_in(played)) == 2
    assert not [
        m.content for m in ann.sees() if re.search("[a-z]{3}", m.content.replace("Ann", ""))
    ]


async def test_random_play_reaches_every_move_and_fits_a_phone(stage, pytestconfig):
    screens = {}

    def look(step):
        for message in player.messages()[-4:]:
            if message.components or not message.is_ephemeral:
                screens.setdefault(re.sub(r"\d+", "", text_of(message)), fits(message))

    player = RandomPlayer(stage, "deck", checks=[look])
    await player.make(*player.kinds, within=600)
    await player.play(pytestconfig.getoption("--random-moves"))
    print(f"deck: {sum(screens.values())} of {len(screens)} fit in {player.steps} steps")
    assert len(screens) > 50 and sum(screens.values()) >= 0.9 * len(screens)


async def test_an_old_post_whose_tarot_was_erased_has_its_name_again(stage, ann):
    await ann.run("draw", deck="Tarot")
    (game,) = await games_on(stage.bot.store, stage.guild.id)
    old = Drawn(ann.id, TAROT[:1], 77, 1, Legend(1, Words("(erased 1)", -5)))
    assert "-# Tarot · 77 left in the deck" in (await post(stage.bot, game.id, old)).blocks


async def test_a_question_about_an_edit_that_left_the_name_alone_can_be_answered(ann):
    await write(ann, "table", "Loot", "Rope\nLamp")
    await ann.press("Edit")
    assert "Nothing is saved yet" in (await ann.fill(entries="2-6 A\n7-12 B")).response.content
    assert "**Loot** has 2 results, on 2d6" in (await ann.press("Save it so")).response.content


async def test_cards_ping_nobody_who_has_blocked_their_giver(stage, ann, bo):
    cy = stage.person("Cy")
    await set_blocked(stage.bot.store, bo.id, ann.id, True)
    await ann.run("deck deal")
    await ann.press("Deal to")
    await ann.fill(who=[ann, bo, cy])
    await ann.run("deck pass", to=bo, cards="all")
    await stage.wait(3600)
    said = "\n".join(message.content for message in stage.messages())
    assert f"<@{cy.id}>" in said and f"<@{bo.id}>" not in said and "card to Bo" in said
    assert not [*bo.sees(bo.dm)]


async def test_cards_that_are_ignored_stop_pinging(stage, ann, bo):
    def pings():
        return sum(f"<@{bo.id}>" in message.content for message in stage.messages())

    async def deal_and_pass():
        await ann.run("deck deal")
        await ann.press("Deal to")
        await ann.fill(who=[ann, bo])
        await ann.run("deck pass", to=bo, cards="all")
        await stage.wait(600)

    for _ in range(3):
        await deal_and_pass()
    assert pings() == 2 and not [*bo.sees(bo.dm)]
    await bo.press("See my hand")
    await deal_and_pass()
    assert pings() == 4
    await stage.wait(2 * 86_400)
    await deal_and_pass()
    assert pings() == 6


async def test_a_long_spoiler_stays_hidden_in_a_preview(ann):
    assert (
        "· ||the butler" in (await write(ann, "table", "Plot", f"||{'the butler ' * 9}||")).content
    )
