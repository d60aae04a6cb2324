"""Two people's changes to one text, put together line by line."""

import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple


class _Change(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def merged(before: str, theirs: str, mine: str) -> str | None:
    """The text with both sets of changes, or None if both changed the same line."""
    if "\n" not in mine and re.search("[,;，]", mine):
        return None  # It may be a list with commas, which a second line would turn into one item.
    lines = before.splitlines()
    both = dict.fromkeys([*_changes(lines, theirs), *_changes(lines, mine)])
    changes = sorted(both, key=lambda change: change[:2])
    if any(first.end > second.start for first, second in pairwise(changes)):
        return None
    for start, end, written in reversed(changes):
        lines[start:end] = written
    return "\n".join(lines)


def _changes(before: list[str], text: str) -> list[_Change]:
    after, changes = text.splitlines(), []
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            changes.append(_Change(start, end, tuple(after[first:last])))
    return changes
