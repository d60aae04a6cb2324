"""Reads the modifiers of a pool, puts them in the dialect's order, and checks that they fit."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from engine.dice.dialects import DREAMTABLE, TOOLS
from engine.dice.notation.forms import ALREADY, FORMS, KEEP_COMPARED, Action, Found
from engine.dice.notation.scanner import COMPARE, SPELLINGS, Foreign, Scanner, pattern
from engine.dice.notation.words import ADVANTAGE, keeping_problem
from engine.dice.terms import (
    MAX_DICE,
    Clamp,
    Dice,
    Explode,
    Highlight,
    Implode,
    Keep,
    Pick,
    Rank,
    Reroll,
    Score,
    Step,
    Target,
    Term,
    by_rank,
    matches,
)
from engine.language import Phrase

MOST_RANKED_EXPLOSIONS = 20  # each round of `eh3` sorts the pool

_KEYS = sorted(FORMS, key=len, reverse=True)
_KEY = pattern("|".join(re.escape(key) + FORMS[key].then for key in _KEYS) + "|k")
_LETTERS = "|".join(key for key in _KEYS if key.isalpha() and key not in ("s", "sa", "sd", "x"))
# A modifier may follow a space only if it can't be a word: `4d6 dl1`, but not `4d6 keep calm`.
SPACED = rf"(?:{_LETTERS})[hl]?[<>=≥≤]*\d|x[<>=]+\d|(?:kh|kl|dh|dl|ie)\b"
APART = rf"(?:{_LETTERS}) [<>=≥≤]* ?\d+ *(?:$|[-+*/;#])"  # `4d6 k 3`
_LONE_LETTER = rf"[eib](?=$| *[-+*/;!#]| (?:{SPACED}))"
_GAP = pattern(rf" (?={SPACED}|({_LONE_LETTER}))| ?- ?(?=[hl]\d*(?:$|[^\w'’]))")
_COMPARISON = pattern(rf" *{COMPARE} *(?=-?\d|\(|\[\[)")
_DICE_LOST_SIGN = pattern(r"d(4|6|8|10|12|20|100)\b")
_LETTER = pattern(r"[a-z]")
_DIGITS = pattern(r"\d+")
_NUMBER_ALONE = pattern(r"\d+(?![\d<>=≥≤])")
_SIGNED = pattern(r"-?\d+(?!\.\d)")
_NOT_AN_EXPLOSION = {"avrae": pattern("!="), "maiden": pattern(rf"!(?!p\b|{SPACED}) *[^\x00-@]")}
MAY_FOLLOW = pattern(r" *[a-z!<>=≥≤\[]| ?- ?[hl]")
LABEL = pattern(r" *\[(?!\[)([^\[\]]*)\](?![('’])")

_STAGES: dict[object, int] = {Reroll: 1, Implode: 2, Explode: 2, Clamp: 3, Keep: 4}
_KEEPING = ("k", "kh", "kl", "km", "d", "dh", "dl", "p")
_JOINING = ("k", "kh", "kl", "dh", "dl", "ro", "rr")
_IN_FULL = {"k": "kh", "d": "dl", "kh": "kh", "kl": "kl", "dh": "dh", "dl": "dl"}
_DISAGREE = Phrase("Dice tools read this in different ways.")


class Modifiers:
    def __init__(self, scanner: Scanner, operand: Callable[[], Term]) -> None:
        self.scanner = scanner
        self.found = Found(scanner, operand)
        self.labels: list[str] = []
        self.borrowed = False  # some step is in another tool's spelling
        self.spaced = False  # some modifier is shown after a space
        self.count = 0

    def read(self, *, keeping_only: bool = False) -> None:
        scanner = self.scanner
        while scanner.sees(MAY_FOLLOW):
            if label := scanner.take(LABEL):
                self.labels.append(label_text(scanner, label))
            elif (not keeping_only and self.comparison()) or self.modifier(keeping_only):
                self.count += 1
            else:
                return

    def comparison(self) -> bool:
        scanner, found = self.scanner, self.found
        found.at = scanner.place
        if (
            scanner.dialect.compares
            or not scanner.counts
            or not (sign := scanner.take(_COMPARISON))
        ):
            return False
        comparison, start = scanner.comparison(sign[1]), scanner.place
        number = int(signed[0]) if (signed := scanner.take(_SIGNED)) else self.operand()
        if not isinstance(number, int):
            scanner.fail(Phrase("Dice can only be compared with a whole number."), start)
        found.score("success", Target(comparison, number))
        found.by_comparison = True
        # After another tool's modifier, the space may be all that sets the comparison apart.
        apart = sign[0][0] == " " and (self.borrowed or scanner.dialect is not DREAMTABLE)
        gap = " " if apart and self.count else ""
        scanner.clean.append(f"{gap}{SPELLINGS.get(sign[1], sign[1])}{number}")
        return True

    def operand(self) -> Term:
        shown = len(self.scanner.clean)
        term = self.found.operand()
        del self.scanner.clean[shown:]
        return term

    def modifier(self, keeping_only: bool) -> bool:
        scanner, found = self.scanner, self.found
        before, shown = scanner.place, len(scanner.clean)
        gap = scanner.take(_GAP)
        found.at = scanner.place
        if gap and "-" in gap[0]:
            key = "-" + scanner.text[scanner.place]
            scanner.place += 1
        else:
            other = _NOT_AN_EXPLOSION.get(scanner.dialect.name)
            named = None if other and scanner.sees(other) else scanner.take(_KEY)
            key = named[0] if named and named[0][0] != "-" else ""
        if not key or (keeping_only and key not in _KEEPING):
            scanner.place = before
            return False
        if gap and scanner.dialect.name != "maiden":
            # `d20 p2` is more likely about player 2.
            may_be_a_word = bool(gap[1]) or (not self.count and key in ("p", "b", "i", "ms"))
            self.check_spaced(may_be_a_word)
            gap = None if may_be_a_word else gap  # written with no space, it reads back alike
        steps, argument = len(found.steps), scanner.place
        self.action(key)(found)
        if key in ("r", "rr") and scanner.dialect.name == "foundry":
            self.check_uncapped(argument)
        self.borrowed |= "dreamtable" not in FORMS[key].meanings and len(found.steps) > steps
        del scanner.clean[shown:]
        scanner.clean.append(self.spelled(key, scanner.text[argument : scanner.place], gap))
        return True

    def check_spaced(self, may_be_a_word: bool) -> None:
        scanner, at = self.scanner, self.found.at
        if _DICE_LOST_SIGN.match(scanner.text, at):
            scanner.fail(
                Phrase("To add this die, put + before it. To drop dice, type dl, as in 8d6dl4."), at
            )
        if may_be_a_word and not scanner.native:
            problem = Phrase("This may be a modifier. For a comment, type # before it.")
            scanner.unsettled(problem, at, TOOLS, ask=True)

    def check_uncapped(self, argument: int) -> None:
        """Foundry's `r2<3` rerolls two dice at most, and does not count successes."""
        if _DIGITS.match(self.scanner.text, argument) and not _NUMBER_ALONE.match(
            self.scanner.text, argument
        ):
            self.scanner.fail(Phrase("I can't limit rerolls. To count successes, type cs here."))

    def action(self, key: str) -> Action:
        scanner, at, form = self.scanner, self.found.at, FORMS[key]
        name = scanner.dialect.name
        if key == "k" and scanner.text[scanner.place : scanner.place + 1] in ("<", ">", "="):
            # `2d20k>15` has always been the highest die against a target.
            form = KEEP_COMPARED if name in KEEP_COMPARED.meanings else form
        self.found.roll20s = "roll20" in form.meanings
        if action := form.meanings.get(name):
            scanner.needs_dialect |= key in ("e", "r", "cs", "cf")
            return action
        if scanner.native:
            raise Foreign(scanner.typed, at, _DISAGREE)
        if key == "x" and scanner.sees(_NUMBER_ALONE):
            problem = Phrase(
                "To multiply, type * as in 1d6*10. To repeat a roll, start with it: 6x4d6."
            )
            scanner.unsettled(problem, at, TOOLS, ask=True)
        return form.shared or scanner.unsettled(_DISAGREE, at, TOOLS)

    def spelled(self, key: str, argument: str, gap: re.Match[str] | None) -> str:
        if key[0] == "-":
            key = "d" + key[1]
        picks_faces = key == "k" and argument and self.scanner.dialect.name == "avrae"
        if key in _IN_FULL and not picks_faces and argument[:1] not in ("<", ">", "="):
            key, argument = _IN_FULL[key], argument or "1"
        if key in ("ro", "rr"):
            argument = argument or "1"
        if key == "sa" and not self.scanner.sees(_LETTER):
            key = "s"
        # `8d6 d1` becomes `8d6dl1`, but `8d6s d1` must not become `8d6sdl1`.
        joins = key in _JOINING and self.scanner.clean[-1][-1].isdigit() and not self.spaced
        self.spaced |= bool(gap) and not joins
        return (" " if gap and not joins else "") + key + argument.replace("`", "'")

    def ordered(self) -> tuple[list[tuple[int, Step]], Reroll | None]:
        """The steps in the order that they apply, and any reroll of each die as it lands."""
        scanner, steps = self.scanner, self.found.steps
        if len(steps) < 2:
            return steps, None
        if scanner.dialect.order == "keep last":
            return sorted(steps, key=lambda each: isinstance(each[1], Keep)), None
        if scanner.dialect.order == "written":
            return _chained(steps) if scanner.dialect.chains else steps, None
        staged = sorted(steps, key=lambda each: _STAGES[type(each[1])])
        kinds = [type(step) for _, step in steps]
        if scanner.dialect is DREAMTABLE:
            for place, kind in enumerate(kinds):
                if kind is not Clamp and kind in kinds[:place]:
                    scanner.unsettled(ALREADY, steps[place][0], TOOLS)
            if self.borrowed and (staged != steps or {Reroll, Explode} <= set(kinds)):
                problem = Phrase("Dice tools apply these modifiers in different orders.")
                scanner.unsettled(problem, steps[1][0], TOOLS)
        rerolls = _chained([each for each in staged if isinstance(each[1], Reroll)])
        if len(rerolls) > 1:
            scanner.fail(ALREADY, rerolls[1][0])
        staged = rerolls + [each for each in staged if not isinstance(each[1], Reroll)]
        first = staged[0][1]
        return staged, first if isinstance(first, Reroll) and Explode in kinds else None

    def of_dice(self, dice: Dice, *, counted: bool = True) -> Dice:
        """The dice with these modifiers. For dice such as `(1d4)d(1d6)` the faces are not known
        yet, and `counted` is False because their number isn't either."""
        found = self.found
        placed, landing = self.ordered()
        faces = dice.faces
        # Compounding, penetrating and clamping make values that are no face.
        on_faces = bool(faces) and not any(
            isinstance(step, Clamp)
            or (isinstance(step, Explode) and step.how in ("compound", "penetrate"))
            for _, step in placed
        )
        steps: list[Step] = []
        if extra := abs(found.advantage):
            steps.append(Keep((Rank("l" if found.advantage > 0 else "h", extra),), drop=True))
        for at, step in placed:
            if not isinstance(step, Clamp) and [*map(type, step.pick)] != [Rank]:
                pick = step.pick or ((Target("=", faces[-1]),) if faces else ())
                step = replace(step, pick=_simplest(pick, faces if on_faces else ()))
            if problem := self.problem(step, dice, counted, landing, on_faces):
                self.scanner.fail(problem, at)
            steps.append(step)
        if landing:
            reroll = steps.pop(bool(extra))
            assert isinstance(reroll, Reroll)
            landing = reroll
        score = self.score(whole=True)
        if score and on_faces:
            self.check_score(score, faces)
        marks = tuple([Highlight(mark.kind, _inclusive(mark.target)) for mark in found.marks])
        count = dice.count + extra
        return Dice(count, faces, dice.shape, tuple(steps), landing, score, marks, found.sort)

    def problem(
        self, step: Step, dice: Dice, counted: bool, landing: Reroll | None, on_faces: bool
    ) -> Phrase | None:
        faces, lets_pass = dice.faces, self.scanner.lets_pass
        match step:
            case Keep((Rank(_, number),), drop) if counted:
                problem = keeping_problem(dice.count, number, drop)
                return problem if problem and not lets_pass() else None
            case Implode() if self.found.scores:
                return Phrase("Imploding changes no count of successes. Try f1 for failures.")
            case Reroll(pick, once):
                if not once and (by_rank(pick) or (faces and _all(pick, faces))):
                    return Phrase(
                        "That would reroll for ever, past the limit of {limit} dice.",
                        limit=MAX_DICE,
                    )
                if on_faces and not _any(pick, faces) and not lets_pass():
                    return Phrase("These dice have no such face to reroll.")
            case Explode(pick) if faces:
                never = landing.pick if landing and not landing.once else ()
                ranked = sum(each.number for each in pick if isinstance(each, Rank))
                if step.endless and (_all(pick + never, faces) or ranked > MOST_RANKED_EXPLOSIONS):
                    return Phrase(
                        "That would explode for ever, past the limit of {limit} dice.",
                        limit=MAX_DICE,
                    )
                if (on_faces or step.how != "again") and not _any(pick, faces) and not lets_pass():
                    return Phrase("These dice have no such face to explode on.")
        return None

    def score(self, *, whole: bool) -> Score | None:
        found, scanner = self.found, self.scanner
        if not found.scores:
            return None
        targets = {
            kind: _inclusive(target) if whole else target
            for kind, (_, target) in found.scores.items()
        }
        if "failure" in targets:
            at = found.scores["failure"][0]
            if scanner.text[at] == "f" and "success" not in targets:
                scanner.fail(Phrase("Failures need a target as well, as in 10d6>=5f1."), at)
            scanner.like_roll20 |= found.by_comparison
            if found.bare_failure and not found.by_comparison and targets["failure"].number > 1:
                targets["failure"] = Target("<=", targets["failure"].number)
        return Score(of_failures=found.of_failures, **targets)

    def check_score(self, score: Score, faces: Sequence[int]) -> None:
        scanner, found = self.scanner, self.found
        if not score.success:
            return
        at = found.scores["success"][0]
        every = _all((score.success,), faces)
        if every or not _any((score.success,), faces):
            scanner.fail(
                Phrase(
                    "This compares each die, and every face passes. To compare the total, "
                    "use brackets, as in (3d6)>=10."
                )
                if every
                else Phrase(
                    "This compares each die, and no face passes. To compare the total, "
                    "use brackets, as in (3d6)>=10."
                ),
                at,
            )
        if score.failure and _any((score.failure,), [*filter(score.success.met_by, faces)]):
            scanner.fail(
                Phrase("A face can't be both a success and a failure."), found.scores["failure"][0]
            )

    def of_group(self) -> tuple[tuple[Keep, ...], Score | None]:
        found = self.found
        steps = [(at, step) for at, step in self.ordered()[0]]
        wrong = [at for at, step in steps if not isinstance(step, Keep)]
        if wrong or found.marks or found.advantage or found.sort:
            self.scanner.fail(
                Phrase("A group can only be kept, dropped or counted. Put this after its dice."),
                wrong[0] if wrong else found.at,
            )
        return tuple(step for _, step in steps if isinstance(step, Keep)), self.score(whole=False)


