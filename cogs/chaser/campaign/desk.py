"""`/chaser gm`: the GM's private desk, which says what to do now and leads to every job."""

from collections.abc import Iterator

from cogs.chaser.campaign.board import step_title
from cogs.chaser.campaign.guide import page_of
from cogs.chaser.campaign.routes import (
    ACCENT,
    ACHIEVE,
    DREAM,
    GM_SHEET,
    LENGTH,
    NEXT,
    NOTES,
    OWN_CHARACTER,
    PACE,
    PASS,
    REDO_SCENE,
    SETTINGS,
    UNDO,
)
from cogs.chaser.campaign.safety import listed_limits, resume_button
from cogs.chaser.checks.rolling import PICK
from cogs.chaser.common.links import (
    CHANNELS,
    DESK,
    END,
    GUIDE,
    KNOWN,
    LIMITS,
    MAP,
    MILESTONE,
    PREP,
    PREPARED,
    READ,
    RUN,
    SEATS,
    SESSION,
    VISION,
    as_gm,
    load_as_gm,
)
from cogs.chaser.common.table import BRING, PLAY, Here, chaser, seen
from cogs.chaser.common.waiting import waiting_list
from cogs.chaser.common.wording import name_of
from cogs.kit import (
    Beside,
    Block,
    Button,
    Control,
    Divider,
    Menu,
    Option,
    Route,
    Screen,
    Style,
    Tap,
    tapped,
)
from cogs.kit.interactions.waiting import nudge_button
from cogs.kit.prefs import PACE_NAMES
from cogs.kit.text import clip, quote, safe, tr, tr_n
from cogs.kit.ui.routes import resolve
from engine.chaser.campaign import craft
from engine.chaser.campaign.desk import spotlight
from engine.chaser.campaign.dream_map import BOARD
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import next_gms
from engine.chaser.campaign.vision import writers
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.checks.intent import Intent
from engine.chaser.model.character import TagKind
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.session import Phase
from engine.chaser.model.state import Campaign
from engine.chaser.model.vote import Bonus
from engine.chaser.rules import RULES, ButtonMove
from engine.game import Move
from engine.language import Phrase
from engine.refusal import Stale

JOB = Route[int]("chaser.desk.job")

GM_ONLY = Phrase("Only the GM can open the GM's desk.")
_LENGTHS = {
    1: Phrase("Length: 1 or 2 sessions"),
    2: Phrase("Length: 3 to 6 sessions"),
    3: Phrase("Length: 7 sessions or more"),
}


@chaser.command(description="The GM's private desk: notes, secret Challenges and a guide")
@tapped
async def gm(tap: Tap) -> None:
    await show_desk(tap, None)


@DESK.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await show_desk(tap, game_id)


@JOB.handler
async def job(tap: Tap, game_id: int) -> None:
    """Each option holds the id of a button, and choosing it presses that."""
    jobs = _jobs(await as_gm(tap, game_id, GM_ONLY))
    if not (wanted := next((one.value for one in jobs if one.value in tap.values), None)):
        raise Stale("That can't be done just now. /chaser gm shows what can.")
    handler, args = resolve(wanted)
    tap.values = []
    await handler(tap, *args)


@RUN.handler
async def run(tap: Tap, game_id: int, move: ButtonMove) -> None:
    await run_and_advise(tap, game_id, move)


async def run_and_advise(tap: Tap, game_id: int, move: Move) -> None:
    await load_as_gm(tap, game_id, Phrase("Only the GM can do that."))
    played = await tap.play(RULES, game_id, move)
    if not tap.answered:
        await show_desk(tap, game_id)
    for stored in played.posts:
        # A session that is ended a second time has a message already, far up the channel.
        if stored.key == played.outcome.answer and stored.message_id:
            await tap.repost(played.game, stored.key)


async def show_desk(tap: Tap, game_id: int | None) -> None:
    game = await load_as_gm(tap, game_id, GM_ONLY)
    here = seen(game, tap.user_id)
    waiting, see_all = await waiting_list(tap, game)
    table, key = here.table, here.id
    advice, onward = _what_now(here)
    usual = list(_set_up_buttons(here) if table.setting_up else _play_buttons(here))
    if set(game.standing.waiting_for) - {tap.user_id}:
        usual.append(nudge_button(RULES, key))
    first = [Button(onward.label, onward.id, Style.PRIMARY)] if onward else []
    controls: list[Control] = [
        *first,
        *(button for button in usual if not onward or button.id != onward.id),
        *_turns(here),
        *see_all,
        *(_lengths(here) if table.setting_up else ()),
        Menu(tr("Open…"), JOB(key), list(_jobs(here))),
    ]
    more: list[Block] = [
        *listed_limits(table.limits),
        *waiting,
        *_spotlight(table, tap.now),
        _tip(here),
        quote(clip(" ".join(table.desk.notes.split()), 100)) if table.desk.notes else None,
    ]
    title = tr("### The GM's desk · session {number}", number=table.session.number)
    blocks = [title, advice, Divider() if any(more) else None, *more]
    await tap.show(Screen(controls=controls, blocks=blocks, accent=ACCENT))


