"""The check of a campaign's dice: each die in the story is one roll from the seed, in its turn."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.audit import Findings, Mismatch, check_draws, expect
from engine.chance import Draw, Roll
from engine.chaser.model.character import Character
from engine.chaser.model.dream_map import Sight, Vision
from engine.chaser.model.events import (
    CampaignBegan,
    CampaignEnded,
    CampaignImported,
    CharacterMade,
    CheckSettled,
    Events,
    GmChanged,
    Left,
    RolledInPrivate,
    SettingsChanged,
    Undone,
    VisionAnswered,
    VisionRolled,
)
from engine.chaser.model.update import STREAM
from engine.chaser.transfer.export import CampaignExport

SIDES = 10


def verify(file: CampaignExport) -> Findings:
    seed = check_draws(file.dice)
    expect("$.table.seed_hash", file.table.seed_hash, seed.hash)
    expect("$.table.checks", file.table.checks, {}, "an export has")
    # Whatever came before the last import had another seed.
    events = (moment.event for moment in file.history)
    starts = (n for n, event in enumerate(events) if isinstance(event, CampaignImported))
    start = max(starts, default=0)
    first = file.history[start].event if file.history else None
    if not isinstance(first, CampaignBegan | CampaignImported):
        raise Mismatch("$.history", "the start of the campaign is missing")
    expect(f"$.history[{start}].event.seed_hash", first.seed_hash, seed.hash)

    changes = (one.event for one in file.history[start:] if isinstance(one.event, SettingsChanged))
    at_first = next((change.before for change in changes), file.table.settings)
    story, ends = _DiceTrail(file.dice.draws, allows_real=at_first.real_dice), 0
    for n, moment in enumerate(file.history):
        place, event = f"$.history[{n}].event", moment.event
        if n < start:
            story.before_import(event)
            continue
        story.follow(place, event)
        if isinstance(event, CampaignEnded):
            ends += 1
            expect(f"{place}.seed", event.seed, seed.secret, "the dice have")
            expect(f"{place}.mix", event.mix, seed.mix, "the dice have")
    if ends != 1:
        raise Mismatch("$.history", "a finished campaign ends once")
    for n, sight in enumerate(file.table.vision.sights if file.table.vision else ()):
        story.repeated(f"$.table.vision.sights[{n}]", sight)
    return story.finish([*file.table.characters.values(), *file.table.unclaimed.values()])


@dataclass(frozen=True, slots=True)
class _Use:
    """Where the story has a roll."""

    place: str
    throw: tuple[int, int, int]  # the step that began its check or Vision Roll, whose, and which
    latest: int  # the last step at which it can have been made
    settled: int  # the step of its event
    vision: bool = False


class _DiceTrail:
    """Follows the history. Steps number a campaign's moves, and a check's id is its first step."""

    def __init__(self, draws: Iterable[Draw], *, allows_real: bool) -> None:
        # It stays true, since a check can settle after real dice have been turned off again.
        self.has_allowed_real = allows_real
        self.rolls: list[Roll] = []
        for n, draw in enumerate(draws):
            if not isinstance(draw, Roll) or (draw.stream, draw.sides) != (STREAM, SIDES):
                raise Mismatch(f"$.dice.draws[{n}]", "a campaign rolls only d10s, in one stream")
            self.rolls.append(draw)
        self.step = self.imported = 0
        self.uses: dict[int, _Use] = {}
        self.real: set[tuple[int, int, int]] = set()
        self.undone: set[int] = set()
        self.private: set[int] = set()  # rolls
        self.told: dict[int, int] = {}  # each check and Vision Roll, and the step of its event
        self.settled: dict[int, list[int]] = {}  # each character's checks, by the same steps
        self.players: dict[int, int] = {}  # of characters
        self.handed_over: dict[int, int] = {}  # the step at which each past GM last did
        self.sights: set[tuple[int, tuple[int, int], int | None]] = set()

    def before_import(self, event: Events) -> None:
        if isinstance(event, CheckSettled):
            self.imported += len(event.check.throws)
        elif isinstance(event, VisionRolled):
            self.imported += len(event.vision.sights)
            self.sights.update((one.character, one.dice, one.roll) for one in event.vision.sights)

    def follow(self, place: str, event: Events) -> None:
        if event.step < self.step:
            raise Mismatch(f"{place}.step", f"step {event.step} comes after step {self.step}")
        self.step = event.step
        match event:
            case CheckSettled():
                self._check(place, event)
            case RolledInPrivate():
                if any(roll >= len(self.rolls) for roll in event.rolls):
                    raise Mismatch(f"{place}.rolls", "one of these is no roll in the list")
                self.private.update(event.rolls)
            case VisionRolled():
                self._vision(f"{place}.vision", event.vision)
            case VisionAnswered():
                self.repeated(f"{place}.sight", event.sight)
            case Undone():
                if event.undid >= event.step or event.undid in self.undone:
                    raise Mismatch(f"{place}.undid", "that step isn't there to take back")
                self.undone.add(event.undid)
            case SettingsChanged():
                self.has_allowed_real |= event.after.real_dice
            case GmChanged():
                self.handed_over[event.before] = event.step
            case CharacterMade() | Left():
                self.players[event.character.id] = event.character.player

    def repeated(self, place: str, sight: Sight) -> None:
        if (sight.character, sight.dice, sight.roll) not in self.sights:
            raise Mismatch(f"{place}.dice", f"no Vision Roll gave {list(sight.dice)}")

    def finish(self, characters: Iterable[Character]) -> Findings:
        players = self.players | {one.id: one.player for one in characters}
        now, last = 0, None
        for roll, use in sorted(self.uses.items()):
            began, character, n = use.throw
            # One move makes a whole Vision Roll, in seat order. Any other makes one roll.
            same_move = last and use.vision and last.throw[0] == began and last.throw < use.throw
            now = now if same_move else max(now + 1, began + n)
            if now > use.latest:
                what = f"roll {roll} is out of order with the rolls before it"
                raise Mismatch(f"{use.place}.roll", what)
            last = use
            if use.vision and use.settled not in self.undone and character in players:
                self._expect_roller(use.place, roll, players[character])

        # A roll leaves no trace in the story only if an undo took it back before it was settled.
        unseen = [n for n in range(len(self.rolls)) if n not in self.uses and n not in self.private]
        if twice := self.private & self.uses.keys():
            raise Mismatch(self.uses[min(twice)].place, "its roll is also said to be private")
        if len(unseen) > len(self.undone):
            place = f"$.dice.draws[{unseen[0]}]"
            raise Mismatch(place, "the story leaves out this or a later roll")
        return Findings(len(self.real), self.imported, len(unseen), len(self.private))

    def _check(self, place: str, event: CheckSettled) -> None:
        check, place = event.check, f"{place}.check"
        # Only an undo lets a check settle again.
        if check.id in self.told and self.told[check.id] not in self.undone:
            raise Mismatch(f"{place}.id", "this check and its dice have already been used")
        earlier = self.settled.setdefault(check.character, [])
        while earlier and earlier[-1] in self.undone:
            earlier.pop()
        # A character's new check settles their last one.
        if not max(earlier[-1:], default=0) <= check.id <= check.step <= self.step:
            raise Mismatch(f"{place}.id", "this check is out of order with the story around it")
        self.told[check.id] = self.step
        earlier.append(self.step)
        self.players[check.character] = event.player

        lay: tuple[int | None, ...] = (None, None)
        last = -1
        for n, throw in enumerate(check.throws):
            here = f"{place}.throws[{n}]"
            new = tuple(face for face, again in zip(throw.dice, throw.thrown, strict=True) if again)
            latest = check.step if n else check.id
            use = _Use(here, (check.id, check.character, n), latest, self.step)
            self._use(use, new, throw.roll, real=throw.real)
            for die, again in enumerate(throw.thrown):
                if not again:
                    expect(f"{here}.dice[{die}]", throw.dice[die], lay[die], "the last throw left")
            lay = throw.dice
            if throw.roll is None:
                continue
            if throw.roll < last:
                raise Mismatch(f"{here}.roll", "this reroll is out of order with the throw before")
            last = throw.roll
            # The GM's allies pass to the next GM, even in the middle of a check.
            if check.soul or self.handed_over.get(self.rolls[last].by, 0) < check.id:
                self._expect_roller(here, last, event.player)

    def _vision(self, place: str, vision: Vision) -> None:
        if vision.id in self.told or vision.id != self.step:
            raise Mismatch(f"{place}.id", "this Vision Roll is out of order, or told twice")
        self.told[vision.id] = self.step
        if len({sight.character for sight in vision.sights}) < len(vision.sights):
            raise Mismatch(f"{place}.sights", "a character is there twice")
        for n, sight in enumerate(vision.sights):
            self.sights.add((sight.character, sight.dice, sight.roll))
            throw = (vision.id, sight.character, 0)
            use = _Use(f"{place}.sights[{n}]", throw, vision.id, self.step, vision=True)
            self._use(use, sight.dice, sight.roll, real=vision.real)

    def _use(self, use: _Use, faces: tuple[int, ...], roll: int | None, *, real: bool) -> None:
        if real and not self.has_allowed_real:
            raise Mismatch(use.place, "these dice are said to be real, and the table allowed none")
        if real and roll is None:
            self.real.add(use.throw)
        elif real or roll is None or roll >= len(self.rolls):
            what = "these dice are neither real nor a roll in the list"
            raise Mismatch(f"{use.place}.roll", what)
        elif self.uses.setdefault(roll, use).throw != use.throw:
            raise Mismatch(f"{use.place}.roll", f"roll {roll} has already been used")
        elif faces != (due := self.rolls[roll].faces):
            what = f"the file has {list(faces)}, but the seed gives {list(due)}"
            raise Mismatch(f"{use.place}.dice", what)

    def _expect_roller(self, place: str, roll: int, player: int) -> None:
        if (by := self.rolls[roll].by) != player:
            raise Mismatch(f"{place}.roll", f"user {by} made roll {roll}, and not user {player}")
