import pytest

from cogs.chaser.characters import sheet_forms
from cogs.chaser.characters.sheet_forms import Section
from engine.chaser.characters.sheets import Rights, WriteRelationships, WriteStrategies, WriteTags
from engine.refusal import Refusal
from ops.playground.stage import controls, labels
from tests.support.chaser import ANN, GM, Table
from tests.support.chaser_play import climb, private


async def edit(person, part, **typed):
    await person.choose("Edit", part)
    return await person.fill(**typed)


async def test_a_quick_start_character_can_be_rebuilt_until_it_rolls(stage, party):
    ann = party.ann
    sheet = (await ann.run("sheet")).response
    assert "2 too many" in private(await edit(ann, "Health", mind="7"))
    await edit(ann, "Health", body="4")  # the 7 is still in the form
    await edit(ann, "Name", name="||Ash||")
    await edit(ann, "Strategies", strategies="Climbing: 7\nAgent 47 (3)")
    await edit(ann, "Relationships", relationships="The guild (org): Rich, rude\nMo: Kind")
    for line in (r"\|\|Ash\|\|", "Mind 7, Body 4", "Agent 47 3", "(Organization): Rich, rude"):
        assert line in sheet.content
    assert "**Wealth** 5" in sheet.content
    assert len(stage.messages()) == 1

    await climb(ann)
    assert "only the GM" in private(await ann.choose("Edit", "Soul", on=sheet))
    await edit(ann, "Tags", own="Curious\nQuiet\nTall")
    assert "gains the Tag “Quiet”" in stage.messages()[-1].content


async def test_the_gms_edits_are_public_and_others_only_read(stage, party):
    gm, ann, bo, _ = party
    await gm.run("sheet")
    await gm.choose("Another sheet", "Osric")
    await edit(gm, "Belief", belief="9", body="2")
    assert stage.messages()[-1].content.splitlines() == [
        "✏️ The GM made an edit:",
        "- **Osric**: Body left 7 → 2",
        "- **Osric**: Belief 4 → 9",
    ]
    await edit(gm, "Tags", doubt="Shaken")
    theirs = (await ann.run("sheet", player=bo)).response
    assert "Shaken (Doubt)" in theirs.content
    assert "Edit…" not in [control.get("placeholder") for control in controls(theirs)]
    assert not (await ann.press("Post in the channel")).response.ephemeral


@pytest.mark.parametrize("section", Section)
def test_a_form_sent_back_untouched_changes_nothing(section):
    table = Table(ANN)
    key = table.sheet().id
    table.play(GM, WriteTags(key, ("Tall, dark; handsome",)))
    table.play(GM, WriteStrategies(key, (("Catch, 22", 4),)))
    table.play(GM, WriteRelationships(key, (("Re: you (org)", "A: b", False), ("Mo", "", True))))
    typed = {box.key: box.value for box in sheet_forms.boxes(table.sheet(), section, Rights.FREE)}
    with pytest.raises(Refusal, match="changes nothing"):
        table.play(GM, sheet_forms.move_of(table.sheet(), section, typed))


async def test_a_paused_table_offers_no_roll(party):
    assert "Roll a check" in labels((await party.ann.run("sheet")).response)
    await party.bo.run("pause")
    assert "Roll a check" not in labels((await party.ann.run("sheet")).response)


async def test_pronouns_and_a_description_can_change_in_play(stage, party):
    ann = party.ann
    await climb(ann)
    await ann.run("sheet")
    await edit(ann, "Name", pronouns="*xe*", about="# Tall. " * 30)
    assert stage.messages()[-1].content.splitlines()[1:] == [
        r"- **Juniper** now has the pronouns “\*xe\*”",
        "- **Juniper** has a new description",
    ]
    assert r"> \# Tall." in private(await party.bo.run("sheet", player=ann))


async def test_players_can_read_the_settings_but_not_change_them(party):
    await party.gm.run("chaser settings")
    await party.gm.choose("Pace", "Pace: by post")
    screen = (await party.ann.run("chaser settings")).response
    assert "Tag Votes last 1 day" in screen.content
    assert not controls(screen)


async def test_a_character_with_more_than_a_newcomer_can_be_reworded_and_loses_nothing(party):
    gm, ann, *_ = party
    await gm.run("sheet", player=ann)
    await gm.choose("Edit", "Strategies")
    await gm.fill(strategies="Climbing 8\nRowing 6\nLying 5\nSailng 4")
    await ann.run("sheet")
    await ann.press("Step by step")
    await ann.choose("Go to a part", "strategies")
    assert "Sailng" in str(ann.form)
    await ann.fill(strategies="Climbing 8\nRowing 6\nLying 5\nSailing 4")
    assert "Sailing 4" in next(ann.sees()).content
    await ann.choose("Edit", "Strategies")
    refused = await ann.fill(strategies="Climbing 8\nRowing 6\nLying 5\nSailing 7")
    assert "at most 3" in refused.response.content
