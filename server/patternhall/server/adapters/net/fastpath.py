"""A short way past Autobahn's parser and framer, for the one case that is nearly all traffic.

Whole, masked binary frames and pongs of under 126 bytes are read here, when the parser is between
messages. From the first byte of anything else, the rest of the read is Autobahn's.
"""

from autobahn.twisted.websocket import WebSocketServerProtocol

BINARY, PING, PONG = 0x82, 0x89, 0x8A
MASKED = 0x80
HEADER = 6
OPEN = WebSocketServerProtocol.STATE_OPEN
_from_bytes = int.from_bytes


def binary_header(size: int) -> bytes:
    if size < 126:
        return bytes((BINARY, size))
    if size < 1 << 16:
        return b"\x82\x7e" + size.to_bytes(2)
    return b"\x82\x7f" + size.to_bytes(8)


USUAL_HEADERS = tuple(map(binary_header, range(4096)))


def ping_frame(payload: bytes) -> bytes:
    return bytes((PING, len(payload))) + payload


class FastPathProtocol(WebSocketServerProtocol):
    _between_messages = False

    def dataReceived(self, data: bytes) -> None:
        start, total = 0, len(data)
        while total - start >= HEADER and self._between_messages and self.state == OPEN:
            opcode, size, body = data[start], data[start + 1] - MASKED, start + HEADER
            if opcode not in (BINARY, PONG) or not 0 <= size < 126 or body + size > total:
                break
            start = body + size
            mask = _from_bytes((data[body - 4 : body] * 32)[:size])
            payload = (_from_bytes(data[body:start]) ^ mask).to_bytes(size)
            if opcode == BINARY:
                self.onMessage(payload, True)
            else:
                self.onPong(payload)
        if start < total:
            super().dataReceived(data[start:])
            self._between_messages = self.state == OPEN and not (
                self.data or self.current_frame is not None or self.inside_message
            )
