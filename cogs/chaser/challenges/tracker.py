"""`/challenge`, and the tracker that follows each one."""

from collections.abc import Mapping

from discord import app_commands

from cogs.chaser.checks.calls import ask_call
from cogs.chaser.checks.rolling import PICK, challenge_names
from cogs.chaser.common.reading import chosen, items, items_in_line, number
from cogs.chaser.common.table import COMMANDS, bring, campaign, draws, play
from cogs.chaser.common.wording import dotted, health, safe_name
from cogs.kit import (
    Beside,
    Block,
    Button,
    Divider,
    Form,
    Menu,
    Option,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    tapped,
)
from cogs.kit.text import clip, lines, safe, tr
from engine.chaser.challenges.editing import AddChallenge, BringBack, EditChallenge, EndChallenge
from engine.chaser.challenges.tracker import Contender, TrackerView, tracker_key
from engine.chaser.checks.intent import Intent
from engine.chaser.model.action import Challenge
from engine.chaser.model.events import BackIn, ChallengeEnded
from engine.chaser.model.names import name_shown, term
from engine.chaser.model.terms import LEFT, Track, Tracks
from engine.language import Phrase
from engine.words import NAME

ADDED = Route[int]("chaser.challenge.added")
EDIT = Route[int, int]("chaser.challenge.edit")
DAMAGE = Route[int, int]("chaser.challenge.damage")
MANAGE = Route[int, int]("chaser.challenge.menu")

ACCENT = 0xD9773B

_WHICH = "Which one, if several are open"

challenge = app_commands.Group(
    name="challenge", description="Enemies, obstacles and tests in Dreamchaser", guild_only=True
)
COMMANDS.append(challenge)


@challenge.command(description="GM: put a Challenge before the players")
@app_commands.describe(
    name="What they face",
    tags="Three specific advantages that players can work around, with commas between",
    mind="How hard it is to outwit: 2–3 is a nuisance, 4–6 usual, 7–8 a great foe",
    body="How hard it is to overpower: 2–3 is a nuisance, 4–6 usual, 7–8 a great foe",
    spirit="How hard it is to sway: 2–3 is a nuisance, 4–6 usual, 7–8 a great foe",
)
@tapped
async def add(
    tap: Tap, name: str, tags: str = "", mind: int = 0, body: int = 0, spirit: int = 0
) -> None:
    here = await campaign(tap)
    here.gm_only(Phrase("Only the GM can add a Challenge."))
    if mind or body or spirit:
        await _add(tap, here.id, AddChallenge(name, items_in_line(tags), (mind, body, spirit)))
    else:
        await _ask(tap, here.id, name, tags)


@challenge.command(description="Bring a Challenge's tracker down to here")
@app_commands.describe(name=_WHICH)
@app_commands.autocomplete(name=challenge_names)
@tapped
async def show(tap: Tap, name: str | None = None) -> None:
    here = await campaign(tap)
    await bring(tap, here.id, tracker_key(here.challenge_named(name).id))


@challenge.command(description="GM: change a Challenge's name, Tags or ratings")
@app_commands.describe(name=_WHICH)
@app_commands.autocomplete(name=challenge_names)
@tapped
async def edit(tap: Tap, name: str | None = None) -> None:
    here = await campaign(tap)
    await edit_one(tap, here.id, here.challenge_named(name).id)


@challenge.command(description="GM: take a Challenge off the table")
@app_commands.describe(name=_WHICH, defeated="Whether the players overcame it (default: no)")
@app_commands.autocomplete(name=challenge_names)
@tapped
async def end(tap: Tap, name: str | None = None, defeated: bool = False) -> None:
    here = await campaign(tap)
    await play(tap, here.id, EndChallenge(here.challenge_named(name).id, defeated))


@ADDED.handler
async def added(tap: Tap, game_id: int) -> None:
    if tap.filled:
        await _add(tap, game_id, AddChallenge(*challenge_typed(tap.fields)))
    else:
        await _ask(tap, game_id)


@MANAGE.handler
async def manage(tap: Tap, game_id: int, key: int) -> None:
    match tap.values:
        case ["call"]:
            await ask_call(tap, game_id, Intent(challenge=key), "")
        case ["edit"]:
            await edit_one(tap, game_id, key)
        case ["damage"]:
            await damage(tap, game_id, key)
        case ["defeat" | "end" as how]:
            await play(tap, game_id, EndChallenge(key, how == "defeat"))
        case _:
            await play(tap, game_id, BringBack(key, chosen(tap.values)))


@EDIT.handler
async def edit_one(tap: Tap, game_id: int, key: int) -> None:
    here = await campaign(tap, game_id)
    here.gm_only(Phrase("Only the GM can edit a Challenge."))
    one = here.challenge(key)
    boxes = challenge_boxes(one.name, "\n".join(tag.text for tag in one.tags), one.ratings)
    if await tap.edit(Form(tr("Edit {name}", name=one.name), EDIT(game_id, key), boxes)):
        await play(tap, game_id, EditChallenge(key, *challenge_typed(tap.fields)))


@DAMAGE.handler
async def damage(tap: Tap, game_id: int, key: int) -> None:
    here = await campaign(tap, game_id)
    here.gm_only(Phrase("Only the GM can change a Challenge's damage."))
    one = here.challenge(key)
    boxes = [
        Text(
            t,
            term(LEFT[t]),
            str(one.left[t]),
            tr("Of {full}. 0 defeats it.", full=one.ratings[t]),
            limit=4,
        )
        for t in one.tracks
    ]
    if await tap.edit(Form(tr("Damage to {name}", name=one.name), DAMAGE(game_id, key), boxes)):
        mind, body, spirit = (number(tap.fields.get(t, ""), term(t), one.left[t]) for t in Track)
        await play(tap, game_id, EditChallenge(key, left=(mind, body, spirit)))


