"""Marking what each character did, for their Belief at the end of a session."""

from cogs.chaser.common.links import running, seat_of
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import PLAY, Here, acknowledge, after
from cogs.kit import Beside, Block, Button, Menu, Option, Route, Screen, Style, Tap
from cogs.kit.text import lines, safe, tr
from engine.chaser.campaign import sessions as rules
from engine.chaser.campaign.sessions import Deed
from engine.chaser.model.session import BeliefChange
from engine.chaser.model.session_flow import belief_changes, session_key
from engine.chaser.model.terms import MAX_RATING
from engine.chaser.rules import RULES
from engine.language import Phrase
from engine.refusal import Refusal

DEEDS = Route[int, int]("chaser.deeds")
MARK = Route[int, int, int, Deed, bool]("chaser.deeds.mark")
CONFIRM = Route[int, int]("chaser.belief")

# Each deed's button, and what it means.
_DEEDS = {
    Deed.LIVED_UP: (
        Phrase("Lived up"),
        Phrase(
            "**+1** They felt fully alive, stretched themselves, stood up for a belief, or were "
            "who they want to be."
        ),
    ),
    Deed.SANK: (Phrase("Sank"), Phrase("**−1** They sank into complaint or inaction.")),
    Deed.MILESTONE: (Phrase("Accomplished"), Phrase("**+2** They accomplished a Milestone.")),
    Deed.DEFEATED: (Phrase("Was defeated"), Phrase("**−2** A Challenge defeated them.")),
}
_GAINS = {1: Phrase("+1 lived up to it"), 2: Phrase("+2 a Milestone"), 5: Phrase("+5 the Dream")}
_LOSSES = {1: Phrase("−1 sank low"), 2: Phrase("−2 defeated")}


def result(change: BeliefChange) -> str:
    if change.after == change.before:
        return tr("Belief stays at {belief}", belief=change.after)
    return tr("Belief {before} → {after}", before=change.before, after=change.after)


def line(change: BeliefChange, *, why: bool = False) -> str:
    reasons = [
        str(reason) for reason in (_GAINS.get(change.gain), _LOSSES.get(change.loss)) if reason
    ]
    if change.before + change.gain - change.loss != change.after:
        reasons.append(tr("held within 0 to {most}", most=MAX_RATING))
    said = f"**{safe(change.name)}**: {result(change)}"
    return f"{said} ({', '.join(reasons)})" if why and reasons else said


@DEEDS.handler
async def deeds(tap: Tap, game_id: int, number: int) -> None:
    here = await running(tap, game_id)
    whose = chosen(tap.values, 0) if here.view.is_gm else seat_of(here).id
    await tap.show(marking(here, number, whose))


@MARK.handler
async def mark(tap: Tap, game_id: int, number: int, whose: int, deed: Deed, done: bool) -> None:
    here = await after(tap, game_id, rules.MarkDeed(number, whose, deed, done))
    await tap.show(marking(here, number, whose))


def marking(here: Here, number: int, whose: int) -> Screen:
    rules.refuse_unless_marking(here.table, number)
    changes, is_gm = belief_changes(here.table), here.view.is_gm
    blocks: list[Block] = []
    if change := next((one for one in changes if one.character == whose), None):
        blocks.append(lines(line(change, why=True), tr("Tap what is true. Tap again to clear it.")))
        for deed, (label, meaning) in _DEEDS.items():
            if is_gm or deed not in rules.LOGGED:
                done = getattr(change.deeds, deed)
                route = MARK(here.id, number, whose, deed, not done)
                button = Button(
                    f"✓ {label}" if done else str(label), route, Style.GOOD if done else Style.PLAIN
                )
                blocks.append(Beside(str(meaning), button))
        blocks.append("-# " + tr("Only the greatest gain and the greatest loss count."))
    elif not is_gm:
        raise Refusal("Your character sat this session out, so their Belief doesn't change.")
    elif changes:
        blocks.append(
            tr("**Confirm Belief when everyone has marked theirs**, or mark it for them.")
        )
    else:
        blocks.append(tr("Nobody played this session."))
    if is_gm:
        options = [Option(one.name, str(one.character), result(one)) for one in changes]
        blocks += [
            Menu(tr("Pick a character"), DEEDS(here.id, number), options) if options else None,
            Button(tr("Confirm Belief"), CONFIRM(here.id, number), Style.PRIMARY),
            Button(tr("Keep playing"), PLAY(here.id, rules.KeepPlaying(number))),
        ]
    return Screen(blocks=blocks)


@CONFIRM.handler
async def confirm(tap: Tap, game_id: int, number: int) -> None:
    played = await tap.play(RULES, game_id, rules.ConfirmBelief(number))
    await acknowledge(tap, tr("Belief is settled."))
    # A new message pings everyone for Gratitude, which an edit wouldn't.
    await tap.repost(played.game, session_key(number))
