"""The server: connections, rooms, lobby, store, jobs, metrics and the web client."""
