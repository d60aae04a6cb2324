"""Purchases. Money is counted in cents."""

import unicodedata

from engine.chaser.model.character import Character
from engine.chaser.model.events import Loss, Purchased
from engine.chaser.model.session_flow import be_in_session
from engine.chaser.model.terms import DEAREST
from engine.chaser.model.update import CampaignUpdate
from engine.game import Move
from engine.language import Phrase, Sense, number
from engine.moves import rule
from engine.refusal import Refusal, Stale

# What each Wealth can spend in a session. Wealth 10 has no limit.
MEANS = {
    1: 1_41,
    2: 50_00,
    3: 15_000_00,
    4: 40_000_00,
    5: 200_000_00,
    6: 999_999_00,
    7: 5_000_000_00,
    8: 20_000_000_00,
    9: 200_000_000_00,
}


class Purchase(Move, frozen=True):
    character: int
    purchases: int  # how many it has made so far
    cents: int
    what: str = ""
    currency: str = ""  # a sign, which changes only how sums are shown


def money(cents: int, currency: str = "") -> str:
    amount = number(cents / 100, 2 if cents % 100 else 0)
    sign = currency if is_currency(currency) else "$"
    return str(Sense("a sum of money", "{sign}{amount}", sign=sign, amount=amount))


def is_currency(sign: str) -> bool:
    return sign == "R$" or (len(sign) == 1 and unicodedata.category(sign) == "Sc")


def refuse_unless_buyer(character: Character) -> None:
    if character.ally or not character.ready:
        raise Refusal("Only a player's finished character has Wealth.")


def purchase(update: CampaignUpdate, move: Purchase) -> None:
    old = update.own(
        move.character, Phrase("Only {name}'s player or the GM can spend their Wealth."), or_gm=True
    )
    refuse_unless_buyer(old)
    if move.purchases != old.purchases:
        raise Stale("That purchase has already been made.")
    sign = move.currency if is_currency(move.currency) else old.currency
    if not 0 < move.cents <= DEAREST:
        least, most = money(1, sign), money(DEAREST, sign)
        raise Refusal("A price is from {least} to {most}.", least=least, most=most)
    what = update.ctx.words(move.what, Phrase("What is bought"), optional=True)
    means = MEANS.get(old.wealth_now)
    if means and move.cents > means:
        raise Refusal(
            "{price} is more than {name} has. Wealth {wealth} can spend {means}.",
            price=money(move.cents, sign),
            name=old.called,
            wealth=old.wealth_now,
            means=money(means, sign),
        )
    be_in_session(update)
    new = old.but(purchases=old.purchases + 1, played=True, currency=sign)
    if move.cents == means:
        loss, new = Loss.FOR_GOOD, new.but(wealth=old.wealth - (old.wealth_now > 1))
    elif means and 2 * move.cents >= means:
        loss, new = Loss.SESSION, new.but(stretched=min(old.wealth - 1, old.stretched + 1))
    else:
        loss, new = Loss.NONE, new.but(tally=min(DEAREST, old.tally + move.cents))
    update.put(new)
    levels = old.wealth_now, new.wealth_now
    update.announce(Purchased(old.stored_name, what, move.cents, loss, *levels, new.tally, sign))


MOVES = [
    rule(Purchase, purchase, Phrase("a purchase")),
]
