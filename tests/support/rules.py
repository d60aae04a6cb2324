"""Plays any game's rules as the store would, saving and reloading at each step."""

import hashlib

from engine.chance import Chance, Seed
from engine.codec import decode, encode
from engine.game import Context
from engine.words import NOBODY


class Sitting:
    def __init__(self, rules, begin, actor=NOBODY, *, seed=0, now=1_800_000_000.0):
        self.rules = rules
        self.seed = Seed(hashlib.sha256(str(seed).encode()).hexdigest())
        self.now = now
        self.listening_since = 0.0
        self.state = None
        self.events = []
        self.draws = []
        self.posts = {}  # the latest of each key, as the channel and the DMs would show them
        self._apply(begin, actor, admin=False)

    def play(self, actor, move, *, admin=False):
        return self._apply(lambda ctx: self.rules.play(self.state, move, ctx), actor, admin)

    def wait(self, seconds):
        """Let time pass, and play each deadline as it comes."""
        until = self.now + seconds
        while (due := self.rules.standing(self.state).deadline) is not None and due <= until:
            self.now = max(self.now, due)
            self.play(NOBODY, self.rules.time_up)
            assert self.rules.standing(self.state).deadline != due, "the deadline was not cleared"
        self.now = until

    def _apply(self, step, actor, admin):
        rules = self.rules
        chance = Chance(self.seed)
        outcome = step(Context(actor, self.now, chance, admin, self.listening_since))
        self.seed = chance.seed
        self.draws += chance.draws
        self.state = decode(encode(outcome.state), rules.state)
        assert self.state == outcome.state
        self.events += decode(encode(list(outcome.events)), list[rules.events])
        for post in (*outcome.posts, *rules.posts(self.state)):
            assert decode(encode(post.view), rules.views) == post.view
            self.posts[post.key] = post
        return outcome
