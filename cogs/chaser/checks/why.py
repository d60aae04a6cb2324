"""What is behind a check's *Why?* button: its arithmetic, its odds and the rules that applied."""

from collections.abc import Iterator

from msgspec import Struct

from cogs.chaser.common.wording import outcome
from cogs.kit import Button, Route, Screen, Tap
from cogs.kit.text import tr, tr_n
from engine.chaser.checks.check_view import CheckView
from engine.chaser.checks.scoring import chance_in_ten, succeeds
from engine.chaser.model.action import CheckResult
from engine.chaser.model.names import term
from engine.chaser.model.terms import Boon, Dice, Soul
from engine.language import Phrase

BOONS = {
    Boon.HOPE: Phrase("Hope turns one miss into a success."),
    Boon.FAITH: Phrase("Faith makes it a Double Success."),
    Boon.TIDE: Phrase("The Tide makes it a Critical Success."),
    Boon.ZONE: Phrase("The Zone lets the player narrate this scene, without dice."),
    Boon.ONE: Phrase("The One lets the player narrate this session, without dice."),
}


class Facts(Struct, frozen=True, array_like=True):
    """All that *Why?* needs, so that it works long after the check has left the campaign."""

    dice: Dice | None
    ratings: Dice
    equal_succeeds: bool
    boon: Boon | None
    successes: int
    critical: bool
    damage: bool
    one_shot: bool
    soul: Soul | None = None
    rerolls: int = 0


WHY = Route[Facts]("chaser.why")


def why_button(view: CheckView) -> Button:
    check, result = view.check, view.result
    facts = Facts(
        check.throws[-1].dice if check.throws else None,
        check.ratings,
        check.equal_succeeds,
        check.boon,
        result.successes,
        result.critical,
        bool(result.dealt or result.taken),
        result.one_shot,
        check.soul,
        len(check.throws[1:]),
    )
    return Button(tr("Why?"), WHY(facts))


@WHY.handler
async def why(tap: Tap, facts: Facts) -> None:
    result = CheckResult(min(2, max(0, facts.successes)), facts.critical)
    heading = tr("**Why {outcome}?**", outcome=outcome(result))
    await tap.reply(Screen(heading, blocks=[*_dice(facts), *_rules(facts)]))


def _dice(facts: Facts) -> Iterator[str]:
    if not facts.dice:
        return
    if facts.equal_succeeds:
        yield tr("Each d10 succeeds at or under its rating, by a house rule.")
    else:
        yield tr("Each d10 succeeds under its rating.")
    names = (term(facts.soul), tr("Strategy")) if facts.soul else (tr("First"), tr("Second"))
    for name, face, rating in zip(names, facts.dice, facts.ratings, strict=True):
        mark = "✅ " if succeeds(face, rating, facts.equal_succeeds) else "❌ "
        yield mark + tr("{name} {rating}: rolled **{face}**", name=name, rating=rating, face=face)
    if facts.rerolls > 0:
        yield tr_n("That is after {n} reroll.", "That is after {n} rerolls.", facts.rerolls)
    first, second = (chance_in_ten(rating, facts.equal_succeeds) for rating in facts.ratings)
    both, none = first * second, (10 - first) * (10 - second)
    yield "-# " + tr(
        "The odds of one throw: two successes {both}%, one {one}%, none {none}%.",
        both=both,
        one=100 - both - none,
        none=none,
    )


def _rules(facts: Facts) -> Iterator[str]:
    if facts.boon:
        yield str(BOONS[facts.boon])
        yield tr("It is a Boon, bought with Belief.")
    elif facts.critical:
        yield tr("The dice match, which makes it a critical. Nobody can reroll one.")
    else:
        yield tr("With a Tag, the player can reroll a miss, and the GM the successes.")
    if facts.damage:
        yield tr("Each success costs the Challenge 1, and each miss the character 1.")
        if facts.critical:
            yield tr("A critical doubles both.")
    if facts.one_shot:
        yield tr("This table plays One Shot: a critical on the first throw decides a Challenge.")
