"""The playground without a browser: what a tab may ask for, and what it is then shown."""

import asyncio
import re
import socket
import time
from unittest.mock import AsyncMock, Mock

import aiohttp
import discord
import pytest
from discord import app_commands

from engine.refusal import Refusal
from ops.playground import room as room_module
from ops.playground import skate, welcome
from ops.playground.room import THREAD, open_room
from ops.playground.server import FAILED, Server, serving
from ops.playground.stage import controls, labels, text_of
from ops.playground.tab import CHANGED, Request, Tab


async def ask(tab, do, **fields):
    return await tab.answer(Request(do, **fields))


async def tab_of(room, who="Ann", where="table"):
    tab = Tab(room)
    await ask(tab, "look", name=who, text=where)
    return tab


def newest(tab):
    return next(tab.person.sees(tab.place))


async def add_commands(room):
    """Commands of every kind that only note what reached them."""
    got = []

    async def suggest(interaction, typed):
        return [app_commands.Choice(name=f"{typed}iper, a scout", value="seat-7")]

    @app_commands.command()
    @app_commands.autocomplete(hero=suggest)
    async def note(
        interaction: discord.Interaction,
        text: str,
        count: app_commands.Range[int, 1, 9] | None = None,
        private: bool | None = None,
        who: discord.User | None = None,
        hero: str | None = None,
        file: discord.Attachment | None = None,
    ):
        values = text, count, private, who and who.name, hero, file and await file.read()
        got.append([value for value in values if value is not None])
        await interaction.response.send_message("Noted")

    @app_commands.context_menu(name="Keep")
    async def keep(interaction: discord.Interaction, message: discord.Message):
        got.append(message.content)
        await interaction.response.send_message("Kept")

    for command in (note, keep):
        room.stage.bot.tree.add_command(command)
    await room.stage.bot.tree.sync()
    return got


async def test_a_command_reaches_the_bot_as_it_was_written():
    async with open_room() as room:
        got = await add_commands(room)
        for where in ("table", THREAD, "DMs"):
            tab = await tab_of(room, where=where)
            for text, values in {
                "/note a b": ["a b"],
                "/note text: a": ["a"],
                "  /NOTE\u00a0a Private:true ": ["a", True],
                "/note a private: False count:3": ["a", 3, False],
                "/note count: 2 text: at 5: go, count: me": ["at 5: go, count: me", 2],
                "/note 4 text: a": ["a", 4],
                "/note a who: @Bo": ["a", "Bo"],
                "/note a who: gi": ["a", "Gil"],
            }.items():
                assert await ask(tab, "send", text=text) == {}
                assert got.pop() == values
                assert text_of(newest(tab)) == "Noted"
        await ask(tab, "send", text="/note a", files={"": [("a.toml", b"\xff")]})
        assert got.pop() == ["a", b"\xff"]


async def test_a_command_that_is_wrong_or_unfinished_is_not_sent():
    async with open_room() as room:
        got = await add_commands(room)
        tab = await tab_of(room)
        before = newest(tab).id
        for text, reason in {
            "/nonesuch a": "no such command",
            "/note": "text needs a value",
            "/note a private:": "private needs a value",
            "/note a count: x": "whole number",
            "/note a count: 10": "count must be ≤ 9",
            "/note a private: yes": "True, False",
            "/note a who: Zed": "@Ann, @Bo",
            "/note a file: a.toml": "+ button",
            "/playground a": "no option for “a”",
            "a" * 2001: "2,000",
        }.items():
            assert reason in (await ask(tab, "send", text=text))["trouble"]
        assert (await ask(tab, "send", text="/not"))["text"] == "/note text: "
        assert not got and newest(tab).id == before


async def test_suggestions_lead_through_a_command():
    async with open_room() as room:
        got = await add_commands(room)
        tab = await tab_of(room)
        for text, first in {
            "/not": "/note text: ",
            "/note a": "/note a count: ",
            "/note a pr": "/note a private: ",
            "/note a private: ": "/note a private: True ",
            "/note a who: c": "/note a who: @Cy ",
            "/note a file: ": None,
            "/draw pri": "/draw private: ",
            "/note a hero: Jun": "/note a hero: Juniper, a scout ",
        }.items():
            assert (await ask(tab, "offer", text=text))["offers"][0].text == first
        await ask(tab, "send", text=first)
        assert got == [["a", "seat-7"]]


