"""Gets a private roll to the GM: by DM, or else behind a button that only they can open."""

from msgspec import Struct

from cogs.dice.wording import picture_of, told
from cogs.kit import Button, Route, Screen, Tap, languages
from cogs.kit.delivery.posts import send_dm
from cogs.kit.text import lines, mention, tr
from engine.chaser.rules import RULES as CHASER
from engine.dice import roller
from engine.dice.notation import parse_clean
from engine.dice.terms import RollRequest
from engine.language import speaking
from engine.refusal import Refusal
from engine.store import Kind
from engine.words import NOBODY, Words

KEPT = 20


class Sealed(Struct, frozen=True, omit_defaults=True):
    """The dice as they fell, to be worded for whoever opens it."""

    request: int
    gm: int
    text: Words | None = None  # release 1.0.0 kept only this finished text
    channel: int = 0
    notation: Words | None = None
    comment: Words | None = None
    throws: tuple[int, ...] = ()


class NamedGm(Struct, frozen=True):
    user: int


SealedRolls = tuple[Sealed, ...]
SEALED = Kind[SealedRolls]("rolls-for-gm", SealedRolls)
NAMED_GM = Kind("channel-gm", NamedGm)  # a server's, under the channel's id

OPEN = Route[int, int]("roll.open")


async def campaign_gms(tap: Tap) -> tuple[int, ...]:
    campaign = await tap.store.find(CHASER.kind, tap.place)
    # The listing's first player is not the GM while that seat is empty, so load the campaign.
    return (await tap.store.load(CHASER, campaign.id)).state.gms if campaign else ()


async def named_gm(tap: Tap) -> int:
    """The GM that this channel has named. A thread with none has its channel's."""
    guild_id, *channels = tap.place
    for channel in filter(None, channels if guild_id else ()):
        named = await tap.store.shelf.get(NAMED_GM, guild_id, str(channel))
        if named and named.user > NOBODY:
            return named.user
    return NOBODY


async def gms_here(tap: Tap) -> tuple[int, ...]:
    if gms := await campaign_gms(tap):
        return gms
    if gm := await named_gm(tap):
        return (gm,)
    raise Refusal(
        "This channel has no campaign and has named no GM, so nothing was rolled. Name one with "
        "/dice, or roll with private instead."
    )


async def send(tap: Tap, gm: int, request: RollRequest, throws: list[int]) -> None:
    sealed = Sealed(
        tap.interaction.id,
        gm,
        channel=tap.place.channel_id,
        notation=Words(request.notation, tap.user_id),
        comment=Words(request.comment, tap.user_id),
        throws=tuple(throws),
    )
    with speaking(await languages.of_person(tap.store, gm)):
        if await send_dm(tap.bot, gm, _copy(tap.user_id, sealed)):
            return
    await tap.store.shelf.change(SEALED, tap.user_id, lambda old: (*(old or ()), sealed)[-KEPT:])
    text = tr(
        "{gm}, {person} made a private roll for you. I couldn't send it by DM.",
        gm=mention(gm),
        person=mention(tap.user_id),
    )
    button = Button(tr("See the roll"), OPEN(tap.user_id, sealed.request))
    await tap.announce(Screen(text, [button], ping=[gm]))


def _copy(person: int, sealed: Sealed) -> Screen:
    if not sealed.notation:
        return Screen(sealed.text or "")
    request = RollRequest(parse_clean(sealed.notation).expressions, sealed.comment or "")
    results = roller.roll(request, roller.Cup(sealed.throws))
    # These words come first so that they, and not the total, fill a notification's preview.
    opening = tr(
        "{person} made a private roll in {channel}, where you are the GM. The rest of the "
        "players will see it only if they choose to reveal it.",
        person=mention(person),
        channel=f"<#{sealed.channel}>",
    )
    rule = "-# " + "─" * 24  # keeps the total out of the preview when names are short
    return Screen(lines(opening, rule, told(person, request, results)), picture=picture_of(results))


@OPEN.handler
async def open_sealed(tap: Tap, person: int, request: int) -> None:
    kept = await tap.store.shelf.get(SEALED, person) if 0 < person < 1 << 63 else None
    copies = [each for each in kept or () if each.request == request]
    if not copies:
        raise Refusal("That roll is gone: I keep only a person's last {limit}.", limit=KEPT)
    if tap.user_id not in (person, *(copy.gm for copy in copies)):
        raise Refusal("That roll is for the GM alone.")
    await tap.reply(_copy(person, copies[0]))
