"""The channel's board before the first turn."""

from collections.abc import Iterator

from cogs.kit import Block, Button, Divider, Screen, Style
from cogs.kit.text import mention, safe, tr, tr_n
from cogs.skate.common import routes
from cogs.skate.common.phrases import HALTS, ICONS, SCAPES, TABLE_ACCENT, small
from engine.game import Pace
from engine.language import Phrase
from engine.skate.model import moves
from engine.skate.model.terms import Halt, Level, Options
from engine.skate.model.views import BoardView, Seat
from engine.words import NOBODY

PITCH = Phrase(
    "Two selves share one sleeping mind, and only one can wake. Each turn you act in secret, "
    "draw a card, and write."
)
CONTENT_NOTE = Phrase(
    "**Content note:** inner conflict, plurality, nightmares, unreality. It is no portrait of "
    "real plural people. You can rule topics out, and `/pause` at any time."
)
_PACES = {
    Pace.LIVE: Phrase("Played live."),
    Pace.RELAXED: Phrase("Played at a relaxed pace."),
    Pace.BY_POST: Phrase("Played by post."),
}


def invitation(game_id: int, view: BoardView) -> Screen:
    host, guest = view.seats
    step, controls = _next_step(game_id, view)
    blocks: list[Block] = [
        str(PITCH),
        Divider(),
        str(CONTENT_NOTE),
        Divider(),
        *(_seat(seat, view) for seat in view.seats),
        small(" ".join(terms(view.options))) if any(terms(view.options)) else None,
        step,
    ]
    ping = [] if view.open_invitation else [guest.player]
    title = _title(view.options, host, guest)
    # The fingerprint is behind this button, so that it can be noted before the first roll.
    controls.append(routes.more(game_id))
    return Screen(title, controls, ping=ping, blocks=blocks, accent=TABLE_ACCENT)


def _title(options: Options, host: Seat, guest: Seat) -> str:
    if options.practice is Level.GENTLE:
        return tr("**Dream Skate: a gentle practice duel**")
    if options.practice:
        return tr("**Dream Skate: a hard practice duel**")
    if guest.player == NOBODY:
        return tr("**{host} seeks a partner for Dream Skate.**", host=mention(host.player))
    people = {"host": mention(host.player), "guest": mention(guest.player)}
    return tr("**{host} invites {guest} to Dream Skate.**", **people)


def who(seat: Seat) -> str:
    """An Alter and its player."""
    player = tr("the bot") if seat.player == NOBODY else mention(seat.player)
    pronouns = f", {safe(seat.pronouns)}" if seat.pronouns else ""
    return f"**{safe(seat.name)}** ({player}{pronouns})" if seat.name else player


def _seat(seat: Seat, view: BoardView) -> str:
    name = tr("Anyone") if seat.player == NOBODY and not seat.name else who(seat)
    ready = " · ✅ " + tr("ready") if seat.name and not view.options.practice else ""
    return f"{ICONS[seat.home]} {SCAPES[seat.home]}: {name}{ready}"


def _next_step(game_id: int, view: BoardView) -> tuple[str | None, list[Button]]:
    host, guest = view.seats
    accept, decline = routes.ACCEPT(game_id), routes.button(game_id, moves.Decline())
    cancel, make = Button(tr("Cancel"), decline.id), Button(tr("Make my Alter"), accept)
    if view.halt:
        return halted(view), [routes.button(game_id, moves.Resume()), decline]
    if view.options.practice:
        quick = Button(tr("Quick start"), routes.QUICK(game_id), Style.PRIMARY)
        return tr("**Quick start** deals at once."), [quick, make, cancel]
    if guest.player == NOBODY:
        offer = routes.button(game_id, moves.Volunteer())
        people = {"host": mention(host.player), "name": mention(view.volunteer)}
        if not view.volunteer:
            return tr("**Anyone may offer.** {host} then answers.", **people), [offer, make, cancel]
        answers = routes.answers_to_volunteer(game_id, view.volunteer)
        return tr("**{name} offers to play.** Is it a yes, {host}?", **people), [
            *answers,
            offer,
            cancel,
        ]
    buttons = [Button(tr("Accept"), accept, Style.PRIMARY)]
    if view.swap_asked:
        people = {"host": mention(host.player), "guest": mention(guest.player)}
        asked = tr("**{guest} would rather trade homes.** Will you, {host}?", **people)
        buttons = [] if host.name and guest.name else buttons
        return asked, [*buttons, *routes.answers_to_swap(game_id), decline]
    buttons += routes.button(game_id, moves.ProposeSwap()), decline
    buttons.append(Button(tr("Decline and block"), routes.BLOCK(game_id)))
    if host.name or guest.name:
        late = mention((guest if host.name else host).player)
        return tr("**{name}, press Accept** to make your Alter.", name=late), buttons
    return tr("**Both press Accept** to make an Alter."), buttons


def halted(view: BoardView) -> str:
    return f"{HALTS[view.halt or Halt.PAUSED]} {resuming(view)}"


def resuming(view: BoardView) -> str:
    if view.options.practice or view.one_account or view.seats[1].player == NOBODY:
        return tr("It goes on when you press Resume.")
    if view.resuming:
        return tr("One has pressed Resume. It goes on when the other does.")
    return tr("It goes on when both press Resume.")


def terms(options: Options) -> Iterator[str]:
    if not options.practice:
        yield str(_PACES[options.pace])
    if (hours := options.deadline_hours) and hours % 24:
        yield tr_n(
            "After waiting {n} hour, you may claim the duel.",
            "After waiting {n} hours, you may claim the duel.",
            hours,
        )
    elif hours:
        yield tr_n(
            "After waiting {n} day, you may claim the duel.",
            "After waiting {n} days, you may claim the duel.",
            hours // 24,
        )
    if options.traits:
        yield tr("Each Alter may take a Trait.")
    if options.copy_to_cr:
        yield tr("Copy's modifier is added to the CR.")
