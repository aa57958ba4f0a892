"""Stands between a page and its server, to lose or reword what passes."""

import msgpack


class Relay:
    def __init__(self, visitor):
        self.asked = []
        self.requests_pass = self.replies_pass = True
        self.reword = lambda message: None
        """Changes a message from the server in place."""
        visitor.page.route_web_socket("**/ws", self._connect)

    def _connect(self, page_side):
        self._page_side, server_side = page_side, page_side.connect_to_server()

        def to_server(frame):
            self.asked.append(msgpack.unpackb(frame))
            if self.requests_pass:
                server_side.send(frame)

        def to_page(frame):
            message = msgpack.unpackb(frame)
            self.reword(message)
            if self.replies_pass and page_side is self._page_side:
                page_side.send(msgpack.packb(message))

        page_side.on_message(to_server)
        server_side.on_message(to_page)

    def actions(self):
        return [message["action"]["type"] for message in self.asked if message["type"] == "act"]

    def reconnect(self):
        """Breaks the socket, and lets everything pass on the page's next one."""
        broken, self._page_side = self._page_side, None
        self.requests_pass = self.replies_pass = True
        broken.close(code=4000)
