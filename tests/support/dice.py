from collections import deque

from engine.chance import roll_at


class LoadedDice:
    """Gives the faces that a test loaded, in order, and honest ones after that."""

    def __init__(self, rng):
        self.rng = rng
        self.faces = deque()

    def load(self, *faces):
        self.faces.extend(faces)

    def roll_at(self, seed, stream, counter, dice, sides):
        honest = roll_at(seed, stream, counter, dice, sides)
        return tuple(self.faces.popleft() if self.faces else face for face in honest)

    def randbelow(self, sides):
        return self.faces.popleft() - 1 if self.faces else self.rng.randrange(sides)
