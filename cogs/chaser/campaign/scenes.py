"""`/chaser scene`, and the announcement of a Boon that lasts."""

import discord
from discord import app_commands

from cogs import prose
from cogs.chaser.campaign.routes import OWN_CHARACTER, PASS, REDO_SCENE
from cogs.chaser.characters.creation import creation_screen
from cogs.chaser.characters.sheet import SHEET
from cogs.chaser.chronicle.telling import scene_boxes
from cogs.chaser.common.links import DESCRIBE, as_gm, seat_of
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import after, campaign, chaser, draws, play
from cogs.chaser.common.wording import name_of, safe_name, scene_heading
from cogs.kit import Button, Form, Screen, Tap, tapped
from cogs.kit.text import lines, safe, tr
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import Join, PassSeat
from engine.chaser.model.events import NarrationBegan, PrivateSceneBegan, SceneBegan, SceneDescribed
from engine.chaser.model.terms import Boon
from engine.chaser.model.update import found
from engine.language import Phrase
from engine.words import ENTRY

MOST_SHOWN = 1500  # characters of a description; the chronicle has it all


@chaser.command(description="GM: begin a new scene, which restores everyone's Health")
@app_commands.describe(
    title="Where or when it is",
    heal="Set it to False if there has been no time to recover",
    description="What they see and hear. You can also add it afterwards",
    gm="A player to run this scene, while you play your own character",
)
@tapped
async def scene(
    tap: Tap,
    title: str = "",
    heal: bool = True,
    description: str = "",
    gm: discord.User | None = None,
) -> None:
    here = await campaign(tap)
    move = NewScene(here.table.scene, heal, title, description)
    await play(tap, here.id, PassSeat(gm.id, move) if gm and gm.id != tap.user_id else move)


@PASS.handler
async def pass_seat(tap: Tap, game_id: int, scene: int, to: int) -> None:
    here = await after(tap, game_id, PassSeat(to or chosen(tap.values), NewScene(scene)))
    if not tap.answered:
        own = seat_of(here)
        text = tr("You now play {name}. Your desk is put away for next time.", name=name_of(own))
        await tap.show(Screen(text, [Button(tr("My sheet"), SHEET(game_id, own.id))]))


@OWN_CHARACTER.handler
async def own_character(tap: Tap, game_id: int) -> None:
    here = await as_gm(tap, game_id, Phrase("That button is for the GM."))
    if not here.seat:
        here = await after(tap, game_id, Join())
    await tap.show(await creation_screen(tap, here))


@REDO_SCENE.handler
async def begin_again(tap: Tap, game_id: int, key: int) -> None:
    table = (await as_gm(tap, game_id, Phrase("Only the GM can begin a scene."))).table
    drafts = {one.id: one for one in table.desk.drafts}
    draft = found(drafts, key, Phrase("That scene has already been begun again."))
    if tap.filled:
        title, text = tap.fields.get("title", ""), tap.fields.get("text", "")
        await play(tap, game_id, NewScene(table.scene, True, title, text, key))
        return
    boxes = scene_boxes(draft.title, draft.description)
    await tap.form(Form(tr("New scene"), REDO_SCENE(game_id, key), boxes))


@draws(SceneBegan)
def scene_began(game_id: int, event: SceneBegan) -> Screen:
    health = tr("Everyone's Health is full again.") if event.healed else tr("Nobody recovers.")
    zones = [safe(name) for name in event.zones_ended]
    return _scene(
        game_id,
        event,
        f"-# {health}" if event.hurt else None,
        "-# " + tr("The Zone ends for {names}.", names=zones) if zones else None,
    )


@draws(SceneDescribed)
def scene_described(game_id: int, event: SceneDescribed) -> Screen:
    return _scene(game_id, event)


def _scene(game_id: int, event: SceneBegan | SceneDescribed, *notes: str | None) -> Screen:
    heading = scene_heading(event.number, safe(event.title))
    text = lines(f"## 🎬 {heading}", _told(event.description, MOST_SHOWN), *notes)
    describe = Button(tr("Describe (GM)"), DESCRIBE(game_id, event.number))
    return Screen(text, [] if event.description else [describe])


def _told(description: str, limit: int) -> str | None:
    return prose.excerpt(description, limit) if description else None


@draws(PrivateSceneBegan)
def private_scene_began(game_id: int, event: PrivateSceneBegan) -> Screen:
    note = tr(
        "It stays here, but sheets are the whole table's. "
        "Health comes back with the table's next scene."
    )
    return Screen(
        lines(
            f"## 🔒 {safe(event.title) or tr('A private scene')}",
            _told(event.description, ENTRY),
            f"-# {note}",
        )
    )


@draws(NarrationBegan)
def narration_began(game_id: int, event: NarrationBegan) -> Screen:
    name = safe_name(event.name)
    return Screen(
        lines(
            tr("✨ **{name} enters The Zone**, for the rest of this scene.", name=name)
            if event.boon is Boon.ZONE
            else tr("✨ **{name} becomes The One**, for the rest of this session.", name=name),
            tr(
                "Their player says what happens, with no dice. "
                "In a Challenge, each action is a Double Success."
            ),
            "-# " + tr("Their Belief is now {belief}.", belief=event.belief),
        )
    )
