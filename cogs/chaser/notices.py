"""How each wait and each piece of news reads, with the button that does what is wanted."""

from cogs.chaser.campaign.belief import DEEDS
from cogs.chaser.campaign.routes import EPILOGUE, PITCH, ROLE
from cogs.chaser.campaign.safety import resume_button
from cogs.chaser.campaign.sessions import THANK, who_ended
from cogs.chaser.campaign.vision import TAG
from cogs.chaser.checks.offers import COMPLICATE
from cogs.chaser.checks.rerolls import TAGS
from cogs.chaser.checks.rolling import PICK
from cogs.chaser.common.links import CREATE, EXPORT, MILESTONES, REWARDS
from cogs.chaser.common.table import COPY, PLAY, screen_of
from cogs.chaser.common.wording import outcome
from cogs.kit import Button
from cogs.kit.delivery.games import Notice
from cogs.kit.text import lines, mention, safe, tr, tr_n
from engine.chaser.campaign.dream_map import BOARD
from engine.chaser.characters.admission import request_key
from engine.chaser.characters.votes import CastVote
from engine.chaser.checks.check_view import check_key
from engine.chaser.checks.intent import Intent, answering
from engine.chaser.checks.rolling import LetStand
from engine.chaser.checks.settling import DismissOffer
from engine.chaser.model import events
from engine.chaser.model.session_flow import session_key
from engine.chaser.model.update import Announcement
from engine.chaser.model.vote import Verdict
from engine.chaser.model.wanted import Awaited, Wanted
from engine.language import Phrase

# What the person is told, and what others read in a list.
_WORDS = {
    Awaited.PITCH: (
        Phrase("The table is waiting for you to pitch a Dream."),
        Phrase("a Dream to pitch"),
    ),
    Awaited.DREAM_VOTE: (
        Phrase("Vote for the Dream that you want to chase."),
        Phrase("a vote for the Dream"),
    ),
    Awaited.ROLE: (Phrase("Name your Role: who are you in this story?"), Phrase("a Role to name")),
    Awaited.MILESTONES: (
        Phrase("Write your Milestones: what do you want to do on the way?"),
        Phrase("Milestones to write"),
    ),
    Awaited.CHARACTER: (
        Phrase("Your character isn't finished yet."),
        Phrase("a character to finish"),
    ),
    Awaited.NEXT_STEP: (
        Phrase("The table is waiting for you to move the set-up on."),
        Phrase("the next step of the set-up"),
    ),
    Awaited.ROLL: (Phrase("The GM calls for a check from **{name}**."), Phrase("a check to roll")),
    Awaited.CHOOSE: (
        Phrase("**{name}**'s check is open: accept it, or change it."),
        Phrase("a check to accept"),
    ),
    Awaited.ANSWER_HINDER: (
        Phrase("The GM hindered **{name}**'s check with “{about}”. Accept it, or change it."),
        Phrase("an answer to the Hinder"),
    ),
    Awaited.HINDER: (
        Phrase("**{name}** rolled against **{about}**. Hinder it, or let it stand."),
        Phrase("a roll to hinder or let stand"),
    ),
    Awaited.SWITCH: (
        Phrase("**{name}** rolled a critical. Switch its Soul Skill, or let it stand."),
        Phrase("a critical's Soul Skill"),
    ),
    Awaited.COMPLICATE: (
        Phrase("**{name}** missed against **{about}**. Add a Tag or a Doubt Tag, or dismiss this."),
        Phrase("a Tag for {name}'s miss"),
    ),
    Awaited.ACT: (
        Phrase("Round {step} against **{about}**: **{name}** has yet to act."),
        Phrase("a turn against {about}"),
    ),
    Awaited.TAG_VOTE: (Phrase("Tag Vote: should **{name}** gain “{about}”?"), Phrase("a Tag Vote")),
    Awaited.VOTE_OFF: (Phrase("Tag Vote: should **{name}** lose “{about}”?"), Phrase("a Tag Vote")),
    Awaited.VISION_TAG: (
        Phrase("**{name}**'s Vision Tag is yours to write."),
        Phrase("{name}'s Vision Tag"),
    ),
    Awaited.REWARD: (
        Phrase("You have a Milestone's reward to claim."),
        Phrase("a reward to claim"),
    ),
    Awaited.MARK_BELIEF: (
        Phrase("The session is ending. Did your character live up to who they want to be?"),
        Phrase("Belief to mark"),
    ),
    Awaited.CONFIRM_BELIEF: (
        Phrase("The session is ending. Confirm Belief once the players have marked it."),
        Phrase("Belief to confirm"),
    ),
    Awaited.THANKS: (
        Phrase("Thank someone for a moment that they made better."),
        Phrase("a thank-you"),
    ),
    Awaited.ADMIT: (Phrase("Someone asks for a seat."), Phrase("a request for a seat")),
    Awaited.RESUME: (
        Phrase("Someone has asked for a pause. Check with everyone, then resume."),
        Phrase("the end of the pause"),
    ),
}


