"""Tests of the web client's `wire/`."""
