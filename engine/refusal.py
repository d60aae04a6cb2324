"""The one way to say no."""


class Refusal(Exception):
    """Nothing changed, and the message tells the person why and what to do.

    The message is shown as plain text, so it may quote what somebody typed.
    """


class Stale(Refusal):
    """The step that a button belongs to is over. The person is shown the present one."""
