"""The screens that only two Alters on one account have. Their turns use the usual screens."""

from cogs.kit import Block, Button, Divider, Notice, Screen, Style
from cogs.kit.text import clip, countdown, lines, mention, tr
from cogs.skate.common import phrases, routes
from cogs.skate.common.phrases import DAWN_ACCENT, ICONS, SCAPES, TABLE_ACCENT, small
from cogs.skate.table import board_screens, invitation_screens
from engine.skate.model import moves
from engine.skate.model.terms import Finish
from engine.skate.model.views import BoardView, EndView, HandOverView, TurnsDue


def invitation(game_id: int, view: BoardView) -> Screen:
    blocks: list[Block] = [str(invitation_screens.CONTENT_NOTE), Divider()]
    unmade = [n for n, seat in enumerate(view.seats) if not seat.name]
    makers = []
    for n, seat in enumerate(view.seats):
        label = tr("Second Alter") if n else tr("First Alter")
        name = f"**{phrases.short(seat.name)}** ✅" if seat.name else label
        blocks.append(f"{ICONS[seat.home]} {SCAPES[seat.home]}: {name}")
        style = Style.PRIMARY if [n] == unmade[:1] else Style.PLAIN
        makers.append(Button(label, routes.ACCEPT(game_id, seat=n), style))
    if are_open := view.options.open_secrets:
        secrets = tr("**Secrets are open**, for one writer: you see both sides.")
    else:
        secrets = tr(
            "**Secrets are hidden** between turns. One account can't truly keep a secret from "
            "itself, so this rests on trust."
        )
    blocks += makers, Divider(), secrets, small(" ".join(invitation_screens.terms(view.options)))
    title = lines(
        tr("**Dream Skate: {host} plays both Alters.**", host=mention(view.seats[0].player)),
        str(invitation_screens.PITCH),
    )
    switch = tr("Hide secrets") if are_open else tr("Open secrets")
    controls = [
        Button(switch, routes.PLAY(game_id, moves.SetSecrets(not are_open))),
        Button(tr("Cancel"), routes.PLAY(game_id, moves.Decline())),
        routes.more(game_id),
    ]
    return Screen(title, controls, blocks=blocks, accent=TABLE_ACCENT)


def hand_over(game_id: int, view: HandOverView) -> Screen:
    """It starts each turn, so it is classic text, which shows in a phone's notification."""
    table = view.board
    due = [phrases.name_in(seat) for seat in table.seats if not seat.sealed]
    if view.over:
        left = tr("The duel ended during this turn.") if due else tr("Both have sealed.")
        return Screen(small(f"{tr('Turn {turn}', turn=table.turn)} · {left}"))
    if len(due) == 1:
        title = tr("**Turn {turn}: over to {name}**", turn=table.turn, name=due[0])
    else:
        title = tr(
            "**Turn {turn}: {name} or {other}?**", turn=table.turn, name=due[0], other=due[1]
        )
    said, buttons = [], []
    for n, seat in sorted(enumerate(table.seats), key=lambda pair: pair[1].sealed):
        if seat.sealed:
            said.append(tr("✅ {name} has sealed.", name=phrases.name_in(seat)))
        style = Style.PLAIN if seat.sealed or table.halt else Style.PRIMARY
        take = routes.PLAY(game_id, moves.SwitchAlter(table.step, n))
        buttons.append(Button(tr("I'm {name}", name=clip(seat.name or "", 20)), take, style))
    if table.halt:
        said.append(invitation_screens.halted(table))
        buttons.insert(0, routes.button(game_id, moves.Resume()))
    elif table.overdue:
        said.append(tr("**The deadline has passed.**"))
        buttons += routes.answers_to_delay(game_id, table.step)
    elif len(due) > 1:
        said.append(tr("Either may go first."))
    hint = small(tr("Nothing shows until you press your name."))
    return Screen(lines(title, *said, hint), buttons)


def reminder(game_id: int, due: TurnsDue) -> Notice:
    names = [f"**{phrases.short(name)}**" for name in due.names]
    text = lines(
        tr("Turn {turn} is waiting for {names}.", turn=due.turn, names=names),
        tr("The deadline is {when}.", when=countdown(due.due_at)) if due.due_at else None,
    )
    return Notice(text, [routes.open_turn(game_id)], tr("a turn to play"))


def last_message(game_id: int, view: EndView) -> Screen:
    """One message for both, with each Alter's closing prompt."""
    table = view.board
    assert table.ending is not None
    names = [phrases.name_in(seat) for seat in table.seats]
    blocks: list[Block] = [phrases.scores(table.seats)]
    for n, seat in enumerate(table.seats):
        prompt = phrases.closing_prompt(table.ending, n, names[1 - n])
        label = tr("{name}'s epilogue", name=clip(seat.name or "", 16))
        is_written = n in view.epilogues
        style = Style.PLAIN if is_written else Style.PRIMARY
        write = Button(label, routes.EPILOGUE(game_id, seat=n), style, "✅" if is_written else None)
        row = [write]
        if table.ending.how is Finish.WOKE:  # No next turn will show this page.
            row.append(Button(tr("Last page"), routes.ENTRY(game_id, table.step, n, 0)))
        blocks += Divider(), f"**{names[n]}:** {prompt}", row
    controls = [routes.journal(game_id), routes.keepsake(game_id), routes.rematch(game_id)]
    title = board_screens.outcome(table, table.ending)
    return Screen(title, controls, blocks=[*blocks, Divider()], accent=DAWN_ACCENT)
