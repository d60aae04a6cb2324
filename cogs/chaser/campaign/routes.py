"""The routes by which this topic's screens reach one another, and their colour."""

from cogs.kit import Route
from engine.chaser.model.dream_map import SetupStage

ACCENT = 0x7C6BD6

JOIN = Route[int]("chaser.join")
LET_IN = Route[int]("chaser.let_in")
STRIKE = Route[int, int]("chaser.strike")  # with a page
MORE = Route[int]("chaser.more")
PACE = Route[int]("chaser.pace")
LENGTH = Route[int]("chaser.length")
PITCH = Route[int]("chaser.pitch")
BACK = Route[int]("chaser.back")
NEXT = Route[int, SetupStage]("chaser.next")
DREAM = Route[int]("chaser.dream")
ROLE = Route[int]("chaser.role")
ORDER = Route[int]("chaser.order")
ACHIEVE = Route[int]("chaser.achieve")
EPILOGUE = Route[int]("chaser.epilogue")
SETTINGS = Route[int]("chaser.desk.settings")
GM_SHEET = Route[int, int]("chaser.desk.sheet")  # with a page
NOTES = Route[int]("chaser.desk.notes")
OWN_CHARACTER = Route[int]("chaser.desk.character")
PASS = Route[int, int, int]("chaser.pass")  # with the scene that ends, and to whom; 0 for a menu
UNDO = Route[int]("chaser.undo")
REDO_SCENE = Route[int, int]("chaser.scene.again")  # with a draft on the desk
