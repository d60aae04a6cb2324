"""The bot's Alter in a practice duel. It makes the same moves as a person, from its own view."""

from msgspec.structs import replace

from engine.chance import Chance
from engine.skate.model.events import DuelEvent, Epilogue
from engine.skate.model.moves import PayToLook, TakeAction, legal_moves
from engine.skate.model.state import Duel
from engine.skate.model.terms import SKILL_POINTS, Level, Page, Persona
from engine.skate.model.views import alter_view
from engine.skate.practice import entries, strategy
from engine.skate.turns import lucidity
from engine.words import Words

SEAT = 1


def persona(level: Level) -> Persona:
    awaken = strategy.AWAKEN[level]
    return Persona(Words("Echo"), Words(""), awaken, SKILL_POINTS - awaken)


def take_turn(duel: Duel, chance: Chance, events: list[DuelEvent]) -> Duel:
    level = duel.options.practice
    assert level is not None
    action, scry = strategy.choose(alter_view(duel, SEAT), level)
    duel = lucidity.draw(duel, SEAT, TakeAction(duel.step, action, scry), chance, events)
    view = alter_view(duel, SEAT)
    if PayToLook(duel.step) in legal_moves(view) and strategy.pays_to_look(view, level):
        duel = lucidity.pay_to_look(duel, SEAT)
    # What the player established is secret, so only the writing is given it, after the choices.
    voice = _voice(duel)
    written = entries.write(view, voice, duel.alters[1 - SEAT].established)
    turn = replace(lucidity.drawn(duel, SEAT), prompts=written.prompts)
    duel = duel.changing(SEAT, lucidity=turn, said=tuple(voice.said))
    return lucidity.seal(duel, SEAT, Page(written.entry or None, written.response or None))


def write_epilogue(duel: Duel, events: list[DuelEvent]) -> Duel:
    assert duel.ending is not None
    voice = _voice(duel)
    text = entries.epilogue(duel.ending.closing(SEAT), voice)
    events.append(Epilogue(SEAT, duel.alters[SEAT].persona.name, Words(text)))
    return duel.changing(SEAT, has_epilogue=True, said=tuple(voice.said))


def _voice(duel: Duel) -> entries.Voice:
    alter = duel.alters[SEAT]
    return entries.Voice(alter.said, alter.said_before, duel.seed_hash)
