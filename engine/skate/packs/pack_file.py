"""Pack files: reading one whole or not at all, and the templates to start from."""

from collections.abc import Iterator, Sequence

from engine.cards.playing import DECK, Card, label
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.model.pack import Pack, Scape, built_in
from engine.skate.packs.builder import PackBuilder
from engine.skate.packs.pack_csv import effects_of, is_header, read_sheet
from engine.skate.packs.pack_toml import is_toml, read_toml
from engine.spreadsheets.model import Answers, Inquiry
from engine.spreadsheets.sources import sheet_of, text_in

MOST_SECONDS = 2  # to read one


def inquire(data: bytes, answers: Answers) -> tuple[Pack | None, Inquiry]:
    """The pack in a file whose format is told by content, and what must be asked before its use."""
    inquiry = Inquiry(answers)

    def read() -> Pack:
        text, builder = text_in(data, inquiry), PackBuilder()
        if text is not None and not text.strip():
            raise Refusal("This file is empty.")
        if text and is_toml(text):
            read_toml(text, builder)
        else:
            read_sheet(sheet_of(data, text, ".csv", is_header, inquiry), builder, inquiry)
        return builder.finish()

    return inquiry.attempt(read), inquiry


def pack_and_doubts(data: bytes) -> tuple[Pack, list[Phrase]]:
    """For when nobody can be asked. An unknown column refuses it, and other guesses are listed."""
    pack, inquiry = inquire(data, Answers())
    unknown = inquiry.doubts[-1] if not all(column.role for column in inquiry.columns) else None
    if pack is None or unknown:
        raise Refusal(unknown or inquiry.fault)
    return pack, inquiry.doubts


def read_pack(data: bytes) -> Pack:
    return pack_and_doubts(data)[0]


def own_prompts(pack: Pack) -> list[tuple[Scape, Card]]:
    """Where its prompts differ from the built-in ones."""
    return [(s, c) for s in Scape for c in DECK if pack.prompt(s, c) != built_in().prompt(s, c)]


def listing(pack: Pack, doubts: Sequence[Phrase] = ()) -> Iterator[str]:
    """The pack line by line, in an order that doesn't depend on its file."""
    own = own_prompts(pack)
    yield f"{pack.name} ({pack.digest})"
    for scape in Scape:
        yield f"\n{scape.title()}"
        for card in DECK:
            prompt = pack.prompt(scape, card)
            mark = "*" if (scape, card) in own else " "
            tags = f" [{', '.join(prompt.tags)}]" if prompt.tags else ""
            yield f"{mark}{label(card):>3} {prompt.text}{tags}"
    yield "\nTraits"
    for trait in pack.traits:
        mark = " " if trait in built_in().traits else "*"
        yield f"{mark} {trait.name}: {trait.text} [{effects_of(trait)}]"
    verdict = "/pack load will ask about what follows." if doubts else "No faults."
    yield f"\n{verdict} Of the 104 prompts, {len(own)} (marked *) are the pack's own."
    yield from map(str, doubts)
