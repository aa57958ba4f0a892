"""Checks that a token or a recovery code lets its own player in until it is replaced.

A link does so once, and for ten minutes.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from math import inf

from patternhall.protocol.replies import Close
from tests.simulation.checks.check import Check, Violation
from tests.simulation.checks.notices import Notice
from tests.simulation.checks.observed import Asked

LINK_SECONDS = 600
REVOKED_BY = {
    "token": ("replace_token", "delete_player"),
    "link": ("replace_token", "delete_player", "link"),
    "code": ("replace_token", "delete_player", "recovery_code"),
}
"""By the field of the reply that gives each kind of credential."""


@dataclass
class Credential:
    """A token, a link or a recovery code."""

    kind: str
    player: str
    asked: Asked
    """The request that it answered."""
    given_at: float
    revoked: Notice | None = None
    tries: list = field(default_factory=list)
    used: bool = False


class Tokens(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._credentials = {}
        self._tokens = {}
        """Each transcript's."""
        self._changes = defaultdict(dict)
        """By player: each request that may revoke something, and when it was answered."""

    def requested(self, asked):
        if asked.request["type"] in ("link", "recovery_code", "replace_token", "delete_player"):
            self._changes[asked.transcript.player][asked] = inf
        elif asked.request["type"] == "hello" and "link" in asked.request:
            self._credentials[asked.request["link"]].tries.append(asked)

    def replied(self, asked, reply):
        transcript, kind, now = asked.transcript, asked.request["type"], self.observed.now()
        shown = self._credentials.get(asked.request.get("token") or asked.request.get("link"))
        if reply["type"] == "error" and reply["code"] == "bad_token":
            self._check_may_be_refused(shown or self._tokens[transcript], "was refused")
        if asked in self._changes[transcript.player]:
            self._changes[transcript.player][asked] = now
        if reply["type"] == "error":
            return
        if shown:
            self._check_welcome(asked, shown)
        if kind in ("replace_token", "recovery_code"):
            for old in self._credentials.values():
                earlier = old.player == transcript.player and old.given_at <= asked.arrived
                if earlier and kind in REVOKED_BY[old.kind]:
                    old.revoked = old.revoked or Notice(transcript.server, now)
        for given in REVOKED_BY:
            if given in reply and reply[given] not in self._credentials:
                self._credentials[reply[given]] = Credential(given, transcript.player, asked, now)
        if "token" in reply:
            self._tokens[transcript] = self._credentials[reply["token"]]

    def closed(self, transcript, close_code):
        if close_code == Close.SIGNED_OUT:
            self._check_may_be_refused(self._tokens[transcript], "was signed out")

    def settled(self):
        for transcript, token in self._tokens.items():
            revoked = transcript.open and token.revoked
            if revoked and revoked.has_reached(self.observed, transcript):
                raise Violation("token", f"{transcript.name} is still in, with a replaced token")

    def _check_welcome(self, asked, shown):
        name, problem = asked.transcript.name, None
        if shown.player != asked.transcript.player:
            problem = "another player's"
        elif shown.revoked and shown.revoked.at < asked.arrived:
            problem = "a revoked"
        elif shown.kind == "link" and shown.used:
            problem = "a used"
        elif shown.kind == "link" and asked.arrived > shown.given_at + LINK_SECONDS:
            problem = "an expired"
        if problem:
            raise Violation(shown.kind, f"{name} got in with {problem} {shown.kind}")
        shown.used = True

    def _check_may_be_refused(self, credential, what):
        kind, since = credential.kind, credential.asked.arrived
        too_late = kind == "link" and self.observed.now() > since + LINK_SECONDS
        revokers = [
            asked
            for asked, answered_at in self._changes[credential.player].items()
            if answered_at >= since
            and asked is not credential.asked
            and asked.request["type"] in REVOKED_BY[kind]
        ]
        used_up = kind == "link" and len(credential.tries) > 1
        if not (revokers or too_late or used_up):
            raise Violation(kind, f"a good {kind} of {credential.player} {what}")
