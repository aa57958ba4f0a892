"""The host at `patternhall admin`, who repeats a command until a server has answered it."""

import json
from dataclasses import dataclass

from patternhall.protocol.errors import Refusal

RETRY_SECONDS = 2


@dataclass(eq=False)
class Command:
    fields: dict
    given_at: float
    server: object = None
    """The one that has it now, or that answered it."""
    succeeded: bool = False


class Admin:
    def __init__(self, sim):
        self._sim = sim
        self.pending = []
        self._closing = set()

    def give(self, type, then=None, **fields):
        command = Command({"type": type, **fields}, self._sim.clock.now())
        self.pending.append(command)
        self._sim.checker.commanded(command)
        self._keep_trying(command, then)

    def close_stuck_rooms(self):
        """Closes games with no clock that would wait for ever for a player who cannot return."""
        players = self._sim.players
        refused = {p.id for p in players if p.client.refused}
        for code, log in self._sim.checker.observed.logs.items() if refused else ():
            gone = refused - {p.id for p in players if code in p.rooms and not p.client.refused}
            stuck = not log.state.over and any(log.waits_for(player) for player in gone)
            if stuck and code not in self._closing:
                self._closing.add(code)
                self.give("close", room=code)

    def _keep_trying(self, command, then):
        if command not in self.pending:
            return
        if not (command.server and command.server.alive):
            command.server = self._sim.pick_server()
            if command.server:
                command.server.spawn(self._try(command, then))
        self._sim.clock.later(RETRY_SECONDS, lambda: self._keep_trying(command, then))

    async def _try(self, command, then):
        try:
            await command.server.app.admin.run(json.dumps(command.fields).encode())
            command.succeeded = True
        except Refusal as refusal:
            if refusal.error.code == "unavailable":
                command.server = None
                return
        self.pending.remove(command)
        self._sim.checker.command_answered(command)
        if then:
            self._sim.clock.later(0, then)
