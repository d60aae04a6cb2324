"""`/chaser say`, and the message of every passage that the bot posts for its author."""

from discord import app_commands

from cogs import prose
from cogs.chaser.chronicle.beats import speaker
from cogs.chaser.chronicle.finding import Finder
from cogs.chaser.chronicle.passages import EDIT, GONE, MANAGE, TAKE_OUT
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import Here, campaign, campaign_for, chaser, draws, play
from cogs.chaser.common.wording import outcome
from cogs.kit import (
    Button,
    Choice,
    Form,
    Note,
    Option,
    Route,
    Screen,
    Tap,
    Text,
    Typing,
    suggests,
    tapped,
)
from cogs.kit.text import lines, mention, safe, tr
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.chronicle.speaking import (
    SPEECH,
    Reword,
    Say,
    Voice,
    refuse_unless_rewording,
    voice_of,
    voices,
)
from engine.chaser.model.events import PassageAdded, PassageRemoved
from engine.chaser.model.update import refuse_if_finished, refuse_if_paused
from engine.refusal import Refusal, Stale
from engine.words import LINE, folded, named

SAY = Route[int, int]("chaser.say")  # with the voice, unless the form's menu has another


@suggests
async def voice_names(typing: Typing) -> list[str]:
    here = await campaign_for(typing)
    names = map(_called, voices(here.table, typing.user_id))
    return [name for name in names if folded(typing.text) in folded(name)]


@chaser.command(description="Speak as your character, or narrate, and keep it in the chronicle")
@app_commands.describe(who="Who speaks (default: your character, or the GM's narration)")
@app_commands.autocomplete(who=voice_names)
@tapped
async def say(tap: Tap, who: str | None = None) -> None:
    here = await campaign(tap)
    theirs = voices(here.table, tap.user_id)
    if (voice := theirs[0] if who is None else named(who, theirs, _called)) is None:
        raise Refusal(
            "You can't speak as “{name}”. Players speak as their own characters, and the GM as "
            "anyone else in /chaser people.",
            name=who,
        )
    await _ask(tap, here, voice)


@SAY.handler
async def said(tap: Tap, game_id: int, voice: int) -> None:
    if tap.filled:
        voice = chosen(tap.picks.get("voice", ()), voice)
        await play(tap, game_id, Say(voice, tap.fields.get("text", "")))
    else:
        here = await campaign(tap, game_id)
        await _ask(tap, here, voice_of(here.table, tap.user_id, voice))


async def _ask(tap: Tap, here: Here, voice: Voice) -> None:
    refuse_unless_writing(tap, here)
    others = [one for one in voices(here.table, tap.user_id) if one != voice]
    hint = tr("*Italics*, **bold** and ||spoilers|| work. You can edit it later.")
    fields: list[Text | Choice] = [Text("text", tr("The passage"), "", hint, "", SPEECH, long=True)]
    if others:
        listed = [voice, *others][:MOST_OPTIONS]
        options = [Option(_called(one), str(one.id), chosen=one == voice) for one in listed]
        fields.insert(0, Choice("voice", tr("Who speaks?"), options))
    title = tr("Speak in the story") if others else tr("Speak as {name}", name=voice.name)
    await tap.form(Form(title, SAY(here.id, voice.id), fields))


def refuse_unless_writing(tap: Tap, here: Here) -> None:
    """Refuse before a form opens, so that nobody writes in vain."""
    tap.must_post()
    refuse_if_finished(here.table)
    refuse_if_paused(here.table)


@EDIT.handler
async def edit(tap: Tap, game_id: int, message: int) -> None:
    finder = await Finder.of(tap, game_id)
    if not isinstance(last := await finder.last_word(message), PassageAdded):
        raise Stale(GONE)
    await reword(tap, finder.here, last)


async def reword(tap: Tap, here: Here, last: PassageAdded, note: Note | None = None) -> None:
    """Open the form that edits a passage, or save it once it is filled in."""
    refuse_unless_rewording(here.table, tap.user_id, last)
    if not tap.filled:
        refuse_unless_writing(tap, here)
    limit = LINE if last.occasion else SPEECH
    box = Text("text", tr("The passage"), last.text, limit=limit, long=True)
    form = Form(speaker(last), EDIT(here.id, int(last.message)), [note, box] if note else [box])
    if await tap.edit(form):
        done = tr("📜 **The chronicle now has the new wording.**")
        await play(tap, here.id, Reword(last, tap.fields.get("text", "")), done)


@draws(PassageAdded)
def passage_screen(game_id: int, event: PassageAdded) -> Screen:
    message = int(event.message)
    if not event.spot:  # This is the notice to an author from outside the table.
        who = mention(event.by)
        text = tr("{name} kept a message of yours in a campaign's chronicle.", name=who)
        return Screen(text, [Button(tr("Take it out"), TAKE_OUT(game_id, message))])
    # The account that wrote it is always named, above anything that its author could have typed.
    author = mention(event.author)
    if about := event.occasion:
        values = {"outcome": outcome(about.result), "name": safe(about.name), "author": author}
        top = "-# " + tr("{outcome} for {name}, as {author} tells it", **values)
    else:
        signed = tr("Written by {author}", author=author)
        top = lines(f"### {safe(speaker(event))}", f"-# {signed}")
    button = Button(tr("Edit or remove"), MANAGE(game_id, message))
    return Screen("", [button], blocks=[top, prose.marked(event.text)], stays_deleted=True)


@draws(PassageRemoved)
def taken_out_screen(game_id: int, event: PassageRemoved) -> Screen:
    return Screen(blocks=["-# " + tr("A passage was taken out here.")], stays_deleted=True)


def _called(voice: Voice) -> str:
    return voice.name or tr("Narration")
