"""The one way to say no."""

from engine.language import Phrase


class Refusal(Exception):
    """Nothing changed, and the message tells the person why and what to do.

    It takes a `Phrase`, or a phrase's message and values, and is worded only when it is shown.
    The message is shown as plain text, so it may quote what somebody typed.
    """

    def __init__(self, *args: object, **values: object) -> None:
        super().__init__(*args)
        self.values = values

    def __str__(self) -> str:
        if len(self.args) == 1 and isinstance(self.args[0], str):
            return str(Phrase(self.args[0], **getattr(self, "values", {})))
        return super().__str__()

    def __reduce__(self) -> tuple[object, ...]:
        # Unpickling must skip `__init__`, whose arguments differ between subclasses.
        return _rebuilt, (type(self), *self.args), vars(self)


class Stale(Refusal):
    """The step that a button belongs to is over. The person is shown the present one."""


def _rebuilt(kind: type[Refusal], *args: object) -> Refusal:
    return kind.__new__(kind, *args)
