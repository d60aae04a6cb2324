"""A campaign's file as it really comes back: long, zipped or saved again."""

import io
import json
import random
import unicodedata
import zipfile

import pytest

from engine.chaser.campaign.sessions import EndCampaign
from engine.chaser.chronicle.passages import AddPassage
from engine.chaser.transfer.importing import Import
from engine.export import LARGEST
from engine.refusal import Refusal
from ops.verify import report
from tests.support.chaser import ANN, GM
from tests.support.exports import campaign, file_of

DISCORDS_LIMIT = 10 * 2**20  # what a server with no boosts takes, from the bot or from a person


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize("escaped", [False, True])
def test_a_file_saved_as_nfd_reads_as_it_was_sent(escaped):
    table = campaign(say=lambda text: text.replace("e", "é").replace("o", "한"))
    data = file_of(table, GM)
    again = unicodedata.normalize("NFD", data.decode())
    assert again != data.decode()
    if escaped:
        again = json.dumps(json.loads(again))
    sent, saved = Import(data), Import(again.encode())
    assert (saved.table, *saved.history) == (sent.table, *sent.history)
    assert report(again.encode()) == report(data)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.md": b"{}"}, "exactly one .json"),
        ({"a.json": b"{}", "b.json": b"{}"}, "exactly one .json"),
        ({"a.json": b" " * (LARGEST + 1)}, "at most 20 MB"),
    ],
    ids=["none", "two", "large"],
)
def test_an_archive_without_one_campaign_is_refused(files, cause):
    with pytest.raises(Refusal, match=cause):
        Import(zipped(**files))


async def test_14_mb_of_story_is_exported_imported_and_verified(stage, monkeypatch):
    rng, table = random.Random(0), campaign(ended=False)
    words = ["".join(rng.choices("etaoinshrdlu", k=7)) for _ in range(3000)]
    for n in range(100, 3600):
        text = " ".join(rng.choices(words, k=500)) + "."
        table.play(GM, AddPassage(n, ANN, "name", text, table.now))
    table.play(GM, EndCampaign())
    data = file_of(table, GM)
    assert len(data) > 14_000_000
    monkeypatch.setattr("cogs.pages.exporting.LARGEST_MESSAGE", DISCORDS_LIMIT)
    gm = stage.person("gm")
    await gm.run("chaser import", file=("a.json.zip", zipped(**{"a.json": data})))
    await gm.run("chaser end")
    await gm.press("Yes, end it")
    await gm.run("chaser export")

    sent = {one.filename.partition(".")[2]: one for m in gm.sees() for one in m.attachments}
    sent = {kind: await one.read() for kind, one in sent.items() if kind.endswith(".zip")}
    assert set(sent) == {"html.zip", "md.zip", "json.zip"}
    for archive in map(zipfile.ZipFile, map(io.BytesIO, sent.values())):
        assert text.encode() in archive.read(archive.namelist()[0])
    assert max(map(len, sent.values())) <= DISCORDS_LIMIT
    archive = zipfile.ZipFile(io.BytesIO(sent["json.zip"]))
    assert report(archive.read(archive.namelist()[0]))[0].startswith("Verified")
    told = [one.text for one in Import(sent["json.zip"]).history if hasattr(one, "message")]
    assert told == [one.text for one in table.events if hasattr(one, "message")]
