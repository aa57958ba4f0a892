"""A real server, and a stand-in on loopback for the push service."""

from tests.integration.server import Server
from tests.support.push_service import Device, StandIn
from tests.support.wire import eventually

KING = "pattern-king"


def test_a_service_that_takes_refuses_redirects_floods_hangs_or_says_gone(tmp_path):
    with StandIn() as service, Server(tmp_path, f"--push-services {service.origin}") as server:
        ada, bo = server.guest(name="Ada"), server.guest()
        manners = "hang", "flood", "ok", "403", "307", "410"
        devices = {manner: Device(service.origin, manner).subscribe(bo) for manner in manners}
        key = bo.ok("push_key")["key"]
        bo.ok("in_view", visible=False)
        room = ada.ok("challenge", player=bo.id, game=KING)["room"]

        def outcomes():
            names = "sent", "gone", "failed"
            return [server.metric(f'notifications_total{{outcome="{name}"}}') for name in names]

        eventually(lambda: outcomes() == [1, 1, 3] and "flood" in service.hung_up)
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
        eventually(lambda: "hang" in service.hung_up and outcomes() == [1, 1, 4])
        assert len(service.posts) == len(manners)
        assert service.origin + "/" not in server.log.read_text()
