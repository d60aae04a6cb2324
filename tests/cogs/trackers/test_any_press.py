"""Anyone presses anything on both trackers. The stage fails on a fault or an unanswered press."""

from tests.support.offers import offers_on
from tests.support.random_player import RandomPlayer


async def test_random_presses_and_awkward_forms_break_nothing(stage):
    saved = []
    # It only takes the offers that it is given, so its own kind of game doesn't matter.
    player = RandomPlayer(stage, "deck", checks=[lambda step: saved.extend(step.played)])
    for round in range(8):
        person = player.people[round % 3]
        await person.run("track turns")
        await person.run("track clock", name=f"Alarm {round}, 4", secret=round % 2 == 1)
        for _ in range(20):
            offers = [one for message in player.messages()[-5:] for one in offers_on(message)]
            if offers:
                offer = player.chance.choice(offers)
                await player.take(offer, player.chance.choice(player.seers(offer.message)))
    assert len(saved) > 30 and {one.game.rules.kind for one in saved} == {"turns", "clocks"}
