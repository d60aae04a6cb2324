"""What Quick start offers: Dreams, and a legal character for each seat, at home anywhere."""

from typing import NamedTuple

from engine.language import Phrase, Sense

# Menus name these two by place, so new ones go at the end.
DREAMS = (
    Phrase("Steal back the moon"),
    Phrase("Open a restaurant on Mars"),
    Phrase("Get the band home"),
    Phrase("Find the city that fell off the maps"),
    Phrase("Bring the rain back to our valley"),
    Phrase("Deliver one letter across a war"),
    Phrase("Clear an old friend's name"),
    Phrase("Win the great airship race"),
)
HEALTH_PRESETS = (
    (Phrase("Balanced"), (5, 5, 5)),
    (Sense("clever", "Sharp"), (7, 4, 4)),
    (Phrase("Tough"), (4, 7, 4)),
    (Phrase("Spirited"), (4, 4, 7)),
    (Phrase("Wise but frail"), (6, 3, 6)),
    (Phrase("Brave but rash"), (3, 6, 6)),
    (Phrase("Able but weary"), (6, 6, 3)),
)


class Archetype(NamedTuple):
    name: Phrase
    role: Phrase
    suits: Phrase  # words that a player's own Role may have, with commas between
    tags: tuple[Phrase, Phrase, Phrase]
    health: tuple[int, int, int]  # Mind, Body, Spirit
    imagine: int  # Reason has the rest
    strategies: tuple[Phrase, Phrase, Phrase]  # rated 7, 6 and 5
    relationships: tuple[tuple[Phrase, Phrase], ...]  # each with its Tag
    belonging: Phrase


