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
from engine.chaser.practice.scene import NOW, Lesson, Practice, Scene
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


def begin(user: int, as_gm: bool, turn: int, chance: Chance) -> Practice:
    gm = user if as_gm else GM
    table = rules.begin(Context(gm, NOW, chance), Settings(door=Door.OPEN)).state
    scene = Scene(Practice(table, as_gm, turn), chance)
    for player in (JUNIPER, OSRIC) if as_gm else (user,):
        scene.play(player, QuickStart())
    scene.play(gm, AddChallenge(*CROSSING.worded()))
    return scene.now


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
    scene = Scene(practice.but(turn=practice.turn + 1, offer=None), chance)
    if isinstance(move, EndChallenge):
        scene.play(practice.table.gm, move)
        _open_vote(scene)
    elif practice.lesson is Lesson.LAST_BLOW:
        _open_vote(scene)
    elif practice.lesson is Lesson.VOTE:
        assert practice.vote
        if isinstance(move, GoOn):
            scene.play(JUNIPER, CastVote(practice.vote.vote.id, True))
        else:
            scene.play(user, move)
        scene.teach(Lesson.END)
    else:
        (_answer_gm if practice.as_gm else _answer_player)(scene, user, move)
        if not scene.now.next_to_act:
            scene.teach(Lesson.LAST_BLOW)
    return scene.now


def _answer_player(scene: Scene, user: int, move: Move) -> None:
    match scene.now.lesson:
        case Lesson.OPENING:
            scene.play_until({1}, user, move)
            scene.teach(Lesson.CHECK)
        case Lesson.CHECK if isinstance(move, UseTag):
            scene.play_until({2}, user, move)
            scene.teach(Lesson.TAG)
        case Lesson.CHECK | Lesson.TAG:
            _settle(scene)
            scene.teach(Lesson.DAMAGE)
        case Lesson.DAMAGE:
            scene.play_until({2}, user, move)
            scene.teach(Lesson.HINDER)
        case Lesson.HINDER:
            scene.play(user, move)
            scene.play_until({0}, GM, _hindrance(scene))
            scene.teach(Lesson.BOON)
        case _:
            scene.play(user, move)
            if scene.check.check.accepted:
                _settle(scene)
            elif scene.check.choices.hindering:
                scene.play(GM, _hindrance(scene))
            scene.play_freely()


def _answer_gm(scene: Scene, user: int, move: Move) -> None:
    match scene.now.lesson:
        case Lesson.OPENING:
            scene.play_until({1}, *_next_roll(scene))
            scene.teach(Lesson.CHECK)
        case Lesson.CHECK:
            scene.play_until({0, 1}, user, move)
            scene.play_until({1}, *_reroll(scene))
            scene.teach(Lesson.TAG)
        case Lesson.TAG:
            if not isinstance(move, GoOn):
                scene.play_until({0, 1}, user, move)
            _settle(scene)
            scene.teach(Lesson.DAMAGE)
        case Lesson.DAMAGE:
            scene.play_until({0}, *_next_roll(scene))
            scene.teach(Lesson.BOON)
        case Lesson.BOON:
            scene.play(scene.check.player, UseBoon(*scene.at, Boon.HOPE))
            scene.teach(Lesson.DOUBT)
        case _:
            if isinstance(move, GoOn):
                scene.play(*_next_roll(scene))
            else:
                scene.play(user, move)
            while scene.now.open_check and not scene.check.choices.hindering:
                if scene.check.choices.helping:
                    scene.play(*_reroll(scene))
                else:
                    _settle(scene)
            scene.play_freely()


def _settle(scene: Scene) -> None:
    """The player accepts the check and the GM lets it stand, if either has yet to."""
    if scene.now.open_check and not scene.check.check.accepted:
        scene.play(scene.check.player, AcceptCheck(*scene.at))
    if scene.now.open_check:
        scene.play(scene.now.table.gm, LetStand(*scene.at))


def _hindrance(scene: Scene) -> Hinder:
    """The bot takes the Challenge's Tags in turn, and passes over one that the player has used."""
    check, table = scene.check, scene.now.table
    pairs = list(zip(table.challenges[check.check.challenge].tags, _HINDRANCES, strict=True))
    first = table.characters[check.check.character].checks % len(pairs)
    tag, how = next(it for it in pairs[first:] + pairs[:first] if it[0] in check.choices.hindering)
    return Hinder(*scene.at, tag.id, str(how))


def _next_roll(scene: Scene) -> tuple[int, RollCheck]:
    one = scene.now.next_to_act
    assert one
    (challenge,) = scene.now.table.challenges.values()
    part, track = _PARTS[one.player], usable_tracks(challenge, one)[-1]
    strategy, action = one.strategies[part.strategy].id, str(part.action)
    move = RollCheck(one.id, one.checks, strategy, Soul.REASON, challenge.id, track, action)
    return one.player, move


def _reroll(scene: Scene) -> tuple[int, UseTag]:
    """The GM may have hindered with the Tag that the bot has a line for. Then any other serves."""
    check, choices = scene.check, scene.check.choices
    usual = scene.now.table.characters[check.check.character].tags[1]
    if usual not in choices.helping:
        return check.player, UseTag(*scene.at, choices.dice[-1], choices.helping[0].id)
    return check.player, UseTag(
        *scene.at, choices.dice[-1], usual.id, str(_PARTS[check.player].how)
    )


def _open_vote(scene: Scene) -> None:
    """The vote needs three players. The others join only now, so that no round waits for them."""
    for player in (OSRIC, MIRELA):
        if not scene.now.table.seat_of(player):
            scene.play(player, QuickStart())
    osric = scene.now.table.seat_of(OSRIC)
    assert osric
    # The GM may have given him this very Tag as a Doubt Tag. Then the vote is to remove it.
    has_it = named(str(_VOTED_TAG), osric.tags, lambda tag: tag.text) is not None
    # A private message takes no reactions, so the vote has buttons.
    scene.play(MIRELA, ProposeTag(osric.id, str(_VOTED_TAG), remove=has_it, reactions=False))
    scene.teach(Lesson.VOTE)
