"""Each begins with the id of the channel's game, and has the number of a deck.

That number comes last, or where there is a menu of cards, just before the menu's page.
"""

from cogs.kit import Route

DRAW = Route[int, int, int]("deck.draw")
LAY = Route[int, bool, int]("deck.lay")
HAND = Route[int, int, int]("deck.hand")
TAKE = Route[int, int, int]("deck.take")
DEAL = Route[int, int, int]("deck.deal")
PASS = Route[int, int, int, int]("deck.pass")
BACK = Route[int, bool | None, int, int]("deck.back")
SHUFFLE = Route[int, int, bool, bool | None, bool | None, int]("deck.shuffle")
DISCARDS = Route[int, int]("deck.discards")
REMOVE = Route[int, int]("deck.remove")
