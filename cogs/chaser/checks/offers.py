"""The Tags that a check in a Challenge offers its player and the GM, once it has settled."""

from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import Here, campaign, draws, play
from cogs.chaser.common.wording import changed
from cogs.kit import Choice, Form, Option, Route, Screen, Tap, Text
from cogs.kit.text import lines, tr
from engine.chaser.checks.settling import LAPSED, Complicate, DismissOffer, ShapeChallenge
from engine.chaser.model.action import Check
from engine.chaser.model.events import OfferTaken
from engine.chaser.model.update import found
from engine.language import Phrase
from engine.refusal import Refusal, Stale
from engine.words import NAME

SHAPE = Route[int, int]("chaser.shape")
COMPLICATE = Route[int, int]("chaser.complicate")


@SHAPE.handler
async def shape(tap: Tap, game_id: int, key: int) -> None:
    if tap.filled:
        remove = chosen(tap.picks.get("remove", ()), 0)
        await play(tap, game_id, ShapeChallenge(key, remove, tap.fields.get("add", "")))
        return
    here = await campaign(tap, game_id)
    check = _offered(here, key, gm=False)
    if (one := here.character(check.character)).player != tap.user_id:
        raise Refusal("That choice is for {name}'s player.", name=one.called)
    challenge = here.challenge(check.challenge)
    hint = tr("What your success changed, like “Off balance”. Anyone can use it.")
    fields: list[Text | Choice] = [
        Text("add", tr("Give it a Tag"), "", hint, limit=NAME, required=False)
    ]
    if options := [Option(tag.text, str(tag.id)) for tag in challenge.tags]:
        fields.append(Choice("remove", tr("Or take one away"), options, least=0))
    await tap.form(Form(tr("Tags of {name}", name=challenge.name), SHAPE(game_id, key), fields))


@COMPLICATE.handler
async def complicate(tap: Tap, game_id: int, key: int) -> None:
    if tap.filled:
        await play(tap, game_id, complication_filled(tap, key))
    else:
        await tap.form(complication_form(await campaign(tap, game_id), key))


def complication_filled(tap: Tap, key: int) -> Complicate | DismissOffer:
    doubt, tag = "challenge" not in tap.picks.get("whose", ()), tap.fields.get("tag", "")
    return Complicate(key, doubt, tag) if tag.strip() else DismissOffer(key)


def complication_form(here: Here, key: int) -> Form:
    here.gm_only(Phrase("Only the GM can give that Tag."))
    check = _offered(here, key, gm=True)
    name = here.character(check.character).called
    effect = tr(
        "One more reroll for you on their checks. Remove it when the story would have mended it."
    )
    # Everyone can see that a sheet has a Doubt Tag, so in a hidden place it isn't the default.
    if hidden := check.spot.private:
        effect = tr("Their sheet shows it, but your words stay here.")
    options = [Option(tr("Doubt Tag for {name}", name=name), "doubt", effect, chosen=not hidden)]
    if challenge := here.table.challenges.get(check.challenge):
        options.append(Option(tr("Tag for {name}", name=challenge.name), "challenge", "", hidden))
    fields: list[Text | Choice] = [
        Text(
            "tag",
            tr("The Tag"),
            "",
            tr("Leave it empty to give none, and dismiss this offer."),
            tr("Shaken"),
            NAME,
            required=False,
        ),
        Choice("whose", tr("Who gets it?"), options),
    ]
    return Form(tr("What the miss costs"), COMPLICATE(here.id, key), fields)


@draws(OfferTaken)
def taken(game_id: int, event: OfferTaken) -> Screen:
    return Screen(lines(*(f"🏷️ {line.removeprefix('- ')}." for line in changed(event.changes))))


def _offered(here: Here, key: int, *, gm: bool) -> Check:
    check = found(here.table.checks, key, LAPSED)
    if not (check.gm_offer if gm else check.player_offer):
        raise Stale(LAPSED)
    return check
