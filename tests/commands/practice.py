from tests.commands import Case

CASES = [Case("chaser practice", "One scene of Dreamchaser")]
