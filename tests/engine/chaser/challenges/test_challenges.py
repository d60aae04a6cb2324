import pytest

from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.sessions import EndCampaign, EndSession
from engine.chaser.challenges.editing import AddChallenge, BringBack, EditChallenge, EndChallenge
from engine.chaser.challenges.tracker import tracker_key
from engine.chaser.checks.rolling import AcceptCheck, UseBoon, UseTag
from engine.chaser.checks.scoring import CheckDie
from engine.chaser.checks.settling import Complicate, DismissOffer, ShapeChallenge
from engine.chaser.model.character import TagKind
from engine.chaser.model.events import ChallengeEnded
from engine.chaser.model.terms import MAX_OFFERS, Boon, Track, Tracks
from engine.refusal import Refusal, Stale
from tests.support.chaser import ANN, BO, GM, Table


@pytest.fixture
def table():
    return Table(ANN, BO)


@pytest.fixture
def act(table, dice):
    def act(challenge, *faces, player=ANN, track=Track.BODY):
        dice.load(*faces)
        check = table.roll(player, challenge, track)
        table.settle(check)
        return check

    return act


def tracker(table, challenge):
    return table.posts[tracker_key(challenge)].view


def test_damage_lands_on_the_track_of_the_approach(table, act):
    storm = table.add_challenge()
    act(storm, 1, 9, track=Track.SPIRIT)
    assert table.state.challenges[storm].left == table.sheet().left == Tracks(5, 5, 4)


def test_any_one_track_at_zero_defeats_a_challenge(table, act):
    storm = table.add_challenge(ratings=(9, 2, 9))
    act(storm, 1, 2)
    assert tracker(table, storm).defeated
    assert not table.state.challenges


def test_a_defeated_character_sits_out_that_challenge_only(table, act):
    storm, wolf = table.add_challenge(), table.add_challenge("Wolf")
    table.give(damage=Tracks(body=4))
    act(storm, 8, 9)
    assert table.sheet().left.body == 0
    assert table.sheet().deeds.defeated
    with pytest.raises(Refusal, match="no Body left"):
        table.roll(challenge=wolf)
    act(wolf, 1, 2, track=Track.MIND)
    table.play(GM, NewScene(1))
    with pytest.raises(Refusal, match="sits out"):
        table.roll(challenge=storm, track=Track.MIND)
    table.play(GM, BringBack(storm, table.sheet().id))
    assert table.roll(challenge=storm)


def test_both_can_fall_to_one_roll(table, act):
    table.give(damage=Tracks(body=4))
    result = table.shown(act(table.add_challenge(ratings=(0, 1, 0)), 1, 9)).result
    assert result.won
    assert result.fell


def test_an_absent_track_is_refused_until_the_gm_adds_it(table, act):
    door = table.add_challenge(ratings=(0, 4, 0))
    act(door, 1, 9)
    with pytest.raises(Refusal, match="has no Mind"):
        table.roll(challenge=door, track=Track.MIND)
    table.play(GM, EditChallenge(door, ratings=(3, 4, 0)))
    act(door, 1, 2, track=Track.MIND)
    assert table.state.challenges[door].left == Tracks(1, 3, 0)


@pytest.mark.parametrize(
    ("faces", "offers"),
    [
        ((1, 2), (True, False)),
        ((8, 9), (False, True)),
        ((1, 9), (True, True)),
        ((3, 3), (True, True)),
    ],
)
def test_the_outcome_decides_who_is_offered_a_tag(table, act, faces, offers):
    table.give(reason=5 if faces != (3, 3) else 2)
    check = table.shown(act(table.add_challenge(), *faces)).check
    assert (check.player_offer, check.gm_offer) == offers


