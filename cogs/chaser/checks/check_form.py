"""The one form that a check is made in. It opens with the character's last choices."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from cogs.chaser.common.reading import chosen, picked
from cogs.chaser.common.table import Here
from cogs.kit import Choice, Form, Option, Route, Tap, Text
from cogs.kit.text import tr
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.checks.intent import Intent, actors, approaches, targets
from engine.chaser.checks.scoring import chance_in_ten
from engine.chaser.checks.who import UNTRAINED, strategies_of, usable_tracks
from engine.chaser.model.action import LastChoice
from engine.chaser.model.character import Character
from engine.chaser.model.names import term
from engine.chaser.model.terms import Soul, Track
from engine.language import Phrase, joined
from engine.words import LINE

DESCRIBE = Route[int, Intent]("chaser.describe")

_SOULS = {
    Soul.REASON: Phrase("Doing it as you have practised"),
    Soul.IMAGINE: Phrase("Improvising"),
}


def is_complete(here: Here, one: Character, intent: Intent) -> bool:
    known = intent.challenge is not None and intent.strategy is not None
    return known and not approaches(here.table, one, intent)


def check_form(here: Here, one: Character, intent: Intent, action: str, dice: str) -> Form:
    last = here.table.last_choices.get(one.id, LastChoice())
    fields: list[Text | Choice] = []
    if intent.challenge is None and (able := targets(here.table, one)):
        usual = {it.id for it in here.nearby} & {last.challenge}
        options = [
            Option(it.name, str(it.id), joined(map(term, usable_tracks(it, one))), it.id in usual)
            for it in able
        ]
        hint = tr("Leave it empty for a check on its own.")
        fields.append(Choice("challenge", tr("Against a Challenge?"), options, hint, least=0))
    ways = approaches(here.table, one, intent)
    if intent.strategy is None:
        options = [
            Option(rated(here, it.name, it.rating), str(key), chosen=key == last.strategy)
            for key, it in strategies_of(one).items()
        ]
        allies = _allies(here, one, intent)
        by_track = [_ally_option(here, ally, track) for ally, track in allies]
        if len(options) + len(by_track) <= MOST_OPTIONS:
            options += by_track
        else:
            # List each ally once, which always fits. The Approach box then gives their track.
            options += {ally.id: _ally_option(here, ally, None) for ally, _ in allies}.values()
            if not (intent.track or any(track for _, track in ways)):
                souls = [soul for soul, _ in ways] or [intent.soul or Soul.REASON]
                ways = list(product(souls, Track))
        hint = tr("Each shows its chance to succeed. If none fits, choose Untrained.")
        fields.append(Choice("strategy", tr("Strategy"), _one_chosen(options), hint))
    if ways:
        options = [_approach(here, one, soul, track, last) for soul, track in ways]
        hint = tr("Damage lands on Mind, Body or Spirit, for both sides.") if ways[0][1] else ""
        fields.append(Choice("approach", tr("Approach"), _one_chosen(options), hint))
    if not action and (call := here.table.calls.get(one.id)):
        action = call.action if call.challenge in (0, intent.challenge) else ""
    label = tr("What do you do?")
    fields.append(Text("action", label, action, limit=LINE, required=False, long=True))
    if (here.table.settings.real_dice and not one.narrating) or dice:
        hint = tr("Soul die, then Strategy die, as “3 8”. If it's empty, I roll.")
        fields.append(Text("dice", tr("Real dice"), dice, hint, limit=20, required=False))
    title = tr("A check for {name}", name=one.called)
    if intent.challenge:
        against = here.challenge(intent.challenge).name
        title = tr("{name} against {challenge}", name=one.called, challenge=against)
    return Form(title, DESCRIBE(here.id, intent), fields)


def as_filled(tap: Tap, here: Here, intent: Intent) -> Intent:
    """`intent`, with what its form asked."""
    picks = tap.picks
    if intent.challenge is None:
        intent = replace(intent, challenge=chosen(picks.get("challenge", ()), 0))
    strategy, approach = (" ".join(picks.get(key, ())).split() for key in ("strategy", "approach"))
    soul = picked(Soul, approach) or intent.soul
    track = picked(Track, approach) or intent.track
    intent = replace(intent, soul=soul, track=track)
    if len(strategy) > 1:  # an ally's id and count of checks, and perhaps a track
        ally, checks = here.character(chosen(strategy[:1])), chosen(strategy[1:2])
        track = picked(Track, strategy) or track
        return Intent(ally.id, intent.challenge, UNTRAINED, Soul.IMAGINE, track, checks)
    return replace(intent, strategy=chosen(strategy)) if strategy else intent


def rated(here: Here, name: str, rating: int) -> str:
    chance = 10 * chance_in_ten(rating, here.table.settings.equal_succeeds)
    return tr("{name} {rating} ({chance}%)", name=name, rating=rating, chance=chance)


def _allies(here: Here, one: Character, intent: Intent) -> list[tuple[Character, Track]]:
    """A player's allies can act in their place, with a track and no Strategy or Soul Skill."""
    against = here.challenge(intent.challenge) if intent.challenge else None
    return [
        (ally, track)
        for ally in actors(here.table, one.player)
        if ally.ally and ally.player == one.player
        for track in (usable_tracks(against, ally) if against else tuple(Track))
    ]


def _ally_option(here: Here, ally: Character, track: Track | None) -> Option:
    label, value = ally.called, f"{ally.id} {ally.checks}"
    if track:
        label, value = (
            f"{label} · {rated(here, term(track), ally.health[track])}",
            f"{value} {track}",
        )
    return Option(label, value, tr("Your ally acts instead"))


def _approach(
    here: Here, one: Character, soul: Soul, track: Track | None, last: LastChoice
) -> Option:
    label, meaning = rated(here, term(soul), one.soul(soul)), str(_SOULS[soul])
    if track and (one.ally or one.narrating):
        label = rated(here, term(track), one.health[track]) if one.ally else term(track)
        meaning = ""
    elif track:
        label = f"{term(track)} · {label}"
    same = soul is last.soul and (track is None or last.track in (None, track))
    return Option(label, f"{soul} {track}", meaning, same)


def _one_chosen(options: Sequence[Option]) -> list[Option]:
    """The first of those that are chosen, or else the first of all, so that Submit is enough."""
    first = next((option for option in options if option.chosen), options[0])
    return [replace(option, chosen=option is first) for option in options]
