"""*Test this channel*, when Discord refuses a step."""

import pytest

from benchmarks.wire import Person, Trouble, until
from ops.logs import Discreet


async def finished_test(ada, channel):
    report = (await ada.run(channel, "server")).original
    await ada.press(report, "server.test:")
    await until(lambda: "<t:" in report.content)  # It waits for the reaction.
    ada.react(channel.public[0], "✅")
    await until(lambda: "<t:" not in report.content)
    return report.content


@pytest.mark.parametrize(
    ("status", "code", "remedy"),
    [(403, 50013, "Pin Messages"), (404, 0, "error 404/0"), (404, 10008, "deleted my test")],
)
async def test_a_failed_step_is_logged_with_its_route_and_only_a_403_blames_permissions(
    discord, guild, bot, caplog, status, code, remedy
):
    discord.troubles.append(Trouble(calls="PUT .*/pins/", status=status, code=code))
    channel = guild.add_channel()
    report = await finished_test(Person(discord, "Ada", admin=True), channel)
    (failed,) = [line for line in report.splitlines() if line.startswith("❌")]
    assert remedy in failed and ("Permissions" in failed) == (status == 403)
    (logged,) = [Discreet().format(r) for r in caplog.records if r.name == "cogs.channel_check"]
    assert f"HTTP {status}, code {code}, on PUT /api/v10/channels/{channel.id}/messages/" in logged


async def test_the_verdict_is_in_the_language_that_the_admin_chose(discord, guild, bot):
    ada, channel = Person(discord, "Ada", admin=True), guild.add_channel()
    await ada.choose((await ada.run(channel, "language")).original, "Your language", "de")
    assert "Kanal" in (await finished_test(ada, channel)).splitlines()[0]
