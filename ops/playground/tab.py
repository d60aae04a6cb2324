"""One browser tab: who is looking where, what they see, and what they do there."""

from typing import Any

from discord import AppCommandType
from msgspec import Struct
from simcord import BackendError, InteractionResult, ResponseMessage, SetupError

from engine.refusal import Refusal
from ops.playground.composer import Composer, Unfinished
from ops.playground.room import Room
from ops.playground.simulator import Upload, stored
from ops.playground.stage import Json, boxes, controls

LONGEST_MESSAGE = 2000
CHANGED = "That message has changed, so nothing was sent."


class Request(Struct):
    """What the page asks for. `do` names it, and each kind uses a few of the other fields."""

    do: str
    target: str = ""  # the id of a message or person
    name: str = ""  # of a control, emoji, app command or person
    text: str = ""
    values: dict[str, list[str]] = {}  # by control
    files: dict[str, list[Upload]] = {}  # by control


class Tab:
    def __init__(self, room: Room) -> None:
        self._room, self._env = room, room.stage.env
        self._form: InteractionResult | None = None
        self._shown: dict[str, str] = {}
        self._look("", "")

    def view(self) -> Json:
        """What to show. Only the messages that changed since the last view come with HTML."""
        room, person = self._room, self.person
        drawn = {
            str(message.id): room.drawing.message(message, person.id)
            for message in room.messages(person, self.place)
        }
        changed = {key: html for key, html in drawn.items() if self._shown.get(key) != html}
        self._shown = drawn
        return {
            "person": person.name,
            "place": self._place_name,
            "order": list(drawn),
            "changed": changed,
            "people": [
                {
                    "name": one.name,
                    "id": str(one.id),
                    "alerts": sum(room.alerts(one, place) for place in room.places(one).values()),
                }
                for one in room.stage.people
            ],
            "places": [
                {
                    "name": name,
                    "id": str(place.id),
                    "kind": "dm" if name == "DMs" else "thread" if place.is_thread else "channel",
                    "unread": bool(room.unread(person, place)),
                    "alerts": room.alerts(person, place),
                }
                for name, place in room.places(person).items()
            ],
            "apps": {
                kind.name: [app["name"] for app in self._apps(kind)]
                for kind in (AppCommandType.user, AppCommandType.message)
            },
        }

    async def answer(self, request: Request) -> Json:
        if request.do == "offer":
            hint, offers = await self._composer.offers(request.text)
            return {"hint": hint, "offers": offers}
        await self._room.catch_up()
        try:
            result = await self._do(request)
        except Unfinished as unfinished:
            return {"text": unfinished.text, "trouble": unfinished.reason}
        except (Refusal, SetupError, BackendError) as error:
            return {"trouble": str(error)}
        if result is None:
            return {}
        if not result.acknowledged:
            return {"trouble": "The application did not respond."}
        self._form = result if result.modal else None
        return {"form": self._room.drawing.form(result.modal)} if result.modal else {}

    def _look(self, who: str, where: str) -> None:
        people = self._room.stage.people
        self.person = next((one for one in people if one.name == who), people[0])
        places = self._room.places(self.person)
        self._place_name = where if where in places else next(iter(places))
        self.place = places[self._place_name]
        in_dm = self.place.id == self.person.dm.id
        self._hand: Any = self.person.member.user if in_dm else self.person.member
        self._composer = Composer(self.person, self.place)
        self._shown = {}

    async def _do(self, request: Request) -> Any:
        hand, name = self._hand, request.name
        match request.do:
            case "look":
                self._look(name, request.text)
            case "send" if request.text.lstrip().startswith("/"):
                return await self._composer.run(request.text, request.files.get("", []))
            case "send":
                files = request.files.get("", [])
                await self.person.say(_sendable(request.text), self.place, files=files)
            case "edit":
                await hand.edit(self._message(request), _sendable(request.text))
            case "delete":
                await hand.delete(self._message(request))
            case "dismiss":
                self._room.dismissed.add(self._message(request).id)
            case "react":
                message = self._message(request)
                had = stored(message).reaction_for(name)
                adds = had is None or self.person.id not in had.user_ids
                await hand.set_reaction(message, name, reacted=adds)
            case "press":
                self._control(request)
                return await hand.click(self._message(request), custom_id=name)
            case "choose":
                picks = self._picks(self._control(request), request.values.get(name, []))
                return await hand.select(self._message(request), picks, custom_id=name)
            case "submit":
                return await self._submit(request)
            case "app":
                return await self._use_app(request)
        return None

    def _message(self, request: Request) -> ResponseMessage:
        for message in self._room.messages(self.person, self.place):
            if str(message.id) == request.target:
                return ResponseMessage(self._env, message)
        raise Refusal("That message is gone.")

    def _control(self, request: Request) -> Json:
        for control in controls(self._message(request)):
            if control.get("custom_id") == request.name and not control.get("disabled"):
                return control
        raise Refusal(CHANGED)

    def _picks(self, menu: Json, values: list[str]) -> list[Any]:
        if "options" not in menu:
            return [one.member for one in self._room.stage.people if str(one.id) in values]
        if set(values) - {option["value"] for option in menu["options"]}:
            raise Refusal(CHANGED)
        return values

    async def _submit(self, request: Request) -> Any:
        if self._form is None or (form := self._form.modal) is None:
            raise Refusal("That form is closed.")
        filled: Json = {}
        for box in boxes(form):
            key = box["custom_id"]
            values = request.values.get(key, [])
            match box["type"]:
                case 4:  # text
                    filled[key] = "".join(values)
                case 19:  # files
                    filled[key] = request.files.get(key, [])
                case 21:  # radio buttons
                    filled[key] = next(iter(values), None)
                case 23:  # one checkbox
                    filled[key] = bool(values)
                case _:
                    filled[key] = self._picks(box, values)
                    least, most = box.get("min_values") or 1, box.get("max_values") or 25
                    if (values or box.get("required")) and not least <= len(values) <= most:
                        raise Refusal(
                            "{label}: pick from {least} to {most}.",
                            label=box["label"],
                            least=least,
                            most=most,
                        )
        return await self._hand.submit_modal(self._form, filled)

    def _apps(self, kind: AppCommandType) -> list[Json]:
        return self._env.apps(self.person.id, self.place.id, kind)

    async def _use_app(self, request: Request) -> InteractionResult:
        people = [self._env.bot_id, *(one.id for one in self._room.stage.people)]
        is_person = request.target in map(str, people)
        target = int(request.target) if is_person else stored(self._message(request))
        return await self._env.use_app(self._hand, self.place, request.name, target)


def _sendable(text: str) -> str:
    if len(text := text.strip()) > LONGEST_MESSAGE:
        raise Refusal(
            "A message holds {most} characters, and this has {length}.",
            most=LONGEST_MESSAGE,
            length=len(text),
        )
    return text
