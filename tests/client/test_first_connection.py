"""A connection that can never work is named for what it is."""

import asyncio
import datetime
import ipaddress
import re
import socket
import ssl
import subprocess
import sys

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from patternhall.client import Disconnected, connect
from tests.client.tools import in_a_loop


def self_signed(file):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    start, end = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, start, end)
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    file.write_bytes(private + certificate.public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context


@in_a_loop
async def test_an_untrusted_certificate_is_named_and_the_advice_works(hall, tmp_path, monkeypatch):
    async def copy(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def relay(reader, writer):
        back, onward = await asyncio.open_connection("127.0.0.1", hall.port)
        await asyncio.gather(copy(reader, onward), copy(back, writer))

    file = tmp_path / "test.pem"
    async with await asyncio.start_server(relay, "127.0.0.1", 0, ssl=self_signed(file)) as front:
        url = f"wss://127.0.0.1:{front.sockets[0].getsockname()[1]}/ws"
        with pytest.raises(Disconnected, match=r"not trusted: self.signed.*SSL_CERT_FILE"):
            async with connect(url):
                pass
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        async with connect(url) as client:
            assert client.player.bot


def test_a_socks_proxy_says_what_to_install(monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        port = unheard.getsockname()[1]
        monkeypatch.setenv("ws_proxy", f"socks5h://127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "")
        # As in the light install. Spelt in full, the address would use no proxy.
        script = f"""if True:
            import asyncio, sys
            sys.modules["python_socks"] = None
            from patternhall.client import connect
            asyncio.run(connect("ws://127.1:{port}/ws").__aenter__())
        """
        said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert re.search(r"Disconnected: .*SOCKS proxy.*python-socks.*no_proxy", said)
