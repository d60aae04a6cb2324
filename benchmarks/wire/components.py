"""A message's components: Discord's rules for them, and finding a control at any depth."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Json = dict[str, Any]

ROW, BUTTON, SECTION, TEXT, THUMBNAIL, GALLERY, FILE, SEPARATOR, CONTAINER = (
    1,
    2,
    9,
    10,
    11,
    12,
    13,
    14,
    17,
)
PEOPLE_MENU = 5
MENUS = {3, PEOPLE_MENU, 6, 7, 8}
_IN_CONTAINER = {ROW, SECTION, TEXT, GALLERY, FILE, SEPARATOR}


class Does(NamedTuple):
    """A control by its route, and by the move in its id. No rewording changes those."""

    route: str
    move: str = ""

    def fits(self, control: Json) -> bool:
        route, _, packed = control["custom_id"].partition(":")
        return route == self.route and (not self.move or f'"{self.move}"' in packed)


Wanted = Does | str  # a text is the start of a label or a placeholder, or a whole id


def is_wanted(control: Json, wanted: Wanted) -> bool:
    if isinstance(wanted, Does):
        return wanted.fits(control)
    label = str(control.get("label") or control.get("placeholder") or "")
    return label.startswith(wanted) or control["custom_id"] == wanted


def arguments_of(control: Json) -> list[Any]:
    return list(json.loads(f"[{control['custom_id'].partition(':')[2]}]"))


def walk(components: Sequence[Json]) -> Iterator[Json]:
    for node in components:
        yield node
        yield from walk(node.get("components", ()))
        if "accessory" in node:
            yield node["accessory"]


def texts_of(components: Sequence[Json]) -> list[str]:
    return [node["content"] for node in walk(components) if node["type"] == TEXT]


def are_valid(components: Sequence[Json], files: Sequence[str], *, layout: bool) -> bool:
    nodes = list(walk(components))
    ids = [node["custom_id"] for node in nodes if "custom_id" in node]
    if len(set(ids)) < len(ids) or not all(1 <= len(one) <= 100 for one in ids):
        return False
    if layout:
        small = len(nodes) <= 40 and sum(map(len, texts_of(components))) <= 4000
        placed = _kinds(components) <= {*_IN_CONTAINER, CONTAINER}
    else:
        small, placed = len(components) <= 5, _kinds(components) <= {ROW}
    return small and placed and all(_is_whole(node, files) for node in nodes)


def _kinds(nodes: Sequence[Json]) -> set[int]:
    return {node["type"] for node in nodes}


def _is_whole(node: Json, files: Sequence[str]) -> bool:
    kind, inside = node["type"], node.get("components", ())
    if kind == ROW:
        is_menu = len(inside) == 1 and _kinds(inside) <= MENUS
        return is_menu or (1 <= len(inside) <= 5 and _kinds(inside) == {BUTTON})
    if kind == SECTION:
        beside = node.get("accessory", {}).get("type") in (BUTTON, THUMBNAIL)
        return beside and 1 <= len(inside) <= 3 and _kinds(inside) == {TEXT}
    if kind == CONTAINER:
        return bool(inside) and _kinds(inside) <= _IN_CONTAINER
    if kind == TEXT:
        return bool(node["content"].strip())
    if kind == GALLERY and not 1 <= len(node["items"]) <= 10:
        return False
    media = [item["media"] for item in node.get("items", ())]
    media += [node[key] for key in ("file", "media") if key in node]
    named = (one["url"].partition("attachment://")[2] for one in media)
    return all(name in files for name in named if name)
