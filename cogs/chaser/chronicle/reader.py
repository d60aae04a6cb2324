"""`/chaser chronicle`: the story in Discord, a page at a time, by session and scene."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cogs import prose
from cogs.chaser.chronicle.beats import Beat, speaker
from cogs.chaser.chronicle.finding import Finder, Stretch
from cogs.chaser.chronicle.passages import PASSAGE, may_edit, may_take_out
from cogs.chaser.chronicle.story import Scene, latest_campaign
from cogs.chaser.common.links import DESCRIBE, EXPORT, KNOWN, READ, RECAP
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import chaser
from cogs.kit import Button, Control, Divider, Menu, Option, Route, Screen, Tap, tapped
from cogs.kit.text import clip, lines, pages, safe, tr, width
from cogs.kit.ui.pager import LAST, Pager, paged
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.model.events import PassageAdded

SESSIONS = Route[int]("chaser.read.session")  # chosen in a menu
SCENES = Route[int, int]("chaser.read.scene")  # the same, within a session
READ_PART = Route[int, int, int, int, int]("chaser.read.part")  # session, section, page and part

BEATS_A_PAGE = 5
PART = 900  # characters on one screen
ACCENT = 0xD9B56C


class _Piece(NamedTuple):
    markdown: str
    passages: tuple[PassageAdded, ...] = ()  # Some of the text of each of these is in it.


class _Section(NamedTuple):
    """A session's sections are its recap, what came before its first scene, and its scenes."""

    number: int
    of: int
    scene: Scene | None  # None for the recap
    stretch: Stretch
    nearby: list[Option]  # for the menu


@chaser.command(description="Read the story so far, by session and scene")
@tapped
async def chronicle(tap: Tap) -> None:
    await read(tap, await latest_campaign(tap), LAST, LAST, 0)


@SESSIONS.handler
async def session_chosen(tap: Tap, game_id: int) -> None:
    await read(tap, game_id, chosen(tap.values), 0, 0)


@SCENES.handler
async def scene_chosen(tap: Tap, game_id: int, session: int) -> None:
    await read(tap, game_id, session, chosen(tap.values), 0)


@READ.handler
async def read(tap: Tap, game_id: int, session: int, section: int, page: int) -> None:
    await read_part(tap, game_id, session, section, page, LAST if page == LAST else 0)


@READ_PART.handler
async def read_part(
    tap: Tap, game_id: int, session: int, section: int, page: int, part: int
) -> None:
    await tap.show(await _screen(await Finder.of(tap, game_id), session, section, page, part))


async def read_scene(tap: Tap, game_id: int, number: int) -> None:
    finder, session, section = await Finder.of(tap, game_id), LAST, LAST
    if found := await finder.scene(number):
        session = await finder.session_at(found[0])
        stretch = await finder.session(session)
        section = await _first_scene(finder, stretch)
        section += await finder.count_scenes(stretch._replace(before=found[0]))
    await tap.show(await _screen(finder, session, section, 0, 0))


async def _screen(finder: Finder, session: int, number: int, page: int, part: int) -> Screen:
    """A session, section, page or part that isn't there gives the last."""
    here, sessions = finder.here, finder.sessions
    session = session if session in sessions else sessions[-1]
    section = await _section(finder, await finder.session(session), number)
    pager, text = await _page(finder, session, section, page, part)
    listed = sorted({1, sessions[-1], *_around(session - 1, sessions, MOST_OPTIONS - 2)})
    dates = await finder.dates(listed)

    controls: list[Control] = [
        _running_on(pager, here.id, session, sessions, section).buttons(leads=True),
        Menu(tr("Go to a scene"), SCENES(here.id, session), section.nearby),
    ]
    if len(sessions) > 1:
        options = [Option(tr("Session {number}", number=n), str(n), dates[n]) for n in listed]
        controls.append(Menu(tr("Go to a session"), SESSIONS(here.id), options))
    if theirs := [one for one in text.passages if may_take_out(here, one)]:
        options = [Option(speaker(one), one.message, prose.unmarked(one.text)) for one in theirs]
        edits = any(may_edit(here, one) for one in theirs)
        label = tr("Edit or take out a passage") if edits else tr("Take a passage out")
        controls.append(Menu(label, PASSAGE(here.id), options))
    if here.view.is_gm and not here.table.finished:
        if section.scene is None:
            controls.append(Button(tr("Write the recap"), RECAP(here.id, session)))
        elif section.scene.number:
            controls.append(Button(tr("Describe"), DESCRIBE(here.id, section.scene.number)))
    controls.append(Button(tr("People and places"), KNOWN(here.id, 0)))
    controls.append(Button(tr("Download"), EXPORT(here.id, False)))

    place = pager.titled(f"{tr('Session {number}', number=session)} · {dates[session]}")
    top = [f"-# {place}", f"### {safe(_heading(section.scene))}"]
    return Screen(blocks=[*top, text.markdown, Divider(), *controls], accent=ACCENT)


def _heading(scene: Scene | None) -> str:
    return scene.heading if scene else tr("Recap")


