import pytest

from cogs.removal import DAY
from cogs.skate.packs import library
from ops.playground.skate import start_duel
from tests.support.databases import every_row, found_in

PACK = b'name = "Quince"\n[dreamscape]\nAH = "Who planted the orchard?"'


@pytest.fixture
def settings():
    return {"erase_after_days": 3}


@pytest.fixture(autouse=True)
async def played(stage):
    ann, bo = stage.person("Ann", admin=True), stage.person("Bo")
    await ann.run("pack load", file=("pack.toml", PACK))
    stage.env.set_nickname(ann.member, "Nan")
    await start_duel(ann, bo)
    await ann.run("draw")
    await ann.run("draw", ann.dm)
    await ann.run("saved add", name="Medlar", dice="d6")


async def is_kept(stage):
    traces = [stage.guild.id, stage.channel.id, "orchard"]
    found = await found_in(stage.config.database_url, *traces)
    assert found in ([], traces)
    return bool(found)


async def remove(stage):
    stage.env.remove_bot(stage.guild)
    await stage.env.settle()


async def test_a_server_goes_after_the_set_time_and_what_is_not_its_own_stays(stage):
    await stage.wait(5 * DAY)
    await remove(stage)
    await stage.wait(3 * DAY - 1)
    assert await is_kept(stage)
    await stage.wait(DAY + 1)
    assert not await is_kept(stage)
    rows = await every_row(stage.config.database_url)
    assert len(rows["games"]) == 1
    assert "Medlar" in str(rows["shelf"])


async def test_a_removal_while_the_bot_was_down_counts_from_its_return(stage):
    await stage.bot.stop_work()
    await stage.bot.remove_cog("Removals")
    await remove(stage)
    await stage.restart(down_for=9 * DAY)
    await stage.wait(2 * DAY)
    await stage.restart()
    assert await is_kept(stage)
    await stage.restart(down_for=DAY + 1)
    assert not await is_kept(stage)


@pytest.mark.parametrize("while_down", [False, True])
async def test_adding_the_bot_again_cancels_it(stage, while_down):
    await remove(stage)
    await stage.wait(2 * DAY)
    stage.env.add_bot_again(stage.guild, unheard=while_down)
    if while_down:
        await stage.restart(down_for=5 * DAY)
    await stage.wait(5 * DAY)
    assert await is_kept(stage)

    await remove(stage)
    await stage.wait(2 * DAY)
    assert await is_kept(stage)


async def test_an_outage_is_not_a_removal(stage):
    stage.env.begin_outage(stage.guild)
    await stage.wait(9 * DAY)
    assert stage.bot.get_guild(stage.guild.id).unavailable
    assert await is_kept(stage)


async def test_a_pack_stays_while_another_server_has_played_it(stage):
    first, digest = stage.guild, (await library.current(stage.bot, stage.guild.id)).digest
    stage.guild = stage.env.create_guild("Others")
    stage.channel = stage.guild.create_text_channel("table")
    cy = stage.person("Cy", admin=True)
    await cy.run("pack load", file=("pack.toml", PACK))
    await cy.run("skate practice")
    stage.env.remove_bot(first)
    await stage.restart()
    await stage.restart(down_for=4 * DAY)
    assert await found_in(stage.config.database_url, first.id) == []
    assert (await library.load(stage.bot, digest)).name == "Quince"
