"""`/pack`, and where packs are kept."""

from collections.abc import Iterator
from typing import Literal
from weakref import WeakKeyDictionary

import discord
from cachetools import LRUCache
from discord import app_commands

from cogs import uploads
from cogs.kit import Bot, Button, File, Route, Screen, Tap, tapped
from cogs.kit.text import clip, lines, quote, safe, tr
from cogs.kit.workers import Caps, Job
from cogs.skate.common import phrases
from cogs.uploads import Step, Upload
from engine.cards.playing import label
from engine.files import check_size
from engine.refusal import Refusal
from engine.skate.model.pack import Pack, built_in, built_in_toml, rematch_pack, worded_trait
from engine.skate.packs.pack_csv import ROLES, write_csv
from engine.skate.packs.pack_file import MOST_SECONDS, inquire, own_prompts
from engine.spreadsheets.sources import LARGEST
from engine.store import Kind
from engine.words import NOBODY

LOADED = Kind("pack", Pack, limited=True)  # a server's present pack
REPLACED = Kind("replaced-pack", Pack)  # the one before it
# Every pack that a duel has begun with, by digest. No server owns these copies, so no later load,
# reset or upgrade can change a duel's prompts.
PLAYED = Kind("played-pack", Pack)

ANSWER = Route[int, Step, int]("pack.answer")
PUT_BACK = Route[str]("pack.back")

_played: WeakKeyDictionary[Bot, LRUCache[str, Pack]] = WeakKeyDictionary()


def _known(bot: Bot) -> LRUCache[str, Pack]:
    """Packs that this bot has stored or read."""
    return _played.setdefault(bot, LRUCache(64))


async def _loaded(bot: Bot, guild_id: int) -> Pack | None:
    return await bot.store.shelf.get(LOADED, guild_id) if guild_id else None


async def current(bot: Bot, guild_id: int, *, second_set: bool = False) -> Pack:
    """The pack for a duel that begins here now. From then on, `load` finds it."""
    usual = rematch_pack() if second_set else built_in()
    pack = await _loaded(bot, guild_id) or usual
    # A server's own pack is stored each time: it goes when the last server that played it does.
    if pack is not usual:
        await bot.store.shelf.share(PLAYED, pack, pack.digest, guild_id)
    elif pack.digest not in _known(bot):
        await bot.store.shelf.put(PLAYED, NOBODY, pack, pack.digest)
    _known(bot)[pack.digest] = pack
    return pack


async def load(bot: Bot, digest: str) -> Pack:
    if digest == built_in().digest:
        return built_in()
    pack = _known(bot).get(digest) or await bot.store.shelf.get(PLAYED, NOBODY, digest)
    if pack is None:
        raise Refusal("This duel's prompts are missing from my database. Tell whoever hosts me.")
    _known(bot)[digest] = pack
    return pack


commands = app_commands.Group(name="pack", description="Dream Skate's prompts and Traits")


@commands.command(name="show", description="See which prompts and Traits new duels here use")
@tapped
async def show_pack(tap: Tap) -> None:
    pack = await _loaded(tap.bot, tap.place.guild_id)
    if pack:
        heading = tr("New duels here use **{name}**.", name=safe(pack.worded_name))
    else:
        heading = tr("New duels here use **the built-in pack**, written for this bot.")
    how = tr(
        "To write your own, start from `/pack template`. Anyone who manages the server can "
        "then `/pack load` it."
    )
    await tap.reply(
        Screen(lines(heading, _contents(pack or built_in()), "", how), await _way_back(tap))
    )


@commands.command(name="template", description="Download the built-in pack, to write your own")
@app_commands.describe(format="CSV for a spreadsheet (the default), or TOML for a text editor")
@tapped
async def send_template(tap: Tap, format: Literal["CSV", "TOML"] = "CSV") -> None:
    data = write_csv(built_in()) if format == "CSV" else built_in_toml()
    if format == "CSV":
        opening = tr("**Here is the built-in pack.** Open it in a spreadsheet, then:")
        saving = tr("3. Save it as CSV and give it to `/pack load`.")
    else:
        opening = tr("**Here is the built-in pack.** Open it in a text editor, then:")
        saving = tr("3. Save it as plain text and give it to `/pack load`.")
    text = lines(
        opening,
        tr("1. Rename it, and rewrite what you like. A card that you delete keeps this prompt."),
        tr(
            "2. Tag each prompt with any topic that a player might want to rule out. Leave three a "
            "suit untagged."
        ),
        saving,
    )
    await tap.reply(Screen(text, files=[File(f"dream-skate-pack.{format.lower()}", data)]))


@commands.command(name="load", description="Use your own prompts and Traits on this server")
@app_commands.describe(file="A CSV, workbook or TOML file, like /pack template's")
@tapped
async def load_pack(tap: Tap, file: discord.Attachment) -> None:
    _check_manager(tap)
    check_size(file.size, LARGEST)
    await _read(tap, Upload(tap.store.new_id(), "pack", await tap.download(file), file.filename))


