"""What each move does to a channel's decks. Anyone may make any, and the channel is told."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.cards import model as m
from engine.cards.model import USUAL, Announcement, Deck, Decks, DeckView, Sort
from engine.cards.names import listed
from engine.cards.playing import DECK, Card
from engine.cards.tarot import turned, upright
from engine.cards.upgrades import UPGRADES
from engine.game import Context, Event, News, Outcome, Rules, Standing
from engine.language import Phrase, Plural
from engine.moves import Moves, rule
from engine.refusal import Refusal, Stale
from engine.update import Update
from engine.words import NOBODY, Words

GONE = Phrase("That deck is no longer in this channel. /deck status lists those that are.")
EMPTY_HAND = Phrase("Your hand is empty. To fill it, use /draw with private set to True.")


class OthersHoldCards(Refusal):
    """Ask the actor, and play the shuffle again with `agreed_at`."""


class DeckUpdate(Update[Deck, Event]):
    """One move on one of a channel's decks."""

    def hold(self, holder: int, hand: tuple[Card, ...]) -> None:
        hands = {**self.state.hands, holder: hand}
        self.set(hands={who: held for who, held in hands.items() if held})

    def give(self, holder: int, cards: tuple[Card, ...]) -> None:
        self.hold(holder, self.state.hand(holder) + cards)
        self.log(m.Took(holder, cards, self.state.number))

    def take(self, count: int) -> tuple[Card, ...]:
        cards = _top(self.state, count)
        self.set(pile=self.state.pile[count:])
        if not self.state.pile:
            self.withdraw_offer()
        return cards

    def shuffle(self, cards: Sequence[Card]) -> None:
        pile = self.ctx.chance.shuffle("deck", [upright(card) for card in cards])
        if self.state.reversals:
            ways = self.ctx.chance.roll("reversals", len(pile), 2, by=0)
            pile = tuple(turned(c) if way == 2 else c for c, way in zip(pile, ways, strict=True))
        self.set(pile=pile)

    def withdraw_offer(self) -> None:
        if offer := self.state.offer:
            self.post(self._key(offer.step), replace(offer, over=True))
            self.set(offer=None)

    def announce(self, view: Announcement, *, secret: bool = False, to: Sequence[int] = ()) -> None:
        """Tell the channel. If the command named `secret` cards, the post is not its reply, since
        Discord shows a command's options with its public reply."""
        self.withdraw_offer()
        self.set(step=self.state.step + 1)
        key = self._key(self.state.step)
        self.post(key, view)
        self.answer = None if secret else key
        self.news += (News(who, view, urgent=True, told_by=key) for who in to)

    def _key(self, step: int) -> str:
        return f"step/{step}" if self.state.number == USUAL else f"deck/{self.state.number}/{step}"


def begin(ctx: Context) -> Outcome[Decks]:
    return Outcome(Decks((Deck(ctx.chance.shuffle("deck", DECK)),)))


def play(state: Decks, move: m.AnyMove, ctx: Context) -> Outcome[Decks]:
    if isinstance(move, m.TakeHandBack | m.PutAway) and ctx.actor != NOBODY:
        raise Refusal("Only a moderator can do that, in /server.")
    if isinstance(move, m.ReturnHand | m.TakeHandBack):
        holder = move.holder if isinstance(move, m.TakeHandBack) else ctx.actor
        rest = tuple(_without_hand(deck, holder, ctx) for deck in state.decks)
        return Outcome(replace(state, decks=rest))
    if isinstance(move, m.PutAway):
        return _put_away(state, ctx)
    decks = {deck.number: deck for deck in state.decks}
    if isinstance(move, m.AddDeck):
        update = _add(state, move, ctx)
        state = replace(state, added=update.state.number)
    elif move.deck in decks:
        update = DeckUpdate(decks[move.deck], ctx)
        # After a restore, people may already have seen the cards that come next.
        if ctx.chance.needs_reshuffle("deck", str(move.deck)):
            update.shuffle(update.state.pile)
        _MOVES.apply(update, move)
    else:
        raise Refusal(GONE)
    decks[update.state.number] = update.state
    if isinstance(move, m.RemoveDeck):
        del decks[move.deck]
    state = replace(state, decks=tuple(decks.values()))
    return Outcome(state, update.events, update.posts, update.answer, update.news)


def _add(state: Decks, move: m.AddDeck, ctx: Context) -> DeckUpdate:
    deck = Deck(number=state.added + 1, sort=move.sort, faces=move.faces, source=move.source)
    if move.name is not None:
        name = ctx.words(move.name, Phrase("A deck's name"))
        deck = replace(deck, name=Words(name, move.author or ctx.actor))
    title = deck.legend().title
    if any(other.legend().answers_to(title) for other in state.decks):
        raise Refusal("This channel already has a deck called {name}. Name it anew.", name=title)
    if len(state.decks) > m.MOST_DECKS:
        raise Refusal(
            "A channel can have at most {limit} named decks. /deck remove takes one away.",
            limit=m.MOST_DECKS,
        )
    update = DeckUpdate(deck, ctx)
    _set_options(update, None, move.reversals)
    ctx.chance.needs_reshuffle("deck", str(deck.number))  # Nobody has seen this new order.
    update.shuffle(update.state.whole())
    if not move.quietly:
        update.announce(m.Added(ctx.actor, len(update.state.pile), move.reversals, deck.legend()))
    return update


