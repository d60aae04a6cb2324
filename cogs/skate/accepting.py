"""Taking a seat: choosing among an account's Alters, and the form that makes one."""

from cogs import prose
from cogs.kit import Beside, Block, Button, Choice, Form, Menu, Option, Screen, Style, Tap, Text
from cogs.kit.text import clip, lines, safe, tr
from cogs.kit.ui.screen import MOST_OPTIONS
from cogs.skate.common import phrases, routes
from cogs.skate.common.duels import play_as, show_present
from cogs.skate.journal.messages import hear_from_now_on
from cogs.skate.table import alters, limits
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.model.moves import Accept
from engine.skate.model.pack import worded_trait
from engine.skate.model.state import Duel
from engine.skate.model.terms import AWAKEN_CHOICES, SKILL_POINTS, Persona
from engine.skate.model.update import seated
from engine.skate.rules import SKATE
from engine.skate.table.invitations import accepting
from engine.words import LINE, NAME, same

MOST_ROWS = 3  # More saved Alters than this go in a menu, so that the screen fits a phone.

_SKILLS = {
    4: Phrase("Better at waking at home, and at Harm away"),
    3: Phrase("The same everywhere. A good first choice"),
    2: Phrase("Better at Harm at home, and at waking away"),
}


@routes.ACCEPT.handler
async def accept(tap: Tap, game_id: int, named: int | None = None) -> None:
    """Ask which saved Alter plays if there are several, and otherwise go on to the form."""
    duel, seat = await _invitation(tap, game_id, named)
    if len(free := await _free_alters(tap, duel, seat)) > 1:
        await tap.show(_choices(game_id, free, named))
    else:
        await choose(tap, game_id, alters.LATEST, named)


def _choices(game_id: int, free: list[Persona], seat: int | None) -> Screen:
    blocks: list[Block]
    if len(free) > MOST_ROWS:
        options = [
            Option(one.name, str(alters.key(one)), prose.unmarked(one.about or "")) for one in free
        ]
        menu_id = routes.CHOOSE(game_id, alters.LATEST, seat=seat)
        blocks = [Menu(tr("Saved Alters"), menu_id, options)]
    else:
        blocks = [
            Beside(
                lines(f"**{safe(one.name)}**", prose.inline(clip(one.about or "", 80)) or None),
                Button(clip(one.name, 20), routes.CHOOSE(game_id, alters.key(one), seat=seat)),
            )
            for one in free
        ]
    controls = [
        Button(tr("A new Alter"), routes.CHOOSE(game_id, alters.NEW, seat=seat)),
        Button(tr("Forget…"), routes.FORGET(game_id, seat=seat)),
    ]
    return Screen(tr("**Who plays?**"), controls, blocks=blocks, accent=phrases.TABLE_ACCENT)


@routes.FORGET.handler
async def forget(tap: Tap, game_id: int, named: int | None = None) -> None:
    duel, seat = await _invitation(tap, game_id, named)
    if not tap.filled and (kept := await alters.saved(tap)):
        options = [Option(one.name, str(alters.key(one))) for one in kept]
        hint = tr("Their duels and journals stay.")
        box = Choice("alters", tr("Saved Alters"), options, hint, most=len(options))
        await tap.form(Form(tr("Forget"), routes.FORGET(game_id, seat=named), [box]))
        return
    await alters.forget(tap, tap.picks.get("alters", []))
    await tap.show(_choices(game_id, await _free_alters(tap, duel, seat), named))


@routes.CHOOSE.handler
async def choose(tap: Tap, game_id: int, key: int, named: int | None = None) -> None:
    """Straight to the form, unless there are limits to read or a Trait to pick first."""
    duel, seat = await _invitation(tap, game_id, named)
    if tap.values:  # The Alter was chosen in a menu, whose id holds no key.
        keys = map(alters.key, await alters.saved(tap))
        key = next((one for one in keys if str(one) in tap.values), alters.NEW)
    other = duel.alters[1 - seat].made
    theirs = (*other.topics, *filter(None, [other.limits])) if other else ()
    saved = (await _usual(tap, duel, seat, key)).topics
    is_crowded = len(saved) > MOST_OPTIONS  # The form's one menu can't show them all.
    if not theirs and not duel.options.traits and not is_crowded:
        await make_alter(tap, game_id, None, key, named)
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
        control = Menu(tr("Pick a Trait"), routes.TRAIT(game_id, key, seat=named), options)
        blocks.append(tr("A Trait bends a rule for your Alter, and is secret until the end."))
        blocks += (f"- **{safe(one.name)}**: {safe(one.text)}" for one in traits)
    else:
        onward = routes.ALTER(game_id, None, key, seat=named)
        control = Button(tr("Agree and go on"), onward, Style.PRIMARY)
        blocks.append(tr("You can add limits of your own next."))
    await tap.show(Screen(tr("**Before you accept**"), [control], blocks=blocks))


