"""Anyone can send any id. These are borrowed from others' screens, or made up to fit each route."""

import asyncio
import json

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from msgspec import inspect
from sqlalchemy import select

from benchmarks.wire import Person, until
from benchmarks.wire.players import Campaign, Duel
from benchmarks.wire.world import Response
from cogs.kit.ui.routes import LONGEST_ID, ROUTES
from engine.chaser.rules import RULES as CHASER
from engine.skate.rules import SKATE
from engine.store.database.tables import log

pytestmark = pytest.mark.wire

ODD_NUMBERS = [-1, 0, 1, 2, 25, 10**6, 2**63, -(2**70)]
ODD_TEXTS = ["", "board", "turn/1/0", "\0", "@everyone", "٣", "9" * 30, "-1"]
# With these a duel's own player ends it, which rightly shows them everything.
ENDINGS = ("Concede", "WalkAway")


def values(kind, numbers):
    """JSON that passes for this type, so that it gets past the parser."""
    match kind:
        case inspect.UnionType(types=types):
            return st.one_of(values(one, numbers) for one in types)
        case inspect.StructType(array_like=True, tag=tag, fields=fields):
            parts = [st.just(tag)] * bool(tag) + [values(field.type, numbers) for field in fields]
            return st.tuples(*parts)
        case inspect.StructType(fields=fields):
            return st.fixed_dictionaries({f.encode_name: values(f.type, numbers) for f in fields})
        case inspect.TupleType(item_types=types):
            return st.tuples(*(values(one, numbers) for one in types))
        case inspect.CollectionType(item_type=item):
            return st.lists(values(item, numbers), max_size=3)
        case inspect.EnumType(cls=cls):
            return st.sampled_from([member.value for member in cls])
        case inspect.LiteralType(values=allowed):
            return st.sampled_from(allowed)
        case inspect.BoolType():
            return st.booleans()
        case inspect.IntType():
            return st.sampled_from(numbers) | st.sampled_from(ODD_NUMBERS)
        case inspect.NoneType():
            return st.none()
    return st.sampled_from(ODD_TEXTS)


def forge(games, numbers, count):
    """Ids for every route, most of them aimed at a real game."""
    forged = set()
    for name, route in sorted(ROUTES.items()):
        if route._handler.__module__.startswith("tests."):
            continue
        kinds = [inspect.type_info(reader.type) for reader in route._readers]
        parts = [values(kind, numbers) for kind in kinds]
        if (game := games.get(name.partition(".")[0])) and kinds[:1] == [inspect.IntType()]:
            parts[0] = st.just(game)
        many = count * (25 if name.endswith(".play") else 1)

        @settings(max_examples=many, phases=[Phase.generate], suppress_health_check=HealthCheck)
        @given(st.just(name), st.tuples(*parts))
        def collect(name, args):
            forged.add(f"{name}:{json.dumps(args, separators=(',', ':'))[1:-1]}")

        collect()
    return sorted(custom_id for custom_id in forged if len(custom_id) <= LONGEST_ID)


