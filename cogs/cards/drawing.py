"""The ways that cards come off the top: drawing, dealing and peeking."""

from typing import Annotated

from discord import app_commands
from msgspec import Meta

from cogs.cards.finding import WHICH, deck_commands, deck_seen, decks_to_use, opened, pressed
from cogs.cards.hands import show_hand
from cogs.cards.routes import DEAL, DRAW, TAKE
from cogs.cards.wording import bold, card_screen, footer, left, texts
from cogs.kit import Button, Form, PeopleBox, Style, Tap, tapped
from cogs.kit.text import tr, tr_n
from engine.cards.model import MOST_CARDS, MOST_DEALT_TO, USUAL, DealCards, DrawCards, Peek, Saw
from engine.cards.rules import RULES
from engine.refusal import Refusal, Stale

Count = app_commands.Range[int, 1, MOST_CARDS]


@app_commands.command(description="Draw from this channel's deck. No card repeats until a shuffle")
@app_commands.describe(count="How many cards", private="Keep them secret, in your hand", deck=WHICH)
@app_commands.autocomplete(deck=decks_to_use)
@tapped
async def draw(tap: Tap, count: Count = 1, private: bool = False, deck: str | None = None) -> None:
    here = await opened(tap, deck)
    await _draw(tap, here.game_id, DrawCards(count, private, deck=here.number))


@DRAW.handler
async def draw_another(tap: Tap, game_id: int, step: int, deck: int = USUAL) -> None:
    await tap.play(RULES, game_id, DrawCards(step=step, deck=deck))


@TAKE.handler
async def draw_to_hand(tap: Tap, game_id: int, held: int, deck: int) -> None:
    try:
        await _draw(tap, game_id, DrawCards(private=True, deck=deck, holding=held))
    except Stale as stale:
        await show_hand(tap, await pressed(tap, game_id, deck), str(stale))


async def _draw(tap: Tap, game_id: int, move: DrawCards) -> None:
    played = await tap.play(RULES, game_id, move)
    if move.private:
        here = deck_seen(game_id, played.game.state, tap.user_id, move.deck)
        cards = bold(here.seen.hand[-move.count :], here.seen.deck)
        await show_hand(tap, here, tr("You drew {cards}, in secret.", cards=cards))


@deck_commands.command(description="Deal secret hands to several people")
@app_commands.describe(count="How many cards each", deck=WHICH)
@app_commands.autocomplete(deck=decks_to_use)
@tapped
async def deal(tap: Tap, count: Count = 1, deck: str | None = None) -> None:
    if not tap.place.guild_id:
        raise Refusal("There is nobody else here. Use a deck in a server's channel.")
    here = await opened(tap, deck)
    seen = here.seen
    if count > seen.left:
        raise Refusal("Too few cards are left. Deal fewer, or use /deck shuffle.")
    # Adding the deck may have taken too long for a form to be the reply, so a button opens it.
    choose = Button(tr("Deal to…"), DEAL(here.game_id, count, here.number), Style.PRIMARY)
    blocks = [
        tr_n("**Who gets {n} card each?**", "**Who gets {n} cards each?**", count),
        footer(seen.deck, left(seen.left)),
    ]
    await tap.reply(card_screen(blocks, [choose]))


@DEAL.handler
async def deal_to(tap: Tap, game_id: int, count: Annotated[int, Meta(ge=1)], deck: int) -> None:
    if not tap.people:
        hands = (await pressed(tap, game_id, deck)).seen.left // count
        hint = tr("Choose yourself too, if you are playing.")
        who = PeopleBox("who", tr("Players"), hint=hint, most=max(1, min(hands, MOST_DEALT_TO)))
        await tap.form(Form(tr("Deal to…"), DEAL(game_id, count, deck), [who]))
        return
    tap.bot.pings.count(tap.user_id, tap.people, game_id)
    played = await tap.play(RULES, game_id, DealCards(count, tuple(tap.people), deck))
    if tap.user_id in tap.people:
        here = deck_seen(game_id, played.game.state, tap.user_id, deck)
        await show_hand(tap, here, tr("The cards are dealt."))
    else:
        await tap.show(tr("The cards are dealt."))


@deck_commands.command(description="Look at the top cards. The channel is told that you looked")
@app_commands.describe(count="How many cards", deck=WHICH)
@app_commands.autocomplete(deck=decks_to_use)
@tapped
async def peek(tap: Tap, count: Count = 1, deck: str | None = None) -> None:
    here = await opened(tap, deck)
    played = await tap.play(RULES, here.game_id, Peek(count, here.number))
    (cards,) = (event.cards for event in played.outcome.events if isinstance(event, Saw))
    legend = played.game.state.numbered(here.number).legend(cards)
    blocks = [
        tr("From the top: {cards}", cards=bold(cards, legend)),
        texts(cards, legend),
        footer(legend, tr("Nothing has moved.")),
    ]
    await tap.reply(card_screen(blocks, pictured=cards))
