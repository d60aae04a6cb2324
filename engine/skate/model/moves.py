"""What can be asked of a duel. Buttons carry these in their ids: see `Move`."""

from engine.cards.playing import Card
from engine.game import Move
from engine.skate.model.state import Duel
from engine.skate.model.terms import Action, Look
from engine.skate.model.views import AlterView


class AsSeat(Move, frozen=True):
    """Another move, made by one of the two Alters that share the actor's account."""

    seat: int
    move: Move

    @property
    def logged_as(self) -> str:
        return self.move.logged_as


def by_seat(seat: int | None, move: Move) -> Move:
    return move if seat is None else AsSeat(seat, move)


class Accept(Move, frozen=True):
    """Agree to the duel and its content note, as this Alter."""

    name: str
    pronouns: str = ""
    awaken: int = 3
    topics: tuple[str, ...] = ()
    limits: str = ""
    trait: int | None = None  # its place in the pack
    about: str = ""


class Decline(Move, frozen=True):
    pass


class Volunteer(Move, frozen=True):
    """Offer to take an open invitation, or take the offer back."""

    yes: bool = True


class AnswerVolunteer(Move, frozen=True):
    user: int
    yes: bool


class ProposeSwap(Move, frozen=True):
    """The invitee's wish to have the Homescapes the other way round."""


class AnswerSwap(Move, frozen=True):
    yes: bool


class SetLimits(Move, frozen=True):
    topics: tuple[str, ...]
    limits: str = ""


class SetSecrets(Move, frozen=True):
    """Before a duel on one account begins: whether each Alter may see the other's side."""

    are_open: bool


class SwitchAlter(Move, frozen=True):
    """On one account, give the screen to this seat. None hides both turns."""

    step: int
    to: int | None = None


class TakeAction(Move, frozen=True, tag="Draw"):
    step: int
    action: Action
    scry: bool = False


class PayToLook(Move, frozen=True):
    step: int


class SwapPrompt(Move, frozen=True):
    step: int
    place: int  # 1 for the second prompt of a turn with a face card
    prompt: Card  # the one to be rid of


class Seal(Move, frozen=True):
    """End the turn, or change its entry. With no text, it keeps what is already written."""

    step: int
    entry: str = ""
    response: str = ""
    established: str = ""


class SaveDraft(Move, frozen=True):
    step: int
    entry: str
    response: str = ""
    established: str = ""


class WritePassage(Move, frozen=True):
    """A DM as part of the entry: new, or edited."""

    step: int
    message: int
    text: str
    after_the_seal: bool = False  # its author has asked to add it, though the turn may be sealed


class TakeOut(Move, frozen=True):
    """Take a DM back out of the entry."""

    step: int
    message: int


class SealDraft(Move, frozen=True):
    step: int
    checksum: int = 0  # of the draft that was shown


class Mend(Move, frozen=True):
    step: int
    entry: str
    response: str = ""


class WriteEpilogue(Move, frozen=True):
    text: str


class GiveTitle(Move, frozen=True):
    """Name the keepsake. An empty title takes the name off."""

    title: str


class AgreeToOpenPlay(Move, frozen=True):
    thread: int = 0  # for the entries; it is made when the second player agrees


class CloseOpenPlay(Move, frozen=True):
    """Stop playing in the open, or turn down or take back a wish to."""


class Concede(Move, frozen=True):
    pass


class WalkAway(Move, frozen=True):
    pass


class OfferDraw(Move, frozen=True):
    pass


class AnswerDraw(Move, frozen=True):
    """Accept or decline a draw. A no from whoever offered it takes the offer back."""

    yes: bool


class Claim(Move, frozen=True):
    step: int


class Shelve(Move, frozen=True):
    step: int


class Resume(Move, frozen=True):
    pass


class Share(Move, frozen=True):
    pass


class Pause(Move, frozen=True):
    pass


class TimeUp(Move, frozen=True):
    pass


class Leave(Move, frozen=True):
    pass


class MarkAway(Move, frozen=True):
    """This person may no longer post in the duel's channel."""

    user: int


class MarkBack(Move, frozen=True):
    user: int


class ModeratorEnds(Move, frozen=True):
    pass


class ModeratorRemoves(Move, frozen=True):
    user: int


TurnMove = TakeAction | PayToLook | SwapPrompt | Seal
WayOut = Decline | Concede | WalkAway | OfferDraw | AnswerDraw | Claim | Shelve
SeatMove = Volunteer | AnswerVolunteer | ProposeSwap | AnswerSwap | SetSecrets | SwitchAlter
ButtonMove = TurnMove | SealDraft | TakeOut | WayOut | SeatMove | Resume | Share | CloseOpenPlay


def legal_moves(view: AlterView) -> list[TurnMove | Resume]:
    """The moves of an Alter's turn. A listed `Seal` may carry any entry."""
    step, lucidity = view.step, view.lucidity
    moves: list[TurnMove | Resume] = [
        TakeAction(step, action, scry) for action in view.actions for scry in (False, True)
    ]
    if view.halt is not None:
        moves.append(Resume())
    elif lucidity is not None:
        moves.append(Seal(step))
        if lucidity.look is Look.OFFERED:
            moves.append(PayToLook(step))
    if lucidity is not None and lucidity.page is None:
        moves += [SwapPrompt(step, place, card) for place, card in enumerate(lucidity.prompts)]
    return moves


def ways_out(duel: Duel, seat: int) -> list[WayOut]:
    """The moves by which this player may end the duel, or answer an offer to."""
    if not duel.running:
        return [] if duel.ending else [Decline()]
    if duel.away:  # Nobody wins against somebody who can't answer.
        return [WalkAway()]
    moves: list[WayOut] = []
    if duel.overdue and duel.alters[seat].sealed:
        moves += [Claim(duel.step), Shelve(duel.step)]
    if duel.draw_offer == 1 - seat:
        moves.append(AnswerDraw(yes=True))
    moves.append(OfferDraw() if duel.draw_offer is None else AnswerDraw(yes=False))
    return [*moves, Concede(), WalkAway()]
