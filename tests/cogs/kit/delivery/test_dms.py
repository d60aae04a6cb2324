"""Discord refuses DMs to one person, or refuses to open any."""

import pytest

from engine.notices import HOUR, MINUTE
from ops.playground.simulator import stored
from ops.playground.skate import draw, play_out, start_duel, write
from ops.playground.stage import labels
from tests.support.play import close_dms

OPENING = "/users/@me/channels"


@pytest.fixture
def people(stage):
    return [stage.person(name) for name in ("Ann", "Bo", "Cy", "Di")]


def posts_to(stage, path):
    return sum((call.method, call.path) == ("POST", path) for call in stage.env.http_requests)


def tries_at(person):
    return posts_to(person.stage, f"/channels/{person.dm.id}/messages")


def is_pinged(person, after):
    later = [message for message in person.stage.messages() if message.id > after.id]
    return any(person.id in stored(message).ping_user_ids for message in later)


async def pass_minutes(stage, minutes):
    for _ in range(minutes // 2):
        await stage.wait(2 * MINUTE)


@pytest.mark.parametrize("refused", ["opening", "sending"])
async def test_dms_that_come_too_fast_pause_for_the_whole_bot_and_mentions_stand_in(
    stage, people, refused
):
    paths = [OPENING] if refused == "opening" else [f"/channels/{p.dm.id}/messages" for p in people]
    for path in paths:
        stage.env.inject_error("POST", path, status=400, code=40003, times=None)
    await start_duel(*people[:2])
    before = posts_to(stage, OPENING)
    board = await start_duel(*people[2:])
    await pass_minutes(stage, 4)
    assert posts_to(stage, OPENING) == before
    assert is_pinged(people[2], after=board)

    await pass_minutes(stage, 56)
    assert is_pinged(people[3], after=board)  # Whoever moved last gets only reminders.
    # Two DMs were under way at first. Then one is tried after each pause: 5, 10 and 20 minutes.
    assert sum(posts_to(stage, path) for path in paths) <= 2 + 3

    stage.env.stop_refusing()
    await pass_minutes(stage, 66)
    for person in people:
        turns = [dm for dm in stage.messages(person.dm) if "Take my turn" in labels(dm)]
        assert turns, "the turn that was postponed arrives in the end"


async def test_dms_that_are_open_already_go_on_during_a_pause(stage, people):
    ann, bo, cy, di = people
    await start_duel(ann, bo)
    stage.env.refuse_new_dms()
    await start_duel(cy, di)
    for person in (ann, bo):
        await draw(person)
        await write(person, f"By {person.name}.")
    assert "By Bo" in stage.messages(ann.dm)[-1].content


async def test_closed_dms_are_tried_once_for_a_person_whatever_the_game(stage, people):
    ann, bo, cy, _ = people
    close_dms(ann)
    await play_out(await start_duel(ann, bo), ann, bo)
    board = await start_duel(ann, cy)
    await pass_minutes(stage, 4)
    assert tries_at(ann) == 1 and is_pinged(ann, after=board)


@pytest.mark.parametrize("sign", ["an hour passes", "a command in the DM"])
async def test_dms_that_were_opened_again_are_used_again(stage, people, sign):
    ann, bo, *_ = people
    close_dms(ann)
    await start_duel(ann, bo)
    stage.env.stop_refusing()
    await (stage.wait(HOUR) if sign == "an hour passes" else ann.run("games", ann.dm))
    for person in (ann, bo):
        await draw(person)
        await write(person, f"By {person.name}.")
    assert "By Bo" in stage.messages(ann.dm)[-1].content
