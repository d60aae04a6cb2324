"""The rules in plain words: a first-timer's lessons, and the answers to *Why?*."""

from collections.abc import Iterator

from cogs.kit.text import safe, tr
from cogs.skate.common import phrases
from cogs.skate.common.phrases import ACTIONS, SKILLS
from engine.cards.playing import label
from engine.language import Phrase
from engine.skate.model.pack import worded_trait
from engine.skate.model.terms import BASE_LIMIT, Action, ActionResult, Critical, Lesson
from engine.skate.model.views import AlterView

LESSONS = {
    Lesson.GOAL: Phrase(
        "First to 10 Wakefulness wakes and wins. Each turn, pick one action and draw."
    ),
    Lesson.HAND: Phrase(
        "Your Effect Limit caps what Wake Up can gain, and each card in your hand raises it by 1. "
        "So Progress is a good first move."
    ),
    Lesson.AWAY: Phrase(
        "You change places every turn. Away from home, your two skills swap values."
    ),
    Lesson.COPY: Phrase(
        "Away, Copy replaces Progress. It pays when you think the other will gain a lot."
    ),
    Lesson.HARM: Phrase(
        "You can afford Harm now. Taking the other's cards makes their gains smaller."
    ),
    Lesson.SCRY: Phrase(
        "Try Scry: if you know your next card, you can choose an action to suit it."
    ),
    Lesson.HARMED: Phrase("Harm takes your oldest cards. Progress at home wins new ones."),
    Lesson.RISING_CR: Phrase(
        "Your Wakefulness adds to every CR, so the last few points are the hardest."
    ),
    Lesson.TEST: Phrase(
        "Dice plus skill must beat the Challenge Rating (CR): Wakefulness plus the card."
    ),
    Lesson.JOURNAL: Phrase(
        "Each card asks a question. Your answer never changes a number, so enjoy it."
    ),
    Lesson.LIMIT: Phrase(
        "You gain as much as you beat the CR by, but at most 1 plus the cards you hold."
    ),
    Lesson.FACE_CARD: Phrase(
        "In Wake Up and Harm, a face card raises your limit, and you draw again."
    ),
    Lesson.CRITICAL: Phrase("Two 6s always succeed, with a little extra. Two 1s always fail."),
    Lesson.SUITS: Phrase("In Progress, the card's suit picks the skill and adds a side effect."),
    Lesson.DISCLOSURE: Phrase(
        "The other Alter hears of Harm, Copy and a gift. The rest stays secret."
    ),
}


def choices(view: AlterView) -> Iterator[str]:
    """What is worth knowing before the card is drawn."""
    other = phrases.short(view.other)
    yield tr(
        "Here you have **Awaken {awaken}** and **Sabotage {sabotage}**. Three dice and a skill "
        "must beat your Wakefulness plus the card.",
        awaken=view.awaken,
        sabotage=view.sabotage,
    )
    if (trait := worded_trait(view.trait)).name:
        yield tr("**Your Trait, {name}:** {text}", name=safe(trait.name), text=safe(trait.text))
    for action in view.actions:
        yield f"**{ACTIONS[action]}:** {tr(_FINE_PRINT[action].message, other=other)}"
    yield tr(
        "**Scry** makes any test {n} harder. Success shows your next card; two 1s cost "
        "1 Wakefulness.",
        n=view.scry_modifier,
    )


_FINE_PRINT = {
    Action.WAKE_UP: Phrase("Rolls Awaken, and is free to fail."),
    Action.PROGRESS: Phrase(
        "♥ and ♦ roll Awaken, ♣ and ♠ Sabotage. Failing on ♥ costs a card, and on ♣ "
        "1 Wakefulness. Succeeding on ♠ costs 1, and on ♦ gives {other} a card."
    ),
    Action.COPY: Phrase(
        "♥ and ♣ roll Awaken, ♦ and ♠ Sabotage. It copies a Harm too, for 1 Wakefulness. "
        "Failing, or copying a failure, costs 1 (a missed Harm, 2). {other} is told."
    ),
    Action.HARM: Phrase("Rolls Sabotage. You pay, and {other} is told, even if you miss."),
}


def why(result: ActionResult) -> Iterator[str]:
    """The test, a step at a time."""
    terms, level = result.terms, result.level
    yield f"**{phrases.verdict(result)}**"
    yield "1. " + tr(
        "**The Challenge Rating (CR) was {cr}:** {parts}. The card counts {value}.",
        cr=result.cr,
        parts=phrases.cr_parts(result),
        value=terms.value,
    )
    parts = phrases.total_parts(result)
    yield "2. " + tr("**Your Total was {total}:** {parts}.", total=result.total, parts=parts)
    if result.critical is Critical.FAILURE:
        yield "3. " + tr("**Two or more 1s are a critical failure**, whatever the Total.")
    elif result.critical:
        yield "3. " + tr("**Two or more 6s are a critical success**, whatever the Total.")
    elif level > 0:
        yield "3. " + tr("**The Total beat the CR by {n}.**", n=level)
    else:
        yield "3. " + tr("**The Total has to be higher than the CR**, and it wasn't.")
    if result.success:
        yield "4. " + " ".join(_reward(result, level))
    if result.action in (Action.PROGRESS, Action.COPY):
        yield phrases.small(tr("The card's suit chose {skill}.", skill=SKILLS[terms.skill]))
    if len(result.cards) > 1:
        face = label(result.cards[0])
        if result.success:
            yield phrases.small(tr("{card} was set aside, and leaves the game.", card=face))
        else:
            yield phrases.small(tr("{card} was set aside, and is discarded.", card=face))


def _reward(result: ActionResult, level: int) -> Iterator[str]:
    if result.action is Action.PROGRESS:
        yield tr("**Progress wins the card**, while your hand has room.")
        if result.critical:
            yield tr("A critical brings a second.")
        return
    if result.action is Action.COPY:
        yield tr("**Copy waits for the other Alter.** If they gain or Harm, you do as much.")
        if result.critical:
            yield tr("A critical adds 1.")
        return
    if level <= 0:
        effect = 1
        yield tr("**The Effect was 1:** all that a critical gives when the Total falls short.")
    else:
        face, limit = len(result.cards) - 1, result.limit
        held, effect = result.terms.limit - BASE_LIMIT - face, min(level, limit)
        parts = [tr("{n} to start with", n=BASE_LIMIT)]
        if held:
            parts.append(tr("{n} for your hand", n=held))
        if face:
            parts.append(tr("1 for the face card"))
        if result.critical:
            parts.append(tr("1 for the critical"))
        yield tr(
            "**The Effect was {effect}:** you won by {level}, and your Effect Limit was {limit} "
            "({parts}).",
            effect=effect,
            level=level,
            limit=limit,
            parts=parts,
        )
    if result.effect > effect:
        yield tr("Your Trait adds {n}.", n=result.effect - effect)
