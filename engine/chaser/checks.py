"""A check, from the roll to its settling: rerolls, Boons and the GM's grace."""

from collections.abc import Container, Iterator

from engine.chaser.challenges import usable_tracks
from engine.chaser.character import Character, Tag
from engine.chaser.check_view import (
    check_key,
    choices,
    grace_ends,
    open_check,
    open_checks,
    rerolls_left,
)
from engine.chaser.draft import Draft, rule
from engine.chaser.events import CheckCalled
from engine.chaser.scoring import (
    ALLY_RATING,
    BOON_NAMES,
    UNTRAINED_RATING,
    Die,
    hits,
    pay_for,
    score,
)
from engine.chaser.sessions import be_in_session
from engine.chaser.settling import close_checks, settle
from engine.chaser.state import Campaign, Challenge, Check, Throw
from engine.chaser.terms import BLANK, Boon, Soul, Track
from engine.game import Move
from engine.refusal import Refusal, Stale
from engine.words import LINE, Words

# In place of a Strategy's id.
UNTRAINED = 0
WEALTH = -1


class RollCheck(Move, frozen=True):
    character: int
    checks: int  # how many it has made so far
    strategy: int = UNTRAINED
    soul: Soul = Soul.REASON
    challenge: int = 0
    track: Track | None = None
    action: str = ""
    faces: tuple[int, ...] = ()  # of real dice


class CallCheck(Move, frozen=True):
    character: int
    strategy: int | None = None
    soul: Soul | None = None
    challenge: int = 0
    track: Track | None = None
    action: str = ""


class UseTag(Move, frozen=True):
    check: int
    step: int
    die: Die
    tag: int
    how: str = ""
    faces: tuple[int, ...] = ()


class Hinder(Move, frozen=True):
    check: int
    step: int
    tag: int
    how: str = ""
    faces: tuple[int, ...] = ()  # one for each successful die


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


def strategies_of(character: Character) -> dict[int, tuple[Words, int]]:
    """Everything that the second die may be rolled against, with its name and rating."""
    if character.ally:
        return {UNTRAINED: (Words("Ally"), ALLY_RATING)}
    return {
        **{strategy.id: (strategy.name, strategy.rating) for strategy in character.strategies},
        UNTRAINED: (Words("Untrained"), UNTRAINED_RATING),
        WEALTH: (Words("Wealth"), character.wealth_now),
    }


def refuse_unless_free(state: Campaign, character: Character) -> None:
    if not character.ready:
        raise Refusal(f"{character.called} isn't finished. Open /sheet to finish or Quick start.")
    for check in open_checks(state):
        if check.character == character.id and check.challenge:
            # Stale, so that they are shown the way back to it.
            raise Stale(
                f"{character.called}'s check against {check.against} is still open. "
                + ("It settles in a moment." if check.accepted else "Accept that one first.")
            )


def refuse_unless_able(challenge: Challenge, character: Character, track: Track | None) -> None:
    if character.id in challenge.out:
        raise Refusal(
            f"{character.called} was defeated, and sits out the rest of {challenge.name}."
        )
    if track and track not in challenge.tracks:
        raise Refusal(f"{challenge.name} has no {track.title()}. The GM can add it with Edit.")
    usable = usable_tracks(challenge, character)
    if not usable or (track and track not in usable):
        empty = track or challenge.tracks[0]
        raise Refusal(f"{character.called} has no {empty.title()} left until a new scene.")


