"""The GM picks a text, present or past, and strikes it for good."""

import hashlib
from collections.abc import Iterable

from cogs.chaser.campaign.routes import ACCENT, STRIKE
from cogs.chaser.common.links import SEATS
from cogs.chaser.common.table import campaign
from cogs.kit import Button, Control, Form, Menu, Option, Route, Screen, Style, Tap, Text
from cogs.kit.text import clip, lines, mention, quote, tr
from cogs.kit.ui.pager import paged
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.campaign.striking import GM_STRIKES, StrikeText, texts_in
from engine.chaser.model.desk import Desk
from engine.chaser.model.events import LimitsAdded
from engine.chaser.rules import RULES
from engine.refusal import Refusal, Stale
from engine.words import LINE, NAME, NOBODY, Words, folded

FIND = Route[int]("chaser.strike.find")
ASK = Route[int]("chaser.strike.ask")
CONFIRM = Route[int, str]("chaser.strike.yes")  # with the text's key


@STRIKE.handler
async def choose(tap: Tap, game_id: int, page: int) -> None:
    texts = list((await _present(tap, game_id)).items())
    pager = paged(len(texts), page, STRIKE, game_id, size=MOST_OPTIONS)
    text = lines(
        "### " + tr("Strike a text"),
        tr("It leaves the board, the sheets, the chronicle and later exports, for good."),
    )
    controls: list[Control] = [
        *await _menu(tap, game_id, pager.shown(texts)),
        pager.buttons(),
        [Button(tr("Find by its words…"), FIND(game_id)), Button(tr("Back"), SEATS(game_id))],
    ]
    await tap.show(Screen(text, controls, accent=ACCENT))


@FIND.handler
async def find(tap: Tap, game_id: int) -> None:
    present = await _present(tap, game_id)
    if not tap.filled:
        box = Text("words", tr("A few of its words"), limit=NAME)
        await tap.form(Form(tr("Strike a text"), FIND(game_id), [box]))
        return
    sought = folded(tap.fields.get("words", ""))
    texts = present | await _past(tap, game_id)
    found = [(key, words) for key, words in texts.items() if sought in folded(words)]
    if not found:
        raise Refusal("Nobody has written that in this campaign.")
    if len(found) > MOST_OPTIONS:
        raise Refusal("Too many texts have those words. Type more of them.")
    back = Button(tr("Back"), STRIKE(game_id, 0))
    await tap.show(Screen("### " + tr("Strike a text"), [*await _menu(tap, game_id, found), back]))


@ASK.handler
async def ask(tap: Tap, game_id: int) -> None:
    words = await _with_key(tap, game_id, "".join(tap.values))
    text = lines(
        tr("**Strike this for good?** It can't be undone."),
        quote(clip(words, LINE)),
        f"-# {mention(words.by)}" if words.by else None,
    )
    yes = Button(tr("Yes, strike it"), CONFIRM(game_id, _key(words)), Style.DANGER)
    await tap.show(Screen(text, [yes, Button(tr("Back"), STRIKE(game_id, 0))]))


@CONFIRM.handler
async def confirm(tap: Tap, game_id: int, key: str) -> None:
    words = await _with_key(tap, game_id, key)
    await tap.play(RULES, game_id, StrikeText(words.by, words))
    await tap.show(Screen(tr("It is struck."), [Button(tr("Strike another"), STRIKE(game_id, 0))]))


async def _menu(tap: Tap, game_id: int, texts: Iterable[tuple[str, Words]]) -> list[Menu]:
    options = [
        Option(words, key, await tap.name_of(words.by) if words.by else "") for key, words in texts
    ]
    return [Menu(tr("Which text?"), ASK(game_id), options)] if options else []


async def _with_key(tap: Tap, game_id: int, key: str) -> Words:
    words = (await _present(tap, game_id)).get(key) or (await _past(tap, game_id)).get(key)
    if not words:
        raise Stale("That is no longer there to show.")
    return words


async def _present(tap: Tap, game_id: int) -> dict[str, Words]:
    here = await campaign(tap, game_id)
    here.gm_only(GM_STRIKES)
    return _keyed(here.table.but(desk=Desk()))


async def _past(tap: Tap, game_id: int) -> dict[str, Words]:
    """It reads the whole log, so it is only for a text that was searched for."""
    history = await tap.store.history(await tap.load(RULES, game_id), tap.user_id)
    events = [logged.event for logged in history]
    # A limit has no author, and one that was taken off the list is still in old messages.
    limits = texts_in([event for event in events if isinstance(event, LimitsAdded)])
    return _keyed(events) | {_key(words): words for words in limits}


def _keyed(thing: object) -> dict[str, Words]:
    """People's texts, without the bot's own or those of anyone who has erased their data."""
    return {_key(words): words for words in texts_in(thing) if words and words.by > NOBODY}


def _key(words: Words) -> str:
    """A text is too long for a button's id."""
    return hashlib.sha256(f"{words.by} {words}".encode()).hexdigest()[:24]
