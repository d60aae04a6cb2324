"""People are shown by name, and mentioned only to be pinged."""

import json

import pytest
from discord import app_commands

from cogs.kit import Screen, tapped
from cogs.kit.text import mention, width
from cogs.kit.ui.payloads import Payload
from tests.support.databases import found_in


@pytest.fixture
def settings():
    return {"extensions": ("tests.pig.cog",)}


def nickname(person, nick):
    person.stage.env.backend.edit_member(person.stage.guild.id, person.id, {"nick": nick})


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


async def test_a_name_is_written_once(stage, dice, monkeypatch):
    ann, bo = stage.person("Annabel"), stage.person("Bodhran")
    await pig(ann, bo)
    await stage.restart()
    written, change = [], stage.bot.store.shelf.change

    async def counted(kind, *rest):
        written.append(kind.name)
        return await change(kind, *rest)

    monkeypatch.setattr(stage.bot.store.shelf, "change", counted)
    dice.load(3, 3)
    await ann.press("Roll")
    await ann.press("Roll")
    assert not {"name", "nickname"} & set(written)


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
