"""One person alone, at a phone's width, in `dreamtable try` as a process of its own."""

import asyncio
import re
import signal

import pytest

from ops.playground.browser import fight, running_playground, take_turn, visit

pytestmark = pytest.mark.browser


@pytest.fixture
async def url():
    async with running_playground() as (process, address):
        yield address
    assert process.returncode == 0


async def test_a_practice_duel_is_played_to_its_end(url):
    async with visit(url) as you:
        await you.press("Practice duel")
        await you.press("Quick start")
        await take_turn(you, "I look for the stairs.")
        for _ in range(60):
            if await you.button("Rematch").count():
                break
            await take_turn(you)
        assert re.search(r"(Ann|Echo) wakes", await you.messages.last.inner_text())


async def test_a_challenge_is_fought_and_tag_votes_pass_and_run_out(url):
    async with visit(url) as you:
        await you.press("Dreamchaser scene")
        await you.press("Try a Tag Vote")
        await you.become("Cy")
        await you.react("✅", you.message("Tag Vote:"))
        assert "Goose whisperer" in await you.message("Tag Vote passed").inner_text()

        await you.press("Try a Tag Vote")
        await you.message("closes in").wait_for()
        await you.message("time ran out").wait_for()  # with nothing pressed meanwhile

        assert re.search(r"goose: defeated[\s\S]* 0 of |Nobody is left", await fight(you))


async def test_a_command_typed_straight_through_is_run(url):
    async with visit(url) as you:
        await you.page.locator("#channel-composer-input").press_sequentially("/roll")
        await you.page.locator(".command-entry").first.wait_for()
        await you.page.keyboard.type(" 2d6")
        await you.page.get_by_role("option").filter(has_text="2d6").first.wait_for()
        await you.settle()
        await you.page.locator("#send-message").click()
        await you.message("rolled 2d6").wait_for()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_it_listens_on_loopback_and_stops_cleanly(stop):
    async with running_playground() as (process, address):
        assert address.startswith("http://127.0.0.1:")
        process.send_signal(stop)
        rest, _ = await asyncio.wait_for(process.communicate(), 30)
    assert process.returncode == 0
    assert b"The playground is closed." in rest
