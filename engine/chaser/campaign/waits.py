"""Who the set-up, a Vision Roll, rewards, a session's end and a pause wait for."""

from collections.abc import Iterator

from engine.chaser.campaign import dream_map, safety, vision
from engine.chaser.model import session_flow
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.session import Phase
from engine.chaser.model.state import Campaign, OpenPause
from engine.chaser.model.wanted import Awaited, Wanted
from engine.game import Wait

_STEPS = {
    SetupStage.PITCH: Awaited.PITCH,
    SetupStage.VOTE: Awaited.DREAM_VOTE,
    SetupStage.ROLES: Awaited.ROLE,
    SetupStage.MILESTONES: Awaited.MILESTONES,
    SetupStage.CHARACTERS: Awaited.CHARACTER,
}


def waits(state: Campaign) -> Iterator[Wait]:
    yield from _set_up(state)
    yield from _session_end(state)
    if roll := state.vision:
        key, playing = vision.vision_key(roll.id), state.session.phase is Phase.PLAYING
        for sight in roll.sights:
            what = Wanted(Awaited.VISION_TAG, roll.id, character=sight.character, name=sight.name)
            for user in vision.writers(state, sight):
                yield Wait(user, what, told_by=key, remind=playing)
    reward = Wanted(Awaited.REWARD, step=sum(one.done for one in state.map.milestones))
    for seat in state.seats:
        if seat.picks and seat.ready:
            yield Wait(seat.player, reward, told_by=state.rewards_post or None, remind=False)


def while_paused(state: Campaign, pause: OpenPause) -> Iterator[Wait]:
    what, key = Wanted(Awaited.RESUME, pause.id), safety.pause_key(pause.id)
    return (Wait(user, what, told_by=key) for user in safety.resumers(state))


def _set_up(state: Campaign) -> Iterator[Wait]:
    if not state.setting_up:
        unready = (seat for seat in state.present if not seat.ready)
        yield from (Wait(seat.player, Wanted(Awaited.CHARACTER), remind=False) for seat in unready)
        return
    # The board pings the players as each step starts. It pings the GM only for the ordering.
    stage = state.map.stage
    for user in dream_map.waiting(state):
        if user in state.gms:
            what = Wanted(Awaited.NEXT_STEP, step=list(SetupStage).index(stage))
            yield Wait(user, what, told_by=dream_map.BOARD if stage is SetupStage.ORDER else None)
        else:
            yield Wait(user, Wanted(_STEPS[stage]), told_by=dream_map.BOARD)


def _session_end(state: Campaign) -> Iterator[Wait]:
    number = state.session.number
    key = session_flow.session_key(number)
    if state.session.phase is not Phase.BELIEF:
        thanks = Wanted(Awaited.THANKS, number)
        yield from (Wait(user, thanks, told_by=key) for user in session_flow.waiting(state))
        return
    yield from (Wait(gm, Wanted(Awaited.CONFIRM_BELIEF, number)) for gm in state.gms)
    for seat in state.present:
        # A player may have nothing to mark, so they aren't reminded.
        if seat.ready and not (seat.deeds.lived_up or seat.deeds.sank):
            yield Wait(seat.player, Wanted(Awaited.MARK_BELIEF, number), told_by=key, remind=False)
