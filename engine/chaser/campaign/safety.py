"""The pause, and the table's lines and veils.

The bot plays `Pause` and `AddLimits` for whoever asked, so that nothing stored says who it was.
"""

from engine.chaser.characters import votes
from engine.chaser.checks import rolling
from engine.chaser.model.events import LimitLifted, LimitsAdded, Paused, Resumed
from engine.chaser.model.state import Campaign, Limit, OpenPause
from engine.chaser.model.terms import MAX_LIMITS
from engine.chaser.model.update import Announcement, CampaignUpdate, Pinging, found, without
from engine.game import Move, News
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal, Stale
from engine.words import named

# Seconds between pauses that ping the players. It is counted apart from the kit's alarms, so that
# a new limit never silences the pause that follows it.
PING_EVERY = 600


class Pause(Move, frozen=True):
    """Holds every clock and roll."""


class Resume(Move, frozen=True):
    pause: int


class AddLimits(Move, frozen=True):
    lines: tuple[str, ...] = ()
    veils: tuple[str, ...] = ()


class LiftLimit(Move, frozen=True):
    limit: int


class PauseView(Pinging, frozen=True):
    pause: int
    gm: int = 0
    players: tuple[int, ...] = ()
    over: bool = False
    co_gm: int = 0


def pause_key(pause: int) -> str:
    return f"pause:{pause}"


def pause_view(state: Campaign, pause: OpenPause) -> PauseView:
    players = tuple(user for user in state.here if user not in state.gms and not pause.quiet)
    return PauseView(pause.id, state.gm, players, co_gm=state.co_gm)


def resumers(state: Campaign) -> tuple[int, ...]:
    """Who may resume. Any one of them can, since waiting for all would show who had paused."""
    return state.gms_here or state.everyone


def may_pause(state: Campaign, user: int) -> bool:
    """Someone who only watches may need to stop a scene too, unless the GM says otherwise."""
    return user in state.everyone or not (state.settings.players_pause or state.keeps_out(user))


def refuse_unless_limiting(state: Campaign, user: int) -> None:
    if user not in state.everyone:
        raise Refusal("Lines and veils are for the people in this campaign. Press Join first.")


def pause(update: CampaignUpdate, move: Pause) -> None:
    update.bot_only()
    if update.state.pause:
        raise Stale("The table is already paused.")
    votes.stop_clocks(update)
    pinged = update.state.pause_pinged
    quiet = pinged is not None and update.ctx.now < pinged + PING_EVERY
    update.set(pause=OpenPause(update.step, update.ctx.now, quiet))
    if not quiet:
        update.set(pause_pinged=update.ctx.now)
    update.log(Paused())


def resume(update: CampaignUpdate, move: Resume) -> None:
    state, actor = update.state, update.ctx.actor
    if not state.pause or state.pause.id != move.pause:
        raise Stale("That pause is over.")
    if actor not in (*resumers(state), *state.gms) and not update.ctx.admin:
        raise Refusal("The GM resumes, after checking with everyone. Tell them when you are ready.")
    update.set(pause=None)
    rolling.restart_clocks(update, state.pause)
    votes.restart_clocks(update, state.pause)
    called_back = () if state.pause.quiet else tuple(user for user in state.here if user != actor)
    update.announce(Resumed(actor, called_back))


def add_limits(update: CampaignUpdate, move: AddLimits) -> None:
    update.bot_only()
    if not move.lines and not move.veils:
        raise Refusal("Write at least one line or veil.")
    limits, added = list(update.state.limits), []
    for veil, texts in ((False, move.lines), (True, move.veils)):
        for typed in texts:
            text = update.ctx.words(typed, Phrase("Each line or veil"))
            twin = named(text, limits, lambda one: one.text)
            if twin and (veil or not twin.veil):
                continue  # a veil can become a line, but nobody can soften another's line
            added.append(Limit(update.new_id(), text, veil))
            limits = [*(one for one in limits if one is not twin), added[-1]]
    if len(limits) > MAX_LIMITS:
        raise Refusal(
            "The list holds {limit} lines and veils. Ask the GM to merge some, or use /pause.",
            limit=MAX_LIMITS,
        )
    if not added:
        return
    update.set(limits=tuple(limits))
    update.announce(event := LimitsAdded(tuple(added)))
    update.news += (News(gm, Announcement(event), alarm=True) for gm in update.state.gms)


def lift_limit(update: CampaignUpdate, move: LiftLimit) -> None:
    update.gm_only(Phrase("Only the GM can take a line or veil off the list."))
    update.announce(LimitLifted(take_off_the_list(update, move.limit)))


def take_off_the_list(update: CampaignUpdate, key: int) -> Limit:
    limits = {one.id: one for one in update.state.limits}
    gone = found(limits, key, Phrase("That is no longer on the list."))
    update.set(limits=tuple(without(limits, key).values()))
    return gone


def close(update: CampaignUpdate, before: Campaign) -> None:
    """If this move has ended the pause, have its message say so."""
    if before.pause and not update.state.pause:
        update.post(pause_key(before.pause.id), PauseView(before.pause.id, over=True))


MOVES = [
    rule(Pause, pause, undo=Undoing.SKIPS),
    rule(Resume, resume, undo=Undoing.SKIPS),
    rule(AddLimits, add_limits, undo=Undoing.SKIPS),
    rule(LiftLimit, lift_limit, undo=Undoing.SKIPS),
]
