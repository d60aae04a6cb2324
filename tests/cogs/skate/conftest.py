import pytest

from ops.playground.skate import start_duel


@pytest.fixture
def ann(stage):
    return stage.person("ann")


@pytest.fixture
def bob(stage):
    return stage.person("bob")


@pytest.fixture
async def board(ann, bob):
    """A duel at its first Arrival: ann is Ash, and bob is Wren."""
    return await start_duel(ann, bob)
