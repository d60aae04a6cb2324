"""A channel's story, and its whole history arranged for an export. Nothing in it is escaped."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cogs.chaser.chronicle.beats import Beat, Narrator
from cogs.chaser.common.wording import scene_heading
from cogs.kit import Tap
from cogs.kit.text import tr
from engine.chaser.chronicle.bookmarks import is_told, time_in_story
from engine.chaser.chronicle.readers import undone_steps
from engine.chaser.model import events
from engine.chaser.rules import RULES
from engine.export import Moment
from engine.language import day
from engine.refusal import Refusal


@dataclass
class Scene:
    """Scene 0 holds what happens in a session before its first scene."""

    number: int = 0
    title: str = ""
    description: str = ""
    timed: list[tuple[float, Beat]] = field(default_factory=list)

    @property
    def beats(self) -> list[Beat]:
        """A passage stands where it was written, however late it was added."""
        return [beat for _, beat in sorted(self.timed, key=lambda pair: pair[0])]

    @property
    def heading(self) -> str:
        return scene_heading(self.number, self.title) if self.number else tr("As the session opens")


@dataclass
class Chapter:
    number: int  # of its session
    date: str
    recap: str = ""
    scenes: list[Scene] = field(default_factory=lambda: [Scene()])


class Outline:
    def __init__(self, history: Sequence[Moment[Any]]) -> None:
        self.chapters: list[Chapter] = []
        self.scenes: dict[int, Scene] = {}
        self.epilogues: list[tuple[str, str]] = []
        undone, narrator = undone_steps([moment.event for moment in history]), Narrator()
        outcomes = defaultdict(list)
        for moment in history:
            if type(moment.event) is events.PassageAdded and (about := moment.event.occasion):
                outcomes[about.check, about.step].append(moment.event)
        for moment in history:
            event = moment.event
            if event.step in undone:
                continue
            self._arrange(event, event.dated or moment.at)
            for beat in narrator.beats(event) if is_told(event) else ():
                if beat.kind == "epilogue":
                    self.epilogues.append((beat.label, beat.written))
                    continue
                told = outcomes[event.check.id, event.step] if beat.kind == "check" else ()
                timed = time_in_story(event, moment.at), beat._replace(outcomes=told)
                self.chapters[-1].scenes[-1].timed.append(timed)
            narrator.hear(event)
        for chapter in self.chapters:
            if len(chapter.scenes) > 1 and not chapter.scenes[0].timed:
                del chapter.scenes[0]

    def chapter(self, number: int) -> Chapter | None:
        return next((one for one in reversed(self.chapters) if one.number == number), None)

    def _arrange(self, event: events.Events, at: float) -> None:
        if isinstance(event, events.SessionBegan):
            self.chapters.append(Chapter(event.number, day(at)))
        elif not self.chapters:
            self.chapters.append(Chapter(1, day(at)))
        match event:
            case events.SceneBegan():
                self.scenes[event.number] = Scene(event.number, event.title, event.description)
                self.chapters[-1].scenes.append(self.scenes[event.number])
            case events.SceneDescribed() if scene := self.scenes.get(event.number):
                scene.title, scene.description = event.title, event.description
            case events.RecapWritten() if chapter := self.chapter(event.number):
                chapter.recap = event.text


async def latest_campaign(tap: Tap) -> int:
    """The id of this channel's campaign, even if it has ended."""
    listing = await tap.store.find(RULES.kind, tap.place, finished=True)
    if listing is None:
        raise Refusal("There is no campaign in this channel. Use this where yours is played.")
    return listing.id
