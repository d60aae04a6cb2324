"""The test, and its exact odds. Both depend only on what the Alter itself knows."""

from fractions import Fraction
from functools import cache
from itertools import product

from msgspec import Struct

from engine.cards.playing import DECK, Card, Suit, is_face, rank, suit
from engine.skate.model.terms import BASE_LIMIT, Action, Critical, Skill, Terms
from engine.skate.model.views import AlterView

WITH_EFFECT = (Action.WAKE_UP, Action.HARM)  # also the two for which face cards are set aside
COPY_MODIFIERS = {Skill.AWAKEN: 1, Skill.SABOTAGE: 2}
_AWAKEN_SUITS = {
    Action.WAKE_UP: tuple(Suit),
    Action.HARM: (),
    Action.PROGRESS: (Suit.HEARTS, Suit.DIAMONDS),
    Action.COPY: (Suit.HEARTS, Suit.CLUBS),
}
_VALUES = {card: min(rank(card), 10) for card in DECK}
ROLLS = tuple(product(range(1, 7), repeat=3))
_NUMBERS = frozenset(card for card in DECK if not is_face(card))


class ActionOdds(Struct, frozen=True):
    success: Fraction
    effect: Fraction  # the mean Wakefulness gained or Harm dealt, failures counted as 0


def terms_of(view: AlterView, action: Action, scry: bool, card: Card, face: bool = False) -> Terms:
    """The test against `card`. `face` says that a face card was set aside before it."""
    skill = Skill.AWAKEN if suit(card) in _AWAKEN_SUITS[action] else Skill.SABOTAGE
    copy = COPY_MODIFIERS[skill] if action is Action.COPY else 0
    trait = view.trait
    bonus = {
        Action.WAKE_UP: trait.wake_up_bonus,
        Action.HARM: trait.harm_bonus,
        Action.PROGRESS: trait.progress_bonus,
        Action.COPY: trait.copy_bonus,
    }[action]
    return Terms(
        wakefulness=view.wakefulness,
        value=_VALUES[card],
        skill=skill,
        rating=view.awaken if skill is Skill.AWAKEN else view.sabotage,
        limit=BASE_LIMIT + len(view.hand) + face,
        scry=view.scry_modifier if scry else 0,
        copy_to_total=0 if view.options.copy_to_cr else copy,
        copy_to_cr=copy if view.options.copy_to_cr else 0,
        trait=bonus + (trait.home_bonus if view.at_home else trait.away_bonus),
    )


def critical_of(dice: tuple[int, ...]) -> Critical | None:
    if dice.count(6) >= 2:
        return Critical.SUCCESS
    return Critical.FAILURE if dice.count(1) >= 2 else None


def effect_of(dice: tuple[int, ...], to_beat: int, limit: int) -> int:
    """The Effect of these dice, which is 0 exactly when they fail. `to_beat` is CR less bonus."""
    level = sum(dice) - to_beat
    match critical_of(dice):
        case Critical.FAILURE:
            return 0
        case Critical.SUCCESS:
            return max(1, min(level, limit + 1))
    return max(0, min(level, limit))


@cache
def tally(to_beat: int, limit: int) -> tuple[int, int]:
    """Over the 216 rolls: how many succeed, and the sum of their Effects."""
    effects = [effect_of(dice, to_beat, limit) for dice in ROLLS]
    return len(effects) - effects.count(0), sum(effects)


def odds(view: AlterView, action: Action, scry: bool = False) -> ActionOdds:
    """A count over all dice and all the cards that the Alter could draw."""
    deck = view.deck or view.discards
    first = (view.next_card,) if view.next_card else deck
    set_aside = len(first) - len(_numbers(first)) if action in WITH_EFFECT else 0
    second = _numbers(deck) or _numbers(view.discards)

    # Each plain card weighs as much as all the ways to follow one face card.
    plain = _numbers(first) if action in WITH_EFFECT else first
    successes = effects = 0
    for cards, face, weight in ((plain, False, len(second)), (second, True, set_aside)):
        if not weight:
            continue
        # Within a suit only the card's value differs, so the terms are worked out once for each.
        aces = {s: terms_of(view, action, scry, Card(f"A{s}"), face) for s in Suit}
        bases = {s.value: (t.cr - t.value - t.bonus, t.limit) for s, t in aces.items()}
        for card in cards:
            base, limit = bases[card[-1]]
            hits, effect = tally(base + _VALUES[card], limit)
            successes += weight * hits
            effects += weight * effect
    if action is Action.HARM:
        effects += successes * view.trait.harm_extra
    whole = len(first) * len(second) * len(ROLLS)
    return ActionOdds(
        Fraction(successes, whole), Fraction(effects * (action in WITH_EFFECT), whole)
    )


def full_deck_odds(skill: int, added_to_cr: int, held: int) -> dict[int, ActionOdds]:
    """Wake Up or Harm, by the value of the card that sets the CR. Each value is as likely."""
    face = Fraction(sum(map(is_face, DECK)), len(DECK))  # the chance of a face card first
    found = {}
    for value in sorted(set(_VALUES.values())):
        to_beat, limit = added_to_cr + value - skill, BASE_LIMIT + held
        (hits, plain), (_, raised) = tally(to_beat, limit), tally(to_beat, limit + 1)
        effect = plain * (1 - face) + raised * face
        found[value] = ActionOdds(Fraction(hits, len(ROLLS)), effect / len(ROLLS))
    return found


def _numbers(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple(filter(_NUMBERS.__contains__, cards))