@routes.TRAIT.handler
async def pick_trait(
    tap: Tap, game_id: int, key: int = alters.LATEST, named: int | None = None
) -> None:
    await make_alter(tap, game_id, _number(tap.values), key, named)


@routes.ALTER.handler
async def make_alter(
    tap: Tap, game_id: int, trait: int | None, key: int = alters.LATEST, named: int | None = None
) -> None:
    duel, seat = await _invitation(tap, game_id, named)
    usual = await _usual(tap, duel, seat, key)
    skills = [
        Option(
            tr("Awaken {awaken}, Sabotage {sabotage}", awaken=n, sabotage=SKILL_POINTS - n),
            str(n),
            str(_SKILLS[n]),
            n == usual.awaken,
        )
        for n in AWAKEN_CHOICES
    ]
    hint = tr("A new name is kept as another Alter.") if await alters.saved(tap) else ""
    fields: list[Text | Choice] = [
        Text("name", tr("Your Alter's name"), usual.name, hint, limit=NAME),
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
        route = routes.ALTER(game_id, trait, key, seat=named)
        await tap.form(Form(tr("Make your Alter"), route, fields))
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
    await _join(tap, game_id, move, named)


@routes.QUICK.handler
async def quick_start(tap: Tap, game_id: int) -> None:
    """Only for practice, where nobody else would see the saved limits."""
    duel, seat = await _invitation(tap, game_id, None)
    if duel.options.practice:
        await _join(tap, game_id, await _usual(tap, duel, seat, alters.LATEST), None)
    else:
        await accept(tap, game_id)


async def _invitation(tap: Tap, game_id: int, named: int | None) -> tuple[Duel, int]:
    duel = (await tap.load(SKATE, game_id)).state
    return duel, accepting(duel, tap.user_id, named)


async def _free_alters(tap: Tap, duel: Duel, seat: int) -> list[Persona]:
    """This account's saved Alters, less one that has its other seat."""
    other = duel.alters[1 - seat].made if duel.one_account else None
    return [one for one in await alters.saved(tap) if not (other and same(one.name, other.name))]


async def _usual(tap: Tap, duel: Duel, seat: int, key: int) -> Accept:
    """The saved Alter with this key. A person's very first Alter starts with their own name."""
    free = await _free_alters(tap, duel, seat)
    last = next((one for one in free if key in (alters.LATEST, alters.key(one))), None)
    if last is None:
        is_first = not free and not duel.one_account
        return Accept(clip(tap.interaction.user.display_name, NAME) if is_first else "")
    topics = tuple(map(str, last.topics))
    return Accept(
        last.name, last.pronouns, last.awaken, topics, last.limits or "", about=last.about or ""
    )


async def _join(tap: Tap, game_id: int, move: Accept, named: int | None) -> None:
    game = await play_as(tap, game_id, named, move)
    tap.bot.pings.answered(tap.user_id, game_id)
    if not tap.answered or (game.state.step and not game.state.options.by_dm):
        await show_present(tap, game)
    seat = seated(game.state, tap.user_id, named)
    persona = game.state.alters[seat].persona
    await hear_from_now_on(tap, game_id)
    await alters.keep(tap, persona)
    if await alters.saved_as(tap, persona.name) is None:
        await tap.reply(
            tr(
                "{name} plays, but isn't saved for later duels: I keep {most} Alters. "
                "**Forget…** makes room, when you next choose one.",
                name=safe(persona.name),
                most=alters.MOST_ALTERS,
            )
        )
    if tap.filled and (question := limits.question(game_id, game.state, seat)):
        await tap.reply(question)


def _number(chosen: list[str]) -> int | None:
    if not chosen or chosen[0] == "none":
        return None
    if not (chosen[0].isdecimal() and len(chosen[0]) < 3):
        raise Refusal("That isn't one of the choices.")
    return int(chosen[0])
