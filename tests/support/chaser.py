"""A Dreamchaser table for rule tests."""

from engine.chaser.challenges.editing import AddChallenge
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.checks.check_view import check_key
from engine.chaser.checks.rolling import AcceptCheck, LetStand, RollCheck
from engine.chaser.model.character import Strategy, Tag, TagKind
from engine.chaser.model.terms import Soul, Track, Tracks
from engine.chaser.rules import RULES, begin
from engine.chaser.taking_back import Undo
from engine.words import Words
from tests.support.rules import Sitting

GM, ANN, BO, CY, DEE, STRANGER = 100, 101, 102, 103, 104, 999


class Table(Sitting):
    """In scene 1. Each player has Belief 4, and 5 in Health, Soul Skills and a first Strategy."""

    def __init__(self, *players, seed=0, **settings):
        super().__init__(RULES, begin, GM, seed=seed)
        self.state = self.state.but(settings=self.state.settings.but(**settings))
        for player in players:
            self.play(player, QuickStart())
            first, *others = self.sheet(player).strategies
            strategies = (Strategy(first.id, first.name, 5), *others)
            self.give(player, health=Tracks(5, 5, 5), imagine=5, reason=5, strategies=strategies)
        self.state = self.state.but(undo=(), scene=1)

    def dream(self):
        """Give the table a Dream that it can achieve, outside the rules."""
        self.state = self.state.but(map=self.state.map.but(dream=Words("Steal back the moon")))

    def sheet(self, player=ANN):
        return self.state.seat_of(player)

    def give(self, player=ANN, **fields):
        """Set a sheet's fields directly, outside the rules."""
        sheet = self.sheet(player).but(**fields)
        self.state = self.state.but(characters={**self.state.characters, sheet.id: sheet})

    def doubt(self, player=ANN, count=1):
        first = self.state.serial + 1
        new = [Tag(n, Words(f"Doubt {n}"), TagKind.DOUBT) for n in range(first, first + count)]
        self.state = self.state.but(serial=first + count)
        self.give(player, tags=(*self.sheet(player).tags, *new))

    def tags(self, player=ANN):
        return [tag.text for tag in self.sheet(player).tags]

    def add_challenge(self, name="Storm", ratings=(5, 5, 5), tags=("Loud", "Cold", "Vast")):
        self.play(GM, AddChallenge(name, tags, ratings))
        return max(self.state.challenges)

    def roll(self, player=ANN, challenge=0, track=Track.BODY, **fields):
        """Roll the player's first Strategy with Reason, and return the check's id."""
        sheet = self.sheet(player)
        fields = {"strategy": sheet.strategies[0].id, "soul": Soul.REASON} | fields
        move = RollCheck(sheet.id, sheet.checks, challenge=challenge, track=track, **fields)
        return int(self.play(player, move).answer.partition(":")[2])

    def shown(self, check):
        """The check as the channel shows it."""
        return self.posts[check_key(check)].view

    def at(self, check):
        """The id and step that the check's buttons carry."""
        return check, self.shown(check).check.step

    def is_open(self, check):
        return self.shown(check).check.result is None

    def settle(self, check):
        if self.is_open(check) and not self.shown(check).check.stood:
            self.play(self.state.gm, LetStand(*self.at(check)))
        if self.is_open(check):
            self.play(self.shown(check).player, AcceptCheck(*self.at(check)))
        return self.shown(check).check.result

    def undo(self):
        return self.play(GM, Undo(self.state.undo[-1].id))
