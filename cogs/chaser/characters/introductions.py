"""What the table shares while it makes characters: the Milestones, and each other's sheets."""

from collections.abc import Iterator, Sequence

from cogs.chaser.characters import parts
from cogs.chaser.common.links import CREATE, DESK, VISION, running
from cogs.chaser.common.table import draws
from cogs.chaser.common.wording import dotted, dream_line, road, safe_name
from cogs.kit import Beside, Block, Button, Divider, Route, Screen, Style, Tap
from cogs.kit.text import lines, mention, safe, tr, tr_n
from cogs.kit.ui.pager import paged
from engine.chaser.characters.introductions import (
    Introduction,
    IntroductionsView,
    introduced,
    look_alikes,
)
from engine.chaser.model.character import SheetPart
from engine.language import Phrase
from engine.refusal import Stale

ROAD = Route[int]("chaser.create.milestones")
COMPARE = Route[int]("chaser.create.compare")
ALIKE = Route[int, int]("chaser.create.alike")  # with a page

MOST_ALIKE = 4

_SAME_JOB = Phrase("**For the GM:** these Strategies may do the same job.")


@draws(IntroductionsView)
def introductions(game_id: int, view: IntroductionsView) -> Screen:
    if not view.characters:
        return Screen(tr("-# The characters were introduced. `/sheet` shows each of them."))
    players = [one.player for one in view.characters]
    blocks = [
        tr("👥 **Meet the characters!**"),
        tr(
            "{players}: if two are too alike, or could share a past, adjust yours now.",
            players=[mention(player) for player in players],
        ),
        *_side_by_side(view.characters),
        *_for_the_gm(game_id, view.characters),
    ]
    buttons = [Button(tr("Adjust my character"), CREATE(game_id), Style.PRIMARY)]
    if not view.no_rolls:
        buttons.append(Button(tr("Vision Roll (GM)"), VISION(game_id)))
    return Screen(blocks=blocks, controls=buttons, ping=players, accent=parts.ACCENT)


@COMPARE.handler
async def compare(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    everyone = introduced(here.table.seats)
    blocks = [tr("**The characters so far**"), *_side_by_side(everyone)]
    blocks += _for_the_gm(game_id, everyone) if here.view.is_gm else ()
    back = [Button(tr("Back"), CREATE(game_id), Style.PRIMARY)] if here.seat else []
    if here.view.is_gm:
        back = [Button(tr("GM's desk"), DESK(game_id))]
    await tap.show(Screen(blocks=blocks, controls=back, accent=parts.ACCENT))


@ROAD.handler
async def milestones(tap: Tap, game_id: int) -> None:
    board = (await running(tap, game_id)).view.board
    blocks = [
        tr("**What lies ahead.** Make someone who could get there."),
        *road(board),
        dream_line(board.dream) if board.dream else None,
    ]
    back = Button(tr("Back"), CREATE(game_id), Style.PRIMARY)
    await tap.show(Screen(blocks=blocks, controls=[back], accent=parts.ACCENT))


def _side_by_side(everyone: Sequence[Introduction]) -> Iterator[Block]:
    for one in everyone:
        yield Divider()
        name = f"**{safe_name(one.name)}**"
        yield f"{name} · {safe(one.role)}" if one.role and one.role != one.name else name
        for part, things in (
            (SheetPart.STRATEGIES, [f"{s.name} {s.rating}" for s in one.strategies]),
            (SheetPart.RELATIONSHIPS, [bond.name for bond in one.relationships]),
            (SheetPart.BELONGINGS, one.belongings),
        ):
            if things:
                yield tr("{heading}: {things}", heading=parts.TITLES[part], things=dotted(things))


@ALIKE.handler
async def alike(tap: Tap, game_id: int, page: int) -> None:
    if not (pairs := _pairs(introduced((await running(tap, game_id)).table.seats))):
        raise Stale("That is no longer there to show.")
    pager = paged(len(pairs), page, ALIKE, game_id, size=2 * MOST_ALIKE)
    await tap.show(Screen(lines(str(_SAME_JOB), *pager.shown(pairs)), [pager.buttons()]))


def _for_the_gm(game_id: int, everyone: Sequence[Introduction]) -> Iterator[Block]:
    if pairs := _pairs(everyone):
        yield Divider()
        yield from (str(_SAME_JOB), *pairs[:MOST_ALIKE])
    if more := len(pairs[MOST_ALIKE:]):
        said = tr_n("-# And {n} more pair.", "-# And {n} more pairs.", more)
        yield Beside(said, Button(tr("See all"), ALIKE(game_id, 0)))


def _pairs(everyone: Sequence[Introduction]) -> list[str]:
    return [
        tr(
            "- {one} ({first}) and {other} ({second})",
            one=safe(one),
            first=safe_name(first),
            other=safe(other),
            second=safe_name(second),
        )
        for (first, one), (second, other) in look_alikes(everyone)
    ]
