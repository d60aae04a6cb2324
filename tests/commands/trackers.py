from tests.commands import Case

OGRE, ALARM = "Fée's ogre", "Alarm"


async def ogre(table, options):
    await table.gil.run("track clock", name=OGRE, size=59)


CASES = [
    Case("track turns", "Turn order", {"lowest_first": True}),
    Case(
        "track clock",
        f"{OGRE}: 5[29] of 59",
        {"name": OGRE, "change": "-7"},
        before=ogre,
        needs={"change": "name"},
    ),
    Case(
        "track clock",
        f"{ALARM}: [06] of 6|no clocks",
        {"name": f"{ALARM}, 6", "start": "full", "secret": True},
        needs={"start": "name", "secret": "name"},
        suggested={"name": OGRE},
    ),
]
