"""Asking what is off limits, and remembering it from duel to duel."""

from collections.abc import Sequence

from msgspec.structs import replace

from cogs.kit import Button, Choice, Form, Note, Option, Screen, Tap, Text
from cogs.kit.text import clip, lines, tr
from cogs.kit.ui.pager import in_menus
from cogs.kit.ui.screen import MOST_OPTIONS
from cogs.skate.common import phrases, routes
from cogs.skate.common.duels import play_as
from cogs.skate.table import alters
from engine.refusal import Refusal
from engine.skate.model.moves import SetLimits
from engine.skate.model.state import Duel
from engine.skate.model.topics import doubtful_topics
from engine.skate.model.update import refuse_if_over, seated
from engine.skate.rules import SKATE
from engine.words import LINE

MOST_DOUBTS = 10


def fields(duel: Duel, topics: Sequence[str], typed: str, menus: int) -> list[Text | Choice]:
    """A saved topic that this pack lacks is offered too, so that it is never dropped unseen."""
    offered = list(dict.fromkeys([*duel.pack.topics, *topics]))
    options = [Option(phrases.topic(tag), tag, chosen=tag in topics) for tag in offered]
    if len(options) > menus * MOST_OPTIONS:
        options.sort(key=lambda option: not option.chosen)
    boxes: list[Text | Choice] = []
    for n, some in enumerate(in_menus(options)[:menus]):
        label = tr("More topics") if n else tr("Off-limits topics")
        hint = tr("Shown to both, and kept out of prompts.")
        if n + 1 == menus and some[-1] is not options[-1]:
            hint = tr("Shown to both, and kept out of prompts. /skate limits lists more topics.")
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
async def edit_limits(tap: Tap, game_id: int, whose: int | None = None) -> None:
    duel = (await tap.load(SKATE, game_id)).state
    seat = seated(duel, tap.user_id, whose)
    refuse_if_over(duel)
    made = {n: one.made.name for n, one in enumerate(duel.alters) if one.made}
    if duel.one_account and whose is None and made:
        buttons = [Button(clip(made[n], 20), routes.LIMITS(game_id, seat=n)) for n in made]
        await tap.reply(Screen(tr("**Whose limits?** Both lists hold for both Alters."), buttons))
        return
    if (persona := duel.alters[seat].made) is None:
        raise Refusal("Make your Alter first, from the invitation. Its form asks for your limits.")
    saved = await alters.saved_as(tap, persona.name) or persona
    topics = list(dict.fromkeys([*persona.topics, *saved.topics]))
    asked = fields(duel, topics, persona.limits or saved.limits or "", menus=3)
    if not tap.filled:
        note = lines(
            tr("You owe no reason. The other player sees only the joint list."),
            *phrases.off_limits(duel.off_limits, duel.pack.topics),
        )
        route = routes.LIMITS(game_id, seat=whose)
        await tap.form(Form(tr("My limits"), route, [Note(note), *asked]))
        return
    move = SetLimits(picked(tap, asked, topics), tap.fields.get("limits", ""))
    await _save(tap, game_id, move, whose)


@routes.RULE_OUT.handler
async def rule_out(tap: Tap, game_id: int, place: int, whose: int | None = None) -> None:
    duel = (await tap.load(SKATE, game_id)).state
    persona = duel.alters[seated(duel, tap.user_id, whose)].made
    if persona is None or place not in range(len(duel.pack.topics)):
        raise Refusal("That isn't one of the choices.")
    topics = (*map(str, persona.topics), duel.pack.topics[place])
    await _save(tap, game_id, SetLimits(topics, persona.limits or ""), whose)


async def _save(tap: Tap, game_id: int, move: SetLimits, whose: int | None) -> None:
    duel = (await play_as(tap, game_id, whose, move)).state
    seat = seated(duel, tap.user_id, whose)
    mine = duel.alters[seat].persona
    last = await alters.saved_as(tap, mine.name) or mine
    await alters.keep(tap, replace(last, topics=mine.topics, limits=mine.limits))
    asked = question(game_id, duel, seat) or Screen()
    text = lines(
        tr("**Saved.** A later duel shows them to nobody until you confirm them."),
        *phrases.off_limits(duel.off_limits, duel.pack.topics),
        phrases.replaced(duel.alters[seat].lucidity),
        asked.text or None,
    )
    await tap.reply(replace(asked, text=text))


def question(game_id: int, duel: Duel, seat: int) -> Screen | None:
    """Asks about the topics that this player's own words may mean, but don't name."""
    tags = duel.pack.topics
    typed = duel.alters[seat].persona.limits or ""
    doubts = doubtful_topics(typed, (tag for tag in tags if tag not in duel.topics))
    buttons = [
        Button(
            tr("Rule out {topic}", topic=phrases.topic(tag)),
            routes.RULE_OUT(game_id, tags.index(tag), seat=duel.named(seat)),
        )
        for tag in doubts[:MOST_DOUBTS]
    ]
    text = tr("**Does your limit cover any of these?** Their prompts can appear until you press.")
    return Screen(text, buttons) if buttons else None
