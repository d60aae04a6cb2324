"""Who a check waits for: the player who was called on, the one who rolled, and the GM."""

from collections.abc import Iterator

from engine.chaser.checks.check_view import (
    check_key,
    choices,
    grace_ends,
    may_switch_critical,
    open_checks,
)
from engine.chaser.checks.settling import gm_offers
from engine.chaser.model.action import Check
from engine.chaser.model.state import Campaign
from engine.chaser.model.wanted import Awaited, Wanted
from engine.game import Pace, Wait


def waits(state: Campaign) -> Iterator[Wait]:
    for key, call in state.calls.items():
        one = state.characters[key]
        wanted = Wanted(Awaited.ROLL, character=key, name=one.stored_name, call=call)
        yield Wait(one.player, wanted, told_by=call.post, thread=call.spot.id)
    for check in open_checks(state):
        yield from _waits_of(state, check)


def offers(state: Campaign) -> Iterator[Wait]:
    """One wait for all the GM's offers, so that they don't crowd out what holds up play.

    Each private thread has a wait of its own.
    """
    groups: dict[str, list[Check]] = {}
    for check in gm_offers(state):
        groups.setdefault(check.spot.channel if check.spot.private else "", []).append(check)
    for open_offers in groups.values():
        check = open_offers[-1]
        one = state.characters[check.character]
        what = Wanted(
            Awaited.COMPLICATE, check.id, len(open_offers), one.id, one.stored_name, check.against
        )
        seen_on = check_key(check.id) if state.settings.pace is Pace.LIVE else None
        yield from (
            Wait(gm, what, told_by=seen_on, remind=False, thread=check.spot.id) for gm in state.gms
        )


def _waits_of(state: Campaign, check: Check) -> Iterator[Wait]:
    one, last, thread = state.characters[check.character], check.throws[-1], check.spot.id

    def wanted(need: Awaited) -> Wanted:
        about = last.tag.text if last.tag and need is Awaited.ANSWER_HINDER else check.against
        return Wanted(need, check.id, check.step, one.id, one.stored_name, about)

    if not check.accepted:
        # Outside a Challenge it settles as it lies, when play moves on.
        need = Awaited.ANSWER_HINDER if last.by_gm else Awaited.CHOOSE
        yield Wait(one.player, wanted(need), remind=bool(check.challenge), thread=thread)
    distant = state.settings.pace is not Pace.LIVE
    if check.accepted and may_switch_critical(state, check):
        until = grace_ends(state, check) if distant else None
        yield from (
            Wait(gm, wanted(Awaited.SWITCH), until=until, thread=thread) for gm in state.gms
        )
    elif check.accepted or (distant and check.challenge and choices(state, check).hindering):
        for gm in state.gms:
            yield Wait(
                gm,
                wanted(Awaited.HINDER),
                until=grace_ends(state, check) if distant and check.accepted else None,
                # The check's message pings the GM when it is sent, and not when a reroll edits it.
                told_by=check_key(check.id) if distant and check.step == check.id else None,
                remind=check.accepted,
                thread=thread,
            )
