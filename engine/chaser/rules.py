"""Dreamchaser, fitted to the game protocol."""

from collections.abc import Iterator

from msgspec.structs import replace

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
    undo,
    vision,
)
from engine.chaser.campaign.news import news_of
from engine.chaser.campaign.waits import waits as campaign_waits
from engine.chaser.campaign.waits import while_paused
from engine.chaser.challenges import editing, tracker
from engine.chaser.challenges.tracker import TrackerView, tracker_key, tracker_view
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
from engine.chaser.checks.check_view import (
    CheckView,
    check_key,
    check_view,
    only_loses_buttons,
    open_checks,
)
from engine.chaser.checks.waits import offers
from engine.chaser.checks.waits import waits as check_waits
from engine.chaser.chronicle import names, passages, readers, recap, speaking, telling
from engine.chaser.chronicle.bookmarks import bookmarks
from engine.chaser.model import session
from engine.chaser.model.events import CampaignBegan, Events, Undone
from engine.chaser.model.marks import OPEN, only
from engine.chaser.model.state import Campaign, Desk, Phase, Settings, Step
from engine.chaser.model.terms import Record
from engine.chaser.model.update import (
    Announcement,
    CampaignUpdate,
    Pinging,
    refuse_if_finished,
    refuse_if_paused,
)
from engine.chaser.model.upgrades import CAMPAIGN_UPGRADES, UPGRADES
from engine.chaser.model.vote import Verdict
from engine.chaser.model.wanted import Wanted
from engine.chaser.places import linking, routing
from engine.chaser.places.sight import private_threads, seen_from
from engine.game import (
    Context,
    Move,
    Outcome,
    Post,
    Rules,
    Standing,
    View,
    Wait,
    Worth,
    waited_for,
)
from engine.language import Phrase
from engine.moves import Moves, Undoing, code_of, rule
from engine.refusal import Refusal, Stale


class Undo(Move, frozen=True):
    step: int  # the one to take back, which must still be the last


class TimeUp(Move, frozen=True):
    pass


class TakenBack(View, frozen=True):
    """Stands in for a message whose move was undone."""

    move: str  # the code of its kind


class LastMove(Record, frozen=True):
    step: int
    by: int
    move: str
    later: str  # as in a Step


class TableView(View, frozen=True):
    """All that one person may know. Nearly all of a campaign is open to the table."""

    viewer: int
    table: Campaign  # with no undo steps and no pitch votes; its desk is empty but for the GM
    board: dream_map.BoardView
    last_move: LastMove | None
    at: int | None = None  # where they ask from, as `places.sight` has it

    @property
    def is_gm(self) -> bool:
        return self.viewer in self.table.gms


Views = (
    dream_map.BoardView
    | CheckView
    | admission.RequestView
    | calls.CallView
    | TrackerView
    | votes.VoteView
    | vision.VisionView
    | session.SessionView
    | session.RecapView
    | returning.UnclaimedView
    | introductions.IntroductionsView
    | Announcement
    | TakenBack
    | safety.PauseView
    | Wanted
)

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

