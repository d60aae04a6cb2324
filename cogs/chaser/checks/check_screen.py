"""A check's message: all of it while it is open, and a line or two once it has settled."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cogs import pictures
from cogs.chaser.checks.offers import COMPLICATE, SHAPE
from cogs.chaser.checks.outcomes import OUTCOME
from cogs.chaser.checks.rerolls import TAGS
from cogs.chaser.checks.rolling import PICK
from cogs.chaser.checks.why import BOONS, why_button
from cogs.chaser.common.reading import NOT_A_CHOICE
from cogs.chaser.common.table import PLAY, campaign, draws, play
from cogs.chaser.common.wording import die_names, outcome, safe_name
from cogs.kit import Button, Control, Menu, Option, Picture, Route, Screen, Style, Tap
from cogs.kit.text import clip, countdown, lines, mention, quote, safe, tr, tr_n
from cogs.kit.ui.pager import paged
from engine.chaser.checks.check_view import CheckView
from engine.chaser.checks.intent import Intent
from engine.chaser.checks.rolling import AcceptCheck, LetStand, SwitchSoul, UseBoon
from engine.chaser.checks.scoring import hits
from engine.chaser.model.action import Check, Throw
from engine.chaser.model.names import term
from engine.chaser.model.terms import Boon
from engine.game import Move
from engine.language import Phrase, joined
from engine.refusal import Refusal, Stale
from engine.words import LINE

CHOOSE = Route[int, int, int, bool]("chaser.check.menu")  # check, step, whether it is the GM's
REROLLS = Route[int, int, int]("chaser.check.rerolls")  # check, page

# Each by the number of successes.
_MARKS = ("❌❌", "✅❌", "✅✅")
_ACCENTS = (0xE5586F, 0xF2B84B, 0x4FC79A)
_MEANINGS = (
    Phrase("It goes badly wrong."),
    Phrase("It works, at a price."),
    Phrase("It goes just as imagined."),
)
_CRITICALS = (
    Phrase("A disaster: it goes as wrong as it could."),
    Phrase("A triumph and a disaster, both at once."),
    Phrase("A triumph: better than anyone imagined."),
)
_LATEST_REROLLS = 3


@draws(CheckView)
def check_screen(game_id: int, view: CheckView) -> Screen:
    accent = _ACCENTS[view.result.successes]
    if view.check.result:
        buttons = _settled_buttons(game_id, view)
        return Screen("", buttons, blocks=list(_settled(view)), accent=accent)
    check = view.check
    ping = _distant(view) if check.challenge and view.choices.hindering else []
    controls: list[Control] = [why_button(view)] if view.paused else _controls(game_id, view)
    if len(check.throws) - 1 > _LATEST_REROLLS:
        controls.append(Button(tr("All rerolls"), REROLLS(game_id, check.id, 0)))
    return Screen("", controls, _picture(check), ping=ping, blocks=list(_open(view)), accent=accent)


@CHOOSE.handler
async def choose(tap: Tap, game_id: int, check: int, step: int, gm: bool) -> None:
    """A choice in one of a check's menus: a Boon, or the GM's ruling."""
    moves: dict[str, Move] = {boon: UseBoon(check, step, boon) for boon in Boon}
    if gm:
        kinds = {"stand": LetStand, "switch": SwitchSoul}
        moves = {value: kind(check, step) for value, kind in kinds.items()}
    if not (move := moves.get("".join(tap.values))):
        raise Refusal(NOT_A_CHOICE)
    await play(tap, game_id, move)


@REROLLS.handler
async def all_rerolls(tap: Tap, game_id: int, key: int, page: int) -> None:
    here = await campaign(tap, game_id)
    if not (check := here.table.checks.get(key)):
        raise Stale("That check is settled.")
    rerolls = list(pairwise(check.throws))
    pager = paged(len(rerolls), page, REROLLS, game_id, key, size=4)
    told = _told(check, safe(here.character(check.character).called), pager.shown(rerolls), LINE)
    await tap.show(Screen(lines("### " + tr("All rerolls"), *told), [pager.buttons()]))


def _open(view: CheckView) -> Iterator[str]:
    check = view.check
    heading = tr("**{outcome}** so far for {name}", outcome=outcome(view.result), name=_name(view))
    yield f"{_marks(view)} {heading}"
    if check.action:
        yield quote(check.action)
    for name, rating, face, hit in _dice(check):
        die = tr("{name} {rating}: rolled **{face}**", name=safe(name), rating=rating, face=face)
        yield f"{'✅' if hit else '❌'} {die}"
    yield from _rerolls(view)
    if check.switched and check.soul:
        yield "-# " + tr("The GM switched the Soul Skill to {skill}.", skill=term(check.soul))
    if blows := _blows(view):
        yield tr("If it stands:")
        yield blows
    if view.result.critical or not blows:
        yield _meaning(view)
    yield from _house_rules(view)
    yield _next(view)


def _settled(view: CheckView) -> Iterator[str]:
    """A settled check: two lines, plus people's own words and anything unusual."""
    check, result = view.check, view.result
    heading = tr("**{outcome}** for {name}", outcome=outcome(result), name=_name(view))
    how = [str(face) for throw in check.throws[-1:] for face in throw.dice]
    how += [f"✨ {term(check.boon)}"] if check.boon else []
    yield f"{_marks(view)} {heading} ({', '.join(how)})"
    if check.action:
        yield quote(check.action)
    for throw in [throw for throw in check.throws if throw.how][-_LATEST_REROLLS:]:
        yield f"> {_tag(throw)}: {safe(throw.how)}"
    blows = _blows(view)
    if result.critical or not blows:
        yield _meaning(view)
    if blows:
        yield blows
    elif check.challenge:
        yield tr("{challenge} was already over, so nobody is hurt.", challenge=safe(check.against))
    yield from _house_rules(view)
    player = mention(view.player)
    if result.won:
        yield "🏆 " + tr("{player}, tell the table what the final blow means.", player=player)
    elif result.fell:
        yield tr("{player}, tell the table how {name} falls.", player=player, name=_name(view))


