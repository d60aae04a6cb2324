"""A channel's decks: how they stand, shuffling, adding and removing."""

from discord import app_commands
from msgspec.structs import replace

from cogs.cards.finding import (
    WHICH,
    SeenDeck,
    adding,
    deck_commands,
    decks_here,
    decks_to_use,
    kinds_of_deck,
    look,
    opened,
    pressed,
)
from cogs.cards.routes import DISCARDS, HAND, REMOVE, SHUFFLE
from cogs.cards.shelf import DECKS
from cogs.cards.wording import card_screen, footer, with_reversals
from cogs.kit import Button, Divider, Screen, Style, Tap, tapped
from cogs.kit.text import mention, safe, tr, tr_n
from engine.cards.model import DeckView, RemoveDeck, ShuffleDeck, ShuffleDiscards
from engine.cards.names import listed
from engine.cards.rules import RULES, OthersHoldCards
from engine.files import excerpt
from engine.refusal import Refusal


@deck_commands.command(description="How many cards are left, which are out, and who holds how many")
@app_commands.describe(deck=WHICH)
@app_commands.autocomplete(deck=decks_here)
@tapped
async def status(tap: Tap, deck: str | None = None) -> None:
    here = await look(tap, deck)
    seen = here.seen
    others = [one for one in here.every if one is not seen]
    blocks = [
        tr_n(
            "**{n} card** left, of {size}.",
            "**{n} cards** left, of {size}.",
            seen.left,
            size=seen.size,
        ),
        footer(seen.deck, tr("with jokers") if seen.jokers else with_reversals(seen.reversals)),
        tr("Face up: {cards}", cards=safe(listed(seen.face_up, seen.deck)))
        if seen.face_up
        else None,
        tr("Discarded face down: {count}", count=seen.face_down) if seen.face_down else None,
        *_holders(seen),
        Divider(),
        tr("Other decks here:") if others else None,
        *map(_in_a_line, others),
        footer(
            None,
            tr(
                "`/draw` takes cards, `/deck shuffle` puts them back, and `/deck add` brings in "
                "a tarot or another deck."
            ),
        ),
    ]
    ids = here.game_id, here.number
    buttons = []
    if seen.hand:
        buttons.append(Button(tr("See my hand"), HAND(*ids, 0)))
    if seen.face_down:
        buttons.append(Button(tr("Shuffle the discards in"), DISCARDS(*ids)))
    await tap.reply(card_screen(blocks, buttons))


@DISCARDS.handler
async def shuffle_discards(tap: Tap, game_id: int, deck: int) -> None:
    await tap.play(RULES, game_id, ShuffleDiscards(deck))
    await tap.show(tr("The deck is shuffled."))


def _holders(seen: DeckView) -> list[str]:
    return [
        tr_n("{name} holds {n} card.", "{name} holds {n} cards.", count, name=mention(who))
        for who, count in seen.held.items()
    ]


def _in_a_line(seen: DeckView) -> str:
    name = safe(seen.deck.title or tr("The usual deck"))
    return "- " + tr_n("{deck}: {n} card left", "{deck}: {n} cards left", seen.left, deck=name)


@deck_commands.command(description="Put every card back, from hands too, and shuffle")
@app_commands.describe(
    jokers="Play with the two jokers, from now on",
    keep_hands="Leave people their hands",
    only_discards="Shuffle in only the face-down discards. Hands and face-up cards stay",
    reversals="Let tarot cards or your own come upside down, from now on",
    deck=WHICH,
)
@app_commands.autocomplete(deck=decks_to_use)
@tapped
async def shuffle(
    tap: Tap,
    jokers: bool | None = None,
    keep_hands: bool = False,
    only_discards: bool = False,
    reversals: bool | None = None,
    deck: str | None = None,
) -> None:
    if only_discards and (jokers, reversals) != (None, None):
        raise Refusal("Jokers and reversals change in a whole shuffle. Leave only_discards out.")
    here = await opened(tap, deck)
    if only_discards:
        await tap.play(RULES, here.game_id, ShuffleDiscards(here.number))
        return
    move = ShuffleDeck(jokers, keep_hands, here.number, reversals)
    try:
        await _shuffle(tap, here, move)
    except OthersHoldCards:
        await tap.reply(_ask_about_hands(await pressed(tap, here.game_id, here.number), move))


def _ask_about_hands(here: SeenDeck, move: ShuffleDeck) -> Screen:
    def answer(keep_hands: bool) -> str:
        step = here.seen.step
        return SHUFFLE(here.game_id, step, keep_hands, move.jokers, move.reversals, here.number)

    buttons = [Button(tr("Shuffle hands in too"), answer(False), Style.DANGER)]
    if not (here.seen.jokers and move.jokers is False):
        buttons.insert(0, Button(tr("Leave the hands"), answer(True), Style.PRIMARY))
    question = tr("**Take back everyone's hand?** That can't be undone.")
    blocks = [question, *_holders(here.seen), footer(here.seen.deck)]
    return card_screen(blocks, buttons)


@SHUFFLE.handler
async def shuffle_as_agreed(
    tap: Tap,
    game_id: int,
    step: int,
    keep_hands: bool,
    jokers: bool | None,
    reversals: bool | None,
    deck: int,
) -> None:
    move = ShuffleDeck(jokers, keep_hands, deck, reversals, agreed_at=step)
    await _shuffle(tap, await pressed(tap, game_id, deck), move)
    await tap.show(tr("The deck is shuffled."))


async def _shuffle(tap: Tap, here: SeenDeck, move: ShuffleDeck) -> None:
    written = await DECKS.get(tap, here.seen.source) if here.seen.source else None
    await tap.play(RULES, here.game_id, replace(move, faces=written.faces if written else ()))


@deck_commands.command(description="Add a deck to this channel: a tarot, more cards, or your own")
@app_commands.describe(
    kind="Tarot, Playing cards, or a deck from /deck write",
    name="What to call it here",
    reversals="Let cards come upside down",
)
@app_commands.autocomplete(kind=kinds_of_deck)
@tapped
async def add(tap: Tap, kind: str, name: str | None = None, reversals: bool = False) -> None:
    move = await adding(tap, kind)
    if move is None:
        raise Refusal(DECKS.unknown.message, name=excerpt(kind))
    if name:
        move = replace(move, name=name, author=0)
    await tap.play(RULES, (await opened(tap)).game_id, replace(move, reversals=reversals))


@deck_commands.command(description="Take a named deck out of this channel")
@app_commands.describe(deck="Which deck")
@app_commands.autocomplete(deck=decks_here)
@tapped
async def remove(tap: Tap, deck: str) -> None:
    here = await look(tap, deck)
    question = tr(
        "**Remove {deck} from this channel?** Its order and its hands are lost.",
        deck=safe(here.seen.deck.title),
    )
    sure = Button(tr("Remove the deck"), REMOVE(here.game_id, here.number), Style.DANGER)
    await tap.reply(card_screen([question, *_holders(here.seen)], [sure]))


@REMOVE.handler
async def remove_as_agreed(tap: Tap, game_id: int, deck: int) -> None:
    await tap.play(RULES, game_id, RemoveDeck(deck))
    await tap.show(tr("The deck is removed."))
