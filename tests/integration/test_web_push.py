"""A real server, and a stand-in on loopback for the push service."""

from tests.client.test_first_connection import self_signed
from tests.integration.server import Server
from tests.support.push_service import Device, StandIn
from tests.support.wire import eventually

KING = "pattern-king"


def outcomes(server):
    names = "sent", "gone", "failed"
    return [server.metric(f'notifications_total{{outcome="{name}"}}') for name in names]


def test_a_service_that_takes_refuses_redirects_floods_hangs_or_says_gone(tmp_path):
    with StandIn() as service, Server(tmp_path, f"--push-services {service.origin}") as server:
        ada, bo = server.guest(name="Ada"), server.guest()
        manners = "hang", "flood", "ok", "403", "307", "410"
        devices = {manner: Device(service.origin, manner).subscribe(bo) for manner in manners}
        key = bo.ok("push_key")["key"]
        bo.ok("in_view", visible=False)
        room = ada.ok("challenge", player=bo.id, game=KING)["room"]

        eventually(lambda: outcomes(server) == [1, 1, 3] and "flood" in service.hung_up)
        bo.ok("join", room=room)
        assert ada.until(room, lambda update: update["status"] == "playing")
        assert "hang" not in service.hung_up
        (post,) = devices["ok"].posts(service)
        assert devices["ok"].decrypt(post.body)["title"] == "Ada challenges you"
        assert post.claims(key)["aud"] == service.origin
        assert post.headers["content-encoding"] == "aes128gcm"

        download = server.get("/account/data", Authorization=f"Bearer {bo.token}")[2].decode()
        held = {manner for manner, device in devices.items() if device.endpoint in download}
        assert held == set(manners) - {"410"}
        assert devices["ok"].keys["auth"] not in download
        eventually(lambda: "hang" in service.hung_up and outcomes(server) == [1, 1, 4])
        assert len(service.posts) == len(manners)
        assert service.origin + "/" not in server.log.read_text()


def test_only_a_service_with_a_trusted_certificate_is_sent_to(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    with (
        StandIn(self_signed(tmp_path / "trusted.pem")) as trusted,
        StandIn(self_signed(tmp_path / "unknown.pem")) as unknown,
        Server(tmp_path, f"--push-services {trusted.origin},{unknown.origin}") as server,
    ):
        bo = server.guest()
        phone, _ = (Device(service.origin).subscribe(bo) for service in (trusted, unknown))
        bo.ok("in_view", visible=False)
        server.guest(name="Ada").ok("challenge", player=bo.id, game=KING)
        eventually(lambda: outcomes(server) == [1, 0, 1])
        assert (phone.shown(trusted)[0]["title"], unknown.posts) == ("Ada challenges you", [])
