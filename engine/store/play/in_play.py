"""The games last written, so that the next press or move need not decode one again."""

from collections import OrderedDict
from collections.abc import Mapping
from operator import attrgetter, itemgetter
from typing import Any

from msgspec import Struct
from sqlalchemy import Row

from engine.game import Post, Rules
from engine.store.records import Game, Listing

KEPT = 1000  # games

_CHANGING = "moves", "version", "standing", "seed", "state", "notices"
_written, _read = itemgetter(*_CHANGING), attrgetter(*_CHANGING)


class Decoded(Struct):
    game: Game[Any]
    posts: Mapping[str, Post]  # `Rules.posts`, by key
    moved_at: float
    mark: int  # of its row
    committed: bool = False


class InPlay:
    def __init__(self) -> None:
        self._kept: OrderedDict[int, Decoded] = OrderedDict()
        self._holders: dict[tuple[str, int], int] = {}  # by kind and channel

    def keep(self, game: Game[Any], columns: Mapping[str, Any], posts: Mapping[str, Post]) -> None:
        """Call it as the game is written, and `confirm` once that is committed."""
        self._drop(game)
        if not game.standing.finished:
            mark = hash(_written(columns))
            self._kept[game.id] = Decoded(game, posts, columns["moved_at"], mark)
            if game.rules.one_per_channel:
                self._holders[game.rules.kind, game.place.channel_id] = game.id
        if len(self._kept) > KEPT:
            self._drop(next(iter(self._kept.values())).game)

    def confirm(self, game: Game[Any]) -> None:
        if (known := self._kept.get(game.id)) and known.game is game:
            known.committed = True

    def latest(self, game_id: int, rules: Rules[Any, Any]) -> Game[Any] | None:
        """It is right only if no other process writes."""
        known = self._kept.get(game_id)
        return known.game if known and known.committed and known.game.rules is rules else None

    def holding(self, kind: str, channel_id: int) -> Listing | None:
        """Likewise, the game whose own channel that is, if a channel has room for only one."""
        known = self._kept.get(self._holders.get((kind, channel_id), 0))
        if known is None or not known.committed:
            return None
        game = known.game
        return Listing(game.id, kind, game.place, game.standing, known.moved_at)

    def of(self, row: Row[Any] | None, rules: Rules[Any, Any]) -> Decoded | None:
        """This is always right, as it must match the row. So it is all that a move trusts."""
        known = self._kept.get(row.id) if row is not None else None
        fits = known and known.game.rules is rules and known.mark == hash(_read(row))
        return known if fits else None

    def forget(self) -> None:
        """For whatever changes a game other than by a move."""
        self._kept.clear()
        self._holders.clear()

    def _drop(self, game: Game[Any]) -> None:
        self._kept.pop(game.id, None)
        self._holders.pop((game.rules.kind, game.place.channel_id), None)
