"""Saved rolls inside a roll. Each name is replaced by its notation, in its own dialect."""

from abc import abstractmethod
from difflib import get_close_matches
from typing import NoReturn

from engine.dice.dialects import Dialect
from engine.dice.notation import words
from engine.dice.notation.grammar import ADD, SPACED_DICE, Grammar, Saved
from engine.dice.notation.scanner import Misread, pattern, plain
from engine.dice.terms import MAX_LENGTH, Audience, Dice, Expression, RollRequest, most_secret
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import folded

MAX_EXPANDED = 2 * MAX_LENGTH  # with saved rolls in place of their names

_SEPARATOR = pattern(r"( *([;,]) *)[-(]*")
_TAKES_NO_BRACKETS = pattern(r" *(?:$|[-+;,#!]|// )| +[^*/%^<>=≥≤ ]")
_UP_TO_A_SIGN = pattern(r"[^-+*/;#()]*")


class WithSaved(Grammar):
    saved: Saved

    def __init__(
        self,
        typed: str,
        dialect: Dialect | None,
        saved: Saved | None = None,
        *,
        native: bool = False,
    ) -> None:
        super().__init__(typed, dialect, native=native)
        self.saved = saved or {}
        self.used: list[str] = []  # the names of saved rolls, each with its own comment
        self.audience: Audience = "all"
        self.expanded_to = 0  # the end of the last saved roll's notation, which holds no names

    def saved_here(self) -> tuple[str, int] | None:
        """The saved roll whose name starts here, and where that ends."""
        if not self.saved or self.place < self.expanded_to or self.sees(SPACED_DICE):
            return None
        name = self.saved_name_in(self.text[self.place :])
        return (name, self.place + len(name)) if name else None

    def saved_name_in(self, rest: str) -> str | None:
        """The longest name of a saved roll that `rest` starts with."""
        for name in sorted(self.saved, key=len, reverse=True):
            after = rest[len(name) :][:1]
            if (
                not (after.isalnum() or after == "(")
                and folded(rest[: len(name)]) == folded(plain(name))
                and any(map(str.isalpha, name))  # a roll named "5" is not the 5 of d20+5
            ):
                return name
        return None

    def saved_comes_next(self) -> bool:
        before = self.place
        separator = self.take(_SEPARATOR) if self.saved else None
        # `Attack, Damage` is two rolls, but `d20, attack` is a roll and its comment.
        comes = bool(separator and (separator[2] == ";" or self.used) and self.saved_here())
        self.place = separator.end(1) if separator and comes else before
        return comes

    def saved_roll(self, name: str) -> RollRequest:
        try:
            return self.saved[name]()
        except Misread as doubt:  # a question about this part would roll it without the rest
            raise unreadable(name, doubt) from None

    def use(self, name: str) -> RollRequest:
        # `Sword of Fier` is not Sword with a comment, if there is a Sword of Fire.
        longer = [other for other in self.saved if len(other) > len(name)]
        typed = self.sees(_UP_TO_A_SIGN)
        if typed and len(typed[0].strip()) > len(name):
            self.suggest([typed[0]], longer, 0.85)
        request = self.saved_roll(name)
        self.audience = most_secret(self.audience, request.audience)
        self.used.append(f"{name}: {request.comment}" if request.comment else name)
        return request

    def saved_whole(self) -> tuple[Expression, ...]:
        """The rolls of a saved name that starts here and can't be part of a sum, or else ()."""
        if not (found := self.saved_here()):
            return ()
        name, end = found
        first, *others = expressions = self.saved_roll(name).expressions
        if first.check and not others and first.times == 1 and self.reads_alike(first):
            self.use(name)
            self.put(end, first.once)
            return ()
        if _is_a_term(expressions):
            return ()
        self.use(name)
        self.place = end
        if self.sees(ADD) or self.sees(words.WORD):
            self.cannot_add(name)
        return expressions

    def before_operand(self) -> None:
        if not (found := self.saved_here()):
            return
        name, end = found
        expressions = self.use(name).expressions
        if not _is_a_term(expressions):
            self.cannot_add(name)
        saved = expressions[0]
        if not self.reads_alike(saved):
            self.put(end, f"({saved.dialect}: {saved.once})")
        elif (isinstance(saved.term, Dice) and saved.once[-1].isdigit()) or (
            self.place == self.start
            and _TAKES_NO_BRACKETS.match(self.text, end)
            and not self.dialect.compares
            and saved.once[0] != "-"
        ):
            self.put(end, saved.once)
        else:
            self.put(end, f"({saved.once})")

    @abstractmethod
    def reads_alike(self, saved: Expression) -> bool:
        """Whether its notation means the same here as where it was saved."""

    def put(self, end: int, notation: str) -> None:
        """Put notation in place of the text from here to `end`."""
        self.typed = self.typed[: self.place] + notation + self.typed[end:]
        self.text = plain(self.typed)
        self.expanded_to = self.place + len(notation)
        if self.expanded_to > MAX_EXPANDED:
            raise Refusal(
                "With its saved rolls written out, a roll can be at most {limit} characters.",
                limit=MAX_EXPANDED,
            )

    def cannot_add(self, name: str) -> NoReturn:
        self.fail(
            Phrase(
                "“{name}” has a target, a game of its own or several rolls, so it can't be part "
                "of another roll.",
                name=name,
            )
        )

    def no_operand(self) -> NoReturn:
        if self.saved and (typed := self.sees(_UP_TO_A_SIGN)):
            parts = typed[0].split()
            self.suggest([" ".join(parts[:n]) for n in (len(parts), 2, 1)], [*self.saved], 0.7)
        super().no_operand()

    def suggest(self, tries: list[str], names: list[str], likeness: float) -> None:
        known = {folded(name): name for name in names}
        for typed in map(folded, tries):
            begun = [name for name in known if len(typed) > 2 and name.startswith(typed)]
            if near := get_close_matches(typed, known, 1, likeness) or begun:
                self.fail(Phrase("Did you mean your saved roll “{name}”?", name=known[near[0]]))


def unreadable(name: str, why: Refusal) -> Refusal:
    return Refusal(
        "I can't read the saved roll “{name}”. Save it again with /saved add.\n{why}",
        name=name,
        why=why,
    )


def _is_a_term(expressions: tuple[Expression, ...]) -> bool:
    first, *others = expressions
    return not (others or first.target or first.times > 1 or first.check or first.label)