def test_each_offer_is_taken_once_by_its_owner(table, act):
    storm = table.add_challenge()
    check = act(storm, 1, 9)
    loud = table.state.challenges[storm].tags[0].id
    for who, move in ((BO, ShapeChallenge(check, loud)), (ANN, Complicate(check, True, "Shaken"))):
        with pytest.raises(Refusal, match="Only"):
            table.play(who, move)
    table.play(ANN, ShapeChallenge(check, remove=loud))
    with pytest.raises(Stale):
        table.play(ANN, ShapeChallenge(check, add="Tiring"))
    table.play(GM, Complicate(check, False, "Rising"))
    with pytest.raises(Stale):
        table.play(GM, Complicate(check, True, "Shaken"))
    assert [tag.text for tag in table.state.challenges[storm].tags] == ["Cold", "Vast", "Rising"]


def test_play_does_not_wait_for_an_offer(table, act):
    storm = table.add_challenge()
    first = act(storm, 1, 9)
    act(storm, 1, 9)
    assert not table.shown(first).check.player_offer
    assert table.shown(first).check.gm_offer


def test_only_the_latest_of_the_gms_offers_are_kept(table, act):
    storm, checks = table.add_challenge(), []
    for _ in range(MAX_OFFERS + 2):
        checks.append(act(storm, 8, 9))
        table.play(GM, NewScene(table.state.scene))
    assert list(table.state.checks) == checks[2:]
    with pytest.raises(Refusal, match="Only the GM"):
        table.play(ANN, DismissOffer(checks[-1]))
    table.play(GM, DismissOffer(checks[-2], and_older=True))
    assert list(table.state.checks) == checks[-1:]


def test_a_scene_heals_unless_withheld_and_doubt_stays(table, act):
    table.play(GM, Complicate(act(table.add_challenge(), 8, 9), True, "Shaken"))
    table.play(GM, NewScene(1, heal=False))
    assert table.sheet().left.body == 3
    with pytest.raises(Stale):
        table.play(GM, NewScene(1))
    table.play(GM, NewScene(2))
    assert table.sheet().left.body == 5
    assert [tag.text for tag in table.sheet().tags_of(TagKind.DOUBT)] == ["Shaken"]


def test_the_tracker_knows_who_has_not_acted_this_round(table, act):
    storm = table.add_challenge(ratings=(9, 9, 9))
    act(storm, 1, 2)
    assert [row.acted for row in tracker(table, storm).contenders] == [True, False]
    act(storm, 1, 2, player=BO)
    assert [row.acted for row in tracker(table, storm).contenders] == [False, False]


def test_a_player_who_is_still_choosing_when_another_wins_is_not_hurt(table, act, dice):
    storm = table.add_challenge(ratings=(0, 2, 0))
    dice.load(8, 9)
    late = table.roll(BO, storm)
    act(storm, 1, 2)
    assert not table.is_open(late)
    assert table.sheet(BO).left.body == 5


def endings(table):
    return [event for event in table.events if isinstance(event, ChallengeEnded)]


@pytest.mark.parametrize("accepted", [True, False])
@pytest.mark.parametrize(
    "ending",
    [
        EndChallenge,
        lambda storm: EditChallenge(storm, left=(0, 5, 5)),
        lambda storm: NewScene(1, heal=False),
        lambda storm: EndSession(1),
        lambda storm: EndCampaign(),
    ],
)
def test_whatever_the_gm_ends_an_open_check_deals_its_damage(table, dice, ending, accepted):
    storm = table.add_challenge()
    dice.load(1, 9)
    check = table.roll(challenge=storm)
    if accepted:
        table.play(ANN, AcceptCheck(*table.at(check)))
    assert table.is_open(check)
    table.play(GM, ending(storm))
    assert not table.is_open(check)
    assert table.sheet().left.body == tracker(table, storm).challenge.left.body == 4


def test_a_winning_check_gets_the_credit_when_the_gm_ends_its_challenge(table, dice):
    storm = table.add_challenge(ratings=(0, 2, 0))
    dice.load(1, 2)
    table.roll(challenge=storm)
    table.play(GM, EndChallenge(storm))
    assert [(one.defeated, one.by) for one in endings(table)] == [(True, table.sheet().name)]


