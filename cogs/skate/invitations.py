"""Starting a duel: the invitation, the form that makes an Alter, and the rematch."""

from msgspec.structs import replace

from cogs.kit import Button, Choice, Form, Menu, Option, Screen, Style, Tap, Text
from cogs.kit.text import clip, safe, tr
from cogs.skate.common import phrases, routes
from cogs.skate.common.duels import show_present
from cogs.skate.packs import library
from cogs.skate.table import limits
from cogs.skate.table.limits import LAST_ALTER
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.model.moves import Accept
from engine.skate.model.pack import Scape, rematch_pack, worded_trait
from engine.skate.model.state import Duel
from engine.skate.model.terms import AWAKEN_CHOICES, SKILL_POINTS, Options
from engine.skate.model.traits import NO_TRAIT
from engine.skate.model.update import seated
from engine.skate.rules import SKATE
from engine.skate.table.invitations import accepting, invite, rematch_terms
from engine.store import AlreadyStarted, Game, Place
from engine.words import LINE, NAME

_SKILLS = {
    4: Phrase("Better at waking at home, and at Harm away"),
    3: Phrase("The same everywhere. A good first choice"),
    2: Phrase("Better at Harm at home, and at waking away"),
}


async def begin(
    tap: Tap,
    invited: int,
    home: Scape,
    options: Options,
    at: Place | None = None,
    game_id: int | None = None,
    *,
    second_set: bool = False,
) -> int:
    guild_id = (at or tap.place).guild_id
    pack = (await library.current(tap.bot, guild_id, second_set=second_set)).index
    played = await tap.start(
        SKATE, lambda ctx: invite(ctx, invited, home, options, pack), at, game_id
    )
    return played.game.id


@routes.REMATCH.handler
async def rematch(tap: Tap, game_id: int) -> None:
    """The first press starts the rematch. A later one, by either player, shows that duel."""
    game = await tap.load(SKATE, game_id)
    terms = rematch_terms(game.state, tap.user_id)
    at = None if tap.place.channel_id == game.place.channel_id else game.place
    # Rematches alternate the two sets of prompts, but the bot can answer only the first set.
    second_set = not game.state.options.practice and game.state.pack.name != rematch_pack().name
    while True:
        game_id = tap.store.id_after(game_id)
        try:
            await begin(tap, *terms, at, game_id, second_set=second_set)
            break
        except AlreadyStarted:
            sequel = await tap.store.load(SKATE, game_id)
        if not sequel.standing.finished:
            await show_present(tap, sequel)
            return
    if not tap.answered:
        there = f"<#{game.place.channel_id}>"
        await tap.show(tr("The rematch is waiting in {channel}.", channel=there))


@routes.ACCEPT.handler
async def accept(tap: Tap, game_id: int) -> None:
    """Straight to the form, unless there are limits to read or a Trait to pick first."""
    game = await _invitation(tap, game_id)
    duel = game.state
    theirs = await _their_limits(tap, duel)
    if not theirs and not duel.options.traits:
        await make_alter(tap, game_id, None)
        return
    blocks = list(phrases.off_limits(theirs, duel.pack.topics))
    control: Button | Menu
    if duel.options.traits:
        traits = [worded_trait(trait) for trait in duel.pack.traits]
        # A Trait's text can be too long for an option's description, so it is listed above.
        options = [Option(trait.name, str(n)) for n, trait in enumerate(traits)]
        options.append(Option(tr("No Trait"), "none"))
        control = Menu(tr("Pick a Trait"), routes.TRAIT(game_id), options)
        blocks.append(tr("A Trait bends a rule for your Alter, and is secret until the end."))
        blocks += (f"- **{safe(one.name)}**: {safe(one.text)}" for one in traits)
    else:
        control = Button(tr("Agree and go on"), routes.ALTER(game_id, None), Style.PRIMARY)
        blocks.append(tr("You can add limits of your own next."))
    await tap.reply(Screen(tr("**Before you accept**"), [control], blocks=blocks))


async def _their_limits(tap: Tap, duel: Duel) -> tuple[str, ...]:
    """The other player's limits. For an inviter with no Alter yet, those of their last Alter."""
    seat = accepting(duel, tap.user_id)
    other = duel.alters[1 - seat]
    persona = other.made
    if persona is None and seat == 1:
        persona = await tap.store.shelf.get(LAST_ALTER, other.player)
    return (*persona.topics, *filter(None, [persona.limits])) if persona else ()


@routes.TRAIT.handler
async def pick_trait(tap: Tap, game_id: int) -> None:
    await make_alter(tap, game_id, _number(tap.values))


@routes.ALTER.handler
async def make_alter(tap: Tap, game_id: int, trait: int | None) -> None:
    duel = (await _invitation(tap, game_id)).state
    usual = await _usual(tap)
    skills = [
        Option(
            tr("Awaken {awaken}, Sabotage {sabotage}", awaken=n, sabotage=SKILL_POINTS - n),
            str(n),
            str(_SKILLS[n]),
            n == usual.awaken,
        )
        for n in AWAKEN_CHOICES
    ]
    fields: list[Text | Choice] = [
        Text("name", tr("Your Alter's name"), usual.name, limit=NAME),
        Text(
            "about",
            tr("Who are they?"),
            usual.about or usual.pronouns,
            tr("A few lines for the other player, pronouns and all."),
            limit=LINE,
            required=False,
            long=True,
        ),
        Choice("skills", tr("Skills"), skills, tr("Secret. They swap while you are away.")),
        *limits.fields(duel, usual.topics, usual.limits, menus=1),
    ]
    if not tap.filled:
        await tap.form(Form(tr("Make your Alter"), routes.ALTER(game_id, trait), fields))
        return
    typed = tap.fields
    move = Accept(
        typed.get("name", ""),
        typed.get("pronouns", ""),
        _number(tap.picks.get("skills", [])) or 3,
        limits.picked(tap, fields, usual.topics),
        typed.get("limits", ""),
        trait,
        typed.get("about", ""),
    )
    await _join(tap, game_id, move)


@routes.QUICK.handler
async def quick_start(tap: Tap, game_id: int) -> None:
    await _invitation(tap, game_id)
    await _join(tap, game_id, await _usual(tap))


async def _invitation(tap: Tap, game_id: int) -> Game[Duel]:
    game = await tap.load(SKATE, game_id)
    accepting(game.state, tap.user_id)
    return game


async def _usual(tap: Tap) -> Accept:
    """This person's last Alter, or else one with their own name."""
    last = await tap.store.shelf.get(LAST_ALTER, tap.user_id)
    if last is None:
        return Accept(clip(tap.interaction.user.display_name, NAME))
    topics = tuple(map(str, last.topics))
    return Accept(
        last.name, last.pronouns, last.awaken, topics, last.limits or "", about=last.about or ""
    )


async def _join(tap: Tap, game_id: int, move: Accept) -> None:
    game = (await tap.play(SKATE, game_id, move)).game
    if not tap.answered or (game.state.step and not game.state.options.by_dm):
        await show_present(tap, game)
    persona = game.state.alters[seated(game.state, tap.user_id)].persona
    await tap.store.shelf.put(LAST_ALTER, tap.user_id, replace(persona, trait=NO_TRAIT))


def _number(chosen: list[str]) -> int | None:
    if not chosen or chosen[0] == "none":
        return None
    if not (chosen[0].isdecimal() and len(chosen[0]) < 3):
        raise Refusal("That isn't one of the choices.")
    return int(chosen[0])
