from ops.playground.chaser import seat_table
from tests.commands import Case

NAME = "Fée's fire"


async def saved_roll(table, options):
    shared = {"server": True} if "server" in options else {}
    await table.gil.run("saved add", name=NAME, dice="8d6", **shared)
    if "gm" in options:
        await seat_table(table.cy, table.gil)


async def some_rolls(table, options):
    await table.ann.run("roll", dice="40d6")


CASES = [
    Case(
        "roll",
        "8d6",
        {"dice": NAME, "comment": "At the troll", "private": True, "gm": True, "dialect": "roll20"},
        by="gil",
        before=saved_roll,
        echoes=("comment",),
    ),
    Case(
        "saved add",
        "Saved",
        {"name": NAME, "dice": "8d6", "server": True, "dialect": "avrae"},
        by="gil",
        echoes=("name", "dice"),
    ),
    Case("saved list", NAME, by="gil", before=saved_roll),
    Case("saved remove", NAME, {"name": NAME, "server": True}, by="gil", before=saved_roll),
    Case(
        "odds dice",
        r"\b28\b",
        {"dice": NAME, "public": True, "dialect": "foundry"},
        by="gil",
        before=saved_roll,
    ),
    Case("odds skate", "%", {"skill": 3, "wakefulness": 2, "hand": 1, "scry": 1, "public": True}),
    Case("odds chaser", "%", {"soul": 5, "strategy": 7, "equal_succeeds": True, "public": True}),
    Case("luck", "d6", before=some_rolls),
    Case("dice", "(?i)notation|dialect"),
]
