"""Open connections, without their sockets, and where each request goes."""
