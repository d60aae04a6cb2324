import dataclasses
import random
from dataclasses import replace as altered

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from engine.chaser.campaign.seats import AddAlly
from engine.chaser.campaign.sessions import EndCampaign
from engine.chaser.challenges.editing import AddChallenge
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.characters.votes import ProposeTag
from engine.chaser.rules import RULES as CHASER
from engine.chaser.rules import begin
from engine.chaser.taking_back import Undo
from engine.chaser.transfer import export as chaser_export
from engine.chaser.transfer.importing import Import
from engine.codec import decode, encode, with_version
from engine.erasing import Eraser, words_by
from engine.export import Moment, write
from engine.game import Outcome, Post
from engine.refusal import Stale
from engine.store import Kind, Origin, Place
from engine.store.database.tables import log
from engine.store.people import parts, personal
from engine.store.play import deciding, whole_log
from engine.words import Words
from ops.verify import report
from tests.pig import rules as pig
from tests.support.chaser_moves import legal_moves
from tests.support.databases import draws_of, found_in

GM, ANN, BO = (10**18 + n for n in (111, 222, 333))
TABLE = Place(100, 200)


def by(actor, place=TABLE):
    return Origin(1000.0, actor, place)


def test_an_id_goes_wherever_it_stands_and_other_people_stay():
    eraser = Eraser(ANN, b'"(erased 4)"')
    texts = [Words("a", ANN), Words("b", ANN), Words("a", ANN), Words("", ANN)]
    before = {ANN: [ANN, f"dm/{ANN}", f"{ANN}0", Words(f"<@{ANN}>", BO), 1.5, None], BO: texts}
    gone = eraser.stand_in
    marks = [Words(text, gone) for text in ("(erased 5)", "(erased 6)", "(erased 5)", "")]
    after = {gone: [gone, f"dm/{gone}", f"{ANN}0", Words(f"<@{ANN}>", BO), 1.5, None], BO: marks}
    assert gone < 0
    assert decode(eraser.json(encode(before))) == decode(encode(after))


@pytest.mark.parametrize("version", [1, 2])
def test_erasing_keeps_the_version_of_a_history(version):
    eraser, event = Eraser(ANN, b""), {"who": ANN, "said": [Words("a", ANN), Words("b", BO)]}
    erased = decode(eraser.json(encode(event)))
    assert eraser.json(with_version([event] * 2, version)) == with_version([erased] * 2, version)


def test_only_their_own_words_are_found_whatever_those_hold():
    texts = ['"}', "\\", "é\n😀", encode(Words("forged", ANN)).decode()]
    stored = [[Words(text, by) for by in (BO, ANN, ANN * 10)] for text in ("", *texts)]
    assert words_by(ANN, encode(stored)) == texts


async def part_in(store, known, game_id, user):
    return (await parts.stored_part(store, known, game_id, user)).read()


async def test_rules_that_no_module_holds_still_give_their_history(store, dice):
    rules = dataclasses.replace(pig.PIG)
    game = (await store.start(rules, lambda ctx: pig.begin(ctx, BO, "tea"), by(ANN))).game
    dice.load(4)
    await store.play(rules, game.id, pig.Roll(0), by(ANN))
    part = await part_in(store, {"pig": rules}, game.id, ANN)
    assert part.history and part == await part_in(store, {"pig": pig.PIG}, game.id, ANN)


async def test_a_log_of_many_pages_is_read_and_erased_whole(store, monkeypatch):
    game = (await store.start(CHASER, begin, by(GM))).game
    for who in (ANN, BO):
        await store.play(CHASER, game.id, QuickStart(), by(who))
    for name in "ABC":
        await store.play(CHASER, game.id, AddChallenge(name, (), (9, 9, 9)), by(GM))
    whole = await part_in(store, known := {CHASER.kind: CHASER}, game.id, GM)
    for module in (whole_log, personal):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", 2)
    assert len(whole.moves) == 4 and await part_in(store, known, game.id, GM) == whole
    await personal.erase_from_game(store, known, game.id, GM)
    assert b"%d" % GM not in b"".join(row.events for row in await store.database.read(select(log)))


@pytest.mark.parametrize(("count", "rows"), [(0, 1), (2, 1), (3, 2), (4, 2), (7, 4)])
async def test_a_move_of_many_rows_is_one_move_and_is_erased_whole(store, monkeypatch, count, rows):
    monkeypatch.setattr(deciding, "MANY_EVENTS", 2)
    events = [pig.Rolled(face) for face in (BO, 1, ANN, 2, BO, 3, 4)[:count]]

    def arrive(ctx):
        ctx.chance.roll("die", 1, 6, by=BO)
        return Outcome(pig.begin(ctx, BO, "tea").state, events)

    origin, known = Origin(1000.0, GM, TABLE, request=5), {"pig": pig.PIG}
    game = (await store.start(pig.PIG, arrive, origin)).game
    assert game.moves == len(await store.database.read(select(log))) == rows
    assert [entry.event for entry in await store.history(game, None)] == events
    assert [number for number, _ in await draws_of(store, game)] == [rows]
    assert len((await part_in(store, known, game.id, GM)).moves) == 1
    with pytest.raises(Stale):
        await store.play(pig.PIG, game.id, pig.Roll(0), origin)
    assert (await store.play(pig.PIG, game.id, pig.Roll(0), by(GM))).game.moves == rows + 1
    assert len(await personal.games_with(store, ANN)) == (count > 2)
    await personal.erase_from_game(store, known, game.id, BO)
    assert b"%d" % BO not in b"".join(row.events for row in await store.database.read(select(log)))


