"""Whole campaigns, played with nothing but what Discord shows."""

from ops.playground.chaser import roll_check, settle_check
from ops.playground.stage import labels


def newest(person, text):
    """The newest message that this person can see with this in it."""
    found = next((message for message in person.sees() if text in message.content), None)
    assert found, f"{person.name} sees no {text!r}, only: {next(person.sees()).content}"
    return found


def board(stage):
    (only,) = [m for m in stage.messages() if m.content.startswith("## Dreamchaser")]
    return only


async def make_character(player, name):
    await player.press("My character")
    await player.press("Tags")
    await player.fill(tag1="Stubborn", tag2="Night owl", tag3="Kind")
    await player.choose("Health", "Tough")
    await player.choose("Soul Skills", "Imagine 6")
    await player.press("Strategies")
    await player.fill(strategy1="Stargazing", strategy2="Haggling", strategy3="Rowing")
    await player.press("Relationships")
    await player.fill(relationship1="Aunt Maud: Knows everyone", relationship2="The pier: Dark")
    await player.press("Belongings")
    await player.fill(belonging1="A brass telescope")
    await player.press("Name")
    await player.fill(name=name)
    assert "Ready!" in newest(player, name).content


async def write_vision_tags(stage, *people):
    """Whoever the message names for a Tag writes it."""
    vision = newest(people[0], "### Vision Roll")
    while asking := [line for line in vision.content.split("\n") if "Their Tag is for" in line]:
        writer = next(person for person in people if f"<@{person.id}>" in asking[0])
        await writer.press("Tag for", vision)
        await writer.fill(tag=f"Omen {len(asking)}")
    assert "Now play" in vision.content


async def overcome(gm, players, dice, name):
    await gm.run("chaser gm")
    await gm.press("Challenges")
    await gm.choose("Ready-made", name)
    await gm.press("Reveal now")
    tracker = gm.find("Act")
    for player in players * 4:
        if "Act" in labels(tracker):
            dice.load(1, 2)
            await settle_check(gm, player, await roll_check(player, tracker))
    assert "Act" not in labels(tracker)


async def thank_round(*people):
    for person in people:
        await person.press("Thank someone")
        (who,) = [row["component"] for row in person.form["components"][:1]]
        await person.fill(who=who["options"][0]["label"], moment=f"A moment for {person.name}")


async def test_a_gm_and_three_players_play_two_sessions_with_a_restart_and_a_late_joiner(
    stage, dice
):
    gm, ann, bo, cy, dee = map(stage.person, ("gm", "ann", "bo", "cy", "dee"))
    players = ann, bo, cy

    # The Dream Map. The vote is level, so the GM breaks the tie.
    await gm.run("chaser start")
    await gm.press("Live")
    await gm.press("Guide")
    for player, dream in zip(players, ("Steal the moon", "Open a café", "Get home"), strict=True):
        await player.press("Pitch a Dream")
        await player.fill(dream=dream)
    await gm.press("Next step", board(stage))
    for player, pitch in zip(players, "123", strict=True):
        await player.choose("Vote for a Dream", f"{pitch}. ")
    assert "it's a tie" in board(stage).content
    await gm.choose("Vote for a Dream", "1. Steal the moon")
    for player, role in zip(players, ("Lost pilot", "Shy thief", "Old poet"), strict=True):
        await player.press("Name my Role")
        await player.fill(role=role)
    for player, goal in zip(players, ("Fly again", "Rob the mint", "Be read"), strict=True):
        await player.press("Write my Milestones")
        await player.fill(milestone1=goal)
    await bo.press("Change the order")
    await bo.choose("Move a Milestone", "2. Rob the mint")
    await bo.choose("Its new place", "1. First")
    assert "1. Rob the mint" in board(stage).content
    await gm.press("Next step", board(stage))
    assert stage.messages()[-1].id == board(stage).id

    # Characters, and the Vision Roll that opens play.
    await make_character(ann, "Ash")
    await make_character(bo, "Wren")
    await cy.press("Quick start")
    dice.load(1, 2, 1, 9, 9, 10)
    await gm.press("Vision Roll")
    await ann.press("Write down my answers")
    await ann.fill(obstacle="The mint is at sea", approach="Borrow a boat")
    await write_vision_tags(stage, gm, *players)
    await gm.press("GM…")
    await gm.choose("Open", "GM sheet")
    await gm.press("Next")
    assert "Borrow a boat" in newest(gm, "### GM sheet").content

    # Session 1.
    await ann.run("chaser buy", price="$8,000", what="A boat")
    assert "Wealth stays at 5" in newest(bo, "A boat").content  # she scratched a Relationship
    await overcome(gm, players, dice, "The Clerk")
    await gm.press("Desk")
    await gm.choose("Open", "Milestone")
    await gm.choose("Which is accomplished", "1. Rob the mint")
    await gm.press("Accomplished")
    await bo.press("Claim my reward")
    await bo.choose("Raise a rating", "Stargazing 7 → 8")
    await bo.press("New Strategy")
    await bo.fill(name="Safecracking")
    await gm.press("GM…")
    await gm.choose("Open", "Session")
    await gm.press("End session 1")
    await ann.press("Mark a character")
    await ann.press("Lived up")
    await gm.press("Confirm Belief")
    await thank_round(gm, *players)
    recap = newest(cy, "Session 1 is over").content
    for fact in (
        "Rob the mint",
        "overcomes the Clerk",
        "**Ash**: Belief 4 → 5",
        "**Wren**: Belief 4 → 6",
    ):
        assert fact in recap
    await gm.run("chaser session")
    await gm.press("Prepare it")
    await gm.press("Write them")
    await gm.fill(place="A secret airfield")

    await stage.restart(down_for=7 * 86_400)

    # Session 2: one is away, one is new, and a reward has kept.
    await gm.run("chaser session")
    await gm.press("Begin session 2")
    assert "Rob the mint" in newest(ann, "Session 2 begins").content
    await cy.press("More…", board(stage))
    await cy.press("The table")
    await cy.press("I'm away")
    await dee.press("Join")
    await gm.press("Let them in")
    await dee.press("My character")
    await dee.press("Fill in the rest")
    await dee.press("Write my Milestones")
    await dee.fill(milestone1="Find my twin")
    await ann.press("Claim my reward")
    await ann.choose("Grow an Organization", "Aunt Maud")
    await gm.run("chaser gm")
    await gm.press("Vision Roll")
    await write_vision_tags(stage, gm, ann, bo, dee)
    await overcome(gm, (ann, bo, dee), dice, "The Rival Crew")
    shown = (await ann.run("chaser map")).response
    assert "2. **Fly again** (Ash) ← next" in shown.content
    assert "4. Find my twin" in shown.content
    assert shown.attachments

    # The Dream, and the end.
    await gm.press("Milestones and rewards")
    await gm.press("The Dream is achieved")
    await gm.press("Yes, it is achieved")
    await dee.press("Write an epilogue")
    await dee.fill(epilogue="The twin was on the moon all along.")
    await gm.press("GM…")
    await gm.choose("Open", "Session")
    await gm.press("End session 2")
    await gm.press("Confirm Belief")
    await thank_round(ann, bo, dee, gm)
    assert "**Wren**: Belief 6 → 10" in newest(ann, "Session 2 is over").content
    await gm.run("chaser session")
    await gm.press("End the campaign")
    await gm.press("Yes, end it")
    assert "You achieved the Dream" in stage.messages()[-1].content
    assert not labels(board(stage))
    for person in (*players, dee):
        assert not any("secret airfield" in message.content for message in person.sees())


