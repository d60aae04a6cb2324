"""What the `dice` option offers as someone types."""

from cogs.dice.saved import saved_rolls
from cogs.kit import Typing, suggests
from engine.dice.notation import Misread, parse
from engine.refusal import Refusal

GAMES = ("3d6", "2d10")
EXAMPLES = (
    "d20+4",
    "2d20kh1 # keep the highest",
    "4d6dl1 # drop the lowest",
    "6d10>=8 # count successes",
    "3d6! # exploding",
    "6x4d6dl1 # six times",
    "d20+5; 2d6 # two rolls",
    "8d6s # sorted",
)


@suggests
async def dice_suggestions(typing: Typing) -> list[str | tuple[str, str]]:
    # Editing a picked suggestion submits its label, so every label that rolls is valid input.
    typed = typing.text.strip()
    saved = [str(each.name) for each in await saved_rolls(typing)]
    offers = [offer for offer in typing.matching([*GAMES, *saved, *EXAMPLES]) if offer != typed]
    if not typed:
        return [*offers]
    if typed in saved:
        return [typed, *offers]
    try:
        request = parse(typed)
    except Refusal as refusal:
        problem = refusal.problem if isinstance(refusal, Misread) else str(refusal)
        return [*offers[:24], (f"⚠ {problem}", typed)]
    clean = f"{request.notation} # {request.comment}" if request.comment else request.notation
    return [(clean, typed), *offers]
