"""`/undo`: it names the last move, and takes it back when the GM says so."""

from collections.abc import Iterator, Sequence

from discord import app_commands

from cogs.chaser.campaign.routes import ACCENT, REDO_SCENE, UNDO
from cogs.chaser.common.links import DESK, desk_button, load_as_gm
from cogs.chaser.common.table import COMMANDS, draws
from cogs.chaser.common.wording import changed, name_of, safe_name
from cogs.kit import Button, Route, Screen, Style, Tap, tapped
from cogs.kit.text import lines, mention, safe, tr
from engine.chaser.campaign.undo import TakenBack, differences, rewound
from engine.chaser.challenges.tracker import tracker_key
from engine.chaser.chronicle.telling import DescribeScene
from engine.chaser.model.changes import SheetChange
from engine.chaser.model.events import Undone
from engine.chaser.model.state import Campaign, UndoStep
from engine.chaser.rules import MOVES, RULES
from engine.chaser.taking_back import NOTHING_TO_UNDO, ONLY_GM_UNDOES, Undo, last_step
from engine.moves import code_of
from engine.refusal import Refusal
from engine.store import Game

TAKE_BACK = Route[int, int]("chaser.undo.step")

MOST_LISTED = 4


@app_commands.command(description="GM: see the last Dreamchaser move, and take it back in public")
@app_commands.guild_only()
@tapped
async def undo(tap: Tap) -> None:
    await _ask(tap, await load_as_gm(tap, None, ONLY_GM_UNDOES))


COMMANDS.append(undo)


@UNDO.handler
async def ask(tap: Tap, game_id: int) -> None:
    await _ask(tap, await load_as_gm(tap, game_id, ONLY_GM_UNDOES))


async def _ask(tap: Tap, game: Game[Campaign]) -> None:
    state, game_id = game.state, game.id
    if not (step := last_step(state)):
        raise Refusal(NOTHING_TO_UNDO)
    buttons = [
        Button(tr("Take it back"), TAKE_BACK(game_id, step.id), Style.DANGER),
        Button(tr("Leave it"), DESK(game_id)),
    ]
    await tap.show(Screen(lines(*_question(state, step)), buttons, accent=ACCENT))


def _question(state: Campaign, step: UndoStep) -> Iterator[str]:
    move, earlier = MOVES.called(step.move), rewound(state)
    if step.later and not (step.scene and step.later == code_of(DescribeScene)):
        yield tr(
            "⚠️ The latest move, {move}, can't be taken back. This is an earlier one.",
            move=MOVES.called(step.later),
        )
    if step.by:
        yield tr("**Take back {move}, by {name}?**", move=move, name=mention(step.by))
    else:
        yield tr("**Take back {move}?**", move=move)
    yield from _of_the_story(state, earlier, step)
    now, then = state.challenges, earlier.challenges
    if gone := [safe(now[key].name) for key in now if key not in then]:
        yield tr("- Off the table: **{names}**", names=gone)
    if back := [safe(then[key].name) for key in then if key not in now]:
        yield tr("- Back on the table: **{names}**", names=back)
    if gone := [
        name_of(one) for key, one in state.characters.items() if key not in earlier.characters
    ]:
        yield tr("- Off the table: {names}", names=gone)
    yield from _briefly(differences(state, earlier))
    if step.spot.private:
        yield "-# " + tr("Only those in {thread} are told.", thread=f"<#{step.spot.id}>")
    else:
        yield tr("-# The whole table is told.")


def _of_the_story(now: Campaign, then: Campaign, step: UndoStep) -> Iterator[str]:
    """Name the scene, Dream or Milestones that the step is about."""
    if step.scene and step.scene.title:
        yield tr("- The scene: **{title}**", title=safe(step.scene.title))
    if step.scene and (step.scene.title or step.scene.description):
        yield tr("- What you wrote for it stays on your desk.")
    if now.map.dream and (now.map.dream, now.map.achieved) != (then.map.dream, then.map.achieved):
        yield tr("- The Dream: **{dream}**", dream=safe(now.map.dream))
    differing = set(now.map.milestones) ^ set(then.map.milestones)
    either = {
        one.id: one for one in (*then.map.milestones, *now.map.milestones) if one in differing
    }
    for one in either.values():
        yield tr("- The Milestone: **{milestone}**", milestone=safe(one.text))


@TAKE_BACK.handler
async def take_back(tap: Tap, game_id: int, step: int) -> None:
    before = (await load_as_gm(tap, game_id, ONLY_GM_UNDOES)).state.challenges
    game = (await tap.play(RULES, game_id, Undo(step))).game
    if not tap.answered:
        again = [Button(tr("Undo another…"), UNDO(game_id))] if last_step(game.state) else []
        if any(draft.id == step for draft in game.state.desk.drafts):
            again.append(Button(tr("Begin that scene again…"), REDO_SCENE(game_id, step)))
        await tap.show(Screen(tr("Taken back."), [*again, desk_button(game_id)]))
    for key in game.state.challenges.keys() - before.keys():
        # Post a returning Challenge's tracker afresh, because only a new message gets pinned.
        await tap.repost(game, tracker_key(key))


def _briefly(changes: Sequence[SheetChange]) -> list[str]:
    if len(said := changed(changes)) <= MOST_LISTED:
        return said
    names = dict.fromkeys(f"**{safe_name(change.whose)}**" for change in changes)
    return [tr("- Back as before: {names}", names=list(names))]


@draws(Undone)
def undone(game_id: int, event: Undone) -> Screen:
    move = MOVES.called(event.move)
    said = (
        tr("**The GM took back {move}**, by {name}.", move=move, name=mention(event.by))
        if event.by
        else tr("**The GM took back {move}**.", move=move)
    )
    return Screen(lines(f"↩️ {said}", *_briefly(event.changes)))


@draws(TakenBack)
def taken_back(game_id: int, view: TakenBack) -> Screen:
    said = tr("The GM took this back: {move}.", move=MOVES.called(view.move))
    return Screen(f"-# ↩️ {said}", pin=False)