async def test_a_gm_and_one_player_play_two_sessions(stage, dice):
    gm, ann = stage.person("gm"), stage.person("ann")
    await gm.run("chaser start")
    await gm.press("Live")
    await gm.choose("Campaign length", "Length: 3 to 6")
    await ann.press("Join")
    await ann.press("Pitch a Dream")
    await ann.fill(dream="Sail off the map")
    await gm.press("Next step", board(stage))  # one pitch needs no vote
    await ann.press("Name my Role")
    await ann.fill(role="Seasick admiral")
    assert "Write 2 each" in board(stage).content
    await ann.press("Write my Milestones")
    await ann.fill(milestone1="Find a ship", milestone2="Find a crew")
    await gm.press("Next step", board(stage))
    await make_character(ann, "Ash")
    dice.load(1, 9)  # one success, and no other player to write the Tag
    await gm.press("Vision Roll")
    assert f"Their Tag is for <@{gm.id}> to write" in newest(ann, "### Vision Roll").content
    await write_vision_tags(stage, gm, ann)

    await ann.run("chaser table")
    await ann.press("Add an ally")
    await ann.fill(name="Bertram", tags="Gruff, Strong, Loyal")
    await gm.run("challenge prepare", name="The harbourmaster", tags="Vain, Rich, Deaf", mind=2)
    assert not any("harbourmaster" in message.content for message in ann.sees())
    await gm.press("Reveal")
    dice.load(1, 2)
    await ann.run("check", strategy="haggling", soul="reason", challenge="the harbourmaster")
    await settle_check(gm, ann, ann.find("Why?"))
    await gm.run("chaser milestone")
    await gm.choose("Which is accomplished", "1. Find a ship")
    await gm.press("Accomplished")
    await gm.run("chaser session")
    await gm.press("End session 1")
    await gm.press("Confirm Belief")
    await thank_round(ann, gm)
    assert "overcomes the harbourmaster" in newest(ann, "Session 1 is over").content

    await stage.restart()

    await gm.run("chaser session")
    await gm.press("Begin session 2")
    await ann.run("sheet")
    await ann.press("Claim a reward")
    await ann.press("New Relationship")
    await ann.fill(name="The cook", tag="Sings flat")
    await gm.run("chaser milestone")
    await gm.choose("Which is accomplished", "2. Find a crew")
    await gm.press("Accomplished")
    await gm.press("The Dream is achieved")
    await gm.press("Yes, it is achieved")
    await gm.press("GM…")
    await gm.choose("Open", "Session")
    await gm.press("End session 2")
    await gm.press("Confirm Belief")
    await gm.press("Close the session")
    assert "Belief 6 → 10" in newest(ann, "Session 2 is over").content
    await gm.run("chaser end")
    await gm.press("Yes, end it")
    await ann.press("Keep my character")

    # She brings Ash, as grown, to a new campaign.
    await gm.run("chaser start")
    await ann.press("Join", stage.messages()[-1])
    await ann.run("sheet")
    await ann.press("Step by step")
    await ann.choose("Or bring a character", "Ash")
    assert "The cook: Sings flat" in newest(ann, "Ready!").content