@pytest.mark.parametrize("where", ["table", "DMs"])
async def test_a_message_is_written_edited_given_to_an_app_and_deleted(where):
    async with open_room() as room:
        got = await add_commands(room)
        tab = await tab_of(room, where=where)
        await ask(tab, "send", text="A dream")
        own = (m for m in room.messages(tab.person, tab.place) if m.author_id == tab.person.id)
        target = next(str(message.id) for message in own if message.content == "A dream")
        await ask(tab, "edit", target=target, text="<b>A nightmare")
        view = tab.view()
        assert "&lt;b&gt;A nightmare" in view["changed"][target]
        assert "<b>A" not in view["changed"][target] and "Keep" in view["apps"]["message"]
        await ask(tab, "app", target=target, name="Keep")
        assert got == ["<b>A nightmare"]
        await ask(tab, "delete", target=target)
        assert target not in tab.view()["order"]


async def test_a_form_opened_from_a_persons_menu_sends_each_kind_of_box():
    got = []
    options = [discord.SelectOption(label=letter) for letter in "abc"]

    class Survey(discord.ui.Modal, title="Survey"):
        words = discord.ui.Label(text="Words", component=discord.ui.TextInput(custom_id="words"))
        picks = discord.ui.Label(
            text="Picks",
            component=discord.ui.Select(custom_id="picks", options=options, max_values=2),
        )
        file = discord.ui.Label(text="File", component=discord.ui.FileUpload(custom_id="file"))

        async def on_submit(self, interaction):
            got.extend([self.words.component.value, self.picks.component.values])
            got.append(await self.file.component.values[0].read())
            await interaction.response.send_message("Thanks")

    @app_commands.context_menu(name="Ask")
    async def survey(interaction: discord.Interaction, member: discord.Member):
        got.append(member.name)
        await interaction.response.send_modal(Survey(timeout=None))

    async with open_room() as room:
        room.stage.bot.tree.add_command(survey)
        await room.stage.bot.tree.sync()
        tab = await tab_of(room)
        form = (await ask(tab, "app", name="Ask", target=str(room.stage.people[1].id)))["form"]
        assert re.findall(r'<input type="(\w+)', form) == ["text", *["checkbox"] * 3, "file"]
        files = {"file": [("a.txt", b"z")]}
        answer = await ask(tab, "submit", values={"words": ["x"], "picks": [*"abc"]}, files=files)
        assert answer == {"trouble": "Picks: pick from 1 to 2."}
        await ask(tab, "submit", values={"words": ["x"], "picks": [*"ac"]}, files=files)
        assert got == ["Bo", "x", ["a", "c"], b"z"]


async def test_a_duels_turns_are_unread_dms_that_nobody_else_is_shown():
    async with open_room() as room:
        ann, bo, cy, _ = room.stage.people
        await ann.press("Two-player duel")
        await ann.press("Accept")
        if ann.form:
            await ann.fill()
        assert [bool(room.alerts(one, one.dm)) for one in (ann, bo, cy)] == [True, True, False]
        room.mark_read(ann, ann.dm)
        assert [bool(room.alerts(one, one.dm)) for one in (ann, bo)] == [False, True]
        await skate.draw(ann)
        secret = (await ann.run("roll", dice="d6", private=True)).response
        assert str(secret.id) in (await tab_of(room)).view()["order"]
        assert str(secret.id) not in (await tab_of(room, "Cy")).view()["order"]
        assert (await tab_of(room, "Cy", "DMs")).view()["order"] == []


async def test_the_scene_ends_on_its_guide_and_explains_what_it_refuses():
    async with open_room() as room:
        ann, *_, gil = room.stage.people
        await gil.press("Dreamchaser scene")
        assert labels(room.stage.messages()[-1]) == ["Try a Tag Vote"]
        assert "Only players" in text_of((await gil.press("Try a Tag Vote")).response)
        assert "/chaser end" in text_of((await ann.press("Dreamchaser scene")).response)


