"""Tests of the web client's `tournaments/`."""
