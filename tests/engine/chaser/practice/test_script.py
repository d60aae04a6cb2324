"""Both scenes, played by someone who presses at random among what each lesson offers."""

import hashlib
import random

import pytest

from engine.chance import Chance, Seed
from engine.chaser.challenges.editing import EndChallenge
from engine.chaser.characters.votes import CastVote, Veto
from engine.chaser.checks.rolling import AcceptCheck, Hinder, LetStand, RollCheck, UseBoon, UseTag
from engine.chaser.checks.settling import Complicate, DismissOffer
from engine.chaser.checks.who import strategies_of, usable_tracks
from engine.chaser.model.terms import Soul
from engine.chaser.model.vote import Verdict
from engine.chaser.practice import script
from engine.chaser.practice.scene import Lesson, Practice
from engine.codec import decode, encode
from engine.refusal import Stale

ANN = 10**17
SEEDS = range(100)
LONGEST = 80  # presses


def legal_moves(practice):
    table, view = practice.table, practice.check
    moves = [script.GoOn(), *map(EndChallenge, table.challenges)]
    if seat := table.seat_of(ANN):
        moves += [
            RollCheck(seat.id, seat.checks, strategy, soul, challenge.id, track)
            for challenge in table.challenges.values()
            for track in usable_tracks(challenge, seat)
            for strategy in strategies_of(seat)
            for soul in Soul
        ]
    if view:
        at, choices = (view.check.id, view.check.step), view.choices
        moves += AcceptCheck(*at), LetStand(*at), DismissOffer(at[0])
        moves += (Complicate(at[0], doubt, "Too proud to ask") for doubt in (True, False))
        moves += (UseTag(*at, die, tag.id) for die in choices.dice for tag in choices.helping)
        moves += (Hinder(*at, tag.id) for tag in choices.hindering)
        moves += (UseBoon(*at, boon) for boon in choices.boons)
    if practice.vote:
        vote = practice.vote.vote.id
        moves += CastVote(vote, True), CastVote(vote, False), Veto(vote)
    by_kind = ([move for move in moves if type(move) is kind] for kind in script.offered(practice))
    return [some for some in by_kind if some]


def played(as_gm, seed):
    """Every turn of one scene, saved and read back as the shelf would."""
    rng, chance = random.Random(seed), Chance(Seed(hashlib.sha256(b"%d" % seed).hexdigest()))
    turns = [script.begin(ANN, as_gm, 0, chance)]
    while turns[-1].lesson is not Lesson.END:
        assert len(turns) < LONGEST
        move = rng.choice(rng.choice(legal_moves(turns[-1])))
        turns.append(decode(encode(script.play(turns[-1], ANN, move, chance)), Practice))
    return turns


def first_of_each(turns):
    return {turn.lesson: turn for turn in reversed(turns)}


def test_every_rule_comes_up_for_a_player_whatever_the_dice_do():
    endings = set()
    for seed in SEEDS:
        turns = played(False, seed)
        at = first_of_each(turns)
        assert at[Lesson.CHECK].check.choices.helping, seed
        assert at[Lesson.CHECK].check.result.successes == 1, seed
        assert at[Lesson.DAMAGE].tracker.challenge.damage.above_zero, seed
        assert at[Lesson.HINDER].check.result.successes == 2, seed
        assert at[Lesson.BOON].check.choices.boons, seed
        throws = [throw for turn in turns[1:] for throw in turn.check.check.throws]
        hindered_with = {throw.tag for throw in throws if throw.by_gm}
        assert hindered_with and hindered_with <= set(turns[0].tracker.challenge.tags), seed
        assert turns[-1].tracker.over or turns[-1].table.seat_of(ANN).deeds.defeated, seed
        assert at[Lesson.VOTE].vote.waiting == (ANN,), seed
        endings |= {turns[-1].tracker.defeated, turns[-1].vote.verdict}
    assert endings == {True, False, Verdict.PASSED, Verdict.REFUSED}


def test_every_rule_comes_up_for_a_gm_whatever_the_dice_do():
    verdicts = set()
    for seed in SEEDS:
        turns = played(True, seed)
        at = first_of_each(turns)
        assert at[Lesson.CHECK].check.choices.hindering, seed
        reroll = at[Lesson.TAG].check.check.throws[-1]
        assert reroll.tag and not reroll.by_gm, seed
        assert at[Lesson.TAG].check.result.successes == 1, seed
        assert at[Lesson.DAMAGE].check.check.result.taken, seed
        assert at[Lesson.BOON].check.result.successes == 0, seed
        assert at[Lesson.DOUBT].check.check.boon and at[Lesson.DOUBT].check.check.gm_offer, seed
        assert all(turn.check.settles_at is None for turn in turns[1:]), "no clock may show"
        verdicts.add(turns[-1].vote.verdict)
    assert verdicts == {Verdict.PASSED, Verdict.VETOED}


def test_a_move_that_the_lesson_does_not_offer_is_stale():
    practice = first_of_each(played(False, 0))[Lesson.CHECK]
    check = practice.check
    boon = UseBoon(check.check.id, check.check.step, check.choices.boons[0])
    with pytest.raises(Stale):
        script.play(practice, ANN, boon, Chance(Seed.new()))
