"""A check for the random player: nobody is shown a secret that isn't theirs.

Each text that it writes has a mark of its own. Who may know a mark, a playing card or a seed is
worked out here from the moves, without the games' views. Leave to know is never taken back.
"""

import io
import re
import zipfile
from collections import defaultdict

from simcord import ResponseMessage

from engine.cards.model import Saw
from engine.cards.playing import DECK, label
from engine.cards.tarot import upright
from engine.chaser.model.desk import Desk
from engine.codec import encode
from engine.skate.model.events import Entry, Epilogue, Mended

_MARK, _CARD = r"zq\d+x", r"(?<!\w)(?:10|[2-9AJQK])[♠♥♦♣]"


def text_of(name, data):
    """Of a file that the bot sent."""
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return "".join(text_of(inner, archive.read(inner)) for inner in archive.namelist())
    return "" if name.endswith((".png", ".webp")) else data.decode()


def _marks(*things):
    return set(re.findall(_MARK, encode(things).decode()))


class Leaks:
    def __init__(self, player):
        self.player, self.kind = player, player.rules.kind
        self.everyone = {person.id for person in player.people}
        self.may_know = defaultdict(set)
        self.seeds = {}  # of unfinished games
        self.journals = defaultdict(set)  # each duel's marks
        self.kept = 0  # how often a secret was shown to those who may know it, and only to them
        self._read = {}

    async def __call__(self, step):
        for mark in self.player.answers.new_marks():
            self.may_know[mark].add(step.person.id)
        for played in step.played:
            game = played.game
            self.seeds[game.id] = None if game.standing.finished else game.seed.secret
            getattr(self, f"_learn_{game.rules.kind}")(game, list(played.outcome.events))
        if step.result and step.result.modal:
            self._check(str(step.result.modal), {step.person.id}, step)
        for message in self.player.messages():
            shown = message.content, message.components, len(message.attachments)
            if self._read.get(message.id) == shown:
                continue
            self._read[message.id] = shown
            files = ResponseMessage(self.player.stage.env, message).attachments
            text = str(shown) + "".join([text_of(one.filename, await one.read()) for one in files])
            self._check(text, {person.id for person in self.player.seers(message)}, step)
            if self.kind == "skate" and message.channel_id == self.player.stage.channel.id:
                assert message.is_ephemeral or not re.search(_CARD, text), (step.deed, text)

    def _check(self, text, readers, step):
        text = re.sub(r"Q[H♥] \w+ 10♠", "", text)  # how to write a card, in any language
        for secret in set(re.findall(_CARD if self.kind == "deck" else _MARK, text)):
            assert readers <= self.may_know[secret], f"{secret} after {step.deed}: {text[:500]}"
            self.kept += self.may_know[secret] != self.everyone
        assert not any(seed in text for seed in self.seeds.values() if seed), (step.deed, text)

    def _tell(self, secrets, people):
        for secret in secrets:
            self.may_know[secret].update(people)

    def _learn_chaser(self, game, events):
        state = game.state
        self._tell(_marks(state.desk), state.gms)
        self._tell(_marks(state.but(desk=Desk(), undo=()), events), self.everyone)

    def _learn_skate(self, game, events):
        duel = game.state
        self._tell(_marks([alter.made for alter in duel.alters]), self.everyone)
        journal = self.journals[game.id]
        journal |= _marks(duel.title)  # It heads the keepsake, so it goes where the journals go.
        for event in events:
            if isinstance(event, Entry | Mended | Epilogue):
                journal |= _marks(event)
                if duel.in_the_open or getattr(event, "step", None) in duel.played_openly:
                    self._tell(_marks(event), self.everyone)
        self._tell(journal, self.everyone if duel.shared else game.standing.players)

    def _learn_deck(self, game, events):
        def named(cards):
            return [label(card) for card in map(upright, cards) if card in DECK]

        for deck in game.state.decks:
            self._tell(named(deck.face_up), self.everyone)
            for holder, hand in deck.hands.items():
                self._tell(named(hand), [holder])
        for event in events:
            if isinstance(event, Saw):
                self._tell(named(event.cards), [event.by])