def _can_roll(table: Campaign) -> bool:
    ready = any(seat.ready for seat in table.present)
    return ready and not table.no_rolls


def _set_up_buttons(here: Here) -> Iterator[Button]:
    table, key = here.table, here.id
    if table.map.stage is SetupStage.CHARACTERS:
        yield Button(tr("Skip to play"), NEXT(key, table.map.stage))
    elif len(here.view.board.tied) < 2:
        yield Button(tr("Next step"), NEXT(key, table.map.stage))
    if not table.map.dream:
        yield Button(tr("Write the Dream"), DREAM(key))
    if table.players:
        yield Button(tr("Quick start"), PLAY(key, QuickStart()))
    yield Button(tr("Pace: {pace}", pace=PACE_NAMES[table.settings.pace]), PACE(key))


def _play_buttons(here: Here) -> Iterator[Button]:
    table, key = here.table, here.id
    if table.session.phase is not Phase.BELIEF:
        yield Button(tr("New scene"), RUN(key, NewScene(table.scene)))
    if _can_roll(table):
        yield Button(tr("Call for a check"), PICK(key, Intent()))
    yield Button(tr("Challenges"), PREPARED(key))
    yield Button(tr("Notes"), NOTES(key))


def _turns(here: Here) -> Iterator[Control]:
    table, key = here.table, here.id
    if table.setting_up or table.ending:
        return
    heirs = next_gms(table, here.view.viewer)
    if len(heirs) == 1:
        yield Button(tr("Pass the seat"), PASS(key, table.scene, heirs[0].player))
    elif heirs:
        options = [Option(tr("{name}'s player", name=o.called), str(o.player)) for o in heirs]
        yield Menu(tr("Pass the seat to…"), PASS(key, table.scene, 0), options)
    elif len(table.players) == 1 and not (table.co_gm or (here.seat and here.seat.ready)):
        yield Button(tr("A character for me too"), OWN_CHARACTER(key))


def _tip(here: Here) -> Beside | None:
    """The piece of advice that the table has most use for now."""
    table = here.table
    if table.setting_up or table.no_rolls or table.challenges or table.map.achieved:
        return None
    shy = not table.voted_before and table.settings.first_vote_bonus is Bonus.NONE
    if any(seat.tags_of(TagKind.DOUBT) for seat in table.present):
        text, page = tr("Has a Doubt Tag run its course?"), craft.DOUBT
    elif shy and table.session.checks and len(table.present) > 1:
        text, page = tr("No Tag Vote yet? Reward the first."), craft.FIRST_VOTE
    else:
        text, page = tr("Out of ideas? Ask the players."), craft.STUCK
    return Beside(f"-# 💡 {text}", Button(tr("Tips"), GUIDE(here.id, page_of(page))))


def _lengths(here: Here) -> Iterator[Menu]:
    if here.table.map.stage not in (SetupStage.ORDER, SetupStage.CHARACTERS):
        options = [
            Option(
                str(length),
                str(each),
                tr_n("{n} Milestone for each player", "{n} Milestones for each player", each),
                chosen=each == here.table.map.each,
            )
            for each, length in _LENGTHS.items()
        ]
        yield Menu(tr("Campaign length"), LENGTH(here.id), options)


