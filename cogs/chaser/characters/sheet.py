"""`/sheet`: a character, with edits for its player and the GM."""

from collections.abc import Iterator

import discord
from discord import app_commands

from cogs.chaser.characters import keeping, parts, portraits, sheet_forms
from cogs.chaser.characters.introductions import COMPARE
from cogs.chaser.characters.sheet_forms import TITLES, Section
from cogs.chaser.checks.rolling import PICK
from cogs.chaser.common.links import BUY, CREATE, KEEP, REWARDS, running
from cogs.chaser.common.reading import NOT_A_CHOICE, chosen, picked
from cogs.chaser.common.table import COMMANDS, PLAY, Here, after, campaign, draws
from cogs.chaser.common.wording import absence, changed, dotted, menu_label
from cogs.kit import (
    Beside,
    Block,
    Button,
    Control,
    Divider,
    Form,
    Menu,
    Option,
    Route,
    Screen,
    Style,
    Tap,
    tapped,
)
from cogs.kit.text import lines, mention, quote, safe, tr, tr_n, width
from engine.chaser.campaign.scenes import Narrate, narrations
from engine.chaser.characters.sheets import Rights, rights_of
from engine.chaser.checks.intent import Intent
from engine.chaser.checks.scoring import BOON_COST, tag_rerolls
from engine.chaser.model.character import Character, SheetPart
from engine.chaser.model.events import Edited
from engine.chaser.model.names import term
from engine.chaser.model.terms import Boon
from engine.language import Phrase
from engine.refusal import Refusal

SHEET = Route[int, int]("chaser.sheet")  # game, character; or 0 for the one chosen in a menu
SHARE = Route[int, int]("chaser.share")
EDIT = Route[int, int]("chaser.edit")
SAVE = Route[int, int, Section]("chaser.save")
FINISH = Route[int]("chaser.create.finish")

LONGEST_TITLE = 45  # of a form

_NOT_THEIRS = Phrase("Only {name}'s player or the GM can edit that sheet.")
_NARRATE = {
    Boon.ZONE: Phrase("Narrate this scene, with no dice."),
    Boon.ONE: Phrase("Narrate this session, with no dice."),
}
_NARRATING = {
    Boon.ZONE: Phrase("**The Zone:** narrates this scene, with no dice."),
    Boon.ONE: Phrase("**The One:** narrates this session, with no dice."),
}


@app_commands.command(description="Show a Dreamchaser character, and edit it if you may")
@app_commands.describe(player="Whose character (default: yours)")
@app_commands.guild_only()
@tapped
async def sheet(tap: Tap, player: discord.User | None = None) -> None:
    here = await campaign(tap)
    everyone = list(here.table.characters.values())
    if player is None and everyone and not any(one.player == tap.user_id for one in everyone):
        character = everyone[0]
    elif everyone or not here.view.is_gm:
        character = here.character_of(player.id if player else tap.user_id)
    else:
        raise Refusal("Nobody has joined yet, so there is no sheet to show.")
    await tap.show(await sheet_screen(tap, here, character))


COMMANDS.append(sheet)


@SHEET.handler
async def show(tap: Tap, game_id: int, character: int) -> None:
    here = await campaign(tap, game_id)
    await tap.show(await sheet_screen(tap, here, here.character(character or chosen(tap.values))))


@SHARE.handler
async def share(tap: Tap, game_id: int, character: int) -> None:
    here = await campaign(tap, game_id)
    one = here.character(character)
    picture = portraits.picture(one, await portraits.of(tap, here, one))
    await tap.announce(
        Screen(blocks=list(_blocks(here, one)), picture=picture, accent=parts.ACCENT)
    )


@KEEP.handler
async def keep_mine(tap: Tap, game_id: int) -> None:
    here = await campaign(tap, game_id)
    if not here.seat or not here.seat.ready:
        raise Refusal("You have no finished character in that campaign.")
    await keeping.keep(tap, here)
    news = tr(
        "**{name} is kept.** In your next campaign, **My character** will offer them.",
        name=safe(here.seat.called),
    )
    await tap.show(
        await sheet_screen(tap, here, here.seat, news) if tap.on_private_message else news
    )


@EDIT.handler
async def pick_section(tap: Tap, game_id: int, character: int) -> None:
    if section := picked(Section, tap.values):
        await edit(tap, game_id, character, section)
        return
    here = await running(tap, game_id)
    one = here.character(character)
    if portraits.CHOOSE in tap.values:
        await portraits.ask(tap, here, one)
    elif portraits.REMOVE not in tap.values:
        raise Refusal(NOT_A_CHOICE)
    elif _rights(here, one) is None:
        raise Refusal(_NOT_THEIRS.message, name=one.called)
    else:
        await portraits.put(tap, here, one, None)
        await tap.show(await sheet_screen(tap, here, one, tr("**The portrait is removed.**")))


@portraits.PORTRAIT.handler
async def portrait(tap: Tap, game_id: int, character: int) -> None:
    here = await running(tap, game_id)
    one = here.character(character)
    if not tap.filled:
        await portraits.ask(tap, here, one)
        return
    await portraits.receive(tap, here, one)
    await tap.show(await sheet_screen(tap, here, one, tr("**The portrait is saved.**")))


