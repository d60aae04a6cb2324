"""Whole games of both kinds, played through the rules, and their exports."""

import json
import random
from contextlib import suppress

from engine import export as envelope
from engine.chaser.campaign.desk import PrepareChallenge, WriteNotes, WritePrep
from engine.chaser.campaign.dream_map import PitchDream, WriteDream, WriteMilestones
from engine.chaser.campaign.epilogues import WriteEpilogue
from engine.chaser.campaign.milestones import Accomplish, GainRelationship
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.seats import AddAlly
from engine.chaser.campaign.sessions import (
    AchieveDream,
    ConfirmBelief,
    EndCampaign,
    EndSession,
    Thank,
    thankable,
)
from engine.chaser.campaign.vision import AnswerVision, RollVision, WriteVisionTag, writers
from engine.chaser.challenges.editing import AddChallenge, EndChallenge
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.characters.sheets import WriteName
from engine.chaser.characters.votes import CastVote, ProposeTag
from engine.chaser.characters.wealth import Purchase
from engine.chaser.checks.settling import Complicate
from engine.chaser.chronicle.names import WriteKnown
from engine.chaser.chronicle.passages import AddPassage
from engine.chaser.chronicle.telling import DescribeScene, WriteRecap
from engine.chaser.model.terms import Track
from engine.chaser.rules import RULES
from engine.chaser.transfer import export as chaser_export
from engine.chaser.transfer.importing import Import
from engine.export import Moment
from engine.refusal import Refusal
from engine.skate.model import moves
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import Action, Options
from engine.skate.practice import entries
from engine.skate.rules import SKATE
from engine.skate.table.invitations import invite
from engine.skate.transfer import export as skate_export
from tests.support.chaser import ANN, BO, CY, GM, Table
from tests.support.chaser_moves import legal_moves
from tests.support.rules import Sitting

PASSAGES = (
    (GM, "Somewhere below you a bell is ringing, though there is no wind to move it."),
    (ANN, "She counts the strokes.\n\n“That is no buoy,” she says, and takes off her boots."),
)
SECRET = "The keeper put the light out herself."


def duel(seed=0, *, turns=200, say=str, wake_up=0.6):
    """Ann and Bo play at random, to the end or for so many turns. `say` changes all their text."""
    rng, pack = random.Random(seed), built_in().index
    options = Options(traits=seed % 2 == 1, copy_to_cr=seed % 3 == 0)
    game = Sitting(SKATE, lambda ctx: invite(ctx, BO, Scape.DREAM, options, pack), ANN, seed=seed)
    for player, name, pronouns in ((ANN, "Ash", "they/them"), (BO, "Wren", "she/her")):
        trait = rng.randrange(len(pack.traits)) if options.traits else None
        game.play(player, moves.Accept(say(name), say(pronouns), 4, ("loss",), "Dentists", trait))
    while not game.state.ending and game.state.step <= turns:
        view = SKATE.view(game.state, player := rng.choice((ANN, BO)))
        move = rng.choice(moves.legal_moves(view))
        if isinstance(move, moves.TakeAction) and rng.random() < wake_up:
            move = moves.TakeAction(move.step, Action.WAKE_UP)
        elif isinstance(move, moves.Seal) and rng.random() < 0.9:
            written = entries.write(view)
            response = say(written.response or "What did you leave behind?")
            move = moves.Seal(move.step, say(written.entry), response * (view.step % 2))
        game.play(player, move)
    return game


