"""A finished game of each kind, for the tests of `dreamtable verify`."""

import pytest

from engine.refusal import Refusal
from ops.verify import report
from tests.support.chaser import ANN
from tests.support.exports import campaign, duel, file_of

DUEL = file_of(duel(3, wake_up=0.5), ANN)
CAMPAIGN = file_of(campaign(), ANN)


def refusal(data):
    with pytest.raises(Refusal) as caught:
        report(data)
    return str(caught.value)


def told(file, kind):
    return [one["event"] for one in file["history"] if one["event"]["type"] == kind]
