"""The GM's forms for a scene's description and a session's recap."""

from cogs.chaser.chronicle import reader
from cogs.chaser.chronicle.finding import Finder
from cogs.chaser.common.links import DESCRIBE, RECAP
from cogs.kit import Form, Tap, Text
from cogs.kit.text import tr
from engine.chaser.chronicle import telling as rules
from engine.chaser.model.update import refuse_if_finished
from engine.chaser.rules import RULES
from engine.language import Phrase
from engine.refusal import Stale
from engine.words import ENTRY, LINE


@DESCRIBE.handler
async def describe(tap: Tap, game_id: int, number: int) -> None:
    finder = await _as_gm(tap, game_id, rules.ONLY_GM_DESCRIBES)
    if (found := await finder.scene(number)) is None:
        raise Stale(rules.NO_SCENE)
    _, scene = found
    fields = scene_boxes(scene.title, scene.description)
    title = tr("Scene {number}", number=number)
    if not await tap.edit(Form(title, DESCRIBE(game_id, number), fields)):
        return
    move = rules.DescribeScene(number, tap.fields.get("title", ""), tap.fields.get("text", ""))
    await tap.play(RULES, game_id, move)
    if not tap.answered:
        await reader.read_scene(tap, game_id, number)


def scene_boxes(title: str, description: str) -> list[Text]:
    hint = tr("What they see and hear. Everyone can read it.")
    return [
        Text("title", tr("Title"), title, limit=LINE, required=False),
        Text("text", tr("Description"), description, hint, "", ENTRY, False, long=True),
    ]


@RECAP.handler
async def recap(tap: Tap, game_id: int, number: int) -> None:
    finder = await _as_gm(tap, game_id, rules.ONLY_GM_RECAPS)
    if number not in finder.sessions:
        raise Stale(rules.NO_SESSION)
    written = await finder.recap(number, await finder.session(number))
    hint = tr("Everyone can read it, and it opens the next session.")
    box = Text("text", tr("What happened?"), written, hint, "", ENTRY, False, long=True)
    title = tr("Recap of session {number}", number=number)
    if await tap.edit(Form(title, RECAP(game_id, number), [box])):
        await tap.play(RULES, game_id, rules.WriteRecap(number, tap.fields.get("text", "")))
        if not tap.answered:
            await reader.read(tap, game_id, number, 0, 0)


async def _as_gm(tap: Tap, game_id: int, otherwise: Phrase) -> Finder:
    finder = await Finder.of(tap, game_id)
    refuse_if_finished(finder.here.table)
    finder.here.gm_only(otherwise)
    return finder
