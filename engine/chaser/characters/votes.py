"""Tag Votes: the other players agree, against the clock, to add a Tag or take one away."""

from collections.abc import Iterator

from engine.chaser.model.character import Character, Tag, TagKind
from engine.chaser.model.events import VoteClosed
from engine.chaser.model.pace import RULEBOOK_VOTE, vote_window
from engine.chaser.model.state import Campaign, OpenPause
from engine.chaser.model.terms import MAX_RATING, MAX_TAGS
from engine.chaser.model.update import CampaignUpdate, found, refuse_if_sitting_out, seated, without
from engine.chaser.model.vote import Bonus, Verdict, Via, Vote
from engine.chaser.model.wanted import Awaited, Wanted
from engine.game import Move, View, Wait
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import named

MAX_OPEN = 10
KEPT_FOR_VETO = 50
KEPT_TO_RERUN = 5
SHOW_WITHIN = 60  # seconds for the proposal to reach the channel, beyond its window

_CLOSED = Phrase("That vote is over.")


class ProposeTag(Move, frozen=True):
    character: int
    tag: str
    remove: bool = False
    reactions: bool = True  # the bot may add them here


class VoteShown(Move, frozen=True):
    """The proposal and its reactions are in the channel."""

    vote: int
    reactions: bool = True  # if they could not be added, the vote gets buttons


class CastVote(Move, frozen=True):
    vote: int
    yes: bool
    via: Via = Via.BUTTON


class RetractVote(Move, frozen=True):
    """A ✅ was taken back. A ❌ can't be, as it ends the vote."""

    vote: int
    via: Via


class Veto(Move, frozen=True):
    vote: int


class RerunVote(Move, frozen=True):
    vote: int
    reactions: bool = True


class VoteView(View, frozen=True):
    vote: Vote
    waiting: tuple[int, ...] = ()
    verdict: Verdict | None = None
    final: bool = False  # it can no longer be vetoed or run again
    paused: bool = False


def vote_key(vote: int) -> str:
    return f"vote:{vote}"


def waiting(vote: Vote) -> tuple[int, ...]:
    agreed = {vote.proposer, *(user for user, _ in vote.ayes)}
    return tuple(user for user in vote.voters if user not in agreed)


def vote_view(state: Campaign, vote: Vote, verdict: Verdict | None = None) -> VoteView:
    return VoteView(vote, waiting(vote), verdict, paused=state.pause is not None)


def closes_at(vote: Vote) -> float:
    return vote.since + vote.seconds + (0 if vote.shown else SHOW_WITHIN)


def propose(update: CampaignUpdate, move: ProposeTag) -> None:
    proposer, target = parties(update.state, update.ctx.actor, update.character(move.character))
    if not move.remove:
        tag = update.new_tag(target, move.tag, TagKind.VOTED)
    elif old := named(move.tag, target.tags, lambda tag: tag.text):
        tag = old
    else:
        raise Refusal("{name} has no Tag called “{tag}”.", name=target.called, tag=move.tag)
    _open(update, proposer, target, tag, move.remove, move.reactions)


def rerun(update: CampaignUpdate, move: RerunVote) -> None:
    gone = Phrase("That vote has been run again, or is too old. Start a new one with /tagvote.")
    old = found(update.state.failed, move.vote, gone)
    proposer, target = parties(update.state, update.ctx.actor, update.character(old.character))
    if not _fits(target, old.tag, old.remove):
        raise Stale(
            "{name}'s Tags have changed since then. Start a new /tagvote.", name=target.called
        )
    update.set(failed=without(update.state.failed, old.id))
    _open(update, proposer, target, old.tag, old.remove, move.reactions)


def shown(update: CampaignUpdate, move: VoteShown) -> None:
    update.bot_only()
    vote = update.state.votes.get(move.vote)
    if vote and not vote.shown:
        buttons = vote.buttons or not move.reactions
        _put(update, vote.but(shown=True, since=update.ctx.now, buttons=buttons))


def cast(update: CampaignUpdate, move: CastVote) -> None:
    vote, user = _as_voter(update, move.vote), update.ctx.actor
    if _lapse(update, vote):
        return
    if not move.yes:
        _close(update, vote, Verdict.WITHDRAWN if user == vote.proposer else Verdict.REFUSED)
        return
    if user == vote.proposer or (user, move.via) in vote.ayes:
        raise Stale("Your yes is already counted.")
    vote = vote.but(ayes=(*vote.ayes, (user, move.via)))
    if waiting(vote) or update.state.pause:
        _put(update, vote)
    else:
        _close(update, vote, Verdict.PASSED)


def retract(update: CampaignUpdate, move: RetractVote) -> None:
    vote = _as_voter(update, move.vote)
    if not _lapse(update, vote):
        ayes = tuple(aye for aye in vote.ayes if aye != (update.ctx.actor, move.via))
        _put(update, vote.but(ayes=ayes))