def challenge_boxes(name: str, tags: str, ratings: Tracks) -> list[Text]:
    hint = tr("2–3 is a nuisance, 4–6 usual, 7–8 a great foe. Empty for none.")
    return [
        Text("name", tr("Name"), name, limit=NAME),
        Text(
            "tags",
            tr("Tags"),
            tags,
            tr("Three specific advantages that players can work around, one to a line."),
            tr("Holds the high ground"),
            required=False,
            long=True,
        ),
        *(Text(t, term(t), str(ratings[t] or ""), hint, limit=4, required=False) for t in Track),
    ]


def challenge_typed(typed: Mapping[str, str]) -> tuple[str, tuple[str, ...], tuple[int, int, int]]:
    """The name, Tags and ratings in a form of `challenge_boxes`."""
    mind, body, spirit = (number(typed.get(track, ""), term(track), 0) for track in Track)
    tags = items(typed.get("tags", ""))
    return typed.get("name", ""), tags, (mind, body, spirit)


@draws(TrackerView)
def tracker(game_id: int, view: TrackerView) -> Screen:
    one, name = view.challenge, safe(view.challenge.name)
    if view.over:
        ending = (
            "🏆 " + tr("**{name}: defeated**", name=name)
            if view.defeated
            else "⚔️ " + tr("**{name}: over**", name=name)
        )
        return Screen(ending, pin=False, blocks=[f"-# {health(one.left, one.ratings)}"])

    tracks = lines(*(_track(one, track) for track in one.tracks))
    due = [safe(clip(name_shown(row.name), 24)) for row in view.contenders if not row.acted]
    if view.paused:
        status = "⏸️ " + tr("The table is paused.")
    elif due:
        status = tr("Round {number}. **Yet to act:** {names}", number=one.round, names=due)
    elif one.spot.private and not view.contenders:
        status = tr("Anyone who plays here can act.")
    elif view.contenders:
        status = tr("Nobody is left to face it.")
    else:
        status = tr("Nobody has a character yet.")
    act = Button(tr("Act"), PICK(game_id, Intent(challenge=one.id)), Style.PRIMARY)
    rule = tr("Take any one track to 0 to win. Each miss costs you 1 on the same track.")
    kept = tr("This stays here. Damage and Doubt Tags show on sheets, which all can read.")
    blocks: list[Block] = [
        # The numbers come first, where they can't be pushed out by a long list of Tags.
        Beside(tracks, act) if (due or one.spot.private) and not view.no_rolls else tracks,
        tr("Tags: {tags}", tags=dotted(tag.text for tag in one.tags)) if one.tags else None,
        Divider(),
        *(_contender(one, row) for row in view.contenders),
        status,
        f"-# 🔒 {kept}" if one.spot.private else None,
        None if one.opened else f"-# {rule}",
    ]
    menu = Menu(tr("GM…"), MANAGE(game_id, one.id), _gms_options(view))
    return Screen(f"### ⚔️ {name}", [menu], pin=True, follows=True, blocks=blocks, accent=ACCENT)


def _gms_options(view: TrackerView) -> list[Option]:
    out = (row for row in view.contenders if row.out)
    return [
        *([] if view.no_rolls else [Option(tr("Call for a check"), "call")]),
        Option(tr("Edit"), "edit", tr("Its name, Tags and ratings")),
        Option(tr("Damage"), "damage", tr("Set what it has left")),
        Option(tr("End it: they overcame it"), "defeat"),
        Option(tr("End it: it is just over"), "end"),
        *(Option(tr("Bring back {name}", name=name_shown(row.name)), str(row.id)) for row in out),
    ]


@draws(ChallengeEnded)
def ended(game_id: int, event: ChallengeEnded) -> Screen:
    name = safe(event.challenge.name)
    if event.by:
        return Screen(
            "🏆 " + tr("**{name}** is defeated, by **{victor}**.", name=name, victor=safe(event.by))
        )
    if event.defeated:
        return Screen("🏆 " + tr("**{name}** is defeated, says the GM.", name=name))
    return Screen(tr("**{name}** is over: the GM ended it.", name=name))


@draws(BackIn)
def back_in(game_id: int, event: BackIn) -> Screen:
    return Screen(
        tr(
            "The GM brings **{name}** back into **{challenge}**.",
            name=safe(event.name),
            challenge=safe(event.challenge),
        )
    )


async def _ask(tap: Tap, game_id: int, name: str = "", tags: str = "") -> None:
    boxes = challenge_boxes(name, "\n".join(items_in_line(tags)), Tracks())
    await tap.form(Form(tr("A new Challenge"), ADDED(game_id), boxes))


async def _add(tap: Tap, game_id: int, move: AddChallenge) -> None:
    await play(tap, game_id, move, tr("The Challenge is on the table."))


def _track(one: Challenge, track: Track) -> str:
    left, full = one.left[track], one.ratings[track]
    level = tr("**{track}** {left} of {full}", track=term(track), left=left, full=full)
    return f"{level} {'▰' * left}{'▱' * (full - left)}"


def _contender(one: Challenge, row: Contender) -> str:
    """Only the tracks that this Challenge can hurt."""
    name = safe_name(row.name)
    if row.out:
        return tr("**{name}**: defeated, and sitting out", name=name)
    at_stake = Tracks(*(row.health[track] if one.ratings[track] else 0 for track in Track))
    return f"**{name}**: {health(row.left, at_stake)}"
