"""Choosing the Tag for a reroll, and saying how it applies: the player's, or the GM's."""

from collections.abc import Sequence
from contextlib import suppress

from cogs.chaser.checks.check_form import rated
from cogs.chaser.common.reading import chosen, faces
from cogs.chaser.common.table import COPY, Here, campaign
from cogs.chaser.common.wording import die_names, outcome, tag_label
from cogs.kit import Button, Choice, Form, Option, Route, Screen, Tap, Text
from cogs.kit.text import lines, tr
from cogs.kit.ui.pager import in_menus
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.checks.check_view import CheckView, check_key, check_view, open_check
from engine.chaser.checks.rolling import Hinder, HoldCheck, UseTag
from engine.chaser.checks.scoring import CheckDie, hits
from engine.chaser.model.action import Check
from engine.chaser.model.character import Tag, TagKind
from engine.chaser.model.state import Campaign
from engine.chaser.model.update import refuse_if_paused
from engine.chaser.rules import RULES
from engine.language import Phrase
from engine.refusal import Refusal, Stale
from engine.store import SavedMove
from engine.words import LINE

# Game, check, step, whether it is the GM's; then the page.
TAGS = Route[int, int, int, bool, int]("chaser.tags")
TELL = Route[int, int, int, bool, int]("chaser.tell")


@TAGS.handler
async def ask_tag(tap: Tap, game_id: int, check: int, step: int, gm: bool, page: int) -> None:
    here = await campaign(tap, game_id)
    view, tags = _tags(here, check, step, gm)
    if len(tags) <= MOST_OPTIONS:
        await tap.form(_form(here, view, tags, gm, 0))
    else:
        pages = [
            Button(f"{some[0].text} … {some[-1].text}", TELL(game_id, check, step, gm, number))
            for number, some in enumerate(in_menus(tags))
        ]
        await tap.show(Screen(tr("There are too many Tags for one list. Pick a part."), pages))
    await _hold(tap, game_id, view.check, gm)


@TELL.handler
async def tell(tap: Tap, game_id: int, check: int, step: int, gm: bool, page: int) -> None:
    here = await campaign(tap, game_id)
    if tap.filled:
        move = reroll_filled(tap, here, check, step, gm)
        await report(tap, await tap.play(RULES, game_id, move), check_key(check))
    else:
        await tap.form(reroll_form(here, check, step, gm, page))
        await _hold(tap, game_id, here.table.checks[check], gm)


def reroll_form(here: Here, check: int, step: int, gm: bool, page: int = 0) -> Form:
    return _form(here, *_tags(here, check, step, gm), gm, page)


def reroll_filled(tap: Tap, here: Here, check: int, step: int, gm: bool) -> UseTag | Hinder:
    view, _ = _tags(here, check, step, gm)
    tag = chosen(tap.picks.get("tag", ()))
    how, real = tap.fields.get("how", ""), faces(tap.fields.get("dice", ""))
    if gm:
        return Hinder(check, step, tag, how, real)
    second = chosen(tap.picks.get("die", ()), view.choices.dice[-1])
    return UseTag(check, step, CheckDie.STRATEGY if second else CheckDie.SOUL, tag, how, real)


async def report(tap: Tap, played: SavedMove[Campaign], key: str) -> None:
    """Say how the dice fell, unless the check's own message was the reply."""
    if tap.answered:
        return
    posts = (*played.outcome.posts, *RULES.posts(played.game.state))
    view = {post.key: post.view for post in posts}[key]
    assert isinstance(view, CheckView)
    check, far = view.check, not played.game.is_near(tap.place)
    rolled = f" ({', '.join(map(str, check.throws[-1].dice))})" if check.throws else ""
    text = lines(
        f"🎲 **{outcome(view.result)}**{rolled}",
        None if check.result else tr("It goes on in the check's message."),
    )
    onward = Button(tr("Open the check"), COPY(played.game.id, key))
    await tap.show(Screen(text, [onward] if far and not check.result else []))


async def _hold(tap: Tap, game_id: int, check: Check, gm: bool) -> None:
    """Give the GM more time. Call it after opening the form, which must be the first response."""
    if gm and check.challenge:
        with suppress(Refusal):  # if the check has moved on, sending the form will say so
            await tap.play(RULES, game_id, HoldCheck(check.id, check.step))


def _tags(here: Here, check: int, step: int, gm: bool) -> tuple[CheckView, Sequence[Tag]]:
    refuse_if_paused(here.table)
    view = check_view(here.table, open_check(here.table, check, step))
    if gm:
        here.gm_only(Phrase("Only the GM can hinder a check."))
    elif view.player != here.view.viewer:
        raise Refusal("Only {name}'s player can use a Tag on this check.", name=view.name)
    tags = view.choices.hindering if gm else view.choices.helping
    if not tags:
        raise Stale("You have no reroll left on that check.")
    own = here.character(view.check.character).tags
    return view, sorted(tags, key=lambda tag: (tag not in own, tag.kind is TagKind.RELATIONSHIP))


def _form(here: Here, view: CheckView, tags: Sequence[Tag], gm: bool, page: int) -> Form:
    check, pages = view.check, in_menus(tags)
    dice = [die for die in CheckDie if hits(check)[die]] if gm else view.choices.dice
    labels = {die: rated(here, die_names(check)[die], check.ratings[die]) for die in dice}
    options = [_option(here, check, tag) for tag in pages[page % len(pages)]]
    fields: list[Choice | Text]
    question = tr("Which Tag gets in the way?") if gm else tr("Which Tag helps?")
    if gm or len(dice) == 1:
        hint = tr("It rerolls {dice}.", dice=list(labels.values()))
        fields = [Choice("tag", question, options, hint)]
    else:
        missed = [Option(labels[die], str(die.value), chosen=die is dice[-1]) for die in dice]
        fields = [
            Choice("tag", question, options),
            Choice("die", tr("Which die do you reroll?"), missed),
        ]
    how = tr("How does it hinder?") if gm else tr("How does it help?")
    hint = tr("Optional. The table reads it on the check.")
    fields.append(Text("how", how, hint=hint, limit=LINE, required=False, long=True))
    if view.real_dice:
        hint = tr("Each rerolled die, Soul die first. If it's empty, I roll.")
        fields.append(Text("dice", tr("Real dice"), hint=hint, limit=20, required=False))
    title = tr("Hinder") if gm else tr("Use a Tag")
    return Form(title, TELL(here.id, check.id, check.step, gm, page), fields)


def _option(here: Here, check: Check, tag: Tag) -> Option:
    one = here.character(check.character)
    label, whose = tag_label(tag), tr("{name}'s Tag", name=one.called)
    if tag not in one.tags:
        label, whose = f"⚔️ {label}", tr("A Tag of the Challenge, {name}", name=check.against)
    elif owner := next((it for it in one.relationships if it.id == tag.relationship), None):
        label, whose = f"{owner.name}: {label}", tr("{name}'s Relationship", name=one.called)
    return Option(label, str(tag.id), whose)
