"""A table's rows, what is unsure about them, and what its author has answered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from msgspec import Struct

from engine.files import excerpt
from engine.language import Phrase
from engine.refusal import Refusal

T = TypeVar("T")

SKIP = "skip"  # the role of a column that is left out
MOST_COLUMNS = 100


class Line(NamedTuple):
    number: int
    cells: list[str]  # without empty ones at the end
    bulleted: bool = False
    cut: str = ""  # a cell that follows a comma and a space outside quotes, as in prose

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


@dataclass
class Sheet:
    lines: list[Line]
    title: str = ""
    is_list: bool = False  # its lines are as typed, in one cell each
    is_headed: bool = False  # the format itself says that the first line is a header
    around: list[Line] = field(default_factory=list)  # prose beside it
    doubts: list[Phrase] = field(default_factory=list)

    @property
    def width(self) -> int:
        return max(len(line.cells) for line in self.lines)


class Answers(Struct, frozen=True):
    sheet: int | None = None
    headed: bool | None = None
    roles: dict[int, str] = {}  # by a column's place


class Column(NamedTuple):
    place: int
    heading: str
    sample: str
    role: str  # empty until the person says
    is_sure: bool = True

    @property
    def label(self) -> str:
        return excerpt(self.heading) or str(Phrase("Column {n}", n=self.place + 1))


@dataclass
class Inquiry:
    """What one reading of a file had to guess. Nothing is saved unasked while it has doubts."""

    answers: Answers = field(default_factory=Answers)
    doubts: list[Phrase] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)  # a name for each table in the file
    columns: list[Column] = field(default_factory=list)
    headed: bool | None = None  # how the first line was taken, if that is open to question
    fault: Refusal | None = None  # why it can't be saved as it was read

    def attempt(self, read: Callable[[], T]) -> T | None:
        """A refusal that an answer might mend is kept, to be shown with the question."""
        try:
            return read()
        except Refusal as refusal:
            if not self.doubts and self.answers == Answers():
                raise
            self.fault = refusal
            return None

    def left_out(self, lines: Sequence[Line]) -> None:
        if lines:
            first = {"line": lines[0].number, "text": excerpt(lines[0].text)}
            self.doubts.append(
                Phrase("I would leave out line {line}, “{text}”.", **first)
                if len(lines) == 1
                else Phrase(
                    "I would leave out {n} lines, from line {line}, “{text}”.",
                    n=len(lines),
                    **first,
                )
            )

    def check_commas(self, header: Line | None, lines: Sequence[Line]) -> None:
        """A comma outside quotes moves the rest of a sentence into the next column."""
        cut = [line for line in lines if line.cut]
        if cut and not (header and header.cut):
            self.doubts.append(
                Phrase(
                    "Line {line}: a comma seems to cut a text in two, before “{rest}”. If they "
                    "belong together, put the whole text in double quotes.",
                    line=cut[0].number,
                    rest=excerpt(cut[0].cut),
                )
            )


def trimmed(cells: Sequence[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept
