"""A first session for a GM who has never run one, a page at a time, and then the tips."""

from typing import NamedTuple

from cogs.chaser.campaign.routes import ACCENT, OWN_CHARACTER, SETTINGS
from cogs.chaser.common.links import GUIDE, MILESTONE, PREPARED, SESSION, desk_button, running
from cogs.kit import Button, Control, Route, Screen, Tap
from cogs.kit.text import lines
from cogs.kit.ui.pager import paged
from engine.chaser.campaign.craft import CRAFT, FIRST_VOTE, MONTAGE, TURNS
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.session import Phase
from engine.chaser.model.state import Campaign
from engine.language import Phrase


class Advice(NamedTuple):
    title: Phrase
    text: Phrase
    button: tuple[Phrase, Route[int]] | None = None


PAGES = (
    Advice(
        Phrase("Find the Dream"),
        Phrase(
            "You describe the world and play everyone in it. The players decide what their "
            "characters do, and only they roll. Prepare nothing: they are about to tell you what "
            "the story is.\n"
            "- Ask how long everyone wants to play, and set the length at your desk.\n"
            "- Have each player pitch. One line is best, since details are more fun to discover.\n"
            "- Press **Next step** for the vote. You vote only in a tie."
        ),
    ),
    Advice(
        Phrase("Roles"),
        Phrase(
            "Each player says who they are in this story.\n"
            "- Read the Roles side by side. Would these people travel together?\n"
            "- If one would work against the rest, or be off alone all evening, say so now and "
            "ask for a reason to stay with the group."
        ),
    ),
    Advice(
        Phrase("The Dream Map"),
        Phrase(
            "Each player writes Milestones: scenes that they hope to play. Together they are the "
            "outline of your campaign.\n"
            "- Ask “how will we know that it's done?” of any that is vague.\n"
            "- When they put them in order, go round the table, so that the keenest player "
            "doesn't lay the whole road."
        ),
    ),
    Advice(
        Phrase("Characters"),
        Phrase(
            "Players make these in private, and you can read them on your **GM sheet**.\n"
            "- A Tag that would help with anything, like “Gifted”, needs narrowing: “Gifted "
            "liar”.\n"
            "- If two Tags or two Strategies do the same job, suggest swapping one.\n"
            "- Note a Relationship or two that you would enjoy playing."
        ),
    ),
    Advice(
        Phrase("The Vision Roll"),
        Phrase(
            "This opens play: call it from your desk. Each player says what stands before the "
            "first Milestone, and how they would meet it.\n"
            "- Listen for obstacles that you like. They are tonight's Challenges.\n"
            "- Whoever rolls no success gets their Vision Tag from you. Pick one that cuts both "
            "ways."
        ),
    ),
    Advice(
        Phrase("Scenes and checks"),
        Phrase(
            "Open a scene with something seen, heard and smelled. Then ask “what do you do?”\n"
            "- If an action could go wrong in an interesting way, the player uses `/check`. Skip "
            "the routine.\n"
            "- Reason fits a Strategy used as practised, and Imagine a sudden or unusual use.\n"
            "- Two successes: as they pictured it. One: with a catch. None: badly.\n"
            "- A new scene refills Health. Flashbacks and jumps in time are welcome."
        ),
    ),
    Advice(
        Phrase("A Challenge"),
        Phrase(
            "When something deserves more than one roll, reveal a Challenge.\n"
            "- Players press **Act**. Successes wear it down, and failed dice wear them down. "
            "0 in Mind, Body or Spirit is defeat.\n"
            "- **Hinder** most checks in a Challenge, with a Tag that gets in the way. Outside "
            "one, do it seldom.\n"
            "- Let the player tell the final blow."
        ),
        (Phrase("Challenges"), PREPARED),
    ),
    Advice(
        Phrase("A Milestone"),
        Phrase(
            "When the story reaches a Milestone, mark it. Its owner and the helpers claim "
            "rewards, and a new Vision Roll looks to the next.\n"
            "- Remind the players of `/tagvote`, for when a character has shown something new.\n"
            "- If you slip, `/undo` takes back the last move."
        ),
        (Phrase("Milestones"), MILESTONE),
    ),
    Advice(
        Phrase("The end of the evening"),
        Phrase(
            "Leave ten minutes for this.\n"
            "- If the first Milestone is still open, stop on a hook: a door opening, a name "
            "revealed.\n"
            "- End the session. I take the table through Belief and Gratitude, and keep the "
            "recap.\n"
            "- Before next time, jot down the five things under **Prepare a session**."
        ),
        (Phrase("Session"), SESSION),
    ),
)
_CRAFT_BUTTONS = {
    MONTAGE.message: (Phrase("Challenges"), PREPARED),
    FIRST_VOTE.message: (Phrase("Settings"), SETTINGS),
    TURNS.message: (Phrase("My character"), OWN_CHARACTER),
}
_SETTING_UP = {
    SetupStage.PITCH: 0,
    SetupStage.VOTE: 0,
    SetupStage.ROLES: 1,
    SetupStage.MILESTONES: 2,
    SetupStage.ORDER: 2,
    SetupStage.CHARACTERS: 3,
}


@GUIDE.handler
async def guide(tap: Tap, game_id: int, number: int) -> None:
    here = await running(tap, game_id)
    pages = [(lines(f"### {one.title}", str(one.text)), one.button) for one in PAGES]
    pages += [(str(tip), _CRAFT_BUTTONS.get(tip.message)) for tip in CRAFT]
    pager = paged(len(pages), _fitting(here.table) if number < 0 else number, GUIDE, game_id)
    text, button = pages[pager.page]
    controls: list[Control] = [pager.buttons(leads=True)]
    if here.view.is_gm:
        if button:
            label, route = button
            controls.append(Button(str(label), route(game_id)))
        controls.append(desk_button(game_id))
    await tap.show(Screen(text, controls, accent=ACCENT))


def page_of(tip: Phrase) -> int:
    return len(PAGES) + CRAFT.index(tip)


def _fitting(table: Campaign) -> int:
    """The page for where the campaign stands."""
    if table.session.phase is not Phase.PLAYING:
        return 8
    if table.map.stage in _SETTING_UP:
        return _SETTING_UP[table.map.stage]
    if table.challenges:
        return 6
    if table.session.milestones and not table.vision:
        return 7
    return 5 if table.vision or table.session.checks else 4
