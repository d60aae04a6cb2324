"""The lines of a recap that tell what happened in a session."""

from collections.abc import Iterator

from cogs import prose
from cogs.chaser.chronicle.beats import mid_sentence
from cogs.chaser.common.wording import dotted, outcome
from cogs.kit.text import clip, safe, tr
from engine.chaser.chronicle.recap import best
from engine.chaser.model.action import Highlight
from engine.chaser.model.session import Session

ROOM = 140  # characters of a line on what came of a check


def happenings(session: Session) -> Iterator[str]:
    if session.scenes:
        titles = (clip(title, 40) for _, title in sorted(session.scenes.items()))
        yield "- " + tr("Scenes: {titles}", titles=dotted(tuple(titles)))
    highlights = best(session)
    yield from (f"- {_told(one)}" for one in highlights)
    won = {one.against for one in highlights if one.occasion.result.won}
    if others := [name for name in session.overcome if name not in won]:
        yield tr("- Overcame: {challenges}", challenges=dotted(others))


def _told(one: Highlight) -> str:
    result, name, foe = (
        one.occasion.result,
        safe(one.occasion.name),
        safe(mid_sentence(one.against)),
    )
    line = prose.excerpt(one.told.text, ROOM, "") if one.told else ""
    if result.won:
        said = tr("{name} overcomes {challenge}.", name=name, challenge=foe)
    elif result.fell:
        said = tr("{name} is defeated by {challenge}.", name=name, challenge=foe)
    elif one.action:
        deed = tr("{name}: {action}", name=name, action=safe(clip(one.action, ROOM // 2)))
        return f"{deed} → {line or outcome(result)}"
    elif line:
        return tr("{name}: {action}", name=name, action=line)
    elif one.against:
        values = {"outcome": outcome(result), "name": name, "challenge": foe}
        return tr("{outcome} for {name}, against {challenge}.", **values)
    else:
        return tr("**{outcome}** for {name}", outcome=outcome(result), name=name)
    return f"{said} {line}".rstrip()
