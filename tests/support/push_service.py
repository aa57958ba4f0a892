"""A browser's side of Web Push, and a stand-in for its push service on loopback.

It decrypts and verifies by RFC 8291 and RFC 8292, without the libraries that the server uses.
"""

import json
import os
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from twisted.internet.defer import Deferred

from patternhall.server.agenda.push.courier import Answer

CURVE = ec.SECP256R1()


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def decoded(text):
    return urlsafe_b64decode(text + "==")


class Device:
    def __init__(self, origin, path="ok"):
        self._key, self._auth = ec.generate_private_key(CURVE), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.endpoint = f"{origin}/{path}/{encoded(os.urandom(12))}"
        self.keys = {"p256dh": encoded(self._point), "auth": encoded(self._auth)}

    def subscribe(self, client, **fields):
        client.ok("subscribe_push", endpoint=self.endpoint, **self.keys, **fields)
        return self

    def posts(self, service):
        return [post for post in service.posts if post.endpoint == self.endpoint]

    def shown(self, service):
        return [self.decrypt(post.body) for post in self.posts(service)]

    def decrypt(self, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        assert (body[20], len(body) <= 4096) == (65, True)
        theirs = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender)
        info = b"WebPush: info\0" + self._point + sender
        secret = HKDF(SHA256(), 32, self._auth, info).derive(self._key.exchange(ec.ECDH(), theirs))
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        text = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert text[-1] == 2
        return json.loads(text[:-1])


class Post(NamedTuple):
    endpoint: str
    headers: dict
    body: bytes

    def claims(self, public_key):
        """What its sender has signed with this key."""
        token, key = self.headers["authorization"].removeprefix("vapid t=").split(",k=")
        assert key == public_key
        signed, _, signature = token.rpartition(".")
        halves = decoded(signature)[:32], decoded(signature)[32:]
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decoded(key)).verify(
            utils.encode_dss_signature(*map(int.from_bytes, halves)),
            signed.encode(),
            ec.ECDSA(SHA256()),
        )
        return json.loads(decoded(signed.split(".")[1]))


class FakeService:
    """For an app on a fake clock. `answers` are given first, and None among them hangs."""

    origin = "https://push.example"

    def __init__(self):
        self.posts, self.answers = [], []

    async def __call__(self, endpoint, headers, body):
        self.posts.append(Post(endpoint, {k.lower(): v for k, v in headers.items()}, body))
        answer = self.answers.pop(0) if self.answers else Answer(201)
        return await Deferred() if answer is None else answer


class StandIn(ThreadingHTTPServer):
    """Answers as an endpoint's path says: ok, a status, hang or flood."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.posts, self.hung_up = [], []
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.posts.append(Post(self.server.origin + self.path, headers, body))
        manner = self.path.split("/")[1]
        with suppress(OSError):
            if manner == "hang":
                self.rfile.read(1)
            elif manner == "flood":
                self.wfile.write(b"HTTP/1.1 201 Created\r\n" + b"X-More: more\r\n" * 10_000)
                self.rfile.read(1)
            else:
                self.send_response(201 if manner == "ok" else int(manner))
                self.send_header("Location", "/ok/redirected")
                self.end_headers()
        self.server.hung_up.append(manner)

    do_GET = do_POST

    def log_message(self, *_):
        pass
