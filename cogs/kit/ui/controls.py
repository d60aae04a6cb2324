"""Buttons and menus as Discord's API takes them."""

from collections.abc import Sequence
from typing import Any

from cogs.kit.text import clip
from cogs.kit.ui.screen import Button, Control, Menu, Option

ROW = 5

Json = dict[str, Any]


def rows_of(controls: Sequence[Control]) -> list[Json]:
    rows: list[list[Json]] = []
    has_room = False
    for control in controls:
        if isinstance(control, Button):
            if not has_room:
                rows.append([])
            rows[-1].append(button_of(control))
            has_room = len(rows[-1]) < ROW
            continue
        has_room = False
        if isinstance(control, Menu):
            menu = menu_of(control.id, control.options, control.least, control.most)
            rows.append([menu | {"placeholder": clip(control.placeholder, 150)}])
        else:
            buttons = [button_of(button) for button in control]
            rows += (buttons[start : start + ROW] for start in range(0, len(buttons), ROW))
    return [{"type": 1, "components": row} for row in rows]


def button_of(button: Button) -> Json:
    drawn: Json = {"type": 2, "label": clip(button.label, 80)}
    if button.id.startswith("https://"):
        drawn |= {"style": 5, "url": button.id}
    else:
        drawn |= {"style": int(button.style), "custom_id": button.id}
    if button.emoji:
        drawn["emoji"] = {"name": button.emoji}
    if button.disabled:
        drawn["disabled"] = True
    return drawn


def menu_of(
    custom_id: str,
    options: Sequence[Option],
    least: int,
    most: int,
    chosen: Sequence[str] | None = None,
) -> Json:
    return {
        "type": 3,
        "custom_id": custom_id,
        "min_values": least,
        "max_values": min(most, len(options)),
        "options": [
            {
                "label": clip(option.label, 100),
                "value": option.value,
                "default": option.chosen if chosen is None else option.value in chosen,
            }
            | ({"description": clip(option.description, 100)} if option.description else {})
            for option in options
        ],
    }
