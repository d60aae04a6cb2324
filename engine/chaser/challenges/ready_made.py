"""Challenges for a GM with nothing prepared, the gentlest first. Each fits most settings."""

from typing import NamedTuple

from engine.language import Phrase


class ReadyMade(NamedTuple):
    name: Phrase
    tags: tuple[Phrase, Phrase, Phrase]
    ratings: tuple[int, int, int]  # Mind, Body, Spirit; 0 for none
    opening: Phrase

    def worded(self) -> tuple[str, tuple[str, ...], tuple[int, int, int]]:
        """Word it in the GM's language. From then on it is stored as the GM's own text."""
        return str(self.name), tuple(map(str, self.tags)), self.ratings


# Buttons name these by place, so new ones go at the end.
READY_MADE = (
    ReadyMade(
        Phrase("The Clerk at Window Nine"),
        (Phrase("Loves a form"), Phrase("Lunch is soon"), Phrase("Never been thanked")),
        (3, 0, 2),
        Phrase("What they need takes one stamp, and the shutter is already half down."),
    ),
    ReadyMade(
        Phrase("A Very Territorial Goose"),
        (Phrase("No sense of fear"), Phrase("Raises the alarm"), Phrase("Greedy")),
        (2, 3, 3),
        Phrase("The quiet way in is a back garden, and the garden is taken."),
    ),
    ReadyMade(
        Phrase("The Pickpocket"),
        (Phrase("Knows every alley"), Phrase("Looks harmless"), Phrase("Working for someone")),
        (3, 3, 2),
        Phrase("Someone bumps into a character, says sorry, and one Belonging is gone."),
    ),
    ReadyMade(
        Phrase("The Door with Seven Locks"),
        (Phrase("Rusted solid"), Phrase("Rings a bell"), Phrase("Built by a show-off")),
        (5, 6, 0),
        Phrase("They are one door from what they came for, and footsteps pass every minute."),
    ),
    ReadyMade(
        Phrase("The Washed-Out Crossing"),
        (Phrase("Rising water"), Phrase("Failing light"), Phrase("One frayed rope")),
        (4, 5, 0),
        Phrase("The map shows a bridge. Two posts are all that is left of it."),
    ),
    ReadyMade(
        Phrase("A Crowd Turning Ugly"),
        (Phrase("Heard a rumour"), Phrase("One loud ringleader"), Phrase("Frightened underneath")),
        (4, 6, 5),
        Phrase("The square falls silent, and somebody points at a character."),
    ),
    ReadyMade(
        Phrase("The Dinner Party"),
        (Phrase("Unwritten rules"), Phrase("A host who misses nothing"), Phrase("Old grudges")),
        (5, 0, 5),
        Phrase("The one person who can help is seated at the far end of the table."),
    ),
    ReadyMade(
        Phrase("The Friend Who Says Stay"),
        (Phrase("Knows your weak spot"), Phrase("Means well"), Phrase("Partly right")),
        (4, 0, 6),
        Phrase("One of a character's Relationships is waiting at the door, with supper made."),
    ),
    ReadyMade(
        Phrase("The Rival Crew"),
        (Phrase("Better funded"), Phrase("A day ahead"), Phrase("Squabbling leaders")),
        (5, 5, 4),
        Phrase("They arrive to find a warm campfire, and a polite note."),
    ),
    ReadyMade(
        Phrase("Fire on the Top Floor"),
        (Phrase("Blinding smoke"), Phrase("Groaning beams"), Phrase("Someone still inside")),
        (5, 6, 0),
        Phrase("A character wakes to a smell of burning, and the stairs are already hot."),
    ),
    ReadyMade(
        Phrase("The Patient Hunter"),
        (Phrase("Has studied you"), Phrase("Never hurries"), Phrase("Keeps a strict code")),
        (7, 7, 6),
        Phrase("The same stranger has been at each of their last three stops. Today they nod."),
    ),
    ReadyMade(
        Phrase("The Keeper of the Last Gate"),
        (Phrase("Once had the same Dream"), Phrase("Unbeaten"), Phrase("Tired of winning")),
        (7, 8, 8),
        Phrase("The Dream is in sight. Someone sets out a chair for each, and asks why."),
    ),
)
