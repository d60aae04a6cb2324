"""The board that walks a table through its set-up, and then stands for the campaign."""

from collections.abc import Iterator

from cogs.chaser.campaign.routes import ACCENT, BACK, JOIN, MORE, NEXT, ORDER, PITCH, ROLE
from cogs.chaser.campaign.safety import limits_button
from cogs.chaser.campaign.settings import DOORS
from cogs.chaser.checks.rolling import PICK
from cogs.chaser.common.links import CREATE, DESK, MAP, MILESTONES, SEATS, VISION
from cogs.chaser.common.table import PLAY, draws
from cogs.chaser.common.wording import absence, dream_line, road
from cogs.kit import Block, Button, Control, Divider, Menu, Option, Screen, Style
from cogs.kit.prefs import PACE_NAMES
from cogs.kit.text import mention, safe, tr, tr_n
from engine.chance import fingerprint
from engine.chaser.campaign.dream_map import BoardView, SeatRow
from engine.chaser.campaign.seats import COMFORTABLE
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.checks.intent import Intent
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.state import Door
from engine.chaser.model.terms import MAX_PLAYERS
from engine.language import Phrase

TITLES = {
    SetupStage.PITCH: Phrase("Pitch a Dream"),
    SetupStage.VOTE: Phrase("Vote for the Dream"),
    SetupStage.ROLES: Phrase("Name your Roles"),
    SetupStage.MILESTONES: Phrase("Write your Milestones"),
    SetupStage.ORDER: Phrase("Put the Milestones in order"),
    SetupStage.CHARACTERS: Phrase("Make your characters"),
}


@draws(BoardView)
def board(game_id: int, view: BoardView) -> Screen:
    setting_up = view.stage is not SetupStage.PLAY and not view.finished
    crowded = sum(not seat.ally for seat in view.seats) > COMFORTABLE and not view.finished
    blocks: list[Block] = [
        "## Dreamchaser",
        dream_line(view.dream) if view.dream else None,
        "⏸️ " + tr("**The table is paused.**") if view.paused and not view.finished else None,
        *(_step(view) if setting_up else _in_play(view)),
        Divider(),
        who_runs_it(view),
        *(_seat(seat, view.gms) for seat in view.seats),
        tr("-# The game suits up to {most} players.", most=COMFORTABLE) if crowded else None,
        None if view.door is Door.OPEN or view.finished else f"-# {DOORS[view.door]}",
        tr(
            "-# Pace: {pace} · Dice `{fingerprint}`",
            pace=PACE_NAMES[view.pace],
            fingerprint=fingerprint(view.seed_hash),
        ),
    ]
    controls = [] if view.finished else list(_controls(game_id, view))
    return Screen("", controls, ping=view.waiting, follows=setting_up, blocks=blocks, accent=ACCENT)


def who_runs_it(view: BoardView) -> str:
    if view.co_gm:
        return tr("GM: {gm} · co-GM: {co_gm}", gm=mention(view.gm), co_gm=mention(view.co_gm))
    if view.gm:
        return tr("GM: {gm}", gm=mention(view.gm))
    return tr("The GM's seat is empty. Any player can take it.")


def step_title(stage: SetupStage) -> str:
    number = list(SetupStage).index(stage) + 1
    return tr("**Step {n} of {all}: {title}**", n=number, all=len(TITLES), title=TITLES[stage])


def _in_play(view: BoardView) -> Iterator[str]:
    if view.finished:
        yield (
            tr("This campaign has ended, with the Dream achieved.")
            if view.achieved
            else tr("This campaign has ended.")
        )
        return
    ahead = next((one.text for one in view.milestones if not one.done), None)
    if view.achieved:
        yield "🌟 " + tr("**The Dream is achieved.**")
    elif ahead:
        yield tr("**Next Milestone:** {milestone}", milestone=safe(ahead))
    yield tr("The GM sets a scene, and you say what you do. If it could go wrong, roll a check.")


def _step(view: BoardView) -> Iterator[str]:
    yield step_title(view.stage)
    yield _instructions(view)
    if behind := [mention(user) for user in view.waiting if user not in view.gms]:
        yield tr("**Waiting for** {players}.", players=behind)
    elif view.waiting:
        yield _gm_cue(view)
    for number, pitch in enumerate(view.pitches, 1):
        votes = f" ({tr_n('{n} vote', '{n} votes', pitch.votes)})" if view.tied else ""
        yield f"{number}. {safe(pitch.text)}{votes}"
    if view.stage in (SetupStage.MILESTONES, SetupStage.ORDER):
        yield from road(view)
    if view.stage is SetupStage.PITCH and view.pitches:
        yield tr("-# Pitch again to add, change or withdraw yours.")
    elif view.stage is SetupStage.PITCH:
        yield tr(
            "-# **Quick start** gives you a ready-made character. "
            "**Lines and veils** keeps a topic out of the story, unsigned."
        )


