"""Messages kept in the chronicle. They are only events, so the snapshot never grows with them."""

from engine.chaser.chronicle import recap
from engine.chaser.model.action import Spot
from engine.chaser.model.events import PassageAdded, PassageRemoved
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import BLANK
from engine.chaser.model.update import Announcement, CampaignUpdate
from engine.erasing import Strike
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal
from engine.words import ENTRY, NAME, Words, folded, tidy


class AddPassage(Move, frozen=True):
    """Adding a message again brings its text up to date."""

    message: int
    author: int
    name: str  # that the message bore
    text: str
    written: float
    proxied: bool = False  # a bot posted it for its author
    again: bool = False  # the chronicle has an earlier wording, which goes for good


class RemovePassage(Move, frozen=True):
    message: int
    author: int  # it takes out nothing that is someone else's
    posted_at: Spot | None = None  # if the bot has a message of it


def passage_key(message: str) -> str:
    return f"passage:{message}"


def proxied_for(state: Campaign, name: str) -> int | None:
    """The player whose character a proxy bot spoke as. Proxies often put a tag after the name."""
    spoken = f"{folded(name)} "
    players = {
        one.player
        for one in state.characters.values()
        if one.name and spoken.startswith(f"{folded(one.name)} ")
    }
    return players.pop() if len(players) == 1 and min(players) > 0 else None


def refuse_unless_keeper(state: Campaign, user: int) -> None:
    if user not in state.everyone:
        raise Refusal("Only this campaign's players and GM can add to its chronicle.")


def add(update: CampaignUpdate, move: AddPassage) -> None:
    state, ctx = update.state, update.ctx
    refuse_unless_keeper(state, ctx.actor)
    text = Words(tidy(move.text, Phrase("A passage"), ENTRY), move.author)
    name = Words(tidy(move.name[:NAME], Phrase("A name"), optional=True), move.author)
    if not move.proxied:
        if move.author in state.gms:  # A GM narrates, even if they have a character too.
            name = BLANK
        elif seat := state.seat_of(move.author):
            name = seat.name or name
    if move.again:
        update.strike(Strike(move.author, within=("message", str(move.message)), field="text"))
    update.log(PassageAdded(str(move.message), move.author, name, text, move.written, ctx.actor))


def remove(update: CampaignUpdate, move: RemovePassage) -> None:
    if update.ctx.actor != move.author:
        update.gm_only(Phrase("Only its author or the GM can take a passage out."))
    update.strike(Strike(move.author, within=("message", str(move.message))))
    update.log(event := PassageRemoved(str(move.message), move.author, update.ctx.actor))
    if move.posted_at:
        update.spot = move.posted_at
        update.post(passage_key(event.message), Announcement(event))
    recap.retell(update, event.message, None)


MOVES = [
    rule(AddPassage, add, Phrase("a passage"), undo=Undoing.SKIPS),
    rule(
        RemovePassage,
        remove,
        Phrase("taking a passage out"),
        undo=Undoing.SKIPS,
        after_the_end=True,
    ),
]
