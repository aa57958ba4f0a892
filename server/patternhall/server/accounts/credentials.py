"""Ways back to a player whose token is lost: a recovery code, and passkeys."""

import re
from dataclasses import dataclass, field
from math import inf
from textwrap import wrap
from weakref import WeakKeyDictionary

from webauthn.helpers import bytes_to_base64url

from patternhall.protocol import account as ask
from patternhall.protocol.account import (
    AccountPage,
    Identified,
    NewPasskeyChallenge,
    NewRecoveryCode,
    PasskeyToken,
)
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import TOKEN_PATTERN
from patternhall.server.accounts import passkeys
from patternhall.server.accounts.account_change import change_account
from patternhall.server.accounts.devices import Devices
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import bans, credentials, players
from patternhall.server.store.interface import Sql, write

CHALLENGE_SECONDS = 600
PASSKEY_COST = 10
"""In queries. Checking a signature holds the reactor far longer than a look-up does."""
_SPENT = b"", -inf


@dataclass(frozen=True)
class Credentials:
    context: Context
    devices: Devices
    _challenges: WeakKeyDictionary[Session, tuple[bytes, float]] = field(
        default_factory=WeakKeyDictionary
    )
    """Each connection's last, and when it lapses. So no other node needs to know of it."""

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Account: self.account,
                ask.Identify: self.identify,
                ask.RecoveryCode: self.recovery_code,
                ask.PasskeyChallenge: self.passkey_challenge,
                ask.AddPasskey: self.add_passkey,
                ask.UsePasskey: self.use_passkey,
            }
        )

    async def account(self, session: Session, request: ask.Account, reply: Reply) -> None:
        player_id = session.player.id

        def work(sql: Sql) -> AccountPage:
            has_code = credentials.has_recovery_code(sql, player_id)
            return AccountPage(has_code, credentials.passkey_ids(sql, player_id))

        reply(await session.query(work))

    async def identify(self, session: Session, request: ask.Identify, reply: Reply) -> None:
        code, now_ms = ids.tidy(request.code), self.context.clock.wall_ms()
        is_token = re.fullmatch(TOKEN_PATTERN, request.code) is not None

        def work(sql: Sql) -> Identified | None:
            player = (
                players.by_token(sql, ids.hashed(request.code))[0]
                if is_token
                else players.link_holder(sql, ids.hashed(code), now_ms)
            )
            return Identified(player, players.has_played(sql, player.id)) if player else None

        # Nobody can guess a token, so only a wrong link counts as a guess.
        identified = await session.query(work, code=None if is_token else code)
        if identified is None:
            self.context.rates.wrong_codes.charge(session.address)
            raise players.wrong_link()
        reply(identified)

    async def recovery_code(
        self, session: Session, request: ask.RecoveryCode, reply: Reply
    ) -> None:
        context, player_id = self.context, session.player.id
        if session.gone:
            return  # It would void the old code, and nobody would learn the new one.
        context.rates.queries.spend(player_id)
        code, now_ms = ids.new_code(context.rng, ids.RECOVERY_LENGTH), context.clock.wall_ms()
        await change_account(
            session,
            lambda sql: credentials.set_recovery_code(sql, player_id, ids.hashed(code), now_ms),
        )
        reply(NewRecoveryCode("-".join(wrap(code, 4))))

    async def passkey_challenge(
        self, session: Session, request: ask.PasskeyChallenge, reply: Reply
    ) -> None:
        if session not in self._challenges:  # Only once, or a nobody could stay for ever.
            session.wait_for_hello(CHALLENGE_SECONDS)
        challenge = self.context.rng.randbytes(32)
        self._challenges[session] = challenge, self.context.clock.now() + CHALLENGE_SECONDS
        reply(NewPasskeyChallenge(bytes_to_base64url(challenge)))

    async def add_passkey(self, session: Session, request: ask.AddPasskey, reply: Reply) -> None:
        passkey = passkeys.check_new(request, self._take_challenge(session), session.player.id)
        now_ms = self.context.clock.wall_ms()

        def work(sql: Sql) -> None:
            if not credentials.add_passkey(sql, passkey, now_ms):
                raise Refusal("illegal", "this passkey has been added already")

        await change_account(session, work)
        reply(Ok())

    async def use_passkey(self, session: Session, request: ask.UsePasskey, reply: Reply) -> None:
        context, challenge = self.context, self._take_challenge(session)
        passkey = await session.query(lambda sql: credentials.find_passkey(sql, request.credential))
        if passkey is None:
            raise passkeys.wrong_passkey()
        sign_count = passkeys.check_use(
            request, challenge, passkey, context.settings.allowed_origins
        )
        token, now_ms = ids.new_token(context.rng), context.clock.wall_ms()
        address = session.address

        def work(sql: Sql) -> None:
            if not credentials.count_use(sql, passkey, sign_count, now_ms):
                raise passkeys.wrong_passkey()
            bans.refuse_banned(sql, passkey.player, address, now_ms)
            players.add_device(sql, passkey.player, ids.hashed(token), now_ms)

        await write(context.store, work)
        await self.devices.make_room_for(passkey.player, ids.hashed(token))
        reply(PasskeyToken(token))

    def _take_challenge(self, session: Session) -> bytes:
        """Take the connection's passkey challenge, and pay for one try at it. Raises Refusal."""
        self.context.rates.queries.spend(session.payer, PASSKEY_COST)
        challenge, lapses_at = self._challenges.get(session, _SPENT)
        self._challenges[session] = _SPENT
        if lapses_at < self.context.clock.now():
            raise Refusal("illegal", "first ask for a `passkey_challenge` on this connection")
        return challenge
