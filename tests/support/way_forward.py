"""Whether a campaign can go on from where it is: without an undo, and without ending it.

Going on means that the set-up finishes, someone rolls a check that settles, and the session ends.
"""

from engine.chance import Chance, Seed
from engine.chaser.campaign import sessions
from engine.chaser.campaign.dream_map import NextStage, WriteDream
from engine.chaser.campaign.safety import Resume
from engine.chaser.campaign.seats import HandOver, LetIn
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.checks.check_view import open_checks
from engine.chaser.checks.rolling import AcceptCheck, LetStand, RollCheck
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.session import Phase
from engine.chaser.rules import RULES
from engine.game import Context
from engine.refusal import Refusal
from tests.support.random_player import Stuck

RESCUER, NEWCOMER = 1, 2
MOST_STEPS = 26


def by_the_rules(state, now):
    """Quick enough to ask after every move. It plays on a copy."""
    chance, rolled = Chance(Seed("00")), False
    for _ in range(MOST_STEPS):
        if rolled and state.session.phase is Phase.OVER:
            return
        actor, move = _next_move(state, rolled)
        try:
            state = RULES.play(state.but(undo=()), move, Context(actor, now, chance, True)).state
        except Refusal as refusal:
            raise Stuck(f"{move} is refused: {refusal}") from None
        rolled = rolled or isinstance(move, RollCheck)
    raise Stuck(f"{move} leads nowhere")


def _next_move(state, rolled):
    gm, number, seat = state.gm, state.session.number, state.seat_of(NEWCOMER)
    if not gm:
        return RESCUER, HandOver(RESCUER)
    if state.pause:
        return gm, Resume(state.pause.id)
    if closing := {
        Phase.BELIEF: sessions.ConfirmBelief(number),
        Phase.GRATITUDE: sessions.CloseSession(number),
        Phase.OVER: sessions.BeginSession(number + 1),
    }.get(state.session.phase):
        return gm, closing
    if state.map.stage is SetupStage.VOTE:
        return gm, WriteDream("A way forward")
    if state.map.stage is not SetupStage.PLAY:
        return gm, NextStage(state.map.stage)
    if not seat and NEWCOMER not in state.welcome:
        return gm, LetIn(NEWCOMER)
    if not seat:
        return NEWCOMER, QuickStart()
    if not rolled:
        return NEWCOMER, RollCheck(seat.id, seat.checks)
    for check in open_checks(state):
        if check.character == seat.id:
            at = check.id, check.step
            return (gm, LetStand(*at)) if check.accepted else (NEWCOMER, AcceptCheck(*at))
    return gm, sessions.EndSession(number)


# Once play has begun, the GM has to let a newcomer in.
_SEATING = ["!/chaser table", "!LetIn", "Join", "!AnswerRequest", "QuickStart"]


async def on_screen(player, within=800):
    """The same by commands and buttons, which does change the game. `player` is a random one."""
    if player.running and not player.game.state.gm:
        await player.make("HandOver", within=within)
    player.curiosity.avoided = {"Undo", "EndCampaign", "HandOver", "Depart", "mydata", "pause"}
    if player.running and player.game.state.pause:
        await player.make("Resume", within=within)
    await player.make("BeginSession", within=within)
    if not any(seat.present for seat in player.game.state.players):
        player.curiosity.ways["RollCheck"] = _SEATING
    for kind in ("RollCheck", "CloseSession"):
        await player.make(kind, within=within)
