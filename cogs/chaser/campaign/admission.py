"""Joining, asking for a seat, and the GM's answer."""

from cogs.chaser.campaign.routes import JOIN, LET_IN
from cogs.chaser.common.links import CREATE, board_button, load_as_gm
from cogs.chaser.common.reading import chosen_person
from cogs.chaser.common.table import PLAY, draws
from cogs.kit import Button, Form, Note, PeopleBox, Screen, Style, Tap
from cogs.kit.text import mention, tr
from engine.chaser.campaign.seats import GM_CHOOSES, AnswerRequest, Join, LetIn
from engine.chaser.characters.admission import RequestView
from engine.chaser.model.events import TurnedAway
from engine.chaser.rules import RULES


@JOIN.handler
async def join(tap: Tap, game_id: int) -> None:
    state = (await tap.play(RULES, game_id, Join())).game.state
    if tap.answered:
        return
    if not state.seat_of(tap.user_id):
        await tap.show(tr("You have asked for a seat. The GM has yet to answer."))
        return
    buttons = [
        Button(tr("My character"), CREATE(game_id), Style.PRIMARY),
        board_button(game_id),
    ]
    await tap.show(Screen(tr("You have a seat."), buttons))


@draws(RequestView)
def request(game_id: int, view: RequestView) -> Screen:
    name = mention(view.user)
    if view.over:
        return Screen("-# " + tr("{name} asked for a seat.", name=name))
    text = "🚪 " + tr("**{name} asks for a seat.**", name=name)
    buttons = [
        Button(tr("Let them in"), PLAY(game_id, AnswerRequest(view.user, True)), Style.PRIMARY),
        Button(tr("Decline"), PLAY(game_id, AnswerRequest(view.user, False))),
    ]
    return Screen(" ".join([text, *map(mention, view.gms)]), buttons, ping=view.gms)


@draws(TurnedAway)
def turned_away(game_id: int, event: TurnedAway) -> Screen:
    return Screen(tr("The GM has no seat for you in this campaign."))


@LET_IN.handler
async def let_in(tap: Tap, game_id: int) -> None:
    await load_as_gm(tap, game_id, GM_CHOOSES)
    if not tap.filled:
        note = Note(tr("They can then join without asking, even if you removed or declined them."))
        boxes: list[Note | PeopleBox] = [note, PeopleBox("who", tr("Who?"))]
        await tap.form(Form(tr("Let someone in…"), LET_IN(game_id), boxes))
        return
    user = chosen_person(tap.people)
    await tap.play(RULES, game_id, LetIn(user))
    await tap.show(tr("{name} can now press **Join**. Let them know.", name=mention(user)))
