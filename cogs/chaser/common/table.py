"""What every topic shares: the `/chaser` group, finding the campaign, moves and screens."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from discord import app_commands
from msgspec.structs import replace

from cogs.kit import Route, Screen, Tap, Typing
from cogs.kit.text import tr
from engine.chaser.campaign.dream_map import BOARD
from engine.chaser.model.action import Challenge
from engine.chaser.model.character import Character
from engine.chaser.model.state import Campaign
from engine.chaser.model.update import (
    Announcement,
    Pinging,
    challenge_in,
    character_in,
    character_of,
)
from engine.chaser.places.routing import is_placed, spot_of_post
from engine.chaser.places.sight import private_threads
from engine.chaser.rules import RULES, ButtonMove, TableView, view
from engine.game import Move
from engine.language import Phrase
from engine.refusal import Refusal, Stale
from engine.store import Game, Place, SavedMove
from engine.words import named

V = TypeVar("V")
Command = app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu

PLAY = Route[int, ButtonMove]("chaser.play")  # a button that just makes its move
BRING = Route[int, str]("chaser.bring")  # one that moves a post to the end of the channel
COPY = Route[int, str]("chaser.copy")  # a post, privately, with its buttons: it works in a DM too

# Discord offers a whole group or none of it in a DM, and `/chaser practice` works there.
chaser = app_commands.Group(name="chaser", description="Run a Dreamchaser campaign")
COMMANDS: list[Command] = [chaser]  # a topic appends its top-level commands

OVER = Phrase("That is over, and needs nothing more from you.")
_NONE_HERE = Phrase("There is no campaign in this channel. Whoever will be GM: /chaser start.")
_QUESTIONS: dict[type, "Question"] = {}
_SCREENS: dict[type, Callable[[int, Any], Screen]] = {}


class Here(NamedTuple):
    """A campaign as one person sees it."""

    id: int
    view: TableView
    server: int

    @property
    def table(self) -> Campaign:
        return self.view.table

    @property
    def seat(self) -> Character | None:
        return self.table.seat_of(self.view.viewer)

    def gm_only(self, otherwise: Phrase) -> None:
        """Refuse before a form opens what the rules would refuse after it."""
        if not self.view.is_gm:
            raise Refusal(otherwise)

    def character(self, key: int) -> Character:
        return character_in(self.table, key)

    def challenge(self, key: int) -> Challenge:
        return challenge_in(self.table, key)

    def character_of(self, user: int) -> Character:
        if not self.table.run_by(user) and user != self.view.viewer:
            raise Refusal("They have no character in this campaign.")
        return character_of(self.table, user)

    @property
    def nearby(self) -> list[Challenge]:
        """The Challenges in this channel or thread; with none, all that aren't private."""
        running = self.table.challenges.values()
        in_this_place = [one for one in running if one.spot.id == self.view.at]
        return in_this_place or [one for one in running if not one.spot.private]

    def challenge_named(self, name: str | None) -> Challenge:
        """With no name, the only one that is open here."""
        running = list(self.table.challenges.values())
        if not running:
            raise Refusal("No Challenge is open. The GM starts one with /challenge add.")
        if name is None and len(self.nearby) == 1:
            return self.nearby[0]
        if name is not None and (challenge := named(name, running, lambda one: one.name)):
            return challenge
        names = ", ".join(one.name for one in running)
        if name is None:
            raise Refusal("Say which Challenge. Open now: {names}.", names=names)
        raise Refusal("No Challenge is called “{name}”. Open now: {names}.", name=name, names=names)


Question = Callable[[Here], Screen | None]


def seen(game: Game[Campaign], viewer: int, place: Place | None = None) -> Here:
    """With no `place`, a player sees nothing of any private thread."""
    at = place and (place.channel_id if game.is_at(place) else 0)
    return Here(game.id, view(game.state, viewer, at), game.place.guild_id)


async def load(tap: Tap, game_id: int | None) -> Game[Campaign]:
    """The campaign that a button names, or else this channel's. It holds every secret."""
    return await tap.load(RULES, await _channels_game(tap) if game_id is None else game_id)


async def campaign(tap: Tap, game_id: int | None = None) -> Here:
    """The same campaign, as this person sees it from where they are."""
    return await seen_by(tap, await load(tap, game_id))


async def seen_by(tap: Tap, game: Game[Campaign]) -> Here:
    """In a DM a player sees their own private checks and Challenges, if they still have access."""
    here = seen(game, tap.user_id, tap.place)
    if here.view.at == 0 and not here.view.is_gm:
        for channel in private_threads(here.table):
            if not await tap.bot.members.access(tap.user_id, Place(here.server, channel)):
                return seen(game, tap.user_id)
    return here


