"""What the real process costs, beside its baselines in the same run. See docs/performance.md."""

import argparse
import asyncio
import json
import os
import platform
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.speed import burst, calls, live, moves, rolls, stalls, stores
from benchmarks.speed.plan import Figures, Plan

PARTS = {
    "rolls": rolls.measure,
    "parser": rolls.measure_parser,
    "stalls": stalls.measure,
    "stores": stores.measure,
    "calls": calls.measure,
    "live": live.measure,
    "moves": moves.measure,
    "memory": moves.measure_memory,
    "servers": moves.measure_many_servers,
    "burst": burst.measure,
    "postgres": moves.measure_postgres,
}
AT_MOST = {
    "roll_cpu_ratio": 3,
    "move_cpu_ratio": 12,
    "rss_ratio": 2.5,
    "growth_ratio": 1.2,
    "limited_calls_per_duel_turn": 3,
    "limited_calls_per_challenge_round": 3,
    "limited_calls_per_move": 0.5,
    "late_acks": 0,
    "vote_lateness_ms": 250,
    "longest_stall_ms": 50,
}
AT_LEAST = {"headroom": 2.5, "store_vs_orm": 8, "store_vs_raw": 1}


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks speed", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--quick", action="store_true", help="fewer rounds, and smaller jobs")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="these parts")
    parser.add_argument("--postgres", metavar="URL", help="use new databases on this server too")
    args = parser.parse_args(arguments)
    began, load = time.monotonic(), psutil.getloadavg()[0]
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as folder:
        plan = Plan(Path(folder), args.quick, args.postgres)
        for part in args.only:
            found = asyncio.run(PARTS[part](plan))
            found = {name: value and round(value, 2) for name, value in found.items()}
            print(f"{part}: {json.dumps(found)}", file=sys.stderr)
            figures |= found
    per_core, per_limit = figures.get("tables_per_core"), figures.get("tables_per_limit")
    if per_core and per_limit:  # from the parts `moves` and `live`
        figures["headroom"] = round(per_core / per_limit, 2)
    about = {
        "python": platform.python_version(),
        "cores": os.cpu_count(),
        "load_before": round(load, 2),
        "load_after": round(psutil.getloadavg()[0], 2),
        "quick": args.quick,
        "seconds": round(time.monotonic() - began),
    }
    if args.json:
        print(json.dumps(figures | about))
    else:
        for name, value in (figures | about).items():
            print(f"{name:44} {'not run' if value is None else value}{_verdict(name, figures)}")


def _verdict(name: str, figures: Figures) -> str:
    value = figures.get(name) or 0
    if name in AT_MOST:
        return f"  ({'meets' if value <= AT_MOST[name] else 'MISSES'} ≤ {AT_MOST[name]})"
    if name in AT_LEAST:
        return f"  ({'meets' if value >= AT_LEAST[name] else 'MISSES'} ≥ {AT_LEAST[name]})"
    return ""
