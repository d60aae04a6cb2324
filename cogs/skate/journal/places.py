"""Where a DM could belong, and the question that asks its author."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cogs import prose
from cogs.kit import Bot, Button, Screen
from cogs.kit.delivery.clock import now
from cogs.kit.text import clip, lines, safe, tr, tr_n
from cogs.kit.ui.pager import paged
from cogs.skate.choosing import DUELS_A_PAGE
from cogs.skate.common import routes
from cogs.skate.common.duels import duels_of
from cogs.skate.common.phrases import small
from engine.notices import DAY
from engine.skate.model.state import Duel, Lucidity
from engine.skate.rules import SKATE
from engine.store import Game, Listing

EPILOGUE_WITHIN = 3 * DAY  # of a duel's end; after that, a DM is taken to be about something else
QUOTED = 900  # characters, shared among the DMs that a question is about
MOST_NOTES = 3


class Desk(NamedTuple):
    """A seat at which this person could be writing: one of their Alters, in one duel."""

    game: Game[Duel]
    seat: int

    @property
    def turn(self) -> Lucidity | None:
        return self.game.state.alters[self.seat].lucidity

    @property
    def is_writing(self) -> bool:
        return self.turn is not None and self.turn.page is None and not self.game.state.halt

    @property
    def is_to_draw(self) -> bool:
        return self.game.state.running and self.turn is None

    @property
    def named(self) -> int | None:
        return self.game.state.named(self.seat)

    @property
    def names(self) -> list[str]:
        alters = self.game.state.alters
        name, other = (clip(alters[seat].persona.name, 20) for seat in (self.seat, 1 - self.seat))
        if self.game.state.one_account:  # Both its desks have the same two names.
            return [tr("{name} to {other}", name=name, other=other)]
        return [name, other]

    @property
    def is_handed_over(self) -> bool:
        """Whether the other Alter of this account has the screen, and so writes its DMs."""
        return self.game.state.running and self.game.state.front == 1 - self.seat


async def desks_of(bot: Bot, user: int) -> list[Desk]:
    """Those of `every_desk` in a channel that this person can still see."""
    desks = [desk for desk in await every_desk(bot, user) if not desk.is_handed_over]
    return [desk for desk in desks if await bot.members.access_to(user, desk.game)]


async def recent_duels(bot: Bot, user: int) -> list[Listing]:
    """This person's duels and invitations that are open, or that ended lately."""
    theirs, since = await duels_of(bot.store, user, finished=True), now() - EPILOGUE_WITHIN
    return [one for one in theirs if not one.standing.finished or one.moved_at > since]


async def every_desk(bot: Bot, user: int) -> list[Desk]:
    """From those of `recent_duels` that have begun."""
    desks = []
    for one in await recent_duels(bot, user):
        game = await bot.store.load(SKATE, one.id)
        desks += [Desk(game, seat) for seat in game.state.seats_of(user) if game.state.step]
    return sorted(desks, key=lambda desk: (not desk.is_writing, not desk.game.state.running))


def question(desks: Sequence[Desk], texts: dict[int, str], page: int = 0) -> Screen | None:
    """Asks where these DMs go, given by their ids. It is None if nothing could take them."""
    first, last = min(texts), max(texts)
    offers = [
        Button(label, routes.ADD_MESSAGE(desk.game.id, step, last, first, seat=desk.named))
        for desk in desks
        for label, step in _places(desk)
    ]
    if not offers:
        return None
    pager = paged(len(offers), page, routes.FOR_WHICH, first, last, size=DUELS_A_PAGE)
    text = lines(
        tr_n("**Where does this go?**", "**Where do these {n} messages go?**", len(texts)),
        "\n> \n".join(prose.excerpt(one, QUOTED // len(texts)) for one in texts.values()),
        *_notes(desks),
        small(tr("Nobody else reads it unless you choose.")),
    )
    nowhere = Button(tr("Nowhere"), routes.NOWHERE(first, last))
    return Screen(text, [pager.shown(offers), pager.buttons(), [*_to_draw(desks), nowhere]])


def why_unused(desks: Sequence[Desk]) -> Screen:
    """The answer to a DM that has no entry to join."""
    if notes := _notes(desks):
        return Screen(lines(tr("**That isn't in your entry.**"), *notes), _to_draw(desks))
    return Screen(
        tr(
            "I read DMs only as Dream Skate entries. `/help` shows what I do, and `/games` "
            "where you are playing."
        )
    )


def _places(desk: Desk) -> Iterator[tuple[str, int | None]]:
    """The label and the step of each place. An epilogue has no step."""
    duel, names = desk.game.state, desk.names
    if duel.ending:
        yield tr("{names}: my epilogue", names=names), None
    elif desk.is_writing:
        yield tr("{names}: my draft, turn {turn}", names=names, turn=duel.turn), duel.step
    elif not duel.halt and (desk.turn or duel.step > 1):
        step = duel.step if desk.turn else duel.step - 1
        yield tr("{names}: a P.S. to my last entry", names=names), step


def _notes(desks: Sequence[Desk]) -> list[str]:
    """Why some duels have no draft for a DM to join, and who else would read it."""
    notes = []
    for desk in desks:
        duel, names = desk.game.state, [safe(name) for name in desk.names]
        if duel.ending and duel.epilogues_are_public:
            notes.append(tr("{names}: anyone in the channel can read its epilogues.", names=names))
        elif duel.halt:
            notes.append(tr("{names}: on hold, so no DM joins your draft.", names=names))
        elif desk.is_to_draw:
            note = tr("Take your turn first. Once you have drawn, your DMs become your entry.")
            notes.append(f"{tr('{names}:', names=names)} {note}" if desks[1:] else note)
    return notes[:MOST_NOTES]


def _to_draw(desks: Sequence[Desk]) -> list[Button]:
    waiting = (desk for desk in desks if desk.is_to_draw)
    return [routes.open_turn(desk.game.id) for desk in waiting][:1]
