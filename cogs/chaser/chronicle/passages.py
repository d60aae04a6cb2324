"""*Add to chronicle*, on any message's menu, and taking a passage out again."""

import re

import discord
from cachetools import LRUCache
from discord import app_commands
from msgspec.structs import replace

from cogs import prose
from cogs.chaser.chronicle.beats import speaker
from cogs.chaser.chronicle.finding import Finder, LastWord
from cogs.chaser.chronicle.story import latest_campaign
from cogs.chaser.common.links import READ
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import COMMANDS, Here
from cogs.kit import Button, Form, PeopleBox, Route, Screen, Style, Tap, tapped
from cogs.kit.text import lines, mention, safe, tr
from cogs.kit.ui.pager import LAST
from engine.chaser.chronicle.passages import (
    AddPassage,
    RemovePassage,
    proxied_for,
    refuse_unless_keeper,
)
from engine.chaser.model.events import PassageAdded, PassageRemoved
from engine.chaser.model.update import refuse_if_finished
from engine.chaser.rules import RULES
from engine.language import Phrase
from engine.refusal import Refusal, Stale
from engine.words import ENTRY, tidy

PASSAGE = Route[int]("chaser.passage")  # the message is chosen in a menu
WHOSE = Route[int, int, bool]("chaser.passage.whose")  # game, message, and whether one's own
TAKE_OUT = Route[int, int]("chaser.passage.out")
MANAGE = Route[int, int]("chaser.passage.manage")
EDIT = Route[int, int]("chaser.passage.edit")

GONE = Phrase("That passage is no longer in the chronicle.")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
# Discord gives a message's text only with the menu's command, so it waits here for its author.
_unclaimed: LRUCache[tuple[int, int], AddPassage] = LRUCache(100)


@app_commands.context_menu(name="Add to chronicle")
@app_commands.guild_only()
@tapped
async def from_menu(tap: Tap, message: discord.Message) -> None:
    here, last = await _last_word(tap, await latest_campaign(tap), message.id)
    text = _CUSTOM_EMOJI.sub(r"\1", message.clean_content).strip()
    if isinstance(last, PassageAdded):
        is_open = tap.user_id in here.table.everyone and not here.table.finished
        if not is_open or tidy(text, Phrase("A passage"), ENTRY, optional=True) in ("", last.text):
            await tap.reply(_kept(here, last, tr("📜 **This is already in the chronicle.**")))
            return
    refuse_if_finished(here.table)
    refuse_unless_keeper(here.table, tap.user_id)
    if message.author.id == tap.interaction.application_id or message.author == tap.bot.user:
        raise Refusal("I keep checks, Challenges and scenes by myself. Add what people write.")
    if not text or message.is_system():
        raise Refusal("That message has no text to keep. Pictures and files can't be added.")
    name, proxied = message.author.display_name, message.author.bot or bool(message.webhook_id)
    author = message.author.id
    if proxied:
        author = last.author if last else proxied_for(here.table, name) or 0
    move = AddPassage(message.id, author, name, text, message.created_at.timestamp(), proxied)
    if author > 0:
        await _add(tap, here, move, last)
        if message.attachments:
            await tap.reply(tr("I kept only its text. Pictures and files can't be added."))
        return
    _unclaimed[tap.user_id, message.id] = move
    question = lines(
        tr("**Who wrote this as {name}?**", name=safe(name)),
        prose.excerpt(text, 150),
        tr("A bot posted it for them. They will be able to take it out again, or erase it."),
    )
    mine = Button(tr("I did"), WHOSE(here.id, message.id, True), Style.PRIMARY)
    others = Button(tr("Someone else"), WHOSE(here.id, message.id, False))
    await tap.reply(Screen(question, [mine, others]))


COMMANDS.append(from_menu)


@WHOSE.handler
async def whose(tap: Tap, game_id: int, message: int, mine: bool) -> None:
    if (move := _unclaimed.get((tap.user_id, message))) is None:
        raise Stale("I no longer have that message. Choose Add to chronicle on it again.")
    if not mine and not tap.people:
        box = PeopleBox("who", tr("Who wrote it?"))
        await tap.form(Form(tr("Someone else"), WHOSE(game_id, message, False), [box]))
        return
    author = tap.user_id if mine else tap.people[0]
    here, last = await _last_word(tap, game_id, message)
    await _add(tap, here, replace(move, author=last.author if last else author), last)
    _unclaimed.pop((tap.user_id, message), None)


