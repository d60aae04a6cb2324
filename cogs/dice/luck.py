"""`/luck`: your dice so far, beside what is expected."""

from discord import app_commands

from cogs.dice.ledger import Ledger
from cogs.kit import Tap, tapped
from cogs.kit.text import counted, lines
from engine.dice.luck import COUNTED, Luck, Tally

ENOUGH = 20  # dice; with fewer, the normal curve is a poor guide


@app_commands.command(name="luck", description="Your dice so far, beside what fair dice give")
@tapped
async def luck_command(tap: Tap) -> None:
    # Always private: the dice of an unfinished duel are in it.
    luck = await Ledger.of(tap.bot).luck_of(tap.user_id)
    if not luck.dice:
        kinds = ", ".join(f"d{sides}" for sides in COUNTED)
        await tap.reply(f"No dice yet. Try `/roll 3d6`.\n-# These are counted: {kinds}.")
        return
    await tap.reply(
        lines(
            _verdict(luck),
            *(_line(sides, tally) for sides, tally in sorted(luck.tallies.items())),
            "-# From `/roll` and your games, dropped dice too. Past dice don't change the next.",
        )
    )


def _verdict(luck: Luck) -> str:
    dice = counted(luck.dice, "die", "dice")
    if luck.dice < ENOUGH:
        return f"**Too early to tell**, after {dice}."
    share = min(max(round(luck.percentile * 100), 1), 99)
    mood = "Running high" if share > 80 else "Running low" if share < 20 else "About average"
    side, share = ("higher", share) if share >= 50 else ("lower", 100 - share)
    return f"**{mood}.** Your {dice} came out {side} than about {share}% of fair runs."


def _line(sides: int, tally: Tally) -> str:
    return (
        f"- **d{sides}** × {tally.dice:,}: average {tally.pips / tally.dice:.2f} "
        f"(expected {(sides + 1) / 2:g}). {counted(tally.lowest, 'one')} and "
        f"{counted(tally.highest, 'top face')} (expected {tally.dice / sides:,.1f} of each)."
    )
