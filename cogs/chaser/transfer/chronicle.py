"""A campaign's export, arranged for its pages. All text here is plain: the templates escape it."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cogs import prose
from cogs.chaser.chronicle.beats import speaker
from cogs.chaser.chronicle.names import closeness
from cogs.chaser.chronicle.story import Outline
from cogs.chaser.common import wording
from cogs.kit.text import tr, tr_n
from engine.chaser.chronicle.names import listing
from engine.chaser.model.action import Challenge
from engine.chaser.model.character import Character
from engine.chaser.model.desk import Desk
from engine.chaser.model.state import Campaign
from engine.chaser.transfer.export import CampaignExport


class RoadStop(NamedTuple):
    text: str
    owner: str
    done: bool


class Sheet(NamedTuple):
    name: str
    role: str
    tags: list[str]
    facts: list[tuple[str, str]]
    about: str = ""
    portrait: str = ""  # a PNG in Base64


class Chronicle(Outline):
    lines_of = staticmethod(prose.lines_of)
    speaker = staticmethod(speaker)

    def __init__(self, campaign: CampaignExport, portraits: Mapping[int, bytes]) -> None:
        super().__init__(campaign.history)
        table = campaign.table
        everyone = table.whole_cast
        self.dream = table.map.dream or tr("A Dream not yet named")
        self.pitched = " · ".join(one.text for one in table.map.pitches)
        self.achieved = table.map.achieved
        self.status = _status(table)
        self.road = [
            RoadStop(
                one.text, everyone[one.owner].called if one.owner in everyone else "", one.done
            )
            for one in table.map.milestones
        ]
        self.cast = [
            _sheet(one, portraits.get(one.id, b"")) for one in everyone.values() if one.ready
        ]
        self.known = [(row.known, closeness(row)) for row in listing(table)]
        self.secrets = list(_secrets(table.desk))
        self.prepared = [_prepared(one) for one in table.desk.prepared]


def _status(table: Campaign) -> str:
    number, road = table.session.number, table.map.milestones
    if table.map.achieved:
        return tr_n("Achieved, in {n} session.", "Achieved, in {n} sessions.", number)
    said = [
        tr_n("Ended after {n} session.", "Ended after {n} sessions.", number)
        if table.finished
        else tr("In session {number}.", number=number)
    ]
    if road:
        done = sum(one.done for one in road)
        said.append(
            tr_n(
                "{done} of {n} Milestone reached.",
                "{done} of {n} Milestones reached.",
                len(road),
                done=done,
            )
        )
    return " ".join(said)


def _sheet(one: Character, portrait: bytes) -> Sheet:
    facts = [(tr("Health"), wording.health(one.left, one.health))]
    if not one.ally:
        bonds = (
            tr("{name} (Organization)", name=bond.name) if bond.organization else bond.name
            for bond in one.relationships
        )
        soul = tr("Imagine {imagine}, Reason {reason}", imagine=one.imagine, reason=one.reason)
        means = tr("Belief {belief}, Wealth {wealth}", belief=one.belief, wealth=one.wealth_now)
        facts += [
            (tr("Soul"), soul),
            (tr("Means"), means),
            (tr("Strategies"), " · ".join(f"{way.name} {way.rating}" for way in one.strategies)),
            (tr("Relationships"), " · ".join(bonds)),
            (tr("Belongings"), " · ".join(one.belongings)),
        ]
    return Sheet(
        one.called,
        " · ".join(filter(None, (tr("An ally") if one.ally else one.role, one.pronouns))),
        [wording.tag_label(tag) for tag in one.tags],
        [(what, said) for what, said in facts if said],
        one.about,
        b64encode(portrait).decode(),
    )


def _secrets(desk: Desk) -> Iterator[tuple[str, str]]:
    written = (
        (tr("Notes"), desk.notes),
        (tr("The next Milestone"), desk.prep.milestone),
        (tr("Challenges"), desk.prep.challenges),
        (tr("An entrance"), desk.prep.entrance),
        (tr("Relationships"), desk.prep.relationships),
        (tr("A place"), desk.prep.place),
    )
    return ((title, text) for title, text in written if text)


def _prepared(one: Challenge) -> Sheet:
    facts = [(tr("Ratings"), wording.full_health(one.ratings))]
    return Sheet(one.name, tr("A prepared Challenge"), [tag.text for tag in one.tags], facts)