def veto(update: CampaignUpdate, move: Veto) -> None:
    update.gm_only(Phrase("Only the GM can veto a Tag Vote."))
    if vote := update.state.votes.get(move.vote):
        _close(update, vote, Verdict.VETOED)
        return
    vote = found(
        update.state.passed, move.vote, Phrase("It is too late for a veto. Edit the /sheet.")
    )
    update.set(passed=without(update.state.passed, vote.id))
    character = update.state.characters.get(vote.character)
    if character and _fits(character, vote.tag, not vote.remove):
        update.put(_changed(character, vote.tag, not vote.remove))
    _close(update, vote, Verdict.VETOED)


def deadlines(state: Campaign) -> Iterator[float]:
    return map(closes_at, state.votes.values())


def time_up(update: CampaignUpdate) -> None:
    for vote in update.state.votes.values():
        if closes_at(vote) <= update.ctx.now:
            _close(update, vote, _verdict_at_deadline(update, vote))


def call_off(update: CampaignUpdate, leaver: Character | None = None) -> None:
    """End every open vote, or those that somebody who is leaving has a part in."""
    for vote in update.state.votes.values():
        if not leaver or vote.character == leaver.id or leaver.player in vote.voters:
            _close(update, vote, Verdict.CALLED_OFF)


def go_on_without(update: CampaignUpdate, user: int) -> None:
    """Somebody has gone. Their own votes are called off, and the rest no longer need their yes."""
    for vote in update.state.votes.values():
        if user in (vote.proposer, update.character(vote.character).player):
            _close(update, vote, Verdict.CALLED_OFF)
        elif user in vote.voters:
            rest = vote.but(
                voters=tuple(voter for voter in vote.voters if voter != user),
                ayes=tuple(aye for aye in vote.ayes if aye[0] != user),
            )
            if _lapse(update, vote):
                continue
            if rest.ayes and not waiting(rest) and not update.state.pause:
                _close(update, rest, Verdict.PASSED)
            else:
                _put(update, rest)


def stop_clocks(update: CampaignUpdate) -> None:
    """Call off ten-second votes for a pause. A snap judgement is run again, not resumed."""
    for vote in update.state.votes.values():
        if vote.seconds <= RULEBOOK_VOTE:
            _close(update, vote, Verdict.CALLED_OFF)


def restart_clocks(update: CampaignUpdate, pause: OpenPause) -> None:
    for vote in update.state.votes.values():
        if vote.ayes and not waiting(vote):
            _close(update, vote, Verdict.PASSED)
        else:
            _put(update, vote.but(since=pause.skipped(vote.since, update.ctx.now)))


def waits(state: Campaign) -> Iterator[Wait]:
    for vote in state.votes.values():
        need = Awaited.VOTE_OFF if vote.remove else Awaited.TAG_VOTE
        what = Wanted(need, vote.id, 0, vote.character, vote.name, vote.tag.text)
        until = closes_at(vote) if vote.seconds > RULEBOOK_VOTE else None
        yield from (Wait(user, what, until, vote_key(vote.id)) for user in waiting(vote))


def retire(update: CampaignUpdate, before: Campaign) -> None:
    """Take the button off each closed vote that can't now be vetoed or run again."""
    after = update.state
    for vote in after.failed.values() if before.pause != after.pause else ():
        if vote.verdict:
            update.post(vote_key(vote.id), vote_view(after, vote, vote.verdict))
    for old, new, verdict in (
        (before.passed, after.passed, Verdict.PASSED),
        (before.failed, after.failed, None),
    ):
        for key, vote in old.items() if old is not new else ():
            ending = verdict or vote.verdict  # release 1.0.0 didn't keep why a vote failed
            if ending and key not in new and not update.has_posted(vote_key(key)):
                update.post(vote_key(key), VoteView(vote, verdict=ending, final=True))


def parties(state: Campaign, user: int, target: Character) -> tuple[Character, Character]:
    """The proposer's character and the target, if the one may open a vote on the other."""
    if user in state.gms:
        raise Refusal("The GM has no vote, only a veto. You can edit anyone's Tags in /sheet.")
    proposer = seated(state, user)
    if len(state.players) == 1:
        raise Refusal("With one player there are no Tag Votes. Ask the GM to edit your Tags.")
    if target.id == proposer.id:
        raise Refusal("A Tag Vote is about another player's character, not your own.")
    if target.ally:
        raise Refusal("Allies aren't voted on. Ask the GM to edit their Tags.")
    refuse_if_sitting_out(state, target)
    if not target.present:
        raise Refusal("{name} is away, and can't be voted on.", name=target.called)
    if not target.ready:
        raise Refusal("That character isn't finished yet, so can't be voted on.")
    if not proposer.present:
        raise Refusal("You are marked as away. Come back with /chaser table first.")
    return proposer, target