@ANSWER.handler
async def answer(tap: Tap, upload_id: int, step: Step, number: int) -> None:
    _check_manager(tap)
    if upload := await uploads.answered(tap, upload_id, step, number):
        await _read(tap, upload, step)


async def _read(tap: Tap, upload: Upload, step: Step | None = None) -> None:
    """Load what is fully understood, or was agreed to. Ask about anything else."""
    try:
        with Job(tap.user_id, Caps(MOST_SECONDS)) as job:
            pack, inquiry = await job.run(inquire, upload.data, upload.answers)
    except Refusal as refusal:
        name = clip(upload.filename, 60)
        raise Refusal(
            "I didn't load {name}, and nothing has changed.\n{fault}", name=name, fault=refusal
        ) from None
    if pack is None or not uploads.is_agreed(step, inquiry) or not uploads.is_complete(inquiry):
        await uploads.ask(tap, ANSWER, upload, inquiry, ROLES, [*_preview(pack)] if pack else [])
        return
    if step:
        await uploads.keep(tap, None)
    await _use(tap, pack)


def _preview(pack: Pack) -> Iterator[str]:
    yield f"**{safe(pack.worded_name)}**"
    for scape, card in own_prompts(pack):
        prompt = pack.prompt(scape, card)
        tags = f" [{', '.join(prompt.tags)}]" if prompt.tags else ""
        yield f"`{label(card)}` {phrases.SCAPES[scape]}: {safe(clip(prompt.text, 80) + tags)}"


@commands.command(name="reset", description="Go back to the built-in prompts and Traits")
@tapped
async def reset_pack(tap: Tap) -> None:
    _check_manager(tap)
    if await _loaded(tap.bot, tap.place.guild_id) is None:
        raise Refusal("This server already uses the built-in pack.")
    await _use(tap, None)


@PUT_BACK.handler
async def put_back(tap: Tap, digest: str) -> None:
    _check_manager(tap)
    pack = await tap.store.shelf.get(REPLACED, tap.place.guild_id)
    if pack is None or pack.digest != digest:
        raise Refusal("The pack has changed again since. /pack show offers the last one.")
    await _use(tap, pack)


async def _use(tap: Tap, pack: Pack | None) -> None:
    """The pack that this replaces is kept and handed back, as the server may have no other copy."""
    guild_id = tap.place.guild_id
    old = await _loaded(tap.bot, guild_id)
    if pack:
        text = lines(
            tr(
                "**Loaded {name}.** New duels here use it. Those under way keep theirs.",
                name=safe(pack.worded_name),
            ),
            _contents(pack),
            _sample(pack),
            tr("`/pack reset` goes back to the built-in pack."),
        )
    else:
        text = tr("**New duels here use the built-in pack.** Those under way keep theirs.")
    files = []
    if old and old != pack:
        await tap.store.shelf.put(REPLACED, guild_id, old)
        if tap.interaction.app_permissions.attach_files:
            again = tr("Here is {name}, in case you want it again.", name=safe(old.worded_name))
            text, files = lines(text, again), [File("old-pack.csv", write_csv(old))]
    await tap.store.shelf.put(LOADED, guild_id, pack)
    await tap.show(Screen(text, await _way_back(tap), files=files))


async def _way_back(tap: Tap) -> list[Button]:
    old = await tap.store.shelf.get(REPLACED, tap.place.guild_id) if tap.admin else None
    return (
        [Button(tr("Put back {name}", name=old.worded_name), PUT_BACK(old.digest))] if old else []
    )


def _check_manager(tap: Tap) -> None:
    if not tap.place.guild_id:
        raise Refusal("A pack belongs to a server. Use this command there.")
    if not tap.admin:
        raise Refusal("Changing the pack takes the Manage Server permission. Ask an admin.")


def _contents(pack: Pack) -> str:
    own, topics = len(own_prompts(pack)), [safe(phrases.topic(tag)) for tag in pack.index.topics]
    traits = map(worded_trait, pack.traits)
    return lines(
        tr("**Prompts:** {own} of its own, {rest} built in.", own=own, rest=104 - own)
        if own
        else tr("**Prompts:** 104 built in."),
        tr("**Topics that players can rule out:** {topics}.", topics=topics)
        if topics
        else tr("It has no tags, so players can rule out no topic."),
        tr("**Traits**, if a duel turns them on:"),
        *(f"- **{safe(trait.name)}**: {safe(trait.text)}" for trait in traits),
    )


def _sample(pack: Pack) -> str | None:
    """One prompt as it was read, so that a garbled file is noticed before a duel."""
    own = own_prompts(pack)
    if not own:
        return None
    scape, card = next(((s, c) for s, c in own if not pack.prompt(s, c).text.isascii()), own[0])
    text = quote(pack.prompt(scape, card).text)
    where = {"card": label(card), "scape": phrases.SCAPES[scape]}
    return lines(tr("**For example**, {card} in the {scape}:", **where), text)


async def setup(bot: Bot) -> None:
    bot.tree.add_command(commands)
