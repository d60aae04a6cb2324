"""Asks which reading was meant, where dice tools disagree or words may be notation.

As with a roll, nothing is stored: a button finds its reading in the message that it is on.
"""

import re
from collections.abc import Callable

import discord
from msgspec.structs import replace

from cogs.dice.wording import comment_in, comment_line
from cogs.kit import Button, Route, Screen, Tap
from cogs.kit.prefs import set_person_prefs
from cogs.kit.text import clip, lines, safe, tr, width
from engine.dice.dialects import DIALECTS, DialectName
from engine.dice.notation import Ambiguous, parse_clean
from engine.dice.reading import reading
from engine.dice.terms import RollRequest
from engine.language import joined
from engine.refusal import Refusal

Dialects = tuple[DialectName, ...]

REMEMBER = Route[DialectName]("roll.remember")

LONGEST_READING = 200
LONGEST_MESSAGE = 2000


def question(
    doubt: Ambiguous,
    answer: Callable[[int, Dialects], str],
    comment: str = "",
    heading: str | None = None,
) -> Screen:
    """`answer` makes the id of a reading's button, whose handler calls `answered`."""
    rows: list[str | None] = []
    buttons = []
    for number, (dialects, request, name) in enumerate(doubt.readings, 1):
        words = clip(reading(request), LONGEST_READING)
        if dialects:
            label = joined(dialect.title for dialect in dialects)
            words = words or tr("just as it stands")
            rows.append(f"{number}. **{label}**: {words} · `{request.notation}`")
        else:
            is_last = number == len(doubt.readings)
            label = str(name or (tr("The words are a comment") if is_last else tr("All of it")))
            row = " · ".join(filter(None, (f"**{label}**", words, f"`{request.notation}`")))
            rows += f"{number}. {row}", comment_line(commented(request, comment))
        buttons.append(
            Button(f"{number}. {label}", answer(number, tuple(d.name for d in dialects)))
        )
    first = doubt.readings[0]
    text = lines(
        heading,
        f"**{tr('Which do you mean?')}** {safe(str(doubt.problem))}",
        *rows,
        comment_line(commented(first.request, comment)) if first.dialects else None,
    )
    if width(text) > LONGEST_MESSAGE:  # the rest would go into a file, out of the buttons' reach
        raise doubt
    return Screen(text, buttons)


async def answered(tap: Tap, button: str, number: int, dialects: Dialects) -> RollRequest:
    """The reading that was chosen. The question gives way to an offer to remember its tool."""
    message = pressed(tap, button).content
    row = re.search(rf"^{number}\. .*`([^`]+)`$(\n> .*)?", message, re.MULTILINE)
    if not row:
        raise Refusal("I can't read that roll any more. Use /roll.")
    expressions = parse_clean(row[1]).expressions
    if not dialects:  # each of these readings has its own comment, on the line below it
        await tap.show(tr("Read as {dice}.", dice=f"`{row[1]}`"))
        return RollRequest(expressions, comment_in(row[2] or ""))
    titles = [DIALECTS[name].title for name in dialects]
    offers = [
        Button(tr("Always as {tool}", tool=title), REMEMBER(name))
        for name, title in zip(dialects, titles, strict=True)
    ]
    text = tr("Read as in {tools}. Shall I read all your dice that way?", tools=titles)
    await tap.show(Screen(text, offers))
    return RollRequest(expressions, comment_in(message))


@REMEMBER.handler
async def remember(tap: Tap, dialect: DialectName) -> None:
    await set_person_prefs(tap.store, tap.user_id, dialect=dialect)
    await tap.show(
        tr("I now read your dice as {tool} does. `/dice` changes it.", tool=DIALECTS[dialect].title)
    )


def commented(request: RollRequest, comment: str) -> RollRequest:
    return replace(request, comment=" · ".join(filter(None, (request.comment, comment))))


def pressed(tap: Tap, custom_id: str) -> discord.Message:
    """The message that was pressed, if it really has that button."""
    message = tap.interaction.message
    rows = message.components if message else ()
    buttons = (button for row in rows for button in getattr(row, "children", ()))
    if message is None or not any(button.custom_id == custom_id for button in buttons):
        raise Refusal("That button is no longer on that roll. Use /roll for a new one.")
    return message
