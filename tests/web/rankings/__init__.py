"""Tests of the web client's `rankings/`."""
