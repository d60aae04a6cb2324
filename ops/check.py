"""`dreamtable check`."""

import argparse
import json
import sys

from engine.store.database import libpq
from engine.store.database.urls import parse_url
from ops import config
from ops.cli import add_config_option

configure = add_config_option


def main(args: argparse.Namespace) -> None:
    escaped = not sys.stdout.encoding.lower().startswith("utf")  # or accents might print as ?
    settings = config.load(args.config)
    for name, value in settings.shown().items():
        print(f"{name} = {json.dumps(value, ensure_ascii=escaped)}")
    if (url := parse_url(settings.database_url)).get_backend_name() == "postgresql":
        for warning in libpq.plan(url).warnings:
            print(warning, file=sys.stderr)
