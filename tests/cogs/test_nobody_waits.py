"""In random play, whoever a game waits for is told in time and once, and `/games` says so."""

from collections import Counter

import pytest

from engine import notices
from engine.codec import decode, encode, split_version
from engine.game import Pace
from ops.playground.stage import text_of
from tests.support.random_player import RandomPlayer

IN_TIME = {Pace.LIVE: 180, Pace.RELAXED: 30, Pace.BY_POST: 30}  # seconds, as the docs promise


class Witness:
    """It takes the waits from the rules, and who was notified from what reached Discord."""

    def __init__(self, player):
        self.player, self.stage = player, player.stage
        self.games = {}
        self.began = {}  # for each wait: when, and the number of the step
        self.reached_at = {}  # for each person, the last step that notified them or that they made
        self.first_notices = Counter()
        self.notices = 0
        self.seen = {}  # each message's text when it was new
        self.checked = set()  # the paces at which a wait was due

    def __call__(self, step):
        now, number = self.stage.env.now().timestamp(), self.player.steps
        for played in step.played:
            game = self.games[played.game.id] = played.game
            self.reached_at[played.actor] = number
            waits = notices.waits_in(game.rules, game.state, game.standing)
            keys = {(game.id, wait.who, encode(wait.what)) for wait in waits}
            for key in {key for key in self.began if key[0] == game.id} - keys:
                del self.began[key], self.first_notices[key]
            for key in keys:
                self.began.setdefault(key, (now, number))
            for post in played.posts:
                if post.key.startswith(notices.KEY):
                    self._count(game, post)
        for message in self.player.messages():
            if message.id not in self.seen and not message.is_ephemeral:
                self.seen[message.id] = text_of(message)
                in_dm = [one.id for one in self.player.people if one.dm.id == message.channel_id]
                self.reached_at |= dict.fromkeys([*in_dm, *message.ping_user_ids], number)
        for (game_id, who, what), (since, step_number) in self.began.items():
            game = self.games[game_id]
            if now > since + IN_TIME[game.rules.pace(game.state)]:
                self.checked.add(game.rules.pace(game.state))
                assert self.reached_at.get(who, -1) >= step_number, f"never told of {what}"

    def _count(self, game, post):
        self.notices += 1
        for item in decode(split_version(post.view)[0], notices.Message).items:
            if not item.told and not item.is_news:
                key = game.id, item.who, split_version(bytes(item.what))[0]
                self.first_notices[key] += 1
                assert self.first_notices[key] == 1, f"told twice of {key}"

    async def read_games(self):
        for person in self.player.people:
            late = {game for game, who, _ in self.began if who == person.id}
            text = (await person.run("games")).response.content
            assert ("▶" in text) == bool(late)
            assert text.startswith(f"**{len(late)} game") or not late

    def sent(self):
        footer = f"\n-# {self.player.rules.name}"
        return sum(footer in text for text in self.seen.values())


@pytest.mark.long
@pytest.mark.parametrize("dms_closed", [False, True])
@pytest.mark.parametrize("pace", Pace)
@pytest.mark.parametrize("game", ["skate", "chaser"])
async def test_whoever_is_waited_for_hears_once(stage, game, pace, dms_closed):
    player = RandomPlayer(stage, game, len(pace) + dms_closed, pace=pace, dms_closed=dms_closed)
    player.curiosity.avoided = {"practice", "settings", *(other for other in Pace if other != pace)}
    player.checks.append(witness := Witness(player))
    await player.make("Seal" if game == "skate" else "CallCheck")
    for turn in range(5):
        await player.play(25 if turn else 0)
        if turn == 2:
            await stage.restart()
        await player.wait(IN_TIME[pace] + 1)
        await witness.read_games()
    assert pace in witness.checked and witness.sent() <= witness.notices
