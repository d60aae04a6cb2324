"""What a practice says at each step: a heading, and the rule in a few lines."""

from engine.chaser.practice.scene import Lesson
from engine.language import Phrase

_DAMAGE = (
    Phrase("Damage"),
    Phrase(
        "Each success takes 1 from the Challenge, and each miss 1 from the character, on the same "
        "track: Mind, Body or Spirit. Whoever reaches 0 on one is defeated."
    ),
)

AS_PLAYER: dict[Lesson, tuple[Phrase, ...]] = {
    Lesson.OPENING: (
        Phrase("You are {juniper}, and I am the GM"),
        Phrase(
            "{opening}\nThis is a **Challenge**. Press **Act** to make a **check** against it. You "
            "pick a skill, called a Strategy, and an approach."
        ),
    ),
    Lesson.CHECK: (
        Phrase("A check, and a Tag"),
        Phrase(
            "Each die succeeds **under** its rating, so one of yours missed. **Tags** are words "
            "that describe you. Name one that helps, and you reroll a miss."
        ),
    ),
    Lesson.TAG: (
        Phrase("The latest roll stands"),
        Phrase(
            "At Belief 4 you get one reroll a check, and more Belief brings more. Nothing counts "
            "until you **Accept**."
        ),
    ),
    Lesson.DAMAGE: _DAMAGE,
    Lesson.HINDER: (
        Phrase("The GM has Tags too"),
        Phrase(
            "Once a check I may **hinder**: I name a Tag that is in your way, and every success is "
            "rerolled. Accept this one, and see."
        ),
    ),
    Lesson.BOON: (
        Phrase("A Boon"),
        Phrase(
            "That hurt. Spend 2 **Belief** on a **Boon** from the menu below: it turns misses into "
            "successes, and I can't answer it. Belief comes back slowly."
        ),
    ),
    Lesson.FREE_PLAY: (
        Phrase("Play it out"),
        Phrase(
            "Now the dice fall as they will. Matching dice are a **critical**: damage doubles, and "
            "nobody rerolls."
        ),
    ),
    Lesson.PLAY_ON: (Phrase("Play it out"),),
    Lesson.LAST_BLOW: (
        Phrase("The last blow"),
        Phrase(
            "Win or lose, you say how it ends. Defeat is a turn in the story, and a new scene "
            "heals you."
        ),
    ),
    Lesson.VOTE: (
        Phrase("A Tag Vote"),
        Phrase(
            "Two friends catch up. {osric} wades over and waves every hand away, so {mirela}'s "
            "player uses `/tagvote`. At a real table you have 10 seconds to react. Here the clock "
            "waits."
        ),
    ),
    Lesson.END: (
        Phrase("You are ready to play"),
        Phrase(
            "That is how characters grow: by what the others saw them do. To play with friends, "
            "your GM types `/chaser start` in a server."
        ),
    ),
}

AS_GM: dict[Lesson, tuple[Phrase, ...]] = {
    Lesson.OPENING: (
        Phrase("You are the GM, and I play {juniper} and {osric}"),
        Phrase(
            "{opening}\nYou have put this **Challenge** in their way, as `/challenge add` does. "
            "Describe it, and ask what they do. Only players roll."
        ),
    ),
    Lesson.CHECK: (
        Phrase("A check, and your answer"),
        Phrase(
            "Each die succeeds **under** its rating. Once a check you may **hinder**: name a Tag "
            "that is in the way, and every success is rerolled. Do so on most checks in a "
            "Challenge."
        ),
    ),
    Lesson.TAG: (
        Phrase("Players have Tags too"),
        Phrase(
            "{juniper} named a **Tag** that helps, and rerolled a miss. The latest roll stands. "
            "With one success they get what they wanted, and you think of the catch."
        ),
    ),
    Lesson.DAMAGE: _DAMAGE,
    Lesson.BOON: (
        Phrase("A Boon"),
        Phrase(
            "With no success there is nothing to hinder. {osric} is about to spend 2 **Belief** on "
            "a **Boon**, which turns a miss into a success. You can't answer it."
        ),
    ),
    Lesson.DOUBT: (
        Phrase("What a miss costs"),
        Phrase(
            "One die still missed, so you may add a Tag. Try a **Doubt Tag** such as “Soaked”: it "
            "lets you hinder {osric} once more on each check."
        ),
    ),
    Lesson.FREE_PLAY: AS_PLAYER[Lesson.FREE_PLAY],
    Lesson.PLAY_ON: AS_PLAYER[Lesson.PLAY_ON],
    Lesson.LAST_BLOW: (
        Phrase("The last blow"),
        Phrase(
            "Win or lose, let the player say how it ends. Then `/chaser scene` moves the story on, "
            "and heals everyone."
        ),
    ),
    Lesson.VOTE: (
        Phrase("A Tag Vote"),
        Phrase(
            "{mirela} arrives to see {osric} wave every hand away. Players vote on each "
            "other's Tags. You have no vote, only a **veto** for an unkind or unfair one. Here the "
            "clock waits."
        ),
    ),
    Lesson.END: (
        Phrase("You are ready to run a game"),
        Phrase(
            "Type `/chaser start` in a server's channel. Your desk, `/chaser gm`, then suggests "
            "each next step and has more Challenges."
        ),
    ),
}
