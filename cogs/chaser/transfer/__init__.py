"""`/chaser export`: the chronicle as a page and as Markdown, and the campaign as JSON."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from cogs.chaser.characters import portraits
from cogs.chaser.chronicle.story import latest_campaign
from cogs.chaser.common.links import EXPORT
from cogs.chaser.common.table import chaser
from cogs.chaser.transfer import importing  # noqa: F401  (it registers its command and screens)
from cogs.chaser.transfer.chronicle import Chronicle
from cogs.kit import Button, File, Screen, Tap, tapped
from cogs.kit.text import lines, tr
from cogs.pages.exporting import Log, past, send_export
from cogs.pages.rendering import render
from engine.chance import Seed
from engine.chaser.model.state import Campaign
from engine.chaser.rules import RULES
from engine.chaser.transfer.export import ANYONE, CampaignExport, export, reader_of
from engine.export import LARGEST, write

_HERE = Path(__file__).parent


def files(
    campaign: CampaignExport, faces: Mapping[int, bytes] | None = None, *, secret: bool = False
) -> list[File]:
    story = Chronicle(campaign, faces or {})
    name = f"dreamchaser-{campaign.dice.hash[:6]}{'-gm' if secret else ''}"
    pages = [
        File(f"{name}.{kind}", render(_HERE / f"chronicle.{kind}", story=story, dice=campaign.dice))
        for kind in ("html", "md")
    ]
    return [*pages, File(f"{name}.json", write(campaign))]


@chaser.command(name="export", description="Take the chronicle away, and a file to move it with")
@tapped
async def export_campaign(tap: Tap) -> None:
    await send(tap, await latest_campaign(tap), False)


@EXPORT.handler
async def send(tap: Tap, game_id: int, for_all: bool) -> None:
    game = await tap.load(RULES, game_id)
    nearby = game.is_at(tap.place)
    viewer = reader_of(game.state, tap.user_id, in_its_channel=nearby, for_all=for_all)
    at = 0 if for_all else tap.place.channel_id
    faces = {
        one.id: await portraits.stored(tap.store, game.place.guild_id, game_id, one) or b""
        for one in game.state.characters.values()
    }
    await send_export(
        tap, game, partial(_screen, game_id, game.state, game.seed, viewer, at, faces)
    )


def _screen(
    game_id: int,
    state: Campaign,
    seed: Seed,
    viewer: int,
    at: int,
    faces: Mapping[int, bytes],
    log: Log,
) -> Screen:
    secret = viewer != ANYONE
    history, draws = past(RULES, log)
    known = export(state, viewer, history, seed, draws, at)
    made = files(known, faces, secret=secret)
    text = lines(
        tr("**The GM's copy of the chronicle.** It holds your notes and prepared Challenges.")
        if secret
        else tr("**The chronicle**, with none of the GM's secrets."),
        tr("It has only your own desk. Each GM who takes turns gets theirs with `/chaser export`.")
        if secret and state.stored_desks
        else None,
        tr("🔒 It holds what happened in a private place, so mind who you share it with.")
        if any(moment.event.thread for moment in known.history)
        else None,
        tr("Open the **.html** in a browser, to read or print. The .md is for notes."),
        tr("`/chaser import` carries the campaign on elsewhere from the .json.")
        if len(made[-1].data) <= LARGEST
        else tr("The .json has grown past what `/chaser import` takes."),
        tr("-# `dreamtable verify` checks every die in the .json.")
        if state.finished
        else tr("-# Once the campaign has ended, the .json has the seed, for checking the dice."),
    )
    controls = [Button(tr("A copy for the players"), EXPORT(game_id, True))] if secret else []
    return Screen(text, controls, files=made)
