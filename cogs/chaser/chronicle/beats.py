"""Events as the beats of a story. Bookkeeping, such as edits and settings, is left out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cogs.chaser.common import wording
from cogs.kit.text import tr, tr_n
from engine.chaser.characters.wealth import money
from engine.chaser.model import events
from engine.chaser.model.action import Check, Throw
from engine.chaser.model.changes import SheetChange, SheetLine
from engine.chaser.model.character import Character
from engine.chaser.model.names import name_shown, term
from engine.chaser.model.session import Session
from engine.chaser.model.terms import LEFT, Boon, Stock
from engine.chaser.model.vote import Verdict, Vote
from engine.language import Phrase
from engine.words import same

_SIGHTS = (
    Phrase("{name} sees trouble ({first} and {second})."),
    Phrase("{name} sees a way, at a price ({first} and {second})."),
    Phrase("{name} sees clearly ({first} and {second})."),
)
# With no Challenge, and against one.
_TRIES: dict[Stock | None, tuple[Phrase, Phrase]] = {
    Stock.UNTRAINED: (
        Phrase("{name} tries it untrained."),
        Phrase("{name} tries it untrained against {challenge}."),
    ),
    Stock.ALLY: (Phrase("{name} steps in."), Phrase("{name} steps in against {challenge}.")),
}
_TURNS_TO = (
    Phrase("{name} turns to {strategy}."),
    Phrase("{name} turns to {strategy} against {challenge}."),
)
_GAINS = {
    SheetLine.TAG: Phrase("{name} gains the Tag “{what}”."),
    SheetLine.DOUBT_TAG: Phrase("{name} gains the Doubt Tag “{what}”."),
    SheetLine.STRATEGY: Phrase("{name} gains the Strategy “{what}”."),
    SheetLine.RELATIONSHIP: Phrase("{name} gains the Relationship “{what}”."),
    SheetLine.ORGANIZATION: Phrase("{name} gains the Organization “{what}”."),
}


class Beat(NamedTuple):
    kind: str  # how it is set: passage, turning, challenge, check, victory, list, note or epilogue
    text: str
    label: str = ""
    lines: Sequence[str] = ()
    dice: Sequence[int] = ()
    small: str = ""
    passage: events.PassageAdded | None = None
    written: str = ""  # people's own prose, which keeps its marks
    outcomes: Sequence[events.PassageAdded] = ()  # what came of a check


class Narrator:
    """Remembers who plays whom, since a page names characters and not accounts."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._gm = self._co_gm = 0
        self._dreamt = False

    def hear(self, event: events.Events) -> None:
        match event:
            case events.CampaignBegan(gm=gm) | events.GmChanged(after=gm):
                self._gm = gm
            case events.CoGmChanged(after=co_gm):
                self._co_gm = co_gm
            case events.CampaignImported(gm=gm):
                self._gm, self._co_gm = gm, 0
            case events.Returned(name=name, player=player):
                self._names.setdefault(player, name_shown(name))
            case events.CharacterMade(character=one) if one.ally:
                self._names.setdefault(one.player, one.called)
            case events.CharacterMade(character=one):
                self._names[one.player] = one.called
            case events.CheckSettled(name=name, player=player, check=check) if check.soul:
                self._names[player] = name
            case events.DreamChosen():
                self._dreamt = True

    def beats(self, event: events.Events) -> Iterator[Beat]:
        """Give it only an event that `bookmarks.is_told`, and after it has heard those before."""
        match event:
            case events.CampaignImported():
                yield Beat("note", tr("Here the campaign moved to a new table, with new dice."))
            case events.CharacterMade(character=one):
                yield Beat("note", _arrival(one))
            case events.Left(character=one):
                yield Beat("note", tr("{name} leaves the story.", name=one.called))
            case events.DreamChosen(dream=dream):
                label = tr("The Dream changes") if self._dreamt else tr("The Dream")
                yield Beat("turning", dream, label)
            case events.CheckSettled(name=name, check=check):
                yield _check(name, check)
            case events.SessionEnded(session=session):
                yield from self._farewell(session)
            case events.PassageAdded():
                yield Beat("passage", "", speaker(event), passage=event, written=event.text)
            case events.EpilogueWritten(name=name, text=text):
                yield Beat("epilogue", "", name_shown(name) or tr("The GM"), written=text)
            case _:
                yield from _in_play(event)

    def _farewell(self, session: Session) -> Iterator[Beat]:
        said = [
            tr("{name}'s Belief rises to {belief}.", name=one.name, belief=one.after)
            if one.after > one.before
            else tr("{name}'s Belief falls to {belief}.", name=one.name, belief=one.after)
            for one in session.belief
            if one.after != one.before
        ]
        for one in session.thanks:
            pair = {"giver": self._who(one.giver), "receiver": self._who(one.receiver)}
            said.append(
                tr("Thanks from {giver} to {receiver}: “{moment}”", moment=one.moment, **pair)
                if one.moment
                else tr("Thanks from {giver} to {receiver}.", **pair)
            )
        if said:
            yield Beat("list", "", tr("As the session closes"), said)

    def _who(self, user: int) -> str:
        if user == self._gm:
            return tr("the GM")
        if user == self._co_gm:
            return tr("the co-GM")
        if user in self._names:
            return tr("{name}'s player", name=self._names[user])
        return tr("a newcomer")


