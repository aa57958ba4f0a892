"""What every way of opening a game is given, and must do."""

import secrets
from dataclasses import dataclass
from random import Random

from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.plans import Plan
from patternhall.tools.soak.side_requests import SideRequests
from patternhall.tools.soak.transcript import Message


@dataclass
class Opening:
    """Brings a game's players into one room.

    This plain one leaves it to the first participant to `create` the room.
    """

    context: Context
    plan: Plan
    side_requests: SideRequests
    rng: Random
    players: list[Identity]
    """For the plan's bots. `open` may put others in their place."""
    bystanders: list[Identity]
    """Players with no part in the game."""

    async def open(self) -> str | None:
        """Opens the room for `players` to join. Raises Halt."""
        return None

    async def close(self, last: Message) -> None:
        """Check what should follow from the game, given its last update. Raises Halt."""

    async def clean_up(self) -> None:
        """Cleans up after the game, however it went."""


def create_request(plan: Plan, public: bool = False) -> Message:
    """Builds the `create` that the plan's first bot sends, or its spectator if it has none."""
    seats = [f"ai:{seat.level}" if seat.kind == "ai" else "open" for seat in plan.seats]
    if "bot" in (kinds := [seat.kind for seat in plan.seats]):
        seats[kinds.index("bot")] = "me"
    return {
        "type": "create",
        "game": plan.mode.facts.game,
        "mode": plan.mode.facts.mode,
        "seats": seats + ["open"] * plan.spare_seat,
        "options": plan.options,
        "public": public,
        "key": secrets.token_hex(8),
    }
