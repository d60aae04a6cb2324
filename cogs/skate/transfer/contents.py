"""A duel's export, arranged for its pages. All text here is plain: the templates escape it."""

from collections.abc import Iterator
from typing import NamedTuple

from cogs import prose
from cogs.kit.text import tr
from cogs.skate.common import phrases
from cogs.skate.transfer.race import Race, race
from cogs.skate.turns.reports import copy_outcome, foresight
from engine.cards.playing import label
from engine.language import Phrase, day
from engine.skate.model.events import Entry, Epilogue, Joined, Played, Tied
from engine.skate.model.pack import Scape, worded_prompt, worded_trait
from engine.skate.transfer.export import DuelExport
from engine.words import NOBODY

_MOTTOES = {
    Scape.DREAM: Phrase("Where everything asks you to stay."),
    Scape.NIGHTMARE: Phrase("Where nothing means to let you go."),
}
_TITLES = {Scape.DREAM: Phrase("The Dreamscape"), Scape.NIGHTMARE: Phrase("The Nightmarescape")}


class AlterCard(NamedTuple):
    name: str
    pronouns: str
    home: Scape
    about: str
    description: str
    skills: str  # empty if they are secret from this reader


class JournalPage(NamedTuple):
    turn: str
    seat: int
    name: str
    prompts: list[tuple[str, str]]  # card and text
    lines: list[list[prose.Run]]  # none if it was told aloud
    response: list[list[prose.Run]]
    state: str  # such as "(edited)"


class EpiloguePage(NamedTuple):
    name: str
    prompt: str
    lines: list[list[prose.Run]]


class Journal(NamedTuple):
    scape: Scape
    title: str
    motto: str
    pages: list[JournalPage]


class TestRow(NamedTuple):
    seat: int
    name: str
    verdict: str
    cards: list[str]
    dice: tuple[int, ...]
    arithmetic: str
    after: str
    wakefulness: int


class TurnRow(NamedTuple):
    title: str
    tests: list[TestRow]
    tied: bool


class Keepsake:
    def __init__(self, duel: DuelExport) -> None:
        self._board = board = duel.table.board
        self._prompts = duel.table.prompts
        self._events = [moment.event for moment in duel.history]
        self._played = {(e.step, e.seat): e for e in self._events if isinstance(e, Played)}
        self._ties = {event.step for event in self._events if isinstance(event, Tied)}
        joined = {event.seat: event for event in self._events if isinstance(event, Joined)}

        self.alters = [self._alter(seat, joined.get(seat)) for seat in range(len(board.seats))]
        self.title = duel.table.title
        self.over = board.ending is not None
        self.outcome = self._outcome()
        days = list(dict.fromkeys(day(one.at) for one in (*duel.history[:1], *duel.history[-1:])))
        self.dates = (
            tr("{first} to {last}", first=days[0], last=days[1]) if days[1:] else "".join(days)
        )
        self.epilogues = list(self._epilogues())
        self.journals = [
            Journal(scape, str(_TITLES[scape]), str(_MOTTOES[scape]), self._pages(scape))
            for scape in Scape
        ]
        self.turns = list(self._turns())
        self.race: Race | None = None
        if self.over and self._played:
            starts = [joined[seat].persona.trait.starting_wakefulness for seat in sorted(joined)]
            self.race = race(list(self._played.values()), starts, self._ties)

    def _alter(self, seat: int, joined: Joined | None) -> AlterCard:
        one, skills = self._board.seats[seat], []
        if joined:
            persona, trait = joined.persona, worded_trait(joined.persona.trait)
            skills.append(
                tr(
                    "Awaken {awaken} and Sabotage {sabotage} at home.",
                    awaken=persona.awaken,
                    sabotage=persona.sabotage,
                )
            )
            if trait.name:
                skills.append(tr("Trait: {name}. {text}", name=trait.name, text=trait.text))
        home = phrases.SCAPES[one.home]
        if one.player == NOBODY:
            about = tr("At home in the {scape}, and written by the bot.", scape=home)
        else:
            about = tr("At home in the {scape}.", scape=home)
        name, pronouns = one.name or "", one.pronouns or ""
        return AlterCard(name, pronouns, one.home, about, one.about or "", " ".join(skills))

    def _outcome(self) -> str:
        board = self._board
        if board.ending is None:
            return tr("Both still sleep. This is turn {turn}.", turn=board.turn)
        return phrases.outcome(board.ending, [alter.name for alter in self.alters])

    def _epilogues(self) -> Iterator[EpiloguePage]:
        if self._board.ending is None:
            return
        written = (event for event in self._events if isinstance(event, Epilogue))
        for one in sorted(written, key=lambda one: one.seat):
            other = self.alters[1 - one.seat].name
            prompt = phrases.closing_prompt(self._board.ending, one.seat, other)
            yield EpiloguePage(one.name, prompt, prose.lines_of(one.text))

    def _title(self, step: int, turn: int) -> str:
        return phrases.turn(turn, sum(tie < step for tie in self._ties))

    def _pages(self, scape: Scape) -> list[JournalPage]:
        pages = []
        for entry in self._events:
            if isinstance(entry, Entry) and entry.scape is scape:
                played = self._played.get((entry.step, entry.seat))
                cards = played.prompts if played else entry.prompts
                prompts = [
                    (label(card), worded_prompt(self._prompts[scape][card])) for card in cards
                ]
                title = self._title(entry.step, entry.turn)
                lines = prose.lines_of(entry.text) if entry.text else []
                asks = prose.lines_of(entry.response) if entry.response else []
                state = phrases.state_of(entry)
                pages.append(
                    JournalPage(title, entry.seat, entry.name, prompts, lines, asks, state)
                )
        return pages

    def _turns(self) -> Iterator[TurnRow]:
        steps: dict[int, list[Played]] = {}
        for played in self._played.values():
            steps.setdefault(played.step, []).append(played)
        for step, both in steps.items():
            tests = [self._test(played) for played in both]
            yield TurnRow(self._title(step, both[0].turn), tests, step in self._ties)

    def _test(self, played: Played) -> TestRow:
        result = played.result
        return TestRow(
            played.seat,
            self.alters[played.seat].name,
            phrases.verdict(result),
            [label(card) for card in result.cards],
            result.dice,
            phrases.arithmetic(result),
            " ".join(_aftermath(played)),
            played.wakefulness,
        )


def _aftermath(played: Played) -> Iterator[str]:
    news = played.news
    yield from foresight(played)
    if news and news.copied:
        yield copy_outcome(news.copied, played.wakefulness)
    if news and news.their_card:
        yield tr("Saw the other's next card, {card}.", card=label(news.their_card))
    if news and news.lost:
        yield tr("Took {n} Harm, and lost {cards}.", n=news.harm, cards=phrases.cards(news.lost))
    elif news and news.harm:
        yield tr("Took {n} Harm.", n=news.harm)
    if news and news.gift:
        yield tr("Was dealt {card}.", card=label(news.gift))
    yield phrases.hand(played.hand) + "."
