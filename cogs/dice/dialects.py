"""The menus in which a person or a server chooses whose dice notation is read."""

from cogs.kit import Menu, Option, Tap
from cogs.kit.prefs import person_prefs, server_prefs
from cogs.kit.text import tr
from engine.dice.dialects import DIALECTS, DialectName
from engine.language import Phrase

UNSET = "none"
ASK = Phrase("Ask where tools disagree")
HINTS: dict[DialectName, Phrase] = {
    "dreamtable": Phrase("6d10>7 counts 8 and up, and / rounds down"),
    "roll20": Phrase("6d10>7 counts 7 and up, and 3d6!>4 explodes on 4 and up"),
    "foundry": Phrase("6d10cs>7 counts successes, and r1 rerolls once"),
    "avrae": Phrase("4d6k3 keeps the 3s, and e6 explodes again and again"),
    "maiden": Phrase("+d20 is advantage, and e6 explodes once"),
}


async def own_menu(tap: Tap, menu_id: str) -> tuple[str, Menu]:
    """The menu, after the line that introduces it."""
    own = (await person_prefs(tap.store, tap.user_id)).dialect
    servers = (await server_prefs(tap.store, tap.place.guild_id)).dialect
    unset = tr("As this server: {tool}", tool=DIALECTS[servers].title) if servers else str(ASK)
    text = tr("**Your notation.** Pick the tool whose dice you are used to.")
    return text, Menu(tr("Your notation"), menu_id, _options(own, unset))


async def servers_menu(tap: Tap, menu_id: str) -> tuple[str, Menu]:
    servers = (await server_prefs(tap.store, tap.place.guild_id)).dialect
    text = tr("**This server's notation**, for those who pick none.")
    return text, Menu(tr("This server's notation"), menu_id, _options(servers, str(ASK)))


def chosen(tap: Tap) -> DialectName | None:
    return next((name for name in DIALECTS if name in tap.values), None)


def _options(chosen: DialectName | None, unset: str) -> list[Option]:
    named = (
        Option(dialect.title, name, str(HINTS[name]), name == chosen)
        for name, dialect in DIALECTS.items()
    )
    return [Option(unset, UNSET, "", not chosen), *named]
