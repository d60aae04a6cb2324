import json
import re

from ops.playground.skate import accept, draw, play_out, write
from ops.playground.stage import labels
from ops.verify import report


async def contents(message):
    return {file.filename.rpartition(".")[2]: await file.read() for file in message.attachments}


async def test_both_players_get_a_keepsake_that_verifies(stage, ann, bob, board):
    await play_out(board, ann, bob, entry=lambda person, turn: f"{person.name} wrote {turn}.")
    by_button = (await ann.press("Keepsake", next(ann.sees(ann.dm)))).response
    by_command = (await bob.run("skate export")).response
    assert by_button.ephemeral or by_button.channel_id == ann.dm.id
    assert by_command.ephemeral
    files = await contents(by_button)
    assert files == await contents(by_command) and set(files) == {"html", "md", "json"}
    assert all(b"ann wrote 1." in data and b"bob wrote 2." in data for data in files.values())
    verdict, fingerprint, *_ = report(files["json"])
    assert verdict.startswith("Verified") and fingerprint.split()[1][:12] in board.content
    assert all(fingerprint.split()[1].encode() in files[page] for page in ("html", "md"))


async def test_others_get_only_the_journals_and_only_if_both_agree(stage, ann, bob, board):
    cy = stage.person("cy")
    for player in (ann, bob):
        await draw(player)
        await write(player, "My entry for turn 1.")
    await ann.run("skate end")
    await ann.press("Concede")
    for player in (ann, bob):
        assert not (await cy.press("Keepsake", board)).response.attachments
        await player.press("Share journals", board)
    assert "Keepsake" in labels(stage.messages()[-1])
    files = await contents((await cy.press("Keepsake", stage.messages()[-1])).response)
    assert set(files) == {"html", "md"}
    assert all(b"My entry for turn 1." in data and b"CR " not in data for data in files.values())
    assert b"?" in files["md"], "with the prompts"


async def test_an_export_in_play_has_no_seed_and_no_unread_entry(stage, ann, bob, board):
    await draw(bob)
    await write(bob, "Not for Ash yet.")
    reply = (await ann.run("skate export")).response
    assert reply.ephemeral and "only what you may know" in reply.content
    (listing,) = await stage.bot.store.games_of(ann.id)
    game = await stage.bot.store.load(stage.bot.games["skate"].rules, listing.id)
    for data in (await contents(reply)).values():
        assert b"Not for Ash" not in data and game.seed.secret.encode() not in data


async def test_a_practice_duel_verifies_and_names_the_bot(ann):
    board = (await ann.run("skate practice", level="strong", traits=True)).response
    assert "hasn't had a turn" in (await ann.run("skate export")).response.content
    await ann.press("Quick start", board)
    await play_out(board, ann)
    files = await contents((await ann.run("skate export")).response)
    assert int(json.loads(files["json"])["dice"]["mix"]) > board.id, "it must come after the hash"
    assert b"written by the bot" in files["html"]
    assert report(files["json"])[0].startswith("Verified")


async def finish(*players):
    for player in players:
        await draw(player)
        await write(player, "My entry for turn 1.")
    await players[0].run("skate end")
    await players[0].press("Concede")


async def entitle(person, title, button="Give it a title"):
    await person.press(button, (await person.run("skate export")).response)
    return (await person.fill(title=title)).response


async def test_either_player_gives_the_keepsake_a_title(stage, ann, bob, board):
    assert not labels((await ann.run("skate export")).response), "not before the end"
    await finish(ann, bob)
    files = await contents(await entitle(ann, "Salt & <b>Moths</b>"))
    assert b'auto">Salt &amp; &lt;b&gt;Moths&lt;/b&gt;</h1>' in files["html"]
    assert files["md"].startswith(b"# Salt ") and b"<b>" not in files["md"].replace(b"\\<", b"")
    assert report(files["json"])[0].startswith("Verified")
    assert files == await contents((await bob.run("skate export")).response)
    assert "Moths" not in board.content

    for player in (ann, bob):
        await player.press("Share journals", board)
    shared = (await stage.person("cy").press("Keepsake", board)).response
    assert b"Moths" in (await contents(shared))["html"] and not labels(shared)
    files = await contents(await entitle(bob, "", "Change the title"))
    assert files["md"].startswith(b"# Ash & Wren")


async def test_a_title_is_in_its_authors_data_and_is_erased_with_it(stage, ann, bob, board):
    await finish(ann, bob)
    await entitle(ann, "Salt and Moths")
    await entitle(bob, "Salt and Moths", "Change the title")
    await ann.run("mydata")
    assert b"Salt and Moths" in (await contents((await ann.press("Download")).response))["json"]
    await ann.press("Delete…")
    await ann.press("Delete everything")
    files = await contents((await bob.run("skate export")).response)
    assert not any(b"Moths" in data for data in files.values())
    assert b"& Wren" in files["md"].splitlines()[0]


async def test_the_fingerprint_is_a_press_away_before_the_first_roll(stage, ann, bob):
    board = (await ann.run("skate start", opponent=bob)).response
    more = (await bob.press("More…", board)).response
    assert more.ephemeral and "fingerprint" not in board.content
    for player, name in ((ann, "Ash"), (bob, "Wren")):
        await accept(player, board, name=name)
    await finish(ann, bob)
    last = next(message for message in bob.sees(bob.dm) if "Your epilogue" in message.content)
    assert "fingerprint" not in last.content
    dice = json.loads((await contents((await bob.run("skate export")).response))["json"])["dice"]
    assert re.search(r"`(\w+)`", more.content)[1] == dice["hash"]
