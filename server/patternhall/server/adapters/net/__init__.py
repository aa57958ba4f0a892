"""Sockets: HTTP, WebSockets, the admin socket and Redis."""
