import pytest

from cogs.removal import DAY
from cogs.skate.packs import library
from engine.refusal import Refusal
from engine.store.people import servers
from engine.store.upkeep import ownership
from ops.playground.chaser import seat_table
from ops.playground.skate import draw, start_duel, write
from ops.playground.stage import text_of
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
    await seat_table(ann, bo)
    await ann.run("draw")
    await ann.run("draw", ann.dm)
    await ann.run("saved add", name="Medlar", dice="d6")
    return ann, bo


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


async def test_a_duel_stays_with_its_players(stage, played):
    ann, bo = played
    await start_duel(ann, bo)
    await draw(ann)
    await write(ann, "The quinces fell all night.")
    await remove(stage)
    await stage.wait(5 * DAY)
    await stage.restart()
    rows = await every_row(stage.config.database_url)
    assert sorted(row[1] for row in rows["games"]) == ["deck", "skate"]
    await draw(bo)
    await write(bo, "I swept them up.")
    assert any("quinces fell" in text_of(message) for message in stage.messages(bo.dm))


def warnings(stage, person):
    return [one for one in stage.messages(person.dm) if "Export your" in text_of(one)]


async def test_a_table_is_told_once_and_can_export_from_there(stage, played):
    await remove(stage)
    await stage.restart(down_for=DAY)
    await stage.wait(DAY)
    for person in played:
        (warning,) = warnings(stage, person)
        sent = (await person.press("The chronicle", warning)).response
        names = [file.filename for file in sent.attachments]
        assert any(name.endswith(".json") for name in names)
        assert any("-gm" in name for name in names) == (person is played[0])


async def test_closed_dms_are_tried_again(stage, played):
    ann, bo = played
    path = f"/channels/{bo.dm.id}/messages"
    stage.env.inject_error("POST", path, status=403, code=50278, times=1)
    await remove(stage)
    assert warnings(stage, ann) and not warnings(stage, bo)
    await stage.wait(DAY + 1)
    assert len(warnings(stage, bo)) == 1


async def test_a_table_that_was_never_told_gets_its_time(stage, played):
    await servers.note(stage.bot.store, [stage.guild.id], removed_at=1.0)
    await stage.bot.stop_work()
    await stage.bot.remove_cog("Removals")
    await remove(stage)
    await stage.restart(down_for=9 * DAY)
    await stage.wait(2 * DAY)
    assert warnings(stage, played[1]) and await is_kept(stage)
    await stage.wait(2 * DAY + 1)
    assert not await is_kept(stage)


async def test_another_application_cannot_start_on_the_database(stage):
    await ownership.adopt(stage.bot.store.shelf, 1234)
    with pytest.raises(Refusal, match="dreamtable adopt"):
        await stage.restart()
    assert await is_kept(stage)
