"""*What happened?*: a line on what came of a settled check, with ideas for the GM."""

from cogs.chaser.chronicle.finding import Finder
from cogs.chaser.chronicle.speaking import refuse_unless_writing, reword
from cogs.chaser.common.table import Here, play
from cogs.chaser.common.wording import outcome
from cogs.kit import Form, Note, Route, Tap, Text
from cogs.kit.text import lines, quote, safe, tr
from engine.chaser.checks.ideas import ideas_for
from engine.chaser.chronicle.speaking import TellOutcome, refuse_unless_teller
from engine.chaser.model.events import CheckSettled
from engine.refusal import Stale
from engine.words import LINE

OUTCOME = Route[int, int]("chaser.outcome")
TELL = Route[int, int, int]("chaser.outcome.tell")  # with the step that settled the check


@OUTCOME.handler
async def ask(tap: Tap, game_id: int, check: int) -> None:
    finder = await Finder.of(tap, game_id)
    _, settled = await _settled(finder, check)
    refuse_unless_teller(finder.here.table, tap.user_id, settled)
    note = Note(lines(*_reminder(settled), *_ideas(finder.here, settled)))
    for told in await finder.outcomes(settled):
        if told.author == tap.user_id:
            await reword(tap, finder.here, told, note)
            return
    refuse_unless_writing(tap, finder.here)
    won = settled.check.result and settled.check.result.won
    label = tr("What does the final blow mean?") if won else tr("What came of it?")
    hint = tr("A line or two, for the chronicle. Play doesn't wait for it.")
    box = Text("text", label, "", hint, limit=LINE, long=True)
    await tap.form(Form(tr("What happened?"), TELL(game_id, check, settled.step), [note, box]))


@TELL.handler
async def tell(tap: Tap, game_id: int, check: int, step: int) -> None:
    finder = await Finder.of(tap, game_id)
    place, settled = await _settled(finder, check, step)
    move = TellOutcome(settled, await finder.session_at(place), tap.fields.get("text", ""))
    await play(tap, game_id, move, tr("📜 **Added to the chronicle.**"))


async def _settled(finder: Finder, check: int, step: int | None = None) -> tuple[int, CheckSettled]:
    found = await finder.check(check)
    if found is None or step not in (None, found[1].step):
        raise Stale("That result was taken back.")
    return found


def _reminder(settled: CheckSettled) -> list[str]:
    check = settled.check
    assert check.result is not None
    said = tr("**{outcome}** for {name}", outcome=outcome(check.result), name=safe(settled.name))
    return [said, quote(check.action)] if check.action else [said]


def _ideas(here: Here, settled: CheckSettled) -> list[str]:
    ideas = ideas_for(settled.check, here.table.limits) if here.view.is_gm else []
    return [tr("Ideas, if you want one:"), *(f"- {idea}" for idea in ideas)] if ideas else []
