"""A duel as a file, and the check of its dice and cards."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from engine.audit import Findings, Mismatch, check_draws, expect, shown
from engine.cards.playing import DECK, Card, suit
from engine.chance import Chance, Draw, Seed
from engine.export import DiceRecord, Export, Moment
from engine.refusal import Refusal
from engine.skate.journal import reading
from engine.skate.journal.reading import may_read
from engine.skate.model import moves
from engine.skate.model.events import (
    STREAMS,
    DuelEvent,
    Ended,
    Entry,
    Epilogue,
    Joined,
    Mended,
    Played,
    Shuffled,
    Taken,
    Tied,
)
from engine.skate.model.pack import Pack, PackIndex, Scape
from engine.skate.model.state import SEATS, Alter, Duel
from engine.skate.model.terms import Finish, Page
from engine.skate.model.views import BoardView, board_view
from engine.skate.rules import SKATE
from engine.skate.turns import departure, lucidity
from engine.words import NOBODY


class DuelTable(Struct, frozen=True):
    board: BoardView
    prompts: dict[Scape, dict[Card, str]]  # those that the history names
    title: str = ""


DuelExport = Export[DuelTable, DuelEvent]


def export(
    duel: Duel,
    viewer: int,
    history: Iterable[Moment[DuelEvent]],
    seed: Seed,
    draws: Iterable[Draw],
    pack: Pack,
) -> DuelExport:
    """All that `viewer` may know. To anyone but the players, that is at most the journals."""
    known = tuple(_known(duel, viewer, tuple(history)))
    prompts: dict[Scape, dict[Card, str]] = {scape: {} for scape in Scape}
    for scape, card in _prompts(moment.event for moment in known):
        prompts[scape][card] = pack.prompt(scape, card).text
    dice = DiceRecord.of(
        seed, draws, finished=bool(duel.ending) and duel.seat_of(viewer) is not None
    )
    return Export(
        game=SKATE.kind,
        game_version=SKATE.version,
        table=DuelTable(board_view(duel), prompts, title_for(duel, viewer)),
        history=known,
        dice=dice,
    )


def title_for(duel: Duel, viewer: int) -> str:
    """The keepsake's title. Once its author has erased their data, it has none again."""
    may_know = duel.shared or duel.seat_of(viewer) is not None
    return str(duel.title) if may_know and duel.title and duel.title.by > NOBODY else ""


def _known(
    duel: Duel, viewer: int, history: Sequence[Moment[DuelEvent]]
) -> Iterator[Moment[DuelEvent]]:
    """A keepsake gets passed around, so it has no replaced wording, and nobody's limits."""
    events = [moment.event for moment in history]
    entries = reading.entries(duel, viewer, events)
    epilogues = reading.epilogues(duel, viewer, events)
    is_player = duel.seat_of(viewer) is not None
    for moment in history:
        event = moment.event
        if isinstance(event, Mended) or not may_read(duel, viewer, event):
            continue
        match event:
            case Joined(persona=persona):
                event = replace(event, persona=replace(persona, topics=(), limits=None))
            case Entry():
                event = entries[event.step, event.seat]
                event = replace(event, prompts=()) if is_player else event  # `Played` lists them
            case Epilogue() if event is not epilogues[event.seat]:
                continue
        yield Moment(moment.at, event)


def _prompts(events: Iterable[DuelEvent]) -> list[tuple[Scape, Card]]:
    prompted = (event for event in events if isinstance(event, Played | Entry))
    return [(event.scape, card) for event in prompted for card in event.prompts]


