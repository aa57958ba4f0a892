"""The generator's WebSocket client: picows, which costs far less a frame than any server here."""

from collections.abc import Callable
from typing import NamedTuple

HANDSHAKE_SECONDS = 60


class Socket(NamedTuple):
    send: Callable[[bytes], None]
    close: Callable[[], None]


async def connect(
    url: str, receive: Callable[[bytes], None], lost: Callable[[], None], text: bool = False
) -> Socket:
    """Open a WebSocket. `receive` gets each whole message. Pings are answered."""
    import picows  # Here, so that the tests can run the rig on another client without it.

    kind = picows.WSMsgType.TEXT if text else picows.WSMsgType.BINARY

    class Listener(picows.WSListener):
        def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
            if frame.msg_type == kind:
                receive(frame.get_payload_as_bytes())

        def on_ws_disconnected(self, transport: picows.WSTransport) -> None:
            lost()

    transport, _ = await picows.ws_connect(
        Listener, url, websocket_handshake_timeout=HANDSHAKE_SECONDS, max_redirects=0
    )
    return Socket(lambda data: transport.send(kind, data), lambda: transport.disconnect(False))
