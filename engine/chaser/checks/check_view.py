"""A check's message: what it comes to as the dice lie, and the choices left in it."""

from msgspec.structs import replace

from engine.chaser.checks.scoring import (
    BOON_COST,
    BOON_NEEDS,
    CheckDie,
    hits,
    score,
    succeeds,
    tag_rerolls,
)
from engine.chaser.model.action import Check, CheckResult
from engine.chaser.model.character import Tag, TagKind
from engine.chaser.model.pace import GRACE_SECONDS, HOLD_SECONDS
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import Boon, Record, Soul
from engine.chaser.model.update import Pinging
from engine.game import Pace
from engine.refusal import Stale
from engine.words import Words


class Choices(Record, frozen=True):
    """What may still be done to an open check. A side that can't reroll has no Tags listed."""

    dice: tuple[CheckDie, ...] = ()  # which the player may reroll
    helping: tuple[Tag, ...] = ()
    rerolls: int = 0
    boons: tuple[Boon, ...] = ()
    hindering: tuple[Tag, ...] = ()
    gm_rerolls: int = 0

    @property
    def any(self) -> bool:
        return bool(self.helping or self.boons or self.hindering)


class CheckView(Pinging, frozen=True):
    check: Check
    name: Words
    player: int
    result: CheckResult  # while it is open, what settling would do
    choices: Choices = Choices()
    # These matter only while it is open, and are left out afterwards so that the post stays put.
    belief: int = 0
    boon_cost: int = 0
    real_dice: bool = False
    settles_at: float | None = None
    distant_gm: int = 0  # The GM to ping. It is 0 at a live table, where they are watching anyway.
    paused: bool = False
    distant_co_gm: int = 0
    may_switch: bool = False  # a critical that waits for the GM to confirm its Soul Skill
    # It is settled, and still has the button that leads back to its Challenge.
    goes_on: bool = False


def check_key(check: int) -> str:
    return f"check:{check}"


def check_view(state: Campaign, check: Check) -> CheckView:
    character = state.characters[check.character]
    if check.result:
        goes_on = (
            check.id in state.checks and check.challenge in state.challenges and not state.no_rolls
        )
        return CheckView(
            check, character.stored_name, character.player, check.result, goes_on=goes_on
        )
    return CheckView(
        check,
        character.stored_name,
        character.player,
        result_of(state, check),
        choices(state, check),
        character.belief,
        0 if character.free_boon else BOON_COST,
        state.settings.real_dice,
        grace_ends(state, check) if check.accepted else None,
        0 if state.settings.pace is Pace.LIVE else state.gm,
        state.pause is not None,
        0 if state.settings.pace is Pace.LIVE else state.co_gm,
        may_switch_critical(state, check),
    )


def only_loses_buttons(before: CheckView, after: CheckView) -> bool:
    old, new = before.check, after.check
    check = old.but(
        player_offer=old.player_offer and new.player_offer, gm_offer=old.gm_offer and new.gm_offer
    )
    return after == replace(before, check=check, goes_on=before.goes_on and after.goes_on)


def open_checks(state: Campaign) -> list[Check]:
    return [check for check in state.checks.values() if not check.result]


def open_check(state: Campaign, key: int, step: int) -> Check:
    check = state.checks.get(key)
    if not check or check.result:
        raise Stale("That check is settled.")
    if check.step != step:
        raise Stale("The dice have changed since then. Look at the check again.")
    return check


def grace_ends(state: Campaign, check: Check) -> float:
    usual = check.rolled_at + GRACE_SECONDS[state.settings.pace]
    return usual if check.held_at is None else max(usual, check.held_at + HOLD_SECONDS)


def may_switch_critical(state: Campaign, check: Check) -> bool:
    """Whether the first throw is a critical that the other Soul Skill would score differently."""
    if not check.soul or check.stood or check.switched or len(check.throws) != 1:
        return False
    character, (face, other) = state.characters[check.character], check.throws[0].dice
    verdicts = {succeeds(face, character.soul(soul), check.equal_succeeds) for soul in Soul}
    return face == other and len(verdicts) > 1


def result_of(state: Campaign, check: Check) -> CheckResult:
    successes, critical = score(check)
    challenge = state.challenges.get(check.challenge)
    if not challenge or not check.track:
        return CheckResult(successes, critical)
    weight = 2 if critical else 1
    dealt, taken = successes * weight, (2 - successes) * weight
    one_shot = (
        state.settings.one_shot
        and check.opening
        and critical
        and len(check.throws) == 1
        and check.boon is None
    )
    left = state.characters[check.character].left
    won = (
        dealt > 0
        and not challenge.has_fallen
        and (one_shot or dealt >= challenge.left[check.track])
    )
    fell = taken > 0 and (one_shot or taken >= left[check.track])
    had = challenge.left[check.track], left[check.track]
    return CheckResult(successes, critical, dealt, taken, won, fell, one_shot, had)


def rerolls_left(state: Campaign, check: Check) -> tuple[int, int]:
    """How many rerolls the player has left, and how many the GM has."""
    character = state.characters[check.character]
    by_gm = sum(throw.by_gm for throw in check.throws)
    by_player = len(check.throws) - 1 - by_gm
    return (
        0 if character.ally else max(0, tag_rerolls(character.belief) - by_player),
        max(0, 1 + len(character.tags_of(TagKind.DOUBT)) - by_gm),
    )


def choices(state: Campaign, check: Check) -> Choices:
    character = state.characters[check.character]
    successes, critical = score(check)
    improving = [Boon.HOPE, Boon.FAITH] if successes < 2 else []
    if successes < 2 or not critical:
        improving.append(Boon.TIDE)
    belief = 0 if character.ally else character.belief
    boons = tuple(boon for boon in improving if belief >= BOON_NEEDS[boon])
    if critical:
        return Choices(boons=boons)

    challenge = state.challenges.get(check.challenge)
    used = {throw.tag.id for throw in check.throws if throw.tag}
    tags = (*character.tags, *(challenge.tags if challenge else ()))
    fresh = tuple(tag for tag in tags if tag.id not in used)
    helping = tuple(tag for tag in fresh if tag.kind is not TagKind.DOUBT)
    rerolls, gm_rerolls = rerolls_left(state, check)
    dice = tuple(
        die
        for die, hit in zip(CheckDie, hits(check), strict=True)
        if rerolls and helping and not hit and (belief > 2 or die is CheckDie.STRATEGY)
    )
    may_hinder = gm_rerolls and successes and not check.stood
    return Choices(
        dice, helping if dice else (), rerolls, boons, fresh if may_hinder else (), gm_rerolls
    )
