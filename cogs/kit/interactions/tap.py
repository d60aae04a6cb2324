"""One command, press or form: who made it, what it carries, and the games that it can reach."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

import discord
from msgspec.structs import replace

from cogs.kit import discord_api, languages
from cogs.kit.delivery.absence import mark_away, mark_back
from cogs.kit.delivery.clock import now
from cogs.kit.delivery.members import READ_ONLY, SHUT_OUT, Access, access_in
from cogs.kit.delivery.names import Where, as_documents
from cogs.kit.delivery.posts import screen_of
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.interactions import permissions
from cogs.kit.interactions.forms import has_room_for_marks
from cogs.kit.interactions.replies import Replies
from cogs.kit.text import tr
from cogs.kit.ui.screen import Form, Screen
from engine.codec import with_version
from engine.game import CHANNEL, Context, M, Outcome, Rules, S, Standing
from engine.language import speaking
from engine.refusal import Refusal
from engine.store import Game, Listing, Origin, Place, Put, SavedMove, StoredPost

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)


def place_of(interaction: discord.Interaction) -> Place:
    channel = interaction.channel
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else 0
    return Place(interaction.guild_id or 0, interaction.channel_id or 0, parent_id)


def is_private(interaction: discord.Interaction) -> bool:
    return isinstance(channel := interaction.channel, discord.Thread) and channel.is_private()


class _LookFirst(Exception):
    """The interaction alone doesn't show that its person may move in this game."""

    def __init__(self, game: Game[Any]) -> None:
        self.game = game


