"""A pack as it is read from a file, piece by piece: every check that both formats share."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

import msgspec
from msgspec.inspect import IntType, type_info

from engine.cards.playing import DECK, SYMBOLS, Card, Suit, card_named, label, suit
from engine.files import excerpt, key, on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.model.pack import UNNAMED, Pack, Prompt, Scape, built_in
from engine.skate.model.traits import Tell, Trait
from engine.words import NAME, same, tidy

PROMPT = 400  # characters; a face card puts two prompts on one screen
TRAIT_TEXT = 100  # characters, which is all that a menu shows under a choice
TAG = 30
MOST_TAGS = 28  # a pack with 8 of its own must still load beside all the built-in ones
MOST_TRAITS = 24  # a menu holds 25 choices, and one is "no Trait"
# Prompts with no tag, in each suit. Whatever players rule out, some are left to draw and swap to.
UNTAGGED = 3

EFFECTS = {field.name: field.type for field in msgspec.structs.fields(Trait) if not field.required}
_NOTHING = {"", "-", "–", "—", "none", "n/a", "na", "null"}  # what people put in an empty cell


def blank(text: str) -> bool:
    return text.strip().casefold() in _NOTHING


def scape_named(text: str) -> Scape | None:
    bare = key(text).removeprefix("the_").replace("_", "").removesuffix("s").removesuffix("scape")
    return {"dream": Scape.DREAM, "nightmare": Scape.NIGHTMARE}.get(bare)


class PackBuilder:
    def __init__(self) -> None:
        self._name: str | None = None
        self._prompts: dict[tuple[Scape, Card], Prompt] = {}
        self._lines: dict[tuple[Scape, Card], int] = {}
        self._traits: list[Trait] = []

    def name(self, name: str) -> None:
        if self._name is not None:
            raise Refusal("The pack is already named “{name}”.", name=self._name)
        self._name = _tidy(name, Phrase("The pack's name"), NAME, optional=True) or None

    def prompt(self, line: int, scape: Scape, typed: str, text: str, tags: Iterable[str]) -> None:
        card = _card(typed)
        if blank(text):  # this card keeps its built-in prompt
            return
        if first := self._lines.get((scape, card)):
            raise Refusal(
                "The {scape} already has {card}, on line {line}.",
                scape=scape.title(),
                card=label(card),
                line=first,
            )
        if "\ufffd" in text:
            raise Refusal("The prompt has a � where a character was lost. Type it again.")
        parts = {part for tag in tags if not blank(tag) for part in re.split(r"[,;|\n]", tag)}
        if len(parts) > 4 * MOST_TAGS:
            raise Refusal("A pack can have at most {n} different content tags.", n=MOST_TAGS)
        what = Phrase("A content tag")
        topics = {_tidy(part.lower(), what, TAG, optional=True) for part in sorted(parts)}
        words = _tidy(text, Phrase("A prompt"), PROMPT)
        self._prompts[scape, card] = Prompt(words, tuple(sorted(topics - {""})))
        self._lines[scape, card] = line

    def trait(self, name: str, text: str, effects: Iterable[tuple[str, object]]) -> None:
        name = _tidy(name, Phrase("A Trait's name"), NAME)
        if any(same(name, trait.name) for trait in self._traits):
            raise Refusal("There is already a Trait called “{name}”.", name=name)
        if len(self._traits) == MOST_TRAITS:
            raise Refusal("A pack can have at most {n} Traits.", n=MOST_TRAITS)
        plain = Trait(name, _tidy(text, Phrase("A Trait's text"), TRAIT_TEXT))
        bends: dict[str, object] = {}
        for effect, value in effects:
            if key(effect) in bends:
                raise Refusal("“{name}” has {effect} twice.", name=name, effect=key(effect))
            bends[key(effect)] = _setting(effect, value)
        trait = msgspec.structs.replace(plain, **bends)
        if trait == plain:
            raise Refusal(
                "“{name}” changes no rule. Give it an effect, such as ward = 1.", name=name
            )
        self._traits.append(trait)

    def finish(self) -> Pack:
        """The whole pack, with built-in prompts and Traits where the file gave none."""
        if not self._prompts and not self._traits:
            raise Refusal("This file has no prompts and no Traits. Start from the template.")
        prompts = {
            scape: {c: self._prompts.get((scape, c), built_in().prompt(scape, c)) for c in DECK}
            for scape in Scape
        }
        for scape in Scape:
            for kind in Suit:
                self._check_untagged(scape, kind, prompts[scape])
        self._check_tags(prompts)
        traits = tuple(sorted(self._traits, key=lambda trait: trait.name.casefold()))
        return Pack(self._name or UNNAMED.message, prompts, traits or built_in().traits)

    def _check_untagged(self, scape: Scape, kind: Suit, prompts: Mapping[Card, Prompt]) -> None:
        tagged = [card for card in DECK if suit(card) is kind and prompts[card].tags]
        if (left := 13 - len(tagged)) < UNTAGGED:
            with on_line(max(self._lines.get((scape, card), 0) for card in tagged)):
                raise Refusal(
                    "The {scape}'s {suit} prompts need {needed} with no content tag, for players "
                    "who rule out every topic. They have {left}, counting the built-in prompts of "
                    "any cards left out.",
                    scape=scape.title(),
                    suit=SYMBOLS[kind],
                    needed=UNTAGGED,
                    left=left,
                )

    def _check_tags(self, prompts: Mapping[Scape, Mapping[Card, Prompt]]) -> None:
        kept = (prompts[s][c] for s in Scape for c in DECK if (s, c) not in self._prompts)
        topics = {tag for prompt in kept for tag in prompt.tags}
        inherited = len(topics)
        for place, prompt in self._prompts.items():
            topics.update(prompt.tags)
            if len(topics) > MOST_TAGS:
                with on_line(self._lines[place]):
                    raise Refusal(
                        "A pack can have at most {n} different content tags, and the built-in "
                        "prompts of the cards left out use {inherited}. Reuse some.",
                        n=MOST_TAGS,
                        inherited=inherited,
                    )


def _tidy(text: str, what: Phrase, limit: int, *, optional: bool = False) -> str:
    # Tidying a long run of accents is very slow, and can't shrink so long a text enough to fit.
    if len(" ".join(text.split())) > 4 * limit:
        raise Refusal("This text is far too long. It can have at most {n} characters.", n=limit)
    return tidy(text, what, limit, optional=optional)


def _card(typed: str) -> Card:
    if len(typed) < 100 and (card := card_named(typed)):
        return card
    if not typed.strip():
        raise Refusal("The card is missing.")
    if "?" in typed:
        raise Refusal(
            "“{card}” is not a card. The suit's symbol was lost when the file was saved. Write it "
            "like QH or Queen of Hearts.",
            card=excerpt(typed),
        )
    raise Refusal(
        "“{card}” is not a card. Write it like QH or Queen of Hearts.", card=excerpt(typed)
    )


def _setting(effect: str, value: object) -> object:
    name = key(effect)
    if name not in EFFECTS:
        if near := get_close_matches(name[:40], EFFECTS, 1):
            raise Refusal(
                "“{effect}” is not one of a Trait's effects. Did you mean {meant}?",
                effect=excerpt(effect),
                meant=near[0],
            )
        raise Refusal(
            "“{effect}” is not one of a Trait's effects. They are {effects}.",
            effect=excerpt(effect),
            effects=list(EFFECTS),
        )
    if isinstance(value, str):
        value = re.sub("[−–]", "-", value).strip().casefold().removeprefix("+")
    try:
        return msgspec.convert(value, EFFECTS[name], strict=False)
    except (msgspec.ValidationError, UnicodeError):
        kind = type_info(EFFECTS[name])
        if isinstance(kind, IntType):
            raise Refusal(
                "{effect} must be a whole number from {least} to {most}, not “{value}”.",
                effect=name,
                least=kind.ge,
                most=kind.le,
                value=excerpt(value),
            ) from None
        raise Refusal(
            "{effect} must be one of {choices}, not “{value}”.",
            effect=name,
            choices=[tell.value for tell in Tell],
            value=excerpt(value),
        ) from None
