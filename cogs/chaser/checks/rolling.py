"""`/check`: asks for what was left out, then rolls. For someone else's character, the GM calls."""

from collections.abc import Iterable

from discord import app_commands
from msgspec.structs import replace

from cogs.chaser.checks.calls import ANSWER, CALL, ask_call, call
from cogs.chaser.checks.check_form import DESCRIBE, as_filled, check_form, is_complete
from cogs.chaser.checks.rerolls import report
from cogs.chaser.common.reading import chosen, faces
from cogs.chaser.common.table import COMMANDS, Here, campaign, campaign_for
from cogs.kit import Button, Route, Screen, Style, Tap, Typing, suggests, tapped
from cogs.kit.text import tr
from engine.chaser.checks.calls import CallCheck, call_key, called
from engine.chaser.checks.intent import Intent, actors, answering, roller, with_the_obvious
from engine.chaser.checks.rolling import RollCheck
from engine.chaser.checks.who import UNTRAINED, strategies_of
from engine.chaser.model.character import Character
from engine.chaser.model.names import term
from engine.chaser.model.terms import Soul, Track
from engine.chaser.rules import RULES
from engine.language import joined
from engine.refusal import Refusal, Stale
from engine.words import named

PICK = Route[int, Intent]("chaser.check")


@suggests
async def strategy_names(typing: Typing) -> Iterable[tuple[str, str]]:
    here = await campaign_for(typing)
    one = _character_named(here, typing.options.character) or here.character_of(typing.user_id)
    rated = {second.name: second.rating for second in strategies_of(one).values()}
    return ((f"{name} {rated[name]}", name) for name in rated if typing.matching([name]))


@suggests
async def challenge_names(typing: Typing) -> Iterable[str]:
    here = await campaign_for(typing)
    return typing.matching(one.name for one in here.table.challenges.values())


@suggests
async def character_names(typing: Typing) -> Iterable[str]:
    return typing.matching(
        one.name for one in actors((await campaign_for(typing)).table, typing.user_id)
    )


@app_commands.command(description="Roll a Dreamchaser check. I'll ask for whatever you leave out")
@app_commands.describe(
    strategy="The skill you use, or Untrained, or Wealth",
    soul="Reason if you use it as practised, Imagine if you improvise",
    challenge="The Challenge you act against",
    track="Whether you go at that Challenge with Mind, Body or Spirit",
    action="What you do, for the record",
    character="An ally that you run; or, for the GM, who should roll. Leave it out to call several",
    dice="Two real dice, Soul die first, if your table allows them",
)
@app_commands.choices(
    soul=[app_commands.Choice(name=term(soul), value=soul.value) for soul in Soul],
    track=[app_commands.Choice(name=term(track), value=track.value) for track in Track],
)
@app_commands.autocomplete(
    strategy=strategy_names, challenge=challenge_names, character=character_names
)
@app_commands.guild_only()
@tapped
async def check(
    tap: Tap,
    strategy: str | None = None,
    soul: str | None = None,
    challenge: str | None = None,
    track: str | None = None,
    action: str = "",
    character: str | None = None,
    dice: str = "",
) -> None:
    here = await campaign(tap)
    one = _character_named(here, character)
    if not one and (strategy or dice or not here.view.is_gm):
        if here.view.is_gm and not any(
            own.player == tap.user_id for own in actors(here.table, here.view.viewer)
        ):
            raise Refusal("Only players roll. To call for a check, name the character too.")
        one = here.character_of(tap.user_id)
    intent = Intent(
        one.id if one else None,
        here.challenge_named(challenge).id
        if challenge or (track and len(here.nearby) == 1)
        else None,
        _strategy_named(one, strategy) if one and strategy else None,
        Soul(soul) if soul else None,
        Track(track) if track else None,
    )
    await _go_on(tap, here, intent, action, dice)


COMMANDS.append(check)


