"""`dreamtable check`."""

import argparse
import json
import sys

from ops import config
from ops.cli import add_config_option

configure = add_config_option


def main(args: argparse.Namespace) -> None:
    escaped = not sys.stdout.encoding.lower().startswith("utf")  # or accents might print as ?
    for name, value in config.load(args.config).shown().items():
        print(f"{name} = {json.dumps(value, ensure_ascii=escaped)}")
