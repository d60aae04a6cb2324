import pytest

from tests.support.dice import LoadedDice


@pytest.fixture
def dice(monkeypatch):
    """Script the next dice of any game, or of `/roll`: `dice.load(6, 6, 1)`."""
    loaded = LoadedDice()
    monkeypatch.setattr("engine.chance.roll_at", loaded.roll_at)
    monkeypatch.setattr("engine.dice.roller.randbelow", loaded.randbelow)
    return loaded
