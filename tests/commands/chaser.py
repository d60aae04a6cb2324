from ops.playground.chaser import seat_table
from tests.commands import TARGET, Case
from tests.support.places import files_of

FOE, SECRET, TAG = "Fée's goose", "The old mill", "Goose whisperer"
RATINGS = {"tags": "Loud, Cold, Vast", "mind": 3, "body": 4, "spirit": 5}


async def campaign(table, options):
    """Ann plays Juniper, who has Climbing."""
    await seat_table(table.gil, table.ann, table.bo, table.cy)


async def challenge(table, options):
    await campaign(table, options)
    await table.gil.run("challenge prepare", name=SECRET, mind=2)
    await table.gil.run("challenge add", name=FOE, **RATINGS)


async def own_character(table, names):
    await campaign(table, names)
    await table.gil.choose("Open", "My character")
    await table.gil.press("Fill in the rest")


async def real_dice(table, options):
    await challenge(table, options)
    if "dice" in options:
        await table.gil.run("chaser settings")
        await table.gil.press("Real dice")


async def tagged(table, options):
    await campaign(table, options)
    if "remove" in options:
        await table.bo.run("tagvote", player=table.ann, tag=TAG)
        await table.cy.react(table.stage.messages()[-1], "✅")
        await table.stage.wait(60)


async def exported(table):
    elsewhere = table.stage.guild.create_text_channel("old table")
    await seat_table(table.gil, table.ann, where=elsewhere)
    return "game.json", (await files_of(await table.gil.run("chaser export", elsewhere)))["json"]


def ann(table):
    return table.ann


def by_gm(command, shows, options=None, before=campaign, **more):
    return Case(command, shows, options or {}, by="gil", before=before, **more)


CASES = [
    by_gm("chaser start", "Dreamchaser", before=None),
    by_gm("chaser import", "Imported", {"file": exported}, before=None),
    by_gm("chaser chronicle", FOE, before=challenge),
    by_gm("chaser people", "(?i)people"),
    by_gm("chaser export", r"\.json"),
    by_gm("chaser map", "Dream"),
    by_gm("chaser limits", "Lines and veils"),
    by_gm("chaser nudge", "(?i)nudge", before=challenge),
    by_gm("chaser gm", FOE, before=challenge),
    by_gm("chaser milestone", "Milestone"),
    by_gm(
        "chaser scene",
        "(?i)scene",
        {
            "title": "The quay",
            "heal": False,
            "description": "Gulls, and rain.",
            "gm": ann,
        },
        before=own_character,
        echoes=("title", "description"),
    ),
    by_gm("chaser table", "Juniper"),
    by_gm("chaser session", "(?i)session"),
    by_gm("chaser end", "(?i)end"),
    by_gm("chaser settings", "(?i)settings"),
    by_gm("chaser vision", "Vision", {"dice": "1 2 3 4 5 6"}, before=real_dice),
    Case(
        "chaser buy",
        "Wealth",
        {"price": "£40", "what": "A boat", "player": ann},
        before=campaign,
        form={"price": "40"},
        echoes=("what",),
    ),
    by_gm(
        "chaser link",
        "(?i)link|<#",
        {"channel": lambda table: table.stage.guild.create_text_channel("tales")},
    ),
    Case(
        "check",
        "Juniper",
        {
            "strategy": "Climbing",
            "soul": "reason",
            "challenge": FOE,
            "track": "body",
            "action": "Up the drainpipe",
            "character": "Juniper",
            "dice": "3 7",
        },
        before=real_dice,
        echoes=("strategy", "action"),
    ),
    by_gm("undo", FOE, before=challenge),
    by_gm("challenge add", FOE, {"name": FOE} | RATINGS, form={"mind": "3"}),
    by_gm("challenge show", FOE, {"name": FOE}, before=challenge),
    by_gm(
        "challenge edit",
        "Fée's swan",
        {"name": FOE},
        before=challenge,
        changes={"name": "Fée's swan"},
    ),
    by_gm("challenge end", FOE, {"name": FOE, "defeated": True}, before=challenge),
    by_gm(
        "challenge prepare",
        "1 Challenge prepared|The tide",
        {"name": "The tide"} | RATINGS,
        before=challenge,
        form={"name": "The tide", "mind": "3"},
        suggested={"name": SECRET},
    ),
    Case("sheet", "Juniper", {"player": ann}, before=campaign),
    Case("tagvote", TAG, {"player": ann, "tag": TAG, "remove": True}, by="bo", before=tagged),
    Case("Tag Vote", TAG, {TARGET: ann}, by="bo", before=campaign, form={"add": TAG}),
    Case(
        "Add to chronicle",
        "(?i)chronicle",
        {TARGET: lambda table: table.ann.say("The gate creaks open.")},
        before=campaign,
    ),
]
