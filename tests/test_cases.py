"""The rule cases, played through the engine's real moves. `--cases DIR` runs another set."""

import json

from tests.support import chaser_cases, skate_cases


def read_cases(config, name):
    lines = (config.getoption("--cases") / name).read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    assert cases, f"{name} holds no cases"
    return cases


def test_skate_turns(pytestconfig, dice):
    for case in read_cases(pytestconfig, "skate-turns.jsonl"):
        skate_cases.run_case(case, dice)


def test_chaser_checks(pytestconfig, dice):
    for case in read_cases(pytestconfig, "chaser-checks.jsonl"):
        played = chaser_cases.play_check(case, dice)
        assert {key: played[key] for key in case["expect"]} == case["expect"], case
