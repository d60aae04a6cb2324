"""`/draw`, `/deck` and `/table`: cards and random tables for any game."""

# Importing channel_decks, hands and library adds their commands to /deck.
from cogs.cards import channel_decks, drawing, hands, library, posts, tables  # noqa: F401
from cogs.cards.finding import deck_commands
from cogs.kit import Bot, Referee
from engine.cards.rules import RULES


async def setup(bot: Bot) -> None:
    bot.add_game(Referee(rules=RULES, post=posts.post))
    bot.tree.add_command(drawing.draw)
    bot.tree.add_command(deck_commands)
    bot.tree.add_command(tables.commands)
