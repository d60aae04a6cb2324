import pytest

from cogs.skate.packs import library
from engine.cards.playing import DECK
from engine.refusal import Refusal
from engine.skate.model.pack import Scape, built_in
from engine.skate.packs.pack_file import read_pack
from ops.playground.skate import draw, start_duel
from ops.playground.stage import labels

HARBOUR = """\
Section;Card;Name;Text;Tags;Effects
Pack;;*Harbour* @everyone
Dreamscape;Q♥;;A café opens. Who is ||there||?;gulls
Trait;;Old Salt;You lose 1 card fewer to Harm.;;ward = 1
""".encode("utf-16")


async def current(stage):
    return await library.current(stage.bot, stage.guild.id)


async def test_a_manager_loads_a_pack_and_it_outlives_a_restart(stage):
    ann, bo = stage.person("Ann", admin=True), stage.person("Bo")
    assert "the built-in pack" in (await bo.run("pack show")).response.content

    reply = (await ann.run("pack load", file=("harbour.csv", HARBOUR))).response
    assert reply.ephemeral
    assert r"**Loaded \*Harbour\* \@everyone.**" in reply.content
    assert r"> A café opens. Who is \|\|there\|\|?" in reply.content

    await stage.restart()
    shown = (await bo.run("pack show")).response.content
    assert all(part in shown for part in ("1 of its own, 103 built in", "gulls", "Old Salt"))
    assert await current(stage) == read_pack(HARBOUR)
    assert await library.current(stage.bot, stage.guild.id + 1) == built_in()
    assert await library.current(stage.bot, 0) == built_in()


async def test_a_pack_with_an_unknown_column_waits_for_an_answer(stage):
    data = "Section,Card,Text,Triggers\nDream,AH,Twoje łóżko płynie. Kto śpi obok?,woda"
    ann = stage.person("Ann", admin=True)
    asked = (await ann.run("pack load", file=("sen.csv", data.encode("cp1250")))).response
    assert all(part in asked.content for part in ("1250", "“Triggers”", "łóżko płynie"))
    assert "Save it so" not in labels(asked) and await current(stage) == built_in()
    await stage.restart()
    assert "woda" in (await ann.choose("What is", "Topics")).response.content
    assert await current(stage) == built_in()
    await ann.press("Save it so")
    assert (await current(stage)).prompt(Scape.DREAM, "AH").tags == ("woda",)


async def test_a_pack_that_is_replaced_is_handed_back_and_can_be_put_back(stage):
    ann = stage.person("Ann", admin=True)
    await ann.run("pack load", file=("harbour.csv", HARBOUR))
    reply = (await ann.run("pack load", file=("b.toml", b'[dreamscape]\nAH = "Who?"'))).response
    assert read_pack(await reply.attachments[0].read()) == read_pack(HARBOUR)
    assert not labels((await stage.person("Bo").run("pack show")).response)
    await ann.run("pack show")
    await ann.press("Put back")
    assert await current(stage) == read_pack(HARBOUR)


@pytest.mark.parametrize("command", ["pack load", "pack reset"])
async def test_only_a_manager_changes_the_pack_and_only_on_a_server(stage, command):
    ann, bo = stage.person("Ann", admin=True), stage.person("Bo")
    await ann.run("pack load", file=("harbour.csv", HARBOUR))
    options = {"file": ("b.toml", b'[dreamscape]\nAH = "Who?"')} if "load" in command else {}
    assert "Manage Server" in (await bo.run(command, **options)).response.content
    assert "belongs to a server" in (await ann.run(command, ann.dm, **options)).response.content
    assert await current(stage) == read_pack(HARBOUR)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'[dreamscape]\nAH = "Who?"\nXH = "Why?"', "Line 3: “XH” is not a card"),
        (b"PK\x03\x04", "workbook"),
        (b"#" * (2 << 20), "at most 1 MB"),
        # The newest Pythons refuse such a key themselves, before the worker's cap is reached.
        (b"name = {" + b"a." * 400_000 + b"a=1}", "more time or memory|too many dots"),
    ],
    ids=["faulty", "workbook", "huge", "costly"],
)
async def test_a_faulty_file_changes_nothing(stage, data, cause):
    ann = stage.person("Ann", admin=True)
    await ann.run("pack load", file=("harbour.csv", HARBOUR))
    reply = (await ann.run("pack load", file=("new.toml", data))).response
    assert reply.ephemeral
    assert any(one in reply.content for one in cause.split("|"))
    assert await current(stage) == read_pack(HARBOUR)


@pytest.mark.parametrize("format", ["CSV", "TOML"])
async def test_anyone_gets_a_template_that_loads(stage, format):
    reply = (await stage.person("Bo").run("pack template", format=format)).response
    assert read_pack(await reply.attachments[0].read()) == built_in()


async def test_a_pack_that_a_duel_began_with_outlives_a_reset(stage):
    ann = stage.person("Ann", admin=True)
    await ann.run("pack load", file=("harbour.csv", HARBOUR))
    digest = (await current(stage)).digest
    reply = (await ann.run("pack reset")).response
    assert read_pack(await reply.attachments[0].read()).digest == digest
    assert "already" in (await ann.run("pack reset")).response.content

    await stage.restart()
    assert await current(stage) == built_in()
    assert "café" in (await library.load(stage.bot, digest)).prompt(Scape.DREAM, "QH").text
    with pytest.raises(Refusal, match="missing"):
        await library.load(stage.bot, "0" * 32)


async def test_an_upgrade_that_changes_the_built_in_pack_leaves_the_old_one(stage, monkeypatch):
    digest = (await current(stage)).digest
    monkeypatch.setattr(library, "built_in", lambda: read_pack(HARBOUR))
    await stage.restart()
    assert await library.load(stage.bot, digest) == built_in()


async def test_the_fullest_pack_still_fits_a_reply(stage):
    rows = [f"Trait,,{n}{'*' * 58},{'_' * 100},,ward=1" for n in range(24)]
    data = "\n".join(["Section,Card,Name,Text,Tags,Effects", *rows]).encode()
    await stage.person("Ann", admin=True).run("pack load", file=("full.csv", data))
    assert len((await current(stage)).traits) == 24


async def test_a_running_duel_keeps_its_pack_and_the_next_takes_the_new_one(stage):
    def pack(word):
        rows = [f"{card},{word}?,{word}?" for card in DECK]
        return "pack.csv", "\n".join(["Card,Dreamscape,Nightmarescape", *rows]).encode()

    ann, bo = stage.person("Ann", admin=True), stage.person("Bo")
    await ann.run("pack load", file=pack("Older"))
    await start_duel(ann, bo)
    await ann.run("pack load", file=pack("Newer"))
    await stage.restart()
    await draw(bo)
    assert "Older?" in next(bo.sees(bo.dm)).content

    await start_duel(ann, bo)
    await draw(bo)
    assert "Newer?" in next(bo.sees(bo.dm)).content