async def campaign_for(typing: Typing) -> Here:
    """The channel's campaign, for an autocomplete."""
    game = await typing.store.load(RULES, await _channels_game(typing))
    at_home = game.place.channel_id in (typing.place.channel_id, typing.place.parent_id)
    if not (at_home or await typing.bot.members.access_to(typing.user_id, game)):
        raise Refusal(_NONE_HERE)
    return seen(game, typing.user_id, typing.place)


async def play(tap: Tap, game_id: int, move: Move, done: str = "") -> SavedMove[Campaign]:
    """Make a move. `done` is shown privately, unless the person can see a post change."""
    played = await tap.play(RULES, game_id, move)
    await acknowledge(tap, done)
    return played


async def after(tap: Tap, game_id: int, move: Move) -> Here:
    """Make a move, and give the campaign that results, for the caller's next screen."""
    return seen((await tap.play(RULES, game_id, move)).game, tap.user_id)


async def acknowledge(tap: Tap, done: str = "") -> None:
    """Confirm the move with a reply, if the pressed message hasn't changed to show it."""
    if not tap.answered:
        await tap.show(done or tr("Done."))


async def play_step(tap: Tap, game_id: int, move: Move) -> Here:
    """Make a move. If it opens a step of the set-up, the board is posted again at the bottom."""
    before = (await load(tap, game_id)).state.map.stage
    game = (await tap.play(RULES, game_id, move)).game
    here = seen(game, tap.user_id)
    if here.table.map.stage is not before:
        # Reply first, because reposting the board deletes the message that was pressed.
        if not tap.on_private_message:
            await acknowledge(tap, tr("The set-up has moved on."))
        await tap.repost(game, BOARD)
    return here


def draws(kind: type[V]) -> Callable[[Callable[[int, V], Screen]], Callable[[int, V], Screen]]:
    """Register how a posted view, or an announced event, looks: `def screen(game_id, view)`."""

    def register(screen: Callable[[int, V], Screen]) -> Callable[[int, V], Screen]:
        _SCREENS[kind] = screen
        return screen

    return register


def asks_first(kind: type[Move]) -> Callable[[Question], Question]:
    """Register what a `PLAY` button for this move shows instead. With None, the move is made."""

    def register(question: Question) -> Question:
        _QUESTIONS[kind] = question
        return question

    return register


def screen_of(game_id: int, posted: object) -> Screen:
    shown = posted.event if isinstance(posted, Announcement) else posted
    screen = _SCREENS[type(shown)](game_id, shown)
    spared = posted.spared if isinstance(posted, Pinging) else ()
    return replace(screen, ping=[user for user in screen.ping if user not in spared])


@PLAY.handler
async def pressed(tap: Tap, game_id: int, move: ButtonMove) -> None:
    question = _QUESTIONS.get(type(move))
    if question and (screen := question(await campaign(tap, game_id))):
        await tap.show(screen)
    else:
        await play(tap, game_id, move)


@BRING.handler
async def bring(tap: Tap, game_id: int, key: str) -> None:
    game = await tap.load(RULES, game_id)
    spot = spot_of_post((await seen_by(tap, game)).table, key)
    if is_placed(key) and not spot:
        raise Stale(OVER)
    its_place = Place(game.place.guild_id, spot.id) if spot and spot.id else game.place
    if its_place.channel_id != tap.place.channel_id and (
        (spot and spot.private) or is_more_open_than(tap, its_place)
    ):
        await tap.reply(tr("It is in {channel}.", channel=f"<#{its_place.channel_id}>"))
    else:
        await tap.bring(game, key)


def is_more_open_than(tap: Tap, place: Place) -> bool:
    """Whether somebody who can see where this tap was made may be unable to see `place`."""
    in_its_server = tap.place.guild_id == place.guild_id
    is_its_thread = tap.place.parent_id == place.channel_id
    return in_its_server and not is_its_thread and tap.bot.members.is_hidden_from(place, tap.place)


@COPY.handler
async def copy(tap: Tap, game_id: int, key: str) -> None:
    game = await tap.load(RULES, game_id)
    view = next((post.view for post in RULES.posts(game.state) if post.key == key), None)
    known = (await seen_by(tap, game)).table
    if view is None or (is_placed(key) and not spot_of_post(known, key)):
        raise Stale(OVER)
    await tap.reply(screen_of(game_id, view))


def refuse_in_a_dm(asker: Tap | Typing) -> None:
    if not asker.place.guild_id:
        raise Refusal("A campaign is played in a server's channel. Here, try /chaser practice.")


async def _channels_game(asker: Tap | Typing) -> int:
    refuse_in_a_dm(asker)
    listing = await asker.store.find(RULES.kind, asker.place)
    if listing is None:
        raise Refusal(_NONE_HERE)
    return listing.id
