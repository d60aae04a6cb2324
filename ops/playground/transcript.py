"""What happens on a stage, as text that a person can read."""

import re
import textwrap

from simcord import InteractionResult

from cogs.kit.text import plain, safe
from ops.playground.simulator import Stored
from ops.playground.stage import Json, Stage, text_of

WIDTH = 96
DIVIDER = "────────"


class Transcript:
    """After each deed, prints the messages that are new or changed, and who can see them."""

    def __init__(self, stage: Stage, *, brief: bool = False) -> None:
        """A `brief` one shows only the new lines of an edited message."""
        self._stage = stage
        self._brief = brief
        self._seen: dict[int, tuple[object, list[str]]] = {}
        stage.watchers.append(self._narrate)

    def _narrate(self, deed: str, result: InteractionResult | None) -> None:
        stage = self._stage
        print(f"\n▶ {deed}{', and a form opens' if result and result.modal else ''}")
        places = {channel.id: f"#{channel.name}" for channel in stage.channels}
        places |= {person.dm.id: f"DM to {person.name}" for person in stage.people}
        for channel_id, place in places.items():
            for stored in stage.env.messages_in(channel_id):
                look = stored.content, str(stored.components)
                old_look, old_lines = self._seen.get(stored.id, (None, []))
                if not text_of(stored) or look == old_look:
                    continue
                lines = self._lines(stored)
                self._seen[stored.id] = look, lines
                heading = place + (", edited" if old_look else "")
                if not stored.visible_to(None):
                    reader = next((p.name for p in stage.people if stored.visible_to(p.id)), "one")
                    heading += f", only {reader} sees this"
                if self._brief and old_look:
                    lines = [line for line in lines if line not in (*old_lines, DIVIDER)]
                _print_message(heading, lines)

    def _lines(self, message: Stored) -> list[str]:
        files = [f"(attached: {file['filename']})" for file in message.attachments]
        parts = [message.content, *files, *map(_drawn, message.components)]
        return self._readable("\n".join(filter(None, parts))).split("\n")

    def _readable(self, markdown: str) -> str:
        stage = self._stage
        names = {f"<@{person.id}>": f"@{person.name}" for person in stage.people}
        names |= {f"<#{channel.id}>": f"#{channel.name}" for channel in stage.channels}
        text = re.sub(r"<[@#]\d+>", lambda found: names.get(found[0], found[0]), markdown)
        text = re.sub(r"<t:(\d+)(?::\w)?>", lambda found: self._relative(int(found[1])), text)
        text = re.sub(r"(?m)^(?:-#|#{1,3}) |(?<!\\)\*\*?", "", text)
        return plain(text)

    def _relative(self, moment: int) -> str:
        seconds = round(moment - self._stage.env.now().timestamp())
        units = ((86_400, "days"), (3600, "hours"), (60, "minutes"))
        size, unit = next((u for u in units if abs(seconds) >= 2 * u[0]), (1, "seconds"))
        span = f"{abs(seconds) // size} {unit}"
        return f"in {span}" if seconds > 0 else f"{span} ago" if seconds else "now"


def _drawn(node: Json) -> str:
    inner = [text for text in map(_drawn, node.get("components", ())) if text]
    match node["type"]:
        case 1:
            return " ".join(inner)
        case 9:
            return "\n".join(inner) + "  " + _drawn(node["accessory"])
        case 10:
            return str(node["content"])
        case 14:
            return DIVIDER
        case 2:
            return f"[{safe(node['label'])}]"
    return f"[{safe(node['placeholder'])} ▾]" if "placeholder" in node else "\n".join(inner)


def _print_message(heading: str, lines: list[str]) -> None:
    print(f"  ┌ {heading}")
    for line in lines:
        for part in textwrap.wrap(line, WIDTH, subsequent_indent="  ") or [""]:
            print(f"  │ {part}".rstrip())