def _remove(update: DeckUpdate, move: m.RemoveDeck) -> None:
    if move.deck == USUAL:
        raise Refusal("The usual deck stays. /deck shuffle starts it afresh.")
    update.announce(m.Removed(update.ctx.actor, update.state.legend()))


def _draw(update: DeckUpdate, move: m.DrawCards) -> None:
    if move.step not in (None, update.state.step):
        raise Stale("That card has been drawn already, or the deck has moved on. Use /draw.")
    actor = update.ctx.actor
    if move.holding not in (None, len(update.state.hand(actor))):
        raise Stale("Your hand has changed since that button was made, so I drew nothing.")
    cards = update.take(move.count)
    if move.private:
        update.give(actor, cards)
        return
    deck = update.state
    drawn = m.Drawn(actor, cards, len(deck.pile), deck.step + 1, deck.legend(cards))
    update.announce(drawn)
    update.set(face_up=deck.face_up + cards, offer=drawn if deck.pile else None)


def _deal(update: DeckUpdate, move: m.DealCards) -> None:
    to = tuple(dict.fromkeys(move.to))
    if not 1 <= len(to) <= m.MOST_DEALT_TO:
        raise Refusal("Choose from 1 to {limit} people.", limit=m.MOST_DEALT_TO)
    cards = update.take(move.count * len(to))
    for place, holder in enumerate(to):
        update.give(holder, cards[place :: len(to)])
    deck = update.state
    update.announce(m.Dealt(update.ctx.actor, move.count, to, len(deck.pile), deck.legend()), to=to)


def _peek(update: DeckUpdate, move: m.Peek) -> None:
    actor, deck = update.ctx.actor, update.state
    update.log(m.Saw(actor, _top(deck, move.count), deck.number))
    update.announce(m.Peeked(actor, move.count, deck.legend()), secret=True)


def _lay(update: DeckUpdate, move: m.LayCards) -> None:
    cards = _from_hand(update, move.cards)
    actor, deck = update.ctx.actor, update.state
    if move.face_up:
        update.set(face_up=deck.face_up + cards)
    else:
        update.set(face_down=deck.face_down + cards)
    shown = cards if move.face_up else ()
    laid = m.Laid(actor, len(cards), shown, len(deck.hand(actor)), deck.legend(shown))
    update.announce(laid, secret=not move.face_up)


def _pass(update: DeckUpdate, move: m.PassCards) -> None:
    if move.to == update.ctx.actor:
        raise Refusal("You hold those cards already. Choose somebody else.")
    cards = _from_hand(update, move.cards)
    update.give(move.to, cards)
    passed = m.Passed(update.ctx.actor, len(cards), move.to, update.state.legend())
    update.announce(passed, secret=True, to=[move.to])


def _put_back(update: DeckUpdate, move: m.PutBack) -> None:
    actor, deck, cards = update.ctx.actor, update.state, tuple(dict.fromkeys(move.cards))
    if not cards or not set(cards) <= {*deck.hand(actor), *deck.face_up}:
        raise Refusal("Only cards that are in your hand or face up can be put back.")
    update.hold(actor, _without(deck.hand(actor), cards))
    pile = cards + deck.pile if move.on_top else deck.pile + cards
    update.set(pile=pile, face_up=_without(deck.face_up, cards))
    shown = tuple(card for card in cards if card in deck.face_up)
    went = m.WentBack(actor, len(cards), shown, move.on_top, len(pile), deck.legend(shown))
    update.announce(went, secret=shown != cards)


def _shuffle(update: DeckUpdate, move: m.ShuffleDeck) -> None:
    actor, before = update.ctx.actor, update.state
    if move.agreed_at not in (None, before.step):
        raise Stale("The deck has moved on since I asked. Use /deck shuffle again.")
    _set_options(update, move.jokers, move.reversals)
    if move.keep_hands and before.jokers and not update.state.jokers:
        # Refuse even if nobody holds one, or the answer would give a hand away.
        raise Refusal("A joker may be in a hand. To take the jokers out, shuffle hands in too.")
    if not move.keep_hands:
        if before.hands.keys() - {actor} and move.agreed_at is None:
            raise OthersHoldCards("That would empty other people's hands.")
        update.set(hands={}, faces=move.faces or before.faces)
    held = {upright(card) for hand in update.state.hands.values() for card in hand}
    update.set(face_up=(), face_down=())
    update.shuffle([card for card in update.state.whole() if card not in held])
    returned = sum(map(len, before.hands.values())) - len(held)
    update.announce(_shuffled(update, returned=returned))


