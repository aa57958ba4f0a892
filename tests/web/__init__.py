"""The browser client, in Chromium, against a real server."""
