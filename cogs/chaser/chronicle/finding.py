"""Fetches what one person may read of a chronicle, a few beats at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from cogs.chaser.chronicle.beats import Beat, Narrator
from cogs.chaser.chronicle.story import Scene
from cogs.chaser.common.table import Here, seen
from cogs.kit import Tap
from engine.chaser.chronicle import bookmarks as labels
from engine.chaser.chronicle.readers import as_read_by
from engine.chaser.model import events
from engine.chaser.model.state import Campaign
from engine.chaser.rules import RULES
from engine.chaser.transfer.export import reader_of
from engine.language import day
from engine.store import Game
from engine.store.play.bookmarks import END, Bookmarks, Marked

LastWord = events.PassageAdded | events.PassageRemoved | None

MOST_OUTCOMES = 10  # A check has one line from its player, and one from each GM.


class Stretch(NamedTuple):
    """The part of the log between two places, such as a session or a scene."""

    after: int
    before: int


@dataclass(frozen=True)
class Finder:
    here: Here
    _state: Campaign
    _viewer: int
    _channel: int
    _bookmarks: Bookmarks

    @classmethod
    async def of(cls, tap: Tap, game_id: int) -> Self:
        game = await tap.load(RULES, game_id)
        is_here = game.is_at(tap.place)
        viewer = reader_of(game.state, tap.user_id, in_its_channel=is_here, for_all=False)
        return await cls.as_read_by(tap, game, viewer, tap.place.channel_id)

    @classmethod
    async def as_read_by(cls, tap: Tap, game: Game[Campaign], viewer: int, channel: int) -> Self:
        here = seen(game, tap.user_id, tap.place)
        return cls(here, game.state, viewer, channel, await Bookmarks.of(tap.store, game))

    @property
    def sessions(self) -> range:
        return range(1, self._state.session.number + 1)

    async def session(self, number: int) -> Stretch:
        this, following = labels.session(number), labels.session(number + 1)
        places = await self._bookmarks.places([this, following])
        return Stretch(places.get(this, 0), places.get(following, END))

    async def dates(self, sessions: Sequence[int]) -> dict[int, str]:
        found = await self._bookmarks.latest([labels.session(number) for number in sessions])
        days = {label: day(one.event.dated or one.at) for label, one in found.items()}
        return {number: days.get(labels.session(number), "") for number in sessions}

    async def recap(self, number: int, session: Stretch) -> str:
        written = await self._latest([labels.recap(number)], after=session.after)
        return str(written[0].event.text) if written else ""

    async def count_scenes(self, within: Stretch) -> int:
        return await self._bookmarks.count([labels.SCENE], *within)

    async def scenes(self, within: Stretch, span: range) -> list[tuple[int, Scene]]:
        """Each with the place where it begins, and without its beats."""
        return await self._described(await self._bookmarks.events([labels.SCENE], span, *within))

    async def scene(self, number: int) -> tuple[int, Scene] | None:
        return next(iter(await self._described(await self._latest([labels.scene(number)]))), None)

    async def session_at(self, place: int) -> int:
        """The number of the session that this place is in."""
        later = [labels.session(number) for number in self.sessions[1:]]
        return 1 + await self._bookmarks.count(later, before=place)

    async def count_beats(self, within: Stretch) -> int:
        return await self._bookmarks.count(self._beat_labels, *within)

    async def beats(self, within: Stretch, span: range) -> list[Beat]:
        told: list[Beat] = []
        for found in await self._bookmarks.events(self._beat_labels, span, *within):
            if event := await self._as_read(found):
                beats = (await self._narrator_of(found)).beats(event)
                lines = await self.outcomes(event) if type(event) is events.CheckSettled else ()
                told += (beat._replace(outcomes=lines) for beat in beats)
        return told

    async def check(self, key: int) -> tuple[int, events.CheckSettled] | None:
        """A settled check with its place, unless it was taken back or is hidden from them."""
        for found in await self._latest([labels.check(key)]):
            if event := await self._as_read(found):
                return found.place, event
        return None

    async def outcomes(self, settled: events.CheckSettled) -> list[events.PassageAdded]:
        """The lines on what came of a check, as they now read."""
        label = labels.outcome(settled.check.id, settled.step)
        found = await self._bookmarks.events([label], range(MOST_OUTCOMES))
        return [line for one in found if (line := await self._as_read(one))]

    async def last_word(self, message: int) -> LastWord:
        """The passage that a message is, or else its taking out."""
        for label in (labels.passage(str(message)), labels.taken_out(str(message))):
            if found := await self._latest([label]):
                (read,) = self._read(found)
                return read if isinstance(read, LastWord) else None
        return None

    @property
    def _beat_labels(self) -> list[str]:
        return labels.beats_for(self._state, self._viewer, self._channel)

    async def _latest(self, wanted: Iterable[str], **limits: int) -> list[Marked]:
        return sorted((await self._bookmarks.latest(list(wanted), **limits)).values())

    async def _described(self, began: Sequence[Marked]) -> list[tuple[int, Scene]]:
        wanted = [labels.description(one.event.number) for one in began]
        rewritten, scenes = await self._bookmarks.latest(wanted), []
        for first, label in zip(began, wanted, strict=True):
            # An earlier description belongs to a scene of this number that was taken back.
            last = max(first, rewritten.get(label, first)).event
            scenes.append((first.place, Scene(last.number, last.title, last.description)))
        return scenes

    async def _as_read(self, found: Marked) -> Any:
        """Put an event through `as_read_by`, beside the others that decide what is read of it."""
        event, others = found.event, []
        if isinstance(event, events.PassageAdded):
            others = await self._latest([labels.passage(event.message)], after=found.place)
        elif isinstance(event, events.EpilogueWritten):
            others = await self._latest([labels.correction(event.step)])
        elif isinstance(event, events.CheckSettled) and event.check.challenge:
            reveal = labels.challenge(event.check.challenge)
            if others := await self._latest([reveal], before=found.place):
                others += await self._latest([labels.undone(others[0].event.step)])
        history = sorted([found, *others])
        return self._read(history)[history.index(found)]

    def _read(self, history: Sequence[Marked]) -> list[events.Events | None]:
        return as_read_by(self._state, self._viewer, [one.event for one in history], self._channel)

    async def _narrator_of(self, found: Marked) -> Narrator:
        """A narrator that has heard the earlier events which it needs to word this one."""
        wanted = []
        if isinstance(found.event, events.DreamChosen):
            wanted = [labels.DREAM]
        elif isinstance(found.event, events.SessionEnded):
            wanted = [labels.GM, labels.CO_GM]
            for thanks in found.event.session.thanks:
                for user in (thanks.giver, thanks.receiver):
                    wanted += labels.plays(user), labels.has_played(user)
        narrator = Narrator()
        for earlier in await self._latest(wanted, before=found.place):
            narrator.hear(earlier.event)
        return narrator
