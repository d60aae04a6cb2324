"""What to do about each of Discord's errors."""

from enum import Enum, auto

import discord

from cogs.kit.discord_api import NETWORK_ERRORS
from engine.store import Unsaved

UNKNOWN_MEMBER = 10007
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

NO_DM = DMS_CLOSED, NO_SERVER_IN_COMMON


class Recovery(Enum):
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


# The first recovery that can help is taken. If none can, the post is parked.
RECOVERIES: dict[int, tuple[Recovery, ...]] = {
    # A message that has been a layout refuses classic text, and only Discord knows that it has.
    INVALID_BODY: (Recovery.EDIT_AS_LAYOUT, Recovery.DROP_PICTURE),
    EXPLICIT_CONTENT: (Recovery.DROP_PICTURE,),
    REQUEST_TOO_LARGE: (Recovery.DROP_PICTURE,),
    MISSING_PERMISSIONS: (Recovery.DROP_UPLOADS, Recovery.AVOID_CHANNEL),
    MISSING_ACCESS: (Recovery.AVOID_CHANNEL,),
    AUTOMOD: (Recovery.WITHHOLD_TEXT,),
    AUTOMOD_TITLE: (Recovery.WITHHOLD_TEXT,),
    HARMFUL_LINK: (Recovery.WITHHOLD_TEXT,),
    UNKNOWN_MESSAGE: (Recovery.REPOST,),
    THREAD_ARCHIVED: (Recovery.REPOST,),  # Only a new message wakes the thread.
    OLD_EDITS_TOO_FAST: (Recovery.RETRY,),
    DMS_TOO_FAST: (Recovery.POSTPONE,),
    QUARANTINED: (Recovery.POSTPONE,),
    DMS_CLOSED: (Recovery.PARK,),
    NO_SERVER_IN_COMMON: (Recovery.PARK,),
    ALREADY_ANSWERED: (Recovery.PARK,),
}


class Foreseen(Exception):
    """No call was made, because Discord would refuse it with this code."""

    def __init__(self, code: int) -> None:
        self.code = code


def recoveries_for(error: BaseException) -> tuple[Recovery, ...]:
    if isinstance(error, Foreseen):
        return RECOVERIES[error.code]
    if not isinstance(error, discord.HTTPException):
        return (Recovery.RETRY,) if isinstance(error, (*NETWORK_ERRORS, Unsaved)) else ()
    # After the bot's token is reset, its host will start it again with the new one.
    token_was_reset = (error.status, error.code) == (401, 0)
    if error.status >= 500 or error.status == 429 or token_was_reset:
        return (Recovery.RETRY,)
    # Discord has many codes for an upload that it won't take, and adds more.
    return RECOVERIES.get(
        error.code, (Recovery.DROP_PICTURE,) if error.status in (400, 413) else ()
    )


def is_passing(error: BaseException) -> bool:
    """Whether the same call may well work soon."""
    return Recovery.RETRY in recoveries_for(error)


def is_blocked(error: BaseException) -> bool:
    """Whether the server's moderation refused what a message says."""
    return Recovery.WITHHOLD_TEXT in recoveries_for(error)


def is_about_body(error: BaseException) -> bool:
    """Whether a simpler message may be accepted where this one was not."""
    return Recovery.DROP_PICTURE in recoveries_for(error)
