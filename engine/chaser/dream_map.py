"""The set-up board: pitches, the vote, Roles, Milestones and their order."""

from engine.chaser.character import Character
from engine.chaser.draft import Draft, kept, rule, within
from engine.chaser.events import DreamChosen, MapChanged
from engine.chaser.state import Campaign, Milestone, Pitch, Stage
from engine.chaser.terms import BLANK, MAX_MILESTONES, MAX_PITCHES, Record
from engine.game import Move, View
from engine.refusal import Refusal, Stale
from engine.words import LINE, Words, named

BOARD = "board"
MOST_EACH = 3


class SetLength(Move, frozen=True):
    each: int  # Milestones a player


class PitchDream(Move, frozen=True):
    text: str


class BackDream(Move, frozen=True):
    """A player's vote, which may be changed; or the GM's, to break a tie."""

    pitch: int


class WriteDream(Move, frozen=True):
    """The GM sets or rewords the Dream."""

    text: str


class NameRole(Move, frozen=True):
    role: str


class WriteMilestones(Move, frozen=True):
    """All of one character's Milestones that are still to come."""

    character: int
    texts: tuple[str, ...]


class DropMilestone(Move, frozen=True):
    """The GM clears one that the story has left behind."""

    milestone: int


class MoveMilestone(Move, frozen=True):
    milestone: int
    place: int  # from 0


class NextStage(Move, frozen=True):
    """The GM moves the set-up on, whether or not everyone is ready."""

    after: Stage


class SeatRow(Record, frozen=True):
    id: int
    player: int
    name: Words
    role: Words
    ready: bool
    present: bool
    ally: bool


class PitchRow(Record, frozen=True):
    id: int
    text: Words
    votes: int  # 0 until everyone has voted


class MilestoneRow(Record, frozen=True):
    id: int
    text: Words
    owner: Words
    done: bool


class BoardView(View, frozen=True):
    gm: int
    seed_hash: str
    stage: Stage
    each: int
    seats: tuple[SeatRow, ...]
    waiting: tuple[int, ...]  # the users who hold up this stage
    pitches: tuple[PitchRow, ...]
    tied: tuple[int, ...]  # the pitches that the GM must choose between
    dream: Words
    milestones: tuple[MilestoneRow, ...]
    achieved: bool
    finished: bool


def board_view(state: Campaign) -> BoardView:
    road, tie = state.map, tied(state)
    owners = {seat.id: seat.called for seat in state.seats}
    return BoardView(
        state.gm,
        state.seed_hash,
        road.stage,
        road.each,
        tuple(
            SeatRow(one.id, one.player, one.name, one.role, one.ready, one.present, one.ally)
            for one in state.characters.values()
        ),
        waiting(state),
        tuple(PitchRow(one.id, one.text, len(one.backers) if tie else 0) for one in road.pitches),
        tie,
        road.dream,
        tuple(
            MilestoneRow(one.id, one.text, owners.get(one.owner, BLANK), one.done)
            for one in road.milestones
        ),
        road.achieved,
        state.finished,
    )


def waiting(state: Campaign) -> tuple[int, ...]:
    if state.map.stage is Stage.PLAY:
        return ()
    behind = tuple(seat.player for seat in state.present if not _has_done(state, seat))
    return behind or ((state.gm,) if state.gm and state.seats else ())


def tied(state: Campaign) -> tuple[int, ...]:
    if state.map.stage is not Stage.VOTE or not _all_done(state):
        return ()
    return tuple(pitch.id for pitch in _leaders(state))


def room_for(state: Campaign, owner: Character, user: int) -> int:
    """How many Milestones still to come this person may write for `owner`."""
    if owner.ally:
        raise Refusal("An ally owns no Milestones.")
    if user == state.gm:
        return MOST_EACH
    theirs = [one for one in state.map.milestones if one.owner == owner.id]
    ahead = sum(not one.done for one in theirs)  # the GM may have given them more
    if room := ahead + max(0, MOST_EACH - len(theirs)):
        return min(room, MOST_EACH)
    raise Refusal(f"You have accomplished all {MOST_EACH} of yours. The GM can add more.")