def campaign(seed=0, *, say=str, ended=True):
    """Two sessions for three players, with every kind of beat that a chronicle tells."""
    table, rng = Table(ANN, BO, CY, seed=seed), random.Random(seed)
    table.state = table.state.but(scene=0)
    ann, bo, cy = (table.sheet(player).id for player in (ANN, BO, CY))
    table.play(ANN, PitchDream(say("Sail home")))
    table.play(GM, WriteDream(say("Relight the lighthouse at Cape Sorrow before the winter fleet")))
    table.play(ANN, WriteName(ann, say("Mara"), say("the pilot")))
    table.play(ANN, WriteMilestones(ann, (say("Find the keeper's lost lens"),)))
    table.play(BO, WriteMilestones(bo, (say("Win the harbour council round"),)))
    table.play(CY, WriteMilestones(cy, (say("Carry the oil across the Teeth"),)))
    table.play(GM, QuickStart())
    table.play(GM, WriteNotes(say(SECRET)))
    table.play(GM, WritePrep((say("The council meets at dusk"), "", "", "", "")))
    table.play(GM, PrepareChallenge(say("The keeper"), (say("Proud"),), (4, 0, 6)))
    table.play(GM, AddAlly(say("Mule"), ("Slow", "Strong", say("Grey")), (2, 6, 3)))
    table.play(CY, WriteKnown(say("The Teeth"), say("A reef, north of the cape"), True))
    table.play(BO, ProposeTag(ann, say("Never looks down")))
    table.play(CY, CastVote(max(table.state.votes), True))

    for number, scene, trouble in (
        (1, "The wreck of the Marigold, at low water", "The turning tide"),
        (2, "A lamplit room above the fish market", "Alderman Pike"),
    ):
        _look_ahead(table, say)
        table.play(GM, NewScene(table.state.scene, title=say(scene)))
        table.play(GM, DescribeScene(number, say(scene), say("It smells of tar and cold salt.")))
        for n, (user, words) in enumerate(PASSAGES, 2 * number):
            table.play(BO, AddPassage(n, user, "name", say(words), table.now))
        table.play(GM, AddChallenge(say(trouble), (say("Cold"), "Patient"), (0, 6, 5)))
        _struggle(table, rng, say)
        table.play(BO, Purchase(bo, number - 1, 9_000_00, say("a second-hand trawler")))
        table.play(GM, Accomplish(table.state.map.milestones[number - 1].id))
        table.play(ANN, GainRelationship(number - 1, say(f"Diver {number}"), f"Owes me {number}"))
        if number == 2 and not ended:
            _look_ahead(table, say)
            table.play(GM, AddChallenge(say("The Teeth"), (say("Sharp"),), (3, 8, 0)))
            table.play(GM, NewScene(table.state.scene))
            table.roll(CY, max(table.state.challenges))
            return table
        if number == 2:
            table.play(GM, AchieveDream())
            words = "Mara still climbs the stairs each dusk.\n\nShe says it is for the view."
            table.play(ANN, WriteEpilogue(say(words)))
        table.play(GM, EndSession(number))
        table.play(GM, ConfirmBelief(number))
        for user in (ANN, BO, CY, GM):
            moment = say("Going back for the mule") * (user == ANN)
            table.play(user, Thank(number, rng.choice(thankable(table.state, user)), moment))
        table.play(GM, WriteRecap(number, say("They came away soaked, in debt, and hopeful.")))
        table.wait(7 * 86400)
    table.play(GM, EndCampaign())
    return table


def _look_ahead(table, say):
    table.play(GM, RollVision())
    vision = table.state.vision
    table.play(ANN, AnswerVision(vision.id, say("Nobody trusts us"), say("Ask twice, politely")))
    sight = vision.sights[0]
    tag = WriteVisionTag(vision.id, sight.character, say("A borrowed coat"))
    table.play(writers(table.state, sight)[0], tag)


def _struggle(table, rng, say):
    challenge = max(table.state.challenges)
    actions = ["Wades in up to the chest, holding the lamp high", "", "Talks, and keeps talking"]
    for turn in range(5):
        player, action = (ANN, BO, CY)[turn % 3], actions[turn % 3]
        with suppress(Refusal):  # somebody has fallen
            track = rng.choice((Track.BODY, Track.SPIRIT))
            check = table.roll(player, challenge, track, action=action and say(action))
            while table.is_open(check):
                listed = [(u, move) for u in (player, GM) for move in legal_moves(table.state, u)]
                table.play(*rng.choice([pair for pair in listed if hasattr(pair[1], "check")]))
            table.play(GM, Complicate(check, True, say(f"Shaken {check}")))
    if challenge in table.state.challenges:
        table.play(GM, EndChallenge(challenge, defeated=True))


def imported(data, gm=GM, *, seed=99):
    table = Table.__new__(Table)
    Sitting.__init__(table, RULES, Import(data).begin, gm, seed=seed)
    return table


def export_of(game, viewer):
    history = [Moment(game.now, event) for event in game.events]
    if game.rules is SKATE:
        return skate_export.export(game.state, viewer, history, game.seed, game.draws, built_in())
    return chaser_export.export(game.state, viewer, history, game.seed, game.draws)


def file_of(game, viewer):
    return envelope.write(export_of(game, viewer))


def places(node, path=()):
    """The path to every value in some JSON, with the value."""
    yield path, node
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from places(child, (*path, key))


def changed(data, path, value=...):
    """The file with one value replaced or, given none, removed."""
    document = node = json.loads(data)
    for key in path[:-1]:
        node = node[key]
    if value is ...:
        del node[path[-1]]
    else:
        node[path[-1]] = value
    return json.dumps(document).encode()
