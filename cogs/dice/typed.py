"""Reads what a person typed: in their dialect, and with their own and the server's saved rolls."""

import re

from msgspec import Struct
from msgspec.structs import replace

from cogs.kit import Tap, Typing
from cogs.kit.prefs import person_prefs, server_prefs
from engine.dice.dialects import DialectName
from engine.dice.notation import Ambiguous, parse, parse_clean
from engine.dice.notation.saved import unreadable
from engine.dice.terms import Audience, RollRequest, most_secret
from engine.refusal import Refusal
from engine.store import Kind, Unsaved
from engine.words import NOBODY, Words, folded

DIALECT_HELP = "Whose notation this is. /dice sets your usual one"

_PLAIN = re.compile(r"\d*d[1-9]\d?(?:k[hl]?1?|d[hl]1?)?(?: ?[-+] ?\d+)*", re.ASCII | re.IGNORECASE)
_IN_ANY_DIALECT = re.compile(r"\d*d(?!66)\d+(?:k[hl]1)?(?: ?[-+] ?\d+)*", re.ASCII | re.IGNORECASE)


class SavedRoll(Struct, frozen=True, omit_defaults=True):
    name: Words
    dice: Words  # as it was typed
    # As it was read then, so that it keeps its dialect and the saved rolls inside it.
    # Release 1.0.0 did not store this.
    notation: Words | None = None
    comment: Words | None = None
    private: bool = False
    for_gm: bool = False
    shared_by: int = NOBODY  # who gave it to a server; releases up to 1.1.0 did not store this

    def request(self) -> RollRequest:
        """Earlier releases saved notation that followed a word as a comment. That is read anew."""
        try:
            request = self._as_saved()
        except Ambiguous:
            raise
        except Refusal as refusal:
            raise unreadable(self.name, refusal) from None
        audience = most_secret(request.audience, audience_of(self.private, self.for_gm))
        return replace(request, audience=audience)

    def _as_saved(self) -> RollRequest:
        if not self.notation:
            return parse_clean(self.dice)
        comment = self.comment or ""
        if comment and _follows_dice_directly(comment, self.dice):
            return parse_clean(f"{self.notation} {comment}")
        return RollRequest(parse_clean(self.notation).expressions, comment)


def _follows_dice_directly(comment: str, typed: str) -> bool:
    """Whether `comment` is the end of `typed`, and neither marked as a comment nor the name of a
    saved roll."""
    before = typed.removesuffix(comment).rstrip()
    if before == typed or before.endswith(("#", "//", "!", "\\", ";")):
        return False
    try:
        parse(before)
    except Refusal:
        return False
    return True


def audience_of(private: bool, for_gm: bool) -> Audience:
    return "gm" if for_gm else "me" if private else "all"


Rolls = tuple[SavedRoll, ...]
SAVED = Kind[Rolls]("saved-rolls", Rolls, limited=True)  # a person's, or a server's


async def rolls_of(asker: Tap | Typing, owner: int) -> Rolls:
    return (await asker.store.shelf.get(SAVED, owner) if owner else None) or ()


async def rolls_for(asker: Tap | Typing) -> Rolls:
    """Their own, and those of the server's that have other names."""
    own = await rolls_of(asker, asker.user_id)
    taken = {folded(each.name) for each in own}
    shared = await rolls_of(asker, asker.place.guild_id)
    return own + tuple(each for each in shared if folded(each.name) not in taken)


async def dialect_of(asker: Tap | Typing) -> DialectName | None:
    own = (await person_prefs(asker.store, asker.user_id)).dialect
    return own or (await server_prefs(asker.store, asker.place.guild_id)).dialect


async def read(asker: Tap | Typing, typed: str, dialect: DialectName | None = None) -> RollRequest:
    """Plain dice can be rolled even while the database is down."""
    try:
        dialect = dialect or await dialect_of(asker)
    except Unsaved:
        if not _IN_ANY_DIALECT.fullmatch(typed):
            raise
    if _PLAIN.fullmatch(typed):
        return parse(typed, dialect)
    saved = {str(each.name): each.request for each in await rolls_for(asker)}
    return parse(typed, dialect, saved)
