"""Who may take a seat: the table is open, by asking or closed, and a removal sticks."""

from collections.abc import Iterator

from engine.chaser.model.state import Campaign, Door
from engine.chaser.model.terms import MAX_KEPT_OUT, MAX_PLAYERS
from engine.chaser.model.update import CampaignUpdate, Pinging
from engine.chaser.model.wanted import Awaited, Wanted
from engine.game import Post, Wait
from engine.refusal import Refusal, Stale


class RequestView(Pinging, frozen=True):
    """Somebody asks for a seat."""

    user: int
    gms: tuple[int, ...] = ()
    over: bool = False


def request_key(request: int) -> str:
    return f"request:{request}"


def door_of(state: Campaign) -> Door:
    """How the table takes a newcomer now. It is never `Door.USUAL`."""
    if state.settings.door is not Door.USUAL:
        return state.settings.door
    return Door.OPEN if state.setting_up else Door.ASKING


def takes_newcomers(state: Campaign) -> bool:
    has_room = len(state.seats) < MAX_PLAYERS
    return has_room and not state.finished and door_of(state) is not Door.CLOSED


def refuse_if_kept_out(state: Campaign, user: int) -> None:
    if state.keeps_out(user):
        raise Refusal("You can't take a seat at this table unless its GM lets you in.")


def must_ask(state: Campaign, user: int) -> bool:
    """Whether this newcomer needs the GM's yes. One who can't even ask is refused."""
    refuse_if_kept_out(state, user)
    if user in state.welcome or door_of(state) is Door.OPEN:
        return False
    if door_of(state) is Door.CLOSED:
        raise Refusal("This table is closed to newcomers. Its GM can let you in.")
    return True


def refuse_unless_let_in(state: Campaign, user: int) -> None:
    if must_ask(state, user):
        raise Refusal("The GM chooses who sits at this table. Press Join to ask for a seat.")


def ask(update: CampaignUpdate) -> None:
    requests = update.state.requests
    if update.ctx.actor in requests.values():
        raise Stale("You have asked for a seat. The GM has yet to answer.")
    if len(requests) >= MAX_PLAYERS:
        raise Refusal(
            "{limit} people are waiting for the GM's answer. Try later.", limit=MAX_PLAYERS
        )
    update.set(requests={**requests, update.step: update.ctx.actor})
    update.answer = request_key(update.step)


def withdraw(update: CampaignUpdate, user: int) -> None:
    """Drop this person's request and their welcome. A removal stays."""
    state = update.state
    update.set(
        requests={key: one for key, one in state.requests.items() if one != user},
        welcome=tuple(one for one in state.welcome if one != user),
    )


def forget(update: CampaignUpdate, user: int) -> None:
    """Drop this person's request, and whatever the GM has decided about them."""
    withdraw(update, user)
    code = update.state.code_for(user)
    update.set(kept_out=tuple(one for one in update.state.kept_out if one != code))


def keep_out(update: CampaignUpdate, user: int) -> None:
    forget(update, user)
    update.set(kept_out=(*update.state.kept_out, update.state.code_for(user))[-MAX_KEPT_OUT:])


def posts(state: Campaign) -> Iterator[Post]:
    for key, user in state.requests.items():
        yield Post(request_key(key), RequestView(user, state.gms))


def close(update: CampaignUpdate, before: Campaign) -> None:
    """Take the buttons off each request that this move has answered."""
    if update.state.finished:
        update.set(requests={})
    for key, user in before.requests.items():
        if key not in update.state.requests:
            update.post(request_key(key), RequestView(user, over=True))


def waits(state: Campaign) -> Iterator[Wait]:
    for key in state.requests:
        what = Wanted(Awaited.ADMIT, key)
        yield from (Wait(gm, what, told_by=request_key(key), remind=False) for gm in state.gms)
