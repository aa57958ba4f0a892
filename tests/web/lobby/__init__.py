"""Tests of the web client's `lobby/`."""