ARCHETYPES = (
    Archetype(
        Sense("a name", "Juniper"),
        Phrase("Restless scout"),
        Phrase("scout, ranger, explorer, hunter, guide, tracker, archer, climber, adventurer"),
        (Phrase("Curious"), Phrase("Light-footed"), Phrase("Hates waiting")),
        (5, 6, 4),
        5,
        (Phrase("Climbing"), Phrase("Tracking"), Phrase("Tall tales")),
        (
            (Phrase("A twin"), Phrase("Always one step ahead")),
            (Phrase("The old forest"), Phrase("Knows every path")),
            (Phrase("A ferryman"), Phrase("Owes a favour")),
        ),
        Phrase("A half-finished map"),
    ),
    Archetype(
        Sense("a name", "Osric"),
        Phrase("Retired champion"),
        Phrase("champion, warrior, knight, soldier, fighter, guard, boxer, mercenary, cook, chef"),
        (Phrase("Stubborn"), Phrase("Broad shoulders"), Phrase("Keeps promises")),
        (4, 7, 4),
        4,
        (Phrase("Brawling"), Phrase("Standing firm"), Phrase("Cooking")),
        (
            (Phrase("An old trainer"), Phrase("Never satisfied")),
            (Phrase("The arena"), Phrase("Still cheers the name")),
            (Phrase("A niece"), Phrase("Believes in heroes")),
        ),
        Phrase("A dented medal"),
    ),
    Archetype(
        Sense("a name", "Mirela"),
        Phrase("Charming fraud"),
        Phrase(
            "fraud, trickster, swindler, gambler, spy, diplomat, merchant, politician, noble, actor"
        ),
        (Phrase("Silver tongue"), Phrase("Well dressed"), Phrase("Soft-hearted")),
        (6, 4, 5),
        6,
        (Phrase("Bluffing"), Phrase("Sleight of hand"), Phrase("Reading people")),
        (
            (Phrase("A former partner"), Phrase("Knows too much")),
            (Phrase("The night market"), Phrase("Anything for a price")),
            (Phrase("Mother"), Phrase("Believes the letters")),
        ),
        Phrase("Someone else's signet ring"),
    ),
    Archetype(
        Sense("a name", "Tobin"),
        Phrase("Anxious inventor"),
        Phrase(
            "inventor, engineer, mechanic, scientist, tinkerer, hacker, alchemist, smith, builder"
        ),
        (Phrase("Thinks out loud"), Phrase("Pockets full of parts"), Phrase("Jumpy")),
        (7, 4, 4),
        4,
        (Phrase("Tinkering"), Phrase("Research"), Phrase("Running away")),
        (
            (Phrase("The workshop"), Phrase("Mostly fireproof")),
            (Phrase("A rival maker"), Phrase("Annoyingly good")),
            (Phrase("A clockwork wren"), Phrase("Nearly works")),
        ),
        Phrase("A scorched notebook"),
    ),
    Archetype(
        Sense("a name", "Sefa"),
        Phrase("Wandering healer"),
        Phrase("healer, doctor, nurse, medic, surgeon, physician, herbalist, druid, vet, midwife"),
        (Phrase("Patient"), Phrase("Steady hands"), Phrase("Can't say no")),
        (5, 4, 6),
        5,
        (Phrase("Medicine"), Phrase("Calming words"), Phrase("Foraging")),
        (
            (Phrase("A grateful village"), Phrase("Door always open")),
            (Phrase("A teacher"), Phrase("Gone missing")),
            (Phrase("A grey mule"), Phrase("Unhurried")),
        ),
        Phrase("A roll of herbs and needles"),
    ),
    Archetype(
        Sense("a name", "Calloway"),
        Phrase("Disgraced captain"),
        Phrase("captain, pilot, sailor, pirate, navigator, commander, officer, admiral, smuggler"),
        (Phrase("Commanding voice"), Phrase("Proud"), Phrase("Weather-wise")),
        (5, 5, 5),
        4,
        (Phrase("Navigation"), Phrase("Giving orders"), Phrase("Fencing")),
        (
            (Phrase("The lost ship"), Phrase("Out there somewhere")),
            (Phrase("A first mate"), Phrase("Loyal to a fault")),
            (Phrase("A harbour inn"), Phrase("Hears every rumour")),
        ),
        Phrase("A cracked spyglass"),
    ),
    Archetype(
        Sense("a name", "Pim"),
        Phrase("Fearless runaway"),
        Phrase("runaway, urchin, orphan, child, kid, stowaway, thief, pickpocket, burglar, rogue"),
        (Phrase("Small"), Phrase("Asks why"), Phrase("Lands on both feet")),
        (4, 5, 6),
        7,
        (Phrase("Hiding"), Phrase("Making friends"), Phrase("Throwing things")),
        (
            (Phrase("A stray dog"), Phrase("Barks at liars")),
            (Phrase("The rooftops"), Phrase("A second home")),
            (Phrase("A baker"), Phrase("Looks the other way")),
        ),
        Phrase("A key to an unknown door"),
    ),
    Archetype(
        Sense("a name", "Ysolde"),
        Phrase("Doubtful oracle"),
        Phrase(
            "oracle, seer, prophet, witch, wizard, mage, sorcerer, mystic, priest, monk, shaman"
        ),
        (Phrase("Vivid dreams"), Phrase("Blunt"), Phrase("Easily distracted")),
        (5, 3, 7),
        6,
        (Phrase("Reading omens"), Phrase("Old lore"), Phrase("Staring people down")),
        (
            (Phrase("A mountain shrine"), Phrase("Expects a return")),
            (Phrase("A ghost"), Phrase("Gives bad advice")),
            (Phrase("A sceptic"), Phrase("A best friend anyway")),
        ),
        Phrase("A bag of worn bones"),
    ),
    Archetype(
        Sense("a name", "Dario"),
        Phrase("Hopeful musician"),
        Phrase("musician, bard, singer, dancer, performer, poet, artist, drummer, acrobat, jester"),
        (Phrase("Loves a crowd"), Phrase("Good ear"), Phrase("In debt")),
        (4, 5, 6),
        6,
        (Phrase("Performing"), Phrase("Gossip"), Phrase("Acrobatics")),
        (
            (Phrase("The old band"), Phrase("Not on speaking terms")),
            (Phrase("A patron"), Phrase("Generous, for now")),
            (Phrase("The open road"), Phrase("Never the same twice")),
        ),
        Phrase("A fiddle with three strings"),
    ),
    Archetype(
        Sense("a name", "Noor"),
        Phrase("Tireless detective"),
        Phrase(
            "detective, sleuth, investigator, inspector, sheriff, journalist, reporter, scholar"
        ),
        (Phrase("Notices everything"), Phrase("Dry wit"), Phrase("Never sleeps")),
        (7, 5, 3),
        3,
        (Phrase("Deduction"), Phrase("Shadowing"), Phrase("Picking locks")),
        (
            (Phrase("An informant"), Phrase("Nervous but right")),
            (Phrase("The archive"), Phrase("Forgets nothing")),
            (Phrase("One unsolved case"), Phrase("Won't let go")),
        ),
        Phrase("A pocket lens"),
    ),
)

# For a Role that none of those suits. It says nothing of a trade, a home or a past.
NEUTRAL = Archetype(
    ARCHETYPES[0].name,
    Phrase("Hopeful dreamer"),
    Phrase("dreamer"),
    (Phrase("Determined"), Phrase("Curious"), Phrase("Hard to fool")),
    (5, 5, 5),
    5,
    (Phrase("Noticing things"), Phrase("Talking people round"), Phrase("Making do")),
    (
        (Phrase("An old friend"), Phrase("Tells the truth")),
        (Phrase("Home"), Phrase("Never forgotten")),
        (Phrase("A rival"), Phrase("Hard to impress")),
    ),
    Phrase("A keepsake"),
)
