"""A practice scene: a small campaign in which the bot plays every part but one."""

from collections.abc import Container
from enum import StrEnum

from engine.chance import Chance
from engine.chaser import rules
from engine.chaser.challenges.tracker import TrackerView
from engine.chaser.characters.votes import VoteView
from engine.chaser.checks.check_view import CheckView
from engine.chaser.checks.who import round_of
from engine.chaser.model.character import Character
from engine.chaser.model.events import OfferTaken
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import Record
from engine.chaser.model.update import Announcement
from engine.game import Context, Move, Outcome

NOW = 0.0  # Time stands still, so that nobody has to read against a clock.


class Lesson(StrEnum):
    OPENING = "opening"
    CHECK = "check"
    TAG = "tag"
    DAMAGE = "damage"
    HINDER = "hinder"
    BOON = "boon"
    DOUBT = "doubt"
    FREE_PLAY = "free play"
    PLAY_ON = "play on"  # more free play, with nothing left to teach
    LAST_BLOW = "last blow"
    VOTE = "vote"
    END = "end"


class Practice(Record, frozen=True):
    table: Campaign
    as_gm: bool
    turn: int  # Buttons name it, so that a second press is stale.
    lesson: Lesson = Lesson.OPENING
    # The latest of each kind of message that a real channel would show.
    tracker: TrackerView | None = None
    check: CheckView | None = None
    vote: VoteView | None = None
    offer: OfferTaken | None = None  # only until the next turn

    @property
    def open_check(self) -> CheckView | None:
        return self.check if self.check and not self.check.check.result else None

    @property
    def next_to_act(self) -> Character | None:
        """None once the Challenge has fallen, or everyone who faced it has."""
        challenges = self.table.challenges.values()
        return next((one for it in challenges for one in round_of(self.table, it)[1]), None)


class Turn:
    """One turn of a practice: the person's move, and the bot's answers to it."""

    def __init__(self, practice: Practice, chance: Chance) -> None:
        self.now = practice
        self._chance = chance

    @property
    def check(self) -> CheckView:
        assert self.now.check
        return self.now.check

    @property
    def at(self) -> tuple[int, int]:
        """How a move names the latest check."""
        return self.check.check.id, self.check.check.step

    def teach(self, lesson: Lesson) -> None:
        self.now = self.now.but(lesson=lesson)

    def play_freely(self) -> None:
        is_taught = self.now.lesson in (Lesson.FREE_PLAY, Lesson.PLAY_ON)
        self.teach(Lesson.PLAY_ON if is_taught else Lesson.FREE_PLAY)

    def play(self, actor: int, move: Move) -> None:
        self.now = self._after(actor, move)

    def play_until(self, successes: Container[int], actor: int, move: Move) -> None:
        """Make a move that throws dice, and keep the first throw that suits the lesson."""
        while True:
            after = self._after(actor, move)
            assert after.check
            if after.check.result.successes in successes and not after.check.result.critical:
                self.now = after
                return

    def _after(self, actor: int, move: Move) -> Practice:
        outcome = rules.play(self.now.table, move, Context(actor, NOW, self._chance))
        return _showing(self.now, outcome)


def _showing(practice: Practice, outcome: Outcome[Campaign]) -> Practice:
    practice = practice.but(table=outcome.state.but(undo=()))
    for post in (*outcome.posts, *rules.RULES.posts(outcome.state)):
        match view := post.view:
            case TrackerView():
                practice = practice.but(tracker=view)
            case CheckView() if not practice.check or view.check.id >= practice.check.check.id:
                practice = practice.but(check=view)
            case VoteView():
                practice = practice.but(vote=view)
            case Announcement(event=OfferTaken() as offer):
                practice = practice.but(offer=offer)
    return practice
