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
    """Ask whether you have a recovery code, and for your passkeys' credential ids.

    Reply: AccountPage.
    """


class Identify(Request, tag="identify", frozen=True):
    """Ask whom a token, link or recovery code signs in. This uses nothing up. Reply: Identified."""

    code: Annotated[Word, SECRET]


class RecoveryCode(Request, tag="recovery_code", frozen=True):
    """Get a code that works as `link` in a `hello`, any number of times.

    It voids your last one. Reply: NewRecoveryCode.
    """


class PasskeyChallenge(Request, tag="passkey_challenge", frozen=True):
    """Get a WebAuthn challenge for one `add_passkey` or `use_passkey`.

    It lasts 10 minutes on this connection. This request and `use_passkey` work before `hello`.
    Reply: NewPasskeyChallenge.
    """


class AddPasskey(Request, tag="add_passkey", frozen=True):
    """Keep the discoverable credential that WebAuthn's `create` made.

    Send its id, clientDataJSON and attestationObject as base64url without padding. The relying
    party's id must be the page's host name. You can keep 10. Reply: Ok.
    """

    credential: CredentialId
    client_data: Base64
    attestation: Base64


class UsePasskey(Request, tag="use_passkey", frozen=True):
    """Trade the assertion from WebAuthn's `get` for a token to use in `hello`.

    Reply: PasskeyToken.
    """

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
