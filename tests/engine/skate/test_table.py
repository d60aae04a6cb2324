"""Everything around the turns: consent, the ways to end, halts and the clock."""

import pytest

from engine.codec import decode, encode
from engine.game import CHANNEL, Pace
from engine.notices import DAY, HOUR
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.events import Entry, Played
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import Action, Finish, Halt, Level, Options
from engine.skate.model.views import Occasion
from engine.skate.rules import SKATE
from engine.skate.table.invitations import invite
from engine.words import NOBODY
from tests.support.rules import Sitting
from tests.support.skate_cases import ANN, BOB, PLAYERS, alter, duel_at


def invited(opponent=BOB, **options):
    terms = (opponent, Scape.DREAM, Options(**options), built_in().index)
    return Sitting(SKATE, lambda ctx: invite(ctx, *terms), ANN)


def begun(**options):
    sitting = invited(**options)
    sitting.play(BOB, moves.Accept("Wren", limits="moths"))
    sitting.play(ANN, moves.Accept("Ash", topics=built_in().index.topics[:1]))
    return sitting


def take_turn(sitting, player):
    sitting.play(player, moves.TakeAction(sitting.state.step, Action.WAKE_UP))
    sitting.play(player, moves.Seal(sitting.state.step, "An entry."))


def news(outcome):
    return [(one.what.notice, one.who) for one in outcome.news]


def waits(sitting):
    return [(wait.what.notice, wait.who) for wait in SKATE.waits(sitting.state)]


def test_nothing_is_dealt_or_sent_privately_until_both_accept():
    sitting = invited()
    sitting.play(ANN, moves.Accept("Ash"))
    assert not sitting.draws and list(sitting.posts) == ["board"]
    standing = SKATE.standing(sitting.state)
    assert (standing.players, standing.waiting_for) == ((ANN,), (BOB,))
    sitting.play(BOB, moves.Decline())
    assert sitting.state.ending.how is Finish.CALLED_OFF and list(sitting.posts) == ["board"]


def test_both_see_the_joint_list_of_limits():
    duel = begun().state
    expected = (built_in().index.topics[0], "moths")
    assert [SKATE.view(duel, player).off_limits for player in PLAYERS] == [expected] * 2


@pytest.mark.parametrize("level", Level)
def test_the_bot_plays_as_the_person_seals_and_each_lesson_comes_once(level):
    sitting = invited(NOBODY, practice=level, teach=True)
    sitting.play(ANN, moves.Accept("Ash"))
    lessons = []
    while not sitting.state.ending:
        assert SKATE.standing(sitting.state).waiting_for == (ANN,)
        step = sitting.state.step
        for move in (moves.TakeAction(step, Action.WAKE_UP), moves.Seal(step)):
            lessons += SKATE.view(sitting.state, ANN).lessons
            sitting.play(ANN, move)
    assert len(lessons) == len(set(lessons)) >= 8
    entries = [event for event in sitting.events if isinstance(event, Entry) and event.seat]
    assert len(entries) == step and all(entry.text.by == NOBODY for entry in entries)
    assert [key for key, post in sitting.posts.items() if post.to == CHANNEL] == ["board"]


def test_an_old_button_never_wipes_an_entry():
    sitting = begun()
    take_turn(sitting, ANN)
    sitting.play(ANN, moves.Seal(1))
    assert SKATE.view(sitting.state, ANN).lucidity.page.entry == "An entry."


def test_every_listed_way_out_is_accepted(overdue):
    overdue.play(BOB, moves.OfferDraw())
    duel = overdue.state
    assert [len(moves.ways_out(duel, seat)) for seat in (0, 1)] == [6, 3]
    for seat, player in enumerate(PLAYERS):
        for way in moves.ways_out(duel, seat):
            overdue.state = duel
            assert overdue.play(player, way).state != duel


def test_an_account_that_invites_itself_holds_both_seats_and_is_one_player():
    duel = invited(ANN).state
    assert duel.seats_of(ANN) == (0, 1) and SKATE.standing(duel).players == (ANN,)


@pytest.mark.parametrize(
    "accept",
    [
        moves.Accept("  "),
        moves.Accept("x" * 61),
        moves.Accept("wREN"),
        moves.Accept("Ash", awaken=5),
        moves.Accept("Ash", topics=("",)),
        moves.Accept("Ash", trait=0),
    ],
)
def test_a_faulty_alter_is_refused(accept):
    sitting = invited()
    sitting.play(BOB, moves.Accept("Wren"))
    with pytest.raises(Refusal):
        sitting.play(ANN, accept)


