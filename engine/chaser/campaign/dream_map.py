"""The set-up board: pitches, the vote, Roles, Milestones and their order."""

from engine.chaser.characters import admission, creation, returning
from engine.chaser.model.character import Character
from engine.chaser.model.dream_map import Milestone, Pitch, SetupStage
from engine.chaser.model.events import DreamChosen, MapChanged
from engine.chaser.model.state import Campaign, Door
from engine.chaser.model.terms import BLANK, MAX_MILESTONES, MAX_PITCHES, Record
from engine.chaser.model.update import CampaignUpdate, Pinging, kept, within
from engine.game import Move, Pace
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import LINE, Words, named

BOARD = "board"
MOST_EACH = 3


class SetLength(Move, frozen=True):
    each: int  # Milestones a player


class PitchDream(Move, frozen=True):
    """It seats someone who has not joined."""

    text: str  # blank if there is no new one
    reworded: tuple[tuple[int, str], ...] = ()  # their earlier ones, by id; a blank is withdrawn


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
    texts: tuple[str, ...]  # in the order of the map; a blank takes that one off


class DropMilestone(Move, frozen=True):
    """The GM clears one that the story has left behind."""

    milestone: int


class MoveMilestone(Move, frozen=True):
    milestone: int
    place: int  # from 0


class NextStage(Move, frozen=True):
    """The GM moves the set-up on, whether or not everyone is ready."""

    after: SetupStage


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
    character: int = 0


class MilestoneRow(Record, frozen=True):
    id: int
    text: Words
    owner: Words
    done: bool


class BoardView(Pinging, frozen=True):
    gm: int
    seed_hash: str
    stage: SetupStage
    each: int
    seats: tuple[SeatRow, ...]
    waiting: tuple[int, ...]  # the users who hold up this stage
    pitches: tuple[PitchRow, ...]
    tied: tuple[int, ...]  # the pitches that the GM must choose between
    dream: Words
    milestones: tuple[MilestoneRow, ...]
    achieved: bool
    finished: bool
    limits: int = 0  # how many lines and veils there are
    paused: bool = False
    co_gm: int = 0
    pace: Pace = Pace.LIVE
    ending: bool = False
    door: Door = Door.OPEN

    @property
    def gms(self) -> tuple[int, ...]:
        return tuple(user for user in (self.gm, self.co_gm) if user)


def board_view(state: Campaign) -> BoardView:
    road, tie = state.map, tied(state)
    owners = {key: one.stored_name for key, one in state.whole_cast.items()}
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
        tuple(
            PitchRow(one.id, one.text, len(one.backers) if tie else 0, one.character)
            for one in (road.pitches if road.is_choosing else ())
        ),
        tie,
        road.dream,
        tuple(
            MilestoneRow(one.id, one.text, owners.get(one.owner, BLANK), one.done)
            for one in road.milestones
        ),
        road.achieved,
        state.finished,
        len(state.limits),
        state.pause is not None,
        state.co_gm,
        state.settings.pace,
        state.ending,
        admission.door_of(state),
    )


def waiting(state: Campaign) -> tuple[int, ...]:
    if state.map.stage is SetupStage.PLAY or state.pause:
        return ()
    behind = tuple(seat.player for seat in state.present if not _has_done(state, seat))
    if behind:
        return behind if state.setting_up else ()
    return state.gms_here if state.players else ()


def tied(state: Campaign) -> tuple[int, ...]:
    if state.map.stage is not SetupStage.VOTE or not _all_done(state):
        return ()
    return tuple(pitch.id for pitch in _leaders(state))


def room_for(state: Campaign, owner: Character, user: int) -> int:
    """How many Milestones still to come this person may write for `owner`."""
    if owner.ally:
        raise Refusal("An ally owns no Milestones.")
    if user in state.gms:
        return MOST_EACH
    theirs = [one for one in state.map.milestones if one.owner == owner.id]
    ahead = sum(not one.done for one in theirs)  # the GM may have given them more
    if room := ahead + max(0, MOST_EACH - len(theirs)):
        return min(room, MOST_EACH)
    raise Refusal(
        "You have accomplished all {limit} of yours. The GM can add more.", limit=MOST_EACH
    )


def set_length(update: CampaignUpdate, move: SetLength) -> None:
    update.gm_only(Phrase("Only the GM can set the campaign's length."))
    _change(update, each=within(move.each, Phrase("Milestones for each player"), 1, MOST_EACH))


