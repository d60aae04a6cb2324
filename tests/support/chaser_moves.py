"""What a Dreamchaser player may do next, for tests that play at random."""

from engine.chaser.campaign import milestones, safety, scenes
from engine.chaser.challenges import editing
from engine.chaser.characters import quick_start, votes
from engine.chaser.checks import rolling
from engine.chaser.checks.check_view import choices, may_switch_critical, open_checks
from engine.chaser.checks.who import strategies_of, usable_tracks
from engine.chaser.model.session import Phase
from engine.chaser.model.terms import Soul, Track
from engine.chaser.taking_back import Undo, last_step


def legal_moves(state, user):
    """The moves of play that this person can make now without typing anything."""
    if state.finished:
        return
    if state.pause:
        yield from [safety.Resume(state.pause.id)] * (user in safety.resumers(state))
        return
    yield from _on_checks(state, user)
    yield from _on_votes(state, user)
    playing = state.session.phase is not Phase.BELIEF
    if seat := state.seat_of(user):
        yield from milestones.rewards(seat) if seat.ready else [quick_start.QuickStart()]
    for one in state.characters.values():
        if one.player == user and playing and (one.ally or user not in state.gms):
            yield from _checks_for(state, one.id)
            yield from (scenes.Narrate(one.id, boon) for boon in scenes.narrations(one))
    if user in state.gms:
        yield from map(editing.EndChallenge, state.challenges)
        yield from [Undo(step.id)] if (step := last_step(state)) else ()
        if playing:
            yield from (scenes.NewScene(state.scene, heal) for heal in (True, False))


def _checks_for(state, key):
    one = state.characters[key]
    if not one.ready or any(c.character == key and c.challenge for c in open_checks(state)):
        return
    targets = [(0, track) for track in (Track if one.ally else [None])] + [
        (challenge.id, track)
        for challenge in state.challenges.values()
        for track in usable_tracks(challenge, one)
    ]
    for strategy in strategies_of(one):
        for soul in Soul:
            yield from (rolling.RollCheck(key, one.checks, strategy, soul, *at) for at in targets)


def _on_checks(state, user):
    for check in open_checks(state):
        left, at = choices(state, check), (check.id, check.step)
        if state.characters[check.character].player == user:
            yield from (
                rolling.UseTag(*at, die, tag.id) for die in left.dice for tag in left.helping
            )
            yield from (rolling.UseBoon(*at, boon) for boon in left.boons)
            if not check.accepted:
                yield rolling.AcceptCheck(*at)
        if user in state.gms:
            yield from (rolling.Hinder(*at, tag.id) for tag in left.hindering)
            if left.hindering or may_switch_critical(state, check):
                yield rolling.LetStand(*at)
            if check.soul:
                yield rolling.SwitchSoul(*at)


def _on_votes(state, user):
    for vote in state.votes.values():
        if user in vote.voters:
            yield votes.CastVote(vote.id, False)
        if user in votes.waiting(vote):
            yield votes.CastVote(vote.id, True)
    if user in state.gms:
        yield from map(votes.Veto, (*state.votes, *state.passed))
