"""Reading a stored game's pages without Discord, and counting what that costs."""

from cogs.kit.ui.controls import rows_of
from cogs.kit.ui.layout import flattened, walk
from cogs.kit.ui.routes import resolve
from engine.game import Outcome
from engine.store import Origin, Place

CHANNEL = Place(1, 55, 0)


async def stored(store, sitting, events=None):
    """A game with the sitting's state and history, whose long log is written as an import's is."""
    outcome = Outcome(sitting.state, sitting.events if events is None else events)
    place = CHANNEL._replace(channel_id=store.new_id())
    origin = Origin(sitting.now, sitting.rules.standing(sitting.state).players[0], place)
    return (await store.start(sitting.rules, lambda ctx: outcome, origin)).game


class Visitor:
    """Has as much of a `Tap` as a page uses. `rows` counts what the database gave it."""

    def __init__(self, bot, user, place):
        self.bot, self.store, self.user_id, self.place = bot, bot.store, user, place
        self.text, self.buttons, self.rows = "", {}, 0

    async def load(self, rules, game_id):
        return await self.store.load(rules, game_id)

    async def show(self, screen):
        self.screen = screen
        self.text, controls = flattened(screen)
        self.buttons = {n["label"]: n["custom_id"] for n in walk(rows_of(controls)) if "label" in n}

    reply = show

    async def open(self, custom_id):
        database, self.rows = self.store.database, 0

        async def counted(query, **values):
            rows = await type(database).read(database, query, **values)
            self.rows += len(rows)
            return rows

        handler, args = resolve(custom_id)
        database.read = counted
        try:
            await handler(self, *args)
        finally:
            del database.read
        return self.text

    async def follow(self, label):
        """This screen, and each that pressing `label` again and again leads to."""
        screens = [self.screen]
        while label in self.buttons:
            await self.open(self.buttons[label])
            screens.append(self.screen)
        return screens
