import pytest

from engine.chaser.campaign.scenes import Narrate, NewScene
from engine.chaser.campaign.seats import AddAlly, Join
from engine.chaser.checks.calls import CallCheck
from engine.chaser.checks.check_view import check_key
from engine.chaser.checks.rolling import (
    AcceptCheck,
    Hinder,
    LetStand,
    RollCheck,
    SwitchSoul,
    UseBoon,
    UseTag,
)
from engine.chaser.checks.scoring import CheckDie
from engine.chaser.checks.who import UNTRAINED, WEALTH
from engine.chaser.model.character import TagKind
from engine.chaser.model.terms import Boon, Soul, Track
from engine.chaser.rules import RULES
from engine.game import Pace
from engine.refusal import Refusal, Stale
from tests.support.chaser import ANN, BO, GM, STRANGER, Table


@pytest.fixture
def table():
    return Table(ANN, BO)


def use_tag(table, check, die=CheckDie.STRATEGY, **fields):
    tag = table.shown(check).choices.helping[0]
    return table.play(ANN, UseTag(*table.at(check), die, tag.id, **fields))


def hinder(table, check, **fields):
    tag = table.shown(check).choices.hindering[-1]
    return table.play(GM, Hinder(*table.at(check), tag.id, **fields))


@pytest.mark.parametrize(
    ("faces", "successes", "critical"),
    [
        ((4, 3), 2, False),
        ((4, 5), 1, False),
        ((5, 6), 0, False),
        ((4, 4), 2, True),
        ((5, 5), 0, True),
    ],
)
def test_a_die_succeeds_under_its_rating(table, dice, faces, successes, critical):
    dice.load(*faces)
    result = table.settle(table.roll())
    assert (result.successes, result.critical) == (successes, critical)


def test_the_ratings_come_from_the_sheet(table):
    table.give(imagine=7, reason=3, wealth=6, stretched=1)
    assert table.shown(table.roll(soul=Soul.IMAGINE)).check.ratings == (7, 5)
    assert table.shown(table.roll(strategy=UNTRAINED)).check.ratings == (3, 3)
    assert table.shown(table.roll(strategy=WEALTH)).check.ratings == (3, 5)


@pytest.mark.parametrize(("belief", "rerolls"), list(enumerate([0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4])))
def test_belief_sets_the_number_of_tag_rerolls(table, dice, belief, rerolls):
    table.give(belief=belief)
    dice.load(1, 9, *[10] * rerolls)
    check = table.roll()
    for _ in range(rerolls):
        use_tag(table, check)
    with pytest.raises(Refusal, match="no Tag reroll left"):
        table.play(ANN, UseTag(*table.at(check), CheckDie.STRATEGY, table.sheet().tags[-1].id))


def test_a_tag_serves_once_in_a_check_for_either_side(table, dice):
    table.give(belief=10)
    dice.load(1, 9, 10)
    check, tag = table.roll(), table.sheet().tags[0].id
    table.play(ANN, UseTag(*table.at(check), CheckDie.STRATEGY, tag))
    with pytest.raises(Refusal, match="serves once"):
        table.play(ANN, UseTag(*table.at(check), CheckDie.STRATEGY, tag))
    with pytest.raises(Refusal, match="serves once"):
        table.play(GM, Hinder(*table.at(check), tag))


def test_which_tags_help_and_which_hinder(table, dice):
    table.doubt()
    table.add_challenge("Elsewhere", tags=("Far off",))
    dice.load(1, 9)
    choices = table.shown(table.roll(challenge=table.add_challenge())).choices
    own = [tag.text for tag in table.sheet().tags if tag.kind is not TagKind.DOUBT]
    assert table.sheet().tags_of(TagKind.RELATIONSHIP)
    assert [tag.text for tag in choices.helping] == [*own, "Loud", "Cold", "Vast"]
    assert [tag.text for tag in choices.hindering] == [*table.tags(), "Loud", "Cold", "Vast"]


def test_a_tag_cannot_reroll_a_success_nor_the_gm_a_failure(table, dice):
    dice.load(1, 9, 8, 9)
    tag = table.sheet().tags[0].id
    check = table.roll()
    with pytest.raises(Refusal, match="That die succeeded"):
        table.play(ANN, UseTag(*table.at(check), CheckDie.SOUL, tag))
    check = table.roll()
    with pytest.raises(Refusal, match="nothing to hinder"):
        table.play(GM, Hinder(*table.at(check), tag))


