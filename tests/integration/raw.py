"""Clients that write HTTP and WebSocket frames by hand, to send what a library would not."""

import socket

from tests.support.wire import PATIENCE_SECONDS, Talker

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
UPGRADE = {
    "Host": "localhost",
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}


def request(path, headers=None, method="GET"):
    lines = [f"{name}: {value}" for name, value in (headers or {}).items() if value is not None]
    return "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode("latin-1")


def frame(opcode, payload=b"", final=True, size=None):
    """Masked with zeros. `size` is the length to claim."""
    size = len(payload) if size is None else size
    if size < 126:
        length = bytes([0x80 | size])
    else:
        length = b"\xfe" + size.to_bytes(2) if size < 1 << 16 else b"\xff" + size.to_bytes(8)
    return bytes([final << 7 | opcode]) + length + bytes(4) + payload


class Tcp:
    def __init__(self, port, source="127.0.0.1", receive_buffer=None):
        self.socket = socket.socket()
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.settimeout(PATIENCE_SECONDS)
        self.socket.bind((source, 0))
        self.socket.connect(("127.0.0.1", port))
        self.incoming = self.socket.makefile("rb")

    def write(self, data):
        """Whether the server was still there to take it."""
        try:
            self.socket.sendall(data)
        except ConnectionError:
            return False
        return True

    def response(self):
        """The status and the body. The status is None if the server hung up instead."""
        try:
            first, length = self.incoming.readline(), 0
            while line := self.incoming.readline().strip():
                if line.lower().startswith(b"content-length:"):
                    length = int(line.partition(b":")[2])
            return int(first.split()[1]) if first else None, self.incoming.read(length)
        except ConnectionError:
            return None, b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.incoming.close()
        self.socket.close()


class Raw(Tcp, Talker):
    """Answers no ping by itself."""

    def __init__(self, port, headers=None, **options):
        Tcp.__init__(self, port, **options)
        Talker.__init__(self)
        self.write(request("/ws", UPGRADE | (headers or {})))
        self.status, _ = self.response()

    def send_bytes(self, message):
        self.write(frame(BINARY, message))

    def read_frame(self):
        first, size = self.incoming.read(2)
        if size >= 126:
            size = int.from_bytes(self.incoming.read(2 if size == 126 else 8))
        return first & 15, self.incoming.read(size)

    def next_frame(self, wanted):
        while (found := self.read_frame())[0] != wanted:
            assert found[0] != CLOSE, f"the server closed the socket: {found[1]}"
            if found[0] == BINARY:
                self.note(found[1])
        return found[1]

    def receive(self):
        return self.note(self.next_frame(BINARY))

    def close_code(self):
        return int.from_bytes(self.next_frame(CLOSE)[:2])
