import asyncio

from engine.chaser.campaign.desk import WriteNotes
from engine.chaser.campaign.dream_map import WriteDream
from engine.chaser.campaign.seats import AddAlly
from engine.chaser.chronicle.passages import AddPassage, RemovePassage
from engine.chaser.rules import RULES, begin
from engine.chaser.taking_back import Undo
from engine.codec import decode, encode
from engine.erasing import Strike, Striker
from engine.store import Origin, Place
from engine.words import Words
from tests.support.databases import found_in

GM, ANN = 10**18 + 111, 10**18 + 222
BY_GM = Origin(1000.0, GM, Place(100, 200))


def struck(strike, stored, **how):
    return decode(Striker([strike], b'"(erased 4)"').json(encode(stored), **how))


def test_a_strike_takes_only_that_text_of_that_author():
    stored = [Words("a", ANN), Words("ab", ANN), Words("a", GM), "a", {"x": [Words("a", ANN)]}]
    mark = Words("(erased 5)", ANN)
    assert struck(Strike(ANN, "a"), stored) == decode(encode([mark, *stored[1:4], {"x": [mark]}]))


def test_a_narrowed_strike_spares_twins_other_fields_and_the_move_itself():
    def record(message, text="ok"):
        return {"message": message, "name": Words("ok", ANN), "text": Words(text, ANN)}

    stored, strike = [record(1), record(12)], Strike(ANN, within=("message", 1), field="text")
    assert struck(strike, stored) == decode(encode([record(1, "(erased 5)"), record(12)]))
    assert struck(strike, stored, is_new=True) == decode(encode(stored))


async def test_struck_words_leave_every_table_and_no_undo_brings_them_back(store, database_url):
    game_id = (await store.start(RULES, begin, BY_GM)).game.id
    await store.play(RULES, game_id, WriteNotes("Medlar"), BY_GM)
    await store.play(RULES, game_id, AddAlly("Quince", ("a", "b", "c"), (2, 6, 3)), BY_GM)
    await store.play(RULES, game_id, WriteDream("Quince"), BY_GM)
    state = (await store.strike(RULES, game_id, Strike(GM, "Quince"), BY_GM)).game.state
    assert await found_in(database_url, "Quince", "Medlar") == ["Medlar"]
    await store.play(RULES, game_id, Undo(state.undo[-1].id), BY_GM)
    assert await found_in(database_url, "Quince") == []


async def test_a_strike_takes_what_came_before_it_in_its_batch_and_nothing_after(
    store, database_url
):
    game_id = (await store.start(RULES, begin, BY_GM)).game.id
    moves = [
        AddPassage(7, GM, "", "Quince", 1.0),
        RemovePassage(7, GM),
        AddPassage(7, GM, "", "Medlar", 1.0),
    ]
    await asyncio.gather(*(store.play(RULES, game_id, move, BY_GM) for move in moves))
    assert await found_in(database_url, "Quince", "Medlar") == ["Medlar"]
