from tests.commands import Case
from tests.commands.chaser import campaign

CASES = [
    Case(
        "chaser say",
        "(?s)Juniper.*Written by.*I wade in",
        {"who": "Juniper"},
        before=campaign,
        form={"text": "I wade in."},
    )
]
