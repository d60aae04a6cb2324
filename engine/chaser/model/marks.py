"""What a field can say about itself in `Annotated[...]`, besides msgspec's own `Meta`.

A `Meta` is checked whenever a game is loaded, so tightening one can lock a table out of its
campaign. `Longest` and `Highest` are checked only on a file that is being imported.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import fields

R = TypeVar("R", bound=Struct)


@dataclass(frozen=True)
class Longest:
    characters: int


@dataclass(frozen=True)
class Highest:
    number: int


class Mark(Enum):
    """How a field of a `Campaign` is treated. Each has one of CARRIED, RECORDED and RESET."""

    OPEN = auto()  # everyone may see all of it; without this it is secret
    CARRIED = auto()  # an export has it, and an import goes on with it
    RECORDED = auto()  # an export has it, but an import starts it afresh
    RESET = auto()  # an export leaves it out
    NOT_UNDONE = auto()  # an undo leaves it as it is


OPEN, CARRIED, RECORDED, RESET, NOT_UNDONE = Mark


@cache
def marked(kind: type[Struct], *marks: Mark) -> tuple[str, ...]:
    """The names of the fields that have any of these marks."""
    return tuple(one.name for one in fields(kind) if any(m in get_args(one.type) for m in marks))


def only(record: R, *marks: Mark) -> R:
    """A copy with the fields that have any of these marks. The rest get their defaults."""
    return type(record)(**{name: getattr(record, name) for name in marked(type(record), *marks)})
