"""Carrying a campaign on from its export, with new dice and nobody seated but the importer."""

import io
import zipfile

from msgspec.structs import replace

from engine.chaser.campaign.dream_map import BOARD
from engine.chaser.model.action import Challenge, Spot
from engine.chaser.model.events import CampaignImported, Events, SessionEnded
from engine.chaser.model.marks import CARRIED, only
from engine.chaser.model.session import Phase, Session
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import MAX_CHALLENGES
from engine.chaser.model.update import free_name
from engine.chaser.rules import RULES
from engine.chaser.transfer.bounds import highest_id
from engine.chaser.transfer.export import CampaignExport
from engine.chaser.transfer.vetting import vet
from engine.codec import Packed, encode
from engine.export import LARGEST, opened, read_game
from engine.game import Context, Outcome
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import NOBODY


class Import:
    """A file that has passed every check. It is made in a worker process, and `begin` is quick."""

    def __init__(self, data: bytes) -> None:
        self.doubts: list[Phrase] = []
        game, json = opened(_unzipped(data) if data.startswith(b"PK") else data, self.doubts)
        self.size = len(json)
        if game != RULES.kind:
            raise Refusal("This file holds another game. Only a Dreamchaser campaign can go on.")
        file: CampaignExport = read_game(json, CampaignExport, RULES)
        vet(file)
        self.table = file.table
        self._prepared = _prepared(file.table, self.doubts)
        history = [replace(moment.event, dated=moment.at) for moment in file.history]
        self._step = highest_id((self.table, *history)) + 1
        self.history = Packed(Events, map(encode, history))

    def begin(self, ctx: Context) -> Outcome[Campaign]:
        old, step = self.table, self._step
        everyone = old.whole_cast.items()
        # The GM's allies come with the GM's seat. Other people must agree first.
        theirs = {
            key: one.but(player=ctx.actor)
            for key, one in everyone
            if one.ally and one.player in (*old.gms, ctx.actor, NOBODY)
        }
        unclaimed = {key: one for key, one in everyone if key not in theirs}
        state = only(old, CARRIED).but(
            gm=ctx.actor,
            seed_hash=ctx.chance.seed.hash,
            serial=step,
            map=old.map.without_ballots(),
            session=_resumed(old.session),
            characters=theirs,
            challenges={
                key: one.but(spot=Spot(), cast=())
                for key, one in sorted(old.challenges.items())
                if not one.spot.private
            },
            desk=old.desk.but(active={}, prepared=self._prepared),
            unclaimed=unclaimed,
            epilogues={key: one.but(post="") for key, one in old.epilogues.items()},
        )
        events: list[Events] = []
        if old.session.phase is Phase.GRATITUDE:
            events.append(SessionEnded(old.session.but(phase=Phase.OVER), step=step))
        events.append(CampaignImported(ctx.actor, state.seed_hash, step=step))
        return Outcome(state, self.history.followed_by(events), answer=BOARD)


def _unzipped(data: bytes) -> bytes:
    """A long campaign's file comes zipped, and only then is it small enough for Discord to take."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # macOS adds a hidden file of the same name.
            (name,) = (n for n in archive.namelist() if n.endswith(".json") and "._" not in n)
            with archive.open(name) as file:
                return file.read(LARGEST + 1)
    except MemoryError:
        raise
    except Exception:  # Each kind of compression has errors of its own.
        raise Refusal(
            "This zip archive is damaged, or doesn't hold exactly one .json file. "
            "Use the .json or .json.zip as the bot sent it."
        ) from None


def _prepared(old: Campaign, doubts: list[Phrase]) -> tuple[Challenge, ...]:
    """Channels are left behind, so the Challenges of private threads go to the desk."""
    desk = list(old.desk.prepared)
    for one in old.challenges.values():
        if not one.spot.private:
            continue
        # If it was revealed from the desk and is unedited, it takes the place of that copy.
        desk = [it for it in desk if _as_written(it) != _as_written(one)]
        if len(desk) < MAX_CHALLENGES:
            name = free_name(one.name, [it.name for it in desk])
            desk.append(Challenge(one.id, name, one.ratings, one.tags, one.damage))
        else:
            doubts.append(
                Phrase(
                    "The desk is full, so the private Challenge “{name}” is only in your file.",
                    name=one.name,
                )
            )
    return tuple(desk)


def _as_written(challenge: Challenge) -> object:
    return challenge.name, challenge.ratings, challenge.tags


def _resumed(session: Session) -> Session:
    """Leave the end of a session: it would wait for, and mention, people who aren't here yet."""
    if session.phase in (Phase.PLAYING, Phase.BELIEF):
        return session.but(phase=Phase.PLAYING, belief=(), thanks=())
    return session.but(phase=Phase.OVER, thanks=())
