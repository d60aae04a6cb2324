"""`/chaser start`, and what the board's buttons do."""

from cogs.chaser.campaign.desk import run_and_advise, show_desk
from cogs.chaser.campaign.routes import ACCENT, BACK, LENGTH, MORE, NEXT, PACE, PITCH, SETTINGS
from cogs.chaser.campaign.settings import pace_meaning
from cogs.chaser.common.links import (
    CREATE,
    DESK,
    KNOWN,
    READ,
    RUN,
    SEATS,
    START,
    as_gm,
    load_as_gm,
    running,
)
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import (
    Here,
    acknowledge,
    asks_first,
    campaign,
    chaser,
    play,
    play_step,
    refuse_in_a_dm,
)
from cogs.chaser.common.wording import dream_line
from cogs.kit import (
    Beside,
    Button,
    Control,
    Form,
    Menu,
    Note,
    Option,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    tapped,
)
from cogs.kit.prefs import PACE_NAMES, server_prefs
from cogs.kit.text import clip, lines, safe, tr, tr_n
from cogs.kit.ui.pager import paged
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chance import whole_fingerprint
from engine.chaser.campaign.dream_map import BackDream, NextStage, PitchDream, PitchRow, SetLength
from engine.chaser.campaign.settings import Configure
from engine.chaser.characters.admission import refuse_unless_let_in
from engine.chaser.characters.archetypes import DREAMS
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.state import Settings
from engine.chaser.model.update import found
from engine.chaser.rules import RULES, begin
from engine.game import Pace
from engine.language import Phrase
from engine.refusal import Refusal, Stale
from engine.words import LINE, tidy

SET_PACE = Route[int, Pace]("chaser.pace.set")
PITCHES = Route[int, int]("chaser.pitches")  # with a page
REWORD = Route[int, int]("chaser.pitches.edit")  # with the place of the first in the form
BEGIN = Route[int, int]("chaser.begin")  # with a key of `_dreams`
OTHER_DREAM = Route[int]("chaser.begin.other")
OWN_DREAM = Route[int]("chaser.begin.own")

MOST_REWORDED = 4  # a form has five boxes, and one is for a new pitch

_SETTINGS = Phrase("Only the GM can change the settings.")
_DREAM = Phrase("Only the GM can write the Dream.")
_SUITS = {
    Pace.LIVE: Phrase("**Together, in voice or chat.**"),
    Pace.RELAXED: Phrase("**Together, but unhurried.**"),
    Pace.BY_POST: Phrase("**Over days, as each has time.**"),
}


@chaser.command(description="Open a campaign in this channel, with you as GM")
@tapped
async def start(tap: Tap) -> None:
    await open_campaign(tap)


@START.handler
async def open_campaign(tap: Tap) -> None:
    refuse_in_a_dm(tap)
    usual = Settings(pace=(await server_prefs(tap.store, tap.place.guild_id)).pace)
    played = await tap.start(RULES, lambda ctx: begin(ctx, usual))
    await tap.show(_paces(played.game.id, usual.pace))


@PACE.handler
async def ask_pace(tap: Tap, game_id: int) -> None:
    await tap.show(_paces(game_id, (await as_gm(tap, game_id, _SETTINGS)).table.settings.pace))


def _as_label(words: str) -> str:
    """Not `capitalize`, which would lower a German noun."""
    return words[:1].upper() + words[1:]


def _paces(game_id: int, now: Pace) -> Screen:
    choices = [
        Beside(
            lines(str(_SUITS[pace]), f"-# {pace_meaning(Settings(pace=pace))}"),
            Button(
                _as_label(str(PACE_NAMES[pace])),
                SET_PACE(game_id, pace),
                Style.PRIMARY if pace is now else Style.PLAIN,
            ),
        )
        for pace in Pace
    ]
    until = tr("-# Until you choose, the pace is {pace}.", pace=PACE_NAMES[now])
    text = tr("**You are the GM. How will your table play?**")
    return Screen(text, blocks=[*choices, until], accent=ACCENT)


