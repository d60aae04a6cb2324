"""Dream Skate's terms, and the sentences that several topics share."""

from collections.abc import Iterable, Iterator, Sequence

from cogs.kit.text import clip, safe, tr, tr_n
from engine.cards.playing import Card, label
from engine.language import Phrase, Sense
from engine.skate.model.events import Entry
from engine.skate.model.pack import Scape
from engine.skate.model.state import Lucidity
from engine.skate.model.terms import (
    Action,
    ActionResult,
    Closing,
    Critical,
    Ending,
    Finish,
    Halt,
    Skill,
)
from engine.skate.model.topics import TOPICS
from engine.skate.model.views import Seat

ACTIONS = {
    Action.WAKE_UP: Sense("action", "Wake Up"),
    Action.HARM: Sense("action", "Harm"),
    Action.PROGRESS: Sense("action", "Progress"),
    Action.COPY: Sense("action", "Copy"),
}
SKILLS = {Skill.AWAKEN: Sense("skill", "Awaken"), Skill.SABOTAGE: Sense("skill", "Sabotage")}
SCAPES = {Scape.DREAM: Phrase("Dreamscape"), Scape.NIGHTMARE: Phrase("Nightmarescape")}
ICONS = {Scape.DREAM: "🌙", Scape.NIGHTMARE: "🌩️"}
ACCENTS = {Scape.DREAM: 0xB49BE8, Scape.NIGHTMARE: 0xB3202E}
HALTS = {
    Halt.PAUSED: Phrase("**Paused.**"),
    Halt.SHELVED: Phrase("**Shelved.**"),
    Halt.DESERTED: Phrase("**Stopped, as a player has been away.**"),
}
TABLE_ACCENT, DAWN_ACCENT = 0x6D4474, 0xF2B84B


CLOSING_PROMPTS = {
    Closing.WOKE: Phrase(
        "You open your eyes. What is the first ordinary thing you see, and what of {other} has "
        "come with you?"
    ),
    Closing.STAYED: Phrase(
        "{other} has gone up into the morning, and both Sleepscapes are yours. What do you make of "
        "them, and what do you send up after?"
    ),
    Closing.WAS_LET_GO: Phrase(
        "{other} held the door to morning for you. What do you do with the day, on behalf of you "
        "both?"
    ),
    Closing.LET_GO: Phrase(
        "You chose to let {other} go first. What had you understood by then, and where do you "
        "settle for the night?"
    ),
    Closing.TIRED_OF_WAITING: Phrase(
        "You waited for {other} until the windows paled, then woke. What note did you leave in "
        "the journal?"
    ),
    Closing.SLEPT_THROUGH: Phrase(
        "You came back to the journal, and {other} had already woken. What kept you, and was it "
        "worth it?"
    ),
    Closing.TRUCE: Phrase(
        "You and {other} have agreed to sleep on. Where do you meet at last, and how do you share "
        "out the night?"
    ),
    Closing.UNFINISHED: Phrase(
        "The dream breaks off before it is settled. Where are you standing, and what had you still "
        "meant to ask {other}?"
    ),
}


def small(text: str) -> str:
    return f"-# {text}"


def cards(held: Iterable[Card]) -> str:
    return " ".join(map(label, held))


def short(name: str) -> str:
    """An Alter's name, fit to be repeated in sentences."""
    return safe(clip(name, 24))


def name_in(seat: Seat) -> str:
    """The `short` name of this seat's Alter. It is empty until the Alter is made."""
    return short(seat.name or "")


def turn(number: int, ties: int) -> str:
    if not ties:
        return tr("Turn {turn}", turn=number)
    return tr_n("Turn {turn}, after {n} tie", "Turn {turn}, after {n} ties", ties, turn=number)


def scores(seats: Sequence[Seat]) -> str:
    each = (f"{name_in(seat)} {seat.wakefulness}" for seat in seats)
    return small(tr("Wakefulness: {scores}", scores=" · ".join(each)))


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def topic(tag: str) -> str:
    return str(TOPICS.get(tag, tag))


def off_limits(limits: Sequence[str], filtered: Sequence[str]) -> Iterator[str]:
    """The joint list. `filtered` are the topics that the duel's pack has tags for."""
    if limits:
        listed = [safe(topic(one)) for one in limits]
        yield tr("**Off limits for you both:** {topics}", topics=listed)
    if unknown := [safe(topic(one)) for one in limits if one not in filtered]:
        warning = tr(
            "These prompts aren't tagged for {topics}. Swap any that comes too near.",
            topics=unknown,
        )
        yield small(warning)


