"""`/tagvote`, its context menu, and the message that people react to."""

from collections.abc import Iterable

import discord
from discord import app_commands
from msgspec.structs import replace

from cogs.chaser.characters.parts import ACCENT
from cogs.chaser.common.table import COMMANDS, PLAY, Here, campaign, campaign_for, draws, play
from cogs.chaser.common.wording import duration, tag_label
from cogs.kit import (
    Beside,
    Button,
    Choice,
    Form,
    Option,
    Reaction,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    Typing,
    suggests,
    tapped,
)
from cogs.kit.interactions.permissions import may_react
from cogs.kit.text import countdown, lines, mention, safe, tr
from cogs.kit.ui.pager import in_menus
from engine.chaser.characters.votes import (
    CastVote,
    ProposeTag,
    RerunVote,
    RetractVote,
    Veto,
    VoteShown,
    VoteView,
    closes_at,
    parties,
)
from engine.chaser.model.character import Character
from engine.chaser.model.vote import Bonus, Verdict, Via, Vote
from engine.game import Move
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import NAME

YES, NO = "✅", "❌"

PROPOSED = Route[int, int]("chaser.vote.proposed")
RERUN = Route[int, int]("chaser.vote.rerun")

_VERDICTS = {
    Verdict.PASSED: Phrase("🏷️ **Tag Vote passed.**"),
    Verdict.REFUSED: Phrase("**Tag Vote failed: someone said no.**"),
    Verdict.WITHDRAWN: Phrase("**Tag Vote withdrawn.**"),
    Verdict.TIMED_OUT: Phrase("**Tag Vote failed: time ran out.**"),
    Verdict.VETOED: Phrase("**Tag Vote vetoed by the GM.**"),
    Verdict.UNHEARD: Phrase("**Tag Vote void: I may have missed a vote.**"),
    Verdict.CALLED_OFF: Phrase("**Tag Vote called off.**"),
}
# By whether the vote was to remove the Tag, and whether it passed.
_RESULTS = {
    (False, True): Phrase("**{name}** gains “{tag}”."),
    (False, False): Phrase("**{name}** does not gain “{tag}”."),
    (True, True): Phrase("**{name}** loses “{tag}”."),
    (True, False): Phrase("**{name}** keeps “{tag}”."),
}
_BONUSES = {
    Bonus.BELIEF: Phrase("-# {player} earns 1 Belief for the first vote."),
    Bonus.BOON: Phrase("-# {player} earns a free Boon for the first vote."),
}


@suggests
async def tag_names(typing: Typing) -> Iterable[str]:
    """What is being typed, which may be new, and then the Tags that could be removed."""
    here = await campaign_for(typing)
    seat = here.table.seat_of(getattr(typing.options.player, "id", 0))
    known = typing.matching(tag.text for tag in seat.tags) if seat else []
    return known if typing.options.remove else dict.fromkeys([typing.text.strip(), *known])


@app_commands.command(description="Ask the table to give another player's character a Tag")
@app_commands.describe(
    player="Whose character",
    tag="A word or phrase for something they showed in play",
    remove="Take this Tag away instead",
)
@app_commands.autocomplete(tag=tag_names)
@app_commands.guild_only()
@tapped
async def tagvote(tap: Tap, player: discord.User, tag: str, remove: bool = False) -> None:
    here = await campaign(tap)
    await propose(tap, here.id, here.character_of(player.id).id, tag, remove)


@app_commands.context_menu(name="Tag Vote")
@app_commands.guild_only()
@tapped
async def from_menu(tap: Tap, player: discord.User) -> None:
    here = await campaign(tap)
    await _ask(tap, here, here.character_of(player.id))


async def _ask(tap: Tap, here: Here, one: Character) -> None:
    parties(here.table, tap.user_id, one)
    hint = tr("A word or phrase for something they showed in play.")
    fields: list[Text | Choice] = [
        Text("add", tr("Add a Tag"), "", hint, limit=NAME, required=False)
    ]
    options = [Option(tag_label(tag), str(tag.id)) for tag in one.tags]
    for n, some in enumerate(in_menus(options)):
        key, label = ("more", tr("Or one of these")) if n else ("remove", tr("Or remove one"))
        fields.append(Choice(key, label, some, least=0))
    await tap.form(Form(tr("Tag Vote: {name}", name=one.called), PROPOSED(here.id, one.id), fields))


COMMANDS += [tagvote, from_menu]


