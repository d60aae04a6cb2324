"""Reads a whole command: repeats, several rolls, named systems, saved rolls and the comment."""

import re
from dataclasses import replace
from typing import Self

from msgspec import structs

from engine.dice.dialects import DIALECTS, DREAMTABLE
from engine.dice.notation import words
from engine.dice.notation.grammar import (
    ADD,
    DIALECT,
    SPACE,
    SPACED_DICE,
    UNBRACKETED,
    Grammar,
    dialect_named,
    too_many_dice,
)
from engine.dice.notation.modifiers import APART, SPACED
from engine.dice.notation.saved import WithSaved
from engine.dice.notation.scanner import COMPARE, DIE, SPELLINGS, pattern
from engine.dice.systems import SYSTEMS
from engine.dice.terms import (
    MAX_DICE,
    MAX_ROLLS,
    Brackets,
    Dice,
    Explode,
    Expression,
    FunctionCall,
    Keep,
    Labelled,
    Negative,
    Operation,
    Rank,
    RollRequest,
    Score,
    SystemRoll,
    Target,
    Term,
    dice_in,
    most_secret,
    scores_in,
)
from engine.language import Phrase
from engine.refusal import Refusal

_SYSTEMS = [(pattern(rf"{system.name}(?![\w'’])"), system) for system in SYSTEMS]
_ANY_SYSTEM = "|".join(system.name for system in SYSTEMS)
SYSTEM = pattern(rf"(?:{_ANY_SYSTEM})(?![\w'’])")
_AT_LEAST = pattern(r" *(?:>=|≥) *(?P<number>-?\d+)")
_TARGET_IN_WORDS = re.compile(rf",? (?P<bracket>\()?{words.TARGET}(?(bracket)\))")
_A_WORD = re.compile(r" [^\W\d]")
_ARITHMETIC = pattern(r" *(?:\*(?!\*)|/(?!/)) *[\d(]")

_DICE_START = rf"[-+]?\d*{DIE}[\d%f]"
_FLAGS = rf"(?:(?:p|s|ul) )+(?=[\d(]|{_DICE_START}|{_ANY_SYSTEM})"
_LABEL = (
    rf"[(\[](?![^)\]]*(?:[+*/^{{]|(?<![a-z]){DIE} ?(?:[\d%]|[fc]\b|fate))|\w+:)"
    rf"([^()\[\]]*[^\x00-@\[-`{{-~][^()\[\]]*)[)\]]"
    rf"(?: +(?=[\w({{]|[-+]d)|(?=\d))"
)
_FLAG, _NAMED = pattern(_FLAGS), pattern(_LABEL)
_TIMES = pattern(r"(\d+) ?[x#] *(?=[^\x00-/:-@]|\(|[-+]d)")
_SETS = pattern(r"(\d+) +(?=(?!0\d)\d+[a-z]|[a-z{]|\d*[^\x00-\x7f])")
_SIGNED_SETS = pattern(r"(\d+) +(?=[-+]d)")
_SIGNED_DIE = pattern(r"([-+])d(\d+|%)(?![\w!])")
_LONE_SIGNED_DIE = pattern(r"[-+]d(?:20|%)(?= *(?:$|[#;]|! )| [^\W\d])")
_NEXT = pattern(
    rf" *[;,] *(?=[-+(]*(?:\d|d[\d%f]))| *; *(?=[-+(]*(?:{UNBRACKETED})"
    rf"|\(?{DIALECT.pattern}|{_FLAGS}|{_LABEL}|(?:{_ANY_SYSTEM}) *(?:$|[-+;#!>]))"
)
_TARGET = pattern(rf" *{COMPARE} *(-?\d+)")

# A lone ! might be meant to explode, and `// 2` to divide.
_COMMENT_SIGN = pattern(r"#|\\ |//(?! *\d)")
_EXCLAMATION = pattern(rf"! (?=.)|!(?!p\b|{SPACED})(?=[^\x00-@])")
_TIMES_OR_MULTIPLY = pattern(r"x ?\d")
_MAY_BE_NOTATION = pattern(
    rf"[\d!%)}}\]=≥≤^]|//|\[\[|\{{ *\d*d\d|[<>]=? *(-?\d|$)|d(\d|%|f\b|$)|\( *(\d|d\d|$)|\.\d"
    rf"|{SPACED}|{APART}|\*\* ?\d+$"
)
# Dice Maiden writes these after dice, for games that are not among the named systems.
_MAIDENS_GAMES = pattern(
    r"(?:c|gbs?|cp[rd]|wit|hs[nkh]|aliens?\d*|ww(?:c\d+)?|mnm|fudge|fitd0?|dh|wng\w*|mm)(?![\w'’])"
)


