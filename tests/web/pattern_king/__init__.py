"""Tests of the web client's `pattern-king/`."""
