"""The one way from a button, menu or form back to code: its id names a route and its arguments."""

import inspect
import re
import typing
from collections.abc import Awaitable, Callable
from typing import Any, Generic, TypeVar, TypeVarTuple

import msgspec

from engine.refusal import Refusal

Args = TypeVarTuple("Args")
T = TypeVar("T")  # This stands for `Tap`, which is in a layer above.

LONGEST_ID = 100
STAMP = "#"  # In the id of an open form, this follows the arguments.

ROUTES: dict[str, "Route[*tuple[Any, ...]]"] = {}

_IS_STAMP = re.compile(r"[\w-]*").fullmatch
_SPLIT = msgspec.json.Decoder(list[msgspec.Raw]).decode


class UnknownButton(Refusal):
    """No route takes this id. An earlier release may have made it."""

    def __init__(self) -> None:
        super().__init__("I don't know that button. /games leads back to your games.")


class Route(Generic[*Args]):
    """`TURN = Route[int]("skate.turn")`; `TURN(game_id)` is an id; `@TURN.handler` takes it.

    Ids stay in old messages for good. A route may be removed, and its old buttons then show their
    game's present screen, but an id must never come to mean something else. Anyone can send any
    id, so check who is asking.
    """

    def __init__(self, name: str) -> None:
        if name in ROUTES or ":" in name:
            raise ValueError(f"The route name {name!r} is taken or has a colon")
        self.name = name
        self._handler: Callable[..., Awaitable[None]] | None = None
        self._readers: list[msgspec.json.Decoder[Any]] = []
        self._required = 0
        ROUTES[name] = typing.cast(Any, self)

    def __call__(self, *args: *Args) -> str:
        custom_id = f"{self.name}:{msgspec.json.encode(args).decode()[1:-1]}"
        if len(custom_id) > LONGEST_ID:
            raise ValueError(f"An id for {self.name} has {len(custom_id)} characters")
        return custom_id

    def handler(
        self, function: Callable[[T, *Args], Awaitable[None]]
    ) -> Callable[[T, *Args], Awaitable[None]]:
        """Its annotations say how the arguments are read and checked."""
        parameters = list(inspect.signature(function).parameters.values())[1:]
        hints = typing.get_type_hints(function, include_extras=True)
        self._handler = function
        self._readers = [msgspec.json.Decoder(hints[parameter.name]) for parameter in parameters]
        self._required = sum(parameter.default is parameter.empty for parameter in parameters)
        return function


def split_stamp(custom_id: str) -> tuple[str, str]:
    """The id as its route made it, and the stamp, if it has one."""
    made, marker, stamp = custom_id.rpartition(STAMP)
    return (made, stamp) if marker and _IS_STAMP(stamp) else (custom_id, "")


def resolve(custom_id: str) -> tuple[Callable[..., Awaitable[None]], tuple[Any, ...]]:
    """The handler that an id names, and its arguments."""
    name, _, packed = split_stamp(custom_id)[0].partition(":")
    route = ROUTES.get(name)
    # No id of ours holds a NUL, and PostgreSQL faults on one.
    if route is not None and route._handler is not None and "\\u0000" not in packed:
        try:
            raw = _SPLIT(f"[{packed}]")
            if route._required <= len(raw) <= len(route._readers):
                typed = zip(raw, route._readers, strict=False)
                args = tuple(reader.decode(value) for value, reader in typed)
                return route._handler, args
        except (msgspec.DecodeError, UnicodeError):
            pass
    raise UnknownButton
