"""A pack: a prompt for every card in each Sleepscape, and the Traits on offer."""

import hashlib
from collections.abc import Collection
from enum import StrEnum
from functools import cache, cached_property
from importlib.resources import files

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from engine.cards.playing import DECK, Card, rank, suit
from engine.codec import encode
from engine.language import Phrase
from engine.skate.model.traits import Trait

UNNAMED = Phrase("Server pack")  # for a file that gives no name


class Scape(StrEnum):
    DREAM = "dreamscape"
    NIGHTMARE = "nightmarescape"

    @property
    def other(self) -> "Scape":
        return Scape.NIGHTMARE if self is Scape.DREAM else Scape.DREAM


class Prompt(Struct, frozen=True, omit_defaults=True):
    text: str
    tags: tuple[str, ...] = ()  # content tags, which a player can put off limits


class PackIndex(Struct, frozen=True, omit_defaults=True):
    """All that the rules need of a pack, small enough for a duel's snapshot."""

    digest: str
    name: str
    # For each content tag, its prompts in each Sleepscape: bit n stands for the card DECK[n].
    tagged: dict[str, tuple[int, int]] = {}
    traits: tuple[Trait, ...] = ()

    @property
    def topics(self) -> tuple[str, ...]:
        """The content tags that a player may put off limits."""
        return tuple(self.tagged)

    def allows(self, scape: Scape, card: Card, off_limits: Collection[str]) -> bool:
        masks = (self.tagged.get(topic, (0, 0))[scape is Scape.NIGHTMARE] for topic in off_limits)
        return not any(mask >> DECK.index(card) & 1 for mask in masks)

    def allowed(self, scape: Scape, card: Card, off_limits: Collection[str]) -> list[Card]:
        """The cards of this one's suit whose prompts may be shown, gentlest first."""
        return [one for one in _suit_of(card) if self.allows(scape, one, off_limits)]

    def prompt_for(self, scape: Scape, card: Card, off_limits: Collection[str]) -> Card:
        """The card whose prompt is shown for `card`: itself, or an allowed one of its suit.

        The suit's barred cards are shared out evenly among its allowed ones, gentlest first.
        """
        if self.allows(scape, card, off_limits):
            return card
        allowed = self.allowed(scape, card, off_limits)
        barred = [one for one in _suit_of(card) if one not in allowed]
        return allowed[barred.index(card) * len(allowed) // len(barred)]


def _suit_of(card: Card) -> list[Card]:
    return sorted((one for one in DECK if suit(one) is suit(card)), key=rank)


class Pack(Struct, frozen=True, dict=True):
    name: str
    prompts: dict[Scape, dict[Card, Prompt]]  # all 104
    traits: tuple[Trait, ...] = ()

    def prompt(self, scape: Scape, card: Card) -> Prompt:
        return self.prompts[scape][card]

    @property
    def worded_name(self) -> str:
        return str(UNNAMED) if self.name == UNNAMED.message else self.name

    def worded(self, scape: Scape, card: Card) -> str:
        return worded_prompt(self.prompt(scape, card).text)

    @cached_property
    def digest(self) -> str:
        """Names this exact content, whatever file it came from."""
        prompts = [self.prompt(scape, card) for scape in Scape for card in DECK]
        return hashlib.sha256(encode((self.name, prompts, self.traits))).hexdigest()[:32]

    @cached_property
    def index(self) -> PackIndex:
        def mask(scape: Scape, tag: str) -> int:
            return sum(1 << n for n, c in enumerate(DECK) if tag in self.prompt(scape, c).tags)

        tags = {tag for scape in Scape for card in DECK for tag in self.prompt(scape, card).tags}
        tagged = {tag: (mask(Scape.DREAM, tag), mask(Scape.NIGHTMARE, tag)) for tag in sorted(tags)}
        return PackIndex(self.digest, self.name, tagged, self.traits)


def built_in_toml(name: str = "pack") -> bytes:
    """The built-in pack's file, which is also the TOML template."""
    return files("engine.skate").joinpath(f"data/{name}.toml").read_bytes()


def _read(name: str) -> Pack:
    data = msgspec.toml.decode(built_in_toml(name))
    return msgspec.convert(data | {"prompts": {scape: data[scape] for scape in Scape}}, Pack)


@cache
def built_in() -> Pack:
    return _read("pack")


@cache
def rematch_pack() -> Pack:
    """The second built-in set, whose prompts are about both Alters."""
    return replace(_read("rematch"), traits=built_in().traits)


def worded_prompt(text: str) -> str:
    """A built-in prompt in the reader's language. A server's own stays as it was written."""
    return str(Phrase(text)) if text in _built_in_texts() else text


def worded_trait(trait: Trait) -> Trait:
    """A built-in Trait in the reader's language, for showing. What is stored stays in English."""
    if trait not in built_in().traits:
        return trait
    return replace(trait, name=str(Phrase(trait.name)), text=str(Phrase(trait.text)))


@cache
def _built_in_texts() -> frozenset[str]:
    packs = (built_in(), rematch_pack())
    return frozenset(p.prompt(s, card).text for p in packs for s in Scape for card in DECK)
