import logging
import sys

from ops.logs import Discreet


def formatted(message, exc_info=None):
    record = logging.LogRecord("cogs", logging.ERROR, "", 0, message, (), exc_info)
    return Discreet("bot.token").format(record)


def test_a_traceback_has_its_places_and_types_but_no_message():
    journal = "I dreamt of the sea"
    try:
        try:
            int(journal)
        except ValueError as error:
            raise KeyError(journal) from error
    except KeyError:
        line = formatted("Fault", sys.exc_info())
    assert all(part in line for part in ("test_logs.py", "ValueError", "KeyError"))
    assert journal not in line


def test_tokens_are_left_out():
    line = formatted("bot.token at /webhooks/12/reply.token/messages and /interactions/3/other")
    assert line.endswith("… at /webhooks/12/…/messages and /interactions/3/…")


def test_an_error_given_as_an_argument_is_named_without_its_message():
    error = ValueError("I dreamt of the sea")
    error.add_note("on the shore")
    error.add_note("on POST /channels/1/messages")
    record = logging.LogRecord("cogs", logging.INFO, "", 0, "Game %d: %s", (7, error), None)
    assert Discreet().format(record).endswith("Game 7: ValueError, on POST /channels/1/messages")
