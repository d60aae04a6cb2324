"""Starting a duel: the invitation and the rematch."""

from cogs.kit import Tap, consent
from cogs.kit.delivery.members import Access
from cogs.kit.text import mention, tr
from cogs.skate.common import routes
from cogs.skate.common.duels import duels_of, show_present
from cogs.skate.memory import said_to
from cogs.skate.packs import library
from engine.refusal import Refusal
from engine.skate.model.moves import Decline
from engine.skate.model.pack import Scape, rematch_pack
from engine.skate.model.terms import Options
from engine.skate.model.update import seated
from engine.skate.rules import SKATE
from engine.skate.table.invitations import invite, rematch_terms
from engine.store import AlreadyStarted, Place
from engine.words import NOBODY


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
    game_id = game_id or tap.store.new_id()
    if invited > NOBODY and invited != tap.user_id:
        await _check_may_invite(tap, invited, at or tap.place, game_id)
        tap.bot.pings.count(tap.user_id, [invited], game_id)
    guild_id = (at or tap.place).guild_id
    pack = (await library.current(tap.bot, guild_id, second_set=second_set)).index
    said = await said_to(tap.store, tap.user_id) if options.practice else ()
    await tap.start(SKATE, lambda ctx: invite(ctx, invited, home, options, pack, said), at, game_id)
    return game_id


async def _check_may_invite(tap: Tap, invited: int, at: Place, game_id: int) -> None:
    """A pair has one open invitation at a time, whichever of them made it."""
    is_out = await tap.bot.members.access(invited, at) < Access.POST
    if is_out or await consent.either_blocks(tap.store, tap.user_id, invited):
        # One wording serves both, so that nobody can tell that they have been blocked.
        raise Refusal("I can't invite them to a duel here.")
    pair = {tap.user_id, invited}
    for user in pair:
        for one in await duels_of(tap.store, user):
            if one.id != game_id:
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
    # Rematches alternate the two sets of prompts.
    second_set = game.state.pack.name != rematch_pack().name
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