def _open(
    update: CampaignUpdate,
    proposer: Character,
    target: Character,
    tag: Tag,
    remove: bool,
    reactions: bool,
) -> None:
    state = update.state
    if update.ctx.in_private_thread:
        raise Refusal("A Tag Vote is for the whole table, and not everyone can see this place.")
    if len(state.votes) >= MAX_OPEN:
        raise Refusal(
            "{limit} votes are open, which is the limit. Wait for one to end.", limit=MAX_OPEN
        )
    rivals = (vote.tag.text for vote in state.votes.values() if vote.character == target.id)
    if named(tag.text, rivals):
        raise Refusal(
            "A vote on “{tag}” for {name} is already open.", tag=tag.text, name=target.called
        )
    bonus = Bonus.NONE if state.voted_before else state.settings.first_vote_bonus
    if bonus is Bonus.BELIEF:
        update.put(proposer.but(belief=min(MAX_RATING, proposer.belief + 1)))
    elif bonus is Bonus.BOON:
        update.put(proposer.but(free_boon=True))
    update.set(voted_before=True)
    vote = Vote(
        id=update.step,
        proposer=proposer.player,
        character=target.id,
        name=target.stored_name,
        tag=tag,
        voters=tuple(seat.player for seat in state.present if seat.id != target.id),
        seconds=vote_window(state.settings),
        since=update.ctx.now,
        remove=remove,
        buttons=not reactions or vote_window(state.settings) > RULEBOOK_VOTE,
        bonus=bonus,
    )
    _put(update, vote)
    update.answer = vote_key(vote.id)


def _as_voter(update: CampaignUpdate, key: int) -> Vote:
    vote = found(update.state.votes, key, _CLOSED)
    if update.by_gm:
        raise Refusal("The GM has no vote, only a veto.")
    if update.ctx.actor not in vote.voters:
        raise Refusal("Only the players who were here vote, and not {name}'s own.", name=vote.name)
    return vote


def _unheard(update: CampaignUpdate, vote: Vote) -> bool:
    # Reactions carry no time, so those made while the bot was away can't be judged.
    return vote.shown and vote.seconds <= RULEBOOK_VOTE and update.ctx.listening_since > vote.since


def _verdict_at_deadline(update: CampaignUpdate, vote: Vote) -> Verdict:
    if not vote.shown or _unheard(update, vote):
        return Verdict.UNHEARD
    return Verdict.TIMED_OUT if waiting(vote) else Verdict.PASSED


def _lapse(update: CampaignUpdate, vote: Vote) -> bool:
    """Close a vote that is past its deadline, if the clock hasn't yet. It says whether it did."""
    over = not update.state.pause and (update.ctx.now > closes_at(vote) or _unheard(update, vote))
    if over:
        _close(update, vote, _verdict_at_deadline(update, vote))
    return over


def _fits(character: Character, tag: Tag, remove: bool) -> bool:
    twin = named(tag.text, character.tags, lambda tag: tag.text)
    if remove:
        return bool(twin)
    bonds = {bond.id for bond in character.relationships}
    untagged = bonds - {other.relationship for other in character.tags}
    has_place = not tag.relationship or tag.relationship in untagged
    return not twin and has_place and len(character.tags) < MAX_TAGS


def _changed(character: Character, tag: Tag, remove: bool) -> Character:
    twin = named(tag.text, character.tags, lambda tag: tag.text)
    others = tuple(other for other in character.tags if other is not twin)
    return character.but(tags=others if remove else (*others, tag))


def _put(update: CampaignUpdate, vote: Vote) -> None:
    update.set(votes={**update.state.votes, vote.id: vote})


def _close(update: CampaignUpdate, vote: Vote, verdict: Verdict) -> None:
    state = update.state
    update.set(votes=without(state.votes, vote.id))
    if verdict is Verdict.PASSED:
        character = state.characters.get(vote.character)
        if character and _fits(character, vote.tag, vote.remove):
            update.put(_changed(character, vote.tag, vote.remove))
            update.set(passed=dict([*state.passed.items(), (vote.id, vote)][-KEPT_FOR_VETO:]))
        else:
            verdict = Verdict.CALLED_OFF
    if verdict not in (Verdict.PASSED, Verdict.VETOED):
        failed = [*state.failed.items(), (vote.id, vote.but(verdict=verdict))]
        update.set(failed=dict(failed[-KEPT_TO_RERUN:]))
    update.log(VoteClosed(vote, verdict))
    update.post(vote_key(vote.id), vote_view(update.state, vote, verdict))


MOVES = [
    rule(ProposeTag, propose, Phrase("the bonus for the first Tag Vote"), while_paused=False),
    rule(RerunVote, rerun, Phrase("a Tag Vote"), while_paused=False),
    rule(VoteShown, shown, Phrase("a Tag Vote")),
    rule(CastVote, cast, Phrase("a Tag Vote")),
    rule(RetractVote, retract, Phrase("a Tag Vote")),
    rule(Veto, veto, Phrase("a veto")),
]
