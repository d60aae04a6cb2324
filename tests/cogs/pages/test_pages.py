"""Both games' pages, read back as a browser and a Markdown viewer would."""

import io
import random
import re
import shutil
import zipfile
from collections import Counter
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cogs.chaser import transfer as chaser
from cogs.kit import File, Screen
from cogs.pages.exporting import fitted, in_messages
from cogs.pages.rendering import markdown
from cogs.skate import transfer as skate
from engine.chaser.campaign.scenes import NewScene
from engine.skate.model import moves
from engine.skate.model.events import Played
from engine.skate.model.pack import built_in
from engine.skate.model.terms import Action
from tests.support.chaser import ANN, BO, GM, STRANGER, Table
from tests.support.exports import SECRET, campaign, duel, export_of

VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
NASTY = ['"><script>a()</script>', "**[a](b)** `c` &lt;", "# {{ 7*7 }} | ~~x~~ \\", "1. ![](x) _y_"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = Counter(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag, *(name for name, _ in attributes if name != "class")] += 1

    def handle_data(self, text):
        self.text += text


def pages(game, viewer):
    files = (chaser if isinstance(game, Table) else skate).files(export_of(game, viewer))
    return Page(files[0].data.decode()), Page(VIEWER.render(files[1].data.decode()))


@pytest.mark.parametrize("markup", NASTY)
@pytest.mark.parametrize(("play", "viewer"), [(duel, ANN), (campaign, GM)])
def test_markup_in_anyones_text_stays_text(play, viewer, markup, monkeypatch):
    # An entry's own marks are the exception, and have their tests in test_prose.py.
    monkeypatch.setattr("cogs.prose._MAY_BE_MARKED", re.compile("(?!)"))
    plain = pages(play(1, say=lambda text: f"0zz {text}"), viewer)
    marked = pages(play(1, say=lambda text: f"{markup} {text}"), viewer)
    for before, after in zip(plain, marked, strict=True):
        assert after.tags == before.tags
        assert after.text == before.text.replace("0zz", markup) != before.text


@settings(max_examples=300)
@given(st.text("\\`*_[]()<>&|~#!-+=.:/ 1a;", min_size=1).filter(str.strip))
def test_any_line_of_markdown_shows_as_typed(text):
    page = Page(VIEWER.render(f"above  \n{markdown(text)}"))
    assert set(page.tags) == {("p",), ("br",)}
    assert page.text.replace("\xa0", " ").strip() == f"above\n{text}".strip()


def test_an_entry_keeps_its_lines():
    game = duel(turns=0)
    for player in (ANN, BO):
        game.play(player, moves.TakeAction(1, Action.WAKE_UP))
        game.play(player, moves.Seal(1, "One\n===\n\n    two\n```\n- three"))
    html, md = pages(game, ANN)
    assert "One\n===\n\n    two\n```\n- three" in html.text
    assert "One\n===\n\xa0\xa0\xa0\xa0two\n```\n- three" in md.text


def test_a_finished_duel_shows_every_prompt_and_the_race():
    game = duel(1)
    html, md = pages(game, BO)
    written = [event for event in game.events if isinstance(event, Played)]
    for page in (html, md):
        for turn in written:
            assert built_in().prompt(turn.scape, turn.prompts[0]).text in page.text
            assert "+".join(map(str, turn.result.dice)) in page.text
        assert game.seed.secret in page.text and "Dentists" not in page.text
    for alter in game.state.alters:
        assert f"{alter.persona.name} ends on {alter.wakefulness}" in html.text
    assert not any({"src", "script", "link"} & set(tag) for tag in html.tags)


def test_an_unfinished_duel_holds_nothing_of_the_other_alter():
    game = duel(1, turns=3)
    before = skate.files(export_of(game, ANN))
    game.play(BO, moves.TakeAction(game.state.step, Action.WAKE_UP, True))
    assert skate.files(export_of(game, ANN)) == before
    game.play(BO, moves.Seal(game.state.step, "Not yet read"))
    theirs = next(e for e in game.events if isinstance(e, Played) and e.seat == 1)
    prompt = built_in().prompt(theirs.scape, theirs.prompts[0]).text
    secrets = (game.seed.secret, "Not yet read", prompt[:25], "race to wake", "Shuffled", "Dentist")
    for file in skate.files(export_of(game, ANN)):
        assert not [secret for secret in secrets if secret.encode() in file.data]
    assert prompt in pages(game, BO)[0].text
    assert not export_of(game, STRANGER).history


def test_the_chronicle_tells_the_story_in_order_and_keeps_the_gms_secrets():
    table = campaign()
    story = (
        "Session 1",
        "Juniper is Mara from here on",
        "The wreck of the Marigold",
        "Wades in up to the chest",
        "Mara's Milestone is reached",
        "Going back for the mule",
        "Alderman Pike",
        "The Dream is achieved",
        "She says it is for the view",
    )
    for page in pages(table, ANN):
        found = [page.text.index(beat) for beat in story]
        assert found == sorted(found) and SECRET not in page.text and "Proud" not in page.text
    assert all(SECRET in page.text and "Proud" in page.text for page in pages(table, GM))


def test_the_chronicle_leaves_out_what_was_undone():
    table = Table(ANN)
    table.play(GM, NewScene(1, title="A false start"))
    table.undo()
    table.play(GM, NewScene(1, title="The real one"))
    for page in pages(table, GM):
        assert "The real one" in page.text and "A false start" not in page.text


def test_files_that_fit_go_together():
    files = [File("a.html", b"a" * 5000), File("a.json", b"b" * 10)]
    assert in_messages(Screen("Here"), list(fitted(files, 5000))) == [Screen("Here", files=files)]


def test_files_past_discords_limit_go_apart_zipped_or_in_pieces():
    noise = random.Random(0).randbytes(2500)
    files = [File("a.html", b"a" * 5000), File("a.md", b"b" * 10), File("a.json", noise)]
    screens = in_messages(Screen("Here"), list(fitted(files, 1000)))
    sent = {file.name: file.data for screen in screens for file in screen.files}
    assert list(sent) == ["a.html.zip", "a.md", *(f"a.json.zip.00{n}" for n in (1, 2, 3))]
    assert len(screens) == 5 and max(map(len, sent.values())) <= 1000
    assert "numbered pieces" in screens[0].text and screens[4].text == "Part 5."
    assert zipfile.ZipFile(io.BytesIO(sent["a.html.zip"])).read("a.html") == files[0].data
    joined = b"".join(list(sent.values())[2:])
    assert zipfile.ZipFile(io.BytesIO(joined)).read("a.json") == noise


@pytest.mark.browser
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
async def test_the_pages_fit_a_small_phone_and_fetch_nothing():
    from playwright.async_api import async_playwright

    def unbroken(text):
        return text.replace(" ", "W").ljust(60, "W")

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, fetched = await browser.new_page(viewport={"width": 320, "height": 640}), []
        tab.on("request", fetched.append)
        for files in (
            skate.files(export_of(duel(1, say=unbroken), ANN)),
            chaser.files(export_of(campaign(say=unbroken), GM)),
        ):
            await tab.set_content(files[0].data.decode())
            assert await tab.evaluate("document.documentElement.scrollWidth") == 320
        assert not fetched
        await browser.close()