async def test_a_deadline_rings_unasked_and_an_outdated_press_is_refused(monkeypatch):
    class Later:
        @staticmethod
        def time():
            return time.time() + welcome.VOTE_SECONDS + 1

    async with open_room() as room:
        tab = await tab_of(room, "Cy")
        ann = room.stage.people[0]
        await ann.press("Dreamchaser scene")
        await ann.press("Try a Tag Vote")
        vote = ann.find("Yes")
        yes = controls(vote)[0]["custom_id"]

        monkeypatch.setattr(room_module, "time", Later)
        stop = asyncio.Event()
        clock = asyncio.create_task(Server(room).keep_time(stop))
        await asyncio.sleep(0)
        stop.set()
        await clock
        assert "Yes" not in labels(vote)
        assert await ask(tab, "press", target=str(vote.id), name=yes) == {"trouble": CHANGED}


async def test_only_its_own_page_is_served():
    async with open_room() as room, serving(room) as server, aiohttp.ClientSession() as client:
        for path in ("", "an/old/address"):
            async with client.get(server.url + path) as page:
                assert "Dreamtable playground" in await page.text()
                assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        async with client.get(server.url, headers={"Host": "elsewhere.invalid"}) as page:
            assert page.status == 403
        for origin in ("http://elsewhere.invalid", "http://127.0.0.1", "null"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await client.ws_connect(server.url + "socket", origin=origin)
        async with client.ws_connect(server.url + "socket", origin=server.url[:-1]) as own:
            await own.send_json({"do": "look", "name": "Bo"})
            assert (await own.receive_json())["view"]["person"] == "Bo"


async def test_two_tabs_can_act_at_once_and_see_each_others_news():
    async def roll(client, who):
        shown = {}
        async with client.ws_connect(server.url + "socket") as tab:
            await tab.send_json({"do": "look", "name": who})
            await tab.send_json({"do": "send", "text": "/roll d6"})
            while sum("/roll</span>" in html for html in shown.values()) < 2:
                news = await tab.receive_json()
                assert not news.get("answer")
                shown |= news.get("view", {}).get("changed", {})

    async with open_room() as room, serving(room) as server, aiohttp.ClientSession() as client:
        await asyncio.gather(roll(client, "Ann"), roll(client, "Bo"))


@pytest.mark.parametrize(
    ("part", "broken"),
    [("answer", AsyncMock(return_value={"hint": object()})), ("view", Mock(side_effect=KeyError))],
)
async def test_no_error_closes_the_socket(monkeypatch, part, broken):
    async def news_of(request):
        await tab.send_json(request)
        news = {}
        while "answer" not in news:
            news |= await tab.receive_json()
        return news

    async with open_room() as room, serving(room) as server, aiohttp.ClientSession() as client:
        tab = await client.ws_connect(server.url + "socket")
        assert (await news_of({"do": 1}))["answer"] == {"trouble": FAILED}
        with monkeypatch.context() as patch:
            patch.setattr(Tab, part, broken)
            news = await news_of({"do": "look"})
            assert (news | news["answer"])["trouble"] == FAILED
        assert (await news_of({"do": "look", "name": "Bo"}))["view"]["person"] == "Bo"
        await tab.close()


async def test_a_timer_that_is_nearly_due_holds_up_nobody_and_rings_on_time():
    rung = []

    @app_commands.command()
    async def alarm(interaction: discord.Interaction):
        asyncio.get_running_loop().call_later(10, rung.append, True)
        await interaction.response.send_message("Set")

    async with open_room() as room:
        room.stage.bot.tree.add_command(alarm)
        await room.stage.bot.tree.sync()
        env = room.stage.env
        await room.stage.people[0].run("alarm")
        assert not rung
        assert env.next_timer == pytest.approx(env.now().timestamp() + 10, abs=0.01)
        await room.stage.wait(10)
        assert rung


async def test_threads_with_one_name_are_all_in_reach():
    async with open_room() as room:
        stage, ann = room.stage, room.stage.people[0]
        made = [stage.env.create_thread(stage.channel, name, ann.id) for name in (THREAD, "DMs")]
        places = room.places(ann)
        assert {one.id for one in made} < {place.id for place in places.values()}
        assert len(places) == 5 and places["DMs"].id == ann.dm.id


async def test_a_port_that_cannot_be_used_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with open_room() as room:
            for port, reason in ((taken.getsockname()[1], "not free"), (70_000, "from 1 to")):
                with pytest.raises(Refusal, match=reason):
                    async with serving(room, port):
                        pass
