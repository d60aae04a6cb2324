"""A lesson above the campaign's own messages, whose buttons are led back to the practice."""

from collections.abc import Iterator

from msgspec.structs import replace

from cogs.chaser.campaign.routes import ACCENT
from cogs.chaser.checks.check_screen import CHOOSE
from cogs.chaser.checks.offers import COMPLICATE
from cogs.chaser.checks.rerolls import TAGS
from cogs.chaser.checks.why import why_button
from cogs.chaser.common.table import PLAY, screen_of
from cogs.chaser.practice.lessons import AS_GM, AS_PLAYER
from cogs.chaser.practice.routes import BEGIN, NO_GAME, PRESS, RESUME, Press
from cogs.kit import Beside, Block, Button, Divider, Menu, Screen, Style
from cogs.kit.text import mention, safe, tr
from cogs.kit.ui.layout import flattened
from engine.chaser.characters.archetypes import ARCHETYPES
from engine.chaser.characters.votes import CastVote, Veto
from engine.chaser.checks.rolling import AcceptCheck
from engine.chaser.practice.scene import Lesson, Practice
from engine.chaser.practice.script import CROSSING, JUNIPER, MIRELA, OSRIC, offered


def seats_screen(saved: Practice | None) -> Screen:
    resumes = saved is not None and saved.lesson is not Lesson.END
    as_player = Button(tr("Be a player"), BEGIN(False), Style.PLAIN if resumes else Style.PRIMARY)
    blocks: list[Block] = [
        tr("One scene of Dreamchaser, in about five minutes. Only you see it."),
        Beside(tr("Go back to your scene."), Button(tr("Carry on"), RESUME(), Style.PRIMARY))
        if resumes
        else None,
        Beside(tr("You play a character, and I am the GM."), as_player),
        Beside(tr("You run the scene, and I play."), Button(tr("Be the GM"), BEGIN(True))),
        "-# " + tr("The rules are the real ones. At first I pick dice that bring each rule up."),
    ]
    return Screen("### 🎓 " + tr("Practice"), blocks=blocks, accent=ACCENT)


def lesson_screen(practice: Practice) -> Screen:
    shown = [screen_of(NO_GAME, view) for view in _views(practice)]
    heading, *rule = (AS_GM if practice.as_gm else AS_PLAYER)[practice.lesson]
    juniper, osric, mirela = (safe(str(one.name)) for one in ARCHETYPES[:3])
    values = {"juniper": juniper, "osric": osric, "mirela": mirela, "opening": CROSSING.opening}
    blocks: list[Block] = [f"### 🎓 {tr(heading.message, **values)}"]
    blocks += (tr(paragraph.message, **values) for paragraph in rule)
    for screen in shown:
        text = flattened(screen)[0]
        for player, name in ((JUNIPER, juniper), (OSRIC, osric), (MIRELA, mirela)):
            text = text.replace(mention(player), name)
        blocks += Divider(), text
    first = shown[0]
    controls = _controls(practice, first)
    return Screen("", controls, first.picture, blocks=blocks, accent=first.accent or ACCENT)


def _views(practice: Practice) -> list[object]:
    if subject := practice.vote or practice.offer or practice.open_check:
        return [subject]
    # After a check its own lines say what is left, so the tracker comes only where it is taught.
    with_tracker = practice.lesson in (Lesson.OPENING, Lesson.DAMAGE)
    return [view for view in (practice.check, with_tracker and practice.tracker) if view]


def _controls(practice: Practice, real: Screen) -> list[Button | Menu]:
    """Those of the real message that this lesson allows, and the few that it lacks."""
    found = {one.id: one for one in real.controls if isinstance(one, Button | Menu)}
    by_press = {press: found[id] for id, press in _real_ids(practice) if id in found} | {
        Press.ACT: Button(tr("Act"), ""),
        Press.STAND: Button(tr("Let it stand"), ""),
        Press.WRAP_UP: Button(tr("Skip to the end"), ""),
        Press.GO_ON: Button(tr("Go on"), ""),
    }
    controls: list[Button | Menu] = []
    for move in offered(practice):
        for press, control in by_press.items():
            if press.move is move:
                if isinstance(control, Button) and control.style in (Style.PRIMARY, Style.PLAIN):
                    control = replace(control, style=Style.PLAIN if controls else Style.PRIMARY)
                controls.append(replace(control, id=PRESS(practice.turn, press)))
    if practice.lesson is Lesson.END:
        label = tr("Be a player") if practice.as_gm else tr("Be the GM")
        controls.append(Button(label, BEGIN(not practice.as_gm), Style.PRIMARY))
    elif practice.check and (why := found.get(why_button(practice.check).id)):
        controls.append(why)
    return sorted(controls, key=lambda control: isinstance(control, Menu))


def _real_ids(practice: Practice) -> Iterator[tuple[str, Press]]:
    if practice.vote:
        vote = practice.vote.vote.id
        yield PLAY(NO_GAME, CastVote(vote, True)), Press.YES
        yield PLAY(NO_GAME, CastVote(vote, False)), Press.NO
        yield PLAY(NO_GAME, Veto(vote)), Press.VETO
    elif practice.check:
        at = practice.check.check.id, practice.check.check.step
        yield PLAY(NO_GAME, AcceptCheck(*at)), Press.ACCEPT
        yield TAGS(NO_GAME, *at, False, 0), Press.TAG
        yield TAGS(NO_GAME, *at, True, 0), Press.HINDER
        yield CHOOSE(NO_GAME, *at, False), Press.BOON
        yield COMPLICATE(NO_GAME, at[0]), Press.COMPLICATE