def test_an_accepted_check_counts_when_another_player_wins_in_the_gms_grace(table, act, dice):
    storm = table.add_challenge(ratings=(1, 2, 0))
    dice.load(1, 9)
    late = table.roll(BO, storm, Track.MIND)
    table.play(BO, AcceptCheck(*table.at(late)))
    act(storm, 1, 2)
    assert table.sheet(BO).left.mind == 4
    assert not table.shown(late).result.won
    assert [one.by for one in endings(table)] == [table.sheet(ANN).name]


@pytest.mark.parametrize(
    ("face", "won", "fell"), [(1, True, False), (9, False, True), (6, True, True)]
)
def test_one_shot_lets_an_opening_critical_decide(dice, face, won, fell):
    for one_shot in (True, False):
        table = Table(ANN, one_shot=one_shot)
        table.give(reason=8)
        storm = table.add_challenge(ratings=(9, 9, 9))
        dice.load(face, face)
        result = table.settle(table.roll(challenge=storm))
        assert (result.won, result.fell) == (won and one_shot, fell and one_shot)
        assert tracker(table, storm).defeated == result.won


def test_one_shot_needs_the_very_first_throw_unchanged(dice):
    table = Table(ANN, one_shot=True)
    table.give(belief=6)
    first, second = (table.add_challenge(name, (9, 9, 9)) for name in ("Storm", "Wolf"))
    dice.load(1, 9, 1)
    rerolled = table.roll(challenge=first)
    table.play(ANN, UseTag(*table.at(rerolled), CheckDie.STRATEGY, table.sheet().tags[0].id))
    dice.load(2, 2, 9, 9)
    later, booned = table.roll(challenge=first), table.roll(challenge=second)
    table.play(ANN, UseBoon(*table.at(booned), Boon.TIDE))
    for check in (rerolled, later, booned):
        result = table.shown(check).check.result
        assert (result.critical, result.won) == (True, False)


@pytest.mark.parametrize(
    ("move", "why"),
    [
        (AddChallenge("Fog"), "needs a rating"),
        (AddChallenge("Fog", (), (11, 0, 0)), "Mind must be from 1 to 10"),
        (AddChallenge("storm", (), (1, 0, 0)), "already open"),
        (AddChallenge("x" * 61, (), (1, 0, 0)), "at most 60"),
        (AddChallenge("Fog", ("Thick", "thick"), (1, 0, 0)), "twice"),
        (AddChallenge("Fog", tuple(map(str, range(26))), (1, 0, 0)), "25 Tags"),
    ],
)
def test_bad_challenges_are_refused(table, move, why):
    table.add_challenge()
    with pytest.raises(Refusal, match=why):
        table.play(GM, move)


def test_at_most_25_are_open(table):
    for number in range(25):
        table.add_challenge(f"Wave {number}", tags=())
    with pytest.raises(Refusal, match="25 Challenges"):
        table.add_challenge()


def test_only_the_gm_runs_challenges_and_scenes(table):
    storm = table.add_challenge()
    for move in (AddChallenge("Fog"), EditChallenge(storm), EndChallenge(storm), NewScene(1)):
        with pytest.raises(Refusal, match="Only the GM"):
            table.play(ANN, move)


def test_editing_a_track_to_nothing_left_defeats_it(table):
    storm = table.add_challenge()
    table.play(GM, EditChallenge(storm, left=(5, 0, 5)))
    assert tracker(table, storm).defeated


def test_a_track_cannot_be_taken_from_under_an_open_check(table, dice):
    storm = table.add_challenge()
    dice.load(1, 9)
    table.roll(challenge=storm)
    with pytest.raises(Refusal, match="Settle that first"):
        table.play(GM, EditChallenge(storm, ratings=(5, 0, 5)))
