"""`/chaser session` and `/chaser end`: Belief, Gratitude, the recap, and the last word."""

from collections.abc import Iterator

from cogs import prose
from cogs.chaser.campaign import belief
from cogs.chaser.chronicle.recap import happenings
from cogs.chaser.common.links import (
    DESK,
    END,
    EXPORT,
    KEEP,
    MAP,
    PREP,
    READ,
    RECAP,
    RUN,
    SEATS,
    SESSION,
    as_gm,
    running,
)
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import PLAY, Here, bring, chaser, draws, play
from cogs.kit import Beside, Button, Choice, Form, Option, Route, Screen, Style, Tap, Text, tapped
from cogs.kit.text import clip, lines, mention, safe, tr
from cogs.kit.ui.pager import LAST
from engine.chance import Seed, fingerprint
from engine.chaser.campaign import sessions as rules
from engine.chaser.model.events import CampaignEnded
from engine.chaser.model.session import Phase
from engine.chaser.model.session_flow import RecapView, SessionView, session_key, session_view
from engine.language import Phrase
from engine.words import LINE

THANK = Route[int, int]("chaser.thank")
BETWEEN = Route[int]("chaser.session.gm")

RECAP_SHOWN = 600  # characters; the chronicle has it all


@chaser.command(description="End this session with Belief and Gratitude, or begin the next")
@tapped
async def session(tap: Tap) -> None:
    await _session(tap, await running(tap, None))


@SESSION.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await _session(tap, await running(tap, game_id))


@BETWEEN.handler
async def for_the_gm(tap: Tap, game_id: int) -> None:
    await _session(tap, await as_gm(tap, game_id, Phrase("That button is for the GM.")))


async def _session(tap: Tap, here: Here) -> None:
    number, phase = here.table.session.number, here.table.session.phase
    if phase is Phase.PLAYING:
        await tap.show(_under_way(here))
    elif phase is not Phase.OVER:
        await bring(tap, here.id, session_key(number))
    elif here.view.is_gm:
        await tap.show(_between(here))
    else:
        await tap.show(_recap(here.id, session_view(here.table), for_all=False))


def _under_way(here: Here) -> Screen:
    number = here.table.session.number
    heading = "### " + tr("Session {number} is under way", number=number)
    so_far = lines(heading, *_story(session_view(here.table)))
    if not here.view.is_gm:
        then = tr("The GM ends it, and then you all settle Belief and give thanks.")
        return Screen(lines(so_far, then), [_read(here.id, number, LAST)])
    then = tr("Ending it settles any open check. Then come Belief, Gratitude and a recap.")
    label, move = tr("End session {number}", number=number), rules.EndSession(number)
    buttons = [Button(label, RUN(here.id, move), Style.PRIMARY), _desk(here.id)]
    return Screen(lines(so_far, then), buttons)


def _between(here: Here) -> Screen:
    last, key = here.table.session, here.id
    following, won = last.number + 1, last.dream_achieved
    begin = Button(
        tr("Begin session {number}", number=following),
        RUN(key, rules.BeginSession(following)),
        Style.PLAIN if won else Style.PRIMARY,
    )
    end = Button(tr("End the campaign"), END(key), Style.PRIMARY)
    recap = Button(tr("Write the recap"), RECAP(key, last.number))
    blocks = [
        "### " + tr("Between sessions"),
        Beside(tr("The Dream is achieved."), end) if won else None,
        Beside(tr("Tell what happened, in your own words."), recap),
        Beside(tr("Five questions, for your eyes only."), Button(tr("Prepare it"), PREP(key))),
        Beside(tr("When everyone is ready."), begin),
    ]
    return Screen(blocks=blocks)


@draws(SessionView)
def shown(game_id: int, view: SessionView) -> Screen:
    number = view.session.number
    match view.session.phase:
        case Phase.PLAYING:
            return Screen(tr("Session {number} goes on after all.", number=number))
        case Phase.BELIEF:
            text = lines(
                "### " + tr("The end of session {number}: Belief", number=number),
                " ".join(map(mention, view.players)) or None,
                tr(
                    "Did your character feel fully alive, stretch themselves, stand up for a "
                    "belief, or live as who they want to be? Did they sink into complaint? "
                    "Mark it, and then the GM confirms."
                ),
                *(belief.line(one, why=True) for one in view.session.belief),
                "-# " + tr("Belief buys rerolls and Boons."),
            )
            buttons = [
                Button(tr("Mark a character"), belief.DEEDS(game_id, number), Style.PRIMARY),
                Button(tr("Confirm Belief (GM)"), belief.CONFIRM(game_id, number)),
            ]
            return Screen(text, buttons, ping=view.players)
        case Phase.GRATITUDE:
            waiting = [mention(user) for user in view.waiting]
            text = lines(
                "### " + tr("The end of session {number}: Gratitude", number=number),
                tr("Everyone, the GM too, thanks someone else for a moment that they made better."),
                *_thanks(view),
                tr("**Waiting for** {names}.", names=waiting) if waiting else None,
                *(f"-# {belief.line(one)}" for one in view.session.belief),
            )
            buttons = [
                Button(tr("Thank someone"), THANK(game_id, number), Style.PRIMARY),
                Button(tr("Close the session (GM)"), PLAY(game_id, rules.CloseSession(number))),
            ]
            return Screen(text, buttons, ping=view.waiting)
        case Phase.OVER:
            return _recap(game_id, view)


