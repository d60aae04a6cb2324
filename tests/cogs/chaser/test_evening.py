"""How many private messages an evening's play leaves in the channel."""

import random

from ops.playground.chaser import roll_check, settle_check


async def test_an_evening_leaves_few_private_messages(stage, party, dice):
    gm, *players = party
    faces = random.Random(1)
    for name, proposer, about, voter in (("Ford", *players), ("Mill", *players[::-1])):
        await gm.run("chaser scene", title=name)
        await gm.run("chaser gm")
        await proposer.run("sheet")
        await gm.run("challenge add", name=name, tags="Loud, Cold, Vast", mind=10)
        for player in players * 2:
            dice.load(*faces.sample(range(1, 11), 2))
            check = await roll_check(player, player.find("Act"))
            await settle_check(gm, player, check)
        await gm.run("challenge end")
        await voter.react((await proposer.run("tagvote", player=about, tag=name)).response, "✅")
    messages = stage.env.messages_in(stage.channel.id)
    private = sum(not message.visible_to(None) for message in messages)
    print(f"{private} private messages, {len(messages) - private} public")
    assert private <= 8