class Reader(WithSaved):
    given: str  # the text, before saved rolls are written out in it
    result: RollRequest
    words = ""  # the comment, unless a sign such as # says that it is one

    def read(self) -> Self:
        self.given = self.typed
        expressions = self.expressions()
        while self.place < len(self.text) and (self.take(_NEXT) or self.saved_comes_next()):
            expressions += self.expressions()
        rolls = thrown = 0
        for each in expressions:
            rolls += each.times
            for dice in dice_in(each.term):
                thrown += each.times * dice.count
        if rolls > MAX_ROLLS:
            raise Refusal("One command can make at most {limit} rolls.", limit=MAX_ROLLS)
        if thrown > MAX_DICE:
            raise Refusal(too_many_dice())
        comment = self.comment()
        if self.used:
            comment = " · ".join(filter(None, (*dict.fromkeys(self.used), comment)))
        self.result = RollRequest(tuple(expressions), comment, self.audience)
        return self

    def expressions(self) -> list[Expression]:
        """The next roll. A saved roll may hold several."""
        label, times = self.opening()
        self.start, self.clean = self.place, []
        self.strict_at, self.like_roll20, self.compared = None, False, False
        if self.saved and (whole := self.saved_whole()):
            return [
                replace(each, times=times * each.times, label=label or each.label) for each in whole
            ]
        check = self.check() if self.sees(SYSTEM) else None
        term, target = (_total_of(check), None) if check else self.roll()
        if self.like_roll20 and self.strict_at is not None and not self.chosen:
            problem = Phrase("Roll20 would read this in another way.")
            self.unsettled(problem, self.strict_at, (DREAMTABLE, DIALECTS["roll20"]))
        once = "".join(self.clean)
        return [Expression(term, target, times, label, check, once, self.dialect.name)]

    def opening(self) -> tuple[str, int]:
        """Read what may stand before the dice. Returns the label and the number of repeats."""
        self.take(SPACE)
        if named := self.take(DIALECT):
            self.dialect, self.chosen, self.native = dialect_named(named[1]), True, False
        if (flags := self.take(_FLAG)) and "p" in flags[0].split():
            self.audience = most_secret(self.audience, "me")
        label = ""
        if found := self.take(_NAMED):
            label = self.typed[found.start(1) : found.end(1)].strip().replace("`", "'")
        return label, self.times()

    def times(self) -> int:
        start = self.place
        if self.saved_here():
            return 1
        found = self.take(_TIMES)
        if not found and self.dialect.signed_advantage:
            found = self.take(_SIGNED_SETS)
        if not found and (sets := self.sees(_SETS)):
            is_a_term = self.sees(SPACED_DICE) or ADD.match(self.text, sets.end(1))
            found = None if is_a_term else self.take(_SETS)
        if found and not int(found[1]):
            self.fail(Phrase("Roll it at least once."), start)
        return int(found[1]) if found else 1

    def roll(self) -> tuple[Term, Target | None]:
        if self.text.startswith(("+", "-"), self.place):
            self.signed_advantage()
        term = self.term()
        if not dice_in(term) and not self.is_a_sum(term) and not self.lets_pass():
            self.fail(Phrase("There are no dice here. For one 20-sided die, type d20."), self.start)
        target = None
        if self.compared:
            term, target = self.compared_dice(term)
        if not target and (found := self.take(_TARGET)):
            target = Target(self.comparison(found[1]), int(found[2]))
            self.show_comparison(SPELLINGS.get(found[1], found[1]) + found[2])
            term = self.worded(term)
        if not target and (target := self.target_in_words(term)):
            term = self.worded(term)
        return self.whole(term), target

    def target_in_words(self, term: Term) -> Target | None:
        """A target for the total. One that could mean something else is left to be asked about."""
        if not (dice_in(term) and (found := self.sees(_TARGET_IN_WORDS))):
            return None
        if found["difficulty"] or found["named_after"]:
            word = "dc"
        elif self.has_a_word_after(found):  # `d20 vs 3 goblins`
            return None
        elif found["under"]:
            word = "under"
        elif _may_aim_low(term):
            return None
        else:
            word = "vs"
        self.place, number = found.end(), int(found["number"])
        self.clean.append(f" {word} {number}")
        return Target("<=" if word == "under" else ">=", number)

    def has_a_word_after(self, found: re.Match[str]) -> bool:
        text, end = self.text, found.end()
        return bool(_A_WORD.match(text, end)) and not words.WORD.match(text, end)

    def is_a_sum(self, term: Term) -> bool:
        """Whether a roll without dice is arithmetic, and not a slip such as the 5 of `d6*1,5`."""
        alone = not self.text[: self.start].strip() and self.text[self.place :][:1] != ","
        return alone and isinstance(term, Operation | FunctionCall)

    def signed_advantage(self) -> None:
        if not self.chosen and self.sees(_LONE_SIGNED_DIE):
            problem = Phrase("This is a sign to most tools, but Dice Maiden rolls it twice.")
            self.unsettled(problem, self.place, (DREAMTABLE, DIALECTS["maiden"]))
        if self.dialect.signed_advantage and (found := self.sees(_SIGNED_DIE)):
            better = found[1] == "+"
            if found[2] == "%":  # percentile rolls aim low
                self.put(found.end(), f"(2d10k{'l' if better else 'h'}1*10+1d10-10)")
            else:
                self.put(found.end(), f"2d{found[2]}k{'h' if better else 'l'}1")

    def compared_dice(self, term: Term) -> tuple[Term, Target | None]:
        if len({bool(score and score.success) for score in scores_in(term)}) > 1:
            self.fail(
                Phrase(
                    "This adds up some dice and counts successes on others. To compare the "
                    "total, use brackets: (1d8+1d6)>=5."
                ),
                self.start,
            )
        dice, *others = dice_in(term)
        score = dice.score
        if others or not score or score != Score(score.success) or not _one_counts(dice):
            return term, None
        if (alone := _unscored(term, dice)) is not None:
            # `d100<=35` asks what the die shows and whether it passes. Only Roll20 counts it.
            return (term, None) if self.dialect.inclusive else (alone, score.success)
        if _is_bare(dice, term):
            self.fail(
                Phrase(
                    "I can't tell what is compared here. Put the dice first and the target last, "
                    "as in d20+5>=15."
                ),
                self.start,
            )
        return term, None

    def check(self) -> SystemRoll:
        found, system = next(
            (found, system)
            for name, system in _SYSTEMS
            if system.dialect in (None, self.dialect.name) and (found := self.take(name))
        )
        self.clean.append(found[0])
        number = int(found[1]) if found.groups() else 0
        if number > MAX_DICE:
            self.fail(too_many_dice(), self.start)
        try:
            base = Grammar(system.dice.format(*found.groups()), DREAMTABLE).term()
        except Refusal:
            self.fail(Phrase("Roll at least one die, with at least one side."), self.start)
        beside = Grammar(system.beside, DREAMTABLE).term() if system.beside else None
        if not any(dice.count for dice in dice_in(base)):
            self.fail(Phrase("Roll at least one die, with at least one side."), self.start)
        check = SystemRoll(system, number, system.difficulty, base, 0, beside)
        check = self.with_advantage(self.with_bonus(check))
        check = self.with_advantage(self.with_difficulty(self.with_bonus(check)))
        if word := self.sees(words.WORD) or self.sees(_ARITHMETIC):
            self.fail(
                Phrase("A named system takes no modifiers."), word.start() + (word[0][0] == " ")
            )
        return check

    def with_bonus(self, check: SystemRoll) -> SystemRoll:
        if not check.system.adds and self.sees(ADD):
            self.fail(
                Phrase("This system adds nothing to its dice. Change the number in its name.")
            )
        bonus, self.counts = check.bonus, False
        while sign := self.sign():
            bonus = Operation(bonus, sign, self.product())
        self.counts = True
        return structs.replace(check, bonus=bonus)

    def with_advantage(self, check: SystemRoll) -> SystemRoll:
        word, kind = self.sees(words.WORD), check.system.advantage
        if not (kind and word and (word["advantage"] or word["disadvantage"])) or check.advantage:
            return check
        if kind == "twice":
            return structs.replace(check, base=self.worded(check.base))
        self.place = word.end()
        self.clean.append(word[0].lstrip(","))
        bonus = Operation(check.bonus, "+" if word["advantage"] else "-", Dice(1, range(1, 7)))
        return structs.replace(check, bonus=bonus, advantage=1 if word["advantage"] else -1)

    def with_difficulty(self, check: SystemRoll) -> SystemRoll:
        in_words = self.sees(_TARGET_IN_WORDS)
        found = in_words or self.sees(_AT_LEAST)
        if not found or (in_words and not in_words["difficulty"] and self.has_a_word_after(found)):
            return check
        if not check.system.takes_difficulty or (in_words and in_words["under"]):
            problem = Phrase("This system names its own outcomes, and takes no such target.")
            self.fail(problem, _past_space(found))
        self.place, difficulty = found.end(), int(found["number"])
        self.clean.append(f">={difficulty}")
        return structs.replace(check, difficulty=difficulty)

    def reads_alike(self, saved: Expression) -> bool:
        try:
            dialect = self.dialect if self.chosen else None
            (again,) = Reader(saved.once, dialect, native=self.native).read().result.expressions
        except Refusal:
            return False
        return again == saved

    def comment(self) -> str:
        rest = self.text[self.place :]
        if not rest:
            return ""
        said = rest.lstrip(" ,;:")
        self.place += len(rest) - len(said)
        maidens = self.dialect.name == "maiden"
        if self.take(_COMMENT_SIGN) or ((maidens or said != rest) and self.take(_EXCLAMATION)):
            return self.typed[self.place :].strip()
        if _TIMES_OR_MULTIPLY.match(said):
            self.fail(
                Phrase("To multiply, type * as in 1d6*10. To repeat a roll, start with it: 6x4d6.")
            )
        if words.UNCLEAR.match(said):
            self.fail(
                Phrase(
                    "I can't tell what these words do to the dice. /help dice has the notation. "
                    "For a comment, type # before them."
                )
            )
        if said and (
            said == rest or _MAY_BE_NOTATION.match(said) or (maidens and _MAIDENS_GAMES.match(said))
        ):
            self.fail(
                Phrase(
                    "I can't tell if this is part of the roll. Join it on with + or -, "
                    "or type # before it to make it a comment."
                )
            )
        self.words = self.typed[self.place :]
        return self.words


