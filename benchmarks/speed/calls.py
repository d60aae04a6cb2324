"""One table at a time, so that no two edits merge and no two moves share a commit."""

from collections.abc import Iterable
from statistics import mean

from benchmarks.speed.hall import Hall, Paced, PacedCampaign, PacedDuel, Spent
from benchmarks.speed.plan import Figures, Plan
from benchmarks.speed.rig import bare_bot, running
from benchmarks.wire import Discord, Person, Trouble
from benchmarks.wire.players import WHY, Table

EXPIRED = 50027  # Discord's code for a token


class FourPlayers(PacedCampaign):
    """One round of a Challenge, in which each rolls and accepts, and the GM lets it stand."""

    NAMES = "Gil", "Ann", "Bo", "Cy", "Di"
    ROUNDS = 1

    async def _vote(self, tag: str, proposer: Person, about: Person, voter: Person) -> None:
        pass


def per_turn(discord: Discord, duels: Iterable[Table]) -> float:
    """Limited calls to a duel's channel and DMs, between the arrival of its first and last turn."""
    calls = turns = 0
    for duel in duels:
        first, *others = (m.sent_at for m in duel.people[0].dm.public if m.control(WHY))
        places = {str(place.id) for place in (duel.channel, *(who.dm for who in duel.people))}
        theirs = (call for call in discord.limited_calls if call.path.split("/")[2] in places)
        calls += sum(first <= call.at < max(others, default=first) for call in theirs)
        turns += len(others)
    return calls / turns


async def measure(plan: Plan) -> Figures:
    async with bare_bot() as bare, running(plan.database("alone")) as rig:

        async def play_out(kind: type[Paced], what: str) -> tuple[Hall, Spent]:
            async with Hall(rig, [kind]) as hall:
                for number in plan.rounds(what, 5, 2):
                    while len(hall.ended) == number:
                        await hall.round()
                        await bare.wave(1, "ping")
                return hall, await hall.spent()

        duels, dueling = await play_out(PacedDuel, "Duels")
        campaigns, campaigning = await play_out(FourPlayers, "Challenges")
        each = (dueling.on_moves + campaigning.on_moves) / (dueling.moves + campaigning.moves)
        alone = each / bare.each
        rig.discord.troubles.append(Trouble(calls="PATCH /webhooks", status=401, code=EXPIRED))
        late_campaigns, _ = await play_out(FourPlayers, "Challenges with no token")
    times = [call.at for call in rig.discord.limited_calls]

    def calls(start: float, end: float) -> int:
        return sum(start <= at < end for at in times)

    def per_round(hall: Hall) -> float:
        rounds = []
        for table in hall.ended:
            commands = [deed for deed in table.deeds if deed.data.get("name") == "challenge"]
            first_act = table.deeds[table.deeds.index(commands[0]) + 1]
            rounds.append(calls(first_act.sent_at, commands[1].sent_at))
        return mean(rounds)

    return {
        "limited_calls_per_duel_turn": per_turn(rig.discord, duels.ended),
        "limited_calls_per_challenge_round": per_round(campaigns),
        "limited_calls_per_challenge_round_no_token": per_round(late_campaigns),
        "lone_move_cpu_ratio": alone,
    }
