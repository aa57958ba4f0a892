"""Encrypts a notification for one browser (RFC 8291), and signs it as this server's (RFC 8292)."""

import re
from base64 import b64decode
from random import Random

import http_ece
from cachetools import TTLCache
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02
from py_vapid.utils import b64urlencode

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Clock
from patternhall.server.store.web_push import Subscription

AUTH_BYTES = 16
SIGNATURE_SECONDS = 12 * 3600
"""A signature is valid for this long, and used for half of it."""
SIGNATURES_KEPT = 1000
NO_SITE = "https://localhost"
_SITE = re.compile(r"https://[a-z0-9.-]+")


def new_secret(rng: Random) -> str:
    return str(rng.randrange(1, ec.SECP256R1.group_order))


def check_keys(p256dh: str, auth: str) -> None:
    """Raise Refusal unless a message can be encrypted for these keys of a browser."""
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(p256dh))
        good = len(_decoded(auth)) == AUTH_BYTES
    except ValueError:
        good = False
    if not good:
        raise Refusal("malformed", "give p256dh and auth as PushSubscription.toJSON() does")


def encrypt(text: bytes, subscription: Subscription) -> bytes:
    body: bytes = http_ece.encrypt(
        text,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=_decoded(subscription.p256dh),
        auth_secret=_decoded(subscription.auth),
    )
    return body


def site_in(url: str | None) -> str | None:
    """The part of a site's address that a push service takes as a sender's."""
    found = _SITE.match(url or "")
    return found[0] if found else None


class Signer:
    def __init__(self, clock: Clock, secret: str) -> None:
        key = ec.derive_private_key(int(secret), ec.SECP256R1())
        point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public_key: str = b64urlencode(point)
        self._clock, self._vapid = clock, Vapid02(key, {"no-strict": True})
        self._signed: TTLCache[tuple[str, str], str] = TTLCache(
            SIGNATURES_KEPT, SIGNATURE_SECONDS / 2, clock.now
        )

    def authorization(self, origin: str, site: str | None) -> str:
        """The header that tells the push service at `origin` that this site is the sender."""
        sender = site or NO_SITE
        header = self._signed.get((origin, sender))
        if header is None:
            expiry = self._clock.wall_ms() // 1000 + SIGNATURE_SECONDS
            signed = self._vapid.sign({"aud": origin, "sub": sender, "exp": expiry})
            header = self._signed[origin, sender] = signed["Authorization"]
        return header


def _decoded(text: str) -> bytes:
    bare = text.rstrip("=")
    return b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)