@PROPOSED.handler
async def proposed(tap: Tap, game_id: int, character: int) -> None:
    here = await campaign(tap, game_id)
    one = here.character(character)
    if not tap.filled:
        await _ask(tap, here, one)
        return
    picked = {key for keys in tap.picks.values() for key in keys}
    gone = [tag.text for tag in one.tags if str(tag.id) in picked]
    add = tap.fields.get("add", "").strip()
    if len(gone) + bool(add) != 1:
        raise Refusal("A vote is about one Tag: write a new one, or pick one to remove.")
    await propose(tap, game_id, character, add or gone[0], bool(gone))


@RERUN.handler
async def rerun(tap: Tap, game_id: int, vote: int) -> None:
    await play(tap, game_id, RerunVote(vote, may_react(tap.interaction)))


def reacted(reaction: Reaction) -> Move | None:
    vote = int(reaction.key.rpartition(":")[2])  # only a vote's message has reactions
    via = Via.SUPER_REACTION if reaction.burst else Via.REACTION
    if reaction.added and reaction.emoji in (YES, NO):
        return CastVote(vote, reaction.emoji == YES, via)
    return RetractVote(vote, via) if reaction.emoji == YES else None


@draws(VoteView)
def vote_screen(game_id: int, view: VoteView) -> Screen:
    vote = view.vote
    veto = Button(tr("Veto (GM)"), PLAY(game_id, Veto(vote.id)), Style.DANGER)
    if view.verdict:
        return _closed(game_id, view, view.verdict, replace(veto, style=Style.PLAIN))
    name, tag = safe(vote.name), safe(vote.tag.text)
    blocks = [
        tr("🏷️ **Tag Vote:** should **{name}** lose the Tag “{tag}”?", name=name, tag=tag)
        if vote.remove
        else tr("🏷️ **Tag Vote:** should **{name}** gain the Tag “{tag}”?", name=name, tag=tag),
        _what_to_do(view),
        tr("-# Proposed by {player}, which counts as a yes.", player=mention(vote.proposer)),
        _bonus(vote),
    ]
    yes = Button(tr("Yes"), PLAY(game_id, CastVote(vote.id, True)), Style.GOOD)
    no = Button(tr("No"), PLAY(game_id, CastVote(vote.id, False)))
    ballots = [yes, no] if view.waiting else [no]
    return Screen(
        blocks=blocks,
        controls=[*ballots, veto] if vote.buttons else [veto],
        accent=ACCENT,
        ping=view.waiting,
        reactions=(YES, NO),
        on_shown=None if vote.shown else VoteShown(vote.id),
        on_no_reactions=None if vote.shown else VoteShown(vote.id, reactions=False),
    )


def _what_to_do(view: VoteView) -> str:
    vote, voters = view.vote, [mention(user) for user in view.waiting]
    if view.paused:
        return tr("⏸️ The table is paused, and so is this vote's clock.")
    when = (
        countdown(closes_at(vote)) if vote.shown else tr("in {time}", time=duration(vote.seconds))
    )
    if not voters:
        return tr(
            "Nobody else has a vote, so it passes {when}, unless withdrawn with {no} or vetoed.",
            when=when,
            no=tr("No") if vote.buttons else NO,
        )
    return lines(
        tr("{voters}: press Yes or No.", voters=voters)
        if vote.buttons
        else tr("{voters}: react ✅ for yes or ❌ for no.", voters=voters),
        tr("It needs every yes, and closes {when}.", when=when),
    )


def _closed(game_id: int, view: VoteView, verdict: Verdict, veto: Button) -> Screen:
    vote, passed = view.vote, verdict is Verdict.PASSED
    result = tr(
        _RESULTS[vote.remove, passed].message, name=safe(vote.name), tag=safe(vote.tag.text)
    )
    text = lines(str(_VERDICTS[verdict]), result, _bonus(vote))
    if view.final or verdict is Verdict.VETOED or (view.paused and not passed):
        return Screen(text)
    again = Button(tr("Run again"), RERUN(game_id, vote.id))
    return Screen(blocks=[Beside(text, veto if passed else again)])


def _bonus(vote: Vote) -> str | None:
    earned = _BONUSES.get(vote.bonus)
    return tr(earned.message, player=mention(vote.proposer)) if earned else None


async def propose(tap: Tap, game_id: int, character: int, tag: str, remove: bool) -> None:
    move = ProposeTag(character, tag, remove, may_react(tap.interaction))
    await play(tap, game_id, move, tr("The vote is open."))
