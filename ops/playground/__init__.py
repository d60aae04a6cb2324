"""The real bot on a simulated Discord (simcord), for the demo, the playground and tests."""

from importlib.util import find_spec

from engine.refusal import Refusal

if find_spec("simcord") is None:
    raise Refusal('This needs the playground extra: pip install ".[playground]"')
