"""Ways back to a player whose token is lost: a recovery code, and passkeys."""

from typing import Annotated

from msgspec import Meta

from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Request
from patternhall.protocol.values import SECRET, Player, Secret, Word

Base64 = Annotated[str, Meta(max_length=4096, pattern="^[A-Za-z0-9_-]+$")]
"""In base64url, without padding."""
CredentialId = Annotated[str, Meta(max_length=1364, pattern="^[A-Za-z0-9_-]+$")]


class Account(Request, tag="account", frozen=True):
    """Whether you have a recovery code and passkeys. Reply: AccountPage."""


class Identify(Request, tag="identify", frozen=True):
    """Whom a token, link or recovery code signs in. A link is not used up. Reply: Identified."""

    code: Annotated[Word, SECRET]


class RecoveryCode(Request, tag="recovery_code", frozen=True):
    """Get a lasting code that works as `link` in a `hello`. Reply: NewRecoveryCode."""


class PasskeyChallenge(Request, tag="passkey_challenge", frozen=True):
    """Begin to add or use a passkey on this connection. Reply: NewPasskeyChallenge."""


class AddPasskey(Request, tag="add_passkey", frozen=True):
    """Keep what WebAuthn's `create` made. Reply: Ok."""

    credential: CredentialId
    client_data: Base64
    attestation: Base64


class UsePasskey(Request, tag="use_passkey", frozen=True):
    """Trade what WebAuthn's `get` signed for a token of its player. Reply: PasskeyToken."""

    credential: CredentialId
    client_data: Base64
    authenticator_data: Base64
    signature: Base64


class AccountPage(Ok, tag="ok", frozen=True):
    """`passkeys` holds credential ids, in base64url."""

    recovery_code: bool
    passkeys: list[str]


class Identified(Ok, tag="ok", frozen=True):
    player: Player
    played: bool
    """Whether they have a game, rating, tournament or role."""


class NewRecoveryCode(Ok, tag="ok", frozen=True):
    code: Secret


class NewPasskeyChallenge(Ok, tag="ok", frozen=True):
    challenge: str


class PasskeyToken(Ok, tag="ok", frozen=True):
    """A token for a `hello`. The connection stays who it was."""

    token: Secret