def pitch(update: CampaignUpdate, move: PitchDream) -> None:
    _during(update, SetupStage.PITCH, Phrase("The time for pitches is over."))
    newcomer = not update.by_gm and not update.state.seat_of(update.ctx.actor)
    if newcomer and not returning.come_back(update):
        creation.take_seat(update)
    seat, reworded, before = update.seat(), dict(move.reworded), update.state.map.pitches
    pitches = []
    for one in before:
        if one.character != seat.id or one.id not in reworded:
            pitches.append(one)
        elif text := update.ctx.words(reworded[one.id], Phrase("A Dream"), LINE, optional=True):
            pitches.append(one.but(text=kept(text, [one.text])))
    if text := update.ctx.words(move.text, Phrase("A Dream"), LINE, optional=bool(reworded)):
        pitches.append(Pitch(update.new_id(), seat.id, text))
    if any(named(one.text, pitches[:n], lambda p: p.text) for n, one in enumerate(pitches)):
        raise Refusal("That Dream has already been pitched.")
    if len(pitches) > MAX_PITCHES:
        raise Refusal("There are {limit} pitches, which is the limit.", limit=MAX_PITCHES)
    _change(update, pitches=tuple(pitches))


def back(update: CampaignUpdate, move: BackDream) -> None:
    _during(update, SetupStage.VOTE, Phrase("The vote for the Dream isn't open."))
    pitches = update.state.map.pitches
    chosen = next((one for one in pitches if one.id == move.pitch), None)
    if not chosen:
        raise Stale("That pitch is no longer on the board.")
    if update.by_gm:
        if chosen.id not in tied(update.state):
            raise Refusal("The GM votes only to break a tie, between the Dreams that are level.")
        _choose(update, chosen.text)
        return
    seat = update.seat()
    cleared = (one.but(backers=tuple(b for b in one.backers if b != seat.id)) for one in pitches)
    backed = (
        one.but(backers=(*one.backers, seat.id)) if one.id == chosen.id else one for one in cleared
    )
    _change(update, pitches=tuple(backed))
    if _all_done(update.state) and len(leaders := _leaders(update.state)) == 1:
        _choose(update, leaders[0].text)


def write_dream(update: CampaignUpdate, move: WriteDream) -> None:
    update.gm_only(Phrase("Only the GM can write the Dream."))
    dream = update.ctx.words(move.text, Phrase("A Dream"), LINE)
    if dream == update.state.map.dream:
        raise Stale("That is already the Dream.")
    _choose(update, dream)


def name_role(update: CampaignUpdate, move: NameRole) -> None:
    update.put(update.seat().but(role=update.ctx.words(move.role, Phrase("A Role"))))
    _advance_when_done(update, SetupStage.ROLES)


def write_milestones(update: CampaignUpdate, move: WriteMilestones) -> None:
    owner = update.own(
        move.character,
        Phrase("Only {name}'s player or the GM can write their Milestones."),
        or_gm=True,
    )
    room = room_for(update.state, owner, update.ctx.actor)
    texts = [update.ctx.words(t, Phrase("A Milestone"), LINE, optional=True) for t in move.texts]
    within(
        sum(map(bool, texts)), Phrase("The number of Milestones"), 0 if update.by_gm else 1, room
    )
    theirs = [
        one.text for one in update.state.map.milestones if one.owner == owner.id and not one.done
    ]
    # If some were only removed, match the rest by their text, whichever boxes they are in.
    if set(filter(None, texts)) < set(theirs):
        texts = [text if text in texts else BLANK for text in theirs]
    written = []
    # The texts replace the owner's open Milestones in order, so each keeps its place on the map.
    for one in update.state.map.milestones:
        if one.owner != owner.id or one.done:
            written.append(one)
        elif texts and (text := texts.pop(0)):
            written.append(one.but(text=kept(text, theirs)))
    written += (Milestone(update.new_id(), owner.id, text) for text in texts if text)
    if len(written) > MAX_MILESTONES:
        raise Refusal("A Dream Map holds at most {limit} Milestones.", limit=MAX_MILESTONES)
    _redraw(update, tuple(written))
    _advance_when_done(update, SetupStage.MILESTONES)


def drop_milestone(update: CampaignUpdate, move: DropMilestone) -> None:
    update.gm_only(Phrase("Only the GM can take a Milestone off the map."))
    road = update.state.map.milestones
    rest = tuple(one for one in road if one.done or one.id != move.milestone)
    if rest == road:
        raise Stale("That Milestone is accomplished, or no longer on the map.")
    _redraw(update, rest)