def _distant(view: CheckView) -> list[int]:
    return [gm for gm in (view.distant_gm, view.distant_co_gm) if gm]


def _name(view: CheckView) -> str:
    return safe_name(view.name)


def _tag(throw: Throw) -> str:
    return safe(throw.tag.text) if throw.tag else ""


def _marks(view: CheckView) -> str:
    return _MARKS[view.result.successes] + ("💥" if view.result.critical else "")


def _meaning(view: CheckView) -> str:
    return str((_CRITICALS if view.result.critical else _MEANINGS)[view.result.successes])


def _rerolls(view: CheckView) -> Iterator[str]:
    check = view.check
    rerolls = list(pairwise(check.throws))
    if earlier := len(rerolls[:-_LATEST_REROLLS]):
        yield "-# " + tr_n("After {n} earlier reroll:", "After {n} earlier rerolls:", earlier)
    yield from _told(check, _name(view), rerolls[-_LATEST_REROLLS:], 80)


def _told(
    check: Check, who: str, rerolls: Sequence[tuple[Throw, Throw]], room: int
) -> Iterator[str]:
    """Each reroll is a throw with the one before it. `room` clips all but the latest's story."""
    for before, throw in rerolls:
        dice = zip(die_names(check), before.dice, throw.dice, throw.thrown, strict=True)
        moved = ", ".join(f"{safe(name)} {old} → {new}" for name, old, new, again in dice if again)
        tag = _tag(throw)
        if throw.by_gm:
            yield "-# " + tr("The GM hindered with “{tag}”: {dice}", tag=tag, dice=moved)
        else:
            yield "-# " + tr("{name} used “{tag}”: {dice}", name=who, tag=tag, dice=moved)
        if throw.how:
            yield quote(clip(throw.how, LINE if throw is check.throws[-1] else room))


def _blows(view: CheckView) -> str:
    """What the Challenge has left, and the character too if they are hurt."""
    check, result = view.check, view.result
    if not check.track or not (result.dealt or result.taken):
        return ""
    track, (its, theirs) = term(check.track), result.had or (None, None)
    blows = [_blow(safe(check.against), track, its, result.dealt, result.won)]
    if result.taken:
        blows.append(_blow(_name(view), track, theirs, result.taken, result.fell))
    return " · ".join(filter(None, blows))


def _blow(name: str, track: str, had: int | None, amount: int, falls: bool) -> str:
    if had is None:  # release 1.0.0 didn't keep it
        if falls:
            return tr("{name} is **defeated**", name=name)
        return f"{name}: {track} −{amount}" if amount else ""
    if not amount:
        return tr("{name}: {track} stays at {left}", name=name, track=track, left=had)
    values = {"name": name, "track": track, "had": had, "left": max(0, had - amount)}
    if falls:
        return tr("{name}: {track} {had} → {left}, **defeated**", **values)
    return tr("{name}: {track} {had} → {left}", **values)


def _house_rules(view: CheckView) -> Iterator[str]:
    check = view.check
    last = (zip(throw.dice, check.ratings, strict=True) for throw in check.throws[-1:])
    if check.equal_succeeds and any(face == rating for dice in last for face, rating in dice):
        yield "-# " + tr("An equal roll succeeds, by a house rule.")
    if view.result.one_shot:
        yield "-# " + tr("By the One Shot house rule, an opening critical decides the Challenge.")
    if real := sum(throw.real for throw in check.throws):
        whole = real == len(check.throws)
        yield "-# " + (tr("Rolled with real dice.") if whole else tr("Partly with real dice."))


def _next(view: CheckView) -> str:
    if view.paused:
        return "⏸️ " + tr("The table is paused. This check waits, just as it is.")
    if view.settles_at is not None:
        when = countdown(view.settles_at)
        if view.may_switch:
            return tr("It settles {when}, unless the GM switches the Soul Skill.", when=when)
        return tr("Accepted. It settles {when}, unless the GM hinders it.", when=when)
    player, choices = mention(view.player), view.choices
    if choices.helping or choices.boons:
        said = tr("{player}: accept it, or try for better.", player=player)
    else:
        said = tr("{player}: press Accept.", player=player)
    if choices.hindering and (gms := _distant(view)):
        return f"{said} " + tr("{gm} may hinder it.", gm=joined(map(mention, gms), either=True))
    if view.check.stood and not view.result.critical:
        return f"{said} " + tr("The GM lets it stand.")
    return said


def _settled_buttons(game_id: int, view: CheckView) -> list[Button]:
    check, buttons = view.check, []
    if view.goes_on:
        buttons.append(Button(tr("Take a turn"), PICK(game_id, Intent(challenge=check.challenge))))
    if check.player_offer:
        buttons.append(Button(tr("Change its Tags"), SHAPE(game_id, check.id)))
    if check.gm_offer:
        buttons.append(Button(tr("Add a Tag (GM)"), COMPLICATE(game_id, check.id)))
    style = Style.PRIMARY if view.result.won or view.result.fell else Style.PLAIN
    happened = Button(tr("What happened?"), OUTCOME(game_id, check.id), style)
    return [*buttons, happened, why_button(view)]


def _controls(game_id: int, view: CheckView) -> list[Control]:
    check, choices = view.check, view.choices
    at = check.id, check.step
    controls: list[Control] = []
    gms = []
    may_stand = bool(choices.hindering) or view.may_switch
    if view.settles_at is None:
        controls.append(Button(tr("Accept"), PLAY(game_id, AcceptCheck(*at)), Style.PRIMARY))
        if may_stand:
            gms.append(Option(tr("Let it stand"), "stand", tr("It settles once they accept")))
    elif may_stand:
        controls.append(Button(tr("Let it stand (GM)"), PLAY(game_id, LetStand(*at))))
    if choices.helping:
        label = tr_n("Use a Tag ({n} left)", "Use a Tag ({n} left)", choices.rerolls)
        controls.append(Button(label, TAGS(game_id, *at, False, 0)))
    if choices.hindering:
        controls.append(Button(tr("Hinder (GM)"), TAGS(game_id, *at, True, 0)))
    controls.append(why_button(view))
    if choices.boons:
        cost = tr("Boon: {cost} of your {belief} Belief…", cost=view.boon_cost, belief=view.belief)
        boons = [Option(term(boon), boon, str(BOONS[boon])) for boon in choices.boons]
        placeholder = cost if view.boon_cost else tr("Boon: this one is free…")
        controls.append(Menu(placeholder, CHOOSE(game_id, *at, False), boons))
    if check.soul:
        label = tr("Switch to {skill}", skill=term(check.soul.other))
        gms.append(Option(label, "switch", tr("The same dice, against the other Soul Skill")))
    if gms:
        controls.append(Menu(tr("GM…"), CHOOSE(game_id, *at, True), gms))
    return controls


def _dice(check: Check) -> Iterator[tuple[str, int, int, bool]]:
    """Each die as it lies: what it was rolled against, that rating, its face and its success."""
    return zip(die_names(check), check.ratings, check.throws[-1].dice, hits(check), strict=True)


def _picture(check: Check) -> Picture:
    soul, strategy = (pictures.RatedDie(*die) for die in _dice(check))
    return pictures.check(soul, strategy)
