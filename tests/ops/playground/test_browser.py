"""`dreamtable try` as a process of its own, in Chromium. Nothing here reads the games' words."""

import asyncio
import re
import signal
from contextlib import asynccontextmanager

import aiohttp
import pytest
from PIL import Image
from playwright.async_api import expect

from ops.playground.room import THREAD, open_room
from ops.playground.server import serving
from tests.commands import Table, cases, commands
from tests.support.browser import (
    DESKTOP,
    PATIENCE,
    PHONE,
    Visitor,
    open_page,
    running_playground,
    visit,
)
from tests.support.camera import Camera

pytestmark = pytest.mark.browser
expect.set_options(timeout=PATIENCE * 1000)
PRIVATE = re.compile("private")


@asynccontextmanager
async def visitor(size):
    async with running_playground() as (process, url), visit(url, size) as you:
        errors = []
        you.page.on("pageerror", lambda error: errors.append(error))
        yield you
        assert not errors
        assert await you.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert process.returncode == 0


async def test_by_keyboard_on_a_desktop():
    async with visitor(DESKTOP) as you:
        keyboard, last = you.page.keyboard, you.messages.last
        for key in "/rol\t3d6 pri\t\t\n":  # with no click first, and no wait for the list
            await keyboard.press("Tab" if key == "\t" else key)
        await expect(last).to_contain_text("3d6")
        await expect(last).to_have_class(PRIVATE)

        await keyboard.type("/roll\n")
        await expect(you.box).to_have_value("/roll dice: ")
        await you.settle()
        await you.keys("ArrowDown", "Enter", "Enter")
        await expect(last).not_to_have_class(PRIVATE)
        await expect(last.locator("img")).to_be_in_viewport(ratio=1)

        await you.send("/draw 3 private: True")
        await last.locator(".menu").first.focus()
        await you.keys("Enter")
        await expect(you.page.locator("#popup [role^=menuitem]")).to_have_count(3)
        await you.keys("Escape")

        await you.click(you.place("DMs"))
        await keyboard.type("I dream")
        await you.keys("Shift+Enter", "a", "Enter", "ArrowUp", "End", "b", "Enter")
        await expect(you.messages.first.locator(".text")).to_have_js_property(
            "textContent", "I dream\nab"
        )

        await you.click(you.person("Bo"))
        await you.page.reload()
        await expect(you.person("Bo")).to_have_attribute("aria-pressed", "true")
        await expect(you.place("DMs")).to_have_attribute("aria-pressed", "true")
        await expect(you.messages).to_have_count(0)


async def test_by_mouse_on_a_phone(tmp_path):
    async with visitor(PHONE) as you:
        page, last = you.page, you.messages.last
        await you.press("Two-player duel")
        await you.press("Accept")
        await you.fill("Ash")
        await expect(you.place("DMs").locator(".badge")).to_be_visible()
        await you.click(you.place("DMs"))
        await expect(you.place("DMs").locator(".badge")).to_be_hidden()
        await expect(you.person("Bo").locator(".badge")).to_be_visible()
        await expect(last.locator("[data-press]").first).to_be_in_viewport()

        await you.click(you.place(THREAD))
        await you.send("/draw 2 private: True")
        hand = you.messages.first
        await you.send("/draw")
        await you.click(hand.locator(".menu").first)
        card = await page.locator("#popup button").first.inner_text()
        await you.pick(card)
        if await page.locator("#popup .done").is_visible():
            await you.pick("Done")
        await expect(page.locator(".message:not(.private)")).to_have_count(2)

        await you.send("Hello")
        await you.click(last.get_by_role("button", name="More"))
        await you.pick("👍")
        await expect(last.locator(".reaction")).to_have_text("👍 1")

        await you.click(you.person("Gil"))
        await you.send("/pack template")
        async with page.expect_download() as download:
            await last.locator(".file").first.click()
        file = tmp_path / (await download.value).suggested_filename
        await (await download.value).save_as(file)
        await you.box.fill("/pack load file: ")
        async with page.expect_file_chooser() as chooser:
            await page.get_by_role("option", name="Choose a file").click()
        await (await chooser.value).set_files(file)
        await expect(page.locator("#note")).to_contain_text(file.name)
        await you.click(page.get_by_role("button", name="Send"))
        await expect(last.locator(".used")).to_contain_text("/pack")
        await expect(page.locator(".used", has_text="/pack")).to_have_count(2)


async def test_threads_leave_the_channel_and_the_dms_in_sight_on_a_phone():
    names = ["Ash & Wren: the journal of a long night", "Fée / 100%", "The cellar"]
    async with open_room() as room, serving(room) as server, visit(server.url, PHONE) as you:
        for name in names:
            room.stage.env.create_thread(room.stage.channel, name, room.stage.people[0].id)
        await you.send("Hello")
        for place in ("table", "DMs"):
            await expect(you.place(place)).to_be_in_viewport(ratio=1)
        for name in names:
            await you.click(you.place(name))
            await expect(you.place(name)).to_have_attribute("aria-pressed", "true")


async def test_each_option_with_suggestions_offers_what_people_named(faults):
    async with open_page(PHONE) as page:
        for name, command in commands().items():
            options = [p.display_name for p in getattr(command, "parameters", ()) if p.autocomplete]
            for option in options:
                fitting = [c for c in cases() if c.command == name and option in c.options]
                assert fitting, f"add /{name} with {option} to a file in tests/commands"
                await type_through(Visitor(page), fitting[0], option)
                assert not faults


async def type_through(you, case, option):
    """Type the command and its other options, then the start of this one, and take the offer."""
    async with open_room() as room, serving(room) as server:
        given = await case.prepare(Table(*room.stage.people), case.options)
        wanted = case.suggested.get(option, given.pop(option))
        await you.page.goto(f"{server.url}#{case.by.title()}/table")
        await you.settle()
        others = "".join(
            f"{name}: {getattr(value, 'name', value)} "
            for name, value in given.items()
            if not isinstance(value, tuple)  # a file
        )
        await you.box.press_sequentially(f"/{case.command} {others}{option}:")
        for key in f" {wanted[:4]}":
            await you.box.press_sequentially(key)
            await you.settle()
        offer = you.page.get_by_role("option", name=wanted).first
        await expect(offer, f"/{case.command} {option}: offers no {wanted}").to_be_visible(
            timeout=5000
        )
        await you.click(offer)
        await expect(you.box).to_have_value(re.compile(f"{option}: .*{re.escape(wanted)}", re.I))
        await expect(you.page.locator("#trouble")).to_be_empty()


async def test_the_camera_saves_a_play_at_a_phones_width(tmp_path):
    async with open_room() as room:
        camera = Camera(room.stage)
        await room.stage.people[0].run("roll", dice="d6")
    assert len(camera.shots) == 1
    (picture,) = await camera.save(tmp_path / "new" / "roll.png")
    with Image.open(picture) as image:
        assert image.width == PHONE[0] and image.height > 100


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_it_listens_on_loopback_and_stops_cleanly(stop):
    async with running_playground() as (process, address), aiohttp.ClientSession() as client:
        assert address.startswith("http://127.0.0.1:")
        tab = await client.ws_connect(address + "socket")
        await tab.send_json({"do": "look"})
        await tab.receive()
        process.send_signal(stop)
        async for _ in tab:
            pass
        rest, _ = await asyncio.wait_for(process.communicate(), 30)
    assert process.returncode == 0
    assert b"The playground is closed." in rest
