"""Nothing from a hidden place or the GM's desk reaches anyone else, whatever they try."""

import random

import pytest
from simcord import ResponseMessage

from engine.store import Place
from ops.playground.chaser import seat_table
from ops.playground.stage import boxes, controls, labels
from tests.support.leaks import text_of
from tests.support.offers import commands_for
from tests.support.places import hidden_channel, keep, said_in, thread_in
from tests.support.play import close_dms
from tests.support.random_player import RandomPlayer

SEED = 1
DAY = 86_400
MARK = "zq§"  # in all secret text, and in nothing else


class Outsiders(RandomPlayer):
    def messages(self):
        places = {self.stage.channel.id, *(person.dm.id for person in self.people)}
        return [message for message in super().messages() if message.channel_id in places]

    async def _restart(self):
        pass  # it is slow, and has nothing to do with secrets


class Watch:
    """Reads all that the outsiders can, and every version of it."""

    def __init__(self, stage, outsiders, thread):
        self.stage, self.outsiders, self.thread = stage, outsiders, thread
        self.read = {}

    async def __call__(self, step=None):
        if step and step.result and step.result.modal:
            assert MARK not in str(step.result.modal), step.deed
        for place in (self.stage.channel, *(one.dm for one in self.outsiders)):
            for message in self.stage.env.messages_in(place.id):
                shown = message.content, message.components, len(message.attachments)
                if self.read.get(message.id) == shown:
                    continue
                self.read[message.id] = shown
                if any(message.visible_to(one.id) for one in self.outsiders):
                    assert MARK not in str(shown) and str(self.thread.id) not in str(shown)
                    for file in ResponseMessage(self.stage.env, message).attachments:
                        assert MARK not in text_of(file.filename, await file.read()), file.filename
        said = said_in(self.stage, self.thread)  # a mention would add them to the thread
        assert not any(f"<@{one.id}>" in said for one in self.outsiders)

    async def pry(self, person):
        """Ask for everything that could show a secret."""
        table = self.stage.channel
        for offer in commands_for(self.stage.bot, "chaser"):
            for option in getattr(offer.command, "parameters", ()):
                if option.autocomplete:
                    name = offer.command.qualified_name
                    found = await person.member.autocomplete(table, name, option.display_name, "")
                    assert MARK not in str(found), name
        for command in ("check", "challenge show", "sheet", "games", "chaser chronicle"):
            assert MARK not in str((await person.run(command)).modal), command
        await person.run("challenge show", name="anything")
        await person.run("chaser export")
        await person.run("mydata")
        await person.press("Download")
        await self()


