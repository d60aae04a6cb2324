"""The keepsake: a duel as a page, as Markdown and as JSON."""

from functools import partial
from pathlib import Path

from cogs.kit import Button, File, Form, Route, Screen, Tap, Text
from cogs.kit.text import lines, safe, tr
from cogs.pages.exporting import Log, past, send_export
from cogs.pages.rendering import render
from cogs.skate.common import routes
from cogs.skate.packs import library
from cogs.skate.transfer.contents import Keepsake
from engine.chance import Seed
from engine.export import write
from engine.skate.journal.reading import check_may_keep
from engine.skate.model.moves import GiveTitle
from engine.skate.model.pack import Pack
from engine.skate.model.state import Duel
from engine.skate.model.update import seated
from engine.skate.rules import SKATE
from engine.skate.transfer.export import DuelExport, export, title_for
from engine.words import NAME

TITLE = Route[int]("skate.title")

_HERE = Path(__file__).parent


def files(duel: DuelExport, *, data: bool = True) -> list[File]:
    contents, name = Keepsake(duel), f"dream-skate-{duel.dice.hash[:6]}"
    pages = [
        File(f"{name}.{kind}", render(_HERE / f"duel.{kind}", keepsake=contents, dice=duel.dice))
        for kind in ("html", "md")
    ]
    return [*pages, File(f"{name}.json", write(duel))] if data else pages


@routes.KEEPSAKE.handler
async def keepsake(tap: Tap, game_id: int) -> None:
    game = await tap.load(SKATE, game_id)
    duel = game.state
    check_may_keep(duel, tap.user_id)
    pack = await library.load(tap.bot, duel.pack.digest)
    await send_export(tap, game, partial(_screen, game_id, duel, game.seed, tap.user_id, pack))


@TITLE.handler
async def give_title(tap: Tap, game_id: int) -> None:
    if tap.filled:
        await tap.play(SKATE, game_id, GiveTitle(tap.fields.get("title", "")))
        await keepsake(tap, game_id)
        return
    duel = (await tap.load(SKATE, game_id)).state
    seated(duel, tap.user_id)
    hint = tr("It heads every copy made from now on. Either player can change it.")
    box = Text(
        "title", tr("A title"), title_for(duel, tap.user_id), hint, limit=NAME, required=False
    )
    await tap.form(Form(tr("Keepsake"), TITLE(game_id), [box]))


def _screen(game_id: int, duel: Duel, seed: Seed, viewer: int, pack: Pack, log: Log) -> Screen:
    is_player = duel.seat_of(viewer) is not None
    has_draft = any(one.has_unsealed and one.player == viewer for one in duel.alters)
    history, draws = past(SKATE, log)
    known = export(duel, viewer, history, seed, draws, pack)
    if not is_player:
        heading = tr("**Both journals**, as their writers shared them.")
    elif duel.ending:
        heading = tr("**Your keepsake:** both journals, every prompt and number, and the race.")
    elif duel.hands_over:
        heading = tr("**Your duel so far**, without either Alter's secrets.")
    else:
        heading = tr("**Your duel so far**, with only what you may know. It holds your secrets.")
    text = lines(
        f"📖 **{safe(known.table.title)}**" if known.table.title else None,
        heading,
        tr("It holds your unsealed draft, which nobody else has read.") if has_draft else None,
        tr("Open the **.html** in a browser, to read or print. The .md is for notes."),
        tr("-# `dreamtable verify` checks every die and card in the .json.")
        if known.dice.seed
        else None,
    )
    label = tr("Change the title") if known.table.title else tr("Give it a title")
    controls = [Button(label, TITLE(game_id))] if is_player and duel.ending else []
    return Screen(text, controls, files=files(known, data=is_player))
