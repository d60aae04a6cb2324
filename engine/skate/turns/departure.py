"""What happens once both Alters have sealed: Copy, the disclosures, and the next Arrival."""

from msgspec.structs import replace

from engine.chance import Chance
from engine.skate.model.events import STREAMS, DuelEvent, Ended, Entry, Played, Tied
from engine.skate.model.piles import Dealer
from engine.skate.model.state import SEATS, Duel, Lucidity
from engine.skate.model.terms import (
    AWAKE,
    Action,
    ActionResult,
    Copied,
    Disclosures,
    Ending,
    Finish,
    Look,
)
from engine.skate.model.traits import Tell

REMEMBERED = 5  # things established by Progress


def start(duel: Duel, chance: Chance, events: list[DuelEvent]) -> Duel:
    """Turn 1, of a new duel or after a tie."""
    for seat, alter in enumerate(duel.alters):
        trait = alter.persona.trait
        dealer = Dealer(alter.piles, STREAMS[seat], chance, events)
        dealer.start_afresh()
        for _ in range(trait.starting_cards):
            dealer.gain(trait.hand_limit)
        duel = duel.changing(
            seat,
            piles=dealer.piles(),
            wakefulness=trait.starting_wakefulness,
            scries=0,
            news=Disclosures(restarted=duel.ties > 0),
        )
    return replace(duel, step=duel.step + 1, turn=1)


def depart(duel: Duel, chance: Chance, events: list[DuelEvent]) -> Duel:
    turns = [alter.lucidity for alter in duel.alters if alter.lucidity]
    results = [turn.result for turn in turns]
    copies = [_copy(results[seat], results[1 - seat]) for seat in SEATS]

    for seat in SEATS:
        duel = _arrive(
            duel, seat, results[1 - seat], copies[seat], copies[1 - seat], chance, events
        )
    # This is a second loop because it tells of the other Alter after that one's own Arrival.
    for seat in SEATS:
        duel = _overhear(duel, seat, results[1 - seat])
    duel = _close_turn(duel, events, settled=True)

    first, second = (alter.wakefulness for alter in duel.alters)
    if max(first, second) < AWAKE:
        return replace(duel, step=duel.step + 1, turn=duel.turn + 1)
    if first != second:
        return end(duel, Finish.WOKE, int(second > first), chance, events)
    events.append(Tied(duel.step))
    return start(replace(duel, ties=duel.ties + 1), chance, events)


def end(
    duel: Duel,
    how: Finish,
    winner: int | None,
    chance: Chance,
    events: list[DuelEvent],
    by: int | None = None,
) -> Duel:
    if how is not Finish.WOKE:
        for seat in SEATS:
            duel = duel.changing(seat, news=Disclosures(), found=None)
        duel = _close_turn(duel, events, settled=False)
    ending = Ending(how, winner, chance.seed.secret, chance.seed.mix, by)
    events.append(Ended(duel.step, ending))
    return replace(duel, ending=ending, halt=None, draw_offer=None, agreed=(), volunteers=())


def _copy(mine: ActionResult, theirs: ActionResult) -> Copied | None:
    if mine.action is not Action.COPY:
        return None
    copied = theirs.effect + (mine.critical is not None)
    wakefulness, harm = -1, 0
    if mine.success and theirs.action is Action.WAKE_UP and theirs.success:
        wakefulness = copied
    elif mine.success and theirs.action is Action.HARM:
        wakefulness, harm = (-1, copied) if theirs.success else (-2, 0)
    return Copied(mine.success, theirs.action, theirs.success, theirs.effect, wakefulness, harm)


def _arrive(
    duel: Duel,
    seat: int,
    theirs: ActionResult,
    copy: Copied | None,
    their_copy: Copied | None,
    chance: Chance,
    events: list[DuelEvent],
) -> Duel:
    alter = duel.alters[seat]
    trait = alter.persona.trait
    harm = theirs.effect if theirs.action is Action.HARM else None
    if their_copy and their_copy.harm:
        harm = their_copy.harm

    dealer = Dealer(alter.piles, STREAMS[seat], chance, events)
    lost = dealer.lose(max(0, (harm or 0) - trait.ward))
    gift = dealer.gain(trait.hand_limit) if theirs.gives_card else None
    return duel.changing(
        seat,
        piles=dealer.piles(),
        wakefulness=max(0, alter.wakefulness + (copy.wakefulness if copy else 0)),
        news=Disclosures(their_copy is not None, harm, lost, gift, copy),
    )


def _overhear(duel: Duel, seat: int, theirs: ActionResult) -> Duel:
    news, other = duel.alters[seat].news, duel.alters[1 - seat]
    if news.copied and news.copied.worked and theirs.scried:
        news = replace(news, their_card=other.piles.deck[0])
    match other.persona.trait.discloses:
        case Tell.ACTION:
            news = replace(news, action=theirs.action)
        case Tell.SCRY:
            news = replace(news, scried=theirs.scried)
        case Tell.HAND:
            news = replace(news, held=len(other.piles.hand))
        case Tell.WAKEFULNESS:
            news = replace(news, wakefulness=other.wakefulness)
    return duel.changing(seat, news=news)


def _close_turn(duel: Duel, events: list[DuelEvent], *, settled: bool) -> Duel:
    """Move whatever was played and written from the state into the history."""
    for seat, alter in enumerate(duel.alters):
        if (turn := alter.lucidity) is None:
            continue
        events.append(_played(duel, seat, turn, settled))
        answered = (*duel.answered, *((duel.scape_of(seat), card) for card in turn.prompts))
        duel = replace(duel.changing(seat, lucidity=None), answered=tuple(dict.fromkeys(answered)))
        page, name, scape = turn.written, alter.persona.name, duel.scape_of(seat)
        entry = Entry(duel.step, duel.turn, seat, name, scape, page.entry, page.response)
        if alter.sealed:
            events.append(entry)
            duel = duel.changing(1 - seat, found=page).changing(seat, last_entry=duel.step)
        elif page.entry or page.response:
            events.append(replace(entry, unsealed=True))
            duel = duel.changing(seat, has_unsealed=True)
        if turn.established:
            established = (*alter.established, turn.established)[-REMEMBERED:]
            duel = duel.changing(seat, established=established)
    return duel


def _played(duel: Duel, seat: int, turn: Lucidity, settled: bool) -> Played:
    alter = duel.alters[seat]
    return Played(
        duel.step,
        duel.turn,
        seat,
        duel.scape_of(seat),
        turn.result,
        turn.roll,
        turn.prompts,
        alter.wakefulness,
        alter.piles.hand,
        paid_to_look=turn.look is Look.PAID,
        saw=alter.piles.next_card,
        news=alter.news if settled else None,
    )