def label_text(scanner: Scanner, found: re.Match[str]) -> str:
    # A backtick would end the code span that the notation is shown in.
    label = scanner.typed[found.start(1) : found.end(1)].strip().replace("`", "'")
    if ADVANTAGE.fullmatch(found[1].strip()) and "".join(scanner.clean).startswith("1d20"):
        problem = Phrase("A label changes nothing. For advantage, leave out the square brackets.")
        scanner.fail(problem, found.start(1))
    scanner.clean.append(f"[{label}]")
    return label


def _chained(steps: list[tuple[int, Step]]) -> list[tuple[int, Step]]:
    """Neighbours that differ only in what they pick become one step."""
    chained: list[tuple[int, Step]] = []
    for at, step in steps:
        last = chained[-1][1] if chained else step
        if (
            chained
            and not isinstance(step, Clamp)
            and not isinstance(last, Clamp)
            and step.pick
            and last.pick
            and replace(last, pick=step.pick) == step
        ):
            chained[-1] = chained[-1][0], replace(last, pick=last.pick + step.pick)
        else:
            chained.append((at, step))
    return chained


def _inclusive(target: Target) -> Target:
    if target.comparison == ">":
        return Target(">=", target.number + 1)
    return Target("<=", target.number - 1) if target.comparison == "<" else target


def _simplest(pick: Pick, faces: Sequence[int]) -> Pick:
    """Give each meaning one spelling, so that the readings of tools that agree compare equal."""
    ends = (Target("<=", faces[0]), Target(">=", faces[-1])) if faces else ()
    simple = (each if isinstance(each, Rank) else _inclusive(each) for each in pick)
    return tuple(Target("=", each.number) if each in ends else each for each in simple)


def _all(pick: Pick, faces: Sequence[int]) -> bool:
    return all(matches(pick, face) for face in _telling(pick, faces))


def _any(pick: Pick, faces: Sequence[int]) -> bool:
    return by_rank(pick) or any(matches(pick, face) for face in _telling(pick, faces))


def _telling(pick: Pick, faces: Sequence[int]) -> Sequence[int]:
    """A few faces that stand for all of a large die's: those at the edges of what is picked."""
    if len(faces) <= 20 or not isinstance(faces, range):
        return faces
    near = (each.number + step for each in pick for step in (-1, 0, 1))
    return [faces[0], faces[1], faces[-1], *(face for face in near if face in faces)]