class Scene:
    """A duel and a campaign in mid-play, each with a secret."""

    async def set(self, bot, guild):
        self.bot, self.duel, self.campaign = bot, Duel(guild), Campaign(guild)
        ann, bo = self.duel.people
        board = (await ann.run(self.duel.channel, "skate start", opponent=bo)).original
        for who in (ann, bo):
            await who.fill(await who.press(board, "Accept"), name=f"{who.name}ish")
        await until(lambda: ann.dm.public and not bot._work)
        for label in ("Take my turn", "Wake Up", "Write"):
            await ann.press(ann.dm.public[0], label)
        prompt = ann.dm.public[0].content.partition("\n> ")[2].partition("\n")[0]

        gm, *players = self.campaign.people
        table = self.campaign.channel
        board = (await gm.run(table, "chaser start")).original
        for player in players:
            await player.press(board, "Quick start")
        await gm.run(table, "challenge prepare", name="Kraken", mind=3)
        await gm.run(table, "challenge prepare")
        await gm.run(table, "challenge add", name="Storm", mind=8)
        await players[0].run(table, "check", strategy="Untrained", challenge="Storm")
        for command in ("chaser gm", "chaser table", "chaser settings", "chaser scene", "games"):
            await gm.run(table, command)
        await players[0].run(table, "sheet")
        await until(lambda: not bot._work)

        self.games = {g.kind: g.id for who in (ann, gm) for g in await bot.store.games_of(who.id)}
        state = (await bot.store.load(CHASER, self.games["chaser"])).state
        assert len(prompt) > 20 and "Kraken" in str(state.desk)
        self.secrets = [prompt, "Kraken"]
        numbers = [*state.characters, *state.challenges, *state.checks, ann.id, gm.id, guild.id]
        world = guild.world
        shown = [m for channel in world.channels.values() for m in channel.messages.values()]
        borrowed = {control["custom_id"] for message in shown for control in message.controls}
        borrowed |= {i.answer["custom_id"] for i in world.interactions.values() if i.response == 9}
        self.ids = sorted(borrowed) + forge(self.games, numbers, 2)
        return self

    async def tries(self, who, channel, ids):
        """All that they are shown, for pressing each id and filling in each form that opens."""
        on = (await who.run(channel, "roll", dice="d6")).original
        seen = []
        for first in range(0, len(ids), 10):
            for sent in await asyncio.gather(*(who.send_id(on, id) for id in ids[first:][:10])):
                assert sent.response, f"{sent.data} went unanswered"
                seen.append(f"{sent.answer} {sent.text}")
                if sent.response is Response.FORM:
                    seen.append((await who.fill(sent)).text)
        await until(lambda: not self.bot._work)
        return "\n".join(seen + [message.content for message in who.sees(channel) + who.dm.public])

    async def moves_by(self, who):
        mine = select(log.c.move).where(
            log.c.actor == who.id, log.c.game_id.in_(self.games.values())
        )
        return await self.bot.store.database.read(mine)


@pytest.fixture
async def scene(bot, guild):
    return await Scene().set(bot, guild)


async def test_a_forged_or_borrowed_id_gives_no_move_secret_or_server(discord, scene, faults):
    stranger = Person(discord, "Eve", admin=True)  # of another server
    seen = await scene.tries(stranger, discord.add_guild().add_channel(), scene.ids)
    assert not [word for word in (*scene.secrets, "Annish", "Storm") if word in seen]
    assert not await scene.moves_by(stranger)

    onlooker = Person(discord, "Oz")
    duels = [custom_id for custom_id in scene.ids if custom_id.startswith("skate.")]
    seen = await scene.tries(onlooker, scene.duel.channel, duels)
    assert scene.secrets[0] not in seen and not await scene.moves_by(onlooker)

    ann, bo = scene.duel.people
    before = (await scene.bot.store.load(SKATE, scene.games["skate"])).state.alters[0]
    seen = await scene.tries(bo, bo.dm, [id for id in duels if not any(e in id for e in ENDINGS)])
    after = (await scene.bot.store.load(SKATE, scene.games["skate"])).state.alters[0]
    assert scene.secrets[0] not in seen and after == before and after.player == ann.id

    gm, _, player, _ = scene.campaign.people
    campaigns = [custom_id for custom_id in scene.ids if custom_id.startswith("chaser.")]
    before = (await scene.bot.store.load(CHASER, scene.games["chaser"])).state
    seen = await scene.tries(player, scene.campaign.channel, campaigns)
    after = (await scene.bot.store.load(CHASER, scene.games["chaser"])).state
    assert "Kraken" not in seen
    assert (after.gm, after.settings, after.finished) == (gm.id, before.settings, False)
    assert after.challenges.keys() == before.challenges.keys()
    for other in (one for one in before.characters.values() if one.player != player.id):
        assert after.characters[other.id].but(tags=()) == other.but(tags=())

    # The GM may do nearly all, so these reach the deepest code, and must only not fault.
    await scene.tries(gm, scene.campaign.channel, [id for id in campaigns if "EndCamp" not in id])
    assert not faults, "\n".join(faults[:3])