@pytest.mark.parametrize(
    ("actor", "move"),
    [
        (303, moves.Concede()),
        (NOBODY, moves.Concede()),
        (ANN, moves.TimeUp()),
        (ANN, moves.Share()),
    ],
)
def test_who_may_move_is_a_rule(actor, move):
    with pytest.raises(Refusal):
        begun().play(actor, move)


@pytest.mark.parametrize(
    ("move", "how", "winner"),
    [
        (moves.Concede(), Finish.CONCEDED, 1),
        (moves.WalkAway(), Finish.LEFT, None),
        (SKATE.leave, Finish.LEFT, None),
    ],
)
def test_ending_in_the_middle_of_a_turn_keeps_what_was_played(move, how, winner):
    sitting = begun()
    take_turn(sitting, BOB)
    assert (Occasion.ENDED, BOB) in news(sitting.play(ANN, move))
    assert sitting.state.ending.by == 0
    assert (sitting.state.ending.how, sitting.state.ending.winner) == (how, winner)
    assert [type(e) for e in sitting.events if isinstance(e, Played | Entry)] == [Played, Entry]
    assert SKATE.standing(sitting.state).deadline is None
    assert "end/1" in sitting.posts and ("end/0" in sitting.posts) == (move != SKATE.leave)


def test_a_draw_takes_both():
    sitting = begun()
    sitting.play(ANN, moves.OfferDraw())
    with pytest.raises(Stale):
        sitting.play(ANN, moves.AnswerDraw(True))
    sitting.play(BOB, moves.AnswerDraw(False))
    with pytest.raises(Stale):
        sitting.play(BOB, moves.AnswerDraw(True))
    sitting.play(BOB, moves.OfferDraw())
    sitting.play(ANN, moves.AnswerDraw(True))
    assert sitting.state.ending.how is Finish.DRAWN


def test_journals_are_shared_only_if_both_agree():
    sitting = begun()
    take_turn(sitting, ANN)
    sitting.play(ANN, moves.Concede())
    told = []
    for player, expected in ((ANN, []), (BOB, [Entry])):
        told += news(sitting.play(player, moves.Share()))
        assert [
            type(e) for e in sitting.events if SKATE.may_read(sitting.state, 303, e)
        ] == expected
    assert told == [(Occasion.SHARE_ASKED, BOB), (Occasion.SHARED, ANN)]


def test_there_is_no_sharing_or_rematch_with_someone_who_erased_their_data():
    sitting = begun()
    sitting.play(BOB, SKATE.leave)
    sitting.state = sitting.state.changing(1, player=-5)
    with pytest.raises(Refusal, match="deleted their data"):
        sitting.play(ANN, moves.Share())
    with pytest.raises(Refusal, match="deleted their data"):
        invited(-5)


def test_a_pause_stops_play_and_clocks_until_both_resume():
    sitting = begun(deadline_hours=1)
    take_turn(sitting, ANN)
    sitting.play(NOBODY, SKATE.pause)
    sitting.wait(DAY)
    assert not waits(sitting)
    told = [news(sitting.play(ANN, moves.Resume())) for _ in range(2)]
    assert told == [waits(sitting), []] and waits(sitting) == [(Occasion.RESUME_ASKED, BOB)]
    with pytest.raises(Refusal, match="paused"):
        take_turn(sitting, BOB)
    sitting.play(BOB, moves.Resume())
    assert sitting.state.due_at == sitting.now + HOUR
    take_turn(sitting, BOB)
    assert sitting.state.turn == 2


def test_a_duel_of_the_first_release_keeps_its_pause_notice_and_loses_its_reminder_switch():
    old = {"alters": [{"nudged_at": 1.0, "reminders": False}], "halt": "paused", "notices": 3}
    assert SKATE.upgrades[1](old | {"remind_at": 2.0}) == old | {"pause_notice": 3}
    stored = decode(encode(begun().state))
    stored["alters"][1]["reminders"] = False
    assert [wait.remind for wait in SKATE.waits(decode(encode(stored), SKATE.state))] == [True] * 2


