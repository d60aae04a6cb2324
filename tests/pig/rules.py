"""Roll as often as you dare and hold to keep the sum. A 1 loses it. First to 20 wins."""

from msgspec import Struct
from msgspec.structs import replace

from engine.game import Context, Event, Move, Outcome, Post, Rules, Standing, View
from engine.refusal import Refusal, Stale
from engine.words import LINE, Words

GOAL = 20
TURN_SECONDS = 60


class Pig(Struct, frozen=True):
    players: tuple[int, int]
    stakes: Words
    deadline: float
    scores: tuple[int, int] = (0, 0)
    turn: int = 0  # whose: a place in `players`
    at_risk: int = 0
    step: int = 0


class Roll(Move, frozen=True):
    step: int


class Hold(Move, frozen=True):
    step: int


class TimeUp(Move, frozen=True):
    pass


class Rolled(Event, frozen=True):
    face: int


class Board(View, frozen=True):
    players: tuple[int, int]
    scores: tuple[int, int]
    stakes: Words
    turn_of: int
    at_risk: int
    moves: tuple[Roll | Hold, ...]


def begin(ctx: Context, opponent: int, stakes: str) -> Outcome[Pig]:
    words = ctx.words(stakes, "The stakes", LINE)
    return Outcome(Pig((ctx.actor, opponent), words, ctx.now + TURN_SECONDS), answer="board")


def legal_moves(pig: Pig) -> tuple[Roll | Hold, ...]:
    if max(pig.scores) >= GOAL:
        return ()
    return (Roll(pig.step), Hold(pig.step)) if pig.at_risk else (Roll(pig.step),)


def play(pig: Pig, move: Roll | Hold | TimeUp, ctx: Context) -> Outcome[Pig]:
    if isinstance(move, TimeUp):
        return Outcome(end_turn(pig, pig.at_risk, ctx))
    if move not in legal_moves(pig):
        raise Stale("The game has moved on.")
    if ctx.actor != pig.players[pig.turn]:
        raise Refusal("It isn't your turn.")
    if isinstance(move, Hold):
        return Outcome(end_turn(pig, pig.at_risk, ctx))
    (face,) = ctx.chance.roll("die", 1, 6, by=ctx.actor)
    rolled = replace(pig, at_risk=pig.at_risk + face, step=pig.step + 1)
    return Outcome(end_turn(pig, 0, ctx) if face == 1 else rolled, [Rolled(face)])


def end_turn(pig: Pig, kept: int, ctx: Context) -> Pig:
    scores = tuple(score + kept * (place == pig.turn) for place, score in enumerate(pig.scores))
    deadline = ctx.now + TURN_SECONDS
    return Pig(pig.players, pig.stakes, deadline, scores, 1 - pig.turn, step=pig.step + 1)


def board(pig: Pig) -> Board:
    turn_of = pig.players[pig.turn]
    return Board(pig.players, pig.scores, pig.stakes, turn_of, pig.at_risk, legal_moves(pig))


def standing(pig: Pig) -> Standing:
    if not legal_moves(pig):
        return Standing(pig.players, finished=True)
    return Standing(pig.players, (pig.players[pig.turn],), f"for {pig.stakes}", pig.deadline)


PIG = Rules(
    kind="pig",
    name="Pig",
    state=Pig,
    events=Rolled,
    views=Board,
    play=play,
    standing=standing,
    view=lambda pig, viewer: board(pig),
    posts=lambda pig: [Post("board", board(pig))],
    time_up=TimeUp(),
)
