"""Duellists who write their entries as DMs to the bot."""

import time
from functools import cached_property

from benchmarks.wire.components import Does
from benchmarks.wire.people import Person
from benchmarks.wire.players import GLANCE, WRITE, Duel
from benchmarks.wire.world import Interaction, Message

SEAL_DRAFT = Does("skate.play", "SealDraft")
FORMATTED = " of *falling*, __slowly__, ~~awake~~ and _asleep_"
RECEIPT = 6  # seconds that a player waits for one, before writing again


class DuelByDm(Duel):
    @cached_property
    def written(self) -> list[list[str]]:
        """How each turn's DMs begin. Any but one of them may have gone unheard."""
        return []

    async def _form(
        self, who: Person, message: Message, button: Does, **typed: str
    ) -> Interaction | None:
        if button is not WRITE:
            return await super()._form(who, message, button, **typed)

        def draft() -> Message | None:
            return next((m for m in who.dm.public[-3:][::-1] if m.control(SEAL_DRAFT)), None)

        texts, again = [], 0.0
        while not draft():
            if time.monotonic() > again and self.world.gateway.line(0):
                texts.append(f"Entry {self.dice.getrandbits(64):016x}")
                who.write(texts[-1] + FORMATTED)
                again = time.monotonic() + RECEIPT
            await self.change(GLANCE)
        self.written.append(texts)
        done = None
        # The bot refuses a seal until it has caught up on DMs, and again if they change the draft.
        while not (done and self.was_accepted(done)) and (screen := draft()):
            done = await self.press(who, screen, SEAL_DRAFT)
        return done
