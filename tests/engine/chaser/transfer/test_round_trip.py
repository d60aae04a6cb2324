"""What the bot exports, it imports: every field, and at every limit."""

import pickle
from itertools import count

import pytest
from msgspec import Struct

from engine.chaser.campaign.desk import PrepareChallenge, RevealChallenge
from engine.chaser.campaign.dream_map import NextStage, PitchDream, WriteMilestones
from engine.chaser.campaign.epilogues import WriteEpilogue
from engine.chaser.campaign.safety import AddLimits
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import AddAlly, Join, SetCoGm
from engine.chaser.campaign.sessions import AchieveDream
from engine.chaser.campaign.settings import Configure
from engine.chaser.campaign.striking import StrikeText
from engine.chaser.challenges.editing import AddChallenge
from engine.chaser.characters.returning import Reclaim
from engine.chaser.characters.sheets import WriteName
from engine.chaser.characters.votes import CastVote, ProposeTag
from engine.chaser.characters.wealth import Purchase
from engine.chaser.checks.calls import CallCheck
from engine.chaser.chronicle.names import WriteKnown
from engine.chaser.model.desk import StoredDesk
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.marks import CARRIED, RECORDED, RESET, marked
from engine.chaser.model.state import Absence, Campaign
from engine.chaser.model.terms import DEAREST, MAX_CHARACTERS
from engine.chaser.rules import RULES
from engine.chaser.transfer.bounds import bounded
from engine.chaser.transfer.importing import Import
from engine.game import Context
from engine.refusal import Refusal
from engine.words import NAME, NOBODY, Words
from tests.support.chaser import ANN, BO, CY, DEE, GM, Table
from tests.support.exports import campaign, export_of, file_of, imported

NEW_GM = 200
FIELDS = Campaign.__struct_fields__


@pytest.fixture(scope="module")
def busy():
    """A campaign in which no field has its default."""
    table = campaign(ended=False)
    ann, bo = table.sheet(ANN).id, table.sheet(BO).id
    table.play(GM, SetCoGm(DEE))
    table.play(GM, Configure("pace", "by post"))
    table.play(NOBODY, AddLimits(("Spiders",)))
    table.play(GM, AchieveDream())
    table.play(ANN, WriteEpilogue("She keeps the light."))
    table.play(GM, CallCheck(ann))
    for tag, yes in (("Brave", True), ("Vain", False)):
        table.play(BO, ProposeTag(ann, tag))
        table.play(CY, CastVote(max(table.state.votes), yes))
    table.play(ANN, ProposeTag(bo, "Late"))
    table.play(NOBODY, RULES.pause)
    absent = table.sheet(ANN).but(id=9000, name=Words("Absent"), tags=())
    table.state = table.state.but(finished=True, linked=("5",), unclaimed={absent.id: absent})
    table.state = table.state.but(
        requests={9001: 7},
        welcome=(8,),
        kept_out=("9",),
        taking_turns=True,
        stored_desks=(StoredDesk(9),),
        absences=(Absence(CY, 1.0),),
        unlinked=("6",),
    )
    return table


@pytest.mark.parametrize("name", FIELDS)
def test_each_field_is_carried_over_or_reset_on_purpose(busy, name):
    marks = [mark for mark in (CARRIED, RECORDED, RESET) if name in marked(Campaign, mark)]
    assert len(marks) == 1, "Mark the field as one of CARRIED, RECORDED and RESET."
    had, default = getattr(busy.state, name), getattr(Campaign(), name)
    assert had != default, "Give the field a value in `busy`."
    in_file = getattr(export_of(busy, GM).table, name)
    arrived = getattr(imported(file_of(busy, GM), NEW_GM).state, name)
    if marks == [RESET]:
        assert in_file == default and (arrived == default or name == "serial")
    elif marks == [RECORDED]:
        assert in_file == had != arrived
    elif name not in ("characters", "unclaimed"):  # those two trade places: see the next test
        assert arrived == _moved(name, had)


def _moved(name, value):
    """A carried field, less what belongs to the channel that it has left."""
    if name == "desk":
        return value.but(active={})
    if name == "epilogues":
        return {key: one.but(post="") for key, one in value.items()}
    return value


def test_every_character_arrives_whole(busy):
    arrived = imported(file_of(busy, GM), GM).state
    assert arrived.whole_cast == busy.state.whole_cast


def test_a_text_with_no_declared_limit_is_a_fault():
    class Careless(Struct):
        motto: Words

    with pytest.raises(TypeError, match="a Name, a Line or Prose"):
        bounded(Careless)


