from tests.commands import Case

DECK, LOOT, CARD = "Fée's omens", "Troll loot", "Storm"
FILE = "Weather.txt", b"Rain\nFog\n"
FORM = {"name": "Signs", "entries": "Crow\nOwl"}
FROM_HAND = {"cards": "all", "deck": DECK}


async def written(table, options):
    for what, name in (("deck", DECK), ("table", LOOT)):
        await table.ann.run(f"{what} write", name=name, file=("list.txt", b"9x Storm"))


async def in_play(table, options):
    await written(table, options)
    await table.ann.run("draw", count=2, private=True, deck=DECK)
    await table.ann.run("draw", count=2, private=True)


def from_hand(command, **more):
    options = FROM_HAND | more
    return Case(command, "(?i)card|Your hand", options, before=in_play, suggested={"cards": CARD})


CASES = [
    Case("draw", r"\d+ left", {"count": 2, "private": True, "deck": DECK}, before=written),
    Case("deck status", r"\b(7|50)\b", {"deck": DECK}, before=in_play),
    Case(
        "deck shuffle",
        "(?i)shuffle",
        {"keep_hands": True, "only_discards": False, "reversals": True, "deck": DECK},
        before=in_play,
        needs={"reversals": "deck"},
    ),
    Case("deck shuffle", "(?i)shuffle", {"jokers": True}),
    Case(
        "deck add",
        "9",
        {"kind": DECK, "name": "Second sight", "reversals": True},
        before=written,
        echoes=("name",),
    ),
    Case("deck remove", DECK, {"deck": DECK}, before=in_play),
    Case("deck hand", f"{CARD}|[♠♥♦♣]", {"deck": DECK}, before=in_play),
    from_hand("deck play"),
    from_hand("deck discard"),
    from_hand("deck pass", to=lambda table: table.bo),
    from_hand("deck return", where="bottom"),
    Case(
        "deck deal",
        rf"Who gets (1 card|2 cards) each\?\W+({DECK} · 7|50) left",
        {"count": 2, "deck": DECK},
        before=in_play,
        echoes=("count", "deck"),
    ),
    Case("deck peek", f"{CARD}|[♠♥♦♣]", {"count": 2, "deck": DECK}, before=in_play),
    Case("deck library", DECK, {"name": DECK}, before=written),
    Case("table list", LOOT, {"name": LOOT}, before=written),
    Case("table roll", CARD, {"name": LOOT, "times": 2, "private": True}, before=written),
    *(
        Case(
            f"{what} write",
            "has 2",
            {"name": "Portents", "file": FILE},
            before=written,
            form=FORM,
            echoes=("name",),
            suggested={"name": old},
        )
        for what, old in (("deck", DECK), ("table", LOOT))
    ),
]