def _instructions(view: BoardView) -> str:
    match view.stage:
        case SetupStage.PITCH:
            return tr("Your story chases one shared goal, the Dream. What should it be?")
        case SetupStage.VOTE:
            return tr("Each player picks one, in secret. The GM breaks a tie.")
        case SetupStage.ROLES:
            return tr("Who are you in this story? Two or three words, such as “Shy thief”.")
        case SetupStage.MILESTONES:
            return tr(
                "What does your character want to do on the way? Write {n} each.", n=view.each
            )
        case SetupStage.ORDER:
            return tr("Which should happen first? Take turns to move them.")
        case _:
            return tr("Make yours in private, or let **Quick start** fill it in.")


def _gm_cue(view: BoardView) -> str:
    gm = [mention(user) for user in view.gms]
    match view.stage:
        case SetupStage.PITCH:
            return tr("{gm}: move on once the pitches are all in.", gm=gm)
        case SetupStage.VOTE if len(view.tied) > 1:
            return tr("{gm}: it's a tie. Pick the winner.", gm=gm)
        case SetupStage.ORDER:
            return tr("{gm}: move on once everyone likes the order.", gm=gm)
        case SetupStage.CHARACTERS:
            return tr("{gm}: everyone is ready. Open play with the **Vision Roll**.", gm=gm)
        case _:
            return tr("{gm}: press **Next step**.", gm=gm)


def _seat(seat: SeatRow, gms: tuple[int, ...]) -> str:
    notes = (
        f"**{safe(seat.name)}**" if seat.ready else "",
        safe(seat.role),
        tr("an ally") if seat.ally else "",
        absence(seat.present, seat.player in gms and not seat.ally),
    )
    return "- " + " · ".join(filter(None, (mention(seat.player), *notes)))


def _controls(game_id: int, view: BoardView) -> Iterator[Control]:
    stage, players = view.stage, [seat for seat in view.seats if not seat.ally]
    if stage is SetupStage.VOTE and view.pitches:
        options = [
            Option(f"{number}. {pitch.text}", str(pitch.id))
            for number, pitch in enumerate(view.pitches, 1)
        ]
        yield Menu(tr("Vote for a Dream"), BACK(game_id), options)
    gm = _gm_button(game_id, view)
    main = {
        SetupStage.PITCH: (tr("Pitch a Dream"), PITCH(game_id)),
        SetupStage.ROLES: (tr("Name my Role"), ROLE(game_id)),
        SetupStage.MILESTONES: (tr("Write my Milestones"), MILESTONES(game_id, 0)),
        SetupStage.ORDER: (tr("Change the order"), ORDER(game_id)),
        SetupStage.CHARACTERS: (tr("My character"), CREATE(game_id)),
    }
    if not (view.paused or view.ending):
        main[SetupStage.PLAY] = (tr("Roll a check"), PICK(game_id, Intent()))
    style = Style.PLAIN if gm.style is Style.PRIMARY else Style.PRIMARY
    yield [
        *([Button(*main[stage], style)] if stage in main else []),
        *([Button(tr("Join"), JOIN(game_id))] if len(players) < MAX_PLAYERS else []),
        Button(tr("Dream Map"), MAP(game_id))
        if stage is SetupStage.PLAY
        else Button(tr("Quick start"), PLAY(game_id, QuickStart())),
    ]
    yield [limits_button(game_id, view.limits), Button(tr("More…"), MORE(game_id)), gm]


def _gm_button(game_id: int, view: BoardView) -> Button:
    """The desk, or the one thing on it that the table is waiting for."""
    if not view.gm:
        return Button(tr("Take the GM's seat…"), SEATS(game_id))
    if view.waiting != view.gms or view.ending or len(view.tied) > 1:
        return Button(tr("GM…"), DESK(game_id))
    if view.stage is SetupStage.CHARACTERS and any(s.present and not s.ally for s in view.seats):
        return Button(tr("Vision Roll (GM)"), VISION(game_id), Style.PRIMARY)
    # More players may still join while Dreams are pitched, so don't urge the GM on.
    style = Style.PLAIN if view.stage is SetupStage.PITCH else Style.PRIMARY
    return Button(tr("Next step (GM)"), NEXT(game_id, view.stage), style)