def _shuffle_discards(update: DeckUpdate, move: m.ShuffleDiscards) -> None:
    deck = update.state
    if not deck.face_down:
        raise Refusal(
            "Nothing has been discarded. To shuffle in the face-up cards, and leave people "
            "their hands, use /deck shuffle with keep_hands."
        )
    update.shuffle(deck.pile + deck.face_down)
    update.set(face_down=())
    update.announce(_shuffled(update, discards=len(deck.face_down)))


def _shuffled(update: DeckUpdate, *, returned: int = 0, discards: int = 0) -> m.Shuffled:
    actor, deck = update.ctx.actor, update.state
    left, held = len(deck.pile), sum(map(len, deck.hands.values()))
    return m.Shuffled(
        actor, left, deck.jokers, held, returned, deck.legend(), deck.reversals, discards
    )


def _set_options(update: DeckUpdate, jokers: bool | None, reversals: bool | None) -> None:
    if jokers and update.state.sort is not Sort.PLAYING:
        raise Refusal("Only a deck of playing cards has jokers.")
    if reversals and update.state.sort is Sort.PLAYING:
        raise Refusal("Playing cards are the same either way up, so they have no reversals.")
    options = {"jokers": jokers, "reversals": reversals}
    update.set(**{name: on for name, on in options.items() if on is not None})


def _put_away(state: Decks, ctx: Context) -> Outcome[Decks]:
    updates = [DeckUpdate(deck, ctx) for deck in state.decks]
    for update in updates:
        update.withdraw_offer()
    posts = [post for update in updates for post in update.posts]
    return Outcome(Decks((Deck(DECK),), state.added, is_put_away=True), posts=posts)


def _without_hand(deck: Deck, holder: int, ctx: Context) -> Deck:
    update = DeckUpdate(deck, ctx)
    if hand := deck.hand(holder):
        update.hold(holder, ())
        update.shuffle(deck.pile + hand)
    return update.state


def _top(deck: Deck, count: int) -> tuple[Card, ...]:
    if not deck.pile:
        raise Refusal("The deck is empty. Use /deck shuffle to put the cards back.")
    if not 1 <= count <= len(deck.pile):
        raise Refusal(
            Plural(
                "The deck has {n} card left, and that would take {count}. "
                "Take fewer, or use /deck shuffle to put the cards back.",
                "The deck has {n} cards left, and that would take {count}. "
                "Take fewer, or use /deck shuffle to put the cards back.",
                len(deck.pile),
                count=count,
            )
        )
    return deck.pile[:count]


def _from_hand(update: DeckUpdate, named: tuple[Card, ...]) -> tuple[Card, ...]:
    hand, cards = update.state.hand(update.ctx.actor), tuple(dict.fromkeys(named))
    if not hand:
        raise Refusal(EMPTY_HAND)
    if not cards or not set(cards) <= set(hand):
        held = listed(hand, update.state.legend(hand))
        raise Refusal("Choose cards that are in your hand: {cards}.", cards=held)
    update.hold(update.ctx.actor, _without(hand, cards))
    return cards


def _without(cards: tuple[Card, ...], gone: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple(card for card in cards if card not in gone)


_MOVES = Moves(
    [
        rule(m.DrawCards, _draw),
        rule(m.DealCards, _deal),
        rule(m.Peek, _peek),
        rule(m.LayCards, _lay),
        rule(m.PassCards, _pass),
        rule(m.PutBack, _put_back),
        rule(m.ShuffleDeck, _shuffle),
        rule(m.ShuffleDiscards, _shuffle_discards),
        rule(m.RemoveDeck, _remove),
    ]
)


def view(state: Decks, viewer: int) -> DeckView:
    usual, *others = (
        DeckView(
            left=len(deck.pile),
            jokers=deck.jokers,
            face_up=deck.face_up,
            face_down=len(deck.face_down),
            held={who: len(hand) for who, hand in deck.hands.items()},
            hand=deck.hand(viewer),
            size=len(deck.whole()),
            step=deck.step,
            deck=deck.legend(deck.face_up + deck.hand(viewer)),
            reversals=deck.reversals,
            source=deck.source,
        )
        for deck in state.decks
    )
    return replace(usual, others=tuple(others))


RULES: Rules[Decks, m.AnyMove] = Rules(
    kind="deck",
    name=Phrase("Decks"),
    state=Decks,
    events=m.Took | m.Saw,
    views=Announcement,
    play=play,
    standing=lambda state: Standing(finished=state.is_put_away),
    view=view,
    may_read=lambda state, viewer, event: event.by == viewer,
    leave=m.ReturnHand(),
    end=m.PutAway(),
    remove=m.TakeHandBack,
    one_per_channel=True,
    upgrades=UPGRADES,
)
