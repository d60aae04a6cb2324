"""What the simulated Discord has been taught, tried with plain discord.py."""

import re
from pathlib import Path

import discord
import pytest
from discord import app_commands, ui

from engine.words import Words
from ops.playground.simulator import stored


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


@pytest.fixture
def run(stage, ann):
    """Have Ann use a command that does this. Gives its result, and the codes of its errors."""

    async def run(*steps):
        codes = []

        @app_commands.command()
        async def probe(interaction: discord.Interaction):
            for step in steps:
                try:
                    await step(interaction)
                except discord.HTTPException as error:
                    codes.append(error.code)

        stage.bot.tree.add_command(probe, override=True)
        await stage.bot.tree.sync()
        return await ann.run("probe"), codes

    return run


@pytest.fixture
def presses(stage, monkeypatch):
    """Presses get the answer that the test puts here, and the kit never hears of them."""
    answers = []

    def dispatch(event, *args):
        if event == "interaction" and args[0].message is not None:
            stage.bot.loop.create_task(answers[-1](args[0]))

    monkeypatch.setattr(stage.bot._connection, "dispatch", dispatch)
    return answers


def reply(*args, **options):
    return lambda interaction: interaction.response.send_message(*args, **options)


def view_of(*items, kind=ui.View):
    view = kind(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()  # so that discord.py doesn't listen for it
    return view


async def test_a_token_is_no_use_after_a_refused_first_reply(stage, run):
    stage.env.inject_error("POST", "/interactions/*", status=400, code=50035)
    _, codes = await run(reply("First"), lambda one: one.followup.send("Late"), reply("Plain"))
    assert codes == [50035, 10015]


async def test_a_message_becomes_a_layout_only_with_its_embeds_cleared(run):
    def edit(**more):
        view = view_of(ui.TextDisplay("New"), kind=ui.LayoutView)
        return lambda one: one.edit_original_response(content=None, view=view, **more)

    result, codes = await run(reply("Old"), edit(), edit(embeds=[]))
    assert codes == [50035] and result.response.content == "New"


async def test_an_edit_resets_a_menu_of_options_and_not_one_of_people(run, ann, presses):
    options = ui.Select(placeholder="What", options=[discord.SelectOption(label="Rope")])
    await run(reply("Pick", view=view_of(options, ui.UserSelect(placeholder="Who"))))
    presses.append(lambda one: one.response.edit_message(content="Pick again"))
    for _ in range(2):
        await ann.choose("What", "Rope")
    await ann.choose("Who", ann)
    with pytest.raises(LookupError, match="stuck"):
        await ann.choose("Who", ann)


async def test_a_form_leaves_no_way_back_to_the_pressed_menu(run, ann, presses):
    async def open_form(interaction):
        form = ui.Modal(title="Name it", timeout=None)
        form.add_item(ui.Label(text="Name", component=ui.TextInput())).stop()
        await interaction.response.send_modal(form)
        with pytest.raises(discord.NotFound):
            await interaction.edit_original_response(content="Reset")

    options = ui.Select(placeholder="What", options=[discord.SelectOption(label="Rope")])
    await run(reply("Pick", view=view_of(options)))
    presses.append(open_form)
    await ann.choose("What", "Rope")
    with pytest.raises(LookupError, match="stuck"):
        await ann.choose("What", "Rope")


async def test_an_interaction_can_come_without_its_channel(stage, run, monkeypatch):
    parsers, heard = stage.bot._connection.parsers, []
    parse = parsers["INTERACTION_CREATE"]

    def listen(payload):
        heard.append(payload.keys() & {"channel", "channel_id"})
        parse(payload)

    monkeypatch.setitem(parsers, "INTERACTION_CREATE", listen)
    await run(reply("Hi"))
    stage.env.omits_channel = True
    await run(reply("Hi"))
    assert heard == [{"channel", "channel_id"}, {"channel_id"}]


async def test_what_is_sent_arrives_as_plain_json(run):
    button = ui.Button(label=Words("Brave", 7), custom_id="a")
    result, _ = await run(reply("Hi", view=view_of(button)))
    assert type(stored(result.response).components[0]["components"][0]["label"]) is str


async def test_new_dms_can_be_refused_as_too_fast(stage, run):
    def open_dm(interaction):
        return interaction.client.http.start_private_message(interaction.user.id)

    stage.env.refuse_new_dms()
    assert (await run(reply("Hi"), open_dm, open_dm))[1] == [40003, 40003]
    stage.env.stop_refusing()
    assert (await run(reply("Hi"), open_dm))[1] == []


async def test_a_dms_history_shows_its_edits_and_deletions(stage, ann):
    first, second, third = [await ann.say(text, ann.dm) for text in ("One", "Two", "Three")]
    await ann.edit(second, "Too")
    await ann.delete(third)
    history = stage.bot.get_partial_messageable(ann.dm.id).history(after=first)
    written = [(m.content, bool(m.edited_at)) async for m in history if m.author.id == ann.id]
    assert written == [("Too", True)]


async def test_a_member_can_be_timed_out_shut_out_and_banned(stage, ann):
    guild = stage.bot.get_guild(stage.guild.id)
    stage.env.time_out(ann.member, 60)
    member = await guild.fetch_member(ann.id)
    assert (member.timed_out_until - stage.env.now()).total_seconds() == 60
    channel = guild.get_channel(stage.channel.id)
    assert channel.permissions_for(member).view_channel

    stage.env.shut_out(ann.id, stage.channel)
    await stage.env.settle()
    assert not channel.permissions_for(member).view_channel
    stage.env.ban(ann.member)
    with pytest.raises(discord.NotFound, match="10007"):
        await guild.fetch_member(ann.id)


def test_no_other_file_touches_simcords_insides():
    insides = re.compile(r"(from|import) simcord\.|env\.backend|\._(message|interaction)\b(?!\()")
    root = Path(__file__).parents[3]
    files = [file for folder in ("ops", "tests") for file in (root / folder).rglob("*.py")]
    assert [f.name for f in files if insides.search(f.read_text("utf-8"))] == ["simulator.py"]
