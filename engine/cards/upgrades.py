"""How the decks that earlier releases stored are read today."""

from typing import Any

from engine.codec import Upgrades

# What version 2 stored as a built-in deck's name, in each of its languages.
_BUILT_IN_NAMES = {
    "tarot": {"Tarot", "Tarô"},
    "playing": {
        "Playing cards",
        "Spielkarten",
        "Baraja de póquer",
        "Cartes à jouer",
        "Baralho comum",
    },
}


def _several_decks(deck: Any) -> Any:
    return {"decks": [deck]}


def _built_in_names_are_nobodys(state: Any) -> Any:
    """Version 2 stored such a name as the words of whoever first drew, so it could be erased."""
    for sort, names in _BUILT_IN_NAMES.items():
        decks = [d for d in state["decks"] if d.get("name") and d.get("sort", "playing") == sort]
        named = [deck for deck in decks if deck["name"]["words"] in names]
        erased = [deck for deck in decks if deck["name"]["by"] < 0]
        # People who spoke different languages may have started one each. Those stay apart.
        for deck in named[1:]:
            _rename(deck, sort, {"by": 0, "words": deck["name"]["words"]})
        for deck in (named or erased)[:1]:
            _rename(deck, sort, None)
    return state


def _rename(deck: Any, sort: str, name: Any) -> None:
    deck["name"] = name
    if offer := deck.get("offer"):
        offer["deck"] |= {"name": name, "sort": sort}


UPGRADES: Upgrades = {1: _several_decks, 2: _built_in_names_are_nobodys}
