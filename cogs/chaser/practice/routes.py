"""The ids of a practice's buttons. A press reaches only its own person's practice."""

from enum import StrEnum

from cogs.kit import Route
from engine.chaser.challenges.editing import EndChallenge
from engine.chaser.characters.votes import CastVote, Veto
from engine.chaser.checks.rolling import AcceptCheck, Hinder, LetStand, RollCheck, UseBoon, UseTag
from engine.chaser.checks.settling import Complicate
from engine.chaser.practice.script import GoOn
from engine.game import Move

NO_GAME = 0  # The campaign's screens and forms want a game's id, which a practice lacks.


class Press(StrEnum):
    ACT = "act"
    TAG = "tag"
    HINDER = "hinder"
    BOON = "boon"
    ACCEPT = "accept"
    STAND = "stand"
    COMPLICATE = "complicate"
    YES = "yes"
    NO = "no"
    VETO = "veto"
    WRAP_UP = "wrap up"
    GO_ON = "go on"

    @property
    def move(self) -> type[Move]:
        return _MOVES[self]


_MOVES: dict[Press, type[Move]] = {
    Press.ACT: RollCheck,
    Press.TAG: UseTag,
    Press.HINDER: Hinder,
    Press.BOON: UseBoon,
    Press.ACCEPT: AcceptCheck,
    Press.STAND: LetStand,
    Press.COMPLICATE: Complicate,
    Press.YES: CastVote,
    Press.NO: CastVote,
    Press.VETO: Veto,
    Press.WRAP_UP: EndChallenge,
    Press.GO_ON: GoOn,
}

PRACTICE = Route[()]("chaser.practice")
BEGIN = Route[bool]("chaser.practice.begin")  # whether as the GM
RESUME = Route[()]("chaser.practice.resume")
PRESS = Route[int, Press]("chaser.practice.press")  # with the turn
