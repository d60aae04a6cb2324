import pytest

from benchmarks.wire import Person, until
from cogs.kit.interactions.replies import Replies


async def test_an_option_that_opened_a_form_works_again_once_it_is_reset(
    discord, guild, bot, monkeypatch
):
    gm, ann, table = Person(discord, "Gm"), Person(discord, "Ann"), guild.add_channel()
    board = (await gm.run(table, "chaser start")).original
    await ann.press(board, "Quick start")
    sheet = (await ann.run(table, "sheet")).original
    await ann.choose(sheet, "Edit", "tags")
    await until(lambda: not sheet.selections)

    async def no_reset(*_, **__):
        pass

    monkeypatch.setattr(Replies, "_reset_menu", no_reset)
    assert (await ann.choose(sheet, "Edit", "tags")).answer["title"].startswith("Tags")
    with pytest.raises(LookupError, match="stuck"):
        ann.choose(sheet, "Edit", "tags")
