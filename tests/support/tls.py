"""The test client for `wss://`."""

import asyncio

from websockets.asyncio.client import connect

from tests.support.wire import PATIENCE_SECONDS, Talker


class TlsWire(Talker):
    """Reads and writes in the caller's thread only, since OpenSSL lets one thread use a socket.

    `Wire` reads in a second thread while the first writes. Over TLS, its upgrade request then goes
    unanswered now and then.
    """

    def __init__(self, url, **options):
        super().__init__()
        self._loop = asyncio.new_event_loop()
        try:
            self.socket = self._wait(connect(url, proxy=None, open_timeout=None, **options))
        except BaseException:
            self._loop.close()
            raise

    def send_bytes(self, frame):
        self._wait(self.socket.send(frame))

    def receive(self):
        return self.note(self._wait(self.socket.recv()))

    def close(self):
        self._wait(self.socket.close())
        self._loop.close()

    def _wait(self, step):
        return self._loop.run_until_complete(asyncio.wait_for(step, PATIENCE_SECONDS))
