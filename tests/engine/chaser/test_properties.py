"""Whole Challenges, played at random and saved and reloaded at each step."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest

from engine.chaser.campaign import undo
from engine.chaser.campaign.desk import PrepareChallenge, WriteNotes
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import AddAlly
from engine.chaser.challenges.editing import BringBack, EndChallenge
from engine.chaser.characters.votes import ProposeTag, VoteShown
from engine.chaser.checks.settling import Complicate, ShapeChallenge
from engine.chaser.model.desk import Desk
from engine.chaser.model.events import ChallengeEnded, CheckSettled
from engine.chaser.model.terms import MAX_OFFERS, Track
from engine.chaser.rules import RULES
from engine.chaser.taking_back import Undo
from engine.codec import encode
from engine.refusal import Refusal
from engine.words import NOBODY
from tests.support.chaser import ANN, BO, CY, GM, STRANGER, Table
from tests.support.chaser_moves import legal_moves

RARE = {Undo: 0.3, NewScene: 0.05, EndChallenge: 0.01}
SECRET = "the butler"


def seated(seed):
    chance = random.Random(seed)
    players = (ANN, BO, CY)[: chance.randint(1, 3)]
    rules = {name: chance.random() < 0.3 for name in ("one_shot", "equal_succeeds")}
    table = Table(*players, seed=seed, **rules)
    for player in players:
        table.give(player, belief=chance.randint(0, 10))
    table.play(GM, AddAlly("Mule", ("Slow", "Strong", "Grey"), (2, 6, 3)))
    table.play(GM, WriteNotes(SECRET))
    table.play(GM, PrepareChallenge(SECRET, (), (1, 0, 0)))
    for name in ("Storm", "Wolf"):
        table.add_challenge(
            name, (chance.randint(1, 8), chance.randint(0, 8), chance.randint(0, 8))
        )
    table.state = table.state.but(undo=())
    return table, chance, (GM, *players)


def listed_move(table, chance, users):
    kinds = defaultdict(list)
    for user in users:
        for move in legal_moves(table.state, user):
            kinds[type(move)].append((user, move))
    kind = chance.choices(list(kinds), [RARE.get(kind, 1) for kind in kinds])[0]
    return chance.choice(kinds[kind])


def typed_move(table, chance, users):
    """A move with text in it, by anyone, which may well be refused."""
    state, text = table.state, f"Tag {chance.randrange(30)}"
    check, character = chance.choice([0, *state.checks]), chance.choice(list(state.characters))
    moves = [
        ShapeChallenge(check, add=text),
        Complicate(check, chance.random() < 0.5, text),
        ProposeTag(character, text, chance.random() < 0.2),
        BringBack(chance.choice(list(state.challenges)), character),
    ]
    with suppress(Refusal):
        table.play(chance.choice(users), chance.choice(moves))
    for vote in table.state.votes:
        table.play(NOBODY, VoteShown(vote))


def assert_sound(table):
    state = table.state  # decoding it has already held each number to its type's range
    for one in state.characters.values():
        assert all(one.damage[track] <= one.health[track] for track in Track)
    for challenge in state.challenges.values():
        assert all(challenge.left[track] for track in challenge.tracks), "it should have fallen"
    rolling = [check.character for check in state.checks.values() if not check.result]
    assert len(rolling) == len(set(rolling))
    for check in state.checks.values():
        assert check.result or not check.challenge or check.challenge in state.challenges
    assert not list(legal_moves(state, STRANGER))


@pytest.mark.parametrize("seed", range(25))
def test_every_listed_move_is_accepted_until_the_challenges_end(seed):
    table, chance, users = seated(seed)
    for _ in range(1500):
        if not table.state.challenges:
            break
        if chance.random() < 0.2:
            typed_move(table, chance, users)
        else:
            table.play(*listed_move(table, chance, users))
        assert_sound(table)
        table.wait(chance.choice([0, 0, 1, 11]))
    assert not table.state.challenges
    assert {type(event) for event in table.events} >= {ChallengeEnded, CheckSettled}
    public = [table.events, list(table.posts.values()), RULES.view(table.state, ANN)]
    assert SECRET.encode() not in encode(public)
    assert SECRET.encode() in encode(RULES.view(table.state, GM))


def undoable(state):
    waiting = {key: check.but(accepted=False) for key, check in state.checks.items()}
    apart = {"serial": 0, "votes": {}, "failed": {}, "voted_before": False, "undo": ()}
    return state.but(checks=waiting, desk=Desk(), **apart)


@pytest.mark.parametrize("seed", range(8))
def test_undo_restores_exactly_what_was_there(seed):
    table, chance, users = seated(seed)
    before = {}
    for _ in range(120):
        user, move = listed_move(table, chance, users)
        state = table.state
        table.play(user, move)
        if isinstance(move, Undo):
            assert undoable(table.state) == before[move.step]
        else:
            before[table.state.undo[-1].id] = undoable(state)


def test_a_snapshot_does_not_grow_with_the_campaign(dice):
    table, sizes = Table(ANN, BO), []
    for _ in range(60):
        challenge = table.add_challenge()
        dice.load(8, 9)  # a miss, whose offer the GM never takes
        table.settle(table.roll(ANN, challenge))
        table.play(GM, EndChallenge(challenge))
        table.play(GM, NewScene(table.state.scene))
        sizes.append(len(encode(table.state.but(undo=()))))
        assert len(encode(table.state.undo)) <= undo.BUDGET
    assert sizes[-1] < sizes[MAX_OFFERS] + 200