def move_milestone(update: CampaignUpdate, move: MoveMilestone) -> None:
    if not update.by_gm:
        update.seat()
    road = update.state.map.milestones
    others = [one for one in road if one.id != move.milestone]
    if len(others) == len(road):
        raise Stale("That Milestone is no longer on the map.")
    place = within(move.place + 1, Phrase("Its place"), 1, len(road)) - 1
    others[place:place] = [one for one in road if one.id == move.milestone]
    _redraw(update, tuple(others))


def next_stage(update: CampaignUpdate, move: NextStage) -> None:
    update.gm_only(Phrase("Only the GM can move the set-up on."))
    if move.after is SetupStage.PLAY:
        raise Stale("The set-up is finished.")
    _during(update, move.after, Phrase("The set-up has already moved on."))
    state = update.state
    if not state.map.is_choosing:
        _advance(update)
    elif not state.map.pitches:
        _on_to_roles(update)
    elif len(leaders := _leaders(state)) == 1:
        _choose(update, leaders[0].text)
    elif move.after is SetupStage.PITCH:
        _advance(update)
    else:
        raise Refusal("The vote is level. Break the tie once all have voted, or write the Dream.")


def _change(update: CampaignUpdate, **fields: object) -> None:
    update.set(map=update.state.map.but(**fields))


def _redraw(update: CampaignUpdate, road: tuple[Milestone, ...]) -> None:
    # Until play begins, the board shows the whole road.
    if update.state.map.stage is SetupStage.PLAY and road != update.state.map.milestones:
        update.announce(MapChanged(update.ctx.actor))
    _change(update, milestones=road)


def _during(update: CampaignUpdate, stage: SetupStage, otherwise: Phrase) -> None:
    if update.state.map.stage is not stage:
        raise Stale(otherwise)


def _advance(update: CampaignUpdate) -> None:
    stages = list(SetupStage)
    stage = stages[stages.index(update.state.map.stage) + 1]
    if stage is SetupStage.ORDER and len(update.state.map.milestones) < 2:
        stage = SetupStage.CHARACTERS
    _change(update, stage=stage)
    if stage is SetupStage.MILESTONES and update.state.present:
        _advance_when_done(update, stage)


def _advance_when_done(update: CampaignUpdate, stage: SetupStage) -> None:
    if update.state.map.stage is stage and _all_done(update.state):
        _advance(update)


def _choose(update: CampaignUpdate, dream: Words) -> None:
    update.set(map=update.state.map.with_dream(dream))
    if update.state.map.is_choosing:
        _on_to_roles(update)
    update.announce(DreamChosen(dream))


def _on_to_roles(update: CampaignUpdate) -> None:
    _change(update, stage=SetupStage.ROLES)
    if update.state.present:  # Quick start may have given everyone a Role already
        _advance_when_done(update, SetupStage.ROLES)


def _leaders(state: Campaign) -> list[Pitch]:
    most = max((len(one.backers) for one in state.map.pitches), default=0)
    return [one for one in state.map.pitches if len(one.backers) == most]


def _all_done(state: Campaign) -> bool:
    return all(_has_done(state, seat) for seat in state.present)


def _has_done(state: Campaign, seat: Character) -> bool:
    road = state.map
    match road.stage:
        case SetupStage.PITCH:
            return any(one.character == seat.id for one in road.pitches)
        case SetupStage.VOTE:
            return any(seat.id in one.backers for one in road.pitches)
        case SetupStage.ROLES:
            return bool(seat.role)
        case SetupStage.MILESTONES:
            return any(one.owner == seat.id for one in road.milestones)
        case SetupStage.CHARACTERS:
            return seat.ready
        case _:
            return True


MOVES = [
    rule(SetLength, set_length, Phrase("the campaign's length")),
    rule(PitchDream, pitch, Phrase("a pitch")),
    rule(BackDream, back, Phrase("a vote for a Dream")),
    rule(WriteDream, write_dream, Phrase("a change to the Dream")),
    rule(NameRole, name_role, Phrase("a Role")),
    rule(WriteMilestones, write_milestones, Phrase("a change to Milestones")),
    rule(DropMilestone, drop_milestone, Phrase("a change to Milestones")),
    rule(MoveMilestone, move_milestone, Phrase("a change to the order of Milestones")),
    rule(NextStage, next_stage, Phrase("a step of the set-up")),
]
