"""The order of the lessons, what the person may do in each, and how the bot answers."""

from typing import NamedTuple

from engine.chance import Chance
from engine.chaser import rules
from engine.chaser.challenges.editing import AddChallenge, EndChallenge
from engine.chaser.challenges.ready_made import READY_MADE
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.characters.votes import CastVote, ProposeTag, Veto
from engine.chaser.checks.rolling import AcceptCheck, Hinder, LetStand, RollCheck, UseBoon, UseTag
from engine.chaser.checks.settling import Complicate, DismissOffer
from engine.chaser.checks.who import usable_tracks
from engine.chaser.model.state import Door, Settings
from engine.chaser.model.terms import Boon, Soul
from engine.chaser.practice.scene import NOW, Lesson, Practice, Turn
from engine.game import Context, Move
from engine.language import Phrase
from engine.refusal import Stale
from engine.words import named

CROSSING = READY_MADE[4]  # It is strong enough to outlast the first lessons.
GM, JUNIPER, OSRIC, MIRELA = 1, 2, 3, 4  # The bot's parts. No Discord account has such an id.

STEP_IS_OVER = Phrase("That step of the practice is over.")

# One for each of the Challenge's Tags.
_HINDRANCES = (
    Phrase("A surge sweeps your footing away."),
    Phrase("In the dusk you misjudge the gap."),
    Phrase("Another strand snaps."),
)


class _Part(NamedTuple):
    strategy: int  # its place on the sheet
    action: Phrase
    how: Phrase  # their second Tag helps


_PARTS = {
    JUNIPER: _Part(0, Phrase("I climb out along the rope."), Phrase("I hardly weigh on it.")),
    OSRIC: _Part(1, Phrase("I wade in and hold the rope."), Phrase("The river parts around me.")),
}
_VOTED_TAG = Phrase("Too proud to ask")


class GoOn(Move, frozen=True):
    """The person has read the lesson, and the bot makes the next move."""


def begin(user: int, as_gm: bool, number: int, chance: Chance) -> Practice:
    gm = user if as_gm else GM
    table = rules.begin(Context(gm, NOW, chance), Settings(door=Door.OPEN)).state
    turn = Turn(Practice(table, as_gm, number), chance)
    for player in (JUNIPER, OSRIC) if as_gm else (user,):
        turn.play(player, QuickStart())
    turn.play(gm, AddChallenge(*CROSSING.worded()))
    return turn.now


def offered(practice: Practice) -> tuple[type[Move], ...]:
    """The kinds of move that this lesson allows, with the one that it teaches first."""
    check = practice.open_check
    match practice.lesson:
        case Lesson.END:
            return ()
        case Lesson.VOTE:
            return (GoOn, Veto) if practice.as_gm else (CastVote,)
        case Lesson.LAST_BLOW:
            return (GoOn,)
        case Lesson.DOUBT:
            return Complicate, DismissOffer, GoOn
        case Lesson.PLAY_ON if not check:
            return GoOn if practice.as_gm else RollCheck, EndChallenge
        case _ if practice.as_gm:
            return (Hinder, LetStand) if check and check.choices.hindering else (GoOn,)
        case _ if not check:
            return (RollCheck,)
        case Lesson.CHECK:
            return UseTag, AcceptCheck
        case Lesson.TAG | Lesson.HINDER:
            return (AcceptCheck,)
        case Lesson.BOON:
            return UseBoon, UseTag, AcceptCheck
        case _:
            return AcceptCheck, UseTag, UseBoon


def play(practice: Practice, user: int, move: Move, chance: Chance) -> Practice:
    if type(move) not in offered(practice):
        raise Stale(STEP_IS_OVER)
    turn = Turn(practice.but(turn=practice.turn + 1, offer=None), chance)
    if isinstance(move, EndChallenge):
        turn.play(practice.table.gm, move)
        _open_vote(turn)
    elif practice.lesson is Lesson.LAST_BLOW:
        _open_vote(turn)
    elif practice.lesson is Lesson.VOTE:
        assert practice.vote
        if isinstance(move, GoOn):
            turn.play(JUNIPER, CastVote(practice.vote.vote.id, True))
        else:
            turn.play(user, move)
        turn.teach(Lesson.END)
    else:
        (_answer_gm if practice.as_gm else _answer_player)(turn, user, move)
        if not turn.now.next_to_act:
            turn.teach(Lesson.LAST_BLOW)
    return turn.now


