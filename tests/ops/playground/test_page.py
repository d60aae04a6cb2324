"""The playground without a browser: its starts, its clock, and presses that cross with news."""

import asyncio
import socket
import time

import pytest
from simcord.preview import _markdown

from engine.refusal import Refusal
from ops.playground import page as page_module
from ops.playground import skate, welcome
from ops.playground.room import open_room
from ops.playground.stage import labels


class Tab:
    """Sends what the page's script would."""

    def __init__(self, page):
        self.page, self.tab = page, page._open_page()
        page._publish(self.tab)

    def aim(self, label):
        """A press, as of what the tab shows now."""
        for message_id, message in reversed(self.tab.snapshot["messages"].items()):
            for row in message["components"]:
                for button in row["components"]:
                    if button.get("label") == label:
                        return {
                            "kind": "click",
                            "target_id": message_id,
                            "control_key": button["control_key"],
                            "published_revision": self.tab.revision,
                        }
        raise LookupError(label)

    async def send(self, press):
        sequence = self.tab.last_sequence + 1
        envelope = {
            "protocol_version": 3,
            "sequence": sequence,
            "request_id": str(sequence),
            "generation": self.tab.generation,
            "bot_generation": self.page.env._generation,
        }
        return await self.page._action(self.tab.id, envelope | press)

    def shows(self, text):
        return any(text in message["content"] for message in self.tab.snapshot["messages"].values())


def skip_real_time(monkeypatch, seconds):
    class Later:
        @staticmethod
        def time():
            return time.time() + seconds

    monkeypatch.setattr(page_module, "time", Later)


async def test_duels_never_mention_dms_and_need_none():
    async with open_room() as page:
        ann, bo, cy, gil = page.stage.people
        await ann.press("Two-player duel")
        await ann.press("Accept")
        await ann.fill(name="Ash")
        for person in (ann, bo):
            await skate.draw(person)
            await skate.write(person, None)
        assert any("turn 2" in message.content for message in page.stage.messages())
        await skate.start_duel(cy, gil)
        for person in page.stage.people:
            assert not list(person.sees(person.dm))
            assert not [message for message in person.sees() if "DM" in message.content]


async def test_the_scene_ends_on_its_guide_and_explains_what_it_refuses():
    async with open_room() as page:
        ann, *_, gil = page.stage.people
        await gil.press("Dreamchaser scene")
        assert labels(page.stage.messages()[-1]) == ["Try a Tag Vote"]
        assert "Only players" in (await gil.press("Try a Tag Vote")).response.content
        assert "/chaser end" in (await ann.press("Dreamchaser scene")).response.content


async def test_a_deadline_rings_unasked_and_only_an_outdated_press_is_dropped(monkeypatch):
    async with open_room() as page:
        tab = Tab(page)
        await tab.send(tab.aim("Dreamchaser scene"))
        await tab.send(tab.aim("Try a Tag Vote"))
        act, yes = tab.aim("Act"), tab.aim("Yes")

        skip_real_time(monkeypatch, welcome.VOTE_SECONDS + 1)
        stop = asyncio.Event()
        clock = asyncio.create_task(page.keep_time(stop))
        await asyncio.sleep(0)
        stop.set()
        await clock
        assert tab.shows("time ran out")

        assert (await tab.send(yes))["rejected"]  # Run again has taken its place
        assert not (await tab.send(act))["rejected"]
        assert tab.shows("which Strategy")


async def test_two_tabs_can_press_at_once_and_see_each_others_news():
    async with open_room() as page:
        one, two = Tab(page), Tab(page)
        presses = one.send(one.aim("Practice duel")), two.send(two.aim("Dreamchaser scene"))
        assert [result["rejected"] for result in await asyncio.gather(*presses)] == [False, False]
        assert one.shows("goose") and two.shows("practice against")


async def test_a_port_that_cannot_be_used_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port, reason in ((taken.getsockname()[1], "not free"), (70_000, "from 1 to")):
            with pytest.raises(Refusal, match=reason):
                async with open_room(port):
                    pass


@pytest.mark.parametrize("text", ["> quoted\nnext", "- item\nnext", "1. item\nnext"])
def test_a_quote_or_list_ends_with_its_line(text):
    with page_module.discord_line_breaks():
        parser = _markdown._markdown_parser({"links": False, "spoilers": False}, {})
    assert parser.render(text).endswith(">\n<p>next</p>\n")
