"""Where a campaign stands for one person: what `/games`, an old button and a post show."""

from msgspec.structs import replace

from cogs.chaser.campaign.routes import ACCENT
from cogs.chaser.campaign.safety import limits_button
from cogs.chaser.characters import portraits
from cogs.chaser.characters.sheet import SHEET
from cogs.chaser.checks.rolling import PICK
from cogs.chaser.common.links import DESK
from cogs.chaser.common.table import BRING, Here, bring, campaign, screen_of, seen_by
from cogs.chaser.common.waiting import waiting_list
from cogs.chaser.common.wording import health, name_of
from cogs.chaser.notices import notice
from cogs.kit import Bot, Button, Control, Menu, Option, Route, Screen, Tap
from cogs.kit.interactions.waiting import known_waits, nudge_button
from cogs.kit.text import clip, lines, tr
from cogs.kit.ui.pager import paged
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.campaign.dream_map import BOARD
from engine.chaser.campaign.vision import vision_key
from engine.chaser.challenges.tracker import tracker_key
from engine.chaser.characters.votes import vote_key
from engine.chaser.checks.check_view import check_key, open_checks
from engine.chaser.checks.intent import Intent
from engine.chaser.model.events import PassageAdded
from engine.chaser.model.session import Phase
from engine.chaser.model.session_flow import session_key
from engine.chaser.model.state import Campaign
from engine.chaser.model.update import Announcement
from engine.chaser.model.wanted import Wanted
from engine.chaser.rules import RULES, TableView
from engine.chaser.standing import waits
from engine.refusal import Stale
from engine.store import Game

SHOW = Route[int]("chaser.show")
PRESENT = Route[int, int]("chaser.present")  # with a page of its menu


async def post(bot: Bot, game_id: int, posted: object) -> Screen:
    """Any post's screen. A character's speech also gets their portrait, which no view holds."""
    screen = screen_of(game_id, posted)
    match posted:
        case Announcement(event=PassageAdded() as passage) if passage.character:
            game = await bot.store.load(RULES, game_id)
            one = game.state.characters.get(passage.character)
            if one and one.player == passage.author:
                png = await portraits.stored(bot.store, game.place.guild_id, game_id, one)
                return replace(screen, picture=portraits.picture(one, png))
    return screen


async def present(tap: Tap, game: Game[Campaign], page: int = 0) -> Screen:
    here = await seen_by(tap, game)
    table, seat, running = here.table, here.seat, not here.table.finished
    where = tr("**Dreamchaser** in {channel}", channel=f"<#{game.place.channel_id}>")
    text, buttons = f"{where} · {summary(here.view)}", _to_do(here)
    if here.view.is_gm and running:
        buttons.append(Button(tr("GM's desk"), DESK(here.id)))
    elif seat:
        if seat.ready and running:
            belief = tr("Belief {n}", n=seat.belief)
            text = lines(text, f"{name_of(seat)}: {health(seat.left, seat.health)} · {belief}")
            if not (buttons or table.no_rolls):
                buttons.append(Button(tr("Roll a check"), PICK(here.id, Intent(seat.id))))
        buttons.append(Button(tr("My sheet"), SHEET(here.id, seat.id)))
    (first, label), *others = _open_posts(here).items()
    buttons.append(Button(label, BRING(here.id, first)))
    if any(item.who != tap.user_id for item in known_waits(tap, game)):
        buttons.append(nudge_button(RULES, here.id))
    if running:
        buttons.append(limits_button(here.id))
    waiting, see_all = await waiting_list(tap, game)
    controls: list[Control] = [*buttons, *see_all]
    pager = paged(len(others), page, PRESENT, here.id, size=MOST_OPTIONS)
    if options := [Option(label, key) for key, label in pager.shown(others)]:
        controls += Menu(tr("Show something else…"), SHOW(here.id), options), pager.buttons()
    return Screen(lines(text, *waiting), controls, accent=ACCENT)


@PRESENT.handler
async def turn(tap: Tap, game_id: int, page: int) -> None:
    await tap.show(await present(tap, await tap.load(RULES, game_id), page))


@SHOW.handler
async def show(tap: Tap, game_id: int) -> None:
    posts = _open_posts(await campaign(tap, game_id))
    if not (key := next((key for key in tap.values if key in posts), None)):
        raise Stale("That is no longer there to show.")
    await bring(tap, game_id, key)


def summary(view: TableView) -> str:
    table = view.table
    if table.finished:
        return tr("Ended, with the Dream achieved") if table.map.achieved else tr("Ended")
    if table.pause:
        return tr("Paused")
    if table.setting_up:
        return tr("Setting up")
    return tr("Session {number}", number=table.session.number)


def _to_do(here: Here) -> list[Button]:
    """The buttons for the most pressing thing that waits for this person."""
    wanted = (wait.what for wait in waits(here.table) if wait.who == here.view.viewer)
    notices = (notice(here.id, what) for what in wanted if isinstance(what, Wanted))
    first = next(notices, None)
    return list(first.buttons) if first else []


def _open_posts(here: Here) -> dict[str, str]:
    """What is going on, the most pressing first."""
    table, viewer = here.table, here.view.viewer
    posts = {}
    for check in open_checks(table):
        one = table.characters[check.character]
        if here.view.is_gm or one.player == viewer:
            posts[check_key(check.id)] = tr("Show {name}'s check", name=clip(one.called, 30))
    for vote in table.votes.values():
        posts[vote_key(vote.id)] = tr("Show the vote on “{tag}”", tag=clip(vote.tag.text, 30))
    if table.session.phase in (Phase.BELIEF, Phase.GRATITUDE):
        posts[session_key(table.session.number)] = tr("Show the session's end")
    if table.vision:
        posts[vision_key(table.vision.id)] = tr("Show the Vision Roll")
    posts[BOARD] = tr("Show the board")
    return posts | {
        tracker_key(one.id): tr("Show {challenge}", challenge=one.name)
        for one in table.challenges.values()
    }
