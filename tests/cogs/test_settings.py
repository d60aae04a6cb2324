from cogs.kit.prefs import PersonPrefs, person_prefs


async def test_one_private_screen_holds_every_choice_and_they_last(stage):
    ann = stage.person("Ann")
    screen = (await ann.run("settings", ann.dm)).response
    assert screen.ephemeral
    for label in ("Turn pictures off", "Use mentions", "Turn reminders off"):
        await ann.press(label, screen)
    await ann.choose("Your notation", "Roll20")
    await ann.choose("Your language", "Deutsch")
    assert "Deine Sprache" in screen.content
    await stage.restart()
    assert await person_prefs(stage.bot.store, ann.id) == PersonPrefs(
        pictures=False, reminders=False, mentions=True, language="de", dialect="roll20"
    )


async def test_it_says_when_the_server_overrules_pictures(stage):
    ada = stage.person("Ada", admin=True)
    await ada.run("server")
    await ada.press("Turn pictures off")
    assert "this server has turned them off" in (await ada.run("settings")).response.content


async def test_a_block_stops_invitations_until_it_is_lifted(stage):
    ann, bo = stage.person("Ann"), stage.person("Bo")
    await ann.run("settings")
    await ann.press("Blocked people")
    await ann.press("Block someone")
    assert "yourself" in (await ann.fill(who=ann)).response.content
    await ann.press("Block someone")
    assert "Bo" in (await ann.fill(who=bo)).response.content
    assert (await bo.run("skate start", opponent=ann)).response.ephemeral
    assert "blocked nobody" in (await ann.press("Unblock")).response.content
    assert not (await bo.run("skate start", opponent=ann)).response.ephemeral