@PICK.handler
async def pick(tap: Tap, game_id: int, intent: Intent) -> None:
    if tap.values:
        intent = replace(intent, challenge=chosen(tap.values))
    # Without a count of checks, a second press would roll again. So such a button opens the form.
    await _go_on(tap, await campaign(tap, game_id), intent, confirm=intent.checks is None)


@DESCRIBE.handler
async def describe(tap: Tap, game_id: int, intent: Intent) -> None:
    here = await campaign(tap, game_id)
    if not tap.filled:
        await _go_on(tap, here, intent, confirm=True)
        return
    typed = tap.fields.get("action", ""), tap.fields.get("dice", "")
    await _roll(tap, game_id, as_filled(tap, here, intent), *typed)


@ANSWER.handler
async def answer(tap: Tap, game_id: int, number: int) -> None:
    here = await campaign(tap, game_id)
    if not (due := called(here.table, call_key(number))):
        raise Stale("That call was answered, or has lapsed.")
    if not (one := next((one for one in due if one.player == tap.user_id), None)):
        raise Refusal("Only {names} can still answer this call.", names=[it.called for it in due])
    await _go_on(tap, here, answering(one.id, here.table.calls[one.id]))


async def _go_on(
    tap: Tap, here: Here, intent: Intent, action: str = "", dice: str = "", *, confirm: bool = False
) -> None:
    if intent.character is None and here.view.is_gm:
        await _as_gm(tap, here, intent, action)
        return
    one = roller(here.table, tap.user_id, intent, tap.now)
    if one.player != tap.user_id:
        against = intent.challenge or 0
        move = CallCheck(one.id, intent.strategy, intent.soul, against, intent.track, action)
        await call(tap, here.id, move)
        return
    intent = with_the_obvious(here.table, one, intent)
    if confirm or not is_complete(here, one, intent):
        await tap.form(check_form(here, one, intent, action, dice))
    else:
        await _roll(tap, here.id, intent, action, dice)


async def _as_gm(tap: Tap, here: Here, intent: Intent, action: str) -> None:
    allies = [one for one in actors(here.table, tap.user_id) if one.player == tap.user_id]
    if not allies or action:
        await ask_call(tap, here.id, intent, action)
        return
    buttons = [
        Button(one.called, PICK(here.id, replace(intent, character=one.id))) for one in allies
    ]
    calling = Button(tr("Call for a check"), CALL(here.id, intent), Style.PRIMARY)
    await tap.show(Screen(tr("Call on the players, or roll for an ally?"), [calling, *buttons]))


async def _roll(tap: Tap, game_id: int, intent: Intent, action: str, dice: str) -> None:
    played = await tap.play(RULES, game_id, roll_of(intent, action, dice))
    await report(tap, played, played.outcome.answer or "")


def roll_of(intent: Intent, action: str, dice: str = "") -> RollCheck:
    return RollCheck(
        intent.character or 0,
        intent.checks or 0,
        intent.strategy or UNTRAINED,
        intent.soul or Soul.IMAGINE,
        intent.challenge or 0,
        intent.track,
        action,
        faces(dice),
    )


def _character_named(here: Here, name: str | None) -> Character | None:
    one = named(name, here.table.characters.values(), lambda one: one.name) if name else None
    if name and not one:
        raise Refusal(
            "No character is called “{name}”. /sheet shows who is at the table.", name=name
        )
    return one


def _strategy_named(one: Character, name: str) -> int:
    rated = strategies_of(one)
    # Editing a command that was autocompleted leaves its label, rating and all.
    names = [(it.name, key) for key, it in rated.items()]
    names += ((f"{it.name} {it.rating}", key) for key, it in rated.items())
    names += ((it.stock, key) for key, it in rated.items() if it.stock)
    if match := named(name, names, lambda pair: pair[0]):
        return match[1]
    choices = joined((it.name for it in rated.values()), either=True)
    raise Refusal(
        "{name} has no Strategy called “{typed}”. Choose {choices}.",
        name=one.called,
        typed=name,
        choices=choices,
    )
