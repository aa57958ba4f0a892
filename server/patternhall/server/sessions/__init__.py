"""Open connections, without their sockets."""
