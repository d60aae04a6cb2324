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
        f"{ALARM}: [06] of 6|{OGRE}",
        {"name": f"{ALARM}, 6", "size": 6, "start": "full", "secret": True},
        before=ogre,
        needs={"size": "name", "start": "name", "secret": "name"},
        suggested={"name": OGRE},
    ),
]
