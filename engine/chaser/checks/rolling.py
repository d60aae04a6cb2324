"""A check, from the roll to its settling: rerolls, Boons and the GM's grace."""

from collections.abc import Container, Iterator

from engine.chaser.checks.check_view import (
    check_key,
    choices,
    grace_ends,
    may_switch_critical,
    open_check,
    open_checks,
    rerolls_left,
)
from engine.chaser.checks.scoring import CheckDie, hits, pay_for, score
from engine.chaser.checks.settling import make_way, settle, settle_each
from engine.chaser.checks.who import (
    UNTRAINED,
    refuse_unless_able,
    refuse_unless_free,
    strategies_of,
)
from engine.chaser.model.action import Call, Check, LastChoice, Throw
from engine.chaser.model.character import Tag
from engine.chaser.model.names import term
from engine.chaser.model.pace import GRACE_SECONDS, span
from engine.chaser.model.session_flow import be_in_session
from engine.chaser.model.state import Campaign, OpenPause
from engine.chaser.model.terms import Boon, Soul, Track
from engine.chaser.model.update import CampaignUpdate, kept
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal, Stale
from engine.words import LINE


class RollCheck(Move, frozen=True):
    character: int
    checks: int  # how many it has made so far
    strategy: int = UNTRAINED
    soul: Soul = Soul.REASON
    challenge: int = 0
    track: Track | None = None
    action: str = ""
    faces: tuple[int, ...] = ()  # of real dice


class UseTag(Move, frozen=True):
    check: int
    step: int
    die: CheckDie
    tag: int
    how: str = ""
    faces: tuple[int, ...] = ()


class Hinder(Move, frozen=True):
    check: int
    step: int
    tag: int
    how: str = ""
    faces: tuple[int, ...] = ()  # one for each successful die


class HoldCheck(Move, frozen=True):
    """The GM is choosing a Tag to hinder with, so the grace must not run out meanwhile."""

    check: int
    step: int


class LetStand(Move, frozen=True):
    check: int
    step: int


class SwitchSoul(Move, frozen=True):
    check: int
    step: int


class UseBoon(Move, frozen=True):
    check: int
    step: int
    boon: Boon


class AcceptCheck(Move, frozen=True):
    check: int
    step: int


def roll(update: CampaignUpdate, move: RollCheck) -> None:
    character = update.own(move.character, Phrase("Only {name}'s player can roll for them."))
    if move.checks != character.checks:
        raise Stale("{name} has already rolled that check.", name=character.called)
    refuse_unless_free(update.state, character, update.ctx.now)
    if update.state.sits_out(character):
        raise Refusal("You are the GM now, so your character sits out. Only players roll.")
    challenge = update.challenge(move.challenge) if move.challenge else None
    track = move.track if challenge or character.ally else None
    if challenge:
        refuse_unless_able(challenge, character, track)
    if not track and (challenge or character.ally):
        raise Refusal("Say which track the approach uses: Mind, Body or Spirit.")
    be_in_session(update)
    if not (second := strategies_of(character).get(move.strategy)):
        raise Stale("{name} no longer has that Strategy.", name=character.called)
    action = update.ctx.words(move.action, Phrase("The action"), LINE, optional=True)
    if call := _call_answered(update, move):
        action = kept(action, [call.action]) or call.action
        # A roll that is made from a DM goes to the place of its call.
        if call.spot.private or not (update.ctx.channel or update.spot.private):
            update.spot = call.spot
    make_way(update, character.id)
    _remember(update, character.id, LastChoice(move.strategy, move.soul, move.challenge, track))

    first = character.health[track] if character.ally and track else character.soul(move.soul)
    check = Check(
        id=update.step,
        step=update.step,
        character=character.id,
        soul=None if character.ally else move.soul,
        strategy=second.strategy,
        stock=second.stock,
        ratings=(first, second.rating),
        rolled_at=update.ctx.now,
        action=action,
        track=track,
        equal_succeeds=update.state.settings.equal_succeeds,
    )
    if challenge:
        check = check.but(
            challenge=challenge.id, against=challenge.name, opening=not challenge.opened
        )
        update.put(challenge.but(opened=True))
    update.spot = update.take_part(character, challenge)
    check = check.but(spot=update.spot)
    update.put(character.but(checks=character.checks + 1, played=True, present=True))
    if character.narrating:
        settle(update, check.but(boon=character.narrating))
    else:
        soul, strategy = update.throw(2, move.faces, character.player)
        throw = Throw((soul, strategy), real=bool(move.faces), roll=update.last_roll)
        # A critical waits for the GM to confirm its Soul Skill, unless the GM's call named it.
        as_called = call is not None and call.soul is move.soul
        check = check.but(throws=(throw,), stood=as_called and soul == strategy)
        if may_switch_critical(update.state, check):
            check = check.but(held_at=update.ctx.now, accepted=not choices(update.state, check).any)
        _go_on(update, check)
    update.answer = check_key(check.id)


