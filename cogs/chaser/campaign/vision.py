"""`/chaser vision`: the roll, its two questions, and the Vision Tags."""

from collections.abc import Iterator

from discord import app_commands

from cogs.chaser.campaign.desk import run_and_advise
from cogs.chaser.campaign.routes import ACCENT
from cogs.chaser.checks.rolling import PICK
from cogs.chaser.common.links import DESK, RUN, VISION, as_gm, running, seat_of
from cogs.chaser.common.reading import faces
from cogs.chaser.common.table import BRING, Here, bring, chaser, draws, play
from cogs.kit import (
    Beside,
    Block,
    Button,
    Divider,
    Form,
    Note,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    tapped,
)
from cogs.kit.text import clip, lines, mention, safe, tr, tr_n
from engine.chaser.campaign.vision import (
    ONLY_GM_ROLLS,
    AnswerVision,
    RollVision,
    VisionView,
    WriteVisionTag,
    refuse_unless_writer,
    sight_in,
    vision_key,
)
from engine.chaser.checks.intent import Intent
from engine.chaser.model.dream_map import Sight
from engine.language import joined
from engine.refusal import Stale
from engine.words import LINE, NAME

ANSWER = Route[int, int]("chaser.vision.answer")
DICE = Route[int, int]("chaser.vision.dice")
TAG = Route[int, int, int]("chaser.vision.tag")

# When more people than this may write a Tag, they aren't listed, or the message wouldn't fit.
_MOST_NAMED = 3


@chaser.command(description="Vision Roll: everyone looks ahead to the next Milestone")
@app_commands.describe(dice="Real dice: Imagine then Reason for each player here, in seat order")
@tapped
async def vision(tap: Tap, dice: str = "") -> None:
    await _call(tap, await running(tap, None), faces(dice))


@VISION.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await _call(tap, await as_gm(tap, game_id, ONLY_GM_ROLLS), (), again=False)


async def _call(tap: Tap, here: Here, real: tuple[int, ...], *, again: bool = True) -> None:
    standing = here.table.vision
    if standing and not here.view.is_gm:
        await bring(tap, here.id, vision_key(standing.id))
    elif standing and not real and (not again or not all(one.tag for one in standing.sights)):
        buttons = [
            Button(tr("Show it"), BRING(here.id, vision_key(standing.id)), Style.PRIMARY),
            Button(tr("Roll a new one"), RUN(here.id, RollVision(standing.id))),
        ]
        text = tr(
            "A Vision Roll already stands. A new one keeps the Tags written, and drops the rest."
        )
        await tap.show(Screen(text, buttons))
    else:
        here.gm_only(ONLY_GM_ROLLS)
        await run_and_advise(tap, here.id, RollVision(standing.id if standing else 0, real))


