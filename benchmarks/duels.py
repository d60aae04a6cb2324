"""Whole duels between scripted players, through the real rules and dice."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace
from tqdm import tqdm

from engine.chance import Chance, Seed
from engine.game import Context
from engine.skate.model import moves
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import Action, Level, Look, Options
from engine.skate.model.traits import Trait
from engine.skate.model.views import AlterView, alter_view
from engine.skate.practice import strategy
from engine.skate.rules import play
from engine.skate.table.invitations import invite

LONGEST = 200  # turns, restarts included; a duel that goes on beyond it is nobody's win
BATCH = 250


def always_wake_up(view: AlterView) -> Action:
    return Action.WAKE_UP


def one_progress(view: AlterView) -> Action:
    return Action.PROGRESS if view.turn == 1 else Action.WAKE_UP


def two_cards(view: AlterView) -> Action:
    return Action.PROGRESS if view.at_home and len(view.hand) < 2 else Action.WAKE_UP


def two_cards_and_copy(view: AlterView) -> Action:
    return two_cards(view) if view.at_home else Action.COPY


def one_progress_and_harm(view: AlterView) -> Action:
    return Action.HARM if view.turn == 4 and Action.HARM in view.actions else one_progress(view)


Plan = Callable[[AlterView], Action]
PLANS: dict[str, Plan] = {
    plan.__name__: plan
    for plan in (always_wake_up, one_progress, two_cards, two_cards_and_copy, one_progress_and_harm)
}


@dataclass(frozen=True)
class Player:
    style: Level | Plan
    awaken: int = 4
    trait: Trait | None = None

    def choose(self, view: AlterView) -> tuple[Action, bool]:
        if isinstance(self.style, Level):
            return strategy.choose(view, self.style)
        return self.style(view), False


def winner(players: Sequence[Player], seed: str) -> int | None:
    """The seat that wakes."""
    chance = Chance(Seed(hashlib.sha256(seed.encode()).hexdigest()))
    contexts = [Context(user, 0.0, chance) for user in (1, 2)]
    traits = tuple(player.trait for player in players if player.trait)
    pack = replace(built_in().index, traits=traits)
    duel = invite(contexts[0], 2, Scape.DREAM, Options(traits=bool(traits)), pack).state
    for player, ctx in zip(players, contexts, strict=True):
        trait = traits.index(player.trait) if player.trait else None
        accept = moves.Accept(f"Alter {ctx.actor}", awaken=player.awaken, trait=trait)
        duel = play(duel, accept, ctx).state

    while duel.ending is None and (step := duel.step) <= LONGEST:
        for seat, (player, ctx) in enumerate(zip(players, contexts, strict=True)):
            duel = play(
                duel, moves.TakeAction(step, *player.choose(alter_view(duel, seat))), ctx
            ).state
            turn = duel.alters[seat].lucidity
            if (
                turn is not None
                and turn.look is Look.OFFERED
                and isinstance(player.style, Level)
                and strategy.pays_to_look(alter_view(duel, seat), player.style)
            ):
                duel = play(duel, moves.PayToLook(step), ctx).state
            duel = play(duel, moves.Seal(step), ctx).state
    return duel.ending.winner if duel.ending else None


def _wins(players: Sequence[Player], seed: str, numbers: Iterable[int]) -> int:
    return sum(winner(players, f"{seed}/{number}") == 0 for number in numbers)


def win_rates(matches: Mapping[str, Sequence[Player]], duels: int, seed: int) -> dict[str, float]:
    """For each match, the share of its duels that the first player wins. No seed is used twice."""
    batches = [range(duels)[start : start + BATCH] for start in range(0, duels, BATCH)]
    rates = {}
    with ProcessPoolExecutor() as pool:
        for name, players in matches.items():
            wins = pool.map(partial(_wins, players, f"{seed}/{name}"), batches)
            rates[name] = sum(tqdm(wins, name, len(batches), leave=False, disable=None)) / duels
    return rates