def use_tag(update: CampaignUpdate, move: UseTag) -> None:
    check = open_check(update.state, move.check, move.step)
    character = update.own(
        check.character, Phrase("Only {name}'s player can use a Tag on this check.")
    )
    _refuse_critical(check)
    if hits(check)[move.die]:
        raise Refusal("That die succeeded. A Tag rerolls a failed one.")
    if not rerolls_left(update.state, check)[0]:
        if character.ally:
            raise Refusal("An ally has no Belief, so there is no Tag reroll left on this check.")
        raise Refusal(
            "At Belief {belief}, there is no Tag reroll left on this check.",
            belief=character.belief,
        )
    left = choices(update.state, check)
    if character.belief <= 2 and move.die is CheckDie.SOUL:
        raise Refusal("At Belief 1 or 2, a Tag can reroll only the Strategy die.")
    thrown = (move.die is CheckDie.SOUL, move.die is CheckDie.STRATEGY)
    _reroll(update, check, thrown, _fresh(left.helping, move.tag), move)


def hinder(update: CampaignUpdate, move: Hinder) -> None:
    update.gm_only(Phrase("Only the GM can hinder a check."))
    check = open_check(update.state, move.check, move.step)
    _refuse_critical(check)
    soul, strategy = hits(check)
    if not (soul or strategy):
        raise Refusal("Neither die succeeded, so there is nothing to hinder.")
    if check.stood:
        raise Refusal("You let this roll stand. You can hinder again only if the player rerolls.")
    if not rerolls_left(update.state, check)[1]:
        raise Refusal("You have no reroll left: one a check, and one more for each Doubt Tag.")
    tag = _fresh(choices(update.state, check).hindering, move.tag)
    _reroll(update, check, (soul, strategy), tag, move)


def hold(update: CampaignUpdate, move: HoldCheck) -> None:
    update.gm_only(Phrase("Only the GM can hinder a check."))
    update.put(open_check(update.state, move.check, move.step).but(held_at=update.ctx.now))


def let_stand(update: CampaignUpdate, move: LetStand) -> None:
    update.gm_only(Phrase("Only the GM can let a roll stand."))
    check = open_check(update.state, move.check, move.step)
    if check.stood:
        raise Stale("You have already let this roll stand.")
    _go_on(update, check.but(stood=True))


def switch_soul(update: CampaignUpdate, move: SwitchSoul) -> None:
    update.gm_only(Phrase("Only the GM can switch the Soul Skill."))
    check = open_check(update.state, move.check, move.step)
    if not check.soul:
        raise Refusal("An ally rolls against Health, and has no Soul Skill to switch.")
    soul = check.soul.other
    # It stays open even with no choice left, so that the GM can switch back.
    update.put(
        check.but(
            step=update.step,
            soul=soul,
            ratings=(update.character(check.character).soul(soul), check.ratings[1]),
            switched=not check.switched,
            accepted=False,
        )
    )


def use_boon(update: CampaignUpdate, move: UseBoon) -> None:
    check = open_check(update.state, move.check, move.step)
    paid = pay_for(
        move.boon,
        update.own(check.character, Phrase("Only {name}'s player can spend their Belief.")),
    )
    if move.boon not in choices(update.state, check).boons:
        raise Refusal(
            "{boon} wouldn't improve this roll, so nothing was spent.", boon=term(move.boon)
        )
    update.put(paid)
    settle(update, check.but(boon=move.boon))


def accept(update: CampaignUpdate, move: AcceptCheck) -> None:
    check = open_check(update.state, move.check, move.step)
    character = update.own(
        check.character, Phrase("Only {name}'s player or the GM can accept this check."), or_gm=True
    )
    if update.by_gm:
        grace = check.rolled_at + GRACE_SECONDS[update.state.settings.pace] - update.ctx.now
        if grace > 0 and not check.accepted and character.player != update.ctx.actor:
            raise Refusal(
                "{name}'s player is still choosing. Let it stand, or accept for them in {time}.",
                name=character.called,
                time=span(grace),
            )
        settle(update, check)
    elif check.accepted:
        raise Stale(
            "You have accepted. It settles in {time}, or sooner if the GM lets it stand.",
            time=span(grace_ends(update.state, check) - update.ctx.now),
        )
    else:
        _go_on(update, check.but(accepted=True))


