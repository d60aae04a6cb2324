"""`/chaser export` and `/chaser import`, and damaged files at random."""

import json
import os
import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogs.chaser import transfer
from cogs.chaser.common import table
from cogs.chaser.transfer.importing import unclaimed
from cogs.kit.ui.payloads import payload_of
from engine.chaser.campaign.desk import RevealChallenge
from engine.chaser.campaign.dream_map import NextStage
from engine.chaser.campaign.milestones import Accomplish
from engine.chaser.campaign.sessions import ConfirmBelief, EndCampaign, EndSession
from engine.chaser.campaign.vision import RollVision
from engine.chaser.characters.returning import Reassign, Reclaim, Unclaimed, UnclaimedView
from engine.chaser.model.names import UNNAMED
from engine.chaser.rules import RULES
from engine.chaser.transfer.bounds import HIGHEST
from engine.chaser.transfer.importing import Import
from engine.export import LARGEST
from engine.refusal import Refusal
from engine.words import Words
from ops.playground.chaser import play_challenge, roll_check
from ops.playground.stage import labels
from ops.verify import report
from tests.support.chaser import ANN, GM
from tests.support.chaser_moves import legal_moves
from tests.support.exports import campaign, changed, duel, export_of, file_of, imported, places
from tests.support.limits import check_message

FUZZ = int(os.environ.get("FUZZ_FILES", "40"))


async def exported(person, where=None):
    reply = (await person.run("chaser export", where)).response
    assert reply.ephemeral
    return await contents(reply)


async def contents(reply):
    return {file.filename.rpartition(".")[2]: await file.read() for file in reply.attachments}


async def test_only_the_gms_copy_has_the_secrets(stage, party):
    await party.gm.run("chaser gm")
    await party.gm.press("Notes")
    await party.gm.fill(notes="The butler did it.")
    assert all(b"butler" in data for data in (await exported(party.gm)).values())
    for_players = await contents((await party.gm.press("A copy for the players")).response)
    assert set(for_players) == {"html", "md", "json"}
    assert not any(b"butler" in data for data in for_players.values())
    assert await exported(party.ann) == for_players


async def test_a_campaign_moves_and_is_played_on_and_verified(stage, party):
    gm, ann, bo, cy = party
    await play_challenge(gm, ann, bo, cy, name="The first ford")
    data = (await exported(gm))["json"]
    there, host = stage.guild.create_text_channel("there"), stage.person("host")
    await host.run("chaser import", there, file=("old.json", data.decode().encode("utf-16")))
    assert "3 characters to go" in next(m for m in host.sees(there) if m.ephemeral).content
    shown = "\n".join(message.content for message in stage.messages(there))
    assert set(re.findall(r"<@(\d+)>", shown)) <= {str(host.id)} and "GM: host" in shown
    assert len(await stage.bot.store.games_of(ann.id)) == 1

    await stage.restart()
    waiting = next(m for m in stage.messages(there) if "Take your character back" in m.content)
    assert "another account" in (await bo.press("Juniper", waiting)).response.content
    await ann.press("Juniper", waiting)
    dee = stage.person("dee")
    assert "Only the GM" in (await dee.press("Give a character", waiting)).response.content
    await host.press("Give a character", waiting)
    await host.choose("Character", "Osric")
    await host.fill(who=dee)
    await dee.press("Osric", waiting)
    assert labels(waiting) == ["Mirela", "Give a character"]

    await play_challenge(host, ann, dee, where=there, name="The second ford")
    await host.run("chaser end", there)
    await host.press("Yes, end it")
    assert not labels(waiting)
    files = await contents((await dee.press("The chronicle")).response)
    assert files["md"].index(b"The first ford") < files["md"].index(b"The second ford")
    said = report(files["json"])
    assert said[0].startswith("Verified") and "from before an import" in said[1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"name,tags", "isn't a Dreamtable export"),
        (b" " * (LARGEST + 1), "at most 20 MB"),
        (
            b'{"format": "dreamtable", "version": 1, "game": "chaser", "table": 3}',
            "missing required field history",
        ),
    ],
    ids=["foreign", "large", "damaged"],
)
async def test_a_bad_file_is_refused_whole(stage, data, cause):
    gm = stage.person("gm")
    reply = (await gm.run("chaser import", file=("game.json", data))).response
    assert reply.ephemeral and cause in reply.content and "nothing has changed" in reply.content
    assert not stage.messages() and not await stage.bot.store.games_of(gm.id)


async def test_an_import_leaves_the_channels_campaign_alone(stage, party):
    before = await exported(party.gm)
    reply = (await party.ann.run("chaser import", file=("a.json", before["json"]))).response
    assert "already has" in reply.content and await exported(party.gm) == before


async def test_a_long_history_arrives_whole(stage):
    data, gm = file_of(campaign(), GM), stage.person("gm")
    once, merged = json.loads(data)["history"], ("PassageAdded", "SceneDescribed", "RecapWritten")
    history = once + [moment for moment in once if moment["event"]["type"] not in merged] * 4
    await gm.run("chaser import", file=("a.json", changed(data, ("history",), history)))
    again = json.loads((await exported(gm))["json"])["history"][:-1]
    assert all(moment["event"].pop("dated") == moment["at"] for moment in again)
    assert again == history