def state_of(entry: Entry) -> str:
    """What follows an entry's heading, if anything."""
    if entry.unsealed:
        return tr("(unsealed, so only its writer has it)")
    return tr("(edited)") if entry.edited else ""


def hand(held: Sequence[Card]) -> str:
    return tr("Hand: {cards}", cards=cards(held)) if held else tr("Hand: empty")


def verdict(result: ActionResult) -> str:
    """Such as "Wake Up succeeds: +3 Wakefulness."."""
    action, n, critical = ACTIONS[result.action], result.effect, result.critical is not None
    if not result.success:
        said = Phrase("{action} fails critically.") if critical else Phrase("{action} fails.")
    elif result.action is Action.WAKE_UP and critical:
        said = Phrase("{action} succeeds critically: +{n} Wakefulness.")
    elif result.action is Action.WAKE_UP:
        said = Phrase("{action} succeeds: +{n} Wakefulness.")
    elif result.action is Action.HARM and critical:
        said = Phrase("{action} succeeds critically: {n} Harm.")
    elif result.action is Action.HARM:
        said = Phrase("{action} succeeds: {n} Harm.")
    else:
        said = Phrase("{action} succeeds critically.") if critical else Phrase("{action} succeeds.")
    return tr(said.message, action=action, n=n)


def total_parts(result: ActionResult) -> list[str]:
    terms = result.terms
    parts = ["+".join(map(str, result.dice)), f"{SKILLS[terms.skill]} {terms.rating}"]
    if terms.copy_to_total:
        parts.append(tr("Copy {n}", n=terms.copy_to_total))
    if terms.trait:
        parts.append(tr("Trait {n}", n=signed(terms.trait)))
    return parts


def cr_parts(result: ActionResult) -> list[str]:
    terms = result.terms
    parts = [tr("Wakefulness {n}", n=terms.wakefulness), label(result.cards[-1])]
    if result.scried:
        parts.append(tr("Scry {n}", n=terms.scry))
    if terms.copy_to_cr:
        parts.append(tr("Copy {n}", n=terms.copy_to_cr))
    return parts


def arithmetic(result: ActionResult) -> str:
    sums = tr(
        "{added} make {total}, against CR {cr} ({against}).",
        added=total_parts(result),
        total=result.total,
        cr=result.cr,
        against=", ".join(cr_parts(result)),
    )
    return " ".join(filter(None, (sums, remark(result))))


def remark(result: ActionResult) -> str | None:
    """A note for a result that its numbers alone would not explain."""
    level, limit = result.level, result.limit
    if result.critical is Critical.FAILURE:
        return tr("Two 1s always fail.")
    if result.critical and level <= 0:
        return tr("Two 6s always succeed.")
    if result.effect and level > limit:
        return tr("The limit was {n}.", n=limit)
    return tr("A tie fails.") if level == 0 else None


def outcome(ending: Ending, names: Sequence[str]) -> str:
    """How the duel ended. In a duel from release 1.0.0, who ended it may be unknown."""
    winner, loser = names[::-1] if ending.winner else names
    by, other = names[::-1] if ending.by else names
    known = ending.by is not None
    match ending.how:
        case Finish.WOKE:
            return tr("{winner} wakes, and {loser} sleeps on.", winner=winner, loser=loser)
        case Finish.CONCEDED:
            return tr("{winner} wakes: {loser} conceded.", winner=winner, loser=loser)
        case Finish.CLAIMED:
            return tr("{winner} wakes: {loser} missed the deadline.", winner=winner, loser=loser)
        case Finish.DRAWN if known:
            return tr("A draw: {name} and {other} agreed to sleep on.", name=other, other=by)
        case Finish.DRAWN:
            return tr("A draw: both sleep on.")
        case Finish.LEFT if known:
            return tr("{name} walked away, so nobody wakes.", name=by)
        case Finish.LEFT:
            return tr("The duel was left unfinished.")
    if known:
        return tr("{name} called off this Dream Skate duel.", name=by)
    return tr("This Dream Skate duel was called off.")


def closing_prompt(ending: Ending, seat: int, other: str) -> str:
    return tr(CLOSING_PROMPTS[ending.closing(seat)].message, other=other)


def replaced(drawn: Lucidity | None) -> str | None:
    """Only for its own player: it hints at what their prompt was about."""
    if drawn and drawn.replaced and drawn.page is None:
        return tr("🔄 **A new limit replaced your prompt.** Your card and result stay.")
    return None
