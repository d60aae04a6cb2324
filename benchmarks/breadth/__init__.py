"""The CPU of every command, button and form, on a usual game and one ten times as large.

It runs on Linux, from a clone with the `dev` extra. See docs/performance.md.
"""

import argparse
import asyncio
import gc
import json
import logging
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import median
from typing import Any
from unittest.mock import patch

import psutil
from simcord.http import router

from benchmarks.breadth.meter import Meter
from benchmarks.breadth.trials import Bench, Sample, Trial, every_trial
from ops.playground.stage import scratch_stage
from tests.support.play import Faults

LARGE = 10
YARDSTICK, YARDSTICK_PAIRS = "/roll", 15
ENOUGH = 5  # The worst screens are timed again, until each has this many pairs of samples.
WORST = 5
# After this much CPU nothing more is timed again. So a busy machine takes as many samples.
SECONDS, QUICK_SECONDS = 135, 45
AT_MOST = {"worst_growth_ratio": 2, "slowest_screen_ratio": 40}

# These must read or rewrite a whole log. A keepsake is a duel's export.
_IN_PROPORTION = re.compile(r"export|keepsake|import|mydata\.delete")

Figures = dict[str, Any]


@dataclass
class Screen:
    name: str
    trial: Trial  # The shortest that reaches it.
    pairs: list[tuple[float, float]] = field(default_factory=list)  # Usual and large, in seconds.
    tries: int = 0

    @property
    def usual(self) -> float:
        return median(usual for usual, _ in self.pairs)

    @property
    def large(self) -> float:
        return median(large for _, large in self.pairs)

    @property
    def growth(self) -> float:
        return median(large / usual for usual, large in self.pairs)

    @property
    def may_grow(self) -> bool:
        return bool(_IN_PROPORTION.search(self.name))

    @property
    def cost(self) -> float:
        return self.usual if self.may_grow else max(self.usual, self.large)


class Survey:
    def __init__(self) -> None:
        self.screens: dict[str, Screen] = {}
        self.failures: list[str] = []

    def add(self, trial: Trial, usual: Iterable[Sample], large: Iterable[Sample]) -> None:
        """Pair each screen's first sample at one size with its first at the other, and so on."""
        waiting = defaultdict(list)
        for sample in usual:
            waiting[sample.screen].append(sample)
        for one in large:
            if waiting[one.screen]:
                other = waiting[one.screen].pop(0)
                short = trial._replace(steps=max(one.step, other.step))
                screen = self.screens.setdefault(one.screen, Screen(one.screen, short))
                screen.trial = min(screen.trial, short, key=lambda trial: trial.steps)
                screen.pairs.append((other.seconds, one.seconds))

    def by_cost(self) -> list[Screen]:
        return sorted(self.screens.values(), key=lambda screen: -screen.cost)

    def by_growth(self) -> list[Screen]:
        bounded = (screen for screen in self.screens.values() if not screen.may_grow)
        return sorted(bounded, key=lambda screen: -screen.growth)

    def doubtful(self) -> Screen | None:
        """One of the worst screens that has too few samples. The very worst come first."""
        for worst in zip(self.by_growth()[:WORST], self.by_cost(), strict=False):
            for screen in worst:
                if len(screen.pairs) < ENOUGH and screen.tries < ENOUGH:
                    return screen
        return None

    def figures(self) -> Figures:
        slowest, growing, roll = self.by_cost()[0], self.by_growth()[0], self.screens[YARDSTICK]
        return {
            "worst_growth_ratio": round(growing.growth, 2),
            "worst_growth_screen": growing.name,
            "slowest_screen_ratio": round(slowest.cost / roll.usual, 1),
            "slowest_screen": slowest.name,
            "fewest_pairs_behind_these": min(len(growing.pairs), len(slowest.pairs)),
            "roll_ms": round(roll.usual * 1000, 2),
            "failures": self.failures,
            "screens": [
                {
                    "screen": screen.name,
                    "usual_ms": round(screen.usual * 1000, 2),
                    "large_ms": round(screen.large * 1000, 2),
                    "growth": round(screen.growth, 2),
                    "pairs": len(screen.pairs),
                    "may_grow": screen.may_grow,
                }
                for screen in self.by_cost()
            ],
        }


async def measure(chosen: Sequence[Trial], seconds: float, meter: Meter) -> Survey:
    survey, faults, until = Survey(), Faults(), time.process_time() + seconds

    async def time_at_both_sizes(trial: Trial) -> None:
        try:
            # The large game goes first, so that a cold cache can't hide growth.
            large = await bench.run(trial, LARGE)
            survey.add(trial, await bench.run(trial, 1), large)
        except Exception as error:
            faults.logged.append(repr(error))
        survey.failures += (f"{trial.case.command}: {text[-300:]}" for text in faults.logged)
        faults.logged.clear()

    async with scratch_stage() as stage:
        logging.getLogger().addHandler(faults)
        bench = Bench(stage, meter)
        await bench.prepare()
        for trial in chosen:
            await time_at_both_sizes(trial)
        for _ in range(YARDSTICK_PAIRS):
            await time_at_both_sizes(survey.screens[YARDSTICK].trial)
        while time.process_time() < until and (screen := survey.doubtful()):
            screen.tries += 1
            await time_at_both_sizes(screen.trial)
    return survey


async def _metered(chosen: Sequence[Trial], seconds: float) -> Survey:
    meter = Meter()
    # The simulated Discord answers a request inside the bot's own task.
    with patch.object(router, "dispatch", partial(meter.leave_out, router.dispatch)):
        return await meter.drive(measure(chosen, seconds, meter))


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks breadth", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--quick", action="store_true", help="every command, but few buttons")
    parser.add_argument(
        "--only", metavar="PATTERN", default="", help="commands that match, or `random GAME`"
    )
    parser.add_argument("--once", action="store_true", help="don't time the worst screens again")
    args = parser.parse_args(arguments)
    began, load = time.monotonic(), psutil.getloadavg()[0]
    chosen = [
        trial
        for trial in every_trial(quick=args.quick)
        for name in [f"random {trial.game}" if trial.game else trial.case.command]
        if f"/{name}" == YARDSTICK or re.search(args.only, name)
    ]
    gc.disable()  # A collection would mostly search the simulator, and be charged to one screen.
    seconds = 0 if args.once else QUICK_SECONDS if args.quick else SECONDS
    figures = asyncio.run(_metered(chosen, seconds)).figures()
    figures |= {"quick": args.quick, "load": round(load, 1)}
    figures |= {
        "seconds": round(time.monotonic() - began),
        "cpu_seconds": round(time.process_time()),
    }
    if args.json:
        print(json.dumps(figures))
    else:
        _print(figures)
    return 1 if figures["failures"] else 0


def _print(figures: Figures) -> None:
    print(f"{'usual ms':>9} {'large ms':>9} {'growth':>7} {'pairs':>6}  screen (* may grow)")
    for row in figures["screens"]:
        line = "{usual_ms:9.2f} {large_ms:9.2f} {growth:7.2f} {pairs:6}  {screen}".format(**row)
        print(line + " *" * row["may_grow"])
    print()
    for name, value in figures.items():
        if name in AT_MOST:
            verdict = "meets" if value <= AT_MOST[name] else "MISSES"
            print(f"{name:26} {value}  ({verdict} ≤ {AT_MOST[name]})")
        elif name not in ("screens", "failures"):
            print(f"{name:26} {value}")
    for failure in figures["failures"]:
        print(f"failed: {failure}", file=sys.stderr)
