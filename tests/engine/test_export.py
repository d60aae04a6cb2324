import dataclasses

import pytest

from engine import export
from engine.chaser.rules import RULES
from engine.chaser.transfer.export import CampaignExport
from engine.refusal import Refusal
from tests.support.chaser import ANN, GM, Table
from tests.support.exports import changed, file_of

FILE = file_of(Table(ANN), GM)


def later(**upgrades):
    return dataclasses.replace(RULES, **{name: {RULES.version: f} for name, f in upgrades.items()})


def test_an_older_file_is_upgraded_part_by_part():
    rules = later(upgrades=lambda it: it | {"scene": 7}, event_upgrades=lambda it: it | {"step": 9})
    file = export.read_game(FILE, CampaignExport, rules)
    assert file.table.scene == 7 and {one.event.step for one in file.history} == {9}


def test_what_an_upgrade_cannot_take_is_refused_with_its_place():
    with pytest.raises(Refusal, match=r"\$.history\[0\].event"):
        export.read_game(FILE, CampaignExport, later(event_upgrades=lambda it: it["nothing"]))


def test_a_file_names_its_games_version(monkeypatch):
    monkeypatch.setattr("engine.chaser.transfer.export.RULES", rules := later(upgrades=dict))
    assert b'"game_version": %d' % rules.version in file_of(Table(ANN), GM)


def test_a_newer_games_file_is_refused():
    with pytest.raises(Refusal, match="newer release"):
        export.read_game(changed(FILE, ("game_version",), RULES.version + 1), CampaignExport, RULES)
