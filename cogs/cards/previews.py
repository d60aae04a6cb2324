"""A deck or table entry by entry, so that a misreading is noticed before play."""

import re
from fractions import Fraction

from cogs.cards.wording import with_markup
from cogs.kit import Tap
from cogs.kit.text import clip, safe, tr_n
from cogs.kit.workers import Job
from engine.cards.own_decks import OwnDeck
from engine.cards.tables import Table, chances, span


async def preview(tap: Tap, name: str, body: OwnDeck | Table) -> list[str]:
    """A heading, and then a line for each entry."""
    if isinstance(body, OwnDeck):
        one, size = safe(name), body.size
        return [
            tr_n("**{name}** has {n} card.", "**{name}** has {n} cards.", size, name=one),
            *(
                f"- {f'{face.copies}× ' * (face.copies > 1)}**{_short(face.name, 60)}** "
                + _short(face.text or "", 40)
                for face in body.faces
            ),
        ]
    if re.fullmatch(r"[1-4]?d\d\d?|d\d+", body.dice):
        shares = chances(body)
    else:
        with Job(tap.user_id) as job:
            shares = await job.run(chances, body)
    heading = tr_n(
        "**{name}** has {n} result, on {dice}.",
        "**{name}** has {n} results, on {dice}.",
        body.size,
        name=safe(name),
        dice=safe(body.die),
    )
    rows = zip(body.rows, map(_percent, shares), strict=True)
    return [heading, *(f"`{span(r, '–')}` {share} · {_short(r.text, 60)}" for r, share in rows)]


def _short(text: str, limit: int) -> str:
    short = clip(text, limit)
    if short.count("||") % 2 > text.count("||") % 2:  # A spoiler that was cut must stay hidden.
        short += "||"
    return with_markup(safe(short))


def _percent(share: Fraction) -> str:
    percent = float(100 * share)
    if percent < 1:
        return f"{percent:.2g}%" if percent >= 0.01 else "<0.01%"
    return f"{min(percent, 99.9):.1f}%" if 99 < percent < 100 else f"{percent:.0f}%"
