"""Checking what a browser's WebAuthn calls give, with the `webauthn` library.

A passkey belongs to the host name at which it was made, and signs in there only. So the server
need not know its own address, and no other site can pass our challenge on to a player.
"""

from collections.abc import Sequence
from urllib.parse import urlsplit

from webauthn import verify_authentication_response, verify_registration_response
from webauthn.helpers import base64url_to_bytes, bytes_to_base64url, parse_client_data_json

from patternhall.protocol.account import AddPasskey, UsePasskey
from patternhall.protocol.errors import Refusal
from patternhall.server.store.credentials import Passkey

MAX_ORIGIN = 300


def wrong_passkey() -> Refusal:
    return Refusal("bad_token", "this passkey is unknown or revoked, or its answer is wrong")


def check_new(request: AddPasskey, challenge: bytes, player_id: str) -> Passkey:
    """Verify a new passkey, or raise Refusal."""
    response = {"clientDataJSON": request.client_data, "attestationObject": request.attestation}
    try:
        origin = parse_client_data_json(base64url_to_bytes(request.client_data)).origin
        made = verify_registration_response(
            credential=_credential(request.credential, response),
            expected_challenge=challenge,
            expected_rp_id=_host(origin),
            expected_origin=origin,
        )
    except Exception:  # The library lets through whatever its parsers raise.
        raise Refusal("malformed", "this is no new passkey for the last challenge") from None
    passkey_id = bytes_to_base64url(made.credential_id)
    if passkey_id != request.credential:
        raise Refusal("malformed", "`credential` is not the id of this passkey")
    return Passkey(passkey_id, player_id, origin, made.credential_public_key, made.sign_count)


def check_use(
    request: UsePasskey, challenge: bytes, passkey: Passkey, allowed_origins: Sequence[str]
) -> int:
    """Verify a passkey's signature, and give its count of uses. Raises Refusal.

    The site may have moved to another port, which must be among `allowed_origins` if those are set.
    The count is not checked: each device with a synced passkey counts for itself, and the challenge
    already keeps an answer from being used twice.
    """
    response = {
        "clientDataJSON": request.client_data,
        "authenticatorData": request.authenticator_data,
        "signature": request.signature,
    }
    try:
        origin = parse_client_data_json(base64url_to_bytes(request.client_data)).origin
        same_site = _host(origin) == _host(passkey.origin)
        allowed = same_site and (not allowed_origins or origin in allowed_origins)
        return verify_authentication_response(
            credential=_credential(request.credential, response),
            expected_challenge=challenge,
            expected_rp_id=_host(passkey.origin),
            expected_origin=origin if allowed else passkey.origin,
            credential_public_key=passkey.public_key,
            credential_current_sign_count=0,
        ).new_sign_count
    except Exception:
        raise wrong_passkey() from None


def _credential(passkey_id: str, response: dict[str, str]) -> dict[str, object]:
    return {"type": "public-key", "id": passkey_id, "rawId": passkey_id, "response": response}


def _host(origin: str) -> str:
    host = urlsplit(origin).hostname
    if not (host and origin.isascii() and origin.isprintable() and len(origin) <= MAX_ORIGIN):
        raise ValueError("not an origin")
    return host