def speaker(passage: events.PassageAdded) -> str:
    """Someone who has merely taken the GM's title for a name gets it in quotation marks."""
    if same(passage.name, tr("The GM")):
        return f"“{passage.name}”"
    return passage.name or tr("The GM")


def _arrival(one: Character) -> str:
    if one.ally:
        return tr("{name}, an ally, joins the story.", name=one.called)
    if one.role:
        return tr("{name} ({role}) joins the story.", name=one.called, role=one.role)
    return tr("{name} joins the story.", name=one.called)


def _in_play(event: events.Events) -> Iterator[Beat]:
    match event:
        case events.ChallengeBegan(challenge=one):
            tags = [" · ".join(tag.text for tag in one.tags)] if one.tags else []
            ratings = wording.full_health(one.ratings)
            yield Beat("challenge", one.name, tr("A Challenge"), tags, small=ratings)
        case events.ChallengeEnded(challenge=one, defeated=True, by=by) if by:
            said = tr("{name} overcomes {challenge}.", name=by, challenge=mid_sentence(one.name))
            yield Beat("victory", said)
        case events.ChallengeEnded(challenge=one, defeated=True):
            yield Beat("victory", tr("{challenge} is overcome.", challenge=one.name))
        case events.PrivateSceneBegan(title=title, description=told):
            yield Beat("turning", title, tr("A private scene"), written=told)
        case events.NarrationBegan(name=name, boon=Boon.ONE):
            yield Beat("victory", tr("{name} becomes The One.", name=name_shown(name)))
        case events.NarrationBegan(name=name):
            yield Beat("victory", tr("{name} enters The Zone.", name=name_shown(name)))
        case events.VisionRolled(vision=vision):
            sights = [
                tr(_SIGHTS[one.successes].message, name=one.name, first=first, second=second)
                for one in vision.sights
                for first, second in [one.dice]
            ]
            label = tr("They look ahead, with real dice") if vision.real else tr("They look ahead")
            yield Beat("list", "", label, sights)
        case events.VisionAnswered(sight=one):
            answers = [
                tr("In the way: {obstacle}", obstacle=one.obstacle),
                tr("The plan: {approach}", approach=one.approach),
            ]
            yield Beat("list", "", tr("{name}'s vision", name=one.name), answers)
        case events.MilestoneAccomplished(text=text, owner=owner, helpers=helpers):
            label = (
                tr("{name}'s Milestone is reached", name=name_shown(owner))
                if owner
                else tr("A Milestone is reached")
            )
            helped = tr("With help from {names}.", names=list(helpers)) if helpers else ""
            yield Beat("turning", text, label, small=helped)
        case events.DreamAchieved(dream=dream):
            yield Beat("turning", dream, tr("The Dream is achieved"))
        case _:
            if said := " ".join(_notes(event)):
                yield Beat("note", said)


