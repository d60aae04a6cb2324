"""What release 1.0.0 stored differently: English in place of codes, and scenes from 1."""

from typing import Any

from engine.codec import Upgrades

# Moves that had the same wording share a code.
_MOVES = {
    "the GM's notes": "WriteNotes",
    "the GM's preparation": "WritePrep",
    "a prepared Challenge": "PrepareChallenge",
    "a new Challenge": "RevealChallenge",
    "the campaign's length": "SetLength",
    "a pitch": "PitchDream",
    "a vote for a Dream": "BackDream",
    "a change to the Dream": "WriteDream",
    "a Role": "NameRole",
    "a change to Milestones": "WriteMilestones",
    "a change to the order of Milestones": "MoveMilestone",
    "a step of the set-up": "NextStage",
    "a Milestone": "Accomplish",
    "a reward": "RaiseStat",
    "a new scene": "NewScene",
    "a Boon": "Narrate",
    "joining": "Join",
    "a change of attendance": "SetAttendance",
    "leaving the table": "Depart",
    "a new ally": "AddAlly",
    "a change of GM": "HandOver",
    "the end of the session": "EndSession",
    "going back to play": "KeepPlaying",
    "a change to the session's Belief": "MarkDeed",
    "the session's Belief": "ConfirmBelief",
    "a thank-you": "Thank",
    "closing the session": "CloseSession",
    "the start of a session": "BeginSession",
    "achieving the Dream": "AchieveDream",
    "an epilogue": "WriteEpilogue",
    "the end of the campaign": "EndCampaign",
    "a change of settings": "Configure",
    "a Vision Roll": "RollVision",
    "the answers to a Vision Roll": "AnswerVision",
    "a Vision Tag": "WriteVisionTag",
    "an edit to a Challenge": "EditChallenge",
    "the end of a Challenge": "EndChallenge",
    "a return to a Challenge": "BringBack",
    "Quick start": "QuickStart",
    "a reused character": "ReuseCharacter",
    "an edit to a name": "WriteName",
    "an edit to Tags": "WriteTags",
    "an edit to Health": "RateHealth",
    "an edit to Soul Skills": "RateSoul",
    "an edit to Strategies": "WriteStrategies",
    "an edit to Relationships": "WriteRelationships",
    "an edit to Belongings": "WriteBelongings",
    "an edit to a sheet": "SetCondition",
    "the bonus for the first Tag Vote": "ProposeTag",
    "a Tag Vote": "CastVote",
    "a veto": "Veto",
    "a purchase": "Purchase",
    "a check": "RollCheck",
    "a call for a check": "CallCheck",
    "a Tag reroll": "UseTag",
    "the GM's reroll": "Hinder",
    "letting a roll stand": "LetStand",
    "a switch of Soul Skill": "SwitchSoul",
    "accepting a check": "AcceptCheck",
    "a change to a Challenge's Tags": "ShapeChallenge",
    "a Tag given after a failed die": "Complicate",
    "the settling of a check": "TimeUp",
    "a character's return": "Reclaim",
    "giving a character to someone else": "Reassign",
}
_NESTS = list, dict
_STOCKS = {"Untrained", "Wealth", "Ally"}
_TRACKS = ("Mind", "Body", "Spirit")
_NUMBERS = {*_TRACKS, *(f"{t} left" for t in _TRACKS), "Belief", "Wealth", "Imagine", "Reason"}


def _without_english(stored: Any) -> Any:
    """Records nest freely, in undo patches too, so each is known by its fields."""
    if type(stored) is list:
        for item in stored:
            if type(item) in _NESTS:
                _without_english(item)
    elif type(stored) is dict:
        if "words" in stored:
            if stored["words"] == "A new character" and _ours(stored):
                stored["words"] = "?"
            return stored
        if type(stored.get("what")) is str:
            stored["move"] = _MOVES.get(stored.pop("what"), "")
        elif "rolled_at" in stored:
            _encode(stored, "strategy", "stock", _STOCKS)
        elif stored.get("type") == "VoteView":
            stored.pop("tags", None)
        elif stored.get("line") == "number":
            _encode(stored, "name", "number", _NUMBERS)
        for value in stored.values():
            if type(value) in _NESTS:
                _without_english(value)
    return stored


def _encode(record: dict[str, Any], words: str, code: str, known: set[str]) -> None:
    if (english := _ours(record.get(words))) in known:
        record[words], record[code] = {"by": 0, "words": ""}, english.lower()


def _ours(words: Any) -> str:
    """The text, if the bot wrote it. A file may hold anything here."""
    text = words.get("words") if type(words) is dict and words.get("by") == 0 else None
    return text if type(text) is str else ""


def _before_any_scene(campaign: Any) -> Any:
    """It began in scene 1, which it left out of the JSON, as it did an unplayed session."""
    session = campaign.get("session", {}) if type(campaign) is dict else None
    if type(session) is dict:
        played = session.get("checks") or session.get("number", 1) != 1
        if not (played or campaign.get("challenges")):
            campaign.setdefault("scene", 0)
    return campaign


UPGRADES: Upgrades = {1: _without_english}
CAMPAIGN_UPGRADES: Upgrades = {1: lambda stored: _before_any_scene(_without_english(stored))}
