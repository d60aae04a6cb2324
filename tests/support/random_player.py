"""A seeded player of any game, who does anything that Discord allows, as anyone.

It goes by ids and commands, never by words, and leans towards moves that it has not made yet.

    player = RandomPlayer(stage, "skate", pace=Pace.BY_POST, dms_closed=True, checks=[check])
    await player.play(200)            # so many steps
    await player.make("Claim")        # until these kinds of move are in the log

Each of `checks`, plain or async, is given every `Step`. Given the `dice` fixture, it loads them on
the way to moves that need a certain roll.
"""

import inspect
import itertools
import random
import re
from contextlib import suppress
from typing import NamedTuple

import discord
from simcord import ResponseMessage
from sqlalchemy import select

from engine.moves import code_of
from engine.refusal import Refusal
from engine.store.database.tables import log
from ops.playground.simulator import interaction_of, stored
from tests.manifest.stored import documents, games, moves_of
from tests.support.curiosity import BEGIN, ENDINGS, Curiosity
from tests.support.offers import (
    AWKWARD,
    BUTTON,
    EAGER_STYLES,
    WORDS,
    Answers,
    commands_for,
    hints_for,
    offers_on,
)
from tests.support.play import close_dms

CASTS = {  # Eve is an admin
    "chaser": ("gm", "ann", "bo", "eve"),
    "skate": ("ann", "bo", "eve"),
    "deck": ("ann", "bo", "eve"),
}
ODDS = {"take": 88, "wait": 2, "react": 2, "submit": 1, "suggest": 1, "delete": 0.3, "restart": 0.1}
ODDS |= {"write": 1}
UNPRESSED = {"wait": ("TimeUp",), "react": ("CastVote", "RetractVote"), "write": ("WritePassage",)}


class Step(NamedTuple):
    person: object  # None when time passes, a message is deleted or the bot restarts
    deed: str
    result: object  # of the interaction, if there was one
    played: list  # each move that was committed, as the store's `Played`


class Stuck(AssertionError):
    pass


def _kit_moves(rules):
    """The moves that the kit plays when someone goes or a moderator acts, each given a person."""
    hooks = [rules.gone, rules.back, rules.remove, rules.strike]
    if rules.end and code_of(type(rules.end)) not in ENDINGS:  # or else a screen offers it too
        hooks.append(lambda user: rules.end)
    return {code_of(type(hook(1))): hook for hook in hooks if hook}


