"""The playground's server: a channel, a thread, four people, and time that passes."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from simcord import ChannelHandle

from cogs.kit.delivery.names import NAME
from engine.words import NOBODY
from ops.playground import welcome
from ops.playground.drawing import BOT_NAME, Drawing
from ops.playground.simulator import Stored
from ops.playground.stage import Person, Stage, scratch_stage

THREAD = "side story"


class Room:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.drawing = stage, Drawing(stage)
        self.turn = asyncio.Lock()  # simcord does one thing at a time, and refuses a second
        self.dismissed: set[int] = set()
        self._read: dict[tuple[int, int], int] = {}  # the last message seen, by person and place

    def places(self, person: Person) -> dict[str, ChannelHandle]:
        """By the names that they have in the page's address."""
        places = {"DMs": person.dm}
        for channel in (self.stage.channel, *self.stage.channel.threads):
            name = str(channel.name)
            places[f"{name} ({len(places)})" if name in places else name] = channel
        places["DMs"] = places.pop("DMs")  # they are listed last
        return places

    def messages(self, person: Person, place: ChannelHandle) -> list[Stored]:
        stored = self.stage.env.messages_in(place.id)
        return [m for m in stored if m.visible_to(person.id) and m.id not in self.dismissed]

    def mark_read(self, person: Person, place: ChannelHandle) -> None:
        ids = (message.id for message in self.messages(person, place))
        self._read[person.id, place.id] = max(ids, default=0)

    def unread(self, person: Person, place: ChannelHandle) -> list[Stored]:
        last = self._read.get((person.id, place.id), 0)
        return [m for m in self.messages(person, place) if m.id > last and m.author_id != person.id]

    def alerts(self, person: Person, place: ChannelHandle) -> int:
        """What Discord counts in red: unread DMs and pings."""
        is_dm = place.id == person.dm.id
        return sum(is_dm or person.id in m.ping_user_ids for m in self.unread(person, place))

    @property
    def is_due(self) -> bool:
        return time.time() > self.stage.env.next_timer

    async def catch_up(self) -> None:
        """Simulated time stands still until this brings it to the present."""
        env = self.stage.env
        await env.advance_time(max(time.time() - env.now().timestamp(), 0))


@asynccontextmanager
async def open_room() -> AsyncIterator[Room]:
    async with scratch_stage(welcome.__name__, today=True) as stage:
        stage.env.name_the_bot(BOT_NAME)
        *players, gm = [stage.person(n, admin=n == "Gil") for n in ("Ann", "Bo", "Cy", "Gil")]
        stage.channels.append(stage.env.create_thread(stage.channel, THREAD, gm.id))
        cast = welcome.Cast(gm.id, tuple(player.id for player in players))
        await stage.bot.store.shelf.put(welcome.CAST, NOBODY, cast)
        for person in stage.people:  # the ready-made starts seat people before they press anything
            await stage.bot.store.shelf.put(NAME, person.id, person.name)
        await players[0].run("playground")
        yield Room(stage)
