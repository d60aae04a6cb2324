import pytest

from engine import language
from engine.chaser.campaign.dream_map import NameRole
from engine.chaser.campaign.seats import Join
from engine.chaser.characters.quick_start import QuickStart
from tests.support.chaser import ANN, BO, GM, Table


def with_roles(*roles):
    table = Table()
    for player, role in zip((ANN, BO), roles, strict=False):
        table.play(player, Join())
        table.play(player, NameRole(role))
    return table


@pytest.mark.parametrize(
    ("role", "best"),
    [("Grumpy ship's DOCTOR", "Medicine"), ("Reluctant bard", "Performing"),
     ("Shy blacksmith", "Tinkering"), ("Disgraced astronomer", "Disgraced astronomer"),
     ("Velvet voice", "Velvet voice"), ("Wealth", "Noticing things"),
     ("making do", "Noticing things")],
)  # fmt: skip
def test_the_best_strategy_fits_the_role(role, best):
    table = with_roles(role)
    table.play(ANN, QuickStart())
    sheet = table.sheet()
    assert (sheet.role, sheet.strategies[0].name) == (role, best)
    assert [strategy.rating for strategy in sheet.strategies] == [7, 6, 5]


def test_a_role_that_nothing_suits_borrows_no_trade_or_past():
    table = with_roles("Astronomer", "Harbour censor")
    table.play(GM, QuickStart())
    sheet = table.sheet(BO)
    assert [one.name for one in sheet.strategies] == [
        "Harbour censor", "Noticing things", "Talking people round"
    ]  # fmt: skip
    assert [one.name for one in sheet.relationships] == ["An old friend", "Home", "A rival"]
    assert (table.sheet(ANN).name, sheet.name) == ("Juniper", "Osric")


def test_two_of_a_kind_still_differ():
    table = with_roles("Old nurse", "Young nurse")
    table.play(GM, QuickStart())
    assert [seat.strategies[0].name for seat in table.state.seats] == ["Medicine", "Young nurse"]


def test_a_role_that_fits_is_served_first():
    table = with_roles("Astronomer", "Ranger")
    table.play(GM, QuickStart())
    assert table.sheet(BO).strategies[0].name == "Climbing"


def test_a_character_is_worded_in_the_players_language(tmp_path, monkeypatch):
    (tmp_path / "de").mkdir()
    words = {
        "Medicine": "Heilkunde",
        "Patient": "Geduldig",
        "healer, doctor, nurse, medic, surgeon, physician, herbalist, druid, vet, midwife": "Arzt",
    }
    text = "\n".join(f'msgid "{english}"\nmsgstr "{german}"\n' for english, german in words.items())
    (tmp_path / "de" / "messages.po").write_text(f'msgid ""\nmsgstr ""\n\n{text}')
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)
    language.forget()
    table = with_roles("Alter Arzt", "Doctor")
    try:
        with language.speaking("de"):
            table.play(ANN, QuickStart())
    finally:
        monkeypatch.undo()
        language.forget()
    table.play(BO, QuickStart())
    assert (table.sheet().strategies[0].name, table.tags()[0]) == ("Heilkunde", "Geduldig")
    assert "Foraging" not in [strategy.name for strategy in table.sheet(BO).strategies]