@rule(RollCheck, "a check")
def roll(draft: Draft, move: RollCheck) -> None:
    character = draft.own(move.character, "roll for them")
    if move.checks != character.checks:
        raise Stale(f"{character.called} has already rolled that check.")
    refuse_unless_free(draft.state, character)
    if character.player == draft.state.gm and not character.ally:
        raise Refusal("You are the GM now, so your character sits out. Only players roll.")
    challenge = draft.challenge(move.challenge) if move.challenge else None
    track = move.track if challenge or character.ally else None
    if challenge:
        refuse_unless_able(challenge, character, track)
    if not track and (challenge or character.ally):
        raise Refusal("Say which track the approach uses: Mind, Body or Spirit.")
    be_in_session(draft)
    if not (strategy := strategies_of(character).get(move.strategy)):
        raise Stale(f"{character.called} no longer has that Strategy.")
    close_checks(draft, character.id)

    first = character.health[track] if character.ally and track else character.soul(move.soul)
    check = Check(
        id=draft.step,
        step=draft.step,
        character=character.id,
        soul=None if character.ally else move.soul,
        strategy=strategy[0],
        ratings=(first, strategy[1]),
        rolled_at=draft.ctx.now,
        action=draft.ctx.words(move.action, "The action", LINE, optional=True),
        track=track,
        equal_succeeds=draft.state.settings.equal_succeeds,
    )
    if challenge:
        check = check.but(
            challenge=challenge.id, against=challenge.name, opening=not challenge.opened
        )
        draft.put(challenge.but(opened=True))
    draft.put(character.but(checks=character.checks + 1, played=True, present=True))
    if character.narrating:
        settle(draft, check.but(boon=character.narrating))
    else:
        soul, second = draft.throw(2, move.faces, character.player)
        throw = Throw((soul, second), real=bool(move.faces), roll=draft.last_roll)
        _go_on(draft, check.but(throws=(throw,)))
    draft.answer = check_key(check.id)


@rule(CallCheck, "a call for a check")
def call(draft: Draft, move: CallCheck) -> None:
    draft.gm_only("call for a check")
    character = draft.character(move.character)
    refuse_unless_free(draft.state, character)
    if move.challenge:
        refuse_unless_able(draft.challenge(move.challenge), character, move.track)
    draft.announce(
        CheckCalled(
            character.id,
            character.called,
            character.player,
            character.checks,
            move.soul,
            move.strategy,
            move.challenge,
            move.track,
            draft.ctx.words(move.action, "The action", LINE, optional=True),
            draft.challenge(move.challenge).name if move.challenge else BLANK,
        )
    )


@rule(UseTag, "a Tag reroll")
def use_tag(draft: Draft, move: UseTag) -> None:
    check = open_check(draft.state, move.check, move.step)
    character = draft.own(check.character, "use a Tag on this check")
    _refuse_critical(check)
    if hits(check)[move.die]:
        raise Refusal("That die succeeded. A Tag rerolls a failed one.")
    if not rerolls_left(draft.state, check)[0]:
        why = "An ally has no Belief, so" if character.ally else f"At Belief {character.belief},"
        raise Refusal(f"{why} there is no Tag reroll left on this check.")
    left = choices(draft.state, check)
    if character.belief <= 2 and move.die is Die.SOUL:
        raise Refusal("At Belief 1 or 2, a Tag can reroll only the Strategy die.")
    thrown = (move.die is Die.SOUL, move.die is Die.STRATEGY)
    _reroll(draft, check, thrown, _fresh(left.helping, move.tag), move)


@rule(Hinder, "the GM's reroll")
def hinder(draft: Draft, move: Hinder) -> None:
    draft.gm_only("hinder a check")
    check = open_check(draft.state, move.check, move.step)
    _refuse_critical(check)
    soul, strategy = hits(check)
    if not (soul or strategy):
        raise Refusal("Neither die succeeded, so there is nothing to hinder.")
    if check.stood:
        raise Refusal("You let this roll stand. You can hinder again only if the player rerolls.")
    if not rerolls_left(draft.state, check)[1]:
        raise Refusal("You have no reroll left: one a check, and one more for each Doubt Tag.")
    tag = _fresh(choices(draft.state, check).hindering, move.tag)
    _reroll(draft, check, (soul, strategy), tag, move)


@rule(LetStand, "letting a roll stand")
def let_stand(draft: Draft, move: LetStand) -> None:
    draft.gm_only("let a roll stand")
    check = open_check(draft.state, move.check, move.step)
    if check.stood:
        raise Stale("You have already let this roll stand.")
    _go_on(draft, check.but(stood=True))


@rule(SwitchSoul, "a switch of Soul Skill")
def switch_soul(draft: Draft, move: SwitchSoul) -> None:
    draft.gm_only("switch the Soul Skill")
    check = open_check(draft.state, move.check, move.step)
    if not check.soul:
        raise Refusal("An ally rolls against Health, and has no Soul Skill to switch.")
    soul = Soul.REASON if check.soul is Soul.IMAGINE else Soul.IMAGINE
    # It stays open even with no choice left, so that the GM can switch back.
    draft.put(
        check.but(
            step=draft.step,
            soul=soul,
            ratings=(draft.character(check.character).soul(soul), check.ratings[1]),
            switched=not check.switched,
            accepted=False,
        )
    )


