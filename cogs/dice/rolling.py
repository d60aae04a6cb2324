"""`/roll` and its buttons.

Nothing of a roll is stored. Discord sends the pressed message with each press, and only the bot
can write that message, so the buttons read the roll from it: they outlive restarts, fit any
expression, and can't be made to reveal a roll that never happened.
"""

import re
from functools import partial

import discord
from discord import app_commands

from cogs.dice import for_gm
from cogs.dice.ledger import Ledger
from cogs.dice.questions import Dialects, answered, commented, pressed, question
from cogs.dice.suggestions import dice_suggestions
from cogs.dice.typed import DIALECT_HELP, audience_of, read
from cogs.dice.wording import picture_of, request_in, told
from cogs.kit import Button, File, Route, Screen, Style, Tap, tapped
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import countdown, lines, mention, tr
from engine.dice import roller
from engine.dice.dialects import DialectName
from engine.dice.notation import Ambiguous
from engine.dice.terms import Audience, RollRequest, most_secret
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import LINE, tidy

AGAIN = Route[Audience]("roll.again")
TRY = Route[()]("roll.try")
REVEAL = Route[Audience]("roll.reveal")
ANSWER = Route[Audience, int, Dialects]("roll.answer")

# The line that says who sees a roll. It starts with a lock, except in rolls of release 1.0.0.
_SECRET_NOTE = re.compile(r"\n-# (?:🔒 .*|Only you and the GM see this\.)")


@app_commands.command(description="Roll dice, such as 3d6, d20+4, 4d6dl1 or a saved roll")
@app_commands.describe(
    dice="Such as 3d6, d20+4 adv or 2d20kh1, or the name of a saved roll",
    comment="What the roll is for",
    private="Only you see it, until you reveal it",
    gm="Private, with a copy for this channel's GM",
    dialect=DIALECT_HELP,
)
@app_commands.autocomplete(dice=dice_suggestions)
@tapped
async def roll(
    tap: Tap,
    dice: str,
    comment: str | None = None,
    private: bool = False,
    gm: bool = False,
    dialect: DialectName | None = None,
) -> None:
    comment = tidy(comment, Phrase("A comment"), LINE, optional=True) if comment else ""
    audience = audience_of(private, gm)
    try:
        request = await read(tap, dice, dialect)
    except Ambiguous as doubt:
        await _ask(tap, doubt, audience, comment)
        return
    await _roll(tap, commented(request, comment), most_secret(audience, request.audience))


async def _ask(tap: Tap, doubt: Ambiguous, audience: Audience, comment: str = "") -> None:
    answer = partial(ANSWER, most_secret(audience, doubt.audience))
    await tap.reply(question(doubt, answer, comment))


@ANSWER.handler
async def answer(tap: Tap, audience: Audience, number: int, dialects: Dialects) -> None:
    request = await answered(tap, ANSWER(audience, number, dialects), number, dialects)
    await _roll(tap, request, audience)


@TRY.handler
async def try_dice(tap: Tap) -> None:
    await _roll(tap, await read(tap, "2d20kh1+3", "dreamtable"), "me")


@AGAIN.handler
async def again(tap: Tap, audience: Audience) -> None:
    try:
        request = request_in(pressed(tap, AGAIN(audience)).content)
    except Ambiguous as doubt:
        await _ask(tap, doubt, audience)
        return
    await _roll(tap, request, audience)


@REVEAL.handler
async def reveal(tap: Tap, audience: Audience) -> None:
    message = pressed(tap, REVEAL(audience))
    files = await _files_of(message)
    revealed = Ledger.of(tap.bot).revealed
    if message.id in revealed:
        raise Refusal("That roll has been revealed already.")
    revealed[message.id] = None
    text = _SECRET_NOTE.sub("", message.content).rstrip()
    when = countdown(message.created_at.timestamp())
    await tap.show(Screen(lines(text, f"-# {tr('Revealed.')}"), [_again(audience)], files=files))
    public = lines(text, f"-# {tr('Rolled privately {when}.', when=when)}")
    await tap.announce(Screen(public, [_again("all")], files=files))


async def _roll(tap: Tap, request: RollRequest, audience: Audience) -> None:
    gms = [gm for gm in await for_gm.gms_here(tap) if gm != tap.user_id] if audience == "gm" else []
    results = roller.roll(request, cup := roller.Cup())
    text, picture = told(tap.user_id, request, results), picture_of(results)
    Ledger.of(tap.bot).count(tap.user_id, results)
    if audience == "all":
        await tap.announce(Screen(text, [_again(audience)], picture))
        return
    if gms:
        names = [mention(gm) for gm in gms]
        text += "\n-# 🔒 " + tr("Only you and the GM, {gm}, see this.", gm=names)
    buttons = [Button(tr("Reveal"), REVEAL(audience), Style.PRIMARY), _again(audience)]
    await tap.reply(Screen(text, buttons, picture))
    for gm in gms:
        await for_gm.send(tap, gm, request, cup.throws)


def _again(audience: Audience) -> Button:
    return Button(tr("Roll again"), AGAIN(audience))


async def _files_of(message: discord.Message) -> list[File]:
    """The file that holds the whole of a roll that was too long for its message."""
    try:
        texts = [each for each in message.attachments if not each.filename.endswith(".png")]
        return [File(each.filename, await each.read()) for each in texts]
    except UNDELIVERED:
        raise Refusal("I couldn't fetch this roll's file from Discord. Try again.") from None
