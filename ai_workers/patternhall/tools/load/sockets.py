"""The generator's WebSocket client: picows, which costs far less a frame than any server here."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import picows

HANDSHAKE_SECONDS = 30
CannotConnect = (OSError, picows.WSError)


class Socket(NamedTuple):
    send: Callable[[bytes], None]
    close: Callable[[], None]


async def connect(
    url: str,
    receive: Callable[[bytes], None],
    lost: Callable[[str], None],
    text: bool,
    headers: Mapping[str, str],
) -> Socket:
    """Open a WebSocket, or raise one of `CannotConnect`.

    `receive` gets each whole message. Pings are answered. `lost` is told how the socket ended.
    """
    kind = picows.WSMsgType.TEXT if text else picows.WSMsgType.BINARY

    class Listener(picows.WSListener):
        why = "a socket was cut off"

        def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
            if frame.msg_type == kind:
                receive(frame.get_payload_as_bytes())
            elif frame.msg_type == picows.WSMsgType.CLOSE:
                reason = frame.get_close_message().decode(errors="replace")
                self.why = f"a socket was closed with {frame.get_close_code()}: {reason}"
                transport.disconnect(False)

        def on_ws_disconnected(self, transport: picows.WSTransport) -> None:
            lost(self.why)

    transport, _ = await picows.ws_connect(
        Listener,
        url,
        extra_headers=headers,
        websocket_handshake_timeout=HANDSHAKE_SECONDS,
        max_redirects=0,
    )
    return Socket(lambda data: transport.send(kind, data), lambda: transport.disconnect(False))