async def _add(tap: Tap, here: Here, move: AddPassage, last: LastWord) -> None:
    if (
        isinstance(last, PassageRemoved)
        and tap.user_id != last.by
        and (last.by == last.author or not here.view.is_gm)
    ):
        raise Refusal("That was taken out of the chronicle. Only whoever did so can put it back.")
    played = await tap.play(RULES, here.id, replace(move, again=isinstance(last, PassageAdded)))
    added = next(event for event in played.outcome.events if isinstance(event, PassageAdded))
    if isinstance(last, PassageAdded):
        said = tr("📜 **The chronicle now has the new wording.**")
    elif added.thread:
        said = tr("🔒 **Added to the chronicle, for this place and the GM only.**")
    elif played.game.state.scene:
        said = tr("📜 **Added to scene {number}.**", number=played.game.state.scene)
    else:
        said = tr("📜 **Added to the chronicle.**")
    await tap.show(_kept(here, added, said))


@PASSAGE.handler
async def picked(tap: Tap, game_id: int) -> None:
    await manage(tap, game_id, chosen(tap.values))


@MANAGE.handler
async def manage(tap: Tap, game_id: int, message: int) -> None:
    here, last = await _last_word(tap, game_id, message)
    if not isinstance(last, PassageAdded):
        raise Stale(GONE)
    asks = may_take_out(here, last) and not may_edit(here, last)
    heading = tr("**Take this out of the chronicle?**") if asks else None
    await tap.show(_kept(here, last, heading))


@TAKE_OUT.handler
async def take_out(tap: Tap, game_id: int, message: int) -> None:
    # Not `tap.load`: an author from outside the table presses this in a DM.
    game = await tap.store.load(RULES, game_id)
    last = await (await Finder.as_read_by(tap, game, tap.user_id, 0)).last_word(message)
    if not isinstance(last, PassageAdded):
        raise Stale(GONE)
    move = RemovePassage(message, last.author, last.posted_at)
    text = tr("**Taken out of the chronicle.**")
    if tap.user_id == last.author:  # Their words are theirs, even where they may no longer post.
        await tap.bot.play(RULES, game_id, move, actor=tap.user_id, vouched=True)
    else:
        await tap.play(RULES, game_id, move)
    await tap.show(Screen(text, [read_button(game_id)] if game.is_at(tap.place) else []))


def may_take_out(here: Here, passage: PassageAdded) -> bool:
    return here.view.is_gm or here.view.viewer == passage.author


def may_edit(here: Here, passage: PassageAdded) -> bool:
    is_theirs = passage.author == here.view.viewer and passage.author in here.table.everyone
    return is_theirs and passage.posted_at is not None and not here.table.finished


def read_button(game_id: int) -> Button:
    return Button(tr("Read the chronicle"), READ(game_id, LAST, LAST, LAST))


def _kept(here: Here, passage: PassageAdded, heading: str | None) -> Screen:
    text = lines(
        heading,
        f"**{safe(speaker(passage))}**",
        prose.excerpt(" ".join(passage.text.split()), 150),
        "-# " + _who_may_take_out(passage),
    )
    buttons = [read_button(here.id)]
    if may_edit(here, passage):
        buttons.insert(0, Button(tr("Edit"), EDIT(here.id, int(passage.message)), Style.PRIMARY))
    if may_take_out(here, passage):
        out = TAKE_OUT(here.id, int(passage.message))
        buttons.append(Button(tr("Take it out"), out, Style.DANGER))
    return Screen(text, buttons)


def _who_may_take_out(passage: PassageAdded) -> str:
    if passage.dated is not None:  # A file can give its words any account, so name none.
        return tr("It came in an imported file. Its author or the GM can take it out.")
    return tr("Its author ({name}) or the GM can take it out.", name=mention(passage.author))


async def _last_word(tap: Tap, game_id: int, message: int) -> tuple[Here, LastWord]:
    finder = await Finder.of(tap, game_id)
    return finder.here, await finder.last_word(message)
