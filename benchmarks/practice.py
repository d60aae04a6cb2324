"""How often the practice opponent beats each of five fixed plans, by the real rules."""

import argparse
import json
from statistics import fmean

from benchmarks.duels import PLANS, Player, win_rates
from engine.skate.model.terms import AWAKEN_CHOICES, Level
from engine.skate.practice.strategy import AWAKEN


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks practice", description=__doc__)
    parser.add_argument("--duels", type=int, default=10_000, help="against each plan")
    parser.add_argument("--level", type=Level, choices=list(Level), default=Level.STRONG)
    parser.add_argument("--awaken", type=int, choices=AWAKEN_CHOICES, default=4, help="the plans'")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    if options.duels < 1:
        parser.error("--duels must be at least 1")

    bot = Player(options.level, AWAKEN[options.level])
    rates = win_rates(
        {name: (bot, Player(plan, options.awaken)) for name, plan in PLANS.items()},
        options.duels,
        options.seed,
    )
    mean = round(fmean(rates.values()), 5)
    if options.json:
        print(json.dumps({"win_rates": rates, "mean": mean}))
    else:
        for name, rate in (rates | {"mean": mean}).items():
            print(f"{name:24}{rate:.1%}")
