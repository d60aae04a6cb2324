"""The forms in which an entry or an epilogue is written. A long text takes several boxes."""

from collections.abc import Mapping

from cogs import prose
from cogs.kit import Choice, Form, Note, Option, Text
from cogs.kit.text import clip, lines, safe, tr, width
from cogs.kit.ui.payloads import LONGEST_BOX
from cogs.skate.common import phrases, routes
from cogs.skate.common.phrases import SCAPES, small
from cogs.skate.turns import arrival_screens, turn_screens
from engine.skate.model.pack import Pack
from engine.skate.model.state import Lucidity
from engine.skate.model.terms import LONGEST_ENTRY, Action, Page
from engine.skate.model.views import AlterView
from engine.words import LINE, NAME

MOST_FIELDS = 5
LONGEST_NOTE = 3900
BOXES = LONGEST_ENTRY // LONGEST_BOX  # and one more for an entry with emoji, as each takes two
FULL = LONGEST_BOX - 10  # Discord cuts a paste to fit, and may trim the spaces at its end.
NEARLY_FULL = 3000  # from here on, a box is followed by an empty one

# A later box's key says what stood between it and the one before, so that joining loses nothing.
_BREAKS = {"paragraph": "\n\n", "line": "\n", "word": " ", "letter": ""}

Field = Text | Choice | Note


def boxes(text: str, label: str, hint: str = "") -> list[Text]:
    found: list[Text] = []
    key = "entry"
    while True:
        left = BOXES - len(found) - 1
        head, kind, text = _split(text, left)
        if found:
            found.append(Text(key, tr("Continued"), head, required=False, long=True))
        else:
            found.append(Text(key, label, head, hint, long=True))
        if not text and (left <= 0 or width(head) <= NEARLY_FULL):
            return found
        key = f"{len(found) + 1} {kind}"


def _split(text: str, boxes_left: int) -> tuple[str, str, str]:
    """Cut off one box's worth, at the largest kind of break that lets the rest fit too."""
    if width(text) <= LONGEST_BOX or boxes_left < 0:
        return text, "paragraph", ""
    most = len(text.encode("utf-16-le")[: 2 * LONGEST_BOX].decode("utf-16-le", "ignore"))
    for kind, gap in _BREAKS.items():
        cut = text.rfind(gap, most // 2, most + len(gap))
        rest = text[cut + len(gap) :]
        if cut > 0 and width(rest) <= max(boxes_left, 1) * LONGEST_BOX:
            return text[:cut], kind, rest
    return text[:most], "letter", text[most:]


def may_be_cut(form: Form, typed: Mapping[str, object]) -> bool:
    """Whether its writer filled a box to the brim, as a longer paste does."""
    began = {box.key: box.value for box in form.fields if isinstance(box, Text)}
    changed = (text for key, text in typed.items() if text != began.get(key))
    return any(isinstance(text, str) and width(text) >= FULL for text in changed)


def joined(fields: Mapping[str, str]) -> str:
    text = fields.get("entry", "")
    for key, more in sorted(fields.items()):
        if key[0].isdigit() and more.strip():
            text += _BREAKS.get(key.partition(" ")[2], "") + more
    return text


def entry_form(game_id: int, view: AlterView, turn: Lucidity, pack: Pack) -> Form:
    hint = tr(
        "For {other}. *Italics*, **bold** and ||spoilers|| work.",
        other=clip(view.other, 12),
    )
    fields: list[Field] = [*boxes(turn.written.entry or "", tr("Your entry"), hint)]
    if len(fields) == 1:  # a longer entry fills the form, so *Add a question* asks these
        fields += _extras(view, turn)
    elif turn.page is not None:
        fields.append(_response(view.other, turn.written.response or "", suggested=False))
    if turn.page is None:
        fields.append(_then())
    if len(fields) < MOST_FIELDS:
        fields.insert(0, _note(view, turn, pack))
    title = tr("{scape} journal", scape=SCAPES[view.scape])
    return Form(title, routes.WRITE(game_id, view.step, seat=view.seat), fields)


def question_form(game_id: int, view: AlterView, turn: Lucidity) -> Form:
    return Form(
        tr("Before you seal"), routes.ASK(game_id, view.step, seat=view.seat), _extras(view, turn)
    )


def mending_form(game_id: int, step: int, page: Page, other: str, seat: int | None) -> Form:
    hint = tr("The journal will mark it as edited.")
    fields = [
        *boxes(page.entry or "", tr("Your entry"), hint),
        _response(other, page.response or "", suggested=False),
    ]
    return Form(tr("Edit an earlier entry"), routes.WRITE(game_id, step, seat=seat), fields)


def epilogue_form(game_id: int, prompt: str, text: str, seat: int | None) -> Form:
    hint = tr("It closes the keepsake. You can also send it to me as DMs.")
    fields: list[Field] = [Note(prompt), *boxes(text, tr("Your epilogue"), hint)]
    return Form(tr("Epilogue"), routes.EPILOGUE(game_id, seat=seat), fields)


def _note(view: AlterView, turn: Lucidity, pack: Pack) -> Note:
    other = phrases.short(view.other)
    established = [safe(thing) for thing in view.established]
    task = lines(
        arrival_screens.asks(view.found, other),
        f"**{phrases.verdict(turn.result)}**",
        *turn_screens.prompts(view, turn, pack),
        small(tr("You have established: {things}", things=established)) if established else None,
        *phrases.off_limits(view.off_limits, pack.index.topics),
    )
    room = LONGEST_NOTE - width(task) - 100
    if not (view.found and view.found.entry) or room < 200:
        return Note(task)
    theirs = prose.excerpt(view.found.entry, room)
    return Note(lines(tr("**{other} wrote:**", other=other), theirs, task))


def _extras(view: AlterView, turn: Lucidity) -> list[Field]:
    is_fresh = turn.page is None and not any(not one.message for one in turn.draft.passages)
    suggestion = _suggested_response(view) if is_fresh and not turn.written.response else None
    response = turn.written.response or suggestion or ""
    fields: list[Field] = [_response(view.other, response, suggested=bool(suggestion))]
    if turn.result.action is Action.PROGRESS:
        label = tr("What have you established?")
        hint = tr("A few words. Only you see them, when they come back in later turns.")
        named = turn.established or ""
        fields.append(Text("established", label, named, hint, limit=NAME, required=False))
    return fields


def _response(other: str, text: str, *, suggested: bool) -> Text:
    other = clip(other, 20)
    if suggested:
        hint = tr("A question for {other}. Keep, change or delete this one.", other=other)
    else:
        hint = tr("A question for {other}, if you like.", other=other)
    return Text(
        "response", tr("Response Prompt"), text, hint, limit=LINE, required=False, long=True
    )


def _then() -> Choice:
    options = [Option(tr("Seal my turn"), "seal", chosen=True), Option(tr("Save a draft"), "draft")]
    return Choice("then", tr("Then"), options)


def _suggested_response(view: AlterView) -> str | None:
    """A question to offer when the rules will tell the other Alter of this turn anyway."""
    if view.discloses is Action.HARM:
        return tr(
            "Something here has been disturbed, and you know by whom. What do you check first?"
        )
    if view.discloses is Action.COPY:
        return tr("Someone has been trying on your ways. What did they get wrong about you?")
    if view.discloses is Action.PROGRESS:
        return tr("I left something here that you can use. What is it, and why do you hesitate?")
    if view.trait.discloses:
        return tr("I let more slip than I meant to. What do you make of it?")
    return None