@SET_PACE.handler
async def set_pace(tap: Tap, game_id: int, pace: Pace) -> None:
    if (await as_gm(tap, game_id, _SETTINGS)).table.settings.pace is not pace:
        await tap.play(RULES, game_id, Configure("pace", pace))
    await show_desk(tap, game_id)


@LENGTH.handler
async def set_length(tap: Tap, game_id: int) -> None:
    await tap.play(RULES, game_id, SetLength(chosen(tap.values)))
    if not tap.answered:
        await show_desk(tap, game_id)


@MORE.handler
async def more(tap: Tap, game_id: int) -> None:
    here = await campaign(tap, game_id)
    rows = [
        (tr("Make it, or read and edit it."), Button(tr("My character"), CREATE(game_id))),
        (tr("Notes, Challenges and a guide."), Button(tr("GM's desk"), DESK(game_id))),
        (tr("The story so far."), Button(tr("Chronicle"), READ(game_id, -1, -1, 0))),
        (tr("Who and where it has met."), Button(tr("People and places"), KNOWN(game_id, 0))),
        (tr("Absence, allies and leaving."), Button(tr("The table"), SEATS(game_id))),
        (tr("The pace and the house rules."), Button(tr("Settings"), SETTINGS(game_id))),
    ]
    offered = (here.seat, here.view.is_gm, True, True, True, True)
    blocks = [Beside(*row) for row, on in zip(rows, offered, strict=True) if on]
    dice = tr(
        "-# The dice come from a secret seed, which is shown at the end so that anyone can check "
        "them. Its whole fingerprint: `{fingerprint}`",
        fingerprint=whole_fingerprint(here.table.seed_hash),
    )
    await tap.show(Screen(blocks=[*([] if here.table.finished else blocks), dice], accent=ACCENT))


@PITCH.handler
async def pitch(tap: Tap, game_id: int) -> None:
    if tap.filled or len(await _own_pitches(tap, game_id)) <= MOST_REWORDED:
        await _pitch_form(tap, game_id, 0, PITCH(game_id))
    else:
        await list_pitches(tap, game_id, 0)


@PITCHES.handler
async def list_pitches(tap: Tap, game_id: int, page: int) -> None:
    """For someone who has more pitches than one form holds."""
    theirs = await _own_pitches(tap, game_id)
    pager = paged(len(theirs), page, PITCHES, game_id, size=MOST_REWORDED)
    text = lines(tr("**Your pitches**"), *(f"- {safe(one.text)}" for one in pager.shown(theirs)))
    edit = Button(tr("Edit these, or add one"), REWORD(game_id, pager.span.start), Style.PRIMARY)
    await tap.show(Screen(text, [edit, pager.buttons()]))


@REWORD.handler
async def reword(tap: Tap, game_id: int, first: int) -> None:
    await _pitch_form(tap, game_id, first, REWORD(game_id, first))


async def _own_pitches(tap: Tap, game_id: int) -> list[PitchRow]:
    here = await running(tap, game_id)
    if here.table.map.stage is not SetupStage.PITCH:
        raise Stale("The time for pitches is over.")
    if here.view.is_gm:
        raise Refusal("The players pitch. To settle the Dream yourself, open /chaser gm.")
    if not here.seat and not any(
        one.player == tap.user_id for one in here.table.unclaimed.values()
    ):
        refuse_unless_let_in((await tap.load(RULES, game_id)).state, tap.user_id)
    return [one for one in here.view.board.pitches if here.seat and one.character == here.seat.id]


async def _pitch_form(tap: Tap, game_id: int, first: int, form_id: str) -> None:
    theirs = (await _own_pitches(tap, game_id))[first : first + MOST_REWORDED]
    mine = {f"pitch{one.id}": one for one in theirs}
    fields: list[Note | Text] = [
        Text(key, tr("Your pitch"), one.text, tr("Empty it to withdraw it."), "", LINE, False)
        for key, one in mine.items()
    ]
    if mine:
        fields.append(Text("dream", tr("Another, if you like"), limit=LINE, required=False))
    else:
        advice = tr(
            "A Dream is a goal that you would all enjoy chasing, in any kind of world. Keep it "
            "short: “Steal back the moon”, “Open a restaurant on Mars”, “Get the band home”."
        )
        fields += Note(advice), Text("dream", tr("Our Dream is to…"), limit=LINE)
    if await tap.edit(Form(tr("Pitch a Dream"), form_id, fields)):
        reworded = tuple((one.id, tap.fields.get(key, one.text)) for key, one in mine.items())
        move = PitchDream(tap.fields.get("dream", ""), reworded)
        await play(tap, game_id, move, tr("The board is up to date."))


