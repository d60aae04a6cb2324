"""`/roll` beside the bare bot, and the dice parser beside d20's."""

import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from benchmarks.speed.plan import Figures, Plan
from benchmarks.speed.rig import CROWD, Meter, bare_bot, running
from cogs.dice.wording import told
from engine.dice.notation import parse, read
from engine.dice.roller import roll

# Both read these alike.
EXPRESSIONS = "3d6", "2d10", "1d20+5", "4d6kh3", "2d20kl1+7", "(2d8+3)*2", "8d6+2d4-1", "1d100"
AVRAES = (
    "4d6e6kh3",
    "2d6ro<3",
    "8d6mi2",
    "(1d4+2, 3, 2d8kl1)kh1",
    "1d8 [fire] + 1d6 [cold]",
    "d20/2",
)


async def measure(plan: Plan) -> Figures:
    async with bare_bot() as bare, running(plan.database("rolls")) as rig:
        await rig.wave(CROWD, "roll", dice="3d6")  # to warm it up, as the bare bot is
        rolls, pictures = Meter(rig), 0
        for _ in plan.rounds("Rolls", 15, 5):
            await bare.wave(CROWD, "ping")
            rolled = await rolls.wave(CROWD, "roll", dice="3d6")
            pictures += sum(bool(one.original and one.original.files) for one in rolled)
        return {
            "roll_cpu_ratio": rolls.each / bare.each,
            "pictures_sent_share": pictures / rolls.count,  # a slow picture is left out
            "bare_cpu_us": bare.each * 1e6,
            "roll_cpu_us": rolls.each * 1e6,
        }


async def measure_parser(plan: Plan) -> Figures:
    """Times as fast as d20. Both cache what they parse, and the first figure goes around that."""
    if find_spec("d20") is None:
        return {"parse_vs_d20": None, "avrae_vs_d20": None, "roll_vs_d20": None}
    d20 = import_module("d20")

    def tell(typed: str) -> str:
        request = parse(typed)
        return told(1, request, roll(request))

    def theirs(typed: str) -> object:
        return d20.diceast.parser.parse(typed, start="expr")

    ways: list[tuple[Callable[[str], object], tuple[str, ...]]] = [
        (read, EXPRESSIONS),
        (theirs, EXPRESSIONS),
        (tell, EXPRESSIONS),
        (lambda typed: str(d20.roll(typed)), EXPRESSIONS),
        (lambda typed: read(typed, "avrae"), AVRAES),
        (theirs, AVRAES),
    ]
    spent = [0.0] * len(ways)
    for _ in plan.rounds("Parsers", 20, 5):
        for place, (way, expressions) in enumerate(ways):
            began = time.process_time()
            for typed in expressions * 25:
                way(typed)
            spent[place] += time.process_time() - began
    return {
        "parse_vs_d20": spent[1] / spent[0],
        "avrae_vs_d20": spent[5] / spent[4],
        "roll_vs_d20": spent[3] / spent[2],
    }