def _total_of(check: SystemRoll) -> Term:
    def onto_base(bonus: Term) -> Term:
        if isinstance(bonus, Operation):
            return Operation(onto_base(bonus.left), bonus.sign, bonus.right)
        return check.base

    term = onto_base(check.bonus)
    capped = check.system.most is not None and term is not check.base
    return FunctionCall("min", (term, check.system.most or 0)) if capped else term


def _past_space(found: re.Match[str]) -> int:
    return found.end() - len(found[0].lstrip(", "))


def _may_aim_low(term: Term) -> bool:
    """Many games roll a d100 or 3d6 under a number, or count the dice of a pool that reach it."""
    pools = dice_in(term)
    if any(dice.sides == 20 or dice.score for dice in pools):
        return False
    return any(dice.sides == 100 for dice in pools) or sum(dice.count for dice in pools) > 2


def _one_counts(dice: Dice) -> bool:
    kept = dice.count
    for step in dice.steps:
        if isinstance(step, Explode):
            return False
        if isinstance(step, Keep) and isinstance(rank := step.pick[0], Rank):
            kept = kept - rank.number if step.drop else rank.number
    return kept == 1


def _unscored(term: Term, dice: Dice) -> Term | None:
    """The term without its count, if it is only these dice."""
    if isinstance(term, Labelled) and (inner := _unscored(term.inner, dice)) is not None:
        return Labelled(inner, term.label)
    return structs.replace(dice, score=None) if term is dice else None


def _is_bare(dice: Dice, term: Term) -> bool:
    """Whether no brackets set these dice apart from the arithmetic around them."""
    match term:
        case Operation(left, _, right):
            return _is_bare(dice, left) or _is_bare(dice, right)
        case Negative(inner) | Labelled(inner):
            return _is_bare(dice, inner)
        case Brackets(inner):
            return inner is not dice and _is_bare(dice, inner)
    return term is dice
