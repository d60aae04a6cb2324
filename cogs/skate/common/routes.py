"""Every Dream Skate button and form. Each id starts with the duel's."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, TypeVarTuple, cast

from cogs.kit import Button, Route, Style
from cogs.kit.text import tr
from engine.language import Phrase
from engine.skate.model import moves
from engine.skate.model.pack import Scape

Args = TypeVarTuple("Args")
T = TypeVar("T")


class SeatRoute(Route[*Args]):
    """For what one Alter does. On one account, its id ends with that Alter's seat."""

    def __call__(self, *args: *Args, seat: int | None = None) -> str:
        return super().__call__(*cast(Any, args if seat is None else (*args, seat)))

    def handler(  # type: ignore[override]
        self, function: Callable[[T, *Args], Awaitable[None]]
    ) -> Callable[..., Awaitable[None]]:
        """The function has one more parameter, for the seat, whose default is None."""
        return super().handler(function)


PLAY = SeatRoute[int, moves.ButtonMove]("skate.play")
OPEN = Route[int]("skate.open")
BACK = Route[int]("skate.back")
ARRIVE = Route[int, int, int]("skate.arrive")  # step, page of the other's entry
PICK = SeatRoute[int, int, None, bool]("skate.pick")  # step, None (old buttons have it), Scry
WHY = SeatRoute[int, int]("skate.why")  # step

WRITE = SeatRoute[int, int]("skate.write")  # step
ASK = SeatRoute[int, int]("skate.ask")  # step
ALOUD = SeatRoute[int, int]("skate.aloud")  # step
EPILOGUE = SeatRoute[int]("skate.epilogue")
DRAFT = Route[int, int, int]("skate.draft")  # step, page
# The step, or None for the epilogue; then the last and the first of the DMs.
ADD_MESSAGE = SeatRoute[int, int | None, int, int]("skate.add")
FOR_WHICH = Route[int, int, int]("skate.add.which")  # no duel, but the first DM, the last, a page
NOWHERE = Route[int, int]("skate.add.nowhere")  # no duel, but the first DM and the last

MORE = Route[int]("skate.more")
LIMITS = SeatRoute[int]("skate.limits")
RULE_OUT = SeatRoute[int, int]("skate.limits.topic")  # its place among the pack's topics
OPEN_PLAY = Route[int]("skate.openly")
END = Route[int]("skate.end")

PRACTICE = Route[()]("skate.practice")
ACCEPT = SeatRoute[int]("skate.accept")
BLOCK = Route[int]("skate.block")
CHOOSE = SeatRoute[int, int]("skate.alter.choose")  # the key of a saved Alter
TRAIT = SeatRoute[int, int]("skate.trait")  # the key
ALTER = SeatRoute[int, int | None, int]("skate.alter")  # Trait, the key
FORGET = SeatRoute[int]("skate.alter.forget")
QUICK = Route[int]("skate.quick")
REMATCH = Route[int]("skate.rematch")

READ = Route[int]("skate.read")
JOURNAL = Route[int, Scape, int]("skate.journal")  # page
JOURNAL_PART = Route[int, Scape, int, int]("skate.journal.part")  # page, part
THEIRS = SeatRoute[int, int]("skate.theirs")  # the other Alter's entry of this step
ENTRY = Route[int, int, int, int]("skate.entry")  # step, seat, page
EPILOGUES = Route[int, int]("skate.epilogues")  # page
EPILOGUE_PART = Route[int, int, int]("skate.epilogues.part")  # page, part
NUMBERS = Route[int, int | None]("skate.numbers")  # page; None opens a new message
KEEPSAKE = Route[int]("skate.keepsake")
DUELS = Route[int]("skate.duels")  # only a page

_LOOKS: dict[type | moves.ButtonMove, tuple[Phrase, Style]] = {
    moves.Decline: (Phrase("Decline"), Style.PLAIN),
    moves.ProposeSwap: (Phrase("Trade homes"), Style.PLAIN),
    moves.AnswerSwap(yes=True): (Phrase("Agree to trade"), Style.PRIMARY),
    moves.AnswerSwap(yes=False): (Phrase("Keep homes"), Style.PLAIN),
    moves.Volunteer(yes=True): (Phrase("Offer to play"), Style.PRIMARY),
    moves.Volunteer(yes=False): (Phrase("Take my offer back"), Style.PLAIN),
    moves.SealDraft: (Phrase("Seal"), Style.PRIMARY),
    moves.TakeOut: (Phrase("Take out"), Style.PLAIN),
    moves.Concede: (Phrase("Concede"), Style.DANGER),
    moves.WalkAway: (Phrase("Walk away"), Style.DANGER),
    moves.OfferDraw: (Phrase("Offer a draw"), Style.PLAIN),
    moves.AnswerDraw(yes=True): (Phrase("Agree to a draw"), Style.PLAIN),
    moves.AnswerDraw(yes=False): (Phrase("Play on"), Style.PLAIN),
    moves.Claim: (Phrase("Claim the duel"), Style.DANGER),
    moves.Shelve: (Phrase("Shelve it"), Style.PLAIN),
    moves.Resume: (Phrase("Resume"), Style.PRIMARY),
    moves.Share: (Phrase("Share journals"), Style.PLAIN),
    moves.CloseOpenPlay: (Phrase("Keep it private"), Style.PLAIN),
}


def button(game_id: int, move: moves.ButtonMove, seat: int | None = None) -> Button:
    """For a move whose label is always the same."""
    label, style = _LOOKS.get(move) or _LOOKS[type(move)]
    return Button(str(label), PLAY(game_id, move, seat=seat), style)


def open_turn(game_id: int) -> Button:
    return Button(tr("Open my turn"), OPEN(game_id), Style.PRIMARY)


def journal(game_id: int) -> Button:
    return Button(tr("Journal"), READ(game_id))


def keepsake(game_id: int) -> Button:
    return Button(tr("Keepsake"), KEEPSAKE(game_id))


def more(game_id: int) -> Button:
    return Button(tr("More…"), MORE(game_id))


def rematch(game_id: int) -> Button:
    return Button(tr("Rematch"), REMATCH(game_id))


def limits(game_id: int, seat: int | None = None) -> Button:
    return Button(tr("My limits"), LIMITS(game_id, seat=seat))


def answers_to_volunteer(game_id: int, user: int) -> list[Button]:
    return [
        Button(tr("Play with them"), PLAY(game_id, moves.AnswerVolunteer(user, True)), Style.GOOD),
        Button(tr("Not this time"), PLAY(game_id, moves.AnswerVolunteer(user, False))),
    ]


def answers_to_swap(game_id: int) -> list[Button]:
    return [button(game_id, moves.AnswerSwap(yes)) for yes in (True, False)]


def answers_to_draw(game_id: int) -> list[Button]:
    return [button(game_id, moves.AnswerDraw(yes)) for yes in (True, False)]


def answers_to_delay(game_id: int, step: int) -> list[Button]:
    return [button(game_id, way(step)) for way in (moves.Claim, moves.Shelve)]
