"""Who holds a seat, as logs and summaries store it."""

from msgspec import Struct

from patternhall.protocol.values import Kind, Player

AI_PREFIX = "ai:"


class Occupant(Struct, frozen=True, array_like=True):
    """Whoever holds a seat. It has no name, because names change and can be erased."""

    id: str
    kind: Kind

    @staticmethod
    def of(player: Player) -> "Occupant":
        return Occupant(player.id, "bot" if player.bot else "human")

    @property
    def level(self) -> str | None:
        return self.id.removeprefix(AI_PREFIX) if self.kind == "ai" else None