def _answer_player(turn: Turn, user: int, move: Move) -> None:
    match turn.now.lesson:
        case Lesson.OPENING:
            turn.play_until({1}, user, move)
            turn.teach(Lesson.CHECK)
        case Lesson.CHECK if isinstance(move, UseTag):
            turn.play_until({2}, user, move)
            turn.teach(Lesson.TAG)
        case Lesson.CHECK | Lesson.TAG:
            _settle(turn)
            turn.teach(Lesson.DAMAGE)
        case Lesson.DAMAGE:
            turn.play_until({2}, user, move)
            turn.teach(Lesson.HINDER)
        case Lesson.HINDER:
            turn.play(user, move)
            turn.play_until({0}, GM, _hindrance(turn))
            turn.teach(Lesson.BOON)
        case _:
            turn.play(user, move)
            if turn.check.check.accepted:
                _settle(turn)
            elif turn.check.choices.hindering:
                turn.play(GM, _hindrance(turn))
            turn.play_freely()


def _answer_gm(turn: Turn, user: int, move: Move) -> None:
    match turn.now.lesson:
        case Lesson.OPENING:
            turn.play_until({1}, *_next_roll(turn))
            turn.teach(Lesson.CHECK)
        case Lesson.CHECK:
            turn.play_until({0, 1}, user, move)
            turn.play_until({1}, *_reroll(turn))
            turn.teach(Lesson.TAG)
        case Lesson.TAG:
            if not isinstance(move, GoOn):
                turn.play_until({0, 1}, user, move)
            _settle(turn)
            turn.teach(Lesson.DAMAGE)
        case Lesson.DAMAGE:
            turn.play_until({0}, *_next_roll(turn))
            turn.teach(Lesson.BOON)
        case Lesson.BOON:
            turn.play(turn.check.player, UseBoon(*turn.at, Boon.HOPE))
            turn.teach(Lesson.DOUBT)
        case _:
            if isinstance(move, GoOn):
                turn.play(*_next_roll(turn))
            else:
                turn.play(user, move)
            while turn.now.open_check and not turn.check.choices.hindering:
                if turn.check.choices.helping:
                    turn.play(*_reroll(turn))
                else:
                    _settle(turn)
            turn.play_freely()


def _settle(turn: Turn) -> None:
    """The player accepts the check and the GM lets it stand, if either has yet to."""
    if turn.now.open_check and not turn.check.check.accepted:
        turn.play(turn.check.player, AcceptCheck(*turn.at))
    if turn.now.open_check:
        turn.play(turn.now.table.gm, LetStand(*turn.at))


def _hindrance(turn: Turn) -> Hinder:
    """The bot takes the Challenge's Tags in turn, and passes over one that the player has used."""
    check, table = turn.check, turn.now.table
    pairs = list(zip(table.challenges[check.check.challenge].tags, _HINDRANCES, strict=True))
    first = table.characters[check.check.character].checks % len(pairs)
    tag, how = next(it for it in pairs[first:] + pairs[:first] if it[0] in check.choices.hindering)
    return Hinder(*turn.at, tag.id, str(how))


def _next_roll(turn: Turn) -> tuple[int, RollCheck]:
    one = turn.now.next_to_act
    assert one
    (challenge,) = turn.now.table.challenges.values()
    part, track = _PARTS[one.player], usable_tracks(challenge, one)[-1]
    strategy, action = one.strategies[part.strategy].id, str(part.action)
    move = RollCheck(one.id, one.checks, strategy, Soul.REASON, challenge.id, track, action)
    return one.player, move


def _reroll(turn: Turn) -> tuple[int, UseTag]:
    """The GM may have hindered with the Tag that the bot has a line for. Then any other serves."""
    check, choices = turn.check, turn.check.choices
    usual = turn.now.table.characters[check.check.character].tags[1]
    if usual not in choices.helping:
        return check.player, UseTag(*turn.at, choices.dice[-1], choices.helping[0].id)
    return check.player, UseTag(*turn.at, choices.dice[-1], usual.id, str(_PARTS[check.player].how))


def _open_vote(turn: Turn) -> None:
    """The vote needs three players. The others join only now, so that no round waits for them."""
    for player in (OSRIC, MIRELA):
        if not turn.now.table.seat_of(player):
            turn.play(player, QuickStart())
    osric = turn.now.table.seat_of(OSRIC)
    assert osric
    # The GM may have given him this very Tag as a Doubt Tag. Then the vote is to remove it.
    has_it = named(str(_VOTED_TAG), osric.tags, lambda tag: tag.text) is not None
    # A private message takes no reactions, so the vote has buttons.
    turn.play(MIRELA, ProposeTag(osric.id, str(_VOTED_TAG), remove=has_it, reactions=False))
    turn.teach(Lesson.VOTE)