@pytest.mark.parametrize("player", PLAYERS)
def test_a_new_limit_replaces_a_prompt_that_is_being_answered(player):
    sitting = duel_at(alter(("2H",)))
    sitting.play(ANN, moves.TakeAction(1, Action.PROGRESS))
    sitting.play(NOBODY, SKATE.pause)
    outcome = sitting.play(player, moves.SetLimits(("animals",)))
    (card,) = SKATE.view(sitting.state, ANN).lucidity.prompts
    assert card != "2H" and "animals" not in built_in().prompt(Scape.DREAM, card).tags
    assert news(outcome) == [(Occasion.LIMITS_CHANGED, ANN + BOB - player)]


@pytest.mark.parametrize(("yes", "home"), [(True, Scape.NIGHTMARE), (False, Scape.DREAM)])
def test_a_proposal_to_trade_homes_holds_the_start_until_the_inviter_answers(yes, home):
    sitting = invited()
    sitting.play(BOB, moves.ProposeSwap())
    for player, name in ((ANN, "Ash"), (BOB, "Wren")):
        sitting.play(player, moves.Accept(name))
    assert waits(sitting) == [(Occasion.SWAP_ASKED, ANN)]
    with pytest.raises(Refusal, match="other player's"):
        sitting.play(BOB, moves.AnswerSwap(True))
    sitting.play(ANN, moves.AnswerSwap(yes))
    assert sitting.state.running and sitting.state.scape_of(0) is home


def test_an_open_invitation_goes_only_to_whom_the_inviter_chooses():
    sitting = invited(NOBODY)
    sitting.play(ANN, moves.Accept("Ash"))
    for user in (303, BOB, 404):
        sitting.play(user, moves.Volunteer())
    assert waits(sitting) == [(Occasion.VOLUNTEERED, ANN)]
    for user, move in (
        (BOB, moves.Accept("Wren")),
        (BOB, moves.AnswerVolunteer(BOB, True)),
        (ANN, moves.AnswerVolunteer(505, True)),
        (ANN, moves.Volunteer()),
    ):
        with pytest.raises(Refusal):
            sitting.play(user, move)
    assert news(sitting.play(ANN, moves.AnswerVolunteer(303, False))) == [
        (Occasion.TURNED_DOWN, 303)
    ]
    with pytest.raises(Refusal, match="had your answer"):
        sitting.play(303, moves.Volunteer())
    assert news(sitting.play(ANN, moves.AnswerVolunteer(BOB, True))) == [
        (Occasion.CHOSEN, BOB),
        (Occasion.TURNED_DOWN, 404),
    ]
    assert waits(sitting) == [(Occasion.ALTER_DUE, BOB)]
    sitting.play(BOB, moves.Accept("Wren"))
    assert sitting.state.running


@pytest.fixture
def overdue():
    sitting = begun(pace=Pace.BY_POST, deadline_hours=24)
    take_turn(sitting, ANN)
    sitting.wait(DAY - 1)
    sitting.play(ANN, moves.Seal(1, "An edit moves no deadline."))
    with pytest.raises(Stale):
        sitting.play(ANN, moves.Claim(1))
    assert waits(sitting) == [(Occasion.TURN_BY_DEADLINE, BOB)]
    sitting.now += 1
    assert news(sitting.play(NOBODY, SKATE.time_up)) == [(Occasion.OVERDUE, ANN)]
    return sitting


def test_only_the_waiting_player_may_claim(overdue):
    with pytest.raises(Refusal, match="waiting"):
        overdue.play(BOB, moves.Claim(1))
    overdue.play(ANN, moves.Claim(1))
    assert (overdue.state.ending.how, overdue.state.ending.winner) == (Finish.CLAIMED, 0)
    assert [event.seat for event in overdue.events if isinstance(event, Entry)] == [0]


def test_a_late_turn_still_counts_until_it_is_claimed(overdue):
    take_turn(overdue, BOB)
    with pytest.raises(Stale):
        overdue.play(ANN, moves.Claim(1))


def test_a_shelved_duel_waits_for_nobody(overdue):
    overdue.play(ANN, moves.Shelve(1))
    standing = SKATE.standing(overdue.state)
    assert overdue.state.halt is Halt.SHELVED
    assert (standing.waiting_for, standing.deadline, standing.finished) == ((), None, False)
