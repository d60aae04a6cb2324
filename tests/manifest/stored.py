"""All that today's code stores or puts in a button, found by looking through its modules."""

import importlib
import inspect
import pkgutil
import sys
import typing
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property

import msgspec

import cogs
import engine
from cogs.kit import Route
from engine import export
from engine.chance import Draw, Seed
from engine.codec import decode, encode, upgraded
from engine.game import Move, Rules, Standing
from engine.notices import Message, Notices
from engine.store import Kind
from tests.manifest.shapes import shapes_of


@dataclass
class Stored:
    type: object
    version: int = 1
    upgrade: Callable = field(default=lambda data, version: data)
    read: Callable | None = None

    @cached_property
    def shapes(self):
        return shapes_of(msgspec.inspect.type_info(self.type))

    def decode(self, data):
        return self.read(data) if self.read else decode(data, self.type)


@cache
def _things():
    """Each module's name with each of its globals."""
    return [
        (module.name, thing)
        for package in (engine, cogs)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for thing in vars(importlib.import_module(module.name)).values()
    ]


def _package(module):
    return module.split(".")[:2]


def games():
    return {thing.kind: thing for _, thing in _things() if isinstance(thing, Rules)}


def documents():
    return {thing.name: thing for _, thing in _things() if isinstance(thing, Kind)}


def moves_of(rules):
    """A game's kinds of move, by stored name. A class that others build on is none."""
    return {
        thing.__struct_config__.tag: thing
        for _, thing in _things()
        if isinstance(thing, type) and issubclass(thing, Move) and not thing.__subclasses__()
        if _package(thing.__module__) == _package(rules.state.__module__)
        if ".practice." not in thing.__module__  # A practice's own steps reach no log and no id.
    }


def _routes():
    _things()
    module = sys.modules[Route.__module__]
    for name, route in module.ROUTES.items():
        if route._handler is None or not route._handler.__module__.startswith("cogs."):
            continue
        parameters = list(inspect.signature(route._handler).parameters.values())[1:]
        fields = [
            (one.name, reader.type, msgspec.NODEFAULT if one.default is one.empty else None)
            for one, reader in zip(parameters, route._readers, strict=True)
        ]

        def press(data, name=name):
            return module.resolve(f"{name}:{data.decode()[1:-1]}")

        yield name, Stored(msgspec.defstruct("Arguments", fields, array_like=True), read=press)


def _versioned(kind, upgrades, version):
    return Stored(kind, version, lambda data, since: upgraded(data, since, upgrades))


def _export(shape, rules):
    def upgrade(data, since):
        file, table = decode(data), typing.get_args(shape)[0]
        of_table = rules.upgrades if table is rules.state else rules.table_upgrades
        file["table"] = decode(upgraded(encode(file["table"]), since, of_table))
        for one in file["history"]:
            one["event"] = decode(upgraded(encode(one["event"]), since, rules.event_upgrades))
        return encode(file)

    def read(data):
        today = encode(decode(data) | {"game_version": rules.version})
        return list(export.read_game(today, shape, rules).history)

    return Stored(shape, rules.version, upgrade, read)


@cache
def everything():
    found = {"standing": Stored(Standing), "seed": Stored(Seed), "draw": Stored(Draw)}
    found |= {"notices": Stored(Notices), "notice": Stored(Message)}
    found |= {f"route {name}": stored for name, stored in _routes()}
    for name, kind in documents().items():
        found[f"document {name}"] = _versioned(kind.type, kind.upgrades, kind.version)
    for name, rules in games().items():
        found[f"move {name}"] = Stored(typing.Union[*moves_of(rules).values()])
        found[f"state {name}"] = _versioned(rules.state, rules.upgrades, rules.version)
        found[f"event {name}"] = _versioned(rules.events, rules.event_upgrades, rules.version)
        found[f"view {name}"] = _versioned(rules.views, rules.view_upgrades, rules.version)
        for module, thing in _things():
            is_export = typing.get_origin(thing) is export.Export
            if is_export and _package(module) == _package(rules.state.__module__):
                found[f"export {name}"] = _export(thing, rules)
    return dict(sorted(found.items()))
