"""`/chaser practice`: one scene to learn by, in a private message that each press redraws.

A practice is a document on its person's shelf, and no game. So it holds no channel and notifies
nobody, a new one replaces the last, and `/mydata` covers it.
"""

from msgspec.structs import replace

from cogs.chaser.checks.check_form import as_filled, check_form
from cogs.chaser.checks.offers import complication_filled, complication_form
from cogs.chaser.checks.rerolls import reroll_filled, reroll_form
from cogs.chaser.checks.rolling import roll_of
from cogs.chaser.common.reading import NOT_A_CHOICE, picked
from cogs.chaser.common.table import Here, chaser
from cogs.chaser.practice.routes import BEGIN, NO_GAME, PRACTICE, PRESS, RESUME, Press
from cogs.chaser.practice.screens import lesson_screen, seats_screen
from cogs.kit import Form, Tap, tapped
from engine.chance import Chance, Seed
from engine.chaser.challenges.editing import EndChallenge
from engine.chaser.characters.votes import CastVote, Veto
from engine.chaser.checks.intent import Intent, with_the_obvious
from engine.chaser.checks.rolling import AcceptCheck, LetStand, UseBoon
from engine.chaser.model.terms import Boon
from engine.chaser.practice import script
from engine.chaser.practice.scene import Practice
from engine.chaser.rules import view
from engine.game import Move
from engine.refusal import Refusal, Stale
from engine.store import Kind

SAVED = Kind("chaser-practice", Practice)


@chaser.command(description="Learn by playing one scene alone, as a player or as the GM")
@tapped
async def practice(tap: Tap) -> None:
    await choose_seat(tap)


@PRACTICE.handler
async def choose_seat(tap: Tap) -> None:
    await tap.show(seats_screen(await _saved(tap)))


@RESUME.handler
async def resume(tap: Tap) -> None:
    saved = await _saved(tap)
    await tap.show(lesson_screen(saved) if saved else seats_screen(None))


@BEGIN.handler
async def begin(tap: Tap, as_gm: bool) -> None:
    new = script.begin(tap.user_id, as_gm, 0, Chance(Seed.new()))
    # Turns count on from the last practice, so that its buttons are stale in this one.
    await tap.store.shelf.change(
        SAVED, tap.user_id, lambda old: new.but(turn=old.turn + 1) if old else new
    )
    await resume(tap)


@PRESS.handler
async def pressed(tap: Tap, turn: int, press: Press) -> None:
    try:
        before = _at_turn(await _saved(tap), turn)
        asked = _asked(tap, before, press)
        if isinstance(asked, Form):
            await tap.form(replace(asked, id=PRESS(turn, press)))
            return
        after = script.play(before, tap.user_id, asked, Chance(Seed.new()))
        # Of two presses at once, only the first still finds its turn there.
        await tap.store.shelf.change(SAVED, tap.user_id, lambda old: _at_turn(old, turn) and after)
    except Stale:
        await resume(tap)
        if tap.filled:  # A refusal hands back what they wrote.
            raise Refusal(script.STEP_IS_OVER) from None
    else:
        await tap.show(lesson_screen(after))


async def _saved(tap: Tap) -> Practice | None:
    return await tap.store.shelf.get(SAVED, tap.user_id)


def _at_turn(saved: Practice | None, turn: int) -> Practice:
    if saved is None or saved.turn != turn:
        raise Stale(script.STEP_IS_OVER)
    return saved


def _asked(tap: Tap, saved: Practice, press: Press) -> Move | Form:
    """The move that a press stands for, or the campaign's own form if that must be filled first."""
    if press.move not in script.offered(saved):
        raise Stale(script.STEP_IS_OVER)
    here = Here(NO_GAME, view(saved.table, tap.user_id), 0)
    check, step = (saved.check.check.id, saved.check.check.step) if saved.check else (0, 0)
    challenge = next(iter(saved.table.challenges), 0)
    vote = saved.vote.vote.id if saved.vote else 0
    match press:
        case Press.ACT:
            one = here.character_of(tap.user_id)
            intent = with_the_obvious(here.table, one, Intent(challenge=challenge))
            if not tap.filled:
                return check_form(here, one, intent, "", "")
            return roll_of(as_filled(tap, here, intent), tap.fields.get("action", ""))
        case Press.TAG | Press.HINDER:
            at = here, check, step, saved.as_gm
            return reroll_filled(tap, *at) if tap.filled else reroll_form(*at)
        case Press.COMPLICATE:
            return complication_filled(tap, check) if tap.filled else complication_form(here, check)
        case Press.BOON:
            if not (boon := picked(Boon, tap.values)):
                raise Refusal(NOT_A_CHOICE)
            return UseBoon(check, step, boon)
        case Press.ACCEPT:
            return AcceptCheck(check, step)
        case Press.STAND:
            return LetStand(check, step)
        case Press.YES | Press.NO:
            return CastVote(vote, press is Press.YES)
        case Press.VETO:
            return Veto(vote)
        case Press.WRAP_UP:
            return EndChallenge(challenge)
        case Press.GO_ON:
            return script.GoOn()
