from discord import app_commands
from hypothesis import given
from hypothesis import strategies as st

from cogs.kit import Route, Screen, tapped
from cogs.kit.ui.pager import LAST, in_menus, paged
from cogs.kit.ui.routes import resolve
from ops.playground.stage import labels

NUMBERS = Route[str, int]("test.numbers")


@NUMBERS.handler
async def numbers(tap, word: str, page: int):
    pager = paged(6000, page, NUMBERS, word, size=3)
    await tap.show(Screen(f"{word} {list(pager.span)}", [pager.buttons()]))


@given(st.integers(0, 60), st.integers(1, 30))
def test_next_shows_everything_once_and_previous_comes_back(count, size):
    def at(custom_id):
        return paged(count, resolve(custom_id)[1][-1], NUMBERS, "a", size=size)

    things, pagers = list(range(count)), [at(NUMBERS("a", 0))]
    while pagers[-1].next:
        pagers.append(at(pagers[-1].next))
    assert [thing for pager in pagers for thing in pager.shown(things)] == things
    assert [at(pager.previous) for pager in pagers[1:]] == pagers[:-1]
    assert pagers[0].previous is None
    assert at(NUMBERS("a", LAST)) == at(NUMBERS("a", 999)) == pagers[-1]
    assert bool(pagers[0].buttons()) == (count > size)


def test_options_are_split_among_menus():
    assert [len(some) for some in in_menus(range(51))] == [25, 25, 1]
    assert in_menus([]) == []


async def test_a_reader_jumps_to_any_page(stage):
    @app_commands.command()
    @tapped
    async def count(tap):
        await numbers(tap, "Ten", 0)

    stage.bot.tree.add_command(count)
    await stage.bot.tree.sync()
    ann = stage.person("Ann")
    assert labels((await ann.run("count")).response) == ["1 of 2,000…", "Next"]
    for typed, first in [(" 1,234 ", 3699), ("0", 0), ("９", 24), ("99999", 5997)]:
        await ann.press(labels(next(ann.sees()))[1 if ann.find("Previous") else 0])
        await ann.fill(page=typed)
        assert next(ann.sees()).content.startswith(f"Ten [{first},")
    assert labels(next(ann.sees())) == ["Previous", "2,000 of 2,000…"]
    assert len(list(ann.sees())) == 1

    await ann.press("2,000 of 2,000…")
    refused = await ann.fill(page="the end")
    assert refused.ephemeral and "from 1 to 2,000" in refused.response.content
