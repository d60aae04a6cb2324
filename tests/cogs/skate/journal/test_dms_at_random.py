"""Whatever a writer does with their DMs, the other Alter reads only what was shown and left."""

import random
import re

import pytest

from cogs.skate.common import routes
from engine.skate.model import moves
from engine.skate.rules import SKATE
from ops.playground.simulator import stored
from ops.playground.skate import draw, start_duel, write
from ops.playground.stage import boxes, controls, labels
from tests.cogs.skate.journal.test_dms import offline, read_by
from tests.cogs.skate.journal.test_writing import concede, say


class Writer:
    """Ann does anything in her duels. Each text that she writes has a word of its own."""

    def __init__(self, stage, ann, partners, seed):
        self.stage, self.ann, self.partners = stage, ann, partners  # by their Alters' names
        self.chance = random.Random(seed)
        self.count = 0
        self.is_paused = False
        self.dms = {}  # the present word of each DM that she hasn't deleted
        self.shown = {name: set() for name in partners}  # as the entry for that Alter
        self.taken_back = set()
        self.read = {name: set() for name in partners}
        self.edits = {}  # the word that an edit replaced, by the word that replaced it

    def word(self):
        self.count += 1
        return f"w{self.count}w"

    def screens(self):
        return [m for m in self.ann.sees(self.ann.dm) if stored(m).author_id != self.ann.id]

    async def say(self):
        word = self.word()
        self.dms[await say(self.ann, word)] = word
        if self.is_paused and len(self.partners) == 1:
            self.taken_back.add(word)

    async def edit(self):
        if self.dms:
            message, word = self.chance.choice(list(self.dms)[-4:]), self.word()
            self.taken_back.add(old := self.dms[message])
            self.dms[message], self.edits[word] = word, old
            await self.ann.edit(message, word)

    async def delete(self):
        if self.dms:
            message = self.chance.choice(list(self.dms)[-4:])
            self.taken_back.add(self.dms.pop(message))
            await self.ann.delete(message)

    async def restart(self):
        async with offline(self.stage):
            for _ in range(self.chance.randrange(4)):
                await self.chance.choice([self.say, self.edit, self.delete])()

    async def press(self):
        wanted = r"Seal$|Take out|Nowhere|Read (and seal|draft)|Edit (draft|entry)|Write$|Ash.*: "
        offers = [(m, b) for m in self.screens()[:8] for b in labels(m) if re.match(wanted, b)]
        if not offers:
            return
        odds = [5 if label == "Seal" or ": " in label else 1 for _, label in offers]
        screen, label = self.chance.choices(offers, odds)[0]
        if chosen := re.match(r"Ash\w* and (\w+): ", label):
            self.shown[chosen[1]] |= words_in(screen.content)
        if label == "Take out last":
            self.taken_back.add(re.findall(r"w\d+w", screen.content)[-1])
        await self.ann.press(label, screen)
        if self.ann.form:
            await self.fill()

    async def fill(self):
        """The form may stay open while a DM changes the draft behind it."""
        form, box, word = self.ann._form, boxes(self.ann.form)[0], self.word()
        (name,) = (name for name in self.partners if name in str(self.ann.form))
        self.shown[name].add(word)
        if self.chance.random() < 0.3:
            await self.chance.choice([self.edit, self.delete])()
        self.ann._form = form
        await self.ann.fill(entry=f"{box.get('value', '')}\n\n{word}")

    async def draw(self):
        for screen in self.screens():
            if {*labels(screen)} & {"Take my turn", "Scry: off"}:
                if "Take my turn" in labels(screen):
                    await self.ann.press("Take my turn", screen)
                if "Wake Up" in labels(screen):
                    await self.ann.press("Wake Up", screen)
                return

    async def partner(self):
        person = self.chance.choice(list(self.partners.values()))
        (duel,) = await self.stage.bot.store.games_of(person.id, finished=True)
        state, luck = (await self.stage.bot.store.load(SKATE, duel.id)).state, self.chance.random()
        if state.ending:
            return
        self.is_paused = not state.halt and luck < 0.25
        if state.halt:
            resume = routes.PLAY(duel.id, moves.Resume())
            board = next(m for m in self.stage.messages() if resume in str(controls(m)))
            for one in (person, self.ann):
                await one.press("Resume", board)
        elif self.is_paused:
            await person.run("pause")
        elif luck < 0.3 and state.step > 2:
            await concede(person)
        elif not state.alters[1].sealed:
            await draw(person)
            await write(person, "Theirs.")
        await self.stage.wait(1)

    async def check(self):
        # With several duels, being shown is not enough: she must have chosen that duel.
        for screen in self.screens() if len(self.partners) == 1 else ():
            if heading := re.search(r"draft for (\w+)", screen.content):
                self.shown[heading[1]] |= words_in(screen.content)
        for name, person in self.partners.items():
            for new, old in self.edits.items():  # An edit stands in the place of what it replaced.
                if old in self.shown[name]:
                    self.shown[name].add(new)
            (duel,) = await self.stage.bot.store.games_of(person.id, finished=True)
            game = await self.stage.bot.store.load(SKATE, duel.id)
            known = f"{read_by(person)} {await self.stage.bot.store.history(game, person.id)}"
            news = words_in(known) - self.read[name]
            assert news <= self.shown[name] and not news & self.taken_back
            self.read[name] |= news


def words_in(text):
    return set(re.findall(r"w\d+w", text))


@pytest.mark.parametrize(("duels", "seed"), [(1, 1), (1, 2), (2, 3), (3, 4)])
async def test_the_rule_holds_whatever_the_writer_does(stage, ann, duels, seed):
    partners = {name: stage.person(name.lower()) for name in ("Wren", "Moss", "Fern")[:duels]}
    writer = Writer(stage, ann, partners, seed)
    for name, person in partners.items():
        await start_duel(ann, person, names=("Ash", name))
    odds = {"say": 7, "edit": 2, "delete": 2, "press": 7, "draw": 3, "partner": 3, "restart": 1}
    for deed in writer.chance.choices(list(odds), list(odds.values()), k=120):
        await getattr(writer, deed)()
        await writer.check()
    read = set().union(*writer.read.values())
    assert len(read) >= 3 and writer.taken_back - read
