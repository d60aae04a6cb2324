"""`/chaser import`, and the message on which players take their characters back."""

import discord
from discord import app_commands

from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import PLAY, campaign, chaser, draws, refuse_in_a_dm
from cogs.kit import Button, Form, Menu, Note, Option, PeopleBox, Route, Screen, Tap, tapped
from cogs.kit.text import clip, lines, mention, safe, tr, tr_n
from cogs.kit.workers import Caps, Job
from engine.chaser.characters.returning import Reassign, Reclaim, UnclaimedView
from engine.chaser.model.desk import Desk
from engine.chaser.model.names import name_shown
from engine.chaser.model.update import found
from engine.chaser.rules import RULES
from engine.chaser.transfer.importing import Import
from engine.export import LARGEST, check_size
from engine.language import Phrase
from engine.refusal import Refusal, Stale
from engine.store import quota
from engine.store.people import personal

GIVE = Route[int]("chaser.give")
GIVE_WHOM = Route[int]("chaser.give-whom")  # the character is chosen in a menu
GIVE_TO = Route[int, int]("chaser.give-to")  # game, character

_BACK = Phrase("That character is already back at the table.")


@chaser.command(name="import", description="Carry a campaign on here, with you as GM")
@app_commands.describe(file="The .json from /chaser export")
@tapped
async def import_campaign(tap: Tap, file: discord.Attachment) -> None:
    refuse_in_a_dm(tap)
    payers = tap.user_id, tap.place.guild_id
    try:
        check_size(file.size)
        await quota.refuse_if_full(tap.store.database, *payers, file.size)
        unpacked = LARGEST if file.filename.lower().endswith(".zip") else file.size
        with Job(tap.user_id, Caps.for_export(unpacked)) as job:
            data = await tap.download(file)
            arrival = await job.run(Import, data)
        await quota.refuse_if_full(tap.store.database, *payers, arrival.size)
    except Refusal as refusal:
        name = clip(file.filename, 60)
        raise Refusal(
            "I didn't import {name}, and nothing has changed.\n{fault}", name=name, fault=refusal
        ) from None
    state = (await tap.start(RULES, arrival.begin)).game.state
    await tap.reply(
        lines(
            tr(
                "**Imported, at session {number}.** You are the GM, with new dice.",
                number=state.session.number,
            ),
            *(f"⚠️ {safe(str(doubt))}" for doubt in arrival.doubts),
            tr_n(
                "Ask your players to take back their characters: {n} character to go.",
                "Ask your players to take back their characters: {n} characters to go.",
                len(state.unclaimed),
            )
            if state.unclaimed
            else None,
            tr("This file had no GM's notes or prepared Challenges.")
            if state.desk == Desk()
            else None,
            "-# " + tr("Portraits, open checks and votes, and `/undo`'s memory don't travel."),
        )
    )


@draws(UnclaimedView)
def unclaimed(game_id: int, view: UnclaimedView) -> Screen:
    if view.finished or not view.characters:
        return Screen(tr("This campaign was imported. No character is waiting for a player now."))
    text = lines(
        "### " + tr("Take your character back"),
        tr(
            "This campaign has moved here, with its story. **Press your character's name** to "
            "take your seat again. Until then they are off the table."
        ),
        "-# "
        + tr("On another account now, or taking someone over? The GM gives you the character."),
    )
    called = _numbered([name_shown(one.name) for one in view.characters])
    names = [
        Button(tr("{name} (ally)", name=name) if one.ally else name, PLAY(game_id, Reclaim(one.id)))
        for one, name in zip(view.characters, called, strict=True)
    ]
    return Screen(text, [names, Button(tr("Give a character"), GIVE(game_id))])


def _numbered(names: list[str]) -> list[str]:
    """Tell apart characters who are called alike, as all those are who have no name yet."""
    return [
        f"{name} {names[: n + 1].count(name)}" if names.count(name) > 1 else name
        for n, name in enumerate(names)
    ]


@GIVE.handler
async def give(tap: Tap, game_id: int) -> None:
    here = await campaign(tap, game_id)
    here.gm_only(Phrase("Only the GM can give a character to someone else."))
    waiting = here.table.unclaimed.values()
    called = _numbered([one.called for one in waiting])
    options = [
        Option(name, str(one.id), one.role) for one, name in zip(waiting, called, strict=True)
    ]
    if not options:
        raise Stale("Every character is back at the table.")
    menu = Menu(tr("Character"), GIVE_WHOM(game_id), options)
    await tap.reply(Screen(tr("**Which character?**"), [menu]))


@GIVE_WHOM.handler
async def give_whom(tap: Tap, game_id: int) -> None:
    waiting = (await campaign(tap, game_id)).table.unclaimed
    one = found(waiting, chosen(tap.values), _BACK)
    question = Note(tr("**Who will play {name}?**", name=safe(one.called)))
    who = PeopleBox("who", tr("Their new player"))
    await tap.form(Form(tr("Give a character"), GIVE_TO(game_id, one.id), [question, who]))


@GIVE_TO.handler
async def give_to(tap: Tap, game_id: int, character: int) -> None:
    player = next(iter(tap.people), 0)
    state = (await tap.play(RULES, game_id, Reassign(character, player))).game.state
    await personal.note_named(tap.store, game_id, player)
    name = safe(found(state.unclaimed, character, _BACK).called)
    await tap.show(
        tr(
            "{player} can now press **{name}** to take them. Let them know.",
            player=mention(player),
            name=name,
        )
    )
