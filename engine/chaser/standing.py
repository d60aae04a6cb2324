"""Who a campaign waits for, gathered from its topics, and its `Standing`."""

from collections.abc import Iterator

from engine.chaser.campaign.waits import waits as campaign_waits
from engine.chaser.campaign.waits import while_paused
from engine.chaser.challenges import tracker
from engine.chaser.characters import admission, votes
from engine.chaser.checks import rolling
from engine.chaser.checks.waits import offers
from engine.chaser.checks.waits import waits as check_waits
from engine.chaser.model.state import Campaign
from engine.game import Standing, Wait, waited_for


def waits(state: Campaign) -> Iterator[Wait]:
    gone = state.gone
    return (wait for wait in _waits(state) if wait.who not in gone)


def _waits(state: Campaign) -> Iterator[Wait]:
    if state.pause:
        yield from while_paused(state, state.pause)
    elif not state.finished:
        topics = check_waits, tracker.waits, votes.waits, campaign_waits, offers, admission.waits
        for topic in topics:
            yield from topic(state)


def standing(state: Campaign) -> Standing:
    clocks = () if state.pause else (*rolling.deadlines(state), *votes.deadlines(state))
    return Standing(
        tuple(user for user in state.everyone if user not in state.named),
        waited_for(waits(state)),
        deadline=min(clocks, default=None),
        finished=state.finished,
        channels=tuple(map(int, state.linked)),
        open=admission.takes_newcomers(state),
        away=tuple(one.user for one in state.absences),
    )
