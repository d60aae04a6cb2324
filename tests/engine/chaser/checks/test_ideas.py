from itertools import product

import pytest

from engine.chaser.checks.ideas import CATCHES, FAILURES, TRIUMPHS, ideas_for
from engine.chaser.model.action import Check, CheckResult
from engine.chaser.model.state import Limit
from engine.chaser.model.terms import Track

IDEAS = {one.text.message: one for one in (*CATCHES, *FAILURES, *TRIUMPHS)}
RESULTS = [
    CheckResult(0),
    CheckResult(1),
    CheckResult(0, True),
    CheckResult(1, True),
    CheckResult(2, True),
]


def offered(result, track, *limits, key=1):
    check = Check(key, 1, 1, None, "", (5, 5), 0, track=track, result=result)
    return [IDEAS[one.message] for one in ideas_for(check, [Limit(1, text) for text in limits])]


@pytest.mark.parametrize(("result", "track"), list(product(RESULTS, [None, *Track])))
def test_ideas_fit_the_track_and_lead_with_its_own(result, track):
    ideas = offered(result, track)
    assert ideas[0].track is track and {one.track for one in ideas} == {track, None}


@pytest.mark.parametrize(
    ("limit", "word"),
    [
        ("No graphic INJURIES", "strain"),
        ("claustrophobia", "stuck"),
        ("being chased", "noise"),
        ("Betrayal", "a lie"),
        ("bullying", "thinks less"),
        ("panic attacks", "old fear"),
    ],
)
def test_a_line_or_veil_keeps_an_idea_out(limit, word):
    def ever(*limits):
        cases = product(RESULTS, [None, *Track], range(9))
        ideas = (
            one for result, track, key in cases for one in offered(result, track, *limits, key=key)
        )
        return any(word in one.text.message for one in ideas)

    assert ever("spiders") and not ever("spiders", limit)


def test_three_are_left_whatever_is_ruled_out_and_a_plain_success_needs_none():
    limits = [topic.message for one in IDEAS.values() for topic in one.topics]
    for result, track in product(RESULTS, [None, *Track]):
        ideas = offered(result, track, *limits)
        assert len(set(ideas)) >= 3 and not any(one.topics for one in ideas)
    assert offered(CheckResult(2), None) == []
