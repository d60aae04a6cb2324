"""The buttons, menus and forms of a channel's decks. Each id starts with the game's."""

from cogs.kit import Route

DRAW = Route[int, int, int]("deck.draw")  # step, deck
LAY = Route[int, bool, int]("deck.lay")  # face up, deck
HAND = Route[int, int, int]("deck.hand")  # deck, page
TAKE = Route[int, int, int]("deck.take")  # cards held, deck
DEAL = Route[int, int, int]("deck.deal")  # cards each, deck
PASS = Route[int, int, int, int]("deck.pass")  # to whom, deck, page
BACK = Route[int, bool | None, int, int]("deck.back")  # on top, deck, page
# The step, whether hands are kept, jokers, reversals and the deck.
SHUFFLE = Route[int, int, bool, bool | None, bool | None, int]("deck.shuffle")
DISCARDS = Route[int, int]("deck.discards")  # deck
REMOVE = Route[int, int]("deck.remove")  # deck
