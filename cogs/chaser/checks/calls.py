"""The GM's call for a check: the form that makes it, and its message."""

from cogs.chaser.common.reading import all_chosen, chosen, picked
from cogs.chaser.common.table import Here, draws, load, play, seen_by
from cogs.chaser.common.wording import safe_name
from cogs.kit import Button, Choice, Form, Option, Route, Screen, Style, Tap, Text
from cogs.kit.text import lines, mention, quote, safe, tr
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.checks.calls import CallCheck, CallView
from engine.chaser.checks.intent import Intent, can_be_called
from engine.chaser.model.events import CheckCalled
from engine.chaser.model.names import term
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import Soul, Track
from engine.chaser.model.update import refuse_if_paused
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store import Game, Place
from engine.words import LINE

EVERYONE = 0  # in place of a character's id

CALL = Route[int, Intent]("chaser.call")
ANSWER = Route[int, int]("chaser.call.roll")  # with the call's number; `rolling` handles it

_NOBODY = Phrase("Only players roll, and none of them is free to make that check now.")


@CALL.handler
async def pressed(tap: Tap, game_id: int, intent: Intent) -> None:
    await ask_call(tap, game_id, intent, "")


async def ask_call(tap: Tap, game_id: int, intent: Intent, action: str) -> None:
    here = await seen_by(tap, game := await load(tap, game_id))
    here.gm_only(Phrase("Only the GM can call for a check."))
    refuse_if_paused(here.table)
    if not tap.filled:
        await tap.form(_form(here, intent, action, private=_is_hidden(tap, game)))
        return
    picks = tap.picks
    target = " ".join(picks.get("challenge", ())).split()
    challenge = chosen(target[:1], 0)
    soul = picked(Soul, picks.get("soul", ()))
    track = picked(Track, target)
    who = all_chosen(picks.get("who", ()))
    if EVERYONE in who:
        if challenge and here.challenge(challenge).spot.private:
            raise Refusal("That Challenge is private. Choose who rolls by name.")
        players = (one.id for one in can_be_called(here.table, challenge, track) if not one.ally)
        who = (*players, *(key for key in who if key != EVERYONE))
    if not who:
        raise Refusal(_NOBODY)
    action = tap.fields.get("action", "")
    await call(tap, game_id, CallCheck(who[0], None, soul, challenge, track, action, who[1:]))


async def call(tap: Tap, game_id: int, move: CallCheck) -> None:
    here = await seen_by(tap, game := await load(tap, game_id))
    place = tap.place if _is_hidden(tap, game) else None
    if move.challenge and (spot := here.challenge(move.challenge).spot).private:
        place = Place(here.server, spot.id)
    # A mention adds someone to a private thread, but not to a channel that is hidden from them.
    if place and here.view.is_gm:
        for one in map(here.character, (move.character, *move.others)):
            if not await tap.bot.members.access(one.player, place):
                raise Refusal("{name}'s player can't see that channel.", name=one.called)
    await play(tap, game_id, move, tr("You called for a check."))


def _is_hidden(tap: Tap, game: Game[Campaign]) -> bool:
    return game.is_private(tap.place, tap.is_hidden_from(game.place))


def _form(here: Here, intent: Intent, action: str, *, private: bool) -> Form:
    able = can_be_called(here.table, intent.challenge or 0, intent.track)
    if not able:
        raise Refusal(_NOBODY)
    who = [Option(one.called, str(one.id), chosen=len(able) == 1) for one in able]
    # In a private thread, a mention adds whoever it names.
    if not private and sum(not one.ally for one in able) > 1:
        who.insert(0, Option(tr("Everyone"), str(EVERYONE), tr("Each player's own character")))
    souls = [Option(term(soul), soul, chosen=soul is intent.soul) for soul in Soul]
    hint = tr("In a private thread, whoever you call on is added to it.") if private else ""
    left_open = tr("Leave it empty, and the player chooses.")
    fields: list[Text | Choice] = [
        Choice("who", tr("Who rolls?"), who, hint, most=MOST_OPTIONS),
        Text("action", tr("What for?"), action, limit=LINE, required=False, long=True),
        Choice("soul", tr("Soul Skill"), souls, left_open, least=0),
    ]
    if targets := _targets(here, intent):
        hint = tr("With no track, the player chooses one.")
        fields.append(Choice("challenge", tr("Against a Challenge?"), targets, hint, least=0))
    return Form(tr("Call for a check"), CALL(here.id, Intent()), fields)


def _targets(here: Here, intent: Intent) -> list[Option]:
    """Each Challenge alone, and with each of its own tracks as far as one menu has room."""
    challenges = here.table.challenges.values()
    room = MOST_OPTIONS - len(challenges)
    options = []
    for one in sorted(challenges, key=lambda one: one.id != intent.challenge):
        tracks = one.tracks if 1 < len(one.tracks) <= room else ()
        room -= len(tracks)
        wanted = intent.track if intent.track in tracks else None
        for track in (None, *tracks):
            label = f"{one.name} · {term(track)}" if track else one.name
            is_wanted = one.id == intent.challenge and track is wanted
            options.append(Option(label, f"{one.id} {track or ''}".strip(), chosen=is_wanted))
    return options


@draws(CallView)
def call_screen(game_id: int, view: CallView) -> Screen:
    action = quote(view.action) if view.action else None
    if not view.due:
        return Screen(lines("🎲 " + tr("The GM called for a check."), action))
    players = list(dict.fromkeys(player for player, _ in view.due))
    text = lines(
        "🎲 "
        + tr(
            "{players}, the GM calls for a check from {names}.",
            players=[mention(player) for player in players],
            names=[f"**{safe_name(name)}**" for _, name in view.due],
        ),
        action,
        tr("Against **{challenge}**.", challenge=safe(view.against)) if view.against else None,
        tr("Use {skills}.", skills=named)
        if (named := [term(part) for part in (view.soul, view.track) if part])
        else None,
        "⏸️ " + tr("The table is paused.") if view.paused else None,
    )
    roll = Button(tr("Roll"), ANSWER(game_id, view.number), Style.PRIMARY)
    return Screen(text, [] if view.paused else [roll], ping=players)


@draws(CheckCalled)
def called_in_1_0_0(game_id: int, event: CheckCalled) -> Screen:
    """Release 1.0.0 stored a call's message as this event."""
    return call_screen(game_id, CallView(action=event.action))
