"""The Python client library: asyncio on `websockets`, with no Twisted and no numpy."""
