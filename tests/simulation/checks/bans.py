"""Checks that a ban closes connections, ends games, and keeps its subject out until lifted."""

from patternhall.protocol.replies import Close
from tests.simulation.checks.check import Check, Violation
from tests.simulation.checks.notices import Notice, check_gave_up_rooms


class Bans(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._banned, self._lifted_at = {}, {}
        self._players = {}
        """By token, link or recovery code."""

    def command_answered(self, command):
        kind, subject = command.fields["type"], command.fields.get("subject")
        if kind == "unban":
            self._lifted_at[subject] = self.observed.now()
        elif kind == "ban" and command.succeeded:
            self._banned[subject] = Notice(command.server, self.observed.now())
            check_gave_up_rooms(
                "ban", self.observed, subject, command.given_at, against_players=True
            )

    def replied(self, asked, reply):
        transcript, request = asked.transcript, asked.request
        for credential in ("token", "link", "code"):
            if reply["type"] == "ok" and credential in reply:
                self._players[reply[credential]] = transcript.player
        if request["type"] != "hello":
            return
        if reply["type"] == "ok":
            if any(notice.at < asked.arrived for notice in self._bans_on(transcript)):
                raise Violation("ban", f"{transcript.name} got in, though banned")
        elif reply["code"] == "forbidden":
            player = self._players.get(request.get("token") or request.get("link"))
            self._check_may_be_banned(transcript, player, asked.arrived)

    def closed(self, transcript, close_code):
        if close_code == Close.BANNED:
            self._check_may_be_banned(transcript, transcript.player, transcript.opened_at)

    def settled(self):
        for transcript in self.observed.connections() if self._banned else ():
            for notice in self._bans_on(transcript) if transcript.player else ():
                if notice.has_reached(self.observed, transcript):
                    raise Violation("ban", f"{transcript.name} is still in, though banned")

    def _bans_on(self, transcript):
        return [
            self._banned[subject]
            for subject in (transcript.player, transcript.connection.address)
            if subject in self._banned
            and not self.observed.commanded(type="unban", subject=subject)
        ]

    def _check_may_be_banned(self, transcript, player, since):
        for subject in (player, transcript.connection.address):
            given = self.observed.commanded(type="ban", subject=subject)
            if given and self._lifted_at.get(subject, since) >= since:
                return
        raise Violation("ban", f"{transcript.name} was turned away, and is not banned")
