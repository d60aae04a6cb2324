from ops.playground import skate
from tests.commands import Case

ENTRY = "Far off, an alarm clock."


async def duel(table, options):
    """One turn is over, and the second waits for Bo."""
    await skate.start_duel(table.ann, table.bo)
    for person in (table.ann, table.bo, table.ann):
        await skate.draw(person, "Progress")
        await skate.write(person, ENTRY)


async def slow_duel(table, options):
    await duel(table, options)
    await table.stage.wait(3600)


async def finished(table, options):
    await skate.play_out(await skate.start_duel(table.ann, table.bo), table.ann, table.bo)


async def template(table):
    (file,) = (await table.gil.run("pack template")).response.attachments
    return file.filename, await file.read()


async def loaded(table, options):
    await table.gil.run("pack load", file=await template(table))


CASES = [
    Case(
        "skate start",
        "Dream Skate",
        {
            "opponent": lambda table: table.bo,
            "home": "Nightmarescape",
            "pace": "by post",
            "deadline": 24,
            "traits": True,
            "copy_modifier": "CR",
        },
    ),
    Case(
        "skate practice",
        "practice duel",
        {"level": "strong", "home": "Nightmarescape", "teach": False, "traits": True},
    ),
    Case("skate turn", "Turn 2", by="bo", before=duel),
    Case("skate journal", ENTRY, before=duel),
    Case("skate export", r"\.md", before=duel),
    Case("skate duels", "Wren", before=finished),
    Case("skate limits", "Saved", before=duel, form={"lines": "Spiders"}),
    Case("skate nudge", "(?i)nudge", before=slow_duel),
    Case("skate end", "End this duel", before=duel),
    Case("pack show", "(?i)prompts"),
    Case("pack template", r"\.(csv|toml)", {"format": "TOML"}),
    Case("pack load", "(?i)prompts", {"file": template}, by="gil"),
    Case("pack reset", "(?i)built-in", by="gil", before=loaded),
]
