"""Asking what is off limits, and remembering it from duel to duel."""

from collections.abc import Sequence

from msgspec.structs import replace

from cogs.kit import Choice, Form, Note, Option, Tap, Text
from cogs.kit.text import lines, tr
from cogs.kit.ui.pager import in_menus
from cogs.skate.common import phrases, routes
from engine.refusal import Refusal, Stale
from engine.skate.model.moves import SetLimits
from engine.skate.model.state import Duel
from engine.skate.model.terms import Persona
from engine.skate.model.traits import NO_TRAIT
from engine.skate.model.update import seated
from engine.skate.rules import SKATE
from engine.store import Kind
from engine.words import LINE

LAST_ALTER = Kind("skate-alter", Persona)


def fields(duel: Duel, topics: Sequence[str], typed: str, menus: int) -> list[Text | Choice]:
    """A saved topic that this pack lacks is offered too, so that it is never dropped unseen."""
    offered = list(dict.fromkeys([*duel.pack.topics, *topics]))
    options = [Option(phrases.topic(tag), tag, chosen=tag in topics) for tag in offered]
    boxes: list[Text | Choice] = []
    for n, some in enumerate(in_menus(options)[:menus]):
        label = tr("More topics") if n else tr("Off-limits topics")
        hint = tr("Prompts tagged with these never appear.")
        if n + 1 == menus and some[-1] is not options[-1]:
            hint = tr("Prompts tagged with these never appear. /skate limits lists more topics.")
        boxes.append(Choice("topics" + "+" * n, label, some, hint, 0, len(some)))
    hint = tr("Shown to both. It filters prompts only if it names a topic above.")
    other = Text("limits", tr("Anything else off limits"), typed, hint, limit=LINE, required=False)
    return [*boxes, other]


def picked(tap: Tap, asked: Sequence[object], before: Sequence[str]) -> tuple[str, ...]:
    """The topics chosen in the form, and any earlier ones that its menus had no room for."""
    menus = [box for box in asked if isinstance(box, Choice) and box.key.startswith("topics")]
    offered = {option.value for menu in menus if menu.key in tap.picks for option in menu.options}
    chosen = (topic for menu in menus for topic in tap.picks.get(menu.key, ()))
    return (*chosen, *(topic for topic in before if topic not in offered))


@routes.LIMITS.handler
async def edit_limits(tap: Tap, game_id: int) -> None:
    duel = (await tap.load(SKATE, game_id)).state
    seat = seated(duel, tap.user_id)
    if duel.ending:
        raise Stale("This duel is over.")
    if (persona := duel.alters[seat].made) is None:
        raise Refusal("Press Accept on the invitation first. Its form asks for your limits.")
    saved = await tap.store.shelf.get(LAST_ALTER, tap.user_id) or persona
    topics = list(dict.fromkeys([*persona.topics, *saved.topics]))
    asked = fields(duel, topics, persona.limits or saved.limits or "", menus=3)
    if not tap.filled:
        note = lines(
            tr("You owe no reason. The other player sees only the joint list."),
            *phrases.off_limits(duel.off_limits, duel.pack.topics),
        )
        await tap.form(Form(tr("My limits"), routes.LIMITS(game_id), [Note(note), *asked]))
        return
    move = SetLimits(picked(tap, asked, topics), tap.fields.get("limits", ""))
    duel = (await tap.play(SKATE, game_id, move)).game.state
    mine = duel.alters[seat].persona
    await tap.store.shelf.change(
        LAST_ALTER,
        tap.user_id,
        lambda last: replace(last or mine, topics=mine.topics, limits=mine.limits, trait=NO_TRAIT),
    )
    await tap.reply(
        lines(
            tr("**Saved**, for this duel and those that you start later."),
            *phrases.off_limits(duel.off_limits, duel.pack.topics),
        )
    )
