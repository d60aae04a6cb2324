"""`/dice`: a person's and a server's dialect, and a channel's GM."""

from discord import app_commands

from cogs.dice import dialects
from cogs.dice.for_gm import NAMED_GM, NamedGm, answer_buttons, campaign_gms, named_gm
from cogs.kit import Block, Button, Divider, Form, PeopleBox, Route, Screen, Tap, tapped
from cogs.kit.prefs import set_person_prefs, set_server_prefs
from cogs.kit.text import mention, tr
from engine.refusal import Refusal
from engine.words import NOBODY

SETTINGS = Route[()]("dice.settings")
DIALECT = Route[bool]("dice.dialect")  # True for the server's
NAME_GM = Route[()]("dice.gm")
NO_GM = Route[()]("dice.no-gm")


@app_commands.command(name="dice", description="Choose how I read dice, and this channel's GM")
@tapped
async def dice_command(tap: Tap) -> None:
    await show(tap)


@SETTINGS.handler
async def show(tap: Tap) -> None:
    blocks: list[Block] = [f"### {tr('Dice')}", *await dialects.own_menu(tap, DIALECT(False))]
    if tap.place.guild_id:
        if tap.admin:
            blocks += await dialects.servers_menu(tap, DIALECT(True))
        blocks += [Divider(), *await _gm_blocks(tap)]
    await tap.show(Screen(blocks=blocks))


async def _gm_blocks(tap: Tap) -> list[Block]:
    if gms := await campaign_gms(tap):
        gm = gms[0]
        return [tr("**{gm} is the GM here**, as they run this channel's campaign.", gm=mention(gm))]
    pick = Button(tr("Name the GM"), NAME_GM())
    if not (gm := await named_gm(tap)):
        return [tr("**This channel has no GM.** Name one, to get each `/roll` with `gm`."), pick]
    text = tr("**{gm} is the GM here**, and gets each `/roll` with `gm`.", gm=mention(gm))
    return [text, [pick, Button(tr("No GM"), NO_GM())]] if _may_replace(tap, gm) else [text]


@DIALECT.handler
async def choose_dialect(tap: Tap, for_server: bool) -> None:
    dialect = dialects.chosen(tap)
    if not for_server:
        await set_person_prefs(tap.store, tap.user_id, dialect=dialect)
    elif tap.admin and tap.place.guild_id:
        await set_server_prefs(tap.store, tap.place.guild_id, dialect=dialect)
    else:
        raise Refusal("That is for people who may manage this server.")
    await show(tap)


@NAME_GM.handler
async def name_gm(tap: Tap) -> None:
    if not tap.people:
        who = PeopleBox("who", tr("Who is the GM of this channel?"))
        await tap.form(Form(tr("Name the GM"), NAME_GM(), [who]))
        return
    await _set_gm(tap, gm := tap.people[0])
    text = tr(
        "{person} named {gm} the GM of this channel. `/roll` with `gm` now goes to them.",
        person=mention(tap.user_id),
        gm=mention(gm),
    )
    tap.bot.pings.count(tap.user_id, [gm], tap.place.channel_id)
    ping = await tap.bot.pings.allowed(tap.user_id, [gm])
    await tap.announce(text if gm == tap.user_id else Screen(text, answer_buttons(), ping=ping))


@NO_GM.handler
async def no_gm(tap: Tap) -> None:
    here = str(tap.place.channel_id)
    if not await tap.store.shelf.get(NAMED_GM, tap.place.guild_id, here):
        raise Refusal("No GM was named here. A thread has its channel's GM: change that there.")
    await _set_gm(tap, NOBODY)
    await tap.announce(
        tr("{person} took away the GM that was named here.", person=mention(tap.user_id))
    )


async def _set_gm(tap: Tap, gm: int) -> None:
    """Secret rolls go to the GM, so the channel always hears of a change."""
    if not tap.place.guild_id:
        raise Refusal("Only a server's channel can have a GM.")
    tap.must_post()
    inherited = await named_gm(tap)

    def named(old: NamedGm | None) -> NamedGm | None:
        if not _may_replace(tap, old.user if old and old.user > NOBODY else inherited):
            raise Refusal("Only the GM, or someone who may manage this channel, can change the GM.")
        return NamedGm(gm, accepted=gm == tap.user_id, mentioned=True) if gm else None

    await tap.store.shelf.change(NAMED_GM, tap.place.guild_id, named, str(tap.place.channel_id))
    await show(tap)


def _may_replace(tap: Tap, gm: int) -> bool:
    return gm in (NOBODY, tap.user_id) or tap.admin or tap.interaction.permissions.manage_channels
