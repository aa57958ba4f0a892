"""A passkey in software, and the browser's part of WebAuthn."""

import hashlib
import json
import os
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from webauthn.helpers import bytes_to_base64url, encode_cbor

PRESENT, WITH_KEY = 0x01, 0x40


class Authenticator:
    """`create` and `get` give the fields of `add_passkey` and `use_passkey`."""

    def __init__(self, origin="https://games.example.org"):
        self.origin, self.uses = origin, 0
        self.id, self.key = os.urandom(16), Ed25519PrivateKey.generate()

    def create(self, challenge):
        public = encode_cbor({1: 1, 3: -8, -1: 6, -2: self.key.public_key().public_bytes_raw()})
        data = self._data(PRESENT | WITH_KEY) + bytes(16) + len(self.id).to_bytes(2) + self.id
        attestation = encode_cbor({"fmt": "none", "attStmt": {}, "authData": data + public})
        client_data = _client_data("create", challenge, self.origin)
        return _texts(credential=self.id, client_data=client_data, attestation=attestation)

    def get(self, challenge, origin=None):
        self.uses += 1
        data = self._data(PRESENT)
        client_data = _client_data("get", challenge, origin or self.origin)
        signature = self.key.sign(data + hashlib.sha256(client_data).digest())
        return _texts(
            credential=self.id,
            client_data=client_data,
            authenticator_data=data,
            signature=signature,
        )

    def add_for(self, player):
        player.ok("add_passkey", **self.create(challenge_for(player)))
        return self

    def _data(self, flags):
        host = urlsplit(self.origin).hostname.encode()
        return hashlib.sha256(host).digest() + bytes([flags]) + self.uses.to_bytes(4)


def challenge_for(player):
    return player.ok("passkey_challenge")["challenge"]


def _client_data(step, challenge, origin):
    return json.dumps(
        {"type": f"webauthn.{step}", "challenge": challenge, "origin": origin}
    ).encode()


def _texts(**fields):
    return {name: bytes_to_base64url(value) for name, value in fields.items()}
