"""Both games in random play, in each language and in a pseudo-language that is 40% longer.

No label may be cut, and the `stage` fixture fails on any broken limit. In the pseudo-language no
message has a plain letter, so any word of plain letters is English that missed the catalogues.
"""

import re

import pytest

from cogs.kit import text
from cogs.kit.workers import Job
from engine import language
from ops.playground.simulator import commands_known
from tests.support import offers, random_player
from tests.support.languages import PSEUDO, add_pseudo, set_locales
from tests.support.limits import nested
from tests.support.random_player import CASTS, RandomPlayer

# What is the same in every language: commands, code, links, times, files and fingerprints.
UNWORDED = re.compile(
    r"`[^`]*`|/\w+(?: [a-z]+\b)?|<[^>]*>|\S+\.(?:json|md|html|zip|png)|[0-9a-f]{4,}"
    r"|\w+kuuta"  # and months, which the pseudo-language takes from Finnish
    r"|\(erased \d+\)"  # and the mark that is stored in place of erased words
)
NAMES = "Dream Skate Dreamchaser Dreamtable Echo Avrae Dice Maiden Foundry English Suomi"
NAMES += " tai"  # This is Babel's Finnish for "or".
SHOWN = ("content", "label", "placeholder", "description", "title")


@pytest.fixture(autouse=True)
def jobs_in_this_process(monkeypatch, request):
    """A worker process reads only the real catalogues, which lack the pseudo-language."""

    async def run(job, work, /, *args, **kwargs):
        return work(*args, **kwargs)

    if "code" in request.fixturenames and request.getfixturevalue("code") == PSEUDO:
        monkeypatch.setattr(Job, "run", run)


@pytest.fixture
def settings(request, monkeypatch, code):
    if code == PSEUDO:
        request.getfixturevalue("catalogues")
        add_pseudo()
    set_locales(monkeypatch, {"": {"es": "es-419"}.get(code, code.replace("_", "-"))})
    return {}


@pytest.fixture
def cut(monkeypatch):
    """The labels that the kit had to shorten, though nobody typed anything long."""
    found, box = set(), offers.Answers._box

    def clip(label, limit):
        found.update([label] * (text.width(label) > limit))
        return text.clip(label, limit)

    def short(*args):
        answer = box(*args)
        return answer[:20] if isinstance(answer, str) else answer

    for module in ("controls", "payloads"):
        monkeypatch.setattr(f"cogs.kit.ui.{module}.clip", clip)
    for module in (offers, random_player):
        monkeypatch.setattr(module, "AWKWARD", ("", " ", "0", "-1", "11"))
    monkeypatch.setattr(offers.Answers, "_box", short)
    return found


def texts_in(request):
    body = request.json if isinstance(request.json, dict) else {}
    top = body.get("data") or body
    nodes = list(nested([top]))
    nodes += [node["component"] for node in nodes if "component" in node]
    nodes += [
        one for node in nodes for key in ("options", "attachments") for one in node.get(key, ())
    ]
    return [node[key] for node in nodes for key in SHOWN if node.get(key)]


def bare_english(texts):
    typed = repr((offers.WORDS, offers.PLAUSIBLE.values(), CASTS.values(), NAMES)).replace(
        "\\n", " "
    )
    allowed = set(re.findall(r"[a-z]+", typed.lower()))
    found = {}
    for one in texts:
        for word in re.findall(r"\b[A-Za-z]{3,}\b", UNWORDED.sub(" ", one)):
            if not any(known.startswith(word.lower()) for known in allowed):
                found.setdefault(word, one)
    return found


@pytest.mark.long
@pytest.mark.parametrize("code", [PSEUDO, *language.available()])
@pytest.mark.parametrize("game", ["skate", "chaser"])
async def test_a_game_is_played_in(stage, game, code, cut, dice, pytestconfig):
    player = RandomPlayer(stage, game, 3, dice=dice)
    player.curiosity.avoided.add("settings.language")
    await player.make("Seal" if game == "skate" else "RollCheck")
    await player.play(pytestconfig.getoption("--random-moves") * (2 if code == PSEUDO else 1) // 2)
    texts = {one for request in stage.env.http_requests for one in texts_in(request)}
    faults = [f"cut: {label}" for label in sorted(cut)]
    if code == PSEUDO:
        faults += (f"English: {word} in {one!r:.100}" for word, one in bare_english(texts).items())
    assert len(texts) > 50 and not faults, "\n".join(faults)


def test_bare_english_is_found():
    assert list(bare_english(["Řółł `2d6` ŵíťħ /skate turn, Moon", "Řółł again"])) == ["again"]


@pytest.mark.parametrize("code", ["en"])
async def test_each_command_fits_discords_limit_in_its_longest_translations(stage):
    def characters(node):
        own = sum(
            max(map(len, [str(node.get(key, "")), *node.get(f"{key}_localizations", {}).values()]))
            for key in ("name", "description", "value")
        )
        return own + sum(map(characters, [*node.get("options", ()), *node.get("choices", ())]))

    synced = commands_known(stage.bot)
    roll = next(command for command in synced if command["name"] == "roll")
    assert {"de", "es-419", "es-ES", "fr", "pt-BR"} <= roll["description_localizations"].keys()
    assert max(map(characters, synced)) <= 8000
