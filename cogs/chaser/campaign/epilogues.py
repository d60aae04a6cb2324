"""Writing an epilogue, and correcting it."""

from cogs import prose
from cogs.chaser.campaign.routes import EPILOGUE
from cogs.chaser.common.table import campaign, draws, play
from cogs.chaser.common.wording import safe_name
from cogs.kit import Button, Form, Note, Route, Screen, Tap, Text
from cogs.kit.text import clip, lines, tr
from engine.chaser.campaign.epilogues import WriteEpilogue, epilogue_of, from_history
from engine.chaser.chronicle import bookmarks as labels
from engine.chaser.model.events import EpilogueWritten
from engine.chaser.rules import RULES
from engine.store.play.bookmarks import Bookmarks
from engine.words import ENTRY

WRITE = Route[int, bool]("chaser.epilogue.write")  # with whether it is their character's


@EPILOGUE.handler
async def epilogue(tap: Tap, game_id: int) -> None:
    here = await campaign(tap, game_id)
    if tap.filled or not (here.view.is_gm and here.seat and here.seat.ready):
        await write(tap, game_id, not here.view.is_gm)
        return
    buttons = [
        Button(clip(here.seat.called, 60), WRITE(game_id, True)),
        Button(tr("The world"), WRITE(game_id, False)),
    ]
    await tap.reply(Screen(tr("Whose epilogue? You can write both."), buttons))


@WRITE.handler
async def write(tap: Tap, game_id: int, of_character: bool) -> None:
    game = await tap.load(RULES, game_id)
    label = labels.epilogue(tap.user_id, of_character=of_character)
    logged = (await (await Bookmarks.of(tap.store, game)).latest([label])).get(label)
    earlier = from_history(logged.event) if logged else None
    written = epilogue_of(game.state, tap.user_id, of_character, earlier)
    if written.character:
        name = safe_name(written.name)
        question = tr("A day later, or fifty years: what became of **{name}**?", name=name)
    else:
        question = tr("A day later, or fifty years: what became of the world?")
    note = Note(lines(question, tr("-# The whole table sees it.")))
    box = Text("epilogue", tr("Epilogue"), written.text, limit=ENTRY, long=True)
    if await tap.edit(Form(tr("Epilogue"), WRITE(game_id, of_character), [note, box])):
        move = WriteEpilogue(tap.fields.get("epilogue", ""), of_character, earlier)
        await play(tap, game_id, move, tr("It is written."))


@draws(EpilogueWritten)
def epilogue_written(game_id: int, event: EpilogueWritten) -> Screen:
    title = (
        tr("### {name}'s epilogue", name=safe_name(event.name))
        if event.name
        else tr("### The GM's epilogue")
    )
    own = Button(tr("Write or correct my epilogue"), EPILOGUE(game_id))
    return Screen(lines(title, prose.excerpt(event.text, ENTRY)), [own])
