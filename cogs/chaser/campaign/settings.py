"""`/chaser settings`: the pace and the house rules, each explained in a line."""

from typing import NamedTuple

from cogs.chaser.campaign.routes import ACCENT, SETTINGS
from cogs.chaser.common.links import desk_button
from cogs.chaser.common.table import Here, after, campaign, chaser, draws
from cogs.chaser.common.wording import duration
from cogs.kit import Beside, Block, Button, Menu, Option, Route, Screen, Style, Tap, tapped
from cogs.kit.prefs import PACE_NAMES
from cogs.kit.text import lines, tr
from engine.chaser.campaign.settings import Configure
from engine.chaser.model.events import SettingsChanged
from engine.chaser.model.pace import GRACE_SECONDS, vote_window
from engine.chaser.model.state import Door, Settings
from engine.chaser.model.vote import Bonus
from engine.game import Pace
from engine.language import Phrase

SET = Route[int, str, str]("chaser.set")  # game, setting, value; a menu's value is the one chosen


class Switch(NamedTuple):
    name: Phrase
    off: Phrase
    on: Phrase


_SWITCHES = {
    "equal_succeeds": Switch(
        Phrase("Equal succeeds"),
        Phrase("A die must be under its rating."),
        Phrase("A die equal to its rating succeeds too."),
    ),
    "one_shot": Switch(
        Phrase("One Shot"),
        Phrase("An opening critical only doubles the damage."),
        Phrase("An opening critical decides a whole Challenge."),
    ),
    "real_dice": Switch(
        Phrase("Real dice"),
        Phrase("I roll every die."),
        Phrase("Players may type in dice that they rolled."),
    ),
    "equal_strategies": Switch(
        Phrase("Equal Strategies"),
        Phrase("A new character's Strategies all differ in rating."),
        Phrase("A new character's Strategies may share a rating."),
    ),
    "later_double_picks": Switch(
        Phrase("Later double picks"),
        Phrase("The first Milestone gives two rewards, the rest one."),
        Phrase("The first Milestone gives one reward, the rest two."),
    ),
    "players_pause": Switch(
        Phrase("Only the table pauses"),
        Phrase("Anyone in the channel can use /pause."),
        Phrase("Only the GM and the players can use /pause."),
    ),
}
DOORS = {
    Door.USUAL: Phrase("Newcomers: welcome until play begins, then they ask"),
    Door.OPEN: Phrase("Newcomers: anyone can join"),
    Door.ASKING: Phrase("Newcomers: they ask the GM"),
    Door.CLOSED: Phrase("Newcomers: the table is closed"),
}
_BONUSES = {
    Bonus.NONE: Phrase("First vote earns: nothing"),
    Bonus.BELIEF: Phrase("First vote earns: 1 Belief"),
    Bonus.BOON: Phrase("First vote earns: one free Boon"),
}
_WINDOWS = (10, 20, 30, 60, 300, 3600, 86_400, 3 * 86_400)


@chaser.command(description="See the pace and the house rules. The GM can change them")
@tapped
async def settings(tap: Tap) -> None:
    await tap.show(_settings(await campaign(tap)))


@SETTINGS.handler
async def pressed(tap: Tap, game_id: int) -> None:
    await tap.show(_settings(await campaign(tap, game_id)))


@SET.handler
async def change(tap: Tap, game_id: int, setting: str, value: str) -> None:
    here = await after(tap, game_id, Configure(setting, value or "".join(tap.values)))
    await tap.show(_settings(here))


@draws(SettingsChanged)
def settings_changed(game_id: int, event: SettingsChanged) -> Screen:
    before = _explained(event.before)
    new = (line for line in _explained(event.after) if line not in before)
    return Screen(lines("⚙️ " + tr("The GM changed a setting."), *new))


def pace_meaning(now: Settings) -> str:
    return tr(
        "Tag Votes last {vote}, and the GM has {grace} to hinder a roll.",
        vote=duration(vote_window(now)),
        grace=duration(GRACE_SECONDS[now.pace]),
    )


def _settings(here: Here) -> Screen:
    now, title = here.table.settings, tr("### Settings")
    pace, *others = _explained(now)
    if not here.view.is_gm or here.table.finished:
        house = [line for line in others if line not in _explained(Settings())]
        rest = tr("-# All else goes by the rulebook. The GM can change these.")
        return Screen(lines(title, pace, *house, rest), accent=ACCENT)
    windows = {str(n): tr("Tag Votes: {time}", time=duration(n)) for n in _WINDOWS}
    menus = {
        "pace": (tr("Pace"), {key.value: tr("Pace: {pace}", pace=PACE_NAMES[key]) for key in Pace}),
        "vote_seconds": (tr("Tag Votes"), {"0": tr("Tag Votes: as the pace says")} | windows),
        "first_vote_bonus": (tr("First vote earns"), {k.value: str(_BONUSES[k]) for k in Bonus}),
        "door": (tr("Newcomers"), {key.value: str(DOORS[key]) for key in Door}),
    }
    blocks: list[Block] = [title, pace]
    for setting, (name, choices) in menus.items():
        current = str(getattr(now, setting))
        options = [Option(label, key, chosen=key == current) for key, label in choices.items()]
        blocks.append(Menu(name, SET(here.id, setting, ""), options))
    for setting, switch in _SWITCHES.items():
        on = getattr(now, setting)
        flip = SET(here.id, setting, "false" if on else "true")
        button = Button(_state(switch, on), flip, Style.GOOD if on else Style.PLAIN)
        blocks.append(Beside(str(switch.on if on else switch.off), button))
    return Screen(controls=[desk_button(here.id)], blocks=blocks, accent=ACCENT)


def _state(switch: Switch, on: bool) -> str:
    return (
        tr("{setting}: on", setting=switch.name)
        if on
        else tr("{setting}: off", setting=switch.name)
    )


def _explained(now: Settings) -> list[str]:
    said = [
        f"**{tr('Pace: {pace}', pace=PACE_NAMES[now.pace])}** · {pace_meaning(now)}",
        f"**{_BONUSES[now.first_vote_bonus]}**",
        f"**{DOORS[now.door]}**",
    ]
    for setting, switch in _SWITCHES.items():
        on = getattr(now, setting)
        said.append(f"**{_state(switch, on)}** · {switch.on if on else switch.off}")
    return said
