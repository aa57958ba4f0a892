"""Checks that a followed agenda soon shows each room, turn and offer as the logs have them."""

from tests.simulation.checks.check import Check, Violation

BEHIND_SECONDS = 3
"""For a room to load again, for changes to be gathered, and for a read."""


class Agendas(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._shown = {}
        self._checked_at = 0

    def replied(self, asked, reply):
        if asked.request["type"] == "agenda" and reply["type"] == "ok":
            self._shown[asked.transcript] = reply

    def pushed(self, transcript, push, frame):
        if push["type"] == "agenda":
            self._shown[transcript] = push

    def settled(self):
        observed = self.observed
        since = observed.now() - BEHIND_SECONDS
        calm = observed.undisturbed_since < since and observed.steady(since)
        if not calm or observed.now() < self._checked_at + 1:
            return
        self._checked_at = observed.now()
        for transcript, agenda in self._shown.items():
            for log in observed.logs.values() if transcript.open else ():
                true = [_line(state, transcript.player) for state in log.states_since(since)]
                if log.snapshots[0].stored_at >= since:
                    true.append((None, False))
                if (shown := _shown_line(agenda, log.code)) not in true:
                    what = f"{transcript.name} is shown {log.code} as {shown}, not as in {true}"
                    raise Violation("agenda", what)


def _line(state, player):
    """What a room is to a player: its status and their turn, and whether it is an offer to them."""
    head, seat = state.head, state.head.seat_of(player)
    reserved = player in [who.id for who in head.created.reserved if who]
    offered = state.status == "waiting" and reserved and seat is None
    if state.over or (seat is None and player != head.created.creator):
        return None, offered
    turn = seat is not None and state.match is not None and bool(state.match.prompt(seat))
    return (state.status, turn), offered


def _shown_line(agenda, code):
    games = [
        (game["status"], game["your_turn"]) for game in agenda["games"] if game["room"] == code
    ]
    offered = any(offer["room"] == code and not offer["sent"] for offer in agenda["offers"])
    return games[0] if games else None, offered