NOTHING_TO_UNDO = Phrase(
    "There is nothing more to take back. Undo stops at someone leaving or a change of GM, "
    "and never touches your desk. You can still edit any /sheet."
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
    update.posts = [_sparing(update.state, post) for post in update.posts]
    _keep_for_undo(update, state, move, kind.undo)
    recap.note(update)
    update.news += news_of(update.state, update.events, update.spot)
    return update.outcome()


def _keep_for_undo(update: CampaignUpdate, before: Campaign, move: Move, how: Undoing) -> None:
    if update.state.finished or how is Undoing.STOPS:
        update.set(undo=())
        return
    code, by = code_of(type(move)), update.ctx.actor
    if how is Undoing.TAKES_BACK:
        # A Tag Vote is its proposer's move, whether the last voter or the clock passed it.
        if passed := [
            vote for key, vote in update.state.passed.items() if key not in before.passed
        ]:
            code, by = code_of(votes.CastVote), passed[-1].proposer
        # Messages that only this move made: a check that settled itself, news, a recap.
        made = tuple(
            post.key
            for post in update.posts
            if post.key == update.answer or isinstance(post.view, Announcement | session.RecapView)
        )
        step = Step(
            update.step,
            by,
            code,
            made,
            spot=routing.private_spot(update, move),
            scene=scenes.scene_begun(update),
        )
        update.state = undo.remember(before, update.state, step)
    took_a_step = any(step.id == update.step for step in update.state.undo[-1:])
    if not (took_a_step or update.ctx.by_bot or how is Undoing.IGNORES):
        # The name of a ProposeTag is that of its bonus, which is all that an undo takes back of it.
        later = code_of(votes.CastVote) if isinstance(move, votes.ProposeTag) else code
        update.state = undo.passed_over(update.state, later)


def time_up(update: CampaignUpdate, move: TimeUp) -> None:
    update.bot_only()
    rolling.time_up(update)
    votes.time_up(update)


def last_step(state: Campaign) -> Step | None:
    """Release 1.0.0 kept a step for leaving the table, which is as final there."""
    return next((step for step in state.undo[-1:] if step.move != code_of(seats.Depart)), None)


def take_back(update: CampaignUpdate, move: Undo) -> None:
    update.gm_only(Phrase("Only the GM can undo a move."))
    before = update.state
    if not (step := last_step(before)):
        raise Refusal(NOTHING_TO_UNDO)
    if step.id != move.step:
        raise Stale("Another move came first, so nothing was taken back. Look, then /undo again.")
    update.state, update.spot = undo.rewound(before), step.spot
    # Or a check that came back would settle again at once.
    rolling.forget_accepts(update, but_for={check.id for check in open_checks(before)})
    after = update.state

    gone = {*step.posts, *(post.key for post in posts(before))}
    gone |= {votes.vote_key(key) for key in before.passed.keys() - after.passed.keys()}
    for key in sorted(gone - {post.key for post in posts(after)}):
        update.post(key, TakenBack(step.move))
    for vote in after.passed.values():
        if vote.id not in before.passed:
            update.post(votes.vote_key(vote.id), votes.vote_view(after, vote, Verdict.PASSED))
    update.announce(Undone(step.id, step.by, step.move, undo.differences(before, after)))


def posts(state: Campaign) -> Iterator[Post]:
    return (_sparing(state, post) for post in _posts(state))


def _sparing(state: Campaign, post: Post) -> Post:
    """Somebody who was only named gets the kit's one mention, and no post pings them."""
    if state.named and isinstance(post.view, Pinging):
        return replace(post, view=replace(post.view, spared=state.named))
    return post


def _posts(state: Campaign) -> Iterator[Post]:
    yield Post(dream_map.BOARD, dream_map.board_view(state))
    for challenge in state.challenges.values():
        yield Post(
            tracker_key(challenge.id), tracker_view(state, challenge), thread=challenge.spot.id
        )
    yield from calls.posts(state)
    for check in state.checks.values():
        yield Post(check_key(check.id), check_view(state, check), thread=check.spot.id)
    for vote in state.votes.values():
        yield Post(votes.vote_key(vote.id), votes.vote_view(state, vote))
    yield from admission.posts(state)
    yield from introductions.posts(state)
    yield from epilogues.posts(state)
    if state.unclaimed:
        yield Post(returning.UNCLAIMED, returning.unclaimed_view(state))
    if state.vision:
        yield Post(vision.vision_key(state.vision.id), vision.vision_view(state, state.vision))
    if state.session.phase in (Phase.BELIEF, Phase.GRATITUDE):
        yield Post(session.session_key(state.session.number), session.session_view(state))
    if state.pause:
        yield Post(safety.pause_key(state.pause.id), safety.pause_view(state, state.pause))


def worth(before: View | None, after: View) -> Worth:
    match before, after:
        case CheckView(), CheckView() if only_loses_buttons(before, after):
            return Worth.NOTHING
        case None, votes.VoteView(final=True):
            return Worth.NOTHING
    return Worth.NEWS


def view(state: Campaign, viewer: int, at: int | None = None) -> TableView:
    gm, known = viewer in state.gms, seen_from(state, viewer, at)
    table = only(state, OPEN).but(
        map=state.map.without_ballots(),
        challenges=known.challenges,
        checks=known.checks,
        calls=known.calls,
        desk=state.desk if gm else Desk(),
    )
    step = last_step(state) if gm else None
    last = LastMove(step.id, step.by, step.move, step.later) if step else None
    return TableView(viewer, table, dream_map.board_view(state), last, at)


def waits(state: Campaign) -> Iterator[Wait]:
    gone = state.gone
    return (wait for wait in _waits(state) if wait.who not in gone)


def _waits(state: Campaign) -> Iterator[Wait]:
    if state.pause:
        yield from while_paused(state, state.pause)
    elif not state.finished:
        topics = check_waits, tracker.waits, votes.waits, campaign_waits, offers, admission.waits
        for topic in topics:
            yield from topic(state)


def standing(state: Campaign) -> Standing:
    clocks = () if state.pause else (*rolling.deadlines(state), *votes.deadlines(state))
    return Standing(
        tuple(user for user in state.everyone if user not in state.named),
        waited_for(waits(state)),
        deadline=min(clocks, default=None),
        finished=state.finished,
        channels=tuple(map(int, state.linked)),
        open=admission.takes_newcomers(state),
        away=tuple(one.user for one in state.absences),
    )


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
