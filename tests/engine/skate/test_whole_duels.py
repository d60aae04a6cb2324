"""Whole random duels, saved and reloaded at each step by `Sitting`."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.cards.playing import DECK, is_face
from engine.chance import Shuffle
from engine.skate.model.events import STREAMS, Entry, Played, Shuffled, Taken
from engine.skate.model.moves import Accept, PayToLook, Seal, TakeAction, legal_moves
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import AWAKE, Action, Options
from engine.skate.model.traits import Tell, Trait
from engine.skate.rules import SKATE
from engine.skate.table.invitations import invite
from tests.support.rules import Sitting
from tests.support.skate_cases import ANN, BOB, PLAYERS, alter, duel_at

SPECTATOR = 303

traits = st.builds(
    Trait,
    st.just("Odd"),
    st.just("A bend."),
    wake_up_bonus=st.integers(-1, 2),
    harm_cost=st.integers(0, 3),
    harm_extra=st.integers(0, 2),
    ward=st.integers(0, 2),
    scry_discount=st.integers(0, 2),
    look_cost=st.integers(0, 2),
    hand_limit=st.integers(1, 7),
    starting_cards=st.integers(0, 2),
    starting_wakefulness=st.integers(0, 2),
    discloses=st.none() | st.sampled_from(Tell),
)


def begun(seed, chosen=()):
    pack = replace(built_in().index, traits=tuple(chosen))
    options = Options(traits=bool(chosen), copy_to_cr=seed % 3 == 0)
    sitting = Sitting(
        SKATE, lambda ctx: invite(ctx, BOB, Scape.DREAM, options, pack), ANN, seed=seed
    )
    for seat, player in enumerate(PLAYERS):
        trait = seat if chosen else None
        sitting.play(player, Accept(f"Alter {seat}", awaken=2 + (seed + seat) % 3, trait=trait))
    return sitting


def random_steps(sitting, rng, turns, wake_up=0.0):
    """Plays random listed moves, and yields who moved and the state before."""
    while not sitting.state.ending and sitting.state.step <= turns:
        before, player = sitting.state, rng.choice(PLAYERS)
        move = rng.choice(legal_moves(SKATE.view(before, player)))
        if isinstance(move, TakeAction) and rng.random() < wake_up:
            move = replace(move, action=Action.WAKE_UP)
        sitting.play(player, move)
        yield player, before


def check_numbers(duel):
    for one in duel.alters:
        piles = one.piles
        assert sorted(piles.deck + piles.hand + piles.discards + piles.removed) == sorted(DECK)
        assert len(piles.hand) <= one.persona.trait.hand_limit
        assert all(map(is_face, piles.removed))
        assert one.wakefulness >= 0
        assert one.wakefulness < AWAKE or one.lucidity or duel.ending


def check_deal(sitting):
    """The events alone, with the shuffles' orders, account for every card drawn."""
    orders = {(d.stream, d.counter): d.order for d in sitting.draws if isinstance(d, Shuffle)}
    decks = {}
    for event in sitting.events:
        if isinstance(event, Shuffled):
            pile = [event.pile[place] for place in orders.pop((event.stream, event.counter))]
            decks[event.stream] = decks[event.stream] + pile if event.beneath else pile
        elif isinstance(event, Taken):
            assert decks[event.stream].pop(-1 if event.bottom else 0) == event.card
    assert not orders
    assert [tuple(decks[s]) for s in STREAMS] == [a.piles.deck for a in sitting.state.alters]


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.just(()) | st.tuples(traits, traits), st.sampled_from([0, 0.7]))
def test_a_random_duel_keeps_its_cards_numbers_and_secrets(seed, chosen, wake_up):
    sitting = begun(seed, chosen)
    for player, before in random_steps(sitting, random.Random(seed), 70, wake_up):
        duel = sitting.state
        check_numbers(duel)
        if duel.step == before.step and not duel.ending:
            other = BOB if player == ANN else ANN
            assert SKATE.view(duel, other) == SKATE.view(before, other)
            if [a.sealed for a in duel.alters] == [a.sealed for a in before.alters]:
                assert SKATE.view(duel, SPECTATOR) == SKATE.view(before, SPECTATOR)
    check_deal(sitting)
    if ending := sitting.state.ending:
        levels = [one.wakefulness for one in sitting.state.alters]
        assert levels[ending.winner] >= max(AWAKE, levels[1 - ending.winner] + 1)


def secret_turn(rng, away):
    """A turn in which all of Ash's part is the same, and all of Wren's secrets are random."""
    awaken = rng.choice((2, 3, 4))
    wren = alter(
        rng.sample(DECK, rng.choice((0, 1, 3, 30))),
        awaken=awaken,
        sabotage=6 - awaken,
        wakefulness=rng.randrange(4),
        hand=rng.randrange(4),
        scries=rng.randrange(5),
        rest="discards",
    )
    sitting = duel_at(alter(("5H", "9C"), wakefulness=2, hand=3), wren, away=away)
    step = sitting.state.step
    sitting.play(BOB, rng.choice(legal_moves(SKATE.view(sitting.state, BOB))))
    if PayToLook(step) in legal_moves(SKATE.view(sitting.state, BOB)) and rng.random() < 0.5:
        sitting.play(BOB, PayToLook(step))
    result = sitting.state.alters[1].lucidity.result
    sitting.play(BOB, Seal(step, "The same words."))
    sitting.play(ANN, TakeAction(step, Action.WAKE_UP, True))
    sitting.play(ANN, Seal(step))
    return sitting, result


@pytest.mark.parametrize("away", [False, True])
def test_only_the_listed_disclosures_cross_the_table(away):
    rng, seen = random.Random(1), {}
    for _ in range(200):
        sitting, result = secret_turn(rng, away)
        duel = sitting.state
        harm = duel.alters[0].news.harm
        assert harm == (result.effect if result.action is Action.HARM else None)
        diamond = result.action is Action.PROGRESS and result.success and "D" in result.cards[0]
        disclosed = (result.action is Action.COPY, harm, diamond)
        known = [
            (SKATE.view(duel, user), [e for e in sitting.events if SKATE.may_read(duel, user, e)])
            for user in (ANN, SPECTATOR)
        ]
        assert known == seen.setdefault(disclosed, known)
        assert known[1] == next(iter(seen.values()))[1]
    assert len(seen) >= 4


def test_the_end_opens_everything_to_the_players_and_nothing_to_others():
    sitting = begun(5)
    for _ in random_steps(sitting, random.Random(5), 200, wake_up=0.9):
        if not (duel := sitting.state).ending:
            readable = [e for e in sitting.events if SKATE.may_read(duel, ANN, e)]
            assert not any(isinstance(e, Shuffled | Taken) for e in readable)
            assert all(isinstance(e, Entry) for e in readable if getattr(e, "seat", 0) == 1)
    duel = sitting.state
    assert duel.ending.seed == sitting.seed.secret
    assert duel.seed_hash == sitting.seed.hash
    assert sum(isinstance(event, Played) for event in sitting.events) == 2 * duel.step
    assert all(SKATE.may_read(duel, ANN, event) for event in sitting.events)
    assert not any(SKATE.may_read(duel, SPECTATOR, event) for event in sitting.events)
