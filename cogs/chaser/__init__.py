"""Dreamchaser on Discord, a file a topic.

A topic adds subcommands with `@chaser.command`, says how a view or an announced event looks with
`@draws`, and makes moves with `play` or a `PLAY` button. All of those are in `common/table.py`.
"""

# Importing a topic is what registers its routes, screens and subcommands.
# ruff: noqa: F401
from cogs.chaser import practice, transfer
from cogs.chaser.campaign import (
    admission,
    board,
    desk,
    dream_map,
    epilogues,
    gm_sheet,
    guide,
    milestones,
    safety,
    scenes,
    seats,
    sessions,
    setting_up,
    settings,
    striking,
    undo,
    vision,
)
from cogs.chaser.challenges import prepared, tracker
from cogs.chaser.characters import creation, sheet, wealth
from cogs.chaser.characters.votes import reacted
from cogs.chaser.checks import check_screen
from cogs.chaser.chronicle import telling
from cogs.chaser.common import table
from cogs.chaser.notices import notice
from cogs.chaser.places import linking
from cogs.chaser.present import post, present, summary
from cogs.kit import Bot, Referee
from engine.chaser.rules import RULES


async def setup(bot: Bot) -> None:
    bot.add_game(
        Referee(
            rules=RULES,
            post=post,
            present=present,
            reacted=reacted,
            notice=notice,
            summary=summary,
        )
    )
    for command in table.COMMANDS:
        bot.tree.add_command(command)