class Insiders:
    """The GM and Ann, who play in the thread, and come out now and then."""

    def __init__(self, gm, ann, thread, seed):
        self.gm, self.ann, self.thread, self.chance = gm, ann, thread, random.Random(seed)
        self.deeds = []

    def secret(self):
        return f"{MARK} {self.chance.randrange(10_000)}"

    async def play(self):
        if not self.deeds:
            self.deeds = [name for name in vars(Insiders) if name.startswith("do_")]
            self.deeds += ["do_act", "do_press"] * 2
            self.chance.shuffle(self.deeds)
        await getattr(self, self.deeds.pop())()

    async def do_add(self):
        tags = f"{self.secret()}, {self.secret()}"
        await self.gm.run("challenge add", self.thread, name=self.secret(), tags=tags, body=3)

    async def do_edit(self):
        await self.gm.run("challenge edit", self.somewhere(), name=await self.a_challenge())
        if self.gm.form:
            await self.gm.fill(tags=self.secret())

    async def do_edit_and_undo(self):
        await self.do_edit()
        await self.do_undo(None)

    async def do_act_and_leave_it(self):
        await self.do_add()
        await self.do_act()
        await self.gm.stage.wait(3 * DAY)

    async def do_end(self):
        name = await self.a_challenge()
        await self.gm.run("challenge end", self.somewhere(), name=name, defeated=True)
        await self.do_add()

    async def do_show(self):
        await self.gm.run("challenge show", name=await self.a_challenge())

    async def do_call(self):
        await self.gm.run("chaser scene")  # which settles her open check
        for where in self.chance.sample([self.thread, None], 2):
            await self.gm.run("check", self.thread, character="Juniper", action=self.secret())
            await self.ann.run("check", where, strategy="Climbing", soul="reason")
            if self.ann.form:
                await self.ann.fill(challenge=[])

    async def do_act(self):
        name = await self.a_challenge()
        await self.ann.run("check", self.thread, challenge=name, action=self.secret())
        if self.ann.form:
            await self.ann.fill()

    async def do_press(self):
        """Something on a check, in the thread or on a notice."""
        for person, label in self.chance.sample(
            [
                (self.ann, "Accept"),
                (self.ann, "Use a Tag"),
                (self.gm, "Hinder"),
                (self.gm, "Let it stand"),
            ],
            2,
        ):
            seen = (m for m in person.sees(self.thread) if label in labels(m))
            if message := next(seen, None):
                await person.press(label, message)
                if person.form:
                    tag = boxes(person.form)[0]["options"][0]["value"]
                    await person.fill(tag=tag, how=self.secret())

    async def do_scene(self):
        await self.gm.run("chaser scene", self.thread, title=self.secret())
        if self.gm.form:
            await self.gm.fill()

    async def do_public_scene(self):
        await self.gm.run("chaser scene", title="Dawn")
        if self.chance.random() < 0.5:
            await self.do_undo()

    async def do_write(self):
        await keep(self.ann, self.thread, self.secret())

    async def do_buy(self):
        await self.ann.run("chaser buy", self.thread, price="2", what=self.secret())

    async def do_undo(self, *where):
        asked = (await self.gm.run("undo", *where or [self.somewhere()])).response
        if controls(asked):
            await self.gm.press("Take it back", asked)

    async def do_prepare(self):
        await self.gm.run("challenge prepare", name=self.secret(), tags=self.secret(), mind=4)
        await self.gm.run("chaser gm")
        await self.gm.choose("Open", "Prepare a session")
        if self.gm.form:
            await self.gm.fill(**{box["custom_id"]: self.secret() for box in boxes(self.gm.form)})

    async def do_wait(self):
        await self.gm.stage.wait(self.chance.choice([60, 3 * DAY]))

    def somewhere(self):
        return self.chance.choice([self.thread, None])

    async def a_challenge(self):
        found = await self.gm.member.autocomplete(self.thread, "challenge show", "name", MARK)
        return self.chance.choice(found)["value"] if found else "none"


@pytest.mark.parametrize("place", ["private thread", "linked channel"])
async def test_outsiders_learn_nothing_of_a_hidden_place_or_the_desk(stage, place):
    gm, ann, bo, eve = map(stage.person, ("gm", "ann", "bo", "eve"))
    await seat_table(gm, ann, bo)
    await gm.press("By post")
    await gm.run("chaser gm")
    await gm.press("Notes")
    await gm.fill(**{boxes(gm.form)[0]["custom_id"]: f"The {MARK} did it"})
    for person in (gm, ann):  # so their notices are mentions
        close_dms(person)
    if place == "private thread":
        thread = thread_in(stage, stage.channel, "cellar", gm, ann)
    else:
        thread = hidden_channel(stage, "cellar", gm, ann)
        await gm.run("chaser link", channel=thread)
    watch, insiders = Watch(stage, [bo, eve], thread), Insiders(gm, ann, thread, SEED)
    outsiders = Outsiders(stage, "chaser", SEED, people=[bo, eve], checks=[watch])
    listing = await stage.bot.store.find("chaser", Place(stage.guild.id, stage.channel.id))
    outsiders.follow(await stage.bot.store.load(outsiders.rules, listing.id))
    await gm.run("challenge add", name="Storm", mind=9)
    await insiders.do_add()

    for turn in range(36):
        await insiders.play()
        await watch()
        await bo.run("games")
        if "Open" in labels(listed := next(bo.sees())):
            await bo.press("Open", listed)
        await outsiders.play(2)
        if turn % 12 == 11:
            await watch.pry(bo)

    assert said_in(stage, thread).count(MARK) > 15
    await gm.run("chaser export")
    await gm.press("A copy for the players")
    for file in next(gm.sees()).attachments:
        assert MARK not in text_of(file.filename, await file.read())
