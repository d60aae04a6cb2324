"""What a campaign can wait for. Each topic has a `waits(state)`, and `standing.py` joins them."""

from enum import StrEnum

from engine.chaser.model.action import Call
from engine.chaser.model.terms import BLANK
from engine.game import View
from engine.words import Words


class Awaited(StrEnum):
    PITCH = "pitch"
    DREAM_VOTE = "dream vote"
    ROLE = "role"
    MILESTONES = "milestones"
    CHARACTER = "character"
    NEXT_STEP = "next step"  # of the set-up
    ROLL = "roll"  # the GM called for it
    CHOOSE = "choose"  # in an open check
    ANSWER_HINDER = "answer hinder"
    HINDER = "hinder"
    SWITCH = "switch"  # the Soul Skill of a critical
    COMPLICATE = "complicate"  # give a Tag for a miss
    ACT = "act"  # in a round of a Challenge
    TAG_VOTE = "tag vote"
    VOTE_OFF = "vote off"  # a Tag Vote to take one away
    VISION_TAG = "vision tag"
    REWARD = "reward"
    MARK_BELIEF = "mark belief"
    CONFIRM_BELIEF = "confirm belief"
    THANKS = "thanks"
    RESUME = "resume"
    ADMIT = "admit"  # someone who asks for a seat


class Wanted(View, frozen=True):
    need: Awaited
    key: int = 0  # the id of the check, Challenge, vote, Vision Roll or pause; a session's number
    step: int = 0  # a check's step, a Challenge's round, a stage's place, a count of things
    character: int = 0
    name: Words = BLANK  # the character's
    about: Words = BLANK  # a Challenge's name, or a Tag
    call: Call | None = None
