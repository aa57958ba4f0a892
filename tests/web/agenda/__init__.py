"""Tests of the web client's `agenda/`."""