def deadlines(state: Campaign) -> Iterator[float]:
    return (grace_ends(state, check) for check in open_checks(state) if check.accepted)


def time_up(update: CampaignUpdate) -> None:
    now = update.ctx.now
    settle_each(update, lambda check: check.accepted and grace_ends(update.state, check) <= now)


def restart_clocks(update: CampaignUpdate, pause: OpenPause) -> None:
    for check in open_checks(update.state):
        now = update.ctx.now
        held_at = check.held_at and pause.skipped(check.held_at, now)
        update.put(check.but(rolled_at=pause.skipped(check.rolled_at, now), held_at=held_at))


def forget_accepts(update: CampaignUpdate, but_for: Container[int]) -> None:
    """A check that an undo reopens must be accepted again, or it would settle at once."""
    for check in open_checks(update.state):
        if check.accepted and check.id not in but_for:
            update.put(check.but(accepted=False))


def _call_answered(update: CampaignUpdate, move: RollCheck) -> Call | None:
    """The GM's call that this roll answers, if there is one."""
    call = update.state.calls.get(move.character)
    if not call or call.challenge not in (0, move.challenge):
        return None
    # A private call's text must not appear on a check outside its thread.
    going_to = update.spot.id if update.spot.private else update.ctx.channel
    return None if call.spot.private and going_to not in (0, call.spot.id) else call


def _remember(update: CampaignUpdate, character: int, choice: LastChoice) -> None:
    state = update.state
    still_here = {key: last for key, last in state.last_choices.items() if key in state.characters}
    update.set(last_choices={**still_here, character: choice})


def _refuse_critical(check: Check) -> None:
    if score(check)[1]:
        raise Refusal("The dice match, and nobody can reroll a critical.")


def _fresh(tags: tuple[Tag, ...], key: int) -> Tag:
    for tag in tags:
        if tag.id == key:
            return tag
    raise Refusal("That Tag can't be used here. Each Tag serves once in a check.")


def _reroll(
    update: CampaignUpdate, check: Check, thrown: tuple[bool, bool], tag: Tag, move: UseTag | Hinder
) -> None:
    how = update.ctx.words(move.how, Phrase("How the Tag applies"), LINE, optional=True)
    new = iter(update.throw(sum(thrown), move.faces, update.character(check.character).player))
    soul, strategy = (
        next(new) if again else face
        for face, again in zip(check.throws[-1].dice, thrown, strict=True)
    )
    by_gm = isinstance(move, Hinder)
    throw = Throw((soul, strategy), thrown, tag, by_gm, how, bool(move.faces), update.last_roll)
    _go_on(
        update,
        check.but(
            step=update.step,
            throws=(*check.throws, throw),
            rolled_at=update.ctx.now,
            held_at=None,
            stood=False,
            accepted=False,
        ),
    )


def _go_on(update: CampaignUpdate, check: Check) -> None:
    """Settle the check, unless somebody still has a say in it."""
    left = choices(update.state, check)
    gm_may = (check.challenge and left.hindering) or may_switch_critical(update.state, check)
    in_grace = gm_may and update.ctx.now < grace_ends(update.state, check)
    if in_grace or (left.any and not check.accepted):
        update.put(check)
    else:
        settle(update, check)


MOVES = [
    rule(RollCheck, roll, Phrase("a check"), while_paused=False),
    rule(UseTag, use_tag, Phrase("a Tag reroll"), while_paused=False),
    rule(Hinder, hinder, Phrase("the GM's reroll"), while_paused=False),
    rule(HoldCheck, hold, while_paused=False, undo=Undoing.IGNORES),
    rule(LetStand, let_stand, Phrase("letting a roll stand"), while_paused=False),
    rule(SwitchSoul, switch_soul, Phrase("a switch of Soul Skill"), while_paused=False),
    rule(UseBoon, use_boon, Phrase("a Boon"), while_paused=False),
    rule(AcceptCheck, accept, Phrase("accepting a check"), while_paused=False),
]