def notice(game_id: int, what: Wanted | Announcement) -> Notice:
    if isinstance(what, Announcement):
        return _news(game_id, what.event)
    text, label = _WORDS[what.need]
    return Notice(
        tr(text.message, name=safe(what.name), about=safe(what.about), step=what.step),
        _buttons(game_id, what),
        tr(label.message, name=what.name, about=what.about),
    )


def _buttons(game: int, what: Wanted) -> list[Button]:
    key, character = what.key, what.character
    match what.need:
        case Awaited.PITCH:
            return [Button(tr("Pitch a Dream"), PITCH(game))]
        case Awaited.DREAM_VOTE | Awaited.NEXT_STEP:
            return [Button(tr("Open the board"), COPY(game, BOARD))]
        case Awaited.ROLE:
            return [Button(tr("Name my Role"), ROLE(game))]
        case Awaited.MILESTONES:
            return [Button(tr("Write my Milestones"), MILESTONES(game, 0))]
        case Awaited.CHARACTER:
            return [Button(tr("My character"), CREATE(game))]
        case Awaited.ROLL:
            assert what.call is not None
            return [Button(tr("Roll"), PICK(game, answering(character, what.call)))]
        case Awaited.CHOOSE | Awaited.ANSWER_HINDER | Awaited.SWITCH:
            return [Button(tr("Open the check"), COPY(game, check_key(key)))]
        case Awaited.HINDER:
            return [
                Button(tr("Open the check"), COPY(game, check_key(key))),
                Button(tr("Hinder"), TAGS(game, key, what.step, True, 0)),
                Button(tr("Let it stand"), PLAY(game, LetStand(key, what.step))),
            ]
        case Awaited.COMPLICATE:
            every = tr_n("Dismiss {n} miss", "Dismiss all {n} misses", what.step)
            return [
                Button(tr("Add a Tag"), COMPLICATE(game, key)),
                Button(tr("Dismiss"), PLAY(game, DismissOffer(key))),
                *([Button(every, PLAY(game, DismissOffer(key, True)))] if what.step > 1 else []),
            ]
        case Awaited.ACT:
            return [Button(tr("Act"), PICK(game, Intent(character, key)))]
        case Awaited.TAG_VOTE | Awaited.VOTE_OFF:
            return [
                Button(tr("Yes"), PLAY(game, CastVote(key, True))),
                Button(tr("No"), PLAY(game, CastVote(key, False))),
            ]
        case Awaited.VISION_TAG:
            return [Button(tr("Write the Tag"), TAG(game, key, character))]
        case Awaited.REWARD:
            return [Button(tr("Claim my reward"), REWARDS(game))]
        case Awaited.MARK_BELIEF:
            return [Button(tr("Mark my character"), DEEDS(game, key))]
        case Awaited.CONFIRM_BELIEF:
            return [Button(tr("Open Belief"), COPY(game, session_key(key)))]
        case Awaited.THANKS:
            return [Button(tr("Thank someone"), THANK(game, key))]
        case Awaited.ADMIT:
            return [Button(tr("Open the request"), COPY(game, request_key(key)))]
        case Awaited.RESUME:
            return [resume_button(game, key)]


def _news(game_id: int, event: events.Events) -> Notice:
    """Most events read as they do in the channel. Some are not announced there, or not as news."""
    match event:
        case events.CheckSettled(check=check) if check.result:
            values = {"name": safe(event.name), "outcome": outcome(check.result)}
            if check.throws and check.throws[-1].by_gm:
                text = tr(
                    "The GM hindered **{name}**'s check. It came to: **{outcome}**.", **values
                )
            else:
                text = tr("**{name}**'s check has settled: **{outcome}**.", **values)
            if check.result.fell:
                text += "\n" + tr("**{name}** is defeated.", name=safe(event.name))
            return Notice(text)
        case events.VoteClosed(vote=vote):
            values = {"name": safe(vote.name), "tag": safe(vote.tag.text)}
            if event.verdict is Verdict.PASSED:
                return Notice(tr("The Tag Vote on “{tag}” for **{name}** passed.", **values))
            if event.verdict is Verdict.VETOED:
                return Notice(tr("The GM vetoed the Tag Vote on “{tag}” for **{name}**.", **values))
            return Notice(tr("The Tag Vote on “{tag}” for **{name}** didn't pass.", **values))
        case events.SessionBegan(number=number):
            return Notice(tr("Session {number} has begun.", number=number))
        case events.SceneBegan(number=number):
            return Notice(
                lines(
                    tr("The GM has begun scene {number}.", number=number), safe(event.title) or None
                )
            )
        case events.DreamAchieved():
            return Notice(
                tr("The GM says that the Dream is achieved. Write your epilogue!"),
                [Button(tr("Write an epilogue"), EPILOGUE(game_id))],
            )
        case events.Joined():
            return Notice(tr("{name} has joined your campaign.", name=mention(event.player)))
        case events.GmChanged():
            return Notice(
                tr(
                    "{name} handed the GM's seat to {gm}.",
                    name=mention(event.by),
                    gm=mention(event.after),
                )
            )
        case events.CampaignEnded():
            return Notice(who_ended(event), [Button(tr("The chronicle"), EXPORT(game_id, False))])
    screen = screen_of(game_id, event)
    return Notice(screen.text, [one for one in screen.controls if isinstance(one, Button)])