def _notes(event: events.Events) -> Iterator[str]:
    match event:
        case events.ChallengeEnded(challenge=one):
            yield tr("The story moves on from {challenge}.", challenge=mid_sentence(one.name))
        case events.BackIn(name=name, challenge=foe):
            yield tr("{name} is back up, and faces {foe} again.", name=name, foe=mid_sentence(foe))
        case events.OfferTaken(changes=changes) | events.RewardClaimed(changes=changes):
            yield from _growths(changes)
        case events.Edited(changes=changes):
            for change in changes:
                if change.line is SheetLine.NAME and change.before is None:
                    old, new = name_shown(change.whose), mid_sentence(change.name)
                    yield tr("{old} is {new} from here on.", old=old, new=new)
        case events.VoteClosed(vote=vote, verdict=Verdict.PASSED | Verdict.VETOED):
            yield _vote(vote, vetoed=event.verdict is Verdict.VETOED)
        case events.VisionTagWritten(name=name, tag=tag):
            yield tr("{name} sets out with the Vision Tag “{tag}”.", name=name, tag=tag)
        case events.Purchased(name=name, what=what):
            price = money(event.cents, event.currency)
            if what:
                yield tr("{name} spends {price} on {what}.", name=name, price=price, what=what)
            else:
                yield tr("{name} spends {price}.", name=name, price=price)
            if event.after < event.before:
                yield tr("Wealth falls to {wealth}.", wealth=event.after)


def _vote(vote: Vote, *, vetoed: bool) -> str:
    values = {"name": vote.name, "tag": vote.tag.text}
    if vetoed:
        return tr("The GM vetoes the vote on “{tag}” for {name}.", **values)
    if vote.remove:
        return tr("The table agrees that {name} is no longer “{tag}”.", **values)
    return tr("The table agrees that {name} is now “{tag}”.", **values)


def _check(name: str, check: Check) -> Beat:
    assert check.result is not None
    result, (first, second) = check.result, wording.die_names(check)
    lines = [_reroll(throw, throw.tag.text) for throw in check.throws if throw.tag]
    if check.boon and check.throws:
        lines.append(tr("Spends Belief on {boon}.", boon=term(check.boon)))
    if result.fell:
        lines.append(tr("{name} is defeated.", name=name))
    small = [f"{first} {check.ratings[0]}, {second} {check.ratings[1]}"]
    if result.dealt:
        small.append(tr_n("{n} damage dealt", "{n} damage dealt", result.dealt))
    if result.taken:
        small.append(tr_n("{n} damage taken", "{n} damage taken", result.taken))
    if any(throw.real for throw in check.throws):
        small.append(tr("real dice"))
    if not check.throws:
        small.append(tr("narrated, with no roll"))
    if check.action:
        text = tr("{name}: {action}", name=name, action=check.action)
    else:
        tries = _TRIES.get(check.stock, _TURNS_TO)[bool(check.against)]
        text = tr(tries.message, name=name, strategy=second, challenge=mid_sentence(check.against))
    dice = check.throws[-1].dice if check.throws else ()
    return Beat("check", text, wording.outcome(result), lines, dice, " · ".join(small))


def _reroll(throw: Throw, tag: str) -> str:
    if throw.by_gm and throw.how:
        return tr("“{tag}” gets in the way: {how}", tag=tag, how=throw.how)
    if throw.by_gm:
        return tr("“{tag}” gets in the way.", tag=tag)
    if throw.how:
        return tr("Calls on “{tag}”: {how}", tag=tag, how=throw.how)
    return tr("Calls on “{tag}”.", tag=tag)


def mid_sentence(name: str) -> str:
    """An English name as it reads in the middle of a sentence."""
    return name[0].lower() + name[1:] if name.startswith(("The ", "A ", "An ")) else name


def _growths(changes: Sequence[SheetChange]) -> Iterator[str]:
    """On a sheet, a Relationship that becomes an Organization is one line lost and one gained."""
    lost = {one.name for one in changes if one.line is SheetLine.RELATIONSHIP and one.after is None}
    grown = {one.name for one in changes if one.line is SheetLine.ORGANIZATION} & lost
    for one in changes:
        if one.name not in grown:
            yield from filter(None, [_growth(one)])
        elif one.line is SheetLine.ORGANIZATION:
            values = {"name": name_shown(one.whose), "what": one.name}
            yield tr("{name}'s Relationship “{what}” grows into an Organization.", **values)


def _growth(change: SheetChange) -> str | None:
    name = name_shown(change.whose)
    if change.after is None:
        return tr("{name} loses “{what}”.", name=name, what=change.subject)
    if change.before is None:
        return tr(
            _GAINS.get(change.line, _GAINS[SheetLine.TAG]).message, name=name, what=change.subject
        )
    if change.number in LEFT.values():
        return None
    return tr("{name}'s {what} grows to {to}.", name=name, what=change.subject, to=change.after)
