"""`/help`: a short guide to each game, every rule term, and every command."""

from discord import app_commands

from cogs.chaser.common.links import START
from cogs.chaser.practice.routes import PRACTICE as PRACTICE_SCENE
from cogs.dice.rolling import TRY
from cogs.help.manual import Topic, commands, guide_called, guides, terms, topics_like
from cogs.kit import Bot, Button, Route, Screen, Style, Tap, Typing, anywhere, suggests, tapped
from cogs.kit.interactions.permissions import has_no_bot
from cogs.kit.text import clip, lines, tr
from cogs.kit.ui.pager import paged
from cogs.skate.common.routes import PRACTICE
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import NAME

HOME = Route[()]("help.home")
GUIDE = Route[str, int]("help.guide")
TERM = Route[str]("help.term")
COMMANDS = Route[()]("help.commands")

MOST_RELATED = 4
OFFER = Phrase(
    "- **Dream Skate** is a journaling duel for two, with cards, dice and secrets.\n"
    "- **Dreamchaser** is a story game for a Game Master and up to four friends.\n"
    "- `/roll`, `/draw` and `/track` are dice, cards and trackers for any game.\n"
    "You need no rulebook: one command starts a game, and buttons carry it on."
)


@suggests
async def topics(typing: Typing) -> list[str | tuple[str, str]]:
    found: list[str | tuple[str, str]] = [*typing.matching(tr(g.title) for g in guides().values())]
    like = topics_like(typing.text, [*terms(), *commands(typing.bot.tree)])
    return found + [(f"{topic.name} · {_game_of(topic)}", topic.name) for topic in like]


@app_commands.command(name="help", description="Learn a game, or look up a term or a command")
@app_commands.describe(topic="A game, a command, or a rule term such as Scry or Belief")
@app_commands.autocomplete(topic=topics)
@tapped
async def help_command(tap: Tap, topic: str | None = None) -> None:
    if topic is None:
        await home(tap)
    elif guide := guide_called(topic):
        await page(tap, guide, 0)
    else:
        await look_up(tap, topic)


@HOME.handler
async def home(tap: Tap) -> None:
    text = lines(
        "### Dreamtable",
        str(OFFER),
        "",
        tr("`/games` finds your games, and `/help topic:` explains any term or command."),
        "-# " + tr("An unofficial bot. The games belong to their authors."),
    )
    buttons = [Button(tr(guide.title), GUIDE(key, 0)) for key, guide in guides().items()]
    await tap.show(Screen(blocks=[text, buttons, Button(tr("All commands"), COMMANDS())]))


@COMMANDS.handler
async def all_commands(tap: Tap) -> None:
    names = sorted(topic.name for topic in commands(tap.bot.tree) if " " not in topic.name)
    text = lines(
        "### " + tr("All commands"),
        " ".join(f"`{name}`" for name in names),
        "",
        tr("Look one up with `/help topic:`, as in `/help topic: roll`."),
    )
    await tap.show(Screen(blocks=[text, Button(tr("All help"), HOME())]))


@GUIDE.handler
async def page(tap: Tap, key: str, number: int) -> None:
    guide = guides().get(key)
    if guide is None:
        await home(tap)
        return
    pager = paged(len(guide.pages), number, GUIDE, key)
    buttons = [] if pager.previous and pager.next else [Button(tr("All help"), HOME())]
    if not pager.next:
        buttons += _ways_to_start(tap, key)
    if key == "chaser" and not (pager.previous and pager.next):
        buttons.append(Button(tr("Try a practice scene"), PRACTICE_SCENE()))
    text = lines(f"### {tr(guide.title)}", tr(guide.pages[pager.page]))
    await tap.show(Screen(blocks=[text, pager.buttons(leads=True), buttons]))


@TERM.handler
async def look_up(tap: Tap, typed: str) -> None:
    found = topics_like(typed, [*terms(), *commands(tap.bot.tree)])
    if not found:
        raise Refusal(
            "I know no term like “{typed}”. "
            "Type a few letters and pick from the list, or use /help alone.",
            typed=clip(typed, NAME),
        )
    topic, *others = found[: MOST_RELATED + 1]
    related = [Button(other.name, TERM(other.english)) for other in others]
    if topic.guide in guides():
        more = Button(tr("Read the guide"), GUIDE(topic.guide, 0))
    else:
        more = Button(tr("All help"), HOME())
    text = lines(f"### {topic.name}", topic.meaning, f"-# {_game_of(topic)}")
    await tap.show(Screen(blocks=[text, related, more]))


def _game_of(topic: Topic) -> str:
    return tr(guides()[topic.guide].title) if topic.guide in guides() else tr("Any game")


def _ways_to_start(tap: Tap, key: str) -> list[Button]:
    """No game is offered where only a person has installed the app, as the bot can't post there."""
    if key == "skate" and not has_no_bot(tap.interaction):
        return [Button(tr("Try a practice duel"), PRACTICE(), Style.PRIMARY)]
    if key == "chaser" and tap.place.guild_id and not has_no_bot(tap.interaction):
        return [Button(tr("Start a campaign here, as GM"), START(), Style.PRIMARY)]
    return [Button(tr("Try a private roll"), TRY(), Style.PRIMARY)] if key == "dice" else []


async def setup(bot: Bot) -> None:
    bot.tree.add_command(anywhere(help_command))
