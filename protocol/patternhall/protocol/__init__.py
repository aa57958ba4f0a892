"""Messages, codec and schema: what clients and workers exchange with the server."""