def test_letting_it_stand_holds_until_the_player_rerolls(table, dice):
    dice.load(1, 9, 2, 8, 9)
    check = table.roll()
    table.play(GM, LetStand(*table.at(check)))
    with pytest.raises(Refusal, match="let this roll stand"):
        table.play(GM, Hinder(*table.at(check), table.sheet().tags[0].id))
    use_tag(table, check)
    hinder(table, check)
    assert table.shown(check).check.throws[-1].dice == (8, 9)


def test_nothing_happens_until_it_is_settled(table, dice):
    storm = table.add_challenge()
    dice.load(1, 9)
    check = table.roll(challenge=storm)
    assert (table.sheet().left.body, table.state.challenges[storm].left.body) == (5, 5)
    table.settle(check)
    assert (table.sheet().left.body, table.state.challenges[storm].left.body) == (4, 4)


@pytest.mark.parametrize(("pace", "grace"), [(Pace.LIVE, 10), (Pace.RELAXED, 60)])
def test_a_quick_accept_waits_out_the_gms_grace(dice, pace, grace):
    table = Table(ANN, pace=pace)
    dice.load(1, 2)
    check = table.roll(challenge=table.add_challenge())
    table.wait(3)
    table.play(ANN, AcceptCheck(*table.at(check)))
    table.wait(grace - 3.1)
    assert table.is_open(check)
    table.wait(0.2)
    assert not table.is_open(check)


def test_accept_is_immediate_when_the_gm_has_no_claim(table, dice):
    storm = table.add_challenge(ratings=(9, 9, 9))
    dice.load(1, 2, 8, 9, 1, 2)
    for challenge, wait in ((0, 0), (storm, 0), (storm, 10)):
        check = table.roll(challenge=challenge)
        table.wait(wait)
        table.play(ANN, AcceptCheck(*table.at(check)))
        assert not table.is_open(check)


def test_let_it_stand_ends_the_grace(table, dice):
    dice.load(1, 9)
    check = table.roll(challenge=table.add_challenge())
    table.play(ANN, AcceptCheck(*table.at(check)))
    table.play(GM, LetStand(*table.at(check)))
    assert not table.is_open(check)


def test_a_hindered_player_may_answer_though_they_had_accepted(table, dice):
    dice.load(1, 2, 8, 9)
    check = table.roll(challenge=table.add_challenge())
    table.play(ANN, AcceptCheck(*table.at(check)))
    hinder(table, check)
    table.wait(60)
    assert table.shown(check).choices.dice == (CheckDie.SOUL, CheckDie.STRATEGY)


def test_the_gm_can_accept_for_a_player_who_has_had_their_moment(table, dice):
    dice.load(1, 9)
    check = table.roll()
    with pytest.raises(Refusal, match="still choosing"):
        table.play(GM, AcceptCheck(*table.at(check)))
    table.wait(10)
    table.play(GM, AcceptCheck(*table.at(check)))
    assert not table.is_open(check)


def test_a_check_with_no_choice_left_settles_itself(table, dice):
    dice.load(2, 2)
    assert not table.is_open(table.roll())


def test_switching_the_soul_skill_scores_the_same_dice_again(table, dice):
    table.give(imagine=8, reason=2)
    dice.load(6, 1)
    check = table.roll()
    assert table.shown(check).result.successes == 1
    table.play(GM, SwitchSoul(*table.at(check)))
    assert table.shown(check).result.successes == 2
    assert len(table.draws) == 1


def test_second_presses_are_stale(table, dice):
    table.give(belief=10)
    dice.load(1, 9, 8)
    sheet = table.sheet()
    check = table.roll()
    with pytest.raises(Stale):
        table.play(ANN, RollCheck(sheet.id, sheet.checks))
    before = table.at(check)
    use_tag(table, check)
    with pytest.raises(Stale):
        table.play(ANN, UseTag(*before, CheckDie.STRATEGY, sheet.tags[1].id))


