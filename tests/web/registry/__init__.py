"""Tests of the web client's `registry/`."""
