"""Takes a third-party client through the protocol's hard cases, against a real server."""