def verify(file: DuelExport) -> Findings:
    """Play the duel again from its seed and its players' choices, and compare every turn."""
    seed, board = check_draws(file.dice), file.table.board
    events = [moment.event for moment in file.history]
    expect("$.table.board.seed_hash", board.seed_hash, seed.hash)
    replay = _Replay(board, events, Chance(seed))
    with suppress(Refusal):  # at an illegal choice; the comparison below names its turn
        replay.run()

    lanes: dict[str | None, deque[DuelEvent]] = defaultdict(deque)
    for event in replay.events:
        lanes[_lane(event)].append(event)
    for n, event in enumerate(events):
        place = f"$.history[{n}].event"
        if isinstance(event, Joined) and event.seat in SEATS:
            expect(f"{place}.player", event.player, board.seats[event.seat].player, "the board has")
        if (lane := _lane(event)) is None:
            continue
        if not lanes[lane]:
            raise Mismatch(place, "the rules don't allow this, after what came before it")
        due = lanes[lane].popleft()
        if isinstance(event, Played) and isinstance(due, Played):
            _check_prompts(f"{place}.prompts", event, due, file.table)
            due = replace(due, prompts=event.prompts)
        expect(place, event, due)
    for lane, left in lanes.items():
        if lane and left:
            raise Mismatch("$.history", f"it leaves out {shown(left[0])}")

    # Only the order within a stream is fixed: either player may have drawn first.
    listed, dealt = (_by_stream(draws) for draws in (file.dice.draws, replay.chance.draws))
    expect("$.dice.draws", listed, dealt, "the duel's turns need")
    end = board_view(replay.duel)
    expect("$.table.board.ending", board.ending, end.ending)
    for seat, (one, due_seat) in enumerate(zip(board.seats, end.seats, strict=True)):
        expect(f"$.table.board.seats[{seat}].wakefulness", one.wakefulness, due_seat.wakefulness)
    quoted = {(scape, card) for scape, cards in file.table.prompts.items() for card in cards}
    if unused := quoted - set(_prompts(events)):
        raise Mismatch("$.table.prompts", f"no turn had the prompt of {shown(min(unused))}")
    return Findings()


def _lane(event: DuelEvent) -> str | None:
    """A key for the events that must keep their order, or None if chance plays no part."""
    match event:
        case Shuffled() | Taken():
            return f"stream {event.stream}"
        case Played():
            return f"seat {event.seat}"
        case Tied() | Ended():
            return "duel"
    return None


def _by_stream(draws: Iterable[Draw]) -> dict[str, list[Draw]]:
    streams = defaultdict(list)
    for draw in draws:
        streams[draw.stream].append(draw)
    return dict(streams)


def _check_prompts(place: str, found: Played, due: Played, table: DuelTable) -> None:
    """A player may swap a prompt, so the seed decides only its suit."""
    for card in found.prompts:
        if card not in DECK or card not in table.prompts.get(found.scape, ()):
            raise Mismatch(place, f"the file has no prompt for {shown(card)}")
    suits = [[suit(card).name.lower() for card in turn.prompts] for turn in (found, due)]
    expect(place, suits[0], suits[1])


class _Replay:
    def __init__(self, board: BoardView, history: Sequence[DuelEvent], chance: Chance) -> None:
        if len(board.seats) != len(STREAMS) or board.ending is None:
            raise Mismatch("$.table.board", "a finished duel has two seats and an ending")
        self.ending = board.ending
        self.turns = [event for event in history if isinstance(event, Played)]
        self.chance = chance
        self.events: list[DuelEvent] = []
        made = {event.seat: event.persona for event in history if isinstance(event, Joined)}
        self.begun = board.ending.how is not Finish.CALLED_OFF
        if self.begun and set(made) != set(SEATS):
            raise Mismatch("$.history", "both Alters should join before the first turn")
        first, second = (Alter(s.player, s.home, made.get(n)) for n, s in enumerate(board.seats))
        self.duel = Duel((first, second), board.options, PackIndex("", ""), board.seed_hash)

    def run(self) -> None:
        if self.begun:
            self.duel = departure.start(self.duel, self.chance, self.events)
            for turns in self._steps():
                for turn in turns:
                    self._play(turn)
                # A turn is reported only once both players have sealed it.
                if len(turns) == len(SEATS) and any(turn.news is not None for turn in turns):
                    self.duel = departure.depart(self.duel, self.chance, self.events)
                if self.duel.ending:
                    return
        if self.ending.how is not Finish.WOKE:
            how, winner, by = self.ending.how, self.ending.winner, self.ending.by
            self.duel = departure.end(self.duel, how, winner, self.chance, self.events, by)

    def _steps(self) -> Iterator[list[Played]]:
        return (list(turns) for _, turns in groupby(self.turns, lambda turn: turn.step))

    def _play(self, turn: Played) -> None:
        if turn.seat not in SEATS:
            raise Refusal("There is no such seat.")
        draw = moves.TakeAction(turn.step, turn.result.action, turn.result.scried)
        duel = lucidity.draw(self.duel, turn.seat, draw, self.chance, self.events)
        if turn.paid_to_look:
            duel = lucidity.pay_to_look(duel, turn.seat)
        self.duel = lucidity.seal(duel, turn.seat, Page())