async def test_the_highest_ids_and_counts_still_fit_in_buttons(stage):
    gm, ann = stage.person("gm"), stage.person("ann")
    text = file_of(campaign(ended=False), GM).decode().replace(f":{ANN},", f":{ann.id},")
    base = HIGHEST - 1000
    text = re.sub(r'("(?:id|relationship|checks|claims)":)(\d+)', _raised(base), text)
    text = re.sub(r'(")(\d+)(?=":\{"id")', _raised(base), text)
    data = changed(text, ("table", "session", "milestones"), [])
    await gm.run("chaser import", file=("a.json", data))
    await ann.press("Mara")
    tracker = next(message for message in stage.messages() if "Act" in labels(message))
    assert await roll_check(ann, tracker)


def _raised(base):
    return lambda found: f"{found[1]}{int(found[2]) + base}"


ODD = [..., None, True, 0, 1, 2, 10, -1, HIGHEST, 2**63, 0.5, "", "x" * 61, [], {}]
WORDS = [{"by": 1, "words": text} for text in ("", "*" * 60, "😀" * 60, "a\nb", "_" * 300)]


def mutated(data, rng):
    """The file with values removed, replaced by odd ones, or copied in from like places."""
    for _ in range(rng.randint(1, 3)):
        spots = list(places(json.loads(data)))[1:]
        part = rng.choice(["table", "table", "table", "history", "dice"])
        path, old = rng.choice([spot for spot in spots if spot[0][0] == part] or spots)
        alike = [value for other, value in spots if other[-1] == path[-1]]
        choices = [ODD, alike, alike]
        if isinstance(old, dict):
            choices.append(WORDS if "words" in old else [old | rng.choice(_dicts(alike))])
        elif isinstance(old, list):
            choices.append([old * 2, old[::-1]])
        data = changed(data, path, rng.choice(rng.choice(choices)))
    return data


def _dicts(values):
    return [value for value in values if isinstance(value, dict)]


async def play_on(data, rng):
    game, drawn = imported(data), {}
    for user, character in enumerate(list(game.state.unclaimed), 500):
        with suppress(Refusal):
            game.play(GM, Reassign(character, user))
            game.play(user, Reclaim(character))
    for turn in range(12):
        state = game.state
        listed = [(u, m) for u in RULES.standing(state).players for m in legal_moves(state, u)]
        kind = type(rng.choice(listed)[1])
        game.play(*rng.choice([pair for pair in listed if type(pair[1]) is kind]))
        others = [RollVision(state.vision.id if state.vision else 0), NextStage(state.map.stage)]
        others += [RevealChallenge(one.id) for one in state.desk.prepared]
        others += [Accomplish(one.id) for one in state.map.milestones]
        with suppress(Refusal):
            if turn % 3 == 0:
                game.play(GM, rng.choice(others))
        for key, post in game.posts.items():
            if drawn.get(key) != post:
                payload = await payload_of(table.screen_of(10**14, post.view), pictures=False)
                check_message({"components": payload.rows})
                drawn[key] = post
    with suppress(Refusal):
        game.play(GM, EndSession(game.state.session.number))
        game.play(GM, ConfirmBelief(game.state.session.number))
    game.play(GM, EndCampaign())
    assert report(transfer.files(export_of(game, GM))[-1].data)[0].startswith("Verified")


async def test_a_mutated_export_is_refused_or_can_be_shown_and_played_on():
    files, accepted = [file_of(campaign(2, ended=ended), GM) for ended in (False, True)], 0
    for seed in range(FUZZ):
        rng = random.Random(seed)
        data = mutated(files[seed % 4 == 0], rng)
        try:
            Import(data)
        except Refusal:
            continue
        accepted += 1
        try:
            await play_on(data, rng)
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
    print(f"{accepted} of {FUZZ} accepted")
    assert FUZZ / 10 < accepted < FUZZ


def test_verify_answers_any_mutated_export():
    files, refused = [file_of(duel(3), ANN), file_of(campaign(), ANN)], 0
    for seed in range(FUZZ):
        try:
            report(mutated(files[seed % 2], random.Random(seed)))
        except Refusal:
            refused += 1
    assert refused > FUZZ / 3


SMALL = file_of(campaign(ended=False), GM)


@settings(max_examples=100)
@given(st.integers(0, len(SMALL)), st.integers(0, 20), st.binary(max_size=8))
def test_stray_bytes_never_crash_an_import(start, length, noise):
    try:
        assert Import(SMALL[:start] + noise + SMALL[start + length :]).table.gm is not None
    except Refusal as refusal:
        assert str(refusal).isprintable()


def test_characters_with_no_name_yet_are_told_apart():
    names = (UNNAMED, "Mara", UNNAMED)
    rows = (Unclaimed(n, Words(name), Words(""), False) for n, name in enumerate(names))
    buttons = unclaimed(1, UnclaimedView(tuple(rows))).controls[0]
    assert [one.label for one in buttons] == ["A new character 1", "Mara", "A new character 2"]
