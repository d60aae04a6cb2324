"""`/chaser buy`: what a purchase does to Wealth."""

from functools import partial

import discord
from discord import app_commands

from cogs.chaser.characters import parts
from cogs.chaser.characters.prices import all_of_it, read_price
from cogs.chaser.characters.sheet import sheet_screen
from cogs.chaser.common.links import BUY, running
from cogs.chaser.common.table import Here, after, chaser, draws
from cogs.chaser.common.wording import safe_name
from cogs.kit import Form, Note, Route, Screen, Tap, Text, tapped
from cogs.kit.text import lines, safe, tr
from engine.chaser.characters.wealth import MEANS, Purchase, money, refuse_unless_buyer
from engine.chaser.model.character import Character
from engine.chaser.model.events import Loss, Purchased
from engine.language import Phrase
from engine.words import NAME

PAY = Route[int, int, int]("chaser.pay")


@chaser.command(description="Spend Wealth on something")
@app_commands.describe(
    price="Such as 250, £40, 1.5k or all",
    what="What it buys",
    player="For the GM: whose Wealth",
)
@tapped
async def buy(
    tap: Tap, price: str = "", what: str = "", player: discord.User | None = None
) -> None:
    here = await running(tap, None)
    buyer = here.character_of(player.id if player else tap.user_id)
    if price:
        await _pay(tap, here, buyer, buyer.purchases, price, what)
    else:
        await _ask(tap, here, buyer, what)


@BUY.handler
async def pressed(tap: Tap, game_id: int) -> None:
    here = await running(tap, game_id)
    await _ask(tap, here, here.character_of(tap.user_id))


@PAY.handler
async def pay(tap: Tap, game_id: int, character: int, purchases: int) -> None:
    here = await running(tap, game_id)
    buyer, typed = here.character(character), tap.fields
    if tap.filled:
        await _pay(tap, here, buyer, purchases, typed.get("price", ""), typed.get("what", ""))
    else:
        await _ask(tap, here, buyer)


async def _ask(tap: Tap, here: Here, buyer: Character, what: str = "") -> None:
    if buyer.player != tap.user_id:
        here.gm_only(Phrase("Only the GM can spend someone else's Wealth."))
    refuse_unless_buyer(buyer)
    hint = tr("Such as 250, £40, 1.5k or {all}", all=all_of_it())
    fields: list[Note | Text] = [
        Note(lines(parts.wealth(buyer), _terms(buyer))),
        Text("what", tr("What do you buy?"), what, limit=NAME, required=False),
        Text("price", tr("Price"), hint=hint, limit=30),
    ]
    await tap.form(Form(tr("Buy something"), PAY(here.id, buyer.id, buyer.purchases), fields))


def _terms(buyer: Character) -> str:
    if not (means := MEANS.get(buyer.wealth_now)):
        return tr("No price is too high.")
    half, whole = money(-(-means // 2), buyer.currency), money(means, buyer.currency)
    if buyer.wealth_now == 1:
        return tr("You can spend {whole}, and Wealth can fall no lower.", whole=whole)
    return lines(
        tr("- Under {half}: no loss, if the GM agrees", half=half),
        tr("- {half} or more: 1 less Wealth until the session ends", half=half),
        tr("- {whole}, which is all of it: 1 less Wealth for good", whole=whole),
    )


async def _pay(
    tap: Tap, here: Here, buyer: Character, purchases: int, price: str, what: str
) -> None:
    cents, currency = read_price(price, buyer)
    here = await after(tap, here.id, Purchase(buyer.id, purchases, cents, what, currency))
    if not tap.answered:
        await tap.show(await sheet_screen(tap, here, here.character(buyer.id), tr("**Bought.**")))


@draws(Purchased)
def purchased(game_id: int, event: Purchased) -> Screen:
    name, price = safe_name(event.name), money(event.cents, event.currency)
    bought = (
        tr(
            "💰 **{name}** spends {price} on “{what}”.",
            name=name,
            price=price,
            what=safe(event.what),
        )
        if event.what
        else tr("💰 **{name}** spends {price}.", name=name, price=price)
    )
    return Screen(lines(bought, _cost(event), _why(event)))


def _cost(event: Purchased) -> str:
    before, after = event.before, event.after
    if event.loss is Loss.NONE:
        return tr("Wealth stays at {n}, if the GM agrees.", n=after)
    if after == before:
        return tr("Wealth stays at {n}, the least there is.", n=after)
    if event.loss is Loss.FOR_GOOD:
        return tr("**Wealth {before} → {after}** for good.", before=before, after=after)
    return tr("**Wealth {before} → {after}** until the session ends.", before=before, after=after)


def _why(event: Purchased) -> str:
    sum_of = partial(money, currency=event.currency)
    tally = sum_of(event.tally)
    if event.before not in MEANS:
        return tr("-# Small purchases this session: {tally}.", tally=tally)
    means = sum_of(MEANS[event.before])
    if event.loss is Loss.FOR_GOOD:
        return tr("-# That was all that they could spend.")
    if event.loss is Loss.SESSION:
        return tr("-# That is half or more of the {means} that they could spend.", means=means)
    if event.tally > MEANS[event.before]:
        return tr(
            "-# Small purchases this session come to {tally}, over their {means}.",
            tally=tally,
            means=means,
        )
    return tr("-# Small purchases this session: {tally} of {means}.", tally=tally, means=means)
