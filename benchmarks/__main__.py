"""Each benchmark is a module here with a `main(arguments)`, imported only when it is asked for."""

import argparse
from importlib import import_module

BENCHMARKS = {
    "speed": "what the bot costs in CPU, memory and calls, beside a bare one",
    "breadth": "the CPU of every command, button and form, as a game grows",
    "faults": "whether crashes and Discord's bad days lose a move or a message",
    "files": "what the costliest files take to refuse",
    "practice": "how often the practice opponent wins",
    "traits": "how often each Trait wins against no Trait",
    "prospects": "work out the practice opponent's table again",
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        epilog="\n".join(f"{name:10} {what}" for name, what in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="its own; try NAME --help")
    chosen = parser.parse_args()
    return import_module(f"benchmarks.{chosen.name}").main(chosen.arguments) or 0


if __name__ == "__main__":
    raise SystemExit(main())