async def _first_scene(finder: Finder, session: Stretch) -> int:
    """Which section the first scene is. What came before it has a section only if it is needed."""
    first = await finder.scenes(session, range(1))
    return 2 if not first or await finder.count_beats(session._replace(before=first[0][0])) else 1


async def _section(finder: Finder, session: Stretch, number: int) -> _Section:
    first = await _first_scene(finder, session)
    count = first + await finder.count_scenes(session)
    number = number if number in range(count) else count - 1
    nearby = _around(number, range(count), MOST_OPTIONS)
    # Each section by its number, with the place where it begins.
    known: dict[int, tuple[int, Scene | None]] = {0: (session.after, None)}
    known[1] = session.after, Scene()
    span = range(max(nearby[0] - first, 0), nearby[-1] + 1 - first)
    known.update(enumerate(await finder.scenes(session, span), first + span.start))

    start, scene = known[number]
    end = known[number + 1][0] if number + 1 < count else session.before
    options = [Option(_heading(known[n][1]), str(n)) for n in nearby]
    return _Section(number, count, scene, Stretch(start, end), options)


def _around(place: int, numbers: range, most: int) -> range:
    """As many neighbours as a menu holds. Going to one of them brings further ones within reach."""
    start = max(0, min(place - most // 2, len(numbers) - most))
    return numbers[start : start + most]


async def _page(
    finder: Finder, session: int, section: _Section, page: int, part: int
) -> tuple[Pager, _Piece]:
    place = finder.here.id, session, section.number
    count = await finder.count_beats(section.stretch) if section.scene else 0
    pager = paged(count, page, READ, *place, size=BEATS_A_PAGE)
    if section.scene is None:
        paragraphs = list(_written(await finder.recap(session, section.stretch)))
        hint = tr("The GM hasn't written a recap of this session.")
    else:
        paragraphs = [] if pager.page else list(_written(section.scene.description))
        for beat in await finder.beats(section.stretch, pager.span):
            paragraphs += _paragraphs(beat)
        hint = tr(
            "Nothing here yet. Write with /chaser say. To keep someone's message, hold or "
            "right-click it, and choose **Apps**, then **Add to chronicle**."
        )
    parts = _parts(paragraphs) or [_Piece(hint)]
    pager = pager.in_parts(len(parts), part, READ_PART, *place)
    return pager, parts[pager.part]


def _parts(paragraphs: Iterable[_Piece]) -> list[_Piece]:
    parts: list[_Piece] = []
    for paragraph in paragraphs:
        for piece in filter(str.strip, pages(paragraph.markdown, PART)):
            if parts and width(parts[-1].markdown) + width(piece) <= PART:
                markdown, passages = parts.pop()
                both = {one.message: one for one in passages + paragraph.passages}
                parts.append(_Piece(f"{markdown}\n\n{piece}", tuple(both.values())))
            else:
                parts.append(_Piece(piece, paragraph.passages))
    return parts


def _running_on(
    pager: Pager, game_id: int, session: int, sessions: Sequence[int], section: _Section
) -> Pager:
    """At either end of a section, *Previous* and *Next* lead into its neighbour."""
    previous = onward = None
    if section.number:
        previous = READ(game_id, session, section.number - 1, LAST)
    elif session - 1 in sessions:
        previous = READ(game_id, session - 1, LAST, LAST)
    if section.number + 1 < section.of:
        onward = READ(game_id, session, section.number + 1, 0)
    elif session + 1 in sessions:
        onward = READ(game_id, session + 1, 0, 0)
    return replace(pager, previous=pager.previous or previous, next=pager.next or onward)


def _written(text: str, heading: str = "", passage: PassageAdded | None = None) -> Iterator[_Piece]:
    """In pieces that `_parts` need not cut again, as that could cut a spoiler open."""
    first, *rest = prose.pages_of(text, PART - min(width(heading), PART // 2) - 1) or [""]
    fits = width(heading) <= PART // 2
    pieces = ["\n".join(filter(None, (heading, first)))] if fits else [heading, first]
    return (_Piece(piece, (passage,) if passage else ()) for piece in (*pieces, *rest))


def _paragraphs(beat: Beat) -> Iterator[_Piece]:
    yield from _written(beat.written, _set(beat), beat.passage)
    for told in beat.outcomes:
        yield from _written(told.text, f"**{safe(speaker(told))}**", told)


def _set(beat: Beat) -> str:
    text, label = safe(beat.text), safe(beat.label)
    details = [f"-# {safe(clip(line, 200))}" for line in beat.lines]
    match beat.kind:
        case "check":
            return lines(f"🎲 {text}", *details, f"-# {label}")
        case "note":
            return f"-# {text}"
        case "victory":
            return f"**{text}**"
        case "epilogue":
            return tr("**Epilogue: {name}**", name=label)
        case "list":
            return lines(f"**{label}**", *(f"- {safe(line)}" for line in beat.lines))
        case _:
            mark = {"challenge": "⚔️ ", "turning": "🌟 "}.get(beat.kind, "")
            return lines(f"{mark}**{label}**", text or None, *details)