class RandomPlayer:
    def __init__(
        self, stage, game, seed=0, *, people=(), pace=None, dms_closed=False, checks=(), dice=None
    ):
        self.stage, self.rules, self.checks = stage, games()[game], list(checks)
        self.people = list(people) or [stage.person(n, admin=n == "eve") for n in CASTS[game]]
        self.chance = random.Random(seed)
        self.answers = Answers(self.chance, stage, self.people)
        self.kinds = set(moves_of(self.rules)) - {"AsSeat"}  # It is logged as the move inside it.
        self.curiosity = Curiosity(game, self.kinds, self.chance)
        self.reached = self.curiosity.reached  # how often it has made each kind of move
        self.steps = 0
        self.game = None
        self.kept_out = []  # Discord lets these people do nothing in the server, but they have DMs
        self._for_the_kit = _kit_moves(self.rules)
        self._pace, self._dice = pace, dice
        self._commands = commands_for(stage.bot, game)
        self._forms = []  # left open, to be sent much later
        self._screen = set()  # the keys of the offers that it has just been shown
        self._played, self._made = [], []
        for person in self.people if dms_closed else ():
            close_dms(person)

    @property
    def running(self):
        return self.game is not None and not self.game.standing.finished

    def follow(self, game):
        """Make this the game that it plays. It turns to any that it starts."""
        self.game, players = game, set(game.standing.players) - {getattr(game.state, "gm", None)}
        self.answers.players = [p for p in self.people if p.id in players and self.running]

    async def play(self, steps):
        last = self.steps + steps
        await self.until(lambda: self.steps >= last, within=steps)

    async def make(self, *kinds, within=2000):
        """Play until each of these kinds of move has been made anew."""
        self.curiosity.want(kinds)
        await self.until(lambda: not self.curiosity.wanted, within=within)

    async def until(self, done, *, within=2000):
        last, idle = self.steps + within, itertools.count()
        while not done():
            if self.steps >= last or next(idle) > 5 * within:
                wanted = sorted(self.curiosity.wanted)
                raise Stuck(
                    f"No way to {wanted} in {within} steps. If the screens do offer one, "
                    "say what leads up to it in tests/support/curiosity.py."
                )
            await self.step()

    async def step(self):
        if self._pace and not self.steps:
            prefs = documents()["server"]
            await self.stage.bot.store.shelf.put(
                prefs, self.stage.guild.id, prefs.type(pace=self._pace)
            )
        begun = self.running and not self.game.standing.invitation
        self.curiosity.think(running=self.running, begun=begun)
        self.answers.loaded = self.curiosity.answers
        if self._dice:
            self._dice.faces.clear()
            self._dice.load(*self.curiosity.faces)
        odds = ODDS | {way: 200 for way, kinds in UNPRESSED.items() if self.curiosity.goal in kinds}
        if self.running and self.curiosity.goal in self._for_the_kit:
            await self._tell_the_game(self._for_the_kit[self.curiosity.goal])
            return
        await getattr(self, f"_{self.chance.choices(list(odds), list(odds.values()))[0]}")()

    async def take(self, offer, person=None):
        """Use a command or a control, and mostly fill in the form that it opens."""
        self._listen()
        if (person := person or self._somebody(offer)) is None:
            return
        role, newest = self._role(person), max((m.id for m in self.messages()), default=0)
        self._made = []
        result = await (self._run if offer.command else self._press)(offer, person)
        await self._did(person, offer.key, result)
        if opened := result.modal:
            self._forms.append((person, result))
            if self.chance.random() < 0.95:
                result = await self._submit(-1) or result
        answer = result.response
        if answer and not offer.command and answer.id == offer.message.id and not answer.ephemeral:
            answer = None if self._made else answer
        self._screen = shown = {
            one.key
            for message in self.messages()
            if message.id > newest or (answer and message.id == answer.id)
            for one in offers_on(message)
        }
        for file in answer.attachments if answer and stored(answer).attachments else ():
            if file.filename.endswith(".json") and "mydata" not in offer.key:
                self.answers.file = await file.read()
        worked = bool(self._made or opened or shown)
        self.curiosity.learn(
            offer.key, person, role, self._made, shown, worked=worked, is_form=bool(opened)
        )

    async def try_everything(self, person):
        """Use each control in this person's DMs, write there, and ask there for their games."""
        await self._did(person, "/games", await person.member.user.slash("games"))
        for message in list(self.stage.env.messages_in(person.dm.id))[-8:]:
            for offer in list(offers_on(message)):
                is_there = offer.control in [one.control for one in offers_on(message)]
                if is_there and not any(part in offer.key for part in self.curiosity.avoided):
                    await self.take(offer, person)
        await person.member.user.send_dm(f"Moon {self.answers.mark()}")
        await self._did(person, "sends a DM")

    def messages(self):
        env = self.stage.env
        places = {self.stage.channel.id, *(person.dm.id for person in self.people)}
        places |= {one.id for one in env.every_channel() if one.parent_id == self.stage.channel.id}
        return sorted((m for id in places for m in env.messages_in(id)), key=lambda m: m.id)

    def seers(self, message):
        alone = [person for person in self.people if person.dm.id == message.channel_id]
        return alone or [person for person in self.people if message.visible_to(person.id)]

    def _role(self, person):
        if self.game is None or person.id not in self.game.standing.players:
            return f"{person.name} from outside"
        is_gm = person.id == getattr(self.game.state, "gm", None)
        return is_gm or (person.id in self.game.standing.waiting_for, "player")

    def _anybody(self):
        return self.chance.choice([one for one in self.people if one not in self.kept_out])

    def _somebody(self, offer):
        people = self.people if offer.command else self.seers(offer.message)
        if not offer.message or offer.message.channel_id not in {p.dm.id for p in self.people}:
            people = [person for person in people if person not in self.kept_out]
        if not people:
            return None
        if self.curiosity.is_for_gm:
            people = [person for person in people if self._role(person) is True] or people
        if self.curiosity.goal == BEGIN and self.running:
            people = [one for one in people if one.id in self.game.standing.waiting_for] or people
        fits = [self.curiosity.fit(offer.key, person, self._role(person)) for person in people]
        return self.chance.choices(people, fits)[0]

    async def _take(self):
        live = [m for m in self.messages() if m.components and self.seers(m)]
        if live and self.chance.random() < 0.02:  # any old thing, of any game
            offers = list(offers_on(self.chance.choice(live)))
        else:
            lasting = [message for message in live if not message.is_ephemeral]
            near = sorted({m.id: m for m in (*lasting[-15:], *live[-6:])}.items())
            offers = [one for _, m in near for one in offers_on(m) if self._is_current(one)]
            offers = [*{one.key: one for one in offers}.values(), *self._commands]
        for one in offers:
            self.curiosity.hints[one.key] = hints_for(one)
            if one.control and one.control.get("style") in EAGER_STYLES:
                self.curiosity.eager.add(one.key)
        weights = self.curiosity.appeal([one.key for one in offers], running=self.running)
        weights = [
            weight * (8 if one.key in self._screen else 1)
            for one, weight in zip(offers, weights, strict=True)
        ]
        if offer := self.chance.choices([*offers, None], [*weights, 0.01])[0]:
            await self.take(offer)

    def _is_current(self, offer):
        ids = re.findall(r"(?<!\d)\d{15}(?!\d)", offer.control["custom_id"])
        return not ids or not self.game or str(self.game.id) in ids

    async def _press(self, offer, person):
        message, control = ResponseMessage(self.stage.env, offer.message), offer.control
        hand, key = person._hand(message.channel_id), control["custom_id"]
        if control["type"] == BUTTON:
            return await hand.click(message, custom_id=key)
        return await hand.select(message, self.answers.picks(control, offer.option), custom_id=key)

    async def _run(self, offer, person):
        command, channel, member = offer.command, self.stage.channel, person.member
        name = command.qualified_name
        if kind := getattr(command, "type", None):
            target = self._anybody().member
            if kind is discord.AppCommandType.message:
                target = await target.send(channel, self.chance.choice(AWKWARD[2:-1]))
            return await member.context_menu(channel, name, target)
        options, eager = {}, self.chance.choice([0, 0, 0.3, 0.8])
        is_open = any("Volunteer" in goal for goal in self.curiosity.plan)
        is_alone = not {"SetSecrets", "SwitchAlter"}.isdisjoint(self.curiosity.plan)
        for one in command.parameters:
            if one.name == "opponent":
                invited = member if is_alone else self.answers.option(one, person)
                if invited is member and self.curiosity.plan and not is_alone:
                    # Most ways to a move need two players, and would be lost on one account.
                    invited = self.chance.choice(
                        [p for p in self.people if p is not person] or [person]
                    ).member
                options |= {} if is_open else {one.name: invited}
            elif one.required or self.chance.random() < (0.7 if one.choices else eager) * (
                one.name != "pace" or not self._pace
            ):
                options[one.display_name] = self.answers.option(one, person)
                if one.autocomplete and self.chance.random() < 0.8:
                    choices = await member.autocomplete(channel, name, one.display_name, "")
                    if choices:
                        options[one.display_name] = self.chance.choice(choices)["value"]
        return await member.slash(channel, name, **options)

    async def _submit(self, place=None):
        if not self._forms:
            return None
        self._listen()
        person, shown = self._forms.pop(place or self.chance.randrange(len(self._forms)))
        if person in self.kept_out and interaction_of(shown).channel_id != person.dm.id:
            return None
        source = interaction_of(shown).source_message_id
        if source and all(message.id != source for message in self.messages()):
            return None  # the simulator can't send a form whose message has gone
        values = self.answers.form(shown.modal)
        result = await person._hand(interaction_of(shown).channel_id).submit_modal(shown, values)
        await self._did(person, f"fills in {shown.modal['custom_id']} {values}"[:300], result)
        return result

    async def _suggest(self):
        commands = [
            offer.command for offer in self._commands if hasattr(offer.command, "parameters")
        ]
        if typed_into := [(c, p) for c in commands for p in c.parameters if p.autocomplete]:
            command, parameter = self.chance.choice(typed_into)
            typed = self.chance.choice(("", "c", *AWKWARD))[:100]
            person, name = self._anybody(), command.qualified_name
            await person.member.autocomplete(
                self.stage.channel, name, parameter.display_name, typed
            )
            await self._did(person, f"types into /{name}")

    async def _react(self):
        self._listen()
        if votes := [m for m in self.messages() if m.reactions][-2:]:
            person, vote = self._anybody(), self.chance.choice(votes)
            emoji = self.chance.choice([*(one.emoji for one in vote.reactions * 3), "🎉"])
            if is_meant := self.curiosity.goal in UNPRESSED["react"]:
                vote, emoji = votes[-1], votes[-1].reactions[0].emoji
            message = ResponseMessage(self.stage.env, vote)
            await person.member.react(message, emoji)
            await self._did(person, f"reacts with {emoji}")
            if is_meant or self.chance.random() < 0.4:
                await person.member.unreact(message, emoji)
                await self._did(person, f"takes back {emoji}")

    async def _write(self):
        if self.rules.kind == "skate":
            self._listen()
            person = self.chance.choice(self.answers.players or self.people)
            text = self.chance.choice([*WORDS * 4, *AWKWARD[2:-1]])
            await person.member.send_dm(f"{text} {self.answers.mark()}" if text in WORDS else text)
            await self._did(person, "sends a DM")

    async def _wait(self):
        seconds = self.chance.choice([1, 4, 11, 400])
        if self.game and self.game.standing.deadline and self.chance.random() < 0.7:
            seconds = max(self.game.standing.deadline - self.stage.env.now().timestamp(), 0) + 1
        await self.wait(seconds)

    async def wait(self, seconds):
        self._listen()
        await self.stage.env.advance_time(seconds)
        await self._did(None, f"{seconds:g} seconds pass")

    async def _delete(self):
        if public := [m for m in self.messages() if not m.is_ephemeral][-8:]:
            message = self.chance.choice(public)
            self.stage.env.delete_message(message)
            await self.stage.env.settle()
            await self._did(None, "A message is deleted")

    async def _tell_the_game(self, hook):
        self._listen()
        standing, bot = self.game.standing, self.stage.bot
        user = self.chance.choice(standing.players or [self.people[0].id])
        for one in [self.rules.gone, hook] if hook is self.rules.back else [hook]:
            with suppress(Refusal):
                await self.stage.env.as_bot(bot.play(self.rules, self.game.id, one(user)))
        await self._did(None, f"The kit plays {hook(user)}")

    async def _restart(self):
        await self.stage.restart(down_for=self.chance.choice([0, 30, 90_000]))
        await self._did(None, "The bot is back")

    def _listen(self):
        listeners = self.stage.bot.store.listeners  # a restart brings a new store
        if self._hear not in listeners:
            listeners.append(self._hear)

    def _hear(self, played):
        self._played.append(played)

    async def _did(self, person, deed, result=None):
        self.steps += 1
        self.stage.tell(f"{person.name}: {deed}" if person else deed, result)
        played, self._played = self._played, []
        for game in (one.game for one in played if one.game.rules is self.rules):
            row = select(log.c.move).filter_by(game_id=game.id, number=game.moves)
            for (kind,) in await self.stage.bot.store.database.read(row):
                self.curiosity.moved(kind)
                self._made.append(kind)
            if not self.running or game.id == self.game.id or game.moves == 1:
                self.follow(game)
        for check in self.checks:
            if inspect.isawaitable(checked := check(Step(person, deed, result, played))):
                await checked
