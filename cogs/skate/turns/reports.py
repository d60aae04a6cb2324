"""What came of a test, and what an Alter is told on Arrival."""

from collections.abc import Iterator

from cogs.kit.text import tr, tr_n
from cogs.skate.common.phrases import ACTIONS, cards
from engine.cards.playing import Suit, label, suit
from engine.skate.model.events import Played
from engine.skate.model.state import Lucidity
from engine.skate.model.terms import Action, Copied, Critical, Disclosures
from engine.skate.model.views import AlterView


def consequences(view: AlterView, turn: Lucidity, other: str) -> Iterator[str]:
    """All that came of this turn's test besides its verdict."""
    result = turn.result
    kind, left = suit(result.cards[-1]), result.terms.wakefulness
    match result.action, result.success:
        case Action.HARM, hit:
            if hit:
                yield tr_n(
                    "{other} loses up to {n} card.",
                    "{other} loses up to {n} cards.",
                    result.effect,
                    other=other,
                )
            if cost := view.trait.harm_cost:
                left -= cost
                yield tr("You pay {n} Wakefulness.", n=cost)
        case Action.COPY, True:
            yield tr("Next turn shows what it brings you.")
        case Action.COPY, False if view.wakefulness:
            yield tr("It costs 1 Wakefulness next turn.")
        case Action.PROGRESS, True:
            if turn.gained:
                yield tr("You keep {cards}.", cards=cards(turn.gained))
            else:
                yield tr("Your hand is full, so you keep no card.")
            if result.gives_card:
                yield tr("A Diamond gives {other} a card too.", other=other)
            if kind is Suit.SPADES and left:
                yield tr("A Spade costs you 1 Wakefulness.")
        case Action.PROGRESS, False if turn.lost:
            yield tr("A Heart costs you a card: {card}.", card=cards(turn.lost))
        case Action.PROGRESS, False if kind is Suit.CLUBS and left:
            left -= 1
            yield tr("A Club costs you 1 Wakefulness.")
    if result.scried and result.critical is Critical.FAILURE:
        if left:
            yield tr("Your Scry shows nothing, and costs 1 Wakefulness.")
        else:
            yield tr("Your Scry shows nothing.")


def news(told: Disclosures, other: str, wakefulness: int) -> Iterator[str]:
    """What the reader is told on Arrival. `wakefulness` is theirs after all of it."""
    if told.restarted:
        yield tr("**You surfaced level, so nobody woke.** It all starts again, but the journals.")
    if told.copied:
        yield copy_outcome(told.copied, wakefulness)
        yield _what_was_copied(told.copied, other)
    if told.their_card:
        card = label(told.their_card)
        yield tr("{other} Scried. Their next card: **{card}**", other=other, card=card)
    if told.used_copy and not told.copied:
        yield tr("{other} used Copy.", other=other)
    if told.harm == 0:
        yield tr("{other} tried to Harm you, and missed.", other=other)
    elif told.harm:
        yield "**" + tr("{other} dealt you {n} Harm.", other=other, n=told.harm) + "**"
        yield (
            tr("You lose {cards}.", cards=cards(told.lost))
            if told.lost
            else tr("You lose no card.")
        )
    if told.gift:
        yield tr("{other}'s Progress deals you {card}.", other=other, card=label(told.gift))
    yield from _given_away(told, other)


def _given_away(told: Disclosures, other: str) -> Iterator[str]:
    if told.action:
        action = ACTIONS[told.action]
        yield tr("{other}'s Trait tells: they chose {action}.", other=other, action=action)
    if told.scried:
        yield tr("{other}'s Trait tells: they Scried.", other=other)
    elif told.scried is False:
        yield tr("{other}'s Trait tells: they didn't Scry.", other=other)
    if told.held is not None:
        yield tr_n(
            "{other}'s Trait tells: they hold {n} card.",
            "{other}'s Trait tells: they hold {n} cards.",
            told.held,
            other=other,
        )
    if told.wakefulness is not None:
        yield tr("{other}'s Trait tells: Wakefulness {n}.", other=other, n=told.wakefulness)


def foresight(played: Played) -> Iterator[str]:
    if played.paid_to_look:
        yield tr("Paid to look.")
    if played.saw:
        yield tr("Saw {card} coming.", card=label(played.saw))


def copy_outcome(copied: Copied, wakefulness: int) -> str:
    """Wakefulness stops at 0, so a loss that reaches 0 is told without its size."""
    change, harm = copied.wakefulness, copied.harm
    if change > 0:
        return tr("Copy gains {n} Wakefulness.", n=change)
    if harm and wakefulness:
        return tr("Copy deals {harm} Harm, for {n} Wakefulness.", harm=harm, n=-change)
    if harm:
        return tr("Copy deals {harm} Harm, and leaves no Wakefulness.", harm=harm)
    if wakefulness:
        return tr("Copy costs {n} Wakefulness.", n=-change)
    return tr("Copy gains nothing, and leaves no Wakefulness.")


def _what_was_copied(copied: Copied, other: str) -> str:
    if not copied.success:
        return tr("{other} failed at {action}.", other=other, action=ACTIONS[copied.action])
    if copied.action is Action.WAKE_UP:
        return tr("{other} gained {n} with Wake Up.", other=other, n=copied.effect)
    if copied.action is Action.HARM:
        return tr("{other} hit with Harm for {n}.", other=other, n=copied.effect)
    return tr("{other} used Copy too.", other=other)