@rule(SetLength, "the campaign's length")
def set_length(draft: Draft, move: SetLength) -> None:
    draft.gm_only("set the campaign's length")
    _change(draft, each=within(move.each, "Milestones for each player", 1, MOST_EACH))


@rule(PitchDream, "a pitch")
def pitch(draft: Draft, move: PitchDream) -> None:
    seat, pitches = draft.seat(), draft.state.map.pitches
    _during(draft, Stage.PITCH, "The time for pitches is over.")
    text = draft.ctx.words(move.text, "A Dream", LINE)
    if named(text, pitches, lambda other: other.text):
        raise Refusal("That Dream has already been pitched.")
    if len(pitches) >= MAX_PITCHES:
        raise Refusal(f"There are {MAX_PITCHES} pitches, which is the limit.")
    _change(draft, pitches=(*pitches, Pitch(draft.new_id(), seat.id, text)))


@rule(BackDream, "a vote for a Dream")
def back(draft: Draft, move: BackDream) -> None:
    _during(draft, Stage.VOTE, "The vote for the Dream isn't open.")
    pitches = draft.state.map.pitches
    chosen = next((one for one in pitches if one.id == move.pitch), None)
    if not chosen:
        raise Stale("That pitch is no longer on the board.")
    if draft.by_gm:
        if chosen.id not in tied(draft.state):
            raise Refusal("The GM votes only to break a tie, between the Dreams that are level.")
        _choose(draft, chosen.text)
        return
    seat = draft.seat()
    cleared = (one.but(backers=tuple(b for b in one.backers if b != seat.id)) for one in pitches)
    backed = (
        one.but(backers=(*one.backers, seat.id)) if one.id == chosen.id else one for one in cleared
    )
    _change(draft, pitches=tuple(backed))
    if _all_done(draft.state) and len(leaders := _leaders(draft.state)) == 1:
        _choose(draft, leaders[0].text)


@rule(WriteDream, "a change to the Dream")
def write_dream(draft: Draft, move: WriteDream) -> None:
    draft.gm_only("write the Dream")
    dream = draft.ctx.words(move.text, "A Dream", LINE)
    if dream == draft.state.map.dream:
        raise Stale("That is already the Dream.")
    _choose(draft, dream)


@rule(NameRole, "a Role")
def name_role(draft: Draft, move: NameRole) -> None:
    draft.put(draft.seat().but(role=draft.ctx.words(move.role, "A Role")))
    _advance_when_done(draft, Stage.ROLES)


@rule(WriteMilestones, "a change to Milestones")
def write_milestones(draft: Draft, move: WriteMilestones) -> None:
    owner = draft.own(move.character, "write their Milestones", or_gm=True)
    room = room_for(draft.state, owner, draft.ctx.actor)
    within(len(move.texts), "The number of Milestones", 0 if draft.by_gm else 1, room)
    texts = [draft.ctx.words(text, "A Milestone", LINE) for text in move.texts]
    theirs = [one for one in draft.state.map.milestones if one.owner == owner.id and not one.done]
    cleared = [one for one in theirs if one.text not in texts][: max(0, len(theirs) - len(texts))]
    road = [one for one in draft.state.map.milestones if one not in cleared]
    written = []
    for one in road:  # rewritten ones keep their places on the road
        if one.owner != owner.id or one.done:
            written.append(one)
        elif texts:
            written.append(one.but(text=kept(texts.pop(0), [one.text])))
    written += (Milestone(draft.new_id(), owner.id, text) for text in texts)
    if len(written) > MAX_MILESTONES:
        raise Refusal(f"A Dream Map holds at most {MAX_MILESTONES} Milestones.")
    _redraw(draft, tuple(written))
    _advance_when_done(draft, Stage.MILESTONES)


