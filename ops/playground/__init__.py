"""The real bot on a simulated Discord (simcord), for the demo, the playground and tests."""
