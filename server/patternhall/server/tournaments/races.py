"""Telling a tournament who has finished its race, while the others still run (H21)."""

from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from patternhall.engine.mode import Timed
from patternhall.protocol.errors import Refusal
from patternhall.server.context import Context
from patternhall.server.rooms.room import Room
from patternhall.server.rooms.state import RoomState
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments.runner import Runner
from patternhall.server.tournaments.state import Tournament


@dataclass(frozen=True)
class RaceReports:
    context: Context
    runner: Runner

    def room_changed(self, room: Room, before: RoomState | None) -> None:
        state = room.state
        code, match = state.head.created.tournament, state.match
        if not (code and match and match.mode.facts.timed) or state.over:
            return
        if before and before.match and len(before.match.in_play()) != len(match.in_play()):
            race = cast(Timed, match.mode)
            endings = {
                who.id: ending
                for seat, who in enumerate(state.head.seats)
                if who and (ending := race.ending(match.state, seat))
            }
            self.context.spawn(self._report(code, room.code, endings))

    async def _report(self, code: str, room: str, endings: dict[str, str]) -> None:
        def note(sql: Sql, tournament: Tournament) -> None:
            for _, game in tournament.live_games():
                if game.room == room and len(endings) > len(game.stopped):
                    game.stopped = list(endings)
                    game.finishers = [player for player in endings if endings[player] == "finished"]

        with suppress(Refusal):  # Each report has all that the earlier ones had.
            await self.runner.change(code, note)