@SAVE.handler
async def edit(tap: Tap, game_id: int, character: int, section: Section) -> None:
    here = await campaign(tap, game_id)
    one = here.character(character)
    rights = _rights(here, one)
    if rights is None:
        raise Refusal(_NOT_THEIRS.message, name=one.called)
    if section not in sheet_forms.sections(one, rights):
        raise Refusal("{name} is in play, so only the GM can change that now.", name=one.called)
    title = tr("{part}: {name}", part=TITLES[section], name=one.called)
    if width(title) > LONGEST_TITLE:
        title = str(TITLES[section])
    boxes = sheet_forms.boxes(one, section, rights)
    if not await tap.edit(Form(title, SAVE(game_id, one.id, section), boxes)):
        return
    here = await after(tap, game_id, sheet_forms.move_of(one, section, tap.fields))
    await tap.show(await sheet_screen(tap, here, here.character(character)))


@draws(Edited)
def edited(game_id: int, event: Edited) -> Screen:
    who = (
        tr("✏️ The GM made an edit:")
        if event.as_gm
        else tr("✏️ {player} made an edit:", player=mention(event.by))
    )
    return Screen(lines(who, *changed(event.changes)))


async def sheet_screen(tap: Tap, here: Here, one: Character, news: str = "") -> Screen:
    png = await portraits.of(tap, here, one)
    blocks = list(_blocks(here, one))
    if one.player == here.view.viewer and _in_play(here, one):
        blocks += _boons(here, one)
    controls: list[Control] = [] if here.table.finished else [list(_buttons(tap, here, one))]
    if rights := _rights(here, one):
        options = [Option(str(TITLES[part]), part) for part in sheet_forms.sections(one, rights)]
        options += portraits.options(here, one, png)
        controls.append(Menu(tr("Edit…"), EDIT(here.id, one.id), options))
    others = [
        Option(await menu_label(tap, other), str(key))
        for key, other in here.table.characters.items()
        if key != one.id
    ]
    if others:
        controls.append(Menu(tr("Another sheet…"), SHEET(here.id, 0), others))
    picture = portraits.picture(one, png)
    return Screen(news, controls, picture, blocks=blocks, accent=parts.ACCENT)


def _blocks(here: Here, one: Character) -> Iterator[Block]:
    player = mention(one.player)
    whose = tr("an ally run by {player}", player=player) if one.ally else player
    yield parts.heading(one, whose, absence(one.present, here.table.sits_out(one)))
    yield quote(one.about) if one.about else None
    if one.todo:
        todo = dotted(str(parts.TITLES[part]) for part in one.todo)
        yield tr("**Still to write:** {parts}", parts=todo)
    yield Divider()
    yield parts.written(one, SheetPart.HEALTH)
    if one.ally:
        yield parts.written(one, SheetPart.TAGS)
        return
    yield parts.written(one, SheetPart.SOUL)
    yield _belief(one)
    yield tr("-# The next Boon is free.") if one.free_boon else None
    yield str(_NARRATING[one.narrating]) if one.narrating else None
    yield parts.wealth(one)
    if one.wealth_now < one.wealth:
        yield tr("-# Back to {n} when the session ends.", n=one.wealth)
    listed = (SheetPart.TAGS, SheetPart.STRATEGIES, SheetPart.RELATIONSHIPS, SheetPart.BELONGINGS)
    if written := [text for part in listed if (text := parts.written(one, part))]:
        yield Divider()
        yield from written


def _belief(one: Character) -> str:
    if one.belief in (1, 2):
        return tr("**Belief** {belief} (1 Strategy die reroll)", belief=one.belief)
    return tr_n(
        "**Belief** {belief} ({n} Tag reroll a check)",
        "**Belief** {belief} ({n} Tag rerolls a check)",
        tag_rerolls(one.belief),
        belief=one.belief,
    )


def _boons(here: Here, one: Character) -> Iterator[Block]:
    cost = tr("-# It is free.") if one.free_boon else tr("-# It costs {n} Belief.", n=BOON_COST)
    for boon in narrations(one):
        button = Button(term(boon), PLAY(here.id, Narrate(one.id, boon)))
        yield Beside(lines(str(_NARRATE[boon]), cost), button)


def _buttons(tap: Tap, here: Here, one: Character) -> Iterator[Button]:
    mine, is_gm = one.player == here.view.viewer, here.view.is_gm
    seated, can_act = one == here.seat, _in_play(here, one)
    reward = seated and one.ready and bool(one.picks)
    if reward:
        yield Button(tr("Claim a reward"), REWARDS(here.id), Style.PRIMARY)
    if one.ready and (mine or is_gm) and can_act:
        label = tr("Roll a check") if mine else tr("Call for a check")
        yield Button(label, PICK(here.id, Intent(one.id)), Style.PLAIN if reward else Style.PRIMARY)
    if seated and not one.played:
        style = Style.PLAIN if one.ready else Style.PRIMARY
        yield Button(tr("Step by step"), CREATE(here.id), style)
    if seated and not one.ready:
        yield Button(tr("Quick start"), FINISH(here.id))
    if seated and one.ready:
        if can_act:
            yield Button(tr("Buy something"), BUY(here.id))
        yield Button(tr("Keep a copy"), KEEP(here.id))
    if is_gm and not seated and len(here.table.seats) > 1:
        yield Button(tr("Compare everyone"), COMPARE(here.id))
    if tap.place.guild_id:
        yield Button(tr("Post in the channel"), SHARE(here.id, one.id))


def _in_play(here: Here, one: Character) -> bool:
    table = here.table
    return not (table.finished or table.no_rolls or table.sits_out(one))


def _rights(here: Here, one: Character) -> Rights | None:
    return None if here.table.finished else rights_of(here.table.gms, here.view.viewer, one)
