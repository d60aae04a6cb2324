"""Gets a private roll to the GM: by DM, or else behind a button that only they can open."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from cogs.dice.wording import picture_of, told
from cogs.kit import Access, Button, Route, Screen, Tap, languages
from cogs.kit.consent import blocked_by
from cogs.kit.delivery.members import access_in
from cogs.kit.delivery.notices import stop_button
from cogs.kit.delivery.posts import send_dm
from cogs.kit.prefs import person_prefs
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
    accepted: bool = False  # Until then they get no DM, and no mention but the first.
    mentioned: bool = False


SealedRolls = tuple[Sealed, ...]
SEALED = Kind[SealedRolls]("rolls-for-gm", SealedRolls)
NAMED_GM = Kind("channel-gm", NamedGm)  # a server's, under the channel's id

OPEN = Route[int, int]("roll.open")
ANSWER = Route[bool]("dice.gm-answer")  # True accepts the seat.


async def campaign_gms(tap: Tap) -> tuple[int, ...]:
    """A campaign that is only linked to this channel gives way to a GM who was named here."""
    listing = await tap.store.find(CHASER.kind, tap.place)
    if listing is None:
        return ()
    is_linked = listing.place.channel_id not in (tap.place.channel_id, tap.place.parent_id)
    if is_linked and await named_gm(tap):
        return ()
    # The listing's first player is not the GM while that seat is empty, so load the campaign.
    return (await tap.store.load(CHASER, listing.id)).state.gms


async def named_gm(tap: Tap) -> int:
    return (await _seat(tap))[1].user


async def _seat(tap: Tap) -> tuple[str, NamedGm]:
    """The GM that this channel has named, and where. A thread with none has its channel's."""
    guild_id, *channels = tap.place
    for channel in map(str, filter(None, channels if guild_id else ())):
        named = await tap.store.shelf.get(NAMED_GM, guild_id, channel)
        if named and named.user > NOBODY:
            return channel, named
    return "", NamedGm(NOBODY)


async def gms_here(tap: Tap) -> tuple[int, ...]:
    tap.must_post()
    gms = await campaign_gms(tap) or tuple(filter(None, [await named_gm(tap)]))
    if not gms:
        raise Refusal(
            "This channel has no campaign and has named no GM, so nothing was rolled. Name one "
            "with /dice, or roll with private instead."
        )
    if not (present := await tap.bot.members.who_sees(gms, tap.place)):
        raise Refusal(
            "The GM can't see this channel, so nothing was rolled. Roll with private instead."
        )
    return tuple(gm for gm in gms if gm in present)


def answer_buttons() -> list[Button]:
    return [
        Button(tr("Send me the rolls"), ANSWER(True)),
        Button(tr("I'm not the GM"), ANSWER(False)),
    ]


async def send(tap: Tap, gm: int, request: RollRequest, throws: list[int]) -> None:
    sealed = Sealed(
        tap.interaction.id,
        gm,
        channel=tap.place.channel_id,
        notation=Words(request.notation, tap.user_id),
        comment=Words(request.comment, tap.user_id),
        throws=tuple(throws),
    )
    channel, named = await _seat(tap)
    if gm in await campaign_gms(tap):
        campaign = await tap.store.find(CHASER.kind, tap.place)
        is_willing = campaign is not None and gm in campaign.standing.players
        named = NamedGm(gm, accepted=is_willing, mentioned=True)
    wants_dm = not (await person_prefs(tap.store, gm)).mentions
    if named.accepted and wants_dm and tap.user_id not in await blocked_by(tap.store, gm):
        with speaking(await languages.of_person(tap.store, gm)):
            copy = replace(_copy(tap.user_id, sealed), controls=[stop_button()])
            if await send_dm(tap.bot, gm, copy):
                return
    await tap.store.shelf.change(SEALED, tap.user_id, lambda old: (*(old or ()), sealed)[-KEPT:])
    if is_first := not (named.accepted or named.mentioned):
        await _change_seat(tap, channel, gm, lambda old: replace(old, mentioned=True))
    text = tr(
        "{gm}, {person} made a private roll for you. I couldn't send it by DM.",
        gm=mention(gm),
        person=mention(tap.user_id),
    )
    buttons = [Button(tr("See the roll"), OPEN(tap.user_id, sealed.request))]
    if not named.accepted and gm == await named_gm(tap):
        buttons += answer_buttons()
    await tap.announce(Screen(text, buttons, ping=[gm] if named.accepted or is_first else []))


@ANSWER.handler
async def answer(tap: Tap, accepts: bool) -> None:
    channel, named = await _seat(tap)
    if named.user != tap.user_id:
        raise Refusal("That is for the person who is named as this channel's GM.")
    if accepts:
        tap.bot.pings.answered(tap.user_id, tap.place.channel_id)
        await _change_seat(tap, channel, tap.user_id, lambda old: replace(old, accepted=True))
        await tap.reply(tr("Each `/roll` with `gm` here now comes to you."))
        return
    await _change_seat(tap, channel, tap.user_id, lambda _: None)
    # Anyone may give the seat up, but only someone who may post has the channel told.
    tell = tap.announce if access_in(tap.interaction) is Access.POST else tap.reply
    await tell(tr("{person} took away the GM that was named here.", person=mention(tap.user_id)))


async def _change_seat(
    tap: Tap, channel: str, gm: int, edit: Callable[[NamedGm], NamedGm | None]
) -> None:
    """It does nothing if someone else has been named meanwhile."""
    await tap.store.shelf.change(
        NAMED_GM,
        tap.place.guild_id,
        lambda old: edit(old) if old and old.user == gm else old,
        channel,
    )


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
