"""Dreamchaser played by pressing buttons, for play tests, the demo and load tests."""

from simcord import ChannelHandle, ResponseMessage

from ops.playground.stage import Person, boxes, controls, labels, text_of


async def seat_table(
    gm: Person, *players: Person, where: ChannelHandle | None = None
) -> ResponseMessage:
    """Open a campaign in which each player has a Quick start character. Gives its board."""
    await gm.run("chaser start", where)
    board = next(message for message in gm.sees(where or gm.stage.channel) if not message.ephemeral)
    for person in (*players, gm):
        await person.press("Quick start", board)
    await gm.press("Begin play")
    return board


async def roll_check(player: Person, tracker: ResponseMessage) -> ResponseMessage | None:
    """Act against a Challenge with the choices that its form opens with. Gives the check's message.

    Gives None if the player was refused, as a defeated character is.
    """
    where = _channel_of(player, tracker)
    before = next(player.sees(where)).id
    await player.press("Act", tracker)
    if not player.form:
        return None
    await player.fill()
    new = (message for message in player.sees(where) if message.id > before)
    return next((message for message in new if "Why?" in labels(message)), None)


async def settle_check(gm: Person, player: Person, check: ResponseMessage) -> None:
    """The player uses a Tag if they can, and accepts. The GM lets the dice stand."""
    if _offers(check, "Use a Tag"):
        await player.press("Use a Tag", check)
        assert player.form is not None
        await player.fill(tag=boxes(player.form)[0]["options"][0]["value"])
    if _offers(check, "Accept"):
        await player.press("Accept", check)
    if _offers(check, "Let it stand"):
        await gm.press("Let it stand", check)


async def play_challenge(
    gm: Person,
    *players: Person,
    where: ChannelHandle | None = None,
    name: str = "The flooded bridge",
    tags: str = "Slippery, Roaring, Older than the town",
    rating: int = 4,
) -> ResponseMessage:
    """Play a Challenge until it is over, one way or the other. Gives its tracker."""
    await gm.run("challenge add", where, name=name, tags=tags, body=rating)

    def tracker() -> ResponseMessage:
        """It is posted anew once it has scrolled far away."""
        heads = (f"### ⚔️ {name}\n", f"🏆 **{name}: ", f"⚔️ **{name}: ")
        return next(message for message in gm.sees(where) if text_of(message).startswith(heads))

    standing = list(players)
    while standing and _offers(tracker(), "Act"):
        player = standing.pop(0)
        if check := await roll_check(player, tracker()):
            await settle_check(gm, player, check)
            standing.append(player)
    if controls(tracker()):
        await gm.run("challenge end", where, name=name)
    return tracker()


def _offers(message: ResponseMessage, label: str) -> bool:
    return any(button.startswith(label) for button in labels(message))


def _channel_of(person: Person, message: ResponseMessage) -> ChannelHandle:
    return next(channel for channel in person.stage.channels if channel.id == message.channel_id)