def _recap(game_id: int, view: SessionView, *, for_all: bool = True) -> Screen:
    played = view.session
    text = lines(
        "### " + tr("Session {number} is over", number=played.number),
        *_story(view),
        *(belief.line(one) for one in played.belief if one.after != one.before),
        *_thanks(view),
        tr("The story is told. The GM can end the campaign, or play on.")
        if played.dream_achieved
        else _ahead(view),
    )
    buttons = [_read(game_id, played.number, 0 if played.recap else 1, Style.PRIMARY)]
    if for_all:
        buttons.append(Button(tr("GM…"), BETWEEN(game_id)))
    return Screen(text, buttons)


@draws(RecapView)
def opening(game_id: int, view: RecapView) -> Screen:
    last, story = view.last.session, list(_story(view.last))
    text = lines(
        "## " + tr("Session {number} begins", number=last.number + 1),
        tr("**Last time:**") if story else None,
        *story,
        _ahead(view.last),
        "-# " + tr("Is anyone missing, or new? See to it under **The table**."),
    )
    read = _read(game_id, last.number, 0 if last.recap else 1)
    return Screen(text, [Button(tr("The table"), SEATS(game_id)), read, _desk(game_id)])


def _read(game_id: int, number: int, part: int, style: Style = Style.PLAIN) -> Button:
    return Button(tr("Read the chronicle"), READ(game_id, number, part, 0), style)


def _desk(game_id: int) -> Button:
    return Button(tr("GM's desk"), DESK(game_id))


def _ahead(view: SessionView) -> str:
    if not view.next_milestone:
        return tr("**Ahead:** the Dream itself")
    return tr("**Ahead:** {milestone}", milestone=safe(view.next_milestone))


def _story(view: SessionView) -> Iterator[str]:
    played = view.session
    if played.recap:
        yield prose.excerpt(played.recap, RECAP_SHOWN)
    yield from happenings(played)
    for text in view.accomplished:
        yield tr("- Accomplished: {milestone}", milestone=safe(clip(text, 150)))
    if played.dream_achieved:
        yield tr("- **The Dream was achieved.**")


def _thanks(view: SessionView) -> Iterator[str]:
    for one in view.session.thanks:
        pair = {"giver": mention(one.giver), "receiver": mention(one.receiver)}
        if one.moment:
            yield tr("💛 {giver} thanks {receiver}: {moment}", moment=safe(one.moment), **pair)
        else:
            yield tr("💛 {giver} thanks {receiver}", **pair)


@THANK.handler
async def thank(tap: Tap, game_id: int, number: int) -> None:
    if tap.filled:
        receiver = chosen(tap.picks.get("who", ()))
        await play(tap, game_id, rules.Thank(number, receiver, tap.fields.get("moment", "")))
        return
    here = await running(tap, game_id)
    rules.refuse_unless_thanking(here.table, number, tap.user_id)
    others = rules.thankable(here.table, tap.user_id)
    options = [Option(_seat(here, user), str(user), chosen=len(others) == 1) for user in others]
    hint = tr("Leave it empty if you said it aloud.")
    fields: list[Choice | Text] = [
        Choice("who", tr("Who made a moment better?"), options),
        Text("moment", tr("Which moment?"), hint=hint, limit=LINE, required=False, long=True),
    ]
    await tap.form(Form(tr("Gratitude"), THANK(game_id, number), fields))


def _seat(here: Here, user: int) -> str:
    if user in here.table.gms:
        return tr("The GM") if user == here.table.gm else tr("The co-GM")
    return tr("{name}'s player", name=here.character_of(user).called)


@chaser.command(description="End the campaign for good")
@tapped
async def end(tap: Tap) -> None:
    await _ask_to_end(tap, await running(tap, None))


@END.handler
async def end_pressed(tap: Tap, game_id: int) -> None:
    await _ask_to_end(tap, await running(tap, game_id))


async def _ask_to_end(tap: Tap, here: Here) -> None:
    if not tap.admin:
        here.gm_only(
            Phrase("Only the GM can end the campaign. To leave it yourself, use /chaser table.")
        )
    playing = here.table.session.phase is Phase.PLAYING
    text = lines(
        "### " + tr("End this campaign for good?"),
        tr(
            "This can't be undone. The chronicle stays, to read or download, and the channel is "
            "free for a new campaign."
        ),
        tr("The last session hasn't had its Belief and Gratitude yet.")
        if playing and here.table.session.dream_achieved
        else None,
    )
    buttons = [Button(tr("Yes, end it for good"), PLAY(here.id, rules.EndCampaign()), Style.DANGER)]
    if playing and here.view.is_gm:
        buttons.append(Button(tr("End only this session"), SESSION(here.id)))
    await tap.show(Screen(text, buttons))


def who_ended(event: CampaignEnded) -> str:
    if event.by:
        return tr("{name} ended the campaign.", name=mention(event.by))
    return tr("The campaign has ended.")


@draws(CampaignEnded)
def ended(game_id: int, event: CampaignEnded) -> Screen:
    outcome = (
        tr("You achieved the Dream: **{dream}**", dream=safe(event.dream))
        if event.achieved
        else tr("The Dream is still out there: **{dream}**", dream=safe(event.dream))
    )
    dice = fingerprint(Seed(event.seed).hash, event.mix)
    text = lines(
        "## " + tr("The end"),
        outcome if event.dream else None,
        who_ended(event),
        tr(
            "Thank you for playing. **The chronicle** is your story to keep, and `/chaser start` "
            "opens a new campaign."
        ),
        "-# " + tr("The dice's fingerprint is `{fingerprint}`.", fingerprint=dice),
    )
    buttons = [
        Button(tr("The chronicle"), EXPORT(game_id, False), Style.PRIMARY),
        Button(tr("Read it here"), READ(game_id, 1, 0, 0)),
        Button(tr("Keep my character"), KEEP(game_id)),
        Button(tr("Dream Map"), MAP(game_id)),
    ]
    return Screen(text, buttons)
