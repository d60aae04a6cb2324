"""One Alter's own part of a turn: the draw and the test, the paid look, and the prompts."""

from hashlib import sha256

from msgspec.structs import replace

from engine.cards.playing import Card, Suit, is_face, suit
from engine.chance import Chance
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.model.events import STREAMS, DuelEvent
from engine.skate.model.moves import PayToLook, SwapPrompt, TakeAction
from engine.skate.model.piles import Dealer
from engine.skate.model.state import Duel, Lucidity
from engine.skate.model.terms import Action, ActionResult, Critical, Look, Page
from engine.skate.model.update import DuelUpdate
from engine.skate.model.views import AlterView, alter_view
from engine.skate.turns.odds import WITH_EFFECT, critical_of, effect_of, terms_of
from engine.skate.turns.teaching import teach


def draw(duel: Duel, seat: int, move: TakeAction, chance: Chance, events: list[DuelEvent]) -> Duel:
    alter, view = duel.alters[seat], alter_view(duel, seat)
    _check(view, move.action)
    dealer = Dealer(alter.piles, STREAMS[seat], chance, events)
    if chance.needs_reshuffle(STREAMS[seat]):
        # After a restore, the players may have seen this order. A card that was Scried stays next.
        dealer.reshuffle(keep_top=dealer.top_known or bool(duel.alters[1 - seat].news.their_card))
    cards = [dealer.draw()]
    if move.action in WITH_EFFECT and is_face(cards[0]):
        cards.append(dealer.draw_number())

    terms = terms_of(view, move.action, move.scry, cards[-1], face=len(cards) > 1)
    dice = chance.roll(STREAMS[seat], 3, 6, by=alter.player)
    roll = chance.draws[-1].counter
    effect = effect_of(dice, terms.cr - terms.bonus, terms.limit)
    success = effect > 0
    if move.action not in WITH_EFFECT:
        effect = 0
    elif move.action is Action.HARM and success:
        effect += view.trait.harm_extra
    critical = critical_of(dice)
    result = ActionResult(
        move.action, move.scry, tuple(cards), dice, terms, success, critical, effect
    )

    _place_cards(dealer, result, view.trait.hand_limit)
    if move.scry:
        # Always have a next card ready, so the other Alter's Copy never has to shuffle this deck.
        dealer.restock()
        dealer.top_known |= success

    prompts = tuple(duel.pack.prompt_for(view.scape, card, duel.topics) for card in cards)
    lucidity = Lucidity(
        result,
        roll,
        prompts,
        look=Look.OFFERED if move.scry and not success and critical is None else None,
        lost=tuple(card for card in view.hand if card not in dealer.hand),
        gained=tuple(card for card in dealer.hand if card not in view.hand),
    )
    return duel.changing(
        seat,
        piles=dealer.piles(),
        wakefulness=max(0, alter.wakefulness + _wakefulness_change(result, view.trait.harm_cost)),
        scries=alter.scries + move.scry,
        lucidity=lucidity,
    )


def _check(view: AlterView, action: Action) -> None:
    if view.lucidity is not None:
        raise Stale("You have already drawn this turn.")
    if action in view.actions:
        return
    if action is Action.HARM:
        raise Refusal(
            "Harm costs {cost} Wakefulness, and you have {wakefulness}.",
            cost=view.trait.harm_cost,
            wakefulness=view.wakefulness,
        )
    if action is Action.COPY:
        raise Refusal("You can Copy only while you are away.")
    raise Refusal("You can Progress the Dream only at home.")


def _place_cards(dealer: Dealer, result: ActionResult, hand_limit: int) -> None:
    *face, card = result.cards
    if result.success:
        dealer.removed += tuple(face)
    else:
        dealer.discards += tuple(face)

    if result.action is Action.PROGRESS and result.success:
        dealer.keep(card, hand_limit)
        if result.critical:
            dealer.gain(hand_limit)
        return
    dealer.discards += (card,)
    if result.action is Action.PROGRESS and suit(card) is Suit.HEARTS:
        dealer.lose(1)


def _wakefulness_change(result: ActionResult, harm_cost: int) -> int:
    change = -1 if result.scried and result.critical is Critical.FAILURE else 0
    match result.action:
        case Action.WAKE_UP:
            change += result.effect
        case Action.HARM:
            change -= harm_cost
        case Action.PROGRESS:
            change -= suit(result.cards[-1]) is (Suit.SPADES if result.success else Suit.CLUBS)
    return change


def pay_to_look(duel: Duel, seat: int) -> Duel:
    alter, lucidity = duel.alters[seat], drawn(duel, seat)
    if lucidity.look is not Look.OFFERED:
        raise Stale("There is no look to pay for now.")
    return duel.changing(
        seat,
        piles=replace(alter.piles, top_known=True),
        wakefulness=max(0, alter.wakefulness - alter.persona.trait.look_cost),
        lucidity=replace(lucidity, look=Look.PAID),
    )


def _swap_prompt(update: DuelUpdate, move: SwapPrompt) -> None:
    """Swap for another of its suit. An answered prompt returns only if no other is left."""
    duel, seat, chance = update.state, update.seat_in_front(move.step), update.ctx.chance
    lucidity = drawn(duel, seat)
    if lucidity.page is not None:
        raise Stale("You have sealed this turn, so its prompt stays.")
    if (move.place, move.prompt) not in enumerate(lucidity.prompts):
        raise Stale("That prompt has already been swapped.")

    scape, swapped = duel.scape_of(seat), (*lucidity.swapped, move.prompt)

    def order(card: Card) -> tuple[bool, bool, bool, bytes]:
        # Shuffle in secret. In a known order, a skipped prompt would show what the other drew.
        shuffled = sha256(f"swap/{chance.seed.secret}/{duel.step}/{seat}/{card}".encode()).digest()
        return card in lucidity.prompts, (scape, card) in duel.answered, card in swapped, shuffled

    new = min(duel.pack.allowed(scape, move.prompt, duel.topics), key=order)
    if new in swapped:  # all that are left have been seen, so go round again
        swapped = (move.prompt,)
    prompts = tuple(new if n == move.place else old for n, old in enumerate(lucidity.prompts))
    update.state = duel.changing(seat, lucidity=replace(lucidity, prompts=prompts, swapped=swapped))


def seal(duel: Duel, seat: int, page: Page) -> Duel:
    """Sealing passes up a look that is still on offer."""
    lucidity = drawn(duel, seat)
    look = Look.PAID if lucidity.look is Look.PAID else None
    return duel.changing(seat, lucidity=replace(lucidity, page=page, look=look))


def drawn(duel: Duel, seat: int) -> Lucidity:
    lucidity = duel.alters[seat].lucidity
    if lucidity is None:
        raise Refusal("Choose an action and draw first.")
    return lucidity


def _play_draw(update: DuelUpdate, move: TakeAction) -> None:
    seat = update.seat_in_front(move.step)
    duel = draw(update.state, seat, move, update.ctx.chance, update.events)
    turn = replace(drawn(duel, seat), drawn_at=update.ctx.now)
    update.state = teach(duel.changing(seat, lucidity=turn))


def _play_look(update: DuelUpdate, move: PayToLook) -> None:
    update.state = pay_to_look(update.state, update.seat_in_front(move.step))


MOVES = [
    rule(TakeAction, _play_draw, while_paused=False),
    rule(PayToLook, _play_look, while_paused=False),
    rule(SwapPrompt, _swap_prompt),  # a prompt may be the reason for a pause
]
