"""Tests of the web client's `hidden-patterns/`."""