@rule(UseBoon, "a Boon")
def use_boon(draft: Draft, move: UseBoon) -> None:
    check = open_check(draft.state, move.check, move.step)
    paid = pay_for(move.boon, draft.own(check.character, "spend their Belief"))
    if move.boon not in choices(draft.state, check).boons:
        raise Refusal(f"{BOON_NAMES[move.boon]} wouldn't improve this roll, so nothing was spent.")
    draft.put(paid)
    settle(draft, check.but(boon=move.boon))


@rule(AcceptCheck, "accepting a check")
def accept(draft: Draft, move: AcceptCheck) -> None:
    check = open_check(draft.state, move.check, move.step)
    character = draft.own(check.character, "accept this check", or_gm=True)
    in_grace = draft.ctx.now < grace_ends(draft.state, check)
    if draft.by_gm:
        if in_grace and not check.accepted and character.player != draft.ctx.actor:
            raise Refusal(
                f"{character.called}'s player is still choosing. Press Let it stand, "
                "or accept for them once they have had a moment."
            )
        settle(draft, check)
    elif check.accepted:
        raise Stale("You have accepted. It settles as soon as the GM has had a moment.")
    else:
        _go_on(draft, check.but(accepted=True))


def deadlines(state: Campaign) -> Iterator[float]:
    return (grace_ends(state, check) for check in open_checks(state) if check.accepted)


def time_up(draft: Draft) -> None:
    for key in list(draft.state.checks):
        check = draft.state.checks.get(key)
        if check and check.accepted and grace_ends(draft.state, check) <= draft.ctx.now:
            settle(draft, check)


def stop_clocks(draft: Draft, but_for: Container[int] = ()) -> None:
    for check in open_checks(draft.state):
        if check.accepted and check.id not in but_for:
            draft.put(check.but(accepted=False))


def legal(state: Campaign, user: int) -> Iterator[Move]:
    for check in open_checks(state):
        left, at = choices(state, check), (check.id, check.step)
        if state.characters[check.character].player == user:
            yield from (UseTag(*at, die, tag.id) for die in left.dice for tag in left.helping)
            yield from (UseBoon(*at, boon) for boon in left.boons)
            if not check.accepted:
                yield AcceptCheck(*at)
        if user == state.gm:
            yield from (Hinder(*at, tag.id) for tag in left.hindering)
            if left.hindering:
                yield LetStand(*at)
            if check.soul:
                yield SwitchSoul(*at)


def _refuse_critical(check: Check) -> None:
    if score(check)[1]:
        raise Refusal("The dice match, and nobody can reroll a critical.")


def _fresh(tags: tuple[Tag, ...], key: int) -> Tag:
    for tag in tags:
        if tag.id == key:
            return tag
    raise Refusal("That Tag can't be used here. Each Tag serves once in a check.")


def _reroll(
    draft: Draft, check: Check, thrown: tuple[bool, bool], tag: Tag, move: UseTag | Hinder
) -> None:
    how = draft.ctx.words(move.how, "How the Tag applies", LINE, optional=True)
    new = iter(draft.throw(sum(thrown), move.faces, draft.character(check.character).player))
    soul, strategy = (
        next(new) if again else face
        for face, again in zip(check.throws[-1].dice, thrown, strict=True)
    )
    by_gm = isinstance(move, Hinder)
    throw = Throw((soul, strategy), thrown, tag, by_gm, how, bool(move.faces), draft.last_roll)
    _go_on(
        draft,
        check.but(
            step=draft.step,
            throws=(*check.throws, throw),
            rolled_at=draft.ctx.now,
            stood=False,
            accepted=False,
        ),
    )


def _go_on(draft: Draft, check: Check) -> None:
    """Settle the check, unless somebody still has a say in it."""
    left = choices(draft.state, check)
    in_grace = check.challenge and left.hindering and draft.ctx.now < grace_ends(draft.state, check)
    if left.any and (in_grace or not check.accepted):
        draft.put(check)
    else:
        settle(draft, check)