@draws(VisionView)
def shown(game_id: int, view: VisionView) -> Screen:
    sights, key = view.vision.sights, view.vision.id
    title = tr("### Vision Roll, with real dice") if view.vision.real else tr("### Vision Roll")
    crowd = sorted({user for may in view.writers if len(may) > _MOST_NAMED for user in may})
    blocks: list[Block] = [title, " ".join(map(mention, crowd)), _lead(view), Divider()]
    style = Style.PRIMARY
    for place, (sight, may) in enumerate(zip(sights, view.writers, strict=True), 1):
        text = lines(*_sight(place, sight, may, room=max(40, 350 // len(sights))))
        if may:
            label = tr("Tag for {name}", name=clip(sight.name, 30))
            blocks.append(Beside(text, Button(label, TAG(game_id, key, sight.character), style)))
            style = Style.PLAIN
        else:
            blocks.append(text)
    buttons = [
        Button(tr("Write down my answers"), ANSWER(game_id, key)),
        Button(tr("See the dice"), DICE(game_id, key)),
    ]
    if not any(view.writers):
        buttons.append(Button(tr("GM…"), DESK(game_id)))
        if not view.no_rolls:
            buttons.insert(0, Button(tr("Roll a check"), PICK(game_id, Intent()), Style.PRIMARY))
    everyone = list(dict.fromkeys(user for may in view.writers for user in may))
    return Screen("", [] if view.over else buttons, ping=everyone, blocks=blocks, accent=ACCENT)


def _lead(view: VisionView) -> str:
    if view.over:
        return tr("This vision has passed.")
    if not any(view.writers):
        return tr("**Now play:** the GM sets a scene, and you say what you do.")
    return lines(
        tr(
            "**In turn, say what stands before “{goal}”, and how you would meet it.**",
            goal=safe(view.ahead),
        )
        if view.ahead
        else tr("**In turn, say what stands before the Dream, and how you would meet it.**"),
        tr("Then each gains a Vision Tag: a few words on their outlook, good for rerolls."),
    )


def _sight(place: int, sight: Sight, may: tuple[int, ...], room: int) -> Iterator[str]:
    successes = tr_n("{n} success", "{n} successes", sight.successes)
    yield f"**{place}. {safe(sight.name)}: {successes}**"
    if sight.obstacle:
        yield f"> {safe(clip(sight.obstacle, room))} → {safe(clip(sight.approach, room))}"
    if sight.tag:
        yield tr("Vision Tag: “{tag}”", tag=safe(sight.tag))
    elif len(may) > _MOST_NAMED:
        yield tr("Any other player writes their Tag.")
    elif may:
        yield tr("Their Tag is for {names} to write.", names=joined(map(mention, may), either=True))


@DICE.handler
async def see_dice(tap: Tap, game_id: int, key: int) -> None:
    standing = (await running(tap, game_id)).table.vision
    if not standing or standing.id != key:
        raise Stale("That Vision Roll has passed.")
    rolls = (
        tr(
            "**{name}**: {first} against Imagine {imagine}, {second} against Reason {reason}",
            name=safe(one.name),
            first=one.dice[0],
            imagine=one.ratings[0],
            second=one.dice[1],
            reason=one.ratings[1],
        )
        for one in standing.sights
    )
    rule = tr(
        "-# A die succeeds under its rating. With 2 successes you write your own Tag, with 1 the "
        "other players do, and with 0 the GM does. It lasts until the next Milestone."
    )
    await tap.show(Screen(lines(*rolls, rule), accent=ACCENT))


@ANSWER.handler
async def answer(tap: Tap, game_id: int, key: int) -> None:
    here = await running(tap, game_id)
    _, sight = sight_in(here.table, key, seat_of(here).id)
    ahead = here.table.map.ahead or here.table.map.dream or tr("the Dream")
    fields: list[Note | Text] = [
        Note(
            tr(
                "Ahead of you: **{goal}**\nMake it up freely. The GM builds on it.",
                goal=safe(ahead),
            )
        ),
        Text("obstacle", tr("What stands in our way?"), sight.obstacle, limit=LINE, long=True),
        Text("approach", tr("How would you deal with it?"), sight.approach, limit=LINE, long=True),
    ]
    if await tap.edit(Form(tr("Your vision"), ANSWER(game_id, key), fields)):
        obstacle, approach = (tap.fields.get(name, "") for name in ("obstacle", "approach"))
        await play(tap, game_id, AnswerVision(key, obstacle, approach))


@TAG.handler
async def write_tag(tap: Tap, game_id: int, key: int, character: int) -> None:
    if tap.filled:
        await play(tap, game_id, WriteVisionTag(key, character, tap.fields.get("tag", "")))
        return
    here = await running(tap, game_id)
    _, sight = sight_in(here.table, key, character)
    refuse_unless_writer(here.table, sight, tap.user_id)
    said = f"\n> {safe(sight.obstacle)}\n> {safe(sight.approach)}" if sight.obstacle else ""
    note = Note(
        tr("How does **{name}** face what lies ahead? A few words will do.", name=safe(sight.name))
        + said
    )
    box = Text("tag", tr("Vision Tag"), placeholder=tr("Expects a trap"), limit=NAME)
    await tap.form(Form(tr("Write a Vision Tag"), TAG(game_id, key, character), [note, box]))