@rule(DropMilestone, "a change to Milestones")
def drop_milestone(draft: Draft, move: DropMilestone) -> None:
    draft.gm_only("take a Milestone off the map")
    road = draft.state.map.milestones
    rest = tuple(one for one in road if one.done or one.id != move.milestone)
    if rest == road:
        raise Stale("That Milestone is accomplished, or no longer on the map.")
    _redraw(draft, rest)


@rule(MoveMilestone, "a change to the order of Milestones")
def move_milestone(draft: Draft, move: MoveMilestone) -> None:
    if not draft.by_gm:
        draft.seat()
    road = draft.state.map.milestones
    others = [one for one in road if one.id != move.milestone]
    if len(others) == len(road):
        raise Stale("That Milestone is no longer on the map.")
    place = within(move.place + 1, "Its place", 1, len(road)) - 1
    others[place:place] = [one for one in road if one.id == move.milestone]
    _redraw(draft, tuple(others))


@rule(NextStage, "a step of the set-up")
def next_stage(draft: Draft, move: NextStage) -> None:
    draft.gm_only("move the set-up on")
    if move.after is Stage.PLAY:
        raise Stale("The set-up is finished.")
    _during(draft, move.after, "The set-up has already moved on.")
    state = draft.state
    if move.after not in (Stage.PITCH, Stage.VOTE):
        _advance(draft)
    elif not state.map.pitches:
        _on_to_roles(draft)
    elif len(leaders := _leaders(state)) == 1:
        _choose(draft, leaders[0].text)
    elif move.after is Stage.PITCH:
        _advance(draft)
    else:
        raise Refusal("The vote is level. Break the tie once all have voted, or write the Dream.")


def _change(draft: Draft, **fields: object) -> None:
    draft.set(map=draft.state.map.but(**fields))


def _redraw(draft: Draft, road: tuple[Milestone, ...]) -> None:
    # Until play begins, the board shows the whole road.
    if draft.state.map.stage is Stage.PLAY and road != draft.state.map.milestones:
        draft.announce(MapChanged(draft.ctx.actor))
    _change(draft, milestones=road)


def _during(draft: Draft, stage: Stage, otherwise: str) -> None:
    if draft.state.map.stage is not stage:
        raise Stale(otherwise)


def _advance(draft: Draft) -> None:
    stages = list(Stage)
    stage = stages[stages.index(draft.state.map.stage) + 1]
    if stage is Stage.ORDER and len(draft.state.map.milestones) < 2:
        stage = Stage.CHARACTERS
    _change(draft, stage=stage)
    if stage is Stage.MILESTONES and draft.state.present:
        _advance_when_done(draft, stage)


def _advance_when_done(draft: Draft, stage: Stage) -> None:
    if draft.state.map.stage is stage and _all_done(draft.state):
        _advance(draft)


def _choose(draft: Draft, dream: Words) -> None:
    _change(draft, dream=dream, pitches=())
    if draft.state.map.stage in (Stage.PITCH, Stage.VOTE):
        _on_to_roles(draft)
    draft.announce(DreamChosen(dream))


def _on_to_roles(draft: Draft) -> None:
    _change(draft, stage=Stage.ROLES)
    if draft.state.present:  # Quick start may have given everyone a Role already
        _advance_when_done(draft, Stage.ROLES)


def _leaders(state: Campaign) -> list[Pitch]:
    most = max((len(one.backers) for one in state.map.pitches), default=0)
    return [one for one in state.map.pitches if len(one.backers) == most]


def _all_done(state: Campaign) -> bool:
    return all(_has_done(state, seat) for seat in state.present)


def _has_done(state: Campaign, seat: Character) -> bool:
    road = state.map
    match road.stage:
        case Stage.PITCH:
            return any(one.character == seat.id for one in road.pitches)
        case Stage.VOTE:
            return any(seat.id in one.backers for one in road.pitches)
        case Stage.ROLES:
            return bool(seat.role)
        case Stage.MILESTONES:
            return any(one.owner == seat.id for one in road.milestones)
        case Stage.CHARACTERS:
            return seat.ready
        case _:
            return True
