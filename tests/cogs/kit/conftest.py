import pytest
from msgspec.structs import replace

from tests.pig import cog


@pytest.fixture
def look(monkeypatch):
    """Changes to Pig's board. A test's `settings` must ask for it, so that it comes first."""
    changes, plain = {}, cog.post

    async def post(*args):
        return replace(await plain(*args), **changes)

    monkeypatch.setattr(cog, "post", post)
    return changes
