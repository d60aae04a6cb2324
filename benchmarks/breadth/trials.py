"""What is played and timed: a command's case, and then random play from where that leaves off."""

import gc
import random
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.breadth.meter import Meter
from benchmarks.breadth.pasts import Pasts, forget_games, games_on
from engine.chance import Seed
from ops.playground.stage import Stage, boxes
from tests.commands import TARGET, Case, Table, cases, commands, resolved
from tests.support.curiosity import ENDINGS
from tests.support.offers import offers_on
from tests.support.random_player import CASTS, ODDS, RandomPlayer

PRESSES = 5  # These follow each command, on the messages that it brought.
STEPS, SITTINGS = 120, 3  # Of the random player, in each kind of game that it knows.
# Random play starts in the game that this command's case sets up.
STARTS = {"chaser": "challenge show", "skate": "skate turn", "deck": "deck status"}
SHORTEST_PAST = 8  # A game that random play starts is lengthened once it has this many moves.

_ROUTE_OR_MOVE = re.compile(r'(?<![\w"])[a-z][a-z_.-]+(?=:)|(?<=\[")[A-Z]\w+')


class Trial(NamedTuple):
    case: Case
    options: tuple[str, ...]
    steps: int = PRESSES
    game: str | None = None  # The kind of game, if the random player plays it.
    seed: int = 0


class Sample(NamedTuple):
    screen: str
    seconds: float
    step: int  # A trial of this many steps reaches it.


def every_trial(*, quick: bool) -> Iterator[Trial]:
    known = [case for case in cases() if case.command in commands()]
    for case in known:
        mixes = sorted(case.mixes(), key=len)
        # `/roll` is the yardstick, so it is timed at its cheapest: plain dice, and warm caches.
        if case.command == "roll":
            yield Trial(Case("roll", "", {"dice": "3d6"}, before=_rolled), ("dice",))
        else:
            yield Trial(case, mixes[-1], 0 if quick else PRESSES)
    for game in CASTS:
        start = next((case for case in known if case.command == STARTS.get(game)), None)
        for seed in range(1 if quick else SITTINGS):
            case = start or Case("games", "")
            yield Trial(case, (), STEPS // 3 if quick else STEPS, game, seed)


async def _rolled(table: Table, options: object) -> None:
    for _ in range(3):
        await table.ann.run("roll", dice="3d6")


class Bench:
    """One bot, whose caches stay warm. Each trial has a new server and new people."""

    def __init__(self, home: Stage, meter: Meter) -> None:
        self._home, self._meter, self._pasts = home, meter, Pasts()

    async def prepare(self) -> None:
        with _fixed_dice():
            await self._pasts.record_evening(await self._new_stage())

    async def run(self, trial: Trial, times: int) -> list[Sample]:
        """Play it on games of so many times the usual size."""
        gc.collect()  # It leaves the processor's caches cold, so both sizes begin with it.
        gc.freeze()
        stage = await self._new_stage()
        # A restart would empty the caches, and the screens after it would seem slow.
        with _fixed_dice(), patch.dict(ODDS, restart=0):
            return await _Run(stage, trial, times, self._meter, self._pasts).play()

    async def _new_stage(self) -> Stage:
        await forget_games(self._home)
        stage = Stage(self._home.env, self._home.bot, self._home.config)
        for name in Table._fields:
            stage.person(name.title(), admin=name == "gil")
        await stage.env.settle()
        return stage


class _Run:
    def __init__(self, stage: Stage, trial: Trial, times: int, meter: Meter, pasts: Pasts) -> None:
        self.stage, self.trial, self.times = stage, trial, times
        self.meter, self.pasts = meter, pasts
        self.samples: list[Sample] = []
        self.lengthened: set[int] = set()
        self.step = 0
        self.since = 0.0

    async def play(self) -> list[Sample]:
        trial, table = self.trial, Table(*self.stage.people)
        options = await trial.case.prepare(table, trial.options)
        await self.lengthen(shortest=0)
        # Any kind of game will do for a player who is only told what to press.
        player = RandomPlayer(
            self.stage, trial.game or "deck", trial.seed, people=table, checks=[self.after_step]
        )
        if trial.game:
            await self.play_at_random(player)
        else:
            old = {message.id for message in player.messages()}
            await self.use_command(table, options)
            await self.press_on(player, getattr(table, trial.case.by), old)
        return self.samples

    async def use_command(self, table: Table, options: dict[str, Any]) -> None:
        case = self.trial.case
        person, is_menu = getattr(table, case.by), TARGET in options
        name = case.command if is_menu else f"/{case.command}"
        self.start()
        if is_menu:
            await person.use_app(case.command, options[TARGET])
        else:
            await person.run(case.command, **options)
        self.note(name)
        if person.form:
            empty = {box["custom_id"] for box in boxes(person.form) if not box.get("value")}
            typed = {key: await resolved(case.form[key], table) for key in case.form.keys() & empty}
            self.start()
            await person.fill(**typed | case.changes)
            self.note(f"{name} (form)")

    async def press_on(self, player: RandomPlayer, person: Any, old: set[int]) -> None:
        chance, taken = random.Random(self.trial.case.command), set()
        while self.step < self.trial.steps:
            self.step += 1
            new = (m for m in player.messages() if m.id not in old and person in player.seers(m))
            offers = [one for message in new for one in offers_on(message) if one.key not in taken]
            if not offers:
                return
            taken.add((offer := chance.choice(offers)).key)
            self.start()
            await player.take(offer, person)

    async def play_at_random(self, player: RandomPlayer) -> None:
        player.curiosity.avoided = {"mydata.delete", *ENDINGS}
        player.curiosity.want(player.kinds - ENDINGS)
        for game in await games_on(self.stage):
            if game.rules is player.rules:
                player.follow(game)
        while self.step < self.trial.steps:
            self.step += 1
            self.start()
            await player.step()

    async def after_step(self, step: Any) -> None:
        if screen := _screen_of(step):
            self.note(screen)
        if any(played.game.id not in self.lengthened for played in step.played):
            await self.lengthen(SHORTEST_PAST)
        self.start()

    async def lengthen(self, shortest: int) -> None:
        for game in await games_on(self.stage):
            if game.id not in self.lengthened and game.moves >= shortest:
                self.lengthened.add(game.id)
                await self.pasts.lengthen(self.stage, game, self.times)

    def start(self) -> None:
        self.since = self.meter.read()

    def note(self, screen: str) -> None:
        self.samples.append(Sample(screen, self.meter.read() - self.since, self.step))


def _screen_of(step: Any) -> str | None:
    """A press is named by its route and move. One that saved a move is timed apart."""
    deed: str = step.deed
    if deed.startswith("types into "):
        return f"{deed.removeprefix('types into ')} (suggestions)"
    # The cases time the commands, with options that work.
    if step.result is None or deed.startswith("/"):
        return None
    is_form = deed.startswith("fills in ")
    names = _ROUTE_OR_MOVE.findall(deed.partition(" {")[0] if is_form else deed)
    notes = [note for note, holds in (("form", is_form), ("saved", step.played)) if holds]
    return " ".join(dict.fromkeys(names)) + (f" ({', '.join(notes)})" if notes else "")


def _fixed_dice() -> Any:
    """Both sizes of a trial then take the same course."""
    seeds = random.Random(0)
    return patch.object(Seed, "new", lambda: Seed(seeds.randbytes(32).hex(), mix="1"))
