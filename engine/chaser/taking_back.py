"""Which moves `/undo` can take back, and what it posts. `campaign.undo` restores the state."""

from engine.chaser.campaign import scenes, seats, undo
from engine.chaser.campaign.undo import TakenBack
from engine.chaser.characters import votes
from engine.chaser.checks import rolling
from engine.chaser.checks.check_view import open_checks
from engine.chaser.model import session_flow
from engine.chaser.model.events import Undone
from engine.chaser.model.state import Campaign, UndoStep
from engine.chaser.model.update import Announcement, CampaignUpdate
from engine.chaser.model.vote import Verdict
from engine.chaser.places import routing
from engine.chaser.posts import posts
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, code_of
from engine.refusal import Refusal, Stale

ONLY_GM_UNDOES = Phrase("Only the GM can undo a move.")
NOTHING_TO_UNDO = Phrase(
    "There is nothing more to take back. Undo stops at someone leaving or a change of GM, "
    "and never touches your desk. You can still edit any /sheet."
)


class Undo(Move, frozen=True):
    step: int  # the one to take back, which must still be the last


def keep_for_undo(update: CampaignUpdate, before: Campaign, move: Move, how: Undoing) -> None:
    """Add a step for this move to `Campaign.undo`, or note that an undo will pass over it."""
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
        # These messages aren't in the state, so the step lists them for an undo to replace.
        made = tuple(
            post.key
            for post in update.posts
            if post.key == update.answer
            or isinstance(post.view, Announcement | session_flow.RecapView)
        )
        step = UndoStep(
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
        # `ProposeTag` is called "the bonus for the first Tag Vote", so use a vote's name here.
        later = code_of(votes.CastVote) if isinstance(move, votes.ProposeTag) else code
        update.state = undo.passed_over(update.state, later)


def last_step(state: Campaign) -> UndoStep | None:
    """The step that an undo would take back. Never a departure, which release 1.0.0 listed."""
    return next((step for step in state.undo[-1:] if step.move != code_of(seats.Depart)), None)


def take_back(update: CampaignUpdate, move: Undo) -> None:
    update.gm_only(ONLY_GM_UNDOES)
    before = update.state
    if not (step := last_step(before)):
        raise Refusal(NOTHING_TO_UNDO)
    if step.id != move.step:
        raise Stale("Another move came first, so nothing was taken back. Look, then /undo again.")
    update.state, update.spot = undo.rewound(before), step.spot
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
