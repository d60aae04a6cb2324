"""The one way to show a list or a text that is too long for a screen.

    pager = paged(len(names), page, NAMES, game_id, size=5)
    Screen(lines(*pager.shown(names)), [pager.buttons()])

A pager needs only a count, so a list that is costly to read is fetched by `pager.span` alone.
"""

import re
from collections.abc import Callable, Sequence
from typing import Protocol, Self, TypeVar, TypeVarTuple

from msgspec import Struct
from msgspec.structs import replace

from cogs.kit.text import tr
from cogs.kit.ui.routes import Route, resolve
from cogs.kit.ui.screen import MOST_OPTIONS, Button, Form, Style, Text
from engine.refusal import Refusal

T = TypeVar("T")
Args = TypeVarTuple("Args")

LAST = -1  # as a page's number

# The id of a page without its number, and how many pages there are.
JUMP = Route[str, int]("page")


class Pager(Struct, frozen=True):
    page: int  # from 0
    pages: int
    span: range  # the places in the list of what this page shows
    previous: str | None  # ids
    next: str | None
    jump: str
    part: int = 0  # see `in_parts`
    parts: int = 1

    def shown(self, things: Sequence[T]) -> Sequence[T]:
        return things[self.span.start : self.span.stop]

    def in_parts(
        self, parts: int, part: int, route: Callable[[*Args, int, int], str], *args: *Args
    ) -> Self:
        """For a page that, once read, proves too long for one screen.

        *Previous* and *Next* then go through its parts. `route` takes `args`, a page and a part.
        """
        part = _held(part, parts)
        previous, onward = None, self.next
        if part:
            previous = route(*args, self.page, part - 1)
        elif self.page:
            previous = route(*args, self.page - 1, LAST)
        if part + 1 < parts:
            onward = route(*args, self.page, part + 1)
        return replace(self, previous=previous, next=onward, part=part, parts=parts)

    def titled(self, title: str) -> str:
        """The title, and which part this is if there are several."""
        if self.parts == 1:
            return title
        return f"{title} · " + tr("part {n} of {last}", n=self.part + 1, last=self.parts)

    def buttons(self, *, leads: bool = False) -> list[Button]:
        """One row, which is empty if there is one page. `leads` highlights *Next*."""
        row = []
        if self.previous:
            row.append(Button(tr("Previous"), self.previous))
        if self.pages > 1:
            place = tr("{n} of {last}", n=self.page + 1, last=self.pages)
            can_jump = self.pages > 2  # with two pages, the other is one press away
            row.append(Button(f"{place}…" if can_jump else place, self.jump, disabled=not can_jump))
        if self.next:
            row.append(Button(tr("Next"), self.next, Style.PRIMARY if leads else Style.PLAIN))
        return row


def paged(
    count: int, page: int, route: Callable[[*Args, int], str], *args: *Args, size: int = 1
) -> Pager:
    """A page of `count` things. `route` takes `args` and then a page's number.

    The list may have shrunk since a button was made, so a page that isn't there gives the last.
    """
    pages = max(1, -(-count // size))
    page = _held(page, pages)
    return Pager(
        page,
        pages,
        range(page * size, min((page + 1) * size, count)),
        previous=route(*args, page - 1) if page else None,
        next=route(*args, page + 1) if page + 1 < pages else None,
        jump=JUMP(route(*args, 0).removesuffix("0"), pages),
    )


def _held(number: int, count: int) -> int:
    return number if number in range(count) else count - 1


def in_menus(options: Sequence[T]) -> list[Sequence[T]]:
    """Split options among as many menus as they need. It is for forms, which can't turn pages."""
    return [options[at : at + MOST_OPTIONS] for at in range(0, len(options), MOST_OPTIONS)]


class _Tap(Protocol):
    """What jumping needs of a `Tap`, which is in a layer above."""

    @property
    def fields(self) -> dict[str, str]: ...

    async def form(self, form: Form) -> None: ...


@JUMP.handler
async def jump(tap: _Tap, unnumbered: str, pages: int) -> None:
    """Ask for a number, and then act as that page's own button, which checks who is asking."""
    if "page" not in tap.fields:
        box = Text("page", tr("A number from 1 to {last}", last=pages), limit=7)
        await tap.form(Form(tr("Go to…"), JUMP(unnumbered, pages), [box]))
        return
    typed = re.sub(r"[\s,.]", "", tap.fields["page"])  # thousands may be set apart, as we show them
    if not typed.isdecimal():
        raise Refusal("Type a number from 1 to {last}.", last=pages)
    handler, args = resolve(f"{unnumbered}{max(int(typed[:7]), 1) - 1}")
    await handler(tap, *args)
