"""What becomes of a form between its opening and its sending.

An open form's id ends in a stamp, made of short hashes. The first hash differs with what the form
shows, because phones keep a form's old text under its id. Each of the others is the mark of one
box: a hash of what that box began with. So even after a restart, an edit can tell what the person
changed from what play has changed since.
"""

import base64
import hashlib
import secrets
from typing import NamedTuple

from cachetools import LRUCache
from msgspec.structs import replace

from cogs.kit.text import clip
from cogs.kit.ui.merging import merged
from cogs.kit.ui.payloads import Json, Typed, modal_of
from cogs.kit.ui.routes import LONGEST_ID, STAMP, split_stamp
from cogs.kit.ui.screen import Choice, Form, Text
from engine.refusal import Refusal

MARK = 5  # Characters in each hash, at six bits a character.
KEPT = 500

Value = str | list[str]


class Clash(Refusal):
    """A box was changed both in its form and in play."""


class _RefusedForm(NamedTuple):
    typed: Typed
    marks: set[str]  # The marks of the values that it was typed over.


class Forms:
    """What is remembered of open forms. Without it, an edit is refused rather than overwrite."""

    def __init__(self) -> None:
        # What each form began with. The key is a person and the stamped id.
        self._began: LRUCache[tuple[int, str], Typed] = LRUCache(KEPT)
        self._refused: LRUCache[tuple[int, str], _RefusedForm] = LRUCache(KEPT)
        # This goes into each stamp, so that a phone drops its draft once a form has been sent.
        self._last_sent: LRUCache[int, int] = LRUCache(5000)
        self._run = secrets.randbits(32)

    def opening(self, user: int, form: Form, *, editing: bool) -> Json:
        """The form as Discord takes it, with what was typed before a refusal."""
        began = _values(form)
        typed, marks = self._refused.get((user, form.id), ({}, set()))
        kept = {}
        for key, value in began.items():
            if key in typed:
                was_left_alone = editing and _mark(key, typed[key]) in marks
                has_newer_value = value and _mark(key, value) not in marks
                if not was_left_alone and not has_newer_value:
                    kept[key] = typed[key]
        stamp = _digest(began | kept, self._last_sent.get(user, self._run))
        stamp += "".join(_mark(key, value) for key, value in began.items())
        stamped = f"{form.id}{STAMP}{stamp}"[:LONGEST_ID]
        self._began[user, stamped] = began
        return modal_of(replace(form, id=stamped), kept)

    def changes(self, user: int, custom_id: str, typed: Typed, form: Form) -> dict[str, Value]:
        """What `form` holds now, with the changes that were typed into an earlier opening of it."""
        marks, began = _marks(custom_id), self._began.get((user, custom_id), {})
        boxes, values = _boxes(form), _values(form)
        for key, mine in typed.items():
            theirs = values.get(key, "")
            if _mark(key, mine) in marks or _tidy(mine) == _tidy(theirs):
                continue
            if (box := boxes.get(key)) is None:
                raise Clash(
                    "Play has moved on since you opened this form, and a box that you changed is "
                    "no longer in it. Nothing was saved. Please open it again."
                )
            if _mark(key, theirs) in marks or not (marks or theirs):
                values[key] = mine
            elif (both := _merged_lines(box, began.get(key), mine)) is not None:
                values[key] = both
            else:
                raise _clash(box, known=bool(marks))
        return values

    def accepted(self, user: int, custom_id: str, interaction_id: int) -> None:
        self._refused.pop((user, split_stamp(custom_id)[0]), None)
        self._last_sent[user] = interaction_id

    def refused(self, user: int, custom_id: str, typed: Typed) -> None:
        self._refused[user, split_stamp(custom_id)[0]] = _RefusedForm(typed, _marks(custom_id))

    def forget(self, user: int) -> None:
        self._last_sent.pop(user, None)
        for forms in (self._began, self._refused):
            for key in [key for key in forms if key[0] == user]:
                del forms[key]


def has_room_for_marks(form: Form) -> bool:
    return len(form.id) + len(STAMP) + MARK * (1 + len(_boxes(form))) <= LONGEST_ID


def _boxes(form: Form) -> dict[str, Text | Choice]:
    return {box.key: box for box in form.fields if isinstance(box, Text | Choice)}


def _values(form: Form) -> dict[str, Value]:
    # A box may have been filled with `Words`, which can't be stored where plain text is expected.
    return {
        key: str(box.value) if isinstance(box, Text) else [o.value for o in box.options if o.chosen]
        for key, box in _boxes(form).items()
    }


def _merged_lines(box: Text | Choice, before: Value | None, mine: Value) -> str | None:
    if isinstance(box, Text) and box.long and isinstance(before, str):
        return merged(_tidy(before), _tidy(box.value), _tidy(mine))
    return None


def _clash(box: Text | Choice, *, known: bool) -> Clash:
    if not known:  # With no stamp, there is no telling who changed what.
        return Clash("That form is out of date, so nothing was saved. Please open it again.")
    if isinstance(box, Text) and box.value:
        return Clash(
            "“{box}” changed while you had this form open, so nothing was saved. It now says "
            "“{value}”. Open the form again to change it from there.",
            box=box.label,
            value=clip(" / ".join(box.value.splitlines()), 200),
        )
    return Clash(
        "“{box}” changed while you had this form open, so nothing was saved. "
        "Open the form again to change it from there.",
        box=box.label,
    )


def _tidy(value: Value) -> str:
    """The value without the differences of spacing and order that Discord's apps bring in."""
    return "\n".join(value.strip().splitlines() if isinstance(value, str) else sorted(value))


def _mark(key: str, value: Value) -> str:
    return _digest(str(key), _tidy(value))


def _marks(custom_id: str) -> set[str]:
    stamp = split_stamp(custom_id)[1]
    return {stamp[start : start + MARK] for start in range(MARK, len(stamp), MARK)}


def _digest(*parts: object) -> str:
    digest = hashlib.blake2b(ascii(parts).encode(), digest_size=6).digest()
    return base64.urlsafe_b64encode(digest).decode()[:MARK]
