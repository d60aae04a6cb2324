import asyncio

from sqlalchemy import event, select

from engine.refusal import Refusal
from engine.store import Kind, Store
from engine.store.database import tables
from engine.store.database.writer import ROWS_AT_ONCE
from engine.store.shelf import put_all

TALLY = Kind("tally", int)


async def test_documents_are_kept_apart_by_kind_owner_and_name(store):
    await store.shelf.put(TALLY, 1, 10, "a")
    await store.shelf.put(TALLY, 1, 20, "b")
    await store.shelf.put(TALLY, 2, 30, "a")
    await store.shelf.put(Kind("other", int), 1, 40, "a")
    assert await store.shelf.all(TALLY, 1) == {"a": 10, "b": 20}
    await store.shelf.put(TALLY, 1, None, "a")
    assert [await store.shelf.get(TALLY, owner, "a") for owner in (1, 2)] == [None, 30]


async def test_changes_from_two_processes_all_count(store, database_url):
    other = Store(database_url)
    shelves = [store.shelf, other.shelf] * 10
    await asyncio.gather(*(shelf.change(TALLY, 1, lambda n: (n or 0) + 1) for shelf in shelves))
    await other.close()
    assert await store.shelf.all(TALLY, 1) == {"": 20}


async def test_a_refused_change_harms_no_other(store):
    def refuse(_):
        raise Refusal("No.")

    changes = store.shelf.change(TALLY, 1, refuse), store.shelf.put(TALLY, 2, 5)
    refused, _ = await asyncio.gather(*changes, return_exceptions=True)
    assert await store.shelf.get(TALLY, 2) == 5
    assert isinstance(refused, Refusal)


async def test_reads_that_share_a_statement_each_get_their_own_document(store):
    kept = {(1, "a"): 10, (1, "b"): 20, (2, "a"): 30}
    for (owner, name), value in kept.items():
        await store.shelf.put(TALLY, owner, value, name)
    store.shelf.forget_cached()
    asked = [(2, "a"), *kept, (2, "b"), (1, "a")]
    quitter, *reads = (asyncio.create_task(store.shelf.get(TALLY, *key)) for key in asked)
    await asyncio.sleep(0)
    quitter.cancel()
    assert await asyncio.gather(*reads) == [10, 20, 30, None, 10]


async def test_of_puts_that_share_a_statement_the_last_stands(store):
    values = [(1, 10), (2, 20), (1, 11), (2, None)]
    await asyncio.gather(*(store.shelf.put(TALLY, *pair) for pair in values))
    assert [await store.shelf.all(TALLY, owner) for owner in (1, 2)] == [{"": 11}, {}]


async def test_many_rows_are_all_written_but_by_several_statements(store):
    owners, sent = range(1, 2 * ROWS_AT_ONCE + 2), []
    puts = [Kind("number", int).put(owner, owner) for owner in owners]
    writing = store.database.writing.sync_engine
    event.listen(writing, "before_cursor_execute", lambda *call: sent.append(call[2]))

    await store.writer.run(lambda connection: put_all(connection, puts), 1)

    assert sum(statement.startswith("INSERT INTO shelf") for statement in sent) == 3
    rows = await store.database.read(select(tables.shelf.c.owner).filter_by(kind="number"))
    assert sorted(row.owner for row in rows) == list(owners)
