"""Starting a duel: the invitation, the form that makes an Alter, and the rematch."""

from msgspec.structs import replace

from cogs.kit import Button, Choice, Form, Menu, Option, Screen, Style, Tap, Text, consent
from cogs.kit.delivery.members import Access
from cogs.kit.text import clip, mention, safe, tr
from cogs.kit.ui.screen import MOST_OPTIONS
from cogs.skate.common import phrases, routes
from cogs.skate.common.duels import show_present
from cogs.skate.packs import library
from cogs.skate.table import limits
from cogs.skate.table.limits import LAST_ALTER
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.model.moves import Accept, Decline
from engine.skate.model.pack import Scape, rematch_pack, worded_trait
from engine.skate.model.state import Duel
from engine.skate.model.terms import AWAKEN_CHOICES, SKILL_POINTS, Options
from engine.skate.model.traits import NO_TRAIT
from engine.skate.model.update import seated
from engine.skate.rules import SKATE
from engine.skate.table.invitations import accepting, invite, rematch_terms
from engine.store import AlreadyStarted, Game, Place
from engine.words import LINE, NAME, NOBODY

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
    if invited > NOBODY:
        await _check_may_invite(tap, invited, at or tap.place, game_id)
    guild_id = (at or tap.place).guild_id
    pack = (await library.current(tap.bot, guild_id, second_set=second_set)).index
    played = await tap.start(
        SKATE, lambda ctx: invite(ctx, invited, home, options, pack), at, game_id
    )
    return played.game.id


async def _check_may_invite(tap: Tap, invited: int, at: Place, game_id: int | None) -> None:
    """A pair has one open invitation at a time, whichever of them made it."""
    is_out = await tap.bot.members.access(invited, at) < Access.POST
    if is_out or await consent.either_blocks(tap.store, tap.user_id, invited):
        # One wording serves both, so that nobody can tell that they have been blocked.
        raise Refusal("I can't invite them to a duel here.")
    pair = {tap.user_id, invited}
    for user in pair:
        for one in await tap.store.games_of(user):
            if one.kind == SKATE.kind and one.id != game_id:
                duel = (await tap.store.load(SKATE, one.id)).state
                if not duel.step and {alter.player for alter in duel.alters} == pair:
                    raise Refusal("You two have an open invitation already. /games leads to it.")


@routes.BLOCK.handler
async def decline_and_block(tap: Tap, game_id: int) -> None:
    """It blocks even if the invitation has been taken back, since another may follow."""
    duel = (await tap.load(SKATE, game_id)).state
    other = duel.alters[1 - seated(duel, tap.user_id)].player
    if other > NOBODY:
        await consent.set_blocked(tap.store, tap.user_id, other, True)
    if not duel.ending and not duel.step:
        await tap.play(SKATE, game_id, Decline())
    await tap.reply(
        tr("{name} can't invite you again. `/settings` unblocks them.", name=mention(other))
    )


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
    other = duel.alters[1 - accepting(duel, tap.user_id)].made
    theirs = (*other.topics, *filter(None, [other.limits])) if other else ()
    saved = (await _usual(tap)).topics
    is_crowded = len(saved) > MOST_OPTIONS  # The form's one menu can't show them all.
    if not theirs and not duel.options.traits and not is_crowded:
        await make_alter(tap, game_id, None)
        return
    blocks = list(phrases.off_limits(theirs, duel.pack.topics))
    if is_crowded:
        topics = [safe(phrases.topic(tag)) for tag in saved]
        blocks.append(tr("The other player will see your saved limits: {topics}", topics=topics))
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
    """Only for practice, where nobody else would see the saved limits."""
    if (await _invitation(tap, game_id)).state.options.practice:
        await _join(tap, game_id, await _usual(tap))
    else:
        await accept(tap, game_id)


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
    seat = seated(game.state, tap.user_id)
    persona = game.state.alters[seat].persona
    await tap.store.shelf.put(LAST_ALTER, tap.user_id, replace(persona, trait=NO_TRAIT))
    if tap.filled and (question := limits.question(game_id, game.state, seat)):
        await tap.reply(question)


def _number(chosen: list[str]) -> int | None:
    if not chosen or chosen[0] == "none":
        return None
    if not (chosen[0].isdecimal() and len(chosen[0]) < 3):
        raise Refusal("That isn't one of the choices.")
    return int(chosen[0])
