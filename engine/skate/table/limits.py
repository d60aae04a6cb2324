"""What is off limits. Each player has a list of their own, and can change it at any time."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.game import Context
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal
from engine.skate.model.moves import SetLimits
from engine.skate.model.pack import PackIndex
from engine.skate.model.state import Duel
from engine.skate.model.terms import Persona
from engine.skate.model.topics import typed_topics
from engine.skate.model.update import DuelUpdate
from engine.skate.model.views import Occasion
from engine.words import LINE, Words

MOST_TOPICS = 100


def with_limits(
    persona: Persona, topics: Sequence[str], limits: str, pack: PackIndex, ctx: Context
) -> Persona:
    """A topic that the pack lacks is kept too: the other player and the bot can still heed it."""
    what = Phrase("Your own list of limits")
    named, limits = typed_topics(ctx.words(limits, what, LINE, optional=True), pack.topics)
    topics = [*topics, *(topic for topic in named if topic not in topics)]
    if len(topics) > MOST_TOPICS:
        raise Refusal("At most {most} topics can be off limits.", most=MOST_TOPICS)
    return replace(
        persona,
        topics=tuple(dict.fromkeys(ctx.words(topic, Phrase("A topic")) for topic in topics)),
        limits=Words(limits, ctx.actor) or None,
    )


def set_limits(update: DuelUpdate, move: SetLimits) -> None:
    seat, before = update.seat(), update.state
    if (persona := before.alters[seat].made) is None:
        raise Refusal("Make your Alter first, from the invitation. Its form asks for your limits.")
    persona = with_limits(persona, move.topics, move.limits, before.pack, update.ctx)
    duel = before.changing(seat, made=persona)
    for one in duel.people:
        duel = _replace_barred_prompts(duel, one)
    update.state = duel
    if duel.step and duel.off_limits != before.off_limits:
        update.tell(1 - seat, Occasion.LIMITS_CHANGED)


def _replace_barred_prompts(duel: Duel, seat: int) -> Duel:
    turn, scape = duel.alters[seat].lucidity, duel.scape_of(seat)
    if turn is None or turn.page is not None:
        return duel
    prompts = tuple(duel.pack.prompt_for(scape, card, duel.topics) for card in turn.prompts)
    if prompts == turn.prompts:
        return duel
    return duel.changing(seat, lucidity=replace(turn, prompts=prompts, replaced=True))


MOVES = [rule(SetLimits, set_limits)]