class Tap(Replies):
    def __init__(self, bot: "Bot", interaction: discord.Interaction) -> None:
        super().__init__(bot, interaction)
        bot.names.hear(interaction)
        bot.members.hear(interaction)
        self.store = bot.store
        self.place = place_of(interaction)
        self.in_private_thread = is_private(interaction)
        self.now = now()
        self.touched: tuple[Rules[Any, Any], int] | None = None  # The game last loaded or played.
        self.saved = False  # A move that it made has been committed.
        data: Any = interaction.data or {}
        self.filled = self.sent  # A form's boxes. `edit` merges them with the game's values.
        # How many moves each game had when it was last loaded, and when `edit` merged a form.
        self._moves_read: dict[int, int] = {}
        self._edited_after: dict[int, int] = {}
        self._may_post_in: set[int] = set()  # These games have been looked at.
        self.values: list[str] = data.get("values", [])  # What was chosen in a Menu.

    @property
    def fields(self) -> dict[str, str]:
        """What was typed into a form."""
        return {key: value for key, value in self.filled.items() if isinstance(value, str)}

    @property
    def picks(self) -> dict[str, list[str]]:
        """What was chosen in a form."""
        return {key: value for key, value in self.filled.items() if isinstance(value, list)}

    @property
    def people(self) -> list[int]:
        """Who was chosen in a form's `PeopleBox`."""
        data: Any = self.interaction.data
        users = data.get("resolved", {}).get("users", {})
        if any(user.get("bot") for user in users.values()):
            raise Refusal("Bots can't play. Choose a person.")
        # An old message can still have a menu of people, whose choice is in `values`.
        picked = chain(self.values, *self.picks.values())
        return [int(user) for user in dict.fromkeys(picked) if user in users]

    @property
    def files(self) -> list[discord.Attachment]:
        """What was uploaded in a form."""
        return discord_api.uploads_of(self.interaction)

    @property
    def admin(self) -> bool:
        """Whether this person may manage this server."""
        granted = self.interaction.permissions
        return granted.manage_guild or granted.administrator

    @property
    def moderator(self) -> bool:
        """Whether this person may manage this server, or the messages here."""
        return self.admin or self.interaction.permissions.manage_messages

    @property
    def everyone_sees(self) -> bool:
        """Whether all of this server's members can see this place. In a DM it is False."""
        return not self.in_private_thread and self.bot.members.everyone_sees(self.place)

    def is_hidden_from(self, home: Place) -> bool:
        """Whether someone who can see `home`, such as a game's channel, may not see this place."""
        return self.bot.members.is_hidden_from(self.place, home)

    async def must_post_in(self, game: Game[Any] | Listing) -> None:
        """Refuse someone who may not post in this game. `play` does it anyway."""
        if await self._access_to(game) is not Access.POST:
            raise Refusal(READ_ONLY)
        if self.place.channel_id in game.channels or self.place.parent_id in game.channels:
            self.must_post()

    async def name_of(self, user_id: int) -> str:
        """What someone is called here, unescaped: for a label. In text, use `mention`."""
        return await self.bot.names.of(user_id, self.place.guild_id) or tr("Someone")

    async def edit(self, form: Form) -> bool:
        """Open a form whose boxes hold what a game holds now, or take it back when it is sent.

        Then it gives True, and `fields` and `picks` are the present values with only this person's
        changes. A clash is refused. If another move gets in before theirs, the handler runs again.
        """
        if not has_room_for_marks(form):
            raise ValueError(f"The id {form.id} is too long for a form that edits")
        if not self.sent:
            await self._open(form, editing=True)
            return False
        data: Any = self.interaction.data
        self.filled = self.bot.forms.changes(self.user_id, data["custom_id"], self.sent, form)
        self._edited_after = dict(self._moves_read)
        return True

    async def download(self, file: discord.Attachment) -> bytes:
        """An uploaded file. Check its `size` first."""
        try:
            return await file.read()
        except UNDELIVERED as error:
            log.info("A download failed: %s", error)
            raise Refusal("Discord didn't give me the file. Please try again.") from None

    async def load(self, rules: Rules[S, Any], game_id: int) -> Game[S]:
        self.touched = rules, game_id
        game = await self.store.load(rules, game_id)
        game.admit(self.user_id, self.place)
        if await self._access_to(game) is Access.POST and self.user_id in game.standing.away:
            await mark_back(self.bot, game, self.user_id)
            game = await self.store.load(rules, game_id)
        self._moves_read[game_id] = game.moves
        return game

    async def start(
        self,
        rules: Rules[S, Any],
        begin: Callable[[Context], Outcome[S]],
        at: Place | None = None,
        game_id: int | None = None,
    ) -> SavedMove[S]:
        """Open a game here, or `at` another place, such as its channel for a press in a DM."""
        game_id = game_id or self.store.new_id()

        def submit(by: Origin) -> Awaitable[SavedMove[S]]:
            origin = replace(by, gate=None)
            if at is not None:
                origin = replace(origin, place=at, admin=False, reply=None)
            return self.store.start(rules, begin, origin, game_id)

        if at is None:
            self.must_post()
        elif await self.bot.members.access(self.user_id, at) is not Access.POST:
            raise Refusal(READ_ONLY)
        if at is None and permissions.has_no_bot(self.interaction):
            raise permissions.NoBot(permissions.NO_BOT)
        if at is None and (remedy := permissions.cannot_post(self.interaction)):
            raise Refusal("I can't run a game here. {remedy}", remedy=remedy)
        return await self._move(game_id, submit)

    async def play(self, rules: Rules[S, M], game_id: int, move: M) -> SavedMove[S]:
        """Make a move. If one of the posts that it changes can be the reply, it is.

        `answered` tells whether one was. If not, follow with `show`, or leave it to the posts.
        """
        self.touched = rules, game_id

        async def submit(by: Origin) -> SavedMove[S]:
            try:
                return await self.store.play(rules, game_id, move, by)
            except _LookFirst as unsure:
                game = unsure.game
            await self.must_post_in(game)
            if self.user_id in game.standing.away:
                await mark_back(self.bot, game, self.user_id)
            looked = replace(by, gate=lambda game: self.is_hidden_from(game.place))
            return await self.store.play(rules, game_id, move, looked)

        played = await self._move(game_id, submit)
        if self.place.parent_id and played.game.is_at(self.place):
            self.bot.members.last_moved[game_id, self.user_id] = self.place
        return played

    async def redraw(self, game: Game[Any], screen: Screen) -> None:
        """Like `show`, but it also replaces a DM, for a choice on a post that is not yet a move."""
        pressed = self.interaction.message
        if pressed is None or self.place.guild_id:
            await self.show(screen)
            return
        try:
            if not await self._edit_pressed(await self._payload(screen, in_place=True)):
                await self.show(screen)
        finally:
            with suppress(Refusal):
                await self._mend_if_outdated(game, pressed.id)

    async def bring(self, game: Game[Any], key: str) -> None:
        """Move a public post to the end of this channel, which also restores a deleted one."""
        sender, outbox = self.bot.sender, self.store.outbox
        await self.must_post_in(game)
        with sender.holding(game.id):
            stored = await outbox.stored(game.id, key)
            if stored is None or stored.recipient != CHANNEL:
                raise Refusal("That is no longer there to show.")
            private = game.is_private(self.place, self.is_hidden_from(game.place))
            stays = (
                private
                and game.rules.private_threads
                and stored.channel_id != self.place.channel_id
            )
            if stays or not game.is_at(self.place) or not await self._post(stored):
                await outbox.owe_again(game.id, key)
                sender.wake(game.id)
                await self.reply(tr("It is in {channel}.", channel=f"<#{stored.channel_id}>"))
                return
        await self._delete(stored)

    async def repost(self, game: Game[Any], key: str) -> None:
        """Like `bring`, after the reply is used: the sender sends the post anew, pings and all."""
        await self.must_post_in(game)
        stored = await self.store.outbox.stored(game.id, key)
        if stored and stored.message_id and await self.store.outbox.repost(stored):
            self.bot.sender.wake(game.id)
            await self._delete(stored)

    def _is_at_home(self, game: Game[Any] | Listing) -> bool:
        """Whether being here proves that this person can see the game's own channel."""
        return game.place.channel_id in (self.place.channel_id, self.place.parent_id)

    async def _access_to(self, game: Game[Any] | Listing) -> Access:
        """It refuses someone who may not read the game. One who may not post is marked away."""
        least = access_in(self.interaction) if self._is_at_home(game) else Access.NONE
        if (access := least) is not Access.POST:
            access = max(least, await self.bot.members.access_to(self.user_id, game))
        if access is Access.POST:
            self._may_post_in.add(game.id)
        else:
            await mark_away(self.bot, game, self.user_id)
        if access is Access.NONE:
            raise Refusal(SHUT_OUT)
        return access

    def _gate(self, game: Game[Any]) -> bool:
        """It runs in the move's transaction, so that a press at the table needs no read first."""
        may_post_here = access_in(self.interaction) is Access.POST
        is_known = self._is_at_home(game) or game.id in self._may_post_in
        if not (may_post_here and is_known) or self.user_id in game.standing.away:
            raise _LookFirst(game)
        return self.is_hidden_from(game.place)

    async def _mend_if_outdated(self, game: Game[Any], message_id: int) -> None:
        """A slow redraw can land on top of a later move's edit. Then show that post again."""
        if (await self.store.load(game.rules, game.id)).moves == game.moves:
            return
        for post in game.rules.posts(game.state):
            if post.to == self.user_id:
                stored = await self.store.outbox.stored(game.id, post.key)
                shown = with_version(post.view, game.rules.version)
                if stored and stored.message_id == message_id and stored.view != shown:
                    self.bot.sender.doubt(stored)

    async def _delete(self, stored: StoredPost) -> None:
        if stored.channel_id and stored.message_id:
            self.bot.watched.pop(stored.message_id, None)
            if self.bot.tokens.is_shut_out(stored.channel_id):
                return
            try:
                await discord_api.message_at(
                    self.bot, stored.channel_id, stored.message_id
                ).delete()
            except UNDELIVERED as error:
                log.info("An old copy of a post could not be deleted: %s", error)

    async def _move(
        self, game_id: int, submit: Callable[[Origin], Awaitable[SavedMove[S]]]
    ) -> SavedMove[S]:
        interaction, sender = self.interaction, self.bot.sender
        # A private picker must be replaced by its own screen, so then the answer goes apart.
        may_post = not self.has_responded and not self.on_private_message
        pressed, in_dm = interaction.message, not self.place.guild_id
        names: dict[Where, str] = {}

        def new_names(standing: Standing) -> list[Put]:
            """Names are saved with the move, because its posts need them even after a crash."""
            people = (self.user_id, *standing.seated)
            names.update(self.bot.names.unsaved(people, self.place.guild_id))
            return as_documents(names)

        origin = Origin(
            self.now,
            self.user_id,
            self.place,
            self.admin,
            request=None if self.saved else interaction.id,
            reply=self.bot.tokens.encrypt(interaction.id, interaction.token) if may_post else None,
            # A DM is pressed on shard 0, and its game may be another process's.
            pressed=pressed.id if pressed and self.store.shared and in_dm else None,
            after=self._edited_after.pop(game_id, None),
            language=self.language,
            gate=self._gate,
            documents=new_names,
        )
        with sender.holding(game_id):
            played = await submit(origin)
            self.saved = True
            self.bot.names.note_saved(names)
            self.bot.tokens.moved(self._token, self.place.channel_id, played.posts)
            try:
                locale = interaction.locale.value
                await languages.remember(self.store, self.user_id, locale, played.game.language)
                shown = await self._reply_with_post(played)
            except Exception as error:  # The move stands, and the sender will deliver the post.
                log.warning("A reply in game %d failed: %s", game_id, error)
                shown = False
            if played.posts and not shown:
                sender.wake(game_id)
        public = any(stored.recipient == CHANNEL for stored in played.posts)
        if public and played.game.is_at(self.place) and self._token.remedy:
            self.bot.spawn(self.bot.tokens.advise(self.place.channel_id))
        return played

    async def _reply_with_post(self, played: SavedMove[Any]) -> bool:
        pressed = self.interaction.message
        for stored in played.posts:
            if stored.reply:  # The move named this new post as its answer.
                return await self._post(stored)
        for stored in played.posts:
            if pressed is not None and stored.message_id == pressed.id:
                return await self._post(stored, in_place=True)
        return False

    async def _post(self, stored: StoredPost, *, in_place: bool = False) -> bool:
        """Show a post as the first response, which Discord's rate limits don't count."""
        language = await languages.of_post(self.store, stored)
        with self.bot.sender.calling(stored), speaking(language):
            screen = await screen_of(self.bot, stored)
            payload = await self._payload(screen, stored.recipient, public=True, in_place=in_place)
            if self.has_responded or payload.is_large:
                return False
            if in_place:
                try:
                    await self._edit_pressed(payload)
                except UNDELIVERED:
                    self.bot.sender.doubt(stored)
                    raise
                message_id = stored.message_id
            else:
                message_id = await self._send(payload, private=False, is_post=True)
        if message_id is not None:
            self.bot.sender.shown(stored, screen, self.place.channel_id, message_id)
        return message_id is not None
