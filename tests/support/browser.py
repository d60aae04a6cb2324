"""A visitor to the playground in a real Chromium, for the browser test and the screenshots."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Locator, Page, async_playwright

from engine.refusal import Refusal

PHONE = 390, 844
DESKTOP = 1200, 760
PATIENCE = 60  # seconds; only a fault or a very busy machine uses them
_NO_NETWORK = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def find_chromium() -> str:
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else []
    for name in names or ["chromium", "chromium-browser", "google-chrome"]:
        if path := shutil.which(name):
            return path
    raise Refusal("Chromium was not found. Install it, or set CHROMIUM to its path.")


class Visitor:
    """Uses only what is on the page. Labels are matched by how they start."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.messages = page.locator("article.message")
        self.box = page.get_by_role("textbox", name="Message", exact=True)
        self.form = page.locator("#form")

    def message(self, text: str | re.Pattern[str]) -> Locator:
        """The newest message that holds this."""
        return self.messages.filter(has_text=text).last

    def person(self, name: str) -> Locator:
        return self.page.locator(f"#people [data-name='{name}']")

    def place(self, name: str) -> Locator:
        return self.page.locator(f"#places [data-name='{name}']")

    def button(self, label: str, on: Locator | None = None) -> Locator:
        start = re.compile(rf"^\W*{re.escape(label)}")
        return (on or self.messages).locator("[data-press]", has_text=start).last

    async def press(self, label: str, on: Locator | None = None) -> None:
        await self.click(self.button(label, on))

    async def pick(self, label: str) -> None:
        """From the menu that is open."""
        await self.click(self.page.locator("#popup button", has_text=label).first)

    async def fill(self, *typed: str) -> None:
        """Type into the open form's first boxes, and submit it."""
        for place, text in enumerate(typed):
            await self.form.get_by_role("textbox").nth(place).fill(text)
        await self.click(self.form.get_by_role("button", name="Submit"))

    async def send(self, text: str) -> None:
        """Paste a message or a command, and press Enter."""
        await self.box.fill(text)
        await self.keys("Enter")

    async def keys(self, *keys: str) -> None:
        for key in keys:
            await self.page.keyboard.press(key)
            await self.settle()

    async def click(self, control: Locator) -> None:
        await control.click()
        await self.settle()

    async def settle(self) -> None:
        await self.page.locator("body[aria-busy=false]").wait_for()


@asynccontextmanager
async def running_playground() -> AsyncIterator[tuple[asyncio.subprocess.Process, str]]:
    """`dreamtable try` in a process of its own, and the address that it printed."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "try", "--no-browser"),
        cwd=Path(__file__).parents[2],
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert process.stdout is not None
        async with asyncio.timeout(PATIENCE):
            await process.stdout.readuntil(b"http://")
            address = (await process.stdout.readline()).decode().strip()
        yield process, f"http://{address}"
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


@asynccontextmanager
async def open_page(size: tuple[int, int], scale: float = 1) -> AsyncIterator[Page]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_chromium(), args=_NO_NETWORK
        )
        page = await browser.new_page(
            viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale
        )
        page.set_default_timeout(PATIENCE * 1000)
        yield page


@asynccontextmanager
async def visit(
    url: str, size: tuple[int, int] = PHONE, scale: float = 1
) -> AsyncIterator[Visitor]:
    async with open_page(size, scale) as page:
        await page.goto(url)
        visitor = Visitor(page)
        await visitor.settle()
        yield visitor
