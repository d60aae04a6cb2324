"""The least that a discord.py bot can do: `/ping`, and a button that edits its message.

It is the floor that Dreamtable is measured against. Start it with `BotProcess(program=BARE)`.
"""

import gc
import os

import discord
import yarl
from discord import app_commands
from discord.gateway import DiscordWebSocket
from discord.http import Route


class Again(discord.ui.View):
    @discord.ui.button(label="Again", custom_id="again")
    async def again(self, interaction: discord.Interaction, _: object) -> None:
        await interaction.response.edit_message(content="Pong again")


class Bare(discord.Client):
    async def setup_hook(self) -> None:
        # Discord requires this header of every request, and discord.py leaves it off replies.
        session = self.http._HTTPClient__session  # type: ignore[attr-defined]
        session.headers["User-Agent"] = self.http.user_agent
        self.add_view(Again(timeout=None))
        shown = Again(timeout=None)
        shown.stop()  # or discord.py would keep an entry for each message

        @app_commands.command(description="Answer at once")
        async def ping(interaction: discord.Interaction) -> None:
            await interaction.response.send_message("Pong", view=shown)

        tree = app_commands.CommandTree(self)
        tree.add_command(ping)
        await tree.sync()
        gc.freeze()  # The collector is set as in ops/run.py, without loading that code.
        gc.set_threshold(40_000)


if __name__ == "__main__":
    Route.BASE = os.environ["DREAMTABLE_API_URL"]
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DREAMTABLE_GATEWAY_URL"])
    bot = Bare(intents=discord.Intents(guilds=True, guild_reactions=True), max_messages=None)
    bot.run(os.environ["DREAMTABLE_TOKEN"])
