"""Ten players, and every list at its limit."""

from ops.playground.chaser import seat_table


async def test_a_vision_roll_for_ten_fits_in_its_message_and_calls_every_writer(stage, dice):
    gm, *players = (stage.person(f"p{n}") for n in range(11))
    await seat_table(gm, *players)
    dice.load(*(1, 10) * 10)
    roll = (await gm.run("chaser vision")).response
    assert not roll.attachments
    assert "**10. Noor: 1 success**" in roll.content
    assert all(f"<@{player.id}>" in roll.content for player in players)
