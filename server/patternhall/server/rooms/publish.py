"""Which of a room's viewers are sent an update after each kind of change, and what is listed."""

from patternhall.engine.match import seen_by
from patternhall.engine.mode import Event
from patternhall.protocol.values import Listing
from patternhall.server.rooms.game_clock import GameClock
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.viewers import Viewers


class Publisher:
    """Sends a room's viewers their updates after each kind of change.

    It also has the game clock take attendance, since a change may bring or end an absence.
    """

    __slots__ = ("_game_clock", "_viewers", "shown_paused")

    def __init__(self, viewers: Viewers, game_clock: GameClock) -> None:
        self._viewers, self._game_clock = viewers, game_clock
        self.shown_paused = False
        """Whether everyone has been told of the pause."""

    def after_commit(
        self,
        before: RoomState,
        state: RoomState,
        events: tuple[Event, ...],
        was_paused: bool,
        now: float,
    ) -> None:
        viewers, game_clock = self._viewers, self._game_clock
        beyond_a_move = state.head is not before.head or state.over
        everyone = beyond_a_move and (viewers.refresh(state) or _marks(state) != _marks(before))
        if beyond_a_move or was_paused or viewers.anyone_away:
            game_clock.take_attendance(state, viewers, now)
        if was_paused:
            everyone = everyone or self._owes_pause
            told = everyone or self.shown_paused or bool(seen_by(events, None))
            self.shown_paused = game_clock.paused and told
        now_ms = game_clock.game_ms(now, state.match)
        viewers.broadcast(state, events, everyone, now_ms, game_clock.paused)

    def after_reload(
        self, before: RoomState, state: RoomState, shown: tuple[object, ...], now: float
    ) -> None:
        """Update the viewers after a reload, since a commit that seemed to fail may have landed.

        `shown` is `public_state` from before.
        """
        viewers, paused = self._viewers, self._game_clock.paused
        now_ms = self._game_clock.game_ms(now, state.match)
        self.shown_paused = paused
        if self.public_state(state) != shown:
            viewers.broadcast(state, (), True, now_ms, paused)
        elif state.match and before.match:
            # Even an empty update would tell a racer of a rival's answer (H21).
            for viewer in viewers:
                seat = state.head.seat_of(viewer.player.id)
                if seat is not None and state.match.numbers[seat] != before.match.numbers[seat]:
                    viewers.show(viewer, state, now_ms, paused)

    def while_paused(self, state: RoomState, now: float) -> None:
        if self._owes_pause:
            self.shown_paused = True
            now_ms = self._game_clock.game_ms(now, state.match)
            self._viewers.broadcast(state, (), True, now_ms, True)

    @property
    def _owes_pause(self) -> bool:
        """Whether a pause is to last, and is news. Of a short one, viewers hear only the end."""
        return self._game_clock.paused and self._viewers.anyone_away and not self.shown_paused

    def after_viewers_changed(self, state: RoomState, now: float) -> bool:
        """Update the viewers after someone came, went or was renamed.

        Says whether everyone was sent an update.
        """
        viewers, game_clock = self._viewers, self._game_clock
        game_clock.take_attendance(state, viewers, now)
        changed = viewers.refresh(state)
        if changed:
            self.shown_paused = game_clock.paused
            now_ms = game_clock.game_ms(now, state.match)
            viewers.broadcast(state, (), True, now_ms, game_clock.paused)
        return changed

    def public_state(self, state: RoomState) -> tuple[object, ...]:
        seq = state.match.seq if state.match else 0
        return seq, self.shown_paused, self._viewers.cards, _marks(state)

    def listing(self, state: RoomState) -> Listing:
        code, created, seats = state.head.code, state.head.created, self._viewers.cards
        return Listing(code, created.game, created.mode, created.options, state.status, seats)

    def lobby_listing(self, state: RoomState, joinable: bool) -> Listing | None:
        """A public room's line in the lobby. None while there is nothing to join or to watch."""
        players = state.head.players
        left = players and not any(self._viewers.present(player.id) for player in players)
        watchable = not (left and state.head.mode.facts.timed)  # A run outlasts its players (R2).
        listed = not state.over and (watchable if state.match else joinable)
        return self.listing(state) if listed else None


def _marks(state: RoomState) -> tuple[object, ...]:
    return state.head.closed, state.head.assisted, state.head.rematch