@BACK.handler
async def back(tap: Tap, game_id: int) -> None:
    here = await play_step(tap, game_id, BackDream(chosen(tap.values)))
    for backed in here.view.board.pitches:
        if backed.id == chosen(tap.values):
            said = tr("You voted for “{dream}”. Pick again to change it.", dream=safe(backed.text))
            await tap.reply(said)
    await acknowledge(tap)


@NEXT.handler
async def next_step(tap: Tap, game_id: int, after: SetupStage) -> None:
    await play_step(tap, game_id, NextStage(after))
    if not tap.answered:
        await show_desk(tap, game_id)


@asks_first(QuickStart)
def quick_start(here: Here) -> Screen | None:
    table = here.table
    skips = table.players and not table.finished and table.map.stage is not SetupStage.PLAY
    return _before_play(here, next(iter(_dreams(here)))) if here.view.is_gm and skips else None


def _dreams(here: Here) -> dict[int, str]:
    """The pitches by their ids, then the ready-made Dreams from 0 downwards."""
    pitches: dict[int, str] = {one.id: one.text for one in here.view.board.pitches}
    return pitches | {-place: str(dream) for place, dream in enumerate(DREAMS)}


def _offered(here: Here, key: int) -> str:
    return found(_dreams(here), key, Phrase("That pitch is no longer on the board."))


def _before_play(here: Here, dream: int) -> Screen:
    table, key = here.table, here.id
    unfinished = sum(not seat.ready for seat in table.seats)
    text = lines(
        tr("**Skip the rest of the set-up?**"),
        dream_line(table.map.dream or _offered(here, dream)),
        tr_n(
            "- I fill in {n} unfinished character.",
            "- I fill in {n} unfinished characters.",
            unfinished,
        )
        if unfinished
        else None,
        tr("-# Milestones can still be written, under `/chaser map`."),
    )
    later = Button(tr("Not yet"), DESK(key))
    if table.map.dream:
        begin = Button(tr("Begin play"), RUN(key, QuickStart()), Style.PRIMARY)
        return Screen(text, [begin, later], accent=ACCENT)
    options = [
        Option(clip(words, 100), str(n), tr("Pitched") if n > 0 else tr("Ready-made"))
        for n, words in list(_dreams(here).items())[:MOST_OPTIONS]
    ]
    controls: list[Control] = [
        Menu(tr("Take another Dream…"), OTHER_DREAM(key), options),
        Button(tr("Begin play"), BEGIN(key, dream), Style.PRIMARY),
        Button(tr("Type our own Dream"), OWN_DREAM(key)),
        later,
    ]
    return Screen(text, controls, accent=ACCENT)


@OTHER_DREAM.handler
async def other_dream(tap: Tap, game_id: int) -> None:
    await tap.show(_before_play(await as_gm(tap, game_id, _DREAM), chosen(tap.values)))


@BEGIN.handler
async def begin_play(tap: Tap, game_id: int, dream: int) -> None:
    here = await as_gm(tap, game_id, _DREAM)
    await run_and_advise(tap, game_id, QuickStart(_offered(here, dream)))


@OWN_DREAM.handler
async def own_dream(tap: Tap, game_id: int) -> None:
    await load_as_gm(tap, game_id, _DREAM)
    if tap.filled:
        dream = tidy(tap.fields.get("dream", ""), Phrase("A Dream"), LINE)
        await run_and_advise(tap, game_id, QuickStart(dream))
        return
    hint = tr("One short goal for everyone. Play begins when you send it.")
    box = Text("dream", tr("Our Dream is to…"), "", hint, limit=LINE)
    await tap.form(Form(tr("Write the Dream"), OWN_DREAM(game_id), [box]))
