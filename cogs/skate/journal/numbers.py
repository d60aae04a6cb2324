"""Every hidden number of a duel, as far as the reader may know it."""

from cogs.kit import Block, Divider, Screen, Tap
from cogs.kit.text import safe, tr
from cogs.kit.ui.pager import paged
from cogs.skate.common import phrases, routes
from cogs.skate.common.reader import JournalReader
from cogs.skate.turns.reports import foresight
from engine.cards.playing import label
from engine.skate.journal import bookmarks as labels
from engine.skate.journal.reading import readable_steps
from engine.skate.model.events import DuelEvent, Joined, Played, Tied
from engine.skate.model.pack import worded_trait
from engine.skate.model.state import SEATS
from engine.skate.model.update import seated
from engine.skate.model.views import BoardView, board_view
from engine.skate.rules import SKATE


@routes.NUMBERS.handler
async def numbers(tap: Tap, game_id: int, page: int | None) -> None:
    game = await tap.load(SKATE, game_id)
    seated(game.state, tap.user_id)
    reader, board = await JournalReader.of(tap, game), board_view(game.state)
    steps = readable_steps(game.state, tap.user_id)
    if steps and not await reader.has(*_tests(steps[-1])):  # it ended before anybody drew
        steps = steps[:-1]
    pager = paged(len(steps), page or 0, routes.NUMBERS, game_id)
    step = pager.page + 1
    alters = [labels.joined(seat) for seat in SEATS if step == 1]
    blocks: list[Block] = []
    for event in await reader.events(*alters, *_tests(step), labels.tied(step)):
        blocks += Divider(), *_numbers(event, board)
    screen = Screen(
        phrases.small(tr("Every number")),
        [pager.buttons()],
        blocks=blocks[1:] or [tr("Nothing yet.")],
        accent=phrases.TABLE_ACCENT,
    )
    await (tap.reply if page is None else tap.show)(screen)


def _tests(step: int) -> list[str]:
    return [labels.played(step, seat) for seat in SEATS]


def _numbers(event: DuelEvent, board: BoardView) -> list[Block]:
    match event:
        case Joined(persona=persona):
            skills = tr(
                "**{name}** had Awaken {awaken} and Sabotage {sabotage} at home.",
                name=safe(persona.name),
                awaken=persona.awaken,
                sabotage=persona.sabotage,
            )
            trait = worded_trait(persona.trait).name
            return [skills, tr("Trait: {name}", name=safe(trait)) if trait else None]
        case Played(result=result):
            name = phrases.name_in(board.seats[event.seat])
            after = [tr("Wakefulness {n}", n=event.wakefulness), phrases.hand(event.hand)]
            if len(result.cards) > 1:
                after.append(tr("{card} set aside", card=label(result.cards[0])))
            after += foresight(event)
            return [
                f"**{tr('Turn {turn}', turn=event.turn)} · {name}:** {phrases.verdict(result)}",
                phrases.arithmetic(result),
                phrases.small(" · ".join(after)),
            ]
        case Tied():
            return [tr("**Level: nobody woke, and the duel started again.**")]
    return []