@pytest.mark.parametrize("ended", [False, True])
def test_a_campaign_whose_every_text_is_as_long_as_its_rule_allows_is_imported(monkeypatch, ended):
    words = Context.words

    def longest(ctx, text, what, limit=NAME, *, optional=False):
        return words(ctx, text.ljust(limit, "x"), what, limit, optional=optional)

    monkeypatch.setattr(Context, "words", longest)
    table = campaign(ended=ended)
    if not ended:
        table.play(ANN, WriteName(table.sheet().id, "Mara", "Pilot", "she", "Tall"))
        table.play(GM, CallCheck(table.sheet().id))
        table.play(GM, NewScene(table.state.scene))
        table.undo()
    assert imported(file_of(table, GM), NEW_GM).state.map == table.state.map


def test_a_private_scene_with_a_long_description_is_imported():
    table = Table(ANN)
    scene = NewScene(1, title="t" * 300, description="d" * 4000)
    ctx = Context(GM, table.now, None, channel=77, in_private_thread=True)
    table.events += RULES.play(table.state, scene, ctx).events
    assert table.events[-1].thread == "77"
    assert imported(file_of(table, GM)).events[-2].description == scene.description


def until_refused(table, move_of, most):
    """Play each actor and move that `move_of` makes from a number, up to the rules' limit."""
    with pytest.raises(Refusal, match=most):
        for n in count():
            table.play(*move_of(n))


def test_a_campaign_whose_lists_are_full_is_imported():
    table = Table(*range(ANN, ANN + 10))
    ann, tags = table.sheet().id, tuple(f"Tag {n}" for n in range(25))
    until_refused(table, lambda n: (GM, AddAlly(f"A{n}", tags[:3], (5, 5, 5))), "10 allies")
    until_refused(table, lambda n: (GM, PrepareChallenge(f"P{n}", tags, (10, 10, 10))), "25")
    until_refused(table, lambda n: (GM, WriteKnown(f"K{n}")), "100")
    until_refused(table, lambda n: (NOBODY, AddLimits((f"L{n}",))), "50")
    for n in range(25):
        table.add_challenge(f"C{n}", (10, 10, 10), tags)
    for seat in table.state.seats:
        table.play(GM, WriteMilestones(seat.id, tuple(f"{seat.id} {n}" for n in range(3))))
    table.doubt(count=50 - len(table.sheet().tags))
    table.give(wealth=10)
    table.play(ANN, Purchase(ann, 0, DEAREST))
    arrived = imported(file_of(table, GM), GM).state
    assert arrived.whole_cast == table.state.characters
    for name in ("challenges", "known", "limits", "map"):
        assert getattr(arrived, name) == getattr(table.state, name)


def in_private(table, move):
    ctx = Context(GM, table.now, None, channel=77, in_private_thread=True)
    table.state = RULES.play(table.state, move, ctx).state


def test_a_private_challenge_replaces_only_its_own_copy_on_the_desk():
    table = Table(ANN)
    for name in ("Ghost", "Wolf"):
        table.play(GM, PrepareChallenge(name, ("Pale",), (3, 0, 0)))
    in_private(table, RevealChallenge(table.state.desk.prepared[0].id))
    in_private(table, AddChallenge("Wolf", ("Hungry",), (0, 5, 0)))
    desk = imported(file_of(table, GM)).state.desk.prepared
    assert [(one.name, one.tags[0].text) for one in desk] == [
        ("Wolf", "Pale"),
        ("Ghost", "Pale"),
        ("Wolf 2", "Hungry"),
    ]


def test_an_import_names_a_private_challenge_that_the_desk_has_no_room_for():
    table = Table(ANN)
    until_refused(table, lambda n: (GM, PrepareChallenge(f"P{n}", (), (1, 1, 1))), "25")
    in_private(table, AddChallenge("Ghost", (), (3, 0, 0)))
    (doubt,) = Import(file_of(table, GM)).doubts
    assert "Ghost" in str(doubt)


def test_a_vote_whose_every_pitch_was_struck_is_imported():
    table = Table(ANN, BO)
    for player in (ANN, BO):
        table.play(player, PitchDream(f"Dream {player}"))
    table.play(GM, NextStage(SetupStage.PITCH))
    for player in (ANN, BO):
        table.play(GM, StrikeText(player, f"Dream {player}"))
    assert imported(file_of(table, GM)).state.map.stage is SetupStage.PITCH


def test_newcomers_never_make_more_characters_than_an_import_takes():
    first = Table(*range(ANN, ANN + 10))
    for n in range(9):
        first.play(ANN, AddAlly(f"A{n}", ("a", "b", "c"), (5, 5, 5)))
    table = imported(file_of(first, GM), GM)
    until_refused(table, lambda n: (500 + n, Join()), "nobody has taken back")
    table.play(ANN, Reclaim(first.sheet().id))
    assert len(imported(file_of(table, GM)).state.whole_cast) == MAX_CHARACTERS


def test_an_import_and_a_refusal_can_leave_a_worker_process(busy):
    arrival = Import(file_of(busy, GM))
    assert list(pickle.loads(pickle.dumps(arrival)).history) == list(arrival.history)
    assert str(pickle.loads(pickle.dumps(Refusal("At most {n}.", n=3)))) == "At most 3."