def _jobs(here: Here) -> Iterator[Option]:
    table, key = here.table, here.id
    if _can_roll(table):
        yield Option(tr("Vision Roll"), VISION(key), tr("Look ahead to the next Milestone"))
    yield Option(tr("Milestone"), MILESTONE(key), tr("Mark one, or the Dream, as reached"))
    yield Option(tr("Session"), SESSION(key), tr("End this one, or begin the next"))
    if here.view.can_undo:
        yield Option(tr("Undo"), UNDO(key), tr("See the last move, and take it back"))
    # Only the latest draft is offered. Once it is used, the one before it is.
    for draft in table.desk.drafts[-1:]:
        about = clip(draft.title or " ".join(draft.description.split()), 100)
        yield Option(tr("The scene that you took back"), REDO_SCENE(key, draft.id), about)
    yield Option(tr("GM sheet"), GM_SHEET(key, 0), tr("Every character, and your notes"))
    if table.setting_up:
        yield Option(tr("Notes"), NOTES(key), tr("Secret from the players"))
        yield Option(tr("Challenges"), PREPARED(key), tr("Prepare them in secret"))
    yield Option(tr("Prepare a session"), PREP(key), tr("Five short questions"))
    yield Option(tr("Guide"), GUIDE(key, -1), tr("How to run a first session"))
    yield Option(tr("Tips"), GUIDE(key, page_of(craft.STUCK)), tr("How to run it well"))
    yield Option(tr("My character"), OWN_CHARACTER(key), tr("For taking turns as GM"))
    yield Option(tr("Dream Map"), MAP(key), tr("See it, or edit it"))
    yield Option(tr("Chronicle"), READ(key, -1, -1, 0), tr("Read the story so far"))
    yield Option(tr("People and places"), KNOWN(key, 0), tr("The table's shared list"))
    yield Option(tr("The table"), SEATS(key), tr("Absence, allies, guests and a co-GM"))
    yield Option(tr("Lines and veils"), LIMITS(key), tr("What stays out of the story"))
    yield Option(tr("Channels"), CHANNELS(key), tr("Where the campaign is played"))
    yield Option(tr("Settings"), SETTINGS(key), tr("The pace and the house rules"))
    yield Option(tr("Show the board"), BRING(key, BOARD), tr("Bring it down the channel"))
    yield Option(tr("End the campaign"), END(key), tr("It asks first"))


def _what_now(here: Here) -> tuple[str, Button | None]:
    """Advice, and the button that follows it."""
    table, key = here.table, here.id
    session, vision = Button(tr("Session"), SESSION(key)), Button(tr("Vision Roll"), VISION(key))
    if table.pause:
        advice = tr("**The table is paused.** Check with everyone, then resume.")
        return advice, resume_button(key, table.pause.id)
    if table.session.phase is Phase.OVER:
        advice = tr("**Prepare the next session.** When it is time, begin it under **Session**.")
        return advice, Button(tr("Prepare a session"), PREP(key))
    if table.session.phase is not Phase.PLAYING:
        return tr("**The session is ending.** See where it stands."), session
    if table.setting_up:
        title = step_title(table.map.stage)
        if table.map.stage is SetupStage.CHARACTERS and here.view.board.waiting == table.gms:
            advice = tr("Everyone is ready. Open play with a Vision Roll.")
            return f"{title}\n{advice}", vision if _can_roll(table) else None
        advice = tr("The board leads the players. Move on when they are ready.")
        return f"{title}\n{advice}", Button(tr("Guide"), GUIDE(key, -1))
    if table.map.achieved:
        return tr("**The Dream is achieved.** After the epilogues, end the session."), session
    if table.challenges:
        names = [safe(one.name) for one in table.challenges.values()]
        return tr("**Play out {names}.** Ask what each player does.", names=names), None
    if not table.map.dream:
        advice = tr("**The table has no Dream yet.** Agree on one goal to chase, and write it.")
        return advice, Button(tr("Write the Dream"), DREAM(key))
    if table.vision and any(writers(table, sight) for sight in table.vision.sights):
        return tr("**Hear each player's vision,** and see that the Vision Tags get written."), None
    if table.map.milestones and not table.map.ahead:
        advice = tr("**Only the Dream is left.** Set its last scenes, and say when it is won.")
        return advice, Button(tr("The Dream is achieved"), ACHIEVE(key))
    challenges, ahead = Button(tr("Challenges"), PREPARED(key)), safe(table.map.ahead)
    if not ahead:
        return tr("**Set a scene,** and put a Challenge in it."), challenges
    if not table.vision and _can_roll(table):
        return tr(
            "**Call a Vision Roll,** to hear what stands before “{goal}”.", goal=ahead
        ), vision
    advice = tr(
        "**Set a scene** on the way to “{goal}”, with a Challenge in it. "
        "When they get there, mark the **Milestone**.",
        goal=ahead,
    )
    return advice, challenges


def _spotlight(table: Campaign, now: float) -> Iterator[str]:
    quiet = spotlight(table, now)
    for minutes in sorted({minutes for _, minutes in quiet}, reverse=True):
        yield "🔦 " + tr_n(
            "No move from {names} for {n} minute. Ask what they do.",
            "No move from {names} for {n} minutes. Ask what they do.",
            minutes,
            names=[name_of(seat) for seat, wait in quiet if wait == minutes],
        )
