"""`dreamtable check`."""

import argparse
import json
import sys

from ops import config
from ops.cli import add_config_option

configure = add_config_option


def main(args: argparse.Namespace) -> None:
    # A console that is not UTF-8 might print an accent as ?, so it gets escapes instead.
    escaped = not sys.stdout.encoding.lower().startswith("utf")
    for name, value in config.load(args.config).shown().items():
        print(f"{name} = {json.dumps(value, ensure_ascii=escaped)}")
