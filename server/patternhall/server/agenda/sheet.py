"""An agenda as it is kept and compared, and as its player is shown it."""

from msgspec import Struct
from msgspec.structs import replace

from patternhall.protocol.agenda import (
    AgendaChanged,
    AgendaGame,
    AgendaOffer,
    AgendaTournament,
    News,
)
from patternhall.server.lobby.places import shown_search
from patternhall.server.players.presence import ShownPlace


class Sheet(Struct, frozen=True):
    """One player's agenda, with a wall time in place of each length of time.

    So it stays the same while time alone passes.
    """

    games: list[AgendaGame] = []
    offers: list[AgendaOffer] = []
    tournaments: list[AgendaTournament] = []
    news: list[News] = []
    place: ShownPlace | None = None

    def subjects(self) -> set[str]:
        """The rooms whose moves would change it, and the players whose names it shows."""
        seats = [seat for game in self.games for seat in game.seats]
        seats += [seat for item in self.news for seat in item.seats or ()]
        return {
            *(game.room for game in self.games),
            *(seat.id for seat in seats if seat and not seat.level),
            *(each.player.id for each in self.offers),
            *(each.player.id for each in self.news if each.player),
        }

    def shown(self, now_ms: int) -> AgendaChanged:
        def until(wall_ms: int | None) -> int | None:
            return None if wall_ms is None else max(0, wall_ms - now_ms)

        return AgendaChanged(
            games=[
                replace(
                    game,
                    clock_ms=until(game.clock_ms),
                    waited_ms=max(0, now_ms - game.waited_ms),
                    expires_ms=until(game.expires_ms),
                )
                for game in self.games
            ],
            offers=[replace(each, expires_ms=until(each.expires_ms)) for each in self.offers],
            search=shown_search(self.place, now_ms) if self.place else None,
            tournaments=[replace(it, starts_ms=until(it.starts_ms)) for it in self.tournaments],
            news=[replace(item, age_ms=max(0, now_ms - item.age_ms)) for item in self.news],
        )
