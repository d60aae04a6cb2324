"""Dreamchaser, fitted to the game protocol."""

from engine.chaser.campaign import (
    absence,
    desk,
    dream_map,
    epilogues,
    milestones,
    safety,
    scenes,
    seats,
    sessions,
    settings,
    striking,
    vision,
)
from engine.chaser.campaign.news import news_of
from engine.chaser.challenges import editing, tracker
from engine.chaser.characters import (
    admission,
    introductions,
    quick_start,
    returning,
    sheets,
    votes,
    wealth,
)
from engine.chaser.checks import calls, rolling, settling
from engine.chaser.chronicle import names, passages, readers, recap, speaking, telling
from engine.chaser.chronicle.bookmarks import bookmarks
from engine.chaser.model.desk import Desk
from engine.chaser.model.events import CampaignBegan, Events
from engine.chaser.model.marks import OPEN, only
from engine.chaser.model.state import Campaign, Settings
from engine.chaser.model.update import CampaignUpdate, refuse_if_finished, refuse_if_paused
from engine.chaser.model.upgrades import CAMPAIGN_UPGRADES, UPGRADES
from engine.chaser.places import linking, routing
from engine.chaser.places.sight import private_threads, seen_from
from engine.chaser.posts import Views, posts, sparing, worth
from engine.chaser.standing import standing, waits
from engine.chaser.taking_back import Undo, keep_for_undo, last_step, take_back
from engine.game import Context, Move, Outcome, Rules, View
from engine.language import Phrase
from engine.moves import Moves, Undoing, rule


class TimeUp(Move, frozen=True):
    pass


class TableView(View, frozen=True):
    """All that one person may know. Nearly all of a campaign is open to the table."""

    viewer: int
    table: Campaign  # Its secret fields have their defaults, and only a GM gets the desk.
    board: dream_map.BoardView
    can_undo: bool
    at: int | None = None  # The channel that they ask from. `places.sight` explains 0 and None.

    @property
    def is_gm(self) -> bool:
        return self.viewer in self.table.gms


# An id can be forged, so a button may carry only these. mypy refuses a button with any other.
ButtonMove = (
    desk.RevealChallenge
    | editing.EndChallenge
    | milestones.Accomplish
    | quick_start.QuickStart
    | returning.Reclaim
    | rolling.AcceptCheck
    | rolling.LetStand
    | rolling.SwitchSoul
    | rolling.UseBoon
    | safety.Resume
    | scenes.Narrate
    | scenes.NewScene
    | seats.AnswerRequest
    | seats.HandOver
    | settling.DismissOffer
    | seats.SetCoGm
    | sessions.AchieveDream
    | sessions.BeginSession
    | sessions.CloseSession
    | sessions.EndCampaign
    | sessions.EndSession
    | sessions.KeepPlaying
    | vision.RollVision
    | votes.CastVote
    | votes.Veto
)


def begin(ctx: Context, usual: Settings | None = None) -> Outcome[Campaign]:
    """Open a campaign with the actor as its GM."""
    update = CampaignUpdate(
        Campaign(ctx.actor, ctx.chance.seed.hash, settings=usual or Settings()), ctx
    )
    update.set(scene=0)
    update.log(CampaignBegan(ctx.actor, update.state.seed_hash))
    update.answer = dream_map.BOARD
    return update.outcome()


def play(state: Campaign, move: Move, ctx: Context) -> Outcome[Campaign]:
    kind = MOVES.rule_for(move)
    if not kind.after_the_end:
        refuse_if_finished(state)
    if not kind.while_paused:
        refuse_if_paused(state)
    update = CampaignUpdate(state, ctx)
    update.spot = routing.spot_of_move(state, move, ctx)
    kind.apply(update, move)
    # Any move can end what another topic shows, so each topic now tidies up after it.
    tracker.close_trackers(update)
    seats.note_who_agreed(update, state)
    admission.close(update, state)
    calls.close(update, state)
    settling.close_offers(update)
    introductions.close(update, state)
    votes.retire(update, state)
    safety.close(update, state)
    desk.note_activity(update)
    routing.place(update, move)
    update.posts = [sparing(update.state, post) for post in update.posts]
    keep_for_undo(update, state, move, kind.undo)
    recap.note(update)
    update.news += news_of(update.state, update.events, update.spot)
    return update.outcome()


def time_up(update: CampaignUpdate, move: TimeUp) -> None:
    update.bot_only()
    rolling.time_up(update)
    votes.time_up(update)


def view(state: Campaign, viewer: int, at: int | None = None) -> TableView:
    gm, known = viewer in state.gms, seen_from(state, viewer, at)
    table = only(state, OPEN).but(
        map=state.map.without_ballots(),
        challenges=known.challenges,
        checks=known.checks,
        calls=known.calls,
        desk=state.desk if gm else Desk(),
    )
    can_undo = gm and last_step(state) is not None
    return TableView(viewer, table, dream_map.board_view(state), can_undo, at)


MOVES = Moves(
    absence.MOVES,
    desk.MOVES,
    dream_map.MOVES,
    epilogues.MOVES,
    milestones.MOVES,
    safety.MOVES,
    scenes.MOVES,
    seats.MOVES,
    sessions.MOVES,
    settings.MOVES,
    striking.MOVES,
    vision.MOVES,
    editing.MOVES,
    quick_start.MOVES,
    sheets.MOVES,
    votes.MOVES,
    wealth.MOVES,
    rolling.MOVES,
    calls.MOVES,
    settling.MOVES,
    returning.MOVES,
    names.MOVES,
    linking.MOVES,
    passages.MOVES,
    speaking.MOVES,
    telling.MOVES,
    [
        rule(TimeUp, time_up, Phrase("the settling of a check"), while_paused=False),
        rule(Undo, take_back, undo=Undoing.IGNORES),
    ],
)

RULES: Rules[Campaign, Move] = Rules(
    kind="chaser",
    name="Dreamchaser",
    state=Campaign,
    events=Events,
    views=Views,
    play=play,
    standing=standing,
    view=view,
    posts=posts,
    worth=worth,
    as_read_by=readers.as_read_by,
    bookmarks=bookmarks,
    waits=waits,
    pace=lambda state: state.settings.pace,
    time_up=TimeUp(),
    pause=safety.Pause(),
    leave=seats.Vanish(),
    gone=absence.Gone,
    back=absence.Back,
    end=sessions.EndCampaign(),
    remove=seats.Expel,
    one_per_channel=True,
    private_threads=True,
    unseen_threads=lambda state, viewer: () if viewer in state.gms else private_threads(state),
    upgrades=CAMPAIGN_UPGRADES,
    event_upgrades=UPGRADES,
    view_upgrades=UPGRADES,
)
