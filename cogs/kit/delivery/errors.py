"""What to do about each of Discord's errors. docs/delivery.md has the same table in words."""

from enum import Enum, auto

import discord

from cogs.kit.discord_api import NETWORK_ERRORS
from engine.store import Unsaved

UNKNOWN_MESSAGE = 10008
EXPLICIT_CONTENT = 20009
QUARANTINED = 20026
OLD_EDITS_TOO_FAST = 30046
DMS_TOO_FAST = 40003
REQUEST_TOO_LARGE = 40005
ALREADY_ANSWERED = 40060
MISSING_ACCESS = 50001
DMS_CLOSED = 50007
MISSING_PERMISSIONS = 50013
INVALID_BODY = 50035
THREAD_ARCHIVED = 50083
NO_SERVER_IN_COMMON = 50278
AUTOMOD = 200000
AUTOMOD_TITLE = 200001
HARMFUL_LINK = 240000


class Action(Enum):
    # These change the attempt, and the routes are tried again at once.
    EDIT_AS_LAYOUT = auto()
    DROP_PICTURE = auto()
    DROP_UPLOADS = auto()
    WITHHOLD_TEXT = auto()
    AVOID_CHANNEL = auto()
    # These end the attempt.
    REPOST = auto()  # Send it as a new message.
    RETRY = auto()  # Try again within a minute. Later new messages wait behind it.
    POSTPONE = auto()  # Look again in a few minutes. Later messages go past it.
    PARK = auto()  # Wait until the game changes something.


# The first action that can help is taken. If none can, the post is parked.
ACTIONS: dict[int, tuple[Action, ...]] = {
    # A message that has been a layout refuses classic text, and only Discord knows that it has.
    INVALID_BODY: (Action.EDIT_AS_LAYOUT, Action.DROP_PICTURE),
    EXPLICIT_CONTENT: (Action.DROP_PICTURE,),
    REQUEST_TOO_LARGE: (Action.DROP_PICTURE,),
    MISSING_PERMISSIONS: (Action.DROP_UPLOADS, Action.AVOID_CHANNEL),
    MISSING_ACCESS: (Action.AVOID_CHANNEL,),
    AUTOMOD: (Action.WITHHOLD_TEXT,),
    AUTOMOD_TITLE: (Action.WITHHOLD_TEXT,),
    HARMFUL_LINK: (Action.WITHHOLD_TEXT,),
    UNKNOWN_MESSAGE: (Action.REPOST,),
    THREAD_ARCHIVED: (Action.REPOST,),  # Only a new message wakes the thread.
    OLD_EDITS_TOO_FAST: (Action.RETRY,),
    DMS_TOO_FAST: (Action.POSTPONE,),
    QUARANTINED: (Action.POSTPONE,),
    DMS_CLOSED: (Action.PARK,),
    NO_SERVER_IN_COMMON: (Action.PARK,),
    ALREADY_ANSWERED: (Action.PARK,),
}


class Foreseen(Exception):
    """No call was made, because Discord would refuse it with this code."""

    def __init__(self, code: int) -> None:
        self.code = code


def actions_for(error: BaseException) -> tuple[Action, ...]:
    if isinstance(error, Foreseen):
        return ACTIONS[error.code]
    if not isinstance(error, discord.HTTPException):
        return (Action.RETRY,) if isinstance(error, (*NETWORK_ERRORS, Unsaved)) else ()
    # After the bot's token is reset, its host will start it again with the new one.
    token_was_reset = (error.status, error.code) == (401, 0)
    if error.status >= 500 or error.status == 429 or token_was_reset:
        return (Action.RETRY,)
    # Discord has many codes for an upload that it won't take, and adds more.
    return ACTIONS.get(error.code, (Action.DROP_PICTURE,) if error.status in (400, 413) else ())


def is_passing(error: BaseException) -> bool:
    """Whether the same call may well work soon."""
    return Action.RETRY in actions_for(error)


def is_blocked(error: BaseException) -> bool:
    """Whether the server's moderation refused what a message says."""
    return Action.WITHHOLD_TEXT in actions_for(error)


def is_about_body(error: BaseException) -> bool:
    """Whether a simpler message may be accepted where this one was not."""
    return Action.DROP_PICTURE in actions_for(error)
