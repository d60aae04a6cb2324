"""Steps through what somebody typed, and stops with a refusal or a question at one place."""

import re
from typing import NoReturn

from engine.dice.dialects import DREAMTABLE, Dialect
from engine.dice.notation.words import LETTERS, any_of
from engine.language import Phrase
from engine.refusal import Refusal

# One character for one, so that a place in the plain text is the same place in what was typed.
_PLAIN = {
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **{code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
    **{ord(letter.upper()): letter for letter in LETTERS if len(letter.upper()) == 1},
    **dict.fromkeys(map(ord, "−‐‑‒–—﹣➖"), "-"),
    **dict.fromkeys(map(ord, "×✕✖∗·"), "*"),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufe0f\ufeff"), " "),
    ord("➕"): "+",
    ord("÷"): "/",
}


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII)


def plain(typed: str) -> str:
    return typed.lower() if typed.isascii() else typed.translate(_PLAIN)


DIE = any_of("die")
COMPARE = r"(>=|<=|≥|≤|==|>|<|=)"
SPELLINGS = {"≥": ">=", "≤": "<=", "==": "="}


class Misread(Refusal):
    """Notation with a fault at one place."""

    def __init__(self, text: str, place: int, problem: Phrase) -> None:
        marked = f"{text[:place]}➜{text[place:]}"
        super().__init__(
            Phrase("{problem}\nLook at the arrow: {marked}", problem=problem, marked=marked)
        )
        self.text, self.place, self.problem = text, place, problem


class Unsettled(Misread):
    """A form that the dialect has no meaning for, though some tools do."""

    def __init__(
        self, text: str, place: int, problem: Phrase, among: tuple[Dialect, ...], ask: bool
    ) -> None:
        super().__init__(text, place, problem)
        self.among = among
        self.ask = ask  # ask the person even if only one of these tools can read it


class Foreign(Misread):
    """A form that the tool being tried does not have."""


class Scanner:
    def __init__(self, typed: str, dialect: Dialect | None, *, native: bool = False) -> None:
        self.typed = typed
        self.text = plain(typed)
        self.place = 0
        self.dialect = dialect or DREAMTABLE
        self.chosen = dialect is not None
        self.native = native  # forms that are only another tool's are refused
        self.counts = True  # a comparison straight after dice counts them
        self.needs_dialect = False  # it can only be read back with its dialect named
        self.clean: list[str] = []  # the expression so far, as it will be shown
        self.strict_at: int | None = None  # the first form that Roll20 would read otherwise
        self.like_roll20 = False  # there is a form that comes from Roll20

    def lets_pass(self) -> bool:
        """Whether to allow a form that does nothing, such as `0d6`. Some dialects do, but not
        while we are only guessing that the roll is in one of them."""
        self.needs_dialect = self.dialect.lenient and not self.native
        return self.needs_dialect

    def sees(self, expected: re.Pattern[str]) -> re.Match[str] | None:
        return expected.match(self.text, self.place)

    def take(self, expected: re.Pattern[str]) -> re.Match[str] | None:
        if found := expected.match(self.text, self.place):
            self.place = found.end()
        return found

    def comparison(self, typed: str) -> str:
        if typed not in (">", "<"):
            return SPELLINGS.get(typed, typed)
        self.note_strict()
        return f"{typed}=" if self.dialect.inclusive else typed

    def note_strict(self) -> None:
        if self.strict_at is None and self.dialect is DREAMTABLE:
            self.strict_at = self.place

    def fail(self, problem: Phrase, place: int | None = None) -> NoReturn:
        raise Misread(self.typed, self.place if place is None else place, problem)

    def unsettled(
        self, problem: Phrase, place: int, among: tuple[Dialect, ...], *, ask: bool = False
    ) -> NoReturn:
        raise Unsettled(self.typed, place, problem, among, ask)