async def test_dms_and_keys_forget_them_and_none_is_owed_again(store):
    def posts(state):
        return [Post(f"dm/{user}", pig.board(state), user) for user in state.players] + [
            Post(f"about/{state.players[1]}", pig.board(state))
        ]

    rules = altered(pig.PIG, posts=posts)
    game = (await store.start(rules, lambda ctx: pig.begin(ctx, ANN, "tea"), by(BO))).game
    await personal.erase_from_game(store, {"pig": rules}, game.id, ANN)
    await store.play(rules, game.id, pig.Roll(0), by(BO))
    assert [stored.recipient for stored in await store.outbox.collect(game.id)] == [BO, 0]
    assert (await personal.games_with(store, ANN)) == []


async def test_they_are_taken_out_of_other_owners_documents(store):
    note = Kind("note", list[Words])
    await store.shelf.put(note, 100, [Words("quince", ANN), Words("medlar", BO)])
    await personal.erase_documents(store, ANN)
    assert await store.shelf.get(note, 100) == ["(erased 1)", "medlar"]
    assert await found_in(store.database.url, ANN, "quince", in_files=True) == []


async def test_writing_that_arrives_from_another_game_can_be_found(store):
    def play(state, move, ctx):
        return Outcome(replace(state, stakes=Words("quince", ANN)))

    rules = altered(pig.PIG, play=play)
    game = (await store.start(rules, lambda ctx: pig.begin(ctx, GM, "tea"), by(BO))).game
    await store.play(rules, game.id, pig.Roll(0), by(BO))
    assert [listing.id for listing in await personal.games_with(store, ANN)] == [game.id]


async def play_at_random(store, game_id, chance, moves):
    for _ in range(moves):
        game = await store.load(CHASER, game_id)
        legal = [(u, m) for u in game.standing.players for m in legal_moves(game.state, u)]
        kind = chance.choice(sorted({type(move) for _, move in legal}, key=str))
        user, move = chance.choice([pair for pair in legal if type(pair[1]) is kind])
        await store.play(CHASER, game_id, move, by(user))


async def campaign(store, chance):
    game_id = (await store.start(CHASER, begin, by(GM))).game.id
    for user in (ANN, BO):
        await store.play(CHASER, game_id, QuickStart(), by(user))
    ally = AddAlly("Quince mule", ("Quince 1", "Quince 2", "Quince 3"), (2, 6, 3))
    state = (await store.play(CHASER, game_id, ally, by(ANN))).game.state
    await store.play(CHASER, game_id, ProposeTag(state.seat_of(BO).id, "Quince 4"), by(ANN))
    await store.play(CHASER, game_id, AddChallenge("Storm", ("Loud",), (9, 9, 9)), by(GM))
    await play_at_random(store, game_id, chance, 20)
    return game_id


async def exported(store, game_id):
    game = await store.load(CHASER, game_id)
    history = [Moment(entry.at, entry.event) for entry in await store.history(game, GM)]
    draws = [draw for _, draw in await draws_of(store, game)]
    return write(chaser_export.export(game.state, GM, history, game.seed, draws))


async def erase(store, game_id, user, *, leaving=True):
    if leaving:
        await store.play(CHASER, game_id, CHASER.leave, by(user, None))
    await personal.erase_from_game(store, {CHASER.kind: CHASER}, game_id, user)
    await personal.erase_documents(store, user)


@pytest.mark.parametrize("leaving", [True, False], ids=["leaving", "with the undo steps kept"])
async def test_no_undo_brings_them_back_and_the_dice_still_verify(store, leaving):
    chance = random.Random(leaving)
    game_id = await campaign(store, chance)
    await erase(store, game_id, ANN, leaving=leaving)
    while steps := (await store.load(CHASER, game_id)).state.undo:
        await store.play(CHASER, game_id, Undo(steps[-1].id), by(GM))
    await play_at_random(store, game_id, chance, 10)
    assert await found_in(store.database.url, ANN, "Quince", "Storm") == ["Storm"]

    await store.play(CHASER, game_id, EndCampaign(), by(GM))
    data = await exported(store, game_id)
    assert report(data)[0].startswith("Verified")
    assert Import(data).table.seat_of(BO)


async def test_an_import_is_found_by_those_who_never_came_back_to_it(store):
    data = await exported(store, first := await campaign(store, random.Random(0)))
    second = (await store.start(CHASER, Import(data).begin, by(GM, Place(101, 201)))).game.id
    assert {game.id for game in await personal.games_with(store, ANN)} == {first, second}
    assert [game.id for game in await store.games_of(ANN)] == [first]
    part = await part_in(store, {CHASER.kind: CHASER}, second, ANN)
    assert part.view is None
    assert "Quince mule" in part.unclaimed
    assert not part.writing and not part.history

    for game_id in (first, second):
        await erase(store, game_id, ANN)
    assert await found_in(store.database.url, ANN, "Quince") == []
