from tests.commands import Case
from tests.commands.skate import duel

CASES = [
    Case("games", "Dream Skate", before=duel),
    Case("pause", "(?i)paused", before=duel),
    Case("mydata", "in 1 game", before=duel),
    Case("help", "Scry|Dreamtable", {"topic": "Scry"}, echoes=("topic",)),
    Case("server", "(?i)pace", by="gil"),
    Case("settings", "(?i)pictures"),
    Case("language", "(?i)language"),
]
