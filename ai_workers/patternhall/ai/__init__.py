"""Strategies, and the worker loop that runs them for a server."""