def test_the_wrong_person_is_refused(table, dice):
    dice.load(1, 9)
    check, sheet = table.roll(), table.sheet()
    at, tag = table.at(check), sheet.tags[0].id
    players = [UseTag(*at, CheckDie.STRATEGY, tag), UseBoon(*at, Boon.HOPE), RollCheck(sheet.id, 1)]
    gms = [Hinder(*at, tag), LetStand(*at), SwitchSoul(*at), CallCheck(sheet.id)]
    attempts = [(who, move) for who in (BO, GM, STRANGER) for move in players]
    attempts += [(who, move) for who in (ANN, STRANGER) for move in gms]
    for who, move in [*attempts, (BO, AcceptCheck(*at)), (ANN, RULES.time_up)]:
        with pytest.raises(Refusal, match="Only"):
            table.play(who, move)


def test_a_new_check_settles_an_idle_one_but_not_one_in_a_challenge(table, dice):
    storm = table.add_challenge()
    dice.load(1, 9, 1, 9)
    idle = table.roll()
    table.roll(challenge=storm)
    assert not table.is_open(idle)
    with pytest.raises(Refusal, match="still open"):
        table.roll()


def test_an_unfinished_character_cannot_roll(table):
    table.play(STRANGER, Join())
    with pytest.raises(Refusal, match="isn't finished"):
        table.play(STRANGER, RollCheck(table.sheet(STRANGER).id, 0))


def test_real_dice_need_the_setting_and_say_so(table):
    with pytest.raises(Refusal, match="bot's dice"):
        table.roll(faces=(1, 9))
    table = Table(ANN, real_dice=True)
    for faces in ((1,), (0, 4), (1, 11), (1, 2, 3)):
        with pytest.raises(Refusal, match="2 numbers from 1 to 10"):
            table.roll(faces=faces)
    check = table.roll(faces=(1, 9))
    use_tag(table, check, faces=(2,))
    hinder(table, check, faces=(7, 3))
    throws = table.shown(check).check.throws
    assert [(throw.dice, throw.real) for throw in throws] == [
        ((1, 9), True),
        ((1, 2), True),
        ((7, 3), True),
    ]
    assert not table.draws


def test_an_ally_rolls_health_and_four_and_has_no_belief(table, dice):
    table.play(GM, AddAlly("Mule", ("Slow", "Strong", "Grey"), (2, 7, 3)))
    mule = max(table.state.characters)
    dice.load(6, 4)
    outcome = table.play(GM, RollCheck(mule, 0, track=Track.BODY))
    view = table.posts[outcome.answer].view
    assert (view.check.ratings, view.result.successes) == ((7, 4), 1)
    assert not view.choices.helping
    assert not view.choices.boons
    with pytest.raises(Refusal, match="no Belief"):
        table.play(GM, UseBoon(view.check.id, view.check.step, Boon.HOPE))


@pytest.mark.parametrize(("boon", "needs"), [(Boon.ZONE, 8), (Boon.ONE, 10)])
def test_narrating_costs_two_and_makes_double_successes_without_dice(table, boon, needs):
    table.give(belief=needs - 1)
    with pytest.raises(Refusal, match=f"needs Belief {needs}"):
        table.play(ANN, Narrate(table.sheet().id, boon))
    table.give(belief=needs)
    table.play(ANN, Narrate(table.sheet().id, boon))
    result = table.posts[check_key(table.roll(challenge=table.add_challenge()))].view.check.result
    assert (result.successes, result.critical, result.dealt, result.taken) == (2, False, 2, 0)
    assert table.sheet().belief == needs - 2
    assert not table.draws
    table.play(GM, NewScene(1))
    assert table.sheet().narrating is (None if boon is Boon.ZONE else Boon.ONE)


def test_the_zone_is_refused_under_the_one(table):
    table.give(belief=10)
    table.play(ANN, Narrate(table.sheet().id, Boon.ONE))
    with pytest.raises(Refusal, match="already narrating"):
        table.play(ANN, Narrate(table.sheet().id, Boon.ZONE))


def test_a_second_accept_does_not_stand_in_for_a_late_clock(table, dice):
    dice.load(1, 9)
    check = table.roll(challenge=table.add_challenge())
    accept = AcceptCheck(*table.at(check))
    table.play(ANN, accept)
    table.now += 11
    with pytest.raises(Stale):
        table.play(ANN, accept)
    table.wait(0)
    assert not table.is_open(check)
