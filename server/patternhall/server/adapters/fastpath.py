"""A short way past Autobahn's parser and framer, for the one case that is nearly all traffic.

Whole, masked binary frames and pongs of under 126 bytes are read here, when the parser is between
messages. From the first byte of anything else, the rest of the read is Autobahn's.
"""

from autobahn.twisted.websocket import WebSocketServerProtocol

BINARY, PONG = 0x82, 0x8A
MASKED = 0x80
HEADER = 6


def binary_frame(payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return bytes((BINARY, size)) + payload
    if size < 1 << 16:
        return b"\x82\x7e" + size.to_bytes(2, "big") + payload
    return b"\x82\x7f" + size.to_bytes(8, "big") + payload


class FastPathProtocol(WebSocketServerProtocol):
    def dataReceived(self, data: bytes) -> None:
        start, total = 0, len(data)
        if self.state == self.STATE_OPEN and self._between_messages():
            while total - start >= HEADER and self.state == self.STATE_OPEN:
                opcode, size = data[start], data[start + 1] - MASKED
                end = start + HEADER + size
                if opcode not in (BINARY, PONG) or not 0 <= size < 126 or end > total:
                    break
                mask = (data[start + 2 : start + HEADER] * (size // 4 + 1))[:size]
                masked = int.from_bytes(data[start + HEADER : end])
                payload = (masked ^ int.from_bytes(mask)).to_bytes(size)
                start = end
                if opcode == BINARY:
                    self.onMessage(payload, True)
                else:
                    self.onPong(payload)
        if start < total:
            super().dataReceived(data[start:])

    def _between_messages(self) -> bool:
        return not self.data and self.current_frame is None and not self.inside_message
