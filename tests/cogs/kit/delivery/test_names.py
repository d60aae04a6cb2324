"""People are shown by name, and mentioned only to be pinged."""

import json

import pytest
from discord import app_commands
from sqlalchemy import event

from cogs.kit import Screen, tapped
from cogs.kit.text import mention, width
from cogs.kit.ui.payloads import Payload
from tests.support.databases import found_in


@pytest.fixture
def settings():
    return {"extensions": ("tests.pig.cog",)}


def nickname(person, nick):
    person.stage.env.set_nickname(person.member, nick)


async def pig(ann, bo):
    await ann.run("pig", opponent=bo)
    return (await ann.fill(stakes="a quince")).response


async def test_a_nickname_is_text_and_stays_in_its_server(stage):
    ann = stage.person("Annabel")
    nickname(ann, "**@everyone")
    assert r"\*\*\@everyone rolled" in (await ann.run("roll", dice="d6")).response.content
    assert "Annabel rolled" in (await ann.run("roll", ann.dm, dice="d6")).response.content
    await stage.restart()
    assert await found_in(stage.config.database_url, "Annabel") == []  # she is in no game


async def test_a_game_names_its_people_after_a_restart_and_follows_a_change(stage, dice):
    ann, bo = stage.person("Annabel"), stage.person("Bodhran")
    board = await pig(ann, bo)
    await stage.restart()
    nickname(ann, "Nan")
    dice.load(3)
    await ann.press("Roll")
    assert "Nan: 0\nBodhran: 0" in board.content
    await stage.restart()
    assert await stage.bot.names.of(ann.id, stage.guild.id) == "Nan"


async def test_a_name_is_saved_in_one_commit_with_its_move_and_only_once(stage, dice):
    ann, bo = stage.person("Annabel"), stage.person("Bodhran")
    written = []
    engine = stage.bot.store.database.writing.sync_engine
    event.listen(engine, "commit", lambda _: written.append("COMMIT"))
    event.listen(engine, "before_cursor_execute", lambda _, __, sql, *___: written.append(sql))
    await pig(ann, bo)
    dice.load(3)
    await ann.press("Roll")
    naming = [one for one in " ".join(written).split("COMMIT") if "INSERT INTO shelf" in one]
    assert ["INSERT INTO games" in one for one in naming] == [True]


async def test_mydata_gives_the_name_and_deletes_it(stage):
    ann, bo = stage.person("Annabel"), stage.person("Bodhran")
    await pig(ann, bo)
    await ann.run("mydata")
    saved = json.loads(await (await ann.press("Download")).response.attachments[0].read())["saved"]
    assert "Annabel" in json.dumps(saved)
    await ann.press("Delete…")
    await ann.press("Delete everything")
    await stage.restart()
    assert await found_in(stage.config.database_url, "Annabel", "Bodhran") == ["Bodhran"]


@pytest.mark.parametrize("times", [80, 200])
async def test_long_names_never_overfill_a_message(stage, times):
    @app_commands.command()
    @tapped
    async def crowd(tap):
        await tap.reply(Screen("\n".join([mention(tap.user_id)] * times)))

    stage.bot.tree.add_command(crowd)
    await stage.bot.tree.sync()
    ann = stage.person("Annabel")
    nickname(ann, "_" * 32)
    shown = (await ann.run("crowd")).response
    assert width(shown.content) <= 2000 and "<@" not in shown.content
    files = [await file.read() for file in shown.attachments]
    assert files == ([b"\n".join([b"_" * 32] * times)] if times == 200 else [])


async def test_every_text_of_a_layout_is_named_but_for_pings_and_strangers(stage):
    ann, bo = stage.person("Annabel"), stage.person("Bodhran")
    await ann.run("pig", opponent=bo)

    def layout(text):
        section = {"type": 9, "components": [{"type": 10, "content": text}]}
        return [{"type": 17, "components": [section]}]

    payload = Payload("", layout(f"<@{ann.id}> <@{bo.id}> <@7>"), ping=[bo.id], layout=True)
    named = await stage.bot.names.shown_in(payload, stage.guild.id)
    assert named.rows == layout(f"Annabel <@{bo.id}> <@7>")
