"""`/odds`: the exact chances of an expression, a Dream Skate test or a Dreamchaser check."""

from collections import Counter
from functools import partial
from itertools import product
from statistics import mean

from discord import app_commands
from discord.app_commands import Range

from cogs import pictures
from cogs.dice.questions import Dialects, answered, question
from cogs.dice.spread import percent, spread, table
from cogs.dice.suggestions import dice_suggestions
from cogs.dice.typed import DIALECT_HELP, read
from cogs.kit import Route, Screen, Tap, tapped
from cogs.kit.text import lines, tr
from cogs.kit.workers import Caps, Job, TooCostly
from cogs.pictures import Bar
from engine.chaser.checks.scoring import UNTRAINED_RATING, succeeds
from engine.dice.dialects import DialectName
from engine.dice.notation import Ambiguous
from engine.dice.odds.summary import summary
from engine.dice.terms import RollRequest
from engine.language import Phrase, Sense, number
from engine.refusal import Refusal
from engine.skate.turns.odds import full_deck_odds

CAPS = Caps(seconds=3)
PUBLIC = "Show the answer to the whole channel"
# By successes.
OUTCOMES = (Phrase("No Success"), Phrase("Success with a Catch"), Phrase("Double Success"))
IN_SHORT = (Phrase("No Success"), Phrase("With a Catch"), Sense("Double Success", "Double"))
CRITICALS = (Phrase("Critical Failure"), Phrase("Critical Both"), Phrase("Critical Success"))

ANSWER = Route[bool, int, Dialects]("odds.answer")

odds_group = app_commands.Group(name="odds", description="Exact chances, before you roll")


@odds_group.command(name="dice", description="The chances of any roll")
@app_commands.describe(
    dice="Such as 4d6dl1, or with a target: d20+5>=15", public=PUBLIC, dialect=DIALECT_HELP
)
@app_commands.autocomplete(dice=dice_suggestions)
@tapped
async def of_dice(
    tap: Tap, dice: str, public: bool = False, dialect: DialectName | None = None
) -> None:
    try:
        request = await read(tap, dice, dialect)
    except Ambiguous as doubt:
        await tap.reply(question(doubt, partial(ANSWER, public)))
        return
    await _tell(tap, request, public)


@ANSWER.handler
async def answer(tap: Tap, public: bool, choice: int, dialects: Dialects) -> None:
    await _tell(
        tap, await answered(tap, ANSWER(public, choice, dialects), choice, dialects), public
    )


async def _tell(tap: Tap, request: RollRequest, public: bool) -> None:
    if len(request.expressions) > 1 or request.expressions[0].times > 1:
        raise Refusal("I work out one roll at a time. Leave out the others.")
    try:
        with Job(tap.user_id, CAPS) as job:
            found = await job.run(summary, request.notation)
    except TooCostly:
        raise Refusal(
            "That has too many outcomes to work out exactly. Try fewer dice or fewer sides: "
            "100d20 and 20d20kh10 both fit."
        ) from None
    await (tap.announce if public else tap.reply)(spread(request, found))


@odds_group.command(description="The chances of a Dream Skate test: Wake Up or Harm")
@app_commands.describe(
    skill="Your Awaken or Sabotage where you are now",
    wakefulness="Your Wakefulness",
    hand="How many cards you hold. Each raises the Effect Limit",
    scry="Your Scry modifier, if you Scry this turn",
    public=PUBLIC,
)
@tapped
async def skate(
    tap: Tap,
    skill: Range[int, 0, 10],
    wakefulness: Range[int, 0, 20] = 0,
    hand: Range[int, 0, 5] = 0,
    scry: Range[int, 0, 10] = 0,
    public: bool = False,
) -> None:
    by_value = full_deck_odds(skill, wakefulness + scry, hand)
    chances = [each.success for each in by_value.values()]
    effect = mean(each.effect for each in by_value.values())
    names = ["A" if value == 1 else str(value) for value in by_value]
    crs = (str(wakefulness + scry + value) for value in by_value)
    values = {"skill": skill, "wakefulness": wakefulness, "scry": scry}
    rows = zip(names, crs, map(percent, chances), strict=True)
    text = lines(
        tr(
            "**{chance}** to succeed at Wake Up or Harm, with a full deck. The Effect averages "
            "{effect}, failures included.",
            chance=percent(mean(chances)),
            effect=number(float(effect), 2),
        ),
        tr("3d6 + {skill} must beat Wakefulness {wakefulness} + the card + Scry {scry}.", **values)
        if scry
        else tr("3d6 + {skill} must beat Wakefulness {wakefulness} + the card.", **values),
        table((tr("Card"), tr("CR"), tr("Success")), *rows),
        "-# "
        + tr(
            "Two 6s always succeed, and two 1s always fail. In a duel, your turn shows the odds "
            "for the cards that you have left."
        ),
    )
    bars = [Bar(name, float(chance)) for name, chance in zip(names, chances, strict=True)]
    screen = Screen(
        text, picture=pictures.chart(tr("The chance of success by card, as bars"), bars)
    )
    await (tap.announce if public else tap.reply)(screen)


@odds_group.command(description="The chances of a Dreamchaser check")
@app_commands.describe(
    soul="The rating of Imagine or Reason",
    strategy=f"The rating of the Strategy. With none that fits, it is {UNTRAINED_RATING}",
    equal_succeeds="Your table lets a die that equals its rating succeed",
    public=PUBLIC,
)
@tapped
async def chaser(
    tap: Tap,
    soul: Range[int, 1, 10],
    strategy: Range[int, 1, 10] = UNTRAINED_RATING,
    equal_succeeds: bool = False,
    public: bool = False,
) -> None:
    throws = list(product(range(1, 11), repeat=2))
    hits = [
        succeeds(first, soul, equal_succeeds) + succeeds(second, strategy, equal_succeeds)
        for first, second in throws
    ]
    every = Counter(hits)
    matching = Counter(n for n, dice in zip(hits, throws, strict=True) if dice[0] == dice[1])
    # There are a hundred throws, so a count is a percentage.
    rule = (
        tr("A die succeeds at or under its rating, and matching dice are a critical.")
        if equal_succeeds
        else tr("A die succeeds under its rating, and matching dice are a critical.")
    )
    text = lines(
        tr(
            "**{chance}%** for at least one success, with Soul Skill {soul} and Strategy "
            "{strategy}.",
            chance=every[1] + every[2],
            soul=soul,
            strategy=strategy,
        ),
        *(
            f"{OUTCOMES[n]}: **{every[n]}%**"
            + (f" ({matching[n]}% {CRITICALS[n]})" if matching[n] else "")
            for n in (2, 1, 0)
        ),
        f"-# {rule} {tr('This is the first throw, before any reroll or Boon.')}",
    )
    bars = [Bar(str(IN_SHORT[n]), every[n] / 100) for n in (2, 1, 0)]
    screen = Screen(text, picture=pictures.chart(tr("The chance of each outcome, as bars"), bars))
    await (tap.announce if public else tap.reply)(screen)
