"""Advice on running a good game. The GM's desk and help both show it."""

from engine.language import Phrase

STUCK = Phrase(
    "**When you are stuck**\n"
    "Say so, and ask the players: “What would be the worst thing to find here?” They will "
    "enjoy meeting their own idea.\n"
    "- Or bring in one of their Relationships, with a problem.\n"
    "- Or skip ahead to the next moment that matters."
)
PEOPLE = Phrase(
    "**Playing other people**\n"
    "Give each person one thing that they want, and one habit: a whisper, a pet word, a coin "
    "that they keep flipping.\n"
    "- You needn't act well. The table only has to tell them apart.\n"
    "- Note the ones who catch on under **People and places**."
)
SPOTLIGHT = Phrase(
    "**Sharing the spotlight**\n"
    "Bring in two players every 5 minutes, and all of them every 10. Ask a quiet one by name "
    "what they do.\n"
    "- The fewer players in a scene, the sooner you cut away.\n"
    "- If one runs off with a scene, ask where it is heading, and let the table decide."
)
MONTAGE = Phrase(
    "**A montage or an investigation**\n"
    "One Challenge can cover days of training, travel or legwork.\n"
    "- Each player picks an approach and a track. Play only the best moment of each, then cut "
    "to the next.\n"
    "- Give a clue or a step forward for each success.\n"
    "- Make it harder for a character whose fears it touches.\n\n"
    "**Example.** *Who burned the mill?* has Mind 5 and Spirit 4. One player combs the ledgers, "
    "and another wins over the widow."
)
DOUBT = Phrase(
    "**How long a Doubt Tag lasts**\n"
    "As long as it would in the story. *Winded* is gone by the next scene, *Feverish* in days, "
    "and *Broken wrist* in months.\n"
    "- A new scene doesn't remove it. You do, in `/sheet`, or the players can with a Tag Vote."
)
FIRST_VOTE = Phrase(
    "**The first Tag Vote**\n"
    "A new group is shy of `/tagvote`. When a character surprises the table, ask: “Is that a "
    "Tag?”\n"
    "- Promise 1 Belief or a free Boon to whoever opens the first vote. Turn on **First vote "
    "earns** in `/chaser settings`, and I pay it."
)
TURNS = Phrase(
    "**Taking turns as GM**\n"
    "Two friends can both play. Make a character from your desk: it sits out while you are GM.\n"
    "- **Pass the seat** begins a scene that the other runs, with your character in it.\n"
    "- Each of you keeps a secret desk, and both characters share in rewards and Belief."
)

CRAFT = (STUCK, PEOPLE, SPOTLIGHT, MONTAGE, DOUBT, FIRST_VOTE, TURNS)
